/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-site-cache-private.h"

/* A small recording is done before it could fill a large cache. */
#define MIN_SIZE (1 << 10)
#define MAX_SIZE (1 << 16)

/* Borrows @namer. */
void
_weft_site_cache_init (WeftSiteCache *self, WeftNamer *namer)
{
  *self = (WeftSiteCache){ .namer = namer,
                           .slots = g_new0 (WeftCachedSite, MIN_SIZE),
                           .size = MIN_SIZE };
}

void
_weft_site_cache_clear (WeftSiteCache *self)
{
  g_free (self->slots);
}

void
_weft_site_cache_grow (WeftSiteCache *self)
{
  WeftCachedSite *old = self->slots;
  guint old_size = self->size;

  if (old_size == MAX_SIZE)
    {
      self->n_misses = 0;
      return;
    }
  self->size *= 8;
  self->slots = g_new0 (WeftCachedSite, self->size);
  for (guint i = 0; i < old_size; i++)
    if (old[i].site != NULL)
      *_weft_site_cache_get_slot (self, old[i].address, old[i].version) = old[i];
  g_free (old);
}

static const WeftCachedSite *
fill (WeftCachedSite *slot, guint64 address, guint32 version, WeftSite *site)
{
  guint frame = site->n_frames > 0 ? site->frames[0] : 0;

  /* The flag makes a walker read the site, which a frame that does not fit here needs too. */
  *slot = (WeftCachedSite){ .address = address,
                            .version = version,
                            .frame = frame,
                            .flags = site->flags |
                                     (frame >> WEFT_CACHED_FRAME_BITS != 0 ? WEFT_SITE_INLINED : 0),
                            .site = site };
  return slot;
}

const WeftCachedSite *
_weft_site_lookup_resolve_user (WeftSiteLookup *self, guint64 address)
{
  const WeftSnapshot *snapshot = self->snapshot;
  WeftSiteCache *cache = self->cache;
  WeftCachedSite *generated = _weft_site_cache_get_slot (cache, address, snapshot->jit_version);
  gboolean depends_on_time;
  const WeftMap *map;
  const char *name;

  if (_weft_cached_site_is (generated, address, snapshot->jit_version))
    return generated;
  cache->n_misses++;
  map = _weft_space_lookup (&snapshot->user, address);
  if (map == NULL)
    {
      if (cache->unmapped == NULL)
        cache->unmapped = _weft_namer_find_unmapped (cache->namer);
      /* A later mapping may fill the gap without changing the version. */
      return fill (&cache->uncached, address, 0, cache->unmapped);
    }
  if (map->region->kind == WEFT_REGION_FILE)
    return fill (
        _weft_site_cache_get_slot (cache, address, snapshot->user_version), address,
        snapshot->user_version,
        _weft_namer_find_in_file (cache->namer, map->region, address - map->start + map->offset));
  name = _weft_jit_source_lookup (snapshot->jit, (WeftJitArea){ map->start, map->end }, address,
                                  self->time, &depends_on_time);
  self->depends_on_time |= depends_on_time;
  return fill (depends_on_time ? &cache->uncached : generated, address, snapshot->jit_version,
               _weft_namer_find_generated (cache->namer, map->region, name));
}

const WeftCachedSite *
_weft_site_lookup_resolve_kernel (WeftSiteLookup *self, guint64 address)
{
  const WeftMap *map = _weft_space_lookup (&self->snapshot->kernel, address);
  guint32 version = self->snapshot->kernel_version;

  self->cache->n_misses++;
  return fill (_weft_site_cache_get_slot (self->cache, address, version), address, version,
               _weft_namer_find_in_kernel (self->cache->namer, map, address));
}

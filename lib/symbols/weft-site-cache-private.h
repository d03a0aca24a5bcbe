/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-sites-private.h"

#define WEFT_CACHED_FRAME_BITS 24

/* What the addresses of one process mean at one moment.
 *
 * A version stands for the meaning of all that is mapped. Filling a gap does not change it, and a
 * child has its parent's until either maps something. */
typedef struct
{
  WeftSpace user;
  WeftSpace kernel;
  WeftJitSource *jit;
  guint32 user_version;
  guint32 kernel_version;
  guint32 jit_version; /* for generated code, whose names are each process's own */
  guint32
      revision; /* of all its user code: each process's own, and changed by a gap's filling too */
} WeftSnapshot;

/* All that most frames need of their site. */
typedef struct
{
  guint64 address;
  guint32 version;
  guint frame : WEFT_CACHED_FRAME_BITS;
  guint flags : 8;
  WeftSite *site;
} WeftCachedSite;

/* One thread's front for the shared tables of sites. A hit is inline, since each frame needs one.
 */
typedef struct
{
  WeftNamer *namer;
  WeftSite *unmapped;
  WeftCachedSite uncached;
  WeftCachedSite *slots;
  guint size;
  guint64 n_misses;
} WeftSiteCache;

/* The lookups for one sample. Each result lasts until the next. */
typedef struct
{
  WeftSiteCache *cache;
  const WeftSnapshot *snapshot;
  guint64 time;
  gboolean depends_on_time; /* whether a result has */
} WeftSiteLookup;

void _weft_site_cache_init (WeftSiteCache *self, WeftNamer *namer);
void _weft_site_cache_clear (WeftSiteCache *self);
void _weft_site_cache_grow (WeftSiteCache *self);
const WeftCachedSite *_weft_site_lookup_resolve_user (WeftSiteLookup *self, guint64 address);
const WeftCachedSite *_weft_site_lookup_resolve_kernel (WeftSiteLookup *self, guint64 address);

static inline WeftCachedSite *
_weft_site_cache_get_slot (const WeftSiteCache *self, guint64 address, guint32 version)
{
  return &self->slots[(address ^ (address >> 16) ^ (version << 7)) & (self->size - 1)];
}

static inline gboolean
_weft_cached_site_is (const WeftCachedSite *self, guint64 address, guint32 version)
{
  return self->address == address && self->version == version;
}

/* The cache may grow here, so no earlier result may be in use. */
static inline WeftSiteLookup
_weft_site_cache_begin (WeftSiteCache *self, const WeftSnapshot *snapshot, guint64 time)
{
  if (G_UNLIKELY (self->n_misses >= self->size / 2))
    _weft_site_cache_grow (self);
  return (WeftSiteLookup){ .cache = self, .snapshot = snapshot, .time = time };
}

static inline const WeftCachedSite *
_weft_site_lookup_find_user (WeftSiteLookup *self, guint64 address)
{
  guint32 version = self->snapshot->user_version;
  const WeftCachedSite *slot = _weft_site_cache_get_slot (self->cache, address, version);

  return G_LIKELY (_weft_cached_site_is (slot, address, version))
             ? slot
             : _weft_site_lookup_resolve_user (self, address);
}

static inline const WeftCachedSite *
_weft_site_lookup_find_kernel (WeftSiteLookup *self, guint64 address)
{
  guint32 version = self->snapshot->kernel_version;
  const WeftCachedSite *slot = _weft_site_cache_get_slot (self->cache, address, version);

  return G_LIKELY (_weft_cached_site_is (slot, address, version))
             ? slot
             : _weft_site_lookup_resolve_kernel (self, address);
}

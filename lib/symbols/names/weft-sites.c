/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-demangle-private.h"
#include "weft-sites-private.h"

/* Keeps the sites, and names those that are in no file. */

static WeftSite *
add_site (WeftSiteTable *sites, guint64 key, WeftRegion *region, WeftSiteFlags flags,
          guint n_frames)
{
  WeftSite *site =
      _weft_site_table_add (sites, key, sizeof *site + n_frames * sizeof site->frames[0]);

  site->key = key;
  site->region = region;
  site->flags = flags | (n_frames != 1 ? WEFT_SITE_INLINED : 0);
  site->n_frames = n_frames;
  return site;
}

/* The caller has the region's lock. */
WeftSite *
_weft_region_add_site (WeftRegion *self, guint64 key, WeftSiteFlags flags, guint n_frames)
{
  return add_site (&self->sites, key, self, flags, n_frames);
}

WeftRegion *
_weft_region_new (WeftRegionKind kind, const char *path)
{
  WeftRegion *self = g_new0 (WeftRegion, 1);

  self->kind = kind;
  self->path = g_strdup (path);
  g_mutex_init (&self->lock);
  _weft_rule_table_init (&self->rules);
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, _weft_function_free);
  self->helpers = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  return self;
}

void
_weft_region_free (WeftRegion *self)
{
  _weft_site_table_clear (&self->sites);
  _weft_rule_table_clear (&self->rules);
  g_hash_table_unref (self->functions);
  g_hash_table_unref (self->helpers);
  g_clear_pointer (&self->binary, _weft_binary_free);
  g_mutex_clear (&self->lock);
  g_free (self->path);
  g_free (self);
}

/* Borrows @kernel and @frames. */
void
_weft_namer_init (WeftNamer *self, WeftKernel *kernel, WeftFrameTable *frames)
{
  *self = (WeftNamer){ .kernel = kernel, .frames = frames };
  g_mutex_init (&self->lock);
}

void
_weft_namer_clear (WeftNamer *self)
{
  _weft_site_table_clear (&self->sites);
  g_mutex_clear (&self->lock);
}

/* Takes @frame. The outermost one must be set last. */
void
_weft_namer_set_frame (WeftNamer *self, WeftSite *site, guint index, WeftFrame *frame)
{
  site->frames[index] = _weft_frame_table_take (self->frames, frame);
  site->name = weft_frame_get_name (_weft_frame_table_get (self->frames, site->frames[index]));
}

/* Takes @frame. */
static WeftSite *
intern_site (WeftNamer *self, WeftFrame *frame, WeftRegion *region, WeftSiteFlags flags)
{
  guint number = _weft_frame_table_take (self->frames, frame);
  g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (region != NULL ? &region->lock : &self->lock);
  WeftSiteTable *sites = region != NULL ? &region->sites : &self->sites;
  WeftSite *site = _weft_site_table_find (sites, number);

  if (site != NULL)
    return site;
  site = add_site (sites, number, region, flags, 1);
  site->frames[0] = number;
  site->name = weft_frame_get_name (_weft_frame_table_get (self->frames, number));
  return site;
}

char *
_weft_dup_offset_name (const char *path, guint64 offset)
{
  g_autofree char *name = g_path_get_basename (path);

  return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", name, offset);
}

/* @name is what the runtime calls the code, or NULL. */
WeftSite *
_weft_namer_find_generated (WeftNamer *self, WeftRegion *region, const char *name)
{
  const char *fallback = region->path[0] == '[' ? region->path : "[anonymous]";
  WeftFrame *frame = weft_frame_new (WEFT_FRAME_KIND_USER, name != NULL ? name : fallback,
                                     name != NULL ? "[jit]" : NULL, NULL, NULL, 0);

  if (name == NULL)
    return intern_site (self, frame, region, WEFT_SITE_UNNAMED);
  weft_frame_set_category (frame, WEFT_FRAME_CATEGORY_JIT);
  return intern_site (self, frame, region,
                      g_str_has_prefix (name, "py::") ? WEFT_SITE_PYTHON_STUB : 0);
}

WeftSite *
_weft_namer_find_unmapped (WeftNamer *self)
{
  return intern_site (self, weft_frame_new (WEFT_FRAME_KIND_USER, "[unknown]", NULL, NULL, NULL, 0),
                      NULL, WEFT_SITE_UNNAMED | WEFT_SITE_UNMAPPED);
}

/* kallsyms calls "/lib/modules/…/snd-hda.ko.xz" or "[snd-hda]" by the name "snd_hda". */
static char *
dup_module_name (const char *path)
{
  char *name = g_path_get_basename (path + (path[0] == '['));

  name[strcspn (name, ".]")] = '\0';
  return g_strdelimit (name, "-", '_');
}

/* @map is the module or the BPF program at @address, or NULL. */
WeftSite *
_weft_namer_find_in_kernel (WeftNamer *self, const WeftMap *map, guint64 address)
{
  WeftRegion *region = map != NULL ? map->region : NULL;
  const char *library = region != NULL ? region->path : WEFT_KERNEL_NAME;
  g_autofree char *module = NULL;
  g_autofree char *symbol = NULL;
  g_autofree char *name = NULL;
  WeftFrame *frame;
  guint64 start;

  if (region != NULL && region->kind == WEFT_REGION_KERNEL_SYMBOL)
    return intern_site (
        self, weft_frame_new (WEFT_FRAME_KIND_KERNEL, region->path, "[bpf]", NULL, NULL, 0), region,
        0);
  module = region != NULL ? dup_module_name (region->path) : NULL;
  symbol = _weft_kernel_dup_name (self->kernel, address, module, &start);
  name = symbol != NULL
             ? _weft_demangle (symbol, FALSE)
             : _weft_dup_offset_name (
                   library, address - (map != NULL ? map->start
                                                   : MIN (address, self->kernel->anchor_address)));
  frame = weft_frame_new (WEFT_FRAME_KIND_KERNEL, name, library,
                          region == NULL ? self->kernel->build_id : NULL, NULL, 0);
  if (symbol != NULL)
    weft_frame_set_function (frame, start, NULL, NULL, 0);
  if (symbol != NULL && (self->detail & WEFT_DETAIL_ADDRESSES))
    weft_frame_set_address (frame, address - self->kernel->shift);
  return intern_site (self, frame, region, symbol == NULL ? WEFT_SITE_UNNAMED : 0);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-demangle-private.h"
#include "weft-processes-private.h"

/* Turns an address into frames. */

static void
site_free (gpointer data)
{
  WeftSite *site = data;

  g_clear_pointer (&site->rule, _weft_rule_free);
  g_free (site);
}

GHashTable *
_weft_site_table_new (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, site_free, NULL);
}

static WeftSite *
add_site (GHashTable *table, guint64 key, WeftRegion *region, WeftSiteFlags flags, guint n_frames)
{
  WeftSite *site = g_malloc0 (sizeof *site + n_frames * sizeof site->frames[0]);

  site->key = key;
  site->region = region;
  site->flags = flags | (n_frames > 1 ? WEFT_SITE_INLINED : 0);
  site->n_frames = n_frames;
  g_hash_table_add (table, site);
  return site;
}

/* Takes @frame. */
static WeftSite *
intern_named_site (WeftProcesses *self, WeftFrame *frame, WeftRegion *region, WeftSiteFlags flags)
{
  guint64 id = _weft_frame_table_take (self->frames, frame);
  WeftSite *site = g_hash_table_lookup (self->named_sites, &id);

  if (site == NULL)
    {
      site = add_site (self->named_sites, id, region, flags, 1);
      site->frames[0] = id;
    }
  return site;
}

static char *
dup_offset_name (const char *path, guint64 offset)
{
  g_autofree char *name = g_path_get_basename (path);

  return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", name, offset);
}

/* Symbols name the outermost of @scopes where they are sure. */
static void
find_scopes (WeftBinary *binary, const guint64 *address, const WeftSymbol *symbol, GArray *scopes)
{
  WeftScope *outermost;

  if (address != NULL && (symbol == NULL || symbol->size_is_guessed || binary->search->inlines))
    _weft_binary_find_scopes (binary, *address, scopes);
  if (scopes->len == 0)
    g_array_set_size (scopes, 1);
  outermost = &g_array_index (scopes, WeftScope, 0);
  /* In a Haskell program, what follows a symbol of unknown size is mostly nameless code. */
  if (symbol != NULL && (!symbol->size_is_guessed ||
                         (outermost->symbol == NULL && !binary->symtab->mentions_haskell)))
    outermost->symbol = symbol->name;
}

static WeftSite *
name_in_file (WeftProcesses *self, WeftRegion *region, guint64 offset, const guint64 *address,
              const WeftSymbol *symbol)
{
  g_autoptr (GArray) scopes = g_array_new (FALSE, TRUE, sizeof (WeftScope));
  WeftBinary *binary = region->binary;
  WeftSiteFlags flags = 0;
  const WeftScope *outermost;
  WeftSite *site;

  find_scopes (binary, address, symbol, scopes);
  outermost = &g_array_index (scopes, WeftScope, 0);
  if (outermost->symbol == NULL)
    flags |= WEFT_SITE_UNNAMED;
  if (binary->symtab != NULL && binary->symtab->mentions_haskell)
    flags |= WEFT_SITE_NEAR_HASKELL | (outermost->symbol == NULL || outermost->is_haskell ||
                                               _weft_is_haskell_symbol (outermost->symbol)
                                           ? WEFT_SITE_HASKELL
                                           : 0);
  if (g_strcmp0 (outermost->symbol, "__kernel_rt_sigreturn") == 0)
    flags |= WEFT_SITE_SIGRETURN;

  site = add_site (region->sites, offset, region, flags, scopes->len);
  for (guint i = 0; i < scopes->len; i++)
    {
      const WeftScope *scope = &g_array_index (scopes, WeftScope, i);
      g_autofree char *name =
          scope->symbol != NULL
              ? _weft_demangle (scope->symbol, (flags & WEFT_SITE_NEAR_HASKELL) != 0)
              : dup_offset_name (region->path, offset);

      site->frames[scopes->len - 1 - i] = _weft_frame_table_take (
          self->frames,
          weft_frame_new (i > 0 ? WEFT_FRAME_KIND_INLINED : WEFT_FRAME_KIND_USER, name,
                          region->path, binary->build_id, scope->file, scope->line));
    }
  return site;
}

static WeftSite *
resolve_in_file (WeftProcesses *self, WeftRegion *region, guint64 offset)
{
  guint64 address;
  gboolean is_code = _weft_binary_find_address (region->binary, offset, &address);
  WeftSymbol *symbol = is_code ? _weft_symtab_lookup (region->binary->symtab, address) : NULL;
  const WeftSite *sibling = symbol != NULL ? symbol->site : NULL;
  WeftSite *site;

  if (sibling != NULL)
    {
      site = add_site (region->sites, offset, region, sibling->flags, 1);
      site->frames[0] = sibling->frames[0];
      return site;
    }
  site = name_in_file (self, region, offset, is_code ? &address : NULL, symbol);
  if (symbol != NULL && !symbol->size_is_guessed && !self->search.inlines)
    symbol->site = site;
  return site;
}

static void
load_jit (WeftProcesses *self, WeftMemory *process)
{
  g_autofree char *map_name = g_strdup_printf ("/tmp/perf-%d.map", process->pid);
  g_autofree char *map_path = _weft_search_dup_rooted (&self->search, map_name);
  g_autofree char *dump_path = process->jitdump_path != NULL
                                   ? _weft_search_dup_rooted (&self->search, process->jitdump_path)
                                   : NULL;

  process->tried_jit = TRUE;
  /* Nothing ties these files to the recording but the pid, which means nothing elsewhere. */
  if (!self->search.same_host && self->search.sysroot == NULL)
    return;
  g_clear_pointer (&process->jit, _weft_jit_free);
  process->jit = _weft_jit_read_dump (dump_path);
  if (process->jit == NULL)
    process->jit = _weft_jit_read_map (map_path);
}

static WeftSite *
resolve_generated (WeftProcesses *self, WeftMemory *process, WeftRegion *region, guint64 address,
                   guint64 time)
{
  const char *name;

  if (!process->tried_jit)
    load_jit (self, process);
  name = process->jit != NULL ? _weft_jit_lookup (process->jit, address, time) : NULL;
  if (name != NULL)
    return intern_named_site (
        self, weft_frame_new (WEFT_FRAME_KIND_USER, name, "[jit]", NULL, NULL, 0), region, 0);
  return intern_named_site (self,
                            weft_frame_new (WEFT_FRAME_KIND_USER,
                                            region->path[0] == '[' ? region->path : "[anonymous]",
                                            NULL, NULL, NULL, 0),
                            region, WEFT_SITE_UNNAMED);
}

/* kallsyms calls "/lib/modules/…/snd-hda.ko.xz" or "[snd-hda]" by the name "snd_hda". */
static char *
dup_module_name (const char *path)
{
  char *name = g_path_get_basename (path + (path[0] == '['));

  name[strcspn (name, ".]")] = '\0';
  return g_strdelimit (name, "-", '_');
}

static WeftSite *
resolve_in_kernel (WeftProcesses *self, guint64 address)
{
  const WeftMap *map = _weft_space_lookup (self->kernel_space, address);
  WeftRegion *region = map != NULL ? map->region : NULL;
  g_autofree char *module = NULL;
  g_autofree char *symbol = NULL;
  g_autofree char *name = NULL;
  const char *library = region != NULL ? region->path : WEFT_KERNEL_NAME;

  if (region != NULL && region->kind == WEFT_REGION_KERNEL_SYMBOL)
    return intern_named_site (
        self, weft_frame_new (WEFT_FRAME_KIND_KERNEL, region->path, "[bpf]", NULL, NULL, 0), region,
        0);
  module = region != NULL ? dup_module_name (region->path) : NULL;
  symbol = _weft_kernel_dup_name (self->kernel, address, module);
  name = symbol != NULL
             ? _weft_demangle (symbol, FALSE)
             : dup_offset_name (
                   library, address - (map != NULL ? map->start
                                                   : MIN (address, self->kernel->anchor_address)));
  return intern_named_site (self,
                            weft_frame_new (WEFT_FRAME_KIND_KERNEL, name, library,
                                            region == NULL ? self->kernel->build_id : NULL, NULL,
                                            0),
                            region, symbol == NULL ? WEFT_SITE_UNNAMED : 0);
}

/* What _weft_processes_find_site() does on a miss. @process is NULL for the kernel. */
const WeftCachedSite *
_weft_processes_resolve_site (WeftProcesses *self, WeftMemory *process, guint64 address,
                              guint64 time, WeftCachedSite *slot)
{
  const WeftSpace *space = process != NULL ? process->space : self->kernel_space;
  const WeftMap *map = process != NULL ? _weft_space_lookup (space, address) : NULL;
  WeftSite *site;

  if (process == NULL)
    {
      site = resolve_in_kernel (self, address);
    }
  else if (map == NULL)
    {
      /* A later mapping may fill the gap without changing the version. */
      slot = &self->uncached;
      site = intern_named_site (
          self, weft_frame_new (WEFT_FRAME_KIND_USER, "[unknown]", NULL, NULL, NULL, 0), NULL,
          WEFT_SITE_UNNAMED | WEFT_SITE_UNMAPPED);
    }
  else if (map->region->kind == WEFT_REGION_ANONYMOUS)
    {
      site = resolve_generated (self, process, map->region, address, time);
      if (space->n_owners > 1 ||
          (process->jit != NULL && _weft_jit_reuses_addresses (process->jit)))
        slot = &self->uncached;
    }
  else
    {
      guint64 offset = address - map->start + map->offset;

      site = g_hash_table_lookup (map->region->sites, &offset);
      if (site == NULL)
        site = resolve_in_file (self, map->region, offset);
    }
  *slot = (WeftCachedSite){ address, space->version, site->frames[0], site->flags, site };
  return slot;
}

/* How to unwind from the site, or NULL. */
const WeftRule *
_weft_site_get_rule (WeftSite *self, const WeftThreadState *state)
{
  Dwarf_Frame *frame = NULL;
  guint64 address;

  if (G_LIKELY (self->tried_rule))
    return self->rule;
  self->tried_rule = TRUE;
  if (self->region != NULL && self->region->binary != NULL &&
      _weft_binary_find_address (self->region->binary, self->key, &address))
    frame = _weft_binary_dup_call_frame (self->region->binary, address);
  if (frame != NULL)
    self->rule = _weft_rule_new (frame, state);
  return self->rule;
}

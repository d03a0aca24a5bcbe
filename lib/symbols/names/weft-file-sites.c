/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-demangle-private.h"
#include "weft-haskell-names-private.h"
#include "weft-locks-private.h"
#include "weft-sites-private.h"

/* Names the code at an offset in a binary. All of it runs under the region's lock. */

/* What all addresses in one function share. */
typedef struct
{
  char *name;
  char *parameters;
  char *package;
  char *module;
  gboolean is_placed; /* the file and the line of its definition have been looked for */
  const char *file;
  guint line;
  const WeftSite *site; /* whose frame serves all, if no detail is wanted */
} Function;

void
_weft_function_free (gpointer function)
{
  Function *self = function;

  g_free (self->name);
  g_free (self->parameters);
  g_free (self->package);
  g_free (self->module);
  g_free (self);
}

static Function *
get_function (WeftRegion *region, const char *symbol)
{
  Function *function = g_hash_table_lookup (region->functions, symbol);
  gboolean in_haskell_program = region->binary->symtab->mentions_haskell;

  if (function != NULL)
    return function;
  function = g_new0 (Function, 1);
  function->name = _weft_demangle (symbol, in_haskell_program);
  function->parameters = _weft_dup_parameters (symbol, function->name);
  if (in_haskell_program)
    _weft_split_haskell_symbol (symbol, &function->package, &function->module);
  g_hash_table_insert (region->functions, (gpointer) symbol, function);
  return function;
}

/* The definition is part of a function's identity, so one answer must serve all its addresses. */
static void
adopt_symbol (WeftScope *scope, WeftRegion *region, const WeftSymbol *symbol, WeftDetail detail)
{
  Function *function = get_function (region, symbol->name);

  if (!function->is_placed)
    {
      g_autoptr (GArray) scopes = g_array_new (FALSE, TRUE, sizeof (WeftScope));
      const WeftScope *first;

      if (detail & WEFT_DETAIL_LINES)
        _weft_binary_find_scopes (region->binary, symbol->start, WEFT_DETAIL_LINES, scopes);
      first = (const WeftScope *) (gconstpointer) g_array_set_size (scopes, 1)->data;
      function->file = first->function_file != NULL ? first->function_file : symbol->source;
      function->line = first->function_line;
      function->is_placed = TRUE;
    }
  scope->symbol = symbol->name;
  scope->start = symbol->start;
  scope->function_file = function->file;
  scope->function_line = function->line;
}

/* Fills @scopes, outermost first. Symbols name that one where they are sure, and DWARF does
 * elsewhere. Code with no name still has the start of its function, if it can be unwound. */
static void
find_scopes (WeftRegion *region, guint64 address, const WeftSymbol *symbol, WeftDetail detail,
             GArray *scopes)
{
  WeftBinary *binary = region->binary;
  WeftScope *outermost;

  if (symbol == NULL || symbol->size_is_guessed || (detail & WEFT_DETAIL_LINES))
    _weft_binary_find_scopes (binary, address, detail, scopes);
  g_array_set_size (scopes, MAX (scopes->len, 1));
  outermost = &g_array_index (scopes, WeftScope, 0);
  /* In a Haskell program, what follows a symbol of unknown size is mostly nameless code. */
  if (symbol != NULL && (!symbol->size_is_guessed ||
                         (outermost->symbol == NULL && !binary->symtab->mentions_haskell)))
    adopt_symbol (outermost, region, symbol, detail);
  if (outermost->symbol == NULL)
    {
      const WeftSymbol *range = _weft_binary_find_frame_range (binary, address);

      outermost->start = range != NULL ? range->start : 0;
      outermost->function_file = NULL;
      outermost->function_line = 0;
    }
}

static WeftSiteFlags
classify (const WeftBinary *binary, const WeftScope *scope)
{
  WeftSiteFlags flags = scope->symbol == NULL ? WEFT_SITE_UNNAMED : 0;

  if (binary->symtab->mentions_haskell)
    {
      flags |= WEFT_SITE_NEAR_HASKELL;
      /* GHC writes no .eh_frame, so nameless code that has an entry there is C. */
      if (scope->is_haskell ||
          (scope->symbol != NULL ? _weft_is_haskell_symbol (scope->symbol) : scope->start == 0))
        flags |= WEFT_SITE_HASKELL;
    }
  if (g_strcmp0 (scope->symbol, "__kernel_rt_sigreturn") == 0)
    flags |= WEFT_SITE_SIGRETURN;
  return flags;
}

/* @offset goes into the name, if the scope has none. */
static WeftFrame *
make_frame (WeftRegion *region, const WeftScope *scope, WeftFrameKind kind, guint64 offset)
{
  g_autofree char *unnamed =
      scope->symbol == NULL ? _weft_dup_offset_name (region->path, offset) : NULL;
  const Function *function =
      scope->symbol != NULL ? get_function (region, scope->symbol) : &(Function){ .name = unnamed };
  WeftFrame *frame = weft_frame_new (kind, function->name, region->binary->path,
                                     region->binary->build_id, scope->file, scope->line);

  weft_frame_set_function (frame, scope->start, function->parameters, scope->function_file,
                           scope->function_line);
  weft_frame_set_module (frame, function->package, function->module);
  return frame;
}

/* Returns the outermost frame of Haskell code, if it has no symbol and yet a name; else NULL. */
static WeftFrame *
describe_haskell (WeftNamer *self, WeftSite *site, guint64 address, WeftScope *scope)
{
  const WeftBinary *binary = site->region->binary;
  g_auto (WeftHaskellCode) code = { 0 };
  WeftFrame *frame;

  _weft_haskell_code_init (&code, site->region, site->key, address, self->detail, scope);
  if (code.is_bookkeeping && !self->shows_bookkeeping)
    site->flags |= WEFT_SITE_BOOKKEEPING;
  if (code.is_foreign)
    site->flags &= ~WEFT_SITE_HASKELL;
  if (!code.is_unnamed)
    site->flags &= ~WEFT_SITE_UNNAMED;
  if (code.name == NULL)
    return NULL;
  frame = weft_frame_new (WEFT_FRAME_KIND_USER, code.name, binary->path, binary->build_id,
                          scope->file, scope->line);
  weft_frame_set_module (frame, code.package, code.module);
  return frame;
}

static WeftSite *
name_code (WeftNamer *self, WeftRegion *region, guint64 offset, guint64 address,
           const WeftSymbol *symbol)
{
  g_autoptr (GArray) scopes = g_array_new (FALSE, TRUE, sizeof (WeftScope));
  WeftFrame *local_haskell = NULL;
  WeftScope *outermost;
  WeftSite *site;

  find_scopes (region, address, symbol, self->detail, scopes);
  outermost = &g_array_index (scopes, WeftScope, 0);
  site = _weft_region_add_site (region, offset, classify (region->binary, outermost), scopes->len);
  if (site->flags & WEFT_SITE_HASKELL)
    local_haskell = describe_haskell (self, site, address, outermost);
  if (outermost->start != 0)
    offset -= address - outermost->start;
  for (guint i = 0; i < scopes->len; i++)
    {
      const WeftScope *scope = &g_array_index (scopes, WeftScope, scopes->len - 1 - i);
      WeftFrame *frame =
          scope == outermost && local_haskell != NULL
              ? local_haskell
              : make_frame (region, scope,
                            scope == outermost ? WEFT_FRAME_KIND_USER : WEFT_FRAME_KIND_INLINED,
                            offset);

      if (site->flags & WEFT_SITE_HASKELL)
        weft_frame_set_category (frame, WEFT_FRAME_CATEGORY_HASKELL);
      if (self->detail & WEFT_DETAIL_ADDRESSES)
        weft_frame_set_address (frame, address);
      _weft_namer_set_frame (self, site, i, frame);
    }
  return site;
}

/* The symbol whose addresses all have the same frame as @address, or NULL. In a binary without
 * DWARF, a function that has lost its name is still known by its call frame information. */
static const WeftSymbol *
find_uniform_code (WeftBinary *binary, guint64 address, const WeftSymbol *symbol)
{
  if (symbol != NULL)
    return symbol->size_is_guessed ? NULL : symbol;
  return binary->tried_dwarf && binary->debug.dwarf == NULL && !binary->symtab->mentions_haskell
             ? _weft_binary_find_frame_range (binary, address)
             : NULL;
}

static WeftSite *
make_site (WeftNamer *self, WeftRegion *region, guint64 offset)
{
  const WeftSymbol *symbol;
  const WeftSymbol *uniform;
  Function *function;
  WeftSite *site;
  guint64 address;

  if (!_weft_binary_find_address (region->binary, offset, &address))
    {
      site = _weft_region_add_site (region, offset, WEFT_SITE_UNNAMED, 1);
      _weft_namer_set_frame (self, site, 0,
                             make_frame (region, &(WeftScope){ 0 }, WEFT_FRAME_KIND_USER, offset));
      return site;
    }
  symbol = _weft_symtab_lookup (region->binary->symtab, address);
  uniform =
      self->detail == WEFT_DETAIL_NONE ? find_uniform_code (region->binary, address, symbol) : NULL;
  if (uniform == NULL)
    return name_code (self, region, offset, address, symbol);

  function = get_function (region, uniform->name);
  if (function->site == NULL)
    {
      function->site = site = name_code (self, region, offset, address, symbol);
      return site;
    }
  site = _weft_region_add_site (region, offset, function->site->flags, function->site->n_frames);
  site->name = function->site->name;
  memcpy (site->frames, function->site->frames, site->n_frames * sizeof site->frames[0]);
  return site;
}

WeftSite *
_weft_namer_find_in_file (WeftNamer *self, WeftRegion *region, guint64 offset)
{
  g_autoptr (GMutexLocker) locker = _weft_lock_briefly (&region->lock);
  WeftSite *site = _weft_site_table_find (&region->sites, offset);

  return site != NULL ? site : make_site (self, region, offset);
}

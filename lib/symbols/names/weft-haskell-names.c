/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-demangle-private.h"
#include "weft-ghc-code-private.h"
#include "weft-haskell-names-private.h"
#include "weft-stg-layout-private.h"

/* GHC gives a symbol only to code that other modules may call. The rest is named by DWARF, or else
 * by the eventlog's info tables, or else only by its module. */

#define MAX_HELPER_DEPTH 16

/* The tables of the first log that is offered serve every process that runs the binary. */
void
_weft_region_offer_info_tables (WeftRegion *self, WeftInfoTables tables)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->info_tables.log == NULL)
    self->info_tables = tables;
}

/* Older runtimes log where a table ends, and newer ones where it begins. */
static const WeftGhcInfoTable *
find_table (const WeftInfoTables *tables, guint64 code)
{
  const WeftGhcInfoTable *table;

  if (tables->log == NULL || code == 0)
    return NULL;
  table = tables->find (tables->log, code + tables->shift);
  return table != NULL ? table
                       : tables->find (tables->log, code + tables->shift - WEFT_STG_INFO_SIZE);
}

/* Code that has no symbol comes before the code that uses it. So even where the symbol before it is
 * another module's, it belongs to that of the symbol after it. */
static const char *
find_next_symbol (const WeftSymtab *symtab, guint64 address)
{
  guint next = _weft_count_up_to (symtab->symbols, address);

  return next < symtab->symbols->len ? g_array_index (symtab->symbols, WeftSymbol, next).name
                                     : NULL;
}

/* A table of local code is called "go_r36F_info". "sat" is the compiler's name for any argument. */
static char *
dup_binding (const WeftGhcInfoTable *table)
{
  g_autoptr (GRegex) ending = NULL;
  g_autofree char *stem = NULL;

  if (table->label[0] != '\0')
    return g_strdup (table->label);
  ending = g_regex_new ("(_[a-z](?=[a-z]*[0-9A-Z])[0-9a-zA-Z]+)?_info$", 0, 0, NULL);
  stem = g_regex_replace_literal (ending, table->table_name, -1, 0, "", 0, NULL);
  return stem == NULL || stem[0] == '\0' || g_str_equal (stem, "sat") ? NULL
                                                                      : g_steal_pointer (&stem);
}

/* All pieces of one binding get its name and no start, so that they add up to one function. */
static void
name_local_code (WeftHaskellCode *self, const WeftGhcInfoTable *table, WeftScope *scope)
{
  g_autofree char *binding = scope->symbol != NULL ? g_strdup (scope->symbol)
                             : table != NULL       ? dup_binding (table)
                                                   : NULL;

  if (table != NULL && g_strcmp0 (self->module, table->module) != 0)
    {
      g_clear_pointer (&self->package, g_free);
      g_free (self->module);
      self->module = g_strdup (table->module);
    }
  self->is_unnamed = binding == NULL;
  if (self->module != NULL)
    self->name =
        g_strconcat (self->module, binding != NULL ? "." : " (unnamed code)", binding, NULL);
  else
    self->name = g_steal_pointer (&binding);
  if (self->name != NULL)
    scope->start = 0;
}

static void
place_by_tables (WeftScope *scope, const WeftGhcInfoTable *block, const WeftGhcInfoTable *procedure)
{
  const WeftGhcInfoTable *table = block != NULL && block->line > 0 ? block : procedure;

  if (table == NULL)
    return;
  scope->file = table->file;
  scope->line = table->line;
}

static WeftGhcProcedure
find_procedure (WeftBinary *binary, guint64 offset)
{
  g_auto (WeftElfFile) file = _weft_binary_open_file (binary);

  return _weft_elf_find_ghc_procedure (&file, offset);
}

static const char *find_served_function (WeftRegion *region, guint64 helper, guint depth);

/* NULL unless just one function with a name jumps to the helper. */
static const char *
find_only_caller (WeftRegion *region, guint64 helper, guint depth)
{
  g_auto (WeftElfFile) file = _weft_binary_open_file (region->binary);
  g_autoptr (GArray) jumps = NULL;
  const char *found = NULL;
  guint64 offset = 0;

  _weft_binary_find_offset (region->binary, helper, &offset);
  jumps = _weft_elf_list_later_jumps (&file, _weft_elf_find_ghc_procedure (&file, offset).entry);
  for (guint i = 0; i < jumps->len; i++)
    {
      g_autoptr (GArray) scopes = g_array_new (FALSE, TRUE, sizeof (WeftScope));
      const WeftScope *caller;
      const char *symbol;

      _weft_binary_find_scopes (region->binary, g_array_index (jumps, guint64, i) + helper - offset,
                                WEFT_DETAIL_NONE, scopes);
      caller = (const WeftScope *) (gconstpointer) g_array_set_size (scopes, 1)->data;
      if (caller->helper == helper)
        continue;
      symbol = caller->helper != 0 ? find_served_function (region, caller->helper, depth + 1)
                                   : caller->symbol;
      if (symbol != NULL && found != NULL && !g_str_equal (found, symbol))
        return NULL;
      if (symbol != NULL)
        found = symbol;
    }
  return found;
}

/* The compiler lifts loops and other helpers out of a function, and DWARF then has only a label for
 * them. Returns the symbol of that function, or NULL. */
static const char *
find_served_function (WeftRegion *region, guint64 helper, guint depth)
{
  gpointer symbol = NULL;

  if (depth > MAX_HELPER_DEPTH ||
      g_hash_table_lookup_extended (region->helpers, &helper, NULL, &symbol))
    return symbol;
  symbol = (gpointer) find_only_caller (region, helper, depth);
  g_hash_table_insert (region->helpers, g_memdup2 (&helper, sizeof helper), symbol);
  return symbol;
}

/* For code of a Haskell program that is not C. @scope has what symbols and DWARF say, and gets what
 * else is found. The caller holds the region's lock. */
void
_weft_haskell_code_init (WeftHaskellCode *self, WeftRegion *region, guint64 offset, guint64 address,
                         WeftDetail detail, WeftScope *scope)
{
  const WeftInfoTables *tables = &region->info_tables;
  gboolean lacks_line = (detail & WEFT_DETAIL_LINES) && scope->line == 0 && tables->log != NULL;
  const char *neighbour = scope->module_symbol != NULL
                              ? scope->module_symbol
                              : find_next_symbol (region->binary->symtab, address);
  WeftGhcProcedure procedure = { 0 };
  const WeftGhcInfoTable *table;

  *self = (WeftHaskellCode){ 0 };
  if (scope->symbol == NULL && scope->helper != 0)
    scope->symbol = find_served_function (region, scope->helper, 0);
  if (scope->symbol == NULL || lacks_line)
    procedure = find_procedure (region->binary, offset);
  table = find_table (tables, procedure.entry);
  if (lacks_line)
    place_by_tables (scope, find_table (tables, procedure.last_return), table);
  if (scope->symbol != NULL && _weft_is_haskell_symbol (scope->symbol))
    {
      /* A slow entry is a second way into its function. */
      if (g_str_has_suffix (scope->symbol, "_slow"))
        scope->start = 0;
      self->is_bookkeeping =
          g_str_has_prefix (scope->symbol, "stg_") && g_str_has_suffix (scope->symbol, "_info");
      return;
    }
  self->is_foreign = region->binary->is_stripped && !scope->is_haskell && procedure.entry == 0;
  self->is_bookkeeping = procedure.last_return == offset &&
                         procedure.return_type != WEFT_STG_RET_SMALL &&
                         procedure.return_type != WEFT_STG_RET_BIG;
  if (procedure.entry != 0)
    scope->start = address - (offset - procedure.entry);
  /* Where the code is at hand, its table shows that it is not the linker's or a C library's. */
  if (neighbour != NULL &&
      (scope->is_haskell || procedure.entry != 0 || region->binary->found_path == NULL))
    _weft_split_haskell_symbol (neighbour, &self->package, &self->module);
  name_local_code (self, table, scope);
}

void
_weft_haskell_code_clear (WeftHaskellCode *self)
{
  g_free (self->name);
  g_free (self->package);
  g_free (self->module);
}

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

/* For code of a Haskell program that is not C. @scope has what symbols and DWARF say, and gets what
 * else is found. The caller holds the region's lock. */
void
_weft_haskell_code_init (WeftHaskellCode *self, WeftRegion *region, guint64 offset, guint64 address,
                         WeftDetail detail, WeftScope *scope)
{
  const WeftInfoTables *tables = &region->info_tables;
  gboolean has_symbol = scope->symbol != NULL && _weft_is_haskell_symbol (scope->symbol);
  gboolean lacks_line = (detail & WEFT_DETAIL_LINES) && scope->line == 0 && tables->log != NULL;
  const char *neighbour = scope->module_symbol != NULL
                              ? scope->module_symbol
                              : find_next_symbol (region->binary->symtab, address);
  WeftGhcProcedure procedure = { 0 };
  const WeftGhcInfoTable *table;

  *self = (WeftHaskellCode){ 0 };
  if (scope->symbol == NULL || lacks_line)
    procedure = find_procedure (region->binary, offset);
  table = find_table (tables, procedure.entry);
  if (lacks_line)
    place_by_tables (scope, find_table (tables, procedure.last_return), table);
  if (has_symbol)
    {
      self->is_bookkeeping =
          g_str_has_prefix (scope->symbol, "stg_") && g_str_has_suffix (scope->symbol, "_info");
      return;
    }
  self->is_bookkeeping = procedure.last_return == offset &&
                         procedure.return_type != WEFT_STG_RET_SMALL &&
                         procedure.return_type != WEFT_STG_RET_BIG;
  if (procedure.entry != 0)
    scope->start = address - (offset - procedure.entry);
  if (neighbour != NULL && (scope->is_haskell || procedure.entry != 0))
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

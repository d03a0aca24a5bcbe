/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#include "weft-arrays-private.h"
#include "weft-dwarf-private.h"
#include "weft-slice-private.h"
#include "weft-symtab-private.h"

#define MAX_DEPTH 256

typedef struct
{
  guint64 start;
  guint64 end;
  Dwarf_Die die;
} Range;

struct _WeftDwarf
{
  GArray *units; /* clang writes no .debug_aranges, so libdw's own lookup would miss its units */
  GHashTable *functions; /* by unit, listed on first use */
};

/* libdw trusts the last string of a section to end, and opens whatever a link names. */
static void
disarm_sections (Elf *elf)
{
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return;
  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL;
       section = elf_nextscn (elf, section))
    {
      GElf_Shdr header;
      const char *name =
          gelf_getshdr (section, &header) != NULL ? elf_strptr (elf, names, header.sh_name) : NULL;
      gboolean is_link = name != NULL && strstr (name, "gnu_debugaltlink") != NULL;
      gboolean has_strings =
          name != NULL && strstr (name, "debug_str_offsets") == NULL &&
          (strstr (name, "debug_str") != NULL || strstr (name, "debug_line_str") != NULL ||
           strstr (name, "debug_info") != NULL || strstr (name, "debug_types") != NULL);
      Elf_Data *data = is_link || has_strings ? elf_getdata (section, NULL) : NULL;

      if (data == NULL || data->d_buf == NULL || data->d_size == 0)
        continue;
      if (is_link)
        data->d_size = 0;
      else
        ((char *) data->d_buf)[data->d_size - 1] = '\0';
    }
}

/* Reads the DWARF of a file that is not mapped, or returns NULL. If dwz has moved a part of it to a
 * file that binaries share, the caller is given that file's path and build id to look for. */
Dwarf *
_weft_dwarf_begin (Elf *elf, char **shared_path, char **shared_id)
{
  Dwarf *dwarf = elf != NULL ? dwarf_begin_elf (elf, DWARF_C_READ, NULL) : NULL;
  const char *path;
  const void *id;
  gssize length;

  if (dwarf == NULL)
    return NULL;
  length = shared_path != NULL ? dwelf_dwarf_gnu_debugaltlink (dwarf, &path, &id) : 0;
  if (length > 0)
    {
      *shared_path = g_strdup (path);
      *shared_id = _weft_slice_dup_digest (&(WeftSlice){ id, .length = length });
    }
  disarm_sections (elf);
  return dwarf;
}

static void
add_ranges (GArray *ranges, Dwarf_Die *die)
{
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;

  /* Code that the linker dropped is left at address 0. */
  for (ptrdiff_t next = 0; (next = dwarf_ranges (die, next, &base, &start, &end)) > 0;)
    if (start != 0 && start < end)
      g_array_append_vals (ranges, &(Range){ start, end, *die }, 1);
}

static Dwarf_Die *
find (GArray *ranges, guint64 address)
{
  guint count = _weft_count_up_to (ranges, address);
  Range *range = count > 0 ? &g_array_index (ranges, Range, count - 1) : NULL;

  return range != NULL && address < range->end ? &range->die : NULL;
}

/* Borrows @dwarf. */
WeftDwarf *
_weft_dwarf_new (Dwarf *dwarf)
{
  WeftDwarf *self = g_new (WeftDwarf, 1);
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;

  self->units = g_array_new (FALSE, FALSE, sizeof (Range));
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  while (dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
    if (die.addr != NULL)
      add_ranges (self->units, &die);
  g_array_sort (self->units, _weft_compare_u64);
  return self;
}

void
_weft_dwarf_free (WeftDwarf *self)
{
  g_array_unref (self->units);
  g_hash_table_unref (self->functions);
  g_free (self);
}

static void
list_functions (GArray *ranges, Dwarf_Die *parent, guint depth)
{
  Dwarf_Die child;

  for (int last = dwarf_child (parent, &child); last == 0 && depth < MAX_DEPTH;
       last = dwarf_siblingof (&child, &child))
    {
      if (dwarf_tag (&child) == DW_TAG_subprogram)
        add_ranges (ranges, &child);
      list_functions (ranges, &child, depth + 1);
    }
}

static GArray *
get_functions (WeftDwarf *self, Dwarf_Die *unit)
{
  GArray *ranges = g_hash_table_lookup (self->functions, unit->addr);

  if (ranges != NULL)
    return ranges;
  ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  list_functions (ranges, unit, 0);
  g_array_sort (ranges, _weft_compare_u64);
  g_hash_table_insert (self->functions, unit->addr, ranges);
  return ranges;
}

static const char *
get_string (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

static Dwarf_Word
get_number (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number;

  return dwarf_formudata (dwarf_attr (die, name, &attribute), &number) == 0 ? number : 0;
}

/* GHC's linkage names for local functions are mere serial numbers. */
static const char *
get_symbol (Dwarf_Die *die, gboolean is_haskell)
{
  const char *symbol = get_string (die, DW_AT_linkage_name);

  if (symbol == NULL && !is_haskell)
    symbol = get_string (die, DW_AT_MIPS_linkage_name);
  return symbol != NULL && !is_haskell ? symbol : get_string (die, DW_AT_name);
}

static gboolean
enter (Dwarf_Die *die, guint64 address)
{
  Dwarf_Die child;

  for (int last = dwarf_child (die, &child); last == 0; last = dwarf_siblingof (&child, &child))
    if (dwarf_haspc (&child, address) > 0)
      {
        *die = child;
        return TRUE;
      }
  return FALSE;
}

/* Adds the function at @address to @scopes, and @in_detail what is inlined there, outermost
 * first, each with the line that it has reached. */
void
_weft_dwarf_lookup (WeftDwarf *self, guint64 address, gboolean in_detail, GArray *scopes)
{
  Dwarf_Die *unit = find (self->units, address);
  Dwarf_Die *function = unit != NULL ? find (get_functions (self, unit), address) : NULL;
  Dwarf_Files *files = NULL;
  Dwarf_Line *line;
  WeftScope scope = { 0 };
  Dwarf_Die die;
  int number = 0;

  if (function == NULL)
    return;
  scope.is_haskell = dwarf_srclang (unit) == DW_LANG_Haskell;
  scope.symbol = get_symbol (function, scope.is_haskell);
  if (in_detail)
    {
      dwarf_getsrcfiles (unit, &files, NULL);
      die = *function;
      for (guint depth = 0; depth < MAX_DEPTH && enter (&die, address); depth++)
        {
          if (dwarf_tag (&die) != DW_TAG_inlined_subroutine)
            continue;
          scope.file = dwarf_filesrc (files, get_number (&die, DW_AT_call_file), NULL, NULL);
          scope.line = get_number (&die, DW_AT_call_line);
          g_array_append_val (scopes, scope);
          scope.symbol = get_symbol (&die, scope.is_haskell);
        }
      line = dwarf_getsrc_die (unit, address);
      dwarf_lineno (line, &number);
      scope.file = dwarf_linesrc (line, NULL, NULL);
      scope.line = number;
    }
  g_array_append_val (scopes, scope);
}

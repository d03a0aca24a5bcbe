/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dwarf.h>

#include "weft-arrays-private.h"
#include "weft-dwarf-private.h"
#include "weft-symtab-private.h"

#define MAX_DEPTH 256
#define MAX_GHC_CLOSURES 1024

typedef struct
{
  guint64 start;
  guint64 end;
  Dwarf_Die die;
} Range;

/* A compilation unit that has been looked into. */
typedef struct
{
  Dwarf_Die die;      /* it has the lines */
  Dwarf_Die contents; /* the same, unless they are in a file of their own */
  Dwarf_Addr base;    /* of lists of ranges there, which libdw cannot know */
  const char *missing_file;
  const char *folder; /* the compiler's */
  int language;
  GArray *functions;
  const char *module_symbol;
  gboolean is_damaged;
} Unit;

struct _WeftDwarf
{
  WeftSplitDwarf *split;
  GArray *ranges; /* clang writes no .debug_aranges, so libdw's own lookup would miss its units */
  GHashTable *units;
  GHashTable *texts;   /* made here, by the address of the path or entry that they were made from */
  gboolean is_damaged; /* in a part that has been read */
};

/* Steps through the ranges of an entry's code. It begins all zero, but for @die and @unit_base. */
typedef struct
{
  Dwarf_Die *die;
  Dwarf_Addr unit_base;
  ptrdiff_t position;
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;
} RangeIter;

static gboolean
next_range (RangeIter *iter)
{
  iter->position = dwarf_ranges (iter->die, iter->position, &iter->base, &iter->start, &iter->end);
  if (iter->unit_base != 0 && iter->base == 0 && dwarf_hasattr (iter->die, DW_AT_ranges))
    {
      iter->start += iter->unit_base;
      iter->end += iter->unit_base;
    }
  return iter->position > 0;
}

/* Returns FALSE on damage. */
static gboolean
add_ranges (GArray *ranges, RangeIter iter, const Dwarf_Die *owner)
{
  /* Code that the linker dropped is left at address 0. */
  while (next_range (&iter))
    if (iter.start != 0 && iter.start < iter.end)
      g_array_append_vals (ranges, &(Range){ iter.start, iter.end, *owner }, 1);
  return iter.position == 0;
}

static gboolean
is_unit (Dwarf_Die *die)
{
  int tag = dwarf_tag (die);

  return tag == DW_TAG_compile_unit || tag == DW_TAG_partial_unit || tag == DW_TAG_type_unit ||
         tag == DW_TAG_skeleton_unit;
}

static Dwarf_Die *
find (GArray *ranges, guint64 address)
{
  guint count = _weft_count_up_to (ranges, address);
  Range *range = count > 0 ? &g_array_index (ranges, Range, count - 1) : NULL;

  return range != NULL && address < range->end ? &range->die : NULL;
}

static void
unit_free (gpointer data)
{
  Unit *unit = data;

  g_array_unref (unit->functions);
  g_free (unit);
}

/* Borrows @dwarf, and takes @split. */
WeftDwarf *
_weft_dwarf_new (Dwarf *dwarf, WeftSplitDwarf *split)
{
  WeftDwarf *self = g_new0 (WeftDwarf, 1);
  Dwarf_CU *unit = NULL;
  GElf_Shdr section;
  Dwarf_Die die;
  int result;

  self->split = split;
  self->ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  self->units = g_hash_table_new_full (NULL, NULL, NULL, unit_free);
  self->texts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  while ((result = dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL)) == 0)
    if (die.addr == NULL || !is_unit (&die) ||
        !add_ranges (self->ranges, (RangeIter){ &die }, &die))
      self->is_damaged = TRUE;
  /* libdw fails alike for a file that has only call frame information. */
  if (result < 0 &&
      (_weft_elf_find_section (dwarf_getelf (dwarf), ".debug_info", &section) != NULL ||
       _weft_elf_find_section (dwarf_getelf (dwarf), ".zdebug_info", &section) != NULL) &&
      section.sh_size > 0)
    self->is_damaged = TRUE;
  g_array_sort (self->ranges, _weft_compare_u64);
  return self;
}

void
_weft_dwarf_free (WeftDwarf *self)
{
  _weft_split_dwarf_free (self->split);
  g_array_unref (self->ranges);
  g_hash_table_unref (self->units);
  g_hash_table_unref (self->texts);
  g_free (self);
}

/* Units in different folders write one header's path in different ways. */
static const char *
get_path (WeftDwarf *self, const Unit *unit, const char *written)
{
  char *path = g_hash_table_lookup (self->texts, written);

  if (path != NULL || written == NULL)
    return path;
  if (written[0] == '/' || (unit->folder != NULL && unit->folder[0] == '/'))
    path = g_canonicalize_filename (written, written[0] == '/' ? "/" : unit->folder);
  else
    path = g_strdup (written);
  g_hash_table_insert (self->texts, (gpointer) written, path);
  return path;
}

static const char *
get_linkage_name (Dwarf_Die *die)
{
  const char *name = _weft_die_get_string (die, DW_AT_linkage_name);

  return name != NULL ? name : _weft_die_get_string (die, DW_AT_MIPS_linkage_name);
}

static gboolean
is_external (Dwarf_Die *die)
{
  Dwarf_Attribute attribute;
  bool flag = false;

  dwarf_formflag (dwarf_attr (die, DW_AT_external, &attribute), &flag);
  return flag;
}

/* @function is the one that @parent lies in, or NULL. GHC 9.0 gives a function only the range of
 * its first block, so there the other blocks count too. */
static void
list_functions (Unit *unit, Dwarf_Die *parent, const Dwarf_Die *function, guint depth)
{
  gboolean is_haskell = unit->language == DW_LANG_Haskell;
  Dwarf_Die child;
  int last;

  for (last = dwarf_child (parent, &child); last == 0 && depth < MAX_DEPTH;
       last = dwarf_siblingof (&child, &child))
    {
      gboolean is_function = dwarf_tag (&child) == DW_TAG_subprogram;
      const Dwarf_Die *owner = is_function ? &child : function;

      if (is_function ||
          (is_haskell && owner != NULL && dwarf_tag (&child) == DW_TAG_lexical_block))
        add_ranges (unit->functions, (RangeIter){ &child, unit->base }, owner);
      if (is_function && is_haskell && unit->module_symbol == NULL && is_external (&child))
        unit->module_symbol = get_linkage_name (&child);
      list_functions (unit, &child, owner, depth + 1);
    }
  unit->is_damaged |= last < 0;
}

/* A lookup finds the range that began last. So where an inner range ends, the outer one must begin
 * again. */
static void
flatten (GArray *ranges)
{
  g_autoptr (GArray) rests = g_array_new (FALSE, FALSE, sizeof (Range));
  Range outer = { 0 };

  for (guint i = 0; i < ranges->len; i++)
    {
      Range *range = &g_array_index (ranges, Range, i);

      if (range->end >= outer.end)
        outer = *range;
      else if (i + 1 == ranges->len || range[1].start > range->end)
        g_array_append_vals (rests, &(Range){ range->end, outer.end, outer.die }, 1);
    }
  g_array_append_vals (ranges, rests->data, rests->len);
  g_array_sort (ranges, _weft_compare_u64);
}

static void
find_contents (WeftDwarf *self, Unit *unit)
{
  const char *name = _weft_die_get_string (&unit->die, DW_AT_dwo_name);

  if (name == NULL)
    name = _weft_die_get_string (&unit->die, DW_AT_GNU_dwo_name);
  if (name == NULL)
    unit->contents = unit->die;
  else if (_weft_split_dwarf_find (self->split, &unit->die, get_path (self, unit, name),
                                   &unit->contents))
    dwarf_lowpc (&unit->die, &unit->base);
  else
    unit->missing_file = get_path (self, unit, name);
}

static Unit *
get_unit (WeftDwarf *self, Dwarf_Die *die)
{
  Unit *unit = g_hash_table_lookup (self->units, die->addr);

  if (unit != NULL)
    return unit;
  unit = g_new0 (Unit, 1);
  unit->die = *die;
  unit->folder = _weft_die_get_string (die, DW_AT_comp_dir);
  unit->functions = g_array_new (FALSE, FALSE, sizeof (Range));
  find_contents (self, unit);
  if (unit->missing_file == NULL)
    {
      unit->language = dwarf_srclang (&unit->contents);
      list_functions (unit, &unit->contents, NULL, 0);
    }
  self->is_damaged |= unit->is_damaged;
  g_array_sort (unit->functions, _weft_compare_u64);
  if (unit->language == DW_LANG_Haskell)
    flatten (unit->functions);
  g_hash_table_insert (self->units, die->addr, unit);
  return unit;
}

static Dwarf_Word
get_number (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number;

  return dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &number) == 0 ? number : 0;
}

/* A file's number belongs to the unit that has the attribute, which need not be the entry's own. */
static const char *
get_file (WeftDwarf *self, const Unit *unit, Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Files *files;
  Dwarf_Word number;
  Dwarf_Half version;
  Dwarf_Die owner;

  if (dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &number) != 0 ||
      dwarf_cu_die (attribute.cu, &owner, &version, NULL, NULL, NULL, NULL, NULL) == NULL ||
      (number == 0 && version < 5))
    return NULL;
  if (owner.addr == unit->contents.addr)
    owner = unit->die;
  return dwarf_getsrcfiles (&owner, &files, NULL) == 0
             ? get_path (self, unit, dwarf_filesrc (files, number, NULL, NULL))
             : NULL;
}

static gboolean
has_namespaces (int language)
{
  return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
         language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14 ||
         language == DW_LANG_Rust;
}

/* The name of the first block from @function on, without its underscores; or NULL. */
static const char *
find_next_block (Dwarf_Die function)
{
  const char *name = NULL;
  Dwarf_Die block;

  for (guint i = 0; i < MAX_GHC_CLOSURES && name == NULL; i++)
    if (dwarf_child (&function, &block) == 0)
      name = _weft_die_get_string (&block, DW_AT_name);
    else if (dwarf_siblingof (&function, &function) != 0)
      break;
  return name != NULL ? name + strspn (name, "_") : NULL;
}

/* A label is a serial number: "cdqP" in base 62, or in newer compilers "L" and a decimal one. A
 * function such as "conj" looks like the first, but is not numbered as the blocks near it are. */
static gboolean
is_ghc_label (const char *name, Dwarf_Die *function)
{
  gsize length = strlen (name);
  const char *block;

  if (name[0] == 'L')
    return length > 1 && strspn (name + 1, "0123456789") == length - 1;
  if (name[0] != 'c' || length < 3)
    return FALSE;
  block = find_next_block (*function);
  if (block == NULL)
    return g_ascii_isdigit (name[1]) || g_ascii_isupper (name[1]);
  return strcspn (block, "_") == length && (length == 3 || ABS (block[1] - name[1]) <= 1);
}

/* Such as "s48h_info". A slow entry is only a function's prologue. */
static gboolean
is_part_of_next (Dwarf_Die *function)
{
  const char *name = get_linkage_name (function);

  return name != NULL &&
         (g_str_has_suffix (name, "_slow") || (name[0] == 's' && !is_external (function)));
}

/* A closure that has only a label for a name comes just before the function that it is in. */
static void
name_haskell_scope (WeftScope *scope, Dwarf_Die function)
{
  for (guint i = 0; i < MAX_GHC_CLOSURES; i++)
    {
      const char *name = _weft_die_get_string (&function, DW_AT_name);
      Dwarf_Addr start = 0;

      if (name != NULL && !is_ghc_label (name, &function))
        scope->symbol = name;
      else if (is_part_of_next (&function) && dwarf_siblingof (&function, &function) == 0)
        continue;
      else if (is_external (&function))
        scope->symbol = get_linkage_name (&function);
      else if (dwarf_lowpc (&function, &start) == 0)
        scope->helper = start + 1; /* newer compilers begin a range one byte early */
      return;
    }
}

static const char *
get_symbol (WeftDwarf *self, const Unit *unit, Dwarf_Die *die)
{
  const char *symbol = get_linkage_name (die);
  Dwarf_Attribute name;

  if (symbol != NULL)
    return symbol;
  if (dwarf_attr_integrate (die, DW_AT_name, &name) == NULL)
    return NULL;
  if (!has_namespaces (unit->language))
    return dwarf_formstring (&name);
  /* All inlined copies of a function share this attribute. */
  if (!g_hash_table_contains (self->texts, name.valp))
    g_hash_table_insert (self->texts, name.valp, _weft_die_dup_qualified_name (die));
  return g_hash_table_lookup (self->texts, name.valp);
}

static WeftScope
describe (WeftDwarf *self, const Unit *unit, Dwarf_Die *function, WeftDetail detail)
{
  WeftScope scope = { .is_haskell = unit->language == DW_LANG_Haskell,
                      .module_symbol = unit->module_symbol };

  if (function == NULL)
    return scope;
  if (scope.is_haskell)
    name_haskell_scope (&scope, *function);
  else
    scope.symbol = get_symbol (self, unit, function);
  if (detail & WEFT_DETAIL_LINES)
    {
      scope.function_file = get_file (self, unit, function, DW_AT_decl_file);
      scope.function_line = get_number (function, DW_AT_decl_line);
    }
  return scope;
}

static guint64
get_start (const Unit *unit, Dwarf_Die *function)
{
  RangeIter iter = { function, unit->base };

  return function != NULL && next_range (&iter) ? iter.start : 0;
}

static gboolean
enter (const Unit *unit, Dwarf_Die *die, guint64 address)
{
  Dwarf_Die child;

  for (int last = dwarf_child (die, &child); last == 0; last = dwarf_siblingof (&child, &child))
    for (RangeIter iter = { &child, unit->base }; next_range (&iter);)
      if (address >= iter.start && address < iter.end)
        {
          *die = child;
          return TRUE;
        }
  return FALSE;
}

/* A table that is junk can also read as an empty one, but a unit that has functions has lines. */
static gboolean
has_damaged_lines (Unit *unit)
{
  Dwarf_Lines *lines;
  size_t count;

  return dwarf_hasattr (&unit->die, DW_AT_stmt_list) &&
         (dwarf_getsrclines (&unit->die, &lines, &count) != 0 ||
          (count == 0 && unit->functions->len > 0 && unit->language != DW_LANG_Haskell));
}

/* Adds the function at @address to @scopes, and then what is inlined there, outermost first. A
 * line that belongs to no function gets a scope without a symbol. Returns the path of a file that
 * has more to tell and could not be read, or NULL. */
const char *
_weft_dwarf_lookup (WeftDwarf *self, guint64 address, WeftDetail detail, GArray *scopes)
{
  Dwarf_Die *unit_die = find (self->ranges, address);
  Unit *unit = unit_die != NULL ? get_unit (self, unit_die) : NULL;
  Dwarf_Die *function = unit != NULL ? find (unit->functions, address) : NULL;
  WeftScope scope;

  if (unit == NULL)
    return NULL;
  scope = describe (self, unit, function, detail);
  scope.start = scope.is_haskell ? 0 : get_start (unit, function);
  if (function != NULL && (detail & WEFT_DETAIL_INLINED))
    {
      Dwarf_Die die = *function;

      for (guint depth = 0; depth < MAX_DEPTH && enter (unit, &die, address); depth++)
        {
          if (dwarf_tag (&die) != DW_TAG_inlined_subroutine)
            continue;
          scope.file = get_file (self, unit, &die, DW_AT_call_file);
          scope.line = get_number (&die, DW_AT_call_line);
          g_array_append_val (scopes, scope);
          scope = describe (self, unit, &die, detail);
        }
    }
  if (detail & WEFT_DETAIL_LINES)
    {
      Dwarf_Line *line = dwarf_getsrc_die (&unit->die, address);
      int number = 0;

      self->is_damaged |= line == NULL && has_damaged_lines (unit);
      dwarf_lineno (line, &number);
      scope.file = get_path (self, unit, dwarf_linesrc (line, NULL, NULL));
      scope.line = number;
    }
  g_array_append_val (scopes, scope);
  return unit->missing_file;
}

/* Whether any part that has been read so far made no sense. */
gboolean
_weft_dwarf_is_damaged (const WeftDwarf *self)
{
  return self->is_damaged;
}

/* Where the code ends that belongs, with no other function between, to the one at @address; or 0.
 */
guint64
_weft_dwarf_find_function_end (WeftDwarf *self, guint64 address)
{
  Dwarf_Die *unit_die = find (self->ranges, address);
  GArray *functions = unit_die != NULL ? get_unit (self, unit_die)->functions : NULL;
  const Dwarf_Die *function = functions != NULL ? find (functions, address) : NULL;
  guint64 end = 0;

  if (function == NULL)
    return 0;
  for (guint i = _weft_count_up_to (functions, address) - 1;
       i < functions->len && g_array_index (functions, Range, i).die.addr == function->addr; i++)
    end = MAX (end, g_array_index (functions, Range, i).end);
  return end;
}

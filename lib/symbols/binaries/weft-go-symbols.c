/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-cursor-private.h"
#include "weft-symtab-private.h"

/* Go's runtime needs its functions' names, so even a stripped program has them, in its "pclntab".
 * After a header come pairs of a function's address and the place of its description, and then the
 * address at which the last function ends. A description begins with the address again and the
 * place of the name. */

#define MAGIC_1_2 0xfffffffb
#define MAGIC_1_16 0xfffffffa
#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

typedef struct
{
  WeftCursor whole;
  guint64 n_functions;
  guint width;       /* of an address or a place */
  guint64 text;      /* what addresses count from */
  guint64 names;     /* what the places of names count from */
  guint64 described; /* what the places of descriptions count from */
  guint64 pairs;
} Table;

static WeftCursor
read_at (const Table *table, guint64 offset)
{
  WeftCursor cursor = table->whole;

  _weft_cursor_take (&cursor, offset, 1);
  return cursor;
}

static gboolean
read_header (Table *table, Elf *elf)
{
  WeftCursor cursor = table->whole;
  guint32 magic = _weft_cursor_u32 (&cursor);
  guint16 padding = _weft_cursor_u16 (&cursor);
  guint8 instruction_size = _weft_cursor_u8 (&cursor);
  guint pointer_size = _weft_cursor_u8 (&cursor);
  GElf_Shdr text;

  if ((magic != MAGIC_1_2 && magic != MAGIC_1_16 && magic != MAGIC_1_18 && magic != MAGIC_1_20) ||
      padding != 0 || instruction_size == 0 || instruction_size > 4 ||
      (pointer_size != 4 && pointer_size != 8))
    return FALSE;
  table->width = pointer_size;
  table->n_functions = _weft_cursor_number (&cursor, pointer_size);
  table->pairs = cursor.at - table->whole.at;
  if (magic == MAGIC_1_2)
    return TRUE;

  _weft_cursor_take (&cursor, 1, pointer_size); /* the number of files */
  if (magic != MAGIC_1_16)
    {
      table->width = 4;
      table->text = _weft_cursor_number (&cursor, pointer_size);
      if (table->text == 0 && _weft_elf_find_section (elf, ".text", &text) != NULL)
        table->text = text.sh_addr;
    }
  table->names = _weft_cursor_number (&cursor, pointer_size);
  _weft_cursor_take (&cursor, 3, pointer_size); /* the tables of units, files and lines */
  table->pairs = table->described = _weft_cursor_number (&cursor, pointer_size);
  return !cursor.overrun;
}

static gboolean
add_functions (WeftSymtab *self, Elf *elf, WeftCursor whole)
{
  Table table = { .whole = whole };
  gsize budget = 2 * _weft_cursor_left (&whole);
  WeftCursor pairs;
  guint64 start;

  if (!read_header (&table, elf))
    return FALSE;
  pairs = read_at (&table, table.pairs);
  start = _weft_cursor_number (&pairs, table.width);
  for (guint64 i = 0; i < table.n_functions; i++)
    {
      WeftCursor description =
          read_at (&table, table.described + _weft_cursor_number (&pairs, table.width));
      guint64 end = _weft_cursor_number (&pairs, table.width);
      guint64 repeated_start = _weft_cursor_number (&description, table.width);
      WeftCursor text = read_at (&table, table.names + _weft_cursor_u32 (&description));
      const char *name = _weft_cursor_string (&text);

      /* A damaged table could give every function the same huge name. */
      if (pairs.overrun || text.overrun || repeated_start != start || end < start ||
          strlen (name) > budget)
        return i > 0;
      budget -= strlen (name);
      if (name[0] != '\0')
        _weft_symtab_add (
            self, (WeftSymbol){ .start = table.text + start, .size = end - start, .name = name });
      start = end;
    }
  return TRUE;
}

static WeftCursor
read_section (Elf *elf, const char *name)
{
  GElf_Shdr header;
  Elf_Data *data = elf_rawdata (_weft_elf_find_section (elf, name, &header), NULL);

  return data != NULL && data->d_buf != NULL
             ? _weft_cursor (data->d_buf, data->d_size, _weft_elf_needs_swap (elf))
             : _weft_cursor (NULL, 0, FALSE);
}

void
_weft_symtab_add_go (WeftSymtab *self, Elf *elf)
{
  GElf_Shdr header;

  if (add_functions (self, elf, read_section (elf, ".gopclntab")) ||
      add_functions (self, elf, read_section (elf, ".data.rel.ro.gopclntab")) ||
      _weft_elf_find_section (elf, ".go.buildinfo", &header) == NULL)
    return;
  /* The system's linker leaves the table of position-independent code no section of its own. */
  for (WeftCursor rest = read_section (elf, ".data.rel.ro");
       !rest.overrun && !add_functions (self, elf, rest);)
    _weft_cursor_take (&rest, 1, 4);
}

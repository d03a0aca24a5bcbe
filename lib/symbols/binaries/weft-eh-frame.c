/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "weft-cursor-private.h"
#include "weft-symtab-private.h"

/* Stripping leaves .eh_frame, which has an entry for each function. libdw finds the entries, but
 * does not tell their ranges. */

#define FORMAT_BITS 0x07
#define BASE_BITS 0x70

typedef struct
{
  Elf_Data *data;
  guint64 address;
  guint pointer_size;
  gboolean swap;
} Section;

/* No linker writes the formats of varying length here. They spoil the cursor. */
static guint64
read_number (const Section *section, WeftCursor *cursor, guint8 encoding)
{
  guint format = encoding & FORMAT_BITS;
  guint width = format == DW_EH_PE_absptr ? section->pointer_size : 1U << (format - 1);
  guint64 sign;

  if (width < 2 || width > 8)
    {
      cursor->overrun = TRUE;
      return 0;
    }
  sign = encoding & DW_EH_PE_signed ? G_GUINT64_CONSTANT (1) << (8 * width - 1) : 0;
  return (_weft_cursor_number (cursor, width) ^ sign) - sign;
}

/* Each letter of the augmentation has its data. That of 'R' is how addresses are written. */
static guint8
find_encoding (const Section *section, const Dwarf_CIE *cie)
{
  WeftCursor cursor = _weft_cursor (
      cie->augmentation_data, cie->augmentation_data != NULL ? cie->augmentation_data_size : 0,
      section->swap);

  for (const char *letter = cie->augmentation; *letter != '\0'; letter++)
    {
      guint8 encoding = strchr ("LPR", *letter) != NULL ? _weft_cursor_u8 (&cursor) : 0;

      if (*letter == 'R')
        return cursor.overrun ? DW_EH_PE_omit : encoding;
      if (*letter == 'P')
        read_number (section, &cursor, encoding);
    }
  return DW_EH_PE_absptr;
}

static void
add_range (WeftSymtab *self, const Section *section, const Dwarf_FDE *fde, guint8 encoding)
{
  WeftCursor cursor = _weft_cursor (fde->start, MAX (fde->end - fde->start, 0), section->swap);
  guint64 start = read_number (section, &cursor, encoding);
  guint64 size = read_number (section, &cursor, encoding & FORMAT_BITS);

  if ((encoding & BASE_BITS) == DW_EH_PE_pcrel)
    start += section->address + (fde->start - (const guint8 *) section->data->d_buf);
  else if ((encoding & BASE_BITS) != DW_EH_PE_absptr)
    return;
  if (!cursor.overrun && size > 0)
    _weft_symtab_add (self, (WeftSymbol){ .start = start, .size = size, .name = "" });
}

/* Adds a symbol with an empty name for each function. */
void
_weft_symtab_add_frame_ranges (WeftSymtab *self, Elf *elf)
{
  g_autoptr (GHashTable) encodings = g_hash_table_new (NULL, NULL);
  GElf_Shdr header;
  Section section = { .data =
                          elf_rawdata (_weft_elf_find_section (elf, ".eh_frame", &header), NULL) };
  Dwarf_CFI_Entry entry;

  if (section.data == NULL || section.data->d_buf == NULL)
    return;
  section.address = header.sh_addr;
  section.pointer_size = gelf_getclass (elf) == ELFCLASS32 ? 4 : 8;
  section.swap = _weft_elf_needs_swap (elf);
  for (Dwarf_Off offset = 0, next;
       dwarf_next_cfi ((const guint8 *) elf_getident (elf, NULL), section.data, true, offset, &next,
                       &entry) == 0 &&
       next > offset;
       offset = next)
    {
      gpointer encoding;

      if (dwarf_cfi_cie_p (&entry))
        g_hash_table_insert (encodings, GSIZE_TO_POINTER (offset),
                             GUINT_TO_POINTER (find_encoding (&section, &entry.cie)));
      else if (g_hash_table_lookup_extended (encodings, GSIZE_TO_POINTER (entry.fde.CIE_pointer),
                                             NULL, &encoding))
        add_range (self, &section, &entry.fde, GPOINTER_TO_UINT (encoding));
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <unistd.h>

#include "weft-cursor-private.h"
#include "weft-ghc-code-private.h"
#include "weft-stg-layout-private.h"

#define PIECE_SIZE (16 << 10)
#define MAX_PROCEDURE_SIZE (64 << 10)
#define MAX_JUMP_DISTANCE (128 << 10)
#define X86_JUMP 0xe9
#define X86_SHORT_JUMP 0xeb
/* A closure's table has two counts of fields. Machine code seldom has so many zeros. */
#define MAX_FIELDS 4096

/* Whether the read-only data holds @text. A program may have a great deal of it. */
gboolean
_weft_elf_has_constant (const WeftElfFile *file, const char *text)
{
  gsize length = strlen (text);
  char piece[PIECE_SIZE];
  GElf_Shdr section;

  if (_weft_elf_find_section (file->elf, ".rodata", &section) == NULL)
    return FALSE;
  for (guint64 at = 0; at < section.sh_size; at += sizeof piece - length)
    {
      gssize count = pread (file->fd, piece, MIN (sizeof piece, section.sh_size - at),
                            (off_t) (section.sh_offset + at));

      if (count <= 0)
        break;
      if (memmem (piece, count, text, length) != NULL)
        return TRUE;
    }
  return FALSE;
}

/* Whether it is a program with GHC's runtime linked in. That reads the variable GHCRTS. */
gboolean
_weft_elf_has_ghc_runtime (const WeftElfFile *file)
{
  GElf_Ehdr header;
  GElf_Shdr section;

  return gelf_getehdr (file->elf, &header) != NULL &&
         (header.e_type == ET_EXEC ||
          _weft_elf_find_section (file->elf, ".interp", &section) != NULL) &&
         _weft_elf_has_constant (file, "Ignoring GHCRTS");
}

/* Returns TRUE at the table that begins the procedure. @code is the offset at which @table ends. */
static gboolean
visit_table (WeftGhcProcedure *procedure, const guint8 *table, guint64 code)
{
  gboolean swap = G_BYTE_ORDER != G_LITTLE_ENDIAN;
  guint32 type = _weft_load (table + WEFT_STG_INFO_TYPE, 4, swap);

  if (type == 0 || type >= WEFT_STG_N_CLOSURE_TYPES)
    return FALSE;
  if (_weft_stg_type_is_frame (type))
    {
      if (procedure->last_return == 0)
        *procedure = (WeftGhcProcedure){ .last_return = code, .return_type = type };
      return FALSE;
    }
  if (_weft_load (table + WEFT_STG_INFO_LAYOUT, 4, swap) >= MAX_FIELDS ||
      _weft_load (table + WEFT_STG_INFO_LAYOUT + 4, 4, swap) >= MAX_FIELDS)
    return FALSE;
  procedure->entry = code;
  return TRUE;
}

/* Searches backwards from the code at @offset. Only 64-bit little-endian tables are known. */
WeftGhcProcedure
_weft_elf_find_ghc_procedure (const WeftElfFile *file, guint64 offset)
{
  WeftGhcProcedure procedure = { 0 };
  const char *identity = elf_getident (file->elf, NULL);
  guint64 end = offset - offset % WEFT_STG_WORD;
  guint8 piece[PIECE_SIZE / 4];
  GElf_Shdr text;

  if (identity == NULL || identity[EI_CLASS] != ELFCLASS64 || identity[EI_DATA] != ELFDATA2LSB ||
      _weft_elf_find_section (file->elf, ".text", &text) == NULL ||
      offset - text.sh_offset >= text.sh_size)
    return procedure;
  while (end >= text.sh_offset + WEFT_STG_INFO_SIZE && offset - end < MAX_PROCEDURE_SIZE)
    {
      guint64 start = end - MIN (end - text.sh_offset, sizeof piece);

      if (pread (file->fd, piece, end - start, (off_t) start) != (gssize) (end - start))
        break;
      for (; end - start >= WEFT_STG_INFO_SIZE; end -= WEFT_STG_WORD)
        if (visit_table (&procedure, piece + (end - start - WEFT_STG_INFO_SIZE), end))
          return procedure;
    }
  return procedure;
}

/* Where the first table after the code at @offset begins, or 0. */
guint64
_weft_elf_find_next_ghc_table (const WeftElfFile *file, guint64 offset)
{
  guint64 start = offset - offset % WEFT_STG_WORD + WEFT_STG_WORD;
  guint8 piece[PIECE_SIZE];
  gssize length = pread (file->fd, piece, sizeof piece, (off_t) start);
  WeftGhcProcedure next = { 0 };

  for (gssize at = 0; at + WEFT_STG_INFO_SIZE <= length; at += WEFT_STG_WORD)
    if (visit_table (&next, piece + at, start + at + WEFT_STG_INFO_SIZE) || next.last_return != 0)
      return start + at;
  return 0;
}

/* The offsets of the x86 instructions after @offset that jump straight to it. */
GArray *
_weft_elf_list_later_jumps (const WeftElfFile *file, guint64 offset)
{
  GArray *jumps = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autofree guint8 *code = g_malloc (MAX_JUMP_DISTANCE);
  gssize length = pread (file->fd, code, MAX_JUMP_DISTANCE, (off_t) offset);

  for (gssize at = 0; at + 5 <= length; at++)
    if ((code[at] == X86_SHORT_JUMP && (gint8) code[at + 1] == -(at + 2)) ||
        (code[at] == X86_JUMP &&
         (gint32) _weft_load (code + at + 1, 4, G_BYTE_ORDER != G_LITTLE_ENDIAN) == -(at + 5)))
      g_array_append_vals (jumps, &(guint64){ offset + at }, 1);
  return jumps;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-elf-file-private.h"

/* What GHC's machine code tells about itself, without symbols. An info table stands before the code
 * of each function and thunk, and before each place in it that a call returns to. */

/* A function or a thunk, as seen from an offset in its code. The offsets here are those of code,
 * where a table ends. */
typedef struct
{
  guint64 entry;       /* 0 if it was not found */
  guint64 last_return; /* the nearest place before that a call returns to, or 0 */
  guint32 return_type; /* of the frame that returns there */
} WeftGhcProcedure;

gboolean _weft_elf_has_constant (const WeftElfFile *file, const char *text);
gboolean _weft_elf_has_ghc_runtime (const WeftElfFile *file);
WeftGhcProcedure _weft_elf_find_ghc_procedure (const WeftElfFile *file, guint64 offset);
guint64 _weft_elf_find_next_ghc_table (const WeftElfFile *file, guint64 offset);
GArray *_weft_elf_list_later_jumps (const WeftElfFile *file, guint64 offset);

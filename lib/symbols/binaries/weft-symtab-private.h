/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-elf-file-private.h"

typedef struct
{
  guint64 start;
  guint64 size;
  const char *name;
  const char *source; /* the file name of a local symbol, or NULL */
  guint8 binding;
  guint8 size_is_guessed;
  guint8 is_obsolete; /* a version that is kept for old programs */
} WeftSymbol;

/* Named ranges of addresses. Add them all, finish, then look up. */
typedef struct
{
  GArray *symbols;
  GStringChunk *names;
  gboolean mentions_haskell;
  guint64 text_start[2]; /* of a kernel: where _text and _stext are */
} WeftSymtab;

WeftSymtab *_weft_symtab_new (void);
void _weft_symtab_free (WeftSymtab *self);
void _weft_symtab_add (WeftSymtab *self, WeftSymbol symbol);
void _weft_symtab_finish (WeftSymtab *self, gboolean last_wins);
void _weft_symtab_merge (WeftSymtab *self, WeftSymtab *other);
guint _weft_count_up_to (GArray *array, guint64 address);
const WeftSymbol *_weft_symtab_lookup (const WeftSymtab *self, guint64 address);

gboolean _weft_symtab_add_static (WeftSymtab *self, Elf *elf);
void _weft_symtab_add_dynamic (WeftSymtab *self, Elf *elf);
void _weft_symtab_add_mini_debug_info (WeftSymtab *self, Elf *elf);
void _weft_symtab_add_go (WeftSymtab *self, Elf *elf);
void _weft_symtab_add_frame_ranges (WeftSymtab *self, Elf *elf);
void _weft_symtab_add_plt (WeftSymtab *self, Elf *elf);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSymtab, _weft_symtab_free)

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* A function that holds an address. The strings belong to the DWARF data and may be NULL. */
typedef struct
{
  const char *symbol;
  const char *file;
  guint line;
  gboolean is_haskell;
} WeftScope;

/* Finds functions, lines and inlined calls in a binary's DWARF. */
typedef struct _WeftDwarf WeftDwarf;

Dwarf *_weft_dwarf_begin (Elf *elf, char **shared_path, char **shared_id);
WeftDwarf *_weft_dwarf_new (Dwarf *dwarf);
void _weft_dwarf_free (WeftDwarf *self);
void _weft_dwarf_lookup (WeftDwarf *self, guint64 address, gboolean in_detail, GArray *scopes);

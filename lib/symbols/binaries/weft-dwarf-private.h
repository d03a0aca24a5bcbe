/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <elfutils/libdw.h>

#include "weft-elf-file-private.h"
#include "weft-split-dwarf-private.h"

/* What to find out about an address, beyond its function. */
typedef enum
{
  WEFT_DETAIL_NONE = 0,
  WEFT_DETAIL_LINES = 1 << 0,
  WEFT_DETAIL_INLINED = 1 << 1, /* goes with lines */
  WEFT_DETAIL_ADDRESSES = 1 << 2,
} WeftDetail;

/* A function that holds an address. Its strings may be NULL, and last as long as the binary. */
typedef struct
{
  const char *symbol;
  guint64 start; /* 0 if it is inlined, or in pieces as a Haskell function is */
  const char *function_file;
  guint function_line;
  const char *file; /* that it has reached */
  guint line;
  gboolean is_haskell;
  const char *module_symbol; /* any symbol of the same Haskell module */
  guint64 helper;            /* an address in the nameless Haskell function that it is in, or 0 */
} WeftScope;

/* An ELF file whose DWARF data has been read. */
typedef struct
{
  Elf *elf;
  Dwarf *dwarf;
  GPtrArray *own_sections; /* bytes that stand in for libelf's */
  gboolean is_damaged;
  char *shared_path; /* of the file to which dwz has moved a part, or NULL */
  char *shared_id;
} WeftDebugFile;

void _weft_elf_lend_bytes (Elf_Scn *section, gconstpointer bytes, gsize size);
gboolean _weft_debug_file_read (WeftDebugFile *self, WeftElfFile *file);
void _weft_debug_file_clear (WeftDebugFile *self);

/* Finds functions, lines and inlined calls in a binary's DWARF. */
typedef struct _WeftDwarf WeftDwarf;

WeftDwarf *_weft_dwarf_new (Dwarf *dwarf, WeftSplitDwarf *split);
void _weft_dwarf_free (WeftDwarf *self);
const char *_weft_dwarf_lookup (WeftDwarf *self, guint64 address, WeftDetail detail,
                                GArray *scopes);
gboolean _weft_dwarf_is_damaged (const WeftDwarf *self);

guint64 _weft_dwarf_find_function_end (WeftDwarf *self, guint64 address);

const char *_weft_die_get_string (Dwarf_Die *die, guint name);
char *_weft_die_dup_qualified_name (Dwarf_Die *die);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-dwarf-private.h"
#include "weft-search-private.h"
#include "weft-symtab-private.h"

typedef enum
{
  WEFT_BINARY_UNOPENED,
  WEFT_BINARY_FOUND,
  WEFT_BINARY_MISSING,
  WEFT_BINARY_DIFFERENT,  /* what is there has another build id */
  WEFT_BINARY_REPLACED,   /* the recording has no build id, and the path names another inode now */
  WEFT_BINARY_UNREADABLE, /* what is there is cut, or no ELF file for this machine */
} WeftBinaryState;

typedef struct
{
  guint64 device;
  guint64 number;
  guint64 generation;
} WeftInode;

/* An ELF file whose DWARF data has been read. */
typedef struct
{
  Elf *elf;
  Dwarf *dwarf;
} WeftDebugFile;

/* A file that was mapped, shared by all processes. Each part is read when it is first needed, and
 * no descriptor stays open. */
typedef struct
{
  char *path;
  char *build_id; /* the recording's, or else the file's */
  const WeftSearch *search;
  guint machine;   /* the ELF machine that is expected, or 0 */
  WeftInode inode; /* all zero if it is not known */
  guint64 first_offset;
  guint64 first_length; /* of a mapping, in case only the debug file is found */

  WeftBinaryState state;
  char *found_path;
  char *debug_path;
  GBytes *image; /* in place of found_path, for the vdso */
  GArray *segments;
  WeftSymtab *symtab;

  gboolean tried_dwarf;
  gboolean tried_cfi;
  WeftDebugFile debug;
  WeftDebugFile shared_debug; /* what dwz has moved out of it */
  WeftDwarf *scopes;
  Elf *cfi_elf;
  Dwarf_CFI *cfi;
} WeftBinary;

WeftBinary *_weft_binary_new (const WeftSearch *search, const char *path, const char *build_id);
void _weft_binary_free (WeftBinary *self);
WeftBinaryState _weft_binary_probe (const WeftSearch *search, const char *path,
                                    const char *build_id);
gboolean _weft_binary_open (WeftBinary *self);
gboolean _weft_binary_find_address (WeftBinary *self, guint64 offset, guint64 *address);
void _weft_binary_find_scopes (WeftBinary *self, guint64 address, GArray *scopes);
Dwarf_Frame *_weft_binary_dup_call_frame (WeftBinary *self, guint64 address);

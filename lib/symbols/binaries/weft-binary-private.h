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
  WEFT_BINARY_REPLACED,   /* what is there was made or changed after it had been mapped */
  WEFT_BINARY_ELSEWHERE,  /* it was on another file system, such as a container's */
  WEFT_BINARY_DELETED,    /* even while it was mapped */
  WEFT_BINARY_UNREADABLE, /* what is there is cut, or no ELF file for this machine */
} WeftBinaryState;

/* What a recording tells about a file, beside its path and build id. Unknown parts are 0. */
typedef struct
{
  guint machine; /* as ELF numbers it */
  guint64 device;
  guint64 inode;
  guint64 generation;
  gboolean is_deleted;
  gboolean id_is_by_path; /* the recorder looked the build id up afterwards */

  /* The first mapping of its code. */
  int pid;
  guint64 time;
  guint64 start;
  guint64 length;
  guint64 offset;
} WeftEvidence;

/* A file that was mapped, shared by all processes. Each part is read when it is first needed, and
 * no descriptor stays open. One thread at a time may use it. */
typedef struct
{
  char *path;
  char *build_id; /* the recording's, or else the file's */
  const WeftSearch *search;
  WeftEvidence evidence;

  WeftBinaryState state;
  gboolean is_doubtful; /* the file that was found may have been written since it was mapped */
  char *found_path;
  char *debug_path;
  char *unread_debug_path; /* debug information that is needed, but missing or of no use */
  GBytes *image;           /* in place of found_path, for the vdso */
  GArray *segments;
  WeftSymtab *symtab;
  gboolean is_stripped;
  WeftSymtab *frame_ranges;

  gboolean tried_dwarf;
  gboolean tried_cfi;
  WeftDebugFile debug;
  WeftDebugFile shared_debug; /* what dwz has moved out of it */
  WeftDwarf *scopes;
  Elf *cfi_elf;
  Dwarf_CFI *cfi;
  GHashTable *vsyscalls; /* by offset: whether a call of the kernel ends there; may be NULL */
} WeftBinary;

WeftBinary *_weft_binary_new (const WeftSearch *search, const char *path, const char *build_id);
void _weft_binary_free (WeftBinary *self);
gboolean _weft_binary_open (WeftBinary *self);
WeftElfFile _weft_binary_open_file (WeftBinary *self);
gboolean _weft_binary_find_address (WeftBinary *self, guint64 offset, guint64 *address);
gboolean _weft_binary_find_offset (WeftBinary *self, guint64 address, guint64 *offset);
const WeftSymbol *_weft_binary_find_frame_range (WeftBinary *self, guint64 address);
gboolean _weft_binary_ends_vsyscall (WeftBinary *self, guint64 offset);

WeftBinaryState _weft_binary_probe (const WeftSearch *search, const char *path,
                                    const char *build_id);
WeftBinaryState _weft_binary_compare_file (WeftBinary *self, const WeftElfFile *file);
gboolean _weft_binary_was_replaced_while_recording (WeftBinary *self, const WeftElfFile *file);
void _weft_binary_find_file (WeftBinary *self);
void _weft_binary_find_debug_file (WeftBinary *self, Elf *elf);

void _weft_binary_find_scopes (WeftBinary *self, guint64 address, WeftDetail detail,
                               GArray *scopes);
Dwarf_Frame *_weft_binary_dup_eh_frame (WeftBinary *self, guint64 address);
Dwarf_Frame *_weft_binary_dup_debug_frame (WeftBinary *self, guint64 address);
void _weft_binary_note_unread (WeftBinary *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftBinary, _weft_binary_free)

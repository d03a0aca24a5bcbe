/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-space-private.h"
#include "weft-stg-walker-private.h"
#include "weft-unwind-private.h"

/* A binary, as far as walking stacks needs it while recording. Unlike a WeftBinary it reads no
 * symbols and looks for no debug file, so opening it holds nothing up. */
typedef struct
{
  char *path;
  char *build_id; /* the kernel tells either this or the inode */
  guint64 inode;

  gboolean tried_opening;
  int fd;
  Elf *elf;
  Dwarf_CFI *cfi;
  GHashTable *places;
} WeftCodeFile;

/* One address in a binary. */
typedef struct
{
  guint64 offset;
  WeftCodeFile *file;
  gboolean tried_rule;
  gboolean tried_info;
  WeftRule *rule;
  WeftStgInfo info;
  guint n_task_searches; /* the unwinder's */
} WeftCodePlace;

WeftCodeFile *_weft_code_file_new (const char *path, const char *build_id, guint64 inode);
void _weft_code_file_free (WeftCodeFile *self);
WeftCodePlace *_weft_code_file_get_place (WeftCodeFile *self, int pid, guint64 offset);
const WeftRule *_weft_code_place_get_rule (WeftCodePlace *self, const WeftThreadState *state);
WeftStgInfo _weft_code_place_get_info (WeftCodePlace *self);
gboolean _weft_code_place_read (WeftCodePlace *self, gint64 distance, guint8 *bytes, gsize length);

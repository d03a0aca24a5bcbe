/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>
#include <libelf.h>
#include <stdio.h>

#include "weft-slice-private.h"

/* Where binaries, debug files and symbol lists are looked for. Paths come from the recording, so
 * only regular files are opened. */
typedef struct
{
  char *sysroot;
  char *kallsyms;
  char *recording_folder;
  GPtrArray *debug_dirs;
  gboolean inlines;
  gboolean same_host;    /* the recording does not say that another machine made it */
  gboolean same_release; /* and it names the running kernel's release */
  gboolean release_is_unknown;
  GCancellable *cancellable;
} WeftSearch;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Elf, elf_end)

int _weft_open_regular (const char *path);
FILE *_weft_fopen_regular (const char *path);
char *_weft_elf_dup_build_id (Elf *elf);
gboolean _weft_build_id_matches (const char *recorded, const char *found);
char *_weft_search_dup_rooted (const WeftSearch *self, const char *path);
char *_weft_search_dup_cached (const char *build_id, const char *suffix);
GPtrArray *_weft_search_list_binaries (const WeftSearch *self, const char *path,
                                       const char *build_id);
GPtrArray *_weft_search_list_debug_files (const WeftSearch *self, const char *path,
                                          const char *build_id, const char *link);
char *_weft_search_download (const WeftSearch *self, const char *what, const char *build_id);

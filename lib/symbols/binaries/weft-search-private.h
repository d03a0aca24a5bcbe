/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>
#include <libelf.h>
#include <stdio.h>

#include "weft-slice-private.h"
#include "weft-symbol-files-private.h"

/* In hexadecimal digits. */
#define WEFT_MAX_RECORDED_ID_LENGTH 40
#define WEFT_CLOCK_OF_PERF (-1)

/* Where binaries, debug files and symbol lists are looked for. Paths come from the recording, so
 * only regular files are opened. */
typedef struct
{
  char *sysroot;
  char *kallsyms;
  GPtrArray *debug_dirs;
  char *recording_path;
  guint64 last_sample_time; /* 0 if the header does not say */
  int clock;                /* of the records: a clockid_t, or WEFT_CLOCK_OF_PERF */
  gboolean same_host;       /* the recording does not say that another machine made it */
  gboolean same_release;    /* and it names the running kernel's release */
  gboolean release_is_unknown;
  gboolean same_boot; /* and its file was written here, since this machine started */
  WeftSymbolFiles *files[WEFT_N_SYMBOLS_ROLES]; /* each may be NULL */
  GCancellable *cancellable;
} WeftSearch;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Elf, elf_end)

void _weft_search_init (WeftSearch *self);
void _weft_search_clear (WeftSearch *self);
int _weft_open_regular (const char *path);
FILE *_weft_fopen_regular (const char *path);
#define WEFT_VDSO_NAME "[vdso]"
#define WEFT_VDSO32_NAME "[vdso32]"

GBytes *_weft_dup_own_vdso (void);
char *_weft_elf_dup_build_id (Elf *elf);
gboolean _weft_build_id_matches (const char *recorded, const char *found);
char *_weft_search_dup_rooted (const WeftSearch *self, const char *path);
char *_weft_search_dup_cached (const char *build_id, const char *suffix);
GPtrArray *_weft_search_list_binaries (const WeftSearch *self, const char *path,
                                       const char *build_id);
GPtrArray *_weft_search_list_debug_files (const WeftSearch *self, const char *path,
                                          const char *build_id, const char *link);

void _weft_search_use_archives_of (WeftSearch *self, WeftInput *input);
const char *_weft_search_find_archived (const WeftSearch *self, const char *name);
const char *_weft_search_find_beside (const WeftSearch *self, const char *name);
void _weft_search_note_use (const WeftSearch *self, const char *name, const char *path);

char *_weft_download_binary (const char *build_id, GCancellable *cancellable);
char *_weft_download_debug_file (const char *build_id, GCancellable *cancellable);
char *_weft_download_source (const char *build_id, const char *path, GCancellable *cancellable);

static inline gint64
_weft_microseconds (struct timespec time)
{
  return CLAMP (time.tv_sec, 0, G_MAXINT64 / 2 / G_USEC_PER_SEC) * G_USEC_PER_SEC +
         time.tv_nsec / 1000;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* The files that give a recording its names, each under the name that it has in an archive. A name
 * is only ever a key, and never a place to write. Any thread may use a set. */
typedef struct _WeftSymbolFiles WeftSymbolFiles;

/* What a set is to the input that carries it. */
typedef enum
{
  WEFT_SYMBOLS_ARCHIVED, /* they came with the recording, and are tried first */
  WEFT_SYMBOLS_BESIDE,   /* perf's archive beside the recording, which is slow to unpack */
  WEFT_SYMBOLS_USED,     /* an import adds the files that it uses */
  WEFT_N_SYMBOLS_ROLES
} WeftSymbolsRole;

typedef gboolean (*WeftSymbolsLoader) (WeftSymbolFiles *into, GFile *archive,
                                       GCancellable *cancellable, GError **error);

WeftSymbolFiles *_weft_symbol_files_new (void);
WeftSymbolFiles *_weft_symbol_files_new_lazy (WeftSymbolsLoader loader, GFile *archive);
WeftSymbolFiles *_weft_symbol_files_ref (WeftSymbolFiles *self);
void _weft_symbol_files_unref (WeftSymbolFiles *self);

char *_weft_symbol_name_for_id (const char *build_id, const char *kind);
char *_weft_symbol_name_for_path (const char *path, const char *kind);
gboolean _weft_is_symbol_name_for_path (const char *name);

void _weft_symbol_files_add (WeftSymbolFiles *self, const char *name, const char *path);
void _weft_symbol_files_add_scratch (WeftSymbolFiles *self, const char *name,
                                     GFileIOStream *scratch);
void _weft_symbol_files_add_bytes (WeftSymbolFiles *self, const char *name, GBytes *bytes);
void _weft_symbol_files_add_all (WeftSymbolFiles *self, WeftSymbolFiles *other);
void _weft_symbol_files_load (WeftSymbolFiles *self, GCancellable *cancellable);
const GError *_weft_symbol_files_get_failure (WeftSymbolFiles *self);
const char *_weft_symbol_files_find (WeftSymbolFiles *self, const char *name);
GList *_weft_symbol_files_list (WeftSymbolFiles *self);
int _weft_symbol_files_reopen (const char *path);

void _weft_input_set_symbols (WeftInput *input, WeftSymbolsRole role, WeftSymbolFiles *files);
void _weft_input_lend_symbols (WeftInput *input, WeftSymbolFiles *files);
WeftSymbolFiles *_weft_input_get_symbols (WeftInput *input, WeftSymbolsRole role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSymbolFiles, _weft_symbol_files_unref)

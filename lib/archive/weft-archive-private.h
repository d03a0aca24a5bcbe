/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-archive.h"
#include "weft-symbol-files-private.h"

GPtrArray *_weft_job_unpack_inputs (WeftJob *job, GError **damage, GCancellable *cancellable,
                                    GError **error);
WeftInput *_weft_input_unpack_one (WeftInput *input, GCancellable *cancellable, GError **error);

WeftArchive *_weft_archive_unpack (WeftInput *input, GCancellable *cancellable, GError **error);
WeftSymbolFiles *_weft_archive_get_symbols (WeftArchive *self);
void _weft_archive_refuse (WeftArchive *self, WeftInput *input, GError **error);
gboolean _weft_is_recording (WeftInput *input, GCancellable *cancellable, GError **error);
WeftInput *_weft_input_new_for_scratch (GFileIOStream *scratch, const char *name);

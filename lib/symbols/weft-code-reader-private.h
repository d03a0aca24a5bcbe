/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* Reads the code of one binary, and what its debug information says about each address. Addresses
 * are those of weft_frame_get_address(). One thread at a time may use it. */
typedef struct _WeftCodeReader WeftCodeReader;

WeftCodeReader *_weft_code_reader_new (WeftJob *job, const char *library, const char *build_id,
                                       GCancellable *cancellable, GError **error);
void _weft_code_reader_free (WeftCodeReader *self);
const char *_weft_code_reader_get_path (WeftCodeReader *self);
const char *_weft_code_reader_advise_on_lines (WeftCodeReader *self, guint64 address);
guint _weft_code_reader_get_machine (WeftCodeReader *self);
GBytes *_weft_code_reader_dup_function (WeftCodeReader *self, guint64 address, guint64 *start);
GPtrArray *_weft_code_reader_dup_frames (WeftCodeReader *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCodeReader, _weft_code_reader_free)

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-feed-private.h"
#include "weft-format-reader.h"

void _weft_format_reader_add_signals (GType type, const WeftSchema *schema);
gpointer _weft_format_reader_new (GType type, WeftSource *source);
WeftFeed *_weft_format_reader_get_feed (WeftReader *self);
gpointer _weft_format_reader_get_header (WeftReader *self);
WeftBatch *_weft_format_reader_next_batch (WeftReader *self, GCancellable *cancellable,
                                           GError **error);
gboolean _weft_format_reader_dump (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                                   GCancellable *cancellable, GError **error);
GVariant *_weft_format_reader_summarize (WeftReader *self, GCancellable *cancellable,
                                         GError **error);

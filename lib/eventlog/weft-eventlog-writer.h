/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-eventlog-header.h"

G_BEGIN_DECLS

#define WEFT_TYPE_EVENTLOG_WRITER (weft_eventlog_writer_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftEventlogWriter, weft_eventlog_writer, WEFT, EVENTLOG_WRITER, GObject)

WEFT_AVAILABLE_IN_1_0
WeftEventlogWriter *weft_eventlog_writer_new (GOutputStream *stream, WeftEventlogHeader *header);
WEFT_AVAILABLE_IN_1_0
gboolean weft_eventlog_writer_add_record (WeftEventlogWriter *self, WeftRecord *record,
                                          GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_eventlog_writer_add_value (WeftEventlogWriter *self, const GValue *record,
                                         GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_eventlog_writer_flush (WeftEventlogWriter *self, GCancellable *cancellable,
                                     GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_eventlog_writer_restart (WeftEventlogWriter *self, WeftEventlogHeader *header,
                                       GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_eventlog_writer_finish (WeftEventlogWriter *self, GCancellable *cancellable,
                                      GError **error);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-perf-header.h"

G_BEGIN_DECLS

#define WEFT_TYPE_PERF_WRITER (weft_perf_writer_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftPerfWriter, weft_perf_writer, WEFT, PERF_WRITER, GObject)

WEFT_AVAILABLE_IN_1_0
WeftPerfWriter *weft_perf_writer_new (GOutputStream *stream, WeftPerfHeader *header);
WEFT_AVAILABLE_IN_1_0
WeftPerfWriter *weft_perf_writer_new_pipe (GOutputStream *stream, WeftPerfHeader *header);
WEFT_AVAILABLE_IN_1_0
guint weft_perf_writer_add_event (WeftPerfWriter *self, const char *name, GBytes *attr,
                                  const guint64 *ids, gsize n_ids);
WEFT_AVAILABLE_IN_1_0
void weft_perf_writer_set_feature_bytes (WeftPerfWriter *self, const char *name, GBytes *content);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_writer_add_record (WeftPerfWriter *self, WeftRecord *record,
                                      GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_writer_add_value (WeftPerfWriter *self, const GValue *record,
                                     GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_writer_add_fields (WeftPerfWriter *self, const char *kind, GVariant *fields,
                                      GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_writer_flush (WeftPerfWriter *self, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_writer_finish (WeftPerfWriter *self, GCancellable *cancellable, GError **error);

G_END_DECLS

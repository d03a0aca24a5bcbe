/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-arrays-private.h"
#include "weft-exporters.h"

char *_weft_frame_dup_tag (WeftFrame *frame);

/* Each is a WeftCollector. */
GType _weft_flamegraph_get_type (void);
GType _weft_folded_get_type (void);
GType _weft_heap_chart_get_type (void);
GType _weft_pprof_get_type (void);
GType _weft_trace_get_type (void);

gboolean _weft_write_syscap (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                             GError **error);
gboolean _weft_write_perf (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                           GError **error);
gboolean _weft_write_eventlog (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                               GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#include "weft-arrays-private.h"

/* A WeftCollector. */
GType _weft_trace_get_type (void);

gboolean _weft_write_syscap (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                             GError **error);
gboolean _weft_write_firefox (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                              GError **error);
gboolean _weft_write_flamegraph (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                                 GError **error);
gboolean _weft_write_folded (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                             GError **error);
gboolean _weft_write_heap_chart (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                                 GError **error);
gboolean _weft_write_pprof (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                            GError **error);

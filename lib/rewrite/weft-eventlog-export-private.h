/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-writer-private.h"
#include "weft-recordings-private.h"

typedef struct _WeftPerfEvents WeftPerfEvents;

gboolean _weft_copy_eventlog (WeftRecordings *recordings, GOutputStream *stream, GError **error);

WeftPerfEvents *_weft_perf_events_new (WeftRecordings *recordings, WeftStrand *strand,
                                       const WeftClock *base, guint *n_numbers);
void _weft_perf_events_free (WeftPerfEvents *self);
gboolean _weft_perf_events_write (WeftPerfEvents *self, const WeftRun *run,
                                  WeftEventlogWriter *writer, GError **error);
void _weft_perf_events_observe (WeftPerfEvents *self, const WeftRaw *raw, gpointer header);
void _weft_perf_events_report (WeftPerfEvents *self);

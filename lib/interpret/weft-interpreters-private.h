/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-survey-private.h"
#include "weft-recordings-private.h"
#include "weft-timeline-private.h"

/* The events that are worked out from a perf recording's switches. */
#define WEFT_OFF_CPU "off-cpu"
#define WEFT_WALL "wall"

/* Each interpreter is its strand's consumer. They are fed in time order, so when a perf recording's
 * asks an eventlog's what a thread does, the answer is for the present moment. */
typedef struct _WeftGhc WeftGhc;
typedef struct _WeftGhcNames WeftGhcNames;
typedef struct _WeftPerf WeftPerf;

WeftGhc *_weft_ghc_new (WeftTimeline *timeline, WeftStrand *strand);
gboolean _weft_ghc_start (WeftGhc *self, GError **error);
void _weft_ghc_interpret (WeftGhc *self, const WeftRun *run);
void _weft_ghc_finish (WeftGhc *self);
void _weft_ghc_free (WeftGhc *self);
guint _weft_ghc_get_process (WeftGhc *self);
WeftGhcNames *_weft_ghc_get_names (WeftGhc *self);
guint _weft_ghc_attribute (WeftGhc *self, int tid, guint64 time, WeftCode code, int *cap);
void _weft_ghc_set_kernel_state (WeftGhc *self, int tid, guint64 time, WeftSpanKind state,
                                 WeftLink link);
gboolean _weft_ghc_is_parked (WeftGhc *self, int tid, const char *name);
gboolean _weft_ghc_is_awaited (WeftGhc *self, int tid);
void _weft_ghc_note_awaited_stack (WeftGhc *self, int tid, guint leaf, int stack);

WeftPerf *_weft_perf_new (WeftTimeline *timeline, WeftRecordings *recordings, WeftStrand *strand,
                          GError **error);
gboolean _weft_perf_can_derive_events (const WeftPerf *self);
void _weft_perf_interpret (WeftPerf *self, const WeftRun *run);
void _weft_perf_finish (WeftPerf *self);
gboolean _weft_perf_comes_after (const WeftPerf *self, const WeftPerf *other);
void _weft_perf_free (WeftPerf *self);

gboolean _weft_interpret (WeftJob *job, WeftSink *sink, GCancellable *cancellable, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-tally-private.h"
#include "weft-source-private.h"

typedef struct
{
  guint64 samples;
  guint64 period;
} WeftPerfEventTotal;

/* What the records, seen in file order, say about the recording's quality. */
typedef struct
{
  WeftPerfTally tally;
  GArray *totals; /* by event */
  guint64 samples;
  guint64 samples_with_stacks;
  guint64 orphans;
  guint64 lost;
  guint64 lost_restated;
  guint64 dropped;
  guint64 filtered;
  guint64 throttled;
  guint64 late;
  guint64 unknown;
  guint64 map_timeouts;
  guint64 trace_gaps;
  guint64 traces;
  guint64 counter_readings;
  gboolean has_ghc_ticker; /* the thread that gives most Haskell programs away */
} WeftPerfHealth;

void _weft_perf_health_init (WeftPerfHealth *self);
void _weft_perf_health_clear (WeftPerfHealth *self);
void _weft_perf_health_observe (WeftPerfHealth *self, const WeftPerfStorage *record);
void _weft_perf_health_count_sample (WeftPerfHealth *self, WeftPerfShare share, gboolean has_stack);
void _weft_perf_health_report (WeftPerfHealth *self, WeftSource *source);
GVariant *_weft_perf_health_describe (WeftPerfHealth *self, WeftPerfHeader *header);

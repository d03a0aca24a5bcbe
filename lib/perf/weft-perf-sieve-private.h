/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-tally-private.h"
#include "weft-source-private.h"
#include "weft-tasks-private.h"

/* Applies a filter's pids, tids, names and events to a perf recording's records. */
typedef struct
{
  WeftFilter *filter;
  WeftTasks tasks;
  WeftPerfTally tally;
} WeftPerfSieve;

WeftPerfSieve *_weft_perf_sieve_new (WeftFilter *filter);
void _weft_perf_sieve_free (WeftPerfSieve *self);
gboolean _weft_perf_sieve_check (WeftPerfSieve *self, WeftInput *input,
                                 const WeftPerfHeader *header, GError **error);
gboolean _weft_perf_sieve_passes_event (WeftPerfSieve *self, const WeftPerfHeader *header,
                                        guint index);
gboolean _weft_perf_sieve_passes (WeftPerfSieve *self, const WeftPerfStorage *record);
gboolean _weft_perf_check_filter (WeftFilter *filter, GError **error);

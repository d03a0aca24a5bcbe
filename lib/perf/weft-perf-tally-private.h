/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"

/* Counts as perf does. A sample that reads counters stands for one sample of each of them that
 * has grown, and its period is that growth. */
typedef struct
{
  GHashTable *previous;
  GArray *shares; /* of the latest sample */
} WeftPerfTally;

typedef struct
{
  guint event;
  guint64 period;
} WeftPerfShare;

void _weft_perf_tally_init (WeftPerfTally *self);
void _weft_perf_tally_clear (WeftPerfTally *self);
gboolean _weft_perf_tally_split (WeftPerfTally *self, const WeftPerfSample *sample);

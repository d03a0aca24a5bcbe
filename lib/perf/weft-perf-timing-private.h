/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"
#include "weft-source-private.h"

/* Decides where in time each record belongs, as the records are found in file order. It is all zero
 * at first. */
typedef struct
{
  /* A round's end proves that nothing older than the previous round's end is still to come. */
  gboolean trusts_rounds;
  guint64 latest;
  guint64 latest_at_last_round;
  guint64 released;
  guint64 n_late;

  guint64 last_time;
  guint64 first_activity; /* the earliest time of a record that is no mapping or name, or 0 */
} WeftPerfTiming;

void _weft_perf_timing_end_round (WeftPerfTiming *self, WeftSource *source);
void _weft_perf_timing_mark_prior (WeftPerfTiming *self, const WeftPerfHeader *header,
                                   WeftRaw *records, guint n_records);

static inline void
_weft_perf_timing_place (WeftPerfTiming *self, WeftRaw *raw, gboolean has_time)
{
  if (G_UNLIKELY (raw->time >= WEFT_PERF_MADE_UP_TIME))
    {
      raw->time = self->latest;
    }
  else if (raw->time != 0)
    {
      self->n_late += raw->time < self->released;
      self->latest = MAX (self->latest, raw->time);
      self->last_time = raw->time;
    }
  else if (!has_time && raw->context != WEFT_PERF_NO_EVENT)
    {
      /* Without sample_id_all only samples have a time. The rest stay beside their neighbours. */
      raw->time = self->last_time;
    }
}

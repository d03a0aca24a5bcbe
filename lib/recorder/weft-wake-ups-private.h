/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-tracepoints-private.h"
#include "weft-tee-private.h"

/* Stands between the rings and the file. Of all the wake-ups on the machine, it passes on only
 * those of a recorded thread by something that is not recorded. It is all zero at first. */
typedef struct
{
  const WeftCounters *counters;
  WeftTee *tee;
  GHashTable *threads;    /* the recorded ones by tid; NULL if no processor is watched */
  GQueue exited;          /* their tids, the earliest first */
  GHashTable *named;      /* the tids of other threads whose names the file has */
  GByteArray *held;       /* samples, until the other rings have told of new threads */
  GHashTable *local_tids; /* by the kernel's; empty outside a pid namespace */
  GHashTable *tracepoint_ids;

  guint64 fields; /* the sample_type of the wake-ups */
  WeftTracepointNumber own_tid;
  WeftTracepointNumber woken_tid;
  WeftTracepointNumber flags;
} WeftWakeUps;

void _weft_wake_ups_init (WeftWakeUps *self, const WeftCounters *counters, const WeftPlan *plan,
                          WeftTee *tee);
void _weft_wake_ups_clear (WeftWakeUps *self);
gboolean _weft_wake_ups_hold (WeftWakeUps *self, const struct perf_event_header *record);
void _weft_wake_ups_release (WeftWakeUps *self);

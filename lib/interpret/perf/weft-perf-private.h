/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-interpreters-private.h"
#include "weft-perf-naming-private.h"
#include "weft-perf-tally-private.h"

#define WEFT_STATE_UNKNOWN ((WeftSpanKind) 0)

/* What the sink has been told of a process or a thread. */
typedef struct
{
  gboolean is_declared;
  guint id;
  guint n_renames; /* at that time */
} WeftDeclaration;

/* What the interpreter knows about a thread. */
typedef struct
{
  WeftDeclaration track;
  WeftSpanKind state; /* running, preempted, blocked or unknown */
  guint64 state_since;
  int cpu;
} WeftPerfThread;

/* What becomes of the samples of one of the recording's events. */
typedef struct
{
  guint id;                /* the sink's, or WEFT_UNWANTED */
  const char *left_out_as; /* its name, if it is unwanted only because the sink takes one event */
  guint64 n_samples;
} WeftPerfEventUse;

/* Interprets one perf recording. */
struct _WeftPerf
{
  WeftTimeline *timeline;
  WeftRecordings *recordings;
  WeftStrand *strand;
  WeftProcesses *processes;
  WeftTaskTable declared_processes; /* of WeftDeclaration */
  WeftTaskTable threads;            /* of WeftPerfThread */
  gboolean has_filter;
  gboolean has_looked_ahead; /* in this batch */
  guint64 last_time;

  WeftPerfHeader *header; /* the latest whose events have been declared */
  GArray *events;         /* of WeftPerfEventUse, by the header's index */
  GArray *event_ids;      /* all that the sink has been given */
  GStringChunk *event_names;
  guint only_event; /* the index that a sink for one event gets, or WEFT_PERF_NO_EVENT */
  WeftPerfTally tally;
  WeftNamingHealth health;
  GQueue held; /* samples that wait for a later record */
  gsize held_bytes;

  gboolean has_switch_records;
  guint switch_event; /* the index of sched:sched_switch, or G_MAXUINT */
  GHashTable *cpu_tracks;
  guint cpu_process;
  guint64 n_unseen_returns;
};

WeftSource *_weft_perf_open_source (WeftPerf *self, GError **error);
void _weft_perf_declare_events (WeftPerf *self, const WeftPerfHeader *header);
void _weft_perf_report_events_left_out (WeftPerf *self);

WeftGhc *_weft_perf_find_ghc (WeftPerf *self, const WeftPerfProcess *process);
gboolean _weft_perf_accepts (WeftPerf *self, const WeftThread *thread, int cap);
guint _weft_perf_declare_track (WeftPerf *self, WeftThread *thread);

void _weft_perf_add_sample (WeftPerf *self, const WeftPerfSample *sample);
void _weft_perf_release_overdue (WeftPerf *self, guint64 now);
void _weft_perf_release_process (WeftPerf *self, gint64 pid, gboolean all);
void _weft_perf_release_deferred (WeftPerf *self, const WeftPerfCallchainDeferred *chain);
void _weft_perf_release_all (WeftPerf *self);

void _weft_perf_switch_by_record (WeftPerf *self, const WeftPerfSwitch *record);
void _weft_perf_switch_by_sample (WeftPerf *self, const WeftPerfSample *sample);
void _weft_perf_set_state (WeftPerf *self, const WeftPerfCommon *record, WeftSpanKind state);
void _weft_perf_finish_states (WeftPerf *self);

static inline WeftPerfEventUse *
_weft_perf_get_use (WeftPerf *self, guint index)
{
  return &g_array_index (self->events, WeftPerfEventUse, index);
}

static inline WeftThread *
_weft_perf_get_thread (WeftPerf *self, const WeftPerfCommon *record)
{
  return _weft_tasks_get_thread (&self->processes->tasks, (int) record->pid, (int) record->tid);
}

static inline WeftPerfThread *
_weft_perf_know_thread (WeftPerf *self, const WeftThread *thread)
{
  return _weft_task_table_get (&self->threads, thread->key);
}

static inline guint64
_weft_perf_get_time (const WeftPerf *self, const WeftPerfCommon *record)
{
  return _weft_clock_map (&self->strand->clock, record->any.raw.time);
}

static inline gboolean
_weft_perf_follows_switches (const WeftPerf *self)
{
  return self->has_switch_records || self->switch_event != G_MAXUINT;
}

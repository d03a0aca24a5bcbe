/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-chain-memo-private.h"
#include "weft-interpreters-private.h"
#include "weft-perf-parcels-private.h"
#include "weft-perf-tally-private.h"

/* The state of a thread that has not been seen yet, or has ended. */
#define WEFT_NO_STATE ((WeftSpanKind) 0)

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
  WeftSpanKind state; /* running, preempted, blocked, runnable or none */
  guint64 state_since;
  int cpu;
  gboolean has_run;
  gboolean is_parked;
  char tid_text[16];

  /* Of its present wait, or of the one that it is about to begin. */
  guint64 wait_start;
  gboolean has_stack;
  guint stack_cap; /* its capability when that stack was taken, plus one */
  int stack;
  guint64 wake_time; /* 0 if no wake-up has been seen */
  WeftLink wake_up;

  guint64 sums[WEFT_SPAN_KIND_UNKNOWN + 1]; /* of the spans that a sink for sums has yet to get */
  guint64 unsampled; /* its time on a processor since its last sample, up to state_since */
  guint64 sample_time;
} WeftPerfThread;

/* What an event's samples tell beside their own stacks. */
typedef enum
{
  WEFT_ROLE_NONE,
  WEFT_ROLE_CPU,         /* they show where the time on a processor goes */
  WEFT_ROLE_TOTAL_WAITS, /* perf record --off-cpu has measured their periods */
  WEFT_ROLE_SWITCH, /* from here on, they are the scheduler's: each thread takes one as it leaves */
  WEFT_ROLE_WAKE_UP,
} WeftPerfRole;

/* What becomes of the samples of one of the recording's events. */
typedef struct
{
  guint id;                /* the sink's, or WEFT_UNWANTED */
  const char *left_out_as; /* its name, if it is unwanted only because the sink takes one event */
  guint64 n_samples;

  WeftPerfRole role;
  gboolean is_sched_switch;
  WeftTracepointNumber own_tid;
  WeftTracepointNumber other_tid; /* of the thread that comes next, or is woken */
  WeftTracepointNumber state;
  WeftTracepointNumber flags;
} WeftPerfEventUse;

/* What a joined eventlog said at a sample's time, and the time that the sample stands for. */
typedef struct
{
  guint root;
  int cap;
  guint64 wall_time;
} WeftPerfActivity;

/* What the plain samples of one thread need. It holds until the next change. */
typedef struct
{
  guint64 n_changes; /* of the records and of the tasks together */
  int pid;
  int tid;
  guint track;
  const WeftPerfProcess *process;
  guint64 map_start; /* of the latest sample */
  guint64 map_end;
} WeftPerfShortcut;

#define WEFT_N_SHORTCUTS 256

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
  GStringChunk *texts;
  guint only_event; /* the index that a sink for one event gets, or WEFT_PERF_NO_EVENT */
  WeftPerfTally tally;
  WeftNamingHealth health;
  WeftParcels *parcels;
  guint64 n_changes;
  WeftPerfShortcut shortcuts[WEFT_N_SHORTCUTS]; /* by tid */
  GQueue held;                                  /* samples that wait for a later record */
  gsize held_bytes;

  /* What the header offers. */
  gboolean has_switch_records;
  gboolean has_sched_switch;
  gboolean has_roles[WEFT_ROLE_WAKE_UP + 1];
  gboolean has_wait_stacks;
  gboolean has_every_switch; /* as a sample */

  gboolean follows_switches;
  gboolean wants_links;
  gboolean is_system_wide;
  guint64 first_time;
  GPtrArray *cpu_tracks; /* ids plus one */
  guint cpu_process;
  guint64 n_unseen_returns;
  guint64 n_wake_ups;
  guint64 n_unseen_wake_ups;

  GHashTable *local_tids; /* by the kernel's, if the recording was made in a pid namespace */
  GByteArray *frame_roles;
  WeftChainMemo *memo; /* for the stacks that are walked at once; made on first use */

  guint off_cpu_event; /* these two may be WEFT_UNWANTED */
  guint wall_event;
  int label_stacks[3]; /* plus one */
};

WeftSource *_weft_perf_open_source (WeftPerf *self, GError **error);
void _weft_perf_declare_events (WeftPerf *self, const WeftPerfHeader *header);
guint _weft_perf_declare_event (WeftPerf *self, const char *name, const char *unit,
                                WeftEventKind kind);
void _weft_perf_report_events_left_out (WeftPerf *self);

WeftGhc *_weft_perf_find_ghc (WeftPerf *self, const WeftPerfProcess *process);
gboolean _weft_perf_accepts (WeftPerf *self, const WeftThread *thread, int cap);
guint _weft_perf_declare_track (WeftPerf *self, WeftThread *thread);

const WeftRaw *_weft_perf_add_plain_samples (WeftPerf *self, const WeftRaw *raw,
                                             const WeftRaw *end);
void _weft_perf_add_sample (WeftPerf *self, const WeftPerfSample *sample);
WeftRow _weft_perf_add_sample_at_once (WeftPerf *self, const WeftPerfSample *sample,
                                       WeftThread *thread, gboolean is_own, int *id);
void _weft_perf_release_overdue (WeftPerf *self, guint64 now);
void _weft_perf_release_process (WeftPerf *self, gint64 pid, gboolean all);
void _weft_perf_release_deferred (WeftPerf *self, const WeftPerfCallchainDeferred *chain);
void _weft_perf_release_all (WeftPerf *self);

void _weft_perf_switch_by_record (WeftPerf *self, const WeftPerfSwitch *record);
void _weft_perf_switch_by_sample (WeftPerf *self, const WeftPerfSample *sample);
void _weft_perf_see_running (WeftPerf *self, const WeftPerfSample *sample);
void _weft_perf_begin_life (WeftPerf *self, const WeftPerfCommon *record, gboolean is_running);
void _weft_perf_end_life (WeftPerf *self, const WeftPerfCommon *record);
void _weft_perf_vacate_tid (WeftPerf *self, int tid);
void _weft_perf_wake (WeftPerf *self, WeftThread *thread, guint64 time, WeftLink waker);
void _weft_perf_finish_states (WeftPerf *self);

WeftThread *_weft_perf_find_thread (WeftPerf *self, guint64 kernel_tid);
void _weft_perf_learn_tid (WeftPerf *self, const WeftPerfSample *sample);
void _weft_perf_wake_by_sample (WeftPerf *self, const WeftPerfSample *sample);

void _weft_perf_declare_derived_events (WeftPerf *self);
guint64 _weft_perf_measure (const WeftPerf *self, guint64 begin, guint64 end);
guint64 _weft_perf_take_wall_time (WeftPerf *self, const WeftPerfSample *sample);
void _weft_perf_add_run (WeftPerf *self, WeftThread *thread, guint64 end);
void _weft_perf_add_wait (WeftPerf *self, WeftThread *thread, guint64 end);
void _weft_perf_add_unsampled_time (WeftPerf *self, WeftThread *thread, guint64 time);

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

static inline void
_weft_perf_cover (WeftPerf *self, guint64 time)
{
  if (G_UNLIKELY (self->last_time == 0))
    self->first_time = time;
  self->last_time = MAX (self->last_time, time);
  _weft_timeline_cover (self->timeline, time);
}

static inline WeftPerfRole
_weft_perf_get_role (WeftPerf *self, const WeftPerfSample *sample)
{
  const WeftRaw *raw = &sample->common.any.raw;

  return raw->context < self->events->len && !(raw->flags & WEFT_PERF_RAW_ORPHAN)
             ? _weft_perf_get_use (self, raw->context)->role
             : WEFT_ROLE_NONE;
}

/* Whether the derived events come from the totals of perf record --off-cpu, and not from switches.
 */
static inline gboolean
_weft_perf_has_total_waits (const WeftPerf *self)
{
  return self->has_roles[WEFT_ROLE_TOTAL_WAITS] && !self->has_wait_stacks;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-private.h"

/* When each thread ran, was preempted, was blocked and was runnable: from switch records, or else
 * from the sched_switch tracepoint, and from wake-ups. A thread's spans cover its life. */

/* In prev_state. The bit that marks a preemption moves between kernels, but is always higher. */
#define SLEEP_STATES 0xff
#define PARKED_OR_IDLE 0xc0
#define MAX_CPUS 8192
/* How long the kernel may take from the sched_switch tracepoint to the switch, in nanoseconds. */
#define SWITCH_TIME 100000

static const char *const state_names[] = {
  [WEFT_SPAN_KIND_RUNNING] = "running",   [WEFT_SPAN_KIND_PREEMPTED] = "preempted",
  [WEFT_SPAN_KIND_RUNNABLE] = "runnable", [WEFT_SPAN_KIND_BLOCKED] = "blocked",
  [WEFT_SPAN_KIND_UNKNOWN] = "unknown",
};

static guint
declare_cpu (WeftPerf *self, int cpu)
{
  g_autofree char *name = NULL;
  guint track;

  if (G_LIKELY ((guint) cpu < self->cpu_tracks->len && self->cpu_tracks->pdata[cpu] != NULL))
    return GPOINTER_TO_UINT (self->cpu_tracks->pdata[cpu]) - 1;
  if (self->cpu_tracks->len == 0)
    {
      self->cpu_process = self->timeline->n_processes++;
      WEFT_TIMELINE_SEND (self->timeline, add_process, self->cpu_process, -1, "Processors");
    }
  name = g_strdup_printf ("CPU %d", cpu);
  track =
      _weft_timeline_add_track (self->timeline, self->cpu_process, WEFT_TRACK_KIND_CPU, cpu, name);
  g_ptr_array_set_size (self->cpu_tracks, MAX (cpu + 1, (int) self->cpu_tracks->len));
  self->cpu_tracks->pdata[cpu] = GUINT_TO_POINTER (track + 1);
  return track;
}

static void
send_to_cpu (WeftPerf *self, WeftThread *thread, WeftPerfThread *known, WeftSpan span)
{
  if (known->cpu < 0 || known->cpu >= MAX_CPUS)
    return;
  if (known->tid_text[0] == '\0')
    g_snprintf (known->tid_text, sizeof known->tid_text, "tid %d", thread->tid);
  span.detail = known->tid_text;
  span.name = thread->name != NULL            ? thread->name
              : thread->process->name != NULL ? thread->process->name
                                              : span.detail;
  _weft_timeline_add_span (self->timeline, declare_cpu (self, known->cpu), span);
}

static WeftLink
get_link (const WeftPerf *self, const WeftPerfThread *known)
{
  WeftLink link = known->wake_time != 0 ? known->wake_up : WEFT_NO_LINK;

  link.stack = self->wants_links && known->has_stack ? known->stack : -1;
  return link;
}

/* Sends the time since the thread's last change as @kind. */
static void
send_span (WeftPerf *self, WeftThread *thread, guint64 end, WeftSpanKind kind, WeftSpanFlags flags)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  WeftSpan span = { .begin = known->state_since,
                    .end = end,
                    .kind = kind,
                    .flags = flags,
                    .name = state_names[kind],
                    .detail = "" };
  WeftLink link;

  known->state_since = end;
  if ((self->timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY) ||
      !_weft_perf_accepts (self, thread, -1) || end < self->timeline->window_begin ||
      span.begin >= self->timeline->window_end)
    return;
  if (kind != WEFT_SPAN_KIND_BLOCKED && (self->timeline->flags & WEFT_SINK_FLAGS_SUMS))
    {
      _weft_perf_declare_track (self, thread);
      known->sums[kind] += _weft_perf_measure (self, span.begin, end);
      return;
    }
  link = get_link (self, known);
  if (kind != WEFT_SPAN_KIND_BLOCKED)
    link = (WeftLink){ kind != WEFT_SPAN_KIND_RUNNING ? link.stack : -1, -1, -1 };
  else if (link.waker_track >= 0)
    link.waker = NULL;
  if (kind == WEFT_SPAN_KIND_BLOCKED && known->is_parked)
    span.flags |= WEFT_SPAN_FLAGS_PARKED;
  _weft_timeline_add_linked_span (self->timeline, _weft_perf_declare_track (self, thread), span,
                                  link);
  if (kind == WEFT_SPAN_KIND_RUNNING)
    send_to_cpu (self, thread, known, span);
}

/* For a thread whose life ends at @end. Each kind goes as one span of the same length. */
static void
send_sums (WeftPerf *self, WeftThread *thread, guint64 end)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);

  end = MIN (end, self->timeline->window_end);
  for (guint kind = 0; kind < G_N_ELEMENTS (known->sums); kind++)
    if (known->sums[kind] > 0)
      _weft_timeline_add_span (self->timeline, _weft_perf_declare_track (self, thread),
                               (WeftSpan){ .begin = end - MIN (end, known->sums[kind]),
                                           .end = end,
                                           .kind = kind,
                                           .name = state_names[kind],
                                           .detail = "" });
  memset (known->sums, 0, sizeof known->sums);
  _weft_perf_add_unsampled_time (self, thread, end);
}

static void
set_state (WeftPerf *self, WeftThread *thread, guint64 time, WeftSpanKind state)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  WeftGhc *ghc = _weft_perf_find_ghc (self, thread->process);

  known->state = state;
  known->state_since = time;
  if (ghc == NULL)
    return;
  if (state == WEFT_SPAN_KIND_BLOCKED)
    known->is_parked |= _weft_ghc_is_parked (ghc, thread->tid, thread->name);
  _weft_ghc_set_kernel_state (ghc, thread->tid, time, state, get_link (self, known));
}

/* Ends the blocked part of a wait at its wake-up. */
static void
become_runnable (WeftPerf *self, WeftThread *thread, WeftSpanFlags flags)
{
  const WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  guint64 time = MAX (known->wake_time, known->state_since);

  self->n_wake_ups++;
  send_span (self, thread, time, WEFT_SPAN_KIND_BLOCKED, flags);
  set_state (self, thread, time, WEFT_SPAN_KIND_RUNNABLE);
}

/* For a thread that is seen on a processor at @time. Unless @is_exact, it came back earlier. */
static void
end_wait (WeftPerf *self, WeftThread *thread, guint64 time, gboolean is_exact)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  /* A thread that is sampled cannot have run for long without a sample. */
  gboolean is_close = is_exact || (self->has_roles[WEFT_ROLE_CPU] && !self->has_switch_records);

  if (known->state == WEFT_NO_STATE)
    known->wait_start = known->state_since = MIN (self->first_time, time);
  if (known->wake_time != 0 &&
      (known->state == WEFT_NO_STATE || known->state == WEFT_SPAN_KIND_BLOCKED))
    become_runnable (self, thread,
                     known->state == WEFT_NO_STATE ? WEFT_SPAN_FLAGS_UNFINISHED
                                                   : WEFT_SPAN_FLAGS_NONE);
  time = MAX (time, known->state_since);
  if (known->state != WEFT_NO_STATE)
    {
      self->n_unseen_returns += !is_exact;
      self->n_unseen_wake_ups += known->state == WEFT_SPAN_KIND_BLOCKED;
      send_span (self, thread, time, is_close ? known->state : WEFT_SPAN_KIND_UNKNOWN,
                 is_exact || !is_close ? WEFT_SPAN_FLAGS_NONE : WEFT_SPAN_FLAGS_UNFINISHED);
    }
  else if (time > known->state_since)
    {
      send_span (self, thread, time, WEFT_SPAN_KIND_UNKNOWN, WEFT_SPAN_FLAGS_NONE);
    }
  _weft_perf_add_wait (self, thread, time);
}

static void
begin_run (WeftPerf *self, WeftThread *thread, guint64 time, int cpu)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);

  known->cpu = cpu;
  known->has_run = TRUE;
  known->has_stack = known->is_parked = FALSE;
  known->wake_time = 0;
  set_state (self, thread, time, WEFT_SPAN_KIND_RUNNING);
}

static void
end_run (WeftPerf *self, WeftThread *thread, guint64 time, WeftSpanFlags flags)
{
  _weft_perf_add_run (self, thread, time);
  if (time > _weft_perf_know_thread (self, thread)->state_since)
    send_span (self, thread, time, WEFT_SPAN_KIND_RUNNING, flags);
}

/* The idle thread has no states. */
static gboolean
is_followed (const WeftThread *thread, const WeftPerfCommon *record)
{
  return thread->tid > 0 && !thread->has_exited && record->any.record.time != 0;
}

/* The time of @record, but not before the thread's last change. */
static guint64
get_time (WeftPerf *self, const WeftThread *thread, const WeftPerfCommon *record)
{
  return MAX (_weft_perf_get_time (self, record),
              _weft_perf_know_thread (self, thread)->state_since);
}

static void
switch_in (WeftPerf *self, WeftThread *thread, const WeftPerfCommon *record)
{
  guint64 time = get_time (self, thread, record);

  if (!is_followed (thread, record))
    return;
  if (_weft_perf_know_thread (self, thread)->state == WEFT_SPAN_KIND_RUNNING)
    end_run (self, thread, time, WEFT_SPAN_FLAGS_UNFINISHED);
  else
    end_wait (self, thread, time, TRUE);
  begin_run (self, thread, time, (int) record->cpu);
}

/* For a record that shows its thread to have run for @duration at the least. */
static void
ensure_running (WeftPerf *self, WeftThread *thread, const WeftPerfCommon *record, guint64 duration)
{
  const WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  guint64 time = get_time (self, thread, record);

  if (known->state == WEFT_SPAN_KIND_RUNNING)
    return;
  time -= MIN (duration, time - MAX (known->state_since, MIN (self->first_time, time)));
  end_wait (self, thread, time, FALSE);
  begin_run (self, thread, MAX (time, known->state_since), (int) record->cpu);
}

static void
switch_out (WeftPerf *self, WeftThread *thread, const WeftPerfCommon *record, WeftSpanKind state)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  guint64 time = get_time (self, thread, record);

  if (!is_followed (thread, record))
    return;
  ensure_running (self, thread, record, 0);
  end_run (self, thread, time, WEFT_SPAN_FLAGS_NONE);
  /* A thread can be woken while it is still on its way to sleep. */
  if (known->wake_time + SWITCH_TIME < time || state != WEFT_SPAN_KIND_BLOCKED)
    known->wake_time = 0;
  known->wait_start = time;
  set_state (self, thread, time, state);
}

void
_weft_perf_switch_by_record (WeftPerf *self, const WeftPerfSwitch *record)
{
  WeftThread *thread =
      record->common.tid > 0 ? _weft_perf_get_thread (self, &record->common) : NULL;

  self->is_system_wide |= (record->common.any.present & WEFT_PERF_SWITCH_HAS_OTHER_PID) != 0;
  if (thread == NULL || !self->has_switch_records)
    return;
  if (record->is_out)
    switch_out (self, thread, &record->common,
                record->is_preempted ? WEFT_SPAN_KIND_PREEMPTED : WEFT_SPAN_KIND_BLOCKED);
  else
    switch_in (self, thread, &record->common);
}

/* Such a sample comes just before the switch record, if there is one. */
void
_weft_perf_switch_by_sample (WeftPerf *self, const WeftPerfSample *sample)
{
  const WeftPerfEventUse *use = _weft_perf_get_use (self, sample->common.event_index);
  WeftThread *thread = _weft_perf_get_thread (self, &sample->common);
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  guint64 state = _weft_tracepoint_read_number (use->state, &sample->raw, 1);
  gboolean is_the_switch = use->is_sched_switch && !self->has_switch_records;
  WeftThread *next;

  _weft_perf_learn_tid (self, sample);
  self->is_system_wide |= thread->tid == 0;
  /* With sched_switch, a sample of context-switches comes when the thread is known to have left. */
  if (is_followed (thread, &sample->common) && (is_the_switch || self->has_switch_records))
    ensure_running (self, thread, &sample->common, 0);
  if (self->has_wait_stacks && (self->wants_links || self->off_cpu_event != WEFT_UNWANTED ||
                                self->wall_event != WEFT_UNWANTED))
    {
      _weft_perf_add_sample_at_once (self, sample, thread, TRUE, &known->stack);
      known->has_stack = TRUE;
    }
  else
    {
      _weft_perf_add_sample (self, sample);
    }
  known->is_parked |= (state & PARKED_OR_IDLE) != 0;
  if (!is_the_switch)
    return;
  switch_out (self, thread, &sample->common,
              state & SLEEP_STATES ? WEFT_SPAN_KIND_BLOCKED : WEFT_SPAN_KIND_PREEMPTED);
  next =
      _weft_perf_find_thread (self, _weft_tracepoint_read_number (use->other_tid, &sample->raw, 0));
  if (next != NULL)
    switch_in (self, next, &sample->common);
}

/* A sample in user code shows that its thread runs. One in the kernel may be from the middle of a
 * switch. */
void
_weft_perf_see_running (WeftPerf *self, const WeftPerfSample *sample)
{
  WeftThread *thread = _weft_perf_get_thread (self, &sample->common);
  const WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  gboolean is_clock;

  if (G_LIKELY (known->state == WEFT_SPAN_KIND_RUNNING) || !is_followed (thread, &sample->common))
    return;
  if (sample->common.cpu_mode != WEFT_PERF_CPU_MODE_USER &&
      (self->has_switch_records || known->state == WEFT_NO_STATE ||
       _weft_perf_get_time (self, &sample->common) < known->wait_start + SWITCH_TIME))
    return;
  is_clock = _weft_perf_get_role (self, sample) == WEFT_ROLE_CPU &&
             _weft_perf_event_get_kind (_weft_perf_any_get_event (&sample->common.any)) ==
                 WEFT_EVENT_KIND_CPU_TIME;
  ensure_running (self, thread, &sample->common, is_clock ? sample->period : 0);
}

/* Of two wake-ups for one wait, the first names the waker. */
void
_weft_perf_wake (WeftPerf *self, WeftThread *thread, guint64 time, WeftLink waker)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  gboolean is_repeated = known->wake_time != 0 && known->wake_time + SWITCH_TIME > time;

  if (thread->has_exited || known->state == WEFT_SPAN_KIND_RUNNABLE ||
      known->state == WEFT_SPAN_KIND_PREEMPTED)
    return;
  if (!is_repeated || known->state == WEFT_SPAN_KIND_BLOCKED)
    known->wake_up = waker;
  known->wake_time = time;
  if (known->state == WEFT_SPAN_KIND_BLOCKED)
    become_runnable (self, thread, WEFT_SPAN_FLAGS_NONE);
}

/* For an exec, or for a new thread, which first waits for a processor. Where no wake-ups are
 * recorded, nothing else is runnable, and that little would pass for the whole. */
void
_weft_perf_begin_life (WeftPerf *self, const WeftPerfCommon *record, gboolean is_running)
{
  WeftThread *thread = self->follows_switches ? _weft_perf_get_thread (self, record) : NULL;
  guint64 time = _weft_perf_get_time (self, record);
  WeftPerfThread *known;

  if (thread == NULL || !is_followed (thread, record))
    return;
  known = _weft_perf_know_thread (self, thread);
  known->wait_start = known->state_since = time;
  if (is_running)
    begin_run (self, thread, time, (int) record->cpu);
  else
    known->state =
        self->has_roles[WEFT_ROLE_WAKE_UP] ? WEFT_SPAN_KIND_RUNNABLE : WEFT_SPAN_KIND_PREEMPTED;
}

void
_weft_perf_end_life (WeftPerf *self, const WeftPerfCommon *record)
{
  WeftThread *thread = self->follows_switches ? _weft_perf_get_thread (self, record) : NULL;
  guint64 time;

  if (thread == NULL || !is_followed (thread, record) ||
      _weft_perf_know_thread (self, thread)->state == WEFT_NO_STATE)
    return;
  time = get_time (self, thread, record);
  ensure_running (self, thread, record, 0);
  end_run (self, thread, time, WEFT_SPAN_FLAGS_NONE);
  send_sums (self, thread, time);
  set_state (self, thread, time, WEFT_NO_STATE);
}

/* For a tid that a new thread is about to take. The record of the old one's exit may be lost. */
void
_weft_perf_vacate_tid (WeftPerf *self, int tid)
{
  WeftThread *old = g_hash_table_lookup (self->processes->tasks.threads, GINT_TO_POINTER (tid));

  if (old != NULL)
    send_sums (self, old, _weft_perf_know_thread (self, old)->state_since);
}

static void
finish_thread (WeftPerf *self, WeftThread *thread)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  guint64 end = MAX (self->last_time, known->state_since);
  /* Where other returns were missed, it may have come back unseen too. */
  gboolean is_sure =
      self->has_switch_records || self->has_roles[WEFT_ROLE_CPU] || self->n_unseen_returns == 0;

  if (known->state == WEFT_SPAN_KIND_RUNNING)
    {
      end_run (self, thread, end, WEFT_SPAN_FLAGS_UNFINISHED);
    }
  else if (known->state != WEFT_NO_STATE && known->has_run)
    {
      known->wake_time = 0;
      send_span (self, thread, end, is_sure ? known->state : WEFT_SPAN_KIND_UNKNOWN,
                 WEFT_SPAN_FLAGS_UNFINISHED);
      _weft_perf_add_wait (self, thread, end);
    }
  send_sums (self, thread, end);
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  return (((const WeftThread *) a)->tid > ((const WeftThread *) b)->tid) -
         (((const WeftThread *) a)->tid < ((const WeftThread *) b)->tid);
}

/* A thread that waits from before the recording until after it leaves no record, and it may be the
 * one that hangs. On a whole system, most threads are like that. */
static void
add_silent_threads (WeftPerf *self, const GList *threads)
{
  g_autoptr (GHashTable) active = g_hash_table_new (NULL, NULL);
  guint64 count = 0;

  for (const GList *item = threads; item != NULL; item = item->next)
    if (_weft_perf_know_thread (self, item->data)->has_run)
      g_hash_table_add (active, ((WeftThread *) item->data)->process);
  for (const GList *item = threads; item != NULL; item = item->next)
    {
      WeftThread *thread = item->data;
      const WeftPerfThread *known = _weft_perf_know_thread (self, thread);

      if (known->state != WEFT_NO_STATE || known->has_run || thread->has_exited ||
          thread->name == NULL ||
          (g_hash_table_size (active) > 0 && !g_hash_table_contains (active, thread->process)))
        continue;
      count += _weft_perf_accepts (self, thread, -1);
      end_wait (self, thread, self->last_time, FALSE);
    }
  if (count > 0)
    _weft_job_take_notice (
        self->timeline->job, "silent-threads", count,
        g_strdup_printf (_ ("threads that never ran during the recording, so that nothing shows "
                            "where they wait: %llu"),
                         (unsigned long long) count),
        _ ("If one of them hangs, record from before it does, or look at it with a debugger."));
}

void
_weft_perf_finish_states (WeftPerf *self)
{
  g_autoptr (GList) threads =
      g_list_sort (g_hash_table_get_values (self->processes->tasks.threads), compare_threads);

  if (self->follows_switches && !self->is_system_wide)
    add_silent_threads (self, threads);
  for (GList *item = threads; item != NULL; item = item->next)
    finish_thread (self, item->data);
  if (self->n_unseen_returns > 0)
    _weft_job_take_notice (
        self->timeline->job, "missing-switches", self->n_unseen_returns,
        g_strdup_printf (_ ("times that a thread's return to a processor was not recorded, so that "
                            "its wait is too long, or is shown as unknown: %llu"),
                         (unsigned long long) self->n_unseen_returns),
        _ ("Record with --switch-events; sched_switch alone needs -a."));
  if (self->follows_switches && self->has_wait_stacks && !self->has_every_switch)
    _weft_job_take_notice (
        self->timeline->job, "sampled-switches", 0,
        g_strdup (_ ("only some context switches were sampled, so many waits have no stack")),
        _ ("Sample each switch, as in -e sched:sched_switch/period=1/, or use weft record "
           "--off-cpu."));
  /* A few wake-ups race with the start or the end of any recording. */
  if (self->has_roles[WEFT_ROLE_WAKE_UP] && self->n_unseen_wake_ups > 2 + self->n_wake_ups / 100)
    _weft_job_take_notice (
        self->timeline->job, "missing-wake-ups", self->n_unseen_wake_ups,
        g_strdup_printf (_ ("waits whose wake-up was not recorded, so that their time in the run "
                            "queue counts as blocked: %llu"),
                         (unsigned long long) self->n_unseen_wake_ups),
        _ ("Record as root with weft record --off-cpu, or with perf record -a."));
}

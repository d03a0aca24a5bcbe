/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-private.h"

/* When each thread ran, was preempted and was blocked: from switch records, or else from the
 * sched_switch tracepoint. */

/* In prev_state. The bit that marks a preemption moves between kernels, but is always higher. */
#define SLEEP_STATES 0xff
#define MAX_CPUS 8192

static guint
declare_cpu (WeftPerf *self, int cpu)
{
  g_autofree char *name = NULL;
  gpointer known;
  guint track;

  if (g_hash_table_lookup_extended (self->cpu_tracks, GINT_TO_POINTER (cpu), NULL, &known))
    return GPOINTER_TO_UINT (known);
  if (g_hash_table_size (self->cpu_tracks) == 0)
    {
      self->cpu_process = self->timeline->n_processes++;
      WEFT_TIMELINE_SEND (self->timeline, add_process, self->cpu_process, -1, "Processors");
    }
  name = g_strdup_printf ("CPU %d", cpu);
  track =
      _weft_timeline_add_track (self->timeline, self->cpu_process, WEFT_TRACK_KIND_CPU, cpu, name);
  g_hash_table_insert (self->cpu_tracks, GINT_TO_POINTER (cpu), GUINT_TO_POINTER (track));
  return track;
}

static void
send_state (WeftPerf *self, WeftThread *thread, guint64 time, WeftSpanFlags flags)
{
  const WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  WeftSpan span = { known->state_since, time, known->state, flags, "running", "" };
  char tid[16];

  if (!_weft_perf_accepts (self, thread, -1) || time < self->timeline->window_begin ||
      span.begin >= self->timeline->window_end)
    return;
  if (span.kind != WEFT_SPAN_KIND_RUNNING)
    span.name = span.kind == WEFT_SPAN_KIND_PREEMPTED ? "preempted" : "blocked";
  _weft_timeline_add_span (self->timeline, _weft_perf_declare_track (self, thread), span);
  if (span.kind != WEFT_SPAN_KIND_RUNNING || known->cpu < 0 || known->cpu >= MAX_CPUS)
    return;
  g_snprintf (tid, sizeof tid, "tid %d", thread->tid);
  span.name = thread->name != NULL            ? thread->name
              : thread->process->name != NULL ? thread->process->name
                                              : tid;
  span.detail = tid;
  _weft_timeline_add_span (self->timeline, declare_cpu (self, known->cpu), span);
}

/* @flags are those of the span that ends. The idle thread has none. */
static void
enter (WeftPerf *self, WeftThread *thread, const WeftPerfCommon *record, WeftSpanKind state,
       WeftSpanFlags flags)
{
  guint64 time = _weft_perf_get_time (self, record);
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  gboolean was_off = known->state != WEFT_SPAN_KIND_RUNNING && known->state != WEFT_STATE_UNKNOWN;
  WeftGhc *ghc = _weft_perf_find_ghc (self, thread->process);

  if (thread->tid <= 0 || thread->has_exited || record->any.record.time == 0)
    return;
  if (state == known->state)
    flags |= WEFT_SPAN_FLAGS_UNFINISHED;
  /* It has run in between, and nothing tells from when. */
  if (was_off && state != WEFT_SPAN_KIND_RUNNING)
    self->n_unseen_returns++;
  else if (known->state != WEFT_STATE_UNKNOWN)
    send_state (self, thread, time, flags);
  known->state = state;
  known->state_since = time;
  known->cpu = (int) record->cpu;
  if (ghc != NULL)
    _weft_ghc_set_kernel_state (ghc, thread->tid, time, state);
}

/* For the record's own thread. */
void
_weft_perf_set_state (WeftPerf *self, const WeftPerfCommon *record, WeftSpanKind state)
{
  if (_weft_perf_follows_switches (self) && record->tid > 0)
    enter (self, _weft_perf_get_thread (self, record), record, state, WEFT_SPAN_FLAGS_NONE);
}

void
_weft_perf_switch_by_record (WeftPerf *self, const WeftPerfSwitch *record)
{
  _weft_perf_set_state (self, &record->common,
                        !record->is_out        ? WEFT_SPAN_KIND_RUNNING
                        : record->is_preempted ? WEFT_SPAN_KIND_PREEMPTED
                                               : WEFT_SPAN_KIND_BLOCKED);
}

static void
follow_tracepoint (WeftPerf *self, const WeftPerfSample *sample)
{
  const WeftTracepoint *format = _weft_perf_header_find_tracepoint (
      sample->common.any.header, _weft_perf_any_get_event (&sample->common.any));
  guint64 state = _weft_tracepoint_read_number (_weft_tracepoint_find_number (format, "prev_state"),
                                                &sample->raw, SLEEP_STATES);
  guint64 next_tid = _weft_tracepoint_read_number (
      _weft_tracepoint_find_number (format, "next_pid"), &sample->raw, 0);
  WeftThread *next;

  _weft_perf_set_state (self, &sample->common,
                        state & SLEEP_STATES ? WEFT_SPAN_KIND_BLOCKED : WEFT_SPAN_KIND_PREEMPTED);
  next = g_hash_table_lookup (self->processes->tasks.threads, GUINT_TO_POINTER (next_tid));
  if (next != NULL)
    enter (self, next, &sample->common, WEFT_SPAN_KIND_RUNNING, WEFT_SPAN_FLAGS_NONE);
}

/* A sample in user code shows that its thread runs. One in the kernel may be from the middle of a
 * switch. */
void
_weft_perf_switch_by_sample (WeftPerf *self, const WeftPerfSample *sample)
{
  WeftThread *thread;
  const WeftPerfThread *known;

  if (!self->has_switch_records && sample->common.event_index == self->switch_event)
    {
      follow_tracepoint (self, sample);
      return;
    }
  thread = _weft_perf_get_thread (self, &sample->common);
  known = _weft_perf_know_thread (self, thread);
  if (sample->common.cpu_mode != WEFT_PERF_CPU_MODE_USER || known->state == WEFT_SPAN_KIND_RUNNING)
    return;
  self->n_unseen_returns += known->state != WEFT_STATE_UNKNOWN;
  enter (self, thread, &sample->common, WEFT_SPAN_KIND_RUNNING, WEFT_SPAN_FLAGS_UNFINISHED);
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  return (((const WeftThread *) a)->tid > ((const WeftThread *) b)->tid) -
         (((const WeftThread *) a)->tid < ((const WeftThread *) b)->tid);
}

void
_weft_perf_finish_states (WeftPerf *self)
{
  g_autoptr (GList) threads =
      g_list_sort (g_hash_table_get_values (self->processes->tasks.threads), compare_threads);

  for (GList *item = threads; item != NULL; item = item->next)
    if (_weft_perf_know_thread (self, item->data)->state != WEFT_STATE_UNKNOWN)
      send_state (self, item->data, self->last_time, WEFT_SPAN_FLAGS_UNFINISHED);
  if (self->n_unseen_returns > 0)
    _weft_job_take_notice (
        self->timeline->job, "missing-switches", self->n_unseen_returns,
        g_strdup_printf (_ ("times that a thread's return to a processor was not recorded, so that "
                            "its time off it is too long or left out: %llu"),
                         (unsigned long long) self->n_unseen_returns),
        _ ("Record with perf record --switch-events; sched_switch alone needs -a."));
}

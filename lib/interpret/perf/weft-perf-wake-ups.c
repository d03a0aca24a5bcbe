/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-private.h"

/* Who woke a thread. The sample of a wake-up is taken by whatever was on the processor, so in an
 * interrupt its thread is a bystander, and only the innermost frames say anything. */

/* What a function of the kernel says about a wake-up that it leads to. */
typedef enum
{
  NOT_LOOKED_AT,
  NOTHING,
  RUNS_TIMERS,
  RUNS_HANDLERS,
  FINISHES_WAKE_UPS, /* that another processor has begun */
  TAKES_LOCAL_PACKETS,
  RUNS_OWN_HANDLERS, /* the soft interrupts that the thread itself has raised */
} FrameRole;

static const struct
{
  const char *name;
  FrameRole role;
} kernel_functions[] = {
  { "hrtimer_wakeup", RUNS_TIMERS },
  { "__hrtimer_run_queues", RUNS_TIMERS },
  { "hrtimer_interrupt", RUNS_TIMERS },
  { "call_timer_fn", RUNS_TIMERS },
  { "run_timer_softirq", RUNS_TIMERS },
  { "__handle_irq_event_percpu", RUNS_HANDLERS },
  { "handle_softirqs", RUNS_HANDLERS },
  { "__do_softirq", RUNS_HANDLERS },
  { "__softirqentry_text_start", RUNS_HANDLERS },
  { "sched_ttwu_pending", FINISHES_WAKE_UPS },
  { "process_backlog", TAKES_LOCAL_PACKETS },
  { "__local_bh_enable_ip", RUNS_OWN_HANDLERS },
};

static FrameRole
get_frame_role (WeftPerf *self, guint id)
{
  GByteArray *roles = self->frame_roles;
  WeftFrame *frame;

  while (roles->len <= id)
    g_byte_array_append (roles, &(guint8){ NOT_LOOKED_AT }, 1);
  if (roles->data[id] != NOT_LOOKED_AT)
    return roles->data[id];
  frame = _weft_frame_table_get (&self->timeline->frames, id);
  roles->data[id] = NOTHING;
  for (guint i = 0; i < G_N_ELEMENTS (kernel_functions); i++)
    if (g_str_equal (weft_frame_get_name (frame), kernel_functions[i].name))
      roles->data[id] = kernel_functions[i].role;
  return roles->data[id];
}

/* The index of the first frame from @start on whose role is @role or @other, or else the stack's
 * depth. */
static guint
find_frame (WeftPerf *self, WeftRow stack, guint start, FrameRole role, FrameRole other)
{
  while (start < _weft_row_length (stack) &&
         get_frame_role (self, _weft_row_get (stack, start)) != role &&
         get_frame_role (self, _weft_row_get (stack, start)) != other)
    start++;
  return start;
}

/* A packet for the same machine is delivered in a soft interrupt, but by its sender. */
static gboolean
sends_local_packet (WeftPerf *self, WeftRow stack)
{
  guint delivery = find_frame (self, stack, 0, TAKES_LOCAL_PACKETS, TAKES_LOCAL_PACKETS);

  return find_frame (self, stack, delivery, RUNS_OWN_HANDLERS, RUNS_OWN_HANDLERS) <
         _weft_row_length (stack);
}

static WeftLink
blame_interrupt (WeftPerf *self, WeftRow stack)
{
  guint handler = find_frame (self, stack, 0, RUNS_TIMERS, RUNS_HANDLERS);
  guint frames[WEFT_MAX_STACK_DEPTH + 1];
  WeftLink link = WEFT_NO_LINK;

  link.waker = "interrupt";
  if (handler == _weft_row_length (stack))
    return link;
  if (get_frame_role (self, _weft_row_get (stack, handler)) == RUNS_TIMERS)
    link.waker = "timer";
  for (guint i = 0; i <= handler; i++)
    frames[i] = _weft_row_get (stack, i);
  link.waker_stack = _weft_timeline_add_stack (self->timeline, frames, handler + 1, WEFT_NO_ROOT);
  return link;
}

/* A thread that the recording does not follow, or the filter does not want, has only a name. A
 * Haskell thread's wait needs the name too. */
static WeftLink
blame_thread (WeftPerf *self, WeftThread *thread, int stack)
{
  WeftLink link = { -1, -1, stack };
  const char *name = thread == NULL         ? NULL
                     : thread->name != NULL ? thread->name
                                            : thread->process->name;

  if (thread != NULL && _weft_perf_know_thread (self, thread)->has_run &&
      _weft_perf_accepts (self, thread, -1))
    link.waker_track = (int) _weft_perf_declare_track (self, thread);
  if (link.waker_track < 0 || self->recordings->n_logs > 0)
    link.waker = g_string_chunk_insert_const (self->texts, name != NULL ? name : "another process");
  return link;
}

/* In a pid namespace a sample has the local tid, and a tracepoint's fields the kernel's own. This
 * is for a tracepoint that the sample's thread has hit. */
void
_weft_perf_learn_tid (WeftPerf *self, const WeftPerfSample *sample)
{
  const WeftPerfEventUse *use = _weft_perf_get_use (self, sample->common.event_index);
  guint64 tid = _weft_tracepoint_read_number (use->own_tid, &sample->raw, sample->common.tid);

  if (sample->common.tid <= 0 || (tid == (guint64) sample->common.tid && self->local_tids == NULL))
    return;
  if (self->local_tids == NULL)
    self->local_tids = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (self->local_tids, GUINT_TO_POINTER (tid),
                       GINT_TO_POINTER (sample->common.tid));
}

/* The thread that a tracepoint's field means, or NULL. */
WeftThread *
_weft_perf_find_thread (WeftPerf *self, guint64 kernel_tid)
{
  gpointer tid = GUINT_TO_POINTER (kernel_tid);

  if (self->local_tids != NULL)
    tid = g_hash_table_lookup (self->local_tids, tid);
  return tid != NULL ? g_hash_table_lookup (self->processes->tasks.threads, tid) : NULL;
}

void
_weft_perf_wake_by_sample (WeftPerf *self, const WeftPerfSample *sample)
{
  const WeftPerfEventUse *use = _weft_perf_get_use (self, sample->common.event_index);
  WeftThread *thread = _weft_perf_get_thread (self, &sample->common);
  guint64 waker_tid = _weft_tracepoint_read_number (use->own_tid, &sample->raw, 0);
  guint64 woken_tid = _weft_tracepoint_read_number (use->other_tid, &sample->raw, 0);
  WeftThread *woken = _weft_perf_find_thread (self, woken_tid);
  gboolean is_in_interrupt =
      (_weft_tracepoint_read_number (use->flags, &sample->raw, 0) & WEFT_TRACE_IN_INTERRUPT) != 0;
  /* weft record files a wake-up from outside under the woken thread. */
  gboolean is_own = woken != thread || waker_tid == woken_tid;
  WeftLink link = WEFT_NO_LINK;
  WeftRow stack;
  int id;

  if (is_own)
    _weft_perf_see_running (self, sample);
  if (is_own && (woken == NULL || !self->wants_links))
    {
      _weft_perf_add_sample (self, sample);
    }
  else
    {
      stack = _weft_perf_add_sample_at_once (self, sample, thread, is_own, &id);
      if (!self->wants_links || find_frame (self, stack, 0, FINISHES_WAKE_UPS, FINISHES_WAKE_UPS) <
                                    _weft_row_length (stack))
        link = WEFT_NO_LINK;
      else if (is_in_interrupt && !sends_local_packet (self, stack))
        link = blame_interrupt (self, stack);
      else if (waker_tid != 0)
        link = blame_thread (self, is_own ? thread : _weft_perf_find_thread (self, waker_tid), id);
    }
  if (woken != NULL)
    _weft_perf_wake (self, woken, _weft_perf_get_time (self, &sample->common), link);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-private.h"

/* A sample's way to the sink. One whose process or call chain has yet to come is held back. */

#define MAX_HELD 8192
#define MAX_HELD_BYTES (16 << 20)
#define MAX_HELD_NANOSECONDS G_GUINT64_CONSTANT (5000000000)

typedef struct
{
  WeftPerfSample *sample;
  GArray *shares; /* NULL if it stands for itself */
  WeftPerfActivity activity;
  guint64 cookie;
  gboolean awaits_chain;
} Held;

typedef struct
{
  WeftPendingStacks *pending;
  guint number; /* its index among those, or else the sink's id */
} Stack;

static guint
get_event_id (WeftPerf *self, guint index)
{
  return index < self->events->len ? _weft_perf_get_use (self, index)->id : WEFT_UNWANTED;
}

/* Returns whether the sink wants the event. */
static gboolean
count_sample (WeftPerf *self, guint index)
{
  if (index < self->events->len)
    _weft_perf_get_use (self, index)->n_samples++;
  return get_event_id (self, index) != WEFT_UNWANTED;
}

static inline void
send_facts (WeftPerf *self, const WeftSampleFacts *facts, Stack stack)
{
  if (facts->event == WEFT_UNWANTED)
    return;
  if (stack.pending != NULL)
    _weft_timeline_add_pending_sample (self->timeline, facts, stack.pending, stack.number);
  else
    _weft_timeline_add_sample_of_stack (self->timeline, *facts, (int) stack.number);
}

/* Sends the sample once for each event that it stands for. */
static inline void
send_sample (WeftPerf *self, const WeftPerfSample *sample, WeftThread *thread, GArray *shares,
             WeftPerfActivity activity, Stack stack)
{
  WeftPerfShare own = { sample->common.event_index, sample->period };
  WeftSampleFacts facts = { .track = _weft_perf_declare_track (self, thread),
                            .cap = activity.cap + 1,
                            .time = _weft_perf_get_time (self, &sample->common),
                            .cpu = (int) sample->common.cpu };

  for (guint i = 0; i < (shares != NULL ? shares->len : 1); i++)
    {
      const WeftPerfShare *share =
          shares != NULL ? &g_array_index (shares, WeftPerfShare, i) : &own;

      facts.event = get_event_id (self, share->event);
      facts.period = share->period;
      send_facts (self, &facts, stack);
    }
  if (activity.wall_time == 0)
    return;
  facts.period = activity.wall_time;
  facts.event = self->off_cpu_event;
  if (_weft_perf_get_role (self, sample) == WEFT_ROLE_TOTAL_WAITS)
    send_facts (self, &facts, stack);
  facts.event = self->wall_event;
  send_facts (self, &facts, stack);
}

static inline gboolean
passes (WeftPerf *self, const WeftThread *thread, WeftPerfActivity activity)
{
  return _weft_perf_accepts (self, thread, activity.cap) &&
         _weft_timeline_shows_root (self->timeline, activity.root);
}

/* A worker walks its stack. */
static inline void
send_present_sample (WeftPerf *self, const WeftPerfSample *sample, WeftThread *thread,
                     GArray *shares, WeftPerfActivity activity)
{
  Stack stack;

  if (!passes (self, thread, activity))
    return;
  stack.pending = _weft_parcels_add (self->parcels, self->strand->batch, &sample->common.any.raw,
                                     thread->process, activity.root, &stack.number);
  send_sample (self, sample, thread, shares, activity, stack);
}

static void
send_held_sample (WeftPerf *self, const Held *held, const WeftSlice *deferred)
{
  WeftThread *thread = _weft_perf_get_thread (self, &held->sample->common);
  const WeftStack *stack;

  if (!passes (self, thread, held->activity))
    return;
  stack = _weft_processes_walk (self->processes, thread->process, held->sample, deferred);
  _weft_naming_health_observe (&self->health, thread->process, stack);
  send_sample (self, held->sample, thread, held->shares, held->activity,
               (Stack){ .number = _weft_timeline_add_stack (
                            self->timeline, stack->frames, stack->n_frames, held->activity.root) });
}

static gboolean
is_announced (WeftPerf *self, const WeftPerfSample *sample, const WeftThread *thread)
{
  const WeftPerfProcess *process = thread->process;

  if (process->pid == -1)
    return TRUE;
  return process->name != NULL &&
         (sample->common.cpu_mode != WEFT_PERF_CPU_MODE_USER || sample->ip == 0 ||
          _weft_space_lookup (&_weft_processes_get_memory (self->processes, process)->space,
                              sample->ip) != NULL);
}

static void
release (WeftPerf *self, GList *link, const WeftSlice *deferred)
{
  g_autofree Held *held = link->data;

  self->health.never_deferred += held->awaits_chain && deferred == NULL;
  self->held_bytes -= held->sample->common.any.raw.size;
  send_held_sample (self, held, deferred);
  weft_perf_sample_unref (held->sample);
  g_clear_pointer (&held->shares, g_array_unref);
  g_queue_delete_link (&self->held, link);
}

void
_weft_perf_release_overdue (WeftPerf *self, guint64 now)
{
  while (self->held.head != NULL &&
         (self->held.length > MAX_HELD || self->held_bytes > MAX_HELD_BYTES ||
          now - MIN (now, ((Held *) self->held.head->data)->sample->common.any.record.time) >
              MAX_HELD_NANOSECONDS))
    release (self, self->held.head, NULL);
}

void
_weft_perf_release_all (WeftPerf *self)
{
  while (self->held.head != NULL)
    release (self, self->held.head, NULL);
}

/* With @all, the process is about to lose its address space, so waiting is of no more use. */
void
_weft_perf_release_process (WeftPerf *self, gint64 pid, gboolean all)
{
  for (GList *link = self->held.head, *next; link != NULL; link = next)
    {
      const Held *held = link->data;

      next = link->next;
      if (held->sample->common.pid == pid &&
          (all || (!held->awaits_chain &&
                   is_announced (self, held->sample,
                                 _weft_perf_get_thread (self, &held->sample->common)))))
        release (self, link, NULL);
    }
}

void
_weft_perf_release_deferred (WeftPerf *self, const WeftPerfCallchainDeferred *chain)
{
  for (GList *link = self->held.head, *next; link != NULL; link = next)
    {
      const Held *held = link->data;

      next = link->next;
      if (held->awaits_chain && held->cookie == chain->cookie &&
          (chain->common.tid == -1 || held->sample->common.tid == chain->common.tid))
        release (self, link, &chain->callchain);
    }
}

static void
tell_awaited_stack (WeftPerf *self, WeftGhc *ghc, const WeftPerfSample *sample, guint root)
{
  WeftThread *thread = _weft_perf_get_thread (self, &sample->common);
  const WeftStack *stack = _weft_processes_walk (self->processes, thread->process, sample, NULL);

  _weft_ghc_note_awaited_stack (
      ghc, thread->tid, stack->frames[0],
      _weft_timeline_add_stack (self->timeline, stack->frames, stack->n_frames, root));
}

/* Every sample of a joined process is asked about, wanted or not, since each is also evidence. */
static WeftPerfActivity
find_activity (WeftPerf *self, const WeftPerfSample *sample)
{
  WeftPerfActivity activity = { WEFT_NO_ROOT, -1 };
  WeftThread *thread;
  WeftGhc *ghc;

  if (self->recordings->n_logs == 0 || _weft_perf_get_role (self, sample) == WEFT_ROLE_TOTAL_WAITS)
    return activity;
  thread = _weft_perf_get_thread (self, &sample->common);
  ghc = _weft_perf_find_ghc (self, thread->process);
  if (ghc != NULL)
    activity.root = _weft_ghc_attribute (
        ghc, thread->tid, _weft_perf_get_time (self, &sample->common),
        _weft_classify_code (self->processes, thread->process, sample), &activity.cap);
  if (ghc != NULL && self->wants_links && _weft_perf_get_role (self, sample) == WEFT_ROLE_CPU &&
      _weft_ghc_is_awaited (ghc, thread->tid))
    tell_awaited_stack (self, ghc, sample, activity.root);
  return activity;
}

static inline gboolean
awaits_chain (const WeftPerfSample *sample)
{
  const WeftSlice *chain = &sample->callchain;

  return chain->length >= 2 &&
         _weft_slice_number (chain, chain->length - 2) == WEFT_CONTEXT_USER_DEFERRED;
}

void
_weft_perf_add_sample (WeftPerf *self, const WeftPerfSample *sample)
{
  const WeftSlice *chain = &sample->callchain;
  gboolean is_deferred = awaits_chain (sample);
  GArray *shares = sample->counters.data != NULL && _weft_perf_tally_split (&self->tally, sample)
                       ? self->tally.shares
                       : NULL;
  gboolean wanted;
  WeftPerfActivity activity = find_activity (self, sample);
  WeftHeaderHold *hold;
  WeftThread *thread;
  Held *held;

  if ((sample->common.any.raw.flags & WEFT_PERF_RAW_ORPHAN) ||
      !_weft_timeline_shows (self->timeline, 0, _weft_perf_get_time (self, &sample->common)))
    return;
  wanted = shares == NULL && count_sample (self, sample->common.event_index);
  for (guint i = 0; shares != NULL && i < shares->len; i++)
    wanted |= count_sample (self, g_array_index (shares, WeftPerfShare, i).event);
  if (self->off_cpu_event != WEFT_UNWANTED || self->wall_event != WEFT_UNWANTED)
    activity.wall_time = _weft_perf_take_wall_time (self, sample);
  if (!wanted && activity.wall_time == 0)
    return;
  thread = _weft_perf_get_thread (self, &sample->common);
  if (G_LIKELY (!is_deferred && is_announced (self, sample, thread)))
    {
      send_present_sample (self, sample, thread, shares, activity);
      return;
    }

  hold = _weft_header_hold_new (sample->common.any.header);
  held = g_new (Held, 1);
  *held = (Held){ (WeftPerfSample *) _weft_any_new (&weft_perf_schema, &sample->common.any.raw,
                                                    hold, 0),
                  shares != NULL ? g_array_copy (shares) : NULL, activity,
                  is_deferred ? _weft_slice_number (chain, chain->length - 1) : 0, is_deferred };
  _weft_header_hold_release (hold);
  self->held_bytes += sample->common.any.raw.size;
  g_queue_push_tail (&self->held, held);
}

/* Whether the stack depends only on the call chain, and that lies where a plain sample has it. */
static inline gboolean
suits_memo (const WeftPerfSample *sample)
{
  const guint64 needed = WEFT_SAMPLE_IP | WEFT_SAMPLE_TID | WEFT_SAMPLE_TIME;
  const guint64 barred = WEFT_SAMPLE_READ | WEFT_SAMPLE_BRANCH_STACK | WEFT_SAMPLE_STACK_USER;

  return (_weft_perf_any_get_event (&sample->common.any)->sample_type & (needed | barred)) ==
         needed;
}

static WeftKnownChain
walk_at_once (WeftPerf *self, const WeftPerfSample *sample, const WeftPerfProcess *process,
              guint root)
{
  gboolean has_key = suits_memo (sample);
  const WeftKnownChain *found = NULL;
  const WeftStack *stack;
  WeftKnownChain known;
  WeftChainKey key;

  if (has_key)
    {
      WeftSnapshot snapshot = _weft_processes_peek (self->processes, process);

      if (G_UNLIKELY (self->memo == NULL))
        self->memo = _weft_chain_memo_new ();
      _weft_chain_key_init (&key, self->processes->walker, &snapshot, self->header,
                            &sample->common.any.raw, root);
      found = _weft_chain_memo_find (self->memo, &key);
    }
  if (found != NULL)
    return *found;
  stack = _weft_processes_walk (self->processes, process, sample, NULL);
  known.stack = _weft_timeline_intern_stack (self->timeline, stack->frames, stack->n_frames, root);
  known.verdict = _weft_stack_judge (stack);
  if (has_key && !stack->depends_on_time)
    _weft_chain_memo_add (self->memo, &key, &known);
  return known;
}

/* For a sample whose stack is needed before the next record. Sets @id to that of the stack, or to
 * -1, and returns its frames. Unless @is_own, @thread, which the sample is filed under, did not
 * take it. */
WeftRow
_weft_perf_add_sample_at_once (WeftPerf *self, const WeftPerfSample *sample, WeftThread *thread,
                               gboolean is_own, int *id)
{
  WeftPerfActivity activity =
      is_own ? find_activity (self, sample) : (WeftPerfActivity){ WEFT_NO_ROOT, -1 };
  WeftKnownChain known = walk_at_once (self, sample, thread->process, activity.root);
  WeftSampleFacts facts = { .cap = activity.cap + 1,
                            .time = _weft_perf_get_time (self, &sample->common),
                            .cpu = (int) sample->common.cpu,
                            .event = get_event_id (self, sample->common.event_index),
                            .period = sample->period };

  *id = -1;
  if (is_own)
    _weft_perf_know_thread (self, thread)->stack_cap = facts.cap;
  if (!_weft_perf_accepts (self, thread, activity.cap))
    return known.stack.frames;
  if (_weft_timeline_shows_root (self->timeline, activity.root))
    *id = (int) _weft_timeline_declare_stack (self->timeline, known.stack);
  if (sample->counters.data != NULL || awaits_chain (sample))
    {
      _weft_perf_add_sample (self, sample);
    }
  else if (_weft_timeline_shows (self->timeline, 0, facts.time))
    {
      _weft_naming_health_count_process (&self->health, thread->process);
      _weft_naming_health_count (&self->health,
                                 _weft_runtimes_get (&self->health.runtimes, thread->process->pid),
                                 known.verdict);
      if (count_sample (self, sample->common.event_index))
        {
          facts.track = _weft_perf_declare_track (self, thread);
          _weft_timeline_add_sample_of_stack (self->timeline, facts, *id);
        }
    }
  return known.stack.frames;
}

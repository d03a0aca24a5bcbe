/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-timeline-private.h"

/* A sample's way from an interpreter to the sink.
 *
 * Workers number frames and stacks in whichever order they happen to meet them. The sink gets other
 * ids, which are handed out here, at each first use. Samples wait in a queue while their stacks are
 * being found. They leave it only when it is full or flushed, and never because a worker has
 * finished, so the sink gets the same calls in the same order from any number of workers. */

#define QUEUE_SIZE (1 << 15)
/* Samples leave a group at a time, and so wait for the memory of all their stacks at once. */
#define GROUP_SIZE 64
#define SUM_BITS 12

struct _WeftQueuedSample
{
  WeftSampleFacts facts;
  WeftPendingStacks *pending;
  guint stack; /* its index among those, or else the sink's id */
};

/* For a sink that only adds up: the latest samples of one stack, track and event. */
struct _WeftRecentSum
{
  guint64 time;
  guint64 period;
  guint count; /* 0 while it is free */
  guint track;
  guint event;
  guint stack;
};

/* An element of frame_ids, stack_ids or caps. */
static inline guint *
find_id (GArray *ids, guint number)
{
  if (G_UNLIKELY (number >= ids->len))
    g_array_set_size (ids, number + 1024);
  return &g_array_index (ids, guint, number);
}

static inline guint
declare_frame (WeftTimeline *self, guint number)
{
  guint *id = find_id (self->frame_ids, number);

  if (G_UNLIKELY (*id == 0))
    {
      WEFT_TIMELINE_SEND (self, add_frame, self->n_frames,
                          _weft_frame_table_get (&self->frames, number));
      *id = ++self->n_frames;
    }
  return *id - 1;
}

static inline guint
declare_stack (WeftTimeline *self, WeftSharedStack stack)
{
  guint *id = find_id (self->stack_ids, stack.key);
  guint n_frames;

  if (*id != 0)
    return *id - 1;
  n_frames = _weft_row_length (stack.frames);
  for (guint i = 0; i < n_frames; i++)
    self->scratch[i] = declare_frame (self, _weft_row_get (stack.frames, i));
  WEFT_TIMELINE_SEND (self, add_stack, self->n_stacks, self->scratch, n_frames);
  *id = ++self->n_stacks;
  return *id - 1;
}

/* Gives its stacks to a worker, unless that has been done. */
void
_weft_pending_stacks_start (WeftPendingStacks *self, WeftTimeline *timeline)
{
  if (self->is_started)
    return;
  self->is_started = TRUE;
  _weft_pool_push (timeline->pool, &self->work);
}

/* A started one is freed only after the worker has finished with it. */
void
_weft_pending_stacks_release (WeftPendingStacks *self, WeftTimeline *timeline)
{
  if (--self->n_users > 0)
    return;
  if (self->is_started)
    _weft_pool_wait (timeline->pool, &self->work);
  self->free (self);
}

static inline WeftSharedStack
await_stack (WeftTimeline *self, const WeftQueuedSample *sample)
{
  WeftPendingStacks *pending = sample->pending;

  if (G_UNLIKELY (!pending->is_ready))
    {
      _weft_pending_stacks_start (pending, self);
      _weft_pool_wait (self->pool, &pending->work);
      pending->is_ready = TRUE;
    }
  return pending->stacks[sample->stack];
}

static void
declare_stacks (WeftTimeline *self, WeftQueuedSample *group, guint n_samples)
{
  WeftSharedStack stacks[GROUP_SIZE];

  for (guint i = 0; i < n_samples; i++)
    if (group[i].pending != NULL)
      {
        stacks[i] = await_stack (self, &group[i]);
        __builtin_prefetch (find_id (self->stack_ids, stacks[i].key));
      }
  for (guint i = 0; i < n_samples; i++)
    if (group[i].pending != NULL && *find_id (self->stack_ids, stacks[i].key) == 0)
      _weft_row_prefetch (stacks[i].frames);
  for (guint i = 0; i < n_samples; i++)
    if (group[i].pending != NULL)
      {
        group[i].stack = declare_stack (self, stacks[i]);
        _weft_pending_stacks_release (group[i].pending, self);
      }
}

static void
send_sum (WeftTimeline *self, WeftRecentSum *sum)
{
  if (sum->count > 0)
    WEFT_TIMELINE_SEND (self, add_samples, sum->track, sum->time, -1, sum->event, sum->stack,
                        sum->count, sum->period);
  sum->count = 0;
}

/* Most samples are of a few stacks, and so cost the sink nothing. */
static inline void
add_to_sum (WeftTimeline *self, const WeftSampleFacts *facts, guint stack)
{
  guint32 hash = (stack + (facts->track << 20) + (facts->event << 14)) * 0x9e3779b1;
  WeftRecentSum *sum = &self->sums[hash >> (32 - SUM_BITS)];

  if (sum->stack != stack || sum->track != facts->track || sum->event != facts->event ||
      sum->count == 0 || sum->count == G_MAXUINT)
    {
      send_sum (self, sum);
      *sum = (WeftRecentSum){
        .time = facts->time, .track = facts->track, .event = facts->event, .stack = stack
      };
    }
  sum->count++;
  sum->period += facts->period;
}

static inline void
send_sample (WeftTimeline *self, const WeftSampleFacts *facts, guint stack)
{
  guint *cap = find_id (self->caps, facts->track);

  if (G_UNLIKELY (*cap != facts->cap))
    WEFT_TIMELINE_SEND (self, set_capability, facts->track, (int) facts->cap - 1);
  *cap = facts->cap;
  WEFT_TIMELINE_SEND (self, add_sample, facts->track, facts->time, facts->cpu, facts->event, stack,
                      facts->period);
}

static void
send_group (WeftTimeline *self)
{
  WeftQueuedSample *group = self->queue + self->queue_start;
  guint n_samples = MIN (self->n_queued, GROUP_SIZE);

  declare_stacks (self, group, n_samples);
  /* A few samples are not worth a table. */
  if (self->sums == NULL && self->n_queued == QUEUE_SIZE && (self->flags & WEFT_SINK_FLAGS_SUMS))
    self->sums = g_new0 (WeftRecentSum, 1 << SUM_BITS);
  for (const WeftQueuedSample *sample = group; sample < group + n_samples; sample++)
    if (self->sums != NULL)
      add_to_sum (self, &sample->facts, sample->stack);
    else
      send_sample (self, &sample->facts, sample->stack);
  self->n_queued -= n_samples;
  self->queue_start = self->n_queued > 0 ? (self->queue_start + GROUP_SIZE) % QUEUE_SIZE : 0;
}

/* Sends the queued samples. It must come before a change that is not to apply to them. */
void
_weft_timeline_flush_samples (WeftTimeline *self)
{
  while (self->n_queued > 0)
    send_group (self);
  for (guint i = 0; self->sums != NULL && i < 1 << SUM_BITS; i++)
    send_sum (self, &self->sums[i]);
  g_clear_pointer (&self->sums, g_free);
}

static inline void
enqueue (WeftTimeline *self, WeftQueuedSample sample)
{
  if (G_UNLIKELY (self->queue == NULL))
    self->queue = g_new (WeftQueuedSample, QUEUE_SIZE);
  self->queue[(self->queue_start + self->n_queued++) % QUEUE_SIZE] = sample;
  self->n_shown++;
  if (self->n_queued == QUEUE_SIZE)
    send_group (self);
}

/* Whether the filter wants the stacks that have @root, which may be WEFT_NO_ROOT. */
gboolean
_weft_timeline_shows_root (WeftTimeline *self, guint root)
{
  return G_LIKELY (!self->chooses_threads && !self->chooses_spans) ||
         (root != WEFT_NO_ROOT &&
          _weft_timeline_shows_thread (
              self, weft_frame_get_name (_weft_frame_table_get (&self->frames, root))));
}

/* The frames are numbered by self->frames, and @root goes below them all. */
WeftSharedStack
_weft_timeline_intern_stack (WeftTimeline *self, const guint *frames, guint n_frames, guint root)
{
  n_frames = MIN (n_frames, WEFT_STACK_TABLE_MAX_DEPTH - 1);
  memcpy (self->scratch, frames, n_frames * sizeof *frames);
  if (root != WEFT_NO_ROOT)
    self->scratch[n_frames++] = root;
  return _weft_shared_stacks_intern (&self->stacks, self->scratch, n_frames);
}

/* Returns the sink's id. */
guint
_weft_timeline_declare_stack (WeftTimeline *self, WeftSharedStack stack)
{
  return declare_stack (self, stack);
}

/* For a stack whose id is needed at once. Returns -1 if the filter does not want it. */
int
_weft_timeline_add_stack (WeftTimeline *self, const guint *frames, guint n_frames, guint root)
{
  return _weft_timeline_shows_root (self, root)
             ? (int) declare_stack (self,
                                    _weft_timeline_intern_stack (self, frames, n_frames, root))
             : -1;
}

/* @stack comes from _weft_timeline_add_stack(). */
void
_weft_timeline_add_sample_of_stack (WeftTimeline *self, WeftSampleFacts facts, int stack)
{
  if (stack >= 0 && facts.event != WEFT_UNWANTED)
    enqueue (self, (WeftQueuedSample){ facts, NULL, stack });
}

void
_weft_timeline_add_sample (WeftTimeline *self, WeftSampleFacts facts, const guint *frames,
                           guint n_frames, guint root)
{
  _weft_timeline_add_sample_of_stack (self, facts,
                                      _weft_timeline_add_stack (self, frames, n_frames, root));
}

/* For a sample whose stack is going to be @pending's at @index. */
void
_weft_timeline_add_pending_sample (WeftTimeline *self, const WeftSampleFacts *facts,
                                   WeftPendingStacks *pending, guint index)
{
  pending->n_users++;
  enqueue (self, (WeftQueuedSample){ *facts, pending, index });
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-frame-table-private.h"
#include "weft-notices-private.h"
#include "weft-pool-private.h"
#include "weft-shared-stacks-private.h"

#define WEFT_NO_ROOT G_MAXUINT
#define WEFT_UNDECLARED G_MAXUINT
/* The id of a track, event or counter that the filter or the sink does not want. */
#define WEFT_UNWANTED (G_MAXUINT - 1)

typedef struct
{
  guint track;
  guint cap; /* plus one, or 0 */
  guint64 time;
  int cpu;
  guint event;
  guint64 period;
} WeftSampleFacts;

typedef struct _WeftQueuedSample WeftQueuedSample;
typedef struct _WeftRecentSum WeftRecentSum;

/* Stacks that a worker is to find. Its work fills them in, and touches nothing else here. */
typedef struct _WeftPendingStacks WeftPendingStacks;

struct _WeftPendingStacks
{
  WeftWork work;
  WeftSharedStack *stacks;
  void (*free) (WeftPendingStacks *self);
  guint n_users;
  gboolean is_started;
  gboolean is_ready;
};

/* The interpreters' way to a sink. It hands out ids, applies the filter's time range, and keeps the
 * first error, after which it does nothing, so that interpreters need not check. */
typedef struct
{
  WeftJob *job;
  WeftSink *sink;
  WeftSinkFlags flags;
  WeftFilter *filter;
  gboolean chooses_threads; /* green ones, by their labels */
  gboolean has_found_thread;
  gboolean chooses_spans; /* a sample outside them has no root */
  GError *error;
  WeftPool *pool;
  WeftFrameTable frames; /* the workers share these two */
  WeftSharedStacks stacks;
  GArray *frame_ids; /* by their numbers: the sink's id plus one, or 0 */
  GArray *stack_ids; /* the same, by their keys */
  GArray *caps;      /* by track: what the sink was last told, plus one */
  guint *scratch;
  WeftQueuedSample *queue;
  guint queue_start;
  guint n_queued;
  WeftRecentSum *sums; /* NULL unless samples are being added up */
  GPtrArray *event_names;
  GPtrArray *events_left_out; /* of a sink for one */
  GArray *samples_left_out;   /* how many of each of those */
  guint n_processes;
  guint n_tracks;
  guint n_frames;
  guint n_stacks;
  guint n_counters;
  guint64 n_shown; /* samples and spans */
  guint64 origin;
  guint64 begin;
  guint64 end;
  guint64 window_begin;
  guint64 window_end;
} WeftTimeline;

typedef struct
{
  guint64 begin;
  guint64 end;
  WeftSpanKind kind;
  WeftSpanFlags flags;
  const char *name;
  const char *detail;
} WeftSpan;

/* Where a thread was during a span, and what ended the span. */
typedef struct
{
  int stack; /* these three may be -1 */
  int waker_track;
  int waker_stack;
  const char *waker; /* may be NULL */
} WeftLink;

#define WEFT_NO_LINK ((WeftLink){ -1, -1, -1 })

#define WEFT_TIMELINE_SEND(self, method, ...)                                                      \
  ((void) ((self)->error == NULL && weft_sink_##method ((self)->sink, __VA_ARGS__, &(self)->error)))

void _weft_timeline_init (WeftTimeline *self, WeftJob *job, WeftSink *sink, guint n_workers);
void _weft_timeline_clear (WeftTimeline *self);
gboolean _weft_timeline_shows_thread (WeftTimeline *self, const char *name);
void _weft_timeline_leave_event_out (WeftTimeline *self, const char *name, guint64 n_samples);
void _weft_timeline_set_origin (WeftTimeline *self, guint64 origin);
guint _weft_timeline_add_event (WeftTimeline *self, const char *name, const char *unit,
                                const GArray *taken);
guint _weft_timeline_add_track (WeftTimeline *self, guint process, WeftTrackKind kind, int number,
                                const char *name);
void _weft_timeline_add_span (WeftTimeline *self, guint track, WeftSpan span);
void _weft_timeline_add_linked_span (WeftTimeline *self, guint track, WeftSpan span, WeftLink link);
void _weft_timeline_add_span_parts (WeftTimeline *self, guint track, WeftSpan span,
                                    WeftLifetime *parts);
void _weft_timeline_add_pause (WeftTimeline *self, guint track, WeftPause pause);
void _weft_timeline_add_counter_value (WeftTimeline *self, guint counter, guint64 time,
                                       guint64 value);

gboolean _weft_timeline_shows_root (WeftTimeline *self, guint root);
void _weft_timeline_flush_samples (WeftTimeline *self);
void _weft_timeline_add_sample (WeftTimeline *self, WeftSampleFacts facts, const guint *frames,
                                guint n_frames, guint root);
WeftSharedStack _weft_timeline_intern_stack (WeftTimeline *self, const guint *frames,
                                             guint n_frames, guint root);
guint _weft_timeline_declare_stack (WeftTimeline *self, WeftSharedStack stack);
int _weft_timeline_add_stack (WeftTimeline *self, const guint *frames, guint n_frames, guint root);
void _weft_timeline_add_sample_of_stack (WeftTimeline *self, WeftSampleFacts facts, int stack);
void _weft_timeline_add_pending_sample (WeftTimeline *self, const WeftSampleFacts *facts,
                                        WeftPendingStacks *pending, guint index);
void _weft_pending_stacks_start (WeftPendingStacks *self, WeftTimeline *timeline);
void _weft_pending_stacks_release (WeftPendingStacks *self, WeftTimeline *timeline);

gboolean _weft_timeline_finish (WeftTimeline *self, GError *outcome, GError **error);

static inline void
_weft_timeline_cover (WeftTimeline *self, guint64 time)
{
  self->begin = MIN (self->begin, time);
  self->end = MAX (self->end, time);
}

static inline gboolean
_weft_timeline_shows (const WeftTimeline *self, guint id, guint64 time)
{
  return id != WEFT_UNWANTED && time >= self->window_begin && time < self->window_end;
}

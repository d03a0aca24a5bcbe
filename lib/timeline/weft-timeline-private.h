/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-frame-table-private.h"
#include "weft-stack-table-private.h"

#define WEFT_SAMPLE_GROUP_SIZE 32

typedef struct
{
  guint track;
  guint64 time;
  int cpu;
  guint event;
  guint64 period;
} WeftSampleFacts;

typedef struct
{
  WeftSampleFacts facts;
  guint first_frame;
  guint n_frames;
  guint32 hash;
  guint stack;
} WeftQueuedSample;

/* An interpreter's way to a sink. It hands out ids and keeps the first error, after which it
 * does nothing, so that interpreters need check only once for each batch. */
typedef struct
{
  WeftJob *job;
  WeftSink *sink;
  WeftSinkFlags flags;
  GError *error;
  WeftStackTable stacks;
  const WeftFrameTable *frames;
  WeftQueuedSample queue[WEFT_SAMPLE_GROUP_SIZE]; /* stacks are looked up a group at a time */
  guint n_queued;
  guint *queued_frames;
  guint n_queued_frames;
  guint n_events;
  guint n_processes;
  guint n_tracks;
  guint n_frames;
  guint n_counters;
  guint64 begin;
  guint64 end;
} WeftTimeline;

#define WEFT_TIMELINE_SEND(self, method, ...)                                                      \
  ((void) ((self)->error == NULL && weft_sink_##method ((self)->sink, __VA_ARGS__, &(self)->error)))

void _weft_timeline_init (WeftTimeline *self, WeftJob *job, WeftSink *sink);
void _weft_timeline_clear (WeftTimeline *self);
void _weft_timeline_flush_samples (WeftTimeline *self);
void _weft_timeline_add_sample (WeftTimeline *self, WeftSampleFacts facts, const guint *frames,
                                guint n_frames);
void _weft_job_add_notices_of (WeftJob *job, WeftReader *reader);
void _weft_job_take_notice (WeftJob *job, const char *code, guint64 count, char *message,
                            const char *advice);
gboolean _weft_timeline_finish (WeftTimeline *self, GError *outcome, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftTimeline, _weft_timeline_clear)

static inline void
_weft_timeline_cover (WeftTimeline *self, guint64 time)
{
  self->begin = MIN (self->begin, time);
  self->end = MAX (self->end, time);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-timeline-private.h"

void
_weft_timeline_init (WeftTimeline *self, WeftJob *job, WeftSink *sink)
{
  *self = (WeftTimeline){ job, sink, weft_sink_get_flags (sink), .begin = G_MAXUINT64 };
  _weft_stack_table_init (&self->stacks);
  self->queued_frames = g_new (guint, 2 * WEFT_STACK_TABLE_MAX_DEPTH);
}

void
_weft_timeline_clear (WeftTimeline *self)
{
  g_clear_error (&self->error);
  _weft_stack_table_clear (&self->stacks);
  g_clear_pointer (&self->queued_frames, g_free);
}

/* Sends the queued samples. It must come before a change that is not to apply to them. */
void
_weft_timeline_flush_samples (WeftTimeline *self)
{
  WeftQueuedSample *end = self->queue + self->n_queued;

  for (WeftQueuedSample *sample = self->queue; sample < end; sample++)
    _weft_stack_table_prefetch_row (&self->stacks, sample->hash);
  for (; self->n_queued > 0 && self->n_frames < self->frames->frames->len; self->n_frames++)
    WEFT_TIMELINE_SEND (self, add_frame, self->n_frames,
                        self->frames->frames->pdata[self->n_frames]);
  for (WeftQueuedSample *sample = self->queue; sample < end; sample++)
    {
      const guint *frames = self->queued_frames + sample->first_frame;
      guint n_known = self->stacks.places->len;

      sample->stack =
          _weft_stack_table_intern_hashed (&self->stacks, frames, sample->n_frames, sample->hash);
      if (sample->stack == n_known)
        WEFT_TIMELINE_SEND (self, add_stack, sample->stack, frames, sample->n_frames);
    }
  for (const WeftQueuedSample *sample = self->queue; sample < end; sample++)
    WEFT_TIMELINE_SEND (self, add_sample, sample->facts.track, sample->facts.time,
                        sample->facts.cpu, sample->facts.event, sample->stack,
                        sample->facts.period);
  self->n_queued = self->n_queued_frames = 0;
}

/* Queues a sample whose frames are numbered by self->frames. */
void
_weft_timeline_add_sample (WeftTimeline *self, WeftSampleFacts facts, const guint *frames,
                           guint n_frames)
{
  WeftQueuedSample *sample = &self->queue[self->n_queued++];

  n_frames = MIN (n_frames, WEFT_STACK_TABLE_MAX_DEPTH);
  *sample = (WeftQueuedSample){ facts, self->n_queued_frames, n_frames,
                                _weft_stack_hash (frames, n_frames) };
  _weft_stack_table_prefetch_slot (&self->stacks, sample->hash);
  memcpy (self->queued_frames + self->n_queued_frames, frames, n_frames * sizeof *frames);
  self->n_queued_frames += n_frames;
  if (self->n_queued == WEFT_SAMPLE_GROUP_SIZE ||
      self->n_queued_frames > WEFT_STACK_TABLE_MAX_DEPTH)
    _weft_timeline_flush_samples (self);
}

void
_weft_job_add_notices_of (WeftJob *job, WeftReader *reader)
{
  g_autoptr (GPtrArray) notices = weft_reader_dup_notices (reader);

  for (guint i = 0; i < notices->len; i++)
    weft_job_add_notice (job, notices->pdata[i]);
}

/* Takes @message. */
void
_weft_job_take_notice (WeftJob *job, const char *code, guint64 count, char *message,
                       const char *advice)
{
  g_autoptr (WeftNotice) notice = weft_notice_new (code, count, message, advice);

  weft_job_add_notice (job, notice);
  g_free (message);
}

/* Takes @outcome, the reader's. A failure of the sink counts for more. */
gboolean
_weft_timeline_finish (WeftTimeline *self, GError *outcome, GError **error)
{
  _weft_timeline_flush_samples (self);
  if (self->begin <= self->end && (outcome == NULL || weft_error_is_damage (outcome)))
    WEFT_TIMELINE_SEND (self, set_time_range, self->begin, self->end);
  if (self->error != NULL)
    {
      g_clear_error (&outcome);
      outcome = g_steal_pointer (&self->error);
    }
  if (outcome != NULL)
    g_propagate_error (error, outcome);
  return outcome == NULL;
}

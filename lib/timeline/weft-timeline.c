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
}

void
_weft_timeline_clear (WeftTimeline *self)
{
  g_clear_error (&self->error);
  _weft_stack_table_clear (&self->stacks);
}

/* The id of a stack whose frames are numbered by @table. What is new is declared. */
guint
_weft_timeline_intern_stack (WeftTimeline *self, const WeftFrameTable *table, const guint *frames,
                             guint n_frames)
{
  guint n_known = self->stacks.rows->len;
  guint id = _weft_stack_table_intern (&self->stacks, frames, n_frames);

  if (id < n_known)
    return id;
  for (; self->n_frames < table->frames->len; self->n_frames++)
    WEFT_TIMELINE_SEND (self, add_frame, self->n_frames, table->frames->pdata[self->n_frames]);
  WEFT_TIMELINE_SEND (self, add_stack, id, frames, n_frames);
  return id;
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

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-filtering-private.h"
#include "weft-pause-private.h"
#include "weft-timeline-private.h"

void
_weft_timeline_init (WeftTimeline *self, WeftJob *job, WeftSink *sink, guint n_workers)
{
  *self = (WeftTimeline){ job, sink, weft_sink_get_flags (sink), weft_job_get_filter (job),
                          .begin = G_MAXUINT64 };
  _weft_timeline_set_origin (self, G_MAXUINT64);
  self->chooses_threads = _weft_filter_has (self->filter, WEFT_FILTER_KEY_LABEL);
  self->chooses_spans = _weft_filter_has (self->filter, WEFT_FILTER_KEY_SPAN);
  _weft_frame_table_init (&self->frames);
  self->event_names = g_ptr_array_new_with_free_func (g_free);
  self->events_left_out = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  self->samples_left_out = _weft_array_new (sizeof (guint64), NULL);
  self->pool = _weft_pool_new (n_workers);
  _weft_shared_stacks_init (&self->stacks);
  self->frame_ids = _weft_array_new (sizeof (guint), NULL);
  self->stack_ids = _weft_array_new (sizeof (guint), NULL);
  self->caps = _weft_array_new (sizeof (guint), NULL);
  self->scratch = g_new (guint, WEFT_STACK_TABLE_MAX_DEPTH);
}

void
_weft_timeline_clear (WeftTimeline *self)
{
  _weft_pool_free (self->pool);
  g_clear_error (&self->error);
  g_clear_pointer (&self->events_left_out, g_ptr_array_unref);
  g_array_unref (self->samples_left_out);
  _weft_frame_table_clear (&self->frames);
  g_ptr_array_unref (self->event_names);
  _weft_shared_stacks_clear (&self->stacks);
  g_array_unref (self->frame_ids);
  g_array_unref (self->stack_ids);
  g_array_unref (self->caps);
  g_free (self->scratch);
  g_free (self->queue);
  g_free (self->sums);
}

/* @name is an activity's, such as "thread LABEL". */
gboolean
_weft_timeline_shows_thread (WeftTimeline *self, const char *name)
{
  gboolean passes = !self->chooses_threads || _weft_filter_accepts_activity (self->filter, name);

  self->has_found_thread |= passes;
  return passes;
}

/* @origin is the recording's start, from which the filter counts. */
void
_weft_timeline_set_origin (WeftTimeline *self, guint64 origin)
{
  self->origin = origin;
  _weft_filter_get_window (self->filter, origin, &self->window_begin, &self->window_end);
}

/* Adds @n_samples to those that a sink for one event did not get of the event @name. */
void
_weft_timeline_leave_event_out (WeftTimeline *self, const char *name, guint64 n_samples)
{
  guint64 *sum;
  guint index;

  if (!g_ptr_array_find_with_equal_func (self->events_left_out, name, g_str_equal, &index))
    {
      index = self->events_left_out->len;
      g_ptr_array_add (self->events_left_out, g_strdup (name));
    }
  sum = _weft_array_reach (self->samples_left_out, index);
  *sum += MIN (n_samples, WEFT_UNCOUNTED - *sum);
}

static void
explain_event_choice (WeftTimeline *self)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < self->events_left_out->len; i++)
    _weft_list_event_left_out (list, self->events_left_out->pdata[i],
                               g_array_index (self->samples_left_out, guint64, i));
  _weft_explain_event_choice (self->job, self->event_names->pdata[0], list->str);
}

/* Inputs share an event of the same name. @taken holds the ids that this input has already. */
guint
_weft_timeline_add_event (WeftTimeline *self, const char *name, const char *unit,
                          const GArray *taken)
{
  guint id;
  gboolean is_shared = g_ptr_array_find_with_equal_func (self->event_names, name, g_str_equal, &id);

  for (guint i = 0; is_shared && taken != NULL && i < taken->len; i++)
    is_shared = g_array_index (taken, guint, i) != id;
  if (is_shared)
    return id;
  id = self->event_names->len;
  if (id > 0 && (self->flags & WEFT_SINK_FLAGS_ONE_EVENT))
    {
      _weft_timeline_leave_event_out (self, name, 0);
      return WEFT_UNWANTED;
    }
  g_ptr_array_add (self->event_names, g_strdup (name));
  WEFT_TIMELINE_SEND (self, add_event, id, name, unit);
  return id;
}

guint
_weft_timeline_add_track (WeftTimeline *self, guint process, WeftTrackKind kind, int number,
                          const char *name)
{
  WEFT_TIMELINE_SEND (self, add_track, self->n_tracks, process, kind, number, name);
  return self->n_tracks++;
}

/* Cuts @span to the filter's time range. Returns whether the sink is to get it. */
static inline gboolean
fit_span (WeftTimeline *self, guint track, WeftSpan *span)
{
  guint64 begin = MAX (span->begin, self->window_begin);
  guint64 end = MIN (MAX (span->end, span->begin), self->window_end);

  if (track == WEFT_UNWANTED || (begin >= end && !_weft_timeline_shows (self, track, span->begin)))
    return FALSE;
  self->n_shown++;
  span->begin = begin;
  span->end = end;
  return !(self->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY);
}

void
_weft_timeline_add_span (WeftTimeline *self, guint track, WeftSpan span)
{
  if (fit_span (self, track, &span))
    WEFT_TIMELINE_SEND (self, add_span, track, span.begin, span.end, span.kind, span.flags,
                        span.name, span.detail);
}

void
_weft_timeline_add_linked_span (WeftTimeline *self, guint track, WeftSpan span, WeftLink link)
{
  if (link.stack < 0 && link.waker_track < 0 && link.waker_stack < 0 && link.waker == NULL)
    _weft_timeline_add_span (self, track, span);
  else if (fit_span (self, track, &span))
    WEFT_TIMELINE_SEND (self, add_linked_span, track, span.begin, span.end, span.kind, span.flags,
                        span.name, span.detail, link.stack, link.waker_track, link.waker_stack,
                        link.waker != NULL ? link.waker : "");
}

void
_weft_timeline_add_span_parts (WeftTimeline *self, guint track, WeftSpan span, WeftLifetime *parts)
{
  if (fit_span (self, track, &span))
    WEFT_TIMELINE_SEND (self, add_span_parts, track, span.begin, span.end, span.flags, span.name,
                        parts);
}

void
_weft_timeline_add_pause (WeftTimeline *self, guint track, WeftPause pause)
{
  WeftSpan span = { pause.begin, pause.end };

  if (!fit_span (self, track, &span))
    return;
  pause = _weft_pause_cut (pause, span.begin, span.end);
  WEFT_TIMELINE_SEND (self, add_pause, track, &pause);
}

void
_weft_timeline_add_counter_value (WeftTimeline *self, guint counter, guint64 time, guint64 value)
{
  if (_weft_timeline_shows (self, counter, time))
    WEFT_TIMELINE_SEND (self, add_counter_value, counter, time, (double) value);
}

/* Takes @outcome, the reader's. A failure of the sink counts for more. */
gboolean
_weft_timeline_finish (WeftTimeline *self, GError *outcome, GError **error)
{
  _weft_timeline_flush_samples (self);
  if (self->events_left_out->len > 0 && self->event_names->len > 0)
    explain_event_choice (self);
  self->begin = MAX (self->begin, self->window_begin);
  self->end = MIN (self->end, self->window_end);
  if (self->begin <= self->end && (outcome == NULL || weft_error_is_damage (outcome)))
    WEFT_TIMELINE_SEND (self, set_time_range, MIN (self->origin, self->begin), self->begin,
                        self->end);
  if (self->error != NULL)
    {
      g_clear_error (&outcome);
      outcome = g_steal_pointer (&self->error);
    }
  if (outcome != NULL)
    g_propagate_error (error, outcome);
  return outcome == NULL;
}

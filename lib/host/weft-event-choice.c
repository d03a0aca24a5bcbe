/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-event-choice-private.h"
#include "weft-filtering-private.h"

/* Where there is a choice to make, an event is declared only with its first sample. A sink for one
 * event so gets the first that has samples. */

typedef struct
{
  char *name;
  char *unit;
  gboolean has_kind;
  WeftEventKind kind;
  gboolean is_decided;
  int sink_id;        /* -1 if it is not declared */
  guint64 n_left_out; /* samples that passed the filter */
  gboolean passes;
} Event;

static void
event_free (gpointer data)
{
  g_free (((Event *) data)->name);
  g_free (((Event *) data)->unit);
  g_free (data);
}

void
_weft_event_choice_init (WeftEventChoice *self, WeftSink *sink)
{
  *self =
      (WeftEventChoice){ .sink = sink,
                         .wants_one = (weft_sink_get_flags (sink) & WEFT_SINK_FLAGS_ONE_EVENT) != 0,
                         .events = g_ptr_array_new_with_free_func (event_free),
                         .names = g_ptr_array_new_null_terminated (1, NULL, TRUE),
                         .by_id = g_ptr_array_new () };
}

void
_weft_event_choice_clear (WeftEventChoice *self)
{
  g_clear_pointer (&self->events, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_clear_pointer (&self->by_id, g_ptr_array_unref);
}

void
_weft_event_choice_begin_part (WeftEventChoice *self, WeftFilter *filter)
{
  self->filter = filter != NULL && _weft_filter_has (filter, WEFT_FILTER_KEY_EVENT) ? filter : NULL;
  self->n_earlier = self->events->len;
  g_ptr_array_set_size (self->by_id, 0);
}

static gboolean
decide (WeftEventChoice *self, Event *event, GError **error)
{
  event->is_decided = TRUE;
  event->passes =
      self->filter == NULL || _weft_filter_accepts_event (self->filter, event->name, self->names);
  if (!event->passes || (self->wants_one && self->n_declared > 0))
    return TRUE;
  event->sink_id = (int) self->n_declared++;
  return weft_sink_add_event (self->sink, event->sink_id, event->name, event->unit, error) &&
         (!event->has_kind ||
          weft_sink_set_event_kind (self->sink, event->sink_id, event->kind, error));
}

/* The parts of a job share an event that has the same name and unit. */
gboolean
_weft_event_choice_add (WeftEventChoice *self, const char *name, const char *unit, GError **error)
{
  Event *event;

  for (guint i = 0; i < self->n_earlier; i++)
    {
      event = self->events->pdata[i];
      if (g_str_equal (event->name, name) && g_str_equal (event->unit, unit))
        {
          g_ptr_array_add (self->by_id, event);
          return TRUE;
        }
    }
  event = g_memdup2 (&(Event){ g_strdup (name), g_strdup (unit), .sink_id = -1 }, sizeof (Event));
  g_ptr_array_add (self->events, event);
  g_ptr_array_add (self->names, event->name);
  g_ptr_array_add (self->by_id, event);
  return self->wants_one || self->filter != NULL || decide (self, event, error);
}

gboolean
_weft_event_choice_set_kind (WeftEventChoice *self, guint id, WeftEventKind kind, GError **error)
{
  Event *event = self->by_id->pdata[id];

  event->has_kind = TRUE;
  event->kind = kind;
  return event->sink_id < 0 || weft_sink_set_event_kind (self->sink, event->sink_id, kind, error);
}

/* For samples of the event @id. Sets @sink_id to -1 if they are to be left out. */
gboolean
_weft_event_choice_take (WeftEventChoice *self, guint id, guint n_samples, int *sink_id,
                         GError **error)
{
  Event *event = self->by_id->pdata[id];

  if (G_UNLIKELY (!event->is_decided) && !decide (self, event, error))
    return FALSE;
  if (event->sink_id < 0 && event->passes)
    event->n_left_out += n_samples;
  *sink_id = event->sink_id;
  return TRUE;
}

static void
explain (WeftEventChoice *self, WeftJob *job)
{
  g_autoptr (GString) others = g_string_new (NULL);
  const char *chosen = NULL;

  for (guint i = 0; i < self->events->len; i++)
    {
      const Event *event = self->events->pdata[i];

      if (event->sink_id >= 0)
        chosen = event->name;
      else if (event->n_left_out > 0)
        _weft_list_event_left_out (others, event->name, event->n_left_out);
    }
  if (others->len > 0)
    _weft_explain_event_choice (job, chosen, others->str);
}

gboolean
_weft_event_choice_end (WeftEventChoice *self, WeftJob *job, GError **error)
{
  explain (self, job);
  return self->filter == NULL ||
         _weft_filter_check_events (self->filter, self->names,
                                    weft_input_get_name (weft_job_get_inputs (job)->pdata[0]),
                                    error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-tasks-private.h"

/* Which thread each capability runs. */

WeftGhcCap *
_weft_ghc_add_cap (WeftGhc *self, guint number)
{
  guint index = (guint16) (number + 1);
  g_autofree char *name =
      index > 0 ? g_strdup_printf ("Capability %u", number) : g_strdup ("Program");
  WeftFilter *filter = self->timeline->filter;
  WeftGhcCap *cap = g_new0 (WeftGhcCap, 1);

  g_ptr_array_set_size (self->caps, (int) MAX (self->caps->len, index + 1));
  self->caps->pdata[index] = cap;
  cap->number = (int) index - 1;
  cap->track = WEFT_UNWANTED;
  if (self->is_wanted &&
      (index == 0 || (weft_filter_accepts_number (filter, WEFT_FILTER_KEY_CAP, cap->number) &&
                      weft_filter_accepts_number (filter, WEFT_FILTER_KEY_TID, -1))))
    cap->track = _weft_timeline_add_track (
        self->timeline, _weft_ghc_get_process (self),
        index > 0 ? WEFT_TRACK_KIND_CAPABILITY : WEFT_TRACK_KIND_PROCESS, cap->number, name);
  if (self->strand->survey != NULL)
    cap->known_until = _weft_clock_map (&self->strand->clock,
                                        _weft_log_survey_get_reach (self->strand->survey, number));
  return cap;
}

/* "thread LABEL", or its number if it has no label. It lasts until the next use of self->name. */
const char *
_weft_ghc_name_thread (WeftGhc *self, guint32 thread)
{
  const char *label = g_hash_table_lookup (self->names->labels, GUINT_TO_POINTER (thread));

  g_string_assign (self->name.string, "thread ");
  if (label != NULL && label[0] != '\0')
    _weft_text_add (&self->name, label);
  else
    _weft_text_add_decimal (&self->name, thread);
  return self->name.string->str;
}

gboolean
_weft_ghc_shows_thread (WeftGhc *self, guint32 thread)
{
  return !self->timeline->chooses_threads ||
         _weft_timeline_shows_thread (self->timeline, _weft_ghc_name_thread (self, thread));
}

static void
send_run (WeftGhc *self, WeftGhcCap *cap, guint64 time, const WeftEventlogStopThread *stop)
{
  const char *label = g_hash_table_lookup (self->names->labels, GUINT_TO_POINTER (cap->thread));

  if (label != NULL && label[0] == '\0')
    label = NULL;
  g_string_truncate (self->name.string, 0);
  g_string_truncate (self->detail.string, 0);
  _weft_text_add (&self->name, "thread ");
  _weft_text_add_decimal (&self->name, cap->thread);
  if (label != NULL)
    {
      _weft_text_add (&self->detail, self->name.string->str);
      _weft_text_add (&self->detail, stop != NULL ? ": " : "");
    }
  if (stop != NULL)
    _weft_enum_print (&weft_eventlog_stop_status_enum, stop->status, &self->detail);
  _weft_timeline_add_span (
      self->timeline, cap->track,
      (WeftSpan){ cap->running_since, time, WEFT_SPAN_KIND_RUNNING,
                  stop != NULL ? WEFT_SPAN_FLAGS_NONE : WEFT_SPAN_FLAGS_UNFINISHED,
                  label != NULL ? label : self->name.string->str, self->detail.string->str });
}

/* With no @stop, the log lacks the run's end. */
static void
end_run (WeftGhc *self, WeftGhcCap *cap, guint64 time, const WeftEventlogStopThread *stop)
{
  if (!cap->is_running)
    return;
  cap->is_running = FALSE;
  if (G_UNLIKELY (self->pause.leader != NULL))
    _weft_ghc_note_holdup (self, cap, time);
  if (!(self->timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY) &&
      _weft_ghc_shows_thread (self, cap->thread))
    send_run (self, cap, time, stop);
}

void
_weft_ghc_create_thread (WeftGhc *self, WeftGhcCap *cap, guint64 time, guint32 thread)
{
  if (self->tasks != NULL)
    _weft_ghc_tasks_create_thread (self, cap, thread);
  if (self->lives != NULL)
    _weft_ghc_lives_create (self, time, thread);
}

void
_weft_ghc_run_thread (WeftGhc *self, WeftGhcCap *cap, guint64 time, guint32 thread)
{
  if (G_UNLIKELY (cap->is_running))
    end_run (self, cap, time, NULL);
  cap->is_running = TRUE;
  cap->thread = thread;
  cap->running_since = time;
  cap->call_time = 0;
  if (self->tasks != NULL)
    _weft_ghc_tasks_run (self, cap);
  if (self->lives != NULL)
    _weft_ghc_lives_run (self, cap);
}

/* Whether the kernel's switches tell what becomes of the capability's holder. A task that is only
 * guessed at may be another's kernel thread. */
static gboolean
is_followed (const WeftGhc *self, const WeftGhcCap *cap)
{
  return self->knows_kernel_states && cap->holder != NULL &&
         (cap->holder->id != 0 || cap->holder == self->tasks->sole);
}

void
_weft_ghc_stop_thread (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogStopThread *stop)
{
  guint64 time = stop->common.any.record.time;

  if (cap->thread == stop->thread)
    end_run (self, cap, time, stop);
  if (self->lives != NULL)
    _weft_ghc_lives_stop (self, time, stop->thread, stop->status, is_followed (self, cap));
  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL)
    {
      cap->last_caller = stop->thread;
      cap->call_time = time;
    }
  if (self->tasks != NULL)
    _weft_ghc_tasks_stop (self, cap, stop);
  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    g_hash_table_remove (self->names->labels, GUINT_TO_POINTER (stop->thread));
}

void
_weft_ghc_finish_runs (WeftGhc *self)
{
  for (guint i = 0; i < self->caps->len; i++)
    if (self->caps->pdata[i] != NULL)
      end_run (self, self->caps->pdata[i], self->last_time, NULL);
}

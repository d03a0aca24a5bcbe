/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-private.h"

/* What each capability does: running threads, waiting for a collection, and collecting. */

/* @number is WEFT_EVENTLOG_NO_CAP for the process's own track. */
WeftGhcCap *
_weft_ghc_get_cap (WeftGhc *self, guint number)
{
  guint index = (guint16) (number + 1);
  g_autofree char *name = NULL;
  WeftGhcCap *cap;

  if (G_LIKELY (index < self->caps->len && self->caps->pdata[index] != NULL))
    return self->caps->pdata[index];
  g_ptr_array_set_size (self->caps, (int) MAX (self->caps->len, index + 1));
  cap = self->caps->pdata[index] = g_new0 (WeftGhcCap, 1);
  cap->track = self->timeline.n_tracks++;
  name = index > 0 ? g_strdup_printf ("Capability %u", number) : g_strdup ("Program");
  WEFT_TIMELINE_SEND (&self->timeline, add_track, cap->track, 0,
                      index > 0 ? WEFT_TRACK_KIND_CAPABILITY : WEFT_TRACK_KIND_PROCESS,
                      (int) index - 1, name);
  return cap;
}

/* With no @stop, the log lacks the run's end. */
static void
end_run (WeftGhc *self, WeftGhcCap *cap, guint64 time, const WeftEventlogStopThread *stop)
{
  const char *label = g_hash_table_lookup (self->names->labels, GUINT_TO_POINTER (cap->thread));

  if (!cap->is_running)
    return;
  cap->is_running = FALSE;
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
  WEFT_TIMELINE_SEND (&self->timeline, add_span, cap->track, cap->running_since, time,
                      WEFT_SPAN_KIND_RUNNING,
                      stop != NULL ? WEFT_SPAN_FLAGS_NONE : WEFT_SPAN_FLAGS_UNFINISHED,
                      label != NULL ? label : self->name.string->str, self->detail.string->str);
}

void
_weft_ghc_run_thread (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogRunThread *run)
{
  guint64 time = run->common.any.record.time;

  if (G_UNLIKELY (cap->is_running))
    end_run (self, cap, time, NULL);
  cap->is_running = TRUE;
  cap->thread = run->thread;
  cap->running_since = time;
}

void
_weft_ghc_stop_thread (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogStopThread *stop)
{
  if (cap->thread == stop->thread)
    end_run (self, cap, stop->common.any.record.time, stop);
  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    g_hash_table_remove (self->names->labels, GUINT_TO_POINTER (stop->thread));
}

static void
end_sync (WeftGhc *self, WeftGhcCap *cap, guint64 time, WeftSpanFlags flags)
{
  if (cap->is_syncing)
    WEFT_TIMELINE_SEND (&self->timeline, add_span, cap->track, cap->syncing_since, time,
                        WEFT_SPAN_KIND_GC_SYNC, flags, "GC sync", "");
  cap->is_syncing = FALSE;
}

static void
send_collection (WeftGhc *self, WeftGhcCap *cap, WeftSpanFlags flags)
{
  g_string_truncate (self->detail.string, 0);
  if (cap->generation >= 0)
    {
      _weft_text_add (&self->detail, "generation ");
      _weft_text_add_decimal (&self->detail, cap->generation);
    }
  WEFT_TIMELINE_SEND (&self->timeline, add_span, cap->track, cap->gc_start, cap->gc_end,
                      WEFT_SPAN_KIND_GC, flags, "GC", self->detail.string->str);
  cap->is_collecting = cap->awaits_generation = FALSE;
}

static void
flush_collection (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  if (cap->is_collecting)
    {
      cap->gc_end = time;
      send_collection (self, cap, WEFT_SPAN_FLAGS_UNFINISHED);
    }
  else if (cap->awaits_generation)
    {
      send_collection (self, cap, WEFT_SPAN_FLAGS_NONE);
    }
}

void
_weft_ghc_request_gc (WeftGhcCap *cap, guint64 time)
{
  if (!cap->is_syncing)
    cap->syncing_since = time;
  cap->is_syncing = TRUE;
}

void
_weft_ghc_start_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  flush_collection (self, cap, time);
  end_sync (self, cap, time, WEFT_SPAN_FLAGS_NONE);
  cap->is_collecting = TRUE;
  cap->generation = -1;
  cap->gc_start = time;
}

void
_weft_ghc_end_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  if (!cap->is_collecting)
    return;
  cap->is_collecting = FALSE;
  cap->awaits_generation = TRUE;
  cap->gc_end = time;
  if (cap->generation >= 0)
    send_collection (self, cap, WEFT_SPAN_FLAGS_NONE);
}

/* One capability reports the generation for all, before or after each has finished. */
void
_weft_ghc_learn_generation (WeftGhc *self, guint generation)
{
  for (guint i = 0; i < self->caps->len; i++)
    {
      WeftGhcCap *cap = self->caps->pdata[i];

      if (cap == NULL || cap->generation >= 0)
        continue;
      cap->generation = (int) generation;
      if (cap->awaits_generation)
        send_collection (self, cap, WEFT_SPAN_FLAGS_NONE);
    }
}

void
_weft_ghc_finish_caps (WeftGhc *self)
{
  for (guint i = 0; i < self->caps->len; i++)
    {
      WeftGhcCap *cap = self->caps->pdata[i];

      if (cap == NULL)
        continue;
      end_run (self, cap, self->timeline.end, NULL);
      flush_collection (self, cap, self->timeline.end);
      end_sync (self, cap, self->timeline.end, WEFT_SPAN_FLAGS_UNFINISHED);
    }
}

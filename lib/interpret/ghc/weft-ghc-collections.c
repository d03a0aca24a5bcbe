/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-private.h"

/* Collections, and the wait for all capabilities to stop that comes before each.
 *
 * The capability that leads a collection asks for it, waits, and only then logs its start. The
 * others log their start as soon as they have stopped, and then spin. So up to the leader's start,
 * their time is a wait too. A runtime without threads asks nobody. */

static void
send_sync (WeftGhc *self, WeftGhcCap *cap, guint64 begin, guint64 end, WeftSpanFlags flags,
           const char *cause)
{
  _weft_timeline_add_span (
      self->timeline, cap->track,
      (WeftSpan){ begin, end, WEFT_SPAN_KIND_GC_SYNC, flags, "GC sync", cause });
}

static void
send_collection (WeftGhc *self, WeftGhcCap *cap, WeftSpanFlags flags)
{
  WeftSpan span = { cap->gc_start, cap->gc_end, WEFT_SPAN_KIND_GC, flags, "GC" };

  g_string_truncate (self->detail.string, 0);
  if (cap->generation >= 0)
    {
      _weft_text_add (&self->detail, "generation ");
      _weft_text_add_decimal (&self->detail, cap->generation);
    }
  span.detail = self->detail.string->str;
  _weft_timeline_add_span (self->timeline, cap->track, span);
  if (cap->has_led)
    _weft_timeline_add_span (self->timeline, _weft_ghc_get_cap (self, WEFT_EVENTLOG_NO_CAP)->track,
                             (WeftSpan){ cap->pause_start, cap->gc_end, WEFT_SPAN_KIND_GC_PAUSE,
                                         flags, "GC pause", span.detail });
  cap->is_collecting = cap->awaits_generation = cap->has_led = FALSE;
}

static void
end_pause (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  if (self->pause.leader != cap)
    return;
  cap->has_led = TRUE;
  cap->pause_start = self->pause.start;
  if (self->lives != NULL)
    _weft_ghc_lives_set_paused (self, time, FALSE);
  self->pause.leader = NULL;
}

static void
flush_collection (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  if (cap->is_collecting)
    {
      cap->gc_end = time;
      end_pause (self, cap, time);
      send_collection (self, cap, WEFT_SPAN_FLAGS_UNFINISHED);
    }
  else if (cap->awaits_generation)
    {
      send_collection (self, cap, WEFT_SPAN_FLAGS_NONE);
    }
}

static void
lead (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  if (self->pause.leader == NULL)
    {
      self->pause.start = time;
      self->pause.holdup = 0;
      if (self->lives != NULL)
        _weft_ghc_lives_set_paused (self, time, TRUE);
      if (self->lives != NULL && cap->call_time != 0 &&
          time - cap->call_time < WEFT_GHC_MAX_REQUEST_DELAY)
        _weft_ghc_lives_set_requester (self, cap->last_caller);
    }
  self->pause.leader = cap;
}

void
_weft_ghc_request_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  flush_collection (self, cap, time);
  if (!cap->is_syncing)
    cap->syncing_since = time;
  cap->is_syncing = TRUE;
  lead (self, cap, time);
  if (self->tasks != NULL)
    _weft_ghc_tasks_request_gc (self, cap, time);
}

/* For a run that ends during a pause. The last to end is what the others have waited for. */
void
_weft_ghc_note_holdup (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  if (!self->pause.leader->is_syncing)
    return;
  self->pause.holdup = time - MIN (time, MAX (cap->running_since, self->pause.start));
  g_string_assign (self->pause.last_runner, _weft_ghc_name_thread (self, cap->thread));
}

/* A thread is to blame if it ran for most of the wait. Otherwise the wait was for the kernel to
 * wake a capability's worker. */
static void
end_sync (WeftGhc *self, WeftGhcCap *leader, guint64 time, WeftSpanFlags flags)
{
  const char *cause =
      self->pause.holdup > (time - leader->syncing_since) / 2 ? self->pause.last_runner->str : "";

  send_sync (self, leader, leader->syncing_since, time, flags, cause);
  leader->is_syncing = FALSE;
  for (guint i = 0; i < self->caps->len; i++)
    {
      WeftGhcCap *cap = self->caps->pdata[i];

      if (cap == NULL || !cap->is_collecting || cap->gc_start < self->pause.start)
        continue;
      send_sync (self, cap, cap->gc_start, time, flags, cause);
      cap->gc_start = time;
    }
}

void
_weft_ghc_start_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  flush_collection (self, cap, time);
  if (cap->is_syncing)
    end_sync (self, cap, time, WEFT_SPAN_FLAGS_NONE);
  if (self->pause.leader == NULL)
    lead (self, cap, time);
  cap->is_collecting = TRUE;
  cap->generation = -1;
  cap->gc_start = time;
  cap->newcomer = NULL;
}

void
_weft_ghc_end_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  if (!cap->is_collecting)
    return;
  cap->is_collecting = FALSE;
  cap->awaits_generation = TRUE;
  cap->gc_end = time;
  end_pause (self, cap, time);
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
_weft_ghc_finish_collections (WeftGhc *self)
{
  for (guint i = 0; i < self->caps->len; i++)
    {
      WeftGhcCap *cap = self->caps->pdata[i];

      if (cap != NULL && cap->is_syncing)
        end_sync (self, cap, self->last_time, WEFT_SPAN_FLAGS_UNFINISHED);
    }
  for (guint i = 0; i < self->caps->len; i++)
    if (self->caps->pdata[i] != NULL)
      flush_collection (self, self->caps->pdata[i], self->last_time);
}

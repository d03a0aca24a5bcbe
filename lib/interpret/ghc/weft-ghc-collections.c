/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-collections-private.h"

/* The capability that leads a collection asks for it, waits, and only then logs its start. The
 * others log their start as soon as they have stopped, and then spin. So up to the leader's start,
 * their time is a wait too. A runtime without threads asks nobody. */

typedef struct
{
  guint number;
  gboolean is_syncing;
  guint64 syncing_since;
  gboolean is_collecting;
  gboolean awaits_generation; /* its collection has ended, and has not been sent */
  int generation;
  guint64 start;
  guint64 end;
  gboolean has_led; /* that collection, whose pause goes with it */
  WeftPause pause;
} Cap;

struct _WeftGhcCollections
{
  WeftGhcProgram *program;
  GPtrArray *caps;
  WeftGhcPause pause;
  WeftGhcHoldups *holdups;
  WeftText detail;
};

WeftGhcCollections *
_weft_ghc_collections_new (WeftGhcProgram *program, WeftGhcHoldups *holdups)
{
  WeftGhcCollections *self = g_new (WeftGhcCollections, 1);

  *self = (WeftGhcCollections){ .program = program,
                                .caps = _weft_ghc_caps_new (),
                                .holdups = holdups,
                                .detail.string = g_string_new (NULL) };
  return self;
}

void
_weft_ghc_collections_free (WeftGhcCollections *self)
{
  g_ptr_array_unref (self->caps);
  g_string_free (self->detail.string, TRUE);
  g_free (self);
}

static inline Cap *
reach_cap (WeftGhcCollections *self, guint cap)
{
  return _weft_ghc_caps_reach (self->caps, cap, sizeof (Cap));
}

/* The result stays at its address, and follows the log. */
const WeftGhcPause *
_weft_ghc_collections_get_pause (const WeftGhcCollections *self)
{
  return &self->pause;
}

gboolean
_weft_ghc_collections_is_collecting (WeftGhcCollections *self, guint cap)
{
  return reach_cap (self, cap)->is_collecting;
}

/* Whether the capability collects, or waits to. */
gboolean
_weft_ghc_collections_takes_part (WeftGhcCollections *self, guint cap)
{
  return reach_cap (self, cap)->is_collecting || reach_cap (self, cap)->is_syncing;
}

static void
send_span (WeftGhcCollections *self, guint cap, WeftSpan span)
{
  _weft_timeline_add_span (self->program->timeline,
                           _weft_ghc_program_get_track (self->program, cap), span);
}

static void
send_pause (WeftGhcCollections *self, const Cap *leader, WeftSpanFlags flags)
{
  WeftPause pause = leader->pause;

  pause.end = MAX (leader->end, pause.begin);
  pause.sync = CLAMP (leader->start, pause.begin, pause.end) - pause.begin;
  pause.work = pause.end - pause.begin - pause.sync;
  pause.generation = leader->generation;
  pause.flags = flags;
  _weft_timeline_add_pause (self->program->timeline,
                            _weft_ghc_program_get_track (self->program, WEFT_EVENTLOG_NO_CAP),
                            pause);
}

static void
send_collection (WeftGhcCollections *self, Cap *cap, WeftSpanFlags flags)
{
  WeftSpan span = {
    .begin = cap->start, .end = cap->end, .kind = WEFT_SPAN_KIND_GC, .flags = flags, .name = "GC"
  };

  g_string_truncate (self->detail.string, 0);
  if (cap->generation >= 0)
    {
      _weft_text_add (&self->detail, "generation ");
      _weft_text_add_decimal (&self->detail, cap->generation);
    }
  span.detail = self->detail.string->str;
  send_span (self, cap->number, span);
  if (cap->has_led)
    send_pause (self, cap, flags);
  cap->is_collecting = cap->awaits_generation = cap->has_led = FALSE;
}

static void
end_pause (WeftGhcCollections *self, Cap *cap)
{
  if (!self->pause.is_on || self->pause.leader != cap->number)
    return;
  cap->has_led = TRUE;
  cap->pause.begin = self->pause.start;
  cap->pause.kind = self->pause.is_idle ? WEFT_PAUSE_KIND_IDLE : WEFT_PAUSE_KIND_COLLECTION;
  self->pause.is_idle = FALSE;
  self->pause.is_on = FALSE;
  self->pause.last_end = cap->end;
}

static void
flush_collection (WeftGhcCollections *self, Cap *cap, guint64 time)
{
  if (cap->is_collecting)
    {
      cap->end = time;
      end_pause (self, cap);
      send_collection (self, cap, WEFT_SPAN_FLAGS_UNFINISHED);
    }
  else if (cap->awaits_generation)
    {
      send_collection (self, cap, WEFT_SPAN_FLAGS_NONE);
    }
}

static void
lead (WeftGhcCollections *self, const Cap *cap, guint64 time)
{
  if (!self->pause.is_on)
    {
      self->pause.start = time;
      if (cap->is_syncing)
        _weft_ghc_holdups_begin (self->holdups, time);
    }
  self->pause.is_on = TRUE;
  self->pause.is_syncing = cap->is_syncing;
  self->pause.leader = cap->number;
}

void
_weft_ghc_collections_request (WeftGhcCollections *self, guint number, guint64 time,
                               gboolean is_idle)
{
  Cap *cap = reach_cap (self, number);

  flush_collection (self, cap, time);
  if (!cap->is_syncing)
    cap->syncing_since = time;
  cap->is_syncing = TRUE;
  self->pause.is_idle = is_idle;
  lead (self, cap, time);
}

static void
end_sync (WeftGhcCollections *self, Cap *leader, guint64 time, WeftSpanFlags flags)
{
  WeftLink link = _weft_ghc_holdups_end (self->holdups, leader->syncing_since, time, &flags);
  WeftSpan span = { .begin = leader->syncing_since,
                    .end = time,
                    .kind = WEFT_SPAN_KIND_GC_SYNC,
                    .flags = flags,
                    .name = "GC sync",
                    .detail = link.waker != NULL ? link.waker : "" };

  _weft_timeline_add_linked_span (self->program->timeline,
                                  _weft_ghc_program_get_track (self->program, leader->number), span,
                                  link);
  leader->is_syncing = FALSE;
  if (self->pause.leader == leader->number)
    self->pause.is_syncing = FALSE;
  for (guint i = 0; i < self->caps->len; i++)
    {
      Cap *cap = self->caps->pdata[i];

      if (cap == NULL || !cap->is_collecting || cap->start < self->pause.start)
        continue;
      span.begin = cap->start;
      _weft_timeline_add_linked_span (self->program->timeline,
                                      _weft_ghc_program_get_track (self->program, cap->number),
                                      span, link);
      cap->start = time;
    }
}

void
_weft_ghc_collections_start (WeftGhcCollections *self, guint number, guint64 time)
{
  Cap *cap = reach_cap (self, number);

  flush_collection (self, cap, time);
  if (cap->is_syncing)
    end_sync (self, cap, time, WEFT_SPAN_FLAGS_NONE);
  else if (self->pause.is_syncing)
    _weft_ghc_holdups_note_arrival (self->holdups, number, time);
  if (!self->pause.is_on)
    lead (self, cap, time);
  cap->is_collecting = TRUE;
  cap->generation = -1;
  cap->pause = (WeftPause){ 0 };
  cap->start = time;
}

void
_weft_ghc_collections_end (WeftGhcCollections *self, guint number, guint64 time)
{
  Cap *cap = reach_cap (self, number);

  if (!cap->is_collecting)
    return;
  cap->is_collecting = FALSE;
  cap->awaits_generation = TRUE;
  cap->end = time;
  end_pause (self, cap);
  if (cap->generation >= 0)
    send_collection (self, cap, WEFT_SPAN_FLAGS_NONE);
}

/* One capability reports for all, before or after each has finished. */
void
_weft_ghc_collections_add_stats (WeftGhcCollections *self, const WeftEventlogGcStatsGhc *stats)
{
  for (guint i = 0; i < self->caps->len; i++)
    {
      Cap *cap = self->caps->pdata[i];

      if (cap == NULL || cap->generation >= 0)
        continue;
      cap->generation = (int) stats->generation;
      cap->pause.copied = stats->copied;
      cap->pause.balanced = stats->balanced_copied;
      cap->pause.n_threads = stats->n_threads;
      if (cap->awaits_generation)
        send_collection (self, cap, WEFT_SPAN_FLAGS_NONE);
    }
}

void
_weft_ghc_collections_finish (WeftGhcCollections *self, guint64 time)
{
  for (guint i = 0; i < self->caps->len; i++)
    {
      Cap *cap = self->caps->pdata[i];

      if (cap != NULL && cap->is_syncing)
        end_sync (self, cap, time, WEFT_SPAN_FLAGS_UNFINISHED);
    }
  for (guint i = 0; i < self->caps->len; i++)
    if (self->caps->pdata[i] != NULL)
      flush_collection (self, self->caps->pdata[i], time);
}

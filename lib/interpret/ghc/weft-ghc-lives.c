/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-tasks-private.h"

/* How each Haskell thread spends its wall time. At any moment a thread is in one part, so the parts
 * add up to its life. */

typedef enum
{
  RUNNING,
  PREEMPTED,
  RUNNABLE,
  PAUSED,
  IN_KERNEL,
  IN_FOREIGN_CALL,
  ON_MVAR, /* from here on, a wake-up ends the wait */
  ON_STM,
  ON_IO,
  ON_DELAY,
  ON_BLACK_HOLE,
  ON_THROW,
  ON_OTHER,
  N_PARTS
} Part;

static const struct
{
  WeftSpanKind kind;
  const char *name;
  const char *reason;
} parts[N_PARTS] = {
  { WEFT_SPAN_KIND_RUNNING, "running" },
  { WEFT_SPAN_KIND_PREEMPTED, "preempted" },
  { WEFT_SPAN_KIND_RUNNABLE, "runnable" },
  { WEFT_SPAN_KIND_STOPPED_FOR_GC, "stopped for GC" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "kernel" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "foreign-call" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "mvar" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "stm" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "io" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "delay" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "black-hole" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "throw-to" },
  { WEFT_SPAN_KIND_BLOCKED, "blocked", "other" },
};

typedef struct
{
  guint32 thread;
  guint track;
  Part part;
  gboolean is_in_call;
  guint64 begin;
  guint64 since;
  guint64 pause_clock; /* as it stood then */
  guint64 times[N_PARTS];
  gboolean is_wanted; /* once it has run on a capability and kernel thread that the filter takes */
} Life;

struct _WeftGhcLives
{
  GHashTable *by_thread;
  gboolean has_tracks;
  gboolean is_paused;
  Life *requester;     /* of this pause, from inside a foreign call */
  Part requester_part; /* to which it goes back */
  guint64 now;
  /* It runs only during pauses, so that no thread need be touched when one begins or ends. */
  guint64 pause_clock;
};

WeftGhcLives *
_weft_ghc_lives_new (gboolean has_tracks)
{
  WeftGhcLives *self = g_new (WeftGhcLives, 1);

  *self = (WeftGhcLives){ g_hash_table_new_full (NULL, NULL, NULL, g_free), has_tracks };
  return self;
}

void
_weft_ghc_lives_free (WeftGhcLives *self)
{
  g_hash_table_unref (self->by_thread);
  g_free (self);
}

/* Time stands still outside the filter's range, and never runs backwards. */
static void
advance (WeftGhc *self, guint64 time)
{
  WeftGhcLives *lives = self->lives;
  guint64 now =
      MAX (lives->now, CLAMP (time, self->timeline->window_begin, self->timeline->window_end));

  if (lives->is_paused)
    lives->pause_clock += now - lives->now;
  lives->now = now;
}

static void
send_span (WeftGhc *self, Life *life, WeftSpanFlags flags)
{
  Part part = life->part == RUNNABLE && self->lives->is_paused ? PAUSED : life->part;

  if (life->track == WEFT_UNDECLARED)
    life->track = _weft_timeline_add_track (self->timeline, _weft_ghc_get_process (self),
                                            WEFT_TRACK_KIND_GREEN_THREAD, (int) life->thread,
                                            _weft_ghc_name_thread (self, life->thread));
  _weft_timeline_add_span (self->timeline, life->track,
                           (WeftSpan){ life->since, self->lives->now, parts[part].kind, flags,
                                       parts[part].name,
                                       parts[part].reason != NULL ? parts[part].reason : "" });
}

/* Books the time up to now. A thread that could run is stopped for GC during a pause. */
static void
settle (WeftGhc *self, Life *life, WeftSpanFlags flags)
{
  const WeftGhcLives *lives = self->lives;
  guint64 paused = life->part == RUNNABLE ? lives->pause_clock - life->pause_clock : 0;

  if (lives->has_tracks && life->is_wanted && lives->now > life->since &&
      _weft_ghc_shows_thread (self, life->thread))
    send_span (self, life, flags);
  life->times[life->part] += lives->now - life->since - paused;
  life->times[PAUSED] += paused;
  life->since = lives->now;
  life->pause_clock = lives->pause_clock;
}

static void
enter (WeftGhc *self, Life *life, Part part)
{
  if (life == self->lives->requester)
    {
      self->lives->requester_part = part;
      return;
    }
  if (part != life->part)
    settle (self, life, WEFT_SPAN_FLAGS_NONE);
  life->part = part;
}

static Life *
find (WeftGhc *self, guint64 time, guint32 thread)
{
  advance (self, time);
  return g_hash_table_lookup (self->lives->by_thread, GUINT_TO_POINTER (thread));
}

static gboolean
passes (WeftGhc *self, int cap, int tid)
{
  return weft_filter_accepts_number (self->timeline->filter, WEFT_FILTER_KEY_CAP, cap) &&
         weft_filter_accepts_number (self->timeline->filter, WEFT_FILTER_KEY_TID, tid);
}

/* A log that was started late has threads that it never saw created. */
static Life *
require (WeftGhc *self, guint64 time, guint32 thread)
{
  WeftGhcLives *lives = self->lives;
  Life *life = find (self, time, thread);

  if (life == NULL)
    {
      life = g_new (Life, 1);
      *life = (Life){
        thread,     WEFT_UNDECLARED, RUNNABLE,           FALSE,
        lives->now, lives->now,      lives->pause_clock, .is_wanted = passes (self, -1, -1)
      };
      g_hash_table_insert (lives->by_thread, GUINT_TO_POINTER (thread), life);
    }
  return life;
}

static void
end_life (WeftGhc *self, Life *life, WeftSpanFlags flags)
{
  g_autoptr (WeftLifetime) lifetime = NULL;

  settle (self, life, flags);
  if (!(self->timeline->flags & WEFT_SINK_FLAGS_LIFETIMES) || !life->is_wanted ||
      life->since == life->begin || !_weft_ghc_shows_thread (self, life->thread))
    return;
  lifetime = weft_lifetime_new (life->thread, _weft_ghc_name_thread (self, life->thread),
                                life->begin, life->since);
  for (Part part = 0; part < N_PARTS; part++)
    if (life->times[part] > 0)
      weft_lifetime_add_part (lifetime, parts[part].kind, parts[part].reason, life->times[part]);
  WEFT_TIMELINE_SEND (self->timeline, add_lifetime, _weft_ghc_get_process (self), lifetime);
}

void
_weft_ghc_lives_create (WeftGhc *self, guint64 time, guint32 thread)
{
  require (self, time, thread);
}

void
_weft_ghc_lives_run (WeftGhc *self, const WeftGhcCap *cap)
{
  Life *life = require (self, cap->running_since, cap->thread);

  life->is_wanted =
      life->is_wanted || passes (self, cap->number, cap->holder != NULL ? cap->holder->tid : -1);

  life->is_in_call = FALSE;
  if (life == self->lives->requester)
    self->lives->requester = NULL;
  enter (self, life, RUNNING);
}

void
_weft_ghc_lives_wake (WeftGhc *self, guint64 time, guint32 thread)
{
  Life *life = find (self, time, thread);

  if (life != NULL && life->part >= ON_MVAR)
    enter (self, life, RUNNABLE);
}

static Part
get_part_after (guint status)
{
  switch (status)
    {
    case WEFT_EVENTLOG_STOP_STATUS_HEAP_OVERFLOW:
    case WEFT_EVENTLOG_STOP_STATUS_STACK_OVERFLOW:
    case WEFT_EVENTLOG_STOP_STATUS_YIELDING:
      return RUNNABLE;
    case WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL:
      return IN_FOREIGN_CALL;
    case WEFT_EVENTLOG_STOP_STATUS_MVAR:
    case WEFT_EVENTLOG_STOP_STATUS_MVAR_READ:
      return ON_MVAR;
    case WEFT_EVENTLOG_STOP_STATUS_STM:
      return ON_STM;
    case WEFT_EVENTLOG_STOP_STATUS_READ:
    case WEFT_EVENTLOG_STOP_STATUS_WRITE:
    case WEFT_EVENTLOG_STOP_STATUS_DO_PROC:
      return ON_IO;
    case WEFT_EVENTLOG_STOP_STATUS_DELAY:
      return ON_DELAY;
    case WEFT_EVENTLOG_STOP_STATUS_BLACK_HOLE:
      return ON_BLACK_HOLE;
    case WEFT_EVENTLOG_STOP_STATUS_THROW_TO:
      return ON_THROW;
    default:
      return ON_OTHER;
    }
}

/* With @is_followed, the kernel will say when the thread's task leaves its processor, so a foreign
 * call counts as running until then. */
void
_weft_ghc_lives_stop (WeftGhc *self, guint64 time, guint32 thread, guint status,
                      gboolean is_followed)
{
  Life *life = require (self, time, thread);

  life->is_in_call = status == WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL;
  if (status == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    {
      if (life == self->lives->requester)
        self->lives->requester = NULL;
      end_life (self, life, WEFT_SPAN_FLAGS_NONE);
      g_hash_table_remove (self->lives->by_thread, GUINT_TO_POINTER (thread));
    }
  else if (!life->is_in_call || !is_followed)
    {
      enter (self, life, get_part_after (status));
    }
}

/* For a thread that is running or in a foreign call. */
void
_weft_ghc_lives_follow_kernel (WeftGhc *self, guint64 time, guint32 thread, WeftSpanKind state)
{
  Life *life = find (self, time, thread);

  if (life == NULL)
    return;
  if (state == WEFT_SPAN_KIND_RUNNING || state == WEFT_SPAN_KIND_PREEMPTED)
    enter (self, life, state == WEFT_SPAN_KIND_RUNNING ? RUNNING : PREEMPTED);
  else
    enter (self, life, life->is_in_call ? IN_FOREIGN_CALL : IN_KERNEL);
}

static void
settle_if_runnable (gpointer thread, gpointer life, gpointer self)
{
  if (((Life *) life)->part == RUNNABLE)
    settle (self, life, WEFT_SPAN_FLAGS_NONE);
}

static void
release_requester (WeftGhc *self)
{
  Life *life = g_steal_pointer (&self->lives->requester);

  if (life != NULL)
    enter (self, life, self->lives->requester_part);
}

/* A thread in performGC is in a foreign call, but is stopped for GC like the others. */
void
_weft_ghc_lives_set_requester (WeftGhc *self, guint32 thread)
{
  Life *life = g_hash_table_lookup (self->lives->by_thread, GUINT_TO_POINTER (thread));

  if (life == NULL || life == self->lives->requester || !life->is_in_call)
    return;
  release_requester (self);
  self->lives->requester_part = life->part;
  enter (self, life, RUNNABLE);
  self->lives->requester = life;
}

void
_weft_ghc_lives_set_paused (WeftGhc *self, guint64 time, gboolean is_paused)
{
  advance (self, time);
  release_requester (self);
  if (self->lives->has_tracks)
    g_hash_table_foreach (self->lives->by_thread, settle_if_runnable, self);
  self->lives->is_paused = is_paused;
}

static int
compare_lives (gconstpointer a, gconstpointer b)
{
  return ((const Life *) a)->thread < ((const Life *) b)->thread ? -1 : 1;
}

void
_weft_ghc_lives_finish (WeftGhc *self)
{
  g_autoptr (GList) lives =
      g_list_sort (g_hash_table_get_values (self->lives->by_thread), compare_lives);

  advance (self, self->last_time);
  for (GList *item = lives; item != NULL; item = item->next)
    end_life (self, item->data, WEFT_SPAN_FLAGS_UNFINISHED);
}

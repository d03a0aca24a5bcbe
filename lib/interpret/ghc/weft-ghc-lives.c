/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-crowd-private.h"

/* At any moment a thread is in one part, so the parts add up to its life. */

/* A track shows so many pauses within one wait for a capability. Were there no limit, the spans
 * would grow with the threads times the collections. */
#define MAX_PAUSES_IN_A_WAIT 4
#define N_RECENT 1024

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

G_STATIC_ASSERT (N_PARTS == WEFT_GHC_N_PARTS);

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
  WeftGhcTimes times;
  WeftGhcWaits waits;
  GList waiting_link; /* its data is set while it is in that queue */
  guint n_pauses;     /* that its track shows in this wait */
  gboolean is_wanted; /* once it has run on a capability and kernel thread that the filter takes */
} Life;

struct _WeftGhcLives
{
  WeftGhcProgram *program;
  /* Most threads end before another takes their place here, and so are never hashed. */
  Life *recent[N_RECENT]; /* by the thread's last bits */
  GHashTable *older;
  guint32 last_thread;   /* among those */
  Life *spare[N_RECENT]; /* the memory of threads that have ended */
  guint n_spare;
  WeftGhcCrowd *crowd; /* only if the sink just adds up */
  GQueue waiting;      /* the runnable threads whose tracks show the next pause */
  gboolean has_tracks;
  gboolean wants_all; /* the filter chooses no capability or kernel thread */
  gboolean is_paused;
  Life *requester;     /* of this pause, from inside a foreign call */
  Part requester_part; /* to which it goes back */
  guint64 now;
  /* It runs only during pauses, so that no thread need be touched when one begins or ends. */
  guint64 pause_clock;
};

static void
life_free (gpointer life)
{
  _weft_ghc_waits_clear (&((Life *) life)->waits);
  g_free (life);
}

static gboolean
passes (WeftGhcLives *self, int cap, int tid)
{
  return weft_filter_accepts_number (self->program->timeline->filter, WEFT_FILTER_KEY_CAP, cap) &&
         weft_filter_accepts_number (self->program->timeline->filter, WEFT_FILTER_KEY_TID, tid);
}

WeftGhcLives *
_weft_ghc_lives_new (WeftGhcProgram *program, gboolean has_tracks)
{
  WeftGhcLives *self = g_new (WeftGhcLives, 1);

  *self = (WeftGhcLives){ .program = program,
                          .older = g_hash_table_new_full (NULL, NULL, NULL, life_free),
                          .crowd = program->timeline->flags & WEFT_SINK_FLAGS_SUMS
                                       ? _weft_ghc_crowd_new ()
                                       : NULL,
                          .has_tracks = has_tracks };
  self->wants_all = passes (self, -1, -1);
  return self;
}

void
_weft_ghc_lives_free (WeftGhcLives *self)
{
  for (guint i = 0; i < N_RECENT; i++)
    g_clear_pointer (&self->recent[i], life_free);
  for (guint i = 0; i < self->n_spare; i++)
    life_free (self->spare[i]);
  g_hash_table_unref (self->older);
  g_clear_pointer (&self->crowd, _weft_ghc_crowd_free);
  g_free (self);
}

static inline Life *
look_up (const WeftGhcLives *self, guint32 thread)
{
  Life *life = self->recent[thread % N_RECENT];

  if (life != NULL && life->thread == thread)
    return life;
  return thread <= self->last_thread ? g_hash_table_lookup (self->older, GUINT_TO_POINTER (thread))
                                     : NULL;
}

/* Returns memory for a life, in which only the waits and the link are set. */
static Life *
make_room (WeftGhcLives *self, guint32 thread)
{
  Life **slot = &self->recent[thread % N_RECENT];

  if (*slot != NULL)
    {
      g_hash_table_insert (self->older, GUINT_TO_POINTER ((*slot)->thread), *slot);
      self->last_thread = MAX (self->last_thread, (*slot)->thread);
    }
  *slot = self->n_spare > 0 ? self->spare[--self->n_spare] : g_new0 (Life, 1);
  return *slot;
}

static void
forget (WeftGhcLives *self, Life *life)
{
  if (self->recent[life->thread % N_RECENT] == life)
    self->recent[life->thread % N_RECENT] = NULL;
  else
    g_hash_table_steal (self->older, GUINT_TO_POINTER (life->thread));
  _weft_ghc_waits_reset (&life->waits);
  if (self->n_spare < N_RECENT)
    self->spare[self->n_spare++] = life;
  else
    life_free (life);
}

/* Time stands still outside the filter's range, and never runs backwards. */
static inline void
advance (WeftGhcLives *self, guint64 time)
{
  guint64 now = MAX (self->now, CLAMP (time, self->program->timeline->window_begin,
                                       self->program->timeline->window_end));

  if (self->is_paused)
    self->pause_clock += now - self->now;
  self->now = now;
}

static void
send_span (WeftGhcLives *self, Life *life, WeftSpanFlags flags, WeftGhcCause cause)
{
  const Life *waker = look_up (self, cause.thread);
  gboolean has_track = cause.thread != 0 && waker != NULL && waker->track != WEFT_UNDECLARED;
  char name[WEFT_GHC_NUMBERED_NAME_SIZE];
  WeftLink link = { .stack = cause.stack,
                    .waker_track = has_track ? (int) waker->track : -1,
                    .waker_stack = -1,
                    .waker = has_track ? NULL : cause.waker };
  Part part = life->waiting_link.data != NULL && self->is_paused ? PAUSED : life->part;

  if (!has_track && cause.thread != 0 && cause.waker == NULL)
    link.waker = _weft_ghc_name_by_number (cause.thread, name);
  if (life->track == WEFT_UNDECLARED)
    life->track = _weft_timeline_add_track (
        self->program->timeline, _weft_ghc_program_get_process (self->program),
        WEFT_TRACK_KIND_GREEN_THREAD, (int) life->thread,
        _weft_ghc_names_get_thread (self->program->names, life->thread));
  _weft_timeline_add_linked_span (
      self->program->timeline, life->track,
      (WeftSpan){ .begin = life->since,
                  .end = self->now,
                  .kind = parts[part].kind,
                  .flags = flags,
                  .name = parts[part].name,
                  .detail = parts[part].reason != NULL ? parts[part].reason : "" },
      link);
}

/* Adds the time since @life was last settled. A thread that could run is stopped for GC during a
 * pause. */
static inline void
add_present_part (const WeftGhcLives *self, const Life *life, WeftGhcTimes *times)
{
  guint64 paused = life->part == RUNNABLE ? self->pause_clock - life->pause_clock : 0;

  times->parts[life->part] += self->now - life->since - paused;
  times->parts[PAUSED] += paused;
}

/* Books the time up to now. */
static void
settle (WeftGhcLives *self, Life *life, WeftSpanFlags flags)
{
  WeftGhcCause cause = life->waits.present != 0 || life->waits.outcome != NULL
                           ? _weft_ghc_waits_end (&life->waits, self->now - life->since)
                           : WEFT_GHC_NO_CAUSE;

  if (self->has_tracks && life->is_wanted && self->now > life->since &&
      _weft_ghc_program_shows_thread (self->program, life->thread))
    send_span (self, life, flags, cause);
  add_present_part (self, life, &life->times);
  life->since = self->now;
  life->pause_clock = self->pause_clock;
}

static void
set_waiting (WeftGhcLives *self, Life *life, gboolean is_waiting)
{
  if (life->waiting_link.data != NULL)
    g_queue_unlink (&self->waiting, &life->waiting_link);
  life->waiting_link.data = is_waiting ? life : NULL;
  life->n_pauses = 0;
  if (is_waiting)
    g_queue_push_tail_link (&self->waiting, &life->waiting_link);
}

static void
enter (WeftGhcLives *self, Life *life, Part part)
{
  if (life == self->requester)
    {
      self->requester_part = part;
      return;
    }
  if (part == life->part)
    return;
  settle (self, life, WEFT_SPAN_FLAGS_NONE);
  life->part = part;
  if (self->has_tracks)
    set_waiting (self, life, part == RUNNABLE);
}

static inline Life *
find (WeftGhcLives *self, guint64 time, guint32 thread)
{
  advance (self, time);
  return look_up (self, thread);
}

/* A log that was started late has threads that it never saw created. */
static Life *
require (WeftGhcLives *self, guint64 time, guint32 thread)
{
  static const WeftGhcTimes no_times;
  Life *life = find (self, time, thread);

  if (life == NULL)
    {
      life = make_room (self, thread);
      life->thread = thread;
      life->track = WEFT_UNDECLARED;
      life->part = RUNNABLE;
      life->is_in_call = FALSE;
      life->begin = life->since = self->now;
      life->pause_clock = self->pause_clock;
      life->times = no_times;
      life->is_wanted = self->wants_all;
      set_waiting (self, life, self->has_tracks);
    }
  return life;
}

void
_weft_ghc_times_describe (const WeftGhcTimes *self, WeftLifetime *lifetime)
{
  for (Part part = 0; part < N_PARTS; part++)
    if (self->parts[part] > 0)
      weft_lifetime_add_part (lifetime, parts[part].kind, parts[part].reason, self->parts[part]);
}

/* The thread's life up to @time, which is all zeros if it is not known. */
WeftGhcTimes
_weft_ghc_lives_get_times (WeftGhcLives *self, guint64 time, guint32 thread)
{
  const Life *life = find (self, time, thread);
  WeftGhcTimes times = { 0 };

  if (life != NULL)
    {
      times = life->times;
      add_present_part (self, life, &times);
    }
  return times;
}

/* It may be NULL. */
WeftGhcWaitMark *
_weft_ghc_lives_mark_waits (WeftGhcLives *self, guint64 time, guint32 thread)
{
  Life *life = find (self, time, thread);

  if (life == NULL)
    return NULL;
  return _weft_ghc_waits_mark (&life->waits, life->part >= IN_KERNEL ? self->now - life->since : 0);
}

void
_weft_ghc_lives_describe_waits (WeftGhcLives *self, guint32 thread, const WeftGhcWaitMark *since,
                                WeftLifetime *lifetime)
{
  const Life *life = look_up (self, thread);

  if (life != NULL)
    _weft_ghc_waits_describe (&life->waits, since, lifetime);
}

static void
end_life (WeftGhcLives *self, Life *life, WeftSpanFlags flags)
{
  g_autoptr (WeftLifetime) lifetime = NULL;

  settle (self, life, flags);
  set_waiting (self, life, FALSE);
  if (!(self->program->timeline->flags & WEFT_SINK_FLAGS_LIFETIMES) || !life->is_wanted ||
      life->since == life->begin || !_weft_ghc_program_shows_thread (self->program, life->thread))
    return;
  if (self->crowd != NULL &&
      _weft_ghc_names_get_label (self->program->names, life->thread) == NULL &&
      _weft_ghc_crowd_admit (self->crowd, life->since - life->begin, &life->times, &life->waits))
    return;
  lifetime = weft_lifetime_new (life->thread,
                                _weft_ghc_names_get_thread (self->program->names, life->thread),
                                life->begin, life->since);
  _weft_ghc_times_describe (&life->times, lifetime);
  _weft_ghc_waits_describe (&life->waits, NULL, lifetime);
  weft_lifetime_set_runtime (
      lifetime, _weft_ghc_names_is_runtime_thread (self->program->names, life->thread));
  WEFT_TIMELINE_SEND (self->program->timeline, add_lifetime,
                      _weft_ghc_program_get_process (self->program), lifetime);
}

void
_weft_ghc_lives_create (WeftGhcLives *self, guint64 time, guint32 thread)
{
  require (self, time, thread);
}

/* @tid is -1 if the kernel thread is not known. */
void
_weft_ghc_lives_run (WeftGhcLives *self, const WeftGhcRun *run, int tid)
{
  Life *life = require (self, run->since, run->thread);

  life->is_wanted = life->is_wanted || passes (self, (int) run->cap, tid);
  life->is_in_call = FALSE;
  if (life == self->requester)
    self->requester = NULL;
  enter (self, life, RUNNING);
}

static void
explain (WeftGhcLives *self, Life *life, WeftGhcCause cause)
{
  _weft_ghc_waits_explain (&life->waits, self->program->names, parts[life->part].reason, cause);
}

/* @run is that of the capability that has logged the wake-up. Without threads, the scheduler itself
 * ends delays and waits for input. */
void
_weft_ghc_lives_wake (WeftGhcLives *self, guint64 time, guint32 thread, const WeftGhcRun *run)
{
  Life *life = find (self, time, thread);

  if (life == NULL || life->part < ON_MVAR)
    return;
  explain (self, life,
           (WeftGhcCause){ run->is_running ? run->thread : 0,
                           life->part == ON_DELAY ? "timer" : NULL, -1 });
  enter (self, life, RUNNABLE);
}

/* For a thread whose kernel thread is asleep. */
void
_weft_ghc_lives_explain_sleep (WeftGhcLives *self, guint32 thread, const char *waker, int stack)
{
  Life *life = look_up (self, thread);

  if (life != NULL && (life->part == IN_KERNEL || life->part == IN_FOREIGN_CALL))
    explain (self, life, (WeftGhcCause){ 0, waker, stack });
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
_weft_ghc_lives_stop (WeftGhcLives *self, const WeftGhcStop *stop, gboolean is_followed)
{
  Life *life = require (self, stop->time, stop->thread);
  guint status = stop->status;

  life->is_in_call = status == WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL;
  if (status == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    {
      if (life == self->requester)
        self->requester = NULL;
      end_life (self, life, WEFT_SPAN_FLAGS_NONE);
      forget (self, life);
    }
  else if (!life->is_in_call || !is_followed)
    {
      enter (self, life, get_part_after (status));
      if (life->part == ON_BLACK_HOLE)
        explain (self, life, (WeftGhcCause){ stop->info, NULL, -1 });
    }
}

/* For a thread that is running or in a foreign call. */
void
_weft_ghc_lives_follow_kernel (WeftGhcLives *self, guint64 time, guint32 thread, WeftSpanKind state)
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
release_requester (WeftGhcLives *self)
{
  Life *life = g_steal_pointer (&self->requester);

  if (life != NULL)
    enter (self, life, self->requester_part);
}

/* A thread in performGC is in a foreign call, but is stopped for GC like the others. */
void
_weft_ghc_lives_set_requester (WeftGhcLives *self, guint32 thread)
{
  Life *life = look_up (self, thread);

  if (life == NULL || life == self->requester || !life->is_in_call)
    return;
  release_requester (self);
  self->requester_part = life->part;
  enter (self, life, RUNNABLE);
  self->requester = life;
}

void
_weft_ghc_lives_set_paused (WeftGhcLives *self, guint64 time, gboolean is_paused)
{
  advance (self, time);
  release_requester (self);
  for (GList *link = self->waiting.head, *next; link != NULL; link = next)
    {
      Life *life = link->data;

      next = link->next;
      settle (self, life, WEFT_SPAN_FLAGS_NONE);
      if (!is_paused && ++life->n_pauses == MAX_PAUSES_IN_A_WAIT)
        set_waiting (self, life, FALSE);
    }
  self->is_paused = is_paused;
}

static int
compare_lives (gconstpointer a, gconstpointer b)
{
  return ((const Life *) a)->thread < ((const Life *) b)->thread ? -1 : 1;
}

void
_weft_ghc_lives_finish (WeftGhcLives *self, guint64 time)
{
  g_autoptr (GList) lives = g_hash_table_get_values (self->older);
  g_autoptr (WeftLifetime) crowd = NULL;

  advance (self, time);
  for (guint i = 0; i < N_RECENT; i++)
    if (self->recent[i] != NULL)
      lives = g_list_prepend (lives, self->recent[i]);
  lives = g_list_sort (lives, compare_lives);
  for (GList *item = lives; item != NULL; item = item->next)
    end_life (self, item->data, WEFT_SPAN_FLAGS_UNFINISHED);
  crowd = self->crowd != NULL ? _weft_ghc_crowd_describe (self->crowd) : NULL;
  if (crowd != NULL)
    WEFT_TIMELINE_SEND (self->program->timeline, add_lifetime,
                        _weft_ghc_program_get_process (self->program), crowd);
}

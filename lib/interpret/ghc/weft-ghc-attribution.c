/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-ghc-attribution-private.h"

/* How long a call may wait for its capability, at the runtime's default. */
#define TIME_SLICE 20000000
#define N_CACHED_THREADS 64

typedef struct
{
  guint32 thread;
  guint version; /* of the names */
  guint frame;
} ThreadFrame;

struct _WeftGhcAttribution
{
  WeftGhcProgram *program;
  WeftGhcCollections *collections;
  const WeftGhcPause *pause;
  guint frames[WEFT_GHC_WORK_THREAD]; /* plus one */
  ThreadFrame thread_frames[N_CACHED_THREADS];

  /* Only in a join. */
  WeftGhcTasks *tasks;
  WeftGhcEvidence *evidence;
  WeftGhcLives *lives;    /* may be NULL */
  GHashTable *collectors; /* the tids of the nonmoving collector */
  guint64 n_samples;
  guint64 n_uncovered; /* samples in Haskell code whose thread the log cannot tell */
};

WeftGhcAttribution *
_weft_ghc_attribution_new (WeftGhcProgram *program, WeftGhcCollections *collections)
{
  WeftGhcAttribution *self = g_new (WeftGhcAttribution, 1);

  *self = (WeftGhcAttribution){ .program = program,
                                .collections = collections,
                                .pause = _weft_ghc_collections_get_pause (collections),
                                .collectors = g_hash_table_new (NULL, NULL) };
  return self;
}

void
_weft_ghc_attribution_free (WeftGhcAttribution *self)
{
  g_hash_table_unref (self->collectors);
  g_free (self);
}

/* Needed before a kernel thread can be asked about. */
void
_weft_ghc_attribution_join (WeftGhcAttribution *self, WeftGhcTasks *tasks,
                            WeftGhcEvidence *evidence, WeftGhcLives *lives)
{
  self->tasks = tasks;
  self->evidence = evidence;
  self->lives = lives;
}

static guint
add_frame (WeftGhcAttribution *self, const char *name, WeftGhcWork work)
{
  WeftFrame *frame = weft_frame_new (WEFT_FRAME_KIND_ACTIVITY, name, NULL, NULL, NULL, 0);

  weft_frame_set_category (frame, work == WEFT_GHC_WORK_RUNTIME ? WEFT_FRAME_CATEGORY_RUNTIME
                                  : work >= WEFT_GHC_WORK_UNKNOWN_THREAD
                                      ? WEFT_FRAME_CATEGORY_HASKELL
                                      : WEFT_FRAME_CATEGORY_GC);
  return _weft_frame_table_take (&self->program->timeline->frames, frame);
}

static guint
get_thread_frame (WeftGhcAttribution *self, guint32 thread)
{
  WeftGhcNames *names = self->program->names;
  ThreadFrame *cached = &self->thread_frames[thread % N_CACHED_THREADS];
  guint version = _weft_ghc_names_get_version (names);

  if (cached->thread != thread || cached->version != version)
    *cached = (ThreadFrame){ thread, version,
                             add_frame (self, _weft_ghc_names_get_thread (names, thread),
                                        WEFT_GHC_WORK_THREAD) };
  return cached->frame;
}

/* The root frame of a sample. */
guint
_weft_ghc_attribution_get_frame (WeftGhcAttribution *self, WeftGhcActivity activity)
{
  static const char *const names[] = { "runtime", "GC", "GC sync", "GC", "thread ?" };

  if (activity.work == WEFT_GHC_WORK_THREAD)
    return get_thread_frame (self, activity.thread);
  if (self->frames[activity.work] == 0)
    self->frames[activity.work] = add_frame (self, names[activity.work], activity.work) + 1;
  return self->frames[activity.work] - 1;
}

static WeftGhcWork
get_phase (const WeftGhcAttribution *self)
{
  return self->pause->is_on && self->pause->is_syncing ? WEFT_GHC_WORK_GC_SYNC : WEFT_GHC_WORK_GC;
}

static WeftGhcWork
get_work_between_runs (WeftGhcAttribution *self, guint cap)
{
  return _weft_ghc_collections_takes_part (self->collections, cap) ? get_phase (self)
                                                                   : WEFT_GHC_WORK_RUNTIME;
}

/* For a sample that is known to be of the capability's own work. */
WeftGhcActivity
_weft_ghc_attribution_find_for_run (WeftGhcAttribution *self, const WeftGhcRun *run)
{
  return (WeftGhcActivity){ run->is_running ? WEFT_GHC_WORK_THREAD
                                            : get_work_between_runs (self, run->cap),
                            run->thread, (int) run->cap };
}

/* Where the log is silent, only the code itself can speak. */
static WeftGhcWork
get_work_by_code (WeftGhcAttribution *self, WeftCode code)
{
  self->n_uncovered += code == WEFT_CODE_HASKELL;
  return code == WEFT_CODE_HASKELL     ? WEFT_GHC_WORK_UNKNOWN_THREAD
         : code == WEFT_CODE_COLLECTOR ? WEFT_GHC_WORK_GC
                                       : WEFT_GHC_WORK_RUNTIME;
}

/* performGC is a foreign call that leads a collection. Which of the calls it is, the log does not
 * say, so a sample that spins or collects overrules the guess. */
static gboolean
collects_from_call (WeftGhcAttribution *self, WeftGhcTask *task, WeftCode code)
{
  const WeftGhcPause *pause = self->pause;

  if (!pause->is_on)
    return FALSE;
  if (code == WEFT_CODE_COLLECTOR ||
      (code == WEFT_CODE_WAIT && task->cap->number == pause->leader && pause->is_syncing &&
       !task->cap->run->has_overflowed && task->call_time + TIME_SLICE > pause->start))
    {
      _weft_ghc_tasks_set_requester (self->tasks, task);
      if (self->lives != NULL)
        _weft_ghc_lives_set_requester (self->lives, _weft_ghc_task_get_caller (task));
    }
  return task == _weft_ghc_tasks_get_requester (self->tasks);
}

static gboolean
is_in_call (WeftGhcAttribution *self, const WeftGhcTask *task)
{
  return task->calls->len > 0 &&
         !(task->cap->holder == task &&
           _weft_ghc_collections_takes_part (self->collections, task->cap->number));
}

/* The nonmoving collector has a kernel thread that is no task, and does nothing else. */
static gboolean
is_concurrent_collector (WeftGhcAttribution *self, const WeftGhcTask *task, int tid, WeftCode code)
{
  if (task == NULL && code == WEFT_CODE_CONCURRENT_COLLECTOR &&
      g_hash_table_size (self->program->strand->survey->tasks) > 0)
    g_hash_table_add (self->collectors, GINT_TO_POINTER (tid));
  return code == WEFT_CODE_CONCURRENT_COLLECTOR ||
         (task == NULL && g_hash_table_contains (self->collectors, GINT_TO_POINTER (tid)));
}

WeftGhcActivity
_weft_ghc_attribution_find (WeftGhcAttribution *self, int tid, guint64 time, WeftCode code)
{
  gboolean runs_thread;
  WeftGhcTask *task =
      _weft_ghc_evidence_weigh_sample (self->evidence, tid, time, code, &runs_thread);
  int cap =
      task != NULL && task->cap->number != WEFT_EVENTLOG_NO_CAP ? (int) task->cap->number : -1;

  self->n_samples++;
  if (is_concurrent_collector (self, task, tid, code))
    return (WeftGhcActivity){ WEFT_GHC_WORK_CONCURRENT_GC, 0, cap };
  if (task == NULL || time > task->cap->known_until)
    return (WeftGhcActivity){ get_work_by_code (self, code), 0, cap };
  if (runs_thread)
    return (WeftGhcActivity){ WEFT_GHC_WORK_THREAD, task->cap->run->thread, cap };
  if (!is_in_call (self, task))
    return (WeftGhcActivity){ get_work_between_runs (self, task->cap->number), 0, cap };
  if (collects_from_call (self, task, code))
    return (WeftGhcActivity){ get_phase (self), 0, cap };
  return (WeftGhcActivity){ task->is_call_doubtful ? WEFT_GHC_WORK_UNKNOWN_THREAD
                                                   : WEFT_GHC_WORK_THREAD,
                            _weft_ghc_task_get_caller (task), cap };
}

void
_weft_ghc_attribution_finish (WeftGhcAttribution *self)
{
  const WeftStrand *log = self->program->strand;
  WeftJob *job = self->program->timeline->job;
  const char *name = weft_input_get_name (log->input);
  g_autofree char *uncovered = NULL;

  if (self->tasks == NULL)
    return;
  if (g_hash_table_size (log->survey->tasks) == 0 && _weft_ghc_tasks_saw_calls (self->tasks))
    _weft_job_take_notice (
        job, "unknown-tasks", 0,
        g_strdup_printf (_ ("%s: the log does not name its kernel threads, so samples in foreign "
                            "calls may show as “runtime”, and the calls count as blocked"),
                         name),
        _ ("Let the program exit, or end it with Ctrl-C."));
  uncovered = g_strdup_printf (
      _ ("%s: samples in Haskell code that the log does not cover, shown as “thread ?”"), name);
  _weft_job_add_sample_notice (
      job, "unknown-threads", self->n_uncovered, self->n_samples, uncovered,
      _ ("Run with +RTS -l, which logs the scheduler's events, and let the program exit."));
}

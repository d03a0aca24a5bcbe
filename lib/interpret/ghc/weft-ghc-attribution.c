/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-ghc-tasks-private.h"

/* For whom a kernel thread of a Haskell program works at the present moment. */

/* A wrong guess at a task is mended after so many samples in a row against it. */
#define MAX_DOUBTS 2
#define MAX_STRAYS 3
/* How long a capability takes to pass between tasks, at the least. */
#define HANDOVER_TIME 3000
/* How long a call may wait for its capability, at the runtime's default. */
#define TIME_SLICE 20000000

typedef enum
{
  RUNTIME,
  GC,
  GC_SYNC,
  UNKNOWN_THREAD
} Activity;

static guint
add_frame (WeftGhc *self, const char *name)
{
  return _weft_frame_table_take (
      &self->timeline->frames,
      weft_frame_new (WEFT_FRAME_KIND_ACTIVITY, name, NULL, NULL, NULL, 0));
}

static guint
get_frame (WeftGhc *self, Activity activity)
{
  static const char *const names[] = { "runtime", "GC", "GC sync", "thread ?" };
  guint *frame = &self->tasks->frames[activity];

  if (*frame == 0)
    *frame = add_frame (self, names[activity]) + 1;
  return *frame - 1;
}

static guint
get_thread_frame (WeftGhc *self, WeftGhcTask *task, guint32 thread)
{
  if (task->named_thread != thread || task->named_version != self->names->version)
    {
      task->named_thread = thread;
      task->named_version = self->names->version;
      task->name_frame = add_frame (self, _weft_ghc_name_thread (self, thread));
    }
  return task->name_frame;
}

static Activity
get_phase (WeftGhc *self)
{
  return self->pause.leader != NULL && self->pause.leader->is_syncing ? GC_SYNC : GC;
}

/* The root frame for a sample that is known to be of the capability's own work. */
guint
_weft_ghc_attribute_to_cap (WeftGhc *self, WeftGhcCap *cap)
{
  if (cap->is_running)
    return add_frame (self, _weft_ghc_name_thread (self, cap->thread));
  return get_frame (self, cap->is_syncing || cap->is_collecting ? get_phase (self) : RUNTIME);
}

/* Where the log is silent, only the code itself can speak. */
static guint
attribute_by_code (WeftGhc *self, WeftCode code)
{
  self->tasks->n_uncovered += code == WEFT_CODE_HASKELL;
  return get_frame (self, code == WEFT_CODE_HASKELL     ? UNKNOWN_THREAD
                          : code == WEFT_CODE_COLLECTOR ? GC
                                                        : RUNTIME);
}

static WeftGhcTask *
find_task (WeftGhc *self, int tid, WeftCode code)
{
  WeftGhcTask *task = g_hash_table_lookup (self->tasks->by_tid, GINT_TO_POINTER (tid));
  guint guess;

  if (task != NULL || code != WEFT_CODE_HASKELL ||
      g_hash_table_contains (self->strand->survey->tasks, GINT_TO_POINTER (tid)))
    return task;
  guess =
      GPOINTER_TO_UINT (g_hash_table_lookup (self->strand->pairing.caps, GINT_TO_POINTER (tid)));
  return guess > 0 ? _weft_ghc_tasks_add_spare (self, _weft_ghc_get_cap (self, guess - 1), tid)
                   : NULL;
}

static gboolean
is_surely_running (WeftGhc *self, const WeftGhcCap *cap, guint64 time)
{
  return cap->is_running &&
         time - cap->running_since >= self->strand->pairing.error + HANDOVER_TIME;
}

/* Only a capability's holder runs Haskell code. Returns whether the sample shows, beyond the
 * clocks' error, that @task is the holder although another was thought to be. */
static gboolean
doubt (WeftGhc *self, WeftGhcTask *task, guint64 time)
{
  WeftGhcCap *cap = task->cap;
  guint patience;

  if (cap->holder == task)
    task->n_doubts = 0;
  if (cap->holder == task || !is_surely_running (self, cap, time))
    return FALSE;
  if (cap->holder == NULL)
    return TRUE;
  /* If both are busy, the task may rather be with another capability. */
  patience = cap->holder->sample_time < task->stray_time ? MAX_DOUBTS : 2 * MAX_STRAYS;
  if (++task->n_doubts >= patience || cap->holder->tid == WEFT_NO_TID)
    _weft_ghc_tasks_swap (self, task, cap->holder);
  return TRUE;
}

/* The one running capability whose holder has had no sample since @since, or NULL. */
static WeftGhcCap *
find_silent_cap (WeftGhc *self, guint64 since, guint64 time)
{
  WeftGhcCap *silent = NULL;

  for (guint i = 0; i < self->caps->len; i++)
    {
      WeftGhcCap *cap = self->caps->pdata[i];

      if (cap == NULL || !is_surely_running (self, cap, time) || cap->holder == NULL ||
          cap->holder->sample_time >= since)
        continue;
      if (silent != NULL)
        return NULL;
      silent = cap;
    }
  return silent;
}

/* A task that keeps running Haskell code that it is not thought to run holds the capability whose
 * supposed holder is silent. Returns the task that stands for its kernel thread from now on. */
static WeftGhcTask *
relocate (WeftGhc *self, WeftGhcTask *task, guint64 time)
{
  WeftGhcCap *cap;

  if (task->cap->is_running && task->cap->holder == task)
    {
      task->n_strays = 0;
      return task;
    }
  if (task->n_strays++ == 0)
    task->stray_time = time;
  if (task->n_strays < MAX_STRAYS)
    return task;
  task->n_strays = 0;
  cap = find_silent_cap (self, task->stray_time, time);
  if (cap == NULL || task->id == 0)
    return task;
  _weft_ghc_tasks_swap (self, task, cap->holder);
  return cap->holder;
}

/* performGC is a foreign call that leads a collection. Which of the calls it is, the log does not
 * say, so a sample that spins or collects overrules the guess. */
static gboolean
collects_from_call (WeftGhc *self, WeftGhcTask *task, WeftCode code)
{
  const WeftGhcCap *leader = self->pause.leader;

  if (leader == NULL)
    return FALSE;
  if (code == WEFT_CODE_COLLECTOR ||
      (code == WEFT_CODE_WAIT && task->cap == leader && leader->is_syncing &&
       !leader->has_overflowed && task->call_time + TIME_SLICE > self->pause.start))
    {
      self->tasks->requester = task;
      if (self->lives != NULL)
        _weft_ghc_lives_set_requester (self, _weft_ghc_task_get_caller (task));
    }
  return task == self->tasks->requester;
}

/* The root frame of a sample. @cap_number becomes the capability that the thread is with, or -1. */
guint
_weft_ghc_attribute (WeftGhc *self, int tid, guint64 time, WeftCode code, int *cap_number)
{
  WeftGhcTask *task = find_task (self, tid, code);
  WeftGhcCap *cap;

  *cap_number = task != NULL ? task->cap->number : -1;
  if (code == WEFT_CODE_CONCURRENT_COLLECTOR)
    return get_frame (self, GC);
  if (task == NULL || time > task->cap->known_until)
    return attribute_by_code (self, code);
  task->sample_time = time;
  if (code == WEFT_CODE_HASKELL)
    task = relocate (self, task, time);
  cap = task->cap;
  *cap_number = cap->number;
  if ((code == WEFT_CODE_HASKELL && doubt (self, task, time)) ||
      (cap->holder == task && cap->is_running))
    return get_thread_frame (self, task, cap->thread);
  if (task->calls->len > 0 && !(cap->holder == task && (cap->is_syncing || cap->is_collecting)))
    return collects_from_call (self, task, code)
               ? get_frame (self, get_phase (self))
               : get_thread_frame (self, task, _weft_ghc_task_get_caller (task));
  return get_frame (self, cap->is_syncing || cap->is_collecting ? get_phase (self) : RUNTIME);
}

void
_weft_ghc_set_kernel_state (WeftGhc *self, int tid, guint64 time, WeftSpanKind state)
{
  WeftGhcTask *task = g_hash_table_lookup (self->tasks->by_tid, GINT_TO_POINTER (tid));

  self->knows_kernel_states = TRUE;
  if (task == NULL)
    return;
  task->kernel_state = state;
  if (self->lives == NULL || time > task->cap->known_until || self->strand->batch == NULL)
    return;
  if (task->cap->holder == task && task->cap->is_running)
    _weft_ghc_lives_follow_kernel (self, time, task->cap->thread, state);
  else if (task->calls->len > 0)
    _weft_ghc_lives_follow_kernel (self, time, _weft_ghc_task_get_caller (task), state);
}

void
_weft_ghc_report_attribution (WeftGhc *self)
{
  guint64 count = self->tasks->n_uncovered;

  if (g_hash_table_size (self->strand->survey->tasks) == 0 && self->tasks->last_caller != NULL)
    _weft_job_take_notice (
        self->timeline->job, "unknown-tasks", 0,
        g_strdup_printf (_ ("%s: the log does not name its kernel threads, so samples in foreign "
                            "calls may show as “runtime”, and the calls count as blocked"),
                         weft_input_get_name (self->strand->input)),
        _ ("Let the program exit, or end it with Ctrl-C."));
  if (count > 0)
    _weft_job_take_notice (
        self->timeline->job, "unknown-threads", count,
        g_strdup_printf (_ ("%s: samples in Haskell code that the log does not cover, shown as "
                            "“thread ?”: %llu"),
                         weft_input_get_name (self->strand->input), (unsigned long long) count),
        _ ("Run with +RTS -l, which logs the scheduler's events, and let the program exit."));
}

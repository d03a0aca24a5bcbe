/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-evidence-private.h"

/* A wrong guess at a task is mended after so many samples in a row against it. */
#define MAX_DOUBTS 2
#define MAX_STRAYS 3
/* How long a capability takes to pass between tasks, at the least. */
#define HANDOVER_TIME 3000
/* On a busy machine, the clocks may be further apart than is likely. One switch that is taken to be
 * on the wrong side of an event would give two tasks each other's part. */
#define LEAST_ERROR_OF_A_SWITCH 15000

struct _WeftGhcEvidence
{
  WeftGhcProgram *program;
  WeftGhcTasks *tasks;
  WeftGhcLives *lives; /* may be NULL */
  guint64 error;       /* between the two clocks */
  guint64 switch_error;
  gboolean has_switches;
};

WeftGhcEvidence *
_weft_ghc_evidence_new (WeftGhcProgram *program, WeftGhcTasks *tasks, WeftGhcLives *lives)
{
  WeftGhcEvidence *self = g_new (WeftGhcEvidence, 1);

  *self = (WeftGhcEvidence){ .program = program,
                             .tasks = tasks,
                             .lives = lives,
                             .error = program->strand->pairing.error,
                             .switch_error =
                                 MAX (program->strand->pairing.error, LEAST_ERROR_OF_A_SWITCH) };
  return self;
}

void
_weft_ghc_evidence_free (WeftGhcEvidence *self)
{
  g_free (self);
}

/* A task logs its own creation, so it runs until a switch says otherwise. */
static WeftSpanKind
get_state (const WeftGhcTask *task)
{
  return task->kernel.state != 0 ? task->kernel.state : WEFT_SPAN_KIND_RUNNING;
}

static void
tell_life (WeftGhcEvidence *self, guint64 time, guint32 thread, WeftSpanKind state)
{
  if (self->lives != NULL && self->has_switches)
    _weft_ghc_lives_follow_kernel (self->lives, time, thread, state);
}

static gboolean
is_call_followed (const WeftGhcEvidence *self, const WeftGhcTask *task)
{
  return !task->is_call_doubtful && _weft_ghc_tasks_is_certain (self->tasks, task);
}

/* A call whose kernel thread is not known counts as blocked, as it does without switches. */
static void
tell_caller (WeftGhcEvidence *self, const WeftGhcTask *task, guint64 time)
{
  if (task->calls->len > 0)
    tell_life (self, time, _weft_ghc_task_get_caller (task),
               is_call_followed (self, task) ? get_state (task) : WEFT_SPAN_KIND_BLOCKED);
}

static void
tell_state (WeftGhcEvidence *self, const WeftGhcTask *task, guint64 time)
{
  if (_weft_ghc_task_runs_thread (task))
    tell_life (self, time, task->cap->run->thread, get_state (task));
  else
    tell_caller (self, task, time);
}

static void
swap (WeftGhcEvidence *self, WeftGhcTask *a, WeftGhcTask *b, guint64 time)
{
  _weft_ghc_tasks_swap (self->tasks, a, b);
  tell_state (self, a, time);
  tell_state (self, b, time);
}

/* Whether it has been off its processor ever since before @time, beyond the clocks' error. */
static gboolean
has_slept_since (const WeftGhcEvidence *self, const WeftGhcTask *task, guint64 time)
{
  return get_state (task) != WEFT_SPAN_KIND_RUNNING &&
         task->kernel.state_since + self->switch_error < time;
}

/* One that is thought to be in no call is likelier, and then the one that woke last. */
static gboolean
is_likelier (const WeftGhcTask *task, const WeftGhcTask *other)
{
  if ((task->calls->len == 0) != (other->calls->len == 0))
    return task->calls->len == 0;
  return task->kernel.state_since > other->kernel.state_since;
}

/* A task that is on a processor, and has no thread to show for it. Returns NULL for none. */
static WeftGhcTask *
find_stand_in (const WeftGhcEvidence *self, guint64 run_start)
{
  g_autoptr (GList) tasks = _weft_ghc_tasks_list (self->tasks);
  WeftGhcTask *best = NULL;

  for (GList *item = tasks; item != NULL; item = item->next)
    {
      WeftGhcTask *task = item->data;

      if (get_state (task) == WEFT_SPAN_KIND_RUNNING && !_weft_ghc_task_runs_thread (task) &&
          task->kernel.birth <= run_start && (best == NULL || is_likelier (task, best)))
        best = task;
    }
  return best;
}

/* The holder has logged the start of the run, so it cannot have slept through it. */
static void
check_holder (WeftGhcEvidence *self, WeftGhcTask *holder, guint64 time)
{
  guint64 run_start = holder->cap->run->since;
  WeftGhcTask *stand_in;

  if (!has_slept_since (self, holder, run_start) || time + HANDOVER_TIME <= run_start + self->error)
    return;
  stand_in = find_stand_in (self, run_start);
  if (stand_in != NULL)
    swap (self, holder, stand_in, time);
}

/* While a task runs a call back into Haskell, the thread that called out waits for it. */
void
_weft_ghc_evidence_weigh_run (WeftGhcEvidence *self, WeftGhcTask *holder)
{
  guint64 time = holder->cap->run->since;

  check_holder (self, holder, time);
  if (holder->calls->len > 0)
    tell_life (self, time, _weft_ghc_task_get_caller (holder), WEFT_SPAN_KIND_BLOCKED);
}

/* For a run that is about to end. Returns whether, in a foreign call, the kernel's switches will
 * tell what becomes of the thread. */
gboolean
_weft_ghc_evidence_weigh_stop (WeftGhcEvidence *self, guint cap, const WeftGhcStop *stop)
{
  WeftGhcTask *holder = _weft_ghc_tasks_get_cap (self->tasks, cap)->holder;
  guint64 time = stop->time;

  if (holder == NULL)
    return FALSE;
  check_holder (self, holder, time);
  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    tell_caller (self, holder, time);
  if (stop->status != WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL)
    return FALSE;
  holder->is_call_doubtful = has_slept_since (self, holder, holder->cap->run->since) &&
                             time + HANDOVER_TIME > holder->cap->run->since + self->error;
  return self->has_switches && is_call_followed (self, holder) &&
         get_state (holder) == WEFT_SPAN_KIND_RUNNING;
}

/* For a task that is about to be deleted. None ends inside a foreign call, so another has made that
 * call, and no switch is going to tell of it any more. */
void
_weft_ghc_evidence_weigh_deletion (WeftGhcEvidence *self, guint64 id, guint64 time)
{
  WeftGhcTask *task = _weft_ghc_tasks_find_by_id (self->tasks, id);

  if (task == NULL)
    return;
  task->is_call_doubtful = TRUE;
  tell_caller (self, task, time);
}

void
_weft_ghc_evidence_weigh_switch (WeftGhcEvidence *self, int tid, guint64 time, WeftSpanKind state)
{
  WeftGhcTask *task = _weft_ghc_tasks_find (self->tasks, tid);

  self->has_switches = TRUE;
  if (task == NULL)
    return;
  /* No state is that of a kernel thread that has ended. */
  task->kernel.state = state != 0 ? state : WEFT_SPAN_KIND_BLOCKED;
  /* One that has been woken is still off its processor, and now waits for it. */
  if (state == WEFT_SPAN_KIND_RUNNABLE)
    task->kernel.state = WEFT_SPAN_KIND_PREEMPTED;
  else
    task->kernel.state_since = time;
  if (time <= task->cap->known_until && self->program->strand->batch != NULL)
    tell_state (self, task, time);
}

static WeftGhcTask *
find_task (WeftGhcEvidence *self, int tid, WeftCode code)
{
  const WeftStrand *log = self->program->strand;
  WeftGhcTask *task = _weft_ghc_tasks_find (self->tasks, tid);
  guint guess;

  if (task != NULL || code != WEFT_CODE_HASKELL ||
      g_hash_table_contains (log->survey->tasks, GINT_TO_POINTER (tid)))
    return task;
  guess = GPOINTER_TO_UINT (g_hash_table_lookup (log->pairing.caps, GINT_TO_POINTER (tid)));
  return guess > 0 ? _weft_ghc_tasks_add_spare (self->tasks, guess - 1, tid) : NULL;
}

static gboolean
is_surely_running (const WeftGhcEvidence *self, const WeftGhcCap *cap, guint64 time)
{
  return cap->run->is_running && time - cap->run->since >= self->error + HANDOVER_TIME;
}

/* Only a capability's holder runs Haskell code. Returns whether the sample shows, beyond the
 * clocks' error, that @task is the holder although another was thought to be. */
static gboolean
doubt (WeftGhcEvidence *self, WeftGhcTask *task, guint64 time)
{
  WeftGhcTask *holder = task->cap->holder;
  guint patience;

  if (holder == task)
    task->kernel.n_doubts = 0;
  if (holder == task || !is_surely_running (self, task->cap, time))
    return FALSE;
  if (holder == NULL)
    return TRUE;
  /* If both are busy, the task may rather be with another capability. */
  patience = holder->kernel.sample_time < task->kernel.stray_time ? MAX_DOUBTS : 2 * MAX_STRAYS;
  if (++task->kernel.n_doubts >= patience || holder->kernel.tid == WEFT_NO_TID)
    swap (self, task, holder, time);
  return TRUE;
}

/* The one running capability whose holder has had no sample since @since, or NULL. */
static WeftGhcCap *
find_silent_cap (const WeftGhcEvidence *self, guint64 since, guint64 time)
{
  const GPtrArray *caps = _weft_ghc_tasks_get_caps (self->tasks);
  WeftGhcCap *silent = NULL;

  for (guint i = 0; i < caps->len; i++)
    {
      WeftGhcCap *cap = caps->pdata[i];

      if (cap == NULL || !is_surely_running (self, cap, time) || cap->holder == NULL ||
          cap->holder->kernel.sample_time >= since)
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
relocate (WeftGhcEvidence *self, WeftGhcTask *task, guint64 time)
{
  WeftGhcKernelThread *kernel = &task->kernel;
  WeftGhcCap *cap;

  if (_weft_ghc_task_runs_thread (task))
    {
      kernel->n_strays = 0;
      return task;
    }
  if (kernel->n_strays++ == 0)
    kernel->stray_time = time;
  if (kernel->n_strays < MAX_STRAYS)
    return task;
  kernel->n_strays = 0;
  cap = find_silent_cap (self, kernel->stray_time, time);
  if (cap == NULL || kernel->id == 0)
    return task;
  swap (self, task, cap->holder, time);
  return cap->holder;
}

/* Returns the sample's task, or NULL. @runs_thread becomes whether the sample is of the thread that
 * the task's capability runs. */
WeftGhcTask *
_weft_ghc_evidence_weigh_sample (WeftGhcEvidence *self, int tid, guint64 time, WeftCode code,
                                 gboolean *runs_thread)
{
  WeftGhcTask *task = find_task (self, tid, code);

  *runs_thread = FALSE;
  if (task == NULL || time > task->cap->known_until)
    return task;
  task->kernel.sample_time = time;
  if (code == WEFT_CODE_HASKELL)
    task = relocate (self, task, time);
  *runs_thread =
      (code == WEFT_CODE_HASKELL && doubt (self, task, time)) || _weft_ghc_task_runs_thread (task);
  return task;
}

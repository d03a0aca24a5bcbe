/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-tasks-private.h"

/* Which kernel thread holds each capability. The log does not say, but the runtime's rules decide:
 *
 * - A new task holds the capability that it is created on. One that has been left with no worker
 *   gets a worker. Any other task that creates a thread before anything runs there is a call into
 *   Haskell, and that thread is bound to it.
 * - A thread comes back from a safe foreign call on the task that made the call.
 * - A bound thread runs on its own task, wherever it has migrated to.
 * - Any other thread runs on the worker that holds the capability. If none does, the spare worker
 *   that went to sleep last takes it. */

/* Without the log's word, no more tasks are made up than this. */
#define MAX_UNNAMED 1024

static void
task_free (gpointer data)
{
  g_array_unref (((WeftGhcTask *) data)->calls);
  g_free (data);
}

WeftGhcTasks *
_weft_ghc_tasks_new (void)
{
  WeftGhcTasks *self = g_new (WeftGhcTasks, 1);

  *self =
      (WeftGhcTasks){ g_hash_table_new_full (NULL, NULL, task_free, NULL),
                      g_hash_table_new (NULL, NULL), g_hash_table_new (g_int64_hash, g_int64_equal),
                      g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL) };
  return self;
}

void
_weft_ghc_tasks_free (WeftGhcTasks *self)
{
  g_hash_table_unref (self->by_tid);
  g_hash_table_unref (self->by_id);
  g_hash_table_unref (self->bound);
  g_hash_table_unref (self->calling);
  g_hash_table_unref (self->all);
  g_free (self);
}

static void
set_tid (WeftGhcTasks *tasks, WeftGhcTask *task, int tid)
{
  task->tid = tid;
  if (tid != WEFT_NO_TID)
    g_hash_table_insert (tasks->by_tid, GINT_TO_POINTER (tid), task);
}

static WeftGhcTask *
add_task (WeftGhcTasks *tasks, WeftGhcCap *cap, int tid)
{
  WeftGhcTask *task = g_new (WeftGhcTask, 1);

  *task = (WeftGhcTask){ .cap = cap, .calls = g_array_new (FALSE, FALSE, sizeof (guint32)) };
  set_tid (tasks, task, tid);
  g_hash_table_add (tasks->all, task);
  return task;
}

/* For a kernel thread that only samples tell of. */
WeftGhcTask *
_weft_ghc_tasks_add_spare (WeftGhc *self, WeftGhcCap *cap, int tid)
{
  WeftGhcTask *task = add_task (self->tasks, cap, tid);

  task->spare_link.data = task;
  g_queue_push_tail_link (&cap->spare, &task->spare_link);
  return task;
}

static void
set_id (WeftGhcTasks *tasks, WeftGhcTask *task, guint64 id)
{
  task->id = id;
  if (id != 0)
    g_hash_table_replace (tasks->by_id, &task->id, task);
}

/* Samples show that each is the other's kernel thread. The log's ids go with the kernel threads. */
void
_weft_ghc_tasks_swap (WeftGhc *self, WeftGhcTask *a, WeftGhcTask *b)
{
  WeftGhcTask old = *a;

  g_hash_table_remove (self->tasks->by_id, &a->id);
  g_hash_table_remove (self->tasks->by_id, &b->id);
  set_id (self->tasks, a, b->id);
  set_id (self->tasks, b, old.id);
  set_tid (self->tasks, a, b->tid);
  set_tid (self->tasks, b, old.tid);
  a->kernel_state = b->kernel_state;
  b->kernel_state = old.kernel_state;
  a->sample_time = b->sample_time;
  b->sample_time = old.sample_time;
  a->n_doubts = b->n_doubts = a->n_strays = b->n_strays = 0;
}

static void
detach (WeftGhcTask *task)
{
  if (task->spare_link.data != NULL)
    g_queue_unlink (&task->cap->spare, &task->spare_link);
  task->spare_link.data = NULL;
  if (task->cap->holder == task)
    task->cap->holder = NULL;
  if (task->cap->newcomer == task)
    task->cap->newcomer = NULL;
}

static gboolean
is_worker (const WeftGhcTask *task)
{
  return task->n_bound == 0 && task->calls->len == 0;
}

static void
hand_over (WeftGhcCap *cap, WeftGhcTask *task)
{
  WeftGhcTask *old = cap->holder;

  if (old == task)
    return;
  if (old != NULL && is_worker (old))
    {
      old->spare_link.data = old;
      g_queue_push_head_link (&cap->spare, &old->spare_link);
    }
  detach (task);
  cap->holder = task;
  task->cap = cap;
}

static gboolean
has_value (gpointer key, gpointer value, gpointer wanted)
{
  return value == wanted;
}

static void
remove_task (WeftGhc *self, WeftGhcTask *task)
{
  WeftGhcTasks *tasks = self->tasks;

  detach (task);
  if (!is_worker (task))
    {
      g_hash_table_foreach_remove (tasks->bound, has_value, task);
      g_hash_table_foreach_remove (tasks->calling, has_value, task);
    }
  if (tasks->last_caller == task)
    tasks->last_caller = NULL;
  if (tasks->requester == task)
    tasks->requester = NULL;
  if (g_hash_table_lookup (tasks->by_tid, GINT_TO_POINTER (task->tid)) == task)
    g_hash_table_remove (tasks->by_tid, GINT_TO_POINTER (task->tid));
  g_hash_table_remove (tasks->by_id, &task->id);
  g_hash_table_remove (tasks->all, task);
}

void
_weft_ghc_tasks_delete (WeftGhc *self, guint64 id)
{
  WeftGhcTask *task = g_hash_table_lookup (self->tasks->by_id, &id);

  if (task != NULL)
    remove_task (self, task);
}

/* The identifier names the runtime's way, as in "GHC-9.0.2 rts_thr_l". */
static gboolean
has_one_task (WeftGhc *self)
{
  const char *runtime = self->strand->source->facts.runtime;

  return runtime != NULL && strstr (runtime, "_thr") == NULL;
}

static gboolean
lacks_worker (const WeftGhcCap *cap)
{
  return cap->running_since != 0 && cap->spare.length == 0 &&
         (cap->holder == NULL || !is_worker (cap->holder));
}

void
_weft_ghc_tasks_create (WeftGhc *self, const WeftEventlogTaskCreate *event)
{
  WeftGhcCap *cap = _weft_ghc_get_cap (self, event->target_cap);
  WeftGhcTask *task;
  gboolean is_call;

  if (has_one_task (self))
    {
      if (self->tasks->sole == NULL && event->tid != 0)
        self->tasks->sole = add_task (self->tasks, cap, (int) event->tid);
      return;
    }
  _weft_ghc_tasks_delete (self, event->task);
  task = add_task (self->tasks, cap, (int) event->tid);
  set_id (self->tasks, task, event->task);
  is_call = !lacks_worker (cap);
  hand_over (cap, task);
  cap->newcomer = is_call ? task : NULL;
}

void
_weft_ghc_tasks_unbind (WeftGhc *self, guint32 thread)
{
  gpointer task;

  if (g_hash_table_steal_extended (self->tasks->bound, GUINT_TO_POINTER (thread), NULL, &task))
    ((WeftGhcTask *) task)->n_bound--;
}

/* The task that has most lately entered a foreign call from @cap, or else from any. */
static WeftGhcTask *
find_caller (WeftGhc *self, WeftGhcCap *cap)
{
  WeftGhcTask *task =
      g_hash_table_lookup (self->tasks->calling, GUINT_TO_POINTER (cap->last_caller));

  if (task == NULL || task->cap->holder == task)
    task = self->tasks->last_caller;
  return task != NULL && task->calls->len > 0 && task->cap->holder != task ? task : NULL;
}

/* A thread that neither a running thread nor the collector creates is a call into Haskell: from a
 * new task, or back from inside a foreign call. */
void
_weft_ghc_tasks_create_thread (WeftGhc *self, WeftGhcCap *cap, guint32 thread)
{
  WeftGhcTask *task = cap->newcomer != NULL ? cap->newcomer : find_caller (self, cap);

  if (cap->is_running || cap->is_collecting || task == NULL || self->tasks->sole != NULL)
    return;
  _weft_ghc_tasks_unbind (self, thread);
  g_hash_table_insert (self->tasks->bound, GUINT_TO_POINTER (thread), task);
  task->n_bound++;
  cap->newcomer = NULL;
}

static WeftGhcTask *
return_from_call (WeftGhcTasks *tasks, guint32 thread)
{
  gpointer value;
  GArray *calls;

  if (!g_hash_table_steal_extended (tasks->calling, GUINT_TO_POINTER (thread), NULL, &value))
    return NULL;
  calls = ((WeftGhcTask *) value)->calls;
  for (guint i = calls->len; i > 0; i--)
    if (g_array_index (calls, guint32, i - 1) == thread)
      {
        g_array_remove_index (calls, i - 1);
        break;
      }
  return value;
}

static WeftGhcTask *
find_worker (WeftGhc *self, WeftGhcCap *cap)
{
  if (cap->holder != NULL && is_worker (cap->holder))
    return cap->holder;
  if (cap->spare.head != NULL)
    return cap->spare.head->data;
  return self->tasks->n_unnamed++ < MAX_UNNAMED ? add_task (self->tasks, cap, WEFT_NO_TID)
                                                : cap->holder;
}

/* While a task runs a call back into Haskell, the thread that called out waits for it. */
static void
follow_callback (WeftGhc *self, WeftGhcTask *task, guint64 time, WeftSpanKind caller_state)
{
  if (self->lives != NULL && self->knows_kernel_states && task->id != 0 && task->calls->len > 0)
    _weft_ghc_lives_follow_kernel (self, time, _weft_ghc_task_get_caller (task), caller_state);
}

void
_weft_ghc_tasks_run (WeftGhc *self, WeftGhcCap *cap)
{
  WeftGhcTasks *tasks = self->tasks;
  WeftGhcTask *task = return_from_call (tasks, cap->thread);

  if (tasks->sole != NULL)
    task = tasks->sole;
  if (task == NULL)
    task = g_hash_table_lookup (tasks->bound, GUINT_TO_POINTER (cap->thread));
  if (task == NULL)
    task = find_worker (self, cap);
  if (task != NULL)
    follow_callback (self, task, cap->running_since, WEFT_SPAN_KIND_BLOCKED);
  if (task != NULL)
    hand_over (cap, task);
  cap->newcomer = NULL;
}

void
_weft_ghc_tasks_stop (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogStopThread *stop)
{
  WeftGhcTask *task = cap->holder;
  guint32 thread = stop->thread;

  cap->has_overflowed = stop->status == WEFT_EVENTLOG_STOP_STATUS_HEAP_OVERFLOW;
  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    _weft_ghc_tasks_unbind (self, thread);
  /* If the task was a wrong guess, it may be asleep in its call, and stay so. */
  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FINISHED && task != NULL)
    follow_callback (self, task, stop->common.any.record.time,
                     task->kernel_state != 0 ? task->kernel_state : WEFT_SPAN_KIND_RUNNING);
  if (stop->status != WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL || task == NULL)
    return;
  return_from_call (self->tasks, thread);
  g_array_append_val (task->calls, thread);
  task->call_time = stop->common.any.record.time;
  g_hash_table_insert (self->tasks->calling, GUINT_TO_POINTER (thread), task);
  self->tasks->last_caller = task;

  cap->holder = NULL;
}

void
_weft_ghc_tasks_request_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time)
{
  WeftGhcTask *caller = cap->holder == NULL ? find_caller (self, cap) : NULL;

  self->tasks->requester =
      caller != NULL && time - caller->call_time < WEFT_GHC_MAX_REQUEST_DELAY ? caller : NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-tasks-private.h"

/* The log does not say which kernel thread holds a capability, but the runtime's rules decide:
 *
 * - A new task holds the capability that it is created on. One that has been left with no worker
 *   gets a worker. Any other task that creates a thread before anything runs there is a call into
 *   Haskell, and that thread is bound to it. So is a task whose bound thread has just ended, if the
 *   log does not delete it: the child of forkProcess calls into Haskell twice on one task.
 * - A thread comes back from a safe foreign call on the task that made the call.
 * - A bound thread runs on its own task, wherever it has migrated to.
 * - Any other thread runs on the worker that holds the capability. If none does, the spare worker
 *   that went to sleep last takes it. */

/* Without the log's word, no more tasks are made up than this. */
#define MAX_UNNAMED 1024

struct _WeftGhcTasks
{
  WeftGhcProgram *program;
  WeftGhcScheduler *scheduler;
  GPtrArray *caps;
  GHashTable *all;
  GHashTable *by_tid;
  GHashTable *by_id;
  GHashTable *bound;   /* by thread */
  GHashTable *calling; /* by thread */
  WeftGhcTask *sole;   /* in a runtime without threads */
  WeftGhcTask *last_caller;
  WeftGhcTask *requester; /* the task that is thought to lead the pause from inside its call */
  guint n_unnamed;
};

static void
task_free (gpointer data)
{
  g_array_unref (((WeftGhcTask *) data)->calls);
  g_free (data);
}

WeftGhcTasks *
_weft_ghc_tasks_new (WeftGhcProgram *program, WeftGhcScheduler *scheduler)
{
  WeftGhcTasks *self = g_new (WeftGhcTasks, 1);

  *self = (WeftGhcTasks){ .program = program,
                          .scheduler = scheduler,
                          .caps = _weft_ghc_caps_new (),
                          .all = g_hash_table_new_full (NULL, NULL, task_free, NULL),
                          .by_tid = g_hash_table_new (NULL, NULL),
                          .by_id = g_hash_table_new (g_int64_hash, g_int64_equal),
                          .bound = g_hash_table_new (NULL, NULL),
                          .calling = g_hash_table_new (NULL, NULL) };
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
  g_ptr_array_unref (self->caps);
  g_free (self);
}

WeftGhcCap *
_weft_ghc_tasks_get_cap (WeftGhcTasks *self, guint number)
{
  WeftGhcCap *cap = _weft_ghc_caps_reach (self->caps, number, sizeof (WeftGhcCap));
  const WeftStrand *log = self->program->strand;

  if (G_UNLIKELY (cap->run == NULL))
    {
      cap->run = _weft_ghc_scheduler_get_run (self->scheduler, number);
      cap->known_until =
          _weft_clock_map (&log->clock, _weft_log_survey_get_reach (log->survey, number));
    }
  return cap;
}

/* Some of its elements are NULL. */
const GPtrArray *
_weft_ghc_tasks_get_caps (const WeftGhcTasks *self)
{
  return self->caps;
}

/* The tasks whose kernel threads are known. The caller frees the list. */
GList *
_weft_ghc_tasks_list (const WeftGhcTasks *self)
{
  return g_hash_table_get_values (self->by_tid);
}

WeftGhcTask *
_weft_ghc_tasks_find (const WeftGhcTasks *self, int tid)
{
  return g_hash_table_lookup (self->by_tid, GINT_TO_POINTER (tid));
}

WeftGhcTask *
_weft_ghc_tasks_find_by_id (const WeftGhcTasks *self, guint64 id)
{
  return g_hash_table_lookup (self->by_id, &id);
}

/* Whether the log names its kernel thread. One that is only guessed at may be another's. */
gboolean
_weft_ghc_tasks_is_certain (const WeftGhcTasks *self, const WeftGhcTask *task)
{
  return task->kernel.id != 0 || task == self->sole;
}

gboolean
_weft_ghc_tasks_saw_calls (const WeftGhcTasks *self)
{
  return self->last_caller != NULL;
}

WeftGhcTask *
_weft_ghc_tasks_get_requester (const WeftGhcTasks *self)
{
  return self->requester;
}

void
_weft_ghc_tasks_set_requester (WeftGhcTasks *self, WeftGhcTask *task)
{
  self->requester = task;
}

static void
set_kernel_thread (WeftGhcTasks *self, WeftGhcTask *task, WeftGhcKernelThread kernel)
{
  task->kernel = kernel;
  task->kernel.n_doubts = task->kernel.n_strays = 0;
  if (kernel.tid != WEFT_NO_TID)
    g_hash_table_insert (self->by_tid, GINT_TO_POINTER (kernel.tid), task);
  if (kernel.id != 0)
    g_hash_table_replace (self->by_id, &task->kernel.id, task);
}

static WeftGhcTask *
add_task (WeftGhcTasks *self, WeftGhcCap *cap, WeftGhcKernelThread kernel)
{
  WeftGhcTask *task = g_new (WeftGhcTask, 1);

  *task = (WeftGhcTask){ .cap = cap, .calls = g_array_new (FALSE, FALSE, sizeof (guint32)) };
  set_kernel_thread (self, task, kernel);
  g_hash_table_add (self->all, task);
  return task;
}

/* For a kernel thread that only samples tell of. */
WeftGhcTask *
_weft_ghc_tasks_add_spare (WeftGhcTasks *self, guint cap, int tid)
{
  WeftGhcTask *task =
      add_task (self, _weft_ghc_tasks_get_cap (self, cap), (WeftGhcKernelThread){ tid });

  task->spare_link.data = task;
  g_queue_push_tail_link (&task->cap->spare, &task->spare_link);
  return task;
}

/* Each is the other's kernel thread. None can be in a call that began before it did. */
void
_weft_ghc_tasks_swap (WeftGhcTasks *self, WeftGhcTask *a, WeftGhcTask *b)
{
  WeftGhcKernelThread old = a->kernel;

  g_hash_table_remove (self->by_id, &a->kernel.id);
  g_hash_table_remove (self->by_id, &b->kernel.id);
  set_kernel_thread (self, a, b->kernel);
  set_kernel_thread (self, b, old);
  a->is_call_doubtful = a->kernel.birth > a->call_time;
  b->is_call_doubtful = b->kernel.birth > b->call_time;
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

void
_weft_ghc_tasks_delete (WeftGhcTasks *self, guint64 id)
{
  WeftGhcTask *task = _weft_ghc_tasks_find_by_id (self, id);

  if (task == NULL)
    return;
  detach (task);
  if (!is_worker (task))
    {
      g_hash_table_foreach_remove (self->bound, has_value, task);
      g_hash_table_foreach_remove (self->calling, has_value, task);
    }
  if (self->last_caller == task)
    self->last_caller = NULL;
  if (self->requester == task)
    self->requester = NULL;
  if (_weft_ghc_tasks_find (self, task->kernel.tid) == task)
    g_hash_table_remove (self->by_tid, GINT_TO_POINTER (task->kernel.tid));
  g_hash_table_remove (self->by_id, &id);
  g_hash_table_remove (self->all, task);
}

/* The identifier names the runtime's way, as in "GHC-9.0.2 rts_thr_l". A forked child's log may
 * lack it. */
static gboolean
has_one_task (const WeftGhcTasks *self)
{
  const WeftStrand *log = self->program->strand;
  const WeftEventlogFacts *facts = &log->source->facts;

  if (facts->runtime != NULL)
    return strstr (facts->runtime, "_thr") == NULL;
  return _weft_eventlog_facts_is_forked (facts) && g_hash_table_size (log->survey->tasks) == 1;
}

static gboolean
lacks_worker (const WeftGhcCap *cap)
{
  return cap->run->since != 0 && cap->spare.length == 0 &&
         (cap->holder == NULL || !is_worker (cap->holder));
}

void
_weft_ghc_tasks_create (WeftGhcTasks *self, const WeftEventlogTaskCreate *event)
{
  WeftGhcCap *cap = _weft_ghc_tasks_get_cap (self, event->target_cap);
  WeftGhcKernelThread kernel = { (int) event->tid, event->task, event->common.any.record.time };
  WeftGhcTask *task;
  gboolean is_call;

  if (has_one_task (self))
    {
      if (self->sole == NULL && event->tid != 0)
        self->sole = add_task (self, cap, (WeftGhcKernelThread){ kernel.tid });
      return;
    }
  _weft_ghc_tasks_delete (self, event->task);
  task = add_task (self, cap, kernel);
  is_call = !lacks_worker (cap);
  hand_over (cap, task);
  cap->newcomer = is_call ? task : NULL;
}

void
_weft_ghc_tasks_unbind (WeftGhcTasks *self, guint32 thread)
{
  gpointer task;

  if (g_hash_table_steal_extended (self->bound, GUINT_TO_POINTER (thread), NULL, &task))
    ((WeftGhcTask *) task)->n_bound--;
}

/* The task that has most lately entered a foreign call from @cap, or else from any. */
static WeftGhcTask *
find_caller (WeftGhcTasks *self, const WeftGhcCap *cap)
{
  WeftGhcTask *task = g_hash_table_lookup (self->calling, GUINT_TO_POINTER (cap->run->last_caller));

  if (task == NULL || task->cap->holder == task)
    task = self->last_caller;
  return task != NULL && task->calls->len > 0 && task->cap->holder != task ? task : NULL;
}

/* For a thread that the collector has not created. If no running thread has either, it is a call
 * into Haskell: from a new task, or back from inside a foreign call. */
void
_weft_ghc_tasks_create_thread (WeftGhcTasks *self, guint number, guint32 thread)
{
  WeftGhcCap *cap = _weft_ghc_tasks_get_cap (self, number);
  WeftGhcTask *task = cap->newcomer != NULL ? cap->newcomer : find_caller (self, cap);

  if (cap->run->is_running || task == NULL || self->sole != NULL)
    return;
  _weft_ghc_tasks_unbind (self, thread);
  g_hash_table_insert (self->bound, GUINT_TO_POINTER (thread), task);
  task->n_bound++;
  cap->newcomer = NULL;
}

static WeftGhcTask *
return_from_call (WeftGhcTasks *self, guint32 thread)
{
  gpointer value;
  GArray *calls;

  if (!g_hash_table_steal_extended (self->calling, GUINT_TO_POINTER (thread), NULL, &value))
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
find_worker (WeftGhcTasks *self, WeftGhcCap *cap)
{
  if (cap->holder != NULL && is_worker (cap->holder))
    return cap->holder;
  if (cap->spare.head != NULL)
    return cap->spare.head->data;
  return self->n_unnamed++ < MAX_UNNAMED
             ? add_task (self, cap, (WeftGhcKernelThread){ WEFT_NO_TID })
             : cap->holder;
}

/* For the run that the scheduler has just begun. Returns the capability's holder, or NULL. */
WeftGhcTask *
_weft_ghc_tasks_run (WeftGhcTasks *self, guint number)
{
  WeftGhcCap *cap = _weft_ghc_tasks_get_cap (self, number);
  WeftGhcTask *task = return_from_call (self, cap->run->thread);

  if (self->sole != NULL)
    task = self->sole;
  if (task == NULL)
    task = g_hash_table_lookup (self->bound, GUINT_TO_POINTER (cap->run->thread));
  if (task == NULL)
    task = find_worker (self, cap);
  if (task != NULL)
    hand_over (cap, task);
  cap->newcomer = NULL;
  return task;
}

void
_weft_ghc_tasks_stop (WeftGhcTasks *self, guint number, const WeftGhcStop *stop)
{
  WeftGhcCap *cap = _weft_ghc_tasks_get_cap (self, number);
  WeftGhcTask *task = cap->holder;
  guint32 thread = stop->thread;

  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    {
      if (task != NULL && task->calls->len == 0 &&
          g_hash_table_lookup (self->bound, GUINT_TO_POINTER (thread)) == task)
        cap->newcomer = task;
      _weft_ghc_tasks_unbind (self, thread);
    }
  if (stop->status != WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL || task == NULL)
    return;
  return_from_call (self, thread);
  g_array_append_val (task->calls, thread);
  task->call_time = stop->time;
  g_hash_table_insert (self->calling, GUINT_TO_POINTER (thread), task);
  self->last_caller = task;
  cap->holder = NULL;
}

void
_weft_ghc_tasks_request_gc (WeftGhcTasks *self, guint number, guint64 time)
{
  WeftGhcCap *cap = _weft_ghc_tasks_get_cap (self, number);
  WeftGhcTask *caller = cap->holder == NULL ? find_caller (self, cap) : NULL;

  self->requester =
      caller != NULL && time - caller->call_time < WEFT_GHC_MAX_REQUEST_DELAY ? caller : NULL;
}

void
_weft_ghc_tasks_start_gc (WeftGhcTasks *self, guint cap)
{
  _weft_ghc_tasks_get_cap (self, cap)->newcomer = NULL;
}

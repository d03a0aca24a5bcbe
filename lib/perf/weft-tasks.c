/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-tasks-private.h"

/* A thread is still sampled while it exits, so it is forgotten only after so many others. */
#define N_EXITED_KEPT 1024

typedef struct
{
  int tid;
  guint64 serial;
} Exited;

static WeftTaskKey
make_key (WeftTasks *self)
{
  GArray *slots = self->free_slots;
  guint slot = slots->len > 0 ? g_array_index (slots, guint, slots->len - 1) : self->n_slots++;

  g_array_set_size (slots, MAX (slots->len, 1) - 1);
  return (WeftTaskKey){ slot, ++self->n_keys };
}

static WeftPerfProcess *
begin_process (WeftTasks *self, int pid, guint64 time)
{
  WeftPerfProcess *process = g_new0 (WeftPerfProcess, 1);

  process->key = make_key (self);
  process->pid = pid;
  process->start_time = time;
  process->name = g_strdup (pid == 0 ? "swapper" : NULL);
  g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), process);
  return process;
}

static void
forget_thread (WeftTasks *self, WeftThread *thread)
{
  WeftPerfProcess *process = thread->process;

  self->latest = NULL;
  g_hash_table_remove (self->threads, GINT_TO_POINTER (thread->tid));
  g_array_append_val (self->free_slots, thread->key.slot);
  g_free (thread->name);
  g_free (thread);
  if (--process->n_threads > 0)
    return;

  if (g_hash_table_lookup (self->processes, GINT_TO_POINTER (process->pid)) == process)
    g_hash_table_remove (self->processes, GINT_TO_POINTER (process->pid));
  g_array_append_val (self->free_slots, process->key.slot);
  g_free (process->name);
  g_free (process);
}

static WeftThread *
begin_thread (WeftTasks *self, WeftPerfProcess *process, int tid, const char *name)
{
  WeftThread *old = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));
  WeftThread *thread = g_new (WeftThread, 1);

  *thread = (WeftThread){
    .key = make_key (self), .tid = tid, .name = g_strdup (name), .process = process
  };
  process->n_threads++;
  if (old != NULL)
    forget_thread (self, old);
  g_hash_table_insert (self->threads, GINT_TO_POINTER (tid), thread);
  return thread;
}

void
_weft_tasks_init (WeftTasks *self)
{
  self->threads = g_hash_table_new (NULL, NULL);
  self->processes = g_hash_table_new (NULL, NULL);
  self->free_slots = g_array_new (FALSE, FALSE, sizeof (guint));
}

void
_weft_tasks_clear (WeftTasks *self)
{
  g_autoptr (GList) threads = g_hash_table_get_values (self->threads);

  for (GList *item = threads; item != NULL; item = item->next)
    forget_thread (self, item->data);
  g_hash_table_unref (self->threads);
  g_hash_table_unref (self->processes);
  g_array_unref (self->free_slots);
  g_queue_clear_full (&self->exited, g_free);
}

WeftPerfProcess *
_weft_tasks_find_process (WeftTasks *self, int pid)
{
  return g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));
}

/* Makes up what no record has announced. The result is valid until the next call. */
WeftThread *
_weft_tasks_get_thread (WeftTasks *self, int pid, int tid)
{
  WeftThread *thread = self->latest;
  WeftPerfProcess *process;

  if (G_LIKELY (thread != NULL && thread->tid == tid && thread->process->pid == pid))
    return thread;
  /* Late in its exit, a thread has no tid any more. */
  if (tid == -1)
    tid = pid;
  process = _weft_tasks_find_process (self, pid);
  thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));
  if (thread == NULL || thread->process != process)
    thread =
        begin_thread (self, process != NULL ? process : begin_process (self, pid, 0), tid, NULL);
  self->latest = thread;
  return thread;
}

static void
set_name (char **name, const char *text, guint *n_renames)
{
  *n_renames += g_strcmp0 (*name, text) != 0;
  g_free (*name);
  *name = g_strdup (text);
}

static void
apply_comm (WeftTasks *self, const WeftPerfComm *comm)
{
  g_autofree char *name = _weft_slice_dup_text (&comm->comm);
  int pid = (int) comm->common.pid;
  int tid = (int) comm->common.tid;
  WeftThread *thread;

  if (comm->is_exec)
    begin_thread (self, begin_process (self, pid, comm->common.any.record.time), tid, NULL);
  self->latest = NULL;
  thread = _weft_tasks_get_thread (self, pid, tid);
  set_name (&thread->name, name, &thread->n_renames);
  if (pid == tid || thread->process->name == NULL)
    set_name (&thread->process->name, name, &thread->process->n_renames);
}

static WeftPerfProcess *
apply_fork (WeftTasks *self, const WeftPerfFork *fork)
{
  WeftThread *parent = g_hash_table_lookup (self->threads, GINT_TO_POINTER (fork->ptid));
  WeftPerfProcess *origin = _weft_tasks_find_process (self, (int) fork->ppid);
  WeftPerfProcess *process = _weft_tasks_find_process (self, (int) fork->common.pid);
  const char *name = parent != NULL && parent->name != NULL ? parent->name
                     : origin != NULL                       ? origin->name
                                                            : NULL;
  gboolean is_new_process = fork->common.pid == fork->common.tid || process == NULL;
  /* Old perfs do not flag the forks that they make up, but give them no time. */
  gboolean is_synthesized =
      fork->is_synthesized || (fork->own_time == 0 && fork->common.any.record.time == 0);

  if (is_synthesized)
    {
      _weft_tasks_get_thread (self, (int) fork->common.pid, (int) fork->common.tid);
      return NULL;
    }
  self->latest = NULL;
  if (is_new_process)
    {
      process = begin_process (self, (int) fork->common.pid, fork->common.any.record.time);
      set_name (&process->name, name, &process->n_renames);
    }
  begin_thread (self, process, (int) fork->common.tid, name);
  return is_new_process ? process : NULL;
}

static void
apply_exit (WeftTasks *self, const WeftPerfExit *exit)
{
  WeftThread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (exit->common.tid));
  g_autofree Exited *oldest = NULL;

  if (thread == NULL || thread->has_exited)
    return;
  thread->has_exited = TRUE;
  g_queue_push_tail (&self->exited,
                     g_memdup2 (&(Exited){ thread->tid, thread->key.serial }, sizeof (Exited)));
  if (self->exited.length <= N_EXITED_KEPT)
    return;
  oldest = g_queue_pop_head (&self->exited);
  thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (oldest->tid));
  if (thread != NULL && thread->key.serial == oldest->serial)
    forget_thread (self, thread);
}

gboolean
_weft_tasks_wants (guint kind)
{
  return kind == WEFT_PERF_KIND_COMM || kind == WEFT_PERF_KIND_FORK || kind == WEFT_PERF_KIND_EXIT;
}

/* Returns the process that the record forks, if it does. */
WeftPerfProcess *
_weft_tasks_apply (WeftTasks *self, const WeftAny *record)
{
  if (record->raw.kind == WEFT_PERF_KIND_FORK)
    return apply_fork (self, (const WeftPerfFork *) record);
  if (record->raw.kind == WEFT_PERF_KIND_COMM)
    apply_comm (self, (const WeftPerfComm *) record);
  else if (record->raw.kind == WEFT_PERF_KIND_EXIT)
    apply_exit (self, (const WeftPerfExit *) record);
  return NULL;
}

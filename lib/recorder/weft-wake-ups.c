/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-system-private.h"
#include "weft-wake-ups-private.h"

/* A sample that is kept is filed under the woken thread, so that no other program enters the
 * profile. Its field common_pid still says who the waker was. */

/* A thread still wakes others after its exit has been reported. */
#define NANOSECONDS_KEPT_AFTER_EXIT 1000000000

typedef struct
{
  int pid;
  guint64 start_time; /* the command's exec, or 0 */
  guint64 exit_time;  /* G_MAXUINT64 while it lives */
} Thread;

/* The layouts, with the sample_type that Weft asks for. */
#define TRAILER_TIME_DISTANCE 24 /* from the record's end */

typedef struct
{
  struct perf_event_header header;
  guint64 id, ip;
  gint32 pid, tid;
  guint64 time, cpu, period;
  guint64 rest[];
} Sample;

typedef struct
{
  struct perf_event_header header;
  gint32 pid, tid;
} Comm;

typedef struct
{
  struct perf_event_header header;
  gint32 pid, ppid, tid, ptid;
  guint64 time;
} ForkOrExit;

static Thread *
find_thread (WeftWakeUps *self, int tid)
{
  return g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));
}

static Thread *
add_thread (WeftWakeUps *self, int pid, int tid)
{
  Thread *thread = find_thread (self, tid);

  if (thread == NULL)
    {
      thread = g_memdup2 (&(Thread){ pid, 0, G_MAXUINT64 }, sizeof *thread);
      g_hash_table_insert (self->threads, GINT_TO_POINTER (tid), thread);
    }
  return thread;
}

static void
find_fields (WeftWakeUps *self, const WeftOpenEvent *counter)
{
  g_autoptr (GBytes) description = _weft_tracefs_describe (&counter->tracepoint, 1);
  g_autoptr (GHashTable) formats = _weft_tracepoints_parse (description);
  const WeftTracepoint *format =
      g_hash_table_lookup (formats, GINT_TO_POINTER (counter->tracepoint->id));

  self->woken_tid = _weft_tracepoint_find_number (format, "pid");
  self->own_tid = _weft_tracepoint_find_number (format, "common_pid");
  self->fields = counter->attr.sample_type;
  self->flags = _weft_tracepoint_find_number (format, "common_flags");
}

void
_weft_wake_ups_init (WeftWakeUps *self, const WeftCounters *counters, const WeftPlan *plan,
                     WeftTee *tee)
{
  if (g_hash_table_size (counters->outside_ids) == 0)
    return;
  *self = (WeftWakeUps){ .counters = counters,
                         .tee = tee,
                         .threads = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                         .local_tids = g_hash_table_new (NULL, NULL),
                         .tracepoint_ids = g_hash_table_new (g_int64_hash, g_int64_equal),
                         .named = g_hash_table_new (NULL, NULL),
                         .held = g_byte_array_new () };
  find_fields (self, _weft_counters_get (counters, counters->wake_up_event));
  for (guint i = 0; i < counters->events->len; i++)
    {
      const WeftOpenEvent *event = _weft_counters_get (counters, i);

      for (guint j = 0; event->tracepoint != NULL && j < event->ids->len; j++)
        g_hash_table_add (self->tracepoint_ids, &g_array_index (event->ids, guint64, j));
    }
  for (guint i = 0; i < plan->pids->len; i++)
    {
      int pid = g_array_index (plan->pids, int, i);
      g_autoptr (GArray) tids = _weft_system_list_tasks ("/", pid);

      for (guint j = 0; j < tids->len; j++)
        add_thread (self, pid, g_array_index (tids, int, j));
    }
}

void
_weft_wake_ups_clear (WeftWakeUps *self)
{
  g_clear_pointer (&self->threads, g_hash_table_unref);
  g_queue_clear (&self->exited);
  g_clear_pointer (&self->local_tids, g_hash_table_unref);
  g_clear_pointer (&self->tracepoint_ids, g_hash_table_unref);
  g_clear_pointer (&self->named, g_hash_table_unref);
  g_clear_pointer (&self->held, g_byte_array_unref);
}

static WeftSlice
get_raw (const WeftWakeUps *self, const Sample *sample)
{
  const guint32 *size =
      (gconstpointer) (sample->rest +
                       (self->fields & PERF_SAMPLE_CALLCHAIN ? 1 + sample->rest[0] : 0));

  return (WeftSlice){ (const guint8 *) (size + 1), .length = *size };
}

/* In a pid namespace a sample has the local tid, and a tracepoint's fields the kernel's own. */
static void
learn_tid (WeftWakeUps *self, const Sample *sample)
{
  WeftSlice raw = get_raw (self, sample);
  int tid = (int) _weft_tracepoint_read_number (self->own_tid, &raw, 0);

  if (tid != sample->tid && sample->tid > 0)
    g_hash_table_insert (self->local_tids, GINT_TO_POINTER (tid), GINT_TO_POINTER (sample->tid));
}

static gboolean
hold_sample (WeftWakeUps *self, const Sample *sample)
{
  gboolean is_outside = g_hash_table_contains (self->counters->outside_ids, &sample->id);

  if (is_outside)
    g_byte_array_append (self->held, (const guint8 *) sample, sample->header.size);
  else if (g_hash_table_contains (self->tracepoint_ids, &sample->id))
    learn_tid (self, sample);
  return is_outside;
}

/* It must see every record. Returns whether it has taken this one. */
gboolean
_weft_wake_ups_hold (WeftWakeUps *self, const struct perf_event_header *record)
{
  const Comm *comm = (gconstpointer) record;
  const ForkOrExit *task = (gconstpointer) record;

  if (self->threads == NULL)
    return FALSE;
  switch (record->type)
    {
    case PERF_RECORD_SAMPLE:
      return hold_sample (self, (gconstpointer) record);
    case PERF_RECORD_COMM:
      if (find_thread (self, comm->tid) == NULL)
        add_thread (self, comm->pid, comm->tid)->start_time =
            _weft_load ((const guint8 *) record + record->size - TRAILER_TIME_DISTANCE, 8, FALSE);
      return FALSE;
    case PERF_RECORD_FORK:
      add_thread (self, task->pid, task->tid);
      return FALSE;
    case PERF_RECORD_EXIT:
      add_thread (self, task->pid, task->tid)->exit_time = task->time;
      g_queue_push_tail (&self->exited, GINT_TO_POINTER (task->tid));
      return FALSE;
    default:
      return FALSE;
    }
}

static void
name_waker (WeftWakeUps *self, const Sample *sample)
{
  g_autofree char *path = NULL;
  g_autofree char *name = NULL;

  if (sample->tid <= 0 || !g_hash_table_add (self->named, GINT_TO_POINTER (sample->tid)))
    return;
  path = g_strdup_printf ("%d/comm", sample->tid);
  name = g_strchomp (_weft_system_read ("/proc", path));
  if (name[0] != '\0')
    _weft_tee_add_fields (
        self->tee, "comm",
        g_variant_new_parsed ("{'pid': <%i>, 'tid': <%i>, 'comm': <%^ay>, 'time': <%t>}",
                              sample->pid, sample->tid, name, sample->time));
}

static int
find_woken_tid (const WeftWakeUps *self, const WeftSlice *raw)
{
  int tid = (int) _weft_tracepoint_read_number (self->woken_tid, raw, 0);

  return g_hash_table_size (self->local_tids) > 0
             ? GPOINTER_TO_INT (g_hash_table_lookup (self->local_tids, GINT_TO_POINTER (tid)))
             : tid;
}

static void
pass_on (WeftWakeUps *self, const Sample *sample)
{
  WeftSlice raw = get_raw (self, sample);
  int tid = find_woken_tid (self, &raw);
  const Thread *woken = find_thread (self, tid);
  const Thread *waker = find_thread (self, sample->tid);
  /* The event's samples end in registers and a stack, which are one zero word each if absent. */
  gsize padding = self->fields & PERF_SAMPLE_STACK_USER ? 2 * sizeof (guint64) : 0;
  g_autofree Sample *copy = NULL;

  if (woken == NULL || woken->start_time > sample->time || woken->exit_time < sample->time ||
      (waker != NULL && waker->exit_time > sample->time))
    return;
  if (waker == NULL &&
      !(_weft_tracepoint_read_number (self->flags, &raw, 0) & WEFT_TRACE_IN_INTERRUPT))
    name_waker (self, sample);
  copy = memcpy (g_malloc0 (sample->header.size + padding), sample, sample->header.size);
  copy->header.size += padding;
  copy->pid = woken->pid;
  copy->tid = tid;
  _weft_tee_add_record (&copy->header, self->tee);
}

static void
forget_exited (WeftWakeUps *self, guint64 now)
{
  while (self->exited.head != NULL)
    {
      const Thread *thread = g_hash_table_lookup (self->threads, self->exited.head->data);

      if (thread != NULL && thread->exit_time + NANOSECONDS_KEPT_AFTER_EXIT > now)
        return;
      g_hash_table_remove (self->threads, g_queue_pop_head (&self->exited));
    }
}

/* Comes after each pass over the rings. */
void
_weft_wake_ups_release (WeftWakeUps *self)
{
  const Sample *sample = NULL;

  for (guint at = 0; self->held != NULL && at < self->held->len; at += sample->header.size)
    {
      sample = (gconstpointer) (self->held->data + at);
      pass_on (self, sample);
    }
  if (sample == NULL)
    return;
  forget_exited (self, sample->time);
  g_byte_array_set_size (self->held, 0);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "weft-counters-private.h"
#include "weft-system-private.h"

#define THIS_THREAD 0
#define ALL_THREADS (-1)

static WeftOpenEvent *
get_newest (WeftCounters *self)
{
  return _weft_counters_get (self, self->events->len - 1);
}

/* Opens the newest event. Returns 0, or the error's code. */
static int
open_thread (WeftCounters *self, WeftPlan *plan, int tid, const GArray *cpus)
{
  WeftOpenEvent *counter = get_newest (self);

  for (guint i = 0; i < cpus->len; i++)
    {
      WeftRing *ring = &g_array_index (self->rings, WeftRing, i);
      guint64 id = 0;
      int fd;

      do
        fd = (int) syscall (SYS_perf_event_open, &counter->attr, tid, g_array_index (cpus, int, i),
                            -1, PERF_FLAG_FD_CLOEXEC);
      while (fd < 0 && counter->ids->len == 0 &&
             _weft_counter_attr_settle (&counter->attr, plan, errno));
      if (fd < 0 && errno == ENODEV && counter->ids->len > 0)
        continue; /* the processor has just gone offline */
      if (fd < 0)
        return errno;
      ioctl (fd, PERF_EVENT_IOC_ID, &id);
      g_array_append_val (counter->ids, id);
      g_array_append_vals (self->descriptors, &(WeftDescriptor){ fd, i, self->events->len - 1 }, 1);
      if (ring->fd < 0)
        ring->fd = fd;
    }
  return 0;
}

/* Threads that exit meanwhile do not matter, unless all do. */
static int
open_process (WeftCounters *self, WeftPlan *plan, int pid, const GArray *cpus)
{
  g_autoptr (GArray) tids = _weft_system_list_tasks ("/", pid);
  int outcome = ESRCH;

  for (guint i = 0; i < tids->len; i++)
    {
      int code = open_thread (self, plan, g_array_index (tids, int, i), cpus);

      if (code != 0 && code != ESRCH)
        return code;
      if (code == 0)
        outcome = 0;
    }
  return outcome;
}

static gboolean
open_event (WeftCounters *self, WeftPlan *plan, const GArray *cpus, GError **error)
{
  int code = 0;
  int pid = 0;

  if (plan->whole_system || _weft_plan_follows_command (plan))
    code = open_thread (self, plan, plan->whole_system ? ALL_THREADS : THIS_THREAD, cpus);
  for (guint i = 0; !plan->whole_system && code == 0 && i < plan->pids->len; i++)
    {
      pid = g_array_index (plan->pids, int, i);
      code = open_process (self, plan, pid, cpus);
    }
  if (code != 0)
    _weft_counter_attr_explain (get_newest (self), plan, code, pid, error);
  return code == 0;
}

static gboolean
counts_the_same (const struct perf_event_attr *a, const struct perf_event_attr *b)
{
  return a->type == b->type && a->config == b->config && a->exclude_user == b->exclude_user &&
         a->exclude_kernel == b->exclude_kernel;
}

static void
drop_newest (WeftCounters *self)
{
  g_array_set_size (self->descriptors, self->descriptors->len - get_newest (self)->ids->len);
  g_array_set_size (self->events, self->events->len - 1);
}

/* Returns the event's index, or -1. Two names may come to one event, as cycles and cpu-clock do
 * where there are no cycles. With @takes_each, every occurrence gives a sample. */
static int
add_event (WeftCounters *self, WeftPlan *plan, const char *name, gboolean takes_each,
           const GArray *cpus, GError **error)
{
  WeftOpenEvent *counter;
  gboolean is_known;
  int twin = 0;

  g_array_append_vals (
      self->events,
      &(WeftOpenEvent){ .name = name, .ids = g_array_new (FALSE, FALSE, sizeof (guint64)) }, 1);
  counter = get_newest (self);
  is_known = _weft_counter_attr_init (counter, plan, self->events->len == 1, error);
  if (takes_each)
    {
      counter->attr.freq = 0;
      counter->attr.sample_period = 1;
    }
  if (!is_known || !open_event (self, plan, cpus, error))
    {
      drop_newest (self);
      return -1;
    }
  while (!counts_the_same (&_weft_counters_get (self, twin)->attr, &counter->attr))
    twin++;
  if (twin < (int) self->events->len - 1)
    drop_newest (self);
  return twin;
}

/* A tracepoint is hit on the waker, and a timer's waker is whatever it has interrupted. So the
 * processors are watched too, without user stacks. Returns whether that is allowed. */
static gboolean
watch_outside_wakers (WeftCounters *self, guint event, const GArray *cpus)
{
  WeftOpenEvent *counter = _weft_counters_get (self, event);
  struct perf_event_attr attr = counter->attr;

  attr.disabled = attr.inherit = attr.enable_on_exec = 0;
  attr.mmap = attr.mmap2 = attr.mmap_data = attr.build_id = 0;
  attr.comm = attr.comm_exec = attr.task = attr.context_switch = 0;
  attr.sample_type &= ~(guint64) (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
  attr.sample_regs_user = attr.sample_stack_user = 0;
  attr.exclude_callchain_user = 1;
  self->wake_up_event = event;
  for (guint i = 0; i < cpus->len; i++)
    {
      int fd = (int) syscall (SYS_perf_event_open, &attr, ALL_THREADS, g_array_index (cpus, int, i),
                              -1, PERF_FLAG_FD_CLOEXEC);
      WeftDescriptor descriptor = { .fd = fd, .ring = i, .event = event, .is_outside = TRUE };
      guint64 id = 0;

      if (fd < 0)
        continue;
      ioctl (fd, PERF_EVENT_IOC_ID, &id);
      g_array_append_val (counter->ids, id);
      g_hash_table_add (self->outside_ids, g_memdup2 (&id, sizeof id));
      g_array_append_val (self->descriptors, descriptor);
    }
  return g_hash_table_size (self->outside_ids) > 0;
}

/* Takes as much as the kernel gives this user. The switches themselves come with the first event.
 */
static void
add_off_cpu_events (WeftCounters *self, WeftPlan *plan, const GArray *cpus)
{
  const char *be_root = _ ("Record as root.");
  int wake_ups;

  if (add_event (self, plan, "sched:sched_switch", TRUE, cpus, NULL) < 0 &&
      add_event (self, plan, "context-switches", TRUE, cpus, NULL) < 0)
    _weft_plan_take_notice (
        plan, "no-wait-stacks",
        g_strdup (_ ("this user may see how long threads wait, but not in which code")),
        _ ("Record as root, or run sysctl kernel.perf_event_paranoid=1 as root."));
  wake_ups = add_event (self, plan, "sched:sched_waking", TRUE, cpus, NULL);
  if (wake_ups < 0)
    _weft_plan_take_notice (
        plan, "no-wake-ups",
        g_strdup (
            _ ("this user may not record wake-ups, so wakers are unknown, and the time in the "
               "run queue counts as blocked")),
        be_root);
  else if (!plan->whole_system && !watch_outside_wakers (self, wake_ups, cpus))
    _weft_plan_take_notice (
        plan, "no-wake-ups",
        g_strdup (_ ("this user may not record wake-ups by timers, interrupts and other programs")),
        be_root);
}

static void
clear_counter (gpointer data)
{
  WeftOpenEvent *counter = data;

  g_array_unref (counter->ids);
  g_clear_pointer (&counter->tracepoint, _weft_tracefs_entry_free);
}

static void
clear_descriptor (gpointer descriptor)
{
  close (((WeftDescriptor *) descriptor)->fd);
}

/* To follow a command, the events are opened on the calling thread, where they stay disabled. The
 * child that this thread then starts inherits them, and its exec enables them.
 * @self must be cleared after a failure too. */
gboolean
_weft_counters_open (WeftCounters *self, WeftPlan *plan, GError **error)
{
  g_autoptr (GArray) cpus = _weft_system_list_cpus ("/");

  self->events = g_array_new (FALSE, FALSE, sizeof (WeftOpenEvent));
  g_array_set_clear_func (self->events, clear_counter);
  self->descriptors = g_array_new (FALSE, FALSE, sizeof (WeftDescriptor));
  g_array_set_clear_func (self->descriptors, clear_descriptor);
  self->rings = g_array_new (FALSE, FALSE, sizeof (WeftRing));
  for (guint i = 0; i < cpus->len; i++)
    g_array_append_vals (self->rings, &(WeftRing){ -1 }, 1);
  self->outside_ids = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint i = 0; i < plan->events->len; i++)
    if (add_event (self, plan, plan->events->pdata[i], FALSE, cpus, error) < 0)
      return FALSE;
  if (plan->off_cpu)
    add_off_cpu_events (self, plan, cpus);
  return _weft_rings_map (self, plan, error);
}

void
_weft_counters_clear (WeftCounters *self)
{
  if (self->descriptors == NULL)
    return;
  _weft_rings_unmap (self);
  g_clear_pointer (&self->descriptors, g_array_unref);
  g_array_unref (self->events);
  g_array_unref (self->rings);
  g_hash_table_unref (self->outside_ids);
}

void
_weft_counters_set_enabled (WeftCounters *self, gboolean is_enabled)
{
  for (guint i = 0; i < self->descriptors->len; i++)
    ioctl (g_array_index (self->descriptors, WeftDescriptor, i).fd,
           is_enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

/* A ring reports a loss only with its next record, so the last can be had only by asking. */
guint64
_weft_counters_count_lost (WeftCounters *self, guint event)
{
  guint64 reading[2];
  guint64 lost = 0;

  for (guint i = 0; i < self->descriptors->len; i++)
    {
      WeftDescriptor descriptor = g_array_index (self->descriptors, WeftDescriptor, i);

      if (descriptor.event == event &&
          read (descriptor.fd, reading, sizeof reading) == sizeof reading)
        lost += reading[1];
    }
  return lost;
}

gboolean
_weft_counters_sample_kernel (const WeftCounters *self)
{
  for (guint i = 0; i < self->events->len; i++)
    if (!_weft_counters_get (self, i)->attr.exclude_kernel)
      return TRUE;
  return FALSE;
}

/* perf's tracing data, or NULL if no event is a tracepoint. */
GBytes *
_weft_counters_describe_tracepoints (const WeftCounters *self)
{
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();

  for (guint i = 0; i < self->events->len; i++)
    if (_weft_counters_get (self, i)->tracepoint != NULL)
      g_ptr_array_add (entries, _weft_counters_get (self, i)->tracepoint);
  return entries->len > 0
             ? _weft_tracefs_describe ((WeftTracefsEntry **) entries->pdata, entries->len)
             : NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "weft-counters-private.h"
#include "weft-system-private.h"

#define THIS_THREAD 0
#define ALL_THREADS (-1)

static WeftCounter *
get_newest (WeftCounters *self)
{
  return _weft_counters_get (self, self->events->len - 1);
}

/* Opens the newest event. Returns 0, or the error's code. */
static int
open_thread (WeftCounters *self, WeftPlan *plan, int tid, const GArray *cpus)
{
  WeftCounter *counter = get_newest (self);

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

/* Two names may come to one event, as cycles and cpu-clock do where there are no cycles. */
static void
drop_newest_if_repeated (WeftCounters *self)
{
  const WeftCounter *newest = get_newest (self);
  guint first_descriptor = self->descriptors->len - newest->ids->len;
  guint twin = 0;

  while (!counts_the_same (&_weft_counters_get (self, twin)->attr, &newest->attr))
    twin++;
  if (twin == self->events->len - 1)
    return;
  g_array_set_size (self->descriptors, first_descriptor);
  g_array_set_size (self->events, self->events->len - 1);
}

static void
clear_counter (gpointer counter)
{
  g_array_unref (((WeftCounter *) counter)->ids);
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

  self->events = g_array_new (FALSE, FALSE, sizeof (WeftCounter));
  g_array_set_clear_func (self->events, clear_counter);
  self->descriptors = g_array_new (FALSE, FALSE, sizeof (WeftDescriptor));
  g_array_set_clear_func (self->descriptors, clear_descriptor);
  self->rings = g_array_new (FALSE, FALSE, sizeof (WeftRing));
  for (guint i = 0; i < cpus->len; i++)
    g_array_append_vals (self->rings, &(WeftRing){ -1 }, 1);

  for (guint i = 0; i < plan->events->len; i++)
    {
      WeftCounter counter = { .name = plan->events->pdata[i],
                              .ids = g_array_new (FALSE, FALSE, sizeof (guint64)) };

      g_array_append_val (self->events, counter);
      if (!_weft_counter_attr_init (get_newest (self), plan, i == 0, error) ||
          !open_event (self, plan, cpus, error))
        return FALSE;
      drop_newest_if_repeated (self);
    }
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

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

/* Returns 0, or the error's code. */
static int
open_thread (WeftCounters *self, WeftPlan *plan, int tid, const GArray *cpus)
{
  for (guint i = 0; i < cpus->len; i++)
    {
      WeftRing *ring = &g_array_index (self->rings, WeftRing, i);
      guint64 id = 0;
      int fd;

      do
        fd = (int) syscall (SYS_perf_event_open, &self->attr, tid, g_array_index (cpus, int, i), -1,
                            PERF_FLAG_FD_CLOEXEC);
      while (fd < 0 && self->descriptors->len == 0 &&
             _weft_counter_attr_settle (&self->attr, plan, errno));
      if (fd < 0 && errno == ENODEV && self->descriptors->len > 0)
        continue; /* the processor has just gone offline */
      if (fd < 0)
        return errno;
      ioctl (fd, PERF_EVENT_IOC_ID, &id);
      g_array_append_val (self->ids, id);
      g_array_append_vals (self->descriptors, &(WeftDescriptor){ fd, i }, 1);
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

/* To follow a command, the event is opened on the calling thread, where it stays disabled. The
 * child that this thread then starts inherits it, and its exec enables it.
 * @self must be cleared after a failure too. */
gboolean
_weft_counters_open (WeftCounters *self, WeftPlan *plan, GError **error)
{
  g_autoptr (GArray) cpus = _weft_system_list_cpus ("/");

  int code = 0;
  int pid = 0;

  self->descriptors = g_array_new (FALSE, FALSE, sizeof (WeftDescriptor));
  self->ids = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->rings = g_array_new (FALSE, FALSE, sizeof (WeftRing));
  for (guint i = 0; i < cpus->len; i++)
    g_array_append_vals (self->rings, &(WeftRing){ -1 }, 1);
  if (!_weft_counter_attr_init (&self->attr, plan, error))
    return FALSE;

  if (plan->whole_system || _weft_plan_follows_command (plan))
    code = open_thread (self, plan, plan->whole_system ? ALL_THREADS : THIS_THREAD, cpus);
  for (guint i = 0; !plan->whole_system && code == 0 && i < plan->pids->len; i++)
    {
      pid = g_array_index (plan->pids, int, i);
      code = open_process (self, plan, pid, cpus);
    }
  if (code == 0)
    return _weft_rings_map (self, plan, error);
  _weft_counter_attr_explain (&self->attr, plan, code, pid, error);
  return FALSE;
}

void
_weft_counters_clear (WeftCounters *self)
{
  if (self->descriptors == NULL)
    return;
  _weft_rings_unmap (self);
  for (guint i = 0; i < self->descriptors->len; i++)
    close (g_array_index (self->descriptors, WeftDescriptor, i).fd);
  g_clear_pointer (&self->descriptors, g_array_unref);
  g_array_unref (self->ids);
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
_weft_counters_count_lost (WeftCounters *self)
{
  guint64 reading[2];
  guint64 lost = 0;

  for (guint i = 0; i < self->descriptors->len; i++)
    if (read (g_array_index (self->descriptors, WeftDescriptor, i).fd, reading, sizeof reading) ==
        sizeof reading)
      lost += reading[1];
  return lost;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "weft-thread-event-private.h"

#define NANOSECONDS_PER_SECOND 1000000000

/* Opens an event like @event, which is sampled at a frequency, that sends one thread a signal in
 * place of each sample. It counts only in user space, so the signal interrupts no system call.
 * Returns its descriptor, or -1 and errno. */
int
_weft_thread_event_open (const struct perf_event_attr *event, int tid, int signal,
                         gboolean ends_at_exec)
{
  struct perf_event_attr attr = { .type = event->type,
                                  .size = sizeof attr,
                                  .config = event->config,
                                  .sample_freq = event->sample_freq,
                                  .freq = 1,
                                  .disabled = 1,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1,
                                  .exclude_guest = 1,
                                  .remove_on_exec = ends_at_exec };
  int fd = (int) syscall (SYS_perf_event_open, &attr, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
  int code;

  if (fd < 0 || (fcntl (fd, F_SETSIG, signal) == 0 &&
                 fcntl (fd, F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_TID, tid }) == 0 &&
                 fcntl (fd, F_SETFL, O_ASYNC) == 0 && ioctl (fd, PERF_EVENT_IOC_ENABLE, 0) == 0))
    return fd;
  code = errno;
  close (fd);
  errno = code;
  return -1;
}

/* What each sample of a clock stands for, or 0 for another event. A clock's count would include the
 * time in the kernel. */
guint64
_weft_thread_event_get_fixed_period (const struct perf_event_attr *event)
{
  return event->type == PERF_TYPE_SOFTWARE && (event->config == PERF_COUNT_SW_CPU_CLOCK ||
                                               event->config == PERF_COUNT_SW_TASK_CLOCK)
             ? NANOSECONDS_PER_SECOND / event->sample_freq
             : 0;
}

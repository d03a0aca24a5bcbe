/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "weft-thread-event-private.h"
#include "weft-tracer-private.h"

/* The event makes the kernel send the thread a signal that is ignored by default. A traced thread
 * stops for it all the same, at the very instruction that was sampled, and the tracer then discards
 * it. This does the program no harm:
 *
 * - The event counts only in user space, so the signal interrupts no system call.
 * - A stop is only looked at, and never taken with wait(). If the tracer dies, the kernel lets the
 *   thread go on with its signal: ours is ignored, and the program's own is delivered.
 *
 * Each traced thread has a tracer's thread of its own, since only the thread that attached may make
 * requests. Its end detaches, which unlike PTRACE_DETACH needs no stop. */

/* The kernel's own code for "start this call again, unless a handler runs". */
#define ERESTARTNOHAND 514

struct _WeftTracer
{
  pthread_t thread;
  int tid;
  struct perf_event_attr attr;
  int signal;
  const WeftTracerFuncs *funcs;
  gpointer data;

  int fd;
  guint64 count; /* of the event, at the last sample */
  siginfo_t stop;
};

static gboolean
attach (WeftTracer *self)
{
  if (ptrace (PTRACE_SEIZE, self->tid, NULL, (long) PTRACE_O_TRACEEXEC) != 0)
    return FALSE;
  self->fd = _weft_thread_event_open (&self->attr, self->tid, self->signal, FALSE);
  return self->fd >= 0;
}

static guint64
measure_period (WeftTracer *self)
{
  guint64 fixed = _weft_thread_event_get_fixed_period (&self->attr);
  guint64 before = self->count;

  if (fixed > 0)
    return fixed;
  return read (self->fd, &self->count, sizeof self->count) > 0 ? self->count - before : 1;
}

static gboolean
is_own_signal (WeftTracer *self)
{
  siginfo_t info;

  return self->stop.si_status == self->signal &&
         ptrace (PTRACE_GETSIGINFO, self->tid, NULL, &info) == 0 && info.si_code == POLL_IN &&
         info.si_fd == self->fd;
}

#ifdef __x86_64__
static void
take_sample (WeftTracer *self, const struct user_regs_struct *r)
{
  const guint64 values[] = { r->rax, r->rbx, r->rcx, r->rdx, r->rsi, r->rdi, r->rbp, r->rsp, r->rip,
                             r->r8,  r->r9,  r->r10, r->r11, r->r12, r->r13, r->r14, r->r15 };
  WeftSlice registers = _weft_slice_of_numbers (values, G_N_ELEMENTS (values));
  WeftThreadState state;

  _weft_thread_state_init (&state, EM_X86_64, WEFT_SAMPLED_REGISTERS, &registers,
                           &(WeftSlice){ 0 });
  self->funcs->take_sample (self->data, &state, measure_period (self));
}

/* Even a signal that the program ignores wakes a traced thread, and a few calls, such as
 * epoll_wait(), then fail where they would have gone on. A close() is over although it failed. */
static void
undo_interruption (WeftTracer *self, struct user_regs_struct *registers)
{
  if ((gint64) registers->orig_rax < 0 || registers->orig_rax == SYS_close ||
      (gint64) registers->rax != -EINTR)
    return;
  registers->rax = -ERESTARTNOHAND;
  ptrace (PTRACE_SETREGS, self->tid, NULL, registers);
}

static void
inspect (WeftTracer *self, gboolean is_sample)
{
  struct user_regs_struct registers;

  if (ptrace (PTRACE_GETREGS, self->tid, NULL, &registers) != 0)
    return;
  undo_interruption (self, &registers);
  if (is_sample)
    take_sample (self, &registers);
}
#else
static void
inspect (WeftTracer *self, gboolean is_sample)
{
}
#endif

/* Returns FALSE once the thread has gone, or runs another program. */
G_GNUC_NO_INLINE static gboolean
handle_stop (WeftTracer *self)
{
  int event = self->stop.si_status >> 8;
  int signal = self->stop.si_status & 0xff;
  gboolean is_sample;

  if (self->stop.si_code != CLD_TRAPPED || event == PTRACE_EVENT_EXEC)
    return FALSE;
  is_sample = is_own_signal (self);
  inspect (self, is_sample);
  /* Job control has stopped the program, and only SIGCONT may end that. */
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP)
    ptrace (PTRACE_LISTEN, self->tid, NULL, NULL);
  else
    ptrace (PTRACE_CONT, self->tid, NULL, (long) (is_sample || event != 0 ? 0 : signal));
  return TRUE;
}

/* Nothing but cancellation ends this wait without touching the program or the host's signals. */
static gboolean
wait_for_stop (WeftTracer *self)
{
  int result;

  pthread_setcancelstate (PTHREAD_CANCEL_ENABLE, NULL);
  do
    result = waitid (P_ALL, 0, &self->stop, WEXITED | WSTOPPED | WNOWAIT | __WALL | __WNOTHREAD);
  while (result != 0 && errno == EINTR);
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, NULL);
  return result == 0;
}

G_GNUC_NO_INLINE static gboolean
begin (WeftTracer *self)
{
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, NULL);
  pthread_setname_np (pthread_self (), "weft-tracer");
  if (attach (self))
    return TRUE;
  self->funcs->fail (self->data, errno);
  return FALSE;
}

static gpointer
trace (gpointer data)
{
  WeftTracer *self = data;

  if (begin (self))
    while (wait_for_stop (self) && handle_stop (self))
      continue;
  ioctl (self->fd, PERF_EVENT_IOC_DISABLE, 0);
  return NULL;
}

/* @event is sampled at a frequency. The thread must neither catch nor block @signal. Returns NULL
 * if no thread can be started. */
WeftTracer *
_weft_tracer_start (int tid, const struct perf_event_attr *event, int signal,
                    const WeftTracerFuncs *funcs, gpointer data)
{
  WeftTracer *self = g_new (WeftTracer, 1);

  *self = (WeftTracer){
    .tid = tid, .attr = *event, .signal = signal, .funcs = funcs, .data = data, .fd = -1
  };
  if (pthread_create (&self->thread, NULL, trace, self) != 0)
    g_clear_pointer (&self, g_free);
  return self;
}

/* Lets the thread go. */
void
_weft_tracer_free (WeftTracer *self)
{
  pthread_cancel (self->thread);
  pthread_join (self->thread, NULL);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

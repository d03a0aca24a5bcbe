/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <time.h>

#include "weft-ptrace-sampler-private.h"
#include "weft-system-private.h"
#include "weft-tracer-private.h"

/* While nobody reads the recording. The kernel's ring is full by then too, and reports a loss. */
#define MAX_WAITING_SAMPLES 16384
/* A thread that blocks the signal no longer stops, and then its ordinary samples count again. */
#define MAX_PERIODS_WITHOUT_STOP 8
#define MAX_EXPECTED_THREADS 64

struct _WeftPtraceSampler
{
  WeftPlan *plan;
  struct perf_event_attr event;
  WeftHaskellUnwinder *unwinder;
  GHashTable *threads; /* by tid */
  GMutex mutex;
  GArray *samples;
};

typedef struct
{
  WeftPtraceSampler *sampler;
  int tid;
  WeftTracer *tracer;        /* may be NULL */
  WeftSampledThread sampled; /* the tracer's */

  /* Under the sampler's mutex. */
  guint32 cpu;
  guint64 first_stop; /* its time, or 0 */
  guint64 last_stop;
  guint n_missed; /* samples after the last stop */
} TracedThread;

static void
clear_sample (gpointer sample)
{
  g_array_unref (((WeftPtraceSample *) sample)->chain);
}

static GArray *
create_samples (void)
{
  GArray *samples = g_array_new (FALSE, FALSE, sizeof (WeftPtraceSample));

  g_array_set_clear_func (samples, clear_sample);
  return samples;
}

/* The time is read under the lock, so that whoever takes the samples has all that are earlier. */
static void
add_sample (TracedThread *thread, guint64 period, GArray *chain)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&thread->sampler->mutex);
  GArray *samples = thread->sampler->samples;

  thread->last_stop = _weft_system_get_time ();
  thread->n_missed = 0;
  if (thread->first_stop == 0)
    thread->first_stop = thread->last_stop;
  if (samples->len < MAX_WAITING_SAMPLES)
    g_array_append_vals (samples,
                         (&(WeftPtraceSample){ .pid = thread->sampled.pid,
                                               .tid = thread->tid,
                                               .cpu = thread->cpu,
                                               .time = thread->last_stop,
                                               .period = period,
                                               .chain = g_array_ref (chain) }),
                         1);
}

static void
take_sample (gpointer data, const WeftThreadState *state, guint64 period)
{
  TracedThread *thread = data;
  g_autoptr (GArray) chain = g_array_sized_new (FALSE, FALSE, sizeof (guint64), 64);
  g_auto (WeftTargetMemory) memory = { 0 };

  _weft_target_memory_init (&memory, thread->tid);
  _weft_haskell_unwinder_unwind (thread->sampler->unwinder, &thread->sampled, state, &memory,
                                 chain);
  add_sample (thread, period, chain);
}

static void
explain_failure (gpointer data, int code)
{
  TracedThread *thread = data;
  gboolean is_restricted = _weft_system_read_setting ("yama/ptrace_scope", 0) > 0;

  if (code == ESRCH)
    return;
  _weft_plan_take_notice (
      thread->sampler->plan, "haskell-not-traced",
      g_strdup_printf (_ ("process %d cannot be traced, so its Haskell stacks are missing: %s"),
                       thread->sampled.pid, g_strerror (code)),
      is_restricted ? _ ("kernel.yama.ptrace_scope restricts tracing. Let Weft start the program, "
                         "or record as root.")
                    : _ ("Close any debugger that holds the program, or record as root."));
}

static void
free_thread (gpointer data)
{
  TracedThread *thread = data;

  g_clear_pointer (&thread->tracer, _weft_tracer_free);
  g_free (thread);
}

WeftPtraceSampler *
_weft_ptrace_sampler_new (WeftPlan *plan, const struct perf_event_attr *event,
                          WeftHaskellUnwinder *unwinder)
{
  WeftPtraceSampler *self = g_new (WeftPtraceSampler, 1);

  *self = (WeftPtraceSampler){ .plan = plan,
                               .event = *event,
                               .unwinder = unwinder,
                               .threads = g_hash_table_new_full (NULL, NULL, NULL, free_thread),
                               .samples = create_samples () };
  g_mutex_init (&self->mutex);
  return self;
}

void
_weft_ptrace_sampler_free (WeftPtraceSampler *self)
{
  g_hash_table_unref (self->threads);
  g_array_unref (self->samples);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

static guint64
parse_signal_set (const char *status, const char *key)
{
  g_autofree char *digits = _weft_system_dup_value (status, key);

  return g_ascii_strtoull (digits, NULL, 16);
}

/* One that is ignored by default and that the thread has no use for, or 0. */
static int
choose_signal (int pid, int tid)
{
  static const int signals[] = { SIGURG, SIGWINCH };
  g_autofree char *path = g_strdup_printf ("%d/task/%d/status", pid, tid);
  g_autofree char *status = _weft_system_read ("/proc", path);
  guint64 used = parse_signal_set (status, "SigCgt") | parse_signal_set (status, "SigBlk");

  for (guint i = 0; i < G_N_ELEMENTS (signals) && status[0] != '\0'; i++)
    if ((used >> (signals[i] - 1) & 1) == 0)
      return signals[i];
  return 0;
}

/* Begins to trace a thread, unless that has been tried before. */
void
_weft_ptrace_sampler_trace (WeftPtraceSampler *self, const WeftSampledThread *thread, int tid)
{
  static const WeftTracerFuncs funcs = { take_sample, explain_failure };
  TracedThread *traced;
  int signal;

  if (g_hash_table_contains (self->threads, GINT_TO_POINTER (tid)))
    return;
  signal = choose_signal (thread->pid, tid);
  if (signal == 0)
    return;
  traced = g_new (TracedThread, 1);
  *traced = (TracedThread){ .sampler = self, .tid = tid, .sampled = *thread };
  traced->tracer = _weft_tracer_start (tid, &self->event, signal, &funcs, traced);
  if (traced->tracer == NULL)
    explain_failure (traced, EAGAIN);
  g_hash_table_insert (self->threads, GINT_TO_POINTER (tid), traced);
}

/* For a thread that has yet to run Haskell. Many workers only ever wait in foreign calls. */
void
_weft_ptrace_sampler_expect (WeftPtraceSampler *self, int pid, int tid)
{
  if (g_hash_table_size (self->threads) < MAX_EXPECTED_THREADS)
    _weft_ptrace_sampler_trace (self, &(WeftSampledThread){ pid }, tid);
}

/* Whether an ordinary sample in user space is to be dropped, since stops stand for that time. */
gboolean
_weft_ptrace_sampler_replaces (WeftPtraceSampler *self, int tid, guint32 cpu, guint64 time)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  TracedThread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));

  if (thread == NULL)
    return FALSE;
  thread->cpu = cpu;
  if (thread->first_stop == 0 || time < thread->first_stop)
    return FALSE;
  return time < thread->last_stop || ++thread->n_missed <= MAX_PERIODS_WITHOUT_STOP;
}

/* For a thread that has ended, or that runs another program now. */
void
_weft_ptrace_sampler_release (WeftPtraceSampler *self, int tid)
{
  g_hash_table_remove (self->threads, GINT_TO_POINTER (tid));
}

/* The WeftPtraceSamples so far, in the order of their times. */
GArray *
_weft_ptrace_sampler_steal_samples (WeftPtraceSampler *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  GArray *samples = self->samples;

  self->samples = create_samples ();
  return samples;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <unistd.h>

#include "weft-preload-private.h"
#include "weft-signal-sampler-private.h"
#include "weft-system-private.h"
#include "weft-thread-event-private.h"
#include "weft-tracer-private.h"

/* While nobody reads the recording. The kernel's ring is full by then too, and reports a loss. */
#define MAX_WAITING_SAMPLES 16384
/* A thread that blocks the signal no longer gets it, and then its ordinary samples count again. */
#define MAX_PERIODS_WITHOUT_SIGNAL 8
#define MAX_EXPECTED_THREADS 64

struct _WeftSignalSampler
{
  WeftPlan *plan;
  struct perf_event_attr event;
  WeftHaskellUnwinder *unwinder;
  WeftPreload *preload; /* may be NULL */
  GHashTable *threads;  /* by tid */
  GMutex mutex;
  GArray *samples;
};

typedef struct
{
  WeftSignalSampler *sampler;
  int tid;
  int event;                 /* whose signals the preloaded library handles, or -1 */
  WeftTracer *tracer;        /* may be NULL */
  WeftSampledThread sampled; /* the tracer's, if there is one */

  /* Under the sampler's mutex. */
  guint32 cpu; /* these two are of its latest ordinary sample */
  guint64 period;
  guint64 first_signal; /* its time, or 0 */
  guint64 last_signal;
  guint n_missed; /* samples after the last signal */
} TracedThread;

static void
clear_sample (gpointer sample)
{
  g_array_unref (((WeftSignalSample *) sample)->chain);
}

static GArray *
create_samples (void)
{
  GArray *samples = g_array_new (FALSE, FALSE, sizeof (WeftSignalSample));

  g_array_set_clear_func (samples, clear_sample);
  return samples;
}

/* The caller has the mutex. */
static void
add_sample (TracedThread *thread, WeftSignalSample sample)
{
  GArray *samples = thread->sampler->samples;

  thread->last_signal = MAX (thread->last_signal, sample.time);
  thread->n_missed = 0;
  if (thread->first_signal == 0)
    thread->first_signal = sample.time;
  sample.pid = thread->sampled.pid;
  sample.tid = thread->tid;
  if (samples->len < MAX_WAITING_SAMPLES)
    g_array_append_val (samples, sample);
  else
    clear_sample (&sample);
}

static GArray *
unwind (TracedThread *thread, const WeftThreadState *state, WeftTargetMemory *memory)
{
  GArray *chain = g_array_sized_new (FALSE, FALSE, sizeof (guint64), 64);

  _weft_haskell_unwinder_unwind (thread->sampler->unwinder, &thread->sampled, state, memory, chain);
  return chain;
}

/* The time is read under the lock, so that whoever takes the samples has all that are earlier. */
static void
take_stop (gpointer data, const WeftThreadState *state, guint64 period)
{
  TracedThread *thread = data;
  g_auto (WeftTargetMemory) memory = { 0 };
  GArray *chain;

  _weft_target_memory_init (&memory, thread->tid);
  chain = unwind (thread, state, &memory);
  g_mutex_lock (&thread->sampler->mutex);
  add_sample (thread, (WeftSignalSample){ .cpu = thread->cpu,
                                          .time = _weft_system_get_time (),
                                          .period = period,
                                          .is_stop = TRUE,
                                          .chain = chain });
  g_mutex_unlock (&thread->sampler->mutex);
}

/* Unless the event is a clock, the thread's ordinary samples tell how much of it passes in one. */
static void
take_copy (gpointer data, const WeftSlot *slot, WeftTargetMemory *memory)
{
  WeftSignalSampler *self = data;
  TracedThread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (slot->tid));
  WeftSlice registers = _weft_slice_of_numbers (slot->registers, G_N_ELEMENTS (slot->registers));
  guint64 fixed_period = _weft_thread_event_get_fixed_period (&self->event);
  WeftThreadState state;
  GArray *chain;

  if (thread == NULL || thread->event < 0)
    return;
  _weft_thread_state_init (&state, EM_X86_64, WEFT_SAMPLED_REGISTERS, &registers,
                           &(WeftSlice){ 0 });
  chain = unwind (thread, &state, memory);
  _weft_preload_describe_thread (self->preload, thread->event, &thread->sampled);
  g_mutex_lock (&self->mutex);
  add_sample (thread, (WeftSignalSample){ .cpu = slot->cpu,
                                          .time = MIN (slot->time, _weft_system_get_time ()),
                                          .period = fixed_period > 0 ? fixed_period
                                                                     : MAX (thread->period, 1),
                                          .chain = chain });
  g_mutex_unlock (&self->mutex);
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
  if (thread->event >= 0)
    close (thread->event);
  g_free (thread);
}

/* It may change the plan's environment. */
WeftSignalSampler *
_weft_signal_sampler_new (WeftPlan *plan, const struct perf_event_attr *event,
                          WeftHaskellUnwinder *unwinder)
{
  WeftSignalSampler *self = g_new (WeftSignalSampler, 1);

  *self = (WeftSignalSampler){ .plan = plan,
                               .event = *event,
                               .unwinder = unwinder,
                               .preload = _weft_preload_new (plan),
                               .threads = g_hash_table_new_full (NULL, NULL, NULL, free_thread),
                               .samples = create_samples () };
  g_mutex_init (&self->mutex);
  return self;
}

void
_weft_signal_sampler_free (WeftSignalSampler *self)
{
  g_hash_table_unref (self->threads);
  g_clear_pointer (&self->preload, _weft_preload_free);
  g_array_unref (self->samples);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

gboolean
_weft_signal_sampler_preloads (WeftSignalSampler *self)
{
  return self->preload != NULL;
}

static guint64
parse_signal_set (const char *status, const char *key)
{
  g_autofree char *digits = _weft_system_dup_value (status, key);

  return g_ascii_strtoull (digits, NULL, 16);
}

static inline gboolean
has_signal (guint64 set, int signal)
{
  return (set >> (signal - 1) & 1) != 0;
}

/* One that is ignored by default and that the thread has no use for, or 0. */
static int
choose_signal (const char *status)
{
  static const int signals[] = { SIGURG, SIGWINCH };
  guint64 used = parse_signal_set (status, "SigCgt") | parse_signal_set (status, "SigBlk");

  for (guint i = 0; i < G_N_ELEMENTS (signals) && status[0] != '\0'; i++)
    if (!has_signal (used, signals[i]))
      return signals[i];
  return 0;
}

/* Returns -1 unless the preloaded library will handle the event's signals. */
static int
open_event_for_library (WeftSignalSampler *self, const WeftSampledThread *thread, int tid,
                        const char *status)
{
  int event;

  if (self->preload == NULL ||
      has_signal (parse_signal_set (status, "SigBlk"), WEFT_MAILBOX_SIGNAL) ||
      !_weft_preload_is_in_process (self->preload, thread->pid))
    return -1;
  event = _weft_thread_event_open (&self->event, tid, WEFT_MAILBOX_SIGNAL, TRUE);
  if (event >= 0)
    _weft_preload_describe_thread (self->preload, event, thread);
  return event;
}

/* Begins to sample a thread, unless that has been tried before. */
void
_weft_signal_sampler_trace (WeftSignalSampler *self, const WeftSampledThread *thread, int tid)
{
  static const WeftTracerFuncs funcs = { take_stop, explain_failure };
  g_autofree char *path = NULL;
  g_autofree char *status = NULL;
  TracedThread *traced;
  int signal;
  int event;

  if (g_hash_table_contains (self->threads, GINT_TO_POINTER (tid)))
    return;
  path = g_strdup_printf ("%d/task/%d/status", thread->pid, tid);
  status = _weft_system_read ("/proc", path);
  event = open_event_for_library (self, thread, tid, status);
  signal = choose_signal (status);
  if (event < 0 && signal == 0)
    return;
  traced = g_new (TracedThread, 1);
  *traced = (TracedThread){ .sampler = self, .tid = tid, .event = event, .sampled = *thread };
  g_hash_table_insert (self->threads, GINT_TO_POINTER (tid), traced);
  if (event >= 0)
    return;
  traced->tracer = _weft_tracer_start (tid, &self->event, signal, &funcs, traced);
  if (traced->tracer == NULL)
    explain_failure (traced, EAGAIN);
}

/* For a thread that has yet to run Haskell. Many workers only ever wait in foreign calls. */
void
_weft_signal_sampler_expect (WeftSignalSampler *self, int pid, int tid)
{
  if (g_hash_table_size (self->threads) < MAX_EXPECTED_THREADS)
    _weft_signal_sampler_trace (self, &(WeftSampledThread){ pid }, tid);
}

/* Whether an ordinary sample in user space is to be dropped, since signals stand for that time. */
gboolean
_weft_signal_sampler_replaces (WeftSignalSampler *self, const WeftKernelOrigin *origin,
                               guint64 period)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  TracedThread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (origin->tid));

  if (thread == NULL)
    return FALSE;
  thread->cpu = origin->cpu;
  thread->period = period;
  if (thread->first_signal == 0 || origin->time < thread->first_signal)
    return FALSE;
  return origin->time < thread->last_signal || ++thread->n_missed <= MAX_PERIODS_WITHOUT_SIGNAL;
}

/* For a thread that has ended, or that runs another program now. */
void
_weft_signal_sampler_release (WeftSignalSampler *self, int tid)
{
  g_hash_table_remove (self->threads, GINT_TO_POINTER (tid));
}

static gboolean
is_sampled_by_library (gpointer tid, gpointer thread, gpointer data)
{
  return ((TracedThread *) thread)->event >= 0;
}

/* Threads whose signal is given back are traced from their next sample on. */
static void
empty_mailbox (WeftSignalSampler *self)
{
  _weft_preload_drain (self->preload, take_copy, self);
  if (!_weft_preload_wants_signal_back (self->preload))
    return;
  g_hash_table_foreach_remove (self->threads, is_sampled_by_library, NULL);
  _weft_preload_free_signal (self->preload);
}

/* The WeftSignalSamples so far. */
GArray *
_weft_signal_sampler_steal_samples (WeftSignalSampler *self)
{
  GArray *samples;

  if (self->preload != NULL)
    empty_mailbox (self);
  g_mutex_lock (&self->mutex);
  samples = self->samples;
  self->samples = create_samples ();
  g_mutex_unlock (&self->mutex);
  return samples;
}

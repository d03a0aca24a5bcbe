/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-bpf-sampler-private.h"
#include "weft-haskell-stacks-private.h"
#include "weft-log-support-private.h"
#include "weft-sample-layout-private.h"
#include "weft-signal-sampler-private.h"
#include "weft-system-private.h"

/* A sample can be unwound only after the maps that precede it, and those may be in another ring. So
 * records wait here, and are handled in the order of their times. */

#ifdef __x86_64__
#define IS_SUPPORTED TRUE
#else
#define IS_SUPPORTED FALSE
#endif

/* A thread's first samples tell that it must be traced, or where its Task is, so they are taken
 * soon. */
#define BPF_INTERVAL_MILLISECONDS 10
#define SIGNAL_INTERVAL_MILLISECONDS 3
#define SIGNAL_FREQUENCY 1000
/* The copies of deep stacks would overflow the ring, so they are taken less often. */
#define BPF_FREQUENCY 4000
#define MAX_FRAMES_PER_SECOND (BPF_FREQUENCY * 1024)
/* How long a switch stays here, in case a stop turns out to have caused it. */
#define SIGNAL_DELAY_NANOSECONDS 30000000
/* The first fits the copies of deep stacks, and the second is what any user may lock. */
#define BPF_RING_SIZE (8 << 20)
#define SIGNAL_RING_SIZE (512 << 10)
#define MIN_SAMPLES_FOR_A_VERDICT 100

typedef struct
{
  guint64 time;
  struct perf_event_header *record; /* NULL if it was dropped */
  WeftBpfCopy *copy;
  gboolean has_chain; /* a sample of the signal sampler's */
  gboolean is_stop;
} Entry;

struct _WeftHaskellStacks
{
  WeftPlan *plan;
  WeftCounters *counters;
  WeftBpfSampler *bpf;
  WeftSignalSampler *signals; /* only without BPF */
  WeftHaskellUnwinder unwinder;
  WeftSampleLayout layout;
  GHashTable *threads; /* WeftSampledThreads by tid */
  GArray *waiting;     /* Entries */
  GArray *handled;
  guint64 n_samples;
  gboolean has_seen_haskell;
};

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->record);
  g_clear_pointer (&entry->copy, _weft_bpf_copy_free);
}

static GArray *
create_entries (void)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  g_array_set_clear_func (entries, clear_entry);
  return entries;
}

/* Chooses the sampler, and fills in what @plan has left open. */
WeftHaskellStacks *
_weft_haskell_stacks_new (WeftPlan *plan, GError **error)
{
  WeftHaskellStacks *self;

  if (!IS_SUPPORTED)
    {
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                           _ ("Haskell stacks can be recorded only on x86-64"));
      return NULL;
    }
  self = g_new0 (WeftHaskellStacks, 1);
  self->plan = plan;
  self->bpf = _weft_bpf_sampler_new (plan->stack_depth, plan->stack_size);
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->waiting = create_entries ();
  self->handled = create_entries ();
  _weft_haskell_unwinder_init (&self->unwinder, plan->stack_depth, plan->stack_size);

  if (plan->frequency == 0)
    plan->frequency = MIN (self->bpf != NULL ? BPF_FREQUENCY : SIGNAL_FREQUENCY,
                           MAX_FRAMES_PER_SECOND / plan->stack_depth);
  if (plan->buffer_size == 0 && !plan->off_cpu)
    plan->buffer_size = self->bpf != NULL ? BPF_RING_SIZE : SIGNAL_RING_SIZE;
  plan->eventlog = plan->eventlog && _weft_log_support_check (plan);
  return self;
}

void
_weft_haskell_stacks_free (WeftHaskellStacks *self)
{
  g_clear_pointer (&self->signals, _weft_signal_sampler_free);
  g_clear_pointer (&self->bpf, _weft_bpf_sampler_free);
  _weft_haskell_unwinder_clear (&self->unwinder);
  _weft_sample_layout_clear (&self->layout);
  g_hash_table_unref (self->threads);
  g_array_unref (self->waiting);
  g_array_unref (self->handled);
  g_free (self);
}

/* Comes once the events are open. Their attrs then describe the file's samples. */
gboolean
_weft_haskell_stacks_attach (WeftHaskellStacks *self, WeftCounters *counters, GError **error)
{
  const struct perf_event_attr *first = &_weft_counters_get (counters, 0)->attr;

  self->counters = counters;
  _weft_sample_layout_init (&self->layout, counters);
  for (guint i = 0; i < counters->events->len; i++)
    _weft_sample_layout_describe (&_weft_counters_get (counters, i)->attr, self->plan->stack_depth);
  if (self->bpf != NULL)
    {
      _weft_plan_take_info (
          self->plan, "haskell-bpf",
          g_strdup (_ ("Haskell stacks are read with BPF, so the program is never stopped")), NULL);
      return _weft_bpf_sampler_attach (self->bpf, counters, error);
    }
  if (!first->freq || first->exclude_user)
    {
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                           _ ("without BPF, Haskell stacks need a first event that is counted in "
                              "user space, such as cpu-clock"));
      return FALSE;
    }
  self->signals = _weft_signal_sampler_new (self->plan, first, &self->unwinder);
  if (_weft_signal_sampler_preloads (self->signals))
    _weft_plan_take_info (
        self->plan, "haskell-preload",
        g_strdup (
            _ ("Haskell stacks are copied by a small library that is preloaded into the program")),
        NULL);
  else
    _weft_plan_take_info (
        self->plan, "haskell-ptrace",
        g_strdup_printf (_ ("Haskell stacks are read with ptrace, which briefly stops a running "
                            "thread %u times a second"),
                         (guint) first->sample_freq),
        _ ("As root, on Linux 5.15 or later, Weft uses BPF and never stops it."));
  return TRUE;
}

/* How many milliseconds may pass between two looks at the rings. */
int
_weft_haskell_stacks_get_interval (WeftHaskellStacks *self)
{
  return self->bpf != NULL ? BPF_INTERVAL_MILLISECONDS : SIGNAL_INTERVAL_MILLISECONDS;
}

static void
take_record (const struct perf_event_header *record, gpointer data)
{
  WeftHaskellStacks *self = data;
  gboolean has_copy = record->type == PERF_RECORD_SAMPLE && self->bpf != NULL;
  const WeftKernelOrigin *origin;
  Entry entry;

  if (has_copy && _weft_bpf_sampler_take (self->bpf, record))
    return;
  origin = _weft_sample_layout_get_origin (&self->layout, record);
  entry = (Entry){ origin->time, g_memdup2 (record, record->size) };
  if (has_copy)
    entry.copy = _weft_bpf_sampler_steal_copy (self->bpf, origin->cpu, origin->tid);
  g_array_append_val (self->waiting, entry);
}

static void
take_signalled (WeftHaskellStacks *self)
{
  g_autoptr (GArray) samples = _weft_signal_sampler_steal_samples (self->signals);

  for (guint i = 0; i < samples->len; i++)
    {
      const WeftSignalSample *sample = &g_array_index (samples, WeftSignalSample, i);
      WeftKernelOrigin origin = {
        .pid = sample->pid, .tid = sample->tid, .time = sample->time, .cpu = sample->cpu
      };
      Entry entry = { sample->time,
                      _weft_sample_layout_create (&self->layout, origin, sample->period,
                                                  sample->chain),
                      .has_chain = TRUE, .is_stop = sample->is_stop };

      g_array_append_val (self->waiting, entry);
    }
}

/* The thread did not wait for anything, but had its processor taken away. And the sample belongs
 * just before that, when the thread still ran. */
static void
explain_switch (WeftHaskellStacks *self, const Entry *stop)
{
  WeftKernelOrigin *sample = _weft_sample_layout_get_origin (&self->layout, stop->record);

  for (guint i = self->handled->len; i-- > 0;)
    {
      struct perf_event_header *record = g_array_index (self->handled, Entry, i).record;
      const WeftKernelOrigin *origin = _weft_sample_layout_get_origin (&self->layout, record);

      if (origin->tid != sample->tid ||
          (record->type != PERF_RECORD_SWITCH && record->type != PERF_RECORD_SWITCH_CPU_WIDE))
        continue;
      if (record->misc & PERF_RECORD_MISC_SWITCH_OUT)
        {
          record->misc |= PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
          sample->time = origin->time - 1;
          sample->cpu = origin->cpu;
        }
      return;
    }
}

static WeftSampledThread *
get_thread (WeftHaskellStacks *self, const WeftKernelOrigin *origin)
{
  WeftSampledThread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (origin->tid));

  if (thread == NULL)
    {
      thread = g_memdup2 (&(WeftSampledThread){ origin->pid }, sizeof *thread);
      g_hash_table_insert (self->threads, GINT_TO_POINTER (origin->tid), thread);
    }
  return thread;
}

static void
forget_thread (WeftHaskellStacks *self, int tid)
{
  g_hash_table_remove (self->threads, GINT_TO_POINTER (tid));
  if (self->signals != NULL)
    _weft_signal_sampler_release (self->signals, tid);
}

/* The runtime names its threads as it starts them. Tracing those at once saves their first samples.
 */
static void
trace_early (WeftHaskellStacks *self, const WeftKernelComm *comm)
{
  if (g_str_equal (comm->name, "ghc_ticker"))
    _weft_signal_sampler_expect (self->signals, comm->pid, comm->pid);
  else if (g_str_equal (comm->name, "ghc_worker") || g_str_has_suffix (comm->name, ":w"))
    _weft_signal_sampler_expect (self->signals, comm->pid, comm->tid);
}

static void
unwind (WeftHaskellStacks *self, const WeftKernelSample *sample, const WeftBpfCopy *copy,
        GArray *chain)
{
  const WeftKernelOrigin *origin = _weft_sample_layout_get_origin (&self->layout, sample->record);
  WeftSampledThread *thread = get_thread (self, origin);
  g_auto (WeftTargetMemory) memory = { 0 };
  WeftSampledThread before = *thread;

  _weft_target_memory_init (&memory, 0);
  _weft_target_memory_add (&memory, sample->state.stack_start, sample->c_stack.data,
                           sample->c_stack.length);
  if (copy != NULL)
    _weft_bpf_copy_lend (copy, &memory);
  _weft_haskell_unwinder_unwind (&self->unwinder, thread, &sample->state, &memory, chain);

  self->n_samples++;
  self->has_seen_haskell |= thread->runs_haskell;
  if (copy != NULL &&
      (thread->task.address != before.task.address || thread->c_stack_end != before.c_stack_end))
    _weft_bpf_sampler_describe_thread (self->bpf, copy, thread);
  if (self->signals != NULL && thread->runs_haskell)
    _weft_signal_sampler_trace (self->signals, thread, origin->tid);
}

/* Returns the sample for the file, or NULL. */
static struct perf_event_header *
rewrite_sample (WeftHaskellStacks *self, const Entry *entry)
{
  const WeftKernelOrigin *origin = _weft_sample_layout_get_origin (&self->layout, entry->record);
  g_autoptr (GArray) chain = g_array_sized_new (FALSE, FALSE, sizeof (guint64), 64);
  WeftKernelSample sample;

  _weft_sample_layout_parse (&self->layout, entry->record, &sample);
  if (self->signals != NULL && sample.event == self->layout.first_event &&
      (entry->record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER &&
      _weft_signal_sampler_replaces (self->signals, origin, sample.period))
    return NULL;
  if (sample.has_state)
    unwind (self, &sample, entry->copy, chain);
  return _weft_sample_layout_rewrite (&self->layout, &sample, chain);
}

/* Returns the record for the file, or NULL. */
static struct perf_event_header *
handle (WeftHaskellStacks *self, Entry *entry)
{
  const struct perf_event_header *record = entry->record;

  if (record->type == PERF_RECORD_SAMPLE && !entry->has_chain)
    return rewrite_sample (self, entry);
  if (entry->is_stop && self->layout.first_event->attr.context_switch)
    explain_switch (self, entry);
  else if (record->type == PERF_RECORD_EXIT)
    forget_thread (self, ((const WeftKernelTask *) (gconstpointer) record)->tid);
  else if (_weft_kernel_record_is_exec (record))
    forget_thread (self, ((const WeftKernelComm *) (gconstpointer) record)->tid);
  else if (record->type == PERF_RECORD_COMM && self->signals != NULL)
    trace_early (self, (gconstpointer) record);
  _weft_haskell_unwinder_apply (&self->unwinder, record);
  return g_steal_pointer (&entry->record);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Entry *) a)->time;
  guint64 second = ((const Entry *) b)->time;

  return (first > second) - (first < second);
}

static void
handle_until (WeftHaskellStacks *self, guint64 time)
{
  guint count = 0;

  g_array_sort (self->waiting, compare_times);
  for (; count < self->waiting->len && g_array_index (self->waiting, Entry, count).time < time;
       count++)
    {
      Entry *entry = &g_array_index (self->waiting, Entry, count);
      Entry result = { entry->time, handle (self, entry) };

      if (result.record != NULL)
        g_array_append_val (self->handled, result);
    }
  g_array_remove_range (self->waiting, 0, count);
}

/* Hands on what is finished, and returns whether there was anything. */
static gboolean
drain_until (WeftHaskellStacks *self, guint64 drain_time, WeftRingFunc take, gpointer data)
{
  guint64 until = drain_time - (self->signals != NULL ? SIGNAL_DELAY_NANOSECONDS : 0);
  guint count = 0;

  _weft_rings_drain (self->counters, take_record, self);
  if (self->signals != NULL)
    take_signalled (self);
  handle_until (self, drain_time);
  for (; count < self->handled->len && g_array_index (self->handled, Entry, count).time < until;
       count++)
    take (g_array_index (self->handled, Entry, count).record, data);
  g_array_remove_range (self->handled, 0, count);
  return count > 0;
}

/* Stands in for _weft_rings_drain(). Only what is earlier than the pass over the rings is sure to
 * be complete. */
gboolean
_weft_haskell_stacks_drain (WeftHaskellStacks *self, WeftRingFunc take, gpointer data)
{
  return drain_until (self, _weft_system_get_time (), take, data);
}

/* Hands on all that is left, and lets the program go. */
void
_weft_haskell_stacks_finish (WeftHaskellStacks *self, WeftRingFunc take, gpointer data)
{
  drain_until (self, G_MAXUINT64, take, data);
  g_clear_pointer (&self->signals, _weft_signal_sampler_free);
  if (!self->has_seen_haskell && self->n_samples >= MIN_SAMPLES_FOR_A_VERDICT)
    _weft_plan_take_notice (
        self->plan, "no-haskell",
        g_strdup (_ ("no sample was in Haskell code, so there are only C stacks")), NULL);
}

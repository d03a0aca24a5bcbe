/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-plain-private.h"
#include "weft-perf-private.h"

/* Most of a large recording is plain samples of threads that are known, which nothing but the
 * sink has a use for. For those this does what _weft_perf_add_sample() would, without decoding
 * them. It is the part of the work that only one thread can do. */

#define PREFETCH_DISTANCE 16

static gboolean
are_samples_only_samples (const WeftPerf *self)
{
  return !self->follows_switches && self->recordings->n_logs == 0 && self->held.head == NULL &&
         self->off_cpu_event == WEFT_UNWANTED && self->wall_event == WEFT_UNWANTED &&
         _weft_timeline_shows_root (self->timeline, WEFT_NO_ROOT);
}

/* Returns FALSE if the sample is to be held back, or its thread is not wanted. */
static gboolean
renew (WeftPerf *self, WeftPerfShortcut *shortcut, const WeftPlainSample *sample)
{
  WeftThread *thread = _weft_tasks_get_thread (&self->processes->tasks, sample->pid, sample->tid);
  const WeftMap *map = _weft_space_lookup (
      &_weft_processes_get_memory (self->processes, thread->process)->space, sample->ip);

  if (thread->process->name == NULL || !_weft_perf_accepts (self, thread, -1) ||
      (map == NULL && sample->cpu_mode == WEFT_PERF_CPU_MODE_USER))
    return FALSE;
  *shortcut = (WeftPerfShortcut){ .n_changes = self->processes->tasks.n_keys + self->n_changes,
                                  .pid = sample->pid,
                                  .tid = sample->tid,
                                  .track = _weft_perf_declare_track (self, thread),
                                  .process = thread->process,
                                  .map_start = map != NULL ? map->start : 0,
                                  .map_end = map != NULL ? map->end : 0 };
  return TRUE;
}

static inline gboolean
serves (const WeftPerf *self, const WeftPerfShortcut *shortcut, const WeftPlainSample *sample)
{
  return shortcut->n_changes == self->processes->tasks.n_keys + self->n_changes &&
         shortcut->pid == sample->pid && shortcut->tid == sample->tid &&
         shortcut->process != NULL &&
         ((sample->ip >= shortcut->map_start && sample->ip < shortcut->map_end) ||
          sample->cpu_mode != WEFT_PERF_CPU_MODE_USER);
}

static inline gboolean
add_sample (WeftPerf *self, const WeftBatch *batch, const WeftRaw *raw)
{
  WeftPlainSample sample = _weft_perf_peek_sample ((const WeftPerfHeader *) batch->header, raw);
  WeftPerfShortcut *shortcut = &self->shortcuts[(guint) sample.tid % WEFT_N_SHORTCUTS];
  WeftPerfEventUse *use = _weft_perf_get_use (self, raw->context);
  WeftSampleFacts facts = { .time = _weft_clock_map (&self->strand->clock, raw->time),
                            .cpu = sample.cpu,
                            .event = use->id,
                            .period = sample.period };
  WeftPendingStacks *pending;
  guint index;

  if (!_weft_timeline_shows (self->timeline, facts.event, facts.time) ||
      !(G_LIKELY (serves (self, shortcut, &sample)) || renew (self, shortcut, &sample)))
    return FALSE;
  _weft_perf_cover (self, facts.time);
  use->n_samples++;
  facts.track = shortcut->track;
  pending = _weft_parcels_add (self->parcels, batch, raw, shortcut->process, WEFT_NO_ROOT, &index);
  _weft_timeline_add_pending_sample (self->timeline, &facts, pending, index);
  return TRUE;
}

/* Interprets the plain samples from @raw on, and returns the first record that needs more. */
const WeftRaw *
_weft_perf_add_plain_samples (WeftPerf *self, const WeftRaw *raw, const WeftRaw *end)
{
  if (!are_samples_only_samples (self))
    return raw;
  for (; raw < end && raw->flags == WEFT_PERF_RAW_PLAIN && raw->time != 0 &&
         raw->context < self->events->len;
       raw++)
    {
      if (end - raw > PREFETCH_DISTANCE)
        {
          __builtin_prefetch (raw[PREFETCH_DISTANCE].data);
          __builtin_prefetch (raw[PREFETCH_DISTANCE].data + 32);
        }
      if (!add_sample (self, self->strand->batch, raw))
        break;
    }
  return raw;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-log-survey-private.h"
#include "weft-perf-survey-private.h"

#define LINUX_CLOCK_MONOTONIC 1
#define LINUX_CLOCK_MONOTONIC_RAW 4
#define MAX_WITNESSES (1 << 16)
#define MAX_FORKS 4096

/* Looks up no more than the sample's own address. */
WeftCode
_weft_classify_code (WeftProcesses *processes, WeftPerfProcess *process,
                     const WeftPerfSample *sample)
{
  const WeftSite *site;
  const char *name;

  if (sample->common.cpu_mode != WEFT_PERF_CPU_MODE_USER)
    return WEFT_CODE_WAIT;
  site = _weft_processes_find_site (processes, process, sample);
  if (site->flags & WEFT_SITE_HASKELL)
    return WEFT_CODE_HASKELL;
  name = site->name;
  if (g_str_has_prefix (name, "evacuate") || g_str_has_prefix (name, "scavenge"))
    return WEFT_CODE_COLLECTOR;
  if (g_str_has_prefix (name, "nonmovingMark") || g_str_has_prefix (name, "nonmovingSweep") ||
      g_str_equal (name, "mark_closure"))
    return WEFT_CODE_CONCURRENT_COLLECTOR;
  return g_str_equal (name, "waitForGcThreads") || g_str_has_suffix (name, "sched_yield")
             ? WEFT_CODE_WAIT
             : WEFT_CODE_OTHER;
}

static void
program_free (gpointer data)
{
  WeftProgram *program = data;

  g_free (program->name);
  g_hash_table_unref (program->forks);
  g_array_unref (program->witnesses);
  g_free (program);
}

void
_weft_perf_survey_init (WeftPerfSurvey *self, const WeftPerfHeader *header)
{
  WeftCursor cursor = _weft_perf_header_read_feature (header, WEFT_PERF_FEATURE_CLOCK_DATA);
  guint32 version = _weft_cursor_u32 (&cursor);
  guint32 clock = _weft_cursor_u32 (&cursor);
  guint64 wall_time = _weft_cursor_u64 (&cursor);
  guint64 clock_time = _weft_cursor_u64 (&cursor);

  *self = (WeftPerfSurvey){ .has_wall_clock = version == 1 && !cursor.overrun,
                            .is_monotonic = clock == LINUX_CLOCK_MONOTONIC,
                            .clock_drifts = clock == LINUX_CLOCK_MONOTONIC_RAW,
                            .wall_origin = wall_time - clock_time,
                            .enough_at = G_MAXUINT64,
                            .programs = g_ptr_array_new_with_free_func (program_free) };
}

void
_weft_perf_survey_clear (WeftPerfSurvey *self)
{
  g_clear_pointer (&self->pids, g_hash_table_unref);
  g_clear_pointer (&self->programs, g_ptr_array_unref);
}

static gint64
limit_time (guint64 time)
{
  return (gint64) MIN (time, WEFT_MAX_SURVEY_TIME);
}

static WeftProgram *
get_program (WeftPerfSurvey *self, WeftPerfProcess *process)
{
  WeftProgram **known = _weft_task_table_get (&self->by_process, process->key);
  WeftProgram *program = *known;

  if (program == NULL)
    {
      *known = program = g_new (WeftProgram, 1);
      *program = (WeftProgram){ process->pid, .start_time = limit_time (process->start_time),
                                .forks = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                                .witnesses = g_array_new (FALSE, FALSE, sizeof (WeftWitness)),
                                .stride = 1 };
      g_ptr_array_add (self->programs, program);
    }
  if (program->name == NULL)
    program->name = g_strdup (process->name);
  return program;
}

static void
add_witness (WeftProgram *program, WeftWitness witness)
{
  GArray *witnesses = program->witnesses;

  program->last_witness_time = witness.time;
  if (program->n_witnesses++ % program->stride != 0)
    return;
  if (witnesses->len == MAX_WITNESSES)
    {
      _weft_array_halve (witnesses);
      program->stride *= 2;
    }
  g_array_append_val (witnesses, witness);
}

static void
observe (WeftPerfSurvey *self, WeftProcesses *processes, const WeftPerfStorage *record)
{
  guint kind = record->any.raw.kind;
  gint64 time = limit_time (record->any.record.time);
  int pid = (int) record->common.pid;
  int tid = (int) record->common.tid;
  WeftPerfProcess *process;
  WeftProgram *program;
  WeftCode code;

  if (kind != WEFT_PERF_KIND_SAMPLE)
    _weft_processes_apply (processes, &record->any);
  if (pid <= 0 ||
      (self->pids != NULL && !g_hash_table_contains (self->pids, GINT_TO_POINTER (pid))))
    return;
  process = _weft_tasks_get_thread (&processes->tasks, pid, tid)->process;
  program = get_program (self, process);
  program->last_time = MAX (program->last_time, time);

  if (kind == WEFT_PERF_KIND_EXIT && pid == tid)
    program->exit_time = time;
  if (kind == WEFT_PERF_KIND_FORK && pid != tid && time > 0 &&
      g_hash_table_size (program->forks) < MAX_FORKS &&
      !g_hash_table_contains (program->forks, GINT_TO_POINTER (tid)))
    g_hash_table_insert (program->forks, GINT_TO_POINTER (tid), g_memdup2 (&time, sizeof time));
  if (kind != WEFT_PERF_KIND_SAMPLE)
    return;
  program->n_samples++;
  code = self->wants_witnesses ? _weft_classify_code (processes, process, &record->sample_record)
                               : WEFT_CODE_OTHER;
  if (code >= WEFT_CODE_HASKELL)
    add_witness (program, (WeftWitness){ time, tid, code == WEFT_CODE_COLLECTOR });
}

static gboolean
has_seen_enough (const WeftPerfSurvey *self, guint64 time)
{
  g_autoptr (GHashTable) seen = NULL;

  if (time < self->enough_at || self->pids == NULL)
    return FALSE;
  seen = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < self->programs->len; i++)
    {
      const WeftProgram *program = self->programs->pdata[i];

      if (program->last_time > 0)
        g_hash_table_add (seen, GINT_TO_POINTER (program->pid));
    }
  return g_hash_table_size (seen) == g_hash_table_size (self->pids);
}

/* Reads in the calling thread. Damage and failures will be met again by the real read. */
void
_weft_perf_survey_run (WeftPerfSurvey *self, WeftSource *source, WeftProcesses *processes,
                       GCancellable *cancellable)
{
  gboolean is_done = FALSE;
  WeftPerfStorage record;
  WeftBatch *batch;

  _weft_task_table_init (&self->by_process, sizeof (WeftProgram *), NULL);
  while (!is_done && (batch = _weft_source_next (source, cancellable)) != NULL)
    {
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
        {
          if (self->first_time == 0)
            self->first_time = limit_time (raw->time);
          if (raw->kind != WEFT_PERF_KIND_SAMPLE && raw->kind != WEFT_PERF_KIND_SWITCH &&
              !_weft_processes_wants (raw->kind))
            continue;
          _weft_any_decode (&record.any, &weft_perf_schema, raw, batch->header);
          observe (self, processes, &record);
        }
      is_done = has_seen_enough (self, batch->records[batch->n_records - 1].time) ||
                g_cancellable_is_cancelled (cancellable);
      _weft_batch_free (batch);
    }
  _weft_task_table_clear (&self->by_process);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-private.h"

WeftGhc *
_weft_ghc_new (WeftTimeline *timeline, WeftStrand *strand)
{
  WeftGhc *self = g_new (WeftGhc, 1);

  *self = (WeftGhc){ timeline, strand, _weft_ghc_names_new (), .process = WEFT_UNDECLARED,
                     .event = WEFT_UNDECLARED };
  g_array_append_vals (strand->source->surveyors,
                       &(WeftEventlogSurveyor){ _weft_ghc_names_survey, self->names,
                                                (GDestroyNotify) _weft_ghc_names_free },
                       1);
  self->caps = g_ptr_array_new_with_free_func (g_free);
  self->name.string = g_string_new (NULL);
  self->detail.string = g_string_new (NULL);
  self->pause.last_runner = g_string_new (NULL);
  for (guint i = 0; i < WEFT_GHC_N_COUNTERS; i++)
    self->counters[i] = WEFT_UNDECLARED;
  self->open_spans =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  self->frame_ids = g_hash_table_new (NULL, NULL);
  self->bands = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->band_order = g_ptr_array_new ();
  return self;
}

void
_weft_ghc_free (WeftGhc *self)
{
  g_clear_pointer (&self->tasks, _weft_ghc_tasks_free);
  g_clear_pointer (&self->lives, _weft_ghc_lives_free);
  g_ptr_array_unref (self->caps);
  g_string_free (self->name.string, TRUE);
  g_string_free (self->detail.string, TRUE);
  g_string_free (self->pause.last_runner, TRUE);
  g_hash_table_unref (self->open_spans);
  g_hash_table_unref (self->frame_ids);
  g_hash_table_unref (self->bands);
  g_ptr_array_unref (self->band_order);

  g_free (self);
}

/* Declares the process at its first use, which a filter may prevent. */
guint
_weft_ghc_get_process (WeftGhc *self)
{
  if (self->process == WEFT_UNDECLARED)
    {
      self->process = self->timeline->n_processes++;
      WEFT_TIMELINE_SEND (self->timeline, add_process, self->process,
                          _weft_strand_get_pid (self->strand),
                          _weft_strand_get_program (self->strand));
    }
  return self->process;
}

/* To be called once the log has been surveyed and aligned. */
void
_weft_ghc_start (WeftGhc *self)
{
  WeftTimeline *timeline = self->timeline;
  const WeftEventlogFacts *facts = &self->strand->source->facts;
  const WeftPairing *pairing = &self->strand->pairing;
  gboolean wants_tracks =
      g_strcmp0 (weft_job_get_option (timeline->job, "green-threads"), "true") == 0 &&
      !(timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY);

  self->is_wanted = _weft_strand_passes (self->strand, timeline->filter);
  if (pairing->perf != NULL)
    self->tasks = _weft_ghc_tasks_new ();
  if (self->is_wanted && (wants_tracks || (timeline->flags & WEFT_SINK_FLAGS_LIFETIMES)))
    self->lives = _weft_ghc_lives_new (wants_tracks);
  if (self->is_wanted && self->strand->batch != NULL)
    _weft_ghc_get_process (self);
  for (guint cap = 0; cap < facts->n_caps; cap++)
    _weft_ghc_get_cap (self, cap);
}

/* Whether the kind is worth decoding. */
static gboolean
is_of_use (WeftGhc *self, guint kind)
{
  gboolean wants_all = self->is_wanted && !(self->timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY);

  switch (kind)
    {
    case WEFT_EVENTLOG_KIND_PROF_BEGIN:
    case WEFT_EVENTLOG_KIND_PROF_SAMPLE_COST_CENTRE:
      return self->is_wanted;
    case WEFT_EVENTLOG_KIND_CREATE_THREAD:
      return self->tasks != NULL || self->lives != NULL;
    case WEFT_EVENTLOG_KIND_THREAD_WAKEUP:
    case WEFT_EVENTLOG_KIND_THREAD_RUNNABLE:
      return self->lives != NULL;
    case WEFT_EVENTLOG_KIND_CREATE_SPARK_THREAD:
    case WEFT_EVENTLOG_KIND_TASK_CREATE:
    case WEFT_EVENTLOG_KIND_TASK_DELETE:
      return self->tasks != NULL;
    case WEFT_EVENTLOG_KIND_RUN_THREAD:
    case WEFT_EVENTLOG_KIND_STOP_THREAD:
    case WEFT_EVENTLOG_KIND_THREAD_LABEL:
    case WEFT_EVENTLOG_KIND_REQUEST_SEQ_GC:
    case WEFT_EVENTLOG_KIND_REQUEST_PAR_GC:
    case WEFT_EVENTLOG_KIND_GC_START:
    case WEFT_EVENTLOG_KIND_GC_END:
      return wants_all || self->tasks != NULL || self->lives != NULL ||
             self->timeline->chooses_threads;
    case WEFT_EVENTLOG_KIND_GC_IDLE:
    case WEFT_EVENTLOG_KIND_GC_WORK:
    case WEFT_EVENTLOG_KIND_GC_DONE:
      return FALSE;
    default:
      return wants_all;
    }
}

#define CAP _weft_ghc_get_cap (self, record->any.raw.context)

static void
interpret_scheduling (WeftGhc *self, const WeftEventlogStorage *record, guint64 time)
{
  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_RUN_THREAD:
      _weft_ghc_run_thread (self, CAP, time, record->run_thread_record.thread);
      break;
    case WEFT_EVENTLOG_KIND_STOP_THREAD:
      _weft_ghc_stop_thread (self, CAP, &record->stop_thread_record);
      break;
    case WEFT_EVENTLOG_KIND_CREATE_THREAD:
      _weft_ghc_create_thread (self, CAP, time, record->create_thread_record.thread);
      break;
    case WEFT_EVENTLOG_KIND_CREATE_SPARK_THREAD:
      _weft_ghc_tasks_unbind (self, record->create_spark_thread_record.thread);
      break;
    case WEFT_EVENTLOG_KIND_THREAD_WAKEUP:
      _weft_ghc_lives_wake (self, time, record->thread_wakeup_record.thread);
      break;
    case WEFT_EVENTLOG_KIND_THREAD_RUNNABLE:
      _weft_ghc_lives_wake (self, time, record->thread_runnable_record.thread);
      break;
    case WEFT_EVENTLOG_KIND_THREAD_LABEL:
      _weft_ghc_names_set_label (self->names, &record->thread_label_record);
      break;
    case WEFT_EVENTLOG_KIND_TASK_CREATE:
      _weft_ghc_tasks_create (self, &record->task_create_record);
      break;
    case WEFT_EVENTLOG_KIND_TASK_DELETE:
      _weft_ghc_tasks_delete (self, record->task_delete_record.task);
      break;
    case WEFT_EVENTLOG_KIND_REQUEST_SEQ_GC:
    case WEFT_EVENTLOG_KIND_REQUEST_PAR_GC:
      _weft_ghc_request_gc (self, CAP, time);
      break;
    case WEFT_EVENTLOG_KIND_GC_START:
      _weft_ghc_start_gc (self, CAP, time);
      break;
    case WEFT_EVENTLOG_KIND_GC_END:
      _weft_ghc_end_gc (self, CAP, time);
      break;
    case WEFT_EVENTLOG_KIND_GC_STATS_GHC:
      _weft_ghc_learn_generation (self, record->gc_stats_ghc_record.generation);
      break;
    default:
      break;
    }
}

static void
interpret (WeftGhc *self, const WeftEventlogStorage *record)
{
  guint64 time = record->any.record.time;

  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_HEAP_ALLOCATED:
      _weft_ghc_set_share (self, CAP, WEFT_GHC_ALLOCATED, time, record->heap_allocated_record.size);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_SIZE:
      _weft_ghc_set_counter (self, WEFT_GHC_HEAP_SIZE, time, record->heap_size_record.size);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_LIVE:
      _weft_ghc_set_counter (self, WEFT_GHC_HEAP_LIVE, time, record->heap_live_record.size);
      break;
    case WEFT_EVENTLOG_KIND_BLOCKS_SIZE:
      _weft_ghc_set_counter (self, WEFT_GHC_HEAP_BLOCKS, time, record->blocks_size_record.size);
      break;
    case WEFT_EVENTLOG_KIND_SPARK_COUNTERS:
      _weft_ghc_set_sparks (self, CAP, &record->spark_counters_record);
      break;
    case WEFT_EVENTLOG_KIND_USER_MSG:
      _weft_ghc_add_message (self, CAP, time, &record->user_msg_record.message);
      break;
    case WEFT_EVENTLOG_KIND_LOG_MSG:
      _weft_ghc_add_message (self, CAP, time, &record->log_msg_record.message);
      break;
    case WEFT_EVENTLOG_KIND_USER_MARKER:
      _weft_ghc_add_marker (self, CAP, time, &record->user_marker_record.message);
      break;
    case WEFT_EVENTLOG_KIND_PROF_BEGIN:
      self->tick_interval = record->prof_begin_record.interval;
      break;
    case WEFT_EVENTLOG_KIND_PROF_SAMPLE_COST_CENTRE:
      _weft_ghc_add_tick (self, &record->prof_sample_cost_centre_record);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_BEGIN:
      _weft_ghc_begin_census (self, time);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_BIO_PROF_SAMPLE_BEGIN:
      _weft_ghc_begin_census (
          self, _weft_clock_map (&self->strand->clock,
                                 record->heap_bio_prof_sample_begin_record.sample_time));
      break;
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_END:
      _weft_ghc_end_census (self);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING:
      _weft_ghc_add_named_band (self, &record->heap_prof_sample_string_record);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_COST_CENTRE:
      _weft_ghc_add_cost_centre_band (self, &record->heap_prof_sample_cost_centre_record);
      break;
    default:
      interpret_scheduling (self, record, time);
    }
}

/* Each record's time is moved to the timeline's clock as it is decoded. */
void
_weft_ghc_interpret (WeftGhc *self, const WeftRun *run)
{
  const WeftClock *clock = &self->strand->clock;
  WeftEventlogStorage record;

  _weft_timeline_cover (self->timeline, _weft_clock_map (clock, run->begin->time));
  for (const WeftRaw *raw = run->begin; raw < run->end; raw++)
    {
      if (!is_of_use (self, raw->kind))
        continue;
      _weft_any_decode (&record.any, &weft_eventlog_schema, raw, run->strand->batch->header);
      record.any.record.time = _weft_clock_map (clock, raw->time);
      interpret (self, &record);
    }
  self->last_time = MAX (self->last_time, _weft_clock_map (clock, run->end[-1].time));
  _weft_timeline_cover (self->timeline, self->last_time);
}

void
_weft_ghc_finish (WeftGhc *self)
{
  _weft_ghc_finish_runs (self);
  _weft_ghc_finish_collections (self);
  _weft_ghc_finish_spans (self);
  _weft_ghc_end_census (self);
  if (self->lives != NULL)
    _weft_ghc_lives_finish (self);
  if (self->tasks != NULL)
    _weft_ghc_report_attribution (self);
}

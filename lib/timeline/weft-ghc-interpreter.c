/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-eventlog-reader.h"
#include "weft-format-reader-private.h"
#include "weft-ghc-private.h"
#include "weft-interpreters-private.h"

static void
ghc_init (WeftGhc *self, WeftJob *job, WeftSink *sink)
{
  _weft_timeline_init (&self->timeline, job, sink);
  self->caps = g_ptr_array_new_with_free_func (g_free);
  self->name.string = g_string_new (NULL);
  self->detail.string = g_string_new (NULL);
  for (guint i = 0; i < WEFT_GHC_N_COUNTERS; i++)
    self->counters[i] = WEFT_GHC_UNDECLARED;
  self->open_spans =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  _weft_frame_table_init (&self->frames);
  self->timeline.frames = &self->frames;
  self->frame_ids = g_hash_table_new (NULL, NULL);
  self->bands = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->band_order = g_ptr_array_new ();
}

static void
ghc_clear (WeftGhc *self)
{
  _weft_timeline_clear (&self->timeline);
  g_ptr_array_unref (self->caps);
  g_string_free (self->name.string, TRUE);
  g_string_free (self->detail.string, TRUE);
  g_hash_table_unref (self->open_spans);
  _weft_frame_table_clear (&self->frames);
  g_hash_table_unref (self->frame_ids);
  g_hash_table_unref (self->bands);
  g_ptr_array_unref (self->band_order);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftGhc, ghc_clear)

/* Whether the kind is worth decoding. */
static gboolean
is_of_use (WeftGhc *self, guint kind)
{
  if (self->timeline.flags & WEFT_SINK_FLAGS_SAMPLES_ONLY)
    return kind == WEFT_EVENTLOG_KIND_PROF_BEGIN ||
           kind == WEFT_EVENTLOG_KIND_PROF_SAMPLE_COST_CENTRE;
  return kind != WEFT_EVENTLOG_KIND_CREATE_THREAD && kind != WEFT_EVENTLOG_KIND_THREAD_WAKEUP &&
         (kind < WEFT_EVENTLOG_KIND_GC_IDLE || kind > WEFT_EVENTLOG_KIND_GC_DONE);
}

static void
interpret (WeftGhc *self, const WeftEventlogStorage *record)
{
  guint64 time = record->any.record.time;

#define CAP _weft_ghc_get_cap (self, record->any.raw.context)
  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_RUN_THREAD:
      _weft_ghc_run_thread (self, CAP, &record->run_thread_record);
      break;
    case WEFT_EVENTLOG_KIND_STOP_THREAD:
      _weft_ghc_stop_thread (self, CAP, &record->stop_thread_record);
      break;
    case WEFT_EVENTLOG_KIND_THREAD_LABEL:
      _weft_ghc_names_set_label (self->names, &record->thread_label_record);
      break;
    case WEFT_EVENTLOG_KIND_REQUEST_SEQ_GC:
    case WEFT_EVENTLOG_KIND_REQUEST_PAR_GC:
      _weft_ghc_request_gc (CAP, time);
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
      _weft_ghc_begin_census (self, record->heap_bio_prof_sample_begin_record.sample_time);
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
      break;
    }
#undef CAP
}

/* In time order the whole log has been surveyed by the time that the first batch arrives. */
static void
declare_process (WeftGhc *self, const WeftEventlogSource *source)
{
  const WeftEventlogFacts *facts = &source->facts;
  g_autofree char *name = g_path_get_basename (
      facts->args != NULL && facts->args[0] != NULL ? facts->args[0] : "[unknown]");

  self->timeline.n_processes = 1;
  WEFT_TIMELINE_SEND (&self->timeline, add_process, 0, facts->pid, name);
  for (guint cap = 0; cap < facts->n_caps; cap++)
    _weft_ghc_get_cap (self, cap);
}

gboolean
_weft_interpret_eventlog (WeftJob *job, WeftInput *input, WeftSink *sink, GCancellable *cancellable,
                          GError **error)
{
  const char *event = weft_job_get_option (job, "event");
  g_autoptr (WeftReader) reader = NULL;
  g_auto (WeftGhc) self = { 0 };
  WeftEventlogSource *source;
  WeftEventlogStorage record;
  GError *outcome = NULL;
  WeftBatch *batch;

  ghc_init (&self, job, sink);
  if (event != NULL && !g_str_equal (event, "time-profile"))
    {
      g_autofree char *shown = g_utf8_make_valid (event, -1);

      g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                   _ ("%s: there is no event “%s”; the recording has %s"),
                   weft_input_get_name (input), shown, "time-profile");
      return FALSE;
    }
  source = (WeftEventlogSource *) _weft_eventlog_source_open (input, cancellable, error);
  if (source == NULL)
    return FALSE;
  source->survey = _weft_ghc_names_survey;
  source->survey_data = self.names = _weft_ghc_names_new ();
  source->survey_free = (GDestroyNotify) _weft_ghc_names_free;
  reader = _weft_format_reader_new (WEFT_TYPE_EVENTLOG_READER, &source->parent);
  weft_reader_set_follow (reader, FALSE);

  while (self.timeline.error == NULL &&
         (batch = _weft_format_reader_next_batch (reader, cancellable, &outcome)) != NULL)
    {
      if (self.timeline.n_processes == 0)
        declare_process (&self, source);
      _weft_timeline_cover (&self.timeline, batch->records[0].time);
      _weft_timeline_cover (&self.timeline, batch->records[batch->n_records - 1].time);
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
        {
          if (!is_of_use (&self, raw->kind))
            continue;
          _weft_any_decode (&record.any, &weft_eventlog_schema, raw, batch->header);
          interpret (&self, &record);
        }
      weft_job_report_progress (job, batch->progress);
      _weft_batch_free (batch);
    }
  _weft_ghc_finish_caps (&self);
  _weft_ghc_finish_spans (&self);
  _weft_ghc_end_census (&self);
  _weft_job_add_notices_of (job, reader);
  return _weft_timeline_finish (&self.timeline, outcome, error);
}

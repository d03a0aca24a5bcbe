/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-format-reader-private.h"
#include "weft-naming-options-private.h"
#include "weft-notices-private.h"
#include "weft-pairing-private.h"
#include "weft-perf-source-private.h"

/* Gives each of several inputs its way to one clock: that of the first perf recording, or with
 * none, that of the earliest log. */

static gboolean
read_offsets (WeftRecordings *self, GArray *offsets, GError **error)
{
  for (const char *const *text = weft_job_get_option_values (self->job, "clock-offset");
       text != NULL && *text != NULL; text++)
    {
      gint64 offset;

      if (!weft_parse_duration (*text, &offset, error))
        {
          g_prefix_error (error, "--clock-offset: ");
          return FALSE;
        }
      g_array_append_val (offsets, offset);
    }
  if (offsets->len == 0 || offsets->len == self->n_logs)
    return TRUE;
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                       _ ("--clock-offset must be given once for each eventlog, in their order"));
  return FALSE;
}

static guint64
get_log_start (const WeftStrand *log)
{
  return _weft_eventlog_facts_get_start (&log->source->facts);
}

/* Whether some time passes between the logs that none of them covers. */
static gboolean
has_gap (WeftRecordings *self)
{
  guint n_beginnings = 0;

  WEFT_FOR_EACH_STRAND (log, self)
    {
      guint64 start = _weft_clock_map (&log->clock, get_log_start (log));
      gboolean is_covered = FALSE;

      WEFT_FOR_EACH_STRAND (other, self)
        {
          guint64 other_start = _weft_clock_map (&other->clock, get_log_start (other));

          is_covered |= (other_start < start || (other_start == start && other < log)) &&
                        start <= _weft_clock_map (&other->clock, other->source->facts.last_time);
        }
      n_beginnings += !is_covered;
    }
  return n_beginnings > 1;
}

static void
align_logs_alone (WeftRecordings *self, const GArray *offsets)
{
  guint64 earliest = G_MAXUINT64;

  WEFT_FOR_EACH_STRAND (log, self)
    if (log->source->facts.has_wall_clock)
      earliest = MIN (earliest, log->source->facts.wall_origin + get_log_start (log));
  WEFT_FOR_EACH_STRAND (log, self)
    {
      if (offsets->len > 0)
        {
          log->clock.offset = g_array_index (offsets, gint64, log - self->strands);
        }
      else if (log->source->facts.has_wall_clock)
        {
          log->clock.offset = (gint64) (log->source->facts.wall_origin - earliest);
        }
      else
        {
          log->clock.offset = (gint64) -get_log_start (log);
          _weft_job_take_notice (
              self->job, "unaligned", 0,
              g_strdup_printf (
                  _ ("%s has no wall clock, so it is placed at the start of the timeline"),
                  weft_input_get_name (log->input)),
              NULL);
        }
    }
  if (has_gap (self))
    _weft_job_take_notice (self->job, "separate-runs", 0,
                           g_strdup (_ ("the logs do not overlap in time, so they are of separate "
                                        "runs, and the figures are their sums")),
                           _ ("To compare two runs, use weft diff."));
}

/* With clocks on both sides, it is enough to read up to the start of the last log's program. */
static void
plan_survey (WeftRecordings *self, WeftPerfSurvey *survey)
{
  guint64 latest_start = 0;

  survey->pids = g_hash_table_new (NULL, NULL);
  WEFT_FOR_EACH_STRAND (log, self)
    {
      if (log->format != WEFT_FORMAT_EVENTLOG)
        continue;
      if (log->source->facts.pid < 0)
        g_clear_pointer (&survey->pids, g_hash_table_unref);
      else if (survey->pids != NULL)
        g_hash_table_add (survey->pids, GINT_TO_POINTER (log->source->facts.pid));
      if (_weft_pairing_has_clocks (log, survey) && !survey->clock_drifts &&
          log->source->facts.pid >= 0 && g_hash_table_size (log->survey->tasks) > 0)
        latest_start = MAX (latest_start, _weft_pairing_get_latest_start (log, survey));
      else
        survey->wants_witnesses = TRUE;
    }
  if (!survey->wants_witnesses)
    survey->enough_at = latest_start;
}

/* Leaves the input at its start again. */
static gboolean
survey_perf (WeftRecordings *self, WeftStrand *strand, WeftPerfSurvey *survey, GError **error)
{
  g_autoptr (WeftPerfReader) reader = NULL;
  g_autoptr (WeftProcesses) processes = NULL;
  WeftSource *source;

  if (!weft_input_make_seekable (strand->input, self->cancellable, error))
    return FALSE;
  source = _weft_perf_source_open (strand->input, self->cancellable, error);
  if (source == NULL)
    return FALSE;
  reader = _weft_format_reader_new (WEFT_TYPE_PERF_READER, source);
  _weft_format_reader_get_feed (WEFT_READER (reader))->keeps_input = TRUE;
  _weft_perf_survey_init (survey, WEFT_PERF_HEADER (source->header));
  if (self->n_logs > 0)
    {
      processes = _weft_processes_new_for_job (self->job, reader, self->cancellable, error);
      if (processes == NULL)
        return FALSE;
      weft_processes_set_inline (processes, FALSE);
      plan_survey (self, survey);
      _weft_perf_survey_run (survey, source, processes, self->cancellable);
    }
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error) &&
         weft_input_seek (strand->input, 0, self->cancellable, error);
}

static gboolean
align_perf_recordings (WeftRecordings *self, WeftPerfSurvey *surveys, GError **error)
{
  const WeftPerfSurvey *first = NULL;

  WEFT_FOR_EACH_STRAND (strand, self)
    {
      WeftPerfSurvey *survey = &surveys[strand - self->strands];

      if (strand->format != WEFT_FORMAT_PERF)
        continue;
      if (!survey_perf (self, strand, survey, error))
        return FALSE;
      if (first == NULL)
        first = survey;
      else if (first->has_wall_clock && survey->has_wall_clock)
        strand->clock.offset = (gint64) (survey->wall_origin - first->wall_origin);
      else
        _weft_job_take_notice (
            self->job, "unaligned", 0,
            g_strdup_printf (_ ("%s keeps its own times, which are right only if "
                                "it is from the same boot as the first recording"),
                             weft_input_get_name (strand->input)),
            _ ("Record with perf record -k mono."));
    }
  return TRUE;
}

/* The first perf recording that fits takes the log. */
static gboolean
pair (WeftRecordings *self, WeftStrand *log, const WeftPerfSurvey *surveys, const gint64 *given,
      GError **error)
{
  g_autoptr (GError) refusal = NULL;

  WEFT_FOR_EACH_STRAND (strand, self)
    if (strand->format == WEFT_FORMAT_PERF &&
        _weft_pairing_find (self, log, strand, &surveys[strand - self->strands], given,
                            refusal == NULL ? &refusal : NULL))
      {
        log->clock.offset = (gint64) ((guint64) log->clock.offset + strand->clock.offset);
        return TRUE;
      }
  g_propagate_error (error, g_steal_pointer (&refusal));
  return FALSE;
}

static gboolean
align_to_perf (WeftRecordings *self, const GArray *offsets, GError **error)
{
  g_autoptr (GArray) surveys = g_array_new (FALSE, TRUE, sizeof (WeftPerfSurvey));
  const gint64 *given = offsets->len > 0 ? (const gint64 *) (gpointer) offsets->data : NULL;
  WeftPerfSurvey *by_strand =
      (WeftPerfSurvey *) (gpointer) g_array_set_size (surveys, self->n_strands)->data;

  g_array_set_clear_func (surveys, (GDestroyNotify) _weft_perf_survey_clear);
  if (!align_perf_recordings (self, by_strand, error))
    return FALSE;
  WEFT_FOR_EACH_STRAND (log, self)
    if (log->format == WEFT_FORMAT_EVENTLOG &&
        !pair (self, log, by_strand, given != NULL ? given++ : NULL, error))
      return FALSE;
  return TRUE;
}

/* It also starts the logs, which completes their facts and surveys. */
gboolean
_weft_recordings_align (WeftRecordings *self, GError **error)
{
  g_autoptr (GArray) offsets = g_array_new (FALSE, FALSE, sizeof (gint64));
  gboolean has_perf = self->n_logs < self->n_strands;

  if (!read_offsets (self, offsets, error))
    return FALSE;
  WEFT_FOR_EACH_STRAND (log, self)
    {
      if (log->format != WEFT_FORMAT_EVENTLOG)
        continue;
      if (has_perf)
        {
          log->survey = _weft_log_survey_new ();
          g_array_append_vals (log->source->surveyors,
                               &(WeftEventlogSurveyor){ _weft_log_survey_observe, log->survey,
                                                        (GDestroyNotify) _weft_log_survey_free },
                               1);
        }
      if (!_weft_recordings_fetch (self, log))
        {
          g_propagate_error (error, _weft_recordings_steal_outcome (self));
          return FALSE;
        }
      if (has_perf)
        _weft_log_survey_finish (log->survey, get_log_start (log));
    }
  if (has_perf)
    return self->n_strands == 1 || align_to_perf (self, offsets, error);
  if (self->n_strands > 1 || offsets->len > 0)
    align_logs_alone (self, offsets);
  return TRUE;
}

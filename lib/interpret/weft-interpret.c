/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-bands-private.h"
#include "weft-filtering-private.h"
#include "weft-interpreters-private.h"

/* Drives an interpreter for each of a job's inputs, into one sink. */

static gboolean
check_events (WeftTimeline *timeline, WeftRecordings *recordings, GError **error)
{
  const char *const *wanted = weft_filter_get_values (timeline->filter, WEFT_FILTER_KEY_EVENT);
  g_autoptr (GPtrArray) derived = g_ptr_array_new ();
  gboolean can_derive = FALSE;

  WEFT_FOR_EACH_STRAND (strand, recordings)
    can_derive |=
        strand->format == WEFT_FORMAT_PERF && _weft_perf_can_derive_events (strand->consumer);
  if (recordings->n_logs > 0)
    g_ptr_array_add (derived, WEFT_LIVE_BYTES);
  if (can_derive)
    {
      g_ptr_array_add (derived, WEFT_OFF_CPU);
      g_ptr_array_add (derived, WEFT_WALL);
    }
  else if (wanted != NULL &&
           (g_strv_contains (wanted, WEFT_OFF_CPU) || g_strv_contains (wanted, WEFT_WALL)))
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                   _ ("%s: the events off-cpu and wall need context switches, and it has none; "
                      "record with weft record --off-cpu"),
                   weft_input_get_name (recordings->strands[0].input));
      return FALSE;
    }
  return _weft_recordings_check_events (recordings, derived, error);
}

static gboolean
start (WeftTimeline *timeline, WeftRecordings *recordings, GError **error)
{
  WEFT_FOR_EACH_STRAND (strand, recordings)
    if (strand->format == WEFT_FORMAT_EVENTLOG)
      strand->consumer = _weft_ghc_new (timeline, strand);
  if (!_weft_recordings_align (recordings, error))
    return FALSE;
  WEFT_FOR_EACH_STRAND (strand, recordings)
    {
      if (strand->format == WEFT_FORMAT_PERF)
        strand->consumer = _weft_perf_new (timeline, recordings, strand, error);
      if (strand->consumer == NULL ||
          (strand->format == WEFT_FORMAT_EVENTLOG && !_weft_ghc_start (strand->consumer, error)))
        return FALSE;
    }
  return check_events (timeline, recordings, error);
}

static void
note_separate_runs (WeftRecordings *recordings)
{
  gboolean are_separate = FALSE;

  WEFT_FOR_EACH_STRAND (strand, recordings)
    WEFT_FOR_EACH_STRAND (other, recordings)
      are_separate |= strand->format == WEFT_FORMAT_PERF && other->format == WEFT_FORMAT_PERF &&
                      _weft_perf_comes_after (strand->consumer, other->consumer);
  if (are_separate)
    _weft_job_take_notice (
        recordings->job, "separate-runs", 0,
        g_strdup (_ ("the recordings do not overlap in time, so the figures are "
                     "the sums of separate runs, and the duration spans the gap")),
        _ ("To compare two runs, use weft diff."));
}

static gboolean
run (WeftTimeline *timeline, WeftRecordings *recordings, GError **error)
{
  guint64 origin = G_MAXUINT64;
  WeftRun records;

  while (timeline->error == NULL && _weft_recordings_take (recordings, &records))
    {
      if (recordings->origin != origin)
        _weft_timeline_set_origin (timeline, origin = recordings->origin);
      if (records.strand->format == WEFT_FORMAT_EVENTLOG)
        _weft_ghc_interpret (records.strand->consumer, &records);
      else
        _weft_perf_interpret (records.strand->consumer, &records);
    }
  WEFT_FOR_EACH_STRAND (strand, recordings)
    {
      if (strand->format == WEFT_FORMAT_EVENTLOG)
        _weft_ghc_finish (strand->consumer);
      else
        _weft_perf_finish (strand->consumer);
    }
  note_separate_runs (recordings);
  if (recordings->failure == NULL &&
      (timeline->n_shown == 0 || (timeline->chooses_threads && !timeline->has_found_thread)) &&
      !weft_filter_is_empty (timeline->filter))
    _weft_explain_empty_choice (timeline->job);
  return _weft_timeline_finish (timeline, _weft_recordings_steal_outcome (recordings), error);
}

gboolean
_weft_interpret (WeftJob *job, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  g_auto (WeftRecordings) recordings = { 0 };
  WeftTimeline timeline;
  gboolean is_whole;
  guint n_workers;

  if (!_weft_job_count_workers (job, &n_workers, error))
    return FALSE;
  _weft_timeline_init (&timeline, job, sink, n_workers);
  is_whole = _weft_recordings_open (&recordings, job, cancellable, error) &&
             start (&timeline, &recordings, error) && run (&timeline, &recordings, error);
  WEFT_FOR_EACH_STRAND (strand, &recordings)
    if (strand->consumer != NULL && strand->format == WEFT_FORMAT_EVENTLOG)
      _weft_ghc_free (strand->consumer);
    else if (strand->consumer != NULL)
      _weft_perf_free (strand->consumer);
  _weft_timeline_clear (&timeline);
  return is_whole;
}

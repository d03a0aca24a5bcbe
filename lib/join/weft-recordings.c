/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-archive-private.h"
#include "weft-eventlog-reader.h"
#include "weft-filtering-private.h"
#include "weft-foreign-private.h"
#include "weft-format-reader-private.h"
#include "weft-notices-private.h"
#include "weft-perf-header-private.h"
#include "weft-perf-reader.h"
#include "weft-perf-sieve-private.h"
#include "weft-perf-source-private.h"
#include "weft-recordings-private.h"

WeftFormat
_weft_identify (WeftInput *input, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;

  if (_weft_perf_source_recognizes (input, cancellable, &failure))
    return WEFT_FORMAT_PERF;
  if (failure == NULL && _weft_eventlog_source_recognizes (input, cancellable, &failure))
    return WEFT_FORMAT_EVENTLOG;
  if (failure != NULL)
    g_propagate_error (error, failure);
  return WEFT_FORMAT_OTHER;
}

WeftFormat
_weft_require_format (WeftInput *input, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;
  WeftFormat format = _weft_identify (input, cancellable, &failure);

  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (format == WEFT_FORMAT_OTHER)
    _weft_input_refuse (input, _ ("not a perf.data file or a GHC eventlog"), cancellable, error);
  return format;
}

static gboolean
check_unique (const WeftRecordings *self, const WeftStrand *strand, GError **error)
{
  GFile *file = weft_input_get_file (strand->input);

  for (const WeftStrand *other = self->strands; file != NULL && other < strand; other++)
    if (weft_input_get_file (other->input) != NULL &&
        g_file_equal (file, weft_input_get_file (other->input)))
      {
        g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                     _ ("%s is given twice, so all of it would count twice"),
                     weft_input_get_name (strand->input));
        return FALSE;
      }
  return TRUE;
}

gboolean
_weft_recordings_open (WeftRecordings *self, WeftJob *job, GCancellable *cancellable,
                       GError **error)
{
  *self = (WeftRecordings){ .job = job, .cancellable = cancellable, .origin = G_MAXUINT64 };
  self->inputs = _weft_job_unpack_inputs (job, &self->damage, cancellable, error);
  if (self->inputs == NULL)
    return FALSE;
  self->n_strands = self->inputs->len;
  self->strands = g_new0 (WeftStrand, self->n_strands);
  WEFT_FOR_EACH_STRAND (strand, self)
    {
      strand->input = self->inputs->pdata[strand - self->strands];
      strand->format = _weft_require_format (strand->input, cancellable, error);
      if (strand->format == WEFT_FORMAT_OTHER || !check_unique (self, strand, error))
        return FALSE;
      if (strand->format == WEFT_FORMAT_PERF)
        continue;
      strand->source =
          (WeftEventlogSource *) _weft_eventlog_source_open (strand->input, cancellable, error);
      if (strand->source == NULL)
        return FALSE;
      strand->reader = _weft_format_reader_new (WEFT_TYPE_EVENTLOG_READER, &strand->source->parent);
      weft_reader_set_follow (strand->reader, FALSE);
      self->n_logs++;
    }
  if (self->n_logs == 0)
    return _weft_perf_check_filter (weft_job_get_filter (job), error);
  return self->n_logs < self->n_strands ||
         _weft_eventlog_check_filter (weft_job_get_filter (job), error);
}

/* Gives each perf recording a plain reader. */
gboolean
_weft_recordings_add_perf_readers (WeftRecordings *self, GError **error)
{
  WEFT_FOR_EACH_STRAND (strand, self)
    if (strand->format == WEFT_FORMAT_PERF)
      {
        strand->reader =
            (WeftReader *) weft_perf_reader_new (strand->input, self->cancellable, error);
        if (strand->reader == NULL)
          return FALSE;
      }
  return TRUE;
}

void
_weft_recordings_clear (WeftRecordings *self)
{
  WEFT_FOR_EACH_STRAND (strand, self)
    {
      g_clear_pointer (&strand->batch, _weft_batch_free);
      g_clear_object (&strand->reader);
      g_clear_pointer (&strand->pairing.caps, g_hash_table_unref);
      g_free (strand->pairing.name);
    }
  g_free (self->strands);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_error (&self->damage);
  g_clear_error (&self->failure);
}

/* Replaces the strand's batch with its next. Returns FALSE after a failure, but not after damage.
 */
gboolean
_weft_recordings_fetch (WeftRecordings *self, WeftStrand *strand)
{
  g_autoptr (GError) outcome = NULL;
  GError **slot;
  double progress = 0;

  g_clear_pointer (&strand->batch, _weft_batch_free);
  strand->batch = _weft_format_reader_next_batch (strand->reader, self->cancellable, &outcome);
  strand->next = 0;
  strand->has_started = TRUE;
  strand->progress = strand->batch != NULL ? strand->batch->progress : 1;
  WEFT_FOR_EACH_STRAND (other, self)
    progress += other->progress / self->n_strands;
  if (strand->batch != NULL)
    {
      weft_job_report_progress (self->job, progress);
      return TRUE;
    }

  _weft_job_add_notices_of (self->job, strand->reader);
  slot = outcome == NULL || weft_error_is_damage (outcome) ? &self->damage : &self->failure;
  if (*slot == NULL)
    *slot = g_steal_pointer (&outcome);
  return self->failure == NULL;
}

/* Returns FALSE at the end, and after a failure. */
gboolean
_weft_recordings_take (WeftRecordings *self, WeftRun *run)
{
  guint64 earliest = G_MAXUINT64;
  guint64 limit = G_MAXUINT64;
  WeftStrand *first = NULL;
  const WeftRaw *last;

  WEFT_FOR_EACH_STRAND (strand, self)
    {
      guint64 time;

      while (!strand->has_started ||
             (strand->batch != NULL && strand->next == strand->batch->n_records))
        if (!_weft_recordings_fetch (self, strand))
          return FALSE;
      if (strand->batch == NULL)
        continue;
      if (strand->next == 0 && strand->batch->start_time != G_MAXUINT64)
        self->origin =
            MIN (self->origin, _weft_clock_map (&strand->clock, strand->batch->start_time));
      time = _weft_strand_get_due_time (strand, &strand->batch->records[strand->next]);
      limit = MIN (limit, MAX (earliest, time));
      if (first == NULL || time < earliest)
        {
          first = strand;
          earliest = time;
        }
    }
  if (first == NULL)
    return FALSE;

  last = first->batch->records + first->batch->n_records;
  *run = (WeftRun){ first, first->batch->records + first->next, last };
  if (limit < G_MAXUINT64)
    for (run->end = run->begin + 1;
         run->end < last && _weft_strand_get_due_time (first, run->end) < limit; run->end++)
      continue;
  first->next = run->end - first->batch->records;
  return TRUE;
}

/* The failure, or else the first damage, or NULL. */
GError *
_weft_recordings_steal_outcome (WeftRecordings *self)
{
  return self->failure != NULL ? g_steal_pointer (&self->failure) : g_steal_pointer (&self->damage);
}

/* The same, as the result of a job. */
gboolean
_weft_recordings_get_outcome (WeftRecordings *self, GError **error)
{
  GError *outcome = _weft_recordings_steal_outcome (self);

  if (outcome != NULL)
    g_propagate_error (error, outcome);
  return outcome == NULL;
}

/* The log that the process wrote, or NULL. */
WeftStrand *
_weft_recordings_find_log (WeftRecordings *self, const WeftStrand *perf, int pid,
                           guint64 start_time)
{
  WEFT_FOR_EACH_STRAND (log, self)
    if (log->pairing.perf == perf && log->pairing.pid == pid &&
        log->pairing.start_time == start_time)
      return log;
  return NULL;
}

/* The name of a log's program. */
const char *
_weft_strand_get_program (const WeftStrand *log)
{
  const char *name = log->pairing.name != NULL ? log->pairing.name : log->source->facts.program;

  return name != NULL ? name : "[unknown]";
}

int
_weft_strand_get_pid (const WeftStrand *log)
{
  return log->pairing.perf != NULL ? log->pairing.pid : log->source->facts.pid;
}

/* Whether a log's process passes the filter. */
gboolean
_weft_strand_passes (const WeftStrand *log, WeftFilter *filter)
{

  return _weft_filter_accepts_process (filter, _weft_strand_get_pid (log),
                                       _weft_strand_get_program (log), NULL);
}

/* Refuses a filter's event that no input has. The perf recordings must have their readers.
 * @derived names further events, and may be NULL. */
gboolean
_weft_recordings_check_events (WeftRecordings *self, GPtrArray *derived, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  WEFT_FOR_EACH_STRAND (strand, self)
    if (strand->format == WEFT_FORMAT_PERF)
      _weft_perf_header_list_events (_weft_format_reader_get_header (strand->reader), names);
  if (self->n_logs > 0)
    g_ptr_array_add (names, WEFT_TIME_PROFILE);
  if (derived != NULL)
    g_ptr_array_extend (names, derived, NULL, NULL);
  return _weft_filter_check_events (weft_job_get_filter (self->job), names,
                                    weft_input_get_name (self->strands[0].input), error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "weft-fresh-file-private.h"
#include "weft-notices-private.h"
#include "weft-perf-cut-private.h"
#include "weft-perf-reader.h"
#include "weft-perf-writer-private.h"
#include "weft-recordings-private.h"
#include "weft-rewriters-private.h"

/* Writes a perf recording again: plain, whole, and in time order. */

/* perf holds two rounds in memory. */
#define ROUND_SIZE (1 << 20)

static void
check_tracepoints (WeftJob *job, const WeftPerfHeader *header)
{
  for (guint i = 0;
       i < header->events->len && header->features[WEFT_PERF_FEATURE_TRACING_DATA] == NULL; i++)
    if (((WeftPerfEvent *) header->events->pdata[i])->type == WEFT_PERF_PMU_TRACEPOINT)
      {
        _weft_job_take_notice (job, "no-tracing-data", 0,
                               g_strdup (_ ("the tracepoints' formats are missing, and perf script "
                                            "refuses a file without them")),
                               _ ("Read the file with weft, or record again."));
        return;
      }
}

static gboolean
copy (WeftRecordings *recordings, WeftPerfCut *cut, WeftPerfWriter *writer, GError **error)
{
  gsize in_round = 0;
  WeftRun run;

  while (_weft_recordings_take (recordings, &run))
    {
      WeftPerfHeader *header = WEFT_PERF_HEADER (run.strand->batch->header);

      if (!_weft_perf_writer_adopt (writer, header, error))
        return FALSE;
      for (const WeftRaw *original = run.begin; original < run.end; original++)
        {
          WeftRaw raw = *original;

          if (raw.kind == WEFT_PERF_KIND_FINISHED_ROUND ||
              (cut != NULL && !_weft_perf_cut_keeps (cut, &raw, header)))
            continue;
          if (!_weft_perf_writer_add_raw (writer, &raw, recordings->cancellable, error))
            return FALSE;
          in_round += raw.time != 0 ? raw.size : 0;
        }
      if (in_round < ROUND_SIZE)
        continue;
      in_round = 0;
      if (!weft_perf_writer_add_fields (writer, "finished-round", NULL, recordings->cancellable,
                                        error))
        return FALSE;
    }
  return recordings->failure != NULL ||
         weft_perf_writer_finish (writer, recordings->cancellable, error);
}

gboolean
_weft_write_perf (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_auto (WeftRecordings) recordings = { 0 };
  g_autoptr (WeftPerfCut) cut = NULL;
  g_autoptr (WeftPerfWriter) writer = NULL;
  WeftPerfReader *reader;
  WeftInput *input;

  if (!_weft_recordings_open (&recordings, job, cancellable, error))
    return FALSE;
  if (recordings.n_strands != 1 || recordings.n_logs != 0)
    {
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                           _ ("a perf.data is made from one perf recording alone; write an "
                              "eventlog or a merge as syscap, pprof or trace"));
      return FALSE;
    }
  input = recordings.strands->input;
  if (!weft_filter_is_empty (weft_job_get_filter (job)))
    {
      cut = _weft_perf_cut_new (input, weft_job_get_filter (job), cancellable, error);
      if (cut == NULL)
        return FALSE;
    }
  if (!_weft_recordings_add_perf_readers (&recordings, error) ||
      !_weft_recordings_check_events (&recordings, NULL, error))
    return FALSE;
  reader = WEFT_PERF_READER (recordings.strands->reader);

  /* It may hold copies of stacks, and so is private as perf's own files are. */
  if (_weft_get_fresh_file (stream) >= 0)
    fchmod (_weft_get_fresh_file (stream), S_IRUSR | S_IWUSR);
  writer = (_weft_perf_writer_can_write_file (stream)
                ? weft_perf_writer_new
                : weft_perf_writer_new_pipe) (stream, weft_perf_reader_get_header (reader));
  if (!copy (&recordings, cut, writer, error))
    return FALSE;
  check_tracepoints (job, weft_perf_reader_get_header (reader));
  return _weft_recordings_get_outcome (&recordings, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-export-private.h"

/* One eventlog is written again as it is, with its blocks and its restarts. */

static gboolean
copy_record (WeftEventlogWriter *writer, const WeftRaw *raw, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (WeftEventlogHeader) header = NULL;

  if (raw->kind != WEFT_KIND_FRAMING)
    return _weft_eventlog_writer_add_raw (writer, raw, cancellable, error);
  _weft_eventlog_header_parse (raw->data, raw->size, &header);
  return weft_eventlog_writer_restart (writer, header, cancellable, error);
}

gboolean
_weft_copy_eventlog (WeftRecordings *recordings, GOutputStream *stream, GError **error)
{
  WeftStrand *log = recordings->strands;
  g_autoptr (WeftEventlogWriter) writer =
      weft_eventlog_writer_new (stream, WEFT_EVENTLOG_HEADER (log->source->parent.header));
  WeftRun run;

  log->source->keeps_restarts = TRUE;
  weft_reader_set_order (log->reader, WEFT_ORDER_FILE);
  while (_weft_recordings_take (recordings, &run))
    for (const WeftRaw *raw = run.begin; raw < run.end; raw++)
      if (!copy_record (writer, raw, recordings->cancellable, error))
        return FALSE;
  return recordings->failure != NULL ||
         weft_eventlog_writer_finish (writer, recordings->cancellable, error);
}

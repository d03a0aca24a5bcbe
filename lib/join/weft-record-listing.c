/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-format-reader-private.h"
#include "weft-perf-records-private.h"
#include "weft-record-listing-private.h"
#include "weft-recordings-private.h"

/* Lists the records of a job's inputs as text, on their common clock. */

/* A message may have 64 kB, which no row could show. */
#define MAX_TEXT_LENGTH 4096

static WeftListedRecord
describe (const WeftStrand *strand, const WeftAny *any, guint64 time, const char *text)
{
  WeftListedRecord record = { .time = time,
                              .tid = -1,
                              .cap = -1,
                              .input = g_strdup (weft_input_get_name (strand->input)),
                              .text = g_strndup (text, MIN (strlen (text), MAX_TEXT_LENGTH)) };

  if (strand->format == WEFT_FORMAT_PERF)
    {
      record.pid = (int) ((const WeftPerfStorage *) any)->common.pid;
      record.tid = (int) ((const WeftPerfStorage *) any)->common.tid;
    }
  else
    {
      record.pid = _weft_strand_get_pid (strand);
      record.cap = any->raw.context != WEFT_EVENTLOG_NO_CAP ? any->raw.context : -1;
    }
  return record;
}

/* Returns whether later records are still wanted. @line is for scratch. */
static gboolean
list_run (const WeftRun *run, const WeftRecordChoice *choice, GArray *records, GString *line)
{
  const WeftStrand *strand = run->strand;
  const WeftSourceClass *format = _weft_format_reader_get_feed (strand->reader)->source->klass;
  g_autofree WeftAny *any = NULL;

  for (const WeftRaw *raw = run->begin; raw < run->end; raw++)
    {
      guint64 time = _weft_strand_get_due_time (strand, raw);
      gboolean has_time = raw->time != 0 || strand->format != WEFT_FORMAT_PERF;
      WeftListedRecord record;
      const char *text;

      if (time >= choice->end || records->len == choice->limit)
        return FALSE;
      if (time < choice->begin || raw->kind == format->unprinted_kind)
        continue;
      if (any == NULL)
        any = g_malloc (format->schema->storage_size);
      _weft_any_decode (any, format->schema, raw, strand->batch->header);
      format->schema->print (any, &(WeftText){ g_string_truncate (line, 0), TRUE });
      /* Both formats print the time as the first word. */
      text = strchr (line->str, ' ') + 1;
      if (choice->pattern != NULL && !g_regex_match (choice->pattern, text, 0, NULL))
        continue;
      record = describe (strand, any, has_time ? time : G_MAXUINT64, text);
      g_array_append_val (records, record);
    }
  return TRUE;
}

static gboolean
list (WeftJob *job, const WeftRecordChoice *choice, GArray *records, GCancellable *cancellable,
      GError **error)
{
  g_auto (WeftRecordings) recordings = { 0 };
  g_autoptr (GString) line = g_string_new (NULL);
  WeftRun run;

  if (!_weft_recordings_open (&recordings, job, cancellable, error) ||
      !_weft_recordings_align (&recordings, error) ||
      !_weft_recordings_add_perf_readers (&recordings, error))
    return FALSE;
  while (_weft_recordings_take (&recordings, &run) && list_run (&run, choice, records, line))
    continue;
  g_clear_error (&recordings.damage);
  return _weft_recordings_get_outcome (&recordings, error);
}

void
_weft_record_lister_init (WeftRecordListerInterface *iface)
{
  iface->list = list;
}

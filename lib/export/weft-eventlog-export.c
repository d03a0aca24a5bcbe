/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-eventlog-reader.h"
#include "weft-eventlog-renumber-private.h"
#include "weft-eventlog-source-private.h"
#include "weft-eventlog-writer-private.h"
#include "weft-exporters-private.h"
#include "weft-format-reader-private.h"
#include "weft-timeline-private.h"

/* One eventlog is written again as it is. Several are merged by time. */

typedef struct
{
  WeftReader *reader;
  WeftEventlogSource *source;
  WeftRenumbering *numbers;
  WeftBatch *batch;
  guint next;
} Log;

typedef struct
{
  WeftJob *job;
  GArray *logs;
  GCancellable *cancellable;
  GError *damage;
} Export;

static void
log_clear (gpointer data)
{
  Log *log = data;

  g_clear_pointer (&log->batch, _weft_batch_free);
  g_clear_object (&log->reader);
}

static gboolean
open_log (Export *self, WeftInput *input, GError **error)
{
  g_autoptr (GError) failure = NULL;
  Log log = { .source = (WeftEventlogSource *) _weft_eventlog_source_open (input, self->cancellable,
                                                                           &failure) };

  if (g_error_matches (failure, WEFT_ERROR, WEFT_ERROR_UNKNOWN_FORMAT))
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                 _ ("%s: only a GHC eventlog can be written as one"), weft_input_get_name (input));
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  if (log.source == NULL)
    return FALSE;
  log.reader = _weft_format_reader_new (WEFT_TYPE_EVENTLOG_READER, &log.source->parent);
  weft_reader_set_follow (log.reader, FALSE);
  g_array_append_val (self->logs, log);
  return TRUE;
}

/* Leaves the batch NULL at the log's end. Damage is kept for later. */
static gboolean
fetch (Export *self, Log *log, GError **error)
{
  g_autoptr (GError) outcome = NULL;

  g_clear_pointer (&log->batch, _weft_batch_free);
  log->batch = _weft_format_reader_next_batch (log->reader, self->cancellable, &outcome);
  log->next = 0;
  if (log->batch != NULL)
    {
      weft_job_report_progress (self->job, log->batch->progress / self->logs->len);
      return TRUE;
    }
  if (outcome != NULL && !weft_error_is_damage (outcome))
    {
      g_propagate_error (error, g_steal_pointer (&outcome));
      return FALSE;
    }
  if (self->damage == NULL)
    self->damage = g_steal_pointer (&outcome);
  _weft_job_add_notices_of (self->job, log->reader);
  return TRUE;
}

static gboolean
copy_record (Export *self, WeftEventlogWriter *writer, const WeftRaw *raw, GError **error)
{
  g_autoptr (WeftEventlogHeader) header = NULL;

  if (raw->kind != WEFT_KIND_FRAMING)
    return _weft_eventlog_writer_add_raw (writer, raw, self->cancellable, error);
  _weft_eventlog_header_parse (raw->data, raw->size, &header);
  return weft_eventlog_writer_restart (writer, header, self->cancellable, error);
}

static gboolean
copy (Export *self, GOutputStream *stream, GError **error)
{
  Log *log = &g_array_index (self->logs, Log, 0);
  g_autoptr (WeftEventlogWriter) writer =
      weft_eventlog_writer_new (stream, WEFT_EVENTLOG_HEADER (log->source->parent.header));

  log->source->keeps_restarts = TRUE;
  weft_reader_set_order (log->reader, WEFT_ORDER_FILE);
  while (fetch (self, log, error))
    {
      if (log->batch == NULL)
        return weft_eventlog_writer_finish (writer, self->cancellable, error);
      for (guint i = 0; i < log->batch->n_records; i++)
        if (!copy_record (self, writer, &log->batch->records[i], error))
          return FALSE;
    }
  return FALSE;
}

static void
declare (GPtrArray *types, const WeftEventlogType *type, int size)
{
  gboolean must_be_fixed =
      weft_eventlog_schema.kinds[_weft_eventlog_kind_for_id (type->id)]->size !=
      WEFT_EVENTLOG_VARIABLE;
  WeftEventlogType **slot;
  WeftSlice description = _weft_slice_of_bytes (type->stored_description);

  g_ptr_array_set_size (types, (int) MAX (types->len, type->id + 1));
  slot = (WeftEventlogType **) &types->pdata[type->id];
  if (*slot == NULL)
    *slot = _weft_eventlog_type_new (type->id, size, &description);
  else if (!must_be_fixed &&
           (size == WEFT_EVENTLOG_VARIABLE || (*slot)->size == WEFT_EVENTLOG_VARIABLE))
    (*slot)->size = WEFT_EVENTLOG_VARIABLE;
  else
    (*slot)->size = MAX ((*slot)->size, size);
}

/* Each type gets the largest size that any log gives it. Markers and the T9003 event are always
 * declared, because readers take that to mean today's stop statuses. */
static WeftEventlogHeader *
unite_headers (Export *self)
{
  const WeftKind *needed[] = { &weft_eventlog_block_marker_kind, &weft_eventlog_user_marker_kind,
                               &weft_eventlog_hack_bug_t9003_kind,
                               &weft_eventlog_stop_thread_kind };
  g_autoptr (GPtrArray) by_id = g_ptr_array_new ();
  g_autoptr (GPtrArray) types =
      g_ptr_array_new_with_free_func ((GDestroyNotify) weft_eventlog_type_unref);

  for (guint i = 0; i < self->logs->len; i++)
    {
      GPtrArray *headers = g_array_index (self->logs, Log, i).numbers->headers;

      for (guint j = 0; j < headers->len; j++)
        {
          const WeftEventlogHeader *header = headers->pdata[j];

          for (const WeftEventlogLayout *layout = header->layouts;
               layout < header->layouts + header->n_layouts; layout++)
            if (layout->type != NULL)
              declare (by_id, layout->type,
                       layout->flags & WEFT_EVENTLOG_RAW_VARIABLE ? WEFT_EVENTLOG_VARIABLE
                                                                  : layout->size);
        }
    }
  for (guint i = 0; i < G_N_ELEMENTS (needed); i++)
    {
      g_autoptr (WeftEventlogType) type = _weft_eventlog_type_new_for_kind (needed[i]);

      declare (by_id, type, type->size);
    }
  for (guint id = 0; id < by_id->len; id++)
    if (by_id->pdata[id] != NULL)
      g_ptr_array_add (types, by_id->pdata[id]);
  return weft_eventlog_header_new ((WeftEventlogType **) types->pdata, types->len);
}

static void
align_times (Export *self)
{
  guint64 earliest = G_MAXUINT64;

  for (guint i = 0; i < self->logs->len; i++)
    {
      const WeftEventlogFacts *facts = &g_array_index (self->logs, Log, i).source->facts;

      if (facts->has_wall_clock)
        earliest = MIN (earliest, facts->wall_origin);
    }
  for (guint i = 0; i < self->logs->len; i++)
    {
      const Log *log = &g_array_index (self->logs, Log, i);

      if (log->source->facts.has_wall_clock)
        log->numbers->shift[WEFT_FAMILY_TIME] = log->source->facts.wall_origin - earliest;
      else
        _weft_job_take_notice (
            self->job, "unaligned", 0,
            g_strdup_printf (
                _ ("%s has no wall clock, so it is placed at the start of the timeline"),
                weft_input_get_name (log->source->parent.input)),
            NULL);
    }
}

/* Threads and cost centres count from 1, capabilities and their sets from 0. */
static gboolean
stack_numbers (Export *self, GError **error)
{
  guint64 next[WEFT_FAMILY_TIME] = { 0 };

  for (guint i = 0; i < self->logs->len; i++)
    {
      WeftRenumbering *numbers = g_array_index (self->logs, Log, i).numbers;

      for (WeftFamily family = 0; family < WEFT_FAMILY_TIME; family++)
        {
          numbers->shift[family] = next[family];
          next[family] += numbers->highest[family] +
                          (family == WEFT_FAMILY_CAP || family == WEFT_FAMILY_CAPSET);
          if (next[family] < (family == WEFT_FAMILY_CAP ? WEFT_EVENTLOG_NO_CAP : G_MAXUINT32))
            continue;
          g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_LIMIT,
                               _ ("the logs together have more threads or capabilities than an "
                                  "eventlog can number"));
          return FALSE;
        }
    }
  return TRUE;
}

static Log *
find_earliest (Export *self)
{
  guint64 earliest = 0;
  Log *found = NULL;

  for (guint i = 0; i < self->logs->len; i++)
    {
      Log *log = &g_array_index (self->logs, Log, i);
      guint64 time = log->batch != NULL ? log->batch->records[log->next].time +
                                              log->numbers->shift[WEFT_FAMILY_TIME]
                                        : 0;

      if (log->batch != NULL && (found == NULL || time < earliest))
        {
          found = log;
          earliest = time;
        }
    }
  return found;
}

/* An event that its own log does not declare as a known kind must not turn into one. */
static gboolean
would_change_kind (const WeftEventlogHeader *header, const WeftRaw *raw)
{
  const WeftEventlogLayout *layout =
      _weft_eventlog_header_get_layout (header, _weft_eventlog_raw_get_id (raw));

  return raw->kind == WEFT_EVENTLOG_KIND_UNKNOWN && layout->kind != WEFT_EVENTLOG_KIND_UNKNOWN &&
         (layout->flags & WEFT_EVENTLOG_RAW_VARIABLE) == 0 &&
         layout->size >= weft_eventlog_schema.kinds[layout->kind]->least_size;
}

static gboolean
merge (Export *self, GOutputStream *stream, GError **error)
{
  g_autoptr (GByteArray) buffer = g_byte_array_new ();
  g_autoptr (WeftEventlogHeader) header = NULL;
  g_autoptr (WeftEventlogWriter) writer = NULL;
  guint64 n_left_out = 0;
  Log *log;

  /* A log's survey is complete once its first batch has come. */
  for (guint i = 0; i < self->logs->len; i++)
    {
      log = &g_array_index (self->logs, Log, i);
      log->source->survey = _weft_renumbering_survey;
      log->source->survey_data = log->numbers =
          _weft_renumbering_new (WEFT_EVENTLOG_HEADER (log->source->parent.header));
      log->source->survey_free = (GDestroyNotify) _weft_renumbering_free;
      if (!fetch (self, log, error))
        return FALSE;
    }
  if (!stack_numbers (self, error))
    return FALSE;
  align_times (self);
  header = unite_headers (self);
  writer = weft_eventlog_writer_new (stream, header);

  while ((log = find_earliest (self)) != NULL)
    {
      WeftRaw raw = log->batch->records[log->next++];

      _weft_renumbering_apply (log->numbers, &raw, buffer);
      if (would_change_kind (header, &raw))
        n_left_out++;
      else if (raw.kind != WEFT_EVENTLOG_KIND_BLOCK_MARKER &&
               !_weft_eventlog_writer_add_raw (writer, &raw, self->cancellable, error))
        return FALSE;
      if (log->next == log->batch->n_records && !fetch (self, log, error))
        return FALSE;
    }
  if (n_left_out > 0)
    _weft_job_take_notice (
        self->job, "conflicting-ids", n_left_out,
        g_strdup_printf (
            _ ("events left out because another log gives their id another meaning: %llu"),
            (unsigned long long) n_left_out),
        NULL);
  return weft_eventlog_writer_finish (writer, self->cancellable, error);
}

gboolean
_weft_write_eventlog (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GArray) logs = g_array_new (FALSE, FALSE, sizeof (Log));
  GPtrArray *inputs = weft_job_get_inputs (job);
  Export self = { job, logs, cancellable, NULL };

  g_array_set_clear_func (logs, log_clear);
  for (guint i = 0; i < inputs->len; i++)
    if (!open_log (&self, inputs->pdata[i], error))
      return FALSE;
  if (!(inputs->len == 1 ? copy : merge) (&self, stream, error))
    {
      g_clear_error (&self.damage);
      return FALSE;
    }
  if (self.damage != NULL)
    g_propagate_error (error, self.damage);
  return self.damage == NULL;
}

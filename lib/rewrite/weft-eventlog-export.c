/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-eventlog-export-private.h"
#include "weft-eventlog-renumber-private.h"
#include "weft-filtering-private.h"
#include "weft-notices-private.h"
#include "weft-rewriters-private.h"

/* Merges eventlogs and perf recordings by time into one eventlog. A log's consumer is its
 * renumbering, and a perf recording's its WeftPerfEvents. */

typedef struct
{
  WeftRecordings recordings;
  WeftFilter *filter;
  WeftClock base; /* from the output's clock to the timeline's */
  WeftEventlogHeader *header;
  WeftEventlogWriter *writer;
  GByteArray *buffer;
  GArray *gc_ends; /* by capability: the time of one that is held back, or 0 */
  guint n_perf_numbers;
  guint64 n_left_out;
} Export;

static void
export_clear (Export *self)
{
  WEFT_FOR_EACH_STRAND (strand, &self->recordings)
    if (strand->format == WEFT_FORMAT_PERF)
      g_clear_pointer (&strand->consumer, _weft_perf_events_free);
  _weft_recordings_clear (&self->recordings);
  g_clear_object (&self->header);
  g_clear_object (&self->writer);
  g_byte_array_unref (self->buffer);
  g_array_unref (self->gc_ends);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Export, export_clear)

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

static void
declare_kinds (GPtrArray *types, const WeftKind *const *kinds)
{
  for (; *kinds != NULL; kinds++)
    {
      g_autoptr (WeftEventlogType) type = _weft_eventlog_type_new_for_kind (*kinds);

      declare (types, type, type->size);
    }
}

static void
declare_header (GPtrArray *types, const WeftEventlogHeader *header)
{
  for (const WeftEventlogLayout *layout = header->layouts;
       layout < header->layouts + header->n_layouts; layout++)
    if (layout->type != NULL)
      declare (types, layout->type,
               layout->flags & WEFT_EVENTLOG_RAW_VARIABLE ? WEFT_EVENTLOG_VARIABLE : layout->size);
}

/* Each type gets the largest size that any log gives it. Markers and the T9003 event are always
 * declared, because readers take that to mean today's stop statuses. */
static WeftEventlogHeader *
unite_headers (Export *self)
{
  static const WeftKind *const always[] = { &weft_eventlog_block_marker_kind,
                                            &weft_eventlog_user_marker_kind,
                                            &weft_eventlog_hack_bug_t9003_kind,
                                            &weft_eventlog_stop_thread_kind, NULL };
  static const WeftKind *const for_perf[] = {
    &weft_eventlog_perf_name_kind,       &weft_eventlog_perf_counter_kind,
    &weft_eventlog_perf_tracepoint_kind, &weft_eventlog_cap_create_kind,
    &weft_eventlog_task_create_kind,     NULL
  };
  g_autoptr (GPtrArray) by_id = g_ptr_array_new ();
  g_autoptr (GPtrArray) types =
      g_ptr_array_new_with_free_func ((GDestroyNotify) weft_eventlog_type_unref);

  WEFT_FOR_EACH_STRAND (strand, &self->recordings)
    {
      const WeftRenumbering *numbers =
          strand->format == WEFT_FORMAT_EVENTLOG ? strand->consumer : NULL;

      for (guint i = 0; numbers != NULL && i < numbers->headers->len; i++)
        declare_header (by_id, numbers->headers->pdata[i]);
    }
  declare_kinds (by_id, always);
  if (self->recordings.n_logs < self->recordings.n_strands)
    declare_kinds (by_id, for_perf);
  for (guint id = 0; id < by_id->len; id++)
    if (by_id->pdata[id] != NULL)
      g_ptr_array_add (types, by_id->pdata[id]);
  return weft_eventlog_header_new ((WeftEventlogType **) types->pdata, types->len);
}

/* Threads and cost centres count from 1, capabilities and their sets from 0. */
static gboolean
stack_numbers (Export *self, GError **error)
{
  guint64 next[WEFT_FAMILY_TIME] = { 0 };

  WEFT_FOR_EACH_STRAND (log, &self->recordings)
    {
      WeftRenumbering *numbers = log->consumer;

      for (WeftFamily family = 0; log->format == WEFT_FORMAT_EVENTLOG && family < WEFT_FAMILY_TIME;
           family++)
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

/* Beside a perf recording, the output has the clock of the earliest log. */
static void
choose_base (Export *self)
{
  gboolean is_first = TRUE;

  WEFT_FOR_EACH_STRAND (log, &self->recordings)
    if (log->pairing.perf != NULL && (is_first || log->clock.offset < self->base.offset))
      {
        self->base = log->clock;
        is_first = FALSE;
      }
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

/* Whether readers need the event to make sense of others, so that no filter takes it out. */
static gboolean
is_declaration (const WeftRaw *raw)
{
  switch (raw->kind)
    {
    case WEFT_EVENTLOG_KIND_THREAD_LABEL:
      return TRUE;
    case WEFT_EVENTLOG_KIND_PROF_SAMPLE_COST_CENTRE:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_BEGIN:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_END:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_COST_CENTRE:
    case WEFT_EVENTLOG_KIND_USER_MSG:
    case WEFT_EVENTLOG_KIND_USER_MARKER:
      return FALSE;
    default:
      return raw->context == WEFT_EVENTLOG_NO_CAP;
    }
}

static gboolean
passes (Export *self, const WeftStrand *log, const WeftRaw *raw)
{
  guint64 time = _weft_clock_map (&log->clock, raw->time);
  guint64 begin;
  guint64 end;

  _weft_filter_get_window (self->filter, self->recordings.origin, &begin, &end);
  return is_declaration (raw) ||
         (time >= begin && time < end &&
          (raw->context == WEFT_EVENTLOG_NO_CAP ||
           weft_filter_accepts_number (self->filter, WEFT_FILTER_KEY_CAP, raw->context)));
}

static gboolean
release_gc_end (Export *self, guint cap, GError **error)
{
  guint64 *time = _weft_array_reach (self->gc_ends, cap);
  g_autoptr (WeftEventlogGcEnd) end =
      *time != 0 ? weft_eventlog_gc_end_new (*time, (int) cap) : NULL;

  *time = 0;
  return end == NULL || weft_eventlog_writer_add_record (self->writer, (WeftRecord *) end,
                                                         self->recordings.cancellable, error);
}

/* GHC writes a collection's end behind its statistics, although its time is earlier. ThreadScope
 * counts no GC time unless they come in that order. */
static gboolean
write_event (Export *self, const WeftRaw *raw, GError **error)
{
  if (raw->context != WEFT_EVENTLOG_NO_CAP && raw->kind != WEFT_EVENTLOG_KIND_GC_GLOBAL_SYNC &&
      raw->kind != WEFT_EVENTLOG_KIND_GC_STATS_GHC)
    {
      if (!release_gc_end (self, raw->context, error))
        return FALSE;
      if (raw->kind == WEFT_EVENTLOG_KIND_GC_END && raw->time != 0)
        {
          g_array_index (self->gc_ends, guint64, raw->context) = raw->time;
          return TRUE;
        }
    }
  return _weft_eventlog_writer_add_raw (self->writer, raw, self->recordings.cancellable, error);
}

static gboolean
write_events (Export *self, const WeftRun *run, GError **error)
{
  WeftClock clock = _weft_clock_rebase (&run->strand->clock, &self->base);
  WeftRenumbering *numbers = run->strand->consumer;
  gboolean has_filter = !weft_filter_is_empty (self->filter);

  if (has_filter && !_weft_strand_passes (run->strand, self->filter))
    return TRUE;
  for (const WeftRaw *original = run->begin; original < run->end; original++)
    {
      WeftRaw raw = *original;

      if (has_filter && run->strand->pairing.perf != NULL)
        _weft_perf_events_observe (run->strand->pairing.perf->consumer, &raw,
                                   run->strand->batch->header);
      if (raw.kind == WEFT_EVENTLOG_KIND_BLOCK_MARKER ||
          (has_filter && !passes (self, run->strand, &raw)))
        continue;
      numbers->shift[WEFT_FAMILY_TIME] = _weft_clock_map (&clock, raw.time) - raw.time;
      _weft_renumbering_apply (numbers, &raw, self->buffer);
      if (would_change_kind (self->header, &raw))
        self->n_left_out++;
      else if (!write_event (self, &raw, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
prepare (Export *self, GError **error)
{
  WeftRecordings *recordings = &self->recordings;

  WEFT_FOR_EACH_STRAND (log, recordings)
    if (log->format == WEFT_FORMAT_EVENTLOG)
      {
        log->consumer = _weft_renumbering_new (WEFT_EVENTLOG_HEADER (log->source->parent.header));
        g_array_append_vals (log->source->surveyors,
                             &(WeftEventlogSurveyor){ _weft_renumbering_survey, log->consumer,
                                                      (GDestroyNotify) _weft_renumbering_free },
                             1);
      }
  if (!_weft_recordings_align (recordings, error) || !stack_numbers (self, error) ||
      !_weft_recordings_add_perf_readers (recordings, error))
    return FALSE;
  choose_base (self);
  WEFT_FOR_EACH_STRAND (strand, recordings)
    if (strand->format == WEFT_FORMAT_PERF)
      strand->consumer = _weft_perf_events_new (
          recordings, strand, recordings->n_logs > 0 ? &self->base : NULL, &self->n_perf_numbers);
  return _weft_recordings_check_events (recordings, NULL, error);
}

static gboolean
merge (Export *self, GOutputStream *stream, GError **error)
{
  WeftRecordings *recordings = &self->recordings;
  WeftRun run;

  if (!prepare (self, error))
    return FALSE;
  self->header = unite_headers (self);
  self->writer = weft_eventlog_writer_new (stream, self->header);
  while (_weft_recordings_take (recordings, &run))
    if (!(run.strand->format == WEFT_FORMAT_EVENTLOG
              ? write_events (self, &run, error)
              : _weft_perf_events_write (run.strand->consumer, &run, self->writer, error)))
      return FALSE;

  for (guint cap = 0; cap < self->gc_ends->len; cap++)
    if (!release_gc_end (self, cap, error))
      return FALSE;

  WEFT_FOR_EACH_STRAND (strand, recordings)
    if (strand->format == WEFT_FORMAT_PERF)
      _weft_perf_events_report (strand->consumer);
  if (self->n_left_out > 0)
    _weft_job_take_notice (
        recordings->job, "conflicting-ids", self->n_left_out,
        g_strdup_printf (
            _ ("events left out because another log gives their id another meaning: %llu"),
            (unsigned long long) self->n_left_out),
        NULL);
  return recordings->failure != NULL ||
         weft_eventlog_writer_finish (self->writer, recordings->cancellable, error);
}

gboolean
_weft_write_eventlog (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                      GError **error)
{
  g_auto (Export) self = { .filter = weft_job_get_filter (job),
                           .buffer = g_byte_array_new (),
                           .gc_ends = _weft_array_new (sizeof (guint64), NULL) };
  gboolean is_copy;

  if (!_weft_filter_refuse_labels (self.filter, error) ||
      !_weft_recordings_open (&self.recordings, job, cancellable, error))
    return FALSE;
  is_copy = self.recordings.n_strands == 1 && self.recordings.n_logs == 1 &&
            weft_filter_is_empty (self.filter) && weft_job_get_option (job, "clock-offset") == NULL;
  if (!(is_copy ? _weft_copy_eventlog (&self.recordings, stream, error)
                : merge (&self, stream, error)))
    return FALSE;
  return _weft_recordings_get_outcome (&self.recordings, error);
}

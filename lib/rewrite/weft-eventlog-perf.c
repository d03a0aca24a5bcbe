/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-eventlog-export-private.h"
#include "weft-filtering-private.h"
#include "weft-notices-private.h"
#include "weft-perf-tally-private.h"
#include "weft-rewriters-private.h"
#include "weft-tasks-private.h"

/* Writes a perf recording's samples as the events that ThreadScope knows. It finds their capability
 * by the task of their kernel thread, so with no log each thread is given a task and a capability.
 */

#define MAX_CAPS 64
#define UNWANTED G_MAXUINT

struct _WeftPerfEvents
{
  WeftRecordings *recordings;
  WeftStrand *strand;
  WeftFilter *filter;
  const WeftClock *base;
  guint *n_numbers;
  GArray *numbers; /* by event: 0 until it is first met, then UNWANTED or its number plus one */
  WeftPerfTally tally;
  WeftTasks tasks;
  WeftTaskTable introduced; /* a gboolean for each thread */
  GHashTable *task_tids;    /* by the log's id, and only with a filter */
  GHashTable *task_caps;    /* by tid, plus one */
  guint n_tasks;
  guint64 n_early;
};

/* @base leads from the output's clock to the timeline's. With no log it is NULL, and times count
 * from the recordings' start. @n_numbers counts the perf events of all recordings. */
WeftPerfEvents *
_weft_perf_events_new (WeftRecordings *recordings, WeftStrand *strand, const WeftClock *base,
                       guint *n_numbers)
{
  WeftPerfEvents *self = g_new (WeftPerfEvents, 1);

  *self = (WeftPerfEvents){ recordings, strand,    weft_job_get_filter (recordings->job),
                            base,       n_numbers, g_array_new (FALSE, TRUE, sizeof (guint)) };
  self->task_tids = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->task_caps = g_hash_table_new (NULL, NULL);
  _weft_perf_tally_init (&self->tally);
  _weft_tasks_init (&self->tasks);
  _weft_task_table_init (&self->introduced, sizeof (gboolean), NULL);
  return self;
}

void
_weft_perf_events_free (WeftPerfEvents *self)
{
  g_array_unref (self->numbers);
  g_hash_table_unref (self->task_tids);
  g_hash_table_unref (self->task_caps);
  _weft_perf_tally_clear (&self->tally);
  _weft_tasks_clear (&self->tasks);
  _weft_task_table_clear (&self->introduced);
  g_free (self);
}

/* Follows a joined log's tasks, so that a filter finds a sample's capability as ThreadScope does.
 */
void
_weft_perf_events_observe (WeftPerfEvents *self, const WeftRaw *raw, gpointer header)
{
  WeftEventlogStorage event;
  gpointer tid;

  if (raw->kind != WEFT_EVENTLOG_KIND_TASK_CREATE && raw->kind != WEFT_EVENTLOG_KIND_TASK_MIGRATE)
    return;
  _weft_any_decode (&event.any, &weft_eventlog_schema, raw, header);
  if (raw->kind == WEFT_EVENTLOG_KIND_TASK_CREATE)
    {
      tid = GUINT_TO_POINTER (event.task_create_record.tid);
      g_hash_table_insert (self->task_tids,
                           g_memdup2 (&event.task_create_record.task, sizeof (guint64)), tid);
      g_hash_table_insert (self->task_caps, tid,
                           GUINT_TO_POINTER (event.task_create_record.target_cap + 1));
    }
  else if ((tid = g_hash_table_lookup (self->task_tids, &event.task_migrate_record.task)) != NULL)
    {
      g_hash_table_insert (self->task_caps, tid,
                           GUINT_TO_POINTER (event.task_migrate_record.new_cap + 1));
    }
}

/* Takes @event. */
static gboolean
add (WeftPerfEvents *self, WeftEventlogWriter *writer, gpointer event, GError **error)
{
  g_autoptr (WeftRecord) record = event;

  return weft_eventlog_writer_add_record (writer, record, self->recordings->cancellable, error);
}

static gboolean
introduce (WeftPerfEvents *self, WeftEventlogWriter *writer, WeftThread *thread, guint64 time,
           GError **error)
{
  gboolean *is_introduced = _weft_task_table_get (&self->introduced, thread->key);
  guint cap = self->n_tasks % MAX_CAPS;

  if (self->base != NULL || *is_introduced)
    return TRUE;
  *is_introduced = TRUE;
  self->n_tasks++;
  return (self->n_tasks > MAX_CAPS ||
          add (self, writer, weft_eventlog_cap_create_new (time, -1, cap), error)) &&
         add (self, writer,
              weft_eventlog_task_create_new (time, -1, self->n_tasks, cap, (guint32) thread->tid),
              error);
}

static gboolean
write_share (WeftPerfEvents *self, WeftEventlogWriter *writer, const WeftPerfHeader *header,
             WeftThread *thread, guint64 time, WeftPerfShare share, GError **error)
{
  const WeftPerfEvent *event = header->events->pdata[share.event];
  guint *number = _weft_array_reach (self->numbers, share.event);
  guint32 tid = thread->tid;

  if (*number == 0)
    {
      *number =
          _weft_perf_header_passes (header, event, self->filter) ? ++*self->n_numbers : UNWANTED;
      if (*number != UNWANTED &&
          !add (self, writer, weft_eventlog_perf_name_new (time, -1, *number - 1, event->name),
                error))
        return FALSE;
    }
  if (*number == UNWANTED)
    return TRUE;
  return introduce (self, writer, thread, time, error) &&
         add (self, writer,
              event->type == WEFT_PERF_PMU_TRACEPOINT
                  ? (gpointer) weft_eventlog_perf_tracepoint_new (time, -1, *number - 1, tid)
                  : (gpointer) weft_eventlog_perf_counter_new (time, -1, *number - 1, tid,
                                                               share.period),
              error);
}

static gboolean
is_wanted (WeftPerfEvents *self, const WeftThread *thread, guint64 time)
{
  const WeftPerfProcess *process = thread->process;
  guint64 begin;
  guint64 end;

  _weft_filter_get_window (self->filter, self->recordings->origin, &begin, &end);
  return time >= begin && time < end &&
         (self->base == NULL ||
          _weft_recordings_find_log (self->recordings, self->strand, process->pid,
                                     process->start_time) != NULL) &&
         _weft_filter_accepts_process (self->filter, process->pid, process->name, thread->name) &&
         weft_filter_accepts_number (self->filter, WEFT_FILTER_KEY_TID, thread->tid) &&
         weft_filter_accepts_number (self->filter, WEFT_FILTER_KEY_CAP,
                                     GPOINTER_TO_INT (g_hash_table_lookup (
                                         self->task_caps, GINT_TO_POINTER (thread->tid))) -
                                         1);
}

static gboolean
write_sample (WeftPerfEvents *self, WeftEventlogWriter *writer, const WeftPerfSample *sample,
              GError **error)
{
  WeftThread *thread =
      _weft_tasks_get_thread (&self->tasks, (int) sample->common.pid, (int) sample->common.tid);
  WeftClock clock = _weft_clock_rebase (
      &(WeftClock){ 0 },
      self->base != NULL ? self->base : &(WeftClock){ (gint64) self->recordings->origin });
  guint64 on_timeline = _weft_clock_map (&self->strand->clock, sample->common.any.record.time);
  guint64 time = on_timeline > 0 ? _weft_clock_map (&clock, on_timeline) : 0;
  GArray *shares = sample->counters.data != NULL && _weft_perf_tally_split (&self->tally, sample)
                       ? self->tally.shares
                       : NULL;

  if ((sample->common.any.raw.flags & WEFT_PERF_RAW_ORPHAN) ||
      !is_wanted (self, thread, on_timeline))
    return TRUE;
  if (time == 0 && self->base != NULL)
    {
      self->n_early++;
      return TRUE;
    }
  for (guint i = 0; i < (shares != NULL ? shares->len : 1); i++)
    if (!write_share (self, writer, sample->common.any.header, thread, time,
                      shares != NULL
                          ? g_array_index (shares, WeftPerfShare, i)
                          : (WeftPerfShare){ sample->common.event_index, sample->period },
                      error))
      return FALSE;
  return TRUE;
}

gboolean
_weft_perf_events_write (WeftPerfEvents *self, const WeftRun *run, WeftEventlogWriter *writer,
                         GError **error)
{
  WeftPerfStorage record;

  for (const WeftRaw *raw = run->begin; raw < run->end; raw++)
    {
      if (raw->kind != WEFT_PERF_KIND_SAMPLE && !_weft_tasks_wants (raw->kind))
        continue;
      _weft_any_decode (&record.any, &weft_perf_schema, raw, run->strand->batch->header);
      if (raw->kind != WEFT_PERF_KIND_SAMPLE)
        _weft_tasks_apply (&self->tasks, &record.any);
      else if (!write_sample (self, writer, &record.sample_record, error))
        return FALSE;
    }
  return TRUE;
}

void
_weft_perf_events_report (WeftPerfEvents *self)
{
  if (self->n_early > 0)
    _weft_job_take_notice (self->recordings->job, "before-log", self->n_early,
                           g_strdup_printf (_ ("samples left out because they come before the "
                                               "eventlog's clock starts: %llu"),
                                            (unsigned long long) self->n_early),
                           NULL);
}

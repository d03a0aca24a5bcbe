/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-log-survey-private.h"

#define MAX_STRETCHES (1 << 18)
#define MAX_TASKS 4096
#define BLOCK_BITS 24
#define MAX_STRIDE (G_GINT64_CONSTANT (1) << 36)

static GArray *
new_stretches (void)
{
  return g_array_new (FALSE, FALSE, sizeof (WeftStretch));
}

static void
cap_clear (gpointer data)
{
  g_array_unref (((WeftCapSurvey *) data)->gaps);
}

WeftLogSurvey *
_weft_log_survey_new (void)
{
  WeftLogSurvey *self = g_new (WeftLogSurvey, 1);

  *self = (WeftLogSurvey){ g_array_new (FALSE, FALSE, sizeof (WeftCapSurvey)),
                           new_stretches (),
                           new_stretches (),
                           new_stretches (),
                           g_hash_table_new_full (NULL, NULL, NULL, g_free),
                           .first_run = -1,
                           .stride = 1 };
  g_array_set_clear_func (self->caps, cap_clear);
  return self;
}

void
_weft_log_survey_free (WeftLogSurvey *self)
{
  g_array_unref (self->caps);
  g_array_unref (self->collections);
  g_array_unref (self->followed);
  g_array_unref (self->idle);
  g_hash_table_unref (self->tasks);
  g_free (self);
}

gboolean
_weft_log_survey_keeps (const WeftLogSurvey *self, WeftStretch stretch)
{
  gint64 next_kept_block = ((stretch.begin >> BLOCK_BITS) + self->stride - 1) & -self->stride;

  return next_kept_block <= stretch.end >> BLOCK_BITS;
}

static guint
thin (WeftLogSurvey *self, GArray *stretches)
{
  guint n_kept = 0;

  for (guint i = 0; i < stretches->len; i++)
    if (_weft_log_survey_keeps (self, g_array_index (stretches, WeftStretch, i)))
      g_array_index (stretches, WeftStretch, n_kept++) = g_array_index (stretches, WeftStretch, i);
  return g_array_set_size (stretches, n_kept)->len;
}

static void
add_stretch (WeftLogSurvey *self, GArray *stretches, WeftStretch stretch)
{
  if (stretch.begin < 0 || stretch.end < stretch.begin || !_weft_log_survey_keeps (self, stretch))
    return;
  while (self->n_stretches >= MAX_STRETCHES)
    {
      if (self->stride == MAX_STRIDE)
        return;
      self->stride *= 2;
      self->n_stretches = thin (self, self->collections) + thin (self, self->followed);
      for (guint i = 0; i < self->caps->len; i++)
        self->n_stretches += thin (self, g_array_index (self->caps, WeftCapSurvey, i).gaps);
    }
  g_array_append_val (stretches, stretch);
  self->n_stretches++;
}

static void
add_task (WeftLogSurvey *self, const WeftRaw *raw, gint64 time)
{
  WeftEventlogTaskCreate event;

  _weft_any_decode (&event.common.any, &weft_eventlog_schema, raw, NULL);
  if (g_hash_table_size (self->tasks) < MAX_TASKS &&
      !g_hash_table_contains (self->tasks, GUINT_TO_POINTER (event.tid)))
    g_hash_table_insert (
        self->tasks, GUINT_TO_POINTER (event.tid),
        g_memdup2 (&(WeftTaskSurvey){ time, event.target_cap }, sizeof (WeftTaskSurvey)));
}

static void
observe_cap (WeftLogSurvey *self, const WeftRaw *raw, gint64 time)
{
  WeftCapSurvey *cap;

  while (G_UNLIKELY (self->caps->len <= raw->context))
    g_array_append_vals (self->caps, &(WeftCapSurvey){ new_stretches (), .gc_start = -1 }, 1);
  cap = &g_array_index (self->caps, WeftCapSurvey, raw->context);
  switch (raw->kind)
    {
    case WEFT_EVENTLOG_KIND_RUN_THREAD:
      add_stretch (self, cap->gaps, (WeftStretch){ cap->stopped_at, time });
      cap->stopped_at = -1;
      if (self->first_run < 0 || time < self->first_run)
        self->first_run = time;
      break;
    case WEFT_EVENTLOG_KIND_STOP_THREAD:
      cap->stopped_at = time;
      break;
    case WEFT_EVENTLOG_KIND_REQUEST_SEQ_GC:
    case WEFT_EVENTLOG_KIND_REQUEST_PAR_GC:
      cap->asked_for_gc = TRUE;
      break;
    case WEFT_EVENTLOG_KIND_GC_START:
      cap->gc_start = time;
      break;
    case WEFT_EVENTLOG_KIND_GC_END:
      add_stretch (self, cap->asked_for_gc ? self->collections : self->followed,
                   (WeftStretch){ cap->gc_start, time });
      cap->gc_start = -1;
      cap->asked_for_gc = FALSE;
      break;
    default:
      return;
    }
  cap->last_time = MAX (cap->last_time, time);
}

/* A WeftEventlogSurvey. */
void
_weft_log_survey_observe (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                          gpointer data)
{
  WeftLogSurvey *self = data;

  for (const WeftRaw *raw = records; raw < records + n_records; raw++)
    {
      gint64 time = (gint64) MIN (raw->time, WEFT_MAX_SURVEY_TIME);

      self->last_time = MAX (self->last_time, time);
      self->saw_exit |= raw->kind == WEFT_EVENTLOG_KIND_CAP_DELETE;
      if (raw->kind == WEFT_EVENTLOG_KIND_TASK_CREATE)
        add_task (self, raw, time);
      else if (raw->context != WEFT_EVENTLOG_NO_CAP)
        observe_cap (self, raw, time);
    }
}

static GArray *
intersect (const GArray *first, const GArray *second)
{
  GArray *both = new_stretches ();

  for (guint i = 0, j = 0; i < first->len && j < second->len;)
    {
      WeftStretch a = g_array_index (first, WeftStretch, i);
      WeftStretch b = g_array_index (second, WeftStretch, j);
      WeftStretch common = { MAX (a.begin, b.begin), MIN (a.end, b.end) };

      if (common.begin < common.end)
        g_array_append_val (both, common);
      i += a.end <= b.end;
      j += b.end <= a.end;
    }
  return both;
}

/* Sorts the stretches, and works out when all capabilities were idle. */
void
_weft_log_survey_finish (WeftLogSurvey *self, guint64 start)
{
  self->start = (gint64) MIN (start, WEFT_MAX_SURVEY_TIME);
  if (self->collections->len == 0)
    g_array_append_vals (self->collections, self->followed->data, self->followed->len);
  g_array_sort (self->collections, _weft_compare_u64);
  if (self->first_run < 0)
    return;

  g_array_append_vals (self->idle, &(WeftStretch){ 0, self->last_time }, 1);
  for (guint i = 0; i < self->caps->len; i++)
    {
      WeftCapSurvey *cap = &g_array_index (self->caps, WeftCapSurvey, i);
      g_autoptr (GArray) before = self->idle;

      if (self->saw_exit && cap->stopped_at >= 0)
        g_array_append_vals (cap->gaps, &(WeftStretch){ cap->stopped_at, self->last_time }, 1);
      g_array_sort (cap->gaps, _weft_compare_u64);
      self->idle = intersect (before, cap->gaps);
    }
}

/* Up to when the log tells what the capability did. A killed program loses what it had buffered. */
guint64
_weft_log_survey_get_reach (const WeftLogSurvey *self, guint cap)
{
  if (self->saw_exit && self->first_run >= 0)
    return WEFT_MAX_SURVEY_TIME;
  return cap < self->caps->len && self->first_run >= 0
             ? g_array_index (self->caps, WeftCapSurvey, cap).last_time
             : 0;
}

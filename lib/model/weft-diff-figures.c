/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-diff-names-private.h"
#include "weft-diff-private.h"

/* The figures other than functions. Each asks the model about one run, and names its readings. */

/* Even where all runs agree, a smaller change is of no interest. */
#define LEAST_DOUBT 0.0005
#define LEAST_BYTES 4096
#define ALLOCATION_DOUBT 0.001
#define PAUSE_DOUBT 0.25

typedef struct _Figure Figure;

/* The readings of one figure in all runs. */
typedef struct
{
  const WeftDiff *diff;
  const Figure *figure;
  GHashTable *rows; /* by name: a reading for each run */
  guint run;
  gboolean has_reading; /* in this run */
} Table;

struct _Figure
{
  void (*read) (Table *table, WeftSelection *selection);
  int argument;
  const char *unit; /* NULL for the event's */
  double doubt;     /* the share by which another run is taken to differ, where there is none */
};

/* Readings of one name add up. */
static void
add (Table *self, const char *name, WeftReading reading)
{
  WeftReading *row = g_hash_table_lookup (self->rows, name);

  if (row == NULL)
    {
      row = g_new0 (WeftReading, self->diff->n_runs);
      g_hash_table_insert (self->rows, g_strdup (name), row);
    }
  row[self->run].value += reading.value;
  row[self->run].grain = MAX (row[self->run].grain, reading.grain);
  row[self->run].error += reading.error;
  self->has_reading = TRUE;
}

/* A value that was measured has no noise of sampling. Repeated runs show how it varies; for single
 * ones that is a guess, of which @error is the part that the run itself suggests. */
static void
add_measured (Table *self, const char *name, double value, double grain, double error)
{
  gboolean is_single = (self->diff->flags & WEFT_DIFF_FLAGS_SINGLE_RUNS) != 0;
  double least = g_str_equal (self->figure->unit, "bytes") ? LEAST_BYTES : 0.5;

  if (!isnan (value))
    add (self, name,
         (WeftReading){ .value = value,
                        .grain = is_single ? grain : 0,
                        .error = least + (is_single ? hypot (self->figure->doubt * value, error)
                                                    : LEAST_DOUBT * value) });
}

static void
add_time (Table *self, const char *name, double time)
{
  add_measured (self, name, time, WEFT_TIME_GRAIN, 0);
}

/* The rank of the true percentile among n durations is binomial, so the durations two deviations
 * to each side enclose it. */
static void
add_percentile (Table *self, const char *name, WeftDurations *durations)
{
  double percent = self->figure->argument;
  double reach =
      2 * sqrt (percent * (100 - percent) / (double) MAX (weft_durations_get_count (durations), 1));
  guint64 low = weft_durations_get_percentile (durations, MAX (percent - reach, 0));
  guint64 high = weft_durations_get_percentile (durations, MIN (percent + reach, 100));

  if (weft_durations_get_count (durations) > 0)
    add_measured (self, name, (double) weft_durations_get_percentile (durations, percent), 0,
                  (double) (high - low) / 4);
}

static void
read_activities (Table *table, WeftSelection *selection)
{
  g_autoptr (GListModel) costs = weft_selection_list_activities (selection);

  for (guint i = 0; i < g_list_model_get_n_items (costs); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);

      add (table, _weft_get_stable_thread (weft_cost_get_name (cost)),
           _weft_run_read (&table->diff->runs[table->run], cost->amounts.total,
                           cost->amounts.total_samples));
    }
}

static void
read_elapsed (Table *table, WeftSelection *selection)
{
  double elapsed = weft_selection_measure (selection, WEFT_FIGURE_ELAPSED);
  guint64 begin = MAX (selection->begin, selection->profile->begin);
  guint64 end = MIN (selection->end, selection->profile->end);

  add_time (table, "", isnan (elapsed) && begin < end ? (double) (end - begin) : elapsed);
}

static void
read_gc_time (Table *table, WeftSelection *selection)
{
  add_time (table, "", weft_selection_measure (selection, WEFT_FIGURE_GC_TIME));
}

static void
read_number (Table *table, WeftSelection *selection)
{
  add_measured (table, "", weft_selection_measure (selection, table->figure->argument), 0, 0);
}

static void
read_pause_percentile (Table *table, WeftSelection *selection)
{
  g_autoptr (WeftDurations) pauses =
      weft_selection_sum_durations (selection, WEFT_DURATION_KIND_PAUSES);

  add_percentile (table, "", pauses);
}

static void
read_longest_pause (Table *table, WeftSelection *selection)
{
  g_autoptr (WeftDurations) pauses =
      weft_selection_sum_durations (selection, WEFT_DURATION_KIND_PAUSES);

  if (weft_durations_get_count (pauses) > 0)
    add_time (table, "", (double) weft_durations_get_longest (pauses));
}

/* A peak that only one census saw may be the luck of its moment. */
static double
measure_lead (WeftHeapBand *band)
{
  guint64 first = 0;
  guint64 second = 0;

  for (guint i = 0; i < weft_heap_band_get_n_censuses (band); i++)
    {
      guint64 bytes = weft_heap_band_get_census (band, i, NULL);

      second = MAX (second, MIN (first, bytes));
      first = MAX (first, bytes);
    }
  return (double) (first - second);
}

static void
read_bands (Table *table, WeftSelection *selection)
{
  g_autoptr (GListModel) bands = weft_selection_list_bands (selection);

  for (guint i = 0; i < g_list_model_get_n_items (bands); i++)
    {
      g_autoptr (WeftHeapBand) band = g_list_model_get_item (bands, i);
      g_autofree char *name = _weft_dup_stable_band (weft_heap_band_get_name (band));

      add_measured (table, name, (double) weft_heap_band_get_peak (band), 0,
                    measure_lead (band) / 2);
    }
}

static void
read_threads (Table *table, WeftSelection *selection, guint64 (*get_time) (WeftThreadTimes *times))
{
  g_autoptr (GListModel) threads =
      weft_selection_list_thread_times (selection, table->figure->argument);

  for (guint i = 0; i < g_list_model_get_n_items (threads); i++)
    {
      g_autoptr (WeftThreadTimes) times = g_list_model_get_item (threads, i);

      add_time (table, _weft_get_stable_thread (weft_thread_times_get_name (times)),
                (double) get_time (times));
    }
}

static guint64
get_running (WeftThreadTimes *times)
{
  return weft_thread_times_get_part (times, WEFT_SPAN_KIND_RUNNING);
}

static void
read_running (Table *table, WeftSelection *selection)
{
  read_threads (table, selection, get_running);
}

static void
read_waiting (Table *table, WeftSelection *selection)
{
  read_threads (table, selection, weft_thread_times_get_waiting);
}

static void
read_spans (Table *table, WeftSelection *selection)
{
  g_autoptr (GListModel) list = weft_selection_list_spans (selection);

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (WeftDurations) spans = g_list_model_get_item (list, i);

      add_percentile (table, weft_durations_get_name (spans), spans);
    }
}

#define TIME "nanoseconds"

static const Figure figures[] = {
  [WEFT_DIFF_FIGURE_ACTIVITY] = { .read = read_activities },
  [WEFT_DIFF_FIGURE_ELAPSED] = { read_elapsed, .unit = TIME, .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_GC_TIME] = { read_gc_time, .unit = TIME, .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_GC_PAUSES] = { read_number, WEFT_FIGURE_GC_PAUSES, "count",
                                   .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_GC_P99] = { read_pause_percentile, 99, TIME, .doubt = PAUSE_DOUBT },
  [WEFT_DIFF_FIGURE_GC_LONGEST] = { read_longest_pause, .unit = TIME, .doubt = PAUSE_DOUBT },
  [WEFT_DIFF_FIGURE_ALLOCATED] = { read_number, WEFT_FIGURE_ALLOCATED, "bytes",
                                   .doubt = ALLOCATION_DOUBT },
  [WEFT_DIFF_FIGURE_PEAK_LIVE] = { read_number, WEFT_FIGURE_PEAK_LIVE, "bytes",
                                   .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_HEAP_BAND] = { read_bands, .unit = "bytes", .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_GREEN_THREAD_RUNNING] = { read_running, WEFT_TRACK_KIND_GREEN_THREAD, TIME,
                                              .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_GREEN_THREAD_WAITING] = { read_waiting, WEFT_TRACK_KIND_GREEN_THREAD, TIME,
                                              .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_THREAD_WAITING] = { read_waiting, WEFT_TRACK_KIND_THREAD, TIME,
                                        .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_SPAN_MEDIAN] = { read_spans, 50, TIME, .doubt = WEFT_DOUBT },
  [WEFT_DIFF_FIGURE_SPAN_P99] = { read_spans, 99, TIME, .doubt = WEFT_DOUBT },
};

GPtrArray *
_weft_diff_compare_figure (const WeftDiff *self, WeftDiffFigure which)
{
  const Figure *figure = &figures[which];
  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GPtrArray *changes = g_ptr_array_new_with_free_func (g_object_unref);
  GHashTableIter iter;
  const char *name;
  WeftReading *row;

  for (guint run = 0; run < self->n_runs; run++)
    {
      Table table = { .diff = self, .figure = figure, .rows = rows, .run = run };

      figure->read (&table, self->runs[run].selection);
      if (!table.has_reading)
        return changes;
    }
  g_hash_table_iter_init (&iter, rows);
  while (g_hash_table_iter_next (&iter, (gpointer *) &name, (gpointer *) &row))
    g_ptr_array_add (changes, figure->unit != NULL
                                  ? _weft_change_new (self, name, figure->unit, row)
                                  : _weft_diff_new_sample_change (self, name, row));
  _weft_changes_share_risk (changes);
  return changes;
}

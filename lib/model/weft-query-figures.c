/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-arrays-private.h"
#include "weft-collections-private.h"
#include "weft-heap-band-private.h"

/* The single figures of a language's runtime, and the time of its capabilities. */

#define N_KINDS (WEFT_SPAN_KIND_GC_SYNC + 1)

typedef struct
{
  guint64 by_kind[N_KINDS];
} Times;

/* The selected time of the runtimes. */
typedef struct
{
  double elapsed;
  double at_work; /* between their start-up and their shutdown */
} Elapsed;

static gpointer
create (WeftProfile *profile)
{
  return _weft_array_new (sizeof (Times), NULL);
}

static void
add_span (gpointer by_track, const WeftSpanFacts *span)
{
  if (span->track->kind == WEFT_TRACK_KIND_CAPABILITY)
    ((Times *) _weft_array_reach (by_track, span->track->item.id))->by_kind[span->kind] +=
        span->end - span->begin;
}

const WeftTallyType _weft_capabilities_tally = { .create = create,
                                                 .free = (GDestroyNotify) g_array_unref,
                                                 .span_kinds = 1 << WEFT_SPAN_KIND_RUNNING |
                                                               1 << WEFT_SPAN_KIND_GC |
                                                               1 << WEFT_SPAN_KIND_GC_SYNC,
                                                 .add_span = add_span };

static double
count_selected (const WeftSelection *self, guint64 begin, guint64 end)
{
  begin = MAX (begin, self->begin);
  return (double) (CLAMP (self->end, begin, MAX (begin, end)) - begin);
}

static Elapsed
get_elapsed (const WeftSelection *self, const WeftProcess *process)
{
  const WeftRuntimeTimes *times = &process->runtime;

  return (Elapsed){ count_selected (self, times->begin, times->end),
                    count_selected (self, times->work_begin, times->work_end) };
}

/**
 * weft_selection_get_capability_use:
 * @self: the selection
 * @capability: a track of the kind %WEFT_TRACK_KIND_CAPABILITY
 * @kind: %WEFT_SPAN_KIND_RUNNING, %WEFT_SPAN_KIND_GC or %WEFT_SPAN_KIND_GC_SYNC; or else
 *   %WEFT_SPAN_KIND_BLOCKED for the rest of its program's time, in which it was idle
 *
 * Says for how much of the selected time a capability ran green threads, or did something else.
 *
 * Returns: the nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_selection_get_capability_use (WeftSelection *self, WeftTrack *capability, WeftSpanKind kind)
{
  const GArray *by_track;
  Times times = { 0 };
  double idle;

  g_return_val_if_fail (_weft_selection_owns (self, TRACK, capability), 0);

  by_track = _weft_selection_get_tally (self, &_weft_capabilities_tally);
  if (capability->item.id < by_track->len)
    times = g_array_index (by_track, Times, capability->item.id);
  if (kind != WEFT_SPAN_KIND_BLOCKED || capability->process == NULL)
    return (guint) kind < N_KINDS ? times.by_kind[kind] : 0;
  idle = get_elapsed (self, capability->process).elapsed;
  for (guint i = 0; i < N_KINDS; i++)
    idle -= (double) times.by_kind[i];
  return (guint64) CLAMP (idle, 0, 0x1p63);
}

static Elapsed
sum_elapsed (WeftSelection *self, const guint8 *is_selected)
{
  Elapsed sum = { 0 };

  for (guint id = 0; id < self->profile->processes->len; id++)
    if (is_selected[id])
      {
        Elapsed own = get_elapsed (self, self->profile->processes->pdata[id]);

        sum = (Elapsed){ sum.elapsed + own.elapsed, sum.at_work + own.at_work };
      }
  return sum;
}

static double
sum_running (WeftSelection *self, const guint8 *is_selected)
{
  const GArray *by_track = _weft_selection_get_tally (self, &_weft_capabilities_tally);
  double sum = 0;

  for (guint id = 0; id < by_track->len; id++)
    if (is_selected[WEFT_TRACK (self->profile->tracks->pdata[id])->process->item.id])
      sum += (double) g_array_index (by_track, Times, id).by_kind[WEFT_SPAN_KIND_RUNNING];
  return sum;
}

/* For a counter that only ever grows. */
static double
get_increase (WeftSelection *self, WeftCounter *counter)
{
  guint n_before = counter->values != NULL ? _weft_count_before (counter->values, self->begin) : 0;
  double before =
      n_before > 0 ? g_array_index (counter->values, WeftKeptValue, n_before - 1).value : 0;

  return MAX (weft_selection_get_peak (self, counter) - before, 0);
}

/* The sum of the increases of the counters from @first to @last, or NAN if there is none. */
static double
sum_counters (WeftSelection *self, const guint8 *is_selected, WeftCounterKind first,
              WeftCounterKind last)
{
  double sum = NAN;

  for (guint id = 0; id < self->profile->counters->len; id++)
    {
      WeftCounter *counter = self->profile->counters->pdata[id];

      if (counter->kind >= first && counter->kind <= last && is_selected[counter->process->item.id])
        sum = (isnan (sum) ? 0 : sum) + get_increase (self, counter);
    }
  return sum;
}

/* Unlike the capabilities' spans, it is of all threads, even if a filter has left some out. */
double
_weft_selection_sum_all_running (WeftSelection *self, gboolean *is_filtered)
{
  g_autofree guint8 *is_selected = _weft_selection_dup_processes (self);
  double sum = sum_counters (self, is_selected, WEFT_COUNTER_KIND_RUNNING_TIME,
                             WEFT_COUNTER_KIND_RUNNING_TIME);

  if (is_filtered != NULL)
    *is_filtered = !isnan (sum);
  return isnan (sum) ? sum_running (self, is_selected) : sum;
}

static double
find_peak (WeftSelection *self, const guint8 *is_selected, WeftCounterKind kind)
{
  double peak = 0;

  for (guint id = 0; id < self->profile->counters->len; id++)
    {
      WeftCounter *counter = self->profile->counters->pdata[id];

      if (counter->kind == kind && is_selected[counter->process->item.id])
        peak = MAX (peak, weft_selection_get_peak (self, counter));
    }
  return peak > 0 ? peak : NAN;
}

/* A counter that stays at zero is never declared. */
static double
count_sparks (WeftSelection *self, const guint8 *is_selected, WeftCounterKind kind)
{
  if (isnan (sum_counters (self, is_selected, WEFT_COUNTER_KIND_SPARKS_POOLED,
                           WEFT_COUNTER_KIND_SPARKS_DUD)))
    return NAN;
  return fmax (sum_counters (self, is_selected, kind, kind), 0);
}

static double
divide (double part, double whole)
{
  return whole > 0 ? part / whole : NAN;
}

static double
measure_collections (WeftSelection *self, const guint8 *is_selected, WeftFigure figure)
{
  WeftCollections sums = _weft_selection_sum_collections (self);
  Elapsed elapsed = sum_elapsed (self, is_selected);

  if (sums.count == 0 && elapsed.elapsed == 0)
    return NAN;
  switch ((int) figure)
    {
    case WEFT_FIGURE_GC_PAUSES:
      return (double) sums.count;
    case WEFT_FIGURE_GC_TIME:
      return (double) sums.total;
    case WEFT_FIGURE_GC_WORK:
      return (double) sums.work;
    case WEFT_FIGURE_COPIED:
      return sums.n_with_figures > 0 ? (double) sums.copied : NAN;
    case WEFT_FIGURE_WORK_BALANCE:
      return divide ((double) sums.balanced, (double) sums.parallel_copied);
    case WEFT_FIGURE_PRODUCTIVITY:
      return divide (MAX (elapsed.at_work - (double) sums.work_at_work, 0), elapsed.elapsed);
    default:
      return NAN;
    }
}

/**
 * weft_selection_measure:
 * @self: the selection
 * @figure: what to measure
 *
 * Works out one figure of a language's runtime, in the selected time and in the processes of the
 * selected tracks. Of several programs, a peak is the greatest, and the rest is added up.
 *
 * Returns: the figure, or NaN if the recording does not tell it
 *
 * Since: 1.1
 */
double
weft_selection_measure (WeftSelection *self, WeftFigure figure)
{
  g_autofree guint8 *is_selected = NULL;
  double value;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NAN);

  is_selected = _weft_selection_dup_processes (self);
  switch ((int) figure)
    {
    case WEFT_FIGURE_ELAPSED:
      value = sum_elapsed (self, is_selected).elapsed;
      return value > 0 ? value : NAN;
    case WEFT_FIGURE_PARALLELISM:
      value = sum_running (self, is_selected);
      return value > 0 ? divide (value, sum_elapsed (self, is_selected).elapsed) : NAN;
    case WEFT_FIGURE_ALLOCATED:
      return sum_counters (self, is_selected, WEFT_COUNTER_KIND_HEAP_ALLOCATED,
                           WEFT_COUNTER_KIND_HEAP_ALLOCATED);
    case WEFT_FIGURE_ALLOCATION_RATE:
      return divide (weft_selection_measure (self, WEFT_FIGURE_ALLOCATED),
                     _weft_selection_sum_all_running (self, NULL) / 1e9);
    case WEFT_FIGURE_PEAK_SIZE:
      return find_peak (self, is_selected, WEFT_COUNTER_KIND_HEAP_SIZE);
    case WEFT_FIGURE_PEAK_LIVE:
      return find_peak (self, is_selected, WEFT_COUNTER_KIND_HEAP_LIVE);
    case WEFT_FIGURE_CENSUSES:
      value = (double) _weft_selection_sum_censuses (self).count;
      return value > 0 ? value : NAN;
    case WEFT_FIGURE_PEAK_CENSUS:
      value = (double) _weft_selection_sum_censuses (self).peak;
      return value > 0 ? value : NAN;
    case WEFT_FIGURE_SPARKS_CREATED:
      return count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_POOLED) +
             count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_OVERFLOWED) +
             count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_DUD);
    case WEFT_FIGURE_SPARKS_CONVERTED:
      return count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_CONVERTED);
    case WEFT_FIGURE_SPARKS_OVERFLOWED:
      return count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_OVERFLOWED);
    case WEFT_FIGURE_SPARKS_DUD:
      return count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_DUD);
    case WEFT_FIGURE_SPARKS_COLLECTED:
      return count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_COLLECTED);
    case WEFT_FIGURE_SPARKS_FIZZLED:
      return count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARKS_FIZZLED);
    case WEFT_FIGURE_SPARK_TIME:
      return count_sparks (self, is_selected, WEFT_COUNTER_KIND_SPARK_TIME);
    default:
      return measure_collections (self, is_selected, figure);
    }
}

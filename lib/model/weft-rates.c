/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-lanes-private.h"

/* How fast the counters grow that count all so far. */

/* Whether it counts all so far, so that its slope says more than its value. */
gboolean
weft_private_counter_is_cumulative (WeftCounter *self)
{
  switch (self->kind)
    {
    case WEFT_COUNTER_KIND_HEAP_ALLOCATED:
    case WEFT_COUNTER_KIND_SPARKS_POOLED:
    case WEFT_COUNTER_KIND_SPARKS_CONVERTED:
    case WEFT_COUNTER_KIND_SPARKS_COLLECTED:
    case WEFT_COUNTER_KIND_SPARKS_FIZZLED:
    case WEFT_COUNTER_KIND_SPARKS_OVERFLOWED:
    case WEFT_COUNTER_KIND_SPARKS_DUD:
    case WEFT_COUNTER_KIND_SPARK_TIME:
      return TRUE;
    default:
      return FALSE;
    }
}

/* Gives the @start of their first span, or G_MAXUINT64. */
static guint
count_capabilities (const WeftProfile *profile, const WeftProcess *process, guint64 *start)
{
  guint count = 0;

  *start = G_MAXUINT64;
  for (guint i = 0; i < profile->tracks->len; i++)
    {
      const WeftTrack *track = profile->tracks->pdata[i];

      if (track->kind != WEFT_TRACK_KIND_CAPABILITY || track->process != process)
        continue;
      count++;
      if (track->spans != NULL)
        *start = MIN (*start, g_array_index (track->spans, WeftKeptSpan, 0).begin);
    }
  return count;
}

static guint64
get_gap_after (const GArray *values, guint index)
{
  const WeftKeptValue *value = &g_array_index (values, WeftKeptValue, index);

  return index + 1 < values->len ? value[1].time - value->time : G_MAXUINT64;
}

/* At a collection, each capability in turn adds what it has done since the last. Taken singly, all
 * but the first would seem to have done it within microseconds. So only the last value of such a
 * round is kept, which is the one before the longest gap. */
static void
add_rounds (GArray *curve, const GArray *values, guint n_capabilities)
{
  for (guint first = 0, last = 0; first < values->len; first = ++last)
    {
      for (guint i = first + 1; i < MIN (first + n_capabilities, values->len); i++)
        if (get_gap_after (values, i) > get_gap_after (values, last))
          last = i;
      g_array_append_val (curve, g_array_index (values, WeftKeptValue, last));
    }
}

/* Each value adds the length of a run that has just ended, and runs overlap. */
static void
add_runs (GArray *curve, const GArray *values)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (WeftKeptValue));
  WeftKeptValue point = { 0 };
  double n_running = 0;

  for (guint i = 0; i < values->len; i++)
    {
      const WeftKeptValue *end = &g_array_index (values, WeftKeptValue, i);
      double length = end->value - (i > 0 ? end[-1].value : 0);
      guint64 begin =
          end->time - (length > 0 ? MIN ((guint64) MIN (length, 0x1p63), end->time) : 0);

      g_array_append_vals (steps, (WeftKeptValue[]){ { begin, 1 }, { end->time, -1 } }, 2);
    }
  g_array_sort (steps, _weft_compare_u64);
  for (guint i = 0; i < steps->len; i++)
    {
      const WeftKeptValue *step = &g_array_index (steps, WeftKeptValue, i);

      point = (WeftKeptValue){ step->time,
                               point.value + n_running * (double) (step->time - point.time) };
      n_running += step->value;
      g_array_append_val (curve, point);
    }
}

/* The values between which a cumulative counter may be taken to grow evenly. */
GArray *
_weft_counter_dup_curve (const WeftCounter *self, const WeftProfile *profile)
{
  GArray *curve = g_array_new (FALSE, FALSE, sizeof (WeftKeptValue));
  guint n_capabilities;
  guint64 start;

  if (self->values == NULL)
    return curve;
  if (self->kind == WEFT_COUNTER_KIND_SPARK_TIME)
    {
      add_runs (curve, self->values);
      return curve;
    }
  n_capabilities = count_capabilities (profile, self->process, &start);
  if (start < g_array_index (self->values, WeftKeptValue, 0).time)
    g_array_append_vals (curve, &(WeftKeptValue){ .time = start }, 1);
  add_rounds (curve, self->values, n_capabilities);
  return curve;
}

/* On a straight line between the values around @time. */
static double
interpolate (GArray *values, guint64 time)
{
  guint count = _weft_count_before (values, time + 1);
  const WeftKeptValue *before = &g_array_index (values, WeftKeptValue, MAX (count, 1) - 1);

  if (count == 0 || count == values->len)
    return before->value;
  return before->value + (before[1].value - before->value) * (double) (time - before->time) /
                             (double) (before[1].time - before->time);
}

/* The growth in each column, for each second. */
void
_weft_curve_find_rates (GArray *curve, const WeftColumns *columns, double *rates)
{
  for (int x = 0; x < columns->count && curve->len > 0; x++)
    {
      guint64 begin = _weft_columns_get_time (columns, x);
      guint64 end = MAX (_weft_columns_get_time (columns, x + 1), begin + 1);

      rates[x] =
          (interpolate (curve, end) - interpolate (curve, begin)) * 1e9 / (double) (end - begin);
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "viewer-lane.h"

#define BLOCK 32
#define MAX_MARKS_SEARCHED 10000

typedef struct
{
  guint64 times[VIEWER_N_SPAN_KINDS];
} Sums;

static GArray *
new_array (guint element_size)
{
  return g_array_new (FALSE, FALSE, element_size);
}

ViewerLane *
viewer_lane_new (void)
{
  ViewerLane *self = g_new (ViewerLane, 1);

  *self = (ViewerLane){ .spans = new_array (sizeof (ViewerSpan)),
                        .sums = new_array (sizeof (Sums)),
                        .marks = new_array (sizeof (ViewerSpan)),
                        .mark_reach = new_array (sizeof (guint64)),
                        .samples = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                        .values = new_array (sizeof (ViewerValue)),
                        .block_peaks = new_array (sizeof (double)) };
  return self;
}

void
viewer_lane_free (ViewerLane *self)
{
  g_free (self->name);
  g_free (self->unit);
  g_array_unref (self->spans);
  g_array_unref (self->sums);
  g_array_unref (self->marks);
  g_array_unref (self->mark_reach);
  g_ptr_array_unref (self->samples);
  g_array_unref (self->values);
  g_array_unref (self->block_peaks);
  g_free (self);
}

GArray *
viewer_lane_get_samples (ViewerLane *self, guint event)
{
  while (event >= self->samples->len)
    g_ptr_array_add (self->samples, new_array (sizeof (ViewerSample)));
  return self->samples->pdata[event];
}

gboolean
viewer_lane_is_empty (const ViewerLane *self)
{
  return self->spans->len + self->marks->len + self->samples->len + self->values->len == 0;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b) -
         (*(const guint64 *) a < *(const guint64 *) b);
}

static void
sort (gpointer data, gpointer unused)
{
  GArray *array = data;
  gsize size = g_array_get_element_size (array);

  for (gsize i = 1; i < array->len; i++)
    if (compare_times (array->data + (i - 1) * size, array->data + i * size) > 0)
      {
        g_array_sort (array, compare_times);
        return;
      }
}

void
viewer_lane_finish (ViewerLane *self)
{
  Sums sums = { 0 };
  guint64 reach = 0;

  sort (self->spans, NULL);
  sort (self->marks, NULL);
  sort (self->values, NULL);
  g_ptr_array_foreach (self->samples, sort, NULL);
  for (guint i = 0; i < self->spans->len; i++)
    {
      ViewerSpan *span = &g_array_index (self->spans, ViewerSpan, i);

      if (i + 1 < self->spans->len)
        span->end = MIN (span->end, span[1].begin);
      if (i % BLOCK == 0)
        g_array_append_val (self->sums, sums);
      sums.times[span->kind] += span->end - span->begin;
    }
  for (guint i = 0; i < self->marks->len; i++)
    {
      reach = MAX (reach, g_array_index (self->marks, ViewerSpan, i).end);
      g_array_append_val (self->mark_reach, reach);
    }
  for (guint i = 0; i < self->values->len; i++)
    {
      double value = g_array_index (self->values, ViewerValue, i).value;

      if (i % BLOCK == 0)
        g_array_append_val (self->block_peaks, value);
      g_array_index (self->block_peaks, double, i / BLOCK) =
          MAX (g_array_index (self->block_peaks, double, i / BLOCK), value);
      self->peak = MAX (self->peak, value);
    }
}

/* How many elements of one of a lane's arrays begin before @time. */
guint
viewer_count_before (GArray *array, guint64 time)
{
  gsize size = g_array_get_element_size (array);
  guint low = 0;

  for (guint high = array->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (compare_times (array->data + middle * size, &time) < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* Fills @times with how long each kind of span has lasted up to @time. */
void
viewer_lane_sum_spans (const ViewerLane *self, guint64 time, guint64 *times)
{
  guint count = viewer_count_before (self->spans, time);
  guint block = count > 0 ? (count - 1) / BLOCK : 0;
  Sums sums = count > 0 ? g_array_index (self->sums, Sums, block) : (Sums){ 0 };

  for (guint i = block * BLOCK; i < count; i++)
    {
      const ViewerSpan *span = &g_array_index (self->spans, ViewerSpan, i);

      sums.times[span->kind] += MIN (span->end, time) - span->begin;
    }
  memcpy (times, sums.times, sizeof sums.times);
}

const ViewerSpan *
viewer_lane_find_span (const ViewerLane *self, guint64 time)
{
  guint count = viewer_count_before (self->spans, time + 1);
  const ViewerSpan *span = count > 0 ? &g_array_index (self->spans, ViewerSpan, count - 1) : NULL;

  return span != NULL && span->end >= time ? span : NULL;
}

gboolean
viewer_lane_has_mark (const ViewerLane *self, guint64 begin, guint64 end)
{
  guint count = viewer_count_before (self->marks, end);

  return count > 0 && g_array_index (self->mark_reach, guint64, count - 1) >= begin;
}

/* The last to begin of those that touch the range. */
const ViewerSpan *
viewer_lane_find_mark (const ViewerLane *self, guint64 begin, guint64 end)
{
  guint count = viewer_count_before (self->marks, end);

  for (guint i = count; i > 0 && count - i < MAX_MARKS_SEARCHED; i--)
    if (g_array_index (self->marks, ViewerSpan, i - 1).end >= begin)
      return &g_array_index (self->marks, ViewerSpan, i - 1);
  return NULL;
}

/* The highest that a counter is in the range. A value holds until the next. */
double
viewer_lane_get_peak (const ViewerLane *self, guint64 begin, guint64 end)
{
  guint last = viewer_count_before (self->values, end);
  double peak = 0;

  for (guint i = MAX (viewer_count_before (self->values, begin + 1), 1) - 1; i < last;)
    {
      gboolean takes_block = i % BLOCK == 0 && i + BLOCK <= last;

      peak = MAX (peak, takes_block ? g_array_index (self->block_peaks, double, i / BLOCK)
                                    : g_array_index (self->values, ViewerValue, i).value);
      i += takes_block ? BLOCK : 1;
    }
  return peak;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-cpu-use-private.h"
#include "weft-exporters-private.h"

/* Works out how busy the processors were, from the best that a recording has. Time is cut into
 * buckets, which grow as the recording does. */

#define N_BUCKETS 512
#define LEAST_BUCKET_BITS 20
#define MAX_CPUS 1024
#define N_GAPS 1001

/* The best comes first. */
typedef enum
{
  FROM_SWITCHES,
  FROM_CLOCK_SAMPLES,
  FROM_CYCLE_SAMPLES, /* counted; each stands for the usual gap between a thread's samples */
  FROM_CAPABILITIES,
  N_SOURCES
} Source;

typedef struct
{
  double busy[N_BUCKETS]; /* by the bucket's number, modulo their count */
} Series;

struct _WeftCpuUse
{
  WeftCollector *collector;
  GPtrArray *series[N_SOURCES]; /* all processors together, then each; some may be NULL */
  guint bits;
  guint64 first; /* the numbers of the buckets in use; first > last while there are none */
  guint64 last;
  GArray *last_samples; /* by track */
  GArray *gaps;
};

WeftCpuUse *
_weft_cpu_use_new (WeftCollector *collector)
{
  WeftCpuUse *self = g_new (WeftCpuUse, 1);

  *self = (WeftCpuUse){ collector, .bits = LEAST_BUCKET_BITS, .first = G_MAXUINT64,
                        .last_samples = _weft_array_new (sizeof (guint64), NULL),
                        .gaps = _weft_array_new (sizeof (guint64), NULL) };
  for (Source source = 0; source < N_SOURCES; source++)
    self->series[source] = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
_weft_cpu_use_free (WeftCpuUse *self)
{
  for (Source source = 0; source < N_SOURCES; source++)
    g_ptr_array_unref (self->series[source]);
  g_array_unref (self->last_samples);
  g_array_unref (self->gaps);
  g_free (self);
}

static void
widen_buckets (WeftCpuUse *self)
{
  for (Source source = 0; source < N_SOURCES; source++)
    for (guint i = 0; i < self->series[source]->len; i++)
      {
        Series *series = self->series[source]->pdata[i];
        Series wider = { 0 };

        if (series == NULL)
          continue;
        for (guint64 bucket = self->first; bucket <= self->last; bucket++)
          wider.busy[bucket / 2 % N_BUCKETS] += series->busy[bucket % N_BUCKETS];
        *series = wider;
      }
  self->first /= 2;
  self->last /= 2;
  self->bits++;
}

static void
add_to_series (WeftCpuUse *self, GPtrArray *all, guint index, guint64 begin, guint64 end)
{
  Series *series;

  if (G_UNLIKELY (index >= all->len))
    g_ptr_array_set_size (all, (int) index + 1);
  if (G_UNLIKELY (all->pdata[index] == NULL))
    all->pdata[index] = g_new0 (Series, 1);
  series = all->pdata[index];
  for (guint64 bucket = begin >> self->bits; bucket <= (end - 1) >> self->bits; bucket++)
    series->busy[bucket % N_BUCKETS] +=
        (double) (MIN (end - 1,
                       (bucket << self->bits) + ((G_GUINT64_CONSTANT (1) << self->bits) - 1)) -
                  MAX (begin, bucket << self->bits) + 1);
}

static void
add (WeftCpuUse *self, Source source, gboolean to_all, int cpu, guint64 begin, guint64 end)
{
  if (begin >= end)
    return;
  if (self->first > self->last)
    self->first = self->last = begin >> self->bits;
  while (MAX (self->last, (end - 1) >> self->bits) - MIN (self->first, begin >> self->bits) >=
         N_BUCKETS)
    widen_buckets (self);
  self->first = MIN (self->first, begin >> self->bits);
  self->last = MAX (self->last, (end - 1) >> self->bits);
  if (to_all)
    add_to_series (self, self->series[source], 0, begin, end);
  if (cpu >= 0 && cpu < MAX_CPUS)
    add_to_series (self, self->series[source], cpu + 1, begin, end);
}

void
_weft_cpu_use_add_span (WeftCpuUse *self, guint id, guint64 begin, guint64 end, WeftSpanKind kind)
{
  const WeftTrack *track = _weft_collector_get_track (self->collector, id);

  if (track->kind == WEFT_TRACK_KIND_CAPABILITY &&
      (kind == WEFT_SPAN_KIND_RUNNING || kind == WEFT_SPAN_KIND_GC))
    add (self, FROM_CAPABILITIES, TRUE, track->number, begin, end);
  else if (track->kind == WEFT_TRACK_KIND_THREAD && kind == WEFT_SPAN_KIND_RUNNING)
    add (self, FROM_SWITCHES, TRUE, -1, begin, end);
  else if (track->kind == WEFT_TRACK_KIND_CPU && kind == WEFT_SPAN_KIND_RUNNING)
    add (self, FROM_SWITCHES, FALSE, track->number, begin, end);
}

void
_weft_cpu_use_add_sample (WeftCpuUse *self, guint track, guint64 time, int cpu, guint id,
                          guint64 period)
{
  const WeftEvent *event = _weft_collector_get_event (self->collector, id);
  guint64 *last;

  if (_weft_collector_get_track (self->collector, track)->kind != WEFT_TRACK_KIND_THREAD ||
      _weft_collector_get_track (self->collector, track)->process->pid == 0 || time == 0)
    return;
  if (event->kind == WEFT_EVENT_KIND_CPU_TIME)
    {
      add (self, FROM_CLOCK_SAMPLES, TRUE, cpu, time - MIN (time, period), time);
    }
  else if (event->kind == WEFT_EVENT_KIND_CYCLES)
    {
      add (self, FROM_CYCLE_SAMPLES, TRUE, cpu, time - 1, time);
      last = _weft_array_reach (self->last_samples, track);
      if (*last != 0 && time > *last && self->gaps->len < N_GAPS)
        g_array_append_vals (self->gaps, &(guint64){ time - *last }, 1);
      *last = time;
    }
}

static double
get_scale (WeftCpuUse *self, Source source)
{
  guint middle = self->gaps->len / 2;

  if (source != FROM_CYCLE_SAMPLES)
    return 1;
  g_array_sort (self->gaps, _weft_compare_u64);
  return self->gaps->len > 0 ? (double) g_array_index (self->gaps, guint64, middle) : 0;
}

/* A recording may not say how many processors there were, but it cannot have used more. */
static guint
count_cpus (const GPtrArray *all, double to_share)
{
  double peak = 0;

  for (guint i = 0; i < N_BUCKETS; i++)
    peak = MAX (peak, ((const Series *) all->pdata[0])->busy[i] * to_share);
  return (guint) CLAMP (ceil (peak - 0.25), MAX (all->len - 1, 1), MAX_CPUS);
}

gboolean
_weft_cpu_use_foreach (WeftCpuUse *self, WeftCpuUseFunc func, gpointer data, GError **error)
{
  guint n_values = self->last - self->first + 1;
  Source source = 0;
  GPtrArray *all;
  double to_share;
  guint n_cpus;

  while (source < N_SOURCES &&
         (self->series[source]->len == 0 || self->series[source]->pdata[0] == NULL))
    source++;
  if (source == N_SOURCES)
    return TRUE;
  all = self->series[source];
  to_share = ldexp (get_scale (self, source), -(int) self->bits);
  n_cpus = count_cpus (all, to_share);
  for (guint i = 0; i < all->len; i++)
    {
      const Series *series = all->pdata[i];
      guint64 times[N_BUCKETS];
      double percents[N_BUCKETS];

      for (guint j = 0; series != NULL && j < n_values; j++)
        {
          guint64 middle =
              ((self->first + j) << self->bits) + (G_GUINT64_CONSTANT (1) << (self->bits - 1));

          times[j] = CLAMP (middle, self->collector->begin, self->collector->end);
          percents[j] = MIN (100, 100 * series->busy[(self->first + j) % N_BUCKETS] * to_share /
                                      (i == 0 ? n_cpus : 1));
        }
      if (series != NULL && !func (data, (int) i - 1, n_cpus, times, percents, n_values, error))
        return FALSE;
    }
  return TRUE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-findings-private.h"
#include "weft-growth-private.h"
#include "weft-heap-band-private.h"
#include "weft-tally-private.h"

/* The rules about data that keeps growing. */

#define LEAST_CENSUSES 5
#define LEAST_SHARE 0.1 /* of the heap's peak */
/* These two are for the later half of the run. */
#define LEAST_BAND_GROWTH 500000
#define LEAST_LIVE_GROWTH 5000000

/* With fewer major collections in the later half of a run, its shape cannot be told. */
#define LEAST_LATE_COLLECTIONS 5
#define LEAST_RISES 3
#define LEAST_RISE 1.05
#define LEAST_REACH 0.4

/* Past this, the earlier values are thinned out. */
#define MAX_VALUES 2048

/* A process's live data after each major collection. */
typedef struct
{
  GArray *times; /* both are NULL if it had none */
  GArray *sizes;
  guint64 least_gap;
} Live;

static void
live_clear (gpointer data)
{
  g_clear_pointer (&((Live *) data)->times, g_array_unref);
  g_clear_pointer (&((Live *) data)->sizes, g_array_unref);
}

static gpointer
create (WeftProfile *profile)
{
  return _weft_array_new (sizeof (Live), live_clear);
}

static void
add_value (gpointer by_process, WeftCounter *counter, guint64 time, double value)
{
  Live *live;

  if (counter->kind != WEFT_COUNTER_KIND_HEAP_LIVE || !(value >= 0))
    return;
  live = _weft_array_reach (by_process, counter->process->item.id);
  if (live->times == NULL)
    *live = (Live){ g_array_new (FALSE, FALSE, sizeof (guint64)),
                    g_array_new (FALSE, FALSE, sizeof (guint64)) };
  else if (time < g_array_index (live->times, guint64, live->times->len - 1) + live->least_gap)
    return;
  if (live->times->len == MAX_VALUES)
    {
      _weft_array_halve (live->times);
      _weft_array_halve (live->sizes);
      live->least_gap = (time - g_array_index (live->times, guint64, 0)) / live->times->len;
    }
  g_array_append_val (live->times, time);
  g_array_append_vals (live->sizes, &(guint64){ (guint64) MIN (value, 0x1p63) }, 1);
}

const WeftTallyType _weft_live_data_tally = { .create = create,
                                              .free = (GDestroyNotify) g_array_unref,
                                              .add_value = add_value };

static guint64
measure_band (WeftHeapBand *band)
{
  WeftSizes sizes = { .times = band->times, .sizes = band->sizes };

  sizes.begin = _weft_sizes_get_time (&sizes, 0);
  sizes.end = _weft_sizes_get_time (&sizes, band->times->len - 1);
  return _weft_sizes_measure_lasting_growth (&sizes);
}

static gboolean
find_growing_band (WeftFindings *self, WeftCensuses censuses)
{
  g_autoptr (GListModel) bands = weft_selection_list_bands (self->selection);
  g_autoptr (WeftHeapBand) worst = NULL;
  guint64 most = MAX (LEAST_BAND_GROWTH, (guint64) (LEAST_SHARE * (double) censuses.peak));

  for (guint i = 0; i < g_list_model_get_n_items (bands); i++)
    {
      g_autoptr (WeftHeapBand) band = g_list_model_get_item (bands, i);
      guint64 growth = band->peak > most ? measure_band (band) : 0;

      if (growth > most)
        {
          most = growth;
          g_set_object (&worst, band);
        }
    }
  if (worst == NULL)
    return FALSE;
  _weft_findings_add (
      self, "growing-band", 0.9,
      weft_heap_band_get_source (worst) != NULL
          ? _ ("If that is a leak, look for what keeps these values alive or unevaluated, such as "
               "a lazy field.")
          : _ ("If that is a leak of thunks, make the field or the container strict. From GHC 9.2 "
               "on, -finfo-table-map and +RTS -hi -l give its line."),
      _ ("The heap band %s grows steadily, from %s to %s over %llu censuses."),
      weft_heap_band_get_name (worst),
      _weft_findings_say_size (self, (double) worst->climb.first_size),
      _weft_findings_say_size (self, (double) worst->peak),
      (unsigned long long) worst->climb.n_steps + 1);
  return TRUE;
}

static const char *
advise_on_heap (guint64 n_censuses)
{
  if (n_censuses == 0)
    return _ ("If that is a leak, run with +RTS -hT -l to see what grows.");
  if (n_censuses < LEAST_CENSUSES)
    return _ ("If that is a leak, see which band grows. +RTS -i0.01 takes more censuses.");
  return _ (
      "If that is a leak, it is spread over several bands. weft convert --to heap draws them.");
}

static gboolean
find_lasting_growth (WeftFindings *self, const WeftSizes *live, const char *advice)
{
  guint peak = _weft_sizes_find_peak (live);
  guint64 growth = _weft_sizes_measure_lasting_growth (live);

  if (growth < LEAST_LIVE_GROWTH ||
      (double) growth < LEAST_SHARE * (double) _weft_sizes_get (live, peak))
    return FALSE;
  _weft_findings_add (self, "growing-heap", 0.8, advice,
                      _ ("Live data keeps growing, from %s to %s in %s."),
                      _weft_findings_say_size (self, (double) _weft_sizes_get (live, 0)),
                      _weft_findings_say_size (self, (double) _weft_sizes_get (live, peak)),
                      _weft_findings_say_time (self, (double) (_weft_sizes_get_time (live, peak) -
                                                               _weft_sizes_get_time (live, 0))));
  return TRUE;
}

static gboolean
has_risen (const WeftSizes *live, guint index)
{
  return (double) _weft_sizes_get (live, index) >
         LEAST_RISE * (double) _weft_sizes_get (live, index - 1);
}

/* By default a major collection comes when the old data has doubled. So a heap that grows evenly
 * has its last near the middle of the run or later. One that is filled at the start has not. */
static gboolean
find_rises (WeftFindings *self, const WeftSizes *live, const char *advice)
{
  double length = (double) (live->end - live->begin);
  guint last = _weft_sizes_find_peak (live);
  guint first;
  double time;

  while (last > 0 && !has_risen (live, last))
    last--;
  first = last;
  while (first > 0 && has_risen (live, first))
    first--;
  time = (double) (_weft_sizes_get_time (live, last) - _weft_sizes_get_time (live, first));
  if (last - first < LEAST_RISES || time < length / 3 ||
      _weft_sizes_get (live, last) - _weft_sizes_get (live, first) <
          2 * (guint64) LEAST_LIVE_GROWTH ||
      (double) _weft_sizes_get_time (live, last) < (double) live->begin + LEAST_REACH * length)
    return FALSE;
  _weft_findings_add (
      self, "growing-heap", 0.8, advice,
      _ ("Live data grows with each of %u major collections in a row, from %s to %s in %s."),
      last - first + 1, _weft_findings_say_size (self, (double) _weft_sizes_get (live, first)),
      _weft_findings_say_size (self, (double) _weft_sizes_get (live, last)),
      _weft_findings_say_time (self, time));
  return TRUE;
}

static gboolean
is_often_measured (const WeftSizes *live)
{
  return live->times->len >= LEAST_LATE_COLLECTIONS &&
         _weft_sizes_get_time (live, live->times->len - LEAST_LATE_COLLECTIONS) >
             live->begin + (live->end - live->begin) / 2;
}

static void
find_growing_heap (WeftFindings *self, const char *advice)
{
  const GArray *by_process = _weft_selection_get_tally (self->selection, &_weft_live_data_tally);
  g_autofree guint8 *is_selected = _weft_selection_dup_processes (self->selection);

  for (guint id = 0; id < by_process->len; id++)
    {
      const WeftRuntimeTimes *times =
          &WEFT_PROCESS (self->selection->profile->processes->pdata[id])->runtime;
      WeftSizes live = { .times = g_array_index (by_process, Live, id).times,
                         .sizes = g_array_index (by_process, Live, id).sizes,
                         .begin = MAX (times->begin, self->selection->begin),
                         .end = MIN (times->end, self->selection->end) };

      if (is_selected[id] && live.times != NULL && live.end > live.begin &&
          (is_often_measured (&live) ? find_lasting_growth (self, &live, advice)
                                     : find_rises (self, &live, advice)))
        return;
    }
}

void
_weft_find_leak (WeftFindings *self)
{
  WeftCensuses censuses = _weft_selection_sum_censuses (self->selection);

  if (censuses.count < LEAST_CENSUSES || !find_growing_band (self, censuses))
    find_growing_heap (self, advise_on_heap (censuses.count));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-growth-private.h"

/* Tells a leak from other growth by its shape in time, so that it does not matter how often the
 * size was measured. What counts is the floor: the size that it never again falls below. Neither
 * noise nor the flat parts of a staircase lower that.
 *
 * A leak may be let go of shortly before the end, so only the time for which it is held counts. */

#define N_SLICES 8
#define NEAR_PEAK 0.95
#define LEAST_HELD 0.6 /* of the run */
/* Fewer rises are phases of the program. */
#define LEAST_RISES 3
#define LEAST_LATE_RISES 2
/* These two are shares of the growth in the later half. */
#define LEAST_RISE 0.05
#define LEAST_IN_LAST_QUARTER 0.2

/* The index of the first of the greatest sizes. There must be a size. */
guint
_weft_sizes_find_peak (const WeftSizes *self)
{
  guint peak = 0;

  for (guint i = 1; i < self->sizes->len; i++)
    if (_weft_sizes_get (self, i) > _weft_sizes_get (self, peak))
      peak = i;
  return peak;
}

static double
get_age (const WeftSizes *self, guint index)
{
  return (double) _weft_sizes_get_time (self, index) - (double) self->begin;
}

/* Fills in the floor at the end of each slice of the time up to @last. */
static void
find_floors (const WeftSizes *self, guint last, guint64 floors[N_SLICES + 1])
{
  guint64 lowest = _weft_sizes_get (self, last);
  guint index = last;

  for (guint slice = N_SLICES; slice > 0; slice--)
    {
      while (index > 0 && get_age (self, index) > get_age (self, last) * slice / N_SLICES)
        {
          index--;
          lowest = MIN (lowest, _weft_sizes_get (self, index));
        }
      floors[slice] = lowest;
    }
}

static gboolean
keeps_rising (const guint64 floors[N_SLICES + 1])
{
  guint64 in_later_half = floors[N_SLICES] - floors[N_SLICES / 2];
  guint64 in_last_quarter = floors[N_SLICES] - floors[N_SLICES * 3 / 4];
  double growth = (double) in_later_half;
  guint n_rises = 0;
  guint n_late_rises = 0;

  /* In the first slice, any program fills its heap. */
  for (guint slice = 2; slice <= N_SLICES; slice++)
    if ((double) (floors[slice] - floors[slice - 1]) >= LEAST_RISE * growth)
      {
        n_rises++;
        n_late_rises += slice > N_SLICES / 2;
      }
  return n_rises >= LEAST_RISES && n_late_rises >= LEAST_LATE_RISES &&
         (double) in_last_quarter >= LEAST_IN_LAST_QUARTER * growth;
}

/* Returns by how much it grows in the later half, or 0 if it has not the shape of a leak. */
guint64
_weft_sizes_measure_lasting_growth (const WeftSizes *self)
{
  guint64 floors[N_SLICES + 1];
  guint64 early_peak = 0;
  guint64 peak;
  guint last;

  if (self->sizes->len == 0 || self->end <= self->begin)
    return 0;
  peak = _weft_sizes_get (self, _weft_sizes_find_peak (self));
  last = self->sizes->len - 1;
  while ((double) _weft_sizes_get (self, last) < NEAR_PEAK * (double) peak)
    last--;
  if (get_age (self, last) < LEAST_HELD * (double) (self->end - self->begin))
    return 0;
  find_floors (self, last, floors);
  /* What fills and empties in turn has been as large before. */
  for (guint i = 0; get_age (self, i) <= get_age (self, last) / 2; i++)
    early_peak = MAX (early_peak, _weft_sizes_get (self, i));
  return keeps_rising (floors) ? MIN (floors[N_SLICES] - floors[N_SLICES / 2], peak - early_peak)
                               : 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-noise-private.h"

/* How far two means may differ by chance. docs/comparing.md explains the method. */

/* With more degrees of freedom, Student's distribution hardly changes. */
#define MAX_DEGREES 120
#define N_BISECTIONS 40

static double
get_mean (const WeftReading *readings, guint n_readings)
{
  double sum = 0;

  for (guint i = 0; i < n_readings; i++)
    sum += readings[i].value;
  return sum / n_readings;
}

/* A count's variance is its expected value. If the sides are equal, that is @common, even on a
 * side that happened to get no samples. */
static WeftMean
summarize (const WeftReading *readings, guint n_readings, double common)
{
  WeftMean side = { .mean = get_mean (readings, n_readings) };
  double n = n_readings;

  for (const WeftReading *run = readings; run < readings + n_readings; run++)
    {
      side.sampling += (run->grain * MAX (side.mean, common) + run->error * run->error) / (n * n);
      if (n_readings > 1)
        side.spread += (run->value - side.mean) * (run->value - side.mean) / (n * (n - 1));
    }
  return side;
}

/* A single run is taken to vary like one run of the other side. */
static void
borrow_spread (WeftMean *single, const WeftMean *other, guint n_other)
{
  double ratio = other->mean > 0 ? MAX (single->mean / other->mean, 1) : 1;

  single->spread = other->spread * n_other * ratio * ratio;
}

/* Satterthwaite's formula for sides that vary alike, as those of equal programs do. */
static guint
count_degrees (double a, double b)
{
  if (a < 2 || b < 2)
    return (guint) (a + b) - 2;
  return (guint) (pow (1 / a + 1 / b, 2) / (1 / (a * a * (a - 1)) + 1 / (b * b * (b - 1))) + 1e-9);
}

/* @readings has those before, and then those after. */
WeftEstimate
_weft_estimate (const WeftReading *readings, guint n_before, guint n_after)
{
  double common = get_mean (readings, n_before + n_after);
  WeftEstimate self = { summarize (readings, n_before, common),
                        summarize (readings + n_before, n_after, common),
                        MIN (count_degrees (n_before, n_after), MAX_DEGREES) };

  if (n_before == 1)
    borrow_spread (&self.before, &self.after, n_after);
  else if (n_after == 1)
    borrow_spread (&self.after, &self.before, n_before);
  return self;
}

/* The chance that Student's t is further from 0 than @t (Abramowitz and Stegun, 26.7.3 and
 * 26.7.4). No degrees stand for the normal distribution. */
static double
get_tail (double t, guint degrees)
{
  double angle = degrees > 0 ? atan (t / sqrt (degrees)) : 0;
  double cosine = cos (angle);
  gboolean is_odd = degrees % 2 == 1;
  double term = is_odd ? cosine : 1;
  double sum = 0;

  if (degrees == 0)
    return erfc (t / G_SQRT2);
  for (guint power = is_odd; power + 2 <= degrees; power += 2)
    {
      sum += term;
      term *= cosine * cosine * (power + 1) / (power + 2);
    }
  return 1 - (is_odd ? (angle + sin (angle) * sum) / G_PI_2 : sin (angle) * sum);
}

static double
get_quantile (double risk, guint degrees)
{
  double low = 0;
  double high = G_PI_2;

  for (guint i = 0; i < N_BISECTIONS; i++)
    if (get_tail (tan ((low + high) / 2), degrees) > risk)
      low = (low + high) / 2;
    else
      high = (low + high) / 2;
  return tan (high);
}

/* Half the width of the interval around after − @factor × before, which misses the truth with a
 * chance of at most @risk. A few runs may agree by luck, so it is never less than what sampling
 * alone would give. */
double
_weft_estimate_get_margin (const WeftEstimate *self, double factor, double risk)
{
  double sampling = sqrt (self->after.sampling + factor * factor * self->before.sampling);
  double spread = sqrt (self->after.spread + factor * factor * self->before.spread);

  return fmax (sampling * get_quantile (risk, 0),
               spread > 0 ? spread * get_quantile (risk, self->degrees) : 0);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* One run's figure, and how far it would vary even if every run were the same. */
typedef struct
{
  double value;
  double grain; /* if the value is a sum of random parts, such as samples: the size of one */
  double error; /* any other standard error */
} WeftReading;

/* A side's mean, with two estimates of that mean's variance. */
typedef struct
{
  double mean;
  double sampling; /* from the readings' grains and errors */
  double spread;   /* from the differences between runs */
} WeftMean;

typedef struct
{
  WeftMean before;
  WeftMean after;
  guint degrees; /* of freedom in the spreads; 0 for single runs */
} WeftEstimate;

WeftEstimate _weft_estimate (const WeftReading *readings, guint n_before, guint n_after);
double _weft_estimate_get_margin (const WeftEstimate *self, double factor, double risk);

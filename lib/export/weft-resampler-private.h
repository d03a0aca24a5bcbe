/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

typedef struct
{
  guint64 time;
  guint64 period;
  guint track;
  guint stack;
  int cpu;
} WeftWeightedSample;

typedef gboolean (*WeftSampleFunc) (const WeftWeightedSample *sample, gpointer data,
                                    GError **error);

/* For formats whose samples have no weight. It gives back as many samples as it took, repeating
 * heavy ones and leaving out light ones, so that each stands for the mean period. The mean is
 * known only at the end, so the samples wait in a temporary file. A stored profile's samples come
 * as sums, and are taken apart. */
typedef struct
{
  GArray *recent;
  GFileIOStream *file;
  guint64 n_stored;
  guint64 n_within_sums; /* beyond the first of each */
  long double total;
  guint64 first_period;
  gboolean periods_differ;
} WeftResampler;

void _weft_resampler_init (WeftResampler *self);
void _weft_resampler_clear (WeftResampler *self);
gboolean _weft_resampler_add (WeftResampler *self, const WeftWeightedSample *sample, guint count,
                              GError **error);
guint64 _weft_resampler_count (const WeftResampler *self);
gboolean _weft_resampler_replay (WeftResampler *self, WeftSampleFunc send, gpointer data,
                                 GCancellable *cancellable, GError **error);

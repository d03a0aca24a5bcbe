/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* The sizes of something, measured at rising times within a run. */
typedef struct
{
  const GArray *times; /* of guint64 */
  const GArray *sizes; /* the same; zeros at the end may be left out */
  guint64 begin;
  guint64 end;
} WeftSizes;

guint _weft_sizes_find_peak (const WeftSizes *self);
guint64 _weft_sizes_measure_lasting_growth (const WeftSizes *self);

static inline guint64
_weft_sizes_get_time (const WeftSizes *self, guint index)
{
  return g_array_index (self->times, guint64, index);
}

static inline guint64
_weft_sizes_get (const WeftSizes *self, guint index)
{
  return g_array_index (self->sizes, guint64, index);
}

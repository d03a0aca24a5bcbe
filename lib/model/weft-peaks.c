/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-selection-private.h"
#include "weft-tally-private.h"

/* The greatest value of each counter. */

static gpointer
create (WeftProfile *profile)
{
  return _weft_array_new (sizeof (double), NULL);
}

static void
add_value (gpointer peaks, WeftCounter *counter, guint64 time, double value)
{
  double *peak = _weft_array_reach (peaks, counter->item.id);

  *peak = MAX (value, *peak);
}

const WeftTallyType _weft_peaks_tally = { .create = create,
                                          .free = (GDestroyNotify) g_array_unref,
                                          .add_value = add_value };

/**
 * weft_selection_get_peak:
 * @self: the selection
 * @counter: one of the profile's counters
 *
 * Finds a counter's greatest value in the selected time.
 *
 * Returns: the value, or 0 if there is none above that
 *
 * Since: 1.1
 */
double
weft_selection_get_peak (WeftSelection *self, WeftCounter *counter)
{
  const GArray *peaks;

  g_return_val_if_fail (_weft_selection_owns (self, COUNTER, counter), 0);

  peaks = _weft_selection_get_tally (self, &_weft_peaks_tally);
  return counter->item.id < peaks->len ? g_array_index (peaks, double, counter->item.id) : 0;
}

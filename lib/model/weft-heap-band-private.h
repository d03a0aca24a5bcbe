/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-heap-band.h"
#include "weft-selection-private.h"

/* A band's way from the first census that has it. */
typedef struct
{
  guint64 first_size;
  guint64 n_steps; /* from one census to the next */
} WeftClimb;

struct _WeftHeapBand
{
  GObject parent_instance;

  WeftCounter *counter;
  GArray *times; /* of the kept censuses, which all bands of a process share */
  GArray *sizes; /* at those; the zeros at the end are left out */
  guint64 peak;
  double growth;
  WeftClimb climb; /* up to its peak */
};

/* The sums over the heap profiles of the selected processes. */
typedef struct
{
  guint64 count;
  guint64 peak; /* of any one census */
} WeftCensuses;

WeftCensuses _weft_selection_sum_censuses (WeftSelection *self);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-durations-private.h"

/* What the syncs have waited for. */
typedef enum
{
  WEFT_HOLDUP_KERNEL, /* to run one of the runtime's kernel threads */
  WEFT_HOLDUP_THREAD, /* a green thread that went on running */
  WEFT_HOLDUP_SLEEP,  /* one that slept, and kept its capability */
  WEFT_N_HOLDUPS
} WeftHoldup;

/* The sums over the pauses of the selected processes. */
typedef struct
{
  guint64 count;
  guint64 total;
  guint64 work;         /* of the collections, as the runtime's own statistics count it */
  guint64 work_at_work; /* the part of that between its start-up and its shutdown */
  guint64 n_with_figures;
  guint64 copied;
  guint64 parallel_copied;
  guint64 balanced;
  guint64 holdups[WEFT_N_HOLDUPS];
} WeftCollections;

WeftCollections _weft_selection_sum_collections (WeftSelection *self);
double _weft_selection_sum_all_running (WeftSelection *self, gboolean *is_filtered);
const char *_weft_advise_on_holdup (WeftHoldup holdup);

static inline WeftHoldup
_weft_classify_holdup (WeftSpanFlags flags, gboolean has_waker)
{
  if (!has_waker || (flags & WEFT_SPAN_FLAGS_WAKER_PREEMPTED))
    return WEFT_HOLDUP_KERNEL;
  return flags & WEFT_SPAN_FLAGS_WAKER_ASLEEP ? WEFT_HOLDUP_SLEEP : WEFT_HOLDUP_THREAD;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-durations.h"
#include "weft-interval-private.h"

#define WEFT_MAX_LONGEST 1000

/* A tally fills one with _weft_durations_add(). A query merges those that it selects into a new
 * one, and seals that. */
struct _WeftDurations
{
  GObject parent_instance;

  char *name;
  guint64 count;
  guint64 total;
  guint64 longest;
  guint64 n_unfinished; /* which count for nothing else; only the program's own spans have any */
  GArray *values;       /* every stride-th; sorted once it is sealed */
  guint64 stride;
  GPtrArray *intervals; /* the longest */
  guint max_intervals;
  guint64 least_kept;
};

WeftDurations *_weft_durations_new (const char *name, guint max_intervals);
void _weft_durations_add (WeftDurations *self, guint64 duration, const WeftSpanFacts *span);
void _weft_durations_merge (WeftDurations *self, const WeftDurations *other);
WeftDurations *_weft_durations_seal (WeftDurations *self);

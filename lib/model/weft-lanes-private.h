/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-tally-private.h"

/* The questions that a timeline asks of a profile with WEFT_PROFILE_FLAGS_TIMELINE. The time of an
 * answer follows the number of columns, and only the logarithm of how much the profile holds. */

#define WEFT_N_SPAN_KINDS (WEFT_SPAN_KIND_UNKNOWN + 1)

/* The row of a track that has its states, which do not overlap. Its marks are in rows from 0. */
#define WEFT_STATE_ROW (-1)

typedef struct _WeftLanes WeftLanes;

/* Stretches of time of one length, side by side. */
typedef struct
{
  guint64 begin;
  double step;
  int count;
} WeftColumns;

typedef struct
{
  guint64 n_samples; /* of the profile's first choice of event */
  guint64 running_time;
  guint span_kinds; /* a bit for each */
  gboolean has_samples;
  gboolean has_states;
  gboolean has_instants; /* which are in row 0 */
  int n_mark_rows;
} WeftLaneFacts;

/* How much of a column each kind of span takes, where 1 is all. */
typedef double WeftKindShares[WEFT_N_SPAN_KINDS];

WEFT_AVAILABLE_IN_1_1
WeftLanes *weft_private_lanes_new (WeftProfile *profile);
WEFT_AVAILABLE_IN_1_1
void weft_private_lanes_free (WeftLanes *self);
WEFT_AVAILABLE_IN_1_1
const WeftLaneFacts *weft_private_lanes_get_facts (const WeftLanes *self, WeftTrack *track);
WEFT_AVAILABLE_IN_1_1
void weft_private_lanes_add_shares (const WeftLanes *self, WeftTrack *track,
                                    const WeftColumns *columns, WeftKindShares *shares);
WEFT_AVAILABLE_IN_1_1
void weft_private_lanes_add_work (const WeftLanes *self, WeftTrack *track,
                                  const WeftColumns *columns, WeftKindShares *shares);
WEFT_AVAILABLE_IN_1_1
gboolean weft_private_track_find_state_before (WeftTrack *self, WeftProfile *profile, guint64 time,
                                               WeftSpanFacts *span);
WEFT_AVAILABLE_IN_1_1
gboolean weft_private_lanes_find_span (const WeftLanes *self, WeftTrack *track, int row,
                                       guint64 time, WeftSpanFacts *span);
WEFT_AVAILABLE_IN_1_1
void weft_private_lanes_count_samples (const WeftLanes *self, WeftTrack *track, WeftEvent *event,
                                       const WeftColumns *columns, double *counts);
WEFT_AVAILABLE_IN_1_1
void weft_private_lanes_find_peaks (const WeftLanes *self, WeftCounter *counter,
                                    const WeftColumns *columns, double *peaks);

WEFT_AVAILABLE_IN_1_1
gboolean weft_private_counter_is_cumulative (WeftCounter *self);
WEFT_AVAILABLE_IN_1_1
void weft_private_lanes_find_rates (const WeftLanes *self, WeftCounter *counter,
                                    const WeftColumns *columns, double *rates);
GArray *_weft_counter_dup_curve (const WeftCounter *self, const WeftProfile *profile);
void _weft_curve_find_rates (GArray *curve, const WeftColumns *columns, double *rates);

WEFT_AVAILABLE_IN_1_1
GArray *weft_private_selection_list_longest_waits (WeftSelection *self, guint limit);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_private_profile_list_stack (WeftProfile *self, int stack);
WEFT_AVAILABLE_IN_1_1
WeftFunction *weft_private_profile_get_own_function (WeftProfile *self, const WeftSpanFacts *span);
WEFT_AVAILABLE_IN_1_1
WeftTrack *weft_private_profile_get_waker (WeftProfile *self, const WeftSpanFacts *span);

/* Whether a thread uses a processor during such a span. */
static inline gboolean
_weft_span_kind_is_work (guint kind)
{
  return kind == WEFT_SPAN_KIND_RUNNING || kind == WEFT_SPAN_KIND_GC;
}

/* Where a column begins. */
static inline guint64
_weft_columns_get_time (const WeftColumns *self, double column)
{
  return self->begin + (guint64) (MAX (column, 0) * self->step);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#define VIEWER_N_SPAN_KINDS (WEFT_SPAN_KIND_BLOCKED + 1)

/* Everything in a lane begins with its time, and is sorted by it once the lane is finished. */
typedef struct
{
  guint64 begin;
  guint64 end;
  guint32 name; /* in the model's strings */
  guint32 detail;
  guint8 kind;
  guint8 flags;
} ViewerSpan;

typedef struct
{
  guint64 time;
  guint64 period;
  guint node;
} ViewerSample;

typedef struct
{
  guint64 time;
  double value;
} ViewerValue;

/* One row of the timeline: a track, or a counter. Every query takes a time that depends at most on
 * the logarithm of how much the lane holds, or on a small fraction of it. */
typedef struct
{
  guint process;
  char *name;
  gboolean is_counter;

  WeftTrackKind kind;
  int number;
  GArray *spans;      /* which do not overlap */
  GArray *sums;       /* of each kind's time before every so many spans */
  GArray *marks;      /* the program's own spans, markers and messages */
  GArray *mark_reach; /* the latest end up to each */
  GPtrArray *samples; /* by event */

  char *unit;
  gboolean is_band;
  GArray *values;
  GArray *block_peaks;
  double peak;
} ViewerLane;

ViewerLane *viewer_lane_new (void);
void viewer_lane_free (ViewerLane *self);
GArray *viewer_lane_get_samples (ViewerLane *self, guint event);
gboolean viewer_lane_is_empty (const ViewerLane *self);
void viewer_lane_finish (ViewerLane *self);
guint viewer_count_before (GArray *array, guint64 time);
void viewer_lane_sum_spans (const ViewerLane *self, guint64 time, guint64 *times);
const ViewerSpan *viewer_lane_find_span (const ViewerLane *self, guint64 time);
gboolean viewer_lane_has_mark (const ViewerLane *self, guint64 begin, guint64 end);
const ViewerSpan *viewer_lane_find_mark (const ViewerLane *self, guint64 begin, guint64 end);
double viewer_lane_get_peak (const ViewerLane *self, guint64 begin, guint64 end);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-drawing-private.h"

typedef enum
{
  WEFT_GTK_LANE_ACTIVITY,
  WEFT_GTK_LANE_PROCESS,
  WEFT_GTK_LANE_TRACK,
  WEFT_GTK_LANE_MARKS,
  WEFT_GTK_LANE_COUNTER,
} WeftGtkLaneKind;

/* One row of a timeline. */
typedef struct
{
  WeftGtkLaneKind kind;
  gpointer item; /* a process, a track or a counter */
  int row;       /* of a track's marks, or WEFT_STATE_ROW */
} WeftGtkLane;

/* All rows of a timeline, and the index that they are drawn from. */
typedef struct
{
  WeftProfile *profile;
  WeftLanes *index;
  GArray *lanes;
  GPtrArray *workers; /* the tracks whose spans add up to the activity */
  guint span_kinds;   /* a bit for each */
  gboolean has_samples;
} WeftGtkLaneList;

void _weft_gtk_lane_list_init (WeftGtkLaneList *self, WeftProfile *profile);
void _weft_gtk_lane_list_clear (WeftGtkLaneList *self);
char *_weft_gtk_lane_dup_name (const WeftGtkLaneList *list, const WeftGtkLane *lane);

/* The part of the lanes that can be seen. */
typedef struct
{
  const WeftGtkLaneList *list;
  WeftEvent *event; /* may be NULL */
  WeftColumns columns;
} WeftGtkCanvas;

WeftKindShares *_weft_gtk_canvas_dup_work (const WeftGtkCanvas *self);
double *_weft_gtk_canvas_dup_values (const WeftGtkCanvas *self, WeftCounter *counter);
char *_weft_gtk_format_counter (WeftCounter *counter, double value);
void _weft_gtk_canvas_paint (const WeftGtkCanvas *self, WeftGtkPainter *painter,
                             const WeftGtkLane *lane, int height);

gboolean _weft_gtk_canvas_find_span (const WeftGtkCanvas *self, const WeftGtkLane *lane, double x,
                                     WeftSpanFacts *span);
char *_weft_gtk_canvas_describe (const WeftGtkCanvas *self, const WeftGtkLane *lane, double x);
char *_weft_gtk_describe_span (WeftProfile *profile, const WeftSpanFacts *span);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-lanes-private.h"
#include "weft-gtk-timeline.h"
#include "weft-gtk-view-private.h"

struct _WeftGtkTimeline
{
  WeftGtkView parent_instance;

  GtkWidget *area;
  GtkBox *legend;
  GtkBox *controls;
  GtkAdjustment *time; /* nanoseconds from the profile's begin */
  GtkAdjustment *scroll;
  const WeftGtkLaneList *list; /* NULL until it is made */
  WeftGtkState *state;         /* whose "revealed" is heard */
  gboolean lacks_times;        /* the profile keeps none, and so there is no list */
  gboolean is_new_recording;
  gboolean had_green_threads;
  struct
  {
    WeftTrack *track; /* may be NULL */
    guint64 begin;
    guint64 end;
  } revealed;
  double pointer_x;
  gboolean is_dragging;
};

/* Where the parts of the picture are. The ruler and the activity do not scroll. */
typedef struct
{
  int label_width;
  int lane_height;
  int ruler_height;
  int lanes_top;
} WeftGtkTimelineLayout;

WeftGtkTimelineLayout _weft_gtk_timeline_get_layout (WeftGtkTimeline *self);
WeftGtkCanvas _weft_gtk_timeline_get_canvas (WeftGtkTimeline *self);
const WeftGtkLane *_weft_gtk_timeline_find_lane (WeftGtkTimeline *self, double y);
void _weft_gtk_timeline_zoom (WeftGtkTimeline *self, double factor, double anchor);
void _weft_gtk_timeline_scroll_to_lane (WeftGtkTimeline *self, guint index);
void _weft_gtk_timeline_add_control (WeftGtkTimeline *self, GtkWidget *control);
int _weft_gtk_timeline_get_wanted_height (WeftGtkTimeline *self);
void _weft_gtk_timeline_draw (GtkDrawingArea *area, cairo_t *cr, int width, int height,
                              gpointer self);
void _weft_gtk_timeline_add_controllers (WeftGtkTimeline *self);

static inline const WeftGtkLane *
_weft_gtk_timeline_get_lane (WeftGtkTimeline *self, guint index)
{
  return &g_array_index (self->list->lanes, WeftGtkLane, index);
}

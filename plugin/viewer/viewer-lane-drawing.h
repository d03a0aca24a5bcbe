/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-style.h"

/* Where a lane is drawn, and the times that its edges stand for. */
typedef struct
{
  GtkWidget *widget;
  ViewerModel *model;
  PangoLayout *layout;
  guint event;
  guint64 begin;
  double time_per_pixel;
  int width;
  int height;
} ViewerCanvas;

guint64 viewer_canvas_get_time (const ViewerCanvas *self, double x);
double viewer_canvas_get_x (const ViewerCanvas *self, guint64 time);
void viewer_canvas_draw_lane (const ViewerCanvas *self, cairo_t *cr, const ViewerLane *lane);
char *viewer_canvas_describe (const ViewerCanvas *self, const ViewerLane *lane, int x);

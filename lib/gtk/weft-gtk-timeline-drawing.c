/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-gtk-timeline-private.h"

/* The timeline's picture around its lanes: the ruler, the names and the selection. */

#define HEADING_INDENT 10
#define NAME_INDENT 18
#define MARKS_INDENT 28
#define LANE_MARGIN 2

typedef struct
{
  WeftGtkTimeline *timeline;
  WeftGtkPainter painter;
  WeftGtkTimelineLayout layout;
  WeftGtkCanvas canvas;
  WeftSelection *selection;
  int width;
} Drawing;

static void
draw_heading (Drawing *self, const WeftGtkLane *lane, int height)
{
  WeftGtkPainter *painter = &self->painter;
  g_autofree char *name = _weft_gtk_lane_dup_name (self->canvas.list, lane);

  _weft_gtk_paint_box (painter, _weft_gtk_mix (painter->palette.paper, painter->palette.ink, 0.05),
                       0, 0, self->width, height);
  _weft_gtk_painter_set_bold (painter, TRUE);
  _weft_gtk_paint_text (painter, painter->palette.ink, name, HEADING_INDENT, 0,
                        self->width - HEADING_INDENT, height);
  _weft_gtk_painter_set_bold (painter, FALSE);
}

/* A frame around the place that was last jumped to. */
static void
draw_revealed (Drawing *self, int height)
{
  double left = floor (_weft_gtk_get_x (&self->canvas.columns, self->timeline->revealed.begin));
  double right = ceil (_weft_gtk_get_x (&self->canvas.columns, self->timeline->revealed.end));

  for (int inset = 0; inset < 2; inset++)
    _weft_gtk_paint_outline (&self->painter, self->painter.palette.ink, left - 1 + inset, inset,
                             right - left + 2 - 2 * inset, height - 2 * inset);
}

static void
draw_lane (Drawing *self, const WeftGtkLane *lane, int height)
{
  WeftGtkPainter *painter = &self->painter;
  g_autofree char *name = _weft_gtk_lane_dup_name (self->canvas.list, lane);
  gboolean is_marks = lane->kind == WEFT_GTK_LANE_MARKS;
  int indent = lane->kind == WEFT_GTK_LANE_ACTIVITY ? HEADING_INDENT
               : is_marks                           ? MARKS_INDENT
                                                    : NAME_INDENT;

  if (WEFT_IS_TRACK (lane->item) && !weft_selection_has_all_tracks (self->selection) &&
      weft_selection_has_track (self->selection, lane->item))
    _weft_gtk_paint_box (painter, _weft_gtk_fade (painter->palette.accent, 0.25), 0, 0, self->width,
                         height);
  _weft_gtk_paint_text (
      painter, is_marks ? _weft_gtk_palette_get_dim_ink (&painter->palette) : painter->palette.ink,
      name, indent, 0, self->layout.label_width - indent - 2 * LANE_MARGIN, height);
  _weft_gtk_painter_clip (painter, self->layout.label_width, LANE_MARGIN,
                          self->canvas.columns.count, height - 2 * LANE_MARGIN);
  _weft_gtk_canvas_paint (&self->canvas, painter, lane, height - 2 * LANE_MARGIN);
  if (lane->item != NULL && lane->item == self->timeline->revealed.track)
    draw_revealed (self, height - 2 * LANE_MARGIN);
  cairo_restore (painter->cr);
}

static void
draw_row (Drawing *self, const WeftGtkLane *lane, int top, int height)
{
  _weft_gtk_painter_clip (&self->painter, 0, top, self->width, height);
  if (lane->kind == WEFT_GTK_LANE_PROCESS)
    draw_heading (self, lane, height);
  else
    draw_lane (self, lane, height);
  cairo_restore (self->painter.cr);
}

static void
draw_lanes (Drawing *self, double scrolled, int height)
{
  const GArray *lanes = self->canvas.list->lanes;
  int lane_height = self->layout.lane_height;
  guint index = (guint) (scrolled / lane_height);

  _weft_gtk_painter_clip (&self->painter, 0, self->layout.lanes_top, self->width, height);
  for (int top = -(int) fmod (scrolled, lane_height); top < height && index < lanes->len;
       top += lane_height)
    draw_row (self, &g_array_index (lanes, WeftGtkLane, index++), top, lane_height);
  cairo_restore (self->painter.cr);
}

/* What lies outside it is veiled. */
static void
draw_range (Drawing *self, int height)
{
  WeftGtkPainter *painter = &self->painter;
  const WeftColumns *columns = &self->canvas.columns;
  GdkRGBA veil = _weft_gtk_fade (painter->palette.paper, 0.6);
  int top = self->layout.ruler_height;
  guint64 begin;
  guint64 end;
  double left;
  double right;

  if (!weft_selection_get_time_range (self->selection, &begin, &end))
    return;
  left = floor (_weft_gtk_get_x (columns, begin));
  right = floor (_weft_gtk_get_x (columns, end));
  _weft_gtk_painter_clip (painter, self->layout.label_width, 0, columns->count, height);
  _weft_gtk_paint_box (painter, veil, 0, top, left, height);
  _weft_gtk_paint_box (painter, veil, right, top, columns->count - right, height);
  _weft_gtk_paint_box (painter, _weft_gtk_fade (painter->palette.accent, 0.2), left, 0,
                       right - left, top);
  _weft_gtk_paint_box (painter, painter->palette.accent, left, 0, 1, height);
  _weft_gtk_paint_box (painter, painter->palette.accent, right, 0, 1, height);
  cairo_restore (painter->cr);
}

static void
draw_header (Drawing *self, int height)
{
  WeftGtkPainter *painter = &self->painter;
  const WeftGtkTimelineLayout *layout = &self->layout;

  _weft_gtk_painter_clip (painter, layout->label_width, 0, self->canvas.columns.count, height);
  _weft_gtk_paint_ruler (painter, &self->canvas.columns,
                         weft_profile_get_origin (self->canvas.list->profile), 0,
                         layout->ruler_height, height);
  cairo_restore (painter->cr);
  if (layout->lanes_top > layout->ruler_height)
    draw_row (self, &(WeftGtkLane){ WEFT_GTK_LANE_ACTIVITY }, layout->ruler_height,
              layout->lanes_top - layout->ruler_height);
  _weft_gtk_paint_box (painter, _weft_gtk_palette_get_line (&painter->palette), 0,
                       layout->lanes_top - 1, self->width, 1);
}

void
_weft_gtk_timeline_draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  WeftGtkTimeline *timeline = data;
  Drawing self;

  if (timeline->lacks_times)
    {
      g_auto (WeftGtkPainter) painter = _weft_gtk_painter_for (area, cr);

      pango_layout_set_alignment (painter.layout, PANGO_ALIGN_CENTER);
      _weft_gtk_paint_text (&painter, _weft_gtk_palette_get_dim_ink (&painter.palette),
                            _ ("The profile was loaded without its timeline"), 0, 0, width, height);
    }
  if (timeline->list == NULL)
    return;
  self = (Drawing){ .timeline = timeline,
                    .painter = _weft_gtk_painter_for (area, cr),
                    .layout = _weft_gtk_timeline_get_layout (timeline),
                    .canvas = _weft_gtk_timeline_get_canvas (timeline),
                    .selection = _weft_gtk_get_selection (timeline),
                    .width = width };
  draw_header (&self, height);
  draw_lanes (&self, gtk_adjustment_get_value (timeline->scroll), height - self.layout.lanes_top);
  draw_range (&self, height);
  _weft_gtk_painter_clear (&self.painter);
}

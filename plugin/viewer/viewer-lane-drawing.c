/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "viewer-lane-drawing.h"

/* A lane is asked once for each column of pixels, so drawing takes as long for a million spans as
 * for a thousand. */

#define MARK_HEIGHT 4
#define SAMPLE_HEIGHT 5
#define LEAST_LABEL_WIDTH 36
#define N_SHADES 6

/* Joins neighbouring columns of one colour and height, which cairo then fills much faster. */
typedef struct
{
  int start;
  int top;
  int bottom;
} Run;

guint64
viewer_canvas_get_time (const ViewerCanvas *self, double x)
{
  return self->begin + (guint64) (MAX (x, 0) * self->time_per_pixel);
}

/* It stays near the canvas, since cairo's coordinates are small. */
double
viewer_canvas_get_x (const ViewerCanvas *self, guint64 time)
{
  return CLAMP ((double) (gint64) (time - self->begin) / self->time_per_pixel, -2, self->width + 2);
}

static void
extend (cairo_t *cr, Run *run, int x, int top, int bottom)
{
  if (top == run->top && bottom == run->bottom)
    return;
  if (run->bottom > run->top)
    cairo_rectangle (cr, run->start, run->top, x - run->start, run->bottom - run->top);
  *run = (Run){ x, top, bottom };
}

static void
fill (cairo_t *cr, Run *run, int x, GdkRGBA colour)
{
  extend (cr, run, x, -1, -1);
  viewer_set_colour (cr, colour);
  cairo_fill (cr);
}

/* Each column is shared out among the kinds, by their time in it. */
static void
draw_mixture (const ViewerCanvas *self, cairo_t *cr, const ViewerLane *lane, int top, int bottom)
{
  g_autofree guint64 (*sums)[VIEWER_N_SPAN_KINDS] = g_malloc_n (self->width + 1, sizeof *sums);
  g_autofree double *levels = g_new0 (double, self->width);

  for (int x = 0; x <= self->width; x++)
    viewer_lane_sum_spans (lane, viewer_canvas_get_time (self, x), sums[x]);
  for (guint kind = 0; kind < VIEWER_N_SPAN_KINDS; kind++)
    {
      Run run = { 0 };

      for (int x = 0; x < self->width; x++)
        {
          int base = bottom - (int) lround (levels[x]);

          levels[x] +=
              (double) (sums[x + 1][kind] - sums[x][kind]) / self->time_per_pixel * (bottom - top);
          extend (cr, &run, x, MAX (top, bottom - (int) lround (levels[x])), base);
        }
      fill (cr, &run, self->width, viewer_get_span_colour (kind));
    }
}

static void
draw_each_span (const ViewerCanvas *self, cairo_t *cr, const ViewerSpan *span,
                const ViewerSpan *end, int top, int bottom)
{
  for (; span < end; span++)
    {
      double left = floor (viewer_canvas_get_x (self, span->begin));
      double width = floor (viewer_canvas_get_x (self, span->end)) - left;
      GdkRGBA colour = viewer_get_span_colour (span->kind);
      gboolean is_light = 0.3 * colour.red + 0.6 * colour.green + 0.1 * colour.blue > 0.48;

      viewer_set_colour (cr, colour);
      cairo_rectangle (cr, left, top, MAX (width - (width > 3), 1), bottom - top);
      cairo_fill (cr);
      if (width < LEAST_LABEL_WIDTH || span->kind == WEFT_SPAN_KIND_BLOCKED)
        continue;
      cairo_set_source_rgb (cr, !is_light, !is_light, !is_light);
      viewer_draw_text (cr, self->layout, viewer_model_get_string (self->model, span->name),
                        MAX (left, 0) + 4, top, width - 8, bottom - top);
    }
}

static void
draw_spans (const ViewerCanvas *self, cairo_t *cr, const ViewerLane *lane, int top, int bottom)
{
  const ViewerSpan *spans = (const ViewerSpan *) (gpointer) lane->spans->data;
  guint first = MAX (viewer_count_before (lane->spans, self->begin), 1) - 1;
  guint end = viewer_count_before (lane->spans, viewer_canvas_get_time (self, self->width));

  if (end - first > (guint) self->width / 3)
    draw_mixture (self, cr, lane, top, bottom);
  else
    draw_each_span (self, cr, spans + first, spans + end, top, bottom);
}

static void
draw_marks (const ViewerCanvas *self, cairo_t *cr, const ViewerLane *lane)
{
  Run run = { 0 };

  for (int x = 0; x < self->width; x++)
    extend (cr, &run, x, 0,
            viewer_lane_has_mark (lane, viewer_canvas_get_time (self, x - 1),
                                  viewer_canvas_get_time (self, x + 2))
                ? MARK_HEIGHT
                : 0);
  fill (cr, &run, self->width, viewer_get_span_colour (WEFT_SPAN_KIND_USER));
}

/* Bars where there is room for them, and else shades. Both are relative to the fullest column. */
static void
draw_samples (const ViewerCanvas *self, cairo_t *cr, GArray *samples, int top, int bottom)
{
  g_autofree guint *counts = g_new (guint, self->width + 1);
  guint most = 1;

  for (int x = 0; x <= self->width; x++)
    counts[x] = viewer_count_before (samples, viewer_canvas_get_time (self, x));
  for (int x = 0; x < self->width; x++)
    {
      counts[x] = counts[x + 1] - counts[x];
      most = MAX (most, counts[x]);
    }
  for (int shade = bottom - top > SAMPLE_HEIGHT ? N_SHADES : 1; shade <= N_SHADES; shade++)
    {
      Run run = { 0 };

      for (int x = 0; x < self->width; x++)
        {
          double share = (double) counts[x] / most;

          if (bottom - top > SAMPLE_HEIGHT)
            extend (cr, &run, x, bottom - (int) ceil (share * (bottom - top)), bottom);
          else
            extend (cr, &run, x, (int) ceil (share * N_SHADES) == shade ? top : bottom, bottom);
        }
      fill (cr, &run, self->width,
            viewer_get_colour (self->widget, "accent_bg_color", 0.2 + 0.7 * shade / N_SHADES));
    }
}

static void
draw_counter (const ViewerCanvas *self, cairo_t *cr, const ViewerLane *lane)
{
  g_autofree char *peak = viewer_format_value (lane, lane->peak);
  g_autofree char *label = g_strdup_printf (_ ("up to %s"), peak);
  Run run = { 0 };

  for (int x = 0; x < self->width && lane->peak > 0; x++)
    {
      double share = viewer_lane_get_peak (lane, viewer_canvas_get_time (self, x),
                                           viewer_canvas_get_time (self, x + 1) + 1) /
                     lane->peak;

      extend (cr, &run, x, self->height - (int) ceil (share * self->height), self->height);
    }
  fill (cr, &run, self->width, viewer_get_colour (self->widget, "accent_bg_color", 0.3));
  viewer_set_colour (cr, viewer_get_colour (self->widget, "view_fg_color", 0.75));
  viewer_draw_text (cr, self->layout, label, 4, 0, self->width, self->height);
}

/* With the lane's corner at the origin. */
void
viewer_canvas_draw_lane (const ViewerCanvas *self, cairo_t *cr, const ViewerLane *lane)
{
  GArray *samples = self->event < lane->samples->len ? lane->samples->pdata[self->event] : NULL;
  gboolean has_samples = samples != NULL && samples->len > 0;
  int top = lane->marks->len > 0 ? MARK_HEIGHT + 1 : 0;

  if (lane->is_counter)
    draw_counter (self, cr, lane);
  if (lane->marks->len > 0)
    draw_marks (self, cr, lane);
  if (lane->spans->len > 0)
    draw_spans (self, cr, lane, top, self->height - (has_samples ? SAMPLE_HEIGHT : 0));
  if (has_samples)
    draw_samples (self, cr, samples, lane->spans->len > 0 ? self->height - SAMPLE_HEIGHT + 1 : top,
                  self->height);
}

static void
describe_span (const ViewerCanvas *self, const ViewerSpan *span, GString *text)
{
  const char *detail = viewer_model_get_string (self->model, span->detail);
  g_autofree char *duration = viewer_format_duration (span->end - span->begin);

  g_string_append_printf (text, "\n%.500s", viewer_model_get_string (self->model, span->name));
  if (span->end > span->begin)
    g_string_append_printf (
        text, span->flags & WEFT_SPAN_FLAGS_UNFINISHED ? _ (": %s, with no end recorded") : ": %s",
        duration);
  if (detail[0] != '\0')
    g_string_append_printf (g_string_append_c (text, '\n'),
                            span->kind == WEFT_SPAN_KIND_GC_SYNC ? _ ("Held up by %s") : "%s",
                            detail);
}

static void
describe_mixture (const ViewerLane *lane, guint64 begin, guint64 end, GString *text)
{
  guint64 before[VIEWER_N_SPAN_KINDS];
  guint64 after[VIEWER_N_SPAN_KINDS];

  viewer_lane_sum_spans (lane, begin, before);
  viewer_lane_sum_spans (lane, end, after);
  for (guint kind = 0; kind < VIEWER_N_SPAN_KINDS; kind++)
    {
      g_autofree char *share = viewer_format_share (after[kind] - before[kind], end - begin);

      if (after[kind] > before[kind])
        g_string_append_printf (text, "\n%s: %s", viewer_get_span_title (kind), share);
    }
}

/* What is at a column, as plain text. */
char *
viewer_canvas_describe (const ViewerCanvas *self, const ViewerLane *lane, int x)
{
  guint64 begin = viewer_canvas_get_time (self, x);
  guint64 end = MAX (viewer_canvas_get_time (self, x + 1), begin + 1);
  const ViewerSpan *span = viewer_lane_find_span (lane, begin);
  const ViewerSpan *mark = viewer_lane_find_mark (lane, viewer_canvas_get_time (self, x - 3),
                                                  viewer_canvas_get_time (self, x + 4));
  g_autofree char *name = viewer_name_lane (lane);
  g_autofree char *time = viewer_format_time (begin - self->model->origin, self->time_per_pixel);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("%s at %s"), name, time);
  if (lane->is_counter)
    {
      g_autofree char *value = viewer_format_value (lane, viewer_lane_get_peak (lane, begin, end));

      g_string_append_printf (text, "\n%s", value);
    }
  if (span != NULL && span->end >= end)
    describe_span (self, span, text);
  else
    describe_mixture (lane, begin, end, text);
  if (mark != NULL)
    describe_span (self, mark, text);
  return g_utf8_make_valid (text->str, -1);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-gtk-lanes-private.h"
#include "weft-gtk-text-private.h"

/* A lane is asked once for each column of pixels, so drawing takes as long for a million spans as
 * for a thousand. */

#define SAMPLE_STRIP 5
#define LEAST_LABEL_WIDTH 52
#define LABEL_PADDING 4
/* Whatever happened gets this many pixels of its column, however short it was. */
#define LEAST_HEIGHT 2

/* From the bottom. */
static const WeftSpanKind stacking[WEFT_N_SPAN_KINDS] = {
  WEFT_SPAN_KIND_RUNNING,  WEFT_SPAN_KIND_GC,        WEFT_SPAN_KIND_GC_SYNC,
  WEFT_SPAN_KIND_GC_PAUSE, WEFT_SPAN_KIND_USER,      WEFT_SPAN_KIND_STOPPED_FOR_GC,
  WEFT_SPAN_KIND_RUNNABLE, WEFT_SPAN_KIND_PREEMPTED, WEFT_SPAN_KIND_BLOCKED,
  WEFT_SPAN_KIND_UNKNOWN,
};

/* The largest share gives up what the small ones get too much. */
static void
share_out (const double *shares, double scale, int height, int *heights)
{
  guint largest = 0;
  int sum = 0;

  for (guint kind = 0; kind < WEFT_N_SPAN_KINDS; kind++)
    {
      heights[kind] = shares[kind] > 0 ? MAX ((int) (shares[kind] * scale + 0.5), LEAST_HEIGHT) : 0;
      sum += heights[kind];
      largest = shares[kind] > shares[largest] ? kind : largest;
    }
  if (sum > height)
    heights[largest] = MAX (heights[largest] - (sum - height), 1);
}

/* A column is full where its shares add up to @full. */
static void
paint_shares (WeftGtkPainter *painter, WeftKindShares *shares, double full, int width, int height)
{
  WeftGtkRaster raster = _weft_gtk_raster_new (width, height);
  guint32 colours[WEFT_N_SPAN_KINDS];

  for (guint kind = 0; kind < WEFT_N_SPAN_KINDS; kind++)
    colours[kind] = _weft_gtk_pack_colour (_weft_gtk_palette_get_span (&painter->palette, kind));
  for (int x = 0; x < width; x++)
    {
      int heights[WEFT_N_SPAN_KINDS];
      int bottom = height;

      share_out (shares[x], height / full, height, heights);
      for (guint i = 0; i < WEFT_N_SPAN_KINDS; bottom -= heights[stacking[i++]])
        _weft_gtk_raster_fill (&raster, x, bottom - heights[stacking[i]], bottom,
                               colours[stacking[i]]);
    }
  _weft_gtk_raster_paint_and_clear (&raster, painter, 0, 0);
}

static double
find_most (const double *values, int count)
{
  double most = 0;

  for (int x = 0; x < count; x++)
    most = isfinite (values[x]) ? MAX (most, values[x]) : most;
  return most;
}

/* Relative to the highest, which it returns. */
static double
paint_bars (WeftGtkPainter *painter, const double *values, GdkRGBA fill, int width, int top,
            int height)
{
  WeftGtkRaster raster = _weft_gtk_raster_new (width, height);
  guint32 colour = _weft_gtk_pack_colour (fill);
  double most = find_most (values, width);

  for (int x = 0; x < width; x++)
    if (values[x] > 0 && values[x] <= most)
      _weft_gtk_raster_fill (&raster, x, height - (int) ceil (values[x] / most * height), height,
                             colour);
  _weft_gtk_raster_paint_and_clear (&raster, painter, 0, top);
  return most;
}

static void
paint_samples (const WeftGtkCanvas *self, WeftGtkPainter *painter, WeftTrack *track, int top,
               int height)
{
  g_autofree double *counts = g_new0 (double, self->columns.count);

  if (self->event == NULL)
    return;
  weft_private_lanes_count_samples (self->list->index, track, self->event, &self->columns, counts);
  paint_bars (painter, counts, _weft_gtk_palette_get_samples (&painter->palette),
              self->columns.count, top, height);
}

/* The colour already says that a thread is blocked, so the label says where or on what. */
static const char *
get_label (WeftProfile *profile, const WeftSpanFacts *span)
{
  WeftFunction *function;

  if (span->kind != WEFT_SPAN_KIND_BLOCKED)
    return span->name;
  function = weft_private_profile_get_own_function (profile, span);
  if (function != NULL)
    return weft_item_get_name (WEFT_ITEM (function));
  return span->detail[0] != '\0' ? span->detail : span->name;
}

static void
paint_label (const WeftGtkCanvas *self, WeftGtkPainter *painter, const WeftSpanFacts *span,
             int height)
{
  GdkRGBA ground = _weft_gtk_palette_get_span (&painter->palette, span->kind);
  double left = MAX (floor (_weft_gtk_get_x (&self->columns, span->begin)), 0);
  double right = MIN (floor (_weft_gtk_get_x (&self->columns, span->end)), self->columns.count);

  if (right - left >= LEAST_LABEL_WIDTH)
    _weft_gtk_paint_text (painter, _weft_gtk_get_ink_on (ground),
                          get_label (self->list->profile, span), left + LABEL_PADDING, 0,
                          right - left - 2 * LABEL_PADDING, height);
}

/* Steps through the spans of a row that can be seen, and skips those that begin within @stride
 * pixels. @span begins as zeros. */
static gboolean
find_next (const WeftGtkCanvas *self, const WeftGtkLane *lane, int stride, int *x,
           WeftSpanFacts *span)
{
  guint64 time = _weft_columns_get_time (&self->columns, *x);

  if (*x >= self->columns.count ||
      !weft_private_lanes_find_span (self->list->index, lane->item, lane->row,
                                     span->track != NULL ? MAX (time, span->end + 1) : time, span))
    return FALSE;
  *x = MAX (*x + stride, (int) _weft_gtk_get_x (&self->columns, span->end));
  return _weft_gtk_get_x (&self->columns, span->begin) < self->columns.count;
}

static void
paint_states (const WeftGtkCanvas *self, WeftGtkPainter *painter, const WeftGtkLane *lane,
              int height)
{
  g_autofree WeftKindShares *shares = g_new0 (WeftKindShares, self->columns.count);
  WeftSpanFacts span = { 0 };

  weft_private_lanes_add_shares (self->list->index, lane->item, &self->columns, shares);
  paint_shares (painter, shares, 1, self->columns.count, height);
  for (int x = 0; find_next (self, lane, LEAST_LABEL_WIDTH / 2, &x, &span);)
    paint_label (self, painter, &span, height);
}

static void
paint_track (const WeftGtkCanvas *self, WeftGtkPainter *painter, const WeftGtkLane *lane,
             int height)
{
  const WeftLaneFacts *facts = weft_private_lanes_get_facts (self->list->index, lane->item);
  int top = facts->has_states ? height - SAMPLE_STRIP + 1 : 0;

  if (facts->has_states)
    paint_states (self, painter, lane, height - (facts->has_samples ? SAMPLE_STRIP : 0));
  if (facts->has_samples)
    paint_samples (self, painter, lane->item, top, height - top);
}

static void
paint_marks (const WeftGtkCanvas *self, WeftGtkPainter *painter, const WeftGtkLane *lane,
             int height)
{
  WeftGtkRaster raster = _weft_gtk_raster_new (self->columns.count, height);
  guint32 colour =
      _weft_gtk_pack_colour (_weft_gtk_palette_get_span (&painter->palette, WEFT_SPAN_KIND_USER));
  WeftSpanFacts span = { 0 };

  for (int x = 0; find_next (self, lane, 1, &x, &span);)
    {
      int left = (int) MAX (_weft_gtk_get_x (&self->columns, span.begin), 0);
      int right = (int) _weft_gtk_get_x (&self->columns, span.end);
      int inset = span.end == span.begin ? height / 4 : 0;

      /* A gap tells wide neighbours apart. */
      right = MAX (right - (right - left > 3), left + 1);
      for (int column = left; column < MIN (right, raster.width); column++)
        _weft_gtk_raster_fill (&raster, column, inset, height - inset, colour);
    }
  _weft_gtk_raster_paint_and_clear (&raster, painter, 0, 0);
  span = (WeftSpanFacts){ 0 };
  for (int x = 0; find_next (self, lane, LEAST_LABEL_WIDTH / 2, &x, &span);)
    paint_label (self, painter, &span, height);
}

/* A counter that only grows is shown by its slope. */
double *
_weft_gtk_canvas_dup_values (const WeftGtkCanvas *self, WeftCounter *counter)
{
  double *values = g_new0 (double, self->columns.count);

  if (weft_private_counter_is_cumulative (counter))
    weft_private_lanes_find_rates (self->list->index, counter, &self->columns, values);
  else
    weft_private_lanes_find_peaks (self->list->index, counter, &self->columns, values);
  return values;
}

/* For one of those values. */
char *
_weft_gtk_format_counter (WeftCounter *counter, double value)
{
  return weft_private_counter_is_cumulative (counter)
             ? _weft_gtk_format_rate (weft_counter_get_unit (counter), value)
             : _weft_gtk_format_amount (weft_counter_get_unit (counter), value);
}

static void
paint_counter (const WeftGtkCanvas *self, WeftGtkPainter *painter, WeftCounter *counter, int height)
{
  g_autofree double *values = _weft_gtk_canvas_dup_values (self, counter);
  g_autofree char *most = _weft_gtk_format_counter (
      counter, paint_bars (painter, values, _weft_gtk_fade (painter->palette.accent, 0.4),
                           self->columns.count, 0, height));
  g_autofree char *label = g_strdup_printf (_ ("up to %s"), most);

  _weft_gtk_paint_text (painter, painter->palette.ink, label, LABEL_PADDING, 0,
                        self->columns.count - LABEL_PADDING, height);
}

/* For each column, how many threads were at each kind of work. */
WeftKindShares *
_weft_gtk_canvas_dup_work (const WeftGtkCanvas *self)
{
  WeftKindShares *shares = g_new0 (WeftKindShares, self->columns.count);

  for (guint i = 0; i < self->list->workers->len; i++)
    weft_private_lanes_add_work (self->list->index, self->list->workers->pdata[i], &self->columns,
                                 shares);
  for (int x = 0; x < self->columns.count; x++)
    for (guint kind = 0; kind < WEFT_N_SPAN_KINDS; kind++)
      shares[x][kind] *= _weft_span_kind_is_work (kind);
  return shares;
}

/* Its height is a whole number of threads. */
static void
paint_activity (const WeftGtkCanvas *self, WeftGtkPainter *painter, int height)
{
  g_autofree WeftKindShares *shares = _weft_gtk_canvas_dup_work (self);
  double most = 1;

  for (int x = 0; x < self->columns.count; x++)
    most =
        MAX (most, ceil (shares[x][WEFT_SPAN_KIND_RUNNING] + shares[x][WEFT_SPAN_KIND_GC] - 0.01));
  paint_shares (painter, shares, most, self->columns.count, height);
  for (int level = 1; level < most && most * 4 <= height; level++)
    _weft_gtk_paint_box (painter, _weft_gtk_fade (painter->palette.paper, 0.5), 0,
                         round (height * level / most), self->columns.count, 1);
}

/* With the lane's corner at the origin. */
void
_weft_gtk_canvas_paint (const WeftGtkCanvas *self, WeftGtkPainter *painter, const WeftGtkLane *lane,
                        int height)
{
  if (lane->kind == WEFT_GTK_LANE_TRACK)
    paint_track (self, painter, lane, height);
  else if (lane->kind == WEFT_GTK_LANE_MARKS)
    paint_marks (self, painter, lane, height);
  else if (lane->kind == WEFT_GTK_LANE_COUNTER)
    paint_counter (self, painter, lane->item, height);
  else if (lane->kind == WEFT_GTK_LANE_ACTIVITY && self->list->workers->len > 0)
    paint_activity (self, painter, height);
  else if (lane->kind == WEFT_GTK_LANE_ACTIVITY)
    paint_samples (self, painter, NULL, 0, height);
}

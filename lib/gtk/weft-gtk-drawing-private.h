/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-palette-private.h"
#include "weft-lanes-private.h"

/* What one drawing of an area paints with. */
typedef struct
{
  cairo_t *cr;
  PangoLayout *layout;
  WeftGtkPalette palette;
} WeftGtkPainter;

WeftGtkPainter _weft_gtk_painter_for (gpointer widget, cairo_t *cr);
void _weft_gtk_painter_clear (WeftGtkPainter *self);
void _weft_gtk_paint_box (WeftGtkPainter *self, GdkRGBA colour, double x, double y, double width,
                          double height);
void _weft_gtk_paint_outline (WeftGtkPainter *self, GdkRGBA colour, double x, double y,
                              double width, double height);
void _weft_gtk_paint_text (WeftGtkPainter *self, GdkRGBA colour, const char *text, double x,
                           double y, double width, double height);
int _weft_gtk_measure_text (WeftGtkPainter *self, const char *text);
void _weft_gtk_painter_set_bold (WeftGtkPainter *self, gboolean is_bold);
void _weft_gtk_painter_clip (WeftGtkPainter *self, double x, double y, double width, double height);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftGtkPainter, _weft_gtk_painter_clear)

double _weft_gtk_get_x (const WeftColumns *columns, guint64 time);
void _weft_gtk_paint_ruler (WeftGtkPainter *self, const WeftColumns *columns, guint64 origin,
                            int label_top, int label_height, int height);

/* A picture that is filled column by column. Cairo is slow with thousands of thin rectangles. */
typedef struct
{
  cairo_surface_t *surface;
  guint32 *pixels;
  int width;
  int height;
} WeftGtkRaster;

WeftGtkRaster _weft_gtk_raster_new (int width, int height);
guint32 _weft_gtk_pack_colour (GdkRGBA colour);
void _weft_gtk_raster_paint_and_clear (WeftGtkRaster *self, WeftGtkPainter *painter, int x, int y);

void _weft_gtk_raster_fill_box (WeftGtkRaster *self, const GdkRectangle *box, guint32 colour);

static inline void
_weft_gtk_raster_fill (WeftGtkRaster *self, int x, int top, int bottom, guint32 colour)
{
  for (int y = MAX (top, 0); y < MIN (bottom, self->height); y++)
    self->pixels[y * self->width + x] = colour;
}

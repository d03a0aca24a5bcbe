/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-gtk-drawing-private.h"
#include "weft-gtk-text-private.h"

#define LEAST_TICK_DISTANCE 100
#define TICK_LABEL_GAP 5
/* No letter is narrower. */
#define LEAST_LETTER_WIDTH 3

WeftGtkPainter
_weft_gtk_painter_for (gpointer widget, cairo_t *cr)
{
  WeftGtkPainter self = { cr, gtk_widget_create_pango_layout (widget, NULL),
                          _weft_gtk_palette_for (widget) };

  pango_layout_set_ellipsize (self.layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode (self.layout, TRUE);
  pango_layout_set_auto_dir (self.layout, FALSE);
  /* Time runs to the right in every language, and a label stays at its start. */
  if (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL)
    pango_layout_set_alignment (self.layout, PANGO_ALIGN_LEFT);
  _weft_gtk_painter_set_bold (&self, FALSE);
  return self;
}

void
_weft_gtk_painter_clear (WeftGtkPainter *self)
{
  g_clear_object (&self->layout);
}

void
_weft_gtk_painter_set_bold (WeftGtkPainter *self, gboolean is_bold)
{
  PangoFontDescription *font = pango_font_description_copy (
      pango_context_get_font_description (pango_layout_get_context (self->layout)));
  double size = pango_font_description_get_size (font) * PANGO_SCALE_SMALL;

  if (pango_font_description_get_size_is_absolute (font))
    pango_font_description_set_absolute_size (font, size);
  else
    pango_font_description_set_size (font, (int) size);
  pango_font_description_set_weight (font, is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (self->layout, font);
  pango_font_description_free (font);
}

/* Moves the origin to the corner of the box, and keeps within it until cairo_restore(). */
void
_weft_gtk_painter_clip (WeftGtkPainter *self, double x, double y, double width, double height)
{
  cairo_save (self->cr);
  cairo_translate (self->cr, x, y);
  cairo_rectangle (self->cr, 0, 0, width, height);
  cairo_clip (self->cr);
}

void
_weft_gtk_paint_box (WeftGtkPainter *self, GdkRGBA colour, double x, double y, double width,
                     double height)
{
  gdk_cairo_set_source_rgba (self->cr, &colour);
  cairo_rectangle (self->cr, x, y, width, height);
  cairo_fill (self->cr);
}

/* One pixel wide, inside the box. */
void
_weft_gtk_paint_outline (WeftGtkPainter *self, GdkRGBA colour, double x, double y, double width,
                         double height)
{
  gdk_cairo_set_source_rgba (self->cr, &colour);
  cairo_set_line_width (self->cr, 1);
  cairo_rectangle (self->cr, x + 0.5, y + 0.5, MAX (width - 1, 0), height - 1);
  cairo_stroke (self->cr);
}

/* As much of @text as fits the box, centred in its height. The text may be a recording's. */
void
_weft_gtk_paint_text (WeftGtkPainter *self, GdkRGBA colour, const char *text, double x, double y,
                      double width, double height)
{
  g_autofree char *safe = _weft_gtk_dup_safe (text);
  glong n_letters = MIN (g_utf8_strlen (safe, -1), (glong) MAX (width, 0) / LEAST_LETTER_WIDTH);
  int text_height;

  /* Shaping is slow, so it is spared what cannot show. */
  pango_layout_set_text (self->layout, safe,
                         (int) (g_utf8_offset_to_pointer (safe, n_letters) - safe));
  pango_layout_set_width (self->layout, (int) width * PANGO_SCALE);
  pango_layout_get_pixel_size (self->layout, NULL, &text_height);
  gdk_cairo_set_source_rgba (self->cr, &colour);
  cairo_move_to (self->cr, x, y + floor ((height - text_height) / 2));
  pango_cairo_show_layout (self->cr, self->layout);
  cairo_new_path (self->cr);
}

int
_weft_gtk_measure_text (WeftGtkPainter *self, const char *text)
{
  g_autofree char *safe = _weft_gtk_dup_safe (text);
  int width;

  pango_layout_set_text (self->layout, safe, -1);
  pango_layout_set_width (self->layout, -1);
  pango_layout_get_pixel_size (self->layout, &width, NULL);
  return width + 1;
}

/* It stays near the picture, since cairo's coordinates are small. */
double
_weft_gtk_get_x (const WeftColumns *columns, guint64 time)
{
  return CLAMP ((double) (gint64) (time - columns->begin) / columns->step, -2, columns->count + 2);
}

/* Lines of @height at round times from @origin. A label that would be cut is left out. */
void
_weft_gtk_paint_ruler (WeftGtkPainter *self, const WeftColumns *columns, guint64 origin,
                       int label_top, int label_height, int height)
{
  guint64 step = (guint64) _weft_gtk_round_step (LEAST_TICK_DISTANCE * columns->step);

  for (guint64 time = (columns->begin - origin + step - 1) / step * step;; time += step)
    {
      double x = floor (_weft_gtk_get_x (columns, origin + time));
      g_autofree char *label = _weft_gtk_format_time (time, (double) step);
      int width = _weft_gtk_measure_text (self, label);

      if (x >= columns->count || time > G_MAXUINT64 - step)
        break;
      _weft_gtk_paint_box (self, _weft_gtk_palette_get_line (&self->palette), x, 0, 1, height);
      if (x + TICK_LABEL_GAP + width <= columns->count)
        _weft_gtk_paint_text (self, _weft_gtk_palette_get_dim_ink (&self->palette), label,
                              x + TICK_LABEL_GAP, label_top, width, label_height);
    }
}

WeftGtkRaster
_weft_gtk_raster_new (int width, int height)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  gpointer pixels = cairo_image_surface_get_data (surface);

  /* Cairo refuses a picture that is too large. */
  return (WeftGtkRaster){
    .surface = surface, .pixels = pixels, .width = width, .height = pixels != NULL ? height : 0
  };
}

/* In cairo's form, with the alpha multiplied in. */
guint32
_weft_gtk_pack_colour (GdkRGBA colour)
{
  float scale = 255 * colour.alpha;

  return (guint32) scale << 24 | (guint32) (colour.red * scale) << 16 |
         (guint32) (colour.green * scale) << 8 | (guint32) (colour.blue * scale);
}

void
_weft_gtk_raster_fill_box (WeftGtkRaster *self, const GdkRectangle *box, guint32 colour)
{
  int left = MAX (box->x, 0);
  int right = MIN (box->x + box->width, self->width);

  for (int y = MAX (box->y, 0); y < MIN (box->y + box->height, self->height); y++)
    for (int x = left; x < right; x++)
      self->pixels[y * self->width + x] = colour;
}

void
_weft_gtk_raster_paint_and_clear (WeftGtkRaster *self, WeftGtkPainter *painter, int x, int y)
{
  cairo_surface_mark_dirty (self->surface);
  cairo_set_source_surface (painter->cr, self->surface, x, y);
  cairo_pattern_set_filter (cairo_get_source (painter->cr), CAIRO_FILTER_NEAREST);
  cairo_rectangle (painter->cr, x, y, self->width, self->height);
  cairo_fill (painter->cr);
  g_clear_pointer (&self->surface, cairo_surface_destroy);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-flames-private.h"
#include "weft-svg-private.h"

/* Roots are at the top, so that a deep graph opens on its widest part. */

#define WIDTH 1200
#define MARGIN 12
#define TOP 56
#define ROW_HEIGHT 17
/* Narrower boxes are left out, which bounds the file. Zooming can still bring these to a pixel. */
#define LEAST_SHARE (1.0 / 10000)

gboolean
_weft_flames_can_show (const WeftFlames *self, double weight)
{
  return weight > 0 && weight >= self->total * LEAST_SHARE;
}

void
_weft_flames_add (WeftFlames *self, const WeftFlameBox *box)
{
  double share = self->total > 0 ? box->weight / self->total : 0;
  double from = self->total > 0 ? box->start / self->total : 0;
  double width = share * (WIDTH - 2 * MARGIN);
  double x = MARGIN + from * (WIDTH - 2 * MARGIN);
  guint y = TOP + box->depth * ROW_HEIGHT;
  GString *svg = self->boxes;

  g_string_append_printf (svg, "<g data-depth=\"%u\" data-weight=\"%.0f", box->depth, box->weight);
  _weft_svg_add_number (svg, "\" data-start=\"", from, "");
  _weft_svg_add_number (svg, "\" data-share=\"", share, "\" data-name=\"");
  _weft_svg_add_text (svg, box->name);
  _weft_svg_add_text (g_string_append (svg, "\"><title>"), box->tooltip);
  _weft_svg_add_number (svg, "</title><rect x=\"", x, "");
  _weft_svg_add_number (svg, "\" width=\"", width, "");
  g_string_append_printf (svg, "\" y=\"%u\" height=\"%d\" fill=\"%s", y, ROW_HEIGHT - 1, box->fill);
  _weft_svg_add_number (svg, "\"/><text x=\"", x + 3, "");
  g_string_append_printf (svg, "\" y=\"%u\">", y + 12);
  _weft_svg_add_fitted_text (svg, box->name, width - 6);
  g_string_append (svg, "</text></g>\n");
  self->depth = MAX (self->depth, box->depth + 1);
}

static void
add_controls (GString *svg)
{
  g_string_append (svg, "<style>#graph g{cursor:pointer}#graph g:hover "
                        "rect{stroke:#241f31;stroke-width:.6}.caller{opacity:.55}.match "
                        "rect{fill:#dc8add}text{white-space:pre}</style>\n");
  _weft_svg_add_search (svg, WIDTH, _ ("Click to zoom, Esc to reset"));
}

/* The heading names the inputs of @job, which may be NULL. */
gboolean
_weft_flames_write (const WeftFlames *self, WeftJob *job, const char *title, const char *subtitle,
                    GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) svg =
      _weft_svg_begin (job, WIDTH, TOP + (int) self->depth * ROW_HEIGHT + MARGIN, title, subtitle);

  add_controls (svg);
  g_string_append_printf (svg, "<g id=\"graph\" data-left=\"%d\" data-width=\"%d", MARGIN,
                          WIDTH - 2 * MARGIN);
  _weft_svg_add_number (svg, "\" data-char=\"", WEFT_SVG_CHAR_WIDTH, "\">\n");
  g_string_append_printf (svg, "%s</g>\n", self->boxes->str);
  _weft_svg_add_script (svg, "/weft/flamegraph.js");
  return _weft_svg_finish (svg, stream, cancellable, error);
}

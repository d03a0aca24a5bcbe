/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gtk/gtk.h>
#include <weft-host.h>

/* The colours of a widget's present style. */
typedef struct
{
  gboolean is_dark;
  gboolean is_high_contrast;
  GdkRGBA ink;
  GdkRGBA paper;
  GdkRGBA accent;
} WeftGtkPalette;

WeftGtkPalette _weft_gtk_palette_for (gpointer widget);
GdkRGBA _weft_gtk_palette_get_line (const WeftGtkPalette *self);
GdkRGBA _weft_gtk_palette_get_dim_ink (const WeftGtkPalette *self);
GdkRGBA _weft_gtk_palette_get_span (const WeftGtkPalette *self, WeftSpanKind kind);
GdkRGBA _weft_gtk_palette_get_function (const WeftGtkPalette *self, WeftFrameKind kind, guint hash);
GdkRGBA _weft_gtk_palette_get_samples (const WeftGtkPalette *self);
GdkRGBA _weft_gtk_palette_get_match (const WeftGtkPalette *self);
GdkRGBA _weft_gtk_palette_get_change (const WeftGtkPalette *self, double tilt);
GdkRGBA _weft_gtk_palette_get_band (const WeftGtkPalette *self, guint rank);
GdkRGBA _weft_gtk_get_ink_on (GdkRGBA ground);
GdkRGBA _weft_gtk_mix (GdkRGBA from, GdkRGBA to, double share);
const char *_weft_gtk_get_span_title (WeftSpanKind kind);

/* How many bands have a colour of their own. */
#define WEFT_GTK_N_BAND_COLOURS 20

static inline GdkRGBA
_weft_gtk_fade (GdkRGBA colour, double alpha)
{
  colour.alpha *= (float) alpha;
  return colour;
}

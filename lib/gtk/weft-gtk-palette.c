/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "weft-gtk-palette-private.h"

/* They differ in lightness too, for those who cannot tell the hues apart. */
static const struct
{
  const char *title;
  guint32 light;
  guint32 dark;
} span_kinds[] = {
  [WEFT_SPAN_KIND_USER] = { N_ ("Marker"), 0x9141ac, 0xdc8add },
  [WEFT_SPAN_KIND_RUNNING] = { N_ ("Running"), 0x45c486, 0x26a269 },
  [WEFT_SPAN_KIND_GC] = { N_ ("GC"), 0xffa348, 0xe58a2e },
  [WEFT_SPAN_KIND_GC_SYNC] = { N_ ("GC sync"), 0xe01b24, 0xed333b },
  [WEFT_SPAN_KIND_GC_PAUSE] = { N_ ("GC pause"), 0xb5835a, 0xb5835a },
  [WEFT_SPAN_KIND_STOPPED_FOR_GC] = { N_ ("Stopped for GC"), 0xcdab8f, 0x865e3c },
  [WEFT_SPAN_KIND_PREEMPTED] = { N_ ("Preempted"), 0xf5c211, 0xf8e45c },
  [WEFT_SPAN_KIND_RUNNABLE] = { N_ ("Runnable"), 0x62a0ea, 0x5a94d8 },
  [WEFT_SPAN_KIND_BLOCKED] = { N_ ("Blocked"), 0xb0b3bf, 0x686b7a },
  [WEFT_SPAN_KIND_UNKNOWN] = { N_ ("Not recorded"), 0xe8e3ee, 0x3d3846 },
};

static GdkRGBA
unpack (guint32 rgb)
{
  return (GdkRGBA){ .red = (float) (rgb >> 16) / 255,
                    .green = (float) (rgb >> 8 & 255) / 255,
                    .blue = (float) (rgb & 255) / 255,
                    .alpha = 1 };
}

static double
get_lightness (GdkRGBA colour)
{
  return 0.3 * colour.red + 0.59 * colour.green + 0.11 * colour.blue;
}

/* Asking libadwaita would restyle a program that does not use it. */
static gboolean
has_high_contrast (GtkWidget *widget)
{
  g_autofree char *theme = NULL;

  if (adw_is_initialized ())
    return adw_style_manager_get_high_contrast (adw_style_manager_get_default ());
  g_object_get (gtk_widget_get_settings (widget), "gtk-theme-name", &theme, NULL);
  return theme != NULL && (strstr (theme, "HighContrast") != NULL || strstr (theme, "-hc") != NULL);
}

/* GTK's own themes and libadwaita all define these names. */
WeftGtkPalette
_weft_gtk_palette_for (gpointer widget)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  WeftGtkPalette self = { .is_high_contrast = has_high_contrast (widget) };

  gtk_style_context_get_color (style, &self.ink);
  self.is_dark = get_lightness (self.ink) > 0.5;
  if (!gtk_style_context_lookup_color (style, "theme_base_color", &self.paper))
    self.paper = unpack (self.is_dark ? 0x1e1e1e : 0xffffff);
  if (!gtk_style_context_lookup_color (style, "accent_bg_color", &self.accent))
    self.accent = unpack (0x3584e4);
  return self;
}

GdkRGBA
_weft_gtk_palette_get_line (const WeftGtkPalette *self)
{
  return _weft_gtk_fade (self->ink, self->is_high_contrast ? 0.5 : 0.12);
}

GdkRGBA
_weft_gtk_palette_get_dim_ink (const WeftGtkPalette *self)
{
  return _weft_gtk_fade (self->ink, self->is_high_contrast ? 1 : 0.7);
}

GdkRGBA
_weft_gtk_mix (GdkRGBA from, GdkRGBA to, double share)
{
  return (GdkRGBA){ .red = from.red + (to.red - from.red) * (float) share,
                    .green = from.green + (to.green - from.green) * (float) share,
                    .blue = from.blue + (to.blue - from.blue) * (float) share,
                    .alpha = 1 };
}

GdkRGBA
_weft_gtk_get_ink_on (GdkRGBA ground)
{
  return get_lightness (ground) > 0.52 ? _weft_gtk_fade (unpack (0), 0.85) : unpack (0xffffff);
}

const char *
_weft_gtk_get_span_title (WeftSpanKind kind)
{
  return _ (span_kinds[kind < G_N_ELEMENTS (span_kinds) ? kind : WEFT_SPAN_KIND_USER].title);
}

GdkRGBA
_weft_gtk_palette_get_span (const WeftGtkPalette *self, WeftSpanKind kind)
{
  guint known = kind < G_N_ELEMENTS (span_kinds) ? kind : WEFT_SPAN_KIND_USER;

  return _weft_gtk_mix (unpack (self->is_dark ? span_kinds[known].dark : span_kinds[known].light),
                        self->ink, self->is_high_contrast ? 0.1 : 0);
}

/* The hue tells the kind of code, and the shade only tells neighbours apart. */
GdkRGBA
_weft_gtk_palette_get_function (const WeftGtkPalette *self, WeftFrameKind kind, guint hash)
{
  static const float hues[] = { [WEFT_FRAME_KIND_USER] = 28,
                                [WEFT_FRAME_KIND_KERNEL] = 210,
                                [WEFT_FRAME_KIND_INLINED] = 46,
                                [WEFT_FRAME_KIND_ACTIVITY] = 148 };
  float shade = (float) (hash * 0x9e3779b1 >> 28) / 15;
  GdkRGBA colour = { .alpha = 1 };

  if (kind == WEFT_FRAME_KIND_LABEL || kind >= G_N_ELEMENTS (hues))
    return unpack (self->is_dark ? 0x4a4a50 : 0xdeddda);
  gtk_hsv_to_rgb ((hues[kind] + 14 * shade - 7) / 360,
                  (self->is_dark ? 0.62F : 0.36F) + 0.16F * shade,
                  self->is_dark                      ? 0.54F
                  : kind == WEFT_FRAME_KIND_ACTIVITY ? 0.88F
                                                     : 0.98F,
                  &colour.red, &colour.green, &colour.blue);
  return colour;
}

GdkRGBA
_weft_gtk_palette_get_samples (const WeftGtkPalette *self)
{
  return _weft_gtk_mix (unpack (self->is_dark ? 0x99c1f1 : 0x1a5fb4), self->ink,
                        self->is_high_contrast ? 0.1 : 0);
}

GdkRGBA
_weft_gtk_palette_get_match (const WeftGtkPalette *self)
{
  return unpack (self->is_dark ? 0x9141ac : 0xdc8add);
}

/* From blue for what is gone, at a @tilt of -1, to red for what is new, at 1. */
GdkRGBA
_weft_gtk_palette_get_change (const WeftGtkPalette *self, double tilt)
{
  return _weft_gtk_mix (self->paper, unpack (tilt > 0 ? 0xed333b : 0x3584e4),
                        0.35 + 0.6 * ABS (tilt));
}

/* Ten hues, then the same ones paler, and grey for all the rest. */
GdkRGBA
_weft_gtk_palette_get_band (const WeftGtkPalette *self, guint rank)
{
  static const guint32 hues[WEFT_GTK_N_BAND_COLOURS / 2] = {
    0x3584e4, 0xff7800, 0x2ec27e, 0xe01b24, 0x9141ac,
    0xf5c211, 0x2190a4, 0xd56199, 0x986a44, 0x8bb31d,
  };

  if (rank >= WEFT_GTK_N_BAND_COLOURS)
    return _weft_gtk_palette_get_span (self, WEFT_SPAN_KIND_BLOCKED);
  return _weft_gtk_mix (unpack (hues[rank % G_N_ELEMENTS (hues)]), self->paper,
                        rank < G_N_ELEMENTS (hues) ? 0.1 : 0.55);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include <math.h>

#include "viewer-style.h"

/* The colours, words and numbers that all views share. */

/* They differ in lightness too, for those who cannot tell the hues apart. */
static const struct
{
  const char *title;
  const char *light;
  const char *dark;
} span_kinds[VIEWER_N_SPAN_KINDS] = {
  [WEFT_SPAN_KIND_USER] = { N_ ("Marker"), "#813d9c", "#dc8add" },
  [WEFT_SPAN_KIND_RUNNING] = { N_ ("Running"), "#57c98a", "#26a269" },
  [WEFT_SPAN_KIND_GC] = { N_ ("GC"), "#ffa348", "#e58a2e" },
  [WEFT_SPAN_KIND_GC_SYNC] = { N_ ("GC sync"), "#e01b24", "#ed333b" },
  [WEFT_SPAN_KIND_GC_PAUSE] = { N_ ("GC pause"), "#b5835a", "#a87850" },
  [WEFT_SPAN_KIND_STOPPED_FOR_GC] = { N_ ("Stopped for GC"), "#cdab8f", "#865e3c" },
  [WEFT_SPAN_KIND_PREEMPTED] = { N_ ("Preempted"), "#f6d32d", "#f8e45c" },
  [WEFT_SPAN_KIND_RUNNABLE] = { N_ ("Runnable"), "#99c1f1", "#62a0ea" },
  [WEFT_SPAN_KIND_BLOCKED] = { N_ ("Blocked"), "#e6e5e3", "#3a3a3e" },
};

static gboolean
is_dark (void)
{
  return adw_style_manager_get_dark (adw_style_manager_get_default ());
}

const char *
viewer_get_span_title (WeftSpanKind kind)
{
  return _ (span_kinds[kind].title);
}

GdkRGBA
viewer_get_span_colour (WeftSpanKind kind)
{
  GdkRGBA colour;

  gdk_rgba_parse (&colour, is_dark () ? span_kinds[kind].dark : span_kinds[kind].light);
  return colour;
}

/* The hue tells the kind of code, and the shade only tells neighbours apart. */
GdkRGBA
viewer_get_function_colour (const ViewerFunction *function)
{
  static const float hues[] = { [WEFT_FRAME_KIND_USER] = 28,
                                [WEFT_FRAME_KIND_KERNEL] = 208,
                                [WEFT_FRAME_KIND_INLINED] = 46,
                                [WEFT_FRAME_KIND_ACTIVITY] = 145 };
  float shade = (float) (g_str_hash (function->name) * 0x9e3779b1 >> 28) / 15;
  gboolean is_plain =
      function->kind == WEFT_FRAME_KIND_LABEL || function->kind >= G_N_ELEMENTS (hues);
  GdkRGBA colour = { .alpha = 1 };

  gtk_hsv_to_rgb (is_plain ? 0 : (hues[function->kind] + 14 * shade - 7) / 360,
                  is_plain ? 0 : (is_dark () ? 0.62F : 0.38F) + 0.14F * shade,
                  is_dark ()
                      ? (is_plain ? 0.3F : 0.52F)
                      : (is_plain || function->kind == WEFT_FRAME_KIND_ACTIVITY ? 0.88F : 0.97F),
                  &colour.red, &colour.green, &colour.blue);
  return colour;
}

/* One of libadwaita's named colours. */
GdkRGBA
viewer_get_colour (gpointer widget, const char *name, double alpha)
{
  GdkRGBA colour = { 0.5F, 0.5F, 0.5F };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &colour);
  colour.alpha = (float) alpha;
  return colour;
}

void
viewer_set_colour (cairo_t *cr, GdkRGBA colour)
{
  gdk_cairo_set_source_rgba (cr, &colour);
}

PangoLayout *
viewer_new_small_layout (gpointer widget)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (PANGO_SCALE_SMALL));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  return layout;
}

/* As much of @text as fits the box, centred in its height. */
void
viewer_draw_text (cairo_t *cr, PangoLayout *layout, const char *text, double x, double y,
                  double width, double height)
{
  int text_height;

  /* Shaping is slow, and no more than a letter for every two pixels can show. */
  pango_layout_set_text (
      layout, text,
      (int) (g_utf8_offset_to_pointer (text, MIN (g_utf8_strlen (text, -1), (glong) width / 2)) -
             text));
  pango_layout_set_width (layout, (int) width * PANGO_SCALE);
  pango_layout_get_pixel_size (layout, NULL, &text_height);
  cairo_move_to (cr, x, y + floor ((height - text_height) / 2));
  pango_cairo_show_layout (cr, layout);
}

char *
viewer_format_duration (guint64 nanoseconds)
{
  const char *formats[] = { _ ("%.*f ns"), _ ("%.*f µs"), _ ("%.*f ms"), _ ("%.*f s") };
  double number = (double) nanoseconds;
  guint unit = 0;

  for (; number >= 1000 && unit + 1 < G_N_ELEMENTS (formats); unit++)
    number /= 1000;
  return g_strdup_printf (formats[unit],
                          unit == 0 || number >= 100 ? 0
                          : number >= 10             ? 1
                                                     : 2,
                          number);
}

/* A time from the start, with enough digits to show a difference of @precision. */
char *
viewer_format_time (guint64 nanoseconds, double precision)
{
  int digits = 0;

  for (guint64 unit = 1000000000; (double) unit > precision && digits < 9; unit /= 10)
    digits++;
  return g_strdup_printf (_ ("%.*f s"), digits, (double) nanoseconds / 1e9);
}

char *
viewer_format_weight (const ViewerEvent *event, guint64 weight)
{
  return event->is_time ? viewer_format_duration (weight)
                        : g_strdup_printf ("%'llu", (unsigned long long) weight);
}

char *
viewer_format_share (guint64 part, guint64 whole)
{
  return g_strdup_printf (_ ("%.1f%%"), 100 * (double) part / (double) MAX (whole, 1));
}

char *
viewer_format_value (const ViewerLane *counter, double value)
{
  return g_str_equal (counter->unit, "bytes") ? g_format_size ((guint64) CLAMP (value, 0, 0x1p63))
                                              : g_strdup_printf ("%'.0f", value);
}

char *
viewer_name_lane (const ViewerLane *lane)
{
  return !lane->is_counter && lane->kind == WEFT_TRACK_KIND_THREAD
             ? g_strdup_printf ("%s %d", lane->name, lane->number)
             : g_strdup (lane->name);
}

/* @search has been through g_utf8_casefold(). */
gboolean
viewer_matches (const ViewerFunction *function, const char *search)
{
  g_autofree char *name = g_utf8_casefold (function->name, -1);

  return strstr (name, search) != NULL;
}

/* Messages begin in lower case, to follow a file's name. */
char *
viewer_capitalize (const char *text)
{
  g_autofree char *first_word = g_strndup (text, strcspn (text, " "));
  char letter[7] = { 0 };

  if (text[0] == '\0' || strpbrk (first_word, ":./") != NULL)
    return g_strdup (text);
  g_unichar_to_utf8 (g_unichar_totitle (g_utf8_get_char (text)), letter);
  return g_strconcat (letter, g_utf8_next_char (text), NULL);
}

char *
viewer_message_to_markup (const char *message)
{
  g_autofree char *text = viewer_capitalize (message);

  return g_markup_escape_text (text, -1);
}

void
viewer_show_failure (GtkWidget *parent, const char *heading, const GError *error)
{
  g_autofree char *body = viewer_capitalize (error->message);
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (parent)), heading, body);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

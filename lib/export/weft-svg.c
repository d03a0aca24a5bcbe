/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-resources.h"
#include "weft-svg-private.h"
#include "weft-text-private.h"

/* What the pictures share. Coordinates must not follow the locale, so printf is given no fractions.
 */

/* XML cannot hold control characters, U+FFFE or U+FFFF, not even as references. */
void
_weft_svg_add_text (GString *svg, const char *text)
{
  g_autofree char *printable = _weft_dup_printable (text);
  g_autofree char *markup = g_markup_escape_text (printable, -1);
  g_autoptr (GString) safe = g_string_new (markup);

  g_string_replace (safe, "\xef\xbf\xbe", "\xef\xbf\xbd", 0);
  g_string_replace (safe, "\xef\xbf\xbf", "\xef\xbf\xbd", 0);
  g_string_append (svg, safe->str);
}

/* As much of @text as fits into @width. */
void
_weft_svg_add_fitted_text (GString *svg, const char *text, double width)
{
  g_autofree char *printable = _weft_dup_printable (text);
  glong room = (glong) (width / WEFT_SVG_CHAR_WIDTH);
  g_autofree char *start = NULL;

  if (g_utf8_strlen (printable, -1) <= room)
    {
      _weft_svg_add_text (svg, printable);
    }
  else if (room >= 3)
    {
      start = g_utf8_substring (printable, 0, room - 1);
      _weft_svg_add_text (svg, start);
      g_string_append (svg, "…");
    }
}

void
_weft_svg_add_number (GString *svg, const char *before, double number, const char *after)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (svg, before);
  g_string_append (svg, g_ascii_formatd (digits, sizeof digits, "%.7g", number));
  g_string_append (svg, after);
}

/* The picture's start, with a heading that names the job's inputs if there is a job. */
GString *
_weft_svg_begin (WeftJob *job, int width, int height, const char *title, const char *subtitle)
{
  GPtrArray *inputs = job != NULL ? weft_job_get_inputs (job) : NULL;
  g_autoptr (GString) heading = g_string_new (title);
  GString *svg = g_string_new (NULL);

  for (guint i = 0; inputs != NULL && i < inputs->len; i++)
    {
      g_autofree char *name = g_path_get_basename (weft_input_get_name (inputs->pdata[i]));

      g_string_append_printf (heading, "%s%s", i == 0 ? ": " : " + ", name);
    }
  g_string_append_printf (
      svg,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
      "font-family=\"monospace\" "
      "font-size=\"12\" fill=\"#241f31\">\n"
      "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
      "<text x=\"12\" y=\"24\" font-family=\"sans-serif\" font-size=\"16\" font-weight=\"bold\">",
      width, height, width, height);
  _weft_svg_add_fitted_text (svg, heading->str, width * 0.55);
  g_string_append (svg,
                   "</text>\n<text x=\"12\" y=\"43\" font-family=\"sans-serif\" fill=\"#5e5c64\">");
  _weft_svg_add_text (svg, subtitle);
  return g_string_append (svg, "</text>\n");
}

/* The field "search" in the top right corner, and below it the line "status" with @hint. */
void
_weft_svg_add_search (GString *svg, int width, const char *hint)
{
  g_string_append_printf (svg,
                          "<foreignObject x=\"%d\" y=\"6\" width=\"240\" height=\"26\"><input "
                          "xmlns=\"http://www.w3.org/1999/xhtml\" id=\"search\" type=\"search\" "
                          "style=\"width:240px;box-sizing:border-box\" placeholder=\"",
                          width - 252);
  _weft_svg_add_text (svg, _ ("Search"));
  g_string_append_printf (
      svg,
      "\"/></foreignObject>\n<text id=\"status\" x=\"%d\" y=\"43\" text-anchor=\"end\" "
      "font-family=\"sans-serif\" fill=\"#5e5c64\" data-matched=\"",
      width - 12);
  _weft_svg_add_text (svg, _ ("Matched:"));
  _weft_svg_add_text (g_string_append (svg, "\">"), hint);
  g_string_append (svg, "</text>\n");
}

void
_weft_svg_add_script (GString *svg, const char *resource)
{
  g_autoptr (GBytes) script = g_resource_lookup_data (_weft_get_resource (), resource, 0, NULL);

  g_string_append_printf (svg, "<script><![CDATA[\n%s]]></script>\n",
                          (const char *) g_bytes_get_data (script, NULL));
}

gboolean
_weft_svg_finish (GString *svg, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  WeftText text = { g_string_append (svg, "</svg>\n") };

  return _weft_text_flush (&text, stream, cancellable, error);
}

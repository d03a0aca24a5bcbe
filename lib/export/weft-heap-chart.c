/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-export-private.h"
#include "weft-exporters-private.h"
#include "weft-svg-private.h"

/* The bands of a heap profile, stacked over time. The largest get a colour each. The picture is
 * whole without its script, which redraws it from the sizes that are listed at its end. */

#define WIDTH 1200
#define HEIGHT 660
#define LEFT 84
#define RIGHT 780
#define TOP 84
#define BOTTOM 604
#define LEGEND_ROW 24
#define LEGEND_LETTERS 39
#define BAR_WIDTH 60
/* The script gets the largest bands by name, as far as these allow, and the sum of the rest. */
#define MAX_LISTED_BANDS 1000
#define MAX_LISTED_SIZES 200000

static const char *const colours[] = { "#3584e4", "#ff7800", "#33d17a", "#e01b24", "#9141ac",
                                       "#f6d32d", "#986a44", "#99c1f1", "#ffbe6f", "#26a269",
                                       "#f66151", "#dc8add", "#1a5fb4", "#cdab8f" };
#define N_COLOURS ((guint) G_N_ELEMENTS (colours))
#define OTHER_COLOUR "#9a9996"

typedef struct
{
  WeftSelection *selection;
  GPtrArray *bands; /* the largest first */
  guint n_censuses;
  double *seconds; /* of each census, from the recording's start */
  double begin;    /* the axes' ends */
  double end;
  double top;
  GString *svg;
} Chart;

static double
get_seconds (const Chart *self, guint64 time)
{
  return ((double) time - (double) self->selection->profile->origin) / 1e9;
}

static double
get_x (const Chart *self, double seconds)
{
  return LEFT + (seconds - self->begin) / (self->end - self->begin) * (RIGHT - LEFT);
}

static double
get_y (const Chart *self, double bytes)
{
  return BOTTOM - bytes / self->top * (BOTTOM - TOP);
}

/* The size at each census of the bands from @first to before @end. */
static double *
sum_bands (const Chart *self, guint first, guint end)
{
  double *sums = g_new0 (double, self->n_censuses);

  for (guint band = first; band < MIN (end, self->bands->len); band++)
    for (guint i = 0; i < self->n_censuses; i++)
      sums[i] += (double) weft_heap_band_get_census (self->bands->pdata[band], i, NULL);
  return sums;
}

static char *
format_size (double bytes)
{
  return g_format_size ((guint64) MIN (bytes, 0x1p63));
}

/* 1, 2 or 5 times a power of ten, such that about @count of them make @range. */
static double
choose_step (double range, double count)
{
  double power = pow (10, floor (log10 (range / count)));
  double ratio = range / count / power;

  return power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
}

static void
add_label (GString *svg, double x, double y, const char *anchor, char *label)
{
  _weft_svg_add_number (svg, "<text x=\"", x, "");
  _weft_svg_add_number (svg, "\" y=\"", y, "");
  g_string_append_printf (svg, "\" text-anchor=\"%s\">", anchor);
  _weft_svg_add_text (svg, label);
  g_string_append (svg, "</text>\n");
  g_free (label);
}

static void
add_axes (const Chart *self, double byte_step)
{
  double second_step = choose_step (self->end - self->begin, 8);
  double first_tick = ceil (self->begin / second_step) * second_step;
  GString *svg = self->svg;

  g_string_append (svg, "<g font-family=\"sans-serif\" fill=\"#5e5c64\">\n<g id=\"axes\">\n");
  for (int i = 0; i * byte_step <= self->top * 1.001; i++)
    {
      double y = get_y (self, i * byte_step);

      _weft_svg_add_number (svg, "<path stroke=\"#deddda\" d=\"M" G_STRINGIFY (LEFT) " ", y,
                            "H" G_STRINGIFY (RIGHT) "\"/>");
      add_label (svg, LEFT - 8, y + 4, "end", format_size (i * byte_step));
    }
  for (int i = 0; i <= 8 && first_tick + i * second_step <= self->end; i++)
    {
      double x = get_x (self, first_tick + i * second_step);

      _weft_svg_add_number (svg, "<path stroke=\"#5e5c64\" d=\"M", x,
                            " " G_STRINGIFY (BOTTOM) "v5\"/>");
      add_label (svg, x, BOTTOM + 19, "middle",
                 g_strdup_printf ("%.12g", first_tick + i * second_step));
    }
  g_string_append (svg, "</g>\n");
  add_label (svg, (LEFT + RIGHT) / 2.0, BOTTOM + 42, "middle",
             g_strdup (_ ("seconds from the start")));
  g_string_append (svg, "</g>\n");
}

/* A constructor is "unit-id:Module.Name", an info table "Module.name at folder/File.hs:span", and
 * a stack of cost centres "inner/outer". */
static char *
dup_legend (const char *name)
{
  static const char *const changes[][2] = { { "^[\\w.+-]+:(?=[A-Z])", "" },
                                            { " at (.*/)?([^/]*:\\(?\\d+)[-:,()\\d]*$", " \\2" },
                                            { "^(?=.{40})([^/]{2,})/.*", "\\1/…" } };
  g_autofree char *legend = g_strdup (name);
  glong excess;

  for (guint i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (GRegex) pattern = g_regex_new (changes[i][0], 0, 0, NULL);
      char *changed = g_regex_replace (pattern, legend, -1, 0, changes[i][1], 0, NULL);

      if (changed == NULL)
        continue;
      g_free (legend);
      legend = changed;
    }
  excess = g_utf8_strlen (legend, -1) - LEGEND_LETTERS;
  return excess > 0 ? g_strconcat ("…", g_utf8_offset_to_pointer (legend, excess + 1), NULL)
                    : g_steal_pointer (&legend);
}

/* The area under the top of a layer. A lone census has no width, and becomes a bar. */
static void
add_area (const Chart *self, guint layer)
{
  g_autofree double *tops = sum_bands (self, 0, layer < N_COLOURS ? layer + 1 : G_MAXUINT);
  gboolean is_bar = self->n_censuses == 1;
  double left = get_x (self, self->seconds[0]);

  if (is_bar)
    left = CLAMP (left - BAR_WIDTH / 2.0, LEFT, RIGHT - BAR_WIDTH);
  _weft_svg_add_number (self->svg, "M", left, " " G_STRINGIFY (BOTTOM));
  for (guint i = 0; i < self->n_censuses + is_bar; i++)
    {
      _weft_svg_add_number (self->svg, "L",
                            is_bar ? left + i * BAR_WIDTH : get_x (self, self->seconds[i]), " ");
      _weft_svg_add_number (self->svg, "", get_y (self, tops[is_bar ? 0 : i]), "");
    }
  g_string_append_printf (self->svg, "V%dZ", BOTTOM);
}

static void
add_layer (const Chart *self, guint layer, const char *name, double peak)
{
  const char *colour = layer < N_COLOURS ? colours[layer] : OTHER_COLOUR;
  guint y = TOP + (MIN (self->bands->len, N_COLOURS + 1) - 1 - layer) * LEGEND_ROW;
  g_autofree char *size = format_size (peak);
  g_autofree char *tooltip = g_strdup_printf (_ ("%s (peak %s)"), name, size);
  GString *svg = self->svg;

  _weft_svg_add_text (g_string_append (svg, "<g class=\"band\"><title>"), tooltip);
  g_string_append_printf (svg, "</title><path clip-path=\"url(#plot)\" fill=\"%s\" d=\"", colour);
  add_area (self, layer);
  g_string_append_printf (
      svg, "\"/>\n<rect x=\"%d\" y=\"%u\" width=\"14\" height=\"14\" rx=\"3\" fill=\"%s\"/>",
      RIGHT + 24, y, colour);
  add_label (svg, RIGHT + 46, y + 11, "start", dup_legend (name));
  add_label (svg, WIDTH - 12, y + 11, "end", g_steal_pointer (&size));
  g_string_append (svg, "</g>\n");
}

/* From the highest down, so that each covers the lower part of the one before. */
static void
add_layers (const Chart *self)
{
  if (self->bands->len > N_COLOURS)
    {
      g_autofree char *name = g_strdup_printf (_ ("other bands: %u"), self->bands->len - N_COLOURS);
      g_autofree double *others = sum_bands (self, N_COLOURS, G_MAXUINT);
      double peak = 0;

      for (guint i = 0; i < self->n_censuses; i++)
        peak = MAX (peak, others[i]);
      add_layer (self, N_COLOURS, name, peak);
    }
  for (guint i = MIN (self->bands->len, N_COLOURS); i > 0; i--)
    add_layer (self, i - 1, weft_heap_band_get_name (self->bands->pdata[i - 1]),
               (double) weft_heap_band_get_peak (self->bands->pdata[i - 1]));
}

static double
find_marker (const Chart *self, GListModel *markers, guint index)
{
  g_autoptr (WeftInterval) marker = g_list_model_get_item (markers, index);

  return marker != NULL ? get_seconds (self, weft_interval_get_begin (marker)) : INFINITY;
}

/* A marker's name takes the room up to the next. */
static void
add_markers (const Chart *self)
{
  g_autoptr (GListModel) markers = weft_selection_list_markers (self->selection);
  GString *svg = self->svg;

  for (guint i = 0; i < g_list_model_get_n_items (markers); i++)
    {
      g_autoptr (WeftInterval) marker = g_list_model_get_item (markers, i);
      double x = get_x (self, find_marker (self, markers, i));
      double next = MIN (get_x (self, find_marker (self, markers, i + 1)), WIDTH);

      _weft_svg_add_number (svg, "<g class=\"marker\" data-time=\"", find_marker (self, markers, i),
                            "\" ");
      _weft_svg_add_number (svg, "transform=\"translate(", x, ")\"><title>");
      _weft_svg_add_text (svg, weft_interval_get_name (marker));
      g_string_append_printf (svg,
                              "</title><path stroke=\"#241f31\" stroke-dasharray=\"3\" d=\"M0 "
                              "%dV%d\"/><text x=\"3\" y=\"%d\">",
                              TOP - 18, BOTTOM, TOP - 8);
      _weft_svg_add_fitted_text (svg, weft_interval_get_name (marker), next - x - 6);
      g_string_append (svg, "</text></g>\n");
    }
}

static void
add_numbers (const Chart *self, const char *attribute, const double *numbers)
{
  g_string_append_printf (self->svg, " %s=\"", attribute);
  for (guint i = 0; i < self->n_censuses; i++)
    _weft_svg_add_number (self->svg, i > 0 ? " " : "", numbers[i], "");
  g_string_append_c (self->svg, '"');
}

static void
add_attribute (GString *svg, const char *attribute, const char *text)
{
  g_string_append_printf (svg, " %s=\"", attribute);
  _weft_svg_add_text (svg, text);
  g_string_append_c (svg, '"');
}

static void
list_sizes (const Chart *self)
{
  guint room = CLAMP (MAX_LISTED_SIZES / self->n_censuses, N_COLOURS, MAX_LISTED_BANDS);
  guint n_listed = MIN (self->bands->len, room);
  g_autofree double *rest = sum_bands (self, n_listed, G_MAXUINT);
  g_autofree char *others = g_strdup_printf (_ ("other bands: %u"), 0);
  GString *svg = self->svg;

  g_string_append_printf (
      svg, "<g id=\"sizes\" data-bar=\"%d\" data-colours=\"%u\" data-unlisted=\"%u\"", BAR_WIDTH,
      N_COLOURS, self->bands->len - n_listed);
  _weft_svg_add_number (svg, " data-begin=\"", self->begin, "\"");
  _weft_svg_add_number (svg, " data-end=\"", self->end, "\"");
  add_attribute (svg, "data-others", others);
  add_numbers (self, "data-times", self->seconds);
  add_numbers (self, "data-rest", rest);
  g_string_append (svg, ">\n");
  for (guint i = 0; i < n_listed; i++)
    {
      const char *name = weft_heap_band_get_name (self->bands->pdata[i]);
      g_autofree char *legend = dup_legend (name);
      g_autofree double *sizes = sum_bands (self, i, i + 1);

      add_attribute (g_string_append (svg, "<g"), "data-name", name);
      add_attribute (svg, "data-legend", legend);
      add_numbers (self, "data-sizes", sizes);
      g_string_append (svg, "/>\n");
    }
  g_string_append (svg, "</g>\n");
}

static void
add_controls (const Chart *self)
{
  GString *svg = self->svg;

  _weft_svg_add_search (svg, WIDTH, _ ("Drag to zoom, click a band to see it alone, Esc to reset"));
  g_string_append_printf (svg,
                          "<foreignObject x=\"%d\" y=\"8\" width=\"120\" height=\"24\"><label "
                          "xmlns=\"http://www.w3.org/1999/xhtml\" style=\"font:12px "
                          "sans-serif\"><input id=\"shares\" type=\"checkbox\"/>",
                          WIDTH - 380);
  _weft_svg_add_text (svg, _ ("Shares"));
  g_string_append_printf (
      svg,
      "</label></foreignObject>\n<clipPath id=\"plot\"><rect x=\"%d\" y=\"%d\" width=\"%d\" "
      "height=\"%d\"/></clipPath>\n<style>svg{user-select:none}.band{cursor:pointer}</style>\n",
      LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP);
}

static gboolean
draw (Chart *self, const WeftExport *export, GError **error)
{
  double peak = weft_selection_measure (self->selection, WEFT_FIGURE_PEAK_CENSUS);
  double step = MAX (choose_step (peak, 7), 1);
  g_autofree double *seconds = g_new (double, self->n_censuses);
  g_autofree char *size = format_size (peak);
  g_autofree char *subtitle = g_strdup_printf (
      _ ("Live bytes, at most %s; censuses: %llu. The legend gives each band's peak."), size,
      (unsigned long long) weft_selection_measure (self->selection, WEFT_FIGURE_CENSUSES));
  g_autoptr (GString) svg =
      _weft_svg_begin (export->job, WIDTH, HEIGHT, _ ("Heap profile"), subtitle);

  for (guint i = 0; i < self->n_censuses; i++)
    {
      guint64 time;

      weft_heap_band_get_census (self->bands->pdata[0], i, &time);
      seconds[i] = get_seconds (self, time);
    }
  self->seconds = seconds;
  self->begin = MIN (get_seconds (self, export->profile->begin), seconds[0]);
  self->end = MAX (get_seconds (self, export->profile->end), self->begin + 1e-3);
  self->top = ceil (peak / step) * step;
  self->svg = svg;
  add_controls (self);
  add_axes (self, step);
  add_layers (self);
  add_markers (self);
  list_sizes (self);
  _weft_svg_add_script (svg, "/weft/heap-chart.js");
  return _weft_svg_finish (svg, export->stream, export->cancellable, error);
}

static gboolean
write_chart (const WeftExport *export, GError **error)
{
  g_autoptr (WeftSelection) selection = weft_profile_select (export->profile);
  g_autoptr (GListModel) list = weft_selection_list_bands (selection);
  g_autoptr (GPtrArray) bands = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_ptr_array_add (bands, g_list_model_get_item (list, i));
      if (weft_heap_band_get_counter (bands->pdata[i])->process ==
          weft_heap_band_get_counter (bands->pdata[0])->process)
        continue;
      g_set_error_literal (
          error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
          _ ("a heap chart shows one program; choose it with --pid, or convert each log alone"));
      return FALSE;
    }
  if (bands->len == 0)
    return _weft_export_refuse (
        export, _ ("there is no heap profile"),
        _ ("run a Haskell program with +RTS -hT -l, or a profiled one with +RTS -hc -l"), error);
  return draw (&(Chart){ selection, bands, weft_heap_band_get_n_censuses (bands->pdata[0]) },
               export, error);
}

gboolean
_weft_write_heap_chart (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                        GError **error)
{
  return _weft_export_profile (job, WEFT_PROFILE_FLAGS_NONE, write_chart, stream, cancellable,
                               error);
}

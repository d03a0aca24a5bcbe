/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-collector-private.h"
#include "weft-exporters-private.h"
#include "weft-svg-private.h"

/* The bands of a heap profile, stacked over time. The largest get a colour each. */

#define WIDTH 1200
#define HEIGHT 640
#define LEFT 84
#define RIGHT 840
#define TOP 64
#define BOTTOM 584
#define LEGEND_ROW 24
/* Past either, every other census is dropped. */
#define MAX_CENSUSES 2048
#define MAX_SIZES (1 << 21)

static const char *const colours[] = { "#3584e4", "#ff7800", "#33d17a", "#e01b24", "#9141ac",
                                       "#f6d32d", "#986a44", "#99c1f1", "#ffbe6f", "#26a269",
                                       "#f66151", "#dc8add", "#1a5fb4", "#cdab8f" };
#define N_COLOURS G_N_ELEMENTS (colours)
#define OTHER_COLOUR "#9a9996"

G_DECLARE_FINAL_TYPE (WeftHeapChart, _weft_heap_chart, WEFT, HEAP_CHART, WeftCollector)

typedef struct
{
  guint counter;
  double bytes;
  double area;
  double peak;
  guint layer;
} Band;

typedef struct
{
  guint counter;
  double bytes;
} Size;

typedef struct
{
  guint64 time;
  GArray *sizes;
} Census;

struct _WeftHeapChart
{
  WeftCollector parent_instance;

  GArray *bands; /* by counter */
  GArray *censuses;
  gsize n_sizes;
  guint64 n_seen;
  guint64 stride;
  guint process;
  gboolean is_open; /* values for this time are still coming */
  guint64 time;
  double peak;
  guint n_layers;
};

static void
census_clear (gpointer data)
{
  g_array_unref (((Census *) data)->sizes);
}

static void
thin (WeftHeapChart *self)
{
  for (guint i = self->censuses->len; i > 0; i--)
    if (i % 2 == 0)
      {
        self->n_sizes -= g_array_index (self->censuses, Census, i - 1).sizes->len;
        g_array_remove_index (self->censuses, i - 1);
      }
  self->stride *= 2;
}

static void
close_census (WeftHeapChart *self, gboolean is_last)
{
  Census census = { self->time, g_array_new (FALSE, FALSE, sizeof (Size)) };
  double total = 0;

  for (guint id = 0; id < self->bands->len; id++)
    {
      Band *band = &g_array_index (self->bands, Band, id);

      if (band->bytes > 0)
        g_array_append_vals (census.sizes, &(Size){ id, band->bytes }, 1);
      band->counter = id;
      band->area += band->bytes;
      band->peak = MAX (band->peak, band->bytes);
      total += band->bytes;
    }
  self->peak = MAX (self->peak, total);
  if (self->n_seen++ % self->stride != 0 && !is_last)
    {
      census_clear (&census);
      return;
    }
  if (self->censuses->len >= MAX_CENSUSES || self->n_sizes >= MAX_SIZES)
    thin (self);
  self->n_sizes += census.sizes->len;
  g_array_append_val (self->censuses, census);
}

static gboolean
add_counter_value (WeftSink *sink, guint id, guint64 time, double value, GError **error)
{
  WeftHeapChart *self = (WeftHeapChart *) sink;

  if (!g_str_equal (_weft_collector_get_counter (self, id)->group,
                    WEFT_COUNTER_GROUP_HEAP_PROFILE) ||
      !(value >= 0 && value <= 0x1p64))
    return TRUE;
  if (self->is_open && _weft_collector_get_counter (self, id)->process->item.id != self->process)
    {
      g_set_error_literal (
          error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
          _ ("a heap chart shows one program; choose it with --pid, or convert each log alone"));
      return FALSE;
    }
  self->process = _weft_collector_get_counter (self, id)->process->item.id;
  if (self->is_open && time != self->time)
    close_census (self, FALSE);
  self->is_open = TRUE;
  self->time = time;
  ((Band *) _weft_array_reach (self->bands, id))->bytes = value;
  return TRUE;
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
add_tick (GString *svg, double x, double y, const char *anchor, char *label)
{
  _weft_svg_add_number (svg, "<text x=\"", x, "");
  _weft_svg_add_number (svg, "\" y=\"", y, "");
  g_string_append_printf (svg, "\" text-anchor=\"%s\">", anchor);
  _weft_svg_add_text (svg, label);
  g_string_append (svg, "</text>\n");
  g_free (label);
}

static void
add_axes (WeftHeapChart *self, GString *svg, double seconds, double top, double byte_step)
{
  double skipped = (double) (WEFT_COLLECTOR (self)->begin - WEFT_COLLECTOR (self)->origin) / 1e9;
  double second_step = choose_step (seconds, 8);
  double first_tick = fmod (second_step - fmod (skipped, second_step), second_step);

  g_string_append (svg, "<g font-family=\"sans-serif\" fill=\"#5e5c64\">\n");
  for (int i = 0; i * byte_step <= top * 1.001; i++)
    {
      double y = BOTTOM - i * byte_step / top * (BOTTOM - TOP);

      _weft_svg_add_number (svg, "<path stroke=\"#deddda\" d=\"M" G_STRINGIFY (LEFT) " ", y,
                            "H" G_STRINGIFY (RIGHT) "\"/>");
      add_tick (svg, LEFT - 8, y + 4, "end", g_format_size ((guint64) MIN (i * byte_step, 0x1p63)));
    }
  for (int i = 0; first_tick + i * second_step <= seconds; i++)
    {
      double x = LEFT + (first_tick + i * second_step) / seconds * (RIGHT - LEFT);

      _weft_svg_add_number (svg, "<path stroke=\"#5e5c64\" d=\"M", x,
                            " " G_STRINGIFY (BOTTOM) "v5\"/>");
      add_tick (svg, x, BOTTOM + 19, "middle",
                g_strdup_printf ("%.12g", skipped + first_tick + i * second_step));
    }
  add_tick (svg, (LEFT + RIGHT) / 2.0, BOTTOM + 42, "middle",
            g_strdup (_ ("seconds from the start")));
  g_string_append (svg, "</g>\n");
}

/* Fills the area under the top of each layer, from the highest down, so that lower ones cover it.
 */
static void
add_layer (WeftHeapChart *self, GString *svg, guint layer, const char *name, double peak,
           double seconds, double top)
{
  const char *colour = layer < N_COLOURS ? colours[layer] : OTHER_COLOUR;
  g_autofree char *size = g_format_size ((guint64) MIN (peak, 0x1p63));
  g_autofree char *tooltip = g_strdup_printf (_ ("%s (peak %s)"), name, size);
  guint64 begin = WEFT_COLLECTOR (self)->begin;
  guint y = TOP + (self->n_layers - 1 - layer) * LEGEND_ROW;

  g_string_append (svg, "<g class=\"band\"><title>");
  _weft_svg_add_text (svg, tooltip);
  g_string_append_printf (svg, "</title><path fill=\"%s\" d=\"", colour);
  for (guint i = 0; i < self->censuses->len; i++)
    {
      const Census *census = &g_array_index (self->censuses, Census, i);
      double x = LEFT + (double) (census->time - MIN (census->time, begin)) / 1e9 / seconds *
                            (RIGHT - LEFT);
      double bytes = 0;

      for (guint j = 0; j < census->sizes->len; j++)
        {
          const Size *part = &g_array_index (census->sizes, Size, j);

          bytes +=
              g_array_index (self->bands, Band, part->counter).layer <= layer ? part->bytes : 0;
        }
      /* A lone census would have no width. */
      if (i == 0)
        _weft_svg_add_number (svg, "M", self->censuses->len > 1 ? x : LEFT,
                              " " G_STRINGIFY (BOTTOM));
      _weft_svg_add_number (svg, "L", x, " ");
      _weft_svg_add_number (svg, "", BOTTOM - bytes / top * (BOTTOM - TOP), "");
    }
  g_string_append_printf (svg,
                          "V%dZ\"/>\n<rect x=\"%d\" y=\"%u\" width=\"14\" height=\"14\" rx=\"3\" "
                          "fill=\"%s\"/><text x=\"%d\" y=\"%u\">",
                          BOTTOM, RIGHT + 24, y, colour, RIGHT + 46, y + 11);
  _weft_svg_add_fitted_text (svg, name, WIDTH - RIGHT - 46 - 90);
  g_string_append_printf (svg,
                          "</text><text x=\"%d\" y=\"%u\" text-anchor=\"end\" fill=\"#5e5c64\">",
                          WIDTH - 12, y + 11);
  _weft_svg_add_text (svg, size);
  g_string_append (svg, "</text></g>\n");
}

static int
compare_bands (gconstpointer a, gconstpointer b)
{
  const Band *first = *(Band *const *) a;
  const Band *second = *(Band *const *) b;

  return (first->area < second->area) - (first->area > second->area);
}

static double
find_peak_of_others (WeftHeapChart *self)
{
  double peak = 0;

  for (guint i = 0; i < self->censuses->len; i++)
    {
      const GArray *sizes = g_array_index (self->censuses, Census, i).sizes;
      double bytes = 0;

      for (const Size *size = _weft_array_begin (sizes), *end = size + sizes->len; size < end;
           size++)
        bytes +=
            g_array_index (self->bands, Band, size->counter).layer == N_COLOURS ? size->bytes : 0;
      peak = MAX (peak, bytes);
    }
  return peak;
}

static void
add_layers (WeftHeapChart *self, GString *svg, double seconds, double top)
{
  g_autoptr (GPtrArray) order = g_ptr_array_new ();

  for (guint id = 0; id < self->bands->len; id++)
    if (g_array_index (self->bands, Band, id).area > 0)
      g_ptr_array_add (order, &g_array_index (self->bands, Band, id));
  g_ptr_array_sort (order, compare_bands);
  for (guint i = 0; i < order->len; i++)
    ((Band *) order->pdata[i])->layer = MIN (i, N_COLOURS);
  self->n_layers = MIN (order->len, N_COLOURS + 1);

  if (order->len > N_COLOURS)
    {
      g_autofree char *name =
          g_strdup_printf (_ ("other bands: %u"), order->len - (guint) N_COLOURS);

      add_layer (self, svg, N_COLOURS, name, find_peak_of_others (self), seconds, top);
    }
  for (guint i = MIN (order->len, N_COLOURS); i > 0; i--)
    {
      const Band *band = order->pdata[i - 1];

      add_layer (self, svg, i - 1, _weft_collector_get_counter (self, band->counter)->item.name,
                 band->peak, seconds, top);
    }
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  WeftHeapChart *self = WEFT_HEAP_CHART (sink);
  WeftCollector *base = WEFT_COLLECTOR (sink);
  double seconds = (double) MAX (base->end - base->begin, 1) / 1e9;
  g_autoptr (GString) svg = NULL;
  g_autofree char *peak = NULL;
  g_autofree char *subtitle = NULL;
  double step;
  double top;

  if (self->is_open)
    close_census (self, TRUE);
  if (self->peak == 0)
    return _weft_export_refuse (
        &base->export, _ ("there is no heap profile"),
        _ ("run a Haskell program with +RTS -hT -l, or a profiled one with +RTS -hc -l"), error);
  step = MAX (choose_step (self->peak, 7), 1);
  top = ceil (self->peak / step) * step;
  peak = g_format_size ((guint64) MIN (self->peak, 0x1p63));
  subtitle = g_strdup_printf (
      _ ("Live bytes, at most %s; censuses: %llu. The legend gives each band's peak."), peak,
      (unsigned long long) self->n_seen);
  svg = _weft_svg_begin (base->export.job, WIDTH, HEIGHT, _ ("Heap profile"), subtitle);
  add_axes (self, svg, seconds, top, step);
  add_layers (self, svg, seconds, top);
  return _weft_svg_finish (svg, base->export.stream, base->export.cancellable, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_counter_value = add_counter_value;
  iface->finish = finish;
}

WEFT_DEFINE_COLLECTOR (WeftHeapChart, _weft_heap_chart)

static void
finalize (GObject *object)
{
  g_array_unref (WEFT_HEAP_CHART (object)->bands);
  g_array_unref (WEFT_HEAP_CHART (object)->censuses);

  G_OBJECT_CLASS (_weft_heap_chart_parent_class)->finalize (object);
}

static void
_weft_heap_chart_class_init (WeftHeapChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
_weft_heap_chart_init (WeftHeapChart *self)
{
  self->bands = _weft_array_new (sizeof (Band), NULL);
  self->censuses = _weft_array_new (sizeof (Census), census_clear);
  self->stride = 1;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-gtk-heap-chart.h"
#include "weft-gtk-stacking-private.h"
#include "weft-gtk-view-private.h"

/**
 * WeftGtkHeapChart:
 *
 * The bands of a heap profile over the selected time, stacked on one scale, beside a table of all
 * that match the search. The twenty largest have colours, and the rest are added up in grey.
 *
 * ## CSS nodes
 *
 * Its node is `weft-heap-chart`.
 *
 * Since: 1.1
 */
struct _WeftGtkHeapChart
{
  WeftGtkView parent_instance;

  GtkWidget *area;
  WeftGtkTable *table;
  const struct Answer *shown; /* may be NULL */
  WeftCounter *chosen;        /* may be NULL; only to be compared */
};

G_DEFINE_FINAL_TYPE (WeftGtkHeapChart, weft_gtk_heap_chart, WEFT_GTK_TYPE_VIEW)

#define MARGIN 10
#define AXIS_ROWS 4
#define LEAST_LINE_DISTANCE 40

typedef struct Answer
{
  WeftGtkQuestion question;
  WeftCounter *chosen;
  GPtrArray *bands; /* the highest first */
  WeftGtkStacking stacking;
} Answer;

enum
{
  PEAK,
  GROWTH
};

static const WeftGtkColumn columns[] = {
  { N_ ("Band"), WEFT_GTK_CELL_NAME },
  { N_ ("Source"), WEFT_GTK_CELL_DETAIL, .is_optional = TRUE },
  { N_ ("Peak"), WEFT_GTK_CELL_AMOUNT, PEAK },
  { N_ ("Growth"), WEFT_GTK_CELL_RATE, GROWTH },
  { NULL },
};
#define PEAK_COLUMN 2

static guint64
get_key (WeftHeapBand *band)
{
  return weft_item_get_id (WEFT_ITEM (weft_heap_band_get_counter (band)));
}

static void
list_rows (gpointer view, const WeftGtkRow *parent, GArray *rows)
{
  const Answer *answer = WEFT_GTK_HEAP_CHART (view)->shown;

  for (guint i = 0; answer != NULL && i < answer->bands->len; i++)
    {
      WeftHeapBand *band = answer->bands->pdata[i];
      WeftGtkRow row = { .key = get_key (band),
                         .name = weft_heap_band_get_name (band),
                         .detail = weft_heap_band_get_source (band),
                         .values = { [PEAK] = (double) weft_heap_band_get_peak (band),
                                     [GROWTH] = round (weft_heap_band_get_growth (band)) },
                         .subject = band,
                         .colour = i + 1 };

      g_array_append_val (rows, row);
    }
}

/* The chart without its labels. */
static GdkRectangle
get_plot (WeftGtkHeapChart *self)
{
  int row = _weft_gtk_get_row_height (self);

  return (GdkRectangle){
    .x = AXIS_ROWS * row,
    .y = MARGIN,
    .width = MAX (gtk_widget_get_width (self->area) - AXIS_ROWS * row - MARGIN, 1),
    .height = MAX (gtk_widget_get_height (self->area) - MARGIN - row - MARGIN / 2, 1),
  };
}

static WeftColumns
get_columns (WeftGtkHeapChart *self, const GdkRectangle *plot)
{
  const WeftGtkStacking *stacking = &self->shown->stacking;

  return (WeftColumns){ stacking->begin,
                        (double) MAX (stacking->end - stacking->begin, 1) / plot->width,
                        plot->width };
}

static void
draw_axis (WeftGtkPainter *painter, const GdkRectangle *plot, double top, int row)
{
  double step = _weft_gtk_round_step (top * LEAST_LINE_DISTANCE / plot->height);

  pango_layout_set_alignment (painter->layout, PANGO_ALIGN_RIGHT);
  for (int i = 0; i * step <= top; i++)
    {
      double y = round (plot->y + plot->height * (1 - i * step / top));
      g_autofree char *label = _weft_gtk_format_amount ("bytes", i * step);

      _weft_gtk_paint_box (painter, _weft_gtk_palette_get_line (&painter->palette), plot->x, y,
                           plot->width, 1);
      _weft_gtk_paint_text (painter, _weft_gtk_palette_get_dim_ink (&painter->palette),
                            i > 0 ? label : "0", 0, y - row / 2.0, plot->x - MARGIN / 2.0, row);
    }
  pango_layout_set_alignment (painter->layout, PANGO_ALIGN_LEFT);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  WeftGtkHeapChart *self = data;
  g_auto (WeftGtkPainter) painter = _weft_gtk_painter_for (area, cr);
  int row = _weft_gtk_get_row_height (self);
  GdkRectangle plot = get_plot (self);
  WeftColumns times;

  if (self->shown == NULL)
    return;
  if (self->shown->stacking.top == 0)
    {
      pango_layout_set_alignment (painter.layout, PANGO_ALIGN_CENTER);
      _weft_gtk_paint_text (&painter, _weft_gtk_palette_get_dim_ink (&painter.palette),
                            _ ("The selection has no census of the heap"), 0, 0, width, height);
      return;
    }
  times = get_columns (self, &plot);
  draw_axis (&painter, &plot, self->shown->stacking.top, row);
  _weft_gtk_painter_clip (&painter, plot.x, plot.y, plot.width, plot.height + row);
  _weft_gtk_paint_ruler (
      &painter, &times,
      weft_profile_get_origin (weft_selection_get_profile (self->shown->question.selection)),
      plot.height, row, plot.height + row);
  _weft_gtk_stacking_paint (&self->shown->stacking, &painter, plot.width, plot.height);
  cairo_restore (cr);
}

static const WeftGtkLayer *
find_layer (WeftGtkHeapChart *self, double x, double y, double *bytes)
{
  GdkRectangle plot = get_plot (self);

  if (self->shown == NULL || !gdk_rectangle_contains_point (&plot, (int) x, (int) y))
    return NULL;
  return _weft_gtk_stacking_find (&self->shown->stacking, (x - plot.x) / plot.width,
                                  1 - (y - plot.y) / plot.height, bytes);
}

static gboolean
on_tooltip (WeftGtkHeapChart *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autoptr (GString) text = g_string_new (NULL);
  double bytes;
  const WeftGtkLayer *layer = by_keyboard ? NULL : find_layer (self, x, y, &bytes);

  if (layer == NULL)
    return FALSE;
  _weft_gtk_append_line (text, layer->band != NULL
                                   ? _weft_gtk_dup_safe (weft_heap_band_get_name (layer->band))
                                   : g_strdup (_ ("All other bands")));
  if (layer->band != NULL && weft_heap_band_get_source (layer->band) != NULL)
    _weft_gtk_append_line (text, _weft_gtk_dup_safe (weft_heap_band_get_source (layer->band)));
  _weft_gtk_append_line (text, _weft_gtk_format_amount ("bytes", bytes));
  _weft_gtk_set_tooltip_at (tooltip, text->str, x, y);
  return TRUE;
}

static void
choose (WeftGtkHeapChart *self, WeftHeapBand *band)
{
  self->chosen = band != NULL ? weft_heap_band_get_counter (band) : NULL;
  _weft_gtk_view_ask (self);
}

static void
on_row_chosen (WeftGtkHeapChart *self, const WeftGtkRow *row)
{
  choose (self, row != NULL ? row->subject : NULL);
}

static void
on_pressed (WeftGtkHeapChart *self, int n_presses, double x, double y)
{
  double bytes;
  const WeftGtkLayer *layer = find_layer (self, x, y, &bytes);
  WeftHeapBand *band = layer != NULL && !layer->is_chosen ? layer->band : NULL;

  choose (self, band);
  _weft_gtk_table_select_key (self->table, band != NULL ? get_key (band) : G_MAXUINT64);
}

static int
compare_peaks (gconstpointer a, gconstpointer b)
{
  guint64 first = weft_heap_band_get_peak (*(WeftHeapBand *const *) a);
  guint64 second = weft_heap_band_get_peak (*(WeftHeapBand *const *) b);

  return (first < second) - (first > second);
}

static void
prepare (gpointer view, gpointer data)
{
  ((Answer *) data)->chosen = WEFT_GTK_HEAP_CHART (view)->chosen;
}

static void
compute (gpointer data)
{
  Answer *answer = data;
  g_autoptr (GPtrArray) all =
      _weft_gtk_list_items (weft_selection_list_bands (answer->question.selection));

  answer->bands = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < all->len; i++)
    if (_weft_gtk_matches (&answer->question, weft_heap_band_get_name (all->pdata[i])))
      g_ptr_array_add (answer->bands, g_object_ref (all->pdata[i]));
  g_ptr_array_sort (answer->bands, compare_peaks);
  _weft_gtk_stacking_init (&answer->stacking, answer->bands, answer->chosen);
}

static void
clear (gpointer data)
{
  _weft_gtk_stacking_clear (&((Answer *) data)->stacking);
  g_ptr_array_unref (((Answer *) data)->bands);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkHeapChart *self = view;

  if (data == NULL)
    {
      self->chosen = NULL;
      _weft_gtk_table_reset (self->table);
    }
  self->shown = data;
  _weft_gtk_table_fill (self->table, (WeftGtkCellFormat){ "bytes" });
  gtk_widget_queue_draw (self->area);
}

static void
weft_gtk_heap_chart_class_init (WeftGtkHeapChartClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-heap-chart");
}

static void
weft_gtk_heap_chart_init (WeftGtkHeapChart *self)
{
  static const WeftGtkPart part = { .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH,
                                    .answer_size = sizeof (Answer),
                                    .prepare = prepare,
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };

  self->area = _weft_gtk_new_area (draw, self, _ ("Chart"), _ ("The table has the same bands."));
  gtk_widget_set_focusable (self->area, FALSE);
  self->table = _weft_gtk_table_new (_ ("Bands"), columns, list_rows, self);
  _weft_gtk_table_sort (self->table, PEAK_COLUMN);
  _weft_gtk_view_set_up (self, &part, _ ("Heap"),
                         _weft_gtk_new_split (self->area, GTK_WIDGET (self->table), 0.5));

  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
  g_signal_connect_swapped (self->area, "query-tooltip", G_CALLBACK (on_tooltip), self);
  _weft_gtk_add_controller (self->area, gtk_gesture_click_new (), "pressed",
                            G_CALLBACK (on_pressed), self);
}

/**
 * weft_gtk_heap_chart_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a heap chart.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_heap_chart_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_HEAP_CHART, "state", state, NULL);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-export-private.h"
#include "weft-exporters-private.h"
#include "weft-resources.h"
#include "weft-svg-private.h"

/* Roots are at the top, so that a deep graph opens on its widest part. */

#define WIDTH 1200
#define MARGIN 12
#define TOP 56
#define ROW_HEIGHT 17
/* Narrower boxes are left out, which bounds the file. Zooming can still bring these to a pixel. */
#define LEAST_SHARE (1.0 / 10000)
#define MAX_DEPTH 1024

typedef struct
{
  const WeftExport *export;
  const WeftEvent *event;
  guint64 total;
  guint depth;
  GString *boxes;
} Graph;

static guint64
weigh (const Graph *self, WeftCost *node)
{
  return self->export->by_period ? weft_cost_get_total (node) : weft_cost_get_total_samples (node);
}

static char *
format_weight (Graph *self, guint64 weight)
{
  if (!self->export->by_period)
    return g_strdup_printf (dngettext (GETTEXT_PACKAGE, "%llu sample", "%llu samples", weight),
                            (unsigned long long) weight);
  if (g_str_equal (self->event->unit, "nanoseconds"))
    return g_strdup_printf (_ ("%.3f ms"), (double) weight / 1e6);
  return g_strdup_printf ("%" G_GUINT64_FORMAT " %s", weight, self->event->item.name);
}

/* The hue tells the kind of code, and the shade only tells neighbours apart. */
static void
add_colour (GString *svg, const char *name, WeftFrameKind kind)
{
  static const int hues[] = { [WEFT_FRAME_KIND_USER] = 28,
                              [WEFT_FRAME_KIND_KERNEL] = 205,
                              [WEFT_FRAME_KIND_INLINED] = 48,
                              [WEFT_FRAME_KIND_ACTIVITY] = 125 };
  int shade = (int) (g_str_hash (name) * 0x9e3779b1 >> 28);

  if (kind == WEFT_FRAME_KIND_LABEL || kind >= G_N_ELEMENTS (hues))
    g_string_append (svg, "#deddda");
  else
    g_string_append_printf (svg, "hsl(%d,%d%%,%d%%)", hues[kind] + shade - 8,
                            kind == WEFT_FRAME_KIND_ACTIVITY ? 45 : 88, 68 + shade % 4 * 3);
}

static void
add_box (Graph *self, const char *name, WeftFrameKind kind, guint depth, guint64 start,
         guint64 weight)
{
  double share = (double) weight / (double) MAX (self->total, 1);
  double from = (double) start / (double) MAX (self->total, 1);
  double width = share * (WIDTH - 2 * MARGIN);
  double x = MARGIN + from * (WIDTH - 2 * MARGIN);
  guint y = TOP + depth * ROW_HEIGHT;
  g_autofree char *amount = format_weight (self, weight);
  g_autofree char *tooltip = g_strdup_printf ("%s (%s, %.2f%%)", name, amount, 100 * share);
  GString *svg = self->boxes;

  g_string_append_printf (svg, "<g data-depth=\"%u\" data-weight=\"%" G_GUINT64_FORMAT, depth,
                          weight);
  _weft_svg_add_number (svg, "\" data-start=\"", from, "");
  _weft_svg_add_number (svg, "\" data-share=\"", share, "\" data-name=\"");
  _weft_svg_add_text (svg, name);
  _weft_svg_add_text (g_string_append (svg, "\"><title>"), tooltip);
  _weft_svg_add_number (svg, "</title><rect x=\"", x, "");
  _weft_svg_add_number (svg, "\" width=\"", width, "");
  g_string_append_printf (svg, "\" y=\"%u\" height=\"%d\" fill=\"", y, ROW_HEIGHT - 1);
  add_colour (svg, name, kind);
  _weft_svg_add_number (svg, "\"/><text x=\"", x + 3, "");
  g_string_append_printf (svg, "\" y=\"%u\">", y + 12);
  _weft_svg_add_fitted_text (svg, name, width - 6);
  g_string_append (svg, "</text></g>\n");
  self->depth = MAX (self->depth, depth + 1);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (weft_cost_get_name (*(WeftCost *const *) a),
                 weft_cost_get_name (*(WeftCost *const *) b));
}

/* Draws what is below a node, by the alphabet. The node's own time comes last. */
static void
lay_out (Graph *self, WeftCost *node, guint depth, guint64 start)
{
  g_autoptr (GListModel) list = depth < MAX_DEPTH ? weft_cost_list_children (node) : NULL;
  g_autoptr (GPtrArray) children = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; list != NULL && i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (children, g_list_model_get_item (list, i));
  g_ptr_array_sort (children, compare_names);
  for (guint i = 0; i < children->len && !g_cancellable_is_cancelled (self->export->cancellable);
       i++)
    {
      WeftCost *child = children->pdata[i];
      guint64 weight = weigh (self, child);

      if (weight > 0 && (double) weight >= (double) self->total * LEAST_SHARE)
        {
          add_box (self, weft_cost_get_name (child),
                   weft_function_get_kind (WEFT_FUNCTION (weft_cost_get_item (child))), depth + 1,
                   start, weight);
          lay_out (self, child, depth + 1, start);
        }
      start += weight;
    }
}

static void
add_controls (GString *svg)
{
  g_string_append (svg, "<style>#graph g{cursor:pointer}#graph g:hover "
                        "rect{stroke:#241f31;stroke-width:.6}.caller{opacity:.55}.match "
                        "rect{fill:#dc8add}text{white-space:pre}</style>\n");
  g_string_append_printf (svg,
                          "<foreignObject x=\"%d\" y=\"6\" width=\"240\" height=\"26\"><input "
                          "xmlns=\"http://www.w3.org/1999/xhtml\" id=\"search\" type=\"search\" "
                          "style=\"width:240px;box-sizing:border-box\" placeholder=\"",
                          WIDTH - MARGIN - 240);
  _weft_svg_add_text (svg, _ ("Search"));
  g_string_append_printf (
      svg,
      "\"/></foreignObject>\n<text id=\"status\" x=\"%d\" y=\"43\" text-anchor=\"end\" "
      "font-family=\"sans-serif\" fill=\"#5e5c64\" data-matched=\"",
      WIDTH - MARGIN);
  _weft_svg_add_text (svg, _ ("Matched:"));
  _weft_svg_add_text (g_string_append (svg, "\">"), _ ("Click to zoom, Esc to reset"));
  g_string_append (svg, "</text>\n");
}

static gboolean
write_profile (const WeftExport *export, GError **error)
{
  g_autoptr (WeftSelection) selection = weft_profile_select (export->profile);
  g_autoptr (WeftCost) root = weft_selection_build_call_tree (selection);
  g_autoptr (GBytes) script =
      g_resource_lookup_data (_weft_get_resource (), "/weft/flamegraph.js", 0, NULL);
  g_autoptr (GString) boxes = g_string_new (NULL);
  g_autoptr (GString) svg = NULL;
  g_autofree char *total = NULL;
  g_autofree char *subtitle = NULL;
  Graph graph = { export, weft_selection_get_event (selection), .boxes = boxes };

  if (graph.event == NULL)
    return _weft_export_refuse_samples (export, error);
  graph.total = weigh (&graph, root);
  add_box (&graph, weft_cost_get_name (root), WEFT_FRAME_KIND_LABEL, 0, 0, graph.total);
  lay_out (&graph, root, 0, 0);

  total = format_weight (&graph, graph.total);
  subtitle = g_strdup_printf (_ ("%s; samples: %llu; full width: %s"), graph.event->item.name,
                              (unsigned long long) weft_cost_get_total_samples (root), total);
  svg = _weft_svg_begin (export->job, WIDTH, TOP + (int) graph.depth * ROW_HEIGHT + MARGIN,
                         _ ("Flame graph"), subtitle);
  add_controls (svg);
  g_string_append_printf (svg, "<g id=\"graph\" data-left=\"%d\" data-width=\"%d", MARGIN,
                          WIDTH - 2 * MARGIN);
  _weft_svg_add_number (svg, "\" data-char=\"", WEFT_SVG_CHAR_WIDTH, "\">\n");
  g_string_append_printf (svg, "%s</g>\n<script><![CDATA[\n%s]]></script>\n", boxes->str,
                          (const char *) g_bytes_get_data (script, NULL));
  return _weft_svg_finish (svg, export->stream, export->cancellable, error);
}

gboolean
_weft_write_flamegraph (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                        GError **error)
{
  return _weft_export_profile (job, WEFT_PROFILE_FLAGS_ONE_EVENT | WEFT_PROFILE_FLAGS_SAMPLES_ONLY,
                               write_profile, stream, cancellable, error);
}

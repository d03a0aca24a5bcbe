/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-collector-private.h"
#include "weft-exporters-private.h"
#include "weft-names-private.h"
#include "weft-resources.h"
#include "weft-svg-private.h"
#include "weft-totals-private.h"

/* Roots are at the top, so that a deep graph opens on its widest part. */

#define WIDTH 1200
#define MARGIN 12
#define TOP 56
#define ROW_HEIGHT 17
/* Narrower boxes are left out, which bounds the file. Zooming can still bring these to a pixel. */
#define LEAST_SHARE (1.0 / 10000)
#define MAX_DEPTH 1024

G_DECLARE_FINAL_TYPE (WeftFlamegraph, _weft_flamegraph, WEFT, FLAMEGRAPH, WeftCollector)

/* A distinct stack, with its process as its root. */
typedef struct
{
  guint64 weight;
  guint next_name; /* of the frame that is being laid out, plus one; 0 past the leaf */
  guint length;
  gsize start; /* in the names, root first */
} Path;

struct _WeftFlamegraph
{
  WeftCollector parent_instance;

  WeftNames names;
  GArray *kinds; /* by name */
  GArray *frame_names;
  WeftTotals totals;

  GArray *paths;
  GArray *path_names;
  guint64 n_samples;
  guint64 total;
  guint depth;
  GString *boxes;
};

static guint
intern (WeftFlamegraph *self, const char *name, WeftFrameKind kind)
{
  guint number = _weft_names_intern (&self->names, name);

  *(WeftFrameKind *) _weft_array_reach (self->kinds, number) = kind;
  return number;
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  WeftFlamegraph *self = WEFT_FLAMEGRAPH (sink);

  *(guint *) _weft_array_reach (self->frame_names, id) =
      intern (self, weft_frame_get_name (frame), weft_frame_get_kind (frame));
  return TRUE;
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  WeftFlamegraph *self = (WeftFlamegraph *) sink;

  _weft_totals_translate (&self->totals, id, frames, n_frames, self->frame_names);
  return TRUE;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  _weft_totals_add (&((WeftFlamegraph *) sink)->totals, stack,
                    _weft_collector_get_track (sink, track)->process, period);
  return TRUE;
}

static gboolean
add_path (gpointer data, const guint *frames, guint n_frames, guint process, guint64 count,
          guint64 period, GError **error)
{
  WeftFlamegraph *self = data;
  Path path = { WEFT_COLLECTOR (self)->by_period ? period : count, 0, MIN (n_frames + 1, MAX_DEPTH),
                self->path_names->len };
  guint *names = &g_array_index (g_array_set_size (self->path_names, path.start + path.length),
                                 guint, path.start);

  names[0] = _weft_names_intern (&self->names, _weft_collector_get_process (self, process)->name);
  for (guint i = 1; i < path.length; i++)
    names[i] = frames[n_frames - i];
  g_array_append_val (self->paths, path);
  self->n_samples += count;
  self->total += path.weight;
  return !g_cancellable_set_error_if_cancelled (WEFT_COLLECTOR (self)->cancellable, error);
}

static char *
format_weight (WeftFlamegraph *self, guint64 weight)
{
  const WeftCollectedEvent *event = _weft_collector_get_event (self, 0);

  if (!WEFT_COLLECTOR (self)->by_period)
    return g_strdup_printf (dngettext (GETTEXT_PACKAGE, "%llu sample", "%llu samples", weight),
                            (unsigned long long) weight);
  if (g_str_equal (event->unit, "nanoseconds"))
    return g_strdup_printf (_ ("%.3f ms"), (double) weight / 1e6);
  return g_strdup_printf ("%" G_GUINT64_FORMAT " %s", weight, event->name);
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
add_box (WeftFlamegraph *self, const char *name, WeftFrameKind kind, guint depth, guint64 start,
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

/* @ranks orders the names by the alphabet. */
static int
compare_paths (gconstpointer a, gconstpointer b, gpointer ranks)
{
  guint first = ((const guint *) ranks)[((const Path *) a)->next_name];
  guint second = ((const guint *) ranks)[((const Path *) b)->next_name];

  return (first > second) - (first < second);
}

/* Draws the callees of a box, whose paths these are. */
static void
lay_out (WeftFlamegraph *self, Path *paths, guint n_paths, guint depth, guint64 start, guint *ranks)
{
  for (Path *path = paths; path < paths + n_paths; path++)
    path->next_name =
        depth < path->length ? g_array_index (self->path_names, guint, path->start + depth) + 1 : 0;
  g_qsort_with_data (paths, (int) n_paths, sizeof *paths, compare_paths, ranks);
  for (guint first = 0, end;
       first < n_paths && !g_cancellable_is_cancelled (WEFT_COLLECTOR (self)->cancellable);
       first = end)
    {
      guint name = paths[first].next_name;
      guint64 weight = 0;

      for (end = first; end < n_paths && paths[end].next_name == name; end++)
        weight += paths[end].weight;
      if (name != 0 && weight > 0 && (double) weight >= (double) self->total * LEAST_SHARE)
        {
          add_box (self, _weft_names_get (&self->names, name - 1)->str,
                   depth == 0 ? WEFT_FRAME_KIND_LABEL
                              : g_array_index (self->kinds, WeftFrameKind, name - 1),
                   depth + 1, start, weight);
          lay_out (self, paths + first, end - first, depth + 1, start, ranks);
        }
      start += weight;
    }
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer names)
{
  return strcmp (_weft_names_get (names, *(const guint *) a)->str,
                 _weft_names_get (names, *(const guint *) b)->str);
}

/* By name plus one. A box's own time comes last. */
static guint *
rank_names (WeftNames *names)
{
  guint n_names = names->strings->len;
  g_autofree guint *order = g_new (guint, n_names);
  guint *ranks = g_new (guint, n_names + 1);

  for (guint i = 0; i < n_names; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) n_names, sizeof *order, compare_names, names);
  ranks[0] = n_names;
  for (guint i = 0; i < n_names; i++)
    ranks[order[i] + 1] = i;
  return ranks;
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
finish (WeftSink *sink, GError **error)
{
  WeftFlamegraph *self = WEFT_FLAMEGRAPH (sink);
  WeftCollector *base = WEFT_COLLECTOR (sink);
  g_autoptr (GBytes) script =
      g_resource_lookup_data (_weft_get_resource (), "/weft/flamegraph.js", 0, NULL);
  g_autoptr (GString) svg = NULL;
  g_autofree guint *ranks = NULL;
  g_autofree char *total = NULL;
  g_autofree char *subtitle = NULL;

  if (!_weft_totals_foreach (&self->totals, add_path, self, error))
    return FALSE;
  if (self->paths->len == 0)
    return _weft_collector_refuse_samples (self, error);
  ranks = rank_names (&self->names);
  add_box (self, _ ("all"), WEFT_FRAME_KIND_LABEL, 0, 0, self->total);
  lay_out (self, _weft_array_begin (self->paths), self->paths->len, 0, 0, ranks);

  total = format_weight (self, self->total);
  subtitle = g_strdup_printf (_ ("%s; samples: %llu; full width: %s"),
                              _weft_collector_get_event (self, 0)->name,
                              (unsigned long long) self->n_samples, total);
  svg = _weft_svg_begin (base->job, WIDTH, TOP + (int) self->depth * ROW_HEIGHT + MARGIN,
                         _ ("Flame graph"), subtitle);
  add_controls (svg);
  g_string_append_printf (svg, "<g id=\"graph\" data-left=\"%d\" data-width=\"%d", MARGIN,
                          WIDTH - 2 * MARGIN);
  _weft_svg_add_number (svg, "\" data-char=\"", WEFT_SVG_CHAR_WIDTH, "\">\n");
  g_string_append_printf (svg, "%s</g>\n<script><![CDATA[\n%s]]></script>\n", self->boxes->str,
                          (const char *) g_bytes_get_data (script, NULL));
  return _weft_svg_finish (svg, base->stream, base->cancellable, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->finish = finish;
}

WEFT_DEFINE_COLLECTOR (WeftFlamegraph, _weft_flamegraph)

static void
finalize (GObject *object)
{
  WeftFlamegraph *self = WEFT_FLAMEGRAPH (object);

  _weft_names_clear (&self->names);
  g_array_unref (self->kinds);
  g_array_unref (self->frame_names);
  _weft_totals_clear (&self->totals);
  g_array_unref (self->paths);
  g_array_unref (self->path_names);
  g_string_free (self->boxes, TRUE);

  G_OBJECT_CLASS (_weft_flamegraph_parent_class)->finalize (object);
}

static void
_weft_flamegraph_class_init (WeftFlamegraphClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
_weft_flamegraph_init (WeftFlamegraph *self)
{
  WEFT_COLLECTOR (self)->flags = WEFT_SINK_FLAGS_ONE_EVENT | WEFT_SINK_FLAGS_SAMPLES_ONLY;
  _weft_names_init (&self->names);
  self->kinds = _weft_array_new (sizeof (WeftFrameKind), NULL);
  self->frame_names = _weft_array_new (sizeof (guint), NULL);
  _weft_totals_init (&self->totals);
  self->paths = g_array_new (FALSE, FALSE, sizeof (Path));
  self->path_names = g_array_new (FALSE, FALSE, sizeof (guint));
  self->boxes = g_string_new (NULL);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-export-private.h"
#include "weft-exporters-private.h"
#include "weft-flames-private.h"

typedef struct
{
  const WeftExport *export;
  const WeftEvent *event;
  WeftFlames flames;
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
static char *
choose_fill (const char *name, WeftFrameKind kind)
{
  static const int hues[] = { [WEFT_FRAME_KIND_USER] = 28,
                              [WEFT_FRAME_KIND_KERNEL] = 205,
                              [WEFT_FRAME_KIND_INLINED] = 48,
                              [WEFT_FRAME_KIND_ACTIVITY] = 125 };
  int shade = (int) (g_str_hash (name) * 0x9e3779b1 >> 28);

  if (kind == WEFT_FRAME_KIND_LABEL || kind >= G_N_ELEMENTS (hues))
    return g_strdup ("#deddda");
  return g_strdup_printf ("hsl(%d,%d%%,%d%%)", hues[kind] + shade - 8,
                          kind == WEFT_FRAME_KIND_ACTIVITY ? 45 : 88, 68 + shade % 4 * 3);
}

static void
add_box (Graph *self, const char *name, WeftFrameKind kind, guint depth, guint64 start,
         guint64 weight)
{
  g_autofree char *amount = format_weight (self, weight);
  g_autofree char *tooltip = g_strdup_printf ("%s (%s, %.2f%%)", name, amount,
                                              100 * (double) weight / MAX (self->flames.total, 1));
  g_autofree char *fill = choose_fill (name, kind);

  _weft_flames_add (&self->flames, &(WeftFlameBox){ .name = name,
                                                    .tooltip = tooltip,
                                                    .fill = fill,
                                                    .depth = depth,
                                                    .start = (double) start,
                                                    .weight = (double) weight });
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
  g_autoptr (GListModel) list =
      depth < WEFT_FLAMES_MAX_DEPTH ? weft_cost_list_children (node) : NULL;
  g_autoptr (GPtrArray) children = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; list != NULL && i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (children, g_list_model_get_item (list, i));
  g_ptr_array_sort (children, compare_names);
  for (guint i = 0; i < children->len && !g_cancellable_is_cancelled (self->export->cancellable);
       i++)
    {
      WeftCost *child = children->pdata[i];
      guint64 weight = weigh (self, child);

      if (_weft_flames_can_show (&self->flames, (double) weight))
        {
          add_box (self, weft_cost_get_name (child),
                   weft_function_get_kind (WEFT_FUNCTION (weft_cost_get_item (child))), depth + 1,
                   start, weight);
          lay_out (self, child, depth + 1, start);
        }
      start += weight;
    }
}

static gboolean
write_profile (const WeftExport *export, GError **error)
{
  g_autoptr (WeftSelection) selection = weft_profile_select (export->profile);
  g_autoptr (WeftCost) root = weft_selection_build_call_tree (selection);
  g_autoptr (GString) boxes = g_string_new (NULL);
  g_autofree char *total = NULL;
  g_autofree char *subtitle = NULL;
  Graph graph = { export, weft_selection_get_event (selection), { boxes } };

  if (graph.event == NULL)
    return _weft_export_refuse_samples (export, error);
  graph.flames.total = (double) weigh (&graph, root);
  add_box (&graph, weft_cost_get_name (root), WEFT_FRAME_KIND_LABEL, 0, 0, weigh (&graph, root));
  lay_out (&graph, root, 0, 0);

  total = format_weight (&graph, weigh (&graph, root));
  subtitle = g_strdup_printf (_ ("%s; samples: %llu; full width: %s"), graph.event->item.name,
                              (unsigned long long) weft_cost_get_total_samples (root), total);
  return _weft_flames_write (&graph.flames, export->job, _ ("Flame graph"), subtitle,
                             export->stream, export->cancellable, error);
}

gboolean
_weft_write_flamegraph (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                        GError **error)
{
  return _weft_export_profile (job, WEFT_PROFILE_FLAGS_ONE_EVENT | WEFT_PROFILE_FLAGS_SAMPLES_ONLY,
                               write_profile, stream, cancellable, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-diff-flamegraph.h"
#include "weft-flames-private.h"

/* A box is as wide as its cost before and after together, so what has vanished has a box too. */

static double
weigh (WeftChange *node)
{
  return weft_change_get_before (node) + weft_change_get_after (node);
}

static char *
format_amount (WeftChange *node, double amount)
{
  if (g_str_equal (weft_change_get_unit (node), "nanoseconds"))
    return g_strdup_printf (_ ("%.3f ms"), amount / 1e6);
  if (g_str_equal (weft_change_get_unit (node), "bytes"))
    return g_format_size ((guint64) amount);
  return g_strdup_printf ("%.0f", amount);
}

static char *
describe (WeftChange *node)
{
  double before = weft_change_get_before (node);
  g_autofree char *old = format_amount (node, before);
  g_autofree char *new = format_amount (node, weft_change_get_after (node));
  g_autofree char *verdict =
      before == 0 ? g_strdup (_ ("new"))
      : weft_change_get_after (node) == 0
          ? g_strdup (_ ("gone"))
          : g_strdup_printf ("%+.1f%%", 100 * weft_change_get_delta (node) / before);

  return g_strdup_printf (weft_change_is_significant (node) ? "%s → %s, %s"
                                                            : _ ("%s → %s, %s, no finding"),
                          old, new, verdict);
}

/* The shade is deepest for what is new or gone. */
static char *
choose_fill (WeftChange *node)
{
  double tilt = weft_change_get_delta (node) / weigh (node);

  if (!weft_change_is_significant (node))
    return g_strdup ("#e6e5e2");
  return g_strdup_printf ("hsl(%d,85%%,%d%%)", tilt > 0 ? 4 : 212,
                          92 - (int) (30 * sqrt (fabs (tilt))));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (weft_change_get_name (*(WeftChange *const *) a),
                 weft_change_get_name (*(WeftChange *const *) b));
}

/* Draws a node, and what is below it by the alphabet. */
static void
lay_out (WeftFlames *flames, WeftChange *node, guint depth, double start, GCancellable *cancellable)
{
  g_autoptr (GListModel) list =
      depth < WEFT_FLAMES_MAX_DEPTH ? weft_change_list_children (node) : NULL;
  g_autoptr (GPtrArray) children = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *change = describe (node);
  g_autofree char *tooltip = g_strdup_printf ("%s (%s)", weft_change_get_name (node), change);
  g_autofree char *fill = choose_fill (node);

  _weft_flames_add (flames, &(WeftFlameBox){ .name = weft_change_get_name (node),
                                             .tooltip = tooltip,
                                             .fill = fill,
                                             .depth = depth,
                                             .start = start,
                                             .weight = weigh (node) });
  for (guint i = 0; list != NULL && i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (children, g_list_model_get_item (list, i));
  g_ptr_array_sort (children, compare_names);
  for (guint i = 0; i < children->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      if (_weft_flames_can_show (flames, weigh (children->pdata[i])))
        lay_out (flames, children->pdata[i], depth + 1, start, cancellable);
      start += weigh (children->pdata[i]);
    }
}

/**
 * weft_write_diff_flame_graph:
 * @diff: the diff
 * @stream: where to write; it is left open
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Draws both sides of a diff as one flame graph, in SVG. What grew beyond noise is red, and what
 * shrank or vanished is blue.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_write_diff_flame_graph (WeftDiff *diff, GOutputStream *stream, GCancellable *cancellable,
                             GError **error)
{
  g_autoptr (GString) boxes = g_string_new (NULL);
  g_autoptr (WeftChange) root = NULL;
  g_autofree char *change = NULL;
  g_autofree char *title = NULL;
  WeftFlames flames = { boxes };

  g_return_val_if_fail (WEFT_IS_DIFF (diff) && G_IS_OUTPUT_STREAM (stream), FALSE);

  root = weft_diff_build_call_tree (diff);
  if (root == NULL)
    {
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                           _ ("a flame graph needs samples in every run"));
      return FALSE;
    }
  flames.total = weigh (root);
  lay_out (&flames, root, 0, 0, cancellable);
  change = describe (root);
  title = g_strdup_printf (_ ("Difference: %s"), change);
  return _weft_flames_write (&flames, NULL, title,
                             _ ("Red grew, blue shrank or vanished, grey is no finding. Width is "
                                "before and after together."),
                             stream, cancellable, error);
}

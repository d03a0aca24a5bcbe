/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "viewer-costs.h"

struct _ViewerCosts
{
  GObject parent_instance;

  ViewerModel *model;
  guint event;
  GArray *costs;
  ViewerColumn order;
  gboolean falls;
};

static guint changed;

static GType
get_item_type (GListModel *list)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *list)
{
  return VIEWER_COSTS (list)->costs->len;
}

static gpointer
get_item (GListModel *list, guint position)
{
  return position < get_n_items (list) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ViewerCosts, viewer_costs, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_init))

static void
viewer_costs_finalize (GObject *object)
{
  g_clear_object (&VIEWER_COSTS (object)->model);
  g_array_unref (VIEWER_COSTS (object)->costs);

  G_OBJECT_CLASS (viewer_costs_parent_class)->finalize (object);
}

static void
viewer_costs_class_init (ViewerCostsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = viewer_costs_finalize;
  changed = g_signal_new ("changed", VIEWER_TYPE_COSTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                          G_TYPE_NONE, 0);
}

static void
viewer_costs_init (ViewerCosts *self)
{
  self->costs = g_array_new (FALSE, FALSE, sizeof (ViewerCost));
}

static int
compare_numbers (guint64 a, guint64 b)
{
  return (a > b) - (a < b);
}

static int
compare_costs (gconstpointer first, gconstpointer second, gpointer data)
{
  const ViewerCosts *self = data;
  const ViewerCost *a = first;
  const ViewerCost *b = second;
  const ViewerFunction *function_a = viewer_tree_get_function (self->model->tree, a->function);
  const ViewerFunction *function_b = viewer_tree_get_function (self->model->tree, b->function);
  int by_name = compare_numbers (function_a->rank, function_b->rank);
  int order = by_name;

  if (self->order == VIEWER_COLUMN_LIBRARY)
    order = g_strcmp0 (function_a->library, function_b->library);
  else if (self->order >= VIEWER_COLUMN_TOTAL ||
           (self->order >= VIEWER_COLUMN_SELF && a->self == b->self))
    order = compare_numbers (a->total, b->total);
  else if (self->order >= VIEWER_COLUMN_SELF)
    order = compare_numbers (a->self, b->self);
  return order == 0 ? by_name : self->falls ? -order : order;
}

void
viewer_costs_sort (ViewerCosts *self, ViewerColumn order, gboolean falls)
{
  self->order = order;
  self->falls = falls;
  g_array_sort_with_data (self->costs, compare_costs, self);
  g_signal_emit (self, changed, 0);
}

/* Takes @costs. */
void
viewer_costs_set (ViewerCosts *self, ViewerModel *model, guint event, GArray *costs)
{
  g_autoptr (GArray) old = self->costs;
  guint n_kept = MIN (old->len, costs->len);

  g_set_object (&self->model, model);
  self->event = event;
  self->costs = costs;
  g_array_sort_with_data (costs, compare_costs, self);
  if (old->len != costs->len)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, old->len - n_kept,
                                costs->len - n_kept);
  g_signal_emit (self, changed, 0);
}

/* VIEWER_NONE past the end. */
guint
viewer_costs_get_function (ViewerCosts *self, guint position)
{
  return position < self->costs->len ? g_array_index (self->costs, ViewerCost, position).function
                                     : VIEWER_NONE;
}

guint
viewer_costs_find (ViewerCosts *self, guint function)
{
  for (guint position = 0; position < self->costs->len; position++)
    if (viewer_costs_get_function (self, position) == function)
      return position;
  return GTK_INVALID_LIST_POSITION;
}

char *
viewer_costs_format (ViewerCosts *self, guint position, ViewerColumn column)
{
  const ViewerCost *cost =
      position < self->costs->len ? &g_array_index (self->costs, ViewerCost, position) : NULL;
  const ViewerFunction *function;
  guint64 weight;

  if (cost == NULL)
    return g_strdup ("");
  function = viewer_tree_get_function (self->model->tree, cost->function);
  weight = column >= VIEWER_COLUMN_TOTAL ? cost->total : cost->self;
  if (column == VIEWER_COLUMN_NAME)
    return g_strdelimit (g_strdup (function->name), "\n\r", ' ');
  if (column == VIEWER_COLUMN_LIBRARY)
    return function->library != NULL ? g_path_get_basename (function->library) : g_strdup ("");
  if (weight == 0)
    return g_strdup ("");
  if (column == VIEWER_COLUMN_SELF || column == VIEWER_COLUMN_TOTAL)
    return viewer_format_weight (viewer_model_get_event (self->model, self->event), weight);
  return viewer_format_share (weight, self->model->tree->total[VIEWER_ROOT]);
}

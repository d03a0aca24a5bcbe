/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include "viewer-tree.h"

typedef struct
{
  guint parent;
  guint function;
  guint child;
} Edge;

static guint
edge_hash (gconstpointer edge)
{
  return ((const Edge *) edge)->parent * 0x9e3779b1 + ((const Edge *) edge)->function;
}

static gboolean
edge_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Edge, child)) == 0;
}

static guint
function_hash (gconstpointer function)
{
  return g_str_hash (((const ViewerFunction *) function)->name);
}

static gboolean
function_equal (gconstpointer first, gconstpointer second)
{
  const ViewerFunction *a = first;
  const ViewerFunction *b = second;

  return g_str_equal (a->name, b->name) && g_strcmp0 (a->library, b->library) == 0;
}

static void
function_free (gpointer data)
{
  g_free (((ViewerFunction *) data)->name);
  g_free (((ViewerFunction *) data)->library);
  g_free (data);
}

ViewerTree *
viewer_tree_new (void)
{
  ViewerTree *self = g_new (ViewerTree, 1);

  *self = (ViewerTree){ g_ptr_array_new_with_free_func (function_free),
                        g_array_new (FALSE, FALSE, sizeof (ViewerNode)),
                        g_hash_table_new (function_hash, function_equal),
                        g_hash_table_new_full (edge_hash, edge_equal, g_free, NULL) };
  g_array_append_vals (
      self->nodes,
      &(ViewerNode){ VIEWER_ROOT, viewer_tree_add_function (self, _ ("All samples"), NULL,
                                                            WEFT_FRAME_KIND_LABEL) },
      1);
  return self;
}

void
viewer_tree_free (ViewerTree *self)
{
  g_clear_pointer (&self->function_ids, g_hash_table_unref);
  g_clear_pointer (&self->edges, g_hash_table_unref);
  g_ptr_array_unref (self->functions);
  g_array_unref (self->nodes);
  g_free (self->self);
  g_free (self->total);
  g_free (self);
}

guint
viewer_tree_add_function (ViewerTree *self, const char *name, const char *library,
                          WeftFrameKind kind)
{
  ViewerFunction *function = g_hash_table_lookup (
      self->function_ids, &(ViewerFunction){ (char *) name, (char *) library });

  if (function == NULL)
    {
      function = g_new (ViewerFunction, 1);
      *function =
          (ViewerFunction){ g_strdup (name), g_strdup (library), kind, self->functions->len };
      g_ptr_array_add (self->functions, function);
      g_hash_table_add (self->function_ids, function);
    }
  return function->id;
}

guint
viewer_tree_add_child (ViewerTree *self, guint parent, guint function)
{
  Edge key = { parent, function, self->nodes->len };
  const Edge *edge = g_hash_table_lookup (self->edges, &key);

  if (edge != NULL)
    return edge->child;
  g_hash_table_add (self->edges, g_memdup2 (&key, sizeof key));
  g_array_append_vals (self->nodes, &(ViewerNode){ parent, function }, 1);
  return key.child;
}

static int
compare_functions (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(ViewerFunction *const *) a)->name, (*(ViewerFunction *const *) b)->name);
}

static int
compare_nodes (gconstpointer a, gconstpointer b, gpointer self)
{
  return (int) viewer_tree_get_function (self,
                                         viewer_tree_get_node (self, *(const guint *) b)->function)
             ->rank -
         (int) viewer_tree_get_function (self,
                                         viewer_tree_get_node (self, *(const guint *) a)->function)
             ->rank;
}

/* Children are linked in the order of the alphabet. */
static void
link_children (ViewerTree *self)
{
  g_autoptr (GPtrArray) functions = g_ptr_array_copy (self->functions, NULL, NULL);
  g_autofree guint *order = g_new (guint, self->nodes->len);
  ViewerNode *nodes = (ViewerNode *) (gpointer) self->nodes->data;

  g_ptr_array_set_free_func (functions, NULL);
  g_ptr_array_sort (functions, compare_functions);
  for (guint i = 0; i < functions->len; i++)
    ((ViewerFunction *) functions->pdata[i])->rank = i;
  for (guint i = 0; i < self->nodes->len; i++)
    order[i] = i;
  g_qsort_with_data (order + 1, (int) self->nodes->len - 1, sizeof *order, compare_nodes, self);
  for (guint i = 1; i < self->nodes->len; i++)
    {
      ViewerNode *parent = &nodes[nodes[order[i]].parent];

      nodes[order[i]].next_sibling = parent->first_child;
      parent->first_child = order[i];
    }
}

static void
find_recursion (ViewerTree *self)
{
  g_autofree guint *on_path = g_new0 (guint, self->functions->len);
  ViewerNode *nodes = (ViewerNode *) (gpointer) self->nodes->data;

  for (guint id = nodes[VIEWER_ROOT].first_child; id != VIEWER_ROOT;)
    {
      nodes[id].is_recursive = on_path[nodes[id].function]++ > 0;
      if (nodes[id].first_child != 0)
        {
          id = nodes[id].first_child;
          continue;
        }
      for (; id != VIEWER_ROOT && nodes[id].next_sibling == 0; id = nodes[id].parent)
        on_path[nodes[id].function]--;
      on_path[nodes[id].function]--;
      id = nodes[id].next_sibling;
    }
}

void
viewer_tree_finish (ViewerTree *self)
{
  g_clear_pointer (&self->function_ids, g_hash_table_unref);
  g_clear_pointer (&self->edges, g_hash_table_unref);
  link_children (self);
  find_recursion (self);
  self->self = g_new0 (guint64, self->nodes->len);
  self->total = g_new0 (guint64, self->nodes->len);
}

/* Works the totals out from the nodes' own weights. */
void
viewer_tree_add_up (ViewerTree *self)
{
  memcpy (self->total, self->self, self->nodes->len * sizeof *self->total);
  for (guint id = self->nodes->len - 1; id > VIEWER_ROOT; id--)
    self->total[viewer_tree_get_node (self, id)->parent] += self->total[id];
}

/* Takes @costs, which is by function. Headings count only where a sample has nothing else. */
static GArray *
list_costs (const ViewerTree *self, ViewerCost *costs, gboolean with_headings)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (ViewerCost));

  for (guint id = 0; id < self->functions->len; id++)
    {
      WeftFrameKind kind = viewer_tree_get_function (self, id)->kind;

      if (!with_headings && (kind == WEFT_FRAME_KIND_LABEL || kind == WEFT_FRAME_KIND_ACTIVITY))
        costs[id].total = costs[id].self;
      if (costs[id].total > 0)
        g_array_append_vals (list, &(ViewerCost){ id, costs[id].self, costs[id].total }, 1);
    }
  g_free (costs);
  return list;
}

GArray *
viewer_tree_list_functions (const ViewerTree *self)
{
  ViewerCost *costs = g_new0 (ViewerCost, self->functions->len);

  for (guint id = 1; id < self->nodes->len; id++)
    {
      const ViewerNode *node = viewer_tree_get_node (self, id);

      costs[node->function].self += self->self[id];
      costs[node->function].total += node->is_recursive ? 0 : self->total[id];
    }
  return list_costs (self, costs, FALSE);
}

/* What the function's outermost calls cost, by who made them. */
GArray *
viewer_tree_list_callers (const ViewerTree *self, guint function)
{
  ViewerCost *costs = g_new0 (ViewerCost, self->functions->len);

  for (guint id = 1; id < self->nodes->len; id++)
    {
      const ViewerNode *node = viewer_tree_get_node (self, id);

      if (node->function == function && !node->is_recursive)
        costs[viewer_tree_get_node (self, node->parent)->function].total += self->total[id];
    }
  return list_costs (self, costs, TRUE);
}

/* What its outermost calls spend in each function that they call. */
GArray *
viewer_tree_list_callees (const ViewerTree *self, guint function)
{
  ViewerCost *costs = g_new0 (ViewerCost, self->functions->len);

  for (guint id = 1; id < self->nodes->len; id++)
    {
      const ViewerNode *node = viewer_tree_get_node (self, id);

      if (node->function != function || node->is_recursive)
        continue;
      for (guint child = node->first_child; child != 0;
           child = viewer_tree_get_node (self, child)->next_sibling)
        costs[viewer_tree_get_node (self, child)->function].total += self->total[child];
    }
  return list_costs (self, costs, TRUE);
}

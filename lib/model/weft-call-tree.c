/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-cost-private.h"

/* A node is a range of paths that begin alike. Listing its children sorts that range by the next
 * function, which leaves each child with a range of its own. */

#define ENDED G_MAXUINT
#define PREFETCH_DISTANCE 12

/* A stack, with its process below its root. */
typedef struct
{
  WeftRow frames;
  guint64 count;
  guint64 period;
  guint process; /* the function that stands for it */
  guint branch;
} Path;

typedef struct
{
  guint function;
  guint n_paths;
  guint next_place;
  WeftAmounts amounts;
} Branch;

struct _WeftCallTree
{
  WeftSelection *selection;
  GMutex lock;
  GArray *paths;
  guint *branch_numbers; /* by function, plus one; all 0 between two listings */
};

static void
tree_clear (gpointer data)
{
  WeftCallTree *self = data;

  g_object_unref (self->selection);
  g_mutex_clear (&self->lock);
  g_array_unref (self->paths);
  g_free (self->branch_numbers);
}

void
_weft_call_tree_unref (WeftCallTree *self)
{
  g_atomic_rc_box_release_full (self, tree_clear);
}

/* The path's function below a node at @depth, and whether its samples were taken there. */
static inline guint
get_function (const WeftSelection *selection, const Path *path, guint depth, gboolean *is_leaf)
{
  guint length = _weft_row_length (path->frames);
  guint from_leaf = selection->is_inverted ? depth : length - depth;

  *is_leaf = from_leaf == 0;
  if (depth > length)
    return ENDED;
  return from_leaf == length
             ? path->process
             : selection->profile->frame_functions[_weft_row_get (path->frames, from_leaf)];
}

/* The first branch has the paths that end at the node. */
static GArray *
find_branches (WeftCallTree *self, Path *paths, guint n_paths, guint depth)
{
  GArray *branches = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Branch)), 1);

  for (guint i = 0; i < n_paths; i++)
    {
      gboolean is_leaf;
      guint function = get_function (self->selection, &paths[i], depth, &is_leaf);
      Branch *branch;

      if (i + PREFETCH_DISTANCE < n_paths)
        __builtin_prefetch (paths[i + PREFETCH_DISTANCE].frames.words);
      if (function != ENDED && self->branch_numbers[function] == 0)
        self->branch_numbers[function] =
            g_array_append_vals (branches, &(Branch){ function }, 1)->len - 1;
      paths[i].branch = function != ENDED ? self->branch_numbers[function] : 0;
      branch = &g_array_index (branches, Branch, paths[i].branch);
      branch->n_paths++;
      _weft_amounts_add (&branch->amounts, is_leaf, paths[i].count, paths[i].period);
    }
  for (guint i = 1; i < branches->len; i++)
    self->branch_numbers[g_array_index (branches, Branch, i).function] = 0;
  return branches;
}

/* Leaves each branch's next place at the end of its paths. */
static void
sort_by_branch (Path *paths, guint n_paths, Branch *branches, guint n_branches)
{
  g_autofree guint *ends = g_new (guint, n_branches);

  for (guint i = 0, place = 0; i < n_branches; i++)
    {
      branches[i].next_place = place;
      ends[i] = place += branches[i].n_paths;
    }
  for (guint i = 0; i < n_branches; i++)
    while (branches[i].next_place < ends[i])
      {
        Path *here = &paths[branches[i].next_place];
        Path *home = &paths[branches[here->branch].next_place++];

        if (home != here)
          {
            Path displaced = *home;

            *home = *here;
            *here = displaced;
          }
      }
}

static GListModel *
make_children (WeftCallTree *self, const WeftCost *node)
{
  Path *paths = &g_array_index (self->paths, Path, node->first_path);
  g_autoptr (GArray) branches = find_branches (self, paths, node->n_paths, node->depth);
  GPtrArray *children;

  if (branches->len == 1)
    return NULL;
  sort_by_branch (paths, node->n_paths, (Branch *) (gpointer) branches->data, branches->len);
  children = g_ptr_array_new_full (branches->len - 1, g_object_unref);
  for (guint i = 1; i < branches->len; i++)
    {
      const Branch *branch = &g_array_index (branches, Branch, i);
      WeftCost *child = _weft_cost_new (
          self->selection, self->selection->profile->functions->pdata[branch->function],
          &branch->amounts);

      child->tree = g_atomic_rc_box_acquire (self);
      child->first_path = node->first_path + branch->next_place - branch->n_paths;
      child->n_paths = branch->n_paths;
      child->depth = node->depth + 1;
      g_ptr_array_add (children, child);
    }
  return _weft_costs_take_by_total (children);
}

/* The list belongs to the node, and is NULL for a leaf. */
GListModel *
_weft_call_tree_list_children (WeftCost *node)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&node->tree->lock);

  if (node->n_paths > 0)
    node->children = make_children (node->tree, node);
  node->n_paths = 0;
  return node->children;
}

/**
 * weft_selection_build_call_tree:
 * @self: the selection
 *
 * Makes the call tree. From the top down, the root's children are the processes, and a node's
 * children are what it called. In an inverted tree, they are the functions in which samples were
 * taken, and a node's children are its callers.
 *
 * A node's children are worked out when they are first listed, so a tree costs only as much as is
 * looked at.
 *
 * Returns: (transfer full): the root, which stands for all selected samples
 *
 * Since: 1.1
 */
WeftCost *
weft_selection_build_call_tree (WeftSelection *self)
{
  WeftCallTree *tree;
  WeftCost *root;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  tree = g_atomic_rc_box_new0 (WeftCallTree);
  tree->selection = g_object_ref (self);
  g_mutex_init (&tree->lock);
  tree->paths = g_array_new (FALSE, FALSE, sizeof (Path));
  tree->branch_numbers = g_new0 (guint, self->profile->functions->len);
  for (WeftStackIter iter = _weft_selection_iterate (self); _weft_stack_iter_next (&iter);)
    g_array_append_vals (tree->paths,
                         &(Path){ .frames = iter.frames,
                                  .count = iter.count,
                                  .period = iter.period,
                                  .process = iter.track->process->function },
                         1);

  root = _weft_cost_new (
      self, NULL,
      &(WeftAmounts){ .total = self->whole.period, .total_samples = self->whole.count });
  root->name = g_strdup (_ ("all"));
  root->tree = tree;
  root->n_paths = tree->paths->len;
  return root;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-call-tree.h"
#include "weft-gtk-view-private.h"

/**
 * WeftGtkCallTree:
 *
 * The selection's call tree as a table, from the top down or, if the selection is inverted, from
 * the bottom up.
 *
 * ## CSS nodes
 *
 * Its node is `weft-call-tree`.
 *
 * Since: 1.1
 */
struct _WeftGtkCallTree
{
  WeftGtkView parent_instance;

  WeftGtkTable *table;
  const struct Answer *shown; /* may be NULL */
  gboolean is_inverted;
  gboolean is_fresh; /* nothing has been expanded yet */
};

G_DEFINE_FINAL_TYPE (WeftGtkCallTree, weft_gtk_call_tree, WEFT_GTK_TYPE_VIEW)

/* The children of a lighter node are found fast enough for the main thread. */
#define HEAVY_SHARE 0.02
/* At first the hottest path is open, down to where less than this goes on. */
#define OPEN_SHARE 0.25

typedef struct Answer
{
  WeftGtkQuestion question;
  WeftCost *root;
} Answer;

static const WeftGtkColumn columns[] = {
  { N_ ("Function"), WEFT_GTK_CELL_NAME },
  { N_ ("Library"), WEFT_GTK_CELL_DETAIL, .is_optional = TRUE },
  { N_ ("Total"), WEFT_GTK_CELL_AMOUNT, WEFT_GTK_TOTAL, .is_optional = TRUE },
  { N_ ("Total %"), WEFT_GTK_CELL_SHARE, WEFT_GTK_TOTAL },
  { N_ ("Self"), WEFT_GTK_CELL_AMOUNT, WEFT_GTK_SELF, .is_optional = TRUE },
  { N_ ("Self %"), WEFT_GTK_CELL_SHARE, WEFT_GTK_SELF },
  { NULL },
};
#define TOTAL_SHARE_COLUMN 3

/* Listing them would sort all stacks below each row that is shown. An inverted tree ends only at
 * the processes, which are labels. */
static gboolean
has_children (const Answer *answer, WeftCost *node)
{
  g_autoptr (GListModel) children = NULL;

  if (!weft_selection_get_inverted (answer->question.selection))
    return weft_cost_get_total_samples (node) > weft_cost_get_self_samples (node);
  if (weft_function_get_kind (WEFT_FUNCTION (weft_cost_get_item (node))) != WEFT_FRAME_KIND_LABEL)
    return TRUE;
  children = weft_cost_list_children (node);
  return children != NULL;
}

static void
list_rows (gpointer view, const WeftGtkRow *parent, GArray *rows)
{
  const Answer *answer = WEFT_GTK_CALL_TREE (view)->shown;
  g_autoptr (GListModel) children = NULL;

  if (answer == NULL)
    return;
  children = weft_cost_list_children (parent != NULL ? parent->subject : answer->root);
  _weft_gtk_append_cost_rows (rows, children);
  for (guint i = 0; i < rows->len; i++)
    {
      WeftGtkRow *row = &g_array_index (rows, WeftGtkRow, i);

      row->has_children = has_children (answer, row->subject);
      row->is_dim = !_weft_gtk_matches (&answer->question, row->name);
    }
}

static void
prepare (gpointer view, gpointer data)
{
  const Answer *shown = WEFT_GTK_CALL_TREE (view)->shown;
  Answer *answer = data;

  if (shown != NULL && shown->question.selection == answer->question.selection)
    answer->root = g_object_ref (shown->root);
}

static void
compute (gpointer data)
{
  g_autoptr (GPtrArray) heavy = g_ptr_array_new ();
  Answer *answer = data;

  if (answer->root != NULL)
    return;
  answer->root = weft_selection_build_call_tree (answer->question.selection);
  g_ptr_array_add (heavy, answer->root);
  for (guint i = 0; i < heavy->len; i++)
    {
      g_autoptr (GPtrArray) children =
          _weft_gtk_list_items (weft_cost_list_children (heavy->pdata[i]));

      for (guint k = 0;
           k < children->len && weft_cost_get_total_share (children->pdata[k]) >= HEAVY_SHARE; k++)
        g_ptr_array_add (heavy, children->pdata[k]);
    }
}

static void
clear (gpointer data)
{
  g_clear_object (&((Answer *) data)->root);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkCallTree *self = view;
  WeftGtkCellFormat format = _weft_gtk_format_for_costs (data);

  self->shown = data;
  if (self->shown != NULL &&
      self->is_inverted != weft_selection_get_inverted (self->shown->question.selection))
    {
      self->is_inverted = !self->is_inverted;
      self->is_fresh = TRUE;
    }
  if (self->is_fresh)
    _weft_gtk_table_reset (self->table);
  format.is_tree = TRUE;
  _weft_gtk_table_fill (self->table, format);
  /* From the bottom up, the first rows are the answer, and expanding one would push them away. */
  if (self->is_fresh && !self->is_inverted)
    _weft_gtk_rows_expand_first_path (_weft_gtk_table_get_rows (self->table), 0, OPEN_SHARE);
  self->is_fresh &= self->shown == NULL;
}

static void
changed (gpointer view, WeftGtkChange changes)
{
  WEFT_GTK_CALL_TREE (view)->is_fresh |= (changes & WEFT_GTK_CHANGE_RECORDING) != 0;
}

static void
weft_gtk_call_tree_class_init (WeftGtkCallTreeClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-call-tree");
}

static void
weft_gtk_call_tree_init (WeftGtkCallTree *self)
{
  static const WeftGtkPart part = { .changed = changed,
                                    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH,
                                    .answer_size = sizeof (Answer),
                                    .prepare = prepare,
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };

  self->table = _weft_gtk_table_new (_ ("Calls"), columns, list_rows, self);
  _weft_gtk_table_sort (self->table, TOTAL_SHARE_COLUMN);
  _weft_gtk_view_connect_functions (self, self->table, TRUE);
  _weft_gtk_view_set_up (self, &part, _ ("Call Tree"), self->table);
}

/**
 * weft_gtk_call_tree_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a call tree.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_call_tree_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_CALL_TREE, "state", state, NULL);
}

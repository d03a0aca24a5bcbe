/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-calls-private.h"
#include "weft-gtk-function-list.h"

/**
 * WeftGtkFunctionList:
 *
 * The selection's functions that match the search, beside the callers and callees of the state's
 * function.
 *
 * ## CSS nodes
 *
 * Its node is `weft-function-list`.
 *
 * Since: 1.1
 */
struct _WeftGtkFunctionList
{
  WeftGtkView parent_instance;

  WeftGtkTable *table;
  const struct Answer *shown; /* may be NULL */
};

G_DEFINE_FINAL_TYPE (WeftGtkFunctionList, weft_gtk_function_list, WEFT_GTK_TYPE_VIEW)

typedef struct Answer
{
  WeftGtkQuestion question;
  GListModel *costs;
  GArray *rows;
} Answer;

static const WeftGtkColumn columns[] = {
  { N_ ("Function"), WEFT_GTK_CELL_NAME },
  { N_ ("Library"), WEFT_GTK_CELL_DETAIL, .is_optional = TRUE },
  { N_ ("Self"), WEFT_GTK_CELL_AMOUNT, WEFT_GTK_SELF, .is_optional = TRUE },
  { N_ ("Self %"), WEFT_GTK_CELL_SHARE, WEFT_GTK_SELF },
  { N_ ("Total"), WEFT_GTK_CELL_AMOUNT, WEFT_GTK_TOTAL, .is_optional = TRUE },
  { N_ ("Total %"), WEFT_GTK_CELL_SHARE, WEFT_GTK_TOTAL },
  { NULL },
};
#define SELF_SHARE_COLUMN 3

static void
list_rows (gpointer view, const WeftGtkRow *parent, GArray *rows)
{
  const Answer *answer = WEFT_GTK_FUNCTION_LIST (view)->shown;

  if (answer != NULL)
    g_array_append_vals (rows, answer->rows->data, answer->rows->len);
}

static void
compute (gpointer data)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (WeftGtkRow));
  Answer *answer = data;

  answer->costs = weft_selection_list_functions (answer->question.selection);
  answer->rows = g_array_new (FALSE, FALSE, sizeof (WeftGtkRow));
  _weft_gtk_append_cost_rows (all, answer->costs);
  for (guint i = 0; i < all->len; i++)
    if (_weft_gtk_matches (&answer->question, g_array_index (all, WeftGtkRow, i).name))
      g_array_append_val (answer->rows, g_array_index (all, WeftGtkRow, i));
}

static void
clear (gpointer data)
{
  g_array_unref (((Answer *) data)->rows);
  g_object_unref (((Answer *) data)->costs);
}

static void
mark_function (WeftGtkFunctionList *self)
{
  WeftFunction *function = weft_gtk_state_get_function (_weft_gtk_get_state (self));

  if (function != NULL && self->shown != NULL)
    _weft_gtk_table_select_key (self->table, _weft_gtk_get_function_key (function));
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkFunctionList *self = view;

  if (data == NULL)
    _weft_gtk_table_reset (self->table);
  self->shown = data;
  _weft_gtk_table_fill (self->table, _weft_gtk_format_for_costs (data));
  mark_function (self);
}

static void
changed (gpointer view, WeftGtkChange changes)
{
  if (changes & WEFT_GTK_CHANGE_FUNCTION)
    mark_function (view);
}

static void
weft_gtk_function_list_class_init (WeftGtkFunctionListClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-function-list");
}

static void
weft_gtk_function_list_init (WeftGtkFunctionList *self)
{
  static const WeftGtkPart part = { .changed = changed,
                                    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH,
                                    .answer_size = sizeof (Answer),
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };

  self->table = _weft_gtk_table_new (_ ("Functions"), columns, list_rows, self);
  _weft_gtk_table_sort (self->table, SELF_SHARE_COLUMN);
  _weft_gtk_view_connect_functions (self, self->table, TRUE);
  _weft_gtk_view_set_up (self, &part, _ ("Functions"),
                         _weft_gtk_new_split (GTK_WIDGET (self->table),
                                              _weft_gtk_view_new_inner (self, WEFT_GTK_TYPE_CALLS),
                                              0.64));
}

/**
 * weft_gtk_function_list_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a list of functions.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_function_list_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_FUNCTION_LIST, "state", state, NULL);
}

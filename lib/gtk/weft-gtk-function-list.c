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
 * function. A button adds columns for the profile's other events.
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

  GtkWidget *bar;
  GtkToggleButton *wants_others;
  WeftGtkTable *table;
  const struct Answer *shown; /* may be NULL */
};

G_DEFINE_FINAL_TYPE (WeftGtkFunctionList, weft_gtk_function_list, WEFT_GTK_TYPE_VIEW)

typedef struct Answer
{
  WeftGtkQuestion question;
  gboolean wants_others;
  GPtrArray *others;  /* the events beside the selection's */
  GPtrArray *costs;   /* the lists that the rows borrow from */
  GHashTable *shares; /* by function: its self and its total share of each other event */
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

static GPtrArray *
list_other_events (WeftSelection *selection)
{
  GPtrArray *events =
      _weft_gtk_list_items (weft_profile_list_events (weft_selection_get_profile (selection)));

  for (guint i = events->len; i-- > 0;)
    if (events->pdata[i] == weft_selection_get_event (selection) ||
        weft_event_get_n_samples (events->pdata[i]) == 0)
      g_ptr_array_remove_index (events, i);
  return events;
}

static double *
add_shares (Answer *answer, WeftGtkRow *row)
{
  double *shares = g_new0 (double, (gsize) 2 * answer->others->len);

  row->extra_shares = shares;
  row->n_extra_shares = 2 * answer->others->len;
  g_hash_table_insert (answer->shares, weft_cost_get_item (row->subject), shares);
  return shares;
}

/* A function that only this event has gets a row too. */
static void
add_other_event (Answer *answer, gsize event, GArray *rows)
{
  g_autoptr (WeftSelection) selection =
      weft_selection_with_event (answer->question.selection, answer->others->pdata[event]);
  GListModel *costs = weft_selection_list_functions (selection);

  g_ptr_array_add (answer->costs, costs);
  for (guint i = 0; i < g_list_model_get_n_items (costs); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);
      double *shares = g_hash_table_lookup (answer->shares, weft_cost_get_item (cost));

      if (shares == NULL)
        {
          WeftGtkRow row = _weft_gtk_row_for_cost (cost);

          row.values[WEFT_GTK_SELF] = row.values[WEFT_GTK_TOTAL] = 0;
          shares = add_shares (answer, &row);
          g_array_append_val (rows, row);
        }
      shares[2 * event] = weft_cost_get_self_share (cost);
      shares[2 * event + 1] = weft_cost_get_total_share (cost);
    }
}

static void
add_other_events (Answer *answer, GArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    add_shares (answer, &g_array_index (rows, WeftGtkRow, i));
  for (guint i = 0; i < answer->others->len; i++)
    add_other_event (answer, i, rows);
}

static void
prepare (gpointer view, gpointer data)
{
  ((Answer *) data)->wants_others =
      gtk_toggle_button_get_active (WEFT_GTK_FUNCTION_LIST (view)->wants_others);
}

static void
compute (gpointer data)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (WeftGtkRow));
  Answer *answer = data;

  answer->others = list_other_events (answer->question.selection);
  answer->costs = g_ptr_array_new_with_free_func (g_object_unref);
  answer->shares = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  answer->rows = g_array_new (FALSE, FALSE, sizeof (WeftGtkRow));
  g_ptr_array_add (answer->costs, weft_selection_list_functions (answer->question.selection));
  _weft_gtk_append_cost_rows (all, answer->costs->pdata[0]);
  if (answer->wants_others && answer->others->len > 0)
    add_other_events (answer, all);
  for (guint i = 0; i < all->len; i++)
    if (_weft_gtk_matches (&answer->question, g_array_index (all, WeftGtkRow, i).name))
      g_array_append_val (answer->rows, g_array_index (all, WeftGtkRow, i));
}

static void
clear (gpointer data)
{
  Answer *answer = data;

  g_array_unref (answer->rows);
  g_hash_table_unref (answer->shares);
  g_ptr_array_unref (answer->costs);
  g_ptr_array_unref (answer->others);
}

static void
name_other_events (WeftGtkFunctionList *self, const Answer *answer)
{
  guint count = answer != NULL ? answer->others->len : 0;
  g_autoptr (GPtrArray) titles = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  gtk_widget_set_visible (self->bar, count > 0);
  for (guint i = 0; i < count && answer->wants_others; i++)
    {
      g_autofree char *name = _weft_gtk_dup_safe (_weft_gtk_get_name (answer->others->pdata[i]));

      g_ptr_array_add (titles, g_strconcat (name, "\n", _ ("Self %"), NULL));
      g_ptr_array_add (titles, g_strconcat (name, "\n", _ ("Total %"), NULL));
    }
  _weft_gtk_table_set_extra_columns (self->table, (const char *const *) titles->pdata);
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
  name_other_events (self, data);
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
                                    .prepare = prepare,
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->wants_others = GTK_TOGGLE_BUTTON (_weft_gtk_new_toggle (
      _ ("Other E_vents"), _ ("Add columns for the recording’s other events")));
  g_signal_connect_swapped (self->wants_others, "toggled", G_CALLBACK (_weft_gtk_view_ask), self);
  self->bar = g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_END, "visible", FALSE, NULL);
  gtk_widget_add_css_class (self->bar, "weft-bar");
  gtk_box_append (GTK_BOX (self->bar), GTK_WIDGET (self->wants_others));
  self->table = _weft_gtk_table_new (_ ("Functions"), columns, list_rows, self);
  _weft_gtk_table_sort (self->table, SELF_SHARE_COLUMN);
  _weft_gtk_view_connect_functions (self, self->table, TRUE);
  gtk_box_append (box, self->bar);
  gtk_box_append (box, GTK_WIDGET (self->table));
  _weft_gtk_view_set_up (self, &part, _ ("Functions"),
                         _weft_gtk_new_split (GTK_WIDGET (box),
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

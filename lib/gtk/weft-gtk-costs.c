/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-view-private.h"

/* How views put the costs of functions into a table. */

static WeftFunction *
get_function (const WeftGtkRow *row)
{
  WeftItem *item = row != NULL ? weft_cost_get_item (row->subject) : NULL;

  return WEFT_IS_FUNCTION (item) ? WEFT_FUNCTION (item) : NULL;
}

static void
on_row_chosen (WeftGtkView *self, const WeftGtkRow *row)
{
  if (get_function (row) != NULL)
    weft_gtk_state_set_function (_weft_gtk_get_state (self), get_function (row));
}

static void
on_row_activated (WeftGtkView *self, const WeftGtkRow *row)
{
  if (get_function (row) != NULL)
    _weft_gtk_view_activate_function (self, get_function (row));
}

static void
on_row_menu (WeftGtkView *self, const WeftGtkRow *row, double x, double y, GtkWidget *table)
{
  if (get_function (row) != NULL)
    _weft_gtk_view_show_menu (self, get_function (row), table, x, y);
}

/* For a table of costs. Unless it @activates, activating a row only makes it the state's function.
 */
void
_weft_gtk_view_connect_functions (gpointer self, WeftGtkTable *table, gboolean activates)
{
  g_signal_connect_swapped (table, activates ? "row-chosen" : "row-activated",
                            G_CALLBACK (on_row_chosen), self);
  if (activates)
    g_signal_connect_swapped (table, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (table, "row-menu", G_CALLBACK (on_row_menu), self);
}

/* The process of an imported profile may have no name. */
const char *
_weft_gtk_get_cost_name (WeftCost *cost)
{
  return weft_cost_get_name (cost)[0] != '\0' ? weft_cost_get_name (cost) : _ ("(no name)");
}

guint64
_weft_gtk_get_cost_key (WeftCost *cost)
{
  WeftItem *item = weft_cost_get_item (cost);

  return WEFT_IS_FUNCTION (item) ? _weft_gtk_get_function_key (WEFT_FUNCTION (item))
                                 : g_str_hash (weft_cost_get_name (cost));
}

WeftGtkRow
_weft_gtk_row_for_cost (WeftCost *cost)
{
  return (WeftGtkRow){
    .key = _weft_gtk_get_cost_key (cost),
    .name = _weft_gtk_get_cost_name (cost),
    .detail = _weft_gtk_get_base_name (weft_cost_get_library (cost)),
    .values = { [WEFT_GTK_SELF] = (double) weft_cost_get_self (cost),
                [WEFT_GTK_TOTAL] = (double) weft_cost_get_total (cost) },
    .subject = cost,
  };
}

/* @question is NULL, or has been answered, so that its total is known. */
WeftGtkCellFormat
_weft_gtk_format_for_costs (const WeftGtkQuestion *question)
{
  if (question == NULL)
    return (WeftGtkCellFormat){ 0 };
  return (WeftGtkCellFormat){ _weft_gtk_get_unit (question->selection),
                              (double) weft_selection_get_total (question->selection) };
}

/* The rows borrow from @costs, which may be NULL. */
void
_weft_gtk_append_cost_rows (GArray *rows, GListModel *costs)
{
  for (guint i = 0, count = costs != NULL ? g_list_model_get_n_items (costs) : 0; i < count; i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);
      WeftGtkRow row = _weft_gtk_row_for_cost (cost);

      g_array_append_val (rows, row);
    }
}

/* The state's function, or else the hottest. NULL if there are no samples. */
WeftFunction *
_weft_gtk_choose_function (const WeftGtkQuestion *question)
{
  g_autoptr (GListModel) functions = NULL;
  g_autoptr (WeftCost) hottest = NULL;

  if (question->function != NULL)
    return question->function;
  functions = weft_selection_list_functions (question->selection);
  hottest = g_list_model_get_item (functions, 0);
  return hottest != NULL ? WEFT_FUNCTION (weft_cost_get_item (hottest)) : NULL;
}

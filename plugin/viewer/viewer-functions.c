/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include "viewer-costs.h"
#include "viewer-functions.h"

typedef struct
{
  GtkColumnView *view;
  ViewerCosts *costs;
  GtkSingleSelection *selection;
} Table;

struct _ViewerFunctions
{
  AdwBin parent_instance;

  Table all;
  Table callers;
  Table callees;
  ViewerModel *model;
  guint event;
  char *search;
  guint chosen;
  gboolean is_filling;
  gboolean is_stale; /* a table that is not shown waits with its update */
};

G_DEFINE_FINAL_TYPE (ViewerFunctions, viewer_functions, ADW_TYPE_BIN)

static void
fill_cell (ViewerCosts *costs, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);
  g_autofree char *text =
      viewer_costs_format (costs, gtk_list_item_get_position (item),
                           GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (item), "column")));

  gtk_inscription_set_text (GTK_INSCRIPTION (cell), text);
}

static void
set_up_cell (GtkSignalListItemFactory *factory, GtkListItem *item, ViewerCosts *costs)
{
  gpointer column = g_object_get_data (G_OBJECT (factory), "column");
  gboolean is_figure = GPOINTER_TO_UINT (column) >= VIEWER_COLUMN_SELF;
  GtkWidget *cell = g_object_new (GTK_TYPE_INSCRIPTION, "xalign", is_figure ? 1.0 : 0.0,
                                  "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL);

  if (GPOINTER_TO_UINT (column) != VIEWER_COLUMN_NAME)
    gtk_widget_add_css_class (cell, is_figure ? "numeric" : "dim-label");
  gtk_list_item_set_child (item, cell);
  g_object_set_data (G_OBJECT (item), "column", column);
  g_signal_connect_object (costs, "changed", G_CALLBACK (fill_cell), item, 0);
}

static void
bind_cell (GtkSignalListItemFactory *factory, GtkListItem *item, ViewerCosts *costs)
{
  fill_cell (costs, item);
}

/* GTK 4.8 does not tell which column a view is sorted by. So each column's sorter, when it is
 * asked, only writes its column into the first item. */
static int
report_column (gconstpointer a, gconstpointer b, gpointer column)
{
  g_object_set_data (G_OBJECT (a), "column", column);
  return GTK_ORDERING_SMALLER;
}

static void
on_sorter_changed (GtkSorter *sorter, GtkSorterChange change, ViewerCosts *costs)
{
  g_autoptr (GObject) a = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (GObject) b = g_object_new (G_TYPE_OBJECT, NULL);
  gboolean falls = gtk_sorter_compare (sorter, a, b) == GTK_ORDERING_LARGER;

  viewer_costs_sort (costs, GPOINTER_TO_UINT (g_object_get_data (a, "column")), falls);
}

static GtkColumnViewColumn *
add_column (Table *table, ViewerColumn id, const char *title, int width)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkCustomSorter) sorter =
      gtk_custom_sorter_new (report_column, GUINT_TO_POINTER (id), NULL);
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);

  g_object_set_data (G_OBJECT (factory), "column", GUINT_TO_POINTER (id));
  g_signal_connect_object (factory, "setup", G_CALLBACK (set_up_cell), table->costs, 0);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cell), table->costs, 0);
  g_object_set (column, "sorter", sorter, "resizable", TRUE, "expand", id == VIEWER_COLUMN_NAME,
                "fixed-width", width, NULL);
  gtk_column_view_append_column (table->view, column);
  /* A column has no property for this. Its heading is the last child of the view's first. */
  if (id >= VIEWER_COLUMN_SELF)
    gtk_widget_set_halign (gtk_widget_get_first_child (gtk_widget_get_last_child (
                               gtk_widget_get_first_child (GTK_WIDGET (table->view)))),
                           GTK_ALIGN_END);
  return column;
}

static GtkWidget *
make_table (Table *table, const char *name, const char *title, gboolean is_main)
{
  GtkColumnViewColumn *first;

  table->costs = g_object_new (VIEWER_TYPE_COSTS, NULL);
  table->selection = gtk_single_selection_new (G_LIST_MODEL (table->costs));
  g_object_set (table->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  table->view = GTK_COLUMN_VIEW (gtk_column_view_new (GTK_SELECTION_MODEL (table->selection)));
  gtk_column_view_set_reorderable (table->view, FALSE);
  gtk_widget_add_css_class (GTK_WIDGET (table->view), "data-table");
  gtk_accessible_update_property (GTK_ACCESSIBLE (table->view), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  -1);
  g_signal_connect_object (gtk_column_view_get_sorter (table->view), "changed",
                           G_CALLBACK (on_sorter_changed), table->costs, 0);

  first = is_main ? add_column (table, VIEWER_COLUMN_SELF, _ ("Self"), 90) : NULL;
  if (is_main)
    add_column (table, VIEWER_COLUMN_SELF_SHARE, "%", 66);
  if (is_main)
    add_column (table, VIEWER_COLUMN_TOTAL, _ ("Total"), 90);
  else
    first = add_column (table, VIEWER_COLUMN_TOTAL, _ ("Total"), 90);
  add_column (table, VIEWER_COLUMN_TOTAL_SHARE, "%", 66);
  add_column (table, VIEWER_COLUMN_NAME, title, 150);
  if (is_main)
    add_column (table, VIEWER_COLUMN_LIBRARY, _ ("Library"), 150);
  gtk_column_view_sort_by_column (table->view, first, GTK_SORT_DESCENDING);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", table->view, "vexpand", TRUE,
                       "min-content-width", 310, NULL);
}

static void
show_relatives (ViewerFunctions *self)
{
  viewer_costs_set (self->callers.costs, self->model, self->event,
                    viewer_tree_list_callers (self->model->tree, self->chosen));
  viewer_costs_set (self->callees.costs, self->model, self->event,
                    viewer_tree_list_callees (self->model->tree, self->chosen));
}

/* The mark stays with its function, wherever that has moved to. */
static void
mark_chosen (ViewerFunctions *self)
{
  gboolean was_filling = self->is_filling;

  self->is_filling = TRUE;
  gtk_single_selection_set_selected (self->all.selection,
                                     viewer_costs_find (self->all.costs, self->chosen));
  self->is_filling = was_filling;
}

static void
fill (ViewerFunctions *self)
{
  GArray *costs;
  guint n_kept = 0;

  self->is_stale = !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (self->model == NULL || self->is_stale)
    return;
  costs = viewer_tree_list_functions (self->model->tree);
  for (guint i = 0; i < costs->len; i++)
    if (self->search == NULL ||
        viewer_matches (viewer_tree_get_function (self->model->tree,
                                                  g_array_index (costs, ViewerCost, i).function),
                        self->search))
      g_array_index (costs, ViewerCost, n_kept++) = g_array_index (costs, ViewerCost, i);
  self->is_filling = TRUE;
  viewer_costs_set (self->all.costs, self->model, self->event, g_array_set_size (costs, n_kept));
  if (viewer_costs_find (self->all.costs, self->chosen) == GTK_INVALID_LIST_POSITION)
    self->chosen = viewer_costs_get_function (self->all.costs, 0);
  self->is_filling = FALSE;
  mark_chosen (self);
  show_relatives (self);
}

static void
on_selected (ViewerFunctions *self)
{
  if (self->is_filling || self->model == NULL)
    return;
  self->chosen = viewer_costs_get_function (
      self->all.costs, gtk_single_selection_get_selected (self->all.selection));
  show_relatives (self);
}

static void
on_relative_activated (ViewerFunctions *self, guint position, GtkColumnView *view)
{
  self->chosen = viewer_costs_get_function (
      view == self->callers.view ? self->callers.costs : self->callees.costs, position);
  mark_chosen (self);
  position = gtk_single_selection_get_selected (self->all.selection);
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->all.view)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LIST_VIEW (child) && position != GTK_INVALID_LIST_POSITION)
      gtk_widget_activate_action (child, "list.scroll-to-item", "u", position);
  show_relatives (self);
}

/* To be called whenever the tree has been weighed. */
void
viewer_functions_update (ViewerFunctions *self, ViewerModel *model, guint event)
{
  if (g_set_object (&self->model, model))
    self->chosen = VIEWER_NONE;
  self->event = event;
  fill (self);
}

/* @search has been case-folded, or is NULL. */
void
viewer_functions_set_search (ViewerFunctions *self, const char *search)
{
  g_free (self->search);
  self->search = g_strdup (search);
  fill (self);
}

static void
viewer_functions_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (viewer_functions_parent_class)->map (widget);
  if (VIEWER_FUNCTIONS (widget)->is_stale)
    fill (VIEWER_FUNCTIONS (widget));
}

static void
viewer_functions_dispose (GObject *object)
{
  g_clear_object (&VIEWER_FUNCTIONS (object)->model);
  g_clear_pointer (&VIEWER_FUNCTIONS (object)->search, g_free);

  G_OBJECT_CLASS (viewer_functions_parent_class)->dispose (object);
}

static void
viewer_functions_class_init (ViewerFunctionsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = viewer_functions_dispose;
  GTK_WIDGET_CLASS (klass)->map = viewer_functions_map;
}

static void
viewer_functions_init (ViewerFunctions *self)
{
  GtkWidget *table = make_table (&self->all, _ ("Functions"), _ ("Function"), TRUE);
  GtkWidget *relatives = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                       "width-request", 380, NULL);

  gtk_box_append (GTK_BOX (relatives),
                  make_table (&self->callers, _ ("Callers"), _ ("Called By"), FALSE));
  gtk_box_append (GTK_BOX (relatives), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (GTK_BOX (relatives),
                  make_table (&self->callees, _ ("Callees"), _ ("Calls"), FALSE));
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_PANED, "start-child", table, "end-child", relatives,
                                   "resize-end-child", FALSE, "shrink-start-child", FALSE,
                                   "shrink-end-child", FALSE, NULL));

  g_signal_connect_swapped (self->all.selection, "notify::selected", G_CALLBACK (on_selected),
                            self);
  g_signal_connect_swapped (self->all.costs, "changed", G_CALLBACK (mark_chosen), self);
  g_signal_connect_swapped (self->callers.view, "activate", G_CALLBACK (on_relative_activated),
                            self);
  g_signal_connect_swapped (self->callees.view, "activate", G_CALLBACK (on_relative_activated),
                            self);
}

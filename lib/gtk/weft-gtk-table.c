/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-table-private.h"
#include "weft-gtk-text-private.h"
#include "weft-gtk-widgets-private.h"

/* These are in pixels at the usual size of text. */
#define USUAL_ROW_HEIGHT 20
#define FIGURE_WIDTH 88
#define CHANGE_WIDTH 116 /* it is bold, and has a sign */
#define TIME_WIDTH 132
#define EXTRA_WIDTH 132
#define DETAIL_WIDTH 150
#define NAME_WIDTH 110
#define WANTED_NAME_WIDTH 240

struct _WeftGtkTable
{
  GtkWidget parent_instance;

  GtkWidget *scroller;
  GtkColumnView *view;
  const WeftGtkColumn *columns;
  GStrv extra_titles;
  GPtrArray *extra_columns; /* kept when they go, since a cell may outlast its column */
  WeftGtkRows *rows;
  GtkSingleSelection *selection;
  WeftGtkCellFormat format;
  guint64 chosen; /* a path, or 0 */
  gboolean is_refilling;
  gboolean is_narrow;
  guint adapter;
};

G_DEFINE_FINAL_TYPE (WeftGtkTable, _weft_gtk_table, GTK_TYPE_WIDGET)

static guint chosen_signal;
static guint activated_signal;
static guint menu_signal;

static void
fill_cell (GtkListItem *item)
{
  WeftGtkTable *self = g_object_get_data (G_OBJECT (item), "table");
  guint position = gtk_list_item_get_position (item);
  const WeftGtkRow *row = self->rows != NULL ? _weft_gtk_rows_get (self->rows, position) : NULL;

  if (row != NULL && gtk_list_item_get_child (item) != NULL)
    _weft_gtk_cell_fill (WEFT_GTK_CELL (gtk_list_item_get_child (item)), position, row,
                         &self->format);
}

static void
set_up_cell (GtkSignalListItemFactory *factory, GtkListItem *item, WeftGtkTable *self)
{
  gtk_list_item_set_child (item,
                           _weft_gtk_cell_new (g_object_get_data (G_OBJECT (factory), "column")));
  g_object_set_data (G_OBJECT (item), "table", self);
  g_signal_connect_object (self->rows, "refilled", G_CALLBACK (fill_cell), item, G_CONNECT_SWAPPED);
}

static void
bind_cell (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  fill_cell (item);
}

static void
begin_refilling (WeftGtkTable *self)
{
  self->is_refilling = TRUE;
}

/* The mark stays with its row, wherever that has moved to. */
static void
mark_chosen (WeftGtkTable *self)
{
  self->is_refilling = TRUE;
  gtk_single_selection_set_selected (self->selection,
                                     _weft_gtk_rows_find (self->rows, self->chosen));
  self->is_refilling = FALSE;
}

static void
on_selected (WeftGtkTable *self)
{
  const WeftGtkRow *row =
      _weft_gtk_rows_get (self->rows, gtk_single_selection_get_selected (self->selection));

  if (self->is_refilling)
    return;
  self->chosen = row != NULL ? row->path : 0;
  g_signal_emit (self, chosen_signal, 0, row);
}

static void
on_activated (WeftGtkTable *self, guint position)
{
  g_signal_emit (self, activated_signal, 0, _weft_gtk_rows_get (self->rows, position));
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
on_sorter_changed (WeftGtkTable *self)
{
  g_autoptr (GObject) a = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (GObject) b = g_object_new (G_TYPE_OBJECT, NULL);
  gboolean is_reversed =
      gtk_sorter_compare (gtk_column_view_get_sorter (self->view), a, b) == GTK_ORDERING_LARGER;
  const WeftGtkColumn *column = g_object_get_data (a, "column");

  /* The first click on a heading should bring the largest figures to the top. */
  _weft_gtk_rows_sort (self->rows, column,
                       column != NULL && is_reversed != _weft_gtk_column_has_figures (column));
  _weft_gtk_rows_refill (self->rows);
}

/* GTK 4.8 has these actions only on the list within a column view. */
static void
act_on_list (WeftGtkTable *self, const char *action, GVariant *parameter)
{
  GtkWidget *list = gtk_widget_get_first_child (GTK_WIDGET (self->view));

  while (!GTK_IS_LIST_VIEW (list))
    list = gtk_widget_get_next_sibling (list);
  gtk_widget_activate_action_variant (list, action, parameter);
}

static WeftGtkCell *
find_cell (WeftGtkTable *self, double x, double y)
{
  GtkWidget *found = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *cell = found != NULL ? gtk_widget_get_ancestor (found, WEFT_GTK_TYPE_CELL) : NULL;

  /* The padding around a cell belongs to its parent. */
  if (cell == NULL && found != NULL && WEFT_GTK_IS_CELL (gtk_widget_get_first_child (found)))
    cell = gtk_widget_get_first_child (found);
  return (WeftGtkCell *) cell;
}

static void
on_pressed (WeftGtkTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  WeftGtkCell *cell = find_cell (self, x, y);
  guint position = cell != NULL ? _weft_gtk_cell_get_position (cell) : G_MAXUINT;
  const WeftGtkRow *row = _weft_gtk_rows_get (self->rows, position);
  double cell_x;

  if (row == NULL)
    return;
  gtk_widget_translate_coordinates (GTK_WIDGET (self), GTK_WIDGET (cell), x, y, &cell_x, NULL);
  if (gdk_event_triggers_context_menu (gtk_gesture_get_last_event (gesture, NULL)))
    {
      gtk_single_selection_set_selected (self->selection, position);
      g_signal_emit (self, menu_signal, 0, _weft_gtk_rows_get (self->rows, position), x, y);
    }
  else if (_weft_gtk_cell_has_expander_at (cell, cell_x))
    _weft_gtk_rows_set_expanded (self->rows, position, !row->is_expanded);
  else
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean
on_tooltip (WeftGtkTable *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  WeftGtkCell *cell = by_keyboard ? NULL : find_cell (self, x, y);
  const WeftGtkRow *row =
      cell != NULL ? _weft_gtk_rows_get (self->rows, _weft_gtk_cell_get_position (cell)) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (row == NULL)
    return FALSE;
  _weft_gtk_append_line (text, _weft_gtk_dup_safe (row->name));
  if (row->detail != NULL && row->detail[0] != '\0')
    _weft_gtk_append_line (text, _weft_gtk_dup_safe (row->detail));
  _weft_gtk_set_tooltip_at (tooltip, text->str, x, y);
  return TRUE;
}

static void
show_menu_at_focus (WeftGtkTable *self, const WeftGtkRow *row)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));
  graphene_rect_t bounds;

  if (gtk_widget_compute_bounds (focus, GTK_WIDGET (self), &bounds))
    g_signal_emit (self, menu_signal, 0, row, (double) (bounds.origin.x + bounds.size.width / 2),
                   (double) (bounds.origin.y + bounds.size.height));
}

/* A row has the focus without being selected until an arrow key is pressed. */
static guint
find_keyed_row (WeftGtkTable *self)
{
  GtkWidget *part = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));
  guint position = gtk_single_selection_get_selected (self->selection);

  while (part != NULL && !WEFT_GTK_IS_CELL (part))
    part = gtk_widget_get_first_child (part);
  return position == GTK_INVALID_LIST_POSITION && part != NULL
             ? _weft_gtk_cell_get_position (WEFT_GTK_CELL (part))
             : position;
}

static gboolean
on_key (WeftGtkTable *self, guint key, guint code, GdkModifierType state)
{
  guint position = find_keyed_row (self);
  const WeftGtkRow *row = _weft_gtk_rows_get (self->rows, position);
  gboolean is_rtl = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;

  if (row == NULL || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (_weft_gtk_is_menu_key (key, state))
    show_menu_at_focus (self, row);
  else if (self->format.is_tree && (key == GDK_KEY_Left || key == GDK_KEY_Right))
    _weft_gtk_rows_set_expanded (self->rows, position, (key == GDK_KEY_Right) != is_rtl);
  else if (self->format.is_tree && (key == GDK_KEY_asterisk || key == GDK_KEY_KP_Multiply))
    _weft_gtk_rows_expand_first_path (self->rows, position, 0);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static int
get_column_width (WeftGtkTable *self, const WeftGtkColumn *column, int name_width)
{
  int width = column->kind == WEFT_GTK_CELL_NAME     ? name_width
              : column->kind == WEFT_GTK_CELL_DETAIL ? DETAIL_WIDTH
              : column->kind == WEFT_GTK_CELL_CHANGE ? CHANGE_WIDTH
              : column->kind == WEFT_GTK_CELL_TIME   ? TIME_WIDTH
              : column->is_extra                     ? EXTRA_WIDTH
                                                     : FIGURE_WIDTH;

  return width * _weft_gtk_get_row_height (self) / USUAL_ROW_HEIGHT;
}

static gboolean
adapt_columns (gpointer data)
{
  WeftGtkTable *self = data;

  self->adapter = 0;
  for (guint i = 0; self->columns[i].title != NULL; i++)
    {
      g_autoptr (GtkColumnViewColumn) column =
          g_list_model_get_item (gtk_column_view_get_columns (self->view), i);

      /* GTK 4.8 keeps the width of a hidden column free. */
      if (self->columns[i].is_optional)
        g_object_set (column, "visible", !self->is_narrow, "fixed-width",
                      self->is_narrow ? 0 : get_column_width (self, &self->columns[i], 0), NULL);
    }
  return G_SOURCE_REMOVE;
}

static void
_weft_gtk_table_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (WEFT_GTK_TABLE (widget)->scroller, orientation, for_size, minimum, natural,
                      NULL, NULL);
}

/* The names matter most, so other columns make way for them. That cannot be done in mid-layout. */
static void
_weft_gtk_table_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeftGtkTable *self = WEFT_GTK_TABLE (widget);
  int wanted = 0;

  for (const WeftGtkColumn *column = self->columns; column->title != NULL; column++)
    wanted += get_column_width (self, column, WANTED_NAME_WIDTH);
  for (guint i = 0; self->extra_titles[i] != NULL; i++)
    wanted += get_column_width (self, self->extra_columns->pdata[i], 0);
  if (self->is_narrow != (width < wanted) && self->adapter == 0)
    self->adapter = g_idle_add_full (G_PRIORITY_HIGH_IDLE, adapt_columns, self, NULL);
  self->is_narrow = width < wanted;
  gtk_widget_allocate (self->scroller, width, height, baseline, NULL);
}

static void
_weft_gtk_table_dispose (GObject *object)
{
  WeftGtkTable *self = WEFT_GTK_TABLE (object);

  if (self->view != NULL)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
  self->view = NULL;
  self->is_refilling = TRUE;
  g_clear_handle_id (&self->adapter, g_source_remove);
  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_object (&self->rows);

  G_OBJECT_CLASS (_weft_gtk_table_parent_class)->dispose (object);
}

static void
_weft_gtk_table_finalize (GObject *object)
{
  g_strfreev (WEFT_GTK_TABLE (object)->extra_titles);
  g_ptr_array_unref (WEFT_GTK_TABLE (object)->extra_columns);

  G_OBJECT_CLASS (_weft_gtk_table_parent_class)->finalize (object);
}

static void
_weft_gtk_table_class_init (WeftGtkTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = _weft_gtk_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = _weft_gtk_table_finalize;
  GTK_WIDGET_CLASS (klass)->measure = _weft_gtk_table_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = _weft_gtk_table_size_allocate;
  chosen_signal = g_signal_new ("row-chosen", WEFT_GTK_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  activated_signal = g_signal_new ("row-activated", WEFT_GTK_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  menu_signal = g_signal_new ("row-menu", WEFT_GTK_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 3, G_TYPE_POINTER, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
add_capturing (WeftGtkTable *self, gpointer controller, const char *signal, GCallback handler)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  _weft_gtk_add_controller (GTK_WIDGET (self), controller, signal, handler, self);
}

static void
_weft_gtk_table_init (WeftGtkTable *self)
{
  self->extra_titles = g_new0 (char *, 1);
  self->extra_columns = g_ptr_array_new_with_free_func (g_free);
  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL);
  gtk_widget_set_parent (self->scroller, GTK_WIDGET (self));
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "data-table");
  g_object_set (self, "hexpand", TRUE, "vexpand", TRUE, "has-tooltip", TRUE, NULL);

  g_signal_connect_swapped (self, "query-tooltip", G_CALLBACK (on_tooltip), self);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activated), self);
  add_capturing (self, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL), "pressed",
                 G_CALLBACK (on_pressed));
  add_capturing (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
}

static void
add_column (WeftGtkTable *self, const WeftGtkColumn *description, const char *title)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkCustomSorter) sorter =
      gtk_custom_sorter_new (report_column, (gpointer) description, NULL);
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);

  g_object_set_data (G_OBJECT (factory), "column", (gpointer) description);
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), self);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), NULL);
  g_object_set (column, "sorter", sorter, "resizable", TRUE, "expand",
                description->kind == WEFT_GTK_CELL_NAME, "fixed-width",
                get_column_width (self, description, NAME_WIDTH), NULL);
  gtk_column_view_append_column (self->view, column);
  /* A column has no property for this. Its heading is the last child of the view's first. */
  if (_weft_gtk_column_has_figures (description))
    gtk_widget_set_halign (gtk_widget_get_first_child (gtk_widget_get_last_child (
                               gtk_widget_get_first_child (GTK_WIDGET (self->view)))),
                           GTK_ALIGN_END);
}

/* @columns are static, and end with one that has no title. */
WeftGtkTable *
_weft_gtk_table_new (const char *name, const WeftGtkColumn *columns, WeftGtkListRows list,
                     gpointer data)
{
  WeftGtkTable *self = g_object_new (WEFT_GTK_TYPE_TABLE, NULL);
  g_autoptr (GtkSingleSelection) selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);

  self->columns = columns;
  self->rows = _weft_gtk_rows_new (list, data);
  self->selection = selection;
  g_signal_connect_swapped (self->rows, "items-changed", G_CALLBACK (begin_refilling), self);
  g_signal_connect_swapped (self->rows, "refilled", G_CALLBACK (mark_chosen), self);
  gtk_single_selection_set_model (selection, G_LIST_MODEL (self->rows));
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));
  _weft_gtk_set_accessible_name (self->view, name);
  for (const WeftGtkColumn *column = columns; column->title != NULL; column++)
    add_column (self, column, _ (column->title));
  g_signal_connect_swapped (selection, "notify::selected", G_CALLBACK (on_selected), self);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->view), "changed",
                            G_CALLBACK (on_sorter_changed), self);
  return self;
}

/* Puts a column for each of the rows' extra shares behind the others. The table may then scroll
 * sideways, so the names, in the first column, keep the width that they want. */
void
_weft_gtk_table_set_extra_columns (WeftGtkTable *self, const char *const *titles)
{
  GListModel *columns = gtk_column_view_get_columns (self->view);
  g_autoptr (GtkColumnViewColumn) names = g_list_model_get_item (columns, 0);

  if (g_strv_equal (titles, (const char *const *) self->extra_titles))
    return;
  for (guint i = 0; self->extra_titles[i] != NULL; i++)
    {
      g_autoptr (GtkColumnViewColumn) last =
          g_list_model_get_item (columns, g_list_model_get_n_items (columns) - 1);

      gtk_column_view_remove_column (self->view, last);
    }
  g_strfreev (self->extra_titles);
  self->extra_titles = g_strdupv ((char **) titles);
  for (guint i = 0; titles[i] != NULL; i++)
    {
      WeftGtkColumn column = { .kind = WEFT_GTK_CELL_SHARE, .value = i, .is_extra = TRUE };

      if (i == self->extra_columns->len)
        g_ptr_array_add (self->extra_columns, g_memdup2 (&column, sizeof column));
      add_column (self, self->extra_columns->pdata[i], titles[i]);
    }
  gtk_column_view_column_set_fixed_width (
      names,
      get_column_width (self, self->columns, titles[0] != NULL ? WANTED_NAME_WIDTH : NAME_WIDTH));
}

/* With the largest first. */
void
_weft_gtk_table_sort (WeftGtkTable *self, guint column)
{
  g_autoptr (GtkColumnViewColumn) found =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), column);

  gtk_column_view_sort_by_column (self->view, found, GTK_SORT_ASCENDING);
}

/* Lists the rows again. What was expanded or selected stays so. */
void
_weft_gtk_table_fill (WeftGtkTable *self, WeftGtkCellFormat format)
{
  self->format = format;
  self->format.unit = g_intern_string (format.unit);
  _weft_gtk_rows_refill (self->rows);
}

/* Goes to the top and forgets what was expanded or selected, before a filling of another kind. */
void
_weft_gtk_table_reset (WeftGtkTable *self)
{
  self->chosen = 0;
  _weft_gtk_rows_collapse_all (self->rows);
  if (_weft_gtk_rows_get (self->rows, 0) != NULL)
    act_on_list (self, "list.scroll-to-item", g_variant_new_uint32 (0));
}

/* Marks the top row that has @key, and scrolls to it. */
void
_weft_gtk_table_select_key (WeftGtkTable *self, guint64 key)
{
  guint position;

  if (self->chosen == key + 1)
    return;
  self->chosen = key + 1;
  mark_chosen (self);
  position = gtk_single_selection_get_selected (self->selection);
  if (position != GTK_INVALID_LIST_POSITION)
    act_on_list (self, "list.scroll-to-item", g_variant_new_uint32 (position));
}

WeftGtkRows *
_weft_gtk_table_get_rows (WeftGtkTable *self)
{
  return self->rows;
}

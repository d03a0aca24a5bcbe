/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-gtk-rows-private.h"

struct _WeftGtkRows
{
  GObject parent_instance;

  WeftGtkListRows list;
  gpointer data;
  const WeftGtkColumn *order;
  gboolean falls;
  GHashTable *expanded; /* of paths */
  GArray *rows;
  GPtrArray *items; /* each made when it is first asked for */
};

static guint refilled_signal;

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return WEFT_GTK_ROWS (model)->items->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  GPtrArray *items = WEFT_GTK_ROWS (model)->items;

  if (position >= items->len)
    return NULL;
  if (items->pdata[position] == NULL)
    items->pdata[position] = g_object_new (G_TYPE_OBJECT, NULL);
  return g_object_ref (items->pdata[position]);
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftGtkRows, _weft_gtk_rows, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static int
compare_figures (double a, double b)
{
  return (a > b) - (a < b);
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  const WeftGtkRows *self = data;
  const WeftGtkRow *a = self->falls ? second : first;
  const WeftGtkRow *b = self->falls ? first : second;
  double a_value = _weft_gtk_row_get_value (a, self->order);
  double b_value = _weft_gtk_row_get_value (b, self->order);

  switch (self->order->kind)
    {
    case WEFT_GTK_CELL_NAME:
      return g_ascii_strcasecmp (a->name, b->name);
    case WEFT_GTK_CELL_DETAIL:
      return g_strcmp0 (a->detail, b->detail);
    case WEFT_GTK_CELL_CHANGE:
      return compare_figures (fabs (a_value), fabs (b_value));
    default:
      return compare_figures (a_value, b_value);
    }
}

static GArray *
list_children (WeftGtkRows *self, const WeftGtkRow *parent)
{
  GArray *children = g_array_new (FALSE, FALSE, sizeof (WeftGtkRow));

  self->list (self->data, parent, children);
  if (self->order != NULL)
    g_array_sort_with_data (children, compare_rows, self);
  for (guint i = 0; i < children->len; i++)
    {
      WeftGtkRow *row = &g_array_index (children, WeftGtkRow, i);

      row->depth = parent != NULL ? parent->depth + 1 : 0;
      row->path = (parent != NULL ? parent->path * 0x9e3779b97f4a7c15 : 0) + row->key + 1;
      row->is_expanded = row->has_children && g_hash_table_contains (self->expanded, &row->path);
    }
  return children;
}

/* A stack may be thousands deep, so this does not recurse. */
static void
flatten (WeftGtkRows *self)
{
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (WeftGtkRow));
  g_autoptr (GArray) children = list_children (self, NULL);

  g_array_set_size (self->rows, 0);
  for (;;)
    {
      WeftGtkRow row;

      for (guint i = children != NULL ? children->len : 0; i > 0; i--)
        g_array_append_val (waiting, g_array_index (children, WeftGtkRow, i - 1));
      g_clear_pointer (&children, g_array_unref);
      if (waiting->len == 0)
        break;
      row = g_array_index (waiting, WeftGtkRow, waiting->len - 1);
      g_array_set_size (waiting, waiting->len - 1);
      g_array_append_val (self->rows, row);
      if (row.is_expanded)
        children = list_children (self, &row);
    }
}

void
_weft_gtk_rows_refill (WeftGtkRows *self)
{
  guint old = self->items->len;
  guint kept;

  flatten (self);
  kept = MIN (old, self->rows->len);
  g_ptr_array_set_size (self->items, (int) self->rows->len);
  if (old != self->rows->len)
    g_list_model_items_changed (G_LIST_MODEL (self), kept, old - kept, self->rows->len - kept);
  g_signal_emit (self, refilled_signal, 0);
}

/* It takes effect with the next refilling. */
void
_weft_gtk_rows_sort (WeftGtkRows *self, const WeftGtkColumn *column, gboolean falls)
{
  self->order = column;
  self->falls = falls;
}

/* NULL past the end. */
const WeftGtkRow *
_weft_gtk_rows_get (WeftGtkRows *self, guint position)
{
  return position < self->rows->len ? &g_array_index (self->rows, WeftGtkRow, position) : NULL;
}

/* G_MAXUINT if no row has the path. */
guint
_weft_gtk_rows_find (WeftGtkRows *self, guint64 path)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (g_array_index (self->rows, WeftGtkRow, i).path == path)
      return i;
  return G_MAXUINT;
}

static void
mark_expanded (WeftGtkRows *self, const WeftGtkRow *row)
{
  g_hash_table_add (self->expanded, g_memdup2 (&row->path, sizeof row->path));
}

/* Expanding goes on through only children, which would each take a click and tell nothing. */
void
_weft_gtk_rows_set_expanded (WeftGtkRows *self, guint position, gboolean is_expanded)
{
  WeftGtkRow row = *_weft_gtk_rows_get (self, position);

  if (!is_expanded)
    g_hash_table_remove (self->expanded, &row.path);
  while (is_expanded && row.has_children)
    {
      g_autoptr (GArray) children = list_children (self, &row);

      mark_expanded (self, &row);
      if (children->len != 1)
        break;
      row = g_array_index (children, WeftGtkRow, 0);
    }
  _weft_gtk_rows_refill (self);
}

/* Expands a row, its first child, and so on, as long as that has @least_share of its parent's
 * value. In the usual order that is the hottest path. */
void
_weft_gtk_rows_expand_first_path (WeftGtkRows *self, guint position, double least_share)
{
  WeftGtkRow row;

  if (position >= self->rows->len || self->order == NULL)
    return;
  row = *_weft_gtk_rows_get (self, position);
  while (row.has_children)
    {
      g_autoptr (GArray) children = list_children (self, &row);

      if (children->len == 0 || g_array_index (children, WeftGtkRow, 0).values[self->order->value] <
                                    least_share * row.values[self->order->value])
        break;
      mark_expanded (self, &row);
      row = g_array_index (children, WeftGtkRow, 0);
    }
  _weft_gtk_rows_refill (self);
}

/* It takes effect with the next refilling. */
void
_weft_gtk_rows_collapse_all (WeftGtkRows *self)
{
  g_hash_table_remove_all (self->expanded);
}

static void
_weft_gtk_rows_finalize (GObject *object)
{
  WeftGtkRows *self = WEFT_GTK_ROWS (object);

  g_hash_table_unref (self->expanded);
  g_array_unref (self->rows);
  g_ptr_array_unref (self->items);

  G_OBJECT_CLASS (_weft_gtk_rows_parent_class)->finalize (object);
}

static void
_weft_gtk_rows_class_init (WeftGtkRowsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = _weft_gtk_rows_finalize;
  refilled_signal = g_signal_new ("refilled", WEFT_GTK_TYPE_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void
free_item (gpointer item)
{
  g_clear_object (&item);
}

static void
_weft_gtk_rows_init (WeftGtkRows *self)
{
  self->expanded = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->rows = g_array_new (FALSE, FALSE, sizeof (WeftGtkRow));
  self->items = g_ptr_array_new_with_free_func (free_item);
}

WeftGtkRows *
_weft_gtk_rows_new (WeftGtkListRows list, gpointer data)
{
  WeftGtkRows *self = g_object_new (WEFT_GTK_TYPE_ROWS, NULL);

  self->list = list;
  self->data = data;
  return self;
}

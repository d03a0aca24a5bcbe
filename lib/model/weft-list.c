/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-list-private.h"

/* A list that never changes. Unlike a GListStore, several threads can read it at once. */
G_DECLARE_FINAL_TYPE (WeftList, _weft_list, WEFT, LIST, GObject)

struct _WeftList
{
  GObject parent_instance;

  GType item_type;
  GPtrArray *items;
};

static GType
get_item_type (GListModel *model)
{
  return WEFT_LIST (model)->item_type;
}

static guint
get_n_items (GListModel *model)
{
  return WEFT_LIST (model)->items->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  const GPtrArray *items = WEFT_LIST (model)->items;

  return position < items->len ? g_object_ref (items->pdata[position]) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftList, _weft_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
_weft_list_finalize (GObject *object)
{
  g_ptr_array_unref (WEFT_LIST (object)->items);

  G_OBJECT_CLASS (_weft_list_parent_class)->finalize (object);
}

static void
_weft_list_class_init (WeftListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = _weft_list_finalize;
}

static void
_weft_list_init (WeftList *self)
{
}

/* Takes a reference to @items, which must own its objects. */
GListModel *
_weft_list_new_take (GType item_type, GPtrArray *items)
{
  WeftList *self = g_object_new (_weft_list_get_type (), NULL);

  self->item_type = item_type;
  self->items = items;
  return G_LIST_MODEL (self);
}

/* Drops a tree node's reference to its @children, which may be NULL. A tree is as deep as a stack
 * of the recording, so the nodes that this frees queue their own children and do not recurse. */
void
_weft_list_release_children (GListModel *children)
{
  static _Thread_local GPtrArray *pending;

  if (children == NULL)
    return;
  if (pending != NULL)
    {
      g_ptr_array_add (pending, children);
      return;
    }
  pending = g_ptr_array_new ();
  g_object_unref (children);
  while (pending->len > 0)
    g_object_unref (g_ptr_array_steal_index_fast (pending, pending->len - 1));
  g_clear_pointer (&pending, g_ptr_array_unref);
}

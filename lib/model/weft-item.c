/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-items-private.h"

/**
 * WeftItem:
 *
 * Something with a name in a [class@Weft.Profile]: an event, a process, a track, a counter or a
 * function. It does not change once the profile is loaded.
 *
 * Since: 1.1
 */
G_DEFINE_ABSTRACT_TYPE (WeftItem, weft_item, G_TYPE_OBJECT)

enum
{
  PROP_NAME = 1
};

static void
weft_item_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_NAME)
    g_value_set_string (value, WEFT_ITEM (object)->name);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_item_finalize (GObject *object)
{
  g_free (WEFT_ITEM (object)->name);

  G_OBJECT_CLASS (weft_item_parent_class)->finalize (object);
}

static void
weft_item_class_init (WeftItemClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_item_get_property;
  object_class->finalize = weft_item_finalize;

  /**
   * WeftItem:name:
   *
   * The name for people. What was renamed during the recording has its last name.
   *
   * Since: 1.1
   */
  g_object_class_install_property (
      object_class, PROP_NAME,
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
weft_item_init (WeftItem *self)
{
}

/* Names the item @id of @items, which is made if it is the next. */
gpointer
_weft_item_declare (GPtrArray *items, GType type, guint id, const char *name)
{
  WeftItem *self;

  if (id == items->len)
    g_ptr_array_add (items, g_object_new (type, NULL));
  self = items->pdata[id];
  self->id = id;
  g_free (self->name);
  self->name = g_utf8_make_valid (name, -1);
  return self;
}

/**
 * weft_item_get_id:
 * @self: the item
 *
 * Gets the item's number. Those of one type count from 0 in their profile.
 *
 * Returns: the number
 *
 * Since: 1.1
 */
guint
weft_item_get_id (WeftItem *self)
{
  g_return_val_if_fail (WEFT_IS_ITEM (self), 0);

  return self->id;
}

/**
 * weft_item_get_name:
 * @self: the item
 *
 * Gets [property@Weft.Item:name].
 *
 * Returns: the name
 *
 * Since: 1.1
 */
const char *
weft_item_get_name (WeftItem *self)
{
  g_return_val_if_fail (WEFT_IS_ITEM (self), NULL);

  return self->name;
}

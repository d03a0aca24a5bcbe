/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-type-private.h"

/**
 * WeftEventlogType:
 *
 * One type of event, as an eventlog's header declares it.
 *
 * Since: 1.0
 */
G_DEFINE_BOXED_TYPE (WeftEventlogType, weft_eventlog_type, weft_eventlog_type_ref,
                     weft_eventlog_type_unref)

WeftEventlogType *
_weft_eventlog_type_new (guint id, int size, const WeftSlice *description)
{
  WeftEventlogType *self = g_atomic_rc_box_new (WeftEventlogType);

  *self = (WeftEventlogType){ id, size, g_bytes_new (description->data, description->length),
                              _weft_slice_dup_text (description) };
  return self;
}

/**
 * weft_eventlog_type_new:
 * @id: the events' id, below 65535
 * @size: the bytes of their payload, below 65535, or -1 if that varies
 * @description: what they mean
 *
 * Creates the declaration of a type of event.
 *
 * Returns: (transfer full): a new type
 *
 * Since: 1.0
 */
WeftEventlogType *
weft_eventlog_type_new (guint id, int size, const char *description)
{
  WeftSlice text = _weft_slice_of_text (description);

  g_return_val_if_fail (id < G_MAXUINT16 && size >= WEFT_EVENTLOG_VARIABLE && size < G_MAXUINT16,
                        NULL);

  return _weft_eventlog_type_new (id, size, &text);
}

/**
 * weft_eventlog_type_ref: (skip)
 * @self: the type
 *
 * Takes a reference.
 *
 * Returns: (transfer full): @self
 *
 * Since: 1.0
 */
WeftEventlogType *
weft_eventlog_type_ref (WeftEventlogType *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftEventlogType *self = data;

  g_bytes_unref (self->stored_description);
  g_free (self->description);
}

/**
 * weft_eventlog_type_unref: (skip)
 * @self: (transfer full): the type
 *
 * Releases a reference.
 *
 * Since: 1.0
 */
void
weft_eventlog_type_unref (WeftEventlogType *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/**
 * weft_eventlog_type_get_id:
 * @self: the type
 *
 * Gets the type's id.
 *
 * Returns: the events' id
 *
 * Since: 1.0
 */
guint
weft_eventlog_type_get_id (WeftEventlogType *self)
{
  return self->id;
}

/**
 * weft_eventlog_type_get_size:
 * @self: the type
 *
 * Gets the type's size.
 *
 * Returns: the declared bytes of their payload, or -1 if that varies
 *
 * Since: 1.0
 */
int
weft_eventlog_type_get_size (WeftEventlogType *self)
{
  return self->size;
}

/**
 * weft_eventlog_type_get_description:
 * @self: the type
 *
 * Gets the type's description.
 *
 * Returns: the writer's description, as valid UTF-8
 *
 * Since: 1.0
 */
const char *
weft_eventlog_type_get_description (WeftEventlogType *self)
{
  return self->description;
}

/**
 * weft_eventlog_type_get_kind:
 * @self: the type
 *
 * Gets the kind of the type's records.
 *
 * Returns: Weft's name for events of this id, which is `unknown` if it has none
 *
 * Since: 1.0
 */
const char *
weft_eventlog_type_get_kind (WeftEventlogType *self)
{
  return weft_eventlog_schema.kinds[_weft_eventlog_kind_for_id (self->id)]->parent.kind;
}

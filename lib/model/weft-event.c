/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-items-private.h"

/**
 * WeftEvent:
 *
 * Something that was sampled, such as `cycles`. The costs of different events are never added up.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftEvent, weft_event, WEFT_TYPE_ITEM)

static void
weft_event_finalize (GObject *object)
{
  WeftEvent *self = WEFT_EVENT (object);

  g_free (self->unit);
  g_array_unref (self->series);

  G_OBJECT_CLASS (weft_event_parent_class)->finalize (object);
}

static void
weft_event_class_init (WeftEventClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_event_finalize;
}

static void
weft_event_init (WeftEvent *self)
{
  self->series = g_array_new (FALSE, TRUE, sizeof (guint));
}

/**
 * weft_event_get_unit:
 * @self: the event
 *
 * Gets what the event's costs count.
 *
 * Returns: `nanoseconds`, `bytes` or `count`
 *
 * Since: 1.1
 */
const char *
weft_event_get_unit (WeftEvent *self)
{
  g_return_val_if_fail (WEFT_IS_EVENT (self), NULL);

  return self->unit;
}

/**
 * weft_event_get_kind:
 * @self: the event
 *
 * Gets what the event measures.
 *
 * Returns: the kind
 *
 * Since: 1.1
 */
WeftEventKind
weft_event_get_kind (WeftEvent *self)
{
  g_return_val_if_fail (WEFT_IS_EVENT (self), 0);

  return self->kind;
}

/**
 * weft_event_get_n_samples:
 * @self: the event
 *
 * Counts the event's samples in the whole profile.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint64
weft_event_get_n_samples (WeftEvent *self)
{
  g_return_val_if_fail (WEFT_IS_EVENT (self), 0);

  return self->n_samples;
}

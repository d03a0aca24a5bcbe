/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-items-private.h"

/**
 * WeftCounter:
 *
 * A quantity that changes over time, such as the size of a heap.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftCounter, weft_counter, WEFT_TYPE_ITEM)

static void
weft_counter_finalize (GObject *object)
{
  WeftCounter *self = WEFT_COUNTER (object);

  g_clear_object (&self->process);
  g_free (self->group);
  g_free (self->unit);
  g_free (self->source);
  g_clear_pointer (&self->values, g_array_unref);

  G_OBJECT_CLASS (weft_counter_parent_class)->finalize (object);
}

static void
weft_counter_class_init (WeftCounterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_counter_finalize;
}

static void
weft_counter_init (WeftCounter *self)
{
  self->stack = -1;
}

/**
 * weft_counter_get_process:
 * @self: the counter
 *
 * Gets the process that the counter belongs to.
 *
 * Returns: (transfer none): the process
 *
 * Since: 1.1
 */
WeftProcess *
weft_counter_get_process (WeftCounter *self)
{
  g_return_val_if_fail (WEFT_IS_COUNTER (self), NULL);

  return self->process;
}

/**
 * weft_counter_get_group:
 * @self: the counter
 *
 * Gets the heading of the counters that are drawn together with this one.
 *
 * Returns: the heading
 *
 * Since: 1.1
 */
const char *
weft_counter_get_group (WeftCounter *self)
{
  g_return_val_if_fail (WEFT_IS_COUNTER (self), NULL);

  return self->group;
}

/**
 * weft_counter_get_unit:
 * @self: the counter
 *
 * Gets what the counter's values count.
 *
 * Returns: `bytes` or `count`
 *
 * Since: 1.1
 */
const char *
weft_counter_get_unit (WeftCounter *self)
{
  g_return_val_if_fail (WEFT_IS_COUNTER (self), NULL);

  return self->unit;
}

/**
 * weft_counter_get_kind:
 * @self: the counter
 *
 * Gets what the counter measures.
 *
 * Returns: the kind
 *
 * Since: 1.1
 */
WeftCounterKind
weft_counter_get_kind (WeftCounter *self)
{
  g_return_val_if_fail (WEFT_IS_COUNTER (self), 0);

  return self->kind;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-threads-private.h"

/**
 * WeftWait:
 *
 * The times that threads of one name were blocked until the same waker ended it, added up. See
 * [method@Weft.Selection.list_waits].
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftWait, weft_wait, G_TYPE_OBJECT)

enum
{
  PROP_THREAD_NAME = 1,
  PROP_WAKER,
  PROP_COUNT,
  PROP_TOTAL,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
weft_wait_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftWait *self = WEFT_WAIT (object);

  switch (id)
    {
    case PROP_THREAD_NAME:
      g_value_set_string (value, weft_wait_get_thread_name (self));
      break;
    case PROP_WAKER:
      g_value_set_string (value, weft_wait_get_waker (self));
      break;
    case PROP_COUNT:
      g_value_set_uint64 (value, weft_wait_get_count (self));
      break;
    case PROP_TOTAL:
      g_value_set_uint64 (value, weft_wait_get_total (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_wait_finalize (GObject *object)
{
  WeftWait *self = WEFT_WAIT (object);

  g_free (self->thread);
  g_free (self->reason);
  g_free (self->waker);
  g_free (self->first_waker);
  g_clear_object (&self->profile);

  G_OBJECT_CLASS (weft_wait_parent_class)->finalize (object);
}

static void
weft_wait_class_init (WeftWaitClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_wait_get_property;
  object_class->finalize = weft_wait_finalize;

  /**
   * WeftWait:thread-name:
   *
   * Who waited.
   *
   * Since: 1.1
   */
  properties[PROP_THREAD_NAME] = g_param_spec_string ("thread-name", NULL, NULL, NULL,
                                                      G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftWait:waker:
   *
   * Who ended the waits, or %NULL if the recording does not tell.
   *
   * Since: 1.1
   */
  properties[PROP_WAKER] =
      g_param_spec_string ("waker", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftWait:count:
   *
   * How many waits there were.
   *
   * Since: 1.1
   */
  properties[PROP_COUNT] = g_param_spec_uint64 ("count", NULL, NULL, 0, G_MAXUINT64, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftWait:total:
   *
   * How long they took, in nanoseconds.
   *
   * Since: 1.1
   */
  properties[PROP_TOTAL] = g_param_spec_uint64 ("total", NULL, NULL, 0, G_MAXUINT64, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_wait_init (WeftWait *self)
{
  self->stack = self->waker_stack = -1;
}

/**
 * weft_wait_get_process:
 * @self: the wait
 *
 * Gets the process of the threads that waited.
 *
 * Returns: (transfer none): the process
 *
 * Since: 1.1
 */
WeftProcess *
weft_wait_get_process (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return self->process;
}

/**
 * weft_wait_get_thread_name:
 * @self: the wait
 *
 * Gets who waited.
 *
 * Returns: the threads' name
 *
 * Since: 1.1
 */
const char *
weft_wait_get_thread_name (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return self->thread;
}

/**
 * weft_wait_get_reason:
 * @self: the wait
 *
 * Gets what green threads were blocked on.
 *
 * Returns: (nullable): a word that is not translated, such as `mvar`
 *
 * Since: 1.1
 */
const char *
weft_wait_get_reason (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return self->reason;
}

/**
 * weft_wait_get_waker:
 * @self: the wait
 *
 * Gets who ended the waits. For a black hole, that is the thread which owned it.
 *
 * Returns: (nullable): a thread's name, `timer` or `interrupt`; %NULL if the recording does not
 *   tell
 *
 * Since: 1.1
 */
const char *
weft_wait_get_waker (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return self->waker;
}

/**
 * weft_wait_get_first_waker:
 * @self: the wait
 *
 * Looks past a queue. Threads that wait for one lock wake each other in turn, although they all
 * wait for the thread that held it before them.
 *
 * Returns: (nullable): that thread's name, if most of the time was spent in such a queue
 *
 * Since: 1.1
 */
const char *
weft_wait_get_first_waker (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return self->first_waker;
}

/**
 * weft_wait_get_count:
 * @self: the wait
 *
 * Counts the waits.
 *
 * Returns: how many there were
 *
 * Since: 1.1
 */
guint64
weft_wait_get_count (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), 0);

  return self->count;
}

/**
 * weft_wait_get_total:
 * @self: the wait
 *
 * Gets how long the waits took. The time from a wake-up to running is not part of it.
 *
 * Returns: the time in nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_wait_get_total (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), 0);

  return self->total;
}

/**
 * weft_wait_list_stack:
 * @self: the wait
 *
 * Lists the stack in which the threads spent the most of this time, from its leaf.
 *
 * Returns: (transfer full): a list of [class@Weft.Function], empty if no stack was recorded
 *
 * Since: 1.1
 */
GListModel *
weft_wait_list_stack (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return _weft_profile_list_stack (self->profile, self->stack);
}

/**
 * weft_wait_get_function:
 * @self: the wait
 *
 * Finds the program's own function that waited: the innermost of [method@Weft.Wait.list_stack] that
 * is not of the kernel or of the system's C and C++ libraries.
 *
 * Returns: (transfer none) (nullable): the function
 *
 * Since: 1.1
 */
WeftFunction *
weft_wait_get_function (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return _weft_profile_find_own_function (self->profile, self->stack);
}

/**
 * weft_wait_get_function_total:
 * @self: the wait
 *
 * Gets how much of the total was spent in [method@Weft.Wait.get_function]. This is an estimate if a
 * thread waited in more than 32 different stacks.
 *
 * Returns: the time in nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_wait_get_function_total (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), 0);

  return self->function_total;
}

/**
 * weft_wait_list_waker_stack:
 * @self: the wait
 *
 * Lists the stack from which the waker ended the most of this time, from its leaf.
 *
 * Returns: (transfer full): a list of [class@Weft.Function], empty if no stack was recorded
 *
 * Since: 1.1
 */
GListModel *
weft_wait_list_waker_stack (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return _weft_profile_list_stack (self->profile, self->waker_stack);
}

/**
 * weft_wait_get_waker_function:
 * @self: the wait
 *
 * Like [method@Weft.Wait.get_function], for the waker's stack.
 *
 * Returns: (transfer none) (nullable): the function
 *
 * Since: 1.1
 */
WeftFunction *
weft_wait_get_waker_function (WeftWait *self)
{
  g_return_val_if_fail (WEFT_IS_WAIT (self), NULL);

  return _weft_profile_find_own_function (self->profile, self->waker_stack);
}

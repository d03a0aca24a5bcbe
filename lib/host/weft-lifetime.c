/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-lifetime-private.h"

typedef struct
{
  WeftSpanKind kind;
  char *reason;
  guint64 time;
} Part;

typedef struct
{
  char *reason;
  char *waker;
  int stack;
  guint64 count;
  guint64 time;
} Wait;

/**
 * WeftLifetime:
 *
 * How a green thread, such as a Haskell thread, spent its wall time. The parts add up to the time
 * from its beginning to its end.
 *
 * Since: 1.0
 */
struct _WeftLifetime
{
  guint64 number;
  char *name;
  guint64 begin;
  guint64 end;
  GArray *parts;
  GArray *waits; /* NULL while there are none */
  guint64 n_threads;
  gboolean is_runtime;
};

G_DEFINE_BOXED_TYPE (WeftLifetime, weft_lifetime, weft_lifetime_ref, weft_lifetime_unref)

static void
part_clear (gpointer data)
{
  g_free (((Part *) data)->reason);
}

static void
wait_clear (gpointer data)
{
  g_free (((Wait *) data)->reason);
  g_free (((Wait *) data)->waker);
}

static void
lifetime_clear (gpointer data)
{
  g_free (((WeftLifetime *) data)->name);
  g_array_unref (((WeftLifetime *) data)->parts);
  g_clear_pointer (&((WeftLifetime *) data)->waits, g_array_unref);
}

/**
 * weft_lifetime_new:
 * @number: the thread's number in its process
 * @name: what to call it, such as `thread worker`
 * @begin: when it was first seen
 * @end: when it finished, or the recording did
 *
 * Creates a lifetime.
 *
 * Returns: (transfer full): a lifetime with no parts yet
 *
 * Since: 1.0
 */
WeftLifetime *
weft_lifetime_new (guint64 number, const char *name, guint64 begin, guint64 end)
{
  WeftLifetime *self;

  g_return_val_if_fail (name != NULL && begin <= end, NULL);

  self = g_atomic_rc_box_new (WeftLifetime);
  *self = (WeftLifetime){ number, g_strdup (name), begin, end,
                          g_array_sized_new (FALSE, FALSE, sizeof (Part), 4) };
  g_array_set_clear_func (self->parts, part_clear);
  self->n_threads = 1;
  return self;
}

/**
 * weft_lifetime_ref: (skip)
 * @self: the lifetime
 *
 * Takes a reference.
 *
 * Returns: (transfer full): @self
 *
 * Since: 1.0
 */
WeftLifetime *
weft_lifetime_ref (WeftLifetime *self)
{
  return g_atomic_rc_box_acquire (self);
}

/**
 * weft_lifetime_unref: (skip)
 * @self: (transfer full): the lifetime
 *
 * Drops a reference.
 *
 * Since: 1.0
 */
void
weft_lifetime_unref (WeftLifetime *self)
{
  g_atomic_rc_box_release_full (self, lifetime_clear);
}

/**
 * weft_lifetime_add_part:
 * @self: the lifetime
 * @kind: running, preempted, runnable, pause or blocked
 * @reason: (nullable): what a blocked thread waited for, as a word that is not translated
 * @time: for how many nanoseconds in all
 *
 * For importers: adds a part, before the lifetime goes to a sink.
 *
 * Since: 1.0
 */
void
weft_lifetime_add_part (WeftLifetime *self, WeftSpanKind kind, const char *reason, guint64 time)
{
  g_return_if_fail (self != NULL);

  g_array_append_vals (self->parts, &(Part){ kind, g_strdup (reason), time }, 1);
}

/**
 * weft_lifetime_get_number:
 * @self: the lifetime
 *
 * Gets the lifetime's number.
 *
 * Returns: the thread's number in its process
 *
 * Since: 1.0
 */
guint64
weft_lifetime_get_number (WeftLifetime *self)
{
  return self->number;
}

/**
 * weft_lifetime_get_name:
 * @self: the lifetime
 *
 * Gets the lifetime's name.
 *
 * Returns: what to call the thread
 *
 * Since: 1.0
 */
const char *
weft_lifetime_get_name (WeftLifetime *self)
{
  return self->name;
}

/**
 * weft_lifetime_get_begin:
 * @self: the lifetime
 *
 * Gets the time of the beginning.
 *
 * Returns: when the thread was first seen
 *
 * Since: 1.0
 */
guint64
weft_lifetime_get_begin (WeftLifetime *self)
{
  return self->begin;
}

/**
 * weft_lifetime_get_end:
 * @self: the lifetime
 *
 * Gets the time of the end.
 *
 * Returns: when the thread finished, or the recording did
 *
 * Since: 1.0
 */
guint64
weft_lifetime_get_end (WeftLifetime *self)
{
  return self->end;
}

/**
 * weft_lifetime_get_n_parts:
 * @self: the lifetime
 *
 * Counts the parts.
 *
 * Returns: how many parts there are
 *
 * Since: 1.0
 */
guint
weft_lifetime_get_n_parts (WeftLifetime *self)
{
  return self->parts->len;
}

/**
 * weft_lifetime_get_part:
 * @self: the lifetime
 * @index: which part
 * @kind: (out): what the thread did
 * @reason: (out) (transfer none) (nullable): what it waited for, if it was blocked
 *
 * Gets one part.
 *
 * Returns: the part's nanoseconds
 *
 * Since: 1.0
 */
guint64
weft_lifetime_get_part (WeftLifetime *self, guint index, WeftSpanKind *kind, const char **reason)
{
  const Part *part;

  g_return_val_if_fail (self != NULL && index < self->parts->len, 0);

  part = &g_array_index (self->parts, Part, index);
  *kind = part->kind;
  *reason = part->reason;
  return part->time;
}

/**
 * weft_lifetime_add_wait:
 * @self: the lifetime
 * @reason: that of one of the blocked parts
 * @waker: (nullable): the name of what ended the waits
 * @stack: the sink's id of the stack that the thread had, or -1
 * @count: how many such waits there were
 * @time: their nanoseconds in all
 *
 * For importers: says for whom or where some of the blocked time was spent.
 *
 * Since: 1.1
 */
void
weft_lifetime_add_wait (WeftLifetime *self, const char *reason, const char *waker, int stack,
                        guint64 count, guint64 time)
{
  Wait wait;

  g_return_if_fail (self != NULL && reason != NULL);

  if (self->waits == NULL)
    {
      self->waits = g_array_new (FALSE, FALSE, sizeof (Wait));
      g_array_set_clear_func (self->waits, wait_clear);
    }
  wait = (Wait){ .reason = g_strdup (reason),
                 .waker = g_strdup (waker),
                 .stack = stack,
                 .count = count,
                 .time = time };
  g_array_append_val (self->waits, wait);
}

/**
 * weft_lifetime_get_n_waits:
 * @self: the lifetime
 *
 * Counts the kinds of waits that have been added.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint
weft_lifetime_get_n_waits (WeftLifetime *self)
{
  return self->waits != NULL ? self->waits->len : 0;
}

/**
 * weft_lifetime_get_wait:
 * @self: the lifetime
 * @index: which kind of waits
 * @reason: (out) (transfer none): what the thread waited for
 * @waker: (out) (transfer none) (nullable): the name of what ended the waits
 * @stack: (out): the id of the stack that the thread had, or -1
 * @count: (out): how many such waits there were
 *
 * Gets one kind of waits.
 *
 * Returns: their nanoseconds in all
 *
 * Since: 1.1
 */
guint64
weft_lifetime_get_wait (WeftLifetime *self, guint index, const char **reason, const char **waker,
                        int *stack, guint64 *count)
{
  const Wait *wait;

  g_return_val_if_fail (self != NULL && index < weft_lifetime_get_n_waits (self), 0);

  wait = &g_array_index (self->waits, Wait, index);
  *reason = wait->reason;
  *waker = wait->waker;
  *stack = wait->stack;
  *count = wait->count;
  return wait->time;
}

/**
 * weft_lifetime_set_n_threads:
 * @self: the lifetime
 * @n_threads: how many threads it stands for
 *
 * For importers: makes it the sum of several threads, for a sink with %WEFT_SINK_FLAGS_SUMS. Only
 * its length then has a meaning, and not its ends.
 *
 * Since: 1.1
 */
void
weft_lifetime_set_n_threads (WeftLifetime *self, guint64 n_threads)
{
  g_return_if_fail (self != NULL && n_threads > 0);

  self->n_threads = n_threads;
}

/**
 * weft_lifetime_get_n_threads:
 * @self: the lifetime
 *
 * Counts the threads that it stands for.
 *
 * Returns: 1, unless it is a sum
 *
 * Since: 1.1
 */
guint64
weft_lifetime_get_n_threads (WeftLifetime *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return self->n_threads;
}

/**
 * weft_lifetime_set_runtime:
 * @self: the lifetime
 * @is_runtime: whether the thread is the runtime's own
 *
 * For importers: marks a thread, such as an IO manager, that waits whenever it has no work.
 *
 * Since: 1.1
 */
void
weft_lifetime_set_runtime (WeftLifetime *self, gboolean is_runtime)
{
  g_return_if_fail (self != NULL);

  self->is_runtime = is_runtime;
}

/**
 * weft_lifetime_is_runtime:
 * @self: the lifetime
 *
 * Tells the runtime's own threads from the program's.
 *
 * Returns: whether it is the runtime's
 *
 * Since: 1.1
 */
gboolean
weft_lifetime_is_runtime (WeftLifetime *self)
{
  return self->is_runtime;
}

/* Returns a lifetime that has the element of @stack_ids for each stack. @self does not change. */
WeftLifetime *
_weft_lifetime_renumber_stacks (WeftLifetime *self, const GArray *stack_ids)
{
  WeftLifetime *copy;

  if (self->waits == NULL)
    return weft_lifetime_ref (self);
  copy = weft_lifetime_new (self->number, self->name, self->begin, self->end);
  copy->n_threads = self->n_threads;
  copy->is_runtime = self->is_runtime;
  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = &g_array_index (self->parts, Part, i);

      weft_lifetime_add_part (copy, part->kind, part->reason, part->time);
    }
  for (guint i = 0; i < self->waits->len; i++)
    {
      const Wait *wait = &g_array_index (self->waits, Wait, i);

      weft_lifetime_add_wait (copy, wait->reason, wait->waker,
                              wait->stack >= 0 ? g_array_index (stack_ids, int, wait->stack) : -1,
                              wait->count, wait->time);
    }
  return copy;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-waits-private.h"

/* A server's thread may be woken by a million others, each with a number for its name. */
#define MAX_SUMS 16
#define OTHERS "other threads"

typedef struct
{
  const char *reason; /* static */
  char *waker;
  guint32 last_thread; /* that had this name */
  int stack;
  guint64 count;
  guint64 time;
} Sum;

static void
sum_clear (gpointer data)
{
  g_free (((Sum *) data)->waker);
}

void
_weft_ghc_waits_clear (WeftGhcWaits *self)
{
  g_clear_pointer (&self->sums, g_array_unref);
}

static Sum *
get_sum (const WeftGhcWaits *self, guint index)
{
  return &g_array_index (self->sums, Sum, index);
}

static guint
find_by_name (WeftGhcWaits *self, const char *reason, const char *waker, int stack)
{
  guint index = 0;

  while (index < self->sums->len &&
         (get_sum (self, index)->reason != reason || get_sum (self, index)->stack != stack ||
          g_strcmp0 (get_sum (self, index)->waker, waker) != 0))
    index++;
  return index;
}

static guint
find (WeftGhcWaits *self, WeftGhcNames *names, const char *reason, WeftGhcCause cause)
{
  const char *waker = cause.waker;
  guint index;

  /* Mostly the same thread wakes it again, and needs no naming. */
  for (index = 0; cause.thread != 0 && index < self->sums->len; index++)
    if (get_sum (self, index)->last_thread == cause.thread &&
        get_sum (self, index)->reason == reason)
      return index;
  if (cause.thread != 0)
    waker = _weft_ghc_names_get_thread (names, cause.thread);
  index = find_by_name (self, reason, waker, cause.stack);
  if (index == self->sums->len && index >= MAX_SUMS)
    {
      waker = waker != NULL ? OTHERS : NULL;
      cause.stack = -1;
      index = find_by_name (self, reason, waker, cause.stack);
    }
  if (index == self->sums->len)
    g_array_append_vals (
        self->sums, &(Sum){ .reason = reason, .waker = g_strdup (waker), .stack = cause.stack }, 1);
  get_sum (self, index)->last_thread = cause.thread;
  return index;
}

/* Says what the present wait is for. The first thread that is named for a wait stays. */
void
_weft_ghc_waits_explain (WeftGhcWaits *self, WeftGhcNames *names, const char *reason,
                         WeftGhcCause cause)
{
  if ((cause.thread == 0 && cause.waker == NULL && cause.stack < 0) ||
      (self->present != 0 && get_sum (self, self->present - 1)->last_thread != 0))
    return;
  if (self->sums == NULL)
    {
      self->sums = g_array_new (FALSE, FALSE, sizeof (Sum));
      g_array_set_clear_func (self->sums, sum_clear);
    }
  self->present = find (self, names, reason, cause) + 1;
}

/* Returns what the wait was for, with the name of its thread too. */
WeftGhcCause
_weft_ghc_waits_end (WeftGhcWaits *self, guint64 duration)
{
  Sum *sum = self->present != 0 ? get_sum (self, self->present - 1) : NULL;

  if (sum == NULL)
    return WEFT_GHC_NO_CAUSE;
  self->present = 0;
  sum->count += duration > 0;
  sum->time += duration;
  return (WeftGhcCause){ sum->last_thread, sum->waker, sum->stack };
}

void
_weft_ghc_waits_describe (const WeftGhcWaits *self, WeftLifetime *lifetime)
{
  for (guint i = 0; self->sums != NULL && i < self->sums->len; i++)
    {
      const Sum *sum = get_sum (self, i);

      if (sum->time > 0)
        weft_lifetime_add_wait (lifetime, sum->reason, sum->waker, sum->stack, sum->count,
                                sum->time);
    }
}

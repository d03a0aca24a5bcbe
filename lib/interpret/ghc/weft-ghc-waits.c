/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-waits-private.h"

/* A server's thread may be woken by a million others, each with a number for its name. */
#define MAX_SUMS 16

struct _WeftGhcWaitSum
{
  const char *reason;  /* static */
  char *waker;         /* NULL also for a thread that has no label */
  guint32 last_thread; /* that had this name, or 0 */
  int stack;
  guint64 count;
  guint64 time;
};

typedef struct
{
  guint64 count;
  guint64 time;
} Amount;

struct _WeftGhcWaitMark
{
  guint64 waited; /* of the wait that was going on */
  guint *outcome; /* of that, or NULL */
  guint length;
  Amount amounts[];
};

/* Forgets the waits, and keeps the memory for the next thread. */
void
_weft_ghc_waits_reset (WeftGhcWaits *self)
{
  for (guint i = 0; i < self->length; i++)
    if (self->sums[i].waker != NULL)
      g_free (self->sums[i].waker);
  self->length = self->present = 0;
  g_clear_pointer (&self->outcome, g_rc_box_release);
}

void
_weft_ghc_waits_clear (WeftGhcWaits *self)
{
  _weft_ghc_waits_reset (self);
  g_clear_pointer (&self->sums, g_free);
}

/* @cause has a thread only if that has no label. */
static WeftGhcWaitSum *
find (const WeftGhcWaits *self, const char *reason, WeftGhcCause cause)
{
  for (guint i = 0; i < self->length; i++)
    {
      WeftGhcWaitSum *sum = &self->sums[i];

      if (sum->reason == reason && sum->stack == cause.stack &&
          (cause.waker != NULL ? sum->waker != NULL && g_str_equal (sum->waker, cause.waker)
                               : sum->waker == NULL && sum->last_thread == cause.thread))
        return sum;
    }
  return NULL;
}

static WeftGhcWaitSum *
reach (WeftGhcWaits *self, const char *reason, WeftGhcCause cause)
{
  WeftGhcWaitSum *sum = find (self, reason, cause);

  if (sum == NULL && self->length >= MAX_SUMS)
    {
      gboolean has_waker = cause.waker != NULL || cause.thread != 0;

      cause = (WeftGhcCause){ 0, has_waker ? WEFT_GHC_OTHER_THREADS : NULL, -1 };
      sum = find (self, reason, cause);
    }
  if (sum != NULL)
    return sum;
  if (self->length == self->capacity)
    self->sums = g_renew (WeftGhcWaitSum, self->sums, self->capacity = 2 * self->capacity + 1);
  sum = &self->sums[self->length++];
  *sum = (WeftGhcWaitSum){ .reason = reason,
                           .waker = cause.waker != NULL ? g_strdup (cause.waker) : NULL,
                           .stack = cause.stack };
  return sum;
}

static WeftGhcWaitSum *
reach_for_thread (WeftGhcWaits *self, WeftGhcNames *names, const char *reason, WeftGhcCause cause)
{
  /* Mostly the same thread wakes it again, and needs no naming. */
  for (guint i = 0; i < self->length; i++)
    if (self->sums[i].last_thread == cause.thread && self->sums[i].reason == reason)
      return &self->sums[i];
  cause.waker = _weft_ghc_names_get_label (names, cause.thread) != NULL
                    ? _weft_ghc_names_get_thread (names, cause.thread)
                    : NULL;
  return reach (self, reason, cause);
}

/* Says what the present wait is for. The first thread that is named for a wait stays. */
void
_weft_ghc_waits_explain (WeftGhcWaits *self, WeftGhcNames *names, const char *reason,
                         WeftGhcCause cause)
{
  WeftGhcWaitSum *sum;

  if ((cause.thread == 0 && cause.waker == NULL && cause.stack < 0) ||
      (self->present != 0 && self->sums[self->present - 1].last_thread != 0))
    return;
  sum = cause.thread != 0 ? reach_for_thread (self, names, reason, cause)
                          : reach (self, reason, cause);
  sum->last_thread = cause.thread;
  self->present = sum - self->sums + 1;
}

/* Returns what the wait was for. A thread that has a label comes with its name. */
WeftGhcCause
_weft_ghc_waits_end (WeftGhcWaits *self, guint64 duration)
{
  WeftGhcWaitSum *sum = self->present != 0 ? &self->sums[self->present - 1] : NULL;

  if (self->outcome != NULL)
    *self->outcome = self->present;
  g_clear_pointer (&self->outcome, g_rc_box_release);
  if (sum == NULL)
    return WEFT_GHC_NO_CAUSE;
  self->present = 0;
  sum->count += duration > 0;
  sum->time += duration;
  return (WeftGhcCause){ sum->last_thread, sum->waker, sum->stack };
}

/* Adds another thread's waits. Its wakers that have no label lose their numbers. */
void
_weft_ghc_waits_add (WeftGhcWaits *self, const WeftGhcWaits *other)
{
  for (guint i = 0; i < other->length; i++)
    {
      const WeftGhcWaitSum *own = &other->sums[i];
      const char *waker =
          own->waker == NULL && own->last_thread != 0 ? WEFT_GHC_OTHER_THREADS : own->waker;
      WeftGhcWaitSum *sum = reach (self, own->reason, (WeftGhcCause){ 0, waker, own->stack });

      sum->count += own->count;
      sum->time += own->time;
    }
}

/* @waited is how long the present wait has lasted, if there is one. For whom it is, only its end
 * will tell. Returns NULL if the thread has never waited. */
WeftGhcWaitMark *
_weft_ghc_waits_mark (WeftGhcWaits *self, guint64 waited)
{
  WeftGhcWaitMark *mark;

  if (self->length == 0 && waited == 0)
    return NULL;
  if (waited > 0 && self->outcome == NULL)
    self->outcome = g_rc_box_new0 (guint);
  mark = g_malloc (sizeof *mark + self->length * sizeof (Amount));
  mark->waited = waited;
  mark->outcome = waited > 0 ? g_rc_box_acquire (self->outcome) : NULL;
  mark->length = self->length;
  for (guint i = 0; i < self->length; i++)
    mark->amounts[i] = (Amount){ self->sums[i].count, self->sums[i].time };
  return mark;
}

void
_weft_ghc_wait_mark_free (WeftGhcWaitMark *self)
{
  g_clear_pointer (&self->outcome, g_rc_box_release);
  g_free (self);
}

static Amount
get_marked (const WeftGhcWaitMark *mark, guint index)
{
  Amount amount = mark != NULL && index < mark->length ? mark->amounts[index] : (Amount){ 0 };

  if (mark != NULL && mark->outcome != NULL && *mark->outcome == index + 1)
    amount.time += mark->waited;
  return amount;
}

/* @since is NULL for all the waits. */
void
_weft_ghc_waits_describe (const WeftGhcWaits *self, const WeftGhcWaitMark *since,
                          WeftLifetime *lifetime)
{
  for (guint i = 0; i < self->length; i++)
    {
      const WeftGhcWaitSum *sum = &self->sums[i];
      Amount before = get_marked (since, i);
      char name[WEFT_GHC_NUMBERED_NAME_SIZE];

      if (sum->time > before.time)
        weft_lifetime_add_wait (lifetime, sum->reason,
                                sum->waker == NULL && sum->last_thread != 0
                                    ? _weft_ghc_name_by_number (sum->last_thread, name)
                                    : sum->waker,
                                sum->stack, sum->count - before.count, sum->time - before.time);
    }
}

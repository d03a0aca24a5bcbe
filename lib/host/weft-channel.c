/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-channel-private.h"

/* A perf round is released in one burst. With less room than that takes, the worker cannot go on
 * to read the next, and the two threads only take turns. */
#define CAPACITY 16

struct _WeftChannel
{
  GMutex mutex;
  GCond changed;
  GQueue items;
  GDestroyNotify free_item;
  GSource *source;
  gboolean closed;
};

WeftChannel *
_weft_channel_new (GDestroyNotify free_item)
{
  WeftChannel *self = g_new0 (WeftChannel, 1);

  g_mutex_init (&self->mutex);
  g_cond_init (&self->changed);
  self->free_item = free_item;
  return self;
}

void
_weft_channel_free (WeftChannel *self)
{
  g_queue_clear_full (&self->items, self->free_item);
  g_clear_pointer (&self->source, g_source_unref);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

static void
announce (WeftChannel *self)
{
  g_cond_broadcast (&self->changed);
  if (self->source != NULL)
    g_source_set_ready_time (self->source, 0);
}

/* Takes @item and waits for room. Returns FALSE once the channel is closed. */
gboolean
_weft_channel_push (WeftChannel *self, gpointer item)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  while (self->items.length >= CAPACITY && !self->closed)
    g_cond_wait (&self->changed, &self->mutex);
  if (self->closed)
    {
      self->free_item (item);
      return FALSE;
    }
  g_queue_push_tail (&self->items, item);
  announce (self);
  return TRUE;
}

/* Either side may close. What is queued can still be popped. */
void
_weft_channel_close (WeftChannel *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->closed = TRUE;
  announce (self);
}

/* Never waits. With nothing queued it sets @ended, or else puts the source to sleep. */
gpointer
_weft_channel_try_pop (WeftChannel *self, gboolean *ended)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  gpointer item = g_queue_pop_head (&self->items);

  *ended = item == NULL && self->closed;
  if (item == NULL && !self->closed && self->source != NULL)
    g_source_set_ready_time (self->source, -1);
  /* Waking the worker only for several items at once saves context switches. */
  if (item != NULL && self->items.length <= CAPACITY * 3 / 4)
    g_cond_broadcast (&self->changed);
  return item;
}

static void
wake (GCancellable *cancellable, WeftChannel *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_cond_broadcast (&self->changed);
}

/* Returns when there is an item, the channel is closed or @cancellable is cancelled. */
void
_weft_channel_wait (WeftChannel *self, GCancellable *cancellable)
{
  gulong handler =
      cancellable != NULL ? g_cancellable_connect (cancellable, G_CALLBACK (wake), self, NULL) : 0;

  g_mutex_lock (&self->mutex);
  while (self->items.length == 0 && !self->closed && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&self->changed, &self->mutex);
  g_mutex_unlock (&self->mutex);
  g_cancellable_disconnect (cancellable, handler);
}

static gboolean
dispatch (GSource *source, GSourceFunc callback, gpointer user_data)
{
  return callback (user_data);
}

/* Calls @deliver in @task's context, with @task, until the channel runs empty, and again whenever
 * it changes. Returns the source, which lives until _weft_channel_detach(). */
GSource *
_weft_channel_attach (WeftChannel *self, GTask *task, GSourceFunc deliver)
{
  static GSourceFuncs funcs = { .dispatch = dispatch };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->source = g_source_new (&funcs, sizeof (GSource));
  g_source_set_ready_time (self->source, 0);
  g_task_attach_source (task, self->source, deliver);
  return self->source;
}

void
_weft_channel_detach (WeftChannel *self)
{
  g_autoptr (GSource) source = NULL;

  g_mutex_lock (&self->mutex);
  source = g_steal_pointer (&self->source);
  g_mutex_unlock (&self->mutex);
  g_source_destroy (source);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-feed-private.h"
#include "weft-sieve-private.h"

/* Takes @source. */
WeftFeed *
_weft_feed_new (WeftSource *source)
{
  WeftFeed *self = g_atomic_rc_box_new0 (WeftFeed);

  self->source = source;
  self->channel = _weft_channel_new ((GDestroyNotify) _weft_batch_free);
  self->stop = g_cancellable_new ();
  return self;
}

static void
clear (gpointer data)
{
  WeftFeed *self = data;

  _weft_channel_free (self->channel);
  _weft_source_free (self->source);
  g_object_unref (self->stop);
}

/* For the thread that drives the source. */
static void
let_go (WeftFeed *self)
{
  _weft_source_close (self->source);
  if (!self->keeps_input)
    g_input_stream_close (G_INPUT_STREAM (self->source->input), NULL, NULL);
}

/* Does not wait for the worker, which may be stuck in a stream that ignores cancellation. */
static void
stop_worker (WeftFeed *self)
{
  g_cancellable_cancel (self->stop);
  _weft_channel_close (self->channel);
}

/* Gives up the rest of the input. */
void
_weft_feed_close (WeftFeed *self)
{
  gboolean is_drained = FALSE;

  stop_worker (self);
  while (!is_drained)
    {
      WeftBatch *batch = _weft_channel_try_pop (self->channel, &is_drained);

      g_clear_pointer (&batch, _weft_batch_free);
    }
  if (!self->has_worker)
    let_go (self);
}

void
_weft_feed_free (WeftFeed *self)
{
  stop_worker (self);
  g_atomic_rc_box_release_full (self, clear);
}

static gpointer
work (gpointer data)
{
  WeftFeed *self = data;
  WeftBatch *batch;

  while ((batch = _weft_source_next (self->source, self->stop)) != NULL &&
         _weft_channel_push (self->channel, batch))
    continue;
  let_go (self);
  _weft_channel_close (self->channel);
  g_atomic_rc_box_release_full (self, clear);
  return NULL;
}

static void
prepare (WeftFeed *self, WeftOrder order, gboolean follow)
{
  if (self->started)
    return;
  self->started = TRUE;
  self->source->order = order;
  self->source->follow = follow;
  weft_input_set_follow (self->source->input, follow);
}

/* For a consumer that does less for each record than it costs to hand it to another core. Until
 * _weft_feed_start(), _weft_feed_next() then drives the source itself, and a cancellation ends the
 * source for good. */
void
_weft_feed_start_inline (WeftFeed *self, gboolean follow)
{
  prepare (self, WEFT_ORDER_FILE, follow);
}

/* Does nothing the second time. */
void
_weft_feed_start (WeftFeed *self, WeftOrder order, gboolean follow, WeftFilter *filter)
{
  WeftSource *source = self->source;
  g_autoptr (GError) error = NULL;
  GThread *thread;

  if (self->has_worker)
    return;
  self->has_worker = TRUE;
  prepare (self, order, follow);
  _weft_source_set_filter (source, filter);
  thread = g_thread_try_new ("weft-reader", work, g_atomic_rc_box_acquire (self), &error);
  if (thread != NULL)
    {
      g_thread_unref (thread);
      return;
    }
  if (source->failure == NULL)
    source->failure = g_steal_pointer (&error);
  g_atomic_rc_box_release (self);
  let_go (self);
  _weft_channel_close (self->channel);
}

/* The next batch if there is one now. See self->ended if there is not. */
WeftBatch *
_weft_feed_poll (WeftFeed *self)
{
  return _weft_channel_try_pop (self->channel, &self->ended);
}

/* Waits for the next batch. At the end it returns NULL, with the source's failure or damage. */
WeftBatch *
_weft_feed_next (WeftFeed *self, GCancellable *cancellable, GError **error)
{
  while (!g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      WeftBatch *batch =
          self->has_worker ? _weft_feed_poll (self) : _weft_source_next (self->source, cancellable);

      if (batch != NULL)
        return batch;
      if (!self->has_worker)
        {
          self->ended = TRUE;
          let_go (self);
        }
      if (self->ended)
        {
          _weft_source_get_outcome (self->source, error);
          break;
        }
      _weft_channel_wait (self->channel, cancellable);
    }
  return NULL;
}

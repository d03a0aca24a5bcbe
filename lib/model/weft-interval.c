/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-interval-private.h"

/**
 * WeftInterval:
 *
 * One span that an answer singles out, such as a long pause or a slow request. A marker is an
 * interval that ends where it begins.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftInterval, weft_interval, G_TYPE_OBJECT)

static void
weft_interval_finalize (GObject *object)
{
  WeftInterval *self = WEFT_INTERVAL (object);

  g_free (self->name);
  g_clear_object (&self->track);
  g_clear_pointer (&self->pause, weft_pause_free);
  g_clear_pointer (&self->parts, weft_lifetime_unref);
  g_free (self->waker);

  G_OBJECT_CLASS (weft_interval_parent_class)->finalize (object);
}

static void
weft_interval_class_init (WeftIntervalClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_interval_finalize;
}

static void
weft_interval_init (WeftInterval *self)
{
  self->waker_stack = -1;
}

WeftInterval *
_weft_interval_new (const WeftSpanFacts *span)
{
  WeftInterval *self = g_object_new (WEFT_TYPE_INTERVAL, NULL);

  self->name = g_utf8_make_valid (span->name, -1);
  self->track = g_object_ref (span->track);
  self->begin = span->begin;
  self->end = span->end;
  self->flags = span->flags;
  self->pause = span->pause != NULL ? weft_pause_copy (span->pause) : NULL;
  self->parts = span->parts != NULL ? weft_lifetime_ref (span->parts) : NULL;
  self->waker = span->waker[0] != '\0' ? g_utf8_make_valid (span->waker, -1) : NULL;
  self->waker_stack = span->waker_stack;
  return self;
}

/**
 * weft_interval_get_name:
 * @self: the interval
 *
 * Gets the span's name.
 *
 * Returns: the name
 *
 * Since: 1.1
 */
const char *
weft_interval_get_name (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  return self->name;
}

/**
 * weft_interval_get_track:
 * @self: the interval
 *
 * Gets the track on which the span began.
 *
 * Returns: (transfer none): the track
 *
 * Since: 1.1
 */
WeftTrack *
weft_interval_get_track (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  return self->track;
}

/**
 * weft_interval_get_begin:
 * @self: the interval
 *
 * Gets the span's beginning.
 *
 * Returns: the time, in nanoseconds on the recording's clock
 *
 * Since: 1.1
 */
guint64
weft_interval_get_begin (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), 0);

  return self->begin;
}

/**
 * weft_interval_get_end:
 * @self: the interval
 *
 * Gets the span's end.
 *
 * Returns: the time, in nanoseconds on the recording's clock
 *
 * Since: 1.1
 */
guint64
weft_interval_get_end (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), 0);

  return self->end;
}

/**
 * weft_interval_get_flags:
 * @self: the interval
 *
 * Says how far the span can be trusted, and what else is known of it.
 *
 * Returns: the flags
 *
 * Since: 1.1
 */
WeftSpanFlags
weft_interval_get_flags (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), WEFT_SPAN_FLAGS_NONE);

  return self->flags;
}

/**
 * weft_interval_get_pause:
 * @self: the interval
 *
 * Gets the figures of a stop for the garbage collector.
 *
 * Returns: (transfer none) (nullable): the pause, or %NULL for any other span
 *
 * Since: 1.1
 */
const WeftPause *
weft_interval_get_pause (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  return self->pause;
}

/**
 * weft_interval_get_parts:
 * @self: the interval
 *
 * Says where the time of one of the program's own spans went. The reason of a running part is the
 * name of a function, where samples tell it. A time range does not cut the parts.
 *
 * Returns: (transfer none) (nullable): the parts, if they are known
 *
 * Since: 1.1
 */
WeftLifetime *
weft_interval_get_parts (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  return self->parts;
}

/**
 * weft_interval_get_waker:
 * @self: the interval
 *
 * Names what ended the span. For a GC sync, that is the thread that held it up.
 *
 * Returns: (nullable): the name, if it is known
 *
 * Since: 1.1
 */
const char *
weft_interval_get_waker (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  return self->waker;
}

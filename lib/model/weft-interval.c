/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-collections-private.h"

/**
 * WeftInterval:
 *
 * One span that an answer singles out, such as a long pause or a slow request. A marker is an
 * interval that ends where it begins.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftInterval, weft_interval, G_TYPE_OBJECT)

enum
{
  PROP_NAME = 1,
  PROP_BEGIN,
  PROP_END,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
weft_interval_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftInterval *self = WEFT_INTERVAL (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, weft_interval_get_name (self));
      break;
    case PROP_BEGIN:
      g_value_set_uint64 (value, weft_interval_get_begin (self));
      break;
    case PROP_END:
      g_value_set_uint64 (value, weft_interval_get_end (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_interval_finalize (GObject *object)
{
  WeftInterval *self = WEFT_INTERVAL (object);

  g_free (self->name);
  g_clear_object (&self->track);
  g_clear_pointer (&self->pause, weft_pause_free);
  g_clear_pointer (&self->parts, weft_lifetime_unref);
  g_free (self->waker);
  g_clear_object (&self->profile);

  G_OBJECT_CLASS (weft_interval_parent_class)->finalize (object);
}

static void
weft_interval_class_init (WeftIntervalClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_interval_get_property;
  object_class->finalize = weft_interval_finalize;

  /**
   * WeftInterval:name:
   *
   * The span's name.
   *
   * Since: 1.1
   */
  properties[PROP_NAME] =
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftInterval:begin:
   *
   * Its beginning, in nanoseconds on the recording's clock.
   *
   * Since: 1.1
   */
  properties[PROP_BEGIN] = g_param_spec_uint64 ("begin", NULL, NULL, 0, G_MAXUINT64, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftInterval:end:
   *
   * Its end, in nanoseconds on the recording's clock.
   *
   * Since: 1.1
   */
  properties[PROP_END] = g_param_spec_uint64 ("end", NULL, NULL, 0, G_MAXUINT64, 0,
                                              G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  g_object_class_install_properties (object_class, N_PROPS, properties);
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

WeftInterval *
_weft_interval_dup_for_profile (const WeftInterval *self, WeftProfile *profile)
{
  WeftInterval *copy =
      _weft_interval_new (&(WeftSpanFacts){ .track = self->track,
                                            .begin = self->begin,
                                            .end = self->end,
                                            .flags = self->flags,
                                            .name = self->name,
                                            .waker_stack = self->waker_stack,
                                            .waker = self->waker != NULL ? self->waker : "",
                                            .pause = self->pause,
                                            .parts = self->parts });

  copy->profile = g_object_ref (profile);
  return copy;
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

/**
 * weft_interval_list_waker_stack:
 * @self: the interval
 *
 * Lists where the thread that held up a GC sync was meanwhile, from the leaf. The interval's flags
 * say whether it was asleep there.
 *
 * Returns: (transfer full): a list of [class@Weft.Function], empty if no stack was recorded
 *
 * Since: 1.1
 */
GListModel *
weft_interval_list_waker_stack (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  return _weft_profile_list_stack (self->profile, self->profile != NULL ? self->waker_stack : -1);
}

/**
 * weft_interval_get_waker_function:
 * @self: the interval
 *
 * Like [method@Weft.Wait.get_function], for [method@Weft.Interval.list_waker_stack].
 *
 * Returns: (transfer none) (nullable): the function
 *
 * Since: 1.1
 */
WeftFunction *
weft_interval_get_waker_function (WeftInterval *self)
{
  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  return self->profile != NULL ? _weft_profile_find_own_function (self->profile, self->waker_stack)
                               : NULL;
}

/**
 * weft_interval_get_advice:
 * @self: the interval
 *
 * Says what would shorten a GC sync, judging by what held it up.
 *
 * Returns: (nullable): a translated sentence or two, if the cause is known
 *
 * Since: 1.1
 */
const char *
weft_interval_get_advice (WeftInterval *self)
{
  g_autoptr (GListModel) stack = NULL;
  g_autoptr (WeftFunction) leaf = NULL;
  WeftHoldup holdup;

  g_return_val_if_fail (WEFT_IS_INTERVAL (self), NULL);

  if (self->waker == NULL && !(self->flags & WEFT_SPAN_FLAGS_WAKER_PREEMPTED))
    return NULL;
  stack = weft_interval_list_waker_stack (self);
  leaf = g_list_model_get_item (stack, 0);
  holdup = _weft_classify_holdup (self->flags, TRUE);
  if (holdup == WEFT_HOLDUP_THREAD && leaf != NULL &&
      weft_frame_get_category (leaf->frame) == WEFT_FRAME_CATEGORY_HASKELL)
    return _ ("A thread stops only where it allocates. Compile this function's module with "
              "-fno-omit-yields.");
  return _weft_advise_on_holdup (holdup);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-threads-private.h"

/**
 * WeftThreadTimes:
 *
 * Where the wall time of a kernel thread went, or that of all green threads of one name. The parts
 * add up to the lifetime. See [method@Weft.Selection.list_thread_times].
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftThreadTimes, weft_thread_times, G_TYPE_OBJECT)

enum
{
  PROP_NAME = 1,
  PROP_LIFETIME,
  PROP_WAITING,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
reason_clear (gpointer data)
{
  g_free (((WeftReason *) data)->name);
}

void
_weft_times_clear (WeftTimes *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->reasons, g_array_unref);
}

/* A runtime has a dozen reasons. */
void
_weft_times_add_reason (WeftTimes *self, const char *name, guint64 time)
{
  WeftReason *reason;
  guint index = 0;

  if (self->reasons == NULL)
    self->reasons = _weft_array_new (sizeof (WeftReason), reason_clear);
  while (index < self->reasons->len &&
         !g_str_equal (g_array_index (self->reasons, WeftReason, index).name, name))
    index++;
  reason = _weft_array_reach (self->reasons, index);
  if (reason->name == NULL)
    reason->name = g_strdup (name);
  reason->time += time;
}

void
_weft_times_add (WeftTimes *self, const WeftTimes *other)
{
  self->n_threads += other->n_threads;
  self->lifetime += other->lifetime;
  self->parked += other->parked;
  for (guint kind = 0; kind < WEFT_N_SPAN_KINDS; kind++)
    self->parts[kind] += other->parts[kind];
  for (guint i = 0; other->reasons != NULL && i < other->reasons->len; i++)
    _weft_times_add_reason (self, g_array_index (other->reasons, WeftReason, i).name,
                            g_array_index (other->reasons, WeftReason, i).time);
}

guint64
_weft_times_get_waiting (const WeftTimes *self)
{
  return self->parts[WEFT_SPAN_KIND_PREEMPTED] + self->parts[WEFT_SPAN_KIND_RUNNABLE] +
         self->parts[WEFT_SPAN_KIND_STOPPED_FOR_GC] + self->parts[WEFT_SPAN_KIND_BLOCKED] -
         self->parked;
}

static void
weft_thread_times_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftThreadTimes *self = WEFT_THREAD_TIMES (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, weft_thread_times_get_name (self));
      break;
    case PROP_LIFETIME:
      g_value_set_uint64 (value, weft_thread_times_get_lifetime (self));
      break;
    case PROP_WAITING:
      g_value_set_uint64 (value, weft_thread_times_get_waiting (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_thread_times_finalize (GObject *object)
{
  WeftThreadTimes *self = WEFT_THREAD_TIMES (object);

  _weft_times_clear (&self->times);
  g_clear_object (&self->profile);

  G_OBJECT_CLASS (weft_thread_times_parent_class)->finalize (object);
}

static void
weft_thread_times_class_init (WeftThreadTimesClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_thread_times_get_property;
  object_class->finalize = weft_thread_times_finalize;

  /**
   * WeftThreadTimes:name:
   *
   * What the thread is called.
   *
   * Since: 1.1
   */
  properties[PROP_NAME] =
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftThreadTimes:lifetime:
   *
   * How long it lived within the selected time, in nanoseconds.
   *
   * Since: 1.1
   */
  properties[PROP_LIFETIME] = g_param_spec_uint64 ("lifetime", NULL, NULL, 0, G_MAXUINT64, 0,
                                                   G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftThreadTimes:waiting:
   *
   * How long it waited, in nanoseconds.
   *
   * Since: 1.1
   */
  properties[PROP_WAITING] = g_param_spec_uint64 ("waiting", NULL, NULL, 0, G_MAXUINT64, 0,
                                                  G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_thread_times_init (WeftThreadTimes *self)
{
}

WeftThreadTimes *
_weft_thread_times_new (WeftProfile *profile, const WeftTimes *times)
{
  WeftThreadTimes *self = g_object_new (WEFT_TYPE_THREAD_TIMES, NULL);

  self->profile = g_object_ref (profile);
  self->times = (WeftTimes){ times->process, times->track, g_strdup (times->name) };
  _weft_times_add (&self->times, times);
  if (self->times.reasons != NULL)
    g_array_sort (self->times.reasons, _weft_compare_u64_falling);
  return self;
}

/**
 * weft_thread_times_get_name:
 * @self: the times
 *
 * Gets what the thread is called.
 *
 * Returns: the name
 *
 * Since: 1.1
 */
const char *
weft_thread_times_get_name (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), NULL);

  return self->times.track != NULL ? self->times.track->item.name : self->times.name;
}

/**
 * weft_thread_times_get_process:
 * @self: the times
 *
 * Gets the process that the thread belongs to.
 *
 * Returns: (transfer none): the process
 *
 * Since: 1.1
 */
WeftProcess *
weft_thread_times_get_process (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), NULL);

  return self->times.process;
}

/**
 * weft_thread_times_get_track:
 * @self: the times
 *
 * Gets the track of a kernel thread.
 *
 * Returns: (transfer none) (nullable): the track, or %NULL for green threads
 *
 * Since: 1.1
 */
WeftTrack *
weft_thread_times_get_track (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), NULL);

  return self->times.track;
}

/**
 * weft_thread_times_get_n_threads:
 * @self: the times
 *
 * Counts the threads that are added up here.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint64
weft_thread_times_get_n_threads (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), 0);

  return self->times.n_threads;
}

/**
 * weft_thread_times_get_lifetime:
 * @self: the times
 *
 * Gets how long the threads lived within the selected time, added up.
 *
 * Returns: the time in nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_thread_times_get_lifetime (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), 0);

  return self->times.lifetime;
}

/**
 * weft_thread_times_get_part:
 * @self: the times
 * @kind: running, preempted, runnable, stopped for GC, blocked or unknown
 *
 * Gets one part of the lifetime.
 *
 * Returns: the time in nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_thread_times_get_part (WeftThreadTimes *self, WeftSpanKind kind)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), 0);

  return (guint) kind < WEFT_N_SPAN_KINDS ? self->times.parts[kind] : 0;
}

/**
 * weft_thread_times_get_parked:
 * @self: the times
 *
 * Gets how much of the blocked time a runtime's own thread spent with no work to do.
 *
 * Returns: the time in nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_thread_times_get_parked (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), 0);

  return self->times.parked;
}

/**
 * weft_thread_times_get_waiting:
 * @self: the times
 *
 * Gets the time in which the threads are known not to have run, and were not parked.
 *
 * Returns: the time in nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_thread_times_get_waiting (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), 0);

  return _weft_times_get_waiting (&self->times);
}

/**
 * weft_thread_times_get_n_reasons:
 * @self: the times
 *
 * Counts the reasons for which green threads were blocked.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint
weft_thread_times_get_n_reasons (WeftThreadTimes *self)
{
  g_return_val_if_fail (WEFT_IS_THREAD_TIMES (self), 0);

  return self->times.reasons != NULL ? self->times.reasons->len : 0;
}

/**
 * weft_thread_times_get_reason_time:
 * @self: the times
 * @index: which, from the one that took the most time
 * @reason: (out) (transfer none): a word that is not translated, such as `mvar`
 *
 * Gets a reason for which green threads were blocked.
 *
 * Returns: the time in nanoseconds
 *
 * Since: 1.1
 */
guint64
weft_thread_times_get_reason_time (WeftThreadTimes *self, guint index, const char **reason)
{
  g_return_val_if_fail (
      WEFT_IS_THREAD_TIMES (self) && index < weft_thread_times_get_n_reasons (self), 0);

  *reason = g_array_index (self->times.reasons, WeftReason, index).name;
  return g_array_index (self->times.reasons, WeftReason, index).time;
}

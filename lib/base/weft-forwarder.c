/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-forwarder-private.h"

#define FORWARD(method, ...)                                                                       \
  ((WeftForwarder *) sink)                                                                         \
      ->methods->method ((WeftSink *) _weft_forwarder_get_profile (sink), __VA_ARGS__)

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return weft_sink_get_flags (WEFT_SINK (_weft_forwarder_get_profile (sink)));
}

static gboolean
add_event (WeftSink *sink, guint id, const char *name, const char *unit, GError **error)
{
  return FORWARD (add_event, id, name, unit, error);
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  return FORWARD (add_process, id, pid, name, error);
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  return FORWARD (add_track, id, process, kind, number, name, error);
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  return FORWARD (add_frame, id, frame, error);
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  return FORWARD (add_stack, id, frames, n_frames, error);
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  return FORWARD (add_sample, track, time, cpu, event, stack, period, error);
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  return FORWARD (add_span, track, begin, end, kind, flags, name, detail, error);
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  return FORWARD (add_instant, track, time, name, error);
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  return FORWARD (add_counter, id, process, group, name, unit, error);
}

static gboolean
add_counter_value (WeftSink *sink, guint counter, guint64 time, double value, GError **error)
{
  return FORWARD (add_counter_value, counter, time, value, error);
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  return FORWARD (add_log, track, time, message, error);
}

static gboolean
add_lifetime (WeftSink *sink, guint process, WeftLifetime *lifetime, GError **error)
{
  return FORWARD (add_lifetime, process, lifetime, error);
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  return FORWARD (add_notice, notice, error);
}

static gboolean
set_time_range (WeftSink *sink, guint64 origin, guint64 begin, guint64 end, GError **error)
{
  return FORWARD (set_time_range, origin, begin, end, error);
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  return FORWARD (finish, error);
}

static gboolean
set_event_kind (WeftSink *sink, guint event, WeftEventKind kind, GError **error)
{
  return FORWARD (set_event_kind, event, kind, error);
}

static gboolean
set_counter_kind (WeftSink *sink, guint counter, WeftCounterKind kind, int stack, GError **error)
{
  return FORWARD (set_counter_kind, counter, kind, stack, error);
}

static gboolean
add_linked_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
                 WeftSpanFlags flags, const char *name, const char *detail, int stack,
                 int waker_track, int waker_stack, const char *waker, GError **error)
{
  return FORWARD (add_linked_span, track, begin, end, kind, flags, name, detail, stack, waker_track,
                  waker_stack, waker, error);
}

static gboolean
set_metadata (WeftSink *sink, WeftMetadata key, const char *value, GError **error)
{
  return FORWARD (set_metadata, key, value, error);
}

static gboolean
add_samples (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
             guint count, guint64 period, GError **error)
{
  return FORWARD (add_samples, track, time, cpu, event, stack, count, period, error);
}

static gboolean
add_pause (WeftSink *sink, guint track, const WeftPause *pause, GError **error)
{
  return FORWARD (add_pause, track, pause, error);
}

static gboolean
add_span_parts (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanFlags flags,
                const char *name, WeftLifetime *parts, GError **error)
{
  return FORWARD (add_span_parts, track, begin, end, flags, name, parts, error);
}

static gboolean
set_process_times (WeftSink *sink, guint process, guint64 begin, guint64 work_begin,
                   guint64 work_end, guint64 end, GError **error)
{
  return FORWARD (set_process_times, process, begin, work_begin, work_end, end, error);
}

static gboolean
set_capability (WeftSink *sink, guint track, int capability, GError **error)
{
  return FORWARD (set_capability, track, capability, error);
}

static gboolean
set_counter_source (WeftSink *sink, guint counter, const char *source, GError **error)
{
  return FORWARD (set_counter_source, counter, source, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->get_flags = get_flags;
  iface->add_event = add_event;
  iface->add_process = add_process;
  iface->add_track = add_track;
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->add_span = add_span;
  iface->add_instant = add_instant;
  iface->add_counter = add_counter;
  iface->add_counter_value = add_counter_value;
  iface->add_log = add_log;
  iface->add_lifetime = add_lifetime;
  iface->add_notice = add_notice;
  iface->set_time_range = set_time_range;
  iface->finish = finish;
  iface->set_event_kind = set_event_kind;
  iface->set_counter_kind = set_counter_kind;
  iface->add_linked_span = add_linked_span;
  iface->set_metadata = set_metadata;
  iface->add_pause = add_pause;
  iface->add_span_parts = add_span_parts;
  iface->set_process_times = set_process_times;
  iface->set_counter_source = set_counter_source;
  iface->set_capability = set_capability;
  iface->add_samples = add_samples;
}

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (WeftForwarder, _weft_forwarder, G_TYPE_OBJECT,
                                  G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
_weft_forwarder_finalize (GObject *object)
{
  g_object_unref (WEFT_FORWARDER (object)->profile);

  G_OBJECT_CLASS (_weft_forwarder_parent_class)->finalize (object);
}

static void
_weft_forwarder_class_init (WeftForwarderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = _weft_forwarder_finalize;
}

static void
_weft_forwarder_init (WeftForwarder *self)
{
  self->profile = weft_profile_new ();
  self->methods = WEFT_SINK_GET_IFACE (self->profile);
}

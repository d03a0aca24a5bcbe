/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-error.h"
#include "weft-pause-private.h"
#include "weft-sink-private.h"

/**
 * WeftSink:
 *
 * Receives what any profiler draws, whatever format it came from.
 *
 * Events, processes, tracks, frames, stacks and counters are declared before their first use,
 * with ids that count from 0 for each of the six. Times are nanoseconds on the recording's
 * clock. Samples come nearly in time order, and a span some time after its end. Strings are
 * valid UTF-8 and are only lent.
 *
 * A job sees to it that its sink can rely on all this. An importer that uses an id before it has
 * declared it, or skips one, gets an error. It may declare equal frames and stacks more than once,
 * and the sink hears of each once.
 *
 * Later versions may add kinds, flags and optional methods. A sink must pass over a kind or a flag
 * that it does not know. In a binding too, each method returns %TRUE to go on.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (WeftSink, weft_sink, G_TYPE_OBJECT)

static void
weft_sink_default_init (WeftSinkInterface *iface)
{
}

/* An exception in a Python sink arrives as FALSE with no error. */
gboolean
_weft_sink_explain_failure (WeftSink *self, const char *method, GError **error)
{
  if (error != NULL && *error == NULL)
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_FAILED,
                 _ ("%s failed in %s: it returned FALSE and gave no reason"),
                 G_OBJECT_TYPE_NAME (self), method);
  return FALSE;
}

#define RETURN_CALL(method, ...)                                                                   \
  WeftSinkInterface *iface = WEFT_SINK_GET_IFACE (self);                                           \
  return iface->method == NULL || iface->method (self, __VA_ARGS__) ||                             \
         _weft_sink_explain_failure (self, #method, error)

/**
 * weft_sink_get_flags:
 * @self: the sink
 *
 * Gets the sink's flags.
 *
 * Returns: what the sink tells importers about itself
 *
 * Since: 1.0
 */
WeftSinkFlags
weft_sink_get_flags (WeftSink *self)
{
  WeftSinkInterface *iface = WEFT_SINK_GET_IFACE (self);

  return iface->get_flags != NULL ? iface->get_flags (self) : WEFT_SINK_FLAGS_NONE;
}

/**
 * weft_sink_add_event:
 * @self: the sink
 * @id: the event's id
 * @name: its name, such as `cycles`
 * @unit: what its periods count: `nanoseconds` or `count`
 * @error: return location for an error
 *
 * Declares something that is sampled. Periods of different events must not be added up.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_event (WeftSink *self, guint id, const char *name, const char *unit, GError **error)
{
  RETURN_CALL (add_event, id, name, unit, error);
}

/**
 * weft_sink_add_process:
 * @self: the sink
 * @id: the process's id
 * @pid: its pid, or -1
 * @name: its name
 * @error: return location for an error
 *
 * Declares a process, or renames it if @id is known. A pid that is used again, or runs a new
 * program, gets a new id.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_process (WeftSink *self, guint id, int pid, const char *name, GError **error)
{
  RETURN_CALL (add_process, id, pid, name, error);
}

/**
 * weft_sink_add_track:
 * @self: the sink
 * @id: the track's id
 * @process: the process that it belongs to
 * @kind: what it stands for
 * @number: the tid, or the number of the CPU, capability or green thread; else -1
 * @name: its name
 * @error: return location for an error
 *
 * Declares a lane of the timeline, or renames it if @id is known.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_track (WeftSink *self, guint id, guint process, WeftTrackKind kind, int number,
                     const char *name, GError **error)
{
  RETURN_CALL (add_track, id, process, kind, number, name, error);
}

/**
 * weft_sink_add_frame:
 * @self: the sink
 * @id: the frame's id
 * @frame: the frame
 * @error: return location for an error
 *
 * Declares a frame.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_frame (WeftSink *self, guint id, WeftFrame *frame, GError **error)
{
  RETURN_CALL (add_frame, id, frame, error);
}

/**
 * weft_sink_add_stack:
 * @self: the sink
 * @id: the stack's id
 * @frames: (array length=n_frames): frame ids, leaf first
 * @n_frames: how many, at least one
 * @error: return location for an error
 *
 * Declares a stack. No two stacks have the same frames.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_stack (WeftSink *self, guint id, const guint *frames, guint n_frames, GError **error)
{
  RETURN_CALL (add_stack, id, frames, n_frames, error);
}

/**
 * weft_sink_add_sample:
 * @self: the sink
 * @track: where it was taken
 * @time: when
 * @cpu: on which processor, or -1
 * @event: what was sampled
 * @stack: what was running
 * @period: how much of the event the sample stands for
 * @error: return location for an error
 *
 * Hands over one sample.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_sample (WeftSink *self, guint track, guint64 time, int cpu, guint event, guint stack,
                      guint64 period, GError **error)
{
  RETURN_CALL (add_sample, track, time, cpu, event, stack, period, error);
}

/**
 * weft_sink_add_span:
 * @self: the sink
 * @track: where it happened
 * @begin: when it began
 * @end: when it ended, not before @begin
 * @kind: what happened
 * @flags: how far it can be trusted
 * @name: its name
 * @detail: more about it, such as why a thread stopped; may be empty
 * @error: return location for an error
 *
 * Hands over a stretch of time.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_span (WeftSink *self, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
                    WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  RETURN_CALL (add_span, track, begin, end, kind, flags, name, detail, error);
}

/**
 * weft_sink_add_instant:
 * @self: the sink
 * @track: where it happened
 * @time: when
 * @name: its name
 * @error: return location for an error
 *
 * Hands over a marked moment.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_instant (WeftSink *self, guint track, guint64 time, const char *name, GError **error)
{
  RETURN_CALL (add_instant, track, time, name, error);
}

/**
 * weft_sink_add_counter:
 * @self: the sink
 * @id: the counter's id
 * @process: the process that it belongs to
 * @group: the heading of counters that are drawn together
 * @name: its name
 * @unit: `bytes` or `count`
 * @error: return location for an error
 *
 * Declares a quantity that changes over time.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_counter (WeftSink *self, guint id, guint process, const char *group, const char *name,
                       const char *unit, GError **error)
{
  RETURN_CALL (add_counter, id, process, group, name, unit, error);
}

/**
 * weft_sink_add_counter_value:
 * @self: the sink
 * @counter: which counter
 * @time: when it was measured
 * @value: its value
 * @error: return location for an error
 *
 * Hands over a counter's value.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_counter_value (WeftSink *self, guint counter, guint64 time, double value,
                             GError **error)
{
  RETURN_CALL (add_counter_value, counter, time, value, error);
}

/**
 * weft_sink_add_log:
 * @self: the sink
 * @track: where it was written
 * @time: when
 * @message: its text
 * @error: return location for an error
 *
 * Hands over a message of the program's.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_log (WeftSink *self, guint track, guint64 time, const char *message, GError **error)
{
  RETURN_CALL (add_log, track, time, message, error);
}

/**
 * weft_sink_add_lifetime:
 * @self: the sink
 * @process: the process that the thread belongs to
 * @lifetime: how it spent its time
 * @error: return location for an error
 *
 * Hands over a green thread that has ended, to a sink with %WEFT_SINK_FLAGS_LIFETIMES.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_lifetime (WeftSink *self, guint process, WeftLifetime *lifetime, GError **error)
{
  RETURN_CALL (add_lifetime, process, lifetime, error);
}

/**
 * weft_sink_add_notice:
 * @self: the sink
 * @notice: the notice
 * @error: return location for an error
 *
 * Hands over a notice about the recording's health. Importers call
 * [method@Weft.Job.add_notice], which leads here.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_add_notice (WeftSink *self, WeftNotice *notice, GError **error)
{
  RETURN_CALL (add_notice, notice, error);
}

/**
 * weft_sink_set_time_range:
 * @self: the sink
 * @origin: the recording's start, from which a filter's times count; at most @begin
 * @begin: the first time that is covered
 * @end: the last time that is covered
 * @error: return location for an error
 *
 * Says, near the end of the import, what time the recording covers within the job's filter. Show
 * times as counted from @origin, so that users can give them back to a filter.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_set_time_range (WeftSink *self, guint64 origin, guint64 begin, guint64 end,
                          GError **error)
{
  RETURN_CALL (set_time_range, origin, begin, end, error);
}

/**
 * weft_sink_finish:
 * @self: the sink
 * @error: return location for an error
 *
 * Says that nothing more will come. The job calls it, also after damage, but not after a
 * failure.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_sink_finish (WeftSink *self, GError **error)
{
  RETURN_CALL (finish, error);
}

/**
 * weft_sink_set_event_kind:
 * @self: the sink
 * @event: the event
 * @kind: what it measures
 * @error: return location for an error
 *
 * Says what an event measures, right after its declaration. Without this, an event in `nanoseconds`
 * counts as %WEFT_EVENT_KIND_CPU_TIME, and any other as %WEFT_EVENT_KIND_OTHER.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_set_event_kind (WeftSink *self, guint event, WeftEventKind kind, GError **error)
{
  RETURN_CALL (set_event_kind, event, kind, error);
}

/**
 * weft_sink_set_counter_kind:
 * @self: the sink
 * @counter: the counter
 * @kind: what it measures
 * @stack: the code that it is about, such as where a heap band was allocated, or -1
 * @error: return location for an error
 *
 * Says what a counter measures, right after its declaration.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_set_counter_kind (WeftSink *self, guint counter, WeftCounterKind kind, int stack,
                            GError **error)
{
  RETURN_CALL (set_counter_kind, counter, kind, stack, error);
}

/**
 * weft_sink_add_linked_span:
 * @self: the sink
 * @track: where it happened
 * @begin: when it began
 * @end: when it ended, not before @begin
 * @kind: what happened
 * @flags: how far it can be trusted
 * @name: its name
 * @detail: more about it; may be empty
 * @stack: where the thread was during the span, or -1
 * @waker_track: the track of the thread that ended the span, or -1
 * @waker_stack: where the waker was at @end, or -1
 * @waker: the name of a waker that is no track's thread, such as `timer`; may be empty
 * @error: return location for an error
 *
 * Hands over a span with its stack and with what ended it. A sink without this method gets the span
 * through [method@Weft.Sink.add_span].
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_add_linked_span (WeftSink *self, guint track, guint64 begin, guint64 end,
                           WeftSpanKind kind, WeftSpanFlags flags, const char *name,
                           const char *detail, int stack, int waker_track, int waker_stack,
                           const char *waker, GError **error)
{
  if (WEFT_SINK_GET_IFACE (self)->add_linked_span == NULL)
    return weft_sink_add_span (self, track, begin, end, kind, flags, name, detail, error);
  RETURN_CALL (add_linked_span, track, begin, end, kind, flags, name, detail, stack, waker_track,
               waker_stack, waker, error);
}

/**
 * weft_sink_set_metadata:
 * @self: the sink
 * @key: what is said
 * @value: its value
 * @error: return location for an error
 *
 * Says something about the recording as a whole.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_set_metadata (WeftSink *self, WeftMetadata key, const char *value, GError **error)
{
  RETURN_CALL (set_metadata, key, value, error);
}

/**
 * weft_sink_add_samples:
 * @self: the sink
 * @track: where they were taken
 * @time: when
 * @cpu: on which processor, or -1
 * @event: what was sampled
 * @stack: what was running
 * @count: how many they are, at least one
 * @period: the sum of their periods
 * @error: return location for an error
 *
 * Hands over samples that a format has added up already. Their number tells how exact the sum is. A
 * sink without this method gets them as one sample.
 *
 * A sink with %WEFT_SINK_FLAGS_SUMS may get a recording's samples in this way too, in any order,
 * and each sum with the time of one of its samples.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_add_samples (WeftSink *self, guint track, guint64 time, int cpu, guint event, guint stack,
                       guint count, guint64 period, GError **error)
{
  if (WEFT_SINK_GET_IFACE (self)->add_samples == NULL)
    return weft_sink_add_sample (self, track, time, cpu, event, stack, period, error);
  RETURN_CALL (add_samples, track, time, cpu, event, stack, count, period, error);
}

/**
 * weft_sink_add_pause:
 * @self: the sink
 * @track: the process's own track
 * @pause: the pause
 * @error: return location for an error
 *
 * Hands over a stop for the garbage collector. A sink without this method gets a span of the kind
 * %WEFT_SPAN_KIND_GC_PAUSE.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_add_pause (WeftSink *self, guint track, const WeftPause *pause, GError **error)
{
  char detail[WEFT_PAUSE_DETAIL_SIZE];

  if (WEFT_SINK_GET_IFACE (self)->add_pause == NULL)
    return weft_sink_add_span (self, track, pause->begin, pause->end, WEFT_SPAN_KIND_GC_PAUSE,
                               pause->flags, WEFT_PAUSE_NAME, _weft_pause_describe (pause, detail),
                               error);
  RETURN_CALL (add_pause, track, pause, error);
}

/**
 * weft_sink_add_span_parts:
 * @self: the sink
 * @track: where it began
 * @begin: when it began
 * @end: when it ended, not before @begin
 * @flags: how far it can be trusted
 * @name: its name
 * @parts: what its thread did meanwhile; the reason of a running part is a function's name
 * @error: return location for an error
 *
 * Hands over a span that the program has marked, with where its time went. A sink without this
 * method gets a span of the kind %WEFT_SPAN_KIND_USER.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_add_span_parts (WeftSink *self, guint track, guint64 begin, guint64 end,
                          WeftSpanFlags flags, const char *name, WeftLifetime *parts,
                          GError **error)
{
  if (WEFT_SINK_GET_IFACE (self)->add_span_parts == NULL)
    return weft_sink_add_span (self, track, begin, end, WEFT_SPAN_KIND_USER, flags, name, "",
                               error);
  RETURN_CALL (add_span_parts, track, begin, end, flags, name, parts, error);
}

/**
 * weft_sink_set_process_times:
 * @self: the sink
 * @process: the process
 * @begin: when its runtime started
 * @work_begin: when that had finished starting up
 * @work_end: when it began to shut down
 * @end: when it ended, or the recording did
 * @error: return location for an error
 *
 * Says when a language's runtime ran in a process. Shares of its time, such as that of the garbage
 * collector, refer to this.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_set_process_times (WeftSink *self, guint process, guint64 begin, guint64 work_begin,
                             guint64 work_end, guint64 end, GError **error)
{
  RETURN_CALL (set_process_times, process, begin, work_begin, work_end, end, error);
}

/**
 * weft_sink_set_counter_source:
 * @self: the sink
 * @counter: the counter
 * @source: a place such as `Main.hs:12:1-30`
 * @error: return location for an error
 *
 * Says where in the source code the data of a heap band are made.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_set_counter_source (WeftSink *self, guint counter, const char *source, GError **error)
{
  RETURN_CALL (set_counter_source, counter, source, error);
}

/**
 * weft_sink_set_capability:
 * @self: the sink
 * @track: a thread's track
 * @capability: the number of a capability of its process, or -1 for none, as at first
 * @error: return location for an error
 *
 * Says which capability the track's samples belong to, from the next one that is added. A sink with
 * %WEFT_SINK_FLAGS_SUMS need not be told.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
weft_sink_set_capability (WeftSink *self, guint track, int capability, GError **error)
{
  RETURN_CALL (set_capability, track, capability, error);
}

/* A sink is busy while a job's thread may fill it. Only the thread that started the job says so. */
void
_weft_sink_set_busy (WeftSink *self, gboolean is_busy)
{
  g_object_set_data (G_OBJECT (self), "weft-is-busy", GINT_TO_POINTER (is_busy));
}

gboolean
weft_private_sink_is_busy (WeftSink *self)
{
  return g_object_get_data (G_OBJECT (self), "weft-is-busy") != NULL;
}

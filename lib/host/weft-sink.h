/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-frame.h"
#include "weft-lifetime.h"
#include "weft-notice.h"
#include "weft-pause.h"

G_BEGIN_DECLS

#define WEFT_TYPE_SINK (weft_sink_get_type ())

/**
 * WEFT_COUNTER_GROUP_HEAP_PROFILE:
 *
 * The group of the counters that are the bands of a heap profile. They are drawn stacked.
 *
 * Since: 1.0
 */
#define WEFT_COUNTER_GROUP_HEAP_PROFILE "Heap profile"

/**
 * WeftSinkFlags:
 * @WEFT_SINK_FLAGS_NONE: no special needs
 * @WEFT_SINK_FLAGS_THREAD_SAFE: an asynchronous import may call the sink from its worker
 *   thread
 * @WEFT_SINK_FLAGS_ONE_EVENT: the sink cannot keep events apart, so it is given only one
 * @WEFT_SINK_FLAGS_SAMPLES_ONLY: the sink has no use for spans, instants, counters and logs
 * @WEFT_SINK_FLAGS_LIFETIMES: the sink wants each green thread's [struct@Weft.Lifetime]
 * @WEFT_SINK_FLAGS_LINKS: the sink wants the stacks and wakers of spans, which take time to find;
 *   since 1.1
 * @WEFT_SINK_FLAGS_DERIVED_EVENTS: the sink wants `off-cpu` and `wall` wherever a recording has the
 *   stacks for them, and not only if the filter names them; since 1.1
 * @WEFT_SINK_FLAGS_SUMS: the sink only adds up, so an importer may leave its logs out, and hand
 * over a capability's runs, a thread's spans of one kind, or lesser green threads, as one of the
 * same length; since 1.1
 *
 * What a sink tells importers about itself.
 *
 * Since: 1.0
 */
typedef enum /*< flags >*/
{
  WEFT_SINK_FLAGS_NONE = 0,
  WEFT_SINK_FLAGS_THREAD_SAFE = 1 << 0,
  WEFT_SINK_FLAGS_ONE_EVENT = 1 << 1,
  WEFT_SINK_FLAGS_SAMPLES_ONLY = 1 << 2,
  WEFT_SINK_FLAGS_LIFETIMES = 1 << 3,
  WEFT_SINK_FLAGS_LINKS = 1 << 4,
  WEFT_SINK_FLAGS_DERIVED_EVENTS = 1 << 5,
  WEFT_SINK_FLAGS_SUMS = 1 << 6,
} WeftSinkFlags;

/**
 * WeftTrackKind:
 * @WEFT_TRACK_KIND_PROCESS: what belongs to a process as a whole
 * @WEFT_TRACK_KIND_THREAD: a thread of the operating system; its number is the tid
 * @WEFT_TRACK_KIND_CPU: a processor
 * @WEFT_TRACK_KIND_CAPABILITY: a virtual processor of a language's runtime
 * @WEFT_TRACK_KIND_GREEN_THREAD: a thread of a language's runtime; there may be millions, so they
 *   have tracks only with the job's option `green-threads`
 *
 * What a lane of the timeline stands for.
 *
 * Since: 1.0
 */
typedef enum
{
  WEFT_TRACK_KIND_PROCESS,
  WEFT_TRACK_KIND_THREAD,
  WEFT_TRACK_KIND_CPU,
  WEFT_TRACK_KIND_CAPABILITY,
  WEFT_TRACK_KIND_GREEN_THREAD,
} WeftTrackKind;

/**
 * WeftEventKind:
 * @WEFT_EVENT_KIND_OTHER: none of the others
 * @WEFT_EVENT_KIND_CPU_TIME: time on a processor
 * @WEFT_EVENT_KIND_CYCLES: the cycles of a processor at work
 * @WEFT_EVENT_KIND_OFF_CPU: time in which a thread did not run
 * @WEFT_EVENT_KIND_WALL: the whole time of a thread, running or not
 *
 * What an event measures.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_EVENT_KIND_OTHER,
  WEFT_EVENT_KIND_CPU_TIME,
  WEFT_EVENT_KIND_CYCLES,
  WEFT_EVENT_KIND_OFF_CPU,
  WEFT_EVENT_KIND_WALL,
} WeftEventKind;

/**
 * WeftCounterKind:
 * @WEFT_COUNTER_KIND_OTHER: none of the others
 * @WEFT_COUNTER_KIND_HEAP_SIZE: the memory that a heap has taken from the system
 * @WEFT_COUNTER_KIND_HEAP_LIVE: the data that survived the last collection
 * @WEFT_COUNTER_KIND_HEAP_ALLOCATED: all that has been allocated so far
 * @WEFT_COUNTER_KIND_HEAP_BAND: one band of a heap profile
 * @WEFT_COUNTER_KIND_SPARKS_POOLED: how many sparks have entered a pool so far
 * @WEFT_COUNTER_KIND_SPARKS_CONVERTED: how many of those have been run
 * @WEFT_COUNTER_KIND_SPARKS_COLLECTED: how many of those the collector has dropped as unneeded
 * @WEFT_COUNTER_KIND_SPARKS_FIZZLED: how many of those another thread has evaluated first
 * @WEFT_COUNTER_KIND_SPARKS_OVERFLOWED: how many sparks have found their pool full so far
 * @WEFT_COUNTER_KIND_SPARKS_DUD: how many sparks so far were evaluated before they were made
 * @WEFT_COUNTER_KIND_SPARK_TIME: the nanoseconds for which sparks have run so far
 * @WEFT_COUNTER_KIND_SPARK_SIZE: the nanoseconds for which a spark ran; each has one value
 * @WEFT_COUNTER_KIND_RUNNING_TIME: the nanoseconds for which all green threads have run so far,
 *   where a filter has left some of their spans out
 *
 * What a counter measures.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_COUNTER_KIND_OTHER,
  WEFT_COUNTER_KIND_HEAP_SIZE,
  WEFT_COUNTER_KIND_HEAP_LIVE,
  WEFT_COUNTER_KIND_HEAP_ALLOCATED,
  WEFT_COUNTER_KIND_HEAP_BAND,
  WEFT_COUNTER_KIND_SPARKS_POOLED,
  WEFT_COUNTER_KIND_SPARKS_CONVERTED,
  WEFT_COUNTER_KIND_SPARKS_COLLECTED,
  WEFT_COUNTER_KIND_SPARKS_FIZZLED,
  WEFT_COUNTER_KIND_SPARKS_OVERFLOWED,
  WEFT_COUNTER_KIND_SPARKS_DUD,
  WEFT_COUNTER_KIND_SPARK_TIME,
  WEFT_COUNTER_KIND_SPARK_SIZE,
  WEFT_COUNTER_KIND_RUNNING_TIME,
} WeftCounterKind;

/**
 * WeftMetadata:
 * @WEFT_METADATA_COMMAND: the command line of the recorded program
 * @WEFT_METADATA_HOST: the name of the machine
 *
 * What can be said about a recording as a whole.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_METADATA_COMMAND,
  WEFT_METADATA_HOST,
} WeftMetadata;

WEFT_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (WeftSink, weft_sink, WEFT, SINK, GObject)

/**
 * WeftSinkInterface:
 * @parent_iface: the parent interface
 * @get_flags: tells importers about the sink
 * @add_event: declares something that is sampled
 * @add_process: declares or renames a process
 * @add_track: declares or renames a lane
 * @add_frame: declares a frame
 * @add_stack: declares a stack
 * @add_sample: receives a sample
 * @add_span: receives a span
 * @add_instant: receives a moment
 * @add_counter: declares a counter
 * @add_counter_value: receives a counter's value
 * @add_log: receives a message
 * @add_lifetime: receives how a green thread spent its time
 * @add_notice: receives a notice
 * @set_time_range: receives the recording's origin, and its first and last time
 * @finish: is called last
 * @set_event_kind: learns what an event measures; since 1.1
 * @set_counter_kind: learns what a counter measures; since 1.1
 * @add_linked_span: receives a span with its stack and its waker; since 1.1
 * @set_metadata: learns something about the recording; since 1.1
 * @add_samples: receives samples that are added up; since 1.1
 * @add_pause: receives a stop for the garbage collector, with its figures; since 1.1
 * @add_span_parts: receives a span of the program's own, with where its time went; since 1.1
 * @set_process_times: learns when a language's runtime ran; since 1.1
 * @set_counter_source: learns where a counter's subject is in the source code; since 1.1
 * @set_capability: learns which capability a thread's next samples belong to; since 1.1
 *
 * Every function is optional. Returning %FALSE ends the import.
 *
 * Since: 1.0
 */
struct _WeftSinkInterface
{
  GTypeInterface parent_iface;

  WeftSinkFlags (*get_flags) (WeftSink *self);
  gboolean (*add_event) (WeftSink *self, guint id, const char *name, const char *unit,
                         GError **error);
  gboolean (*add_process) (WeftSink *self, guint id, int pid, const char *name, GError **error);
  gboolean (*add_track) (WeftSink *self, guint id, guint process, WeftTrackKind kind, int number,
                         const char *name, GError **error);
  gboolean (*add_frame) (WeftSink *self, guint id, WeftFrame *frame, GError **error);
  gboolean (*add_stack) (WeftSink *self, guint id, const guint *frames, guint n_frames,
                         GError **error);
  gboolean (*add_sample) (WeftSink *self, guint track, guint64 time, int cpu, guint event,
                          guint stack, guint64 period, GError **error);
  gboolean (*add_span) (WeftSink *self, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
                        WeftSpanFlags flags, const char *name, const char *detail, GError **error);
  gboolean (*add_instant) (WeftSink *self, guint track, guint64 time, const char *name,
                           GError **error);
  gboolean (*add_counter) (WeftSink *self, guint id, guint process, const char *group,
                           const char *name, const char *unit, GError **error);
  gboolean (*add_counter_value) (WeftSink *self, guint counter, guint64 time, double value,
                                 GError **error);
  gboolean (*add_log) (WeftSink *self, guint track, guint64 time, const char *message,
                       GError **error);
  gboolean (*add_lifetime) (WeftSink *self, guint process, WeftLifetime *lifetime, GError **error);
  gboolean (*add_notice) (WeftSink *self, WeftNotice *notice, GError **error);
  gboolean (*set_time_range) (WeftSink *self, guint64 origin, guint64 begin, guint64 end,
                              GError **error);
  gboolean (*finish) (WeftSink *self, GError **error);
  gboolean (*set_event_kind) (WeftSink *self, guint event, WeftEventKind kind, GError **error);
  gboolean (*set_counter_kind) (WeftSink *self, guint counter, WeftCounterKind kind, int stack,
                                GError **error);
  gboolean (*add_linked_span) (WeftSink *self, guint track, guint64 begin, guint64 end,
                               WeftSpanKind kind, WeftSpanFlags flags, const char *name,
                               const char *detail, int stack, int waker_track, int waker_stack,
                               const char *waker, GError **error);
  gboolean (*set_metadata) (WeftSink *self, WeftMetadata key, const char *value, GError **error);
  gboolean (*add_samples) (WeftSink *self, guint track, guint64 time, int cpu, guint event,
                           guint stack, guint count, guint64 period, GError **error);
  gboolean (*add_pause) (WeftSink *self, guint track, const WeftPause *pause, GError **error);
  gboolean (*add_span_parts) (WeftSink *self, guint track, guint64 begin, guint64 end,
                              WeftSpanFlags flags, const char *name, WeftLifetime *parts,
                              GError **error);
  gboolean (*set_process_times) (WeftSink *self, guint process, guint64 begin, guint64 work_begin,
                                 guint64 work_end, guint64 end, GError **error);
  gboolean (*set_counter_source) (WeftSink *self, guint counter, const char *source,
                                  GError **error);
  gboolean (*set_capability) (WeftSink *self, guint track, int capability, GError **error);
};

WEFT_AVAILABLE_IN_1_0
WeftSinkFlags weft_sink_get_flags (WeftSink *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_event (WeftSink *self, guint id, const char *name, const char *unit,
                              GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_process (WeftSink *self, guint id, int pid, const char *name,
                                GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_track (WeftSink *self, guint id, guint process, WeftTrackKind kind,
                              int number, const char *name, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_frame (WeftSink *self, guint id, WeftFrame *frame, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_stack (WeftSink *self, guint id, const guint *frames, guint n_frames,
                              GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_sample (WeftSink *self, guint track, guint64 time, int cpu, guint event,
                               guint stack, guint64 period, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_span (WeftSink *self, guint track, guint64 begin, guint64 end,
                             WeftSpanKind kind, WeftSpanFlags flags, const char *name,
                             const char *detail, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_instant (WeftSink *self, guint track, guint64 time, const char *name,
                                GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_counter (WeftSink *self, guint id, guint process, const char *group,
                                const char *name, const char *unit, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_counter_value (WeftSink *self, guint counter, guint64 time, double value,
                                      GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_log (WeftSink *self, guint track, guint64 time, const char *message,
                            GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_lifetime (WeftSink *self, guint process, WeftLifetime *lifetime,
                                 GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_add_notice (WeftSink *self, WeftNotice *notice, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_set_time_range (WeftSink *self, guint64 origin, guint64 begin, guint64 end,
                                   GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_sink_finish (WeftSink *self, GError **error);

WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_set_event_kind (WeftSink *self, guint event, WeftEventKind kind, GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_set_counter_kind (WeftSink *self, guint counter, WeftCounterKind kind, int stack,
                                     GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_add_linked_span (WeftSink *self, guint track, guint64 begin, guint64 end,
                                    WeftSpanKind kind, WeftSpanFlags flags, const char *name,
                                    const char *detail, int stack, int waker_track, int waker_stack,
                                    const char *waker, GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_set_metadata (WeftSink *self, WeftMetadata key, const char *value,
                                 GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_add_samples (WeftSink *self, guint track, guint64 time, int cpu, guint event,
                                guint stack, guint count, guint64 period, GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_add_pause (WeftSink *self, guint track, const WeftPause *pause, GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_add_span_parts (WeftSink *self, guint track, guint64 begin, guint64 end,
                                   WeftSpanFlags flags, const char *name, WeftLifetime *parts,
                                   GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_set_process_times (WeftSink *self, guint process, guint64 begin,
                                      guint64 work_begin, guint64 work_end, guint64 end,
                                      GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_set_counter_source (WeftSink *self, guint counter, const char *source,
                                       GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_sink_set_capability (WeftSink *self, guint track, int capability, GError **error);

G_END_DECLS

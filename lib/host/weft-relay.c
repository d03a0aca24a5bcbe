/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-relay-private.h"

#define CALLS_PER_PAGE 1024

typedef enum
{
  EVENT,
  PROCESS,
  TRACK,
  FRAME,
  STACK,
  SAMPLE,
  SAMPLES,
  SPAN,
  INSTANT,
  COUNTER,
  COUNTER_VALUE,
  LOG,
  LIFETIME,
  NOTICE,
  TIME_RANGE,
  EVENT_KIND,
  COUNTER_KIND,
  LINKED_SPAN,
  METADATA,
  PAUSE,
  SPAN_PARTS,
  PROCESS_TIMES,
  COUNTER_SOURCE,
  CAPABILITY,
  FINISH
} Method;

/* Each member holds the method's arguments of its type, in their order. */
typedef struct
{
  Method method;
  guint ids[3];
  int number;
  int waker[2];
  guint64 wide[4];
  double value;
  const char *text[3];
  gpointer owned;
  GDestroyNotify free_owned;
} Call;

typedef struct
{
  GStringChunk *strings;
  guint n_calls;
  guint n_replayed;
  Call calls[CALLS_PER_PAGE];
} Page;

struct _WeftRelay
{
  GObject parent_instance;

  WeftSinkFlags flags;
  WeftChannel *channel;
  Page *filling;   /* the worker's */
  Page *replaying; /* the main context's */
  GPtrArray *tape; /* of pages; NULL unless it is one */
};

static void
page_free (gpointer data)
{
  Page *page = data;

  for (guint i = 0; i < page->n_calls; i++)
    if (page->calls[i].owned != NULL)
      page->calls[i].free_owned (page->calls[i].owned);
  g_string_chunk_free (page->strings);
  g_free (page);
}

static gboolean
send (WeftSink *sink, Call call, GError **error)
{
  WeftRelay *self = (WeftRelay *) sink;

  if (self->filling == NULL)
    {
      self->filling = g_new0 (Page, 1);
      self->filling->strings = g_string_chunk_new (4096);
    }
  for (guint i = 0; i < G_N_ELEMENTS (call.text) && call.text[i] != NULL; i++)
    call.text[i] = g_string_chunk_insert (self->filling->strings, call.text[i]);
  self->filling->calls[self->filling->n_calls++] = call;

  if (self->filling->n_calls < CALLS_PER_PAGE && call.method != FINISH)
    return TRUE;
  if (self->tape != NULL)
    {
      g_ptr_array_add (self->tape, g_steal_pointer (&self->filling));
      return TRUE;
    }
  if (_weft_channel_push (self->channel, g_steal_pointer (&self->filling)))
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The import was stopped"));
  return FALSE;
}

static gboolean
replay (const Call *call, WeftSink *sink, GError **error)
{
  const guint *ids = call->ids;
  const guint64 *wide = call->wide;
  const char *const *text = call->text;

  switch (call->method)
    {
    case EVENT:
      return weft_sink_add_event (sink, ids[0], text[0], text[1], error);
    case PROCESS:
      return weft_sink_add_process (sink, ids[0], call->number, text[0], error);
    case TRACK:
      return weft_sink_add_track (sink, ids[0], ids[1], ids[2], call->number, text[0], error);
    case FRAME:
      return weft_sink_add_frame (sink, ids[0], call->owned, error);
    case STACK:
      return weft_sink_add_stack (sink, ids[0], call->owned, ids[1], error);
    case SAMPLE:
      return weft_sink_add_sample (sink, ids[0], wide[0], call->number, ids[1], ids[2], wide[1],
                                   error);
    case SAMPLES:
      return weft_sink_add_samples (sink, ids[0], wide[0], call->number, ids[1], ids[2], wide[2],
                                    wide[1], error);
    case SPAN:
      return weft_sink_add_span (sink, ids[0], wide[0], wide[1], ids[1], ids[2], text[0], text[1],
                                 error);
    case INSTANT:
      return weft_sink_add_instant (sink, ids[0], wide[0], text[0], error);
    case COUNTER:
      return weft_sink_add_counter (sink, ids[0], ids[1], text[0], text[1], text[2], error);
    case COUNTER_VALUE:
      return weft_sink_add_counter_value (sink, ids[0], wide[0], call->value, error);
    case LOG:
      return weft_sink_add_log (sink, ids[0], wide[0], text[0], error);
    case LIFETIME:
      return weft_sink_add_lifetime (sink, ids[0], call->owned, error);
    case NOTICE:
      return weft_sink_add_notice (sink, call->owned, error);
    case TIME_RANGE:
      return weft_sink_set_time_range (sink, wide[0], wide[1], wide[2], error);
    case EVENT_KIND:
      return weft_sink_set_event_kind (sink, ids[0], ids[1], error);
    case COUNTER_KIND:
      return weft_sink_set_counter_kind (sink, ids[0], ids[1], call->number, error);
    case LINKED_SPAN:
      return weft_sink_add_linked_span (sink, ids[0], wide[0], wide[1], ids[1], ids[2], text[0],
                                        text[1], call->number, call->waker[0], call->waker[1],
                                        text[2], error);
    case METADATA:
      return weft_sink_set_metadata (sink, ids[0], text[0], error);
    case PAUSE:
      return weft_sink_add_pause (sink, ids[0], call->owned, error);
    case SPAN_PARTS:
      return weft_sink_add_span_parts (sink, ids[0], wide[0], wide[1], ids[1], text[0], call->owned,
                                       error);
    case PROCESS_TIMES:
      return weft_sink_set_process_times (sink, ids[0], wide[0], wide[1], wide[2], wide[3], error);
    case COUNTER_SOURCE:
      return weft_sink_set_counter_source (sink, ids[0], text[0], error);
    case CAPABILITY:
      return weft_sink_set_capability (sink, ids[0], (int) ids[1], error);
    case FINISH:
      return weft_sink_finish (sink, error);
    default:
      g_return_val_if_reached (FALSE);
    }
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return WEFT_RELAY (sink)->flags;
}

static gboolean
add_event (WeftSink *sink, guint id, const char *name, const char *unit, GError **error)
{
  return send (sink, (Call){ EVENT, { id }, .text = { name, unit } }, error);
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  return send (sink, (Call){ PROCESS, { id }, pid, .text = { name } }, error);
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  return send (sink, (Call){ TRACK, { id, process, kind }, number, .text = { name } }, error);
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  return send (sink,
               (Call){ FRAME,
                       { id },
                       .owned = weft_frame_ref (frame),
                       .free_owned = (GDestroyNotify) weft_frame_unref },
               error);
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  return send (sink,
               (Call){ STACK,
                       { id, n_frames },
                       .owned = g_memdup2 (frames, n_frames * sizeof *frames),
                       .free_owned = g_free },
               error);
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  return send (sink, (Call){ SAMPLE, { track, event, stack }, cpu, .wide = { time, period } },
               error);
}

static gboolean
add_samples (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
             guint count, guint64 period, GError **error)
{
  return send (sink,
               (Call){ SAMPLES, { track, event, stack }, cpu, .wide = { time, period, count } },
               error);
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  return send (
      sink,
      (Call){ SPAN, { track, kind, flags }, .wide = { begin, end }, .text = { name, detail } },
      error);
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  return send (sink, (Call){ INSTANT, { track }, .wide = { time }, .text = { name } }, error);
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  return send (sink, (Call){ COUNTER, { id, process }, .text = { group, name, unit } }, error);
}

static gboolean
add_counter_value (WeftSink *sink, guint counter, guint64 time, double value, GError **error)
{
  return send (sink, (Call){ COUNTER_VALUE, { counter }, .wide = { time }, .value = value }, error);
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  return send (sink, (Call){ LOG, { track }, .wide = { time }, .text = { message } }, error);
}

static gboolean
add_lifetime (WeftSink *sink, guint process, WeftLifetime *lifetime, GError **error)
{
  return send (sink,
               (Call){ LIFETIME,
                       { process },
                       .owned = weft_lifetime_ref (lifetime),
                       .free_owned = (GDestroyNotify) weft_lifetime_unref },
               error);
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  return send (sink,
               (Call){ NOTICE, .owned = weft_notice_ref (notice),
                       .free_owned = (GDestroyNotify) weft_notice_unref },
               error);
}

static gboolean
set_time_range (WeftSink *sink, guint64 origin, guint64 begin, guint64 end, GError **error)
{
  return send (sink, (Call){ TIME_RANGE, .wide = { origin, begin, end } }, error);
}

static gboolean
set_event_kind (WeftSink *sink, guint event, WeftEventKind kind, GError **error)
{
  return send (sink, (Call){ EVENT_KIND, { event, kind } }, error);
}

static gboolean
set_counter_kind (WeftSink *sink, guint counter, WeftCounterKind kind, int stack, GError **error)
{
  return send (sink, (Call){ COUNTER_KIND, { counter, kind }, stack }, error);
}

static gboolean
add_linked_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
                 WeftSpanFlags flags, const char *name, const char *detail, int stack,
                 int waker_track, int waker_stack, const char *waker, GError **error)
{
  return send (sink,
               (Call){ LINKED_SPAN,
                       { track, kind, flags },
                       stack,
                       .waker = { waker_track, waker_stack },
                       .wide = { begin, end },
                       .text = { name, detail, waker } },
               error);
}

static gboolean
set_metadata (WeftSink *sink, WeftMetadata key, const char *value, GError **error)
{
  return send (sink, (Call){ METADATA, { key }, .text = { value } }, error);
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  return send (sink, (Call){ .method = FINISH }, error);
}

static gboolean
add_pause (WeftSink *sink, guint track, const WeftPause *pause, GError **error)
{
  return send (sink,
               (Call){ PAUSE,
                       { track },
                       .wide = { pause->begin, pause->end },
                       .owned = weft_pause_copy (pause),
                       .free_owned = (GDestroyNotify) weft_pause_free },
               error);
}

static gboolean
add_span_parts (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanFlags flags,
                const char *name, WeftLifetime *parts, GError **error)
{
  return send (sink,
               (Call){ SPAN_PARTS,
                       { track, flags },
                       .wide = { begin, end },
                       .text = { name },
                       .owned = weft_lifetime_ref (parts),
                       .free_owned = (GDestroyNotify) weft_lifetime_unref },
               error);
}

static gboolean
set_process_times (WeftSink *sink, guint process, guint64 begin, guint64 work_begin,
                   guint64 work_end, guint64 end, GError **error)
{
  return send (sink,
               (Call){ PROCESS_TIMES, { process }, .wide = { begin, work_begin, work_end, end } },
               error);
}

static gboolean
set_capability (WeftSink *sink, guint track, int capability, GError **error)
{
  return send (sink, (Call){ CAPABILITY, { track, (guint) capability } }, error);
}

static gboolean
set_counter_source (WeftSink *sink, guint counter, const char *source, GError **error)
{
  return send (sink, (Call){ COUNTER_SOURCE, { counter }, .text = { source } }, error);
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
  iface->add_samples = add_samples;
  iface->add_span = add_span;
  iface->add_instant = add_instant;
  iface->add_counter = add_counter;
  iface->add_counter_value = add_counter_value;
  iface->add_log = add_log;
  iface->add_lifetime = add_lifetime;
  iface->add_notice = add_notice;
  iface->set_time_range = set_time_range;
  iface->set_event_kind = set_event_kind;
  iface->set_counter_kind = set_counter_kind;
  iface->add_linked_span = add_linked_span;
  iface->set_metadata = set_metadata;
  iface->add_pause = add_pause;
  iface->add_span_parts = add_span_parts;
  iface->set_process_times = set_process_times;
  iface->set_counter_source = set_counter_source;
  iface->set_capability = set_capability;
  iface->finish = finish;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftRelay, _weft_relay, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
_weft_relay_finalize (GObject *object)
{
  WeftRelay *self = WEFT_RELAY (object);

  g_clear_pointer (&self->filling, page_free);
  g_clear_pointer (&self->replaying, page_free);
  g_clear_pointer (&self->tape, g_ptr_array_unref);
  _weft_channel_free (self->channel);

  G_OBJECT_CLASS (_weft_relay_parent_class)->finalize (object);
}

static void
_weft_relay_class_init (WeftRelayClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = _weft_relay_finalize;
}

static void
_weft_relay_init (WeftRelay *self)
{
  self->channel = _weft_channel_new (page_free);
}

WeftRelay *
_weft_relay_new (WeftSinkFlags flags)
{
  WeftRelay *self = g_object_new (_weft_relay_get_type (), NULL);

  self->flags = flags | WEFT_SINK_FLAGS_THREAD_SAFE;
  return self;
}

WeftChannel *
_weft_relay_get_channel (WeftRelay *self)
{
  return self->channel;
}

/* Makes the queued calls on @sink for one slice of time. Returns FALSE when none will follow. */
gboolean
_weft_relay_replay (WeftRelay *self, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + WEFT_SLICE_MICROSECONDS;

  do
    {
      gboolean ended = FALSE;
      Page *page;

      if (self->replaying == NULL)
        self->replaying = _weft_channel_try_pop (self->channel, &ended);
      page = self->replaying;
      if (page == NULL)
        return !ended;
      if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
          !replay (&page->calls[page->n_replayed++], sink, error))
        return FALSE;
      if (page->n_replayed == page->n_calls)
        g_clear_pointer (&self->replaying, page_free);
    }
  while (g_get_monotonic_time () < deadline);
  return TRUE;
}

WeftRelay *
_weft_relay_new_tape (WeftSinkFlags flags)
{
  WeftRelay *self = _weft_relay_new (flags);

  self->tape = g_ptr_array_new_with_free_func (page_free);
  return self;
}

/* Ends the tape. Returns the times that the importer stated, or else those that it used. */
WeftExtent
_weft_relay_measure_tape (WeftRelay *self)
{
  WeftExtent extent = WEFT_NO_EXTENT;

  if (self->filling != NULL)
    g_ptr_array_add (self->tape, g_steal_pointer (&self->filling));
  for (guint i = 0; i < self->tape->len; i++)
    {
      const Page *page = self->tape->pdata[i];

      for (const Call *call = page->calls; call < page->calls + page->n_calls; call++)
        {
          gboolean is_span = call->method == SPAN || call->method == LINKED_SPAN ||
                             call->method == PAUSE || call->method == SPAN_PARTS;

          if (call->method == TIME_RANGE)
            return (WeftExtent){ call->wide[0], call->wide[1], call->wide[2] };
          if (!is_span && call->method != SAMPLE && call->method != SAMPLES &&
              call->method != INSTANT && call->method != LOG && call->method != COUNTER_VALUE)
            continue;
          extent.origin = extent.begin = MIN (extent.begin, call->wide[0]);
          extent.end = MAX (extent.end, call->wide[is_span]);
        }
    }
  return extent;
}

gboolean
_weft_relay_play_tape (WeftRelay *self, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < self->tape->len; i++)
    {
      const Page *page = self->tape->pdata[i];

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      for (const Call *call = page->calls; call < page->calls + page->n_calls; call++)
        if (!replay (call, sink, error))
          return FALSE;
    }
  return TRUE;
}

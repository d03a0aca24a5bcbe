/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-pause-private.h"
#include "weft-profile-private.h"
#include "weft-tally-private.h"

/* How a profile is filled. A script may call these functions itself, so each checks its ids. */

/* A recording may name a million threads, so equal texts are shared only while they are recent. */
#define N_RECENT_TEXTS 4096
#define GOLDEN_RATIO 0x9e3779b97f4a7c15

static gboolean
check_open (WeftProfile *self, GError **error)
{
  if (G_LIKELY (!self->is_loaded))
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED,
                       _ ("the profile is loaded already, and cannot change"));
  return FALSE;
}

static inline gboolean
check (WeftProfile *self, WeftIdKind kind, guint id, GError **error)
{
  return check_open (self, error) && _weft_ids_check (&self->ids, kind, id, error);
}

static gboolean
declare (WeftProfile *self, WeftIdKind kind, guint id, GError **error)
{
  return check_open (self, error) && _weft_ids_declare (&self->ids, kind, id, error);
}

static inline void
cover (WeftProfile *self, guint64 begin, guint64 end)
{
  self->begin = MIN (self->begin, begin);
  self->end = MAX (self->end, end);
}

static inline gboolean
keeps_timeline (const WeftProfile *self)
{
  return (self->flags & WEFT_PROFILE_FLAGS_TIMELINE) != 0;
}

static inline void
keep (GArray **array, gconstpointer element, gsize size)
{
  if (G_UNLIKELY (*array == NULL))
    *array = g_array_new (FALSE, FALSE, size);
  g_array_append_vals (*array, element, 1);
}

/* Each span has two texts, and g_str_hash() would take a step for each of their bytes. */
static inline guint32
hash_text (const char *text, gsize length)
{
  guint64 hash = length;
  guint64 word = 0;

  for (gsize at = 0; at + sizeof word < length; at += sizeof word)
    {
      memcpy (&word, text + at, sizeof word);
      hash = (hash ^ word ^ hash >> 32) * GOLDEN_RATIO;
    }
  if (length >= sizeof word)
    memcpy (&word, text + length - sizeof word, sizeof word);
  else
    memcpy (&word, text, length);
  hash ^= word ^ hash >> 32;
  return (guint32) ((hash ^ hash >> 32) * GOLDEN_RATIO >> 32);
}

static guint32
keep_text (WeftProfile *self, const char *text)
{
  WeftRecentText *recent;
  gsize length;
  guint32 hash;

  if (text[0] == '\0')
    return 0;
  if (self->recent_texts == NULL)
    self->recent_texts = g_new0 (WeftRecentText, N_RECENT_TEXTS);
  length = strlen (text);
  hash = hash_text (text, length);
  recent = &self->recent_texts[hash % N_RECENT_TEXTS];
  if (recent->hash != hash || strcmp (_weft_profile_get_text (self, recent->offset), text) != 0)
    {
      *recent = (WeftRecentText){ hash, self->texts->len < G_MAXINT32 ? self->texts->len : 0 };
      if (recent->offset != 0)
        g_string_append_len (self->texts, text, (gssize) length + 1);
    }
  return recent->offset;
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  WeftProfileFlags flags = WEFT_PROFILE (sink)->flags;

  return WEFT_SINK_FLAGS_THREAD_SAFE | WEFT_SINK_FLAGS_DERIVED_EVENTS |
         (flags & WEFT_PROFILE_FLAGS_TIMELINE ? 0 : WEFT_SINK_FLAGS_SUMS) |
         (flags & WEFT_PROFILE_FLAGS_ONE_EVENT ? WEFT_SINK_FLAGS_ONE_EVENT : 0) |
         (flags & WEFT_PROFILE_FLAGS_SAMPLES_ONLY ? WEFT_SINK_FLAGS_SAMPLES_ONLY
                                                  : WEFT_SINK_FLAGS_LINKS) |
         (flags & (WEFT_PROFILE_FLAGS_SAMPLES_ONLY | WEFT_PROFILE_FLAGS_NO_LIFETIMES)
              ? 0
              : WEFT_SINK_FLAGS_LIFETIMES);
}

static gboolean
add_event (WeftSink *sink, guint id, const char *name, const char *unit, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);
  WeftEvent *event;

  if (!declare (self, WEFT_ID_EVENT, id, error))
    return FALSE;
  event = _weft_item_declare (self->events, WEFT_TYPE_EVENT, id, name);
  event->unit = g_utf8_make_valid (unit, -1);
  event->kind =
      g_str_equal (unit, "nanoseconds") ? WEFT_EVENT_KIND_CPU_TIME : WEFT_EVENT_KIND_OTHER;
  return TRUE;
}

static gboolean
set_event_kind (WeftSink *sink, guint id, WeftEventKind kind, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);

  if (!check (self, WEFT_ID_EVENT, id, error))
    return FALSE;
  WEFT_EVENT (self->events->pdata[id])->kind = kind;
  return TRUE;
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);

  if (!declare (self, WEFT_ID_PROCESS, id, error))
    return FALSE;
  WEFT_PROCESS (_weft_item_declare (self->processes, WEFT_TYPE_PROCESS, id, name))->pid = pid;
  return TRUE;
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);
  WeftTrack *track;

  if (!check (self, WEFT_ID_PROCESS, process, error) || !declare (self, WEFT_ID_TRACK, id, error))
    return FALSE;
  track = _weft_item_declare (self->tracks, WEFT_TYPE_TRACK, id, name);
  g_set_object (&track->process, self->processes->pdata[process]);
  track->kind = kind;
  track->number = number;
  return TRUE;
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);

  if (!declare (self, WEFT_ID_FRAME, id, error))
    return FALSE;
  g_ptr_array_add (self->frames, weft_frame_ref (frame));
  return TRUE;
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  WeftProfile *self = (WeftProfile *) sink;

  if (!check_open (self, error) ||
      !_weft_ids_declare_stack (&self->ids, id, frames, n_frames, error))
    return FALSE;
  _weft_stack_table_append (&self->stacks, frames, n_frames);
  return TRUE;
}

static guint
find_series (WeftProfile *self, WeftEvent *event, guint track)
{
  guint *number;

  if (G_UNLIKELY (track >= event->series->len))
    g_array_set_size (event->series, track + 1);
  number = &g_array_index (event->series, guint, track);
  if (G_UNLIKELY (*number == 0))
    *number =
        g_array_append_vals (self->series, &(WeftSeries){ self->tracks->pdata[track], event }, 1)
            ->len;
  return *number - 1;
}

static inline gboolean
add_samples (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
             guint count, guint64 period, GError **error)
{
  WeftProfile *self = (WeftProfile *) sink;
  guint series;

  if (!check (self, WEFT_ID_TRACK, track, error) || !check (self, WEFT_ID_EVENT, event, error) ||
      !check (self, WEFT_ID_STACK, stack, error))
    return FALSE;
  count = MAX (count, 1);
  series = find_series (self, self->events->pdata[event], track);
  ((WeftEvent *) self->events->pdata[event])->n_samples += count;
  _weft_sums_add (&self->sums, stack, series, count, period);
  cover (self, time, time);
  if (keeps_timeline (self))
    keep (&g_array_index (self->series, WeftSeries, series).samples,
          &(WeftKeptSample){ .time = time,
                             .period = period,
                             .stack = stack,
                             .count = count,
                             .cpu = cpu,
                             .capability = ((WeftTrack *) self->tracks->pdata[track])->capability },
          sizeof (WeftKeptSample));
  return TRUE;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  return add_samples (sink, track, time, cpu, event, stack, 1, period, error);
}

static void
keep_span (WeftProfile *self, const WeftSpanFacts *span, WeftKeptForm form)
{
  WeftKeptSpan kept = { .begin = span->begin,
                        .end = span->end,
                        .name = keep_text (self, span->name),
                        .detail = keep_text (self, span->detail),
                        .kind = MIN (span->kind, G_MAXUINT8),
                        .flags = span->flags,
                        .form = form };

  if (span->stack >= 0 || span->waker_track >= 0 || span->waker_stack >= 0 ||
      span->waker[0] != '\0' || span->pause != NULL || span->parts != NULL)
    {
      WeftKeptLink link = { .stack = span->stack,
                            .waker_track = span->waker_track,
                            .waker_stack = span->waker_stack,
                            .waker = keep_text (self, span->waker),
                            .pause = span->pause != NULL ? weft_pause_copy (span->pause) : NULL,
                            .parts = span->parts != NULL ? weft_lifetime_ref (span->parts) : NULL };

      kept.link = g_array_append_val (self->links, link)->len;
    }
  keep (span->kind == WEFT_SPAN_KIND_USER ? &span->track->marks : &span->track->spans, &kept,
        sizeof kept);
}

static inline WeftSpanFacts
describe_span (guint64 begin, guint64 end, WeftSpanKind kind, WeftSpanFlags flags, const char *name)
{
  return (WeftSpanFacts){ .begin = begin,
                          .end = MAX (begin, end),
                          .kind = kind,
                          .flags = flags,
                          .name = name,
                          .detail = "",
                          .stack = -1,
                          .waker_track = -1,
                          .waker_stack = -1,
                          .waker = "" };
}

static inline gboolean
take_span (WeftProfile *self, guint track, WeftSpanFacts *span, GError **error)
{
  if (!check (self, WEFT_ID_TRACK, track, error))
    return FALSE;
  span->track = self->tracks->pdata[track];
  cover (self, span->begin, span->end);
  _weft_tallies_add_span (self->tallies, span);
  if (keeps_timeline (self))
    keep_span (self, span, WEFT_KEPT_SPAN);
  return TRUE;
}

static gboolean
add_linked_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
                 WeftSpanFlags flags, const char *name, const char *detail, int stack,
                 int waker_track, int waker_stack, const char *waker, GError **error)
{
  WeftProfile *self = (WeftProfile *) sink;
  WeftSpanFacts span = describe_span (begin, end, kind, flags, name);

  span.detail = detail;
  span.stack = stack;
  span.waker_track = waker_track;
  span.waker_stack = waker_stack;
  span.waker = waker;
  return _weft_ids_check_optional (&self->ids, WEFT_ID_STACK, stack, error) &&
         _weft_ids_check_optional (&self->ids, WEFT_ID_TRACK, waker_track, error) &&
         _weft_ids_check_optional (&self->ids, WEFT_ID_STACK, waker_stack, error) &&
         take_span (self, track, &span, error);
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  return add_linked_span (sink, track, begin, end, kind, flags, name, detail, -1, -1, -1, "",
                          error);
}

static gboolean
add_moment (WeftProfile *self, guint track, guint64 time, const char *text, WeftKeptForm form,
            GError **error)
{
  if (!check (self, WEFT_ID_TRACK, track, error))
    return FALSE;
  cover (self, time, time);
  if (keeps_timeline (self))
    keep (
        &WEFT_TRACK (self->tracks->pdata[track])->marks,
        &(WeftKeptSpan){ .begin = time, .end = time, .name = keep_text (self, text), .form = form },
        sizeof (WeftKeptSpan));
  return TRUE;
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  WeftProfile *self = (WeftProfile *) sink;
  WeftSpanFacts instant =
      describe_span (time, time, WEFT_SPAN_KIND_USER, WEFT_SPAN_FLAGS_NONE, name);

  if (!add_moment (self, track, time, name, WEFT_KEPT_INSTANT, error))
    return FALSE;
  instant.track = self->tracks->pdata[track];
  _weft_tallies_add_instant (self->tallies, &instant);
  return TRUE;
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  return add_moment ((WeftProfile *) sink, track, time, message, WEFT_KEPT_LOG, error);
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);
  WeftCounter *counter;

  if (!check (self, WEFT_ID_PROCESS, process, error) || !declare (self, WEFT_ID_COUNTER, id, error))
    return FALSE;
  counter = _weft_item_declare (self->counters, WEFT_TYPE_COUNTER, id, name);
  counter->process = g_object_ref (self->processes->pdata[process]);
  counter->group = g_utf8_make_valid (group, -1);
  counter->unit = g_utf8_make_valid (unit, -1);
  /* This is how an importer that was written for 1.0 marks a band. */
  if (g_str_equal (group, WEFT_COUNTER_GROUP_HEAP_PROFILE))
    counter->kind = WEFT_COUNTER_KIND_HEAP_BAND;
  return TRUE;
}

static gboolean
set_counter_kind (WeftSink *sink, guint id, WeftCounterKind kind, int stack, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);

  if (!check (self, WEFT_ID_COUNTER, id, error) ||
      !_weft_ids_check_optional (&self->ids, WEFT_ID_STACK, stack, error))
    return FALSE;
  WEFT_COUNTER (self->counters->pdata[id])->kind = kind;
  WEFT_COUNTER (self->counters->pdata[id])->stack = stack;
  return TRUE;
}

static gboolean
add_counter_value (WeftSink *sink, guint id, guint64 time, double value, GError **error)
{
  WeftProfile *self = (WeftProfile *) sink;
  WeftCounter *counter;

  if (!check (self, WEFT_ID_COUNTER, id, error))
    return FALSE;
  counter = self->counters->pdata[id];
  cover (self, time, time);
  _weft_tallies_add_value (self->tallies, counter, time, value);
  if (keeps_timeline (self))
    keep (&counter->values, &(WeftKeptValue){ time, value }, sizeof (WeftKeptValue));
  return TRUE;
}

static gboolean
add_lifetime (WeftSink *sink, guint process, WeftLifetime *lifetime, GError **error)
{
  WeftProfile *self = (WeftProfile *) sink;

  if (!check (self, WEFT_ID_PROCESS, process, error) ||
      !_weft_ids_check_lifetime (&self->ids, lifetime, error))
    return FALSE;
  _weft_tallies_add_lifetime (self->tallies, self->processes->pdata[process], lifetime);
  return TRUE;
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  if (!check_open (WEFT_PROFILE (sink), error))
    return FALSE;
  g_ptr_array_add (WEFT_PROFILE (sink)->notices, weft_notice_ref (notice));
  return TRUE;
}

static gboolean
set_metadata (WeftSink *sink, WeftMetadata key, const char *value, GError **error)
{
  if (!check_open (WEFT_PROFILE (sink), error))
    return FALSE;
  g_hash_table_insert (WEFT_PROFILE (sink)->metadata, GUINT_TO_POINTER (key),
                       g_utf8_make_valid (value, -1));
  return TRUE;
}

static gboolean
add_pause (WeftSink *sink, guint track, const WeftPause *pause, GError **error)
{
  char detail[WEFT_PAUSE_DETAIL_SIZE];
  WeftSpanFacts span = describe_span (pause->begin, pause->end, WEFT_SPAN_KIND_GC_PAUSE,
                                      pause->flags, WEFT_PAUSE_NAME);

  span.detail = _weft_pause_describe (pause, detail);
  span.pause = pause;
  return take_span ((WeftProfile *) sink, track, &span, error);
}

static gboolean
add_span_parts (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanFlags flags,
                const char *name, WeftLifetime *parts, GError **error)
{
  WeftSpanFacts span = describe_span (begin, end, WEFT_SPAN_KIND_USER, flags, name);

  span.parts = parts;
  return _weft_ids_check_lifetime (&((WeftProfile *) sink)->ids, parts, error) &&
         take_span ((WeftProfile *) sink, track, &span, error);
}

static gboolean
set_process_times (WeftSink *sink, guint process, guint64 begin, guint64 work_begin,
                   guint64 work_end, guint64 end, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);

  if (!check (self, WEFT_ID_PROCESS, process, error))
    return FALSE;
  WEFT_PROCESS (self->processes->pdata[process])->runtime = (WeftRuntimeTimes){
    .begin = begin, .work_begin = work_begin, .work_end = work_end, .end = end
  };
  return TRUE;
}

static gboolean
set_capability (WeftSink *sink, guint track, int capability, GError **error)
{
  WeftProfile *self = (WeftProfile *) sink;

  if (!check (self, WEFT_ID_TRACK, track, error))
    return FALSE;
  ((WeftTrack *) self->tracks->pdata[track])->capability = capability;
  return TRUE;
}

static gboolean
set_counter_source (WeftSink *sink, guint counter, const char *source, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);

  if (!check (self, WEFT_ID_COUNTER, counter, error))
    return FALSE;
  g_free (WEFT_COUNTER (self->counters->pdata[counter])->source);
  WEFT_COUNTER (self->counters->pdata[counter])->source = g_utf8_make_valid (source, -1);
  return TRUE;
}

static gboolean
set_time_range (WeftSink *sink, guint64 origin, guint64 begin, guint64 end, GError **error)
{
  WeftProfile *self = WEFT_PROFILE (sink);

  if (!check_open (self, error))
    return FALSE;
  self->origin = origin;
  self->begin = begin;
  self->end = end;
  return TRUE;
}

/* Most arrays arrive in order, and sorting them would take a copy. */
static void
sort_by_time (GArray *kept)
{
  gsize size = kept != NULL ? g_array_get_element_size (kept) : 0;

  for (guint i = 1; kept != NULL && i < kept->len; i++)
    if (_weft_compare_u64 (kept->data + (i - 1) * size, kept->data + i * size) > 0)
      {
        g_array_sort (kept, _weft_compare_u64);
        return;
      }
}

/* Ends the loading. The first query does so too, since a job that fails does not finish its sink.
 */
void
_weft_profile_seal (WeftProfile *self)
{
  if (!g_once_init_enter (&self->is_loaded))
    return;
  self->begin = MIN (self->begin, self->end);
  self->origin = MIN (self->origin, self->begin);
  for (guint i = 0; i < self->series->len; i++)
    sort_by_time (g_array_index (self->series, WeftSeries, i).samples);
  for (guint i = 0; i < self->tracks->len; i++)
    {
      sort_by_time (WEFT_TRACK (self->tracks->pdata[i])->spans);
      sort_by_time (WEFT_TRACK (self->tracks->pdata[i])->marks);
    }
  for (guint i = 0; i < self->counters->len; i++)
    sort_by_time (WEFT_COUNTER (self->counters->pdata[i])->values);
  _weft_profile_make_functions (self);
  _weft_tallies_finish (self->tallies);
  g_once_init_leave (&self->is_loaded, TRUE);
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  _weft_profile_seal (WEFT_PROFILE (sink));
  return TRUE;
}

void
_weft_profile_sink_init (WeftSinkInterface *iface)
{
  iface->get_flags = get_flags;
  iface->add_event = add_event;
  iface->set_event_kind = set_event_kind;
  iface->add_process = add_process;
  iface->add_track = add_track;
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->add_samples = add_samples;
  iface->add_span = add_span;
  iface->add_linked_span = add_linked_span;
  iface->add_instant = add_instant;
  iface->add_log = add_log;
  iface->add_counter = add_counter;
  iface->set_counter_kind = set_counter_kind;
  iface->add_counter_value = add_counter_value;
  iface->add_lifetime = add_lifetime;
  iface->add_notice = add_notice;
  iface->set_metadata = set_metadata;
  iface->add_pause = add_pause;
  iface->add_span_parts = add_span_parts;
  iface->set_process_times = set_process_times;
  iface->set_counter_source = set_counter_source;
  iface->set_capability = set_capability;
  iface->set_time_range = set_time_range;
  iface->finish = finish;
}

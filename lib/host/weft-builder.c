/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-builder-private.h"
#include "weft-event-choice-private.h"
#include "weft-filtering-private.h"
#include "weft-frame-table-private.h"
#include "weft-ids-private.h"
#include "weft-lifetime-private.h"
#include "weft-pause-private.h"
#include "weft-sink-private.h"
#include "weft-stack-table-private.h"

/* Stands between the importers of a job and its sink, and keeps the Sink's promises for them. It
 * checks their ids, joins equal frames and stacks, applies the filter, and numbers and times the
 * parts of a job as one recording. What an importer's flags say that it does, it leaves to it. */

typedef struct
{
  int pid;
  char *name;
} Process;

/* Which of a track's data pass the filter. */
typedef enum
{
  SHOWS_SPANS = 1 << 0,
  SHOWS_SAMPLES = 1 << 1,
} Shows;

struct _WeftBuilder
{
  GObject parent_instance;

  WeftJob *job;
  WeftSink *sink;
  WeftSinkInterface *methods;
  gboolean has_several_parts;
  WeftEventChoice events;
  WeftFrameTable frames;
  WeftStackTable stacks;
  WeftExtent extent; /* of the parts that have ended */
  gboolean has_filtered;
  gboolean has_shown;

  /* The rest is about the present part. */
  WeftIds ids;
  WeftIds earlier; /* how many the parts before it have declared */
  gboolean interns;
  GArray *frame_ids;
  GArray *stack_ids;
  GArray *scratch;
  WeftFilter *filter;     /* NULL if there is none to apply */
  WeftFilter *cpu_filter; /* the job's if it chooses processors, which no importer does itself */
  GArray *processes;      /* these three only with a filter */
  GByteArray *shown_tracks;
  GByteArray *shown_counters;
  guint64 shift; /* added to its times, modulo 2^64 */
  guint64 window_begin;
  guint64 window_end;
  WeftExtent stated;
  WeftExtent seen;
};

/* Looking the method up for every sample and span would cost as much as the rest of this file. */
#define SEND(method, ...)                                                                          \
  (self->methods->method == NULL || self->methods->method (self->sink, __VA_ARGS__, error) ||      \
   _weft_sink_explain_failure (self->sink, #method, error))

#define CHECK(kind, id) _weft_ids_check (&self->ids, WEFT_ID_##kind, id, error)
#define DECLARE(kind, id) _weft_ids_declare (&self->ids, WEFT_ID_##kind, id, error)
#define RENUMBER(kind, id) ((id) + self->earlier.counts[WEFT_ID_##kind])

static inline int
renumber_stack (const WeftBuilder *self, int stack)
{
  return self->interns && stack >= 0 ? g_array_index (self->stack_ids, int, stack) : stack;
}

/* Puts a time on the job's clock. Returns whether it passes the filter. */
static inline gboolean
place (WeftBuilder *self, guint64 *time)
{
  *time += self->shift;
  self->seen.begin = MIN (self->seen.begin, *time);
  self->seen.end = MAX (self->seen.end, *time);
  return self->filter == NULL || (*time >= self->window_begin && *time < self->window_end);
}

static inline gboolean
shows (WeftBuilder *self, guint track, Shows what)
{
  return self->filter == NULL || (self->shown_tracks->data[track] & what);
}

/* The same for a span, which is cut to the filter's range. */
static inline gboolean
place_span (WeftBuilder *self, guint track, guint64 *begin, guint64 *end)
{
  gboolean begins_inside;

  *end = MAX (*begin, *end);
  begins_inside = place (self, begin);
  place (self, end);
  if (self->filter == NULL)
    return TRUE;
  *begin = MAX (*begin, self->window_begin);
  *end = MIN (*end, self->window_end);
  if (!shows (self, track, SHOWS_SPANS) || (!begins_inside && *begin >= *end))
    return FALSE;
  return self->has_shown = TRUE;
}

static gboolean
shows_process (WeftBuilder *self, guint id, const char *thread_name)
{
  const Process *process = &g_array_index (self->processes, Process, id);

  return _weft_filter_accepts_process (self->filter, process->pid, process->name, thread_name);
}

static Shows
judge_track (WeftBuilder *self, guint process, WeftTrackKind kind, int number, const char *name)
{
  gboolean passes = weft_filter_accepts_number (self->filter, WEFT_FILTER_KEY_TID,
                                                kind == WEFT_TRACK_KIND_THREAD ? number : -1) &&
                    weft_filter_accepts_number (self->filter, WEFT_FILTER_KEY_CAP,
                                                kind == WEFT_TRACK_KIND_CAPABILITY ? number : -1);

  if (!shows_process (self, process, kind == WEFT_TRACK_KIND_THREAD ? name : NULL) ||
      (kind == WEFT_TRACK_KIND_GREEN_THREAD && !_weft_filter_accepts_activity (self->filter, name)))
    return 0;
  if (passes)
    return SHOWS_SPANS | SHOWS_SAMPLES;
  return kind == WEFT_TRACK_KIND_PROCESS ? SHOWS_SPANS : 0;
}

/* With a filter by label, only the stacks of that green thread pass. */
static gboolean
shows_stack (WeftBuilder *self, guint stack)
{
  WeftFrame *root;
  WeftRow row;

  /* Only an importer can know which samples lie inside a span. */
  if (self->filter != NULL && _weft_filter_has (self->filter, WEFT_FILTER_KEY_SPAN))
    return FALSE;
  if (self->filter == NULL || !_weft_filter_has (self->filter, WEFT_FILTER_KEY_LABEL))
    return TRUE;
  row = _weft_stack_table_peek (&self->stacks, stack);
  root = self->frames.frames->pdata[_weft_row_get (row, _weft_row_length (row) - 1)];
  return _weft_filter_accepts_activity (self->filter, weft_frame_get_name (root));
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  WeftBuilder *self = WEFT_BUILDER (sink);
  WeftSinkFlags flags = weft_sink_get_flags (self->sink);

  /* A sum of samples has no processor. */
  if (self->cpu_filter != NULL)
    flags &= ~WEFT_SINK_FLAGS_SUMS;
  /* One part cannot know which event the job is going to show. */
  return self->has_several_parts ? flags & ~WEFT_SINK_FLAGS_ONE_EVENT : flags;
}

static gboolean
add_event (WeftSink *sink, guint id, const char *name, const char *unit, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  return DECLARE (EVENT, id) && _weft_event_choice_add (&self->events, name, unit, error);
}

static gboolean
set_event_kind (WeftSink *sink, guint event, WeftEventKind kind, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  return CHECK (EVENT, event) && _weft_event_choice_set_kind (&self->events, event, kind, error);
}

static void
process_clear (gpointer data)
{
  g_free (((Process *) data)->name);
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  if (!DECLARE (PROCESS, id))
    return FALSE;
  if (self->filter != NULL)
    {
      Process *process = _weft_array_reach (self->processes, id);

      process_clear (process);
      *process = (Process){ pid, g_strdup (name) };
    }
  return SEND (add_process, RENUMBER (PROCESS, id), pid, name);
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  if (!CHECK (PROCESS, process) || !DECLARE (TRACK, id))
    return FALSE;
  if (self->filter != NULL)
    g_byte_array_set_size (self->shown_tracks, self->ids.counts[WEFT_ID_TRACK])->data[id] =
        judge_track (self, process, kind, number, name);
  return SEND (add_track, RENUMBER (TRACK, id), RENUMBER (PROCESS, process), kind, number, name);
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);
  guint n_known = self->frames.frames->len;

  if (!DECLARE (FRAME, id))
    return FALSE;
  if (!self->interns)
    return SEND (add_frame, id, frame);
  id = _weft_frame_table_take (&self->frames, weft_frame_ref (frame));
  g_array_append_val (self->frame_ids, id);
  return id < n_known || SEND (add_frame, id, frame);
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;
  guint n_known = self->stacks.places->len;
  guint *renumbered;

  if (!_weft_ids_declare_stack (&self->ids, id, frames, n_frames, error))
    return FALSE;
  n_frames = MIN (n_frames, WEFT_STACK_TABLE_MAX_DEPTH);
  if (!self->interns)
    return SEND (add_stack, id, frames, n_frames);
  renumbered = (guint *) (gpointer) g_array_set_size (self->scratch, n_frames)->data;
  for (guint i = 0; i < n_frames; i++)
    renumbered[i] = g_array_index (self->frame_ids, guint, frames[i]);
  id = _weft_stack_table_intern (&self->stacks, renumbered, n_frames);
  g_array_append_val (self->stack_ids, id);
  return id < n_known || SEND (add_stack, id, renumbered, n_frames);
}

static inline gboolean
add_samples (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
             guint count, guint64 period, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;
  int chosen;

  if (!CHECK (TRACK, track) || !CHECK (EVENT, event) || !CHECK (STACK, stack))
    return FALSE;
  stack = renumber_stack (self, (int) stack);
  if (!place (self, &time) || !shows (self, track, SHOWS_SAMPLES) || !shows_stack (self, stack) ||
      (self->cpu_filter != NULL &&
       !weft_filter_accepts_number (self->cpu_filter, WEFT_FILTER_KEY_CPU, cpu)))
    return TRUE;
  if (!_weft_event_choice_take (&self->events, event, count, &chosen, error))
    return FALSE;
  if (chosen < 0)
    return TRUE;
  self->has_shown = TRUE;
  track = RENUMBER (TRACK, track);
  return count <= 1 ? SEND (add_sample, track, time, cpu, chosen, stack, period)
                    : weft_sink_add_samples (self->sink, track, time, cpu, chosen, stack, count,
                                             period, error);
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  return add_samples (sink, track, time, cpu, event, stack, 1, period, error);
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;

  return CHECK (TRACK, track) &&
         (!place_span (self, track, &begin, &end) ||
          SEND (add_span, RENUMBER (TRACK, track), begin, end, kind, flags, name, detail));
}

static gboolean
add_linked_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
                 WeftSpanFlags flags, const char *name, const char *detail, int stack,
                 int waker_track, int waker_stack, const char *waker, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;

  if (!CHECK (TRACK, track) ||
      !_weft_ids_check_optional (&self->ids, WEFT_ID_STACK, stack, error) ||
      !_weft_ids_check_optional (&self->ids, WEFT_ID_TRACK, waker_track, error) ||
      !_weft_ids_check_optional (&self->ids, WEFT_ID_STACK, waker_stack, error))
    return FALSE;
  return !place_span (self, track, &begin, &end) ||
         weft_sink_add_linked_span (self->sink, RENUMBER (TRACK, track), begin, end, kind, flags,
                                    name, detail, renumber_stack (self, stack),
                                    waker_track >= 0 ? (int) RENUMBER (TRACK, waker_track) : -1,
                                    renumber_stack (self, waker_stack), waker, error);
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;

  return CHECK (TRACK, track) && (!place (self, &time) || !shows (self, track, SHOWS_SPANS) ||
                                  SEND (add_instant, RENUMBER (TRACK, track), time, name));
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;

  return CHECK (TRACK, track) && (!place (self, &time) || !shows (self, track, SHOWS_SPANS) ||
                                  SEND (add_log, RENUMBER (TRACK, track), time, message));
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  if (!CHECK (PROCESS, process) || !DECLARE (COUNTER, id))
    return FALSE;
  if (self->filter != NULL)
    g_byte_array_append (self->shown_counters, &(guint8){ shows_process (self, process, NULL) }, 1);
  return SEND (add_counter, RENUMBER (COUNTER, id), RENUMBER (PROCESS, process), group, name, unit);
}

static gboolean
set_counter_kind (WeftSink *sink, guint counter, WeftCounterKind kind, int stack, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  return CHECK (COUNTER, counter) &&
         _weft_ids_check_optional (&self->ids, WEFT_ID_STACK, stack, error) &&
         SEND (set_counter_kind, RENUMBER (COUNTER, counter), kind, renumber_stack (self, stack));
}

static gboolean
add_counter_value (WeftSink *sink, guint counter, guint64 time, double value, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;

  if (!CHECK (COUNTER, counter))
    return FALSE;
  if (!place (self, &time) || (self->filter != NULL && !self->shown_counters->data[counter]))
    return TRUE;
  self->has_shown = TRUE;
  return SEND (add_counter_value, RENUMBER (COUNTER, counter), time, value);
}

static gboolean
add_lifetime (WeftSink *sink, guint process, WeftLifetime *lifetime, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;
  g_autoptr (WeftLifetime) renumbered = NULL;

  if (!CHECK (PROCESS, process) || !_weft_ids_check_lifetime (&self->ids, lifetime, error))
    return FALSE;
  if (self->filter != NULL &&
      (!shows_process (self, process, NULL) ||
       !_weft_filter_accepts_activity (self->filter, weft_lifetime_get_name (lifetime))))
    return TRUE;
  if (self->interns)
    renumbered = _weft_lifetime_renumber_stacks (lifetime, self->stack_ids);
  return SEND (add_lifetime, RENUMBER (PROCESS, process), self->interns ? renumbered : lifetime);
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  return SEND (add_notice, notice);
}

static gboolean
set_metadata (WeftSink *sink, WeftMetadata key, const char *value, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  return SEND (set_metadata, key, value);
}

/* The sink hears it once, for all parts. */
static gboolean
set_time_range (WeftSink *sink, guint64 origin, guint64 begin, guint64 end, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  self->stated = (WeftExtent){ origin + self->shift, begin + self->shift, end + self->shift };
  return TRUE;
}

static gboolean
add_pause (WeftSink *sink, guint track, const WeftPause *pause, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;
  WeftPause placed = *pause;
  guint64 begin = pause->begin;
  guint64 end = pause->end;

  if (!CHECK (TRACK, track))
    return FALSE;
  if (!place_span (self, track, &begin, &end))
    return TRUE;
  placed.begin += self->shift;
  placed.end = MAX (pause->begin, pause->end) + self->shift;
  placed = _weft_pause_cut (placed, begin, end);
  return weft_sink_add_pause (self->sink, RENUMBER (TRACK, track), &placed, error);
}

static gboolean
add_span_parts (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanFlags flags,
                const char *name, WeftLifetime *parts, GError **error)
{
  WeftBuilder *self = (WeftBuilder *) sink;
  g_autoptr (WeftLifetime) renumbered = NULL;

  if (!CHECK (TRACK, track) || !_weft_ids_check_lifetime (&self->ids, parts, error))
    return FALSE;
  if (!place_span (self, track, &begin, &end))
    return TRUE;
  if (self->interns)
    renumbered = _weft_lifetime_renumber_stacks (parts, self->stack_ids);
  return weft_sink_add_span_parts (self->sink, RENUMBER (TRACK, track), begin, end, flags, name,
                                   self->interns ? renumbered : parts, error);
}

static gboolean
set_process_times (WeftSink *sink, guint process, guint64 begin, guint64 work_begin,
                   guint64 work_end, guint64 end, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);
  guint64 times[] = { begin, work_begin, work_end, end };

  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    {
      times[i] += self->shift;
      if (self->filter != NULL)
        times[i] = CLAMP (times[i], self->window_begin, self->window_end);
    }
  return CHECK (PROCESS, process) && SEND (set_process_times, RENUMBER (PROCESS, process), times[0],
                                           times[1], times[2], times[3]);
}

static gboolean
set_capability (WeftSink *sink, guint track, int capability, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  return CHECK (TRACK, track) && (!shows (self, track, SHOWS_SAMPLES) ||
                                  SEND (set_capability, RENUMBER (TRACK, track), capability));
}

static gboolean
set_counter_source (WeftSink *sink, guint counter, const char *source, GError **error)
{
  WeftBuilder *self = WEFT_BUILDER (sink);

  return CHECK (COUNTER, counter) && SEND (set_counter_source, RENUMBER (COUNTER, counter), source);
}

static void
sink_init (WeftSinkInterface *iface)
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
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftBuilder, _weft_builder, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
_weft_builder_finalize (GObject *object)
{
  WeftBuilder *self = WEFT_BUILDER (object);

  g_object_unref (self->job);
  g_object_unref (self->sink);
  _weft_event_choice_clear (&self->events);
  _weft_frame_table_clear (&self->frames);
  _weft_stack_table_clear (&self->stacks);
  g_array_unref (self->frame_ids);
  g_array_unref (self->stack_ids);
  g_array_unref (self->scratch);
  g_array_unref (self->processes);
  g_byte_array_unref (self->shown_tracks);
  g_byte_array_unref (self->shown_counters);

  G_OBJECT_CLASS (_weft_builder_parent_class)->finalize (object);
}

static void
_weft_builder_class_init (WeftBuilderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = _weft_builder_finalize;
}

static void
_weft_builder_init (WeftBuilder *self)
{
  _weft_frame_table_init (&self->frames);
  _weft_stack_table_init (&self->stacks);
  self->extent = self->stated = self->seen = WEFT_NO_EXTENT;
  self->frame_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  self->stack_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  self->scratch = g_array_new (FALSE, FALSE, sizeof (guint));
  self->processes = _weft_array_new (sizeof (Process), process_clear);
  self->shown_tracks = g_byte_array_new ();
  self->shown_counters = g_byte_array_new ();
}

WeftBuilder *
_weft_builder_new (WeftJob *job, WeftSink *sink, gboolean has_several_parts)
{
  WeftBuilder *self = g_object_new (_weft_builder_get_type (), NULL);

  self->job = g_object_ref (job);
  self->sink = g_object_ref (sink);
  self->methods = WEFT_SINK_GET_IFACE (sink);
  self->has_several_parts = has_several_parts;
  _weft_event_choice_init (&self->events, sink);
  return self;
}

static void
end_part (WeftBuilder *self)
{
  WeftExtent part = self->stated.begin <= self->stated.end ? self->stated : self->seen;

  self->extent.origin = MIN (self->extent.origin, MIN (part.origin, part.begin));
  if (self->filter != NULL)
    {
      part.begin = MAX (part.begin, self->window_begin);
      part.end = MIN (part.end, self->window_end);
    }
  if (part.begin <= part.end)
    {
      self->extent.begin = MIN (self->extent.begin, part.begin);
      self->extent.end = MAX (self->extent.end, part.end);
    }
  for (guint kind = 0; kind < WEFT_N_ID_KINDS; kind++)
    self->earlier.counts[kind] += self->ids.counts[kind];
}

/* Comes before each importer's calls. */
void
_weft_builder_begin_part (WeftBuilder *self, WeftImporterFlags flags)
{
  WeftFilter *filter = weft_job_get_filter (self->job);

  end_part (self);
  self->ids = (WeftIds){ 0 };
  self->stated = self->seen = WEFT_NO_EXTENT;
  self->shift = self->window_begin = 0;
  self->window_end = G_MAXUINT64;
  self->filter =
      !weft_filter_is_empty (filter) && !(flags & WEFT_IMPORTER_FLAGS_FILTERS) ? filter : NULL;
  self->cpu_filter = _weft_filter_has (filter, WEFT_FILTER_KEY_CPU) ? filter : NULL;
  self->has_filtered |= self->filter != NULL;
  self->interns =
      self->has_several_parts || self->filter != NULL || !(flags & WEFT_IMPORTER_FLAGS_INTERNS);
  g_array_set_size (self->frame_ids, 0);
  g_array_set_size (self->stack_ids, 0);
  g_array_set_size (self->processes, 0);
  g_byte_array_set_size (self->shown_counters, 0);
  _weft_event_choice_begin_part (&self->events, self->has_several_parts ? filter : self->filter);
}

/* Whether the part's times can be placed only once they are all known. */
gboolean
_weft_builder_needs_extent (WeftBuilder *self)
{
  guint64 begin;
  guint64 end;

  return self->extent.begin <= self->extent.end ||
         (self->filter != NULL && weft_filter_get_time_range (self->filter, &begin, &end));
}

/* A part that does not overlap those before it has a clock of its own, and is moved to their start.
 */
void
_weft_builder_foresee_extent (WeftBuilder *self, WeftExtent extent, const char *name)
{
  gboolean follows = self->extent.begin <= self->extent.end;

  if (follows && extent.begin <= extent.end &&
      (extent.end < self->extent.origin || extent.begin > self->extent.end))
    {
      g_autofree char *message = g_strdup_printf (
          _ ("%s is not on the clock of the other inputs, and is shown from their start"), name);
      g_autoptr (WeftNotice) notice =
          weft_notice_new_full ("unaligned", WEFT_SEVERITY_INFO, 0, -1, message, NULL);

      weft_job_add_notice (self->job, notice);
      self->shift = self->extent.origin - extent.origin;
    }
  if (self->filter != NULL)
    _weft_filter_get_window (self->filter, follows ? self->extent.origin : extent.origin,
                             &self->window_begin, &self->window_end);
}

gboolean
_weft_builder_end (WeftBuilder *self, GError **error)
{
  end_part (self);
  if (!_weft_event_choice_end (&self->events, self->job, error))
    return FALSE;
  if (self->has_filtered && !self->has_shown)
    _weft_explain_empty_choice (self->job);
  return self->extent.begin > self->extent.end ||
         SEND (set_time_range, self->extent.origin, self->extent.begin, self->extent.end);
}

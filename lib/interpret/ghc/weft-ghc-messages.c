/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-handovers-private.h"
#include "weft-ghc-messages-private.h"
#include "weft-ghc-open-spans-private.h"

/* A span's parts are what its thread's life has gained between its two ends. The samples of that
 * thread split its running time by function. Its thread is the one that ends it. */

#define MAX_FUNCTIONS 64
/* A sample counts for so many of its thread's spans, from the innermost. */
#define MAX_NESTING 16

typedef struct
{
  const char *name; /* its frame's, which outlives the span */
  guint n_samples;
} Function;

typedef struct
{
  WeftGhcBeginning beginning;
  guint32 thread;
  guint track;
  GList link;             /* among its thread's spans; its data is set while that is followed */
  WeftGhcTimes times;     /* the thread's at the beginning; after that, what they have gained */
  WeftGhcWaitMark *waits; /* at the beginning, or NULL */
  GArray *functions;      /* NULL with no samples */
  guint n_samples;
} Span;

struct _WeftGhcMessages
{
  WeftGhcProgram *program;
  WeftGhcOpenSpans *open_spans;
  WeftGhcHandovers *handovers; /* NULL unless the sink wants the parts */
  WeftGhcLives *lives;         /* the same */
  GHashTable *by_thread;       /* to a queue of spans, the innermost first */
  guint64 end_time;
};

static void
span_free (gpointer data)
{
  g_clear_pointer (&((Span *) data)->functions, g_array_unref);
  g_clear_pointer (&((Span *) data)->waits, _weft_ghc_wait_mark_free);
  g_free (data);
}

WeftGhcMessages *
_weft_ghc_messages_new (WeftGhcProgram *program)
{
  WeftGhcMessages *self = g_new (WeftGhcMessages, 1);

  *self = (WeftGhcMessages){ .program = program,
                             .open_spans = _weft_ghc_open_spans_new (span_free),
                             .by_thread = g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  if (program->timeline->flags & WEFT_SINK_FLAGS_LIFETIMES)
    self->handovers = _weft_ghc_handovers_new (program);
  return self;
}

void
_weft_ghc_messages_free (WeftGhcMessages *self)
{
  g_hash_table_unref (self->by_thread);
  _weft_ghc_open_spans_free (self->open_spans);
  g_free (self);
}

/* Needed for spans to have parts. The log must have been surveyed and aligned. */
void
_weft_ghc_messages_join (WeftGhcMessages *self, WeftGhcLives *lives)
{
  self->lives = lives;
  _weft_ghc_handovers_start (self->handovers);
}

static GQueue *
find_spans (const WeftGhcMessages *self, guint32 thread)
{
  return g_hash_table_size (self->by_thread) > 0
             ? g_hash_table_lookup (self->by_thread, GUINT_TO_POINTER (thread))
             : NULL;
}

static void
follow (WeftGhcMessages *self, Span *span)
{
  guint32 thread = span->thread;
  GQueue *spans = find_spans (self, thread);

  if (spans == NULL)
    {
      spans = g_new0 (GQueue, 1);
      g_hash_table_insert (self->by_thread, GUINT_TO_POINTER (thread), spans);
    }
  span->link.data = span;
  g_queue_push_head_link (spans, &span->link);
  span->times = _weft_ghc_lives_get_times (self->lives, span->beginning.time, thread);
  span->waits = _weft_ghc_lives_mark_waits (self->lives, span->beginning.time, thread);
}

static void
stop_following (WeftGhcMessages *self, Span *span, guint64 time)
{
  guint32 thread = span->thread;
  WeftGhcTimes now = _weft_ghc_lives_get_times (self->lives, time, thread);
  GQueue *spans = find_spans (self, thread);

  for (guint i = 0; i < WEFT_GHC_N_PARTS; i++)
    span->times.parts[i] = now.parts[i] - MIN (now.parts[i], span->times.parts[i]);
  g_queue_unlink (spans, &span->link);
  span->link.data = NULL;
  if (spans->length == 0)
    g_hash_table_remove (self->by_thread, GUINT_TO_POINTER (thread));
}

static void
begin_span (WeftGhcMessages *self, const char *name, const WeftGhcRun *run, guint64 time)
{
  Span *span;

  if (_weft_ghc_open_spans_is_full (self->open_spans))
    return;
  span = g_new (Span, 1);
  *span = (Span){ .beginning = { time, run->thread },
                  .thread = self->lives != NULL ? _weft_ghc_handovers_find_ender (self->handovers,
                                                                                  time, run->thread)
                                                : run->thread,
                  .track = _weft_ghc_program_shows_thread (self->program, run->thread)
                               ? _weft_ghc_program_get_track (self->program, run->cap)
                               : WEFT_UNWANTED };
  _weft_ghc_open_spans_begin (self->open_spans, name, &span->beginning);
  if (self->lives != NULL && span->track != WEFT_UNWANTED)
    follow (self, span);
}

/* A span may begin before its thread does. */
static WeftLifetime *
describe_parts (WeftGhcMessages *self, const Span *span, guint64 time)
{
  const WeftTimeline *timeline = self->program->timeline;
  guint64 begin = CLAMP (span->beginning.time, timeline->window_begin, timeline->window_end);
  guint64 end = CLAMP (time, begin, timeline->window_end);
  WeftLifetime *parts = weft_lifetime_new (
      span->thread, _weft_ghc_names_get_thread (self->program->names, span->thread), begin, end);
  WeftGhcTimes rest = span->times;
  guint64 known = 0;

  for (guint i = 0; span->functions != NULL && i < span->functions->len; i++)
    {
      const Function *function = &g_array_index (span->functions, Function, i);
      guint64 share = span->times.parts[0] / span->n_samples * function->n_samples;

      weft_lifetime_add_part (parts, WEFT_SPAN_KIND_RUNNING, function->name, share);
      rest.parts[0] -= share;
    }
  _weft_ghc_times_describe (&rest, parts);
  for (guint i = 0; i < WEFT_GHC_N_PARTS; i++)
    known += span->times.parts[i];
  if (known < end - begin)
    weft_lifetime_add_part (parts, WEFT_SPAN_KIND_UNKNOWN, NULL, end - begin - known);
  return parts;
}

static void
send_span (WeftGhcMessages *self, const char *name, Span *span, guint64 time, WeftSpanFlags flags)
{
  WeftSpan facts = { .begin = span->beginning.time,
                     .end = time,
                     .kind = WEFT_SPAN_KIND_USER,
                     .flags = flags,
                     .name = name,
                     .detail = "" };
  gboolean is_followed = span->link.data != NULL;
  g_autoptr (WeftLifetime) parts = NULL;

  if (self->lives == NULL)
    {
      _weft_timeline_add_span (self->program->timeline, span->track, facts);
      return;
    }
  if (is_followed)
    stop_following (self, span, time);
  parts = describe_parts (self, span, time);
  if (is_followed)
    _weft_ghc_lives_describe_waits (self->lives, span->thread, span->waits, parts);
  facts.name = _weft_ghc_skip_subscript (name);
  _weft_timeline_add_span_parts (self->program->timeline, span->track, facts, parts);
}

/* For a handover that was not foreseen. What another thread did would be a false answer. */
static void
forget_parts (WeftGhcMessages *self, Span *span, guint32 thread, guint64 time)
{
  if (span->link.data != NULL)
    stop_following (self, span, time);
  span->thread = thread;
  span->times = (WeftGhcTimes){ 0 };
  g_clear_pointer (&span->functions, g_array_unref);
}

static void
end_span (WeftGhcMessages *self, const char *name, guint32 thread, guint64 time)
{
  Span *span = (Span *) _weft_ghc_open_spans_end (self->open_spans, name, thread);

  if (span == NULL)
    return;
  if (span->thread != thread)
    forget_parts (self, span, thread, time);
  send_span (self, name, span, time, WEFT_SPAN_FLAGS_NONE);
  span_free (span);
}

void
_weft_ghc_messages_add (WeftGhcMessages *self, const WeftGhcRun *run, guint64 time,
                        const WeftSlice *stored)
{
  WeftTimeline *timeline = self->program->timeline;
  guint track = _weft_ghc_program_get_track (self->program, run->cap);
  g_autofree char *name = NULL;
  WeftGhcMark mark = _weft_ghc_parse_mark (stored, &name);

  if (!(timeline->flags & WEFT_SINK_FLAGS_SUMS) && _weft_timeline_shows (timeline, track, time))
    {
      g_autofree char *message = _weft_slice_dup_text (stored);

      WEFT_TIMELINE_SEND (timeline, add_log, track, time, message);
    }
  if (mark == WEFT_GHC_MARK_START)
    begin_span (self, name, run, time);
  else if (mark == WEFT_GHC_MARK_STOP)
    end_span (self, name, run->thread, time);
}

void
_weft_ghc_messages_add_marker (WeftGhcMessages *self, guint cap, guint64 time,
                               const WeftSlice *stored)
{
  guint track = _weft_ghc_program_get_track (self->program, cap);
  g_autofree char *name = _weft_slice_dup_text (stored);

  if (_weft_timeline_shows (self->program->timeline, track, time))
    WEFT_TIMELINE_SEND (self->program->timeline, add_instant, track, time, name);
}

/* Whether the thread's samples are of use. */
gboolean
_weft_ghc_messages_is_in_span (const WeftGhcMessages *self, guint32 thread)
{
  return find_spans (self, thread) != NULL;
}

static void
count_sample (Span *span, const char *name)
{
  guint index = 0;

  if (span->functions == NULL)
    span->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  span->n_samples++;
  while (index < span->functions->len &&
         !g_str_equal (g_array_index (span->functions, Function, index).name, name))
    index++;
  if (index < span->functions->len)
    g_array_index (span->functions, Function, index).n_samples++;
  else if (index < MAX_FUNCTIONS)
    g_array_append_vals (span->functions, &(Function){ name, 1 }, 1);
}

/* @leaf must outlive the spans. */
void
_weft_ghc_messages_note_sample (WeftGhcMessages *self, guint32 thread, WeftFrame *leaf)
{
  const GQueue *spans = find_spans (self, thread);
  guint depth = 0;

  for (GList *link = spans != NULL ? spans->head : NULL; link != NULL && depth++ < MAX_NESTING;
       link = link->next)
    count_sample (link->data, weft_frame_get_name (leaf));
}

/* To be called before the thread's life ends. */
void
_weft_ghc_messages_end_thread (WeftGhcMessages *self, guint64 time, guint32 thread)
{
  const GQueue *spans;

  while ((spans = find_spans (self, thread)) != NULL)
    stop_following (self, spans->head->data, time);
}

static void
send_unfinished (gpointer data, const char *name, WeftGhcBeginning *beginning)
{
  WeftGhcMessages *self = data;

  send_span (self, name, (Span *) beginning, self->end_time, WEFT_SPAN_FLAGS_UNFINISHED);
}

void
_weft_ghc_messages_finish (WeftGhcMessages *self, guint64 time)
{
  self->end_time = time;
  _weft_ghc_open_spans_foreach (self->open_spans, send_unfinished, self);
}

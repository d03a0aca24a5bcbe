/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-ghc-open-spans-private.h"
#include "weft-ghc-span-choice-private.h"

/* Whether a span is slow is known only at its end, so the spans are gathered as the log is first
 * read. Inside a span are the samples of the threads that begin and end it, of the threads that
 * these start meanwhile, and of the collections that stop it. Spark threads work for whoever is in
 * a span. */

#define ANY_SPAN G_MAXUINT64

/* It begins with what it is sorted by. */
typedef struct
{
  guint64 time;
  guint32 thread;
  gboolean is_start;
  char *name; /* with its subscript */
} Mark;

typedef struct
{
  guint64 begin;
  guint64 end;
  guint32 starter;
  guint32 ender;
} Span;

typedef struct
{
  guint number;
  guint32 thread;
} Cap;

struct _WeftGhcSpanChoice
{
  WeftGhcProgram *program;
  char **names;
  GPtrArray *caps;
  GStringChunk *texts;
  GArray **marks; /* by the place of their name */
  GArray *spans;  /* the chosen ones, on the timeline's clock, by their beginnings */
  guint n_begun;
  GHashTable *ends; /* by thread: until when it is inside a span, or ANY_SPAN */
  guint64 last_end;
};

static void
survey_message (WeftGhcSpanChoice *self, const WeftEventlogUserMsg *event, guint32 thread)
{
  g_autofree char *name = NULL;
  WeftGhcMark mark = _weft_ghc_parse_mark (&event->message, &name);

  for (guint i = 0; mark != WEFT_GHC_MARK_NONE && self->names[i] != NULL; i++)
    if (g_str_equal (name, self->names[i]) ||
        g_str_equal (_weft_ghc_skip_subscript (name), self->names[i]))
      {
        Mark found = { .time = event->common.any.raw.time,
                       .thread = thread,
                       .is_start = mark == WEFT_GHC_MARK_START,
                       .name = g_string_chunk_insert_const (self->texts, name) };

        g_array_append_val (self->marks[i], found);
        return;
      }
}

/* A WeftEventlogSurvey. Each capability's own events come in order. */
static void
survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header, gpointer data)
{
  WeftGhcSpanChoice *self = data;
  WeftEventlogStorage record;

  for (const WeftRaw *raw = records; raw < records + n_records; raw++)
    {
      Cap *cap;

      if (raw->kind != WEFT_EVENTLOG_KIND_RUN_THREAD && raw->kind != WEFT_EVENTLOG_KIND_USER_MSG)
        continue;
      cap = _weft_ghc_caps_reach (self->caps, raw->context, sizeof (Cap));
      _weft_any_decode (&record.any, &weft_eventlog_schema, raw, header);
      if (raw->kind == WEFT_EVENTLOG_KIND_RUN_THREAD)
        cap->thread = record.run_thread_record.thread;
      else
        survey_message (self, &record.user_msg_record, cap->thread);
    }
}

static void
span_choice_free (gpointer data)
{
  WeftGhcSpanChoice *self = data;

  g_ptr_array_unref (self->caps);
  for (guint i = 0; self->names[i] != NULL; i++)
    g_array_unref (self->marks[i]);
  g_free (self->marks);
  g_strfreev (self->names);
  g_string_chunk_free (self->texts);
  g_array_unref (self->spans);
  g_hash_table_unref (self->ends);
  g_free (self);
}

/* The log owns the result. */
WeftGhcSpanChoice *
_weft_ghc_span_choice_new (WeftGhcProgram *program)
{
  WeftGhcSpanChoice *self = g_new (WeftGhcSpanChoice, 1);
  char **names = g_strdupv (
      (char **) weft_filter_get_values (program->timeline->filter, WEFT_FILTER_KEY_SPAN));

  *self = (WeftGhcSpanChoice){ .program = program,
                               .names = names,
                               .caps = _weft_ghc_caps_new (),
                               .texts = g_string_chunk_new (1 << 12),
                               .marks = g_new (GArray *, g_strv_length (names)),
                               .spans = g_array_new (FALSE, FALSE, sizeof (Span)),
                               .ends = g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  for (guint i = 0; names[i] != NULL; i++)
    self->marks[i] = g_array_new (FALSE, FALSE, sizeof (Mark));
  _weft_ghc_program_add_survey (program, survey, self, span_choice_free);
  return self;
}

static void
add_span (GArray *spans, const WeftGhcBeginning *beginning, guint64 end, guint32 ender)
{
  g_array_append_vals (
      spans,
      &(Span){ .begin = beginning->time, .end = end, .starter = beginning->thread, .ender = ender },
      1);
}

static void
add_unfinished (gpointer spans, const char *name, WeftGhcBeginning *beginning)
{
  add_span (spans, beginning, G_MAXUINT64, beginning->thread);
}

/* A span that never ends lasts to G_MAXUINT64. */
static GArray *
pair_marks (GArray *marks)
{
  g_autoptr (WeftGhcOpenSpans) open = _weft_ghc_open_spans_new (g_free);
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (Span));

  g_array_sort (marks, _weft_compare_u64);
  for (guint i = 0; i < marks->len; i++)
    {
      const Mark *mark = &g_array_index (marks, Mark, i);
      g_autofree WeftGhcBeginning *ended =
          mark->is_start ? NULL : _weft_ghc_open_spans_end (open, mark->name, mark->thread);

      if (ended != NULL)
        add_span (spans, ended, mark->time, mark->thread);
      else if (mark->is_start && !_weft_ghc_open_spans_is_full (open))
        _weft_ghc_open_spans_begin (
            open, mark->name,
            g_memdup2 (&(WeftGhcBeginning){ mark->time, mark->thread }, sizeof (WeftGhcBeginning)));
    }
  _weft_ghc_open_spans_foreach (open, add_unfinished, spans);
  return spans;
}

/* That of the finished spans, as in the report. */
static guint64
find_percentile (const GArray *spans, double percent)
{
  g_autoptr (GArray) durations = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (const Span *span = _weft_array_begin (spans), *end = span + spans->len; span < end; span++)
    if (span->end != G_MAXUINT64)
      g_array_append_vals (durations, &(guint64){ span->end - span->begin }, 1);
  g_array_sort (durations, _weft_compare_u64);
  return _weft_find_percentile (durations, percent);
}

/* @limit is a time, a percentile such as "p99", or NULL. */
static gboolean
find_least_duration (const char *limit, const GArray *spans, guint64 *least, GError **error)
{
  gint64 duration = 0;

  if (limit != NULL && limit[0] == 'p' && g_ascii_isdigit (limit[1]))
    {
      char *rest;
      double percent = g_ascii_strtod (limit + 1, &rest);

      *least = find_percentile (spans, MIN (percent, 100));
      if (*rest == '\0' && percent <= 100)
        return TRUE;
    }
  else if (limit == NULL || (weft_parse_duration (limit, &duration, NULL) && duration >= 0))
    {
      *least = duration;
      return TRUE;
    }
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                       _ ("--slower-than takes a time such as 50ms, or a percentile such as p99"));
  return FALSE;
}

static void
choose (WeftGhcSpanChoice *self, const char *name, const GArray *spans, guint64 least)
{
  const WeftStrand *log = self->program->strand;
  WeftJob *job = self->program->timeline->job;
  guint n_before = self->spans->len;

  for (guint i = 0; i < spans->len; i++)
    {
      Span span = g_array_index (spans, Span, i);

      span.end = MIN (span.end, log->source->facts.last_time);
      if (span.end - span.begin < least)
        continue;
      span.begin = _weft_clock_map (&log->clock, span.begin);
      span.end = _weft_clock_map (&log->clock, span.end);
      g_array_append_val (self->spans, span);
    }
  if (spans->len == 0)
    _weft_job_take_notice (job, "no-such-span", 0,
                           g_strdup_printf (_ ("%s: there is no span called “%s”"),
                                            weft_input_get_name (log->input), name),
                           _ ("weft report lists the spans. A program marks one with traceEventIO "
                              "\"START name\" and \"STOP name\"."));
  else
    _weft_job_take_info (job, "spans-chosen",
                         g_strdup_printf (_ ("%s: the samples are those inside %u of the %u spans "
                                             "called “%s”"),
                                          weft_input_get_name (log->input),
                                          self->spans->len - n_before, spans->len, name),
                         NULL);
}

/* To be called once the log has been surveyed and aligned. */
gboolean
_weft_ghc_span_choice_start (WeftGhcSpanChoice *self, GError **error)
{
  const char *limit = weft_job_get_option (self->program->timeline->job, "slower-than");

  for (guint i = 0; self->names[i] != NULL; i++)
    {
      g_autoptr (GArray) spans = pair_marks (self->marks[i]);
      guint64 least;

      if (!find_least_duration (limit, spans, &least, error))
        return FALSE;
      choose (self, self->names[i], spans, least);
    }
  g_array_sort (self->spans, _weft_compare_u64);
  return TRUE;
}

static guint64
get_end (const WeftGhcSpanChoice *self, guint32 thread)
{
  const guint64 *end = g_hash_table_lookup (self->ends, GUINT_TO_POINTER (thread));

  return end == NULL ? 0 : *end == ANY_SPAN ? self->last_end : *end;
}

static void
set_end (WeftGhcSpanChoice *self, guint32 thread, guint64 end)
{
  g_hash_table_insert (self->ends, GUINT_TO_POINTER (thread), g_memdup2 (&end, sizeof end));
}

static void
extend (WeftGhcSpanChoice *self, guint32 thread, guint64 end)
{
  if (end > get_end (self, thread))
    set_end (self, thread, end);
}

static void
advance (WeftGhcSpanChoice *self, guint64 time)
{
  for (; self->n_begun < self->spans->len; self->n_begun++)
    {
      const Span *span = &g_array_index (self->spans, Span, self->n_begun);

      if (span->begin > time)
        break;
      extend (self, span->starter, span->end);
      extend (self, span->ender, span->end);
      self->last_end = MAX (self->last_end, span->end);
    }
}

/* @creator is NULL for a spark thread. */
void
_weft_ghc_span_choice_create_thread (WeftGhcSpanChoice *self, const WeftGhcRun *creator,
                                     guint64 time, guint32 thread)
{
  advance (self, time);
  if (creator == NULL)
    set_end (self, thread, ANY_SPAN);
  else if (creator->is_running && get_end (self, creator->thread) > time)
    extend (self, thread, get_end (self, creator->thread));
}

void
_weft_ghc_span_choice_end_thread (WeftGhcSpanChoice *self, guint32 thread)
{
  g_hash_table_remove (self->ends, GUINT_TO_POINTER (thread));
}

gboolean
_weft_ghc_span_choice_holds (WeftGhcSpanChoice *self, WeftGhcActivity activity, guint64 time)
{
  advance (self, time);
  if (activity.work == WEFT_GHC_WORK_THREAD)
    return time < get_end (self, activity.thread);
  return (activity.work == WEFT_GHC_WORK_GC || activity.work == WEFT_GHC_WORK_GC_SYNC) &&
         time < self->last_end;
}

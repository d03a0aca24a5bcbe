/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-ghc-main-thread-private.h"

/* No event names the main thread, but it is among the first that the runtime itself creates, while
 * nothing runs on the capability. A threaded runtime creates one before it, which starts a manager
 * of I/O for each capability and one of timers.
 *
 * If the program's main is in C, that thread is just some call into Haskell. So it counts only if
 * it lasts for most of the time in which threads run. */

#define MAX_THREADS 1024
#define LEAST_SHARE 0.5
/* A log whose first event is later than this was not started with its program. */
#define LATEST_START 100000000

typedef struct
{
  guint number;
  gboolean is_running;
} Cap;

typedef struct
{
  gboolean is_runtimes;
  guint64 begin;
  guint64 end;
} Thread;

struct _WeftGhcMainThread
{
  WeftGhcProgram *program;
  GPtrArray *caps;
  Thread threads[MAX_THREADS];
  guint64 last_stop; /* of any thread */
  guint32 found;     /* 0 if the log does not tell */
};

/* A WeftEventlogSurvey. Decoding each of these events in full would slow every log down. */
static void
survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header, gpointer data)
{
  WeftGhcMainThread *self = data;

  for (const WeftRaw *raw = records; raw < records + n_records; raw++)
    {
      WeftCursor payload;
      guint32 thread;
      Cap *cap;

      if (raw->kind != WEFT_EVENTLOG_KIND_CREATE_THREAD &&
          raw->kind != WEFT_EVENTLOG_KIND_RUN_THREAD && raw->kind != WEFT_EVENTLOG_KIND_STOP_THREAD)
        continue;
      cap = _weft_ghc_caps_reach (self->caps, raw->context, sizeof (Cap));
      payload = _weft_eventlog_raw_get_payload (raw);
      thread = _weft_cursor_u32 (&payload);
      if (raw->kind != WEFT_EVENTLOG_KIND_CREATE_THREAD)
        cap->is_running = raw->kind == WEFT_EVENTLOG_KIND_RUN_THREAD;
      else if (thread < MAX_THREADS)
        self->threads[thread] = (Thread){ !cap->is_running, raw->time };
      if (raw->kind != WEFT_EVENTLOG_KIND_STOP_THREAD)
        continue;
      self->last_stop = MAX (self->last_stop, raw->time);
      if (thread < MAX_THREADS && _weft_cursor_u16 (&payload) == WEFT_EVENTLOG_STOP_STATUS_FINISHED)
        self->threads[thread].end = raw->time;
    }
}

static void
main_thread_free (gpointer data)
{
  g_ptr_array_unref (((WeftGhcMainThread *) data)->caps);
  g_free (data);
}

/* The log owns the result. */
WeftGhcMainThread *
_weft_ghc_main_thread_new (WeftGhcProgram *program)
{
  WeftGhcMainThread *self = g_new0 (WeftGhcMainThread, 1);

  self->program = program;
  self->caps = _weft_ghc_caps_new ();
  _weft_ghc_program_add_survey (program, survey, self, main_thread_free);
  return self;
}

/* Returns MAX_THREADS if there is none. */
static guint32
find_next_of_runtime (const WeftGhcMainThread *self, guint32 thread)
{
  while (thread < MAX_THREADS && !self->threads[thread].is_runtimes)
    thread++;
  return MIN (thread, MAX_THREADS);
}

static guint32
find (const WeftGhcMainThread *self)
{
  const WeftEventlogFacts *facts = &self->program->strand->source->facts;
  guint32 first = find_next_of_runtime (self, 1);
  gboolean is_threaded = facts->runtime != NULL
                             ? strstr (facts->runtime, "_thr") != NULL
                             : _weft_ghc_names_is_runtime_thread (self->program->names, first + 1);
  guint32 number = is_threaded ? find_next_of_runtime (self, first + 1) : first;
  const Thread *thread = &self->threads[MIN (number, MAX_THREADS - 1)];

  if (number == MAX_THREADS || number > first + facts->n_caps + 2 ||
      (first != 1 && !_weft_eventlog_facts_is_forked (facts)))
    return 0;
  if (thread->end != 0 && (double) thread->end - (double) thread->begin <
                              LEAST_SHARE * ((double) self->last_stop - (double) thread->begin))
    return 0;
  return number;
}

/* To be called once the log has been surveyed. A filter that asks for the thread by its number
 * leaves it that name. */
void
_weft_ghc_main_thread_name (WeftGhcMainThread *self)
{
  WeftGhcProgram *program = self->program;

  self->found = find (self);
  if (self->found != 0 &&
      !(program->timeline->chooses_threads &&
        _weft_filter_accepts_activity (program->timeline->filter,
                                       _weft_ghc_names_get_thread (program->names, self->found))))
    _weft_ghc_names_set_default_label (program->names, self->found, "main");
}

/* To be called once the filter's time range is known. Returns when the shutdown begins. */
guint64
_weft_ghc_main_thread_send_times (const WeftGhcMainThread *self)
{
  WeftTimeline *timeline = self->program->timeline;
  const WeftStrand *log = self->program->strand;
  const WeftEventlogFacts *facts = &log->source->facts;
  const Thread *thread = &self->threads[self->found];
  const Thread *first = &self->threads[MIN (find_next_of_runtime (self, 1), self->found)];
  guint64 times[] = { facts->first_time > LATEST_START ? facts->first_time : 0, 0, facts->last_time,
                      facts->last_time };
  guint64 shutdown;

  if (self->found != 0)
    {
      times[1] = first->end != 0 && first->end < thread->begin ? first->end : thread->begin;
      times[2] = thread->end != 0 ? thread->end : self->last_stop;
    }
  shutdown = _weft_clock_map (&log->clock, times[2]);
  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    times[i] = CLAMP (_weft_clock_map (&log->clock, times[i]),
                      i > 0 ? times[i - 1] : timeline->window_begin, timeline->window_end);
  if (self->program->is_wanted)
    WEFT_TIMELINE_SEND (timeline, set_process_times, _weft_ghc_program_get_process (self->program),
                        times[0], times[1], times[2], times[3]);
  return shutdown;
}

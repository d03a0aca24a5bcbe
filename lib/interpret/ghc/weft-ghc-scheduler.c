/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-scheduler-private.h"

/* The runtime waits for at least one tick of its timer before it collects an idle program. */
#define LEAST_IDLE_TIME 5000000

struct _WeftGhcScheduler
{
  WeftGhcProgram *program;
  GPtrArray *runs;
  guint n_running;
  guint64 last_stop;
  gboolean is_waking; /* only the runtime's own threads have run since the program was idle */
  WeftText name;
  WeftText detail;
};

WeftGhcScheduler *
_weft_ghc_scheduler_new (WeftGhcProgram *program)
{
  WeftGhcScheduler *self = g_new (WeftGhcScheduler, 1);

  *self = (WeftGhcScheduler){ .program = program,
                              .runs = _weft_ghc_caps_new (),
                              .name.string = g_string_new (NULL),
                              .detail.string = g_string_new (NULL) };
  return self;
}

void
_weft_ghc_scheduler_free (WeftGhcScheduler *self)
{
  g_ptr_array_unref (self->runs);
  g_string_free (self->name.string, TRUE);
  g_string_free (self->detail.string, TRUE);
  g_free (self);
}

static inline WeftGhcRun *
reach_run (WeftGhcScheduler *self, guint cap)
{
  return _weft_ghc_caps_reach (self->runs, cap, sizeof (WeftGhcRun));
}

/* The result stays at its address, and follows the capability. */
const WeftGhcRun *
_weft_ghc_scheduler_get_run (WeftGhcScheduler *self, guint cap)
{
  return reach_run (self, cap);
}

static void
send_run (WeftGhcScheduler *self, const WeftGhcRun *run, guint64 time, const WeftGhcStop *stop)
{
  const char *label = _weft_ghc_names_get_label (self->program->names, run->thread);

  g_string_truncate (self->name.string, 0);
  g_string_truncate (self->detail.string, 0);
  _weft_text_add (&self->name, "thread ");
  _weft_text_add_decimal (&self->name, run->thread);
  if (label != NULL)
    {
      _weft_text_add (&self->detail, self->name.string->str);
      _weft_text_add (&self->detail, stop != NULL ? ": " : "");
    }
  if (stop != NULL)
    _weft_enum_print (&weft_eventlog_stop_status_enum, stop->status, &self->detail);
  _weft_timeline_add_span (
      self->program->timeline, _weft_ghc_program_get_track (self->program, run->cap),
      (WeftSpan){ .begin = run->since,
                  .end = time,
                  .kind = WEFT_SPAN_KIND_RUNNING,
                  .flags = stop != NULL ? WEFT_SPAN_FLAGS_NONE : WEFT_SPAN_FLAGS_UNFINISHED,
                  .name = label != NULL ? label : self->name.string->str,
                  .detail = self->detail.string->str });
}

static void
add_up_run (WeftGhcScheduler *self, WeftGhcRun *run, guint64 time)
{
  const WeftTimeline *timeline = self->program->timeline;
  guint64 begin = MAX (run->since, timeline->window_begin);

  if (run->total == 0)
    run->first_time = begin;
  run->total += CLAMP (time, begin, MAX (begin, timeline->window_end)) - begin;
}

/* With no @stop, the log lacks the run's end. */
static void
end_run (WeftGhcScheduler *self, WeftGhcRun *run, guint64 time, const WeftGhcStop *stop)
{
  if (!run->is_running)
    return;
  run->is_running = FALSE;
  self->n_running--;
  self->last_stop = time;
  if ((self->program->timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY) ||
      !_weft_ghc_program_shows_thread (self->program, run->thread))
    return;
  if (self->program->timeline->flags & WEFT_SINK_FLAGS_SUMS)
    add_up_run (self, run, time);
  else
    send_run (self, run, time, stop);
}

static inline gboolean
has_been_quiet (const WeftGhcScheduler *self, guint64 time)
{
  return self->n_running == 0 && self->last_stop != 0 && time > self->last_stop + LEAST_IDLE_TIME;
}

/* Whether a collection that @cap asks for now is one of an idle program. The runtime begins that by
 * waking the thread of its timers. */
gboolean
_weft_ghc_scheduler_is_idle (WeftGhcScheduler *self, guint cap, guint64 time)
{
  const WeftGhcRun *run = reach_run (self, cap);

  return !run->has_work &&
         (self->is_waking || (has_been_quiet (self, time) && run->call_time == 0));
}

const WeftGhcRun *
_weft_ghc_scheduler_run (WeftGhcScheduler *self, guint cap, guint64 time, guint32 thread)
{
  WeftGhcRun *run = reach_run (self, cap);

  end_run (self, run, time, NULL);
  if (G_UNLIKELY (self->is_waking || has_been_quiet (self, time)))
    self->is_waking = _weft_ghc_names_is_runtime_thread (self->program->names, thread);
  self->n_running++;
  run->is_running = TRUE;
  run->thread = thread;
  run->since = time;
  run->call_time = 0;
  return run;
}

void
_weft_ghc_scheduler_stop (WeftGhcScheduler *self, guint cap, const WeftGhcStop *stop)
{
  WeftGhcRun *run = reach_run (self, cap);
  guint64 time = stop->time;

  if (run->thread == stop->thread)
    end_run (self, run, time, stop);
  run->has_overflowed = stop->status == WEFT_EVENTLOG_STOP_STATUS_HEAP_OVERFLOW;
  run->has_work = stop->status <= WEFT_EVENTLOG_STOP_STATUS_YIELDING;
  if (stop->status == WEFT_EVENTLOG_STOP_STATUS_FOREIGN_CALL)
    {
      run->last_caller = stop->thread;
      run->call_time = time;
    }
}

void
_weft_ghc_scheduler_finish (WeftGhcScheduler *self, guint64 time)
{
  for (guint i = 0; i < self->runs->len; i++)
    {
      WeftGhcRun *run = self->runs->pdata[i];

      if (run == NULL)
        continue;
      end_run (self, run, time, NULL);
      if (run->total > 0)
        _weft_timeline_add_span (self->program->timeline,
                                 _weft_ghc_program_get_track (self->program, run->cap),
                                 (WeftSpan){ .begin = run->first_time,
                                             .end = run->first_time + run->total,
                                             .kind = WEFT_SPAN_KIND_RUNNING,
                                             .name = "threads",
                                             .detail = "" });
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-clock-fit-private.h"
#include "weft-notices-private.h"
#include "weft-pairing-private.h"

/* Finds the program in a perf recording that wrote an eventlog, and the log's place on its clock.
 */

#define MILLISECOND G_GINT64_CONSTANT (1000000)
/* Both files give the wall clock in whole microseconds. */
#define WALL_CLOCK_ERROR 2000
#define LEAST_FIT_ERROR 1000
/* From a thread's fork to its task's first event, for the quickest of a program's threads. */
#define TASK_START_DELAY 50000
#define TASK_START_ERROR 100000
#define MAX_TASK_START_DELAY (20 * MILLISECOND)
/* Later tasks would bring the clocks' drift into the bound. */
#define EARLY_TASKS (200 * MILLISECOND)
/* From the exec to the runtime's start, where little must be linked. */
#define START_UP_TIME MILLISECOND
#define LEAST_AGREEMENT 0.75

typedef struct
{
  WeftJob *job;
  WeftStrand *log;
  const WeftPerfSurvey *perf;
  WeftProgram *program;
} Pair;

/* A forked child logs the monotonic clock as it is. */
static gboolean
shares_clock (const WeftStrand *log, const WeftPerfSurvey *perf)
{
  return perf->is_monotonic && _weft_eventlog_facts_is_forked (&log->source->facts);
}

static gint64
get_duration (const WeftLogSurvey *log)
{
  return log->last_time - log->start;
}

static gint64
get_wall_offset (const WeftStrand *log, const WeftPerfSurvey *perf)
{
  if (shares_clock (log, perf))
    return 0;
  return CLAMP ((gint64) (log->source->facts.wall_origin - perf->wall_origin),
                -WEFT_MAX_SURVEY_TIME, WEFT_MAX_SURVEY_TIME);
}

/* Whether the clocks alone place the log. */
gboolean
_weft_pairing_has_clocks (const WeftStrand *log, const WeftPerfSurvey *perf)
{
  return shares_clock (log, perf) || (perf->has_wall_clock && log->source->facts.has_wall_clock);
}

/* The last time at which the log's program can have begun, given that it has clocks. */
guint64
_weft_pairing_get_latest_start (const WeftStrand *log, const WeftPerfSurvey *perf)
{
  return MAX (get_wall_offset (log, perf) + log->survey->start, 0) + MILLISECOND;
}

static gboolean
is_likelier (const WeftProgram *program, const WeftProgram *other, gboolean has_clocks)
{
  if (has_clocks)
    return program->start_time >= other->start_time;
  return program->n_witnesses != other->n_witnesses ? program->n_witnesses > other->n_witnesses
                                                    : program->n_samples >= other->n_samples;
}

static WeftProgram *
choose_program (WeftRecordings *recordings, const WeftStrand *log, const WeftStrand *strand,
                const WeftPerfSurvey *perf)
{
  gboolean has_clocks = _weft_pairing_has_clocks (log, perf);
  int pid = log->source->facts.pid;
  WeftProgram *best = NULL;
  WeftProgram *too_late = NULL;

  for (guint i = 0; i < perf->programs->len; i++)
    {
      WeftProgram *program = perf->programs->pdata[i];

      if ((pid >= 0 && program->pid != pid) ||
          _weft_recordings_find_log (recordings, strand, program->pid, program->start_time) != NULL)
        continue;
      if (has_clocks && (guint64) program->start_time > _weft_pairing_get_latest_start (log, perf))
        too_late = program;
      else if (best == NULL || is_likelier (program, best, has_clocks && pid >= 0))
        best = program;
    }
  return best != NULL ? best : too_late;
}

/* Takes @reason. */
static gboolean
refuse (const WeftStrand *log, const WeftStrand *perf, char *reason, GError **error)
{
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
               _ ("%s and %s are not from the same run: %s"), weft_input_get_name (perf->input),
               weft_input_get_name (log->input), reason);
  g_free (reason);
  return FALSE;
}

static void
explain (const Pair *self, const char *code, const char *method, gint64 error, const char *advice)
{
  g_autofree char *likely =
      error >= 0 ? g_strdup_printf (_ ("likely error %.0f µs"), (double) error / 1000)
                 : g_strdup (_ ("error unknown"));
  char *message = g_strdup_printf (_ ("%s: joined to process %d %s (clock offset %lldns, %s)"),
                                   weft_input_get_name (self->log->input), self->program->pid,
                                   method, (long long) self->log->clock.offset, likely);

  self->log->pairing.error = error >= 0 ? error : START_UP_TIME;
  if (advice != NULL)
    _weft_job_take_notice (self->job, code, 0, message, advice);
  else
    _weft_job_take_info (self->job, code, message, NULL);
}

/* A task's first event comes after the fork of its thread. Returns G_MININT64 with no such pair. */
static gint64
bound_by_forks (const Pair *self)
{
  gint64 bound = G_MININT64;
  GHashTableIter iter;
  gpointer tid;
  gpointer task;

  for (g_hash_table_iter_init (&iter, self->log->survey->tasks);
       g_hash_table_iter_next (&iter, &tid, &task);)
    {
      const gint64 *fork = g_hash_table_lookup (self->program->forks, tid);
      gint64 created = ((WeftTaskSurvey *) task)->created;

      if (fork != NULL && created - self->log->survey->start < EARLY_TASKS)
        bound = MAX (bound, *fork - created);
    }
  return bound;
}

/* The offsets that let the log lie within the program's life, and the witnesses within the log. */
static WeftStretch
bound_offset (const Pair *self)
{
  const WeftProgram *program = self->program;
  const WeftLogSurvey *log = self->log->survey;
  gint64 drift = get_duration (log) / 1000 + MILLISECOND;
  WeftStretch range = { program->start_time > 0 ? program->start_time - log->start
                                                : self->perf->first_time - log->last_time,
                        program->last_time - log->start };

  if (program->exit_time > 0)
    range.end = MIN (range.end, program->exit_time - log->last_time + drift);
  if (program->witnesses->len > 0)
    range.end =
        MIN (range.end, g_array_index (program->witnesses, WeftWitness, 0).time - log->start);
  if (program->witnesses->len > 0 && log->saw_exit)
    range.begin = MAX (range.begin, program->last_witness_time - log->last_time - drift);
  return range;
}

static char *
place_by_fit (const Pair *self)
{
  const char *advice =
      _ ("Record with perf record -k mono, and let the program exit; or give --clock-offset.");
  gboolean has_clocks = _weft_pairing_has_clocks (self->log, self->perf);
  gint64 by_forks = bound_by_forks (self);
  WeftStretch range = bound_offset (self);
  WeftFit fit = { .error = G_MAXINT64, .agreement = 1 };

  if (range.begin > range.end)
    return g_strdup_printf (_ ("the log lasts %.3f s, which does not fit the life of process %d"),
                            (double) get_duration (self->log->survey) / 1e9, self->program->pid);
  if (by_forks > G_MININT64)
    range = (WeftStretch){ by_forks - TASK_START_ERROR, by_forks + MAX_TASK_START_DELAY };
  else if (has_clocks)
    range = (WeftStretch){ self->log->clock.offset - 10 * MILLISECOND,
                           self->log->clock.offset + 10 * MILLISECOND };
  if (self->program->witnesses->len > 0 && self->log->survey->first_run >= 0)
    fit = _weft_fit_clock (self->log->survey, self->program, range);
  if (fit.agreement < LEAST_AGREEMENT)
    return g_strdup_printf (_ ("at best %.0f%% of the samples agree with the log about when the "
                               "collector ran; --clock-offset joins them all the same"),
                            100 * fit.agreement);

  if (fit.error < TASK_START_ERROR)
    {
      gboolean is_sure = self->log->source->facts.pid >= 0;

      self->log->clock = fit.clock;
      explain (
          self, is_sure ? "clock-fitted" : "clock-guessed",
          is_sure
              ? _ ("by fitting its samples to the log's collections and runs")
              : _ ("on a guess, by fitting its samples to a log that lacks its start-up events"),
          MAX (fit.error, LEAST_FIT_ERROR), is_sure ? NULL : advice);
    }
  else if (has_clocks)
    {
      explain (self, "clock-wall", _ ("by the wall clock"),
               WALL_CLOCK_ERROR + get_duration (self->log->survey) / 10000, advice);
    }
  else if (by_forks > G_MININT64)
    {
      self->log->clock.offset = by_forks + TASK_START_DELAY;
      explain (self, "clock-forks", _ ("by when its threads began, too roughly for short runs"),
               TASK_START_ERROR, advice);
    }
  else
    {
      self->log->clock.offset =
          self->program->start_time > 0 ? MIN (range.begin + START_UP_TIME, range.end) : range.end;
      explain (self, "clock-guessed", _ ("on a guess, so samples may have the wrong threads"), -1,
               advice);
    }
  return NULL;
}

static void
place_as_given (const Pair *self)
{
  gint64 offset = self->log->clock.offset;

  explain (self, "clock-given", _ ("as --clock-offset says"), -1, NULL);
  if (offset + self->log->survey->start > self->program->last_time ||
      offset + self->log->survey->last_time < self->perf->first_time)
    _weft_job_take_notice (self->job, "no-overlap", 0,
                           g_strdup_printf (_ ("%s: at that offset the log lies outside the "
                                               "recording, which runs from %.6fs to %.6fs"),
                                            weft_input_get_name (self->log->input),
                                            (double) self->perf->first_time / 1e9,
                                            (double) self->program->last_time / 1e9),
                           _ ("Give perf's time at the moment when the program started."));
}

/* Returns why the two cannot belong together, or NULL. */
static char *
place (const Pair *self)
{
  const WeftProgram *program = self->program;
  gint64 offset = get_wall_offset (self->log, self->perf);
  gint64 start = offset + self->log->survey->start;
  gint64 apart = MAX (MAX (program->start_time - start,
                           self->perf->first_time - offset - self->log->survey->last_time),
                      program->exit_time > 0 ? start - program->exit_time
                                             : start - program->last_time - 1000 * MILLISECOND);

  if (!_weft_pairing_has_clocks (self->log, self->perf))
    return place_by_fit (self);
  if (apart > MILLISECOND)
    return g_strdup_printf (_ ("by the wall clock, the log and process %d are %.3f s apart"),
                            program->pid, (double) apart / 1e9);
  self->log->clock.offset = offset;
  if (self->perf->clock_drifts)
    return place_by_fit (self);
  if (shares_clock (self->log, self->perf))
    explain (self, "clock-shared", _ ("by the monotonic clock"), 0, NULL);
  else
    explain (self, "clock-wall", _ ("by the wall clock"), WALL_CLOCK_ERROR, NULL);
  return NULL;
}

/* Sets the log's pairing, and its clock to lead to that of @strand. @given is --clock-offset. */
gboolean
_weft_pairing_find (WeftRecordings *recordings, WeftStrand *log, const WeftStrand *strand,
                    const WeftPerfSurvey *perf, const gint64 *given, GError **error)
{
  Pair self = { recordings->job, log, perf, choose_program (recordings, log, strand, perf) };
  int pid = log->source->facts.pid;
  char *reason = NULL;

  if (perf->first_time == 0)
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                   _ ("%s has no times, so it cannot be joined; record with perf record -T"),
                   weft_input_get_name (strand->input));
      return FALSE;
    }
  if (self.program == NULL)
    return refuse (
        log, strand,
        pid >= 0
            ? g_strdup_printf (_ ("the log is of process %d, which the recording lacks or another "
                                  "log has taken (a container numbers processes in its own way)"),
                               pid)
            : g_strdup (_ ("the recording has no process for the log")),
        error);

  log->clock =
      (WeftClock){ given != NULL ? CLAMP (*given, -WEFT_MAX_SURVEY_TIME, WEFT_MAX_SURVEY_TIME)
                                 : 0 };
  if (given != NULL)
    place_as_given (&self);
  else
    reason = place (&self);
  if (reason != NULL)
    return refuse (log, strand, reason, error);

  log->pairing = (WeftPairing){ strand,
                                self.program->pid,
                                self.program->start_time,
                                given != NULL ? WALL_CLOCK_ERROR : log->pairing.error,
                                _weft_guess_caps (log->survey, self.program, log->clock),
                                g_strdup (self.program->name) };
  return TRUE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-arrays-private.h"
#include "weft-clock-fit-private.h"

/* Finds the clock at which samples and eventlog agree best: a sample in the collector lies inside a
 * collection, and one in Haskell code does not lie where its capability runs no thread.
 *
 * Each pair of a sample and a stretch votes for, or against, the range of offsets that would put
 * the one in the other. The votes are added up over a grid, which is then made finer. */

#define ANY_CAP G_MAXUINT16
#define FINEST_STEP 250
#define MAX_STEPS (1 << 20)
#define MAX_VOTES 3e7
/* Offsets that lose by no more votes than this count towards the error. */
#define TOLERANCE 3

#define FIRST_WINDOW 500000000
#define LEAST_WITNESSES 500
/* NTP slews the monotonic clock against perf's own by no more than this. */
#define MAX_RATE 500e-6
#define LEAST_RADIUS 50000
#define LEAST_TO_JUDGE 20
#define MAX_MISSES_OF_OWN_CAP 0.1

typedef struct
{
  const WeftLogSurvey *log;
  WeftWitness *witnesses;
  guint n_witnesses;
  WeftClock clock;
} Fit;

/* The offset that the votes around one time give. */
typedef struct
{
  gint64 time; /* on the log's clock */
  gint64 offset;
  gint64 error;
} Fix;

static gint64
to_log_time (const WeftClock *clock, gint64 time)
{
  gint64 since_origin = time - clock->offset;

  return since_origin - (gint64) ((double) since_origin * clock->rate / (1 + clock->rate));
}

static const GArray *
get_stretches (const WeftLogSurvey *log, const WeftWitness *witness)
{
  if (witness->is_collector)
    return log->collections;
  return witness->cap < log->caps->len ? g_array_index (log->caps, WeftCapSurvey, witness->cap).gaps
                                       : log->idle;
}

/* The index of the first stretch that does not end before @time. */
static guint
find_stretch (const GArray *stretches, gint64 time)
{
  guint low = 0;

  for (guint high = stretches->len; low < high;)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (stretches, WeftStretch, middle).end < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static gboolean
is_inside (const GArray *stretches, gint64 time)
{
  guint index = find_stretch (stretches, time);

  return index < stretches->len && g_array_index (stretches, WeftStretch, index).begin <= time;
}

/* Fills @scores with the votes for each correction from range.begin on, in steps of @step. */
static void
count_votes (const Fit *self, guint from, guint to, WeftStretch range, gint64 step, int *scores,
             gint64 n_steps)
{
  double share = MIN (1, (double) (range.end - range.begin) /
                             (double) (self->log->last_time - self->log->start + 1));
  guint stride = 1 + (guint) ((to - from) * share * self->log->n_stretches / MAX_VOTES);

  for (const WeftWitness *witness = self->witnesses + from; witness < self->witnesses + to;
       witness += MIN (stride, self->witnesses + to - witness))
    {
      const GArray *stretches = get_stretches (self->log, witness);
      gint64 time = to_log_time (&self->clock, witness->time) - range.begin;
      int vote = witness->is_collector ? 1 : -1;

      for (guint i = find_stretch (stretches, time - (range.end - range.begin));
           i < stretches->len && g_array_index (stretches, WeftStretch, i).begin <= time; i++)
        {
          WeftStretch stretch = g_array_index (stretches, WeftStretch, i);

          scores[MIN ((MAX (time - stretch.end, 0) + step - 1) / step, n_steps)] += vote;
          scores[MIN ((time - stretch.begin) / step + 1, n_steps)] -= vote;
        }
    }
  for (gint64 i = 1; i < n_steps; i++)
    scores[i] += scores[i - 1];
}

/* The best correction in @range to the present clock, by the witnesses from @from up to @to. */
static Fix
find_fix (const Fit *self, guint from, guint to, WeftStretch range)
{
  gint64 step = MAX (FINEST_STEP, (range.end - range.begin) / MAX_STEPS + 1);
  gint64 n_steps = (range.end - range.begin) / step + 1;
  g_autofree int *scores = g_new0 (int, n_steps + 1);
  WeftStretch best = { 0, 0 };
  WeftStretch near;
  gint64 correction;
  gint64 time;

  count_votes (self, from, to, range, step, scores, n_steps);
  for (gint64 begin = 0, end; begin < n_steps; begin = end + 1)
    {
      for (end = begin; end + 1 < n_steps && scores[end + 1] == scores[begin];)
        end++;
      if (scores[begin] > scores[best.begin] ||
          (scores[begin] == scores[best.begin] && end - begin > best.end - best.begin))
        best = (WeftStretch){ begin, end };
    }
  for (near = best; near.begin > 0 && scores[near.begin - 1] >= scores[best.begin] - TOLERANCE;)
    near.begin--;
  while (near.end + 1 < n_steps && scores[near.end + 1] >= scores[best.begin] - TOLERANCE)
    near.end++;

  correction = range.begin + (best.begin + best.end) * step / 2;
  if (step > FINEST_STEP && near.end - near.begin < n_steps / 16)
    return find_fix (self, from, to,
                     (WeftStretch){ range.begin + (near.begin - 2) * step,
                                    range.begin + (near.end + 2) * step });
  time = to_log_time (&self->clock, self->witnesses[(from + to) / 2].time) - correction;
  return (Fix){ time, self->clock.offset + (gint64) (self->clock.rate * (double) time) + correction,
                (near.end - near.begin + 1) * step / 2 };
}

/* Runs the clock through both fixes, if they are far enough apart to show that it drifts. */
static void
set_line (Fit *self, Fix early, Fix late)
{
  gboolean drifts =
      late.time > early.time && ABS (late.offset - early.offset) > early.error + late.error;
  double rate =
      drifts ? CLAMP ((double) (late.offset - early.offset) / (double) (late.time - early.time),
                      -MAX_RATE, MAX_RATE)
             : 0;
  Fix anchor = early.error <= late.error ? early : late;

  self->clock = (WeftClock){ anchor.offset - (gint64) (rate * (double) anchor.time), rate };
}

/* The end of the witnesses within @duration of the first, but not of too few after @from. */
static guint
end_window (const Fit *self, guint from, gint64 duration)
{
  guint to = (guint) MIN (self->n_witnesses, from + LEAST_WITNESSES * self->log->stride);

  while (to < self->n_witnesses && self->witnesses[to].time - self->witnesses[0].time < duration)
    to++;
  return to;
}

/* Gives each kernel thread the capability whose runs hold its samples. The log's word is preferred,
 * and a thread that wanders gets none. Returns the best capability for each, plus one. */
static GHashTable *
assign_caps (Fit *self, guint to)
{
  g_autoptr (GHashTable) tallies = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GHashTable *caps = g_hash_table_new (NULL, NULL);
  guint n_caps = MIN (self->log->caps->len, 256);

  for (const WeftWitness *witness = self->witnesses; witness < self->witnesses + to; witness++)
    {
      guint *misses = g_hash_table_lookup (tallies, GINT_TO_POINTER (witness->tid));
      gint64 time = to_log_time (&self->clock, witness->time);

      if (witness->is_collector)
        continue;
      if (misses == NULL)
        {
          misses = g_new0 (guint, n_caps + 1);
          g_hash_table_insert (tallies, GINT_TO_POINTER (witness->tid), misses);
        }
      misses[n_caps]++;
      for (guint cap = 0; cap < n_caps; cap++)
        misses[cap] += is_inside (g_array_index (self->log->caps, WeftCapSurvey, cap).gaps, time);
    }
  for (WeftWitness *witness = self->witnesses; witness < self->witnesses + self->n_witnesses;
       witness++)
    {
      const guint *misses = g_hash_table_lookup (tallies, GINT_TO_POINTER (witness->tid));
      const WeftTaskSurvey *task =
          g_hash_table_lookup (self->log->tasks, GINT_TO_POINTER (witness->tid));
      guint best = 0;

      witness->cap = ANY_CAP;
      if (misses == NULL || n_caps == 0)
        continue;
      for (guint cap = 1; cap < n_caps; cap++)
        best = misses[cap] < misses[best] ? cap : best;
      g_hash_table_insert (caps, GINT_TO_POINTER (witness->tid), GUINT_TO_POINTER (best + 1));
      if (task != NULL && task->cap < n_caps &&
          misses[task->cap] <= misses[n_caps] * MAX_MISSES_OF_OWN_CAP)
        witness->cap = task->cap;
      else if (task == NULL && misses[best] <= misses[n_caps] * MAX_MISSES_OF_OWN_CAP)
        witness->cap = best;
    }
  return caps;
}

static double
measure_agreement (const Fit *self)
{
  guint counts[2] = { 0 };
  guint misses[2] = { 0 };
  gint64 reach = self->log->last_time;
  double agreement = 1;

  for (guint cap = 0; cap < self->log->caps->len; cap++)
    reach = MIN (reach, (gint64) _weft_log_survey_get_reach (self->log, cap));
  for (const WeftWitness *witness = self->witnesses; witness < self->witnesses + self->n_witnesses;
       witness++)
    {
      const GArray *stretches = witness->is_collector ? self->log->collections : self->log->idle;
      gint64 time = to_log_time (&self->clock, witness->time);

      if (stretches->len == 0 || time < 0 || time > reach ||
          !_weft_log_survey_keeps (self->log, (WeftStretch){ time, time }))
        continue;
      counts[witness->is_collector]++;
      misses[witness->is_collector] += is_inside (stretches, time) != witness->is_collector;
    }
  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    if (counts[i] >= LEAST_TO_JUDGE)
      agreement = MIN (agreement, 1 - (double) misses[i] / counts[i]);
  return agreement;
}

static WeftStretch
around (gint64 radius)
{
  return (WeftStretch){ -radius, radius };
}

static Fit
begin_fit (const WeftLogSurvey *log, WeftProgram *program, WeftClock clock)
{
  Fit self = { log, _weft_array_begin (program->witnesses), program->witnesses->len, clock };

  for (guint i = 0; i < self.n_witnesses; i++)
    self.witnesses[i].cap = ANY_CAP;
  return self;
}

/* For each tid, the capability plus one. */
GHashTable *
_weft_guess_caps (const WeftLogSurvey *log, WeftProgram *program, WeftClock clock)
{
  Fit self = begin_fit (log, program, clock);

  return assign_caps (&self, self.n_witnesses);
}

/* The program must have witnesses. The first fix is sought among @offsets. Each later one covers as
 * much time again, and is sought near the line that the earlier ones give. */
WeftFit
_weft_fit_clock (const WeftLogSurvey *log, WeftProgram *program, WeftStretch offsets)
{
  Fit self = begin_fit (log, program, (WeftClock){ offsets.begin });
  guint to = end_window (&self, 0, FIRST_WINDOW);
  guint middle = self.n_witnesses / 2;
  Fix first = find_fix (&self, 0, to, (WeftStretch){ 0, offsets.end - offsets.begin });
  Fix last = first;

  self.clock.offset = first.offset;
  for (guint from = to; from < self.n_witnesses; from = to)
    {
      gint64 so_far = self.witnesses[from].time - self.witnesses[0].time;
      double distance;

      to = end_window (&self, from, 2 * so_far);
      distance = fabs ((double) to_log_time (&self.clock, self.witnesses[(from + to) / 2].time) -
                       (double) last.time);
      last = find_fix (&self, from, to,
                       around (LEAST_RADIUS + last.error + (gint64) (distance * MAX_RATE)));
      set_line (&self, first, last);
    }

  g_hash_table_unref (assign_caps (&self, self.n_witnesses));
  for (guint round = 0; round < 2 && middle > 0; round++)
    {
      gint64 radius = LEAST_RADIUS + 2 * MIN (first.error, last.error);

      first = find_fix (&self, 0, middle, around (radius));
      last = find_fix (&self, middle, self.n_witnesses, around (radius));
      set_line (&self, first, last);
    }
  return (WeftFit){ self.clock,
                    self.clock.rate != 0 ? MAX (first.error, last.error)
                                         : MIN (first.error, last.error),
                    measure_agreement (&self) };
}

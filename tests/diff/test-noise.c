/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <math.h>

#include "runs.h"

/* The intervals against printed tables, and the rates of false and true findings in a seeded
 * simulation. "-m thorough" runs many more trials, and prints the figures of docs/performance.md.
 */

#define N_RUNS 5
#define N_FUNCTIONS 40
#define PLANTED_SHARE 0.2
#define MILLISECOND 1000000

typedef struct
{
  const char *name;
  double n_samples;      /* in a run */
  double machine_noise;  /* the deviation of a factor that a run's functions share */
  double function_noise; /* that of each function's own factor, at the most */
  double stall_chance;   /* that a run takes half as long again */
  guint rate_factor;     /* by which the second side samples more often */
} Scenario;

static const Scenario scenarios[] = {
  { .name = "quiet", .n_samples = 1000, .rate_factor = 1 },
  { .name = "few-samples", .n_samples = 200, .machine_noise = 0.03, .rate_factor = 1 },
  { .name = "busy",
    .n_samples = 4000,
    .machine_noise = 0.08,
    .function_noise = 0.1,
    .stall_chance = 0.03,
    .rate_factor = 1 },
  { .name = "other-rate", .n_samples = 400, .function_noise = 0.05, .rate_factor = 10 },
};

static WeftFrame *frames[N_FUNCTIONS];

static double
draw_normal (GRand *rand)
{
  return sqrt (-2 * log (1 - g_rand_double (rand))) * cos (2 * G_PI * g_rand_double (rand));
}

static guint
draw_poisson (GRand *rand, double mean)
{
  guint count = 0;

  if (mean > 50)
    return (guint) round (mean + sqrt (mean) * draw_normal (rand));
  while ((mean += log (1 - g_rand_double (rand))) > 0)
    count++;
  return count;
}

/* The first function is the planted one. The others follow Zipf's law. */
static double
get_share (guint function)
{
  double sum = 0;

  for (guint i = 1; i < N_FUNCTIONS; i++)
    sum += 1.0 / i;
  return function == 0 ? PLANTED_SHARE : (1 - PLANTED_SHARE) / sum / function;
}

static WeftSelection *
simulate (GRand *rand, const Scenario *scenario, guint rate, double planted_factor)
{
  Run run = run_begin (MILLISECOND / rate);
  double machine = exp (scenario->machine_noise * draw_normal (rand)) *
                   (g_rand_double (rand) < scenario->stall_chance ? 1.5 : 1);

  for (guint i = 0; i < N_FUNCTIONS; i++)
    {
      double own = exp (scenario->function_noise * (4 - i % 4) / 4 * draw_normal (rand));

      run_add (&run, frames[i],
               draw_poisson (rand, scenario->n_samples * rate * get_share (i) * machine * own *
                                       (i == 0 ? planted_factor : 1)));
    }
  return run_end (&run);
}

static WeftDiff *
take_runs (WeftSelection **runs, guint n_before, guint n_after)
{
  WeftDiff *diff = weft_diff_new (runs, n_before, runs + n_before, n_after);

  for (guint i = 0; i < n_before + n_after; i++)
    g_object_unref (runs[i]);
  return diff;
}

static WeftDiff *
run_trial (GRand *rand, const Scenario *scenario, double planted_factor)
{
  WeftSelection *runs[2 * N_RUNS];

  for (guint i = 0; i < N_RUNS; i++)
    {
      runs[i] = simulate (rand, scenario, 1, 1);
      runs[N_RUNS + i] = simulate (rand, scenario, scenario->rate_factor, planted_factor);
    }
  return take_runs (runs, N_RUNS, N_RUNS);
}

static WeftChange *
dup_first (WeftDiff *diff, WeftDiffFigure figure)
{
  g_autoptr (GListModel) changes = weft_diff_list_changes (diff, figure);

  return g_list_model_get_item (changes, 0);
}

static guint
count_findings (WeftDiff *diff)
{
  g_autoptr (GListModel) changes = weft_diff_list_changes (diff, WEFT_DIFF_FIGURE_FUNCTION_SELF);
  guint count = 0;

  for (guint i = 0; i < g_list_model_get_n_items (changes); i++)
    {
      g_autoptr (WeftChange) change = g_list_model_get_item (changes, i);

      count += weft_change_is_significant (change);
    }
  return count;
}

static void
test_simulation (gconstpointer scenario)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (20);
  guint n_trials = g_test_thorough () ? 2000 : 100;
  guint n_alarms = 0;
  guint n_first = 0;
  guint n_found = 0;

  for (guint trial = 0; trial < n_trials; trial++)
    {
      g_autoptr (WeftDiff) equal = run_trial (rand, scenario, 1);
      g_autoptr (WeftDiff) planted = run_trial (rand, scenario, 2);
      g_autoptr (WeftChange) total = dup_first (equal, WEFT_DIFF_FIGURE_TOTAL);
      g_autoptr (WeftChange) first = dup_first (planted, WEFT_DIFF_FIGURE_FUNCTION_SELF);
      gboolean is_first = g_str_equal (weft_change_get_name (first), "f0");

      /* No gate is stricter than one at 0%. */
      n_alarms += weft_change_exceeds (total, 0) || count_findings (equal) > 0;
      n_first += is_first;
      n_found += is_first && weft_change_is_significant (first);
    }
  g_test_message (
      "of %u trials: %u false alarms; planted function first in %u, and significant in %u",
      n_trials, n_alarms, n_first, n_found);
  /* Chance may add a little to a short series. */
  g_assert_cmpfloat (n_alarms, <=, (g_test_thorough () ? 0.05 : 0.08) * n_trials);
  g_assert_cmpfloat (n_first, >=, 0.95 * n_trials);
  g_assert_cmpfloat (n_found, >=, 0.8 * n_trials);
}

/* Each run has two functions, with the next two counts. */
static WeftDiff *
compare_counts (const guint *counts, guint n_before, guint n_after)
{
  WeftSelection *runs[2 * N_RUNS];

  for (guint i = 0; i < n_before + n_after; i++)
    {
      Run run = run_begin (1);

      run_add (&run, frames[0], *counts++);
      run_add (&run, frames[1], *counts++);
      runs[i] = run_end (&run);
    }
  return take_runs (runs, n_before, n_after);
}

static void
check_margin (const guint *counts, guint n_before, guint n_after, double expected)
{
  g_autoptr (WeftDiff) diff = compare_counts (counts, n_before, n_after);
  g_autoptr (WeftChange) total = dup_first (diff, WEFT_DIFF_FIGURE_TOTAL);

  g_assert_cmpfloat_with_epsilon (weft_change_get_margin (total), expected, expected / 2000);
}

/* The factors are the 97.5% points of the normal distribution, and of Student's for 4, 2 and 3
 * degrees of freedom. */
static void
test_margins (void)
{
  check_margin ((guint[]){ 5000, 0, 5000, 0 }, 1, 1, 1.960 * 100);
  check_margin ((guint[]){ 4000, 0, 5000, 0, 6000, 0, 4000, 0, 5000, 0, 6000, 0 }, 3, 3,
                2.776 * 1000 * sqrt (2.0 / 3));
  check_margin ((guint[]){ 5000, 0, 4000, 0, 5000, 0, 6000, 0 }, 1, 3,
                4.303 * 1000 * sqrt (4.0 / 3));
  check_margin ((guint[]){ 4000, 0, 4000, 0, 6000, 0, 6000, 0, 5000, 0 }, 4, 1,
                3.182 * 1000 * sqrt (4.0 / 3 * 5 / 4));
  /* Runs that agree exactly still have the noise of sampling. */
  check_margin ((guint[]){ 5000, 0, 5000, 0, 5000, 0, 5000, 0 }, 2, 2, 1.960 * sqrt (5000));
}

static void
test_gate (void)
{
  g_autoptr (WeftDiff) diff = compare_counts ((guint[]){ 8000, 2000, 8000, 4000 }, 1, 1);
  g_autoptr (WeftChange) total = dup_first (diff, WEFT_DIFF_FIGURE_TOTAL);

  g_assert_true (weft_change_exceeds (total, 0.15));
  g_assert_false (weft_change_exceeds (total, 0.19));
  g_assert_cmpuint (count_findings (diff), ==, 1);
}

static void
test_moved_alike (void)
{
  g_autoptr (WeftDiff) alike = compare_counts ((guint[]){ 8000, 2000, 10400, 2600 }, 1, 1);
  g_autoptr (WeftDiff) unlike = compare_counts ((guint[]){ 8000, 2000, 10400, 4000 }, 1, 1);
  g_autoptr (WeftDiff) alone = compare_counts ((guint[]){ 8000, 0, 10400, 0 }, 1, 1);
  g_autoptr (WeftChange) total = dup_first (alike, WEFT_DIFF_FIGURE_TOTAL);

  g_assert_true (weft_diff_get_flags (alike) & WEFT_DIFF_FLAGS_MOVED_ALIKE);
  g_assert_true (weft_change_is_significant (total));
  g_assert_cmpuint (count_findings (alike), ==, 0);
  g_assert_cmpuint (count_findings (unlike), ==, 2);
  g_assert_cmpuint (count_findings (alone), ==, 1);
}

/* A thread that is blocked once. */
static WeftSelection *
make_wait (guint64 milliseconds)
{
  guint64 time = milliseconds * MILLISECOND;
  Run run = run_begin (time);
  WeftSink *sink = WEFT_SINK (run.profile);

  g_assert_true (weft_sink_set_event_kind (sink, 0, WEFT_EVENT_KIND_OFF_CPU, NULL));
  g_assert_true (weft_sink_add_span (sink, 0, 0, time, WEFT_SPAN_KIND_BLOCKED, 0, "", "", NULL));
  run_add (&run, frames[0], 1);
  return run_end (&run);
}

/* A wait is measured whole, so its one sample is no matter of chance. */
static void
test_waits (void)
{
  const WeftDiffFigure figures[] = { WEFT_DIFF_FIGURE_FUNCTION_TOTAL,
                                     WEFT_DIFF_FIGURE_THREAD_WAITING };
  g_autoptr (WeftDiff) doubled =
      take_runs ((WeftSelection *[]){ make_wait (500), make_wait (1000) }, 1, 1);
  g_autoptr (WeftDiff) near =
      take_runs ((WeftSelection *[]){ make_wait (500), make_wait (510) }, 1, 1);

  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      g_autoptr (WeftChange) large = dup_first (doubled, figures[i]);
      g_autoptr (WeftChange) small = dup_first (near, figures[i]);

      g_assert_cmpfloat (weft_change_get_delta (large), ==, 500 * MILLISECOND);
      g_assert_true (weft_change_is_significant (large));
      g_assert_false (weft_change_is_significant (small));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < N_FUNCTIONS; i++)
    {
      g_autofree char *name = g_strdup_printf ("f%u", i);

      frames[i] = weft_frame_new (WEFT_FRAME_KIND_USER, name, "/bin/demo", NULL, NULL, 0);
    }
  g_test_add_func ("/noise/margins", test_margins);
  g_test_add_func ("/noise/gate", test_gate);
  g_test_add_func ("/noise/waits", test_waits);
  g_test_add_func ("/noise/moved-alike", test_moved_alike);
  for (guint i = 0; i < G_N_ELEMENTS (scenarios); i++)
    {
      g_autofree char *path = g_strconcat ("/noise/simulation/", scenarios[i].name, NULL);

      g_test_add_data_func (path, &scenarios[i], test_simulation);
    }
  return g_test_run ();
}

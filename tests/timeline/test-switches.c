/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "perf-builder.h"
#include "transcript.h"

#define IN 0
#define BLOCKS 0x2000
#define IS_PREEMPTED 0x6000

static PerfBuilder
begin (void)
{
  return (PerfBuilder){ .n_events = 1,
                        .events = { { "cpu-clock", PERF_TYPE_SOFTWARE, .period = 1,
                                      .sample_type =
                                          PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
                                      .flags = FLAG_SAMPLE_ID_ALL | FLAG_CONTEXT_SWITCH } },
                        .data = g_byte_array_new () };
}

static void
add_switch (PerfBuilder *builder, int time, int tid, int cpu, guint16 misc)
{
  perf_add (builder, 14, misc, "4:%d 4:%d 8:%d 4:%d 4:0", tid, tid, time, cpu);
}

static char *
finish (PerfBuilder *builder, guint64 from, guint64 to)
{
  g_autoptr (GBytes) bytes = perf_finish (builder);
  g_autoptr (WeftJob) job = job_for_bytes (bytes, NULL);

  weft_filter_set_time_range (weft_job_get_filter (job), from, to);
  return transcribe (job);
}

static void
add_turns (PerfBuilder *builder)
{
  add_switch (builder, 100, 7, 1, IN);
  add_switch (builder, 110, 7, 1, IS_PREEMPTED);
  add_switch (builder, 130, 7, 0, IN);
  add_switch (builder, 160, 7, 0, BLOCKS);
  add_switch (builder, 200, 0, 0, IN);
}

static void
test_states (void)
{
  PerfBuilder builder = begin ();
  g_autofree char *text = NULL;

  add_turns (&builder);
  text = finish (&builder, 0, G_MAXUINT64);
  assert_contains (
      text, "span 0 100-110 running ()\nprocess 1 -1 Processors\ntrack 1 1 1 CPU 1\nspan 1 100-110 "
            "tid 7 (tid 7)\nspan 0 110-130 preempted ()\nspan 0 130-160 running ()\ntrack 2 1 0 "
            "CPU 0\nspan 2 130-160 tid 7 (tid 7)\nspan 0 160-200 blocked () open\nrange 100-200 "
            "from 100\n");
}

static void
test_time_range_cuts_spans (void)
{
  PerfBuilder builder = begin ();
  g_autofree char *text = NULL;

  add_turns (&builder);
  text = finish (&builder, 15, 25);
  assert_contains (text, "track 0 0 7 :7\nspan 0 115-125 preempted ()\nrange 115-125 from 100\n");
}

static void
test_lost_return (void)
{
  PerfBuilder builder = begin ();
  g_autofree char *text = NULL;

  add_switch (&builder, 100, 7, 0, BLOCKS);
  add_switch (&builder, 150, 7, 0, BLOCKS);
  add_switch (&builder, 170, 7, 0, IN);
  text = finish (&builder, 0, G_MAXUINT64);
  assert_contains (text, "track 0 0 7 :7\nspan 0 100-150 unknown ()\nspan 0 150-170 blocked ()\n");
  assert_contains (text, "notice missing-switches 1\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/switches/states", test_states);
  g_test_add_func ("/switches/time-range-cuts-spans", test_time_range_cuts_spans);
  g_test_add_func ("/switches/lost-return", test_lost_return);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* One story, as each way of recording tells it. Thread 7 runs from 1 ms to 2 ms, and sleeps in the
 * code at 0x10. Thread 8 wakes it at 7 ms, from 0x20. It runs again from 9 ms to 10 ms. */

#include "perf-builder.h"

#define MS G_GUINT64_CONSTANT (1000000)
#define FLAG_FREQ (1 << 10)
#define FIELDS (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN)
#define IN_HARD_INTERRUPT 0x08

typedef enum
{
  SWITCH_RECORDS = 1 << 0,
  SCHED_SWITCH = 1 << 1,
  SWITCH_SAMPLES = 1 << 2, /* of the software event */
  WAKE_UPS = 1 << 3,
  WHOLE_SYSTEM = 1 << 4,
  WAKES_IN_INTERRUPT = 1 << 5,
  AT_A_RATE = 1 << 6,
} Way;

/* The ids of the events, and of the tracepoints. */
enum
{
  CLOCK = 1,
  SWITCH,
  WAKING,
};

/* The formats go into the data, and the events have no names, as simpleperf has it. */
static void
add_formats (PerfBuilder *builder)
{
  g_autoptr (GByteArray) data = g_byte_array_new ();

  pack (data, FALSE,
        "x:170844 t:tracing z:0.5 1:0 1:8 4:4096 z:header_page 8:0 z:header_event 8:0 4:0 4:1 "
        "z:sched 4:2");
  for (guint id = SWITCH; id <= WAKING; id++)
    {
      g_autofree char *format = g_strdup_printf (
          "name: %s\nID: %u\nformat:\n"
          "\tfield:unsigned char common_flags;\toffset:0;\tsize:1;\tsigned:0;\n"
          "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
          "\tfield:pid_t %s;\toffset:8;\tsize:4;\tsigned:1;\n"
          "\tfield:long prev_state;\toffset:12;\tsize:8;\tsigned:1;\n\nprint fmt: \"\"\n",
          id == SWITCH ? "sched_switch" : "sched_waking", id, id == SWITCH ? "next_pid" : "pid");

      pack (data, FALSE, "8:%zu", strlen (format));
      g_byte_array_append (data, (const guint8 *) format, strlen (format));
    }
  pack (builder->data, FALSE, "4:32777 2:0 2:%u 4:%u", 12 + data->len + -data->len % 64, data->len);
  g_byte_array_append (builder->data, data->data, data->len);
  pack (builder->data, FALSE, "p:%u", -data->len % 64);
}

static void
add_event (PerfBuilder *builder, guint id, guint32 type, guint64 config, guint64 flags)
{
  builder->events[builder->n_events++] =
      (Event){ .type = type,
               .config = config,
               .period = id == CLOCK ? MS : 1,
               .sample_type = FIELDS | (id != CLOCK ? PERF_SAMPLE_RAW : 0),
               .flags = FLAG_SAMPLE_ID_ALL | flags,
               .id = id };
}

static void
add_sample (PerfBuilder *builder, guint id, guint64 time, int tid, guint offset, int other,
            guint flags)
{
  perf_add (builder, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
            "8:%u 4:7 4:%d 8:%lu 8:2 8:%lu 8:%u 4:20 4:%u 4:%d 4:%d 8:1", id, tid, time,
            (guint64) PERF_CONTEXT_USER, 4096 + offset, flags, tid, other);
}

static void
add_switch (PerfBuilder *builder, Way way, guint64 time, gboolean is_out)
{
  if (is_out && (way & (SCHED_SWITCH | SWITCH_SAMPLES)))
    add_sample (builder, SWITCH, time, 7, 0x10, 0, 0);
  if (!is_out && (way & WHOLE_SYSTEM))
    add_sample (builder, SWITCH, time, 0, 0, 7, 0);
  if (way & SWITCH_RECORDS)
    perf_add (builder, PERF_RECORD_SWITCH, is_out ? PERF_RECORD_MISC_SWITCH_OUT : 0,
              "4:7 4:7 8:%lu 8:%u", time, SWITCH);
}

static GBytes *
tell (Way way)
{
  PerfBuilder builder = { .data = g_byte_array_new () };
  guint64 flags =
      (way & SWITCH_RECORDS ? FLAG_CONTEXT_SWITCH : 0) | (way & AT_A_RATE ? FLAG_FREQ : 0);

  if (way & SCHED_SWITCH)
    add_event (&builder, SWITCH, PERF_TYPE_TRACEPOINT, SWITCH, flags);
  else
    add_event (&builder, SWITCH, PERF_TYPE_SOFTWARE,
               way & SWITCH_SAMPLES ? PERF_COUNT_SW_CONTEXT_SWITCHES : PERF_COUNT_SW_DUMMY, flags);
  if (way & WAKE_UPS)
    add_event (&builder, WAKING, PERF_TYPE_TRACEPOINT, WAKING, 0);
  add_formats (&builder);
  perf_add (&builder, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC,
            "4:7 4:7 s:app 4:7 4:7 8:%lu 8:%u", MS, SWITCH);
  perf_add (&builder, PERF_RECORD_COMM, 0, "4:7 4:8 s:other 4:7 4:8 8:%lu 8:%u", MS, SWITCH);
  perf_add (&builder, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER,
            "4:7 4:7 8:4096 8:4096 8:0 s:/absent/app 4:7 4:7 8:%lu 8:%u", MS, SWITCH);
  add_switch (&builder, way, 2 * MS, TRUE);
  if (way & WAKE_UPS)
    add_sample (&builder, WAKING, 7 * MS, 8, 0x20, 7,
                way & WAKES_IN_INTERRUPT ? IN_HARD_INTERRUPT : 0);
  add_switch (&builder, way, 9 * MS, FALSE);
  perf_add (&builder, PERF_RECORD_EXIT, 0, "4:7 4:7 4:7 4:7 8:%lu 4:7 4:7 8:%lu 8:%u", 10 * MS,
            10 * MS, SWITCH);
  return perf_finish (&builder);
}

static void
write_functions (GString *text, WeftSelection *selection, const char *name)
{
  WeftEvent *event = weft_profile_find_event (weft_selection_get_profile (selection), name);
  g_autoptr (WeftSelection) chosen =
      event != NULL ? weft_selection_with_event (selection, event) : NULL;
  g_autoptr (GListModel) costs = chosen != NULL ? weft_selection_list_functions (chosen) : NULL;

  for (guint i = 0; costs != NULL && i < g_list_model_get_n_items (costs); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);

      g_string_append_printf (text, "; %s %s %g", name, weft_cost_get_name (cost),
                              (double) weft_cost_get_self (cost) / MS);
    }
}

/* @expected has the times of thread 7 in milliseconds: running, runnable, blocked and unknown. */
static void
check (Way way, const char *notice, const char *expected)
{
  static const WeftSpanKind kinds[] = { WEFT_SPAN_KIND_RUNNING, WEFT_SPAN_KIND_RUNNABLE,
                                        WEFT_SPAN_KIND_BLOCKED, WEFT_SPAN_KIND_UNKNOWN };
  static const char *const codes[] = { "missing-switches", "sampled-switches" };
  g_autoptr (GBytes) file = tell (way);
  g_autoptr (WeftJob) job = job_for_bytes (file, NULL);
  g_autoptr (WeftProfile) profile = weft_profile_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftSelection) thread = NULL;
  g_autoptr (GListModel) threads = NULL;
  g_autoptr (GListModel) waits = NULL;
  g_autoptr (WeftThreadTimes) times = NULL;
  g_autoptr (WeftWait) wait = NULL;

  g_assert_true (weft_job_load (job, WEFT_SINK (profile), NULL, NULL));
  all = weft_profile_select (profile);
  thread = weft_selection_with_track (all, weft_profile_find_track (profile, "app"));
  threads = weft_selection_list_thread_times (thread, WEFT_TRACK_KIND_THREAD);
  waits = weft_selection_list_waits (thread, WEFT_TRACK_KIND_THREAD);
  times = g_list_model_get_item (threads, 0);
  wait = g_list_model_get_item (waits, 0);
  g_assert_cmpuint (weft_thread_times_get_lifetime (times), ==, 9 * MS);
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    g_string_append_printf (text, "%s%g", i > 0 ? " " : "",
                            (double) weft_thread_times_get_part (times, kinds[i]) / MS);
  if (wait != NULL && weft_wait_get_waker (wait) != NULL)
    g_string_append_printf (text, " for %s", weft_wait_get_waker (wait));
  if (wait != NULL && weft_wait_get_waker_function (wait) != NULL)
    g_string_append_printf (text, " in %s",
                            weft_item_get_name (WEFT_ITEM (weft_wait_get_waker_function (wait))));
  write_functions (text, thread, "off-cpu");
  write_functions (text, thread, "wall");
  g_assert_cmpstr (text->str, ==, expected);
  for (guint i = 0; i < G_N_ELEMENTS (codes); i++)
    g_assert_cmpint (find_notice (weft_job_get_notices (job), codes[i]) >= 0, ==,
                     g_strcmp0 (notice, codes[i]) == 0);
}

#define STACKS "; off-cpu app+0x10 7; wall app+0x10 7; wall [on CPU] 2"

static void
test_sources_agree (void)
{
  check (SCHED_SWITCH | SWITCH_RECORDS, NULL, "2 0 7 0" STACKS);
  check (SCHED_SWITCH | WHOLE_SYSTEM, NULL, "2 0 7 0" STACKS);
  check (SWITCH_SAMPLES | SWITCH_RECORDS, NULL, "2 0 7 0" STACKS);
  check (SWITCH_RECORDS, NULL, "2 0 7 0");
  check (SCHED_SWITCH | SWITCH_RECORDS | AT_A_RATE, "sampled-switches", "2 0 7 0" STACKS);
}

static void
test_wake_ups (void)
{
  check (SCHED_SWITCH | SWITCH_RECORDS | WAKE_UPS, NULL, "2 2 5 0 for other in app+0x20" STACKS);
  check (SCHED_SWITCH | SWITCH_RECORDS | WAKE_UPS | WAKES_IN_INTERRUPT, NULL,
         "2 2 5 0 for interrupt" STACKS);
}

/* Only its exit shows that the thread has come back. */
static void
test_unseen_return (void)
{
  check (SCHED_SWITCH, "missing-switches",
         "1 0 0 8; off-cpu app+0x10 8; wall app+0x10 8; wall [on CPU] 1");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/waits/sources-agree", test_sources_agree);
  g_test_add_func ("/waits/wake-ups", test_wake_ups);
  g_test_add_func ("/waits/unseen-return", test_unseen_return);
  return g_test_run ();
}

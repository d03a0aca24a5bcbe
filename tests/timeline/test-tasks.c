/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The runtime's rules for which kernel thread runs a Haskell thread. Task N has the tid N. */

#include "log-builder.h"
#include "perf-builder.h"
#include "transcript.h"

#define TYPES "0=4 1=4 2=10 18=14 32=8 55=18 57=8"
#define CREATE(time, thread) " 2:0 8:" #time " 4:" #thread
#define RUN(time, thread) " 2:1 8:" #time " 4:" #thread
#define CALL(time, thread) " 2:2 8:" #time " 4:" #thread " 2:6 4:0"
#define FINISH(time, thread) " 2:2 8:" #time " 4:" #thread " 2:5 4:0"
#define TASK(time, tid, cap) " 2:55 8:" #time " 8:" #tid " 2:" #cap " 8:" #tid
#define DELETE(time, tid) " 2:57 8:" #time " 8:" #tid
#define PROCESS_7 "2:32 8:1 4:0 4:7"

/* Thread 1 is in a foreign call on task 7, and thread 2 on task 8. Each capability has had a new
 * worker since. */
#define ON_CAP_0 RUN (10, 1) CALL (30, 1)
#define ON_CAP_1 RUN (11, 2) CALL (20, 2)
#define TASKS PROCESS_7 TASK (2, 7, 0) TASK (3, 8, 1) TASK (21, 9, 1) TASK (31, 10, 0)

static PerfBuilder
begin_recording (guint64 flags)
{
  return (PerfBuilder){ .n_events = 1,
                        .events = { { "cpu-clock", PERF_TYPE_SOFTWARE, .period = 1,
                                      .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
                                      .flags = flags } },
                        .data = g_byte_array_new () };
}

static void
check (PerfBuilder *builder, const char *on_cap_0, const char *on_cap_1, const char *global,
       const char *expected)
{
  GByteArray *out = g_byte_array_new ();
  g_autoptr (GBytes) log = NULL;
  g_autoptr (GBytes) recording = perf_finish (builder);
  g_autoptr (GInputStream) stream = NULL;
  g_autoptr (WeftInput) input = NULL;
  g_autoptr (WeftJob) job = NULL;
  g_autoptr (Transcript) sink = transcript_new ();

  log_add_header (out, TYPES);
  log_add_block (out, 0, 1, 99, on_cap_0);
  log_add_block (out, 1, 1, 99, on_cap_1);
  log_add_block (out, 0xffff, 1, 99, global);
  log = log_finish (out);

  job = job_for_bytes (recording, (const char *[]){ "clock-offset", "0ns", NULL });
  stream = stream_for_bytes (log, 0);
  input = weft_input_new_for_stream (stream, "log");
  weft_job_add_input (job, input);
  sink->flags = WEFT_SINK_FLAGS_LIFETIMES;
  g_assert_true (weft_job_load (job, WEFT_SINK (sink), NULL, NULL));
  assert_contains (sink->text->str, expected);
}

static void
check_sample_at_60 (const char *on_cap_0, const char *on_cap_1, const char *global, int tid,
                    const char *expected)
{
  PerfBuilder builder = begin_recording (0);

  perf_add (&builder, PERF_RECORD_SAMPLE, 0, "4:7 4:%d 8:60", tid);
  check (&builder, on_cap_0, on_cap_1, global, expected);
}

static void
test_foreign_call (void)
{
  check_sample_at_60 (ON_CAP_0 RUN (90, 1), ON_CAP_1 RUN (90, 2), TASKS, 8, " 60 thread 2;");
}

/* Task 7 calls back on the other capability, whose new worker has had nothing to do yet. */
static void
test_new_worker_is_no_caller (void)
{
  const char *on_cap_0 = ON_CAP_0 RUN (50, 3) FINISH (70, 3) RUN (90, 1);
  const char *on_cap_1 = ON_CAP_1 CREATE (40, 3) RUN (55, 4) FINISH (90, 4);

  check_sample_at_60 (on_cap_0, on_cap_1, TASKS, 9, " 60 thread 4;");
}

static void
test_call_from_a_new_task (void)
{
  const char *on_cap_0 = ON_CAP_0 RUN (50, 3) FINISH (70, 3) RUN (90, 1);
  const char *on_cap_1 = ON_CAP_1 CREATE (40, 3) RUN (90, 2);

  check_sample_at_60 (on_cap_0, on_cap_1, TASKS TASK (39, 11, 1), 11, " 60 thread 3;");
}

/* Task 7 seems to run the call that thread 1 makes at 30, until the log deletes it at 40. */
static void
test_call_outlasts_its_supposed_task (void)
{
  PerfBuilder builder = begin_recording (FLAG_SAMPLE_ID_ALL | FLAG_CONTEXT_SWITCH);

  perf_add (&builder, PERF_RECORD_SWITCH, 0, "4:7 4:7 8:5");
  perf_add (&builder, PERF_RECORD_SAMPLE, 0, "4:7 4:7 8:98");
  check (&builder, ON_CAP_0 RUN (90, 1) FINISH (95, 1), ON_CAP_1, TASKS DELETE (40, 7),
         " 10-95 running=35 foreign-call=50");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tasks/foreign-call", test_foreign_call);
  g_test_add_func ("/tasks/new-worker-is-no-caller", test_new_worker_is_no_caller);
  g_test_add_func ("/tasks/call-from-a-new-task", test_call_from_a_new_task);
  g_test_add_func ("/tasks/call-outlasts-its-supposed-task", test_call_outlasts_its_supposed_task);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "perf-builder.h"
#include "transcript.h"

/* Which of a recording's events an output shows, and what other tools than perf record write. */

#define FIELDS (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define ON_PMU(number) ((guint64) (number) << 32)
#define SECOND G_GUINT64_CONSTANT (1000000000)
#define MADE_UP_TIME (G_MAXUINT64 << 32)

static void
add_event (PerfBuilder *builder, const char *name, guint32 type, guint64 config)
{
  builder->events[builder->n_events] = (Event){
    name, type, .config = config, .period = 1, .sample_type = FIELDS, .id = builder->n_events + 1
  };
  builder->n_events++;
}

static void
add_samples (PerfBuilder *builder, guint id, guint count)
{
  for (guint i = 0; i < count; i++)
    perf_add (builder, PERF_RECORD_SAMPLE, 2, "8:%u 4:7 4:7 8:%u", id, 100 + i);
}

/* The folded lines, and then the notice about the choice of an event. */
static char *
fold (GBytes *file, const char *event)
{
  g_autoptr (WeftJob) job =
      job_for_bytes (file, (const char *[]){ event != NULL ? "event" : NULL, event, NULL });
  g_autoptr (GBytes) lines = run_job (job, "folded", NULL);
  GString *text =
      g_string_new_len (g_bytes_get_data (lines, NULL), (gssize) g_bytes_get_size (lines));
  GPtrArray *notices = weft_job_get_notices (job);

  for (guint i = 0; i < notices->len; i++)
    if (g_str_equal (weft_notice_get_code (notices->pdata[i]), "event-chosen"))
      g_string_append_printf (text, "%s. %s", weft_notice_get_message (notices->pdata[i]),
                              weft_notice_get_advice (notices->pdata[i]));
  return g_string_free (text, FALSE);
}

static void
assert_folds (GBytes *file, const char *event, const char *expected)
{
  g_autofree char *text = fold (file, event);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_hybrid (void)
{
  static const struct
  {
    const char *small, *large, *both;
    guint32 small_type, large_type;
    guint64 small_config, large_config;
  } cases[] = {
    { "cpu_atom/cycles/P", "cpu_core/cycles/P", "cycles:P", .small_config = ON_PMU (10),
      .large_config = ON_PMU (4) },
    { "cpu_atom/cycles:ppp/", "cpu_core/cycles:ppp/", "cycles:ppp", .small_config = ON_PMU (10),
      .large_config = ON_PMU (4) },
    { "armv8_cortex_a53/cycles/", "armv8_cortex_a72/cycles/", "cycles", .small_type = 8,
      .large_type = 9 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      PerfBuilder builder = { .pipe = i == 0 };
      g_autoptr (GBytes) file = NULL;
      g_autoptr (WeftJob) job = NULL;
      g_autofree char *transcript = NULL;
      g_autofree char *events = g_strdup_printf ("event 0 %s count\nprocess", cases[i].both);

      add_event (&builder, cases[i].small, cases[i].small_type, cases[i].small_config);
      add_event (&builder, cases[i].large, cases[i].large_type, cases[i].large_config);
      add_samples (&builder, 1, 2);
      add_samples (&builder, 2, 30);
      file = perf_finish (&builder);
      assert_folds (file, NULL, ":7;[unknown] 32\n");
      assert_folds (file, "cycles", ":7;[unknown] 32\n");
      assert_folds (file, cases[i].small, ":7;[unknown] 2\n");
      assert_folds (file, cases[i].large, ":7;[unknown] 30\n");
      job = job_for_bytes (file, NULL);
      transcript = transcribe (job);
      assert_contains (transcript, events);
    }
}

static void
test_notice_counts_what_is_left_out (void)
{
  PerfBuilder builder = { 0 };
  g_autoptr (GBytes) file = NULL;

  add_event (&builder, "cpu_atom/cycles/", PERF_TYPE_HARDWARE, ON_PMU (10));
  add_event (&builder, "cpu_atom/instructions/", PERF_TYPE_HARDWARE, ON_PMU (10) | 1);
  add_event (&builder, "cpu_core/cycles/", PERF_TYPE_HARDWARE, ON_PMU (4));
  add_event (&builder, "cpu_core/instructions/", PERF_TYPE_HARDWARE, ON_PMU (4) | 1);
  add_samples (&builder, 2, 1);
  add_samples (&builder, 3, 5);
  add_samples (&builder, 4, 20);
  file = perf_finish (&builder);
  assert_folds (file, NULL,
                ":7;[unknown] 5\nthe output shows the event cycles. Choose another with --event: "
                "instructions (21 samples).");
}

static void
test_uncore_events_stay_apart (void)
{
  PerfBuilder builder = { 0 };
  g_autoptr (GBytes) file = NULL;

  add_event (&builder, "uncore_imc_0/reads/", 12, 1);
  add_event (&builder, "uncore_imc_1/reads/", 13, 1);
  add_samples (&builder, 1, 3);
  add_samples (&builder, 2, 1);
  file = perf_finish (&builder);
  assert_folds (file, NULL,
                ":7;[unknown] 3\nthe output shows the event uncore_imc_0/reads/. Choose another "
                "with --event: uncore_imc_1/reads/ (1 sample).");
}

/* The stream cannot seek, and there is no folder to copy it to. */
static void
test_pipe_is_not_copied (void)
{
  if (!g_test_subprocess ())
    {
      g_autofree char *before = g_strdup (g_get_tmp_dir ());

      g_setenv ("TMPDIR", "/nonexistent", TRUE);
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_setenv ("TMPDIR", before, TRUE);
      g_test_trap_assert_passed ();
      return;
    }
  for (guint n_events = 1; n_events <= 2; n_events++)
    {
      PerfBuilder builder = { .pipe = TRUE };
      g_autoptr (GBytes) file = NULL;
      g_autoptr (GBytes) lines = NULL;
      g_autoptr (GInputStream) stream = NULL;
      g_autoptr (WeftInput) input = NULL;
      g_autoptr (WeftJob) job = weft_job_new ();
      const char *expected = ":7;[unknown] 10000\n";

      for (guint i = 0; i < n_events; i++)
        add_event (&builder, i == 0 ? "first" : "second", PERF_TYPE_RAW, i);
      add_samples (&builder, 1, 10000);
      file = perf_finish (&builder);
      stream = stream_for_bytes (file, 4096);
      input = weft_input_new_for_stream (stream, "pipe");
      weft_job_add_input (job, input);
      lines = run_job (job, "folded", NULL);
      g_assert_cmpmem (g_bytes_get_data (lines, NULL), g_bytes_get_size (lines), expected,
                       strlen (expected));
    }
}

/* The tracing data of one tracepoint with the id 5, padded as simpleperf does. */
static GByteArray *
make_tracing_data (void)
{
  static const char format[] = "name: tick\nID: 5\nformat:\n\tfield:int common_pid;\toffset:0;\t"
                               "size:4;\tsigned:1;\n\nprint fmt: \"\"\n";
  GByteArray *data = g_byte_array_new ();

  pack (data, FALSE,
        "x:170844 t:tracing z:0.5 1:0 1:8 4:4096 z:header_page 8:0 z:header_event 8:0 4:0 4:1 "
        "z:demo 4:1 8:%zu",
        strlen (format));
  return g_byte_array_append (data, (const guint8 *) format, strlen (format));
}

static void
test_simpleperf_tracing_data (void)
{
  static const guint32 types[] = { 66, 32777 };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    {
      PerfBuilder builder = { .data = g_byte_array_new () };
      g_autoptr (GByteArray) formats = make_tracing_data ();
      guint padding = -formats->len % 64;
      g_autoptr (GBytes) file = NULL;
      g_autofree char *json = NULL;

      add_event (&builder, NULL, PERF_TYPE_TRACEPOINT, 5);
      pack (builder.data, FALSE, "4:%u 2:0 2:%u 4:%u", types[i], 12 + formats->len + padding,
            formats->len);
      g_byte_array_append (builder.data, formats->data, formats->len);
      pack (builder.data, FALSE, "p:%u", padding);
      add_samples (&builder, 1, 45);
      file = perf_finish (&builder);
      assert_folds (file, NULL, ":7;[unknown] 45\n");
      json = bytes_to_json (file, 0, WEFT_ORDER_TIME, "sample", NULL);
      assert_contains (json, "demo:tick");
    }
}

static void
assert_covers (GBytes *file, guint64 begin, guint64 end)
{
  g_autoptr (WeftJob) job = job_for_bytes (file, NULL);
  g_autofree char *transcript = transcribe (job);
  g_autofree char *range = g_strdup_printf ("range %lu-%lu from %lu\n", begin, end, begin);
  g_autoptr (WeftReader) reader = open_bytes (file, 0, WEFT_ORDER_TIME);
  g_autoptr (GVariant) summary = weft_reader_summarize (reader, NULL, NULL);
  guint64 time;

  assert_contains (transcript, range);
  g_assert_true (g_variant_lookup (summary, "begin_time", "t", &time));
  g_assert_cmpuint (time, ==, begin);
  g_assert_true (g_variant_lookup (summary, "end_time", "t", &time));
  g_assert_cmpuint (time, ==, end);
}

static void
test_earlier_state_is_not_the_start (void)
{
  const guint64 start = 20000 * SECOND;
  PerfBuilder builder = perf_builder_plain ();
  g_autoptr (GBytes) file = NULL;

  perf_add (&builder, PERF_RECORD_COMM, 0, "4:7 4:7 s:app p:8 8:%lu", 50 * SECOND);
  perf_add (&builder, PERF_RECORD_MMAP, 2, "4:7 4:7 8:4096 8:4096 8:0 s:/absent/old p:8 8:%lu",
            60 * SECOND);
  perf_add (&builder, PERF_RECORD_MMAP, 2, "4:7 4:7 8:8192 8:4096 8:0 s:/absent/new p:8 8:%lu",
            start);
  perf_add_sample (&builder, start + 10, 7, 0x1010);
  perf_add_sample (&builder, start + 20, 7, 0x1010);
  file = perf_finish (&builder);
  assert_covers (file, start, start + 20);
  assert_folds (file, NULL, "app;old+0x10 20\n");
}

static void
test_off_cpu_totals (void)
{
  for (guint is_raw = 0; is_raw < 2; is_raw++)
    {
      PerfBuilder builder = { 0 };
      g_autoptr (GBytes) file = NULL;

      add_event (&builder, "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
      add_event (&builder, "offcpu-time", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT);
      builder.events[1].sample_type |=
          PERF_SAMPLE_PERIOD | (is_raw ? PERF_SAMPLE_RAW : PERF_SAMPLE_CALLCHAIN);
      add_samples (&builder, 1, 3);
      perf_add (&builder, PERF_RECORD_SAMPLE, 2,
                is_raw ? "8:2 4:0 4:0 8:%lu 8:1 4:52 4:7 4:7 8:640 8:2 8:%lu 8:4096 8:0 p:4"
                       : "8:2 4:7 4:7 8:%lu 8:640 8:2 8:%lu 8:4096",
                MADE_UP_TIME, (guint64) PERF_CONTEXT_USER);
      file = perf_finish (&builder);
      assert_covers (file, 100, 102);
      assert_folds (file, "offcpu-time", ":7;[unknown] 640\n");
      assert_folds (file, "off-cpu", ":7;[unknown] 640\n");
      assert_folds (file, "wall", ":7;[unknown] 643\n");
    }
}

static void
test_kinds (void)
{
  static const struct
  {
    const char *name;
    guint64 type;
    guint64 config;
    WeftEventKind kind;
  } cases[] = {
    { "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, WEFT_EVENT_KIND_CYCLES },
    { "cpu_core/cycles/P", PERF_TYPE_HARDWARE, ON_PMU (4), WEFT_EVENT_KIND_CYCLES },
    { "armv8_pmuv3/cpu_cycles/", 8, 0x11, WEFT_EVENT_KIND_CYCLES },
    { "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, WEFT_EVENT_KIND_CPU_TIME },
    { "stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
    { "cpu/stalled-cycles-backend/", PERF_TYPE_RAW, 0xa9 },
    { "bus-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES },
    { "cycle_activity.cycles_mem_any", PERF_TYPE_RAW, 0x10a3 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      PerfBuilder builder = { 0 };
      g_autoptr (WeftProfile) profile = weft_profile_new ();
      g_autoptr (GBytes) file = NULL;
      g_autoptr (WeftJob) job = NULL;
      g_autoptr (GBytes) capture = NULL;

      add_event (&builder, cases[i].name, cases[i].type, cases[i].config);
      add_samples (&builder, 1, 20);
      file = perf_finish (&builder);
      job = job_for_bytes (file, NULL);
      g_assert_true (weft_job_load (job, WEFT_SINK (profile), NULL, NULL));
      g_assert_cmpint (weft_event_get_kind (weft_profile_find_event (profile, cases[i].name)), ==,
                       cases[i].kind);
      g_object_unref (job);
      job = job_for_bytes (file, NULL);
      capture = run_job (job, "syscap", NULL);
      g_assert_cmpint (memmem (g_bytes_get_data (capture, NULL), g_bytes_get_size (capture),
                               "CPU Percent", strlen ("CPU Percent")) != NULL,
                       ==, cases[i].kind != WEFT_EVENT_KIND_OTHER);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/events/hybrid", test_hybrid);
  g_test_add_func ("/events/notice-counts-what-is-left-out", test_notice_counts_what_is_left_out);
  g_test_add_func ("/events/uncore-events-stay-apart", test_uncore_events_stay_apart);
  g_test_add_func ("/events/pipe-is-not-copied", test_pipe_is_not_copied);
  g_test_add_func ("/events/kinds", test_kinds);
  g_test_add_func ("/events/off-cpu-totals", test_off_cpu_totals);
  g_test_add_func ("/simpleperf/tracing-data", test_simpleperf_tracing_data);
  g_test_add_func ("/simpleperf/earlier-state-is-not-the-start",
                   test_earlier_state_is_not_the_start);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* A runtime's figures, on logs small enough to add up in one's head. */

#include <math.h>

#include "log-builder.h"

#define TYPES                                                                                      \
  "0=4 1=4 2=10 8=6 9=0 10=0 12=0 18=14 19=65535 44=65535 49=12 53=58 58=65535 59=0 162=8 "        \
  "164=65535 34=56 161=65535 167=65535 168=8"
#define CREATE(time, thread) " 2:0 8:" #time " 4:" #thread
#define RUN(time, thread) " 2:1 8:" #time " 4:" #thread
#define STOP(time, thread, status) " 2:2 8:" #time " 4:" #thread " 2:" #status " 4:0"
#define WAKE(time, thread) " 2:8 8:" #time " 4:" #thread " 2:0"
#define OVERFLOW 1
#define FINISHED 5
#define ON_MVAR 7
#define END(time, thread, status) STOP (time, thread, status)
#define GC(request, start, end, generation, copied)                                                \
  " 2:12 8:" #request " 2:9 8:" #start " 2:10 8:" #end " 2:53 8:" #end " 4:0 2:" #generation       \
  " 8:" #copied " p:16 4:1 p:24"
#define ALLOCATED(time, bytes) " 2:49 8:" #time " 4:0 8:" #bytes
/* Messages are in hexadecimal, since they have spaces. */
#define START_A(time) " 2:19 8:" #time " 2:7 t:START x:2061"
#define STOP_A(time) " 2:19 8:" #time " 2:6 t:STOP x:2061"
#define START_NTH_A(time, digit) " 2:19 8:" #time " 2:9 t:START x:203" #digit "2061"
#define STOP_NTH_A(time, digit) " 2:19 8:" #time " 2:8 t:STOP x:203" #digit "2061"
#define CENSUS(time, bytes) " 2:162 8:" #time " 8:0 2:164 8:" #time " 2:11 1:0 8:" #bytes " z:T"
#define TICK(time, cap) " 2:167 8:" #time " 2:13 4:" #cap " 8:0 1:0"
#define SPARKS(time, created, converted)                                                           \
  " 2:34 8:" #time " 8:" #created " p:16 8:" #converted " p:24"

#define SECOND G_GUINT64_CONSTANT (1000000000)

/* Without a @value, there is no filter. */
static WeftSelection *
load_filtered (const char *on_cap_0, const char *on_cap_1, WeftProfileFlags flags,
               WeftFilterKey key, const char *value)
{
  GByteArray *out = g_byte_array_new ();
  g_autoptr (WeftProfile) profile = weft_profile_new_with_flags (flags);
  g_autoptr (GBytes) log = NULL;
  g_autoptr (WeftJob) job = NULL;

  log_add_header (out, TYPES);
  log_add_block (out, 0, 1, 1, on_cap_0);
  if (on_cap_1 != NULL)
    log_add_block (out, 1, 1, 1, on_cap_1);
  log = log_finish (out);
  job = job_for_bytes (log, NULL);
  if (value != NULL && key == WEFT_FILTER_KEY_CAP)
    weft_filter_add_number (weft_job_get_filter (job), key, g_ascii_digit_value (*value));
  else if (value != NULL)
    weft_filter_add_name (weft_job_get_filter (job), key, value);
  g_assert_true (weft_job_load (job, WEFT_SINK (profile), NULL, NULL));
  return weft_profile_select (profile);
}

static WeftSelection *
load (const char *on_cap_0, const char *on_cap_1, WeftProfileFlags flags)
{
  return load_filtered (on_cap_0, on_cap_1, flags, 0, NULL);
}

static guint64
get_use (WeftSelection *selection, WeftSpanKind kind)
{
  return weft_selection_get_capability_use (
      selection, weft_profile_find_track (weft_selection_get_profile (selection), "Capability 0"),
      kind);
}

#define MINOR_GC END (30, 1, OVERFLOW) GC (30, 34, 40, 0, 100) ALLOCATED (40, 1000) RUN (40, 1)
#define MAJOR_GC END (60, 1, OVERFLOW) GC (60, 62, 80, 1, 500) ALLOCATED (80, 3000) RUN (80, 1)
#define TWO_COLLECTIONS CREATE (10, 1) RUN (10, 1) MINOR_GC MAJOR_GC END (100, 1, FINISHED)

/* A profile that only adds up is given its runs as one. */
static void
test_figures (void)
{
  for (WeftProfileFlags flags = 0; flags <= WEFT_PROFILE_FLAGS_TIMELINE; flags++)
    {
      g_autoptr (WeftSelection) all = load (TWO_COLLECTIONS, "", flags);

      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_ELAPSED), ==, 100);
      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_GC_TIME), ==, 30);
      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_GC_WORK), ==, 24);
      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_COPIED), ==, 600);
      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_PRODUCTIVITY), ==, 0.66);
      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_PARALLELISM), ==, 0.6);
      g_assert_true (isnan (weft_selection_measure (all, WEFT_FIGURE_SPARKS_CREATED)));
      g_assert_true (isnan (weft_selection_measure (all, WEFT_FIGURE_WORK_BALANCE)));
      g_assert_cmpuint (get_use (all, WEFT_SPAN_KIND_RUNNING), ==, 60);
      g_assert_cmpuint (get_use (all, WEFT_SPAN_KIND_GC_SYNC), ==, 6);
      g_assert_cmpuint (get_use (all, WEFT_SPAN_KIND_BLOCKED), ==, 10);
    }
}

static void
test_time_range (void)
{
  g_autoptr (WeftSelection) all = load (TWO_COLLECTIONS, "", WEFT_PROFILE_FLAGS_TIMELINE);
  g_autoptr (WeftSelection) late = weft_selection_with_time_range (all, 61, 90);
  g_autoptr (WeftDurations) pauses = weft_selection_sum_durations (late, WEFT_DURATION_KIND_PAUSES);
  g_autoptr (GListModel) longest = weft_durations_list_longest (pauses);
  g_autoptr (WeftInterval) interval = g_list_model_get_item (longest, 0);
  const WeftPause *pause = weft_interval_get_pause (interval);

  g_assert_cmpuint (weft_durations_get_count (pauses), ==, 1);
  g_assert_cmpuint (weft_interval_get_begin (interval), ==, 61);
  g_assert_cmpuint (pause->sync, ==, 1);
  g_assert_cmpint (pause->generation, ==, 1);
  g_assert_cmpfloat (weft_selection_measure (late, WEFT_FIGURE_ELAPSED), ==, 29);
  g_assert_cmpfloat (weft_selection_measure (late, WEFT_FIGURE_COPIED), ==, 500);
  g_assert_cmpfloat (weft_selection_measure (late, WEFT_FIGURE_ALLOCATED), ==, 2000);
  g_assert_cmpuint (get_use (late, WEFT_SPAN_KIND_RUNNING), ==, 10);
}

static void
assert_spans (const char *on_cap_0, const char *on_cap_1, const char *expected)
{
  g_autoptr (WeftSelection) all = load (on_cap_0, on_cap_1, WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (GListModel) names = weft_selection_list_spans (all);
  g_autoptr (WeftDurations) spans = g_list_model_get_item (names, 0);
  g_autoptr (GListModel) slowest = weft_durations_list_longest (spans);
  g_autoptr (GString) text = g_string_new (weft_durations_get_name (spans));
  g_autoptr (GEnumClass) kinds = g_type_class_ref (WEFT_TYPE_SPAN_KIND);

  g_assert_cmpuint (g_list_model_get_n_items (names), ==, 1);
  for (guint i = 0; i < g_list_model_get_n_items (slowest); i++)
    {
      g_autoptr (WeftInterval) span = g_list_model_get_item (slowest, i);
      WeftLifetime *parts = weft_interval_get_parts (span);

      g_string_append_printf (text, "; %" G_GUINT64_FORMAT, weft_interval_get_begin (span));
      for (guint j = 0; j < weft_lifetime_get_n_parts (parts); j++)
        {
          const char *reason;
          WeftSpanKind kind;
          guint64 time = weft_lifetime_get_part (parts, j, &kind, &reason);

          g_string_append_printf (
              text, " %s=%" G_GUINT64_FORMAT,
              reason != NULL ? reason : g_enum_get_value (kinds, (int) kind)->value_nick, time);
        }
      for (guint j = 0; j < weft_lifetime_get_n_waits (parts); j++)
        {
          const char *reason;
          const char *waker;
          guint64 count;
          int stack;
          guint64 time = weft_lifetime_get_wait (parts, j, &reason, &waker, &stack, &count);

          g_string_append_printf (text, " (%" G_GUINT64_FORMAT " for %s)", time, waker);
        }
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_span_parts (void)
{
  assert_spans (RUN (5, 7) START_A (10) END (20, 7, OVERFLOW) GC (22, 23, 30, 0, 0) RUN (31, 7)
                    END (40, 7, ON_MVAR) RUN (65, 7) STOP_A (70),
                WAKE (60, 7), "a; 10 running=24 runnable=8 stopped-for-gc=8 mvar=20");
}

/* The thread's other waits do not count. */
static void
test_span_wakers (void)
{
  assert_spans (RUN (1, 7) END (2, 7, ON_MVAR) RUN (50, 7) START_A (55) END (60, 7, ON_MVAR)
                    RUN (70, 7) END (75, 7, ON_MVAR) RUN (95, 7) STOP_A (99),
                RUN (1, 8) WAKE (49, 7) WAKE (69, 7) END (80, 8, FINISHED) RUN (80, 9) WAKE (94, 7),
                "a; 55 running=14 runnable=2 mvar=28 (9 for thread 8) (19 for thread 9)");
}

static void
test_span_pairing (void)
{
  /* Each thread ends its own, and the inner one first. */
  assert_spans (RUN (1, 7) START_A (10) START_A (12) STOP_A (20) STOP_A (50),
                RUN (1, 8) START_A (15) STOP_A (30),
                "a; 10 running=40; 15 running=15; 12 running=8");
  assert_spans (RUN (1, 7) START_A (10) END (20, 7, FINISHED), RUN (1, 8) STOP_A (35),
                "a; 10 running=25");
  assert_spans (RUN (1, 7) START_NTH_A (10, 1) START_NTH_A (12, 2) STOP_NTH_A (20, 1)
                    STOP_NTH_A (50, 2) START_A (60),
                "", "a; 12 running=38; 10 running=10");
}

static void
test_span_handovers (void)
{
  /* The worker counts, and of its wait for work only what lies in the span. */
  assert_spans (RUN (1, 7) START_A (20) WAKE (23, 8) END (24, 7, ON_MVAR),
                RUN (1, 8) END (2, 8, ON_MVAR) RUN (25, 8) STOP_A (90),
                "a; 20 running=65 runnable=2 mvar=3 (3 for thread 7)");
  /* It is made for the job. */
  assert_spans (RUN (1, 7) START_A (10) CREATE (14, 8) END (15, 7, ON_MVAR) RUN (15, 8) STOP_A (50),
                "", "a; 10 running=35 runnable=1 unknown=4");
  /* A thread that only moves to another capability hands nothing over. */
  assert_spans (RUN (1, 7) START_A (10) END (20, 7, OVERFLOW) RUN (21, 8) START_A (22) STOP_A (40),
                RUN (25, 7) STOP_A (35), "a; 10 running=20 runnable=5; 22 running=18");
}

static void
test_samples_after_a_handover (void)
{
  g_autoptr (WeftSelection) inside =
      load_filtered (RUN (1, 7) TICK (5, 0) START_A (10) TICK (12, 0) END (15, 7, ON_MVAR)
                         RUN (16, 9) TICK (30, 0),
                     RUN (1, 8) TICK (6, 1) TICK (20, 1) TICK (40, 1) STOP_A (50) TICK (60, 1),
                     WEFT_PROFILE_FLAGS_NONE, WEFT_FILTER_KEY_SPAN, "a");

  g_assert_cmpuint (weft_selection_get_n_samples (inside), ==, 3);
}

/* However many threads are summed up on their way, no time is lost and the busiest stands out. */
static void
test_many_threads (void)
{
  g_autoptr (GString) events = g_string_new (NULL);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (GListModel) list = NULL;
  guint64 n_threads = 0;
  guint64 running = 0;
  guint time = 10;

  for (guint thread = 2000; thread < 14000; thread++)
    {
      guint length = thread == 13000 ? 1000 : 2;

      g_string_append_printf (events, " 2:1 8:%u 4:%u 2:2 8:%u 4:%u 2:%u 4:0", time, thread,
                              time + length, thread, thread % 7 == 0 ? ON_MVAR : FINISHED);
      time += length;
    }
  all = load (events->str, "", WEFT_PROFILE_FLAGS_NONE);
  list = weft_selection_list_thread_times (all, WEFT_TRACK_KIND_GREEN_THREAD);
  g_assert_cmpuint (g_list_model_get_n_items (list), <, 9000);
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (WeftThreadTimes) times = g_list_model_get_item (list, i);
      guint64 own = weft_thread_times_get_part (times, WEFT_SPAN_KIND_RUNNING);

      g_assert_true ((own == 1000) ==
                     g_str_equal (weft_thread_times_get_name (times), "thread 13000"));
      n_threads += weft_thread_times_get_n_threads (times);
      running += own;
    }
  g_assert_cmpuint (n_threads, ==, 12000);
  g_assert_cmpuint (running, ==, time - 10);
}

static void
test_bands_in_a_range (void)
{
  g_autoptr (WeftSelection) all = load (CENSUS (1000000000, 900) CENSUS (2000000000, 100)
                                            CENSUS (3000000000, 300) CENSUS (4000000000, 500),
                                        "", WEFT_PROFILE_FLAGS_TIMELINE);
  g_autoptr (WeftSelection) late = weft_selection_with_time_range (all, 2 * SECOND, 5 * SECOND);
  g_autoptr (GListModel) bands = weft_selection_list_bands (late);
  g_autoptr (WeftHeapBand) band = g_list_model_get_item (bands, 0);
  guint64 time;

  g_assert_cmpuint (weft_heap_band_get_peak (band), ==, 500);
  g_assert_cmpfloat_with_epsilon (weft_heap_band_get_growth (band), 200, 1e-6);
  g_assert_cmpuint (weft_heap_band_get_n_censuses (band), ==, 3);
  g_assert_cmpuint (weft_heap_band_get_census (band, 1, &time), ==, 300);
  g_assert_cmpuint (time, ==, 3 * SECOND);
}

static WeftProfile *
start_profile (void)
{
  WeftProfile *profile = weft_profile_new ();
  WeftSink *sink = WEFT_SINK (profile);

  g_assert_true (weft_sink_add_process (sink, 0, 7, "app", NULL));
  g_assert_true (weft_sink_add_track (sink, 0, 0, WEFT_TRACK_KIND_PROCESS, -1, "", NULL));
  g_assert_true (weft_sink_add_track (sink, 1, 0, WEFT_TRACK_KIND_CAPABILITY, 0, "", NULL));
  g_assert_true (weft_sink_set_process_times (sink, 0, 0, 0, SECOND, SECOND, NULL));
  return profile;
}

/* A chart gets an even selection, but the peak is of them all. */
static void
test_many_censuses (void)
{
  g_autoptr (WeftProfile) profile = start_profile ();
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (GListModel) bands = NULL;
  g_autoptr (WeftHeapBand) band = NULL;
  guint64 time = 0;

  g_assert_true (weft_sink_add_counter (WEFT_SINK (profile), 0, 0, WEFT_COUNTER_GROUP_HEAP_PROFILE,
                                        "T", "bytes", NULL));
  for (guint i = 1; i <= 10000; i++)
    g_assert_true (
        weft_sink_add_counter_value (WEFT_SINK (profile), 0, i, i == 2 ? 50000 : i, NULL));
  all = weft_profile_select (profile);
  bands = weft_selection_list_bands (all);
  band = g_list_model_get_item (bands, 0);
  g_assert_cmpuint (weft_heap_band_get_peak (band), ==, 50000);
  g_assert_cmpuint (weft_heap_band_get_n_censuses (band), <=, 2049);
  for (guint i = 0; i < weft_heap_band_get_n_censuses (band); i++)
    {
      guint64 size = weft_heap_band_get_census (band, i, &time);

      g_assert_cmpuint (size, ==, time);
    }
  g_assert_cmpuint (time, ==, 10000);
}

static char *
dup_finding (WeftSelection *selection)
{
  g_autoptr (GPtrArray) findings = weft_selection_dup_findings (selection);

  if (findings->len == 0)
    return g_strdup ("none");
  return g_strdup_printf ("%s: %s %s", weft_notice_get_code (findings->pdata[0]),
                          weft_notice_get_message (findings->pdata[0]),
                          weft_notice_get_advice (findings->pdata[0]));
}

static void
assert_finding (WeftSelection *selection, const char *pattern)
{
  g_autofree char *finding = dup_finding (selection);

  if (!g_pattern_match_simple (pattern, finding))
    g_assert_cmpstr (finding, ==, pattern);
}

static void
add_live_counter (WeftProfile *profile)
{
  g_assert_true (weft_sink_add_counter (WEFT_SINK (profile), 0, 0, "Heap", "Live", "bytes", NULL));
  g_assert_true (
      weft_sink_set_counter_kind (WEFT_SINK (profile), 0, WEFT_COUNTER_KIND_HEAP_LIVE, -1, NULL));
}

/* Live data grows by a byte in 10 ns, up to some time. */
static void
test_live_data (void)
{
  static const struct
  {
    const char *finding;
    guint64 step; /* between collections; with 0, they come as the data doubles */
    guint64 until;
  } cases[] = {
    { "growing-heap: *in a row*", 0, SECOND },
    { "growing-heap: *keeps growing*", SECOND / 100, SECOND },
    { "growing-heap: *keeps growing*", SECOND / 10000, SECOND },
    { "none", 0, SECOND * 38 / 100 },
    { "none", SECOND / 20, SECOND / 2 },
    { "none", SECOND / 10000, SECOND / 2 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftProfile) profile = start_profile ();
      g_autoptr (WeftSelection) all = NULL;
      guint64 step = cases[i].step;

      add_live_counter (profile);
      for (guint64 time = SECOND / 170; time < (step != 0 ? SECOND : cases[i].until);
           time += step != 0 ? step : time)
        g_assert_true (weft_sink_add_counter_value (
            WEFT_SINK (profile), 0, time, (double) MIN (time, cases[i].until) / 10, NULL));
      all = weft_profile_select (profile);
      assert_finding (all, cases[i].finding);
    }
}

/* Returns the stack of a Haskell function that has called usleep(). */
static int
add_sleeping_stack (WeftProfile *profile)
{
  g_autoptr (WeftFrame) callee =
      weft_frame_new (WEFT_FRAME_KIND_USER, "usleep", "/lib/libc.so.6", NULL, NULL, 0);
  g_autoptr (WeftFrame) caller =
      weft_frame_new (WEFT_FRAME_KIND_USER, "Main.nap", "/bin/app", NULL, NULL, 0);

  weft_frame_set_category (caller, WEFT_FRAME_CATEGORY_HASKELL);
  g_assert_true (weft_sink_add_frame (WEFT_SINK (profile), 0, callee, NULL));
  g_assert_true (weft_sink_add_frame (WEFT_SINK (profile), 1, caller, NULL));
  g_assert_true (weft_sink_add_stack (WEFT_SINK (profile), 0, (guint[]){ 0, 1 }, 2, NULL));
  return 0;
}

/* Three of thirty spans wait for 30 ms. */
static void
test_causes_of_slow_spans (void)
{
  static const struct
  {
    const char *finding;
    const char *reason;
    const char *wakers[3];
    gboolean has_stack;
  } cases[] = {
    { "*(mvar), waiting for thread hog.*", "mvar", { "thread 4", "thread hog", "thread hog" } },
    { "*(mvar). No one thread*", "mvar", { "thread 4", "thread 5", "thread 6" } },
    { "*for a timer.*", "mvar", { "thread TimerManager", "thread TimerManager" } },
    { "*for a timer.*", "delay" },
    { "*input or output.*", "mvar", { "thread IOManager on cap 1", "thread IOManager on cap 1" } },
    { "*(foreign-call).*--off-cpu*", "foreign-call" },
    { "*(foreign-call) in usleep.*span.", "foreign-call", { "timer", "timer" }, TRUE },
    { "*(kernel) in usleep.*safe.", "kernel", { NULL }, TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftProfile) profile = start_profile ();
      g_autoptr (WeftSelection) all = NULL;
      int stack = cases[i].has_stack ? add_sleeping_stack (profile) : -1;

      for (guint64 j = 0; j < 30; j++)
        {
          guint64 begin = j * SECOND / 30;
          guint64 time = j < 3 ? 30000000 : 1000;
          g_autoptr (WeftLifetime) parts = weft_lifetime_new (1, "thread 1", begin, begin + time);

          weft_lifetime_add_part (parts, WEFT_SPAN_KIND_BLOCKED, cases[i].reason, time);
          weft_lifetime_add_wait (parts, cases[i].reason, j < 3 ? cases[i].wakers[j] : "thread 2",
                                  stack, 1, time);
          g_assert_true (weft_sink_add_span_parts (WEFT_SINK (profile), 1, begin, begin + time, 0,
                                                   "a", parts, NULL));
        }
      all = weft_profile_select (profile);
      assert_finding (all, cases[i].finding);
    }
}

static void
test_stall_names_its_function_or_says_how (void)
{
  static const struct
  {
    const char *finding;
    WeftSpanFlags flags;
    gboolean has_stack;
  } cases[] = {
    { "gc-stall: *thread 5 (usleep). *as safe.", WEFT_SPAN_FLAGS_WAKER_ASLEEP, TRUE },
    { "gc-stall: *thread 5. *weft record --off-cpu*", WEFT_SPAN_FLAGS_WAKER_ASLEEP, FALSE },
    { "gc-stall: *thread 5. *weft record --eventlog*", WEFT_SPAN_FLAGS_NONE, FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftProfile) profile = start_profile ();
      g_autoptr (WeftSelection) all = NULL;
      int stack = cases[i].has_stack ? add_sleeping_stack (profile) : -1;

      g_assert_true (weft_sink_add_linked_span (WEFT_SINK (profile), 1, 0, SECOND / 10,
                                                WEFT_SPAN_KIND_GC_SYNC, cases[i].flags, "",
                                                "thread 5", -1, -1, stack, "thread 5", NULL));
      all = weft_profile_select (profile);
      assert_finding (all, cases[i].finding);
    }
}

#define SPARKING RUN (1, 7) END (300000001, 7, FINISHED) SPARKS (400000000, 100, 0)
#define CONVERTING RUN (1, 8) END (100000001, 8, FINISHED) SPARKS (400000000, 0, 60)

static void
test_sparks_on_one_capability (void)
{
  g_autoptr (WeftSelection) alone = load (SPARKING, NULL, WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) one_of_two =
      load_filtered (SPARKING ALLOCATED (400000000, 1), CONVERTING, WEFT_PROFILE_FLAGS_NONE,
                     WEFT_FILTER_KEY_CAP, "0");

  assert_finding (alone, "sparks-alone: *100 sparks*-N.");
  assert_finding (one_of_two, "sparks-idle: *60 of 100 ran*");
}

static void
test_figures_of_the_whole_program (void)
{
  static const struct
  {
    WeftFilterKey key;
    const char *value;
  } filters[] = { { 0 },
                  { WEFT_FILTER_KEY_CAP, "0" },
                  { WEFT_FILTER_KEY_CAP, "1" },
                  { WEFT_FILTER_KEY_LABEL, "8" } };

  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (WeftSelection) all =
          load_filtered (SPARKING ALLOCATED (400000000, 700), CONVERTING ALLOCATED (400000000, 100),
                         WEFT_PROFILE_FLAGS_NONE, filters[i].key, filters[i].value);

      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_SPARKS_CREATED), ==, 100);
      g_assert_cmpfloat (weft_selection_measure (all, WEFT_FIGURE_SPARKS_CONVERTED), ==, 60);
      g_assert_cmpfloat_with_epsilon (weft_selection_measure (all, WEFT_FIGURE_ALLOCATION_RATE),
                                      2000, 1e-6);
    }
}

/* A hundred equal pauses in one second. */
static void
test_causes_of_costly_gc (void)
{
  static const struct
  {
    const char *code;
    guint sync; /* these two in milliseconds */
    guint work;
    int generation;
    guint n_threads;
    const char *holdup;
    gboolean measures_live_data;
  } cases[] = {
    { NULL, 1, 2, 0, 1, "" },
    { "gc-minor", 1, 4, 0, 1, "" },
    { "gc-major", 1, 4, 1, 1, "" },
    { "gc-unbalanced", 1, 4, 0, 2, "" },
    { "gc-syncs", 4, 1, 0, 2, "" },
    { "gc-holdups", 4, 1, 0, 2, "thread 5" },
    { "gc-major", 1, 4, 0, 1, "", TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftProfile) profile = start_profile ();
      g_autoptr (WeftSelection) all = NULL;
      g_autoptr (GPtrArray) findings = NULL;
      guint64 sync = cases[i].sync * SECOND / 1000;
      guint64 work = cases[i].work * SECOND / 1000;

      add_live_counter (profile);
      for (guint64 time = 0; time < SECOND; time += SECOND / 100)
        {
          g_autoptr (WeftPause) pause = weft_pause_new (time, time + sync + work);

          pause->sync = sync;
          pause->work = work;
          pause->generation = cases[i].generation;
          pause->n_threads = cases[i].n_threads;
          pause->copied = 1000;
          g_assert_true (weft_sink_add_span (WEFT_SINK (profile), 1, time, time + sync,
                                             WEFT_SPAN_KIND_GC_SYNC, 0, "", cases[i].holdup, NULL));
          g_assert_true (weft_sink_add_pause (WEFT_SINK (profile), 0, pause, NULL));
          if (cases[i].measures_live_data)
            g_assert_true (
                weft_sink_add_counter_value (WEFT_SINK (profile), 0, pause->end, 1000, NULL));
        }
      all = weft_profile_select (profile);
      findings = weft_selection_dup_findings (all);
      g_assert_cmpstr (findings->len > 0 ? weft_notice_get_code (findings->pdata[0]) : NULL, ==,
                       cases[i].code);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/runtime/figures", test_figures);
  g_test_add_func ("/runtime/time-range", test_time_range);
  g_test_add_func ("/runtime/span-parts", test_span_parts);
  g_test_add_func ("/runtime/span-wakers", test_span_wakers);
  g_test_add_func ("/runtime/span-pairing", test_span_pairing);
  g_test_add_func ("/runtime/span-handovers", test_span_handovers);
  g_test_add_func ("/runtime/samples-after-a-handover", test_samples_after_a_handover);
  g_test_add_func ("/runtime/many-threads", test_many_threads);
  g_test_add_func ("/runtime/bands-in-a-range", test_bands_in_a_range);
  g_test_add_func ("/runtime/many-censuses", test_many_censuses);
  g_test_add_func ("/runtime/live-data", test_live_data);
  g_test_add_func ("/runtime/causes-of-slow-spans", test_causes_of_slow_spans);
  g_test_add_func ("/runtime/stall", test_stall_names_its_function_or_says_how);
  g_test_add_func ("/runtime/sparks-on-one-capability", test_sparks_on_one_capability);
  g_test_add_func ("/runtime/figures-of-the-whole-program", test_figures_of_the_whole_program);
  g_test_add_func ("/runtime/causes-of-costly-gc", test_causes_of_costly_gc);
  return g_test_run ();
}

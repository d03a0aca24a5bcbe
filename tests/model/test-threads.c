/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Thread times and waits, on profiles small enough to add up in one's head. */

#include <weft-host.h>

enum
{
  HOLDER,
  FIRST,
  SECOND,
  SPARE,
};

/* Each stack is the kernel's scheduler, a function of the C library, and one of the program's. */
enum
{
  IN_QUERY,
  IN_FLUSH,
  IN_NAP,
};

static WeftProfile *
start (WeftProfileFlags flags)
{
  static const char *const threads[] = { "holder", "worker", "worker", "spare" };
  static const char *const names[] = { "query", "flush", "nap", "futex", "schedule" };
  WeftProfile *profile = weft_profile_new_with_flags (flags);
  WeftSink *sink = WEFT_SINK (profile);

  g_assert_true (weft_sink_add_process (sink, 0, 7, "app", NULL));
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_assert_true (
        weft_sink_add_track (sink, i, 0, WEFT_TRACK_KIND_THREAD, 7 + (int) i, threads[i], NULL));
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (WeftFrame) frame =
          weft_frame_new (i == 4 ? WEFT_FRAME_KIND_KERNEL : WEFT_FRAME_KIND_USER, names[i],
                          i == 3 ? "/lib/libc.so.6" : "/bin/app", NULL, NULL, 0);

      g_assert_true (weft_sink_add_frame (sink, i, frame, NULL));
    }
  for (guint i = IN_QUERY; i <= IN_NAP; i++)
    g_assert_true (weft_sink_add_stack (sink, i, (guint[]){ 4, 3, i }, 3, NULL));
  return profile;
}

static void
add_span (WeftProfile *profile, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags)
{
  g_assert_true (
      weft_sink_add_span (WEFT_SINK (profile), track, begin, end, kind, flags, "", "", NULL));
}

/* With no @waker, a timer ends the wait. */
static void
add_wait (WeftProfile *profile, guint track, guint64 begin, guint64 end, int stack, int waker,
          int waker_stack)
{
  g_assert_true (weft_sink_add_linked_span (WEFT_SINK (profile), track, begin, end,
                                            WEFT_SPAN_KIND_BLOCKED, 0, "", "", stack, waker,
                                            waker_stack, waker < 0 ? "timer" : "", NULL));
}

static void
add_life (WeftProfile *profile, guint number, const char *name, guint64 running, guint64 blocked,
          const char *waker)
{
  g_autoptr (WeftLifetime) life = weft_lifetime_new (number, name, 0, running + blocked);

  weft_lifetime_add_part (life, WEFT_SPAN_KIND_RUNNING, NULL, running);
  weft_lifetime_add_part (life, WEFT_SPAN_KIND_BLOCKED, "mvar", blocked);
  weft_lifetime_set_runtime (life, waker == NULL);
  weft_lifetime_add_wait (life, "mvar", waker, -1, 1, blocked);
  g_assert_true (weft_sink_add_lifetime (WEFT_SINK (profile), 0, life, NULL));
}

static void
assert_times (WeftSelection *selection, WeftTrackKind kind, guint limit, const char *expected)
{
  g_autoptr (GListModel) list = weft_selection_list_thread_times (selection, kind);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (limit, g_list_model_get_n_items (list)); i++)
    {
      g_autoptr (WeftThreadTimes) times = g_list_model_get_item (list, i);

      g_string_append_printf (text, "%s: %lu, runs %lu, waits %lu\n",
                              weft_thread_times_get_name (times),
                              weft_thread_times_get_lifetime (times),
                              weft_thread_times_get_part (times, WEFT_SPAN_KIND_RUNNING),
                              weft_thread_times_get_waiting (times));
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_waits (WeftSelection *selection, WeftTrackKind kind, guint limit, const char *expected)
{
  g_autoptr (GListModel) list = weft_selection_list_waits (selection, kind);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (limit, g_list_model_get_n_items (list)); i++)
    {
      g_autoptr (WeftWait) wait = g_list_model_get_item (list, i);
      WeftItem *function = WEFT_ITEM (weft_wait_get_function (wait));
      WeftItem *waker_function = WEFT_ITEM (weft_wait_get_waker_function (wait));

      g_string_append_printf (text, "%s for %s: %lu in %lu", weft_wait_get_thread_name (wait),
                              weft_wait_get_waker (wait), weft_wait_get_total (wait),
                              weft_wait_get_count (wait));
      if (function != NULL)
        g_string_append_printf (text, ", %lu in %s", weft_wait_get_function_total (wait),
                                weft_item_get_name (function));
      if (waker_function != NULL)
        g_string_append_printf (text, ", from %s", weft_item_get_name (waker_function));
      if (weft_wait_get_first_waker (wait) != NULL)
        g_string_append_printf (text, ", first %s", weft_wait_get_first_waker (wait));
      g_string_append_c (text, '\n');
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_busiest_and_most_waiting (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_TIMELINE);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftSelection) range = NULL;
  g_autoptr (WeftSelection) one = NULL;

  add_span (profile, SPARE, 0, 1000, WEFT_SPAN_KIND_BLOCKED, WEFT_SPAN_FLAGS_PARKED);
  add_span (profile, HOLDER, 0, 80, WEFT_SPAN_KIND_RUNNING, 0);
  add_span (profile, FIRST, 0, 70, WEFT_SPAN_KIND_RUNNING, 0);
  add_span (profile, FIRST, 70, 500, WEFT_SPAN_KIND_UNKNOWN, 0);
  add_span (profile, SECOND, 0, 40, WEFT_SPAN_KIND_RUNNABLE, 0);
  add_span (profile, SECOND, 40, 41, WEFT_SPAN_KIND_RUNNING, 0);
  add_span (profile, SECOND, 41, 100, WEFT_SPAN_KIND_PREEMPTED, 0);
  all = weft_profile_select (profile);
  assert_times (all, WEFT_TRACK_KIND_THREAD, 9,
                "holder: 80, runs 80, waits 0\nworker: 100, runs 1, waits 99\n"
                "worker: 500, runs 70, waits 0\nspare: 1000, runs 0, waits 0\n");
  assert_waits (all, WEFT_TRACK_KIND_THREAD, 9, "");
  range = weft_selection_with_time_range (all, 60, 90);
  one = weft_selection_with_track (range, weft_profile_find_track (profile, "worker"));
  assert_times (one, WEFT_TRACK_KIND_THREAD, 9, "worker: 30, runs 10, waits 0\n");
}

static void
test_wakers (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_TIMELINE);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftSelection) range = NULL;

  add_wait (profile, HOLDER, 0, 1, IN_NAP, -1, -1);
  add_wait (profile, HOLDER, 2, 3, IN_NAP, -1, -1);
  add_wait (profile, HOLDER, 10, 100, IN_FLUSH, -1, -1);
  add_wait (profile, FIRST, 5, 101, IN_QUERY, HOLDER, IN_FLUSH);
  add_wait (profile, SECOND, 6, 103, IN_QUERY, FIRST, IN_QUERY);
  g_assert_true (weft_sink_add_track (WEFT_SINK (profile), HOLDER, 0, WEFT_TRACK_KIND_THREAD, 7,
                                      "flusher", NULL));
  all = weft_profile_select (profile);
  assert_waits (all, WEFT_TRACK_KIND_THREAD, 9,
                "worker for worker: 97 in 1, 97 in query, from query, first flusher\n"
                "worker for flusher: 96 in 1, 96 in query, from flush\n"
                "flusher for timer: 92 in 3, 90 in flush\n");
  range = weft_selection_with_time_range (all, 0, 4);
  assert_waits (range, WEFT_TRACK_KIND_THREAD, 9, "flusher for timer: 2 in 2, 2 in nap\n");
}

/* A filter that leaves the lock's holder out leaves only its name. */
static void
test_first_waker_without_a_track (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;

  g_assert_true (weft_sink_add_linked_span (WEFT_SINK (profile), FIRST, 5, 101,
                                            WEFT_SPAN_KIND_BLOCKED, 0, "", "", IN_QUERY, -1, -1,
                                            "flusher", NULL));
  add_wait (profile, SECOND, 6, 103, IN_QUERY, FIRST, -1);
  all = weft_profile_select (profile);
  assert_waits (all, WEFT_TRACK_KIND_THREAD, 1,
                "worker for worker: 97 in 1, 97 in query, first flusher\n");
}

/* The waker has waited in the same place, but has run for most of the other's wait. */
static void
test_taking_turns_is_no_queue (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;

  add_wait (profile, FIRST, 0, 10, IN_QUERY, HOLDER, -1);
  add_wait (profile, SECOND, 5, 100, IN_QUERY, FIRST, -1);
  all = weft_profile_select (profile);
  assert_waits (all, WEFT_TRACK_KIND_THREAD, 1, "worker for worker: 95 in 1, 95 in query\n");
}

static void
test_green_threads (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;

  add_life (profile, 1, "manager", 2, 5000, NULL);
  add_life (profile, 2, "owner", 900, 0, "timer");
  for (guint i = 3; i < 6; i++)
    add_life (profile, i, "handler", 0, 800, "owner");
  all = weft_profile_select (profile);
  assert_times (all, WEFT_TRACK_KIND_GREEN_THREAD, 9,
                "owner: 900, runs 900, waits 0\nhandler: 2400, runs 0, waits 2400\n"
                "manager: 5002, runs 2, waits 0\n");
  assert_waits (all, WEFT_TRACK_KIND_GREEN_THREAD, 1, "handler for owner: 2400 in 3\n");
  assert_times (all, WEFT_TRACK_KIND_THREAD, 9, "");
}

static guint64
add_up_waits (WeftSelection *selection, WeftTrackKind kind, guint max_rows)
{
  g_autoptr (GListModel) list = weft_selection_list_waits (selection, kind);
  guint64 total = 0;

  g_assert_cmpuint (g_list_model_get_n_items (list), <=, max_rows);
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (WeftWait) wait = g_list_model_get_item (list, i);

      total += weft_wait_get_total (wait);
    }
  return total;
}

static void
test_many_green_threads (void)
{
  const guint n_threads = 50000;
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (GListModel) list = NULL;
  guint64 count = 0;
  guint n_found = 0;

  for (guint i = 0; i < n_threads; i++)
    {
      g_autofree char *name = g_strdup_printf ("thread %u", i);

      add_life (profile, i, name, i == 30000 ? 7 : 1, i == 40000 ? 9 : 1, "cache");
    }
  all = weft_profile_select (profile);
  list = weft_selection_list_thread_times (all, WEFT_TRACK_KIND_GREEN_THREAD);
  g_assert_cmpuint (g_list_model_get_n_items (list), <, 10000);
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (WeftThreadTimes) times = g_list_model_get_item (list, i);

      count += weft_thread_times_get_n_threads (times);
      n_found += i < 3 && g_strv_contains ((const char *[]){ "thread 30000", "thread 40000", NULL },
                                           weft_thread_times_get_name (times));
    }
  g_assert_cmpuint (count, ==, n_threads);
  g_assert_cmpuint (n_found, ==, 2);
  g_assert_cmpuint (add_up_waits (all, WEFT_TRACK_KIND_GREEN_THREAD, 20000), ==, n_threads + 8);
}

/* Each of 300 threads with names of their own wakes each other. */
static void
test_many_pairs (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;

  for (guint i = 0; i < 300; i++)
    {
      g_autofree char *name = g_strdup_printf ("pool-%u", i);

      g_assert_true (weft_sink_add_track (WEFT_SINK (profile), i, 0, WEFT_TRACK_KIND_THREAD,
                                          7 + (int) i, name, NULL));
    }
  for (guint i = 0; i < 300 * 300; i++)
    add_wait (profile, i / 300, 0, i == 200 * 300 + 100 ? 1001 : 1, -1, (int) i % 300, -1);
  all = weft_profile_select (profile);
  assert_waits (all, WEFT_TRACK_KIND_THREAD, 1, "pool-200 for pool-100: 1001 in 1\n");
  g_assert_cmpuint (add_up_waits (all, WEFT_TRACK_KIND_THREAD, 20000), ==, 300 * 300 + 1000);
}

static void
test_hide_system (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_NONE);
  WeftSink *sink = WEFT_SINK (profile);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftSelection) own = NULL;
  g_autoptr (GListModel) list = NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_true (weft_sink_add_event (sink, 0, "off-cpu", "nanoseconds", NULL) &&
                 weft_sink_add_stack (sink, 3, (guint[]){ 4, 3 }, 2, NULL) &&
                 weft_sink_add_stack (sink, 4, (guint[]){ 4 }, 1, NULL));
  for (guint stack = 0; stack < 5; stack++)
    g_assert_true (weft_sink_add_sample (sink, 0, 0, -1, 0, stack, 5 - stack, NULL));
  all = weft_profile_select (profile);
  own = weft_selection_with_transform (all, WEFT_TRANSFORM_HIDE_SYSTEM, NULL);
  list = weft_selection_list_functions (own);
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (list, i);

      g_string_append_printf (text, "%s %lu ", weft_cost_get_name (cost),
                              weft_cost_get_self (cost));
    }
  g_assert_cmpstr (text->str, ==, "query 5 flush 4 nap 3 futex 2 schedule 1 ");
}

static void
test_undeclared_stack_of_a_wait (void)
{
  g_autoptr (WeftProfile) profile = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftLifetime) life = weft_lifetime_new (1, "thread 1", 0, 1);
  g_autoptr (GError) error = NULL;

  weft_lifetime_add_wait (life, "kernel", NULL, IN_NAP + 1, 1, 1);
  g_assert_false (weft_sink_add_lifetime (WEFT_SINK (profile), 0, life, &error));
  g_assert_nonnull (error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/threads/busiest-and-most-waiting", test_busiest_and_most_waiting);
  g_test_add_func ("/threads/green", test_green_threads);
  g_test_add_func ("/threads/many-green", test_many_green_threads);
  g_test_add_func ("/waits/wakers", test_wakers);
  g_test_add_func ("/waits/first-waker-without-a-track", test_first_waker_without_a_track);
  g_test_add_func ("/waits/taking-turns-is-no-queue", test_taking_turns_is_no_queue);
  g_test_add_func ("/waits/many-pairs", test_many_pairs);
  g_test_add_func ("/waits/hide-system", test_hide_system);
  g_test_add_func ("/waits/undeclared-stack", test_undeclared_stack_of_a_wait);
  return g_test_run ();
}

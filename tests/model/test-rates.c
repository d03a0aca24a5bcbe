/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The rates that a timeline draws for counters that only grow. */

#include <weft-host.h>

#define WEFT_COMPILATION
#include "weft-lanes-private.h"

#define MILLISECOND 1000000
#define START (5 * (guint64) MILLISECOND)
#define N_ROUNDS 10
#define COLUMNS_PER_ROUND 20

/* From the START, each capability allocates 1,000 bytes a millisecond. They tell of it a
 * microsecond apart. */
static WeftProfile *
make_profile (int n_capabilities)
{
  WeftProfile *profile = weft_profile_new_with_flags (WEFT_PROFILE_FLAGS_TIMELINE);
  WeftSink *sink = WEFT_SINK (profile);
  double allocated = 0;

  g_assert_true (weft_sink_add_process (sink, 0, 7, "app", NULL) &&
                 weft_sink_add_counter (sink, 0, 0, "Heap", "Allocated", "bytes", NULL) &&
                 weft_sink_set_counter_kind (sink, 0, WEFT_COUNTER_KIND_HEAP_ALLOCATED, -1, NULL));
  for (int cap = 0; cap < n_capabilities; cap++)
    g_assert_true (
        weft_sink_add_track (sink, cap, 0, WEFT_TRACK_KIND_CAPABILITY, cap, "cap", NULL) &&
        weft_sink_add_span (sink, cap, START, START + 1, WEFT_SPAN_KIND_RUNNING,
                            WEFT_SPAN_FLAGS_NONE, "thread", "", NULL));
  for (guint64 round = 1; round <= N_ROUNDS; round++)
    for (guint64 left = n_capabilities; left-- > 0;)
      {
        allocated += 1000;
        g_assert_true (weft_sink_add_counter_value (
            sink, 0, START + round * MILLISECOND - left * 1000, allocated, NULL));
      }
  g_assert_true (
      weft_sink_set_time_range (sink, 0, 0, START + (guint64) N_ROUNDS * MILLISECOND, NULL) &&
      weft_sink_finish (sink, NULL));
  return profile;
}

static void
find_rates (WeftProfile *profile, const WeftColumns *columns, double *rates)
{
  g_autoptr (GListModel) counters = weft_profile_list_counters (profile);
  g_autoptr (WeftCounter) counter = g_list_model_get_item (counters, 0);
  WeftLanes *lanes = weft_private_lanes_new (profile);

  weft_private_lanes_find_rates (lanes, counter, columns, rates);
  weft_private_lanes_free (lanes);
}

static void
test_steady (gconstpointer data)
{
  int n_capabilities = GPOINTER_TO_INT (data);
  g_autoptr (WeftProfile) profile = make_profile (n_capabilities);
  double rates[(START / MILLISECOND + N_ROUNDS) * COLUMNS_PER_ROUND] = { 0 };
  WeftColumns columns = { 0, (double) MILLISECOND / COLUMNS_PER_ROUND, G_N_ELEMENTS (rates) };

  find_rates (profile, &columns, rates);
  for (guint i = 0; i < G_N_ELEMENTS (rates); i++)
    g_assert_cmpfloat_with_epsilon (
        rates[i], _weft_columns_get_time (&columns, i) < START ? 0 : n_capabilities * 1e6, 1);
}

/* Sparks run from 10 to 50 ns on one capability, and from 20 to 40 and from 60 to 70 on another. */
static void
test_spark_time (void)
{
  static const double at_work[] = { 0, 1, 2, 2, 1, 0, 1, 0 };
  g_autoptr (WeftProfile) profile = weft_profile_new_with_flags (WEFT_PROFILE_FLAGS_TIMELINE);
  WeftSink *sink = WEFT_SINK (profile);
  double rates[G_N_ELEMENTS (at_work)] = { 0 };

  g_assert_true (weft_sink_add_process (sink, 0, 7, "app", NULL) &&
                 weft_sink_add_counter (sink, 0, 0, "Sparks", "Time", "nanoseconds", NULL) &&
                 weft_sink_set_counter_kind (sink, 0, WEFT_COUNTER_KIND_SPARK_TIME, -1, NULL) &&
                 weft_sink_add_counter_value (sink, 0, 40, 20, NULL) &&
                 weft_sink_add_counter_value (sink, 0, 50, 60, NULL) &&
                 weft_sink_add_counter_value (sink, 0, 70, 70, NULL) &&
                 weft_sink_finish (sink, NULL));
  find_rates (profile, &(WeftColumns){ 0, 10, G_N_ELEMENTS (rates) }, rates);
  for (guint i = 0; i < G_N_ELEMENTS (rates); i++)
    g_assert_cmpfloat_with_epsilon (rates[i], at_work[i] * 1e9, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/rates/one-capability", GINT_TO_POINTER (1), test_steady);
  g_test_add_data_func ("/rates/two-capabilities", GINT_TO_POINTER (2), test_steady);
  g_test_add_data_func ("/rates/many-capabilities", GINT_TO_POINTER (48), test_steady);
  g_test_add_func ("/rates/spark-time", test_spark_time);
  return g_test_run ();
}

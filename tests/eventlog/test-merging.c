/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "log-builder.h"

static GBytes *
make_log (const char *types, const char *events)
{
  GByteArray *log = g_byte_array_new ();

  log_add_header (log, types);
  log_add_block (log, 0, 1, 900, events);
  return log_finish (log);
}

/* The second log is GHC 7.8.2's, and began 500 ns before the first. */
static void
test_merge (void)
{
  g_autoptr (GBytes) first = make_log ("1=4 18=14 43=16 45=2 161=65535 207=14",
                                       "2:43 8:100 4:1 8:9 4:1100 2:45 8:110 2:1 2:1 8:120 4:7 "
                                       "2:161 8:130 2:11 4:4 z:f z:M z:l 1:0");
  g_autoptr (GBytes) second =
      make_log ("2=10 8=6 18=14 43=16 50=12 58=65535 167=65535 207=13",
                "2:43 8:50 4:1 8:9 4:550 2:2 8:60 4:1 2:9 4:2 2:8 8:70 4:1 2:0 2:50 8:615 4:0 8:64 "
                "2:207 8:700 1:5 p:12 2:167 8:800 2:17 4:0 8:1 1:1 4:1");
  g_autoptr (WeftJob) job = job_for_bytes (first, NULL);
  g_autoptr (GInputStream) stream = stream_for_bytes (second, 3);
  g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, NULL);
  g_autoptr (GBytes) merged = NULL;
  g_autofree char *json = NULL;

  weft_job_add_input (job, input);
  merged = run_job (job, "eventlog", NULL);
  json = bytes_to_json (merged, 0, WEFT_ORDER_TIME, NULL, NULL);
  assert_contains (json,
                   "{'kind':'stop-thread','time':60,'cap':2,'thread':8,'status':'black-hole','info'"
                   ":9}\n{'kind':'thread-wakeup','time':70,'cap':2,'thread':8,'other_cap':2}");
  assert_contains (json, "{'kind':'heap-size','time':615,'cap':2,'capset':2,'size':64}\n{'kind':'"
                         "run-thread','time':620,'cap':0,'thread':7}");
  assert_contains (json, "'block_size':32,");
  assert_contains (json, "'target_cap':2,'tick':1,'stack':[5]");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/merge/renumbers-and-aligns", test_merge);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "log-builder.h"
#include "transcript.h"

#define TYPES                                                                                      \
  "0=4 1=4 2=10 8=6 9=0 10=0 12=0 18=14 19=65535 30=65535 32=8 34=56 44=65535 49=12 50=12 53=58 "  \
  "58=65535 "                                                                                      \
  "59=0 161=65535 162=8 163=65535 164=65535 166=16 167=65535 168=8 169=65535"

static void
check (const char *on_cap_0, const char *on_cap_1, const char *global, const char *expected)
{
  GByteArray *out = g_byte_array_new ();
  g_autoptr (GBytes) log = NULL;
  g_autoptr (WeftJob) job = NULL;
  g_autoptr (Transcript) sink = transcript_new ();

  log_add_header (out, TYPES);
  log_add_block (out, 0, 1, 99, on_cap_0);
  log_add_block (out, 1, 1, 99, on_cap_1);
  log_add_block (out, 0xffff, 1, 99, global);
  log = log_finish (out);
  job = job_for_bytes (log, NULL);
  sink->flags = g_str_has_prefix (expected, "life")
                    ? WEFT_SINK_FLAGS_LIFETIMES | WEFT_SINK_FLAGS_SAMPLES_ONLY
                    : 0;
  g_assert_true (weft_job_load (job, WEFT_SINK (sink), NULL, NULL));
  assert_contains (sink->text->str, expected);
}

static void
test_process (void)
{
  check ("", "", "2:30 8:2 2:13 4:0 z:/bin/app 2:32 8:3 4:0 4:42",
         "process 0 42 app\ntrack 0 0 0 Capability 0\ntrack 1 0 1 Capability 1\nrange 1-3 from "
         "0\nfinish\n");
}

static void
test_runs (void)
{
  check ("2:1 8:10 4:5 2:2 8:20 4:5 2:7 4:0 2:1 8:40 4:5 2:2 8:50 4:5 2:5 4:0",
         "2:1 8:25 4:6 2:44 8:30 2:10 4:5 t:worker", "",
         "span 0 10-20 worker (thread 5: blocked on an MVar)\nspan 0 40-50 worker (thread 5: "
         "thread finished)\nspan 1 25-50 thread 6 () open\n");
}

static void
test_collections (void)
{
  check ("2:12 8:10 2:9 8:15 2:53 8:22 4:0 2:1 p:52 2:10 8:20 2:12 8:40",
         "2:9 8:12 2:10 8:25 2:9 8:45", "",
         "span 0 10-15 GC sync ()\nspan 1 12-15 GC sync ()\nspan 0 15-20 GC (generation 1)\ntrack "
         "2 0 -1 Program\nspan 2 10-20 GC pause (generation 1)\nspan 1 15-25 GC (generation "
         "1)\nspan 0 40-45 GC sync () open\n");
}

static void
test_holdup (void)
{
  check ("2:12 8:10 2:9 8:50", "2:1 8:5 4:6 2:2 8:45 4:6 2:3 4:0 2:9 8:47", "",
         "span 0 10-50 GC sync (thread 6)\nspan 1 47-50 GC sync (thread 6)\n");
  check ("2:12 8:10 2:9 8:50", "2:1 8:5 4:6 2:2 8:12 4:6 2:3 4:0 2:9 8:47", "",
         "span 0 10-50 GC sync ()\n");
}

/* It waits from 10, runs from 12, overflows at 20, is stopped from 22 to 30, runs from 31, blocks
 * at 40, is woken at 60, and runs from 65 to 70. */
static void
test_lifetime (void)
{
  check ("2:0 8:10 4:5 2:1 8:12 4:5 2:2 8:20 4:5 2:1 4:0 2:12 8:22 2:9 8:23 2:10 8:30 2:1 8:31 4:5 "
         "2:2 8:40 4:5 2:12 4:0 2:1 8:65 4:5 2:2 8:70 4:5 2:5 4:0",
         "2:8 8:60 4:5 2:0", "", "life thread 5 10-70 running=22 runnable=10 gc=8 stm=20\n");
}

static void
test_counters_add_up (void)
{
  check ("2:49 8:10 4:0 8:100 2:49 8:30 4:0 8:150 2:34 8:40 8:9 p:40 8:2",
         "2:49 8:20 4:0 8:7 2:50 8:21 4:0 8:4096", "",
         "counter 10 Heap/Allocated 100\ncounter 20 Heap/Allocated 107\ncounter 21 Heap/Size "
         "4096\ncounter 30 Heap/Allocated 157\ncounter 40 Sparks/Created 9\ncounter 40 "
         "Sparks/Remaining 2\n");
}

static void
test_messages (void)
{
  check ("2:19 8:10 2:7 t:START x:2061 2:19 8:15 2:7 t:START x:2062 2:58 8:30 2:1 t:m",
         "2:19 8:20 2:6 t:STOP x:2061 2:19 8:25 2:6 t:STOP x:2063", "",
         "log 1 20 STOP a\nspan 0 10-20 a ()\nlog 1 25 STOP c\ninstant 0 30 m\nspan 0 15-30 b () "
         "open\n");
}

#define CENTRES "2:161 8:2 2:20 4:1 z:fib z:M z:M.hs:4:1 1:0 2:161 8:2 2:14 4:2 z:main z:M z:- 1:0 "

static void
test_time_profile (void)
{
  check ("", "", CENTRES "2:168 8:3 8:500 2:167 8:10 2:21 4:1 8:1 1:2 4:1 4:2",
         "event 0 time-profile nanoseconds\nsample 1 10 MAIN;M.main;M.fib 500\n");
}

static void
test_heap_profile (void)
{
  check ("", "",
         CENTRES
         "2:162 8:10 8:0 2:163 8:11 2:18 1:0 8:64 1:2 4:1 4:2 2:166 8:90 8:0 8:20 2:164 8:91 2:14 "
         "1:0 8:8 z:0x4a 2:169 8:95 2:30 8:0x4a z:t z:1 z:T z:go z:M z:M.hs:9:1 p:2",
         "counter 10 Heap profile/M.fib/M.main 64\ncounter 20 Heap profile/M.fib/M.main 0\ncounter "
         "20 Heap profile/M.go at M.hs:9:1 8\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ghc/process", test_process);
  g_test_add_func ("/ghc/runs", test_runs);
  g_test_add_func ("/ghc/collections", test_collections);
  g_test_add_func ("/ghc/holdup", test_holdup);
  g_test_add_func ("/ghc/lifetime", test_lifetime);
  g_test_add_func ("/ghc/counters-add-up", test_counters_add_up);
  g_test_add_func ("/ghc/messages", test_messages);
  g_test_add_func ("/ghc/time-profile", test_time_profile);
  g_test_add_func ("/ghc/heap-profile", test_heap_profile);
  return g_test_run ();
}

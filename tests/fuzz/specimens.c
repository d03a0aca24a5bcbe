/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <zstd.h>

#include "log-builder.h"
#include "perf-builder.h"
#include "specimens.h"

/* Small recordings that reach what the fixtures do not. The two runs are of one program, whose
 * process is 7 and whose threads are 7 and 8. */

#define SECOND G_GUINT64_CONSTANT (1000000000)
#define TICK G_GUINT64_CONSTANT (100000)
#define USER "8:-512"
#define KERNEL "8:-128"

/* The parts together have every type of record, of field in a sample, and of feature. */
GBytes *
specimen_of_perf_kinds (gboolean big_endian, gboolean pipe, guint part, guint n_parts)
{
  static const char filler[] = "8:1 8:1 8:2 8:1 s:text p:64";
  PerfBuilder builder = { big_endian, pipe, .n_events = 2 };

  builder.events[0] = (Event){ "all",
                               .period = 1,
                               .sample_type = 0xffffff,
                               .read_format = 0x1f,
                               .flags = FLAG_SAMPLE_ID_ALL,
                               .branch_type = 1 << 17,
                               .user_regs = 3,
                               .interrupt_regs = 1,
                               .id = 1 };
  builder.events[1] = (Event){ .name = "few", .sample_type = PERF_SAMPLE_IDENTIFIER, .id = 2 };
  for (guint feature = 3; feature <= 36; feature++)
    if (feature != 12 && feature != 24 && feature % n_parts == part)
      builder.features[feature] = feature < 11 || feature == 36 ? "S:text"
                                  : feature == 11               ? "4:1 S:perf"
                                                                : "4:1 4:4 t:text 4:1 p:32";
  for (guint type = 1 + part; type <= 22; type += n_parts)
    if (type != PERF_RECORD_SAMPLE)
      perf_add (&builder, type, 2, "%s 4:7 4:7 8:%u 8:1 8:1 8:0 8:1", filler, type);
  perf_add (&builder, PERF_RECORD_SAMPLE, 2,
            "8:1 8:0x1000 4:7 4:7 8:30 8:0 8:1 8:1 8:0 8:10 8:1 8:5 8:5 8:9 8:1 8:0 8:2 " USER
            " 8:0x1000 4:4 4:0 8:1 8:0 8:1 8:2 8:3 8:2 p:16 8:8 8:1 8:8 8:1 8:2 8:3 8:2 8:4 p:32 "
            "8:8 8:0");
  perf_add (&builder, PERF_RECORD_SAMPLE, 2, "8:2");
  for (guint type = 65 + part; type <= 87; type += n_parts)
    if (type == 66 || type == 71)
      perf_add (&builder, type, 0, "p:48");
    else if (type != 81 && type != 83)
      perf_add (&builder, type, 0, "%s p:%u", filler, type == 84 ? 840 : 8);
  return perf_finish (&builder);
}

static void
add_at (PerfBuilder *builder, guint tick, int tid, guint type, guint16 misc, const char *words)
{
  perf_add (builder, type, misc, "%s 4:7 4:%d 8:%lu 8:%d", words, tid, SECOND + tick * TICK,
            tid - 7);
}

static void
add_sample (PerfBuilder *builder, guint tick, int tid, const char *chain)
{
  perf_add (builder, PERF_RECORD_SAMPLE, 2, "8:0x1010 4:7 4:%d 8:%lu 8:%d 8:%lu %s", tid,
            SECOND + tick * TICK + 10, tid - 7, TICK, chain);
}

static void
pack_records (PerfBuilder *builder)
{
  g_autoptr (GByteArray) plain = g_steal_pointer (&builder->data);
  guint8 packed[4096];
  size_t size = ZSTD_compress (packed, sizeof packed, plain->data, plain->len, 1);

  g_assert_false (ZSTD_isError (size));
  builder->data = g_byte_array_new ();
  pack (builder->data, FALSE, "4:81 2:0 2:%zu", 8 + size);
  g_byte_array_append (builder->data, packed, size);
}

GBytes *
specimen_of_perf_run (gboolean has_clock, gboolean packed)
{
  PerfBuilder builder = perf_builder_plain ();

  builder.pipe = !has_clock;
  builder.events[0].sample_type |= PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
  builder.events[0].flags |= 1 << 26; /* context_switch */
  builder.features[6] = "S:x86_64";
  if (has_clock)
    builder.features[29] = "4:1 4:1 8:1700000000000000000 8:1000000000";
  add_at (&builder, 0, 7, PERF_RECORD_MMAP, 1,
          "4:-1 4:0 8:0xffffffff81000000 8:0x100000 8:0xffffffff81000000 s:[kernel.kallsyms]_text");
  add_at (&builder, 0, 7, PERF_RECORD_COMM, 0x2000, "4:7 4:7 s:app");
  add_at (&builder, 0, 7, PERF_RECORD_MMAP, 2, "4:7 4:7 8:0x1000 8:0x1000 8:0 s:/app");
  add_at (&builder, 0, 7, PERF_RECORD_MMAP, 2, "4:7 4:7 8:0x1800 8:0x100 8:0 s://anon");
  add_at (&builder, 0, 7, 17, 0, "8:0xffffffffc0000000 4:64 2:1 2:0 s:bpf_prog");
  add_at (&builder, 1, 7, PERF_RECORD_FORK, 0, "4:7 4:7 4:8 4:7 8:1000100000");
  add_at (&builder, 1, 7, PERF_RECORD_FORK, 0, "4:9 4:7 4:9 4:7 8:1000100000");
  for (guint tick = 2; tick < 22; tick += 2)
    add_sample (&builder, tick, 7 + tick / 2 % 2,
                tick % 3 == 0 ? "8:4 " KERNEL " 8:0xffffffff81001010 " USER " 8:0x1810"
                              : "8:3 " USER " 8:0x1010 8:0x1100");
  perf_add (&builder, 68, 0, " ");
  add_at (&builder, 22, 8, PERF_RECORD_SWITCH, 0x6000, "");
  add_at (&builder, 23, 8, PERF_RECORD_SWITCH_CPU_WIDE, 0, "4:9 4:9");
  add_sample (&builder, 24, 8, "8:2 8:-640 8:5");
  add_at (&builder, 25, 8, 22, 2, "8:5 8:1 8:0x1010");
  add_at (&builder, 26, 8, PERF_RECORD_LOST, 0, "8:1 8:3");
  add_at (&builder, 26, 8, PERF_RECORD_THROTTLE, 0, "8:1002600000 8:1 8:1");
  add_at (&builder, 27, 8, PERF_RECORD_UNTHROTTLE, 0, "8:1002700000 8:1 8:1");
  add_at (&builder, 40, 8, PERF_RECORD_EXIT, 0, "4:7 4:1 4:8 4:1 8:1004000000");
  add_at (&builder, 40, 7, PERF_RECORD_EXIT, 0, "4:7 4:1 4:7 4:1 8:1004000000");
  if (packed)
    pack_records (&builder);
  return perf_finish (&builder);
}

/* The parts together have every kind that Weft knows. */
GBytes *
specimen_of_log_kinds (guint part, guint n_parts)
{
  g_autoptr (WeftEventlogHeader) header = weft_eventlog_header_new_default ();
  g_autoptr (GString) declared = g_string_new ("18=14");
  g_autoptr (GString) events = g_string_new (NULL);
  GPtrArray *types = weft_eventlog_header_get_types (header);
  GByteArray *out = g_byte_array_new ();

  for (guint i = part; i < types->len; i += n_parts)
    {
      guint id = weft_eventlog_type_get_id (types->pdata[i]);
      int size = weft_eventlog_type_get_size (types->pdata[i]);

      if (id == 18)
        continue;
      g_string_append_printf (declared, " %u=%u", id, (guint16) size);
      g_string_append_printf (events, "2:%u 8:%u %s p:%d ", id, 1 + id,
                              size < 0 ? "2:36 4:1 4:0 t:text" : "", size < 0 ? 24 : size);
    }
  log_add_header (out, declared->str);
  log_add_block (out, 0, 1, 1000, events->str);
  return log_finish (out);
}

static const char run_types[] =
    "18=14 59=0 0=4 1=4 2=10 3=4 4=6 8=6 9=0 10=0 11=0 12=0 20=0 21=0 22=0 32=8 34=56 43=16 45=2 "
    "46=2 49=12 50=12 51=12 53=58 54=0 55=18 56=12 57=8 162=8 165=8 166=16 168=8 200=0 201=4 202=0 "
    "203=0 204=0 205=0 19=65535 29=65535 30=65535 44=65535 58=65535 160=65535 161=65535 163=65535 "
    "164=65535 167=65535 169=65535";

/* Each of @events is "ID PAYLOAD". They are half a tick apart. */
static void
add_events (GByteArray *out, guint cap, const char *const *events)
{
  g_autoptr (GString) words = g_string_new (NULL);

  for (guint i = 0; events[i] != NULL; i++)
    {
      g_autoptr (GByteArray) payload = g_byte_array_new ();
      char *rest;
      guint id = g_ascii_strtoull (events[i], &rest, 10);
      g_autofree char *variable = g_strdup_printf (" %u=65535", id);

      pack (payload, TRUE, "%s", rest);
      g_string_append_printf (words, " 2:%u 8:%lu ", id, TICK + i * TICK / 2);
      if (strstr (run_types, variable) != NULL)
        g_string_append_printf (words, "2:%u", payload->len);
      g_string_append (words, rest);
    }
  log_add_block (out, cap, 1, 40 * TICK, words->str);
}

GBytes *
specimen_of_log_run (void)
{
  GByteArray *out = g_byte_array_new ();

  log_add_header (out, run_types);
  add_events (out, 0,
              (const char *[]){ "0 4:1",
                                "1 4:1",
                                "44 4:1 t:main",
                                "19 t:START x:20 t:work",
                                "2 4:1 2:6 4:0",
                                "1 4:1",
                                "2 4:1 2:1 4:0",
                                "12",
                                "9",
                                "21",
                                "20",
                                "22",
                                "54",
                                "49 4:0 8:4096",
                                "50 4:0 8:8192",
                                "51 4:0 8:1024",
                                "53 4:0 2:1 8:100 8:1 8:1 4:2 8:60 8:100 8:80",
                                "10",
                                "1 4:1",
                                "8 4:2 2:1",
                                "19 t:STOP x:20 t:work",
                                "58 t:mark",
                                "34 8:1 p:48",
                                "2 4:1 2:5 4:0",
                                NULL });
  add_events (out, 1,
              (const char *[]){ "0 4:2", "1 4:2", "2 4:2 2:8 4:1", "3 4:2", "4 4:2 2:0", "1 4:2",
                                "2 4:2 2:3 4:0", "11", "9", "21", "22", "10", "1 4:2",
                                "2 4:2 2:7 4:0", NULL });
  add_events (out, 0xffff,
              (const char *[]){ "43 4:1 8:1700000000 4:100000",
                                "55 8:0xa0 2:0 8:7",
                                "55 8:0xb0 2:1 8:8",
                                "45 2:0",
                                "45 2:1",
                                "32 4:0 4:7",
                                "29 4:0 t:GHC-9.0.2 x:20 t:rts_thr_l",
                                "30 4:0 z:./app z:1",
                                "160 1:0 8:1000 4:1 p:7",
                                "161 4:1 z:f z:Main z:Main.hs 1:0",
                                "168 8:1000",
                                "167 4:0 8:1 1:2 4:1 4:2",
                                "169 8:0x1010 z:t z:1 z:T z:f z:M z:M.hs",
                                "162 8:0",
                                "163 1:0 8:64 1:1 4:1",
                                "164 1:0 8:32 z:0x1010",
                                "165 8:0",
                                "166 8:1 8:900000",
                                "164 1:0 8:48 z:LAG",
                                "165 8:1",
                                "200",
                                "202",
                                "203",
                                "201 4:1",
                                "204",
                                "205",
                                "56 8:0xb0 2:1 2:0",
                                "57 8:0xb0",
                                "46 2:1",
                                NULL });
  return log_finish (out);
}

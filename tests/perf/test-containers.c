/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <zstd.h>

#include "perf-builder.h"

static void
add_samples (PerfBuilder *builder, guint64 first, guint step, guint count)
{
  for (guint64 i = 0; i < count; i++)
    perf_add_sample (builder, first + i * step, 7, 0x1000);
}

static char *
list_times (WeftReader *reader, GError **error)
{
  g_autoptr (GPtrArray) samples = pull_records (reader, "sample", error);
  GString *times = g_string_new (NULL);

  for (guint i = 0; i < samples->len; i++)
    g_string_append_printf (times, "%s%lu", i > 0 ? " " : "",
                            weft_record_get_time (samples->pdata[i]));
  return g_string_free (times, FALSE);
}

/* Takes @file. A @code of -1 means no error. */
static void
check_times (GBytes *file, const char *expected, int code, const char *notice, gint64 count)
{
  for (gsize step = 0; step < 2; step++)
    {
      g_autoptr (WeftReader) reader = open_bytes (file, step, WEFT_ORDER_TIME);
      g_autoptr (GError) error = NULL;
      g_autofree char *times = list_times (reader, code >= 0 ? &error : NULL);
      g_autoptr (GPtrArray) notices = weft_reader_dup_notices (reader);

      g_assert_cmpstr (times, ==, expected);
      if (code >= 0)
        g_assert_error (error, WEFT_ERROR, code);
      g_assert_cmpint (find_notice (notices, notice != NULL ? notice : "late-records"), ==,
                       notice != NULL ? count : -1);
    }
  g_bytes_unref (file);
}

static void
test_headers (void)
{
  const guint sizes[] = { 64, 72, 96, 136, 176, 256 };

  for (guint variant = 0; variant < 8 * G_N_ELEMENTS (sizes); variant++)
    {
      PerfBuilder builder = perf_builder_plain ();

      builder.big_endian = variant % 2 == 1;
      builder.pipe = variant / 2 % 4 == 1;
      builder.magic = variant / 2 % 4 >= 2 ? "PERFFILE" : NULL;
      builder.header_size = variant / 2 % 4 == 3 ? 72 : 0;
      builder.events[0].size = sizes[variant / 8];
      add_samples (&builder, 3, 1, 2);
      add_samples (&builder, 1, 1, 2);
      check_times (perf_finish (&builder), "1 2 3 4", -1, NULL, 0);
    }
}

/* Replaces the builder's records by one zstd stream that is never ended, in small pieces. */
static void
compress_records (PerfBuilder *builder, guint32 type)
{
  g_autoptr (GByteArray) plain = g_steal_pointer (&builder->data);
  ZSTD_CCtx *context = ZSTD_createCCtx ();

  for (gsize at = 0; at < plain->len; at += 45)
    {
      guint8 packed[200];
      ZSTD_inBuffer in = { plain->data + at, MIN (45, plain->len - at), 0 };
      ZSTD_outBuffer out = { packed, sizeof packed, 0 };
      g_autoptr (GString) hex = g_string_new (NULL);

      g_assert_cmpuint (ZSTD_compressStream2 (context, &out, &in, ZSTD_e_flush), ==, 0);
      for (gsize i = 0; i < out.pos; i++)
        g_string_append_printf (hex, "%02x", packed[i]);
      if (type == 81)
        perf_add (builder, type, 0, "x:%s", hex->str);
      else
        perf_add (builder, type, 0, "8:%zu x:%s p:%zu", out.pos, hex->str, -out.pos % 8);
      perf_add (builder, 68, 0, " ");
    }
  ZSTD_freeCCtx (context);
}

static void
test_compressed_records (void)
{
  for (guint32 type = 81; type <= 83; type += 2)
    {
      PerfBuilder builder = perf_builder_plain ();

      add_samples (&builder, 1, 1, 6);
      compress_records (&builder, type);
      check_times (perf_finish (&builder), "1 2 3 4 5 6", -1, NULL, 0);
    }
}

static void
test_folder (void)
{
  PerfBuilder builder = perf_builder_plain ();
  g_autoptr (GBytes) head = NULL;
  g_autofree char *path = NULL;
  g_autoptr (GFile) file = NULL;
  g_autoptr (GFile) folder = NULL;

  builder.features[24] = "8:1";
  add_samples (&builder, 1, 1, 1);
  head = perf_finish (&builder);
  path = write_file ("recording/data", g_bytes_get_data (head, NULL), g_bytes_get_size (head));
  for (guint part = 0; part < 3; part++)
    {
      g_autofree char *name = g_strdup_printf ("recording/data.%u", part);

      builder.data = g_byte_array_new ();
      add_samples (&builder, 2 + part / 2, 2, part == 1 ? 0 : 3);
      if (part != 1)
        compress_records (&builder, 81);
      g_assert (builder.data != NULL);
      g_free (write_file (name, builder.data->data, builder.data->len));
      g_byte_array_unref (builder.data);
    }
  file = g_file_new_for_path (path);
  folder = g_file_get_parent (file);
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (WeftReader) reader = weft_reader_open (i == 0 ? folder : file, NULL, NULL);
      g_autofree char *times = list_times (reader, NULL);

      g_assert_cmpstr (times, ==, "1 2 3 4 5 6 7");
    }
  check_times (g_bytes_ref (head), "1", WEFT_ERROR_TRUNCATED, "damage", 0);
}

/* The records lie behind a hole of 5 GiB. */
static void
test_past_4_gib (void)
{
  PerfBuilder builder = perf_builder_plain ();
  const guint64 start = G_GUINT64_CONSTANT (5) << 30;
  g_autoptr (GByteArray) patch = g_byte_array_new ();
  g_autoptr (GBytes) head = NULL;
  g_autofree char *path = NULL;
  g_autofree char *times = NULL;
  g_autoptr (GFile) file = NULL;
  g_autoptr (WeftReader) reader = NULL;
  g_autoptr (GError) error = NULL;
  int fd;

  builder.events[0].name = NULL;
  head = perf_finish (&builder);
  path = write_file ("sparse.data", g_bytes_get_data (head, NULL), g_bytes_get_size (head));
  add_samples (&builder, 1, 1, 3);
  pack (patch, FALSE, "8:%lu 8:%u", start, builder.data->len);
  fd = open (path, O_WRONLY);
  g_assert_cmpint (pwrite (fd, patch->data, patch->len, 40), ==, patch->len);
  g_assert_cmpint (pwrite (fd, builder.data->data, 70, (off_t) start), ==, 70);
  close (fd);
  g_byte_array_unref (builder.data);

  file = g_file_new_for_path (path);
  reader = weft_reader_open (file, NULL, NULL);
  times = list_times (reader, &error);
  g_assert_cmpstr (times, ==, "1 2");
  assert_contains (error->message, "5368709184");
  g_unlink (path);
}

static void
test_simpleperf (void)
{
  PerfBuilder builder = perf_builder_plain ();

  add_samples (&builder, 1, 1, 1);
  pack (builder.data, FALSE, "4:32769 2:1 2:16 p:65544");
  add_samples (&builder, 2, 1, 1);
  check_times (perf_finish (&builder), "1 2", -1, "unknown-records", 1);
}

static GBytes *
make_late_sample (guint64 flags)
{
  PerfBuilder builder = perf_builder_plain ();

  builder.events[0].flags |= flags;
  for (guint64 time = 10; time <= 30; time += 10)
    {
      add_samples (&builder, time, 1, 1);
      perf_add (&builder, 68, 0, " ");
    }
  add_samples (&builder, 15, 10, 2);
  return perf_finish (&builder);
}

static void
test_rounds (void)
{
  check_times (make_late_sample (0), "10 20 15 25 30", -1, "late-records", 1);
  check_times (make_late_sample (FLAG_WRITE_BACKWARD), "10 15 20 25 30", -1, NULL, 0);
}

static void
test_losses_are_not_added (void)
{
  PerfBuilder builder = perf_builder_plain ();

  perf_add (&builder, PERF_RECORD_LOST, 0, "8:1 8:900 p:8 8:5");
  perf_add (&builder, PERF_RECORD_LOST, 0, "8:1 8:52 p:8 8:6");
  perf_add (&builder, PERF_RECORD_LOST_SAMPLES, 0, "8:952 p:16");
  check_times (perf_finish (&builder), "", -1, "lost-records", 952);
}

static void
test_group_counts (void)
{
  Event member = { "leader", .sample_type = PERF_SAMPLE_ID | PERF_SAMPLE_READ,
                   .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID, .id = 1 };
  PerfBuilder builder = { .n_events = 2, .events = { member, member } };
  const guint values[][2] = { { 10, 3 }, { 25, 3 }, { 30, 7 } };
  const guint64 expected[][2] = { { 3, 30 }, { 2, 7 } };
  g_autoptr (GBytes) file = NULL;
  g_autoptr (WeftReader) reader = NULL;
  g_autoptr (GVariant) summary = NULL;
  g_autoptr (GVariant) header = NULL;
  g_autoptr (GVariant) events = NULL;

  builder.events[1].id = 2;
  for (guint i = 0; i < 3; i++)
    perf_add (&builder, PERF_RECORD_SAMPLE, 0, "8:1 8:2 8:%u 8:1 8:%u 8:2", values[i][0],
              values[i][1]);
  file = perf_finish (&builder);
  reader = open_bytes (file, 0, WEFT_ORDER_TIME);
  summary = weft_reader_summarize (reader, NULL, NULL);
  header = g_variant_lookup_value (summary, "header", NULL);
  events = g_variant_lookup_value (header, "events", NULL);
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GVariant) event = g_variant_get_child_value (events, i);
      guint64 found[2];

      g_assert_true (g_variant_lookup (event, "samples", "t", &found[0]) &&
                     g_variant_lookup (event, "period", "t", &found[1]));
      g_assert_cmpmem (found, sizeof found, expected[i], sizeof found);
    }
}

static GBytes *
shorten (GBytes *whole, gsize by)
{
  g_autoptr (GBytes) owned = whole;

  return g_bytes_new_from_bytes (owned, 0, g_bytes_get_size (owned) - by);
}

static void
test_damage (void)
{
  PerfBuilder builder = perf_builder_plain ();

  add_samples (&builder, 1, 1, 3);
  check_times (shorten (perf_finish (&builder), 1), "1 2 3", WEFT_ERROR_TRUNCATED, "damage", 0);

  add_samples (&builder, 1, 1, 1);
  perf_add (&builder, PERF_RECORD_SAMPLE, 0, "8:1");
  add_samples (&builder, 2, 1, 1);
  pack (builder.data, FALSE, "4:9 2:0 2:0");
  add_samples (&builder, 3, 1, 1);
  check_times (perf_finish (&builder), "1 2", WEFT_ERROR_CORRUPT, "unknown-records", 1);

  builder.killed = TRUE;
  add_samples (&builder, 3, 1, 1);
  add_samples (&builder, 1, 1, 2);
  check_times (shorten (perf_finish (&builder), 5), "1 3", WEFT_ERROR_UNFINISHED, "damage", 0);
  check_times (perf_finish (&builder), "", WEFT_ERROR_UNFINISHED, "no-samples", 0);

  builder.pipe = TRUE;
  add_samples (&builder, 1, 1, 1);
  pack (builder.data, FALSE, "t:[_perf_record:_Woken_up");
  check_times (perf_finish (&builder), "1", WEFT_ERROR_CORRUPT, "no-stacks", 0);

  add_samples (&builder, 1, 1, 1);
  perf_add (&builder, 81, 0, "x:0102030405060708");
  check_times (perf_finish (&builder), "1", WEFT_ERROR_CORRUPT, "damage", 0);
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *file;
    WeftError code;
  } inputs[] = {
    { "", WEFT_ERROR_UNKNOWN_FORMAT },
    { "t:PERFILE3 p:200", WEFT_ERROR_UNKNOWN_FORMAT },
    { "t:PERFILE2 8:104 p:20", WEFT_ERROR_INVALID_HEADER },
    { "t:PERFILE2 8:40 p:200", WEFT_ERROR_INVALID_HEADER },
    { "t:PERFILE2 8:104 8:0 8:104 8:144 8:104 p:200", WEFT_ERROR_INVALID_HEADER },
    { "t:PERFILE2 8:104 8:144 8:104 8:0x7fffffffffff 8:104 p:200", WEFT_ERROR_INVALID_HEADER },
    { "t:PERFILE2 8:16 4:71 2:0 2:48 8:0x7fffffffff p:32", WEFT_ERROR_LIMIT },
    { "x:1f8b08 p:30", WEFT_ERROR_UNKNOWN_FORMAT },
    { "t:hdrbhetb z:etb 2:1", WEFT_ERROR_INVALID_HEADER },
    { "t:hdrbhetb t:nonsense p:30", WEFT_ERROR_INVALID_HEADER },
  };

  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++)
    {
      g_autoptr (GByteArray) file = g_byte_array_new ();
      g_autoptr (GBytes) bytes = NULL;
      g_autoptr (GInputStream) stream = NULL;
      g_autoptr (WeftReader) reader = NULL;
      g_autoptr (GError) error = NULL;

      pack (file, FALSE, "%s", inputs[i].file);
      bytes = g_bytes_new (file->data, file->len);
      stream = stream_for_bytes (bytes, 7);
      reader = weft_reader_open_stream (stream, NULL, &error);
      g_assert_false (reader != NULL && weft_reader_read (reader, NULL, &error));
      g_assert_error (error, WEFT_ERROR, (int) inputs[i].code);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/containers/headers", test_headers);
  g_test_add_func ("/containers/compressed-records", test_compressed_records);
  g_test_add_func ("/containers/folder", test_folder);
  g_test_add_func ("/containers/past-4-gib", test_past_4_gib);
  g_test_add_func ("/containers/simpleperf", test_simpleperf);
  g_test_add_func ("/order/rounds", test_rounds);
  g_test_add_func ("/counting/losses-are-not-added", test_losses_are_not_added);
  g_test_add_func ("/counting/groups", test_group_counts);
  g_test_add_func ("/damage/kinds", test_damage);
  g_test_add_func ("/damage/refusals", test_refusals);
  return g_test_run ();
}

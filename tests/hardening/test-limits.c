/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <unistd.h>
#include <zstd.h>

#include "caps.h"
#include "log-builder.h"
#include "perf-builder.h"
#include "transcript.h"

/* The limits of docs/limits.md, from both sides where that is cheap. That a refusal is quick shows
 * in how little of the input it takes, and in the caps on memory and time. */

#define MIB (1 << 20)
#define ACCEPTED NULL

static GError *
read_all (WeftReader *reader, GError *error)
{
  g_autoptr (WeftReader) owned = reader;

  cap_time (120);
  if (reader != NULL)
    {
      weft_reader_set_order (reader, WEFT_ORDER_FILE);
      weft_reader_read (reader, NULL, &error);
    }
  return error;
}

/* Takes @error. @refusal is a part of its message, or ACCEPTED. */
static void
check_outcome (GError *error, const char *refusal)
{
  if (refusal == ACCEPTED)
    {
      g_assert_no_error (error);
      return;
    }
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_LIMIT);
  assert_contains (error->message, refusal);
  g_error_free (error);
}

/* Takes @bytes, and returns how many of them were read. */
static gsize
check (GBytes *bytes, const char *refusal)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, 1 << 16);
  GError *error = NULL;
  WeftReader *reader = weft_reader_open_stream (stream, NULL, &error);

  check_outcome (read_all (reader, error), refusal);
  g_bytes_unref (bytes);
  return trickle_get_position (stream);
}

/* The file begins with @words, and is 1 GiB long with nothing more stored. */
static void
check_sparse (const char *words, const char *refusal)
{
  g_autoptr (GByteArray) head = g_byte_array_new ();
  g_autofree char *path = NULL;
  g_autoptr (GFile) file = NULL;
  GError *error = NULL;
  WeftReader *reader;

  pack (head, FALSE, "%s", words);
  path = write_file ("sparse", head->data, head->len);
  g_assert_no_errno (truncate (path, 1024 * MIB));
  file = g_file_new_for_path (path);
  reader = weft_reader_open (file, NULL, &error);
  check_outcome (read_all (reader, error), refusal);
  g_assert_no_errno (unlink (path));
}

static void
add_zeros (GByteArray *out, gsize count)
{
  g_byte_array_set_size (out, out->len + count);
  memset (out->data + out->len - count, 0, count);
}

static void
repeat (GByteArray *out, guint count, const char *words)
{
  g_autoptr (GByteArray) unit = g_byte_array_new ();

  pack (unit, FALSE, "%s", words);
  for (guint i = 0; i < count; i++)
    g_byte_array_append (out, unit->data, unit->len);
}

static GByteArray *
begin_pipe (void)
{
  GByteArray *out = g_byte_array_new ();

  pack (out, FALSE, "t:PERFILE2 8:16");
  return out;
}

static void
test_record_size (void)
{
  check_sparse ("t:PERFILE2 8:16 4:71 2:0 2:48 8:0x10000001 p:32", "256 MiB");
  check_sparse ("t:PERFILE2 8:16 4:66 2:0 2:16 4:0x10000001 p:4", "256 MiB");
}

static void
test_section_size (void)
{
  /* The events, one event's ids, a feature, and two features that are each within the limit. */
  check_sparse ("t:PERFILE2 8:104 8:144 8:104 8:0x10000001 8:104 8:8", "256 MiB");
  check_sparse ("t:PERFILE2 8:104 8:144 8:104 8:144 8:248 8:8 p:176 8:0 8:0x10000001", "256 MiB");
  check_sparse ("t:PERFILE2 8:104 8:144 8:104 8:0 8:104 8:8 p:16 8:8 p:32 8:200 8:0x10000001",
                "256 MiB");
  check_sparse ("t:PERFILE2 8:104 8:144 8:104 8:0 8:104 8:8 p:16 8:24 p:32 8:200 8:2 8:200 "
                "8:0x0fffffff",
                "256 MiB");
}

static void
test_events (void)
{
  for (guint count = 65535; count <= 65536; count++)
    {
      GByteArray *out = begin_pipe ();

      repeat (out, count, "4:64 2:0 2:72 4:1 4:64 p:56");
      check (g_byte_array_free_to_bytes (out), count == 65535 ? ACCEPTED : "65,535 events");
    }
}

static void
test_ids (void)
{
  check_sparse ("t:PERFILE2 8:104 8:144 8:104 8:144 8:248 8:8 p:176 8:4096 8:0x2000008",
                "4,194,304 event ids");
}

/* Each round's end puts the header to use, so the next feature must copy it. */
static GBytes *
make_changing_pipe (guint n_ids, guint n_changes)
{
  GByteArray *out = begin_pipe ();

  pack (out, FALSE, "4:64 2:0 2:%u 4:1 4:64 p:56", 72 + 8 * n_ids);
  for (guint id = 1; id <= n_ids; id++)
    pack (out, FALSE, "8:%u", id);
  repeat (out, n_changes, "4:68 2:0 2:8 4:80 2:0 2:24 8:10 8:1");
  return g_byte_array_free_to_bytes (out);
}

static void
test_perf_header_changes (void)
{
  check (make_changing_pipe (100, 1000), ACCEPTED);
  g_assert_cmpuint (check (make_changing_pipe (8000, 100000), "changes more often"), <, MIB);
}

static void
test_event_name (void)
{
  g_autofree char *name = g_strnfill (1025, 'n');
  PerfBuilder builder = perf_builder_plain ();
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (WeftReader) reader = NULL;
  WeftPerfHeader *header;

  builder.events[0].name = name;
  bytes = perf_finish (&builder);
  reader = open_bytes (bytes, 0, WEFT_ORDER_FILE);
  header = weft_perf_reader_get_header (WEFT_PERF_READER (reader));
  g_assert_cmpstr (weft_perf_event_get_name (weft_perf_header_get_events (header)->pdata[0]), ==,
                   name + 1);
}

static void
test_log_header_size (void)
{
  for (guint size = 4 * MIB; size <= 4 * MIB + 1; size++)
    {
      GByteArray *out = g_byte_array_new ();

      pack (out, TRUE, "t:hdrbhetb z:etb 2:0 2:4 4:%u", size - 40);
      add_zeros (out, size - 40);
      pack (out, TRUE, "4:0 z:ete t:hetehdredatb");
      check (log_finish (out), size == 4 * MIB ? ACCEPTED : "4 MiB");
    }
}

static void
test_log_header_changes (void)
{
  for (guint count = 64; count <= 65; count++)
    {
      GByteArray *out = g_byte_array_new ();

      /* A header that is only repeated does not count. */
      for (guint i = 0; i < 2 * (count + 1); i++)
        {
          log_add_header (out, i / 2 % 2 == 0 ? "65534=0" : "65533=0");
          pack (out, TRUE, "2:0xffff");
        }
      check (g_byte_array_free_to_bytes (out), count == 64 ? ACCEPTED : "64 times");
    }
}

/* A frame of zstd that stores @head, and then @n_blocks runs of 128 KiB of @byte. */
static void
add_zstd_bomb (GByteArray *out, GByteArray *head, guint8 byte, guint n_blocks)
{
  pack (out, FALSE, "4:%u 1:0 1:0x38 3:%u", ZSTD_MAGICNUMBER, head->len << 3);
  g_byte_array_append (out, head->data, head->len);
  for (guint i = 1; i <= n_blocks; i++)
    pack (out, FALSE, "3:%u 1:%u", 128 << 13 | 2 | (i == n_blocks), byte);
}

/* Members of gzip: @head, and then 4 GiB of @byte. */
static void
add_gzip_bomb (GByteArray *out, GByteArray *head, guint8 byte)
{
  gsize run_size = 8 * MIB;
  g_autofree guint8 *run = memset (g_malloc (run_size), byte, run_size);

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 6);
      guint8 member[16384];
      gsize n_read;
      gsize size;

      g_assert_cmpint (g_converter_convert (G_CONVERTER (gzip), i == 0 ? head->data : run,
                                            i == 0 ? head->len : run_size, member, sizeof member,
                                            G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL),
                       ==, G_CONVERTER_FINISHED);
      for (guint copy = 0; copy < (i == 0 ? 1 : 512); copy++)
        g_byte_array_append (out, member, size);
    }
}

/* What follows each head is sound: a run of 8s is records of 2,056 bytes, and one of zeros is
 * events. The file format is copied before it is read. */
static void
test_packed_bombs (void)
{
  for (guint i = 0; i < 6; i++)
    {
      g_autoptr (GByteArray) head = i / 2 == 0 ? begin_pipe () : g_byte_array_new ();
      GByteArray *out = g_byte_array_new ();
      guint8 byte = i / 2 == 0 ? 8 : 0;

      if (i / 2 == 1)
        pack (head, FALSE, "t:PERFILE2 8:104 8:144 8:104 8:0 8:104 8:0x100000000 p:48");
      else if (i / 2 == 2)
        log_add_header (head, "0=400");
      if (i % 2 == 0)
        add_zstd_bomb (out, head, byte, 100000);
      else
        add_gzip_bomb (out, head, byte);
      g_assert_cmpuint (
          check (g_byte_array_free_to_bytes (out), i % 2 == 0 ? "10000 times" : "1000 times"), <,
          200000);
    }
}

static void
test_record_bomb (void)
{
  g_autoptr (GByteArray) nothing = g_byte_array_new ();
  g_autoptr (GByteArray) bomb = g_byte_array_new ();
  GByteArray *out = begin_pipe ();

  add_zstd_bomb (bomb, nothing, 8, 16000);
  for (guint i = 0; i < 50; i++)
    {
      pack (out, FALSE, "4:81 2:0 2:%u", 8 + bomb->len);
      g_byte_array_append (out, bomb->data, bomb->len);
    }
  g_assert_cmpuint (check (g_byte_array_free_to_bytes (out), "10000 times"), <, 200000);
}

/* As tightly as a recording packs: the same 64 KiB of stack again and again, at other times. */
static void
test_idle_stacks_are_no_bomb (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GByteArray) plain = begin_pipe ();
  guint8 *packed = g_malloc (MIB);
  gsize size;

  for (guint i = 0; i < 500; i++)
    {
      pack (plain, FALSE, "4:200 2:0 2:65528 8:%u", g_rand_int (rand));
      add_zeros (plain, 65528 - 16);
    }
  size = ZSTD_compress (packed, MIB, plain->data, plain->len, 3);
  g_assert_cmpuint (plain->len / size, >, 2000);
  check (g_bytes_new_take (packed, size), ACCEPTED);
}

/* The folded line of one sample. A record cannot hold so many frames, so some are deferred. */
static char **
fold_chain (guint depth)
{
  g_autoptr (GString) words = g_string_new (NULL);
  PerfBuilder builder = perf_builder_plain ();
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GBytes) folded = NULL;
  g_autoptr (WeftJob) job = NULL;
  g_autofree char *text = NULL;

  for (guint i = 0; i < 4096; i++)
    g_string_append (words, " 8:0xffffffff81000010");
  builder.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
  perf_add (&builder, PERF_RECORD_SAMPLE, 1, "8:1 4:7 4:7 8:1 8:4099 8:-128%s 8:-640 8:5",
            words->str);
  perf_add (&builder, 22, 2, "8:5 8:%u p:%u 4:7 4:7 8:2", depth - 4096, 8 * (depth - 4096));
  bytes = perf_finish (&builder);
  job = job_for_bytes (
      bytes,
      (const char *[]){ "kallsyms", g_test_get_filename (G_TEST_DIST, "meson.build", NULL), NULL });
  folded = run_job (job, "folded", NULL);
  text = g_strndup (g_bytes_get_data (folded, NULL), g_bytes_get_size (folded));
  return g_strsplit (text, ";", -1);
}

static void
test_stack_depth (void)
{
  g_auto (GStrv) whole = fold_chain (8192);
  g_auto (GStrv) cut = fold_chain (12000);

  g_assert_cmpuint (g_strv_length (whole), ==, 1 + 8192);
  g_assert_cmpstr (whole[1], !=, "[truncated]");
  g_assert_cmpuint (g_strv_length (cut), ==, 2 + 8192);
  g_assert_cmpstr (cut[1], ==, "[truncated]");
}

static GBytes *
make_log_on_cap (guint cap)
{
  GByteArray *out = g_byte_array_new ();

  log_add_header (out, NULL);
  log_add_block (out, cap, 1, 9, "2:1 8:2 4:1 2:2 8:5 4:1 2:5 4:0");
  return log_finish (out);
}

static void
test_capabilities (void)
{
  g_autoptr (GBytes) highest = make_log_on_cap (65534);
  g_autoptr (WeftJob) alone = job_for_bytes (highest, NULL);
  g_autofree char *transcript = transcribe (alone);

  assert_contains (transcript, " 65534 ");
  for (guint cap = 32766; cap <= 32767; cap++)
    {
      g_autoptr (GBytes) first = make_log_on_cap (32766);
      g_autoptr (GBytes) second = make_log_on_cap (cap);
      g_autoptr (GInputStream) stream = stream_for_bytes (second, 0);
      g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, "second");
      g_autoptr (WeftJob) job = job_for_bytes (first, NULL);
      GError *error = NULL;

      weft_job_add_input (job, input);
      g_bytes_unref (run_job (job, "eventlog", &error));
      check_outcome (error, cap == 32766 ? ACCEPTED : "capabilities");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  cap_memory ();
  g_test_add_func ("/limits/record-size", test_record_size);
  g_test_add_func ("/limits/section-size", test_section_size);
  g_test_add_func ("/limits/events", test_events);
  g_test_add_func ("/limits/ids", test_ids);
  g_test_add_func ("/limits/perf-header-changes", test_perf_header_changes);
  g_test_add_func ("/limits/event-name", test_event_name);
  g_test_add_func ("/limits/log-header-size", test_log_header_size);
  g_test_add_func ("/limits/log-header-changes", test_log_header_changes);
  g_test_add_func ("/limits/packed-bombs", test_packed_bombs);
  g_test_add_func ("/limits/record-bomb", test_record_bomb);
  g_test_add_func ("/limits/idle-stacks-are-no-bomb", test_idle_stacks_are_no_bomb);
  g_test_add_func ("/limits/stack-depth", test_stack_depth);
  g_test_add_func ("/limits/capabilities", test_capabilities);
  return g_test_run ();
}

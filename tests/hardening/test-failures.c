/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "log-builder.h"
#include "perf-builder.h"
#include "specimens.h"

/* The surroundings fail, and the input is sound. None of it may pass for damage or for success. */

#define N_RECORDS 400000

static GBytes *
make_perf (gboolean pipe, guint count)
{
  PerfBuilder builder = perf_builder_plain ();
  g_autoptr (GByteArray) sample = NULL;

  builder.pipe = pipe;
  perf_add_sample (&builder, 1, 7, 0x1000);
  sample = g_steal_pointer (&builder.data);
  builder.data = g_byte_array_new ();
  for (guint i = 0; i < count; i++)
    g_byte_array_append (builder.data, sample->data, sample->len);
  return perf_finish (&builder);
}

static GBytes *
make_input (const char *form, guint count)
{
  return g_str_has_prefix (form, "eventlog") ? log_of_runs (count, 2, 500)
                                             : make_perf (g_str_equal (form, "pipe"), count);
}

static GPtrArray *
get_exporters (void)
{
  return weft_registry_get_exporters (weft_registry_get_default ());
}

static WeftJob *
job_for_stream (GInputStream *stream)
{
  g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, "input");
  WeftJob *job = weft_job_new ();

  weft_job_add_input (job, input);
  return job;
}

/* The file is longer than what a reader takes in ahead, and is cut at the edge of a record. */
static void
test_shrinking_file (gconstpointer form)
{
  g_autoptr (GBytes) bytes = make_input (form, N_RECORDS);
  gsize size = g_bytes_get_size (bytes);
  g_autofree char *path = write_file ("input", g_bytes_get_data (bytes, NULL), size);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WeftReader) reader = weft_reader_open (file, NULL, NULL);
  g_autoptr (WeftRecord) first = NULL;
  g_autoptr (GError) error = NULL;

  weft_reader_set_order (reader,
                         g_str_equal (form, "eventlog-sorted") ? WEFT_ORDER_TIME : WEFT_ORDER_FILE);
  first = weft_reader_next_record (reader, NULL, NULL);
  g_assert_nonnull (first);
  g_assert_no_errno (truncate (path, size - 32 * 1000));
  g_assert_false (weft_reader_read (reader, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_FAILED);
  assert_contains (error->message, "input: the file shrank");
  g_assert_no_errno (unlink (path));
}

static void
test_failing_input (gconstpointer form)
{
  g_autoptr (GBytes) bytes = make_input (form, 3000);
  const gsize places[] = { 0, 5, 100, 20000, g_bytes_get_size (bytes) - 1 };

  for (guint i = 0; i < get_exporters ()->len * G_N_ELEMENTS (places); i++)
    {
      g_autoptr (GInputStream) stream =
          trickle_new (bytes, 1000, places[i % G_N_ELEMENTS (places)]);
      g_autoptr (WeftJob) job = job_for_stream (stream);
      g_autoptr (GError) error = NULL;
      WeftExporter *exporter = get_exporters ()->pdata[i / G_N_ELEMENTS (places)];

      g_bytes_unref (run_job (job, weft_exporter_get_name (exporter), &error));
      /* A format may be refused before the failure is reached. */
      if (!g_error_matches (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED))
        g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED);
    }
}

static GBytes *
make_input_for (WeftExporter *exporter)
{
  return g_str_equal (weft_exporter_get_name (exporter), "perf")
             ? specimen_of_perf_run (FALSE, FALSE)
             : load_fixture ("fixtures/queens.eventlog");
}

/* The disk fills at the first byte, in the middle and at the last. */
static void
test_full_disk (void)
{
  for (guint i = 0; i < get_exporters ()->len; i++)
    {
      WeftExporter *exporter = get_exporters ()->pdata[i];
      g_autoptr (GBytes) bytes = make_input_for (exporter);
      g_autoptr (WeftJob) trial = job_for_bytes (bytes, NULL);
      g_autoptr (GBytes) whole = run_job (trial, weft_exporter_get_name (exporter), NULL);

      for (guint halves = 0; halves <= 2; halves++)
        {
          gsize room = (g_bytes_get_size (whole) - 1) * halves / 2;
          g_autoptr (GOutputStream) out =
              g_memory_output_stream_new (g_malloc (room + 1), room, NULL, g_free);
          g_autoptr (WeftJob) job = job_for_bytes (bytes, NULL);
          g_autoptr (GError) error = NULL;

          g_assert_false (weft_job_write (job, exporter, out, NULL, &error));
          g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
        }
    }
}

/* A test cannot count on mounting a small disk. This makes the same writes fail. */
static void
limit_files (rlim_t size)
{
  struct rlimit limit;

  g_assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &limit));
  limit.rlim_cur = MIN (size, limit.rlim_max);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &limit));
}

static void
check_full_folder (GBytes *bytes, gsize step, const char *format)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, step);
  g_autoptr (WeftJob) job = job_for_stream (stream);
  g_autoptr (GError) error = NULL;

  limit_files (1000);
  g_bytes_unref (run_job (job, format, &error));
  limit_files (RLIM_INFINITY);
  g_assert_nonnull (error);
  g_assert_cmpstr (g_quark_to_string (error->domain), ==, g_quark_to_string (G_IO_ERROR));
  assert_contains (error->message, g_get_tmp_dir ());
}

static void
test_full_folder_for_input (void)
{
  g_autoptr (GBytes) bytes = make_perf (FALSE, 1000);

  check_full_folder (bytes, 4096, "folded");
}

static void
test_full_folder_for_sorting (void)
{
  g_autoptr (GBytes) bytes = log_of_runs (1000000, 2, 500);

  check_full_folder (bytes, 1 << 16, "folded");
}

static void
test_full_folder_for_output (void)
{
  g_autoptr (GBytes) bytes = make_perf (FALSE, 10000);

  check_full_folder (bytes, 0, "syscap");
  check_full_folder (bytes, 0, "trace");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/failures/shrinking-file/perf", "perf", test_shrinking_file);
  g_test_add_data_func ("/failures/shrinking-file/pipe", "pipe", test_shrinking_file);
  g_test_add_data_func ("/failures/shrinking-file/eventlog", "eventlog", test_shrinking_file);
  g_test_add_data_func ("/failures/shrinking-file/eventlog-sorted", "eventlog-sorted",
                        test_shrinking_file);
  g_test_add_data_func ("/failures/failing-input/perf", "perf", test_failing_input);
  g_test_add_data_func ("/failures/failing-input/pipe", "pipe", test_failing_input);
  g_test_add_data_func ("/failures/failing-input/eventlog", "eventlog", test_failing_input);
  g_test_add_func ("/failures/full-disk", test_full_disk);
  g_test_add_func ("/failures/full-folder/input", test_full_folder_for_input);
  g_test_add_func ("/failures/full-folder/sorting", test_full_folder_for_sorting);
  g_test_add_func ("/failures/full-folder/output", test_full_folder_for_output);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "support.h"

/* Records through the plugin, as a host does. */

static WeftLiveReader *
start (GFile *file)
{
  WeftImporter *importer = weft_registry_get_importers (weft_registry_get_default ())->pdata[0];
  g_autoptr (WeftRecordingOptions) options =
      g_object_new (WEFT_TYPE_RECORDING_OPTIONS, "file", file, NULL);
  g_autoptr (GError) error = NULL;
  WeftLiveReader *reader;

  g_mkdir_with_parents (get_scratch_folder (), 0700);
  g_assert_true (weft_importer_get_flags (importer) & WEFT_IMPORTER_FLAGS_RECORDS);
  weft_recording_options_set_command (
      options, (const char *[]){ "sh", "-c", "while :; do /bin/true; done", NULL });
  reader = weft_importer_record (importer, options, NULL, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED) ||
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
    g_test_skip (error->message);
  else
    g_assert_no_error (error);
  return reader;
}

static void
on_sample (WeftLiveReader *reader, WeftPerfSample *sample, GArray *times)
{
  guint64 time = weft_perf_sample_get_time (sample);

  g_assert_cmpuint (time, >=, times->len > 0 ? g_array_index (times, guint64, times->len - 1) : 1);
  g_assert_cmpuint (time / 1000, <=, g_get_monotonic_time ());
  g_array_append_val (times, time);
  /* The command never ends, so these have come live. */
  if (times->len == 500)
    weft_live_reader_stop (reader);
}

static guint
count_samples (GFile *file)
{
  g_autoptr (WeftReader) reader = weft_reader_open (file, NULL, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) samples = pull_records (reader, "sample", &error);

  return error == NULL ? samples->len : 0;
}

static void
test_signals (void)
{
  g_autoptr (GFile) file = g_file_new_build_filename (get_scratch_folder (), "live.data", NULL);
  g_autoptr (WeftLiveReader) reader = start (file);
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) files = NULL;

  if (reader == NULL)
    return;
  g_assert_cmpint (weft_live_reader_get_exit_status (reader), ==, -1);
  g_signal_connect (reader, "sample", G_CALLBACK (on_sample), times);
  weft_reader_read_async (WEFT_READER (reader), G_PRIORITY_DEFAULT, NULL, store_result (), &result);
  g_assert_true (weft_reader_read_finish (WEFT_READER (reader), wait_for (&result), NULL));

  files = weft_live_reader_dup_files (reader);
  g_assert_true (files->len == 1 && g_file_equal (files->pdata[0], file));
  g_assert_cmpuint (times->len, >=, 500);
  g_assert_cmpuint (count_samples (file), ==, times->len);
  g_assert_cmpint (weft_live_reader_get_exit_status (reader), >, 128);
}

static void
test_dropped_reader (void)
{
  g_autoptr (GFile) file = g_file_new_build_filename (get_scratch_folder (), "dropped.data", NULL);
  WeftLiveReader *reader = start (file);
  gboolean has_sample = FALSE;
  int pid = 0;

  if (reader == NULL)
    return;
  while (!has_sample)
    {
      g_autoptr (WeftRecord) record = weft_reader_next_record (WEFT_READER (reader), NULL, NULL);

      has_sample = g_str_equal (weft_record_get_kind (record), "sample");
      if (pid == 0 && g_str_equal (weft_record_get_kind (record), "comm"))
        pid = weft_perf_comm_get_pid ((WeftPerfComm *) record);
    }
  g_object_unref (reader);
  while (kill (pid, 0) == 0)
    g_usleep (20000);
  g_assert_cmpuint (count_samples (file), >, 0);
}

static void
test_without_recording (void)
{
  g_autoptr (WeftLiveReader) reader = g_object_new (WEFT_TYPE_RECORDER, NULL);
  g_autoptr (GPtrArray) files = weft_live_reader_dup_files (reader);
  g_autoptr (GPtrArray) notices = weft_reader_dup_notices (WEFT_READER (reader));

  weft_live_reader_stop (reader);
  g_assert_cmpuint (files->len + notices->len, ==, 0);
  g_assert_cmpint (weft_live_reader_get_exit_status (reader), ==, -1);
}

static void
test_directory (void)
{
  g_autoptr (GFile) folder = g_file_new_for_path (get_scratch_folder ());
  g_autoptr (GFile) made = g_file_get_child (folder, "made");
  g_autoptr (WeftRecordingOptions) options =
      g_object_new (WEFT_TYPE_RECORDING_OPTIONS, "directory", folder, NULL);
  g_autoptr (WeftRecorder) recorder = NULL;
  g_autoptr (GError) error = NULL;

  g_mkdir_with_parents (get_scratch_folder (), 0700);
  weft_recording_options_set_command (options, (const char *[]){ "touch", "made", NULL });
  recorder = weft_recorder_new (options, NULL, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    {
      g_test_skip (error->message);
      return;
    }
  g_assert_no_error (error);
  g_assert_true (weft_reader_read (WEFT_READER (recorder), NULL, NULL));
  g_assert_true (g_file_query_exists (made, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/live/signals", test_signals);
  g_test_add_func ("/record/live/dropped-reader", test_dropped_reader);
  g_test_add_func ("/record/live/without-recording", test_without_recording);
  g_test_add_func ("/record/live/directory", test_directory);
  return g_test_run ();
}

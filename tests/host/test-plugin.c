/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <libpeas/peas.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "transcript.h"

/* A host that links libweft-host alone. `perf script` lists the fixture's samples, one a line. */

static guint
count_expected_samples (void)
{
  g_autofree char *listing = NULL;
  guint count = 0;

  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "fixtures/spin.data.expected", NULL),
                           &listing, NULL, NULL));
  for (const char *at = listing; *at != '\0'; at++)
    count += *at == '\n';
  return count;
}

static WeftInput *
open_fixture (const char *name)
{
  g_autoptr (GFile) file = g_file_new_for_path (g_test_get_filename (G_TEST_DIST, name, NULL));

  return weft_input_new_for_file (file);
}

static void
store (GObject *object, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static void
on_sample (WeftReader *reader, WeftRecord *sample, guint *count)
{
  g_auto (GValue) event = G_VALUE_INIT;

  g_assert_true (weft_record_lookup (sample, "event", &event));
  g_assert_cmpstr (g_value_get_string (&event), ==, "cpu-clock");
  ++*count;
}

static gboolean
load_async (WeftImporter *importer, const char *name, Transcript *sink, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (WeftInput) input = open_fixture (name);
  g_autoptr (WeftJob) job = weft_job_new ();
  g_autoptr (GAsyncResult) result = NULL;

  weft_job_add_input (job, input);
  weft_job_set_importer (job, importer);
  weft_job_load_async (job, WEFT_SINK (sink), G_PRIORITY_DEFAULT_IDLE, cancellable, store, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return weft_job_load_finish (job, result, error) && weft_job_get_progress (job) == 1;
}

static void
drive (WeftImporter *importer)
{
  g_autoptr (WeftInput) input = open_fixture ("fixtures/spin.data");
  g_autoptr (Transcript) sink = transcript_new ();
  g_autoptr (WeftReader) reader = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  guint count = 0;

  g_assert_true (weft_importer_recognizes (importer, input, NULL, NULL));
  reader = weft_importer_open_reader (importer, input, NULL, NULL);
  g_signal_connect (reader, "sample", G_CALLBACK (on_sample), &count);
  weft_reader_read_async (reader, G_PRIORITY_DEFAULT, NULL, store, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_true (weft_reader_read_finish (reader, result, NULL));
  g_assert_cmpuint (count, ==, count_expected_samples ());

  g_assert_true (load_async (importer, "fixtures/spin.data", sink, NULL, NULL));
  g_assert_cmpuint (sink->n_samples, ==, count);
  g_assert_true (g_str_has_suffix (sink->text->str, "finish\n"));
}

/* GIO keeps no pointer to the module that it makes, and never frees it. */
static void
scan_plugins (void)
{
#ifdef __SANITIZE_ADDRESS__
  __lsan_disable ();
#endif
  g_io_modules_scan_all_in_directory (g_getenv ("WEFT_PLUGIN_PATH"));
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable ();
#endif
}

static void
test_gio (void)
{
  GIOExtensionPoint *point = g_io_extension_point_register (WEFT_IMPORTER_EXTENSION_POINT_NAME);
  g_autoptr (WeftImporter) importer = NULL;

  g_io_extension_point_set_required_type (point, WEFT_TYPE_IMPORTER);
  scan_plugins ();
  importer = g_object_new (
      g_io_extension_get_type (g_io_extension_point_get_extensions (point)->data), NULL);
  drive (importer);
}

static void
test_libpeas (void)
{
  g_autoptr (PeasEngine) engine = peas_engine_new ();
  g_autoptr (GObject) importer = NULL;
  PeasPluginInfo *info;

  peas_engine_add_search_path (engine, g_getenv ("WEFT_PLUGIN_PATH"), NULL);
  info = peas_engine_get_plugin_info (engine, "weft");
  g_assert_true (peas_engine_load_plugin (engine, info));
  g_assert_true (peas_engine_provides_extension (engine, info, WEFT_TYPE_EXPORTER));
  importer = peas_engine_create_extension (engine, info, WEFT_TYPE_IMPORTER, NULL);
  drive (WEFT_IMPORTER (importer));
}

static void
test_registry (void)
{
  WeftRegistry *registry = weft_registry_get_default ();

  g_assert_cmpstr (weft_importer_get_name (weft_registry_get_importers (registry)->pdata[0]), ==,
                   "weft");
  g_assert_cmpstr (weft_exporter_get_extension (weft_registry_lookup_exporter (registry, "syscap")),
                   ==, ".syscap");
  drive (weft_registry_get_importers (registry)->pdata[0]);
}

static void
test_relay_changes_nothing (void)
{
  g_autoptr (WeftInput) input = open_fixture ("fixtures/queens.eventlog");
  g_autoptr (WeftJob) job = weft_job_new ();
  g_autoptr (Transcript) sink = transcript_new ();
  g_autofree char *direct = NULL;

  weft_job_add_input (job, input);
  direct = transcribe (job);
  g_assert_true (load_async (NULL, "fixtures/queens.eventlog", sink, NULL, NULL));
  g_assert_cmpstr (sink->text->str, ==, direct);
  g_assert_cmpuint (sink->n_samples, >, 0);
}

static void
test_sink_fails_or_is_cancelled (void)
{
  g_autoptr (Transcript) failing = transcript_new ();
  g_autoptr (Transcript) unused = transcript_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  failing->fail_at_sample = 3;
  g_assert_false (load_async (NULL, "fixtures/spin.data", failing, NULL, &error));
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_FAILED);
  g_assert_cmpuint (failing->n_samples, ==, 3);
  g_clear_error (&error);
  g_cancellable_cancel (cancellable);
  g_assert_false (load_async (NULL, "fixtures/spin.data", unused, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpstr (unused->text->str, ==, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/plugin/gio", test_gio);
  g_test_add_func ("/plugin/libpeas", test_libpeas);
  g_test_add_func ("/plugin/registry", test_registry);
  g_test_add_func ("/plugin/relay-changes-nothing", test_relay_changes_nothing);
  g_test_add_func ("/plugin/sink-fails-or-is-cancelled", test_sink_fails_or_is_cancelled);
  return g_test_run ();
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Finds Weft through GIO's extension point, and counts a recording's samples: gio-host FOLDER FILE
 * FOLDER is what `pkg-config --variable=plugindir weft-host-1` prints. */

#include <weft-host.h>

static void
on_sample (WeftReader *reader, WeftRecord *sample, guint *count)
{
  g_auto (GValue) event = G_VALUE_INIT;

  if (++*count == 1 && weft_record_lookup (sample, "event", &event))
    g_print ("first event: %s\n", g_value_get_string (&event));
}

static void
on_read (GObject *reader, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static WeftReader *
open_reader (const char *folder, WeftInput *input, GError **error)
{
  GIOExtensionPoint *point = g_io_extension_point_register (WEFT_IMPORTER_EXTENSION_POINT_NAME);

  g_io_extension_point_set_required_type (point, WEFT_TYPE_IMPORTER);
  g_io_modules_scan_all_in_directory (folder);
  for (GList *item = g_io_extension_point_get_extensions (point); item != NULL; item = item->next)
    {
      g_autoptr (WeftImporter) importer = g_object_new (g_io_extension_get_type (item->data), NULL);

      if (weft_importer_recognizes (importer, input, NULL, error))
        return weft_importer_open_reader (importer, input, NULL, error);
      if (*error != NULL)
        return NULL;
    }
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_UNKNOWN_FORMAT, "No plugin reads this file");
  return NULL;
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argc == 3 ? argv[2] : "perf.data");
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftReader) reader = open_reader (argc > 1 ? argv[1] : ".", input, &error);
  guint count = 0;

  /* Signals depend on the format: an eventlog's reader has no such one. */
  if (reader != NULL && g_signal_lookup ("sample", G_OBJECT_TYPE (reader)) != 0)
    {
      g_signal_connect (reader, "sample", G_CALLBACK (on_sample), &count);
      weft_reader_read_async (reader, G_PRIORITY_DEFAULT_IDLE, NULL, on_read, &result);
      while (result == NULL)
        g_main_context_iteration (NULL, TRUE);
      weft_reader_read_finish (reader, result, &error);
    }
  g_print ("%u samples\n", count);
  if (error != NULL)
    g_printerr ("%s\n", error->message);
  return error != NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Shows a recording in Sysprof's own widget, through a capture in a temporary file:
 * sysprof-host FILE */

#include <adwaita.h>
#include <sysprof-ui.h>
#include <weft-host.h>

static GFile *capture;

/* Sysprof 3.46 never calls back from a load that succeeds, so its first page is awaited. */
static gboolean
check_shown (gpointer display)
{
  if (sysprof_display_get_visible_page (display) == NULL)
    return G_SOURCE_CONTINUE;
  g_print ("shown\n");
  return G_SOURCE_REMOVE;
}

static void
on_converted (GObject *job, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (SysprofDisplay) display = user_data;
  g_autoptr (SysprofCaptureReader) reader = NULL;
  g_autoptr (GError) error = NULL;

  if (!weft_job_save_finish (WEFT_JOB (job), result, &error))
    g_printerr ("%s\n", error->message);
  /* After damage, the capture holds what was readable. */
  if (error == NULL || weft_error_is_damage (error))
    reader = sysprof_capture_reader_new (g_file_peek_path (capture));
  g_file_delete (capture, NULL, NULL);
  if (reader == NULL)
    return;
  sysprof_display_load_async (display, reader, NULL, NULL, NULL);
  g_timeout_add_full (G_PRIORITY_LOW, 100, check_shown, g_object_ref (display), g_object_unref);
}

static void
on_open (GApplication *application, GFile **files, int n_files)
{
  WeftExporter *exporter = weft_registry_lookup_exporter (weft_registry_get_default (), "syscap");
  g_autoptr (WeftJob) job = weft_job_new ();
  g_autoptr (GFileIOStream) stream = NULL;
  GtkWidget *display;

  capture = exporter != NULL ? g_file_new_tmp (NULL, &stream, NULL) : NULL;
  if (capture == NULL)
    {
      g_printerr ("Weft's plugin or the temporary folder is missing\n");
      return;
    }
  for (int i = 0; i < n_files; i++)
    weft_job_add_file (job, files[i]);
  display = sysprof_display_new ();
  gtk_window_present (g_object_new (GTK_TYPE_APPLICATION_WINDOW, "application", application,
                                    "child", display, "default-width", 1100, "default-height", 750,
                                    NULL));
  weft_job_save_async (job, exporter, capture, G_PRIORITY_DEFAULT, NULL, on_converted,
                       g_object_ref (display));
}

int
main (int argc, char **argv)
{
  g_autoptr (AdwApplication) application = adw_application_new (NULL, G_APPLICATION_HANDLES_OPEN);

  g_signal_connect (application, "open", G_CALLBACK (on_open), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}

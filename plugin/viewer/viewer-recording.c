/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "viewer-dialogs.h"
#include "viewer-recording.h"

/* Asks what to record, and then shows the recording. "ended" has its reader, or NULL if it failed.
 */

#define N_KEPT 20

struct _ViewerRecording
{
  AdwBin parent_instance;

  GtkStack *steps;
  GtkEditable *command;
  GtkEditable *folder;
  GtkEditable *pids;
  GtkEditable *event;
  GtkSwitch *whole_system;
  GtkSwitch *off_cpu;
  GtkSwitch *eventlog;
  AdwComboRow *stacks;
  GtkLabel *elapsed;
  GtkWidget *stop_button;

  WeftLiveReader *reader; /* NULL unless it runs */
  gint64 start_time;
  guint ticker;
};

G_DEFINE_FINAL_TYPE (ViewerRecording, viewer_recording, ADW_TYPE_BIN)

static guint started_signal;
static guint ended_signal;

/* NULL if no plugin records. */
WeftImporter *
viewer_find_recorder (void)
{
  GPtrArray *importers = weft_registry_get_importers (weft_registry_get_default ());

  for (guint i = 0; i < importers->len; i++)
    if (weft_importer_get_flags (importers->pdata[i]) & WEFT_IMPORTER_FLAGS_RECORDS)
      return importers->pdata[i];
  return NULL;
}

gboolean
viewer_recording_is_running (ViewerRecording *self)
{
  return self->reader != NULL;
}

void
viewer_recording_focus (ViewerRecording *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->command));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Recordings are named by their time, and only the latest are kept. */
static GFile *
new_file (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "weft-viewer", NULL);
  g_autoptr (GDir) listing =
      g_mkdir_with_parents (folder, 0700) == 0 ? g_dir_open (folder, 0, NULL) : NULL;
  g_autoptr (GPtrArray) old = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, "%F_%H-%M-%S.data");

  for (const char *entry; listing != NULL && (entry = g_dir_read_name (listing)) != NULL;)
    if (g_str_has_suffix (entry, ".data"))
      g_ptr_array_add (old, g_strndup (entry, strlen (entry) - strlen (".data")));
  g_ptr_array_sort (old, compare_names);
  for (guint i = 0; i + N_KEPT <= old->len; i++)
    {
      g_autofree char *data = g_strdup_printf ("%s/%s.data", folder, (char *) old->pdata[i]);
      g_autofree char *log = g_strdup_printf ("%s/%s.eventlog", folder, (char *) old->pdata[i]);

      g_unlink (data);
      g_unlink (log);
    }
  return g_file_new_build_filename (folder, name, NULL);
}

static gboolean
tick (gpointer data)
{
  ViewerRecording *self = data;
  int seconds =
      (int) ((g_get_monotonic_time () - self->start_time + G_USEC_PER_SEC / 2) / G_USEC_PER_SEC);
  g_autofree char *text = g_strdup_printf ("%d:%02d", seconds / 60, seconds % 60);

  gtk_label_set_text (self->elapsed, text);
  return G_SOURCE_CONTINUE;
}

static void
on_ended (GObject *reader, GAsyncResult *result, gpointer data)
{
  g_autoptr (ViewerRecording) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GVariant) summary =
      weft_reader_summarize_finish (WEFT_READER (reader), result, &error);

  g_application_release (g_application_get_default ());
  g_clear_handle_id (&self->ticker, g_source_remove);
  g_clear_object (&self->reader);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  gtk_stack_set_visible_child_name (self->steps, "form");
  g_signal_emit (self, ended_signal, 0, summary != NULL ? reader : NULL);
  if (summary == NULL)
    viewer_show_failure (GTK_WIDGET (self), _ ("Cannot Record"), error);
}

static gboolean
add_pids (WeftRecordingOptions *options, const char *list, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (list, ", ", -1);
  guint64 pid;

  for (guint i = 0; words[i] != NULL; i++)
    {
      if (words[i][0] == '\0')
        continue;
      if (!g_ascii_string_to_unsigned (words[i], 10, 1, G_MAXINT, &pid, error))
        return FALSE;
      weft_recording_options_add_pid (options, (int) pid);
    }
  return TRUE;
}

static WeftLiveReader *
open_reader (ViewerRecording *self, GError **error)
{
  g_autoptr (GFile) file = new_file ();
  g_autoptr (WeftRecordingOptions) options =
      g_object_new (WEFT_TYPE_RECORDING_OPTIONS, "file", file, "switches", TRUE, "whole-system",
                    gtk_switch_get_active (self->whole_system), "eventlog",
                    gtk_switch_get_active (self->eventlog), "stacks",
                    adw_combo_row_get_selected (self->stacks), NULL);
  const char *line = gtk_editable_get_text (self->command);
  const char *path = gtk_editable_get_text (self->folder);
  const char *event = gtk_editable_get_text (self->event);
  g_autoptr (GFile) folder = path[0] != '\0' ? g_file_parse_name (path) : NULL;
  g_auto (GStrv) words = NULL;

  g_object_set (options, "directory", folder, "off-cpu", gtk_switch_get_active (self->off_cpu),
                NULL);
  if (adw_combo_row_get_selected (self->stacks) == WEFT_STACK_METHOD_HASKELL)
    g_object_set (options, "eventlog", TRUE, "frequency", 0, NULL);
  if (event[0] != '\0')
    g_object_set (options, "event", event, NULL);
  if (!add_pids (options, gtk_editable_get_text (self->pids), error))
    return NULL;
  if (line[0] != '\0' && !g_shell_parse_argv (line, NULL, &words, error))
    return NULL;
  weft_recording_options_set_command (options, (const char *const *) words);
  return weft_importer_record (viewer_find_recorder (), options, NULL, error);
}

static void
start (ViewerRecording *self)
{
  g_autoptr (GError) error = NULL;

  self->reader = open_reader (self, &error);
  if (self->reader == NULL)
    {
      viewer_show_failure (GTK_WIDGET (self), _ ("Cannot Record"), error);
      return;
    }
  /* A window that is closed meanwhile still leaves a whole file. */
  g_application_hold (g_application_get_default ());
  weft_reader_summarize_async (WEFT_READER (self->reader), G_PRIORITY_DEFAULT, NULL, on_ended,
                               g_object_ref (self));
  self->start_time = g_get_monotonic_time ();
  self->ticker = g_timeout_add (1000, tick, self);
  tick (self);
  gtk_stack_set_visible_child_name (self->steps, "running");
  gtk_widget_set_sensitive (self->stop_button, TRUE);
  gtk_widget_grab_focus (self->stop_button);
  g_signal_emit (self, started_signal, 0);
}

void
viewer_recording_stop (ViewerRecording *self)
{
  if (self->reader == NULL)
    return;
  g_clear_handle_id (&self->ticker, g_source_remove);
  weft_live_reader_stop (self->reader);
  gtk_widget_set_sensitive (self->stop_button, FALSE);
}

static void
viewer_recording_class_init (ViewerRecordingClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  started_signal = g_signal_new ("started", VIEWER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  ended_signal = g_signal_new ("ended", VIEWER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, WEFT_TYPE_LIVE_READER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/weft/Viewer/viewer-recording.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, steps);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, command);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, folder);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, pids);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, event);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, whole_system);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, off_cpu);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, eventlog);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, stacks);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, elapsed);
  gtk_widget_class_bind_template_child (widget_class, ViewerRecording, stop_button);
  gtk_widget_class_bind_template_callback (widget_class, start);
  gtk_widget_class_bind_template_callback (widget_class, viewer_choose_path_for);
  gtk_widget_class_bind_template_callback (widget_class, viewer_recording_stop);
}

static void
viewer_recording_init (ViewerRecording *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self, "unrealize", G_CALLBACK (viewer_recording_stop), NULL);
}

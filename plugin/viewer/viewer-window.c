/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include "viewer-area.h"
#include "viewer-export.h"
#include "viewer-page.h"
#include "viewer-recording.h"
#include "viewer-window.h"

struct _ViewerWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkMenuButton *export_button;
  AdwToastOverlay *toasts;
  GtkStack *states;
  GtkProgressBar *progress;
  GtkWidget *cancel_button;
  AdwStatusPage *error_page;
  ViewerPage *page;
  GtkWidget *record_button;
  ViewerRecording *recording;

  GPtrArray *files;      /* those on the page, or NULL */
  GCancellable *loading; /* NULL when nothing is being loaded */
};

G_DEFINE_FINAL_TYPE (ViewerWindow, viewer_window, ADW_TYPE_APPLICATION_WINDOW)

typedef struct
{
  ViewerWindow *window;
  GPtrArray *files;
  ViewerModel *model;
  GCancellable *cancellable;
  GPtrArray *notices; /* the recorder's */
} Load;

static void
load_free (Load *load)
{
  g_object_unref (load->window);
  g_ptr_array_unref (load->files);
  g_object_unref (load->model);
  g_object_unref (load->cancellable);
  g_ptr_array_unref (load->notices);
  g_free (load);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Load, load_free)

static char *
get_short_name (GFile *file)
{
  g_autofree char *path = g_file_get_parse_name (file);

  return g_path_get_basename (path);
}

static void
set_title (ViewerWindow *self, GPtrArray *files)
{
  g_autoptr (GString) names = g_string_new (files != NULL ? NULL : _ ("Weft"));
  g_autoptr (GFile) parent = files != NULL ? g_file_get_parent (files->pdata[0]) : NULL;
  g_autofree char *folder = parent != NULL ? g_file_get_parse_name (parent) : NULL;

  for (guint i = 0; files != NULL && i < files->len; i++)
    {
      g_autofree char *name = get_short_name (files->pdata[i]);

      g_string_append_printf (names, i > 0 ? " + %s" : "%s", name);
    }
  adw_window_title_set_title (self->title, names->str);
  adw_window_title_set_subtitle (self->title, folder);
  gtk_window_set_title (GTK_WINDOW (self), names->str);
}

static void
show_state (ViewerWindow *self, const char *state, GPtrArray *files)
{
  gboolean has_content = g_str_equal (state, "content");

  set_title (self, files);
  gtk_stack_set_visible_child_name (self->states, state);
  gtk_widget_set_sensitive (GTK_WIDGET (self->export_button), has_content);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.choose-export", has_content);
}

static void
show_error (ViewerWindow *self, GPtrArray *files, const char *title, const char *message)
{
  g_autofree char *markup = viewer_message_to_markup (message);

  adw_status_page_set_title (self->error_page, title);
  adw_status_page_set_description (self->error_page, markup);
  show_state (self, "error", files);
}

static void
on_loaded (GObject *job, GAsyncResult *result, gpointer data)
{
  g_autoptr (Load) load = data;
  g_autoptr (GError) error = NULL;
  ViewerWindow *self = load->window;

  weft_job_load_finish (WEFT_JOB (job), result, &error);
  if (g_cancellable_is_cancelled (load->cancellable))
    return;
  for (guint i = load->notices->len; i > 0; i--)
    if (!viewer_model_has_notice (load->model, load->notices->pdata[i - 1]))
      g_ptr_array_insert (load->model->notices, 0, weft_notice_ref (load->notices->pdata[i - 1]));
  g_clear_object (&self->loading);
  if (error != NULL && (!weft_error_is_damage (error) || load->model->lanes->len == 0))
    show_error (self, load->files, _ ("Cannot Open the Recording"), error->message);
  else if (load->model->lanes->len == 0)
    show_error (self, load->files, _ ("Nothing to Show"),
                load->model->notices->len > 0
                    ? weft_notice_get_message (load->model->notices->pdata[0])
                    : _ ("The recording has no samples, spans or counters."));
  else
    {
      g_clear_pointer (&self->files, g_ptr_array_unref);
      self->files = g_ptr_array_ref (load->files);
      show_state (self, "content", self->files);
      viewer_page_show (self->page, load->model, error);
    }
}

static WeftJob *
new_job (GPtrArray *files)
{
  WeftJob *job = weft_job_new ();

  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (WeftInput) input = weft_input_new_for_file (files->pdata[i]);
      g_autofree char *name = get_short_name (files->pdata[i]);

      weft_input_set_name (input, name);
      weft_job_add_input (job, input);
    }
  return job;
}

static void
stop_loading (ViewerWindow *self)
{
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

static void
show_progress (WeftJob *job, GParamSpec *pspec, Load *load)
{
  if (!g_cancellable_is_cancelled (load->cancellable))
    gtk_progress_bar_set_fraction (load->window->progress, weft_job_get_progress (job));
}

/* What is shown stays until the files have been read. @notices may be NULL. */
static void
load_files (ViewerWindow *self, GFile **files, guint n_files, GPtrArray *notices)
{
  g_autoptr (WeftJob) job = NULL;
  Load *load;

  if (n_files == 0 || viewer_recording_is_running (self->recording))
    return;
  stop_loading (self);
  self->loading = g_cancellable_new ();
  load = g_new (Load, 1);
  *load = (Load){ g_object_ref (self), g_ptr_array_new_with_free_func (g_object_unref),
                  g_object_new (VIEWER_TYPE_MODEL, NULL), g_object_ref (self->loading),
                  notices != NULL ? g_ptr_array_ref (notices) : g_ptr_array_new () };
  for (guint i = 0; i < n_files; i++)
    g_ptr_array_add (load->files, g_object_ref (files[i]));

  job = new_job (load->files);
  g_signal_connect (job, "notify::progress", G_CALLBACK (show_progress), load);
  weft_job_load_async (job, WEFT_SINK (load->model), G_PRIORITY_DEFAULT, self->loading, on_loaded,
                       load);
  gtk_progress_bar_set_fraction (self->progress, 0);
  show_state (self, "loading", load->files);
  gtk_widget_grab_focus (self->cancel_button);
}

/* Puts the files on one timeline. */
void
viewer_window_open (ViewerWindow *self, GFile **files, guint n_files)
{
  load_files (self, files, n_files, NULL);
}

static void
update_actions (ViewerWindow *self)
{
  gboolean is_free = !viewer_recording_is_running (self->recording);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.open", is_free);
  gtk_widget_set_sensitive (self->record_button, is_free);
}

static void
choose_recording (ViewerWindow *self)
{
  stop_loading (self);
  show_state (self, "record", NULL);
  viewer_recording_focus (self->recording);
}

static void
toggle_recording (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ViewerWindow *self = VIEWER_WINDOW (widget);

  if (viewer_recording_is_running (self->recording))
    viewer_recording_stop (self->recording);
  else if (viewer_find_recorder () != NULL)
    choose_recording (self);
}

static void
on_recorded (ViewerWindow *self, WeftLiveReader *reader)
{
  g_autoptr (GPtrArray) files = reader != NULL ? weft_live_reader_dup_files (reader) : NULL;
  g_autoptr (GPtrArray) notices =
      reader != NULL ? weft_reader_dup_notices (WEFT_READER (reader)) : NULL;

  update_actions (self);
  if (reader != NULL)
    load_files (self, (GFile **) files->pdata, files->len, notices);
}

static void
cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ViewerWindow *self = VIEWER_WINDOW (widget);

  stop_loading (self);
  show_state (self, self->files != NULL ? "content" : "empty", self->files);
}

static void
on_files_chosen (GtkFileChooserNative *dialog, int response, ViewerWindow *self)
{
  g_autoptr (GListModel) list = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog));
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (files, g_list_model_get_item (list, i));
  viewer_window_open (self, (GFile **) files->pdata, files->len);
  g_object_unref (dialog);
}

/* It has no filter, because a recording may have any name. */
static void
choose_files (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      _ ("Open a Recording"), GTK_WINDOW (widget), GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  g_object_set (dialog, "modal", TRUE, "select-multiple", TRUE, NULL);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_files_chosen), widget, 0);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

static gboolean
on_drop (ViewerWindow *self, const GValue *value)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (GSList) list = gdk_file_list_get_files (g_value_get_boxed (value));

  for (GSList *item = list; item != NULL; item = item->next)
    g_ptr_array_add (files, item->data);
  viewer_window_open (self, (GFile **) files->pdata, files->len);
  return TRUE;
}

static void
choose_export (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (VIEWER_WINDOW (widget)->export_button);
}

static void export(GtkWidget *widget, const char *action, GVariant *format)
{
  ViewerWindow *self = VIEWER_WINDOW (widget);
  g_autoptr (WeftJob) job = new_job (self->files);
  const char *event = viewer_page_get_chosen_event (self->page);

  if (event != NULL)
    weft_filter_add_name (weft_job_get_filter (job), WEFT_FILTER_KEY_EVENT, event);
  viewer_export (job, g_variant_get_string (format, NULL), viewer_page_get_model (self->page),
                 self->toasts);
}

static void
viewer_window_dispose (GObject *object)
{
  stop_loading (VIEWER_WINDOW (object));
  g_clear_pointer (&VIEWER_WINDOW (object)->files, g_ptr_array_unref);

  G_OBJECT_CLASS (viewer_window_parent_class)->dispose (object);
}

static void
viewer_window_class_init (ViewerWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = viewer_window_dispose;
  g_type_ensure (VIEWER_TYPE_PAGE);
  g_type_ensure (VIEWER_TYPE_RECORDING);
  gtk_widget_class_install_action (widget_class, "win.record", NULL, toggle_recording);
  gtk_widget_class_install_action (widget_class, "win.open", NULL, choose_files);
  gtk_widget_class_install_action (widget_class, "win.cancel", NULL, cancel);
  gtk_widget_class_install_action (widget_class, "win.choose-export", NULL, choose_export);
  gtk_widget_class_install_action (widget_class, "win.export", "s", export);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_o, GDK_CONTROL_MASK, "win.open", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_r, GDK_CONTROL_MASK, "win.record",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_e, GDK_CONTROL_MASK,
                                       "win.choose-export", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_q, GDK_CONTROL_MASK, "window.close",
                                       NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/weft/Viewer/viewer-window.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, title);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, states);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, error_page);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, page);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, record_button);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, recording);
  gtk_widget_class_bind_template_callback (widget_class, choose_recording);
  gtk_widget_class_bind_template_callback (widget_class, on_recorded);
  gtk_widget_class_bind_template_callback (widget_class, update_actions);
}

static void
viewer_window_init (ViewerWindow *self)
{
  g_autoptr (GMenuModel) formats = viewer_list_formats ("win.export");

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_visible (self->record_button, viewer_find_recorder () != NULL);
  gtk_menu_button_set_menu_model (self->export_button, formats);
  viewer_add_controller (GTK_WIDGET (self),
                         gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY), "drop",
                         G_CALLBACK (on_drop), self);
  show_state (self, "empty", NULL);
}

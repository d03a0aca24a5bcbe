/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include "viewer-export.h"
#include "viewer-recording.h"
#include "viewer-settings.h"
#include "viewer-window.h"
#include "weft-gtk-text-private.h"

struct _ViewerWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *export_button;
  GMenu *formats;
  GtkWidget *record_button;
  AdwToastOverlay *toasts;
  GtkStack *states;
  WeftGtkProfileView *view;
  ViewerRecording *recording;

  GSimpleAction *selection_only;
  gboolean is_preparing; /* the Record page is shown */
};

G_DEFINE_FINAL_TYPE (ViewerWindow, viewer_window, ADW_TYPE_APPLICATION_WINDOW)

static void
set_title (ViewerWindow *self, GPtrArray *files)
{
  g_autoptr (GString) names = g_string_new (files->len > 0 ? NULL : _ ("Weft"));
  g_autoptr (GFile) parent = files->len > 0 ? g_file_get_parent (files->pdata[0]) : NULL;
  g_autofree char *folder = parent != NULL ? g_file_get_parse_name (parent) : NULL;
  g_autofree char *subtitle = _weft_gtk_dup_safe (folder);

  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *base = g_file_get_basename (files->pdata[i]);
      g_autofree char *name = _weft_gtk_dup_safe (base);

      g_string_append_printf (names, i > 0 ? " + %s" : "%s", name);
    }
  adw_window_title_set_subtitle (self->title, subtitle);
  gtk_window_set_title (GTK_WINDOW (self), names->str);
}

static void
update (ViewerWindow *self)
{
  g_autoptr (GPtrArray) files =
      self->is_preparing ? g_ptr_array_new () : weft_gtk_profile_view_dup_files (self->view);
  gboolean is_free = !viewer_recording_is_running (self->recording);
  g_autoptr (WeftJob) export = weft_gtk_profile_view_create_job (self->view, FALSE);
  gboolean has_profile = files->len > 0 && export != NULL;

  set_title (self, files);
  gtk_stack_set_visible_child_name (self->states, self->is_preparing ? "record"
                                                  : files->len > 0   ? "view"
                                                                     : "empty");
  gtk_widget_set_sensitive (self->export_button, has_profile);
  gtk_widget_set_sensitive (self->record_button, is_free);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.choose-export", has_profile);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.compare", has_profile);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.open", is_free);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.cancel", self->is_preparing && is_free);
}

WeftGtkProfileView *
viewer_window_get_view (ViewerWindow *self)
{
  return self->view;
}

/* Puts the files on one timeline. The view itself shows progress and errors. */
void
viewer_window_open (ViewerWindow *self, GFile **files, guint n_files)
{
  if (n_files == 0 || viewer_recording_is_running (self->recording))
    return;
  self->is_preparing = FALSE;
  weft_gtk_profile_view_load_async (self->view, files, n_files, NULL, NULL, NULL);
  update (self);
  gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD);
}

static void
on_recorded (ViewerWindow *self, WeftLiveReader *reader)
{
  g_autoptr (GPtrArray) files = NULL;
  g_autoptr (GPtrArray) notices = NULL;

  update (self);
  if (reader == NULL)
    return;
  files = weft_live_reader_dup_files (reader);
  notices = weft_reader_dup_notices (WEFT_READER (reader));
  viewer_window_open (self, (GFile **) files->pdata, files->len);
  for (guint i = 0; i < notices->len; i++)
    weft_gtk_profile_view_add_notice (self->view, notices->pdata[i]);
}

static void
prepare_recording (ViewerWindow *self)
{
  self->is_preparing = TRUE;
  update (self);
  viewer_recording_focus (self->recording);
}

static void
toggle_recording (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ViewerWindow *self = VIEWER_WINDOW (widget);

  if (viewer_recording_is_running (self->recording))
    viewer_recording_stop (self->recording);
  else if (viewer_find_recorder () != NULL)
    prepare_recording (self);
}

static void
cancel_recording (GtkWidget *widget, const char *action, GVariant *parameter)
{
  VIEWER_WINDOW (widget)->is_preparing = FALSE;
  update (VIEWER_WINDOW (widget));
}

static void
open_chosen (GtkWidget *widget, GFile **files, guint n_files)
{
  viewer_window_open (VIEWER_WINDOW (widget), files, n_files);
}

static void
choose_files (GtkWidget *widget, const char *action, GVariant *parameter)
{
  viewer_choose_files (widget, _ ("Open a Recording"), GTK_FILE_CHOOSER_ACTION_OPEN, TRUE,
                       open_chosen);
}

static void
compare_chosen (GtkWidget *widget, GFile **files, guint n_files)
{
  weft_gtk_profile_view_compare_async (VIEWER_WINDOW (widget)->view, files, n_files, NULL, NULL,
                                       NULL);
}

static void
choose_baseline (GtkWidget *widget, const char *action, GVariant *parameter)
{
  viewer_choose_files (widget, _ ("Compare With an Earlier Recording"),
                       GTK_FILE_CHOOSER_ACTION_OPEN, TRUE, compare_chosen);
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
choose_format (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (GTK_MENU_BUTTON (VIEWER_WINDOW (widget)->export_button));
}

static void
export_as (GtkWidget *widget, const char *action, GVariant *format)
{
  ViewerWindow *self = VIEWER_WINDOW (widget);
  g_autoptr (GVariant) selection_only = g_action_get_state (G_ACTION (self->selection_only));

  viewer_export (self->view, g_variant_get_boolean (selection_only),
                 g_variant_get_string (format, NULL), self->toasts);
}

static void
show_settings (GtkWidget *widget, const char *action, GVariant *parameter)
{
  viewer_settings_show (VIEWER_WINDOW (widget)->view);
}

/* The view's shortcuts should also work while the keyboard is in the header bar. */
static gboolean
forward_key (GtkEventControllerKey *controller, guint key, guint code, GdkModifierType state,
             GtkWidget *view)
{
  return (state & (GDK_CONTROL_MASK | GDK_ALT_MASK)) && gtk_widget_get_mapped (view) &&
         gtk_event_controller_key_forward (controller, view);
}

static void
viewer_window_class_init (ViewerWindowClass *klass)
{
  static const struct
  {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    guint key; /* with Control */
  } actions[] = {
    { "win.open", choose_files, GDK_KEY_o },
    { "win.record", toggle_recording, GDK_KEY_r },
    { "win.choose-export", choose_format, GDK_KEY_e },
    { "win.compare", choose_baseline, GDK_KEY_d },
    { "win.settings", show_settings, GDK_KEY_comma },
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, NULL, actions[i].activate);
      gtk_widget_class_add_binding_action (widget_class, actions[i].key, GDK_CONTROL_MASK,
                                           actions[i].name, NULL);
    }
  gtk_widget_class_install_action (widget_class, "win.cancel", NULL, cancel_recording);
  gtk_widget_class_install_action (widget_class, "win.export", "s", export_as);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "win.cancel", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_q, GDK_CONTROL_MASK, "window.close",
                                       NULL);

  g_type_ensure (WEFT_GTK_TYPE_PROFILE_VIEW);
  g_type_ensure (VIEWER_TYPE_RECORDING);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/weft/Viewer/viewer-window.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, title);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, formats);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, record_button);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, states);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, view);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, recording);
  gtk_widget_class_bind_template_callback (widget_class, prepare_recording);
  gtk_widget_class_bind_template_callback (widget_class, on_recorded);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
viewer_window_init (ViewerWindow *self)
{
  g_autoptr (GSimpleAction) selection_only =
      g_simple_action_new_stateful ("selection-only", NULL, g_variant_new_boolean (FALSE));
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->selection_only = selection_only;
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (selection_only));
  viewer_list_formats (self->formats, "win.export");
  gtk_widget_set_visible (self->record_button, viewer_find_recorder () != NULL);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
  g_signal_connect (keys, "key-pressed", G_CALLBACK (forward_key), self->view);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  update (self);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "viewer-settings.h"

/* Edits a view's options. Each row has its option's name as its id. */

static const char *const path_options[] = { "debug-dir", "source-dir", "sysroot", "kallsyms" };

struct _ViewerSettings
{
  AdwWindow parent_instance;

  WeftGtkProfileView *view;
  GtkSwitch *inlined;
};

G_DEFINE_FINAL_TYPE (ViewerSettings, viewer_settings, ADW_TYPE_WINDOW)

static GtkEditable *
get_row (ViewerSettings *self, const char *option)
{
  return GTK_EDITABLE (
      gtk_widget_get_template_child (GTK_WIDGET (self), VIEWER_TYPE_SETTINGS, option));
}

static void
apply (ViewerSettings *self)
{
  const char *inlined[] = { gtk_switch_get_active (self->inlined) ? "true" : NULL, NULL };

  weft_gtk_profile_view_set_option (self->view, "inline", inlined);
  for (guint i = 0; i < G_N_ELEMENTS (path_options); i++)
    {
      g_auto (GStrv) paths = g_strsplit (gtk_editable_get_text (get_row (self, path_options[i])),
                                         G_SEARCHPATH_SEPARATOR_S, -1);

      weft_gtk_profile_view_set_option (self->view, path_options[i], (const char *const *) paths);
    }
  gtk_window_close (GTK_WINDOW (self));
}

void
viewer_settings_show (WeftGtkProfileView *view)
{
  ViewerSettings *self = g_object_new (VIEWER_TYPE_SETTINGS, "transient-for",
                                       gtk_widget_get_root (GTK_WIDGET (view)), NULL);

  self->view = view;
  gtk_switch_set_active (self->inlined, weft_gtk_profile_view_get_option (view, "inline") != NULL);
  for (guint i = 0; i < G_N_ELEMENTS (path_options); i++)
    {
      const char *const *paths = weft_gtk_profile_view_get_option (view, path_options[i]);
      g_autofree char *joined =
          paths != NULL ? g_strjoinv (G_SEARCHPATH_SEPARATOR_S, (char **) paths) : g_strdup ("");
      g_autofree char *text = g_filename_display_name (joined);

      gtk_editable_set_text (get_row (self, path_options[i]), text);
    }
  gtk_window_present (GTK_WINDOW (self));
}

static void
viewer_settings_class_init (ViewerSettingsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/weft/Viewer/viewer-settings.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerSettings, inlined);
  for (guint i = 0; i < G_N_ELEMENTS (path_options); i++)
    gtk_widget_class_bind_template_child_full (widget_class, path_options[i], FALSE, 0);
  gtk_widget_class_bind_template_callback (widget_class, apply);
  gtk_widget_class_bind_template_callback (widget_class, viewer_choose_path_for);
}

static void
viewer_settings_init (ViewerSettings *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

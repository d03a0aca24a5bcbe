/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include "viewer-dialogs.h"
#include "weft-gtk-text-private.h"

static void
on_response (GtkFileChooserNative *dialog, int response, GtkWidget *parent)
{
  g_autoptr (GListModel) list = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog));
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  ViewerFilesChosen callback =
      (ViewerFilesChosen) g_object_get_data (G_OBJECT (dialog), "callback");

  for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (files, g_list_model_get_item (list, i));
  if (files->len > 0)
    callback (parent, (GFile **) files->pdata, files->len);
  g_object_unref (dialog);
}

/* It has no filter, because a recording may have any name. */
void
viewer_choose_files (GtkWidget *parent, const char *title, GtkFileChooserAction action,
                     gboolean allows_several, ViewerFilesChosen callback)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      title, GTK_WINDOW (gtk_widget_get_root (parent)), action, NULL, NULL);

  g_object_set (dialog, "modal", TRUE, "select-multiple", allows_several, NULL);
  g_object_set_data (G_OBJECT (dialog), "callback", (gpointer) callback);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_response), parent, 0);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

static void
fill_row (GtkWidget *row, GFile **files, guint n_files)
{
  g_autofree char *path = g_file_get_parse_name (files[0]);

  gtk_editable_set_text (GTK_EDITABLE (row), path);
}

/* For the button at the end of a row that holds a path. Its name says "file" or "folder". */
void
viewer_choose_path_for (GtkButton *button, GtkEditable *row)
{
  viewer_choose_files (GTK_WIDGET (row), adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)),
                       g_str_equal (gtk_widget_get_name (GTK_WIDGET (button)), "file")
                           ? GTK_FILE_CHOOSER_ACTION_OPEN
                           : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       FALSE, fill_row);
}

void
viewer_show_failure (GtkWidget *parent, const char *heading, const GError *error)
{
  g_autofree char *body = _weft_gtk_dup_sentence (error->message);
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (parent)), heading, body);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include "viewer-export.h"
#include "weft-gtk-text-private.h"

typedef struct
{
  WeftGtkProfileView *view;
  gboolean selection_only;
  WeftJob *job; /* once a file is chosen */
  WeftExporter *exporter;
  WeftProfile *shown;
  AdwToastOverlay *toasts;
  AdwToast *progress;
  char *name;
} Export;

static void
export_free (Export *self)
{
  g_object_unref (self->view);
  g_clear_object (&self->job);
  g_clear_object (&self->shown);
  g_object_unref (self->toasts);
  g_clear_object (&self->progress);
  g_free (self->name);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Export, export_free)

/* Appends the registry's formats. @action gets the format's name. */
void
viewer_list_formats (GMenu *menu, const char *action)
{
  GPtrArray *exporters = weft_registry_get_exporters (weft_registry_get_default ());

  for (guint i = 0; i < exporters->len; i++)
    {
      g_autofree char *label =
          g_strdup_printf ("%s (%s)", weft_exporter_get_title (exporters->pdata[i]),
                           weft_exporter_get_extension (exporters->pdata[i]));
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, action, "s",
                                         weft_exporter_get_name (exporters->pdata[i]));
      g_menu_append_item (menu, item);
    }
}

static void
show_progress (Export *self)
{
  g_autofree char *title = g_markup_printf_escaped (_ ("Exporting “%s”: %.0f%%"), self->name,
                                                    100 * weft_job_get_progress (self->job));

  adw_toast_set_title (self->progress, title);
}

static gboolean
is_shown (Export *self, WeftNotice *notice)
{
  GPtrArray *shown = weft_profile_get_notices (self->shown);

  for (guint i = 0; i < shown->len; i++)
    if (g_str_equal (weft_notice_get_code (shown->pdata[i]), weft_notice_get_code (notice)))
      return TRUE;
  return FALSE;
}

/* The view already holds what is to be said of the recording itself. */
static void
show_success (Export *self, gboolean is_whole)
{
  GPtrArray *notices = weft_job_get_notices (self->job);
  g_autofree char *title = g_markup_printf_escaped (
      is_whole ? _ ("Exported “%s”") : _ ("Exported what was readable to “%s”"), self->name);

  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (title));
  for (guint i = 0; i < notices->len; i++)
    if (!is_shown (self, notices->pdata[i]))
      {
        g_autofree char *text =
            _weft_gtk_dup_sentence (weft_notice_get_message (notices->pdata[i]));
        g_autofree char *markup = g_markup_escape_text (text, -1);

        adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
      }
}

static void
on_saved (GObject *job, GAsyncResult *result, gpointer data)
{
  g_autoptr (Export) self = data;
  g_autoptr (GError) error = NULL;
  gboolean is_whole = weft_job_save_finish (self->job, result, &error);

  g_application_release (g_application_get_default ());
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      !gtk_widget_get_mapped (GTK_WIDGET (self->toasts)))
    return;
  adw_toast_dismiss (self->progress);
  if (error == NULL || weft_error_is_damage (error))
    show_success (self, is_whole);
  else
    viewer_show_failure (GTK_WIDGET (self->toasts), _ ("Cannot Export"), error);
}

static void
start (Export *self, GFile *file)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *name = g_file_get_basename (file);

  self->shown = g_object_ref (weft_gtk_view_get_profile (WEFT_GTK_VIEW (self->view)));
  self->name = _weft_gtk_dup_safe (name);
  self->progress = g_object_new (ADW_TYPE_TOAST, "timeout", 0, "button-label", _ ("_Cancel"),
                                 "priority", ADW_TOAST_PRIORITY_HIGH, NULL);
  show_progress (self);
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (self->progress));
  g_signal_connect_object (self->progress, "dismissed", G_CALLBACK (g_cancellable_cancel),
                           cancellable, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->toasts, "unrealize", G_CALLBACK (g_cancellable_cancel),
                           cancellable, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->job, "notify::progress", G_CALLBACK (show_progress), self);

  /* A job that is cancelled by closing the window has yet to remove its temporary file. */
  g_application_hold (g_application_get_default ());
  weft_job_save_async (self->job, self->exporter, file, G_PRIORITY_DEFAULT, cancellable, on_saved,
                       self);
}

/* An archive holds files as they are, and so refuses even the choice of an event. */
static gboolean
wants_whole_files (Export *self)
{
  WeftSelection *selection = weft_gtk_view_get_selection (WEFT_GTK_VIEW (self->view));

  return g_str_equal (weft_exporter_get_name (self->exporter), "archive") &&
         (!self->selection_only || (weft_selection_has_all_tracks (selection) &&
                                    !weft_selection_get_time_range (selection, NULL, NULL)));
}

static gboolean
make_job (Export *self)
{
  g_autoptr (WeftFilter) everything = weft_filter_new ();
  g_autoptr (GError) error = NULL;

  self->job = weft_gtk_profile_view_create_job (self->view, self->selection_only);
  if (self->job != NULL && wants_whole_files (self))
    weft_job_set_filter (self->job, everything);
  if (self->job != NULL)
    return TRUE;
  error = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                               _ ("the recording's files have changed since they were opened"));
  viewer_show_failure (GTK_WIDGET (self->toasts), _ ("Cannot Export"), error);
  return FALSE;
}

static void
on_file_chosen (GtkFileChooserNative *dialog, int response, Export *self)
{
  g_autoptr (GFile) file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog));

  if (response == GTK_RESPONSE_ACCEPT && make_job (self))
    start (self, file);
  else
    export_free (self);
  g_object_unref (dialog);
}

/* It is never an input's, which an export of a part would replace. */
static char *
suggest_name (const GPtrArray *inputs, const char *extension)
{
  g_autofree char *base = g_file_get_basename (inputs->pdata[0]);
  g_autofree char *stem = g_filename_display_name (base);
  g_autofree char *name = NULL;

  stem[1 + strcspn (stem + 1, ".")] = '\0';
  name = g_strconcat (stem, extension, NULL);
  for (guint i = 0; i < inputs->len; i++)
    {
      g_autofree char *taken = g_file_get_basename (inputs->pdata[i]);

      if (g_str_equal (name, taken))
        return g_strconcat (stem, "-export", extension, NULL);
    }
  return g_steal_pointer (&name);
}

/* Asks for a file, and saves there what @view shows. The job is made only then, since the recording
 * may be overwritten while the user chooses. */
void
viewer_export (WeftGtkProfileView *view, gboolean selection_only, const char *format,
               AdwToastOverlay *toasts)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      _ ("Export"), GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (toasts))),
      GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Export"), NULL);
  g_autoptr (GPtrArray) inputs = weft_gtk_profile_view_dup_files (view);
  g_autoptr (GFile) folder = g_file_get_parent (inputs->pdata[0]);
  g_autofree char *name = NULL;
  Export *self = g_new (Export, 1);

  *self =
      (Export){ .view = g_object_ref (view),
                .selection_only = selection_only,
                .exporter = weft_registry_lookup_exporter (weft_registry_get_default (), format),
                .toasts = g_object_ref (toasts) };
  name = suggest_name (inputs, weft_exporter_get_extension (self->exporter));
  gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (dialog), folder, NULL);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  g_signal_connect (dialog, "response", G_CALLBACK (on_file_chosen), self);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

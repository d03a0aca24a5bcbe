/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gtk/gtk.h>

/* What the add-in needs of Builder 48, libpanel and libpeas. Debian ships no headers of Builder, so
 * these follow its Ide-48.typelib. Builder has all the functions when it loads the add-in, and
 * loads it only into the version that weft-48.plugin names. Their objects are gpointers here. */

typedef struct
{
  GTypeInterface parent;

  void (*load) (GObject *self, gpointer workbench);
  GCallback unused[8];
  gboolean (*can_open) (GObject *self, GFile *file, const char *content_type, int *priority);
  void (*open_async) (GObject *self, GFile *file, const char *content_type, int line, int column,
                      guint flags, gpointer position, GCancellable *cancellable,
                      GAsyncReadyCallback callback, gpointer data);
  gboolean (*open_finish) (GObject *self, GAsyncResult *result, GError **error);
} IdeWorkbenchAddinInterface;

GType ide_page_get_type (void);
GType ide_workbench_addin_get_type (void);
GFile *ide_context_ref_workdir (gpointer context);
void ide_editor_focus_location (gpointer workspace, gpointer position, gpointer location);
GObject *ide_location_new (GFile *file, int line, int column);
void ide_page_add_content_widget (gpointer page, GtkWidget *widget);
gpointer ide_widget_get_workspace (GtkWidget *widget);
void ide_workbench_foreach_page (gpointer workbench, GFunc func, gpointer data);
gpointer ide_workbench_get_context (gpointer workbench);
gpointer ide_workbench_get_current_workspace (gpointer workbench);
void ide_workspace_add_page (gpointer workspace, gpointer page, gpointer position);
GObject *panel_position_new (void);
void panel_widget_raise (gpointer widget);
void peas_object_module_register_extension_type (GObject *module, GType interface, GType type);

__attribute__ ((visibility ("default"))) void peas_register_types (GObject *module);

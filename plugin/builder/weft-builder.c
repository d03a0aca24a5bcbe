/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Opens recordings as pages in GNOME Builder 48. Debian builds it with no loader for scripts. */

#include <weft-gtk.h>

#include "builder-48.h"

typedef struct
{
  GFile *file;
  gpointer page;
} Search;

static GType page_type;

static gboolean
open_line (GtkWidget *view, GFile *file, guint line)
{
  g_autoptr (GObject) position = panel_position_new ();
  g_autoptr (GObject) location = ide_location_new (file, (int) line - 1, 0);

  ide_editor_focus_location (ide_widget_get_workspace (view), position, location);
  return TRUE;
}

static gpointer
add_page (gpointer workbench, GFile *file, gpointer position)
{
  g_autoptr (GFile) project = ide_context_ref_workdir (ide_workbench_get_context (workbench));
  g_autofree char *title = g_file_get_basename (file);
  gpointer page =
      g_object_new (page_type, "title", title, "icon-name", "builder-profiler-symbolic", NULL);
  GtkWidget *view =
      g_object_new (WEFT_GTK_TYPE_PROFILE_VIEW, "hexpand", TRUE, "vexpand", TRUE, NULL);

  weft_gtk_profile_view_set_option (WEFT_GTK_PROFILE_VIEW (view), "source-dir",
                                    (const char *[]){ g_file_peek_path (project), NULL });
  g_signal_connect (view, "line-activated", G_CALLBACK (open_line), NULL);
  g_object_set_data (page, "weft-view", view);
  g_object_set_data_full (page, "weft-file", g_object_ref (file), g_object_unref);
  ide_page_add_content_widget (page, view);
  ide_workspace_add_page (ide_workbench_get_current_workspace (workbench), page, position);
  return page;
}

static void
find_page (gpointer page, gpointer data)
{
  Search *search = data;
  GFile *file = g_object_get_data (page, "weft-file");

  if (file != NULL && g_file_equal (file, search->file))
    search->page = page;
}

static void
load (GObject *self, gpointer workbench)
{
  g_object_set_data (self, "weft-workbench", workbench);
}

static gboolean
can_open (GObject *self, GFile *file, const char *content_type, int *priority)
{
  return g_strcmp0 (content_type, "application/x-perf-data") == 0 ||
         g_strcmp0 (content_type, "application/x-ghc-eventlog") == 0;
}

/* A file that is open already is read again, since it may have been recorded anew. */
static void
open_async (GObject *self, GFile *file, const char *content_type, int line, int column, guint flags,
            gpointer position, GCancellable *cancellable, GAsyncReadyCallback callback,
            gpointer data)
{
  gpointer workbench = g_object_get_data (self, "weft-workbench");
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, data);
  Search search = { file };

  ide_workbench_foreach_page (workbench, find_page, &search);
  if (search.page == NULL)
    search.page = add_page (workbench, file, position);
  weft_gtk_profile_view_load_async (g_object_get_data (search.page, "weft-view"), &file, 1, NULL,
                                    NULL, NULL);
  panel_widget_raise (search.page);
  g_task_return_boolean (task, TRUE);
}

static gboolean
open_finish (GObject *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

static void
addin_init (gpointer data, gpointer unused)
{
  IdeWorkbenchAddinInterface *iface = data;

  iface->load = load;
  iface->can_open = can_open;
  iface->open_async = open_async;
  iface->open_finish = open_finish;
}

static GType
derive (GType parent, const char *name)
{
  GTypeQuery query;

  g_type_query (parent, &query);
  return g_type_register_static_simple (parent, name, query.class_size, NULL, query.instance_size,
                                        NULL, 0);
}

void
peas_register_types (GObject *module)
{
  GType addin_type = derive (G_TYPE_OBJECT, "WeftBuilderAddin");

  page_type = derive (ide_page_get_type (), "WeftBuilderPage");
  g_type_add_interface_static (addin_type, ide_workbench_addin_get_type (),
                               &(GInterfaceInfo){ addin_init });
  peas_object_module_register_extension_type (module, ide_workbench_addin_get_type (), addin_type);
}

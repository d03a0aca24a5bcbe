/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

#include "weft-error.h"
#include "weft-foreign-private.h"
#include "weft-input-private.h"
#include "weft-registry.h"

/**
 * WeftRegistry:
 *
 * The importers and exporters of all installed plugins.
 *
 * Plugins are looked for in the folders of `WEFT_PLUGIN_PATH`, then in `weft-1/plugins` under
 * the user's data folder, then in `weft-1/plugins` under the library folder. Of two with the
 * same file name, the first is loaded. The registry never changes after that, so any thread
 * may use it.
 *
 * Since: 1.0
 */
struct _WeftRegistry
{
  GObject parent_instance;

  GPtrArray *importers;
  GPtrArray *exporters;
  GPtrArray *modules; /* type modules are never freed */
};

G_DEFINE_FINAL_TYPE (WeftRegistry, weft_registry, G_TYPE_OBJECT)

static void
weft_registry_class_init (WeftRegistryClass *klass)
{
}

static void
weft_registry_init (WeftRegistry *self)
{
  self->modules = g_ptr_array_new ();
}

/* NULL if nothing speaks against it. */
static char *
find_fault (GModule *library)
{
  const guint *stamp;
  gpointer entry;

  if (library == NULL || !g_module_symbol (library, "g_io_module_load", &entry) ||
      !g_module_symbol (library, "g_io_module_unload", &entry))
    return g_strdup (g_module_error ());
  if (!g_module_symbol (library, "weft_plugin_stamp", (gpointer *) &stamp))
    return g_strdup_printf (_ ("it lacks %s"), "WEFT_PLUGIN_STAMP");
  if (stamp[0] != WEFT_MAJOR_VERSION || stamp[1] > WEFT_MINOR_VERSION)
    return g_strdup_printf (_ ("it was built for Weft %u.%u, and this is %s"), stamp[0], stamp[1],
                            PACKAGE_VERSION);
  return NULL;
}

static void
load_plugin (WeftRegistry *self, const char *path)
{
  GModule *library = g_module_open (path, G_MODULE_BIND_LOCAL);
  g_autofree char *fault = find_fault (library);
  GIOModule *module;

  /* GIO would print its own complaint, past the host's log handler. */
  if (fault != NULL)
    {
      g_warning (_ ("Skipping the plugin %s: %s"), path, fault);
      g_clear_pointer (&library, g_module_close);
      return;
    }
  module = g_io_module_new (path);
  g_type_module_use (G_TYPE_MODULE (module));
  g_ptr_array_add (self->modules, module);
  g_module_close (library);
}

static void
scan (WeftRegistry *self, const char *folder, GHashTable *seen)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_str_has_suffix (name, ".so") && g_hash_table_add (seen, g_strdup (name)))
        load_plugin (self, path);
    }
}

static GIOExtensionPoint *
register_point (const char *name, GType type)
{
  GIOExtensionPoint *point = g_io_extension_point_register (name);

  g_io_extension_point_set_required_type (point, type);
  return point;
}

static gboolean
is_whole_importer (gpointer instance)
{
  WeftImporterInterface *iface = WEFT_IMPORTER_GET_IFACE (instance);

  return iface->get_name != NULL && iface->get_title != NULL && iface->recognizes != NULL &&
         iface->load != NULL;
}

static gboolean
is_whole_exporter (gpointer instance)
{
  WeftExporterInterface *iface = WEFT_EXPORTER_GET_IFACE (instance);

  return iface->get_name != NULL && iface->get_title != NULL && iface->get_extension != NULL &&
         iface->write != NULL;
}

static GPtrArray *
instantiate (GIOExtensionPoint *point, gboolean (*is_whole) (gpointer))
{
  GPtrArray *instances = g_ptr_array_new ();

  for (GList *item = g_io_extension_point_get_extensions (point); item != NULL; item = item->next)
    {
      g_autoptr (GObject) instance = g_object_new (g_io_extension_get_type (item->data), NULL);

      if (is_whole (instance))
        g_ptr_array_add (instances, g_steal_pointer (&instance));
      else
        g_warning (_ ("Skipping the plugin %s: %s"), g_io_extension_get_name (item->data),
                   _ ("it lacks a function that is required"));
    }
  return instances;
}

static WeftRegistry *
discover (void)
{
  WeftRegistry *self = g_object_new (WEFT_TYPE_REGISTRY, NULL);
  GIOExtensionPoint *importers =
      register_point (WEFT_IMPORTER_EXTENSION_POINT_NAME, WEFT_TYPE_IMPORTER);
  GIOExtensionPoint *exporters =
      register_point (WEFT_EXPORTER_EXTENSION_POINT_NAME, WEFT_TYPE_EXPORTER);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *own = g_build_filename (g_get_user_data_dir (), "weft-1", "plugins", NULL);
  const char *path = g_getenv ("WEFT_PLUGIN_PATH");
  g_auto (GStrv) folders = g_strsplit (path != NULL ? path : "", G_SEARCHPATH_SEPARATOR_S, -1);

  for (guint i = 0; folders[i] != NULL; i++)
    scan (self, folders[i], seen);
  scan (self, own, seen);
  scan (self, WEFT_PLUGINDIR, seen);
  self->importers = instantiate (importers, is_whole_importer);
  self->exporters = instantiate (exporters, is_whole_exporter);
  return self;
}

/**
 * weft_registry_get_default:
 *
 * Loads the plugins, the first time that it is called.
 *
 * Returns: (transfer none): the registry
 *
 * Since: 1.0
 */
WeftRegistry *
weft_registry_get_default (void)
{
  static WeftRegistry *registry;

  if (g_once_init_enter (&registry))
    g_once_init_leave (&registry, discover ());
  return registry;
}

/**
 * weft_registry_get_importers:
 * @self: the registry
 *
 * Lists the importers.
 *
 * Returns: (transfer none) (element-type WeftImporter): the importers, highest priority first
 *
 * Since: 1.0
 */
GPtrArray *
weft_registry_get_importers (WeftRegistry *self)
{
  g_return_val_if_fail (WEFT_IS_REGISTRY (self), NULL);

  return self->importers;
}

/**
 * weft_registry_get_exporters:
 * @self: the registry
 *
 * Lists the exporters.
 *
 * Returns: (transfer none) (element-type WeftExporter): the exporters, highest priority first
 *
 * Since: 1.0
 */
GPtrArray *
weft_registry_get_exporters (WeftRegistry *self)
{
  g_return_val_if_fail (WEFT_IS_REGISTRY (self), NULL);

  return self->exporters;
}

/**
 * weft_registry_lookup_exporter:
 * @self: the registry
 * @name: a format's name, such as `syscap`
 *
 * Looks a format up by its name.
 *
 * Returns: (transfer none) (nullable): its exporter
 *
 * Since: 1.0
 */
WeftExporter *
weft_registry_lookup_exporter (WeftRegistry *self, const char *name)
{
  g_return_val_if_fail (WEFT_IS_REGISTRY (self) && name != NULL, NULL);

  for (guint i = 0; i < self->exporters->len; i++)
    if (g_str_equal (weft_exporter_get_name (self->exporters->pdata[i]), name))
      return self->exporters->pdata[i];
  return NULL;
}

/**
 * weft_registry_find_importer:
 * @self: the registry
 * @input: the input
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Asks each importer whether it reads an input.
 *
 * Returns: (transfer none): the first that does
 *
 * Since: 1.0
 */
WeftImporter *
weft_registry_find_importer (WeftRegistry *self, WeftInput *input, GCancellable *cancellable,
                             GError **error)
{
  g_return_val_if_fail (WEFT_IS_REGISTRY (self) && WEFT_IS_INPUT (input), NULL);

  if (_weft_input_has_left_start (input))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_CLOSED,
                   _ ("%s has been read already; make a new input"), weft_input_get_name (input));
      return NULL;
    }

  for (guint i = 0; i < self->importers->len; i++)
    {
      GError *failure = NULL;

      if (weft_importer_recognizes (self->importers->pdata[i], input, cancellable, &failure))
        return self->importers->pdata[i];
      if (failure != NULL)
        {
          g_propagate_error (error, failure);
          return NULL;
        }
    }

  _weft_input_refuse (input,
                      self->importers->len == 0
                          ? _ ("no importer is installed; check WEFT_PLUGIN_PATH")
                          : _ ("not a perf.data file, a GHC eventlog or any other known format"),
                      cancellable, error);
  return NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <gmodule.h>
#include <weft.h>

/* One shared object for GIO's extension points and for libpeas. Its types are static and it is
 * never unloaded, because a dynamic type cannot belong to both loaders. */

WEFT_PLUGIN_STAMP;

/* Low, so that another plugin for one of these formats is asked first. */
#define PROFILE_IMPORTER_PRIORITY (-100)

typedef struct _PeasObjectModule PeasObjectModule;

/* A host that uses libpeas has it, in either major version; any other never calls it. */
__attribute__ ((weak, visibility ("default"))) extern void
peas_object_module_register_extension_type (PeasObjectModule *module, GType interface_type,
                                            GType extension_type);

__attribute__ ((visibility ("default"))) void peas_register_types (PeasObjectModule *module);

static void
implement (const char *point_name, GType type, const char *name, int priority)
{
  GIOExtensionPoint *point = g_io_extension_point_register (point_name);

  if (g_io_extension_point_get_extension_by_name (point, name) == NULL)
    g_io_extension_point_implement (point_name, type, name, priority);
}

__attribute__ ((visibility ("default"))) void
g_io_module_load (GIOModule *module)
{
  guint n_importers;
  const GType *importers = weft_get_profile_importer_types (&n_importers);
  guint n_exporters;
  const GType *exporters = weft_get_exporter_types (&n_exporters);

  implement (WEFT_IMPORTER_EXTENSION_POINT_NAME, WEFT_TYPE_RECORDING_IMPORTER, "weft", 0);
  for (guint i = 0; i < n_importers; i++)
    {
      g_autoptr (WeftImporter) importer = g_object_new (importers[i], NULL);

      implement (WEFT_IMPORTER_EXTENSION_POINT_NAME, importers[i],
                 weft_importer_get_name (importer), PROFILE_IMPORTER_PRIORITY - (int) i);
    }
  for (guint i = 0; i < n_exporters; i++)
    {
      g_autoptr (WeftExporter) exporter = g_object_new (exporters[i], NULL);

      implement (WEFT_EXPORTER_EXTENSION_POINT_NAME, exporters[i],
                 weft_exporter_get_name (exporter), -(int) i);
    }
}

__attribute__ ((visibility ("default"))) void
g_io_module_unload (GIOModule *module)
{
}

__attribute__ ((visibility ("default"))) char **
g_io_module_query (void)
{
  return g_strdupv (
      (char *[]){ WEFT_IMPORTER_EXTENSION_POINT_NAME, WEFT_EXPORTER_EXTENSION_POINT_NAME, NULL });
}

/* libpeas takes one extension for each interface, so its hosts get the default exporter. */
void
peas_register_types (PeasObjectModule *module)
{
  guint n_exporters;

  if (peas_object_module_register_extension_type == NULL)
    return;
  peas_object_module_register_extension_type (module, WEFT_TYPE_IMPORTER,
                                              WEFT_TYPE_RECORDING_IMPORTER);
  peas_object_module_register_extension_type (module, WEFT_TYPE_EXPORTER,
                                              weft_get_exporter_types (&n_exporters)[0]);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Each macro makes a plugin that is wrong in one way. */

#include <weft-host.h>

#if defined(LATER)
const guint weft_plugin_stamp[] = { WEFT_MAJOR_VERSION, WEFT_MINOR_VERSION + 1 };
#elif defined(OTHER)
const guint weft_plugin_stamp[] = { WEFT_MAJOR_VERSION + 1, 0 };
#elif !defined(UNSTAMPED)
WEFT_PLUGIN_STAMP;
#endif

void missing_function (void);

#ifndef ENTRYLESS
void
g_io_module_load (GIOModule *module)
{
  GType type = g_type_register_static_simple (G_TYPE_OBJECT, "Hollow", sizeof (GObjectClass), NULL,
                                              sizeof (GObject), NULL, 0);

#ifdef UNLINKED
  missing_function ();
#endif
  g_type_add_interface_static (type, WEFT_TYPE_IMPORTER, &(GInterfaceInfo){ NULL });
  g_io_extension_point_implement (WEFT_IMPORTER_EXTENSION_POINT_NAME, type, "hollow", 10);
}
#endif

void
g_io_module_unload (GIOModule *module)
{
}

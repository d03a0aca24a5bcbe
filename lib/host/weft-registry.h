/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-exporter.h"
#include "weft-importer.h"

G_BEGIN_DECLS

#define WEFT_TYPE_REGISTRY (weft_registry_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftRegistry, weft_registry, WEFT, REGISTRY, GObject)

WEFT_AVAILABLE_IN_1_0
WeftRegistry *weft_registry_get_default (void);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_registry_get_importers (WeftRegistry *self);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_registry_get_exporters (WeftRegistry *self);
WEFT_AVAILABLE_IN_1_0
WeftExporter *weft_registry_lookup_exporter (WeftRegistry *self, const char *name);
WEFT_AVAILABLE_IN_1_0
WeftImporter *weft_registry_find_importer (WeftRegistry *self, WeftInput *input,
                                           GCancellable *cancellable, GError **error);

G_END_DECLS

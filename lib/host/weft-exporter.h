/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-sink.h"
#include "weft-types.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_EXPORTER (weft_exporter_get_type ())

/**
 * WEFT_EXPORTER_EXTENSION_POINT_NAME:
 *
 * The GIO extension point for [iface@Weft.Exporter].
 *
 * Since: 1.0
 */
#define WEFT_EXPORTER_EXTENSION_POINT_NAME "weft-exporter"

WEFT_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (WeftExporter, weft_exporter, WEFT, EXPORTER, GObject)

/**
 * WeftExporterInterface:
 * @parent_iface: the parent interface
 * @get_name: gives the format's name
 * @get_title: gives a translated name for people
 * @get_extension: gives the end of the format's file names
 * @is_text: says whether a terminal can show the output; optional
 * @write: writes a job's inputs
 *
 * What an exporter implements. It keeps no state, since several threads use it at once.
 *
 * Since: 1.0
 */
struct _WeftExporterInterface
{
  GTypeInterface parent_iface;

  const char *(*get_name) (WeftExporter *self);
  const char *(*get_title) (WeftExporter *self);
  const char *(*get_extension) (WeftExporter *self);
  gboolean (*is_text) (WeftExporter *self);
  gboolean (*write) (WeftExporter *self, WeftJob *job, GOutputStream *stream,
                     GCancellable *cancellable, GError **error);
};

WEFT_AVAILABLE_IN_1_0
const char *weft_exporter_get_name (WeftExporter *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_exporter_get_title (WeftExporter *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_exporter_get_extension (WeftExporter *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_exporter_is_text (WeftExporter *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_exporter_write (WeftExporter *self, WeftJob *job, GOutputStream *stream,
                              GCancellable *cancellable, GError **error);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-exporter.h"

/**
 * WeftExporter:
 *
 * Writes one output format. Most exporters make a [iface@Weft.Sink] and pass it to
 * [method@Weft.Job.load], and so work with every importer. One that needs the records
 * themselves opens readers on the job's inputs.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (WeftExporter, weft_exporter, G_TYPE_OBJECT)

static void
weft_exporter_default_init (WeftExporterInterface *iface)
{
}

/**
 * weft_exporter_get_name:
 * @self: the exporter
 *
 * Gets the exporter's name.
 *
 * Returns: the format's name, as `weft convert --to` takes it
 *
 * Since: 1.0
 */
const char *
weft_exporter_get_name (WeftExporter *self)
{
  g_return_val_if_fail (WEFT_IS_EXPORTER (self), NULL);

  return WEFT_EXPORTER_GET_IFACE (self)->get_name (self);
}

/**
 * weft_exporter_get_title:
 * @self: the exporter
 *
 * Gets the exporter's title.
 *
 * Returns: a translated name for the format
 *
 * Since: 1.0
 */
const char *
weft_exporter_get_title (WeftExporter *self)
{
  g_return_val_if_fail (WEFT_IS_EXPORTER (self), NULL);

  return WEFT_EXPORTER_GET_IFACE (self)->get_title (self);
}

/**
 * weft_exporter_get_extension:
 * @self: the exporter
 *
 * Gets the exporter's extension.
 *
 * Returns: the end of the format's file names, with its dot
 *
 * Since: 1.0
 */
const char *
weft_exporter_get_extension (WeftExporter *self)
{
  g_return_val_if_fail (WEFT_IS_EXPORTER (self), NULL);

  return WEFT_EXPORTER_GET_IFACE (self)->get_extension (self);
}

/**
 * weft_exporter_is_text:
 * @self: the exporter
 *
 * Tells text formats from binary ones.
 *
 * Returns: whether a terminal can show the output
 *
 * Since: 1.0
 */
gboolean
weft_exporter_is_text (WeftExporter *self)
{
  g_return_val_if_fail (WEFT_IS_EXPORTER (self), FALSE);

  return WEFT_EXPORTER_GET_IFACE (self)->is_text != NULL &&
         WEFT_EXPORTER_GET_IFACE (self)->is_text (self);
}

/**
 * weft_exporter_write:
 * @self: the exporter
 * @job: the inputs and options, and where progress and notices go
 * @stream: where to write; it need not seek, and is left open
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes the job's inputs. After damage the output is whole, and holds what was readable.
 *
 * Returns: whether all was written and the inputs were sound
 *
 * Since: 1.0
 */
gboolean
weft_exporter_write (WeftExporter *self, WeftJob *job, GOutputStream *stream,
                     GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_EXPORTER (self) && G_IS_OUTPUT_STREAM (stream), FALSE);

  return WEFT_EXPORTER_GET_IFACE (self)->write (self, job, stream, cancellable, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-builder-private.h"
#include "weft-error.h"

/**
 * WeftImporter:
 *
 * Understands recordings. It offers a host two levels: an import into the host's
 * [iface@Weft.Sink], run through a [class@Weft.Job], or the [class@Weft.Reader] itself.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (WeftImporter, weft_importer, G_TYPE_OBJECT)

static void
weft_importer_default_init (WeftImporterInterface *iface)
{
}

/**
 * weft_importer_get_name:
 * @self: the importer
 *
 * Gets the importer's name.
 *
 * Returns: a short name for programs
 *
 * Since: 1.0
 */
const char *
weft_importer_get_name (WeftImporter *self)
{
  g_return_val_if_fail (WEFT_IS_IMPORTER (self), NULL);

  return WEFT_IMPORTER_GET_IFACE (self)->get_name (self);
}

/**
 * weft_importer_get_title:
 * @self: the importer
 *
 * Gets the importer's title.
 *
 * Returns: a translated name for what it reads
 *
 * Since: 1.0
 */
const char *
weft_importer_get_title (WeftImporter *self)
{
  g_return_val_if_fail (WEFT_IS_IMPORTER (self), NULL);

  return WEFT_IMPORTER_GET_IFACE (self)->get_title (self);
}

/**
 * weft_importer_get_flags:
 * @self: the importer
 *
 * Gets the importer's flags.
 *
 * Returns: what it can do
 *
 * Since: 1.0
 */
WeftImporterFlags
weft_importer_get_flags (WeftImporter *self)
{
  g_return_val_if_fail (WEFT_IS_IMPORTER (self), WEFT_IMPORTER_FLAGS_NONE);

  return WEFT_IMPORTER_GET_IFACE (self)->get_flags != NULL
             ? WEFT_IMPORTER_GET_IFACE (self)->get_flags (self)
             : WEFT_IMPORTER_FLAGS_NONE;
}

/**
 * weft_importer_recognizes:
 * @self: the importer
 * @input: the input
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Judges an input by its content, of which it consumes nothing.
 *
 * Returns: whether the importer reads it; %FALSE with @error set if the input cannot be read
 *
 * Since: 1.0
 */
gboolean
weft_importer_recognizes (WeftImporter *self, WeftInput *input, GCancellable *cancellable,
                          GError **error)
{
  g_return_val_if_fail (WEFT_IS_IMPORTER (self) && WEFT_IS_INPUT (input), FALSE);

  return WEFT_IMPORTER_GET_IFACE (self)->recognizes (self, input, cancellable, error);
}

/**
 * weft_importer_open_reader:
 * @self: the importer
 * @input: an input that the importer recognizes
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Opens an input for its records.
 *
 * Returns: (transfer full): a reader that has read the header
 *
 * Since: 1.0
 */
WeftReader *
weft_importer_open_reader (WeftImporter *self, WeftInput *input, GCancellable *cancellable,
                           GError **error)
{
  g_return_val_if_fail (WEFT_IS_IMPORTER (self) && WEFT_IS_INPUT (input), NULL);

  if (WEFT_IMPORTER_GET_IFACE (self)->open_reader != NULL)
    return WEFT_IMPORTER_GET_IFACE (self)->open_reader (self, input, cancellable, error);
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
               _ ("%s: its format (%s) has no records to list; use weft report or weft convert"),
               weft_input_get_name (input), weft_importer_get_title (self));
  return NULL;
}

/**
 * weft_importer_load:
 * @self: the importer
 * @job: the inputs and options, and where progress and notices go
 * @sink: the sink
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Feeds the job's inputs to a sink, and leaves the sink unfinished. Hosts call
 * [method@Weft.Job.load], which also finishes it.
 *
 * Returns: whether all was read and was sound
 *
 * Since: 1.0
 */
gboolean
weft_importer_load (WeftImporter *self, WeftJob *job, WeftSink *sink, GCancellable *cancellable,
                    GError **error)
{
  g_return_val_if_fail (WEFT_IS_IMPORTER (self) && WEFT_IS_JOB (job) && WEFT_IS_SINK (sink), FALSE);

  return _weft_build (job, self, sink, cancellable, error);
}

/**
 * weft_importer_record:
 * @self: an importer with %WEFT_IMPORTER_FLAGS_RECORDS
 * @options: what to record
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Starts a recording. It waits only until the target runs.
 *
 * Returns: (transfer full): the recording's reader
 *
 * Since: 1.0
 */
WeftLiveReader *
weft_importer_record (WeftImporter *self, WeftRecordingOptions *options, GCancellable *cancellable,
                      GError **error)
{
  g_return_val_if_fail (WEFT_IS_IMPORTER (self) && WEFT_IS_RECORDING_OPTIONS (options), NULL);

  if (WEFT_IMPORTER_GET_IFACE (self)->record != NULL)
    return WEFT_IMPORTER_GET_IFACE (self)->record (self, options, cancellable, error);
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, _ ("the %s importer cannot record"),
               weft_importer_get_name (self));
  return NULL;
}

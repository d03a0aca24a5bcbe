/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <gio/gfiledescriptorbased.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "weft-error.h"
#include "weft-input-private.h"
#include "weft-job-private.h"
#include "weft-output-file-private.h"

static gboolean
check_not_input (WeftJob *self, const GStatBuf *output, GError **error)
{
  GPtrArray *inputs = weft_job_get_inputs (self);

  /* A terminal or a socket can well be both. */
  for (guint i = 0; i < inputs->len && !S_ISCHR (output->st_mode) && !S_ISSOCK (output->st_mode);
       i++)
    if (_weft_input_is_file (inputs->pdata[i], output))
      {
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                     _ ("%s: the output would overwrite this input"),
                     weft_input_get_name (inputs->pdata[i]));
        return FALSE;
      }
  return TRUE;
}

/* A file called data or data.N may be a part of the recording that its folder is. */
static gboolean
check_path (WeftJob *self, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  GStatBuf status;

  return g_stat (path, &status) != 0 ||
         (check_not_input (self, &status, error) &&
          (!g_str_has_prefix (name, "data") || g_stat (folder, &status) != 0 ||
           check_not_input (self, &status, error)));
}

/* Refuses a stream that leads into one of the inputs, as after the shell's >>. */
gboolean
_weft_job_check_stream (WeftJob *self, GOutputStream *stream, GError **error)
{
  GStatBuf status;

  return !G_IS_FILE_DESCRIPTOR_BASED (stream) ||
         fstat (g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (stream)), &status) != 0 ||
         check_not_input (self, &status, error);
}

/* Returns the error, which may be damage, or NULL. */
static GError *
write_to_file (WeftJob *self, WeftExporter *exporter, WeftOutputFile *output,
               GCancellable *cancellable)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (output->fd, FALSE);
  GError *error = NULL;

  weft_job_write (self, exporter, stream, cancellable, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
    {
      g_autofree char *name = g_filename_display_name (output->path);

      g_prefix_error (&error, "%s: ", name);
    }
  return error;
}

/**
 * weft_job_save:
 * @self: the job
 * @exporter: the output's format
 * @file: where to write
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Converts the inputs into a local file, in the calling thread. The output gets its name only
 * when it is whole, so a failure leaves an old file as it was. An input is never overwritten.
 * After damage the file is in place, and holds what was readable.
 *
 * A device, a FIFO or a name for an open descriptor, such as `/dev/stdout`, is written in place.
 *
 * Returns: whether all was written and the inputs were sound
 *
 * Since: 1.0
 */
gboolean
weft_job_save (WeftJob *self, WeftExporter *exporter, GFile *file, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (WeftOutputFile) output = NULL;
  g_autoptr (GError) outcome = NULL;
  const char *path;

  g_return_val_if_fail (WEFT_IS_JOB (self) && WEFT_IS_EXPORTER (exporter) && G_IS_FILE (file),
                        FALSE);

  path = g_file_peek_path (file);
  if (path == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                           _ ("The output must be a local file"));
      return FALSE;
    }
  if (!check_path (self, path, error))
    return FALSE;
  output = _weft_output_file_open (path, cancellable, error);
  if (output == NULL)
    return FALSE;

  outcome = write_to_file (self, exporter, output, cancellable);
  if ((outcome == NULL || weft_error_is_damage (outcome)) &&
      (g_cancellable_set_error_if_cancelled (cancellable, error) ||
       !_weft_output_file_commit (output, error)))
    return FALSE;
  if (outcome == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&outcome));
  return FALSE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-scratch-private.h"

/* Opens a temporary file that has no name, so it goes away however the process ends. */
GFileIOStream *
_weft_scratch_new (GError **error)
{
  GFileIOStream *stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp ("weft-XXXXXX", &stream, error);

  if (file != NULL)
    g_file_delete (file, NULL, NULL);
  return stream;
}

/* Says which disk is at fault, and returns FALSE. */
gboolean
_weft_scratch_blame (GError **error)
{
  g_prefix_error (error, _ ("Temporary file in %s: "), g_get_tmp_dir ());
  return FALSE;
}

gboolean
_weft_scratch_write (GFileIOStream *self, guint64 offset, gconstpointer data, gsize size,
                     GError **error)
{
  GOutputStream *stream = g_io_stream_get_output_stream (G_IO_STREAM (self));

  return (g_seekable_seek (G_SEEKABLE (self), (goffset) offset, G_SEEK_SET, NULL, error) &&
          g_output_stream_write_all (stream, data, size, NULL, NULL, error)) ||
         _weft_scratch_blame (error);
}

gboolean
_weft_scratch_read (GFileIOStream *self, guint64 offset, gpointer data, gsize size, GError **error)
{
  GInputStream *stream = g_io_stream_get_input_stream (G_IO_STREAM (self));
  gsize count;

  if (!g_seekable_seek (G_SEEKABLE (self), (goffset) offset, G_SEEK_SET, NULL, error) ||
      !g_input_stream_read_all (stream, data, size, &count, NULL, error))
    return _weft_scratch_blame (error);
  if (count == size)
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("it has shrunk"));
  return _weft_scratch_blame (error);
}

/* Turns errno into an error about an output. Returns FALSE. */
gboolean
_weft_fail_to_write (const char *path, GError **error)
{
  int code = errno;
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("cannot write %s: %s"), name,
               g_strerror (code));
  return FALSE;
}

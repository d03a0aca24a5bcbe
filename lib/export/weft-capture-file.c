/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <glib/gi18n-lib.h>

#include <unistd.h>

#include "weft-capture-file-private.h"
#include "weft-fresh-file-private.h"
#include "weft-scratch-private.h"

#define BUFFER_SIZE (1 << 18)

/* A new writer calls gmtime(), whose result is static. */
G_LOCK_DEFINE_STATIC (new_writer);

/* Adds to the @error of a write where that went, unless it is the output. Returns FALSE. */
gboolean
_weft_capture_blame (WeftCaptureFile *self, GError **error)
{
  return self->spool != NULL && _weft_scratch_blame (error);
}

/* Turns the result of one of the writer's functions into an error. */
gboolean
_weft_capture_check (WeftCaptureFile *self, gboolean written, GError **error)
{
  int code = errno;

  if (written)
    return TRUE;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("cannot write the capture: %s"),
               g_strerror (code));
  return _weft_capture_blame (self, error);
}

gboolean
_weft_capture_file_open (WeftCaptureFile *self, GOutputStream *stream, GError **error)
{
  self->stream = stream;
  self->fd = _weft_get_fresh_file (stream);
  if (self->fd < 0)
    {
      self->spool = _weft_scratch_new (error);
      if (self->spool == NULL)
        return FALSE;
      self->fd = g_file_descriptor_based_get_fd (
          G_FILE_DESCRIPTOR_BASED (g_io_stream_get_output_stream (G_IO_STREAM (self->spool))));
    }
  G_LOCK (new_writer);
  self->writer =
      sysprof_capture_writer_new_from_fd (fcntl (self->fd, F_DUPFD_CLOEXEC, 0), BUFFER_SIZE);
  G_UNLOCK (new_writer);
  return _weft_capture_check (self, self->writer != NULL, error);
}

void
_weft_capture_file_clear (WeftCaptureFile *self)
{
  g_clear_pointer (&self->writer, sysprof_capture_writer_unref);
  g_clear_object (&self->spool);
}

/* Returns the stream behind the writer, to which whole frames may be added until the writer is next
 * used. */
GOutputStream *
_weft_capture_file_flush (WeftCaptureFile *self, GError **error)
{
  if (!_weft_capture_check (self, sysprof_capture_writer_flush (self->writer), error))
    return NULL;
  return self->spool != NULL ? g_io_stream_get_output_stream (G_IO_STREAM (self->spool))
                             : self->stream;
}

gboolean
_weft_capture_file_finish (WeftCaptureFile *self, guint64 begin, guint64 end,
                           GCancellable *cancellable, GError **error)
{
  const gint64 range[] = { (gint64) begin, (gint64) end };

  if (!_weft_capture_check (self, sysprof_capture_writer_flush (self->writer), error))
    return FALSE;
  g_clear_pointer (&self->writer, sysprof_capture_writer_unref);
  /* The writer stamps the header with this machine's clock, and its setter is private. */
  if (!_weft_capture_check (self,
                            pwrite (self->fd, range, sizeof range,
                                    offsetof (SysprofCaptureFileHeader, time)) == sizeof range,
                            error))
    return FALSE;
  return self->spool == NULL ||
         (g_seekable_seek (G_SEEKABLE (self->spool), 0, G_SEEK_SET, cancellable, error) &&
          g_output_stream_splice (self->stream,
                                  g_io_stream_get_input_stream (G_IO_STREAM (self->spool)),
                                  G_OUTPUT_STREAM_SPLICE_NONE, cancellable, error) >= 0);
}

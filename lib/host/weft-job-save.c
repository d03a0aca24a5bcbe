/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "weft-error.h"
#include "weft-job.h"
#include "weft-scratch-private.h"

static gboolean
is_same_file (const char *path, const GStatBuf *other)
{
  GStatBuf status;

  return path != NULL && g_stat (path, &status) == 0 && status.st_dev == other->st_dev &&
         status.st_ino == other->st_ino;
}

static gboolean
check_not_input (WeftJob *self, const char *path, const GStatBuf *status, GError **error)
{
  GPtrArray *inputs = weft_job_get_inputs (self);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  GStatBuf folder_status;
  gboolean may_be_part = g_str_has_prefix (name, "data") && g_stat (folder, &folder_status) == 0;

  for (guint i = 0; i < inputs->len; i++)
    {
      GFile *file = weft_input_get_file (inputs->pdata[i]);
      const char *input = file != NULL ? g_file_peek_path (file) : NULL;

      if (is_same_file (input, status) || (may_be_part && is_same_file (input, &folder_status)))
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                       _ ("%s: the output would overwrite this input"),
                       weft_input_get_name (inputs->pdata[i]));
          return FALSE;
        }
    }
  return TRUE;
}

/* Takes @fd. Returns the error, which may be damage, or NULL. */
static GError *
write_to_fd (WeftJob *self, WeftExporter *exporter, int fd, const char *path,
             GCancellable *cancellable)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (fd, FALSE);
  GError *error = NULL;

  weft_job_write (self, exporter, stream, cancellable, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
    {
      g_autofree char *name = g_filename_display_name (path);

      g_prefix_error (&error, "%s: ", name);
    }
  if (close (fd) != 0 && (error == NULL || weft_error_is_damage (error)))
    {
      g_clear_error (&error);
      _weft_fail_to_write (path, &error);
    }
  return error;
}

/* g_file_replace() would write a new or a linked file in place, and leave half of it behind. */
static GError *
write_and_rename (WeftJob *self, WeftExporter *exporter, const char *path, const GStatBuf *old,
                  GCancellable *cancellable)
{
  g_autofree char *resolved = realpath (path, NULL);
  const char *target = resolved != NULL ? resolved : path;
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *temporary = g_build_filename (folder, ".weft-XXXXXX", NULL);
  int fd = g_mkstemp_full (temporary, O_RDWR | O_CLOEXEC,
                           old != NULL ? (int) old->st_mode & 0777 : 0666);
  GError *error = NULL;

  if (fd < 0)
    {
      _weft_fail_to_write (path, &error);
      return error;
    }

  error = write_to_fd (self, exporter, fd, path, cancellable);
  if (error == NULL || weft_error_is_damage (error))
    {
      GError *failure = NULL;

      if (!g_cancellable_set_error_if_cancelled (cancellable, &failure) &&
          (g_rename (temporary, target) == 0 || _weft_fail_to_write (path, &failure)))
        return error;
      g_clear_error (&error);
      error = failure;
    }
  g_unlink (temporary);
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
 * Converts the inputs into a local file, in the calling thread. The output is written beside
 * its target and renamed, so a failure leaves an old file as it was. An input is never
 * overwritten. After damage the file is in place, and holds what was readable.
 *
 * Returns: whether all was written and the inputs were sound
 *
 * Since: 1.0
 */
gboolean
weft_job_save (WeftJob *self, WeftExporter *exporter, GFile *file, GCancellable *cancellable,
               GError **error)
{
  const char *path;
  GError *failure;
  GStatBuf old;
  gboolean exists;

  g_return_val_if_fail (WEFT_IS_JOB (self) && WEFT_IS_EXPORTER (exporter) && G_IS_FILE (file),
                        FALSE);

  path = g_file_peek_path (file);
  if (path == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                           _ ("The output must be a local file"));
      return FALSE;
    }
  exists = g_stat (path, &old) == 0;
  if (exists && !check_not_input (self, path, &old, error))
    return FALSE;

  if (exists && !S_ISREG (old.st_mode))
    {
      int fd = open (path, O_WRONLY | O_CLOEXEC | O_NOCTTY);

      if (fd < 0)
        return _weft_fail_to_write (path, error);
      failure = write_to_fd (self, exporter, fd, path, cancellable);
    }
  else
    {
      failure = write_and_rename (self, exporter, path, exists ? &old : NULL, cancellable);
    }

  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, failure);
  return FALSE;
}

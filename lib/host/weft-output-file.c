/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "weft-output-file-private.h"
#include "weft-scratch-private.h"

#define DESCRIPTORS "/proc/self/fd"
#define MAX_LINKS 40
#define FIFO_RETRY_MICROSECONDS 20000

/* The descriptor of this process that @path stands for, as /dev/stdout does; or else -1. Opening
 * such a path anew would lose the descriptor's position, and the shell's >>. */
int
_weft_path_find_descriptor (const char *path)
{
  g_autofree char *descriptors = realpath (DESCRIPTORS, NULL);
  g_autofree char *step = g_strdup (path);

  for (guint i = 0; descriptors != NULL && step != NULL && i < MAX_LINKS; i++)
    {
      g_autofree char *written = g_path_get_dirname (step);
      g_autofree char *folder = realpath (written, NULL);
      g_autofree char *name = g_path_get_basename (step);
      g_autofree char *link = g_file_read_link (step, NULL);
      guint64 fd;

      if (g_strcmp0 (folder, descriptors) == 0)
        return g_ascii_string_to_unsigned (name, 10, 0, G_MAXINT, &fd, NULL) ? (int) fd : -1;
      g_free (step);
      step = link == NULL || g_path_is_absolute (link) ? g_steal_pointer (&link)
                                                       : g_build_filename (written, link, NULL);
    }
  return -1;
}

/* A blocking open() would wait for a FIFO's reader, and a blocking write() for room, past any
 * cancellation. */
static int
open_special (const char *path, gboolean is_fifo, GCancellable *cancellable)
{
  int fd;

  while ((fd = open (path, O_WRONLY | O_CLOEXEC | O_NOCTTY | (is_fifo ? O_NONBLOCK : 0))) < 0 &&
         is_fifo && errno == ENXIO && !g_cancellable_is_cancelled (cancellable))
    g_usleep (FIFO_RETRY_MICROSECONDS);
  return fd;
}

/* A file with no name goes away however the process ends. Giving it one later takes /proc, and not
 * every file system has such files. */
static int
open_beside_target (WeftOutputFile *self, int mode)
{
  g_autofree char *folder = g_path_get_dirname (self->target);
  int fd = g_file_test (DESCRIPTORS, G_FILE_TEST_IS_DIR)
               ? open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode)
               : -1;

  if (fd >= 0)
    return fd;
  self->temporary = g_build_filename (folder, ".weft-XXXXXX", NULL);
  return g_mkstemp_full (self->temporary, O_RDWR | O_CLOEXEC, mode);
}

/* g_file_replace() would write a new or a linked file in place, and leave half of it behind. */
WeftOutputFile *
_weft_output_file_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftOutputFile) self = g_new0 (WeftOutputFile, 1);
  int descriptor = _weft_path_find_descriptor (path);
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;

  self->path = g_strdup (path);
  if (descriptor >= 0)
    {
      self->fd = fcntl (descriptor, F_DUPFD_CLOEXEC, 0);
    }
  else if (exists && !S_ISREG (old.st_mode))
    {
      self->fd = open_special (path, S_ISFIFO (old.st_mode), cancellable);
    }
  else
    {
      g_autofree char *resolved = realpath (path, NULL);

      self->target = g_strdup (resolved != NULL ? resolved : path);
      self->fd = open_beside_target (self, exists ? (int) old.st_mode & 0777 : 0666);
    }
  if (self->fd >= 0)
    return g_steal_pointer (&self);
  if (!g_cancellable_set_error_if_cancelled (cancellable, error))
    _weft_fail_to_write (path, error);
  g_clear_pointer (&self->temporary, g_free);
  return NULL;
}

/* linkat() does not replace a file, so the output takes a hidden name on its way. */
static gboolean
link_beside_target (WeftOutputFile *self)
{
  g_autofree char *folder = g_path_get_dirname (self->target);
  g_autofree char *descriptor = g_strdup_printf (DESCRIPTORS "/%d", self->fd);
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *hidden = g_strconcat (folder, "/.weft-", unique, NULL);

  if (linkat (AT_FDCWD, descriptor, AT_FDCWD, hidden, AT_SYMLINK_FOLLOW) != 0)
    return FALSE;
  self->temporary = g_steal_pointer (&hidden);
  return TRUE;
}

/* Closes the output, and puts it in its place. */
gboolean
_weft_output_file_commit (WeftOutputFile *self, GError **error)
{
  gboolean is_unnamed = self->target != NULL && self->temporary == NULL;

  if ((is_unnamed && !link_beside_target (self)) || close (g_steal_fd (&self->fd)) != 0 ||
      (self->target != NULL && g_rename (self->temporary, self->target) != 0))
    return _weft_fail_to_write (self->path, error);
  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

/* An output that was not committed is removed. */
void
_weft_output_file_free (WeftOutputFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    g_unlink (self->temporary);
  g_free (self->path);
  g_free (self->target);
  g_free (self->temporary);
  g_free (self);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <gio/gfiledescriptorbased.h>
#include <glib/gi18n-lib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weft-growth-private.h"

/* The descriptor behind @stream if it is a regular file, which alone can grow; else -1. */
int
_weft_growth_get_fd (GInputStream *stream)
{
  struct stat status;
  int fd;

  if (!G_IS_FILE_DESCRIPTOR_BASED (stream))
    return -1;
  fd = g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (stream));
  return fstat (fd, &status) == 0 && S_ISREG (status.st_mode) ? fd : -1;
}

/* How many bytes lie past the read position; negative if the file has shrunk below it. */
gint64
_weft_growth_count_unread (int fd)
{
  struct stat status;

  return fstat (fd, &status) == 0 ? status.st_size - lseek (fd, 0, SEEK_CUR) : -1;
}

/* Sleeps until the file has unread bytes, or another thread sets @stop. @watch starts as -1 and is
 * the caller's to close. */
gboolean
_weft_growth_wait (int fd, int *watch, const int *stop, GCancellable *cancellable, GError **error)
{
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  gint64 unread;

  if (*watch < 0)
    *watch = inotify_init1 (IN_CLOEXEC | IN_NONBLOCK);
  if (*watch < 0 || inotify_add_watch (*watch, path, IN_MODIFY) < 0)
    {
      int code = errno;

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("cannot watch the file: %s"),
                   g_strerror (code));
      return FALSE;
    }

  while ((unread = _weft_growth_count_unread (fd)) == 0 && !g_atomic_int_get (stop))
    {
      GPollFD fds[2] = { { .fd = *watch, .events = G_IO_IN } };
      gboolean can_cancel = g_cancellable_make_pollfd (cancellable, &fds[1]);
      char events[1024];

      /* Network file systems send no events for another machine's writes, and nor does @stop. */
      g_poll (fds, can_cancel ? 2 : 1, 250);
      if (can_cancel)
        g_cancellable_release_fd (cancellable);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      while (read (*watch, events, sizeof events) > 0)
        continue;
    }
  if (unread < 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         _ ("the file shrank while it was followed"));
  return unread >= 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weft-fresh-file-private.h"

/* The descriptor behind @stream if it is an empty file, in which a writer can come back to its
 * header; or else -1. */
int
_weft_get_fresh_file (GOutputStream *stream)
{
  int fd = G_IS_FILE_DESCRIPTOR_BASED (stream)
               ? g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (stream))
               : -1;
  struct stat status;

  return fd >= 0 && fstat (fd, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == 0 &&
                 lseek (fd, 0, SEEK_CUR) == 0 && (fcntl (fd, F_GETFL) & O_APPEND) == 0
             ? fd
             : -1;
}

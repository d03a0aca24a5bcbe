/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

/* An output that is being written. A regular file gets its name only when it is whole, so a failure
 * leaves an old one as it was. A device, a FIFO or an open descriptor is written in place. */
typedef struct
{
  int fd;
  char *path;      /* as the user gave it */
  char *target;    /* the name that it will get, or NULL if it is written in place */
  char *temporary; /* the hidden name that it has meanwhile, if any */
} WeftOutputFile;

WeftOutputFile *_weft_output_file_open (const char *path, GCancellable *cancellable,
                                        GError **error);
gboolean _weft_output_file_commit (WeftOutputFile *self, GError **error);
void _weft_output_file_free (WeftOutputFile *self);
int _weft_path_find_descriptor (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftOutputFile, _weft_output_file_free)

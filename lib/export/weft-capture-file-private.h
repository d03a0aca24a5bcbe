/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <sysprof-capture.h>
#include <weft-host.h>

/* A Sysprof capture on its way to a stream. The writer needs a descriptor that can seek, so any
 * other stream gets a copy at the end. */
typedef struct
{
  SysprofCaptureWriter *writer;
  GOutputStream *stream;
  GFileIOStream *spool;
  int fd;
} WeftCaptureFile;

gboolean _weft_capture_blame (WeftCaptureFile *self, GError **error);
gboolean _weft_capture_check (WeftCaptureFile *self, gboolean written, GError **error);
gboolean _weft_capture_file_open (WeftCaptureFile *self, GOutputStream *stream, GError **error);
void _weft_capture_file_clear (WeftCaptureFile *self);
GOutputStream *_weft_capture_file_flush (WeftCaptureFile *self, GError **error);
gboolean _weft_capture_file_finish (WeftCaptureFile *self, guint64 begin, guint64 end,
                                    GCancellable *cancellable, GError **error);

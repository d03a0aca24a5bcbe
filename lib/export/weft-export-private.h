/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#include "weft-selection-private.h"

/* What every output format is given. */
typedef struct
{
  WeftJob *job;
  WeftProfile *profile;
  GOutputStream *stream;
  GCancellable *cancellable;
  gboolean by_period;
  guint n_workers;
} WeftExport;

typedef gboolean (*WeftExportFunc) (const WeftExport *export, GError **error);

gboolean _weft_export_init (WeftExport *self, WeftJob *job, WeftProfile *profile,
                            GOutputStream *stream, GCancellable *cancellable, GError **error);
gboolean _weft_export_profile (WeftJob *job, WeftProfileFlags flags, WeftExportFunc write,
                               GOutputStream *stream, GCancellable *cancellable, GError **error);
gboolean _weft_export_refuse (const WeftExport *self, const char *lack, const char *advice,
                              GError **error);
gboolean _weft_export_refuse_samples (const WeftExport *self, GError **error);
char *_weft_frame_dup_tag (WeftFrame *frame);

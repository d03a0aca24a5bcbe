/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-exporters.h"

typedef gboolean (*WeftWriteFunc) (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                                   GError **error);

gboolean _weft_job_weighs_by_period (WeftJob *job, gboolean *by_period, GError **error);
gpointer _weft_array_reach (GArray *array, guint id);

gboolean _weft_write_folded (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                             GError **error);
gboolean _weft_write_syscap (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                             GError **error);
gboolean _weft_write_eventlog (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                               GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-collector-private.h"

typedef struct _WeftCpuUse WeftCpuUse;

/* @cpu is -1 for the mean over all. */
typedef gboolean (*WeftCpuUseFunc) (gpointer data, int cpu, guint n_cpus, const guint64 *times,
                                    const double *percents, guint n_values, GError **error);

WeftCpuUse *_weft_cpu_use_new (WeftCollector *collector);
void _weft_cpu_use_free (WeftCpuUse *self);
void _weft_cpu_use_add_span (WeftCpuUse *self, guint id, guint64 begin, guint64 end,
                             WeftSpanKind kind);
void _weft_cpu_use_add_sample (WeftCpuUse *self, guint track, guint64 time, int cpu, guint id,
                               guint64 period);
gboolean _weft_cpu_use_foreach (WeftCpuUse *self, WeftCpuUseFunc func, gpointer data,
                                GError **error);

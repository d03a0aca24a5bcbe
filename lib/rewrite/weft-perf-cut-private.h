/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"

typedef struct _WeftPerfCut WeftPerfCut;

void _weft_perf_cut_free (WeftPerfCut *self);
WeftPerfCut *_weft_perf_cut_new (WeftInput *input, WeftFilter *filter, GCancellable *cancellable,
                                 GError **error);
gboolean _weft_perf_cut_keeps (WeftPerfCut *self, WeftRaw *raw, WeftPerfHeader *header);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPerfCut, _weft_perf_cut_free)

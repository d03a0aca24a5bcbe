/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-diff.h"

G_BEGIN_DECLS

WEFT_AVAILABLE_IN_1_1
gboolean weft_write_diff_flame_graph (WeftDiff *diff, GOutputStream *stream,
                                      GCancellable *cancellable, GError **error);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-perf-reader.h"

G_BEGIN_DECLS

#define WEFT_TYPE_RECORDER (weft_recorder_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftRecorder, weft_recorder, WEFT, RECORDER, WeftPerfReader)

WEFT_AVAILABLE_IN_1_0
WeftRecorder *weft_recorder_new (WeftRecordingOptions *options, GCancellable *cancellable,
                                 GError **error);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-frame.h"
#include "weft-item.h"

G_BEGIN_DECLS

#define WEFT_TYPE_FUNCTION (weft_function_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftFunction, weft_function, WEFT, FUNCTION, WeftItem)

WEFT_AVAILABLE_IN_1_1
WeftFrameKind weft_function_get_kind (WeftFunction *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_function_get_library (WeftFunction *self);
WEFT_AVAILABLE_IN_1_1
WeftFrame *weft_function_get_frame (WeftFunction *self);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-process.h"
#include "weft-sink.h"

G_BEGIN_DECLS

#define WEFT_TYPE_COUNTER (weft_counter_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftCounter, weft_counter, WEFT, COUNTER, WeftItem)

WEFT_AVAILABLE_IN_1_1
WeftProcess *weft_counter_get_process (WeftCounter *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_counter_get_group (WeftCounter *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_counter_get_unit (WeftCounter *self);
WEFT_AVAILABLE_IN_1_1
WeftCounterKind weft_counter_get_kind (WeftCounter *self);

G_END_DECLS

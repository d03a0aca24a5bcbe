/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-item.h"
#include "weft-sink.h"

G_BEGIN_DECLS

#define WEFT_TYPE_EVENT (weft_event_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftEvent, weft_event, WEFT, EVENT, WeftItem)

WEFT_AVAILABLE_IN_1_1
const char *weft_event_get_unit (WeftEvent *self);
WEFT_AVAILABLE_IN_1_1
WeftEventKind weft_event_get_kind (WeftEvent *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_event_get_n_samples (WeftEvent *self);

G_END_DECLS

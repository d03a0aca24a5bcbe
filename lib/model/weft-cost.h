/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-frame.h"
#include "weft-item.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_COST (weft_cost_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftCost, weft_cost, WEFT, COST, GObject)

WEFT_AVAILABLE_IN_1_1
const char *weft_cost_get_name (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
WeftItem *weft_cost_get_item (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_cost_get_library (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_cost_get_source_file (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
guint weft_cost_get_line (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_cost_get_address (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_cost_get_self (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_cost_get_total (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
double weft_cost_get_self_share (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
double weft_cost_get_total_share (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_cost_get_self_samples (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_cost_get_total_samples (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_cost_list_children (WeftCost *self);
WEFT_AVAILABLE_IN_1_1
WeftFrame *weft_cost_get_frame (WeftCost *self);

G_END_DECLS

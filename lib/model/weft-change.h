/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-function.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_CHANGE (weft_change_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftChange, weft_change, WEFT, CHANGE, GObject)

WEFT_AVAILABLE_IN_1_1
const char *weft_change_get_name (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_change_get_library (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
WeftFunction *weft_change_get_function (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_change_get_unit (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
double weft_change_get_before (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
double weft_change_get_after (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
double weft_change_get_delta (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
double weft_change_get_margin (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
gboolean weft_change_is_significant (WeftChange *self);
WEFT_AVAILABLE_IN_1_1
gboolean weft_change_exceeds (WeftChange *self, double growth);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_change_list_children (WeftChange *self);

G_END_DECLS

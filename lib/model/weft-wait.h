/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-function.h"
#include "weft-process.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_WAIT (weft_wait_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftWait, weft_wait, WEFT, WAIT, GObject)

WEFT_AVAILABLE_IN_1_1
WeftProcess *weft_wait_get_process (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_wait_get_thread_name (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_wait_get_reason (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_wait_get_waker (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_wait_get_first_waker (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_wait_get_count (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_wait_get_total (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_wait_list_stack (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
WeftFunction *weft_wait_get_function (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_wait_get_function_total (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_wait_list_waker_stack (WeftWait *self);
WEFT_AVAILABLE_IN_1_1
WeftFunction *weft_wait_get_waker_function (WeftWait *self);

G_END_DECLS

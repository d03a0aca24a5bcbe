/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-function.h"
#include "weft-lifetime.h"
#include "weft-pause.h"
#include "weft-track.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_INTERVAL (weft_interval_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftInterval, weft_interval, WEFT, INTERVAL, GObject)

WEFT_AVAILABLE_IN_1_1
const char *weft_interval_get_name (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
WeftTrack *weft_interval_get_track (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_interval_get_begin (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_interval_get_end (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
WeftSpanFlags weft_interval_get_flags (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
const WeftPause *weft_interval_get_pause (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
WeftLifetime *weft_interval_get_parts (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_interval_get_waker (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_interval_list_waker_stack (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
WeftFunction *weft_interval_get_waker_function (WeftInterval *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_interval_get_advice (WeftInterval *self);

G_END_DECLS

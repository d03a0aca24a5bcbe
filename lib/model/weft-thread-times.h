/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-track.h"

G_BEGIN_DECLS

#define WEFT_TYPE_THREAD_TIMES (weft_thread_times_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftThreadTimes, weft_thread_times, WEFT, THREAD_TIMES, GObject)

WEFT_AVAILABLE_IN_1_1
const char *weft_thread_times_get_name (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
WeftProcess *weft_thread_times_get_process (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
WeftTrack *weft_thread_times_get_track (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_thread_times_get_n_threads (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_thread_times_get_lifetime (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_thread_times_get_part (WeftThreadTimes *self, WeftSpanKind kind);
WEFT_AVAILABLE_IN_1_1
guint64 weft_thread_times_get_parked (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_thread_times_get_waiting (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
guint weft_thread_times_get_n_reasons (WeftThreadTimes *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_thread_times_get_reason_time (WeftThreadTimes *self, guint index, const char **reason);

G_END_DECLS

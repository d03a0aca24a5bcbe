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

#define WEFT_TYPE_TRACK (weft_track_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftTrack, weft_track, WEFT, TRACK, WeftItem)

WEFT_AVAILABLE_IN_1_1
WeftProcess *weft_track_get_process (WeftTrack *self);
WEFT_AVAILABLE_IN_1_1
WeftTrackKind weft_track_get_kind (WeftTrack *self);
WEFT_AVAILABLE_IN_1_1
int weft_track_get_number (WeftTrack *self);

G_END_DECLS

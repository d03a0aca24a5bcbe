/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-builder-private.h"
#include "weft-channel-private.h"

/* Stores the calls that it gets, to make them again later. It stands in, on a worker thread, for a
 * sink that must be called from a main context. As a tape, it keeps a whole import. */
G_DECLARE_FINAL_TYPE (WeftRelay, _weft_relay, WEFT, RELAY, GObject)

WeftRelay *_weft_relay_new (WeftSinkFlags flags);
WeftChannel *_weft_relay_get_channel (WeftRelay *self);
gboolean _weft_relay_replay (WeftRelay *self, WeftSink *sink, GCancellable *cancellable,
                             GError **error);

WeftRelay *_weft_relay_new_tape (WeftSinkFlags flags);
WeftExtent _weft_relay_measure_tape (WeftRelay *self);
gboolean _weft_relay_play_tape (WeftRelay *self, WeftSink *sink, GCancellable *cancellable,
                                GError **error);

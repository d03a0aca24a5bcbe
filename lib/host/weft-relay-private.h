/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-channel-private.h"
#include "weft-sink.h"

/* Stands in, on a worker thread, for a sink that must be called from a main context. */
G_DECLARE_FINAL_TYPE (WeftRelay, _weft_relay, WEFT, RELAY, GObject)

WeftRelay *_weft_relay_new (WeftSinkFlags flags);
WeftChannel *_weft_relay_get_channel (WeftRelay *self);
gboolean _weft_relay_replay (WeftRelay *self, WeftSink *sink, GCancellable *cancellable,
                             GError **error);

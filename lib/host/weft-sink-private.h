/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-sink.h"

void _weft_sink_set_busy (WeftSink *self, gboolean is_busy);
WEFT_AVAILABLE_IN_1_1
gboolean weft_private_sink_is_busy (WeftSink *self);
gboolean _weft_sink_explain_failure (WeftSink *self, const char *method, GError **error);

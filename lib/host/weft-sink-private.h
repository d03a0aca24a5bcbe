/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-sink.h"

gboolean _weft_sink_explain_failure (WeftSink *self, const char *method, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-writer.h"
#include "weft-raw-private.h"

gboolean _weft_eventlog_writer_add_raw (WeftEventlogWriter *self, const WeftRaw *raw,
                                        GCancellable *cancellable, GError **error);

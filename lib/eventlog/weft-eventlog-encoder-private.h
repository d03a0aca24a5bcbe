/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"

gboolean _weft_eventlog_encode (const WeftEventlogHeader *header, const WeftRaw *raw,
                                GByteArray *out, GError **error);
void _weft_eventlog_store (guint8 *data, guint width, guint64 number);

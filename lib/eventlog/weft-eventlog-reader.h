/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-eventlog-header.h"
#include "weft-eventlog-records.h"
#include "weft-format-reader.h"

G_BEGIN_DECLS

#define WEFT_TYPE_EVENTLOG_READER (weft_eventlog_reader_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftEventlogReader, weft_eventlog_reader, WEFT, EVENTLOG_READER,
                      WeftFormatReader)

WEFT_AVAILABLE_IN_1_0
WeftEventlogReader *weft_eventlog_reader_new (WeftInput *input, GCancellable *cancellable,
                                              GError **error);
WEFT_AVAILABLE_IN_1_0
WeftEventlogHeader *weft_eventlog_reader_get_header (WeftEventlogReader *self);

G_END_DECLS

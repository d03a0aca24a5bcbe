/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-eventlog-type.h"

G_BEGIN_DECLS

#define WEFT_TYPE_EVENTLOG_HEADER (weft_eventlog_header_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftEventlogHeader, weft_eventlog_header, WEFT, EVENTLOG_HEADER, GObject)

WEFT_AVAILABLE_IN_1_0
WeftEventlogHeader *weft_eventlog_header_new (WeftEventlogType *const *types, gsize n_types);
WEFT_AVAILABLE_IN_1_0
WeftEventlogHeader *weft_eventlog_header_new_default (void);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_eventlog_header_get_types (WeftEventlogHeader *self);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-perf-event.h"

G_BEGIN_DECLS

#define WEFT_TYPE_PERF_HEADER (weft_perf_header_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftPerfHeader, weft_perf_header, WEFT, PERF_HEADER, GObject)

WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_perf_header_get_events (WeftPerfHeader *self);
WEFT_AVAILABLE_IN_1_0
WeftPerfEvent *weft_perf_header_lookup_event (WeftPerfHeader *self, guint64 id);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_header_is_pipe (WeftPerfHeader *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_header_is_big_endian (WeftPerfHeader *self);
WEFT_AVAILABLE_IN_1_0
char **weft_perf_header_list_features (WeftPerfHeader *self);
WEFT_AVAILABLE_IN_1_0
GVariant *weft_perf_header_dup_feature (WeftPerfHeader *self, const char *name);
WEFT_AVAILABLE_IN_1_0
GBytes *weft_perf_header_get_feature_bytes (WeftPerfHeader *self, const char *name);

G_END_DECLS

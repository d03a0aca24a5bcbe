/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_TYPE_PERF_EVENT (weft_perf_event_get_type ())

typedef struct _WeftPerfEvent WeftPerfEvent;

WEFT_AVAILABLE_IN_1_0
GType weft_perf_event_get_type (void);
WEFT_AVAILABLE_IN_1_0
WeftPerfEvent *weft_perf_event_ref (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
void weft_perf_event_unref (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_perf_event_get_name (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_perf_event_get_unit (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
guint weft_perf_event_get_pmu_type (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_perf_event_get_config (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_perf_event_get_sample_type (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_perf_event_get_read_format (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
const guint64 *weft_perf_event_get_ids (WeftPerfEvent *self, gsize *length);
WEFT_AVAILABLE_IN_1_0
gboolean weft_perf_event_has_flag (WeftPerfEvent *self, const char *name);
WEFT_AVAILABLE_IN_1_0
GBytes *weft_perf_event_get_attr (WeftPerfEvent *self);
WEFT_AVAILABLE_IN_1_0
GVariant *weft_perf_event_describe (WeftPerfEvent *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPerfEvent, weft_perf_event_unref)

G_END_DECLS

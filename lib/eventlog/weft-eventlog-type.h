/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_TYPE_EVENTLOG_TYPE (weft_eventlog_type_get_type ())

typedef struct _WeftEventlogType WeftEventlogType;

WEFT_AVAILABLE_IN_1_0
GType weft_eventlog_type_get_type (void);
WEFT_AVAILABLE_IN_1_0
WeftEventlogType *weft_eventlog_type_new (guint id, int size, const char *description);
WEFT_AVAILABLE_IN_1_0
WeftEventlogType *weft_eventlog_type_ref (WeftEventlogType *self);
WEFT_AVAILABLE_IN_1_0
void weft_eventlog_type_unref (WeftEventlogType *self);
WEFT_AVAILABLE_IN_1_0
guint weft_eventlog_type_get_id (WeftEventlogType *self);
WEFT_AVAILABLE_IN_1_0
int weft_eventlog_type_get_size (WeftEventlogType *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_eventlog_type_get_description (WeftEventlogType *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_eventlog_type_get_kind (WeftEventlogType *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftEventlogType, weft_eventlog_type_unref)

G_END_DECLS

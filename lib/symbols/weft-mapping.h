/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_TYPE_MAPPING (weft_mapping_get_type ())

typedef struct _WeftMapping WeftMapping;

WEFT_AVAILABLE_IN_1_0
GType weft_mapping_get_type (void);
WEFT_AVAILABLE_IN_1_0
WeftMapping *weft_mapping_ref (WeftMapping *self);
WEFT_AVAILABLE_IN_1_0
void weft_mapping_unref (WeftMapping *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_mapping_get_start (WeftMapping *self);
WEFT_AVAILABLE_IN_1_0
char *weft_mapping_dup_start_hex (WeftMapping *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_mapping_get_length (WeftMapping *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_mapping_get_offset (WeftMapping *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_mapping_get_filename (WeftMapping *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_mapping_get_build_id (WeftMapping *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftMapping, weft_mapping_unref)

G_END_DECLS

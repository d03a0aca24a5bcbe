/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"
#include <glib-object.h>

G_BEGIN_DECLS

#define WEFT_TYPE_NOTICE (weft_notice_get_type ())

typedef struct _WeftNotice WeftNotice;

WEFT_AVAILABLE_IN_1_0
GType weft_notice_get_type (void);
WEFT_AVAILABLE_IN_1_0
WeftNotice *weft_notice_new (const char *code, guint64 count, const char *message,
                             const char *advice);
WEFT_AVAILABLE_IN_1_0
WeftNotice *weft_notice_ref (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
void weft_notice_unref (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_notice_get_code (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_notice_get_count (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_notice_get_message (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_notice_get_advice (WeftNotice *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftNotice, weft_notice_unref)

G_END_DECLS

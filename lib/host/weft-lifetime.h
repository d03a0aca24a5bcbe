/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-span.h"

G_BEGIN_DECLS

#define WEFT_TYPE_LIFETIME (weft_lifetime_get_type ())

typedef struct _WeftLifetime WeftLifetime;

WEFT_AVAILABLE_IN_1_0
GType weft_lifetime_get_type (void);
WEFT_AVAILABLE_IN_1_0
WeftLifetime *weft_lifetime_new (guint64 number, const char *name, guint64 begin, guint64 end);
WEFT_AVAILABLE_IN_1_0
WeftLifetime *weft_lifetime_ref (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_0
void weft_lifetime_unref (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_0
void weft_lifetime_add_part (WeftLifetime *self, WeftSpanKind kind, const char *reason,
                             guint64 time);
WEFT_AVAILABLE_IN_1_0
guint64 weft_lifetime_get_number (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_lifetime_get_name (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_lifetime_get_begin (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_lifetime_get_end (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_0
guint weft_lifetime_get_n_parts (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_lifetime_get_part (WeftLifetime *self, guint index, WeftSpanKind *kind,
                                const char **reason);
WEFT_AVAILABLE_IN_1_1
void weft_lifetime_add_wait (WeftLifetime *self, const char *reason, const char *waker, int stack,
                             guint64 count, guint64 time);
WEFT_AVAILABLE_IN_1_1
guint weft_lifetime_get_n_waits (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_lifetime_get_wait (WeftLifetime *self, guint index, const char **reason,
                                const char **waker, int *stack, guint64 *count);
WEFT_AVAILABLE_IN_1_1
void weft_lifetime_set_n_threads (WeftLifetime *self, guint64 n_threads);
WEFT_AVAILABLE_IN_1_1
guint64 weft_lifetime_get_n_threads (WeftLifetime *self);
WEFT_AVAILABLE_IN_1_1
void weft_lifetime_set_runtime (WeftLifetime *self, gboolean is_runtime);
WEFT_AVAILABLE_IN_1_1
gboolean weft_lifetime_is_runtime (WeftLifetime *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftLifetime, weft_lifetime_unref)

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_INPUT (weft_input_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftInput, weft_input, WEFT, INPUT, GInputStream)

WEFT_AVAILABLE_IN_1_0
WeftInput *weft_input_new_for_file (GFile *file);
WEFT_AVAILABLE_IN_1_0
WeftInput *weft_input_new_for_stream (GInputStream *stream, const char *name);
WEFT_AVAILABLE_IN_1_0
const char *weft_input_get_name (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
void weft_input_set_name (WeftInput *self, const char *name);
WEFT_AVAILABLE_IN_1_0
GFile *weft_input_get_file (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_is_folder (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_get_follow (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
void weft_input_set_follow (WeftInput *self, gboolean follow);
WEFT_AVAILABLE_IN_1_0
void weft_input_stop_following (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
GBytes *weft_input_peek (WeftInput *self, gsize size, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_unpack (WeftInput *self, GConverter *decompressor);
WEFT_AVAILABLE_IN_1_0
const GError *weft_input_get_damage (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
gint64 weft_input_get_size (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
double weft_input_get_fraction (WeftInput *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_input_get_bytes_read (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_make_seekable (WeftInput *self, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_seek (WeftInput *self, guint64 offset, GCancellable *cancellable,
                          GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_can_grow (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_is_ready (WeftInput *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_input_wait (WeftInput *self, GCancellable *cancellable, GError **error);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_TYPE_ARCHIVE (weft_archive_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftArchive, weft_archive, WEFT, ARCHIVE, GObject)

WEFT_AVAILABLE_IN_1_1
gboolean weft_archive_recognizes (WeftInput *input, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_1
WeftArchive *weft_archive_new (WeftInput *input, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_archive_get_recordings (WeftArchive *self);
WEFT_AVAILABLE_IN_1_1
const GError *weft_archive_get_damage (WeftArchive *self);

G_END_DECLS

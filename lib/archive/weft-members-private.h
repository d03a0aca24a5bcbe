/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* The regular files of a tar or zip archive, one after the other. As a stream it gives the bytes of
 * the present one. A fault in the archive is an error for which weft_error_is_damage() holds. */
G_DECLARE_FINAL_TYPE (WeftMembers, _weft_members, WEFT, MEMBERS, GInputStream)

/* Checks what has been unpacked against the limit, after @size more bytes. */
typedef gboolean (*WeftCountFunc) (gpointer data, gsize size, GError **error);

gboolean _weft_members_recognize (WeftInput *input, GCancellable *cancellable, GError **error);
WeftMembers *_weft_members_new (WeftInput *input, WeftCountFunc count, gpointer count_data);
const char *_weft_members_next (WeftMembers *self, GCancellable *cancellable, GError **error);
time_t _weft_members_get_date (WeftMembers *self);
void _weft_members_restore_error (WeftMembers *self, GError **error);

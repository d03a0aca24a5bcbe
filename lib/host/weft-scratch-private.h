/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

GFileIOStream *_weft_scratch_new (GError **error);
gboolean _weft_scratch_blame (GError **error);
gboolean _weft_scratch_write (GFileIOStream *self, guint64 offset, gconstpointer data, gsize size,
                              GError **error);
gboolean _weft_scratch_read (GFileIOStream *self, guint64 offset, gpointer data, gsize size,
                             GError **error);

gboolean _weft_fail_to_write (const char *path, GError **error);

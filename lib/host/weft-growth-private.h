/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

int _weft_growth_get_fd (GInputStream *stream);
gint64 _weft_growth_count_unread (int fd);
gboolean _weft_growth_wait (int fd, int *watch, const int *stop, GCancellable *cancellable,
                            GError **error);

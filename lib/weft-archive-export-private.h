/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

gboolean _weft_write_archive (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                              GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

GBytes *_weft_input_peek_unpacked (WeftInput *input, gsize size, GCancellable *cancellable,
                                   GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-source-private.h"

WeftSource *_weft_perf_open_for_one_event (WeftInput *input, guint *index,
                                           GCancellable *cancellable, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-source-private.h"

gboolean _weft_perf_source_recognizes (WeftInput *input, GCancellable *cancellable, GError **error);
WeftSource *_weft_perf_source_open (WeftInput *input, GCancellable *cancellable, GError **error);

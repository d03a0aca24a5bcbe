/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

gboolean _weft_interpret_perf (WeftJob *job, WeftInput *input, WeftSink *sink,
                               GCancellable *cancellable, GError **error);
gboolean _weft_interpret_eventlog (WeftJob *job, WeftInput *input, WeftSink *sink,
                                   GCancellable *cancellable, GError **error);

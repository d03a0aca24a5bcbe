/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"
#include "weft-source-private.h"

#define WEFT_ALL_EVENTS G_MAXUINT

gboolean _weft_perf_find_named_event (WeftInput *input, WeftPerfHeader *header, const char *name,
                                      guint *index, GError **error);
guint _weft_perf_find_first_event (WeftPerfHeader *header, guint *count);
guint _weft_perf_find_sampled_event (WeftSource *source, GCancellable *cancellable);
void _weft_perf_explain_choice (WeftJob *job, WeftPerfHeader *header, guint index);

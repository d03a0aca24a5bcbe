/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-source-private.h"

typedef struct _WeftPerfSieve WeftPerfSieve;

WeftPerfSieve *_weft_perf_sieve_new (WeftFilter *filter, WeftInput *input,
                                     const WeftPerfHeader *header, GError **error);
void _weft_perf_sieve_free (WeftPerfSieve *self);
gboolean _weft_perf_sieve_passes (WeftPerfSieve *self, const WeftRaw *raw, WeftPerfHeader *header);

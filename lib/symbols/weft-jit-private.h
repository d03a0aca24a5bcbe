/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-search-private.h"

/* The names of one process's generated code, from a perf-PID.map or a jitdump. */
typedef struct _WeftJit WeftJit;

void _weft_jit_free (WeftJit *self);
WeftJit *_weft_jit_read_map (const char *path);
WeftJit *_weft_jit_read_dump (const char *path);
gboolean _weft_jit_reuses_addresses (const WeftJit *self);
const char *_weft_jit_lookup (const WeftJit *self, guint64 address, guint64 time);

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
const char *_weft_jit_get_path (const WeftJit *self);
gboolean _weft_jit_is_dump (const WeftJit *self);
gboolean _weft_jit_reuses_addresses (const WeftJit *self);
gboolean _weft_jit_has_code_in (const WeftJit *self, guint64 start, guint64 end);
const char *_weft_jit_lookup (const WeftJit *self, guint64 address, guint64 time);

/* Where the names of a process's generated code may be. The files are read on first use. Any thread
 * may look a name up, but one thread must take and drop all references. */
typedef struct _WeftJitSource WeftJitSource;

/* The anonymous mapping that holds an address. */
typedef struct
{
  guint64 start;
  guint64 end;
} WeftJitArea;

WeftJitSource *_weft_jit_source_new (const WeftSearch *search, int pid, guint64 start_time,
                                     WeftJitSource *parent);
WeftJitSource *_weft_jit_source_with_dump (WeftJitSource *self, const char *path);
WeftJitSource *_weft_jit_source_ref (WeftJitSource *self);
void _weft_jit_source_unref (WeftJitSource *self);
const char *_weft_jit_source_lookup (WeftJitSource *self, WeftJitArea area, guint64 address,
                                     guint64 time, gboolean *depends_on_time);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-code-maps-private.h"

/* Of the C frames above Haskell code. GMP takes tens of kilobytes. */
#define WEFT_MAX_C_STACK_SIZE (128 << 10)

/* Makes the user part of a sample's call chain: C frames, then the Haskell frames that called them.
 * Any thread may use it. */
typedef struct
{
  GMutex mutex;
  WeftCodeMaps maps;
  guint max_frames;
  gsize c_stack_size;
} WeftHaskellUnwinder;

/* What the unwinder learns about a kernel thread from its samples. */
typedef struct
{
  int pid;
  gboolean runs_haskell;
  WeftStgTask task;
  guint64 c_stack_end; /* above the frames of any C code that its Haskell code calls, or 0 */
} WeftSampledThread;

void _weft_haskell_unwinder_init (WeftHaskellUnwinder *self, guint max_frames, gsize c_stack_size);
void _weft_haskell_unwinder_clear (WeftHaskellUnwinder *self);
void _weft_haskell_unwinder_apply (WeftHaskellUnwinder *self,
                                   const struct perf_event_header *record);
void _weft_haskell_unwinder_unwind (WeftHaskellUnwinder *self, WeftSampledThread *thread,
                                    const WeftThreadState *state, WeftTargetMemory *memory,
                                    GArray *chain);

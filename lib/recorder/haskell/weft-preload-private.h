/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-haskell-unwinder-private.h"
#include "weft-mailbox-private.h"
#include "weft-plan-private.h"

/* The recorder's side of the library in preloaded/. */
typedef struct _WeftPreload WeftPreload;

/* @memory has what was copied with the sample, and lasts only for the call. */
typedef void (*WeftPreloadFunc) (gpointer data, const WeftSlot *slot, WeftTargetMemory *memory);

WeftPreload *_weft_preload_new (WeftPlan *plan);
void _weft_preload_free (WeftPreload *self);
gboolean _weft_preload_is_in_process (WeftPreload *self, int pid);
gboolean _weft_preload_wants_signal_back (WeftPreload *self);
void _weft_preload_free_signal (WeftPreload *self);
void _weft_preload_describe_thread (WeftPreload *self, int event, const WeftSampledThread *thread);
void _weft_preload_drain (WeftPreload *self, WeftPreloadFunc take, gpointer data);

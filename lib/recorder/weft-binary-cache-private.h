/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-plan-private.h"

/* Copies the binaries that a recording sampled into perf's build-id cache, where they outlast a
 * rebuild or an upgrade. */
typedef struct _WeftBinaryCache WeftBinaryCache;

char *_weft_dup_vdso_build_id (void);
WeftBinaryCache *_weft_binary_cache_new (void);
void _weft_binary_cache_free (WeftBinaryCache *self);
void _weft_binary_cache_note (WeftBinaryCache *self, const char *path, const char *build_id,
                              int pid);
void _weft_binary_cache_fill (WeftBinaryCache *self, const char *recording, WeftPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftBinaryCache, _weft_binary_cache_free)

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-counters-private.h"

/* Stands between the rings and the file. It turns each sample's registers and copies of memory into
 * a call chain with the Haskell frames, so that no memory of the program's reaches the file. */
typedef struct _WeftHaskellStacks WeftHaskellStacks;

WeftHaskellStacks *_weft_haskell_stacks_new (WeftPlan *plan, GError **error);
void _weft_haskell_stacks_free (WeftHaskellStacks *self);
gboolean _weft_haskell_stacks_attach (WeftHaskellStacks *self, WeftCounters *counters,
                                      GError **error);
int _weft_haskell_stacks_get_interval (WeftHaskellStacks *self);
gboolean _weft_haskell_stacks_drain (WeftHaskellStacks *self, WeftRingFunc take, gpointer data);
void _weft_haskell_stacks_finish (WeftHaskellStacks *self, WeftRingFunc take, gpointer data);

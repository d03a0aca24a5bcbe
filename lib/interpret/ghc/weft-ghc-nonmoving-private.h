/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-collections-private.h"

/* The nonmoving collector, which marks and sweeps beside the program, and stops it in between. */
typedef struct _WeftGhcNonmoving WeftGhcNonmoving;

WeftGhcNonmoving *_weft_ghc_nonmoving_new (WeftGhcProgram *program, const WeftGhcPause *pause);
void _weft_ghc_nonmoving_free (WeftGhcNonmoving *self);
void _weft_ghc_nonmoving_follow (WeftGhcNonmoving *self, guint kind, guint64 time);
gboolean _weft_ghc_nonmoving_is_syncing (const WeftGhcNonmoving *self);
void _weft_ghc_nonmoving_finish (WeftGhcNonmoving *self, guint64 time);

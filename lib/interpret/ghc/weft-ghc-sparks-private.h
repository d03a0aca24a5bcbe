/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-counters-private.h"
#include "weft-ghc-scheduler-private.h"

/* How long sparks ran: all together, and each in a log that has an event for each (+RTS -lf). */
typedef struct _WeftGhcSparks WeftGhcSparks;

WeftGhcSparks *_weft_ghc_sparks_new (WeftGhcCounters *counters);
void _weft_ghc_sparks_free (WeftGhcSparks *self);
void _weft_ghc_sparks_add_thread (WeftGhcSparks *self, guint32 thread);
void _weft_ghc_sparks_begin (WeftGhcSparks *self, const WeftGhcRun *run, guint64 time);
void _weft_ghc_sparks_note_stop (WeftGhcSparks *self, const WeftGhcRun *run,
                                 const WeftGhcStop *stop);

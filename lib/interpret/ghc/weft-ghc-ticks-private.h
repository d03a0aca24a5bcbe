/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-scheduler-private.h"

/* The time profile of a program built with -prof, as samples. */
typedef struct _WeftGhcTicks WeftGhcTicks;

WeftGhcTicks *_weft_ghc_ticks_new (WeftGhcProgram *program);
void _weft_ghc_ticks_free (WeftGhcTicks *self);
void _weft_ghc_ticks_set_interval (WeftGhcTicks *self, guint64 interval);
WeftFrame *_weft_ghc_ticks_get_leaf (WeftGhcTicks *self,
                                     const WeftEventlogProfSampleCostCentre *tick);
void _weft_ghc_ticks_add (WeftGhcTicks *self, const WeftGhcRun *run,
                          const WeftEventlogProfSampleCostCentre *tick, guint root);
void _weft_ghc_ticks_finish (WeftGhcTicks *self);

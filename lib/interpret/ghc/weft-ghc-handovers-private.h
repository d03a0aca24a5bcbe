/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-program-private.h"

/* The spans that one thread begins and another ends, found as the log is first read. */
typedef struct _WeftGhcHandovers WeftGhcHandovers;

WeftGhcHandovers *_weft_ghc_handovers_new (WeftGhcProgram *program);
void _weft_ghc_handovers_start (WeftGhcHandovers *self);
guint32 _weft_ghc_handovers_find_ender (const WeftGhcHandovers *self, guint64 time,
                                        guint32 starter);

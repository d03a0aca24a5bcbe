/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-scheduler-private.h"

/* The program's own messages. "START x" and "STOP x" also delimit a span called x. */
typedef struct _WeftGhcMessages WeftGhcMessages;

WeftGhcMessages *_weft_ghc_messages_new (WeftGhcProgram *program);
void _weft_ghc_messages_free (WeftGhcMessages *self);
void _weft_ghc_messages_add (WeftGhcMessages *self, const WeftGhcRun *run, guint64 time,
                             const WeftSlice *stored);
void _weft_ghc_messages_add_marker (WeftGhcMessages *self, guint cap, guint64 time,
                                    const WeftSlice *stored);
void _weft_ghc_messages_finish (WeftGhcMessages *self, guint64 time);

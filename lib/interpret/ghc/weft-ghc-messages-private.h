/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-lives-private.h"

/* The program's own messages. "START x" and "STOP x" also delimit a span called x. */
typedef struct _WeftGhcMessages WeftGhcMessages;

WeftGhcMessages *_weft_ghc_messages_new (WeftGhcProgram *program);
void _weft_ghc_messages_free (WeftGhcMessages *self);
void _weft_ghc_messages_join (WeftGhcMessages *self, WeftGhcLives *lives);
void _weft_ghc_messages_add (WeftGhcMessages *self, const WeftGhcRun *run, guint64 time,
                             const WeftSlice *stored);
void _weft_ghc_messages_add_marker (WeftGhcMessages *self, guint cap, guint64 time,
                                    const WeftSlice *stored);
gboolean _weft_ghc_messages_is_in_span (const WeftGhcMessages *self, guint32 thread);
void _weft_ghc_messages_note_sample (WeftGhcMessages *self, guint32 thread, WeftFrame *leaf);
void _weft_ghc_messages_end_thread (WeftGhcMessages *self, guint64 time, guint32 thread);
void _weft_ghc_messages_finish (WeftGhcMessages *self, guint64 time);

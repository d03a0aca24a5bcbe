/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-tasks-private.h"

/* What each GC sync has waited for. */
typedef struct _WeftGhcHoldups WeftGhcHoldups;

WeftGhcHoldups *_weft_ghc_holdups_new (WeftGhcProgram *program);
void _weft_ghc_holdups_free (WeftGhcHoldups *self);
void _weft_ghc_holdups_join (WeftGhcHoldups *self, WeftGhcTasks *tasks);

void _weft_ghc_holdups_begin (WeftGhcHoldups *self, guint64 time);
void _weft_ghc_holdups_note_switch (WeftGhcHoldups *self, const WeftGhcTask *task, guint64 time,
                                    int stack);
void _weft_ghc_holdups_note_sample (WeftGhcHoldups *self, const WeftGhcTask *task, guint leaf,
                                    int stack);
void _weft_ghc_holdups_note_stop (WeftGhcHoldups *self, const WeftGhcRun *run, guint64 time);
void _weft_ghc_holdups_note_arrival (WeftGhcHoldups *self, guint cap, guint64 time);
WeftLink _weft_ghc_holdups_end (WeftGhcHoldups *self, guint64 begin, guint64 end,
                                WeftSpanFlags *flags);

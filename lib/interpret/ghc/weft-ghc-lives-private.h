/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-scheduler-private.h"
#include "weft-ghc-waits-private.h"

/* How each Haskell thread spends its wall time. */
typedef struct _WeftGhcLives WeftGhcLives;

#define WEFT_GHC_N_PARTS 13

/* The time of one thread in each part of its life. The first is its running. */
typedef struct
{
  guint64 parts[WEFT_GHC_N_PARTS];
} WeftGhcTimes;

void _weft_ghc_times_describe (const WeftGhcTimes *self, WeftLifetime *lifetime);

WeftGhcLives *_weft_ghc_lives_new (WeftGhcProgram *program, gboolean has_tracks);
void _weft_ghc_lives_free (WeftGhcLives *self);
void _weft_ghc_lives_create (WeftGhcLives *self, guint64 time, guint32 thread);
void _weft_ghc_lives_run (WeftGhcLives *self, const WeftGhcRun *run, int tid);
void _weft_ghc_lives_wake (WeftGhcLives *self, guint64 time, guint32 thread, const WeftGhcRun *run);
void _weft_ghc_lives_explain_sleep (WeftGhcLives *self, guint32 thread, const char *waker,
                                    int stack);
void _weft_ghc_lives_stop (WeftGhcLives *self, const WeftGhcStop *stop, gboolean is_followed);
void _weft_ghc_lives_follow_kernel (WeftGhcLives *self, guint64 time, guint32 thread,
                                    WeftSpanKind state);
void _weft_ghc_lives_set_paused (WeftGhcLives *self, guint64 time, gboolean is_paused);
void _weft_ghc_lives_set_requester (WeftGhcLives *self, guint32 thread);
WeftGhcTimes _weft_ghc_lives_get_times (WeftGhcLives *self, guint64 time, guint32 thread);
WeftGhcWaitMark *_weft_ghc_lives_mark_waits (WeftGhcLives *self, guint64 time, guint32 thread);
void _weft_ghc_lives_describe_waits (WeftGhcLives *self, guint32 thread,
                                     const WeftGhcWaitMark *since, WeftLifetime *lifetime);
void _weft_ghc_lives_finish (WeftGhcLives *self, guint64 time);

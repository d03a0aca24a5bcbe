/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-names-private.h"

/* What is known of a wait that has not ended yet. */
typedef struct
{
  guint32 thread;    /* that it is for, or 0 */
  const char *waker; /* what else ends it, or NULL */
  int stack;         /* or -1 */
} WeftGhcCause;

#define WEFT_GHC_NO_CAUSE ((WeftGhcCause){ 0, NULL, -1 })

#define WEFT_GHC_OTHER_THREADS "other threads"

typedef struct _WeftGhcWaitSum WeftGhcWaitSum;

/* One Haskell thread's waits, added up by their reason, waker and stack. It is all zero at first.
 */
typedef struct
{
  WeftGhcWaitSum *sums;
  guint length;
  guint capacity;
  guint present;  /* the index of the sum that the present wait belongs to, plus one */
  guint *outcome; /* if a mark lies within the present wait: a box that gets its last @present */
} WeftGhcWaits;

/* How a thread's waits stood at one moment. */
typedef struct _WeftGhcWaitMark WeftGhcWaitMark;

void _weft_ghc_waits_reset (WeftGhcWaits *self);
void _weft_ghc_waits_clear (WeftGhcWaits *self);
void _weft_ghc_waits_explain (WeftGhcWaits *self, WeftGhcNames *names, const char *reason,
                              WeftGhcCause cause);
WeftGhcCause _weft_ghc_waits_end (WeftGhcWaits *self, guint64 duration);
void _weft_ghc_waits_add (WeftGhcWaits *self, const WeftGhcWaits *other);
void _weft_ghc_waits_describe (const WeftGhcWaits *self, const WeftGhcWaitMark *since,
                               WeftLifetime *lifetime);
WeftGhcWaitMark *_weft_ghc_waits_mark (WeftGhcWaits *self, guint64 waited);
void _weft_ghc_wait_mark_free (WeftGhcWaitMark *self);

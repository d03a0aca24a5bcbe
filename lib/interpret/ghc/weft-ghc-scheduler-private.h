/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-program-private.h"

/* performGC is a safe foreign call, and mostly asks for its collection sooner than this. */
#define WEFT_GHC_MAX_REQUEST_DELAY 100000

/* Which thread each capability runs. */
typedef struct _WeftGhcScheduler WeftGhcScheduler;

/* The event that ends a run. */
typedef struct
{
  guint64 time;
  guint32 thread;
  guint status;
  guint32 info;
} WeftGhcStop;

/* A capability's present run, or else its last. */
typedef struct
{
  guint cap;
  gboolean is_running;
  guint32 thread;
  guint64 since;           /* 0 if it has run nothing */
  gboolean has_overflowed; /* the last run ended for want of heap */
  gboolean has_work;       /* its thread could go on */
  guint32 last_caller;     /* the thread that last made a foreign call */
  guint64 call_time;       /* of that call, or 0 if a thread has run here since */
  guint64 first_time;      /* these two add its runs up, for a sink that does no more */
  guint64 total;
} WeftGhcRun;

WeftGhcScheduler *_weft_ghc_scheduler_new (WeftGhcProgram *program);
void _weft_ghc_scheduler_free (WeftGhcScheduler *self);
const WeftGhcRun *_weft_ghc_scheduler_get_run (WeftGhcScheduler *self, guint cap);
const WeftGhcRun *_weft_ghc_scheduler_run (WeftGhcScheduler *self, guint cap, guint64 time,
                                           guint32 thread);
void _weft_ghc_scheduler_stop (WeftGhcScheduler *self, guint cap, const WeftGhcStop *stop);
gboolean _weft_ghc_scheduler_is_idle (WeftGhcScheduler *self, guint cap, guint64 time);
void _weft_ghc_scheduler_finish (WeftGhcScheduler *self, guint64 time);

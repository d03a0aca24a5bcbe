/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-collections-private.h"
#include "weft-ghc-evidence-private.h"

/* For whom a kernel thread of a Haskell program works at the present moment. */
typedef struct _WeftGhcAttribution WeftGhcAttribution;

typedef enum
{
  WEFT_GHC_WORK_RUNTIME,
  WEFT_GHC_WORK_GC,
  WEFT_GHC_WORK_GC_SYNC,
  WEFT_GHC_WORK_CONCURRENT_GC,
  WEFT_GHC_WORK_UNKNOWN_THREAD,
  WEFT_GHC_WORK_THREAD
} WeftGhcWork;

typedef struct
{
  WeftGhcWork work;
  guint32 thread; /* for WEFT_GHC_WORK_THREAD */
  int cap;        /* that the kernel thread is with, or -1 */
} WeftGhcActivity;

WeftGhcAttribution *_weft_ghc_attribution_new (WeftGhcProgram *program,
                                               WeftGhcCollections *collections);
void _weft_ghc_attribution_free (WeftGhcAttribution *self);
void _weft_ghc_attribution_join (WeftGhcAttribution *self, WeftGhcTasks *tasks,
                                 WeftGhcEvidence *evidence, WeftGhcLives *lives);
WeftGhcActivity _weft_ghc_attribution_find (WeftGhcAttribution *self, int tid, guint64 time,
                                            WeftCode code);
WeftGhcActivity _weft_ghc_attribution_find_for_run (WeftGhcAttribution *self,
                                                    const WeftGhcRun *run);
guint _weft_ghc_attribution_get_frame (WeftGhcAttribution *self, WeftGhcActivity activity);
void _weft_ghc_attribution_finish (WeftGhcAttribution *self);

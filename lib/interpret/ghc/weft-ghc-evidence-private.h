/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-lives-private.h"
#include "weft-ghc-tasks-private.h"
#include "weft-perf-survey-private.h"

/* Holds the runtime's rules for tasks against a recording's samples and switches, and corrects
 * them. It also tells the threads' lives what their kernel threads do. */
typedef struct _WeftGhcEvidence WeftGhcEvidence;

WeftGhcEvidence *_weft_ghc_evidence_new (WeftGhcProgram *program, WeftGhcTasks *tasks,
                                         WeftGhcLives *lives);
void _weft_ghc_evidence_free (WeftGhcEvidence *self);
void _weft_ghc_evidence_weigh_run (WeftGhcEvidence *self, WeftGhcTask *holder);
gboolean _weft_ghc_evidence_weigh_stop (WeftGhcEvidence *self, guint cap, const WeftGhcStop *stop);
WeftGhcTask *_weft_ghc_evidence_weigh_sample (WeftGhcEvidence *self, int tid, guint64 time,
                                              WeftCode code, gboolean *runs_thread);
void _weft_ghc_evidence_weigh_deletion (WeftGhcEvidence *self, guint64 id, guint64 time);
void _weft_ghc_evidence_weigh_switch (WeftGhcEvidence *self, int tid, guint64 time,
                                      WeftSpanKind state);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-processes-private.h"

/* How well the samples that reached the sink could be named. */
typedef struct
{
  guint64 n_samples;
  guint64 ends[WEFT_N_STACK_ENDS];
  guint64 unknown_process;
  guint64 unmapped;
  guint64 unnamed_in_kernel;
  guint64 never_deferred;
  GHashTable *unnamed; /* a guint64 by region, made on first use */
} WeftNamingHealth;

void _weft_naming_health_clear (WeftNamingHealth *self);
void _weft_naming_health_observe (WeftNamingHealth *self, const WeftPerfProcess *process,
                                  const WeftStack *stack);
void _weft_naming_health_report (const WeftNamingHealth *self, WeftJob *job,
                                 WeftProcesses *processes);

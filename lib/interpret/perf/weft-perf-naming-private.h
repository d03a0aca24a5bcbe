/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-runtimes-private.h"
#include "weft-processes-private.h"

/* The samples whose leaf lies in one region. */
typedef struct
{
  guint64 n_samples;
  guint64 n_unnamed;
  gboolean is_python;
} WeftRegionTally;

/* The samples of the processes of one runtime. _weft_naming_health_add() lists these fields too. */
typedef struct
{
  guint64 n_samples;
  guint64 n_in_python; /* whose leaf is in the interpreter */
  guint64 n_generated; /* whose leaf is generated code */
  guint64 n_generated_unnamed;
  guint64 n_broken; /* whose chain of frame pointers breaks off */
  guint64 n_unwinding_failed;
} WeftRuntimeTally;

typedef enum
{
  WEFT_LEAF_IN_KERNEL,
  WEFT_LEAF_IN_FILE,
  WEFT_LEAF_GENERATED,
  WEFT_LEAF_ELSEWHERE,
} WeftLeafPlace;

/* All that is counted of one stack. */
typedef struct
{
  WeftRegion *region; /* the leaf's */
  guint8 place;
  guint8 end;
  guint8 is_unnamed;
  guint8 breaks_off;
} WeftStackVerdict;

/* How well the samples that reached the sink could be named, and their stacks walked. */
typedef struct
{
  guint64 n_samples;
  guint64 ends[WEFT_N_STACK_ENDS];
  guint64 unknown_process;
  guint64 unmapped;
  guint64 unnamed_in_kernel;
  guint64 never_deferred;
  WeftRuntimes runtimes;
  WeftRuntimeTally by_runtime[WEFT_N_RUNTIMES];
  GHashTable *by_region; /* made on first use */
  const WeftRegion *last_region;
  WeftRegionTally *last_tally;
} WeftNamingHealth;

void _weft_naming_health_clear (WeftNamingHealth *self);
void _weft_naming_health_observe (WeftNamingHealth *self, const WeftPerfProcess *process,
                                  const WeftStack *stack);
WeftStackVerdict _weft_stack_judge (const WeftStack *stack);
void _weft_naming_health_count (WeftNamingHealth *self, WeftRuntime runtime,
                                WeftStackVerdict verdict);
void _weft_naming_health_add (WeftNamingHealth *self, const WeftNamingHealth *other);
void _weft_naming_health_report (const WeftNamingHealth *self, WeftJob *job,
                                 WeftProcesses *processes, WeftPerfHeader *header);

gboolean _weft_stack_breaks_off (const WeftStack *stack);
void _weft_naming_health_report_stacks (const WeftNamingHealth *self, WeftJob *job,
                                        const WeftRecordedWith *with);

static inline void
_weft_naming_health_count_process (WeftNamingHealth *self, const WeftPerfProcess *process)
{
  self->unknown_process += process->name == NULL && process->pid != -1;
}

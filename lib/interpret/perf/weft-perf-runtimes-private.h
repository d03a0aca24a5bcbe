/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-advice-private.h"
#include "weft-perf-records-private.h"

/* A language's runtime that needs flags of its own before its functions can be seen. */
typedef enum
{
  WEFT_RUNTIME_OTHER,
  WEFT_RUNTIME_JVM,
  WEFT_RUNTIME_NODE,
  WEFT_RUNTIME_PYTHON,        /* 3.12 or later, without -X perf */
  WEFT_RUNTIME_PYTHON_NAMING, /* with it */
  WEFT_RUNTIME_OLD_PYTHON,
  WEFT_N_RUNTIMES
} WeftRuntime;

/* The runtime of each process, told from the files that it maps. All zero, it is empty. */
typedef struct
{
  GHashTable *by_pid;
} WeftRuntimes;

void _weft_runtimes_clear (WeftRuntimes *self);
void _weft_runtimes_apply (WeftRuntimes *self, const WeftPerfStorage *record);
const char *_weft_runtime_advise_on_names (WeftRuntime runtime, const WeftRecordedWith *with);
char *_weft_runtime_advise_on_callers (WeftRuntime runtime, const WeftRecordedWith *with);

static inline WeftRuntime
_weft_runtimes_get (const WeftRuntimes *self, int pid)
{
  return self->by_pid != NULL
             ? GPOINTER_TO_INT (g_hash_table_lookup (self->by_pid, GINT_TO_POINTER (pid)))
             : WEFT_RUNTIME_OTHER;
}

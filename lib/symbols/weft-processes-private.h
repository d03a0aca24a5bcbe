/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"
#include "weft-processes.h"
#include "weft-tasks-private.h"
#include "weft-walker-private.h"

/* What a process's addresses mean now. See WeftSnapshot for the versions. */
typedef struct
{
  WeftSpace space;
  WeftJitSource *jit;
  guint32 version;
  guint32 jit_version;
  guint32 revision;
  gboolean shares_version;
  gboolean has_generated_code;
  WeftMap program; /* the code of its executable, or all zero */
} WeftMemory;

struct _WeftProcesses
{
  GObject parent_instance;

  WeftSearch search;
  WeftMachine machine;
  WeftTasks tasks;
  WeftTaskTable memories;
  WeftSpace kernel_space;
  guint32 kernel_version;
  guint32 last_version;
  GHashTable *build_ids; /* by path */
  GHashTable *regions;
  WeftKernel *kernel;

  WeftFrameTable own_frames;
  WeftNamer namer;
  WeftWalker *walker; /* for the present moment */
  WeftStack stack;
};

WeftProcesses *_weft_processes_new_unconnected (WeftPerfReader *reader);
void _weft_processes_learn_machine (WeftProcesses *self, const WeftPerfHeader *header);
const char *_weft_advise_on_binaries (const WeftSearch *search);
const char *_weft_advise_on_kernel (const WeftSearch *search);
void _weft_processes_add_build_id (WeftProcesses *self, guint cpu_mode, const WeftSlice *filename,
                                   const WeftSlice *id);
gboolean _weft_processes_wants (guint kind);
void _weft_processes_apply (WeftProcesses *self, const WeftAny *record);
gboolean _weft_processes_would_learn_of_kernel (WeftProcesses *self, const WeftPerfCommon *record);
WeftSnapshot _weft_processes_take_snapshot (WeftProcesses *self, const WeftPerfProcess *process);
void _weft_snapshot_clear (WeftSnapshot *self);
void _weft_memory_begin (WeftMemory *memory, WeftProcesses *self, const WeftPerfProcess *process);
void _weft_memory_clear (gpointer memory);
const WeftSite *_weft_processes_find_site (WeftProcesses *self, const WeftPerfProcess *process,
                                           const WeftPerfSample *sample);
const WeftStack *_weft_processes_walk (WeftProcesses *self, const WeftPerfProcess *process,
                                       const WeftPerfSample *sample, const WeftSlice *deferred);

static inline WeftMemory *
_weft_processes_get_memory (WeftProcesses *self, const WeftPerfProcess *process)
{
  WeftMemory *memory = _weft_task_table_get (&self->memories, process->key);

  if (G_UNLIKELY (memory->jit == NULL))
    _weft_memory_begin (memory, self, process);
  return memory;
}

/* The result is lent until the next record is applied. */
static inline WeftSnapshot
_weft_processes_peek (WeftProcesses *self, const WeftPerfProcess *process)
{
  const WeftMemory *memory = _weft_processes_get_memory (self, process);

  return (WeftSnapshot){ .user = memory->space,
                         .kernel = self->kernel_space,
                         .jit = memory->jit,
                         .user_version = memory->version,
                         .kernel_version = self->kernel_version,
                         .jit_version = memory->jit_version,
                         .revision = memory->revision };
}

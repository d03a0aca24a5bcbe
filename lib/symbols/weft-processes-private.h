/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-frame-table-private.h"
#include "weft-jit-private.h"
#include "weft-kernel-private.h"
#include "weft-perf-header-private.h"
#include "weft-processes.h"
#include "weft-space-private.h"
#include "weft-tasks-private.h"
#include "weft-unwind-private.h"

#define WEFT_MAX_STACK_DEPTH 8192
#define WEFT_SITE_CACHE_SIZE (1 << 16)

typedef enum
{
  WEFT_SITE_UNNAMED = 1 << 0,
  WEFT_SITE_UNMAPPED = 1 << 1,
  WEFT_SITE_HASKELL = 1 << 2,      /* its callers are not on the C stack */
  WEFT_SITE_NEAR_HASKELL = 1 << 3, /* in a Haskell program's binary */
  WEFT_SITE_INLINED = 1 << 4,      /* it has several frames */
  WEFT_SITE_SIGRETURN = 1 << 5,
} WeftSiteFlags;

/* All that is known about one place in the code. */
typedef struct
{
  guint64 key;
  WeftRegion *region; /* NULL in the kernel proper, and where nothing is mapped */
  WeftRule *rule;
  gboolean tried_rule;
  WeftSiteFlags flags;
  guint n_frames;
  guint frames[]; /* innermost first */
} WeftSite;

/* A front for the hash tables of sites, with all that most frames need in one cache line. */
typedef struct
{
  guint64 address;
  guint32 version;
  guint frame : 26;
  guint flags : 6;
  WeftSite *site;
} WeftCachedSite;

typedef enum
{
  WEFT_STACK_WHOLE,
  WEFT_STACK_TOO_DEEP, /* the kernel's or Weft's limit cut it */
  WEFT_STACK_UNWIND_FAILED,
  WEFT_STACK_IN_HASKELL,
  WEFT_N_STACK_ENDS
} WeftStackEnd;

/* A sample's frames, leaf first. */
typedef struct
{
  guint n_frames;
  WeftStackEnd end;
  const WeftSite *leaf;
  gboolean leaf_is_unnamed;
  gboolean leaf_is_in_kernel;
  guint frames[WEFT_MAX_STACK_DEPTH + 1];
} WeftStack;

/* What a process's addresses mean. */
typedef struct
{
  int pid;
  WeftSpace *space;
  char *jitdump_path;
  WeftJit *jit;
  gboolean tried_jit;
} WeftMemory;

struct _WeftProcesses
{
  GObject parent_instance;

  WeftSearch search;
  guint machine; /* the ELF machine, or 0 */
  WeftTasks tasks;
  WeftTaskTable memories;
  guint32 clock;         /* of address space versions */
  GHashTable *build_ids; /* by path */
  GHashTable *regions;
  WeftKernel *kernel;
  WeftSpace *kernel_space;

  WeftFrameTable own_frames;
  WeftFrameTable *frames; /* an interpreter points it at the table of its timeline */
  guint truncated_frame;
  GHashTable *named_sites; /* for what has only a name: by frame */
  WeftCachedSite *cache;
  WeftCachedSite uncached;
  WeftStack *stack;
};

WeftProcesses *_weft_processes_new_unconnected (WeftPerfReader *reader);
const char *_weft_advise_on_binaries (void);
const char *_weft_advise_on_kernel (void);
void _weft_region_free (WeftRegion *self);
void _weft_processes_add_build_id (WeftProcesses *self, guint cpu_mode, const WeftSlice *filename,
                                   const WeftSlice *id);
gboolean _weft_processes_wants (guint kind);
void _weft_processes_apply (WeftProcesses *self, const WeftAny *record);
GHashTable *_weft_site_table_new (void);
const WeftCachedSite *_weft_processes_resolve_site (WeftProcesses *self, WeftMemory *process,
                                                    guint64 address, guint64 time,
                                                    WeftCachedSite *slot);
const WeftRule *_weft_site_get_rule (WeftSite *self, const WeftThreadState *state);
const WeftStack *_weft_processes_walk (WeftProcesses *self, WeftPerfProcess *process,
                                       const WeftPerfSample *sample, const WeftSlice *deferred);

static inline WeftMemory *
_weft_processes_get_memory (WeftProcesses *self, const WeftPerfProcess *process)
{
  WeftMemory *memory = _weft_task_table_get (&self->memories, process->key);

  if (G_UNLIKELY (memory->space == NULL))
    *memory = (WeftMemory){ process->pid, _weft_space_new (&self->clock) };
  return memory;
}

static inline gsize
_weft_site_cache_index (guint64 address, guint32 version)
{
  return (address ^ (address >> 16) ^ (version << 7)) % WEFT_SITE_CACHE_SIZE;
}

static inline const WeftCachedSite *
_weft_processes_find_site (WeftProcesses *self, WeftMemory *process, guint64 address, guint64 time)
{
  guint32 version = process != NULL ? process->space->version : self->kernel_space->version;
  WeftCachedSite *cached = &self->cache[_weft_site_cache_index (address, version)];

  return G_LIKELY (cached->address == address && cached->version == version)
             ? cached
             : _weft_processes_resolve_site (self, process, address, time, cached);
}

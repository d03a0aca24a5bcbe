/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-records-private.h"
#include "weft-site-cache-private.h"

#define WEFT_MAX_STACK_DEPTH 8192

/* The recorded machine. */
typedef struct
{
  guint elf_machine;      /* or 0 */
  guint n_branch_records; /* that its processors keep */
} WeftMachine;

typedef enum
{
  WEFT_STACK_WHOLE,
  WEFT_STACK_TOO_DEEP, /* the kernel's or Weft's limit cut it */
  WEFT_STACK_UNWIND_FAILED,
  WEFT_STACK_NO_UNWIND_TABLE,
  WEFT_STACK_UNKNOWN_MACHINE,    /* Weft cannot unwind its code */
  WEFT_STACK_IN_HASKELL,         /* in a recording without Haskell stacks */
  WEFT_STACK_HASKELL_CUT,        /* in one with them, as are the rest */
  WEFT_STACK_HASKELL_NOT_COPIED, /* as for each sample of a tracepoint */
  WEFT_STACK_HASKELL_TOO_DEEP,
  WEFT_N_STACK_ENDS
} WeftStackEnd;

/* Where the user part of a stack comes from. */
typedef enum
{
  WEFT_STACK_FROM_IP,
  WEFT_STACK_FROM_CHAIN,
  WEFT_STACK_FROM_COPY,
  WEFT_STACK_FROM_BRANCHES,
  WEFT_STACK_FROM_HASKELL_CHAIN,
} WeftStackSource;

/* A sample's frames, leaf first. */
typedef struct
{
  guint *frames;
  guint n_frames;
  guint n_user_sites;
  guint n_unmapped_sites; /* among those */
  const WeftSite *leaf;   /* NULL if that is a label */
  const WeftSite *root;   /* the outermost in user code, but for unmapped callers; or NULL */
  WeftStackEnd end;
  WeftStackSource source;
  gboolean leaf_is_in_kernel;
  gboolean depends_on_time; /* as generated code's names can */
} WeftStack;

/* Walks stacks for one thread. The result depends on the sample and the snapshot alone, but for the
 * sake of its cache a walker must get the snapshots in the order in which they were taken. */
typedef struct _WeftWalker WeftWalker;

WeftWalker *_weft_walker_new (WeftNamer *namer, const WeftMachine *machine);
void _weft_walker_free (WeftWalker *self);
const WeftSite *_weft_walker_find_site (WeftWalker *self, const WeftSnapshot *snapshot,
                                        guint64 address, guint64 time);
void _weft_walker_prefetch (WeftWalker *self, const WeftSnapshot *snapshot, guint64 address);
gboolean _weft_walker_find_plain_frame (WeftWalker *self, const WeftSnapshot *snapshot,
                                        guint64 address, guint64 time, guint *frame);
void _weft_walker_walk (WeftWalker *self, const WeftSnapshot *snapshot,
                        const WeftPerfSample *sample, const WeftSlice *deferred, WeftStack *stack);

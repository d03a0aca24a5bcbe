/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-stack-table-private.h"

#define WEFT_SHARD_BITS 5
#define WEFT_N_SHARDS (1 << WEFT_SHARD_BITS)

/* The distinct stacks of a job, for any number of threads. A stack's hash picks one of several
 * tables, so that threads seldom want the same lock. */
typedef struct
{
  struct
  {
    GMutex lock;
    WeftStackTable table;
  } shards[WEFT_N_SHARDS];
} WeftSharedStacks;

/* Keys are small numbers. Which stack gets which depends on how the threads happen to run. */
typedef struct
{
  WeftRow frames;
  guint key;
} WeftSharedStack;

/* Stacks that are looked up together, with one turn at each lock and one wait for memory. */
typedef struct _WeftStackGroup WeftStackGroup;

void _weft_shared_stacks_init (WeftSharedStacks *self);
void _weft_shared_stacks_clear (WeftSharedStacks *self);
WeftSharedStack _weft_shared_stacks_intern (WeftSharedStacks *self, const guint *frames,
                                            guint n_frames);

WeftStackGroup *_weft_stack_group_new (WeftSharedStacks *stacks);
void _weft_stack_group_free (WeftStackGroup *self);
guint *_weft_stack_group_get_room (WeftStackGroup *self);
void _weft_stack_group_add (WeftStackGroup *self, guint n_frames, WeftSharedStack *result);
void _weft_stack_group_flush (WeftStackGroup *self);

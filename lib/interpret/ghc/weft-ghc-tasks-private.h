/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-private.h"

#define WEFT_NO_TID (-1)

/* A kernel thread of the runtime's. */
struct _WeftGhcTask
{
  int tid;           /* WEFT_NO_TID until the log or a sample tells it */
  guint64 id;        /* the log's; 0 if only samples tell of the task */
  WeftGhcCap *cap;   /* the one that it holds, or held last */
  GList spare_link;  /* in that capability's spare workers, if its data is set */
  GArray *calls;     /* the threads whose foreign calls it is in, outermost first */
  guint64 call_time; /* of the innermost */
  guint n_bound;
  WeftSpanKind kernel_state;
  guint n_doubts;      /* samples in a row that contradict what it is thought to do */
  guint n_strays;      /* the same, counting those at which its capability runs nothing */
  guint64 stray_time;  /* of the first of those */
  guint64 sample_time; /* of its last sample */
  guint32 named_thread;
  guint named_version;
  guint name_frame; /* of that thread, as of that version of the labels */
};

struct _WeftGhcTasks
{
  GHashTable *all;
  GHashTable *by_tid;
  GHashTable *by_id;
  GHashTable *bound;   /* by thread */
  GHashTable *calling; /* by thread */
  WeftGhcTask *sole;   /* in a runtime without threads */
  WeftGhcTask *last_caller;
  WeftGhcTask *requester; /* the task that is thought to lead the pause from inside its call */
  guint n_unnamed;
  guint64 n_uncovered; /* samples in Haskell code whose thread the log cannot tell */
  guint frames[4];     /* plus one, of the activities that are no thread */
};

WeftGhcTask *_weft_ghc_tasks_add_spare (WeftGhc *self, WeftGhcCap *cap, int tid);
void _weft_ghc_tasks_swap (WeftGhc *self, WeftGhcTask *a, WeftGhcTask *b);

static inline guint32
_weft_ghc_task_get_caller (const WeftGhcTask *task)
{
  return g_array_index (task->calls, guint32, task->calls->len - 1);
}

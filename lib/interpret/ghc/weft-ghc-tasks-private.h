/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-scheduler-private.h"

#define WEFT_NO_TID (-1)

/* Which kernel thread holds each capability, by the runtime's rules. */
typedef struct _WeftGhcTasks WeftGhcTasks;
typedef struct _WeftGhcTask WeftGhcTask;

typedef struct
{
  int tid;            /* WEFT_NO_TID until the log or a sample tells it */
  guint64 id;         /* the log's; 0 if only samples tell of it */
  guint64 birth;      /* when it joined the runtime; 0 if that is not known */
  WeftSpanKind state; /* by the kernel's switches; 0 without them */
  guint64 state_since;
  guint64 sample_time; /* of its last sample */
  guint n_doubts;      /* samples in a row that contradict what it is thought to do */
  guint n_strays;      /* the same, counting those at which its capability runs nothing */
  guint64 stray_time;  /* of the first of those */
} WeftGhcKernelThread;

/* A capability, as something that tasks hand to each other. */
typedef struct
{
  guint number;
  const WeftGhcRun *run;
  guint64 known_until; /* the log tells nothing of it after this time */
  WeftGhcTask *holder;
  WeftGhcTask *newcomer; /* a holder that may be about to call into Haskell */
  GQueue spare;          /* workers, the last to go to sleep first */
} WeftGhcCap;

/* A role in the runtime, and the kernel thread that is thought to play it. */
struct _WeftGhcTask
{
  WeftGhcKernelThread kernel;
  WeftGhcCap *cap;           /* the one that it holds, or held last */
  GList spare_link;          /* in that capability's spare workers, if its data is set */
  GArray *calls;             /* the threads whose foreign calls it is in, outermost first */
  guint64 call_time;         /* of the innermost */
  gboolean is_call_doubtful; /* the evidence is that another kernel thread made that call */
  guint n_bound;
};

WeftGhcTasks *_weft_ghc_tasks_new (WeftGhcProgram *program, WeftGhcScheduler *scheduler);
void _weft_ghc_tasks_free (WeftGhcTasks *self);

void _weft_ghc_tasks_create (WeftGhcTasks *self, const WeftEventlogTaskCreate *event);
void _weft_ghc_tasks_delete (WeftGhcTasks *self, guint64 id);
void _weft_ghc_tasks_create_thread (WeftGhcTasks *self, guint cap, guint32 thread);
void _weft_ghc_tasks_unbind (WeftGhcTasks *self, guint32 thread);
WeftGhcTask *_weft_ghc_tasks_run (WeftGhcTasks *self, guint cap);
void _weft_ghc_tasks_stop (WeftGhcTasks *self, guint cap, const WeftGhcStop *stop);
void _weft_ghc_tasks_request_gc (WeftGhcTasks *self, guint cap, guint64 time);
void _weft_ghc_tasks_start_gc (WeftGhcTasks *self, guint cap);

WeftGhcCap *_weft_ghc_tasks_get_cap (WeftGhcTasks *self, guint cap);
const GPtrArray *_weft_ghc_tasks_get_caps (const WeftGhcTasks *self);
GList *_weft_ghc_tasks_list (const WeftGhcTasks *self);
WeftGhcTask *_weft_ghc_tasks_find (const WeftGhcTasks *self, int tid);
WeftGhcTask *_weft_ghc_tasks_find_by_id (const WeftGhcTasks *self, guint64 id);
gboolean _weft_ghc_tasks_is_certain (const WeftGhcTasks *self, const WeftGhcTask *task);
gboolean _weft_ghc_tasks_saw_calls (const WeftGhcTasks *self);
WeftGhcTask *_weft_ghc_tasks_get_requester (const WeftGhcTasks *self);

/* Corrections, where the recording knows better. */
WeftGhcTask *_weft_ghc_tasks_add_spare (WeftGhcTasks *self, guint cap, int tid);
void _weft_ghc_tasks_swap (WeftGhcTasks *self, WeftGhcTask *a, WeftGhcTask *b);
void _weft_ghc_tasks_set_requester (WeftGhcTasks *self, WeftGhcTask *task);

static inline gboolean
_weft_ghc_task_runs_thread (const WeftGhcTask *task)
{
  return task->cap->holder == task && task->cap->run->is_running;
}

static inline guint32
_weft_ghc_task_get_caller (const WeftGhcTask *task)
{
  return g_array_index (task->calls, guint32, task->calls->len - 1);
}

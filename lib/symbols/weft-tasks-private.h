/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-jit-private.h"
#include "weft-perf-records-private.h"
#include "weft-space-private.h"

#define WEFT_UNDECLARED G_MAXUINT

/* One program in one process: an exec or a reused pid begins another. */
typedef struct
{
  int pid;
  char *name;         /* NULL until a record gives it */
  guint64 start_time; /* of its fork or exec; 0 if that was not recorded */
  WeftSpace *space;
  guint n_threads;
  char *jitdump_path;
  WeftJit *jit;
  gboolean tried_jit;
  guint sink_id;
  gboolean renamed;
} WeftProcess;

typedef struct
{
  int tid;
  char *name;
  WeftProcess *process;
  guint64 serial;
  gboolean has_exited;
  WeftSpanKind state; /* running, preempted or blocked; 0 if that is not known */
  guint64 state_since;
  int cpu;
  guint sink_id;
  gboolean renamed;
} WeftThread;

/* The threads and processes that are alive at the present record. */
typedef struct
{
  GHashTable *threads;
  GHashTable *processes;
  GQueue exited;
  WeftThread *latest;
  guint64 n_threads_made;
  guint32 clock; /* of address space versions */
} WeftTasks;

void _weft_tasks_init (WeftTasks *self);
void _weft_tasks_clear (WeftTasks *self);
WeftProcess *_weft_tasks_find_process (WeftTasks *self, int pid);
WeftThread *_weft_tasks_get_thread (WeftTasks *self, int pid, int tid);
gboolean _weft_tasks_wants (guint kind);
void _weft_tasks_apply (WeftTasks *self, const WeftAny *record);

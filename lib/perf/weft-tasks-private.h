/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-records-private.h"
#include "weft-task-table-private.h"

/* One program in one process: an exec or a reused pid begins another. */
typedef struct
{
  WeftTaskKey key;
  int pid;
  char *name; /* NULL until a record gives it */
  guint n_renames;
  guint64 start_time; /* of its fork or exec; 0 if that was not recorded */
  guint n_threads;
} WeftPerfProcess;

typedef struct
{
  WeftTaskKey key;
  int tid;
  char *name;
  guint n_renames;
  WeftPerfProcess *process;
  gboolean has_exited;
} WeftThread;

/* The threads and processes that are alive at the present record. Whoever knows more about them
 * keeps that in a WeftTaskTable of their own. */
typedef struct
{
  GHashTable *threads;
  GHashTable *processes;
  GQueue exited;
  WeftThread *latest;
  guint64 n_keys;
  guint n_slots;
  GArray *free_slots;
} WeftTasks;

void _weft_tasks_init (WeftTasks *self);
void _weft_tasks_clear (WeftTasks *self);
WeftPerfProcess *_weft_tasks_find_process (WeftTasks *self, int pid);
WeftThread *_weft_tasks_get_thread (WeftTasks *self, int pid, int tid);
gboolean _weft_tasks_wants (guint kind);
WeftPerfProcess *_weft_tasks_apply (WeftTasks *self, const WeftAny *record);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-processes-private.h"
#include "weft-source-private.h"

/* What kind of code a sample was taken in. */
typedef enum
{
  WEFT_CODE_OTHER,
  WEFT_CODE_WAIT,                 /* the kernel, or where the runtime spins */
  WEFT_CODE_CONCURRENT_COLLECTOR, /* which runs outside the log's collections too */
  WEFT_CODE_HASKELL,
  WEFT_CODE_COLLECTOR,
} WeftCode;

/* A sample in Haskell code or in the collector, which an eventlog must agree with. */
typedef struct
{
  gint64 time;
  int tid;
  guint16 is_collector;
  guint16 cap; /* for the fit's use */
} WeftWitness;

/* One program that ran in one process. */
typedef struct
{
  int pid;
  char *name;
  gint64 start_time; /* 0 if it was running already */
  gint64 exit_time;  /* 0 if it was not seen to end */
  gint64 last_time;
  guint64 n_samples;
  GHashTable *forks; /* by tid: when the thread began */
  GArray *witnesses; /* every stride-th */
  guint64 n_witnesses;
  guint64 stride;
  gint64 last_witness_time;
} WeftProgram;

/* What a perf recording offers for finding an eventlog's place in it. */
typedef struct
{
  gboolean has_wall_clock;
  gboolean is_monotonic; /* its clock is the one that GHC reads */
  gboolean clock_drifts; /* against the one that GHC reads */
  guint64 wall_origin;   /* nanoseconds from 1970 to the recording's time 0 */

  GHashTable *pids;         /* the caller's choice; NULL for all */
  gboolean wants_witnesses; /* the caller's choice */
  guint64 enough_at;        /* from this time on, it is enough to have seen each of the pids */
  GPtrArray *programs;
  WeftTaskTable by_process; /* a pointer to its program, during a run */
  gint64 first_time;
} WeftPerfSurvey;

WeftCode _weft_classify_code (WeftProcesses *processes, WeftPerfProcess *process,
                              const WeftPerfSample *sample);
void _weft_perf_survey_init (WeftPerfSurvey *self, const WeftPerfHeader *header);
void _weft_perf_survey_clear (WeftPerfSurvey *self);
void _weft_perf_survey_run (WeftPerfSurvey *self, WeftSource *source, WeftProcesses *processes,
                            GCancellable *cancellable);

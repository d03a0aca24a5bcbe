/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"

/* Signed, since the fit subtracts times freely. */
typedef struct
{
  gint64 begin;
  gint64 end;
} WeftStretch;

typedef struct
{
  GArray *gaps;      /* in which it ran no thread */
  gint64 last_time;  /* of its scheduler and GC events */
  gint64 stopped_at; /* -1 while it runs a thread */
  gint64 gc_start;   /* -1 outside a collection */
  gboolean asked_for_gc;
} WeftCapSurvey;

typedef struct
{
  gint64 created;
  guint cap;
} WeftTaskSurvey;

/* What an eventlog offers for finding its place in a perf recording. Of a long log, only the
 * stretches that touch every stride-th block of time are kept. */
typedef struct
{
  GArray *caps;
  GArray *collections; /* as the capability that led each saw it */
  GArray *followed;    /* as the others did; a runtime without threads has only these */
  GArray *idle;        /* in which no capability ran a thread */
  GHashTable *tasks;   /* by tid */
  gint64 first_run;    /* -1 if no thread ever ran */
  gint64 start;        /* of the process: 0, unless it is a forked child */
  gint64 last_time;
  gboolean saw_exit;
  guint n_stretches;
  gint64 stride;
} WeftLogSurvey;

/* Times past this, which are over seventy years, are taken to be this. */
#define WEFT_MAX_SURVEY_TIME (G_GINT64_CONSTANT (1) << 61)

WeftLogSurvey *_weft_log_survey_new (void);
void _weft_log_survey_free (WeftLogSurvey *self);
gboolean _weft_log_survey_keeps (const WeftLogSurvey *self, WeftStretch stretch);
void _weft_log_survey_observe (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                               gpointer data);
void _weft_log_survey_finish (WeftLogSurvey *self, guint64 start);
guint64 _weft_log_survey_get_reach (const WeftLogSurvey *self, guint cap);

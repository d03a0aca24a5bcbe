/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-clock-private.h"
#include "weft-eventlog-source-private.h"
#include "weft-log-survey-private.h"

typedef enum
{
  WEFT_FORMAT_OTHER,
  WEFT_FORMAT_PERF,
  WEFT_FORMAT_EVENTLOG
} WeftFormat;

typedef struct _WeftStrand WeftStrand;

/* The process in a perf recording that wrote an eventlog. */
typedef struct
{
  const WeftStrand *perf; /* NULL if the log is not joined */
  int pid;
  guint64 start_time; /* tells it from other programs under the same pid */
  guint64 error;      /* of the log's clock, in nanoseconds */
  GHashTable *caps;   /* by tid, plus one: where its samples fit best; may be NULL */
  char *name;
} WeftPairing;

/* One input of a job. */
struct _WeftStrand
{
  WeftInput *input;
  WeftFormat format;
  WeftClock clock; /* to the timeline's */
  WeftReader *reader;
  WeftBatch *batch; /* NULL before the start and after the end */
  guint next;
  gboolean has_started;
  double progress;
  gpointer consumer; /* the caller's */

  /* The rest is an eventlog's. Its facts and surveys are complete once it has started. */
  WeftEventlogSource *source;
  WeftLogSurvey *survey; /* only beside a perf recording */
  WeftPairing pairing;
};

/* A job's inputs, read as one in time order. Open them, add surveys to the logs, align them, give
 * each perf recording its reader, and take the records. */
typedef struct
{
  WeftJob *job;
  GCancellable *cancellable;
  GPtrArray *inputs; /* the job's, with each archive's recordings in its place */
  WeftStrand *strands;
  guint n_strands;
  guint n_logs;
  guint64 origin; /* the earliest start; G_MAXUINT64 until it is known */
  GError *damage;
  GError *failure;
} WeftRecordings;

/* Records of one strand that come before all others. They last until the next are taken. */
typedef struct
{
  WeftStrand *strand;
  const WeftRaw *begin;
  const WeftRaw *end;
} WeftRun;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that it declares */
#define WEFT_FOR_EACH_STRAND(strand, recordings)                                                   \
  for (WeftStrand *strand = (recordings)->strands;                                                 \
       (strand) != NULL && (strand) < (recordings)->strands + (recordings)->n_strands; (strand)++)
/* NOLINTEND(bugprone-macro-parentheses) */

WeftFormat _weft_identify (WeftInput *input, GCancellable *cancellable, GError **error);
WeftFormat _weft_require_format (WeftInput *input, GCancellable *cancellable, GError **error);
gboolean _weft_recordings_open (WeftRecordings *self, WeftJob *job, GCancellable *cancellable,
                                GError **error);
gboolean _weft_recordings_add_perf_readers (WeftRecordings *self, GError **error);
void _weft_recordings_clear (WeftRecordings *self);
gboolean _weft_recordings_fetch (WeftRecordings *self, WeftStrand *strand);
gboolean _weft_recordings_take (WeftRecordings *self, WeftRun *run);
GError *_weft_recordings_steal_outcome (WeftRecordings *self);
gboolean _weft_recordings_get_outcome (WeftRecordings *self, GError **error);
WeftStrand *_weft_recordings_find_log (WeftRecordings *self, const WeftStrand *perf, int pid,
                                       guint64 start_time);
const char *_weft_strand_get_program (const WeftStrand *log);
int _weft_strand_get_pid (const WeftStrand *log);
gboolean _weft_strand_passes (const WeftStrand *log, WeftFilter *filter);
gboolean _weft_recordings_check_events (WeftRecordings *self, GPtrArray *derived, GError **error);
gboolean _weft_recordings_align (WeftRecordings *self, GError **error);

/* A perf record without a time is due at once. */
static inline guint64
_weft_strand_get_due_time (const WeftStrand *strand, const WeftRaw *raw)
{
  return raw->time == 0 && strand->format == WEFT_FORMAT_PERF
             ? 0
             : _weft_clock_map (&strand->clock, raw->time);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftRecordings, _weft_recordings_clear)

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-facts-private.h"
#include "weft-eventlog-index-private.h"

/* The name of the event that a log's cost-centre samples count as. */
#define WEFT_TIME_PROFILE "time-profile"

/* Sees the events in file order, in the worker thread. In time order it has seen them all before
 * the first is delivered, unless the input is followed. */
typedef void (*WeftEventlogSurvey) (const WeftRaw *records, guint n_records,
                                    WeftEventlogHeader *header, gpointer data);

typedef struct
{
  WeftEventlogSurvey survey;
  gpointer data;
  GDestroyNotify free_data;
} WeftEventlogSurveyor;

typedef enum
{
  WEFT_EVENTLOG_IN_HEADER,
  WEFT_EVENTLOG_IN_EVENTS,
  WEFT_EVENTLOG_AFTER_END_MARKER,
  WEFT_EVENTLOG_IN_BAD_BYTES,
  WEFT_EVENTLOG_REPLAYING,
} WeftEventlogPhase;

typedef struct
{
  WeftSource parent;
  WeftEventlogFacts facts;
  GArray *surveyors;       /* to be added before the first read */
  gboolean keeps_restarts; /* deliver a later header as a record of WEFT_KIND_FRAMING */

  WeftWindow window;
  WeftEventlogDecoder decoder;
  GPtrArray *headers;
  WeftEventlogIndex *index;
  WeftEventlogPhase phase;
  gboolean started;
  gboolean at_end;
  guint64 bad_offset;
  const char *bad_cause;
  guint64 resumed_offset; /* where the last bad bytes ended */
  guint n_later_headers;  /* that are malformed, or differ from the one before */
} WeftEventlogSource;

gboolean _weft_eventlog_source_recognizes (WeftInput *input, GCancellable *cancellable,
                                           GError **error);
WeftSource *_weft_eventlog_source_open (WeftInput *input, GCancellable *cancellable,
                                        GError **error);
gboolean _weft_eventlog_check_filter (WeftFilter *filter, GError **error);

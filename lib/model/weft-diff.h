/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-change.h"
#include "weft-notice.h"
#include "weft-selection.h"

G_BEGIN_DECLS

#define WEFT_TYPE_DIFF (weft_diff_get_type ())

/**
 * WeftDiffFigure:
 * @WEFT_DIFF_FIGURE_TOTAL: the sum of all samples
 * @WEFT_DIFF_FIGURE_FUNCTION_SELF: each function's own cost
 * @WEFT_DIFF_FIGURE_FUNCTION_TOTAL: each function's cost with what it calls
 * @WEFT_DIFF_FIGURE_ACTIVITY: the samples of each Haskell thread, the collector and the runtime
 * @WEFT_DIFF_FIGURE_ELAPSED: how long the program ran, or else the recording
 * @WEFT_DIFF_FIGURE_GC_TIME: the sum of the collector's pauses
 * @WEFT_DIFF_FIGURE_GC_PAUSES: how many pauses there were
 * @WEFT_DIFF_FIGURE_GC_P99: their 99th percentile
 * @WEFT_DIFF_FIGURE_GC_LONGEST: the longest pause
 * @WEFT_DIFF_FIGURE_ALLOCATED: all that was allocated
 * @WEFT_DIFF_FIGURE_PEAK_LIVE: the most data that survived a collection
 * @WEFT_DIFF_FIGURE_HEAP_BAND: the peak of each band of a heap profile
 * @WEFT_DIFF_FIGURE_GREEN_THREAD_RUNNING: how long the green threads of each label ran
 * @WEFT_DIFF_FIGURE_GREEN_THREAD_WAITING: how long they waited
 * @WEFT_DIFF_FIGURE_THREAD_WAITING: how long the kernel threads of each name waited
 * @WEFT_DIFF_FIGURE_SPAN_MEDIAN: the median length of the program's spans of each name
 * @WEFT_DIFF_FIGURE_SPAN_P99: their 99th percentile
 *
 * What can be compared. The first four are of the diff's event.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_DIFF_FIGURE_TOTAL,
  WEFT_DIFF_FIGURE_FUNCTION_SELF,
  WEFT_DIFF_FIGURE_FUNCTION_TOTAL,
  WEFT_DIFF_FIGURE_ACTIVITY,
  WEFT_DIFF_FIGURE_ELAPSED,
  WEFT_DIFF_FIGURE_GC_TIME,
  WEFT_DIFF_FIGURE_GC_PAUSES,
  WEFT_DIFF_FIGURE_GC_P99,
  WEFT_DIFF_FIGURE_GC_LONGEST,
  WEFT_DIFF_FIGURE_ALLOCATED,
  WEFT_DIFF_FIGURE_PEAK_LIVE,
  WEFT_DIFF_FIGURE_HEAP_BAND,
  WEFT_DIFF_FIGURE_GREEN_THREAD_RUNNING,
  WEFT_DIFF_FIGURE_GREEN_THREAD_WAITING,
  WEFT_DIFF_FIGURE_THREAD_WAITING,
  WEFT_DIFF_FIGURE_SPAN_MEDIAN,
  WEFT_DIFF_FIGURE_SPAN_P99,
} WeftDiffFigure;

/**
 * WeftDiffFlags:
 * @WEFT_DIFF_FLAGS_NONE: nothing is special
 * @WEFT_DIFF_FLAGS_SINGLE_RUNS: each side is one run, so only the noise of sampling is known
 * @WEFT_DIFF_FLAGS_MOVED_ALIKE: all functions changed by one factor, as on a busier machine, so
 *   none of them is significant
 * @WEFT_DIFF_FLAGS_SHARES_ONLY: the runs sampled different events, so each has been scaled to the
 *   total of the last
 *
 * What a reader of a diff should know.
 *
 * Since: 1.1
 */
typedef enum /*< flags >*/
{
  WEFT_DIFF_FLAGS_NONE = 0,
  WEFT_DIFF_FLAGS_SINGLE_RUNS = 1 << 0,
  WEFT_DIFF_FLAGS_MOVED_ALIKE = 1 << 1,
  WEFT_DIFF_FLAGS_SHARES_ONLY = 1 << 2,
} WeftDiffFlags;

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftDiff, weft_diff, WEFT, DIFF, GObject)

WEFT_AVAILABLE_IN_1_1
WeftDiff *weft_diff_new (WeftSelection *const *before, guint n_before, WeftSelection *const *after,
                         guint n_after);
WEFT_AVAILABLE_IN_1_1
WeftDiffFlags weft_diff_get_flags (WeftDiff *self);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_diff_get_notices (WeftDiff *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_diff_list_changes (WeftDiff *self, WeftDiffFigure figure);
WEFT_AVAILABLE_IN_1_1
WeftChange *weft_diff_build_call_tree (WeftDiff *self);

G_END_DECLS

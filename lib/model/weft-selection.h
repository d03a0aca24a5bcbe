/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-cost.h"
#include "weft-counter.h"
#include "weft-durations.h"
#include "weft-event.h"
#include "weft-function.h"
#include "weft-heap-band.h"
#include "weft-thread-times.h"
#include "weft-track.h"
#include "weft-types.h"
#include "weft-wait.h"

G_BEGIN_DECLS

/**
 * WeftTransform:
 * @WEFT_TRANSFORM_FOCUS_FUNCTION: keeps the samples that have the function, without its callers
 * @WEFT_TRANSFORM_FOCUS_CALLERS: keeps the samples that have the function, without its callees
 * @WEFT_TRANSFORM_FOCUS_LIBRARY: keeps the samples that pass through the function's library, from
 *   where they enter it
 * @WEFT_TRANSFORM_HIDE_FUNCTION: takes the function out of the stacks, so that its own cost goes to
 *   its callers; a sample that has no other frame is left out
 * @WEFT_TRANSFORM_HIDE_LIBRARY: the same for every function of the function's library
 * @WEFT_TRANSFORM_FOLD_RECURSION: makes one frame of a function that calls itself; with no function
 *   given, of each that does
 * @WEFT_TRANSFORM_HIDE_SYSTEM: takes the kernel and the system's C and C++ libraries off the leaf
 * end of each stack, so that their cost goes to the program's function that called them
 *
 * A change to the stacks of a selection.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_TRANSFORM_FOCUS_FUNCTION,
  WEFT_TRANSFORM_FOCUS_CALLERS,
  WEFT_TRANSFORM_FOCUS_LIBRARY,
  WEFT_TRANSFORM_HIDE_FUNCTION,
  WEFT_TRANSFORM_HIDE_LIBRARY,
  WEFT_TRANSFORM_FOLD_RECURSION,
  WEFT_TRANSFORM_HIDE_SYSTEM,
} WeftTransform;

/**
 * WeftCodeUnit:
 * @WEFT_CODE_UNIT_LIBRARY: a program or a shared library
 * @WEFT_CODE_UNIT_PACKAGE: a Haskell package
 * @WEFT_CODE_UNIT_MODULE: a Haskell module
 * @WEFT_CODE_UNIT_FILE: a source file, which needs the job's option `lines`
 *
 * Something that holds functions.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_CODE_UNIT_LIBRARY,
  WEFT_CODE_UNIT_PACKAGE,
  WEFT_CODE_UNIT_MODULE,
  WEFT_CODE_UNIT_FILE,
} WeftCodeUnit;

/**
 * WeftDurationKind:
 * @WEFT_DURATION_KIND_PAUSES: the stops of a program at work for its garbage collector, with their
 *   syncs
 * @WEFT_DURATION_KIND_IDLE_PAUSES: the collections that began because it had nothing to do
 * @WEFT_DURATION_KIND_CONCURRENT_PAUSES: those of the first kind that are for a concurrent
 *   collector
 * @WEFT_DURATION_KIND_SYNCS: the waits for all capabilities to stop before a collection
 * @WEFT_DURATION_KIND_SPARKS: the time for which each spark ran
 *
 * Something that a language's runtime does many times.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_DURATION_KIND_PAUSES,
  WEFT_DURATION_KIND_IDLE_PAUSES,
  WEFT_DURATION_KIND_CONCURRENT_PAUSES,
  WEFT_DURATION_KIND_SYNCS,
  WEFT_DURATION_KIND_SPARKS,
} WeftDurationKind;

/**
 * WeftFigure:
 * @WEFT_FIGURE_ELAPSED: the nanoseconds for which the runtime ran
 * @WEFT_FIGURE_GC_PAUSES: how often the garbage collector stopped the program, idle or not
 * @WEFT_FIGURE_GC_TIME: the nanoseconds of those pauses
 * @WEFT_FIGURE_GC_WORK: the part of that which the runtime's own statistics count: the
 *   collections, without the syncs before them
 * @WEFT_FIGURE_COPIED: the bytes that the collections copied
 * @WEFT_FIGURE_WORK_BALANCE: how evenly parallel collections shared their work, from 0 to 1
 * @WEFT_FIGURE_PRODUCTIVITY: the share of the elapsed time that was not start-up, shutdown or
 *   %WEFT_FIGURE_GC_WORK
 * @WEFT_FIGURE_PARALLELISM: the mean number of capabilities that ran a green thread
 * @WEFT_FIGURE_ALLOCATED: the bytes that were allocated
 * @WEFT_FIGURE_ALLOCATION_RATE: those for each second in which a capability ran a green thread
 * @WEFT_FIGURE_PEAK_SIZE: the most bytes that the heap had from the system after a collection
 * @WEFT_FIGURE_PEAK_LIVE: the most bytes that survived a major collection
 * @WEFT_FIGURE_CENSUSES: how many censuses the heap profile has
 * @WEFT_FIGURE_PEAK_CENSUS: the bytes of the largest of them
 * @WEFT_FIGURE_SPARKS_CREATED: how many sparks were made, which includes all that follow
 * @WEFT_FIGURE_SPARKS_CONVERTED: how many were run
 * @WEFT_FIGURE_SPARKS_OVERFLOWED: how many found their pool full
 * @WEFT_FIGURE_SPARKS_DUD: how many were evaluated before they were made
 * @WEFT_FIGURE_SPARKS_COLLECTED: how many the collector dropped as unneeded
 * @WEFT_FIGURE_SPARKS_FIZZLED: how many another thread evaluated first
 * @WEFT_FIGURE_SPARK_TIME: the nanoseconds for which the converted ones ran
 *
 * One number that describes the run of a program in a language's runtime.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_FIGURE_ELAPSED,
  WEFT_FIGURE_GC_PAUSES,
  WEFT_FIGURE_GC_TIME,
  WEFT_FIGURE_GC_WORK,
  WEFT_FIGURE_COPIED,
  WEFT_FIGURE_WORK_BALANCE,
  WEFT_FIGURE_PRODUCTIVITY,
  WEFT_FIGURE_PARALLELISM,
  WEFT_FIGURE_ALLOCATED,
  WEFT_FIGURE_ALLOCATION_RATE,
  WEFT_FIGURE_PEAK_SIZE,
  WEFT_FIGURE_PEAK_LIVE,
  WEFT_FIGURE_CENSUSES,
  WEFT_FIGURE_PEAK_CENSUS,
  WEFT_FIGURE_SPARKS_CREATED,
  WEFT_FIGURE_SPARKS_CONVERTED,
  WEFT_FIGURE_SPARKS_OVERFLOWED,
  WEFT_FIGURE_SPARKS_DUD,
  WEFT_FIGURE_SPARKS_COLLECTED,
  WEFT_FIGURE_SPARKS_FIZZLED,
  WEFT_FIGURE_SPARK_TIME,
} WeftFigure;

#define WEFT_TYPE_SELECTION (weft_selection_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftSelection, weft_selection, WEFT, SELECTION, GObject)

WEFT_AVAILABLE_IN_1_1
WeftProfile *weft_selection_get_profile (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
WeftEvent *weft_selection_get_event (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_with_event (WeftSelection *self, WeftEvent *event);
WEFT_AVAILABLE_IN_1_1
gboolean weft_selection_get_time_range (WeftSelection *self, guint64 *begin, guint64 *end);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_with_time_range (WeftSelection *self, guint64 begin, guint64 end);
WEFT_AVAILABLE_IN_1_1
gboolean weft_selection_has_track (WeftSelection *self, WeftTrack *track);
WEFT_AVAILABLE_IN_1_1
gboolean weft_selection_has_all_tracks (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_with_tracks (WeftSelection *self, WeftTrack *const *tracks,
                                           guint n_tracks);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_with_all_tracks (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_with_track (WeftSelection *self, WeftTrack *track);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_with_transform (WeftSelection *self, WeftTransform transform,
                                              WeftFunction *function);
WEFT_AVAILABLE_IN_1_1
guint weft_selection_get_n_transforms (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
WeftTransform weft_selection_get_transform (WeftSelection *self, guint index,
                                            WeftFunction **function);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_without_transform (WeftSelection *self, guint index);
WEFT_AVAILABLE_IN_1_1
gboolean weft_selection_get_inverted (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_selection_with_inverted (WeftSelection *self, gboolean inverted);

WEFT_AVAILABLE_IN_1_1
guint64 weft_selection_get_total (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_selection_get_n_samples (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
WeftCost *weft_selection_build_call_tree (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_functions (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_lines (WeftSelection *self, WeftFunction *function);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_instructions (WeftSelection *self, WeftFunction *function);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_code (WeftSelection *self, WeftCodeUnit unit);
WEFT_AVAILABLE_IN_1_1
WeftFunction *weft_selection_find_function (WeftSelection *self, const char *name);
WEFT_AVAILABLE_IN_1_1
WeftCost *weft_selection_sum_function (WeftSelection *self, WeftFunction *function);
WEFT_AVAILABLE_IN_1_1
WeftCost *weft_selection_sum_matches (WeftSelection *self, GRegex *pattern);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_callers (WeftSelection *self, WeftFunction *function);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_callees (WeftSelection *self, WeftFunction *function);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_process_costs (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_track_costs (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_thread_times (WeftSelection *self, WeftTrackKind kind);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_waits (WeftSelection *self, WeftTrackKind kind);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_activities (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
double weft_selection_get_peak (WeftSelection *self, WeftCounter *counter);

WEFT_AVAILABLE_IN_1_1
double weft_selection_measure (WeftSelection *self, WeftFigure figure);
WEFT_AVAILABLE_IN_1_1
WeftDurations *weft_selection_sum_durations (WeftSelection *self, WeftDurationKind kind);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_generations (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_selection_get_capability_use (WeftSelection *self, WeftTrack *capability,
                                           WeftSpanKind kind);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_spans (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_markers (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_bands (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_selection_dup_findings (WeftSelection *self);

G_END_DECLS

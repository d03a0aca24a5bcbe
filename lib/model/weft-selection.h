/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-cost.h"
#include "weft-counter.h"
#include "weft-event.h"
#include "weft-function.h"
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
GListModel *weft_selection_list_processes (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_tracks (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_thread_times (WeftSelection *self, WeftTrackKind kind);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_waits (WeftSelection *self, WeftTrackKind kind);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_selection_list_activities (WeftSelection *self);
WEFT_AVAILABLE_IN_1_1
double weft_selection_get_peak (WeftSelection *self, WeftCounter *counter);

G_END_DECLS

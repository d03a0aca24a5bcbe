/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-counter.h"
#include "weft-selection.h"

G_BEGIN_DECLS

/**
 * WeftProfileFlags:
 * @WEFT_PROFILE_FLAGS_NONE: it keeps sums of everything
 * @WEFT_PROFILE_FLAGS_TIMELINE: it also keeps each sample, span and value, so that a time range can
 *   be selected and a timeline drawn
 * @WEFT_PROFILE_FLAGS_SAMPLES_ONLY: it takes no spans or counters, which loads faster
 * @WEFT_PROFILE_FLAGS_ONE_EVENT: it takes only the event that the job chooses
 * @WEFT_PROFILE_FLAGS_NO_LIFETIMES: it does not follow each green thread, which loads faster; their
 *   times and waits, and the findings that rest on them, are then missing
 *
 * What a profile keeps.
 *
 * Since: 1.1
 */
typedef enum /*< flags >*/
{
  WEFT_PROFILE_FLAGS_NONE = 0,
  WEFT_PROFILE_FLAGS_TIMELINE = 1 << 0,
  WEFT_PROFILE_FLAGS_SAMPLES_ONLY = 1 << 1,
  WEFT_PROFILE_FLAGS_ONE_EVENT = 1 << 2,
  WEFT_PROFILE_FLAGS_NO_LIFETIMES = 1 << 3,
} WeftProfileFlags;

#define WEFT_TYPE_PROFILE (weft_profile_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftProfile, weft_profile, WEFT, PROFILE, GObject)

WEFT_AVAILABLE_IN_1_1
WeftProfile *weft_profile_new (void);
WEFT_AVAILABLE_IN_1_1
WeftProfile *weft_profile_new_with_flags (WeftProfileFlags flags);
WEFT_AVAILABLE_IN_1_1
WeftProfileFlags weft_profile_get_profile_flags (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_profile_get_origin (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_profile_get_begin (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_profile_get_end (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_profile_get_metadata (WeftProfile *self, WeftMetadata key);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_profile_get_notices (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_profile_list_events (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_profile_list_processes (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_profile_list_tracks (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_profile_list_counters (WeftProfile *self);
WEFT_AVAILABLE_IN_1_1
gboolean weft_profile_has_item (WeftProfile *self, WeftItem *item);
WEFT_AVAILABLE_IN_1_1
WeftEvent *weft_profile_find_event (WeftProfile *self, const char *name);
WEFT_AVAILABLE_IN_1_1
WeftTrack *weft_profile_find_track (WeftProfile *self, const char *name);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_profile_select (WeftProfile *self);

G_END_DECLS

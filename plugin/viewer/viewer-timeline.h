/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-style.h"

/* The lanes of a recording. It emits "selection-changed". */
#define VIEWER_TYPE_TIMELINE (viewer_timeline_get_type ())
G_DECLARE_FINAL_TYPE (ViewerTimeline, viewer_timeline, VIEWER, TIMELINE, GtkGrid)

const ViewerSelection *viewer_timeline_get_selection (ViewerTimeline *self);
gboolean viewer_timeline_has_range (ViewerTimeline *self);
void viewer_timeline_select (ViewerTimeline *self, ViewerSelection selection);
void viewer_timeline_zoom (ViewerTimeline *self, int steps);
void viewer_timeline_fit (ViewerTimeline *self);
int viewer_timeline_get_full_height (ViewerTimeline *self);
void viewer_timeline_set_model (ViewerTimeline *self, ViewerModel *model);

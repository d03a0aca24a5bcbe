/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-interval.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_DURATIONS (weft_durations_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftDurations, weft_durations, WEFT, DURATIONS, GObject)

WEFT_AVAILABLE_IN_1_1
const char *weft_durations_get_name (WeftDurations *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_durations_get_count (WeftDurations *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_durations_get_total (WeftDurations *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_durations_get_longest (WeftDurations *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_durations_get_percentile (WeftDurations *self, double percent);
WEFT_AVAILABLE_IN_1_1
guint64 weft_durations_count_between (WeftDurations *self, guint64 least, guint64 limit,
                                      guint64 *total);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_durations_list_longest (WeftDurations *self);
WEFT_AVAILABLE_IN_1_1
WeftLifetime *weft_durations_dup_parts (WeftDurations *self, guint64 least);

G_END_DECLS

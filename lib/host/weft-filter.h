/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"
#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_FILTER (weft_filter_get_type ())

/**
 * WeftFilterKey:
 * @WEFT_FILTER_KEY_PID: a process's number
 * @WEFT_FILTER_KEY_TID: the number of a thread of the operating system
 * @WEFT_FILTER_KEY_CAP: a capability's number
 * @WEFT_FILTER_KEY_COMM: the name of a thread or of its process
 * @WEFT_FILTER_KEY_EVENT: the name of what is sampled
 * @WEFT_FILTER_KEY_KIND: a record's kind; only readers know it
 * @WEFT_FILTER_KEY_LABEL: a green thread's label, or its number if it has none; only jobs know it
 * @WEFT_FILTER_KEY_SPAN: the name of a program's own span, inside which a sample must lie; it
 * leaves all but samples alone, and only jobs know it; since 1.1
 * @WEFT_FILTER_KEY_CPU: the number of the processor that took a sample; it leaves all but samples
 * alone, and only jobs know it; since 1.1
 *
 * What a filter can choose by, beside time. The first three and the processor are numbers.
 *
 * Since: 1.0
 */
typedef enum
{
  WEFT_FILTER_KEY_PID,
  WEFT_FILTER_KEY_TID,
  WEFT_FILTER_KEY_CAP,
  WEFT_FILTER_KEY_COMM,
  WEFT_FILTER_KEY_EVENT,
  WEFT_FILTER_KEY_KIND,
  WEFT_FILTER_KEY_LABEL,
  WEFT_FILTER_KEY_SPAN,
  WEFT_FILTER_KEY_CPU,
} WeftFilterKey;

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftFilter, weft_filter, WEFT, FILTER, GObject)

WEFT_AVAILABLE_IN_1_0
WeftFilter *weft_filter_new (void);
WEFT_AVAILABLE_IN_1_0
void weft_filter_add_number (WeftFilter *self, WeftFilterKey key, int number);
WEFT_AVAILABLE_IN_1_0
void weft_filter_add_name (WeftFilter *self, WeftFilterKey key, const char *name);
WEFT_AVAILABLE_IN_1_0
const char *const *weft_filter_get_values (WeftFilter *self, WeftFilterKey key);
WEFT_AVAILABLE_IN_1_0
gboolean weft_filter_is_empty (WeftFilter *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_filter_accepts_number (WeftFilter *self, WeftFilterKey key, int number);
WEFT_AVAILABLE_IN_1_0
gboolean weft_filter_accepts_name (WeftFilter *self, WeftFilterKey key, const char *name);
WEFT_AVAILABLE_IN_1_0
void weft_filter_set_time_range (WeftFilter *self, guint64 begin, guint64 end);
WEFT_AVAILABLE_IN_1_0
gboolean weft_filter_get_time_range (WeftFilter *self, guint64 *begin, guint64 *end);
WEFT_AVAILABLE_IN_1_0
gboolean weft_parse_duration (const char *text, gint64 *nanoseconds, GError **error);

G_END_DECLS

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-job.h"

void _weft_filter_get_window (WeftFilter *filter, guint64 origin, guint64 *begin, guint64 *end);
gboolean _weft_filter_has (WeftFilter *filter, WeftFilterKey key);
gboolean _weft_filter_accepts_process (WeftFilter *filter, int pid, const char *name,
                                       const char *thread_name);
gboolean _weft_filter_refuse_key (WeftFilter *filter, WeftFilterKey key, const char *cause,
                                  GError **error);
gboolean _weft_filter_refuse_labels (WeftFilter *filter, GError **error);
gboolean _weft_filter_accepts_event (WeftFilter *filter, const char *name, GPtrArray *names);
gboolean _weft_filter_check_events (WeftFilter *filter, GPtrArray *names, const char *subject,
                                    GError **error);
gboolean _weft_filter_accepts_activity (WeftFilter *filter, const char *name);

/* For an event that is left out before its samples have been worked out. */
#define WEFT_UNCOUNTED G_MAXUINT64

void _weft_list_event_left_out (GString *list, const char *name, guint64 n_samples);
void _weft_explain_event_choice (WeftJob *job, const char *chosen, const char *left_out);
void _weft_explain_empty_choice (WeftJob *job);

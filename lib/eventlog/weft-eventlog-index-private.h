/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-decoder-private.h"
#include "weft-source-private.h"

/* Time order for a log that can seek, without a copy of it. A first pass notes the earliest time
 * of each stretch of the file. The second reads the stretches by that time, so that the sorter
 * holds only those that overlap: about two for each capability. */
typedef struct
{
  GArray *segments;
  guint n_replayed;
} WeftEventlogIndex;

WeftEventlogIndex *_weft_eventlog_index_new (void);
void _weft_eventlog_index_free (WeftEventlogIndex *self);
void _weft_eventlog_index_add (WeftEventlogIndex *self, const WeftEventlogDecoder *decoder,
                               const WeftRaw *records, guint n_records);
gboolean _weft_eventlog_index_replay (WeftEventlogIndex *self, WeftSource *source,
                                      WeftWindow *window, GCancellable *cancellable,
                                      GError **error);

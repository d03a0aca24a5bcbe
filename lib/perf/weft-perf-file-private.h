/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"

typedef enum
{
  WEFT_PERF_FILE_SOUND,
  WEFT_PERF_FILE_KILLED, /* the header was never completed */
  WEFT_PERF_FILE_LOST_FEATURES,
} WeftPerfFileState;

/* Where a recording keeps its records. */
typedef struct
{
  WeftPerfHeader *header;
  guint64 data_start;
  guint64 data_end; /* G_MAXUINT64 for the end of the input */
  WeftPerfFileState state;
  guint64 damage_offset;
} WeftPerfFile;

gboolean _weft_perf_file_has_magic (GBytes *head);
const char *_weft_perf_describe_event_limit (void);
gboolean _weft_perf_file_load (WeftPerfFile *self, WeftInput *input, GCancellable *cancellable,
                               GError **error);

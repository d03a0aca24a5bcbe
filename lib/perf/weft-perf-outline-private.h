/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"
#include "weft-perf-out-private.h"

/* What a writer says about its records, before or after them. */
typedef struct
{
  GPtrArray *events;
  GBytes *features[WEFT_PERF_N_FEATURES];
} WeftPerfOutline;

/* Where the parts of a file lie. */
typedef struct
{
  guint64 attrs_offset;
  guint64 data_offset;
  guint64 data_size;
  guint64 feature_bits[WEFT_PERF_N_FEATURES / 64];
} WeftPerfPlaces;

void _weft_perf_outline_take_feature (WeftPerfOutline *self, guint feature, WeftPerfOut content);
void _weft_perf_outline_describe_events (WeftPerfOutline *self, gboolean swap);
void _weft_perf_put_build_ids (WeftPerfOut out, WeftCursor table, guint32 type);
void _weft_perf_put_file_header (WeftPerfOut out, const WeftPerfOutline *outline,
                                 const WeftPerfPlaces *places);
guint64 _weft_perf_put_events (WeftPerfOut out, const WeftPerfOutline *outline, guint64 base);
void _weft_perf_put_features (WeftPerfOut out, const WeftPerfOutline *outline, guint64 base,
                              WeftPerfPlaces *places);
void _weft_perf_put_pipe_header (WeftPerfOut out);
gboolean _weft_perf_put_pipe_events (WeftPerfOut out, const WeftPerfOutline *outline, guint first);
void _weft_perf_put_pipe_feature (WeftPerfOut out, guint feature, GBytes *bytes);

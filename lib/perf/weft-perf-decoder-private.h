/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-record-private.h"

typedef enum
{
  WEFT_PERF_FRAME_WHOLE,
  WEFT_PERF_FRAME_PARTIAL, /* more bytes are needed */
  WEFT_PERF_FRAME_INVALID,
  WEFT_PERF_FRAME_TOO_LARGE,
} WeftPerfFrame;

WeftPerfFrame _weft_perf_frame (const guint8 *data, gsize available, gboolean swap, guint64 *size);
gboolean _weft_perf_skim_sample (const WeftPerfHeader *header, WeftRaw *raw, guint64 *period,
                                 gboolean *has_stack);
const WeftKind *_weft_perf_classify (WeftPerfHeader *header, WeftRaw *raw, WeftPerfStorage *record);
gboolean _weft_perf_absorb (WeftPerfHeader **header, const WeftPerfStorage *record);

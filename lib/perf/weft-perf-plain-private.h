/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"

/* Reads the fields of a sample that has WEFT_PERF_RAW_PLAIN where they lie. That takes a fraction
 * of the time of decoding it. */

typedef struct
{
  guint64 ip;
  guint64 period;
  int pid;
  int tid;
  int cpu; /* or -1 */
  guint cpu_mode;
} WeftPlainSample;

static inline WeftPlainSample
_weft_perf_peek_sample (const WeftPerfHeader *header, const WeftRaw *raw)
{
  const WeftPerfEvent *event = header->events->pdata[raw->context];
  const guint8 *time = raw->data + event->time_offset;
  const guint8 *end = raw->data + event->head_end;
  gboolean has_period = (event->sample_type & WEFT_SAMPLE_PERIOD) != 0;

  return (WeftPlainSample){
    .ip = _weft_load (time - 16, 8, header->swap),
    .period = has_period ? _weft_load (end - 8, 8, header->swap) : event->period,
    .pid = (int) _weft_load (time - 8, 4, header->swap),
    .tid = (int) _weft_load (time - 4, 4, header->swap),
    .cpu = event->sample_type & WEFT_SAMPLE_CPU
               ? (int) _weft_load (end - (has_period ? 16 : 8), 4, header->swap)
               : -1,
    .cpu_mode = _weft_load (raw->data + 4, 2, header->swap) & WEFT_MISC_CPU_MODE,
  };
}

static inline WeftSlice
_weft_perf_peek_chain (const WeftPerfHeader *header, const WeftRaw *raw)
{
  const WeftPerfEvent *event = header->events->pdata[raw->context];
  const guint8 *end = raw->data + event->head_end;
  WeftSlice chain = { .data = end, .width = 8, .swap = header->swap };

  if (event->sample_type & WEFT_SAMPLE_CALLCHAIN)
    {
      chain.length = _weft_load (end, 8, header->swap);
      chain.data += 8;
    }
  return chain;
}

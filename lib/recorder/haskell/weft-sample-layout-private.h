/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-counters-private.h"
#include "weft-kernel-records-private.h"
#include "weft-unwind-private.h"

/* Reads the samples that the kernel writes for Haskell stacks, and writes those for the file:
 *
 *   the kernel's: [id] ip origin period  kernel chain                [raw] registers, C stack
 *   the file's:   [id] ip origin period  kernel chain and user chain [raw]
 */
typedef struct
{
  gboolean has_ids;
  const WeftOpenEvent *first_event;
  GHashTable *events; /* WeftOpenEvents by id */
  guint64 register_mask;
} WeftSampleLayout;

typedef struct
{
  const struct perf_event_header *record;
  const WeftOpenEvent *event;
  guint64 period;
  WeftSlice kernel_chain;
  WeftSlice raw; /* with its size */
  gboolean has_state;
  WeftThreadState state; /* without its stack */
  WeftSlice c_stack;
} WeftKernelSample;

void _weft_sample_layout_init (WeftSampleLayout *self, const WeftCounters *counters);
void _weft_sample_layout_clear (WeftSampleLayout *self);
void _weft_sample_layout_describe (struct perf_event_attr *attr, guint max_frames);
WeftKernelOrigin *_weft_sample_layout_get_origin (const WeftSampleLayout *self,
                                                  const struct perf_event_header *record);
void _weft_sample_layout_parse (const WeftSampleLayout *self,
                                const struct perf_event_header *record, WeftKernelSample *sample);
struct perf_event_header *_weft_sample_layout_rewrite (const WeftSampleLayout *self,
                                                       const WeftKernelSample *sample,
                                                       const GArray *chain);
struct perf_event_header *_weft_sample_layout_create (const WeftSampleLayout *self,
                                                      WeftKernelOrigin origin, guint64 period,
                                                      const GArray *chain);

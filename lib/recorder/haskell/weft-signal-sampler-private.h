/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-haskell-unwinder-private.h"
#include "weft-kernel-records-private.h"
#include "weft-plan-private.h"

/* Gets Haskell stacks without any privilege, by sending a thread a signal for each sample. The
 * preloaded library handles that where it can, and elsewhere a tracer stops the thread.
 *
 * A thread gets signals only once its name or a sample has shown that it runs Haskell, so that
 * shells, the runtime's timer and other programs are left alone. From then on they take the place
 * of its samples in user space. */
typedef struct _WeftSignalSampler WeftSignalSampler;

typedef struct
{
  int pid;
  int tid;
  guint32 cpu;
  guint64 time;
  guint64 period;
  gboolean is_stop;
  GArray *chain; /* leaf first */
} WeftSignalSample;

WeftSignalSampler *_weft_signal_sampler_new (WeftPlan *plan, const struct perf_event_attr *event,
                                             WeftHaskellUnwinder *unwinder);
void _weft_signal_sampler_free (WeftSignalSampler *self);
gboolean _weft_signal_sampler_preloads (WeftSignalSampler *self);
void _weft_signal_sampler_trace (WeftSignalSampler *self, const WeftSampledThread *thread, int tid);
void _weft_signal_sampler_expect (WeftSignalSampler *self, int pid, int tid);
gboolean _weft_signal_sampler_replaces (WeftSignalSampler *self, const WeftKernelOrigin *origin,
                                        guint64 period);
void _weft_signal_sampler_release (WeftSignalSampler *self, int tid);
GArray *_weft_signal_sampler_steal_samples (WeftSignalSampler *self);

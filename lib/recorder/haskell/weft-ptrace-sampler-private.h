/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-haskell-unwinder-private.h"
#include "weft-plan-private.h"

/* Gets Haskell stacks without any privilege, by stopping a thread for each sample. A thread is
 * traced only once its name or a sample has shown that it runs Haskell, so that shells, the
 * runtime's timer and other programs are left alone. From then on its stops take the place of its
 * samples in user space. */
typedef struct _WeftPtraceSampler WeftPtraceSampler;

typedef struct
{
  int pid;
  int tid;
  guint32 cpu;
  guint64 time;
  guint64 period;
  GArray *chain; /* leaf first */
} WeftPtraceSample;

WeftPtraceSampler *_weft_ptrace_sampler_new (WeftPlan *plan, const struct perf_event_attr *event,
                                             WeftHaskellUnwinder *unwinder);
void _weft_ptrace_sampler_free (WeftPtraceSampler *self);
void _weft_ptrace_sampler_trace (WeftPtraceSampler *self, const WeftSampledThread *thread, int tid);
void _weft_ptrace_sampler_expect (WeftPtraceSampler *self, int pid, int tid);
gboolean _weft_ptrace_sampler_replaces (WeftPtraceSampler *self, int tid, guint32 cpu,
                                        guint64 time);
void _weft_ptrace_sampler_release (WeftPtraceSampler *self, int tid);
GArray *_weft_ptrace_sampler_steal_samples (WeftPtraceSampler *self);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-counters-private.h"
#include "weft-haskell-unwinder-private.h"

/* Has the kernel copy the Haskell stack at each sample, so that the program is never stopped. The
 * copy travels in the sample's own ring, just before the sample. */
typedef struct _WeftBpfSampler WeftBpfSampler;

/* What came with one sample. */
typedef struct _WeftBpfCopy WeftBpfCopy;

WeftBpfSampler *_weft_bpf_sampler_new (guint max_frames, guint c_stack_size);
void _weft_bpf_sampler_free (WeftBpfSampler *self);
gboolean _weft_bpf_sampler_attach (WeftBpfSampler *self, const WeftCounters *counters,
                                   GError **error);
gboolean _weft_bpf_sampler_take (WeftBpfSampler *self, const struct perf_event_header *sample);
WeftBpfCopy *_weft_bpf_sampler_steal_copy (WeftBpfSampler *self, guint cpu, int tid);
void _weft_bpf_sampler_describe_thread (WeftBpfSampler *self, const WeftBpfCopy *copy,
                                        const WeftSampledThread *thread);
void _weft_bpf_copy_lend (const WeftBpfCopy *self, WeftTargetMemory *memory);
void _weft_bpf_copy_free (WeftBpfCopy *self);

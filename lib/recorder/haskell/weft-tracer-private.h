/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <linux/perf_event.h>

#include "weft-unwind-private.h"

/* Stops one thread of another program whenever a perf event overflows in its user code. */
typedef struct _WeftTracer WeftTracer;

/* The functions are called on the tracer's own thread. */
typedef struct
{
  /* The thread stands still meanwhile. @state has no stack. */
  void (*take_sample) (gpointer data, const WeftThreadState *state, guint64 period);
  void (*fail) (gpointer data, int code);
} WeftTracerFuncs;

WeftTracer *_weft_tracer_start (int tid, const struct perf_event_attr *event, int signal,
                                const WeftTracerFuncs *funcs, gpointer data);
void _weft_tracer_free (WeftTracer *self);

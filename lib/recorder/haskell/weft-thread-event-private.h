/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <linux/perf_event.h>

#include "weft-unwind-private.h"

/* The registers of x86-64 as a mask of perf's, without the flags and the segment registers. */
#define WEFT_SAMPLED_REGISTERS 0xff01ff

int _weft_thread_event_open (const struct perf_event_attr *event, int tid, int signal,
                             gboolean ends_at_exec);
guint64 _weft_thread_event_get_fixed_period (const struct perf_event_attr *event);

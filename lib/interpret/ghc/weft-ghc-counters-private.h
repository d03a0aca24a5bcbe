/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-program-private.h"

/* The heap's and the spark pools' figures. */
typedef struct _WeftGhcCounters WeftGhcCounters;

WeftGhcCounters *_weft_ghc_counters_new (WeftGhcProgram *program);
void _weft_ghc_counters_free (WeftGhcCounters *self);
void _weft_ghc_counters_follow (WeftGhcCounters *self, const WeftEventlogStorage *record);
void _weft_ghc_counters_add_run (WeftGhcCounters *self, guint64 begin, guint64 end);
void _weft_ghc_counters_add_spark_size (WeftGhcCounters *self, guint64 time, guint64 size);
void _weft_ghc_counters_add_spark_time (WeftGhcCounters *self, guint cap, guint64 time,
                                        guint64 duration);

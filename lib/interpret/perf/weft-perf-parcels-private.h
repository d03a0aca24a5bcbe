/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-batch-private.h"
#include "weft-perf-naming-private.h"
#include "weft-timeline-private.h"

/* Has the timeline's workers walk the samples of one recording. A parcel is some samples of one
 * batch, with snapshots of the address spaces that they were taken in. */
typedef struct _WeftParcels WeftParcels;

WeftParcels *_weft_parcels_new (WeftTimeline *timeline, WeftProcesses *processes,
                                WeftNamingHealth *health);
void _weft_parcels_free (WeftParcels *self);
WeftPendingStacks *_weft_parcels_add (WeftParcels *self, const WeftBatch *batch, const WeftRaw *raw,
                                      const WeftPerfProcess *process, guint root, guint *index);
void _weft_parcels_expect_change (WeftParcels *self, const WeftPerfCommon *record);
void _weft_parcels_end_batch (WeftParcels *self);
void _weft_parcels_finish (WeftParcels *self);

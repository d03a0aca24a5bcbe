/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-counter.h"

G_BEGIN_DECLS

#define WEFT_TYPE_HEAP_BAND (weft_heap_band_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftHeapBand, weft_heap_band, WEFT, HEAP_BAND, GObject)

WEFT_AVAILABLE_IN_1_1
const char *weft_heap_band_get_name (WeftHeapBand *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_heap_band_get_source (WeftHeapBand *self);
WEFT_AVAILABLE_IN_1_1
WeftCounter *weft_heap_band_get_counter (WeftHeapBand *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_heap_band_get_peak (WeftHeapBand *self);
WEFT_AVAILABLE_IN_1_1
double weft_heap_band_get_growth (WeftHeapBand *self);
WEFT_AVAILABLE_IN_1_1
guint weft_heap_band_get_n_censuses (WeftHeapBand *self);
WEFT_AVAILABLE_IN_1_1
guint64 weft_heap_band_get_census (WeftHeapBand *self, guint index, guint64 *time);

G_END_DECLS

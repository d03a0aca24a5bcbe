/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-batch-private.h"

#define WEFT_SORTER_BUDGET (32 << 20)

/* Puts records in time order, with ties in sequence order, in bounded memory. */
typedef struct _WeftSorter WeftSorter;

WeftSorter *_weft_sorter_new (gsize budget);
void _weft_sorter_free (WeftSorter *self);
void _weft_sorter_add (WeftSorter *self, WeftBatch *batch);
gboolean _weft_sorter_is_full (WeftSorter *self);
gboolean _weft_sorter_spill (WeftSorter *self, GCancellable *cancellable, GError **error);
WeftBatch *_weft_sorter_take (WeftSorter *self, guint64 limit, GError **error);
double _weft_sorter_get_fraction (WeftSorter *self);

gboolean _weft_sorter_is_empty (WeftSorter *self);

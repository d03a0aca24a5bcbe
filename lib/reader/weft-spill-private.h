/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-batch-private.h"

/* Sorted runs of records in a temporary file. A run is a series of blocks, each of which is read
 * back as one batch. */
typedef struct _WeftSpill WeftSpill;

WeftSpill *_weft_spill_new (GError **error);
WeftSpill *_weft_spill_ref (WeftSpill *self);
void _weft_spill_unref (WeftSpill *self);
guint64 _weft_spill_get_size (WeftSpill *self);
gboolean _weft_spill_end_block (WeftSpill *self, GError **error);
gboolean _weft_spill_add (WeftSpill *self, const WeftRaw *raw, GError **error);
WeftBatch *_weft_spill_read_block (WeftSpill *self, guint64 *offset, GError **error);

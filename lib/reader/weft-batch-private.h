/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-raw-private.h"
#include "weft-window-private.h"

/* Just under the size from which malloc maps fresh pages for every array. */
#define WEFT_BATCH_RECORDS 4000

/* Records that travel together, and what keeps their bytes alive. */
typedef struct
{
  WeftRaw *records;
  guint n_records;
  GPtrArray *chunks;
  GObject *header; /* new enough for every record here */
  guint64 start_time;
  double progress;
} WeftBatch;

WeftBatch *_weft_batch_new (guint capacity);
void _weft_batch_free (WeftBatch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftBatch, _weft_batch_free)

/* Another thread has read the bytes, so they are not in this one's cache. */
static inline void
_weft_raw_prefetch (const WeftRaw *raw)
{
  for (guint at = 0; at < MIN (raw->size, 384); at += 64)
    __builtin_prefetch (raw->data + at, 0, 0);
}

static inline void
_weft_batch_prefetch (const WeftBatch *self, const WeftRaw *present)
{
  if (self->records + self->n_records - present > 6)
    _weft_raw_prefetch (present + 6);
}

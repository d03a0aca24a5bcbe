/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-batch-private.h"

WeftBatch *
_weft_batch_new (guint capacity)
{
  WeftBatch *self = g_new0 (WeftBatch, 1);

  self->records = g_new (WeftRaw, capacity);
  self->chunks = g_ptr_array_new_with_free_func ((GDestroyNotify) _weft_chunk_unref);
  return self;
}

void
_weft_batch_free (WeftBatch *self)
{
  g_free (self->records);
  g_ptr_array_unref (self->chunks);
  g_clear_object (&self->header);
  g_free (self);
}

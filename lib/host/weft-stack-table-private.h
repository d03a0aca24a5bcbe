/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

#define WEFT_STACK_TABLE_MAX_DEPTH 0x7fff

/* Numbers the distinct rows of frame ids, from 0. A large recording has a million of them, so
 * they lie end to end, in 16 bits for each frame where that is enough. */
typedef struct
{
  GPtrArray *pages;
  gsize page_used;
  GArray *places; /* by number */
  guint64 *slots; /* a hash above a place; 0 if free */
  gsize n_slots;
} WeftStackTable;

void _weft_stack_table_init (WeftStackTable *self);
void _weft_stack_table_clear (WeftStackTable *self);
guint32 _weft_stack_hash (const guint *frames, guint n_frames);
void _weft_stack_table_prefetch_slot (const WeftStackTable *self, guint32 hash);
void _weft_stack_table_prefetch_row (const WeftStackTable *self, guint32 hash);
void _weft_stack_table_prefetch_number (const WeftStackTable *self, guint number);
guint _weft_stack_table_intern_hashed (WeftStackTable *self, const guint *frames, guint n_frames,
                                       guint32 hash);
void _weft_stack_table_get (const WeftStackTable *self, guint number, GArray *frames);

static inline guint
_weft_stack_table_intern (WeftStackTable *self, const guint *frames, guint n_frames)
{
  return _weft_stack_table_intern_hashed (self, frames, n_frames,
                                          _weft_stack_hash (frames, n_frames));
}

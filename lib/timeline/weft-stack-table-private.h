/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* Numbers the distinct rows of frame ids, from 0. A large recording has a million of them, so
 * they lie end to end, in 16 bits for each frame where that is enough. */
typedef struct
{
  GPtrArray *pages;
  gsize page_used;
  GPtrArray *rows;
  guint64 *slots; /* a hash above a number plus one */
  gsize n_slots;
} WeftStackTable;

void _weft_stack_table_init (WeftStackTable *self);
void _weft_stack_table_clear (WeftStackTable *self);
guint _weft_stack_table_intern (WeftStackTable *self, const guint *frames, guint n_frames);
void _weft_stack_table_get (const WeftStackTable *self, guint id, GArray *frames);

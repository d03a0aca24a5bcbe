/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-frame.h"

/* Numbers the distinct frames, from 0. Any thread may call its functions, but only a table's sole
 * user may look into it. */
typedef struct
{
  GMutex lock;
  GPtrArray *frames;
  GHashTable *ids;
} WeftFrameTable;

void _weft_frame_table_init (WeftFrameTable *self);
void _weft_frame_table_clear (WeftFrameTable *self);
guint _weft_frame_table_take (WeftFrameTable *self, WeftFrame *frame);
guint _weft_frame_table_add_label (WeftFrameTable *self, const char *label);
WeftFrame *_weft_frame_table_get (WeftFrameTable *self, guint number);

guint _weft_frame_hash_function (gconstpointer frame);
gboolean _weft_frame_equal_function (gconstpointer first, gconstpointer second);

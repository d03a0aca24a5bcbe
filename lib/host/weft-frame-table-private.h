/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-frame.h"

/* Numbers the distinct frames, from 0. */
typedef struct
{
  GPtrArray *frames;
  GHashTable *ids;
} WeftFrameTable;

void _weft_frame_table_init (WeftFrameTable *self);
void _weft_frame_table_clear (WeftFrameTable *self);
guint _weft_frame_table_take (WeftFrameTable *self, WeftFrame *frame);
guint _weft_frame_table_add_label (WeftFrameTable *self, const char *label);

guint _weft_frame_hash_function (gconstpointer frame);
gboolean _weft_frame_equal_function (gconstpointer first, gconstpointer second);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-slice-private.h"

/* What is known of a sampled process's memory: pieces that were copied with the sample, and for a
 * process that can be read now, whatever else is asked for. */
typedef struct
{
  int pid; /* 0 if there are only the pieces */
  GArray *pieces;
  guint recent;
  GPtrArray *buffers;
} WeftTargetMemory;

void _weft_target_memory_init (WeftTargetMemory *self, int pid);
void _weft_target_memory_clear (WeftTargetMemory *self);
void _weft_target_memory_add (WeftTargetMemory *self, guint64 address, const guint8 *data,
                              gsize length);
WeftSlice _weft_target_memory_peek (WeftTargetMemory *self, guint64 address, gsize wanted);
WeftSlice _weft_target_memory_gather (WeftTargetMemory *self, guint64 address, gsize most);
gboolean _weft_target_memory_read (WeftTargetMemory *self, guint64 address, guint64 *word);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftTargetMemory, _weft_target_memory_clear)

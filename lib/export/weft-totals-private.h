/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-stack-table-private.h"

/* The samples of one row in one group. */
typedef struct
{
  guint64 period;
  guint32 count;
  guint group; /* plus one; 0 while it is empty */
} WeftTotal;

/* Adds samples up by stack and by a group of the caller's. The caller gives each of the sink's
 * stacks a row of its own numbers, and stacks with the same row are one. */
typedef struct
{
  WeftStackTable rows;
  GArray *stacks;
  GArray *firsts; /* by row: the total of its first group */
  GPtrArray *others;
  GHashTable *lookup; /* the others */
  GArray *scratch;
} WeftTotals;

/* @frames is a row, leaf first. Returning FALSE ends the walk. */
typedef gboolean (*WeftTotalFunc) (gpointer data, const guint *frames, guint n_frames, guint group,
                                   guint64 count, guint64 period, GError **error);

void _weft_totals_init (WeftTotals *self);
void _weft_totals_clear (WeftTotals *self);
void _weft_totals_set_row (WeftTotals *self, guint stack, const guint *row, guint length);
void _weft_totals_translate (WeftTotals *self, guint stack, const guint *frames, guint n_frames,
                             const GArray *numbers);
void _weft_totals_add (WeftTotals *self, guint id, guint group, guint64 period);
gboolean _weft_totals_foreach (WeftTotals *self, WeftTotalFunc func, gpointer data, GError **error);

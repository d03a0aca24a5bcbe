/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

typedef struct
{
  guint row;
  guint group;
  guint64 count;
  guint64 period;
} WeftSum;

/* Adds samples up by two numbers: a row, such as a stack, and a group, such as a thread. Most rows
 * occur in one group only, so each row's first group needs no hashing. */
typedef struct
{
  GArray *firsts; /* by row */
  GArray *others; /* of WeftSum */
  guint *slots;   /* positions among the others, plus one */
  gsize n_slots;
} WeftSums;

void _weft_sums_init (WeftSums *self);
void _weft_sums_clear (WeftSums *self);
void _weft_sums_add (WeftSums *self, guint row, guint group, guint64 count, guint64 period);
gboolean _weft_sums_next (const WeftSums *self, gsize *position, WeftSum *sum);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftSums, _weft_sums_clear)

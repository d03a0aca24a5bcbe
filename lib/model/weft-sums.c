/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-sums-private.h"

typedef struct
{
  guint64 period;
  guint32 count; /* 0 while the row has no samples */
  guint group;
} First;

void
_weft_sums_init (WeftSums *self)
{
  *self = (WeftSums){ .firsts = _weft_array_new (sizeof (First), NULL),
                      .others = _weft_array_new (sizeof (WeftSum), NULL) };
}

void
_weft_sums_clear (WeftSums *self)
{
  g_clear_pointer (&self->firsts, g_array_unref);
  g_clear_pointer (&self->others, g_array_unref);
  g_clear_pointer (&self->slots, g_free);
}

static guint *
find_slot (WeftSums *self, guint row, guint group)
{
  gsize at = ((guint64) group << 32 | row) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 32;

  for (;; at++)
    {
      guint *slot = &self->slots[at & (self->n_slots - 1)];

      if (*slot == 0 || (g_array_index (self->others, WeftSum, *slot - 1).row == row &&
                         g_array_index (self->others, WeftSum, *slot - 1).group == group))
        return slot;
    }
}

static void
grow (WeftSums *self)
{
  self->n_slots = MAX (2 * self->n_slots, 256);
  g_free (self->slots);
  self->slots = g_new0 (guint, self->n_slots);
  for (guint i = 0; i < self->others->len; i++)
    {
      const WeftSum *sum = &g_array_index (self->others, WeftSum, i);

      *find_slot (self, sum->row, sum->group) = i + 1;
    }
}

static void
add_other (WeftSums *self, guint row, guint group, guint64 count, guint64 period)
{
  guint *slot;
  WeftSum *sum;

  if (self->others->len >= self->n_slots / 2)
    grow (self);
  slot = find_slot (self, row, group);
  if (*slot == 0)
    *slot = g_array_append_vals (self->others, &(WeftSum){ row, group }, 1)->len;
  sum = &g_array_index (self->others, WeftSum, *slot - 1);
  sum->count += count;
  sum->period += period;
}

void
_weft_sums_add (WeftSums *self, guint row, guint group, guint64 count, guint64 period)
{
  First *first;

  if (G_UNLIKELY (row >= self->firsts->len))
    g_array_set_size (self->firsts, row + 1024);
  first = &g_array_index (self->firsts, First, row);
  if (G_LIKELY ((first->count == 0 || first->group == group) &&
                count <= G_MAXUINT32 - first->count))
    *first = (First){ first->period + period, first->count + count, group };
  else
    add_other (self, row, group, count, period);
}

/* Steps through the sums. @position starts at 0. */
gboolean
_weft_sums_next (const WeftSums *self, gsize *position, WeftSum *sum)
{
  while (*position < self->firsts->len)
    {
      guint row = (*position)++;
      const First *first = &g_array_index (self->firsts, First, row);

      *sum = (WeftSum){
        .row = row, .group = first->group, .count = first->count, .period = first->period
      };
      if (first->count > 0)
        return TRUE;
    }
  if (*position - self->firsts->len >= self->others->len)
    return FALSE;
  *sum = g_array_index (self->others, WeftSum, (*position)++ - self->firsts->len);
  return TRUE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-exporters-private.h"
#include "weft-totals-private.h"

/* What has not been added to the stack's row yet. Most stacks belong to one group, so most samples
 * touch nothing else. */
typedef struct
{
  WeftTotal pending;
  guint row;
} Stack;

typedef struct
{
  guint row;
  guint group;
  guint64 count;
  guint64 period;
} Other;

static guint
other_hash (gconstpointer key)
{
  return ((const Other *) key)->row * 0x9e3779b1 + ((const Other *) key)->group;
}

static gboolean
other_equal (gconstpointer a, gconstpointer b)
{
  return ((const Other *) a)->row == ((const Other *) b)->row &&
         ((const Other *) a)->group == ((const Other *) b)->group;
}

void
_weft_totals_init (WeftTotals *self)
{
  _weft_stack_table_init (&self->rows);
  self->stacks = g_array_new (FALSE, TRUE, sizeof (Stack));
  self->firsts = g_array_new (FALSE, TRUE, sizeof (WeftTotal));
  self->others = g_ptr_array_new_with_free_func (g_free);
  self->lookup = g_hash_table_new (other_hash, other_equal);
  self->scratch = g_array_new (FALSE, FALSE, sizeof (guint));
}

void
_weft_totals_clear (WeftTotals *self)
{
  _weft_stack_table_clear (&self->rows);
  g_array_unref (self->stacks);
  g_array_unref (self->firsts);
  g_hash_table_unref (self->lookup);
  g_ptr_array_unref (self->others);
  g_array_unref (self->scratch);
}

void
_weft_totals_set_row (WeftTotals *self, guint stack, const guint *row, guint length)
{
  ((Stack *) _weft_array_reach (self->stacks, stack))->row =
      _weft_stack_table_intern (&self->rows, row, length);
}

/* Gives the stack the row that has @numbers[frame] for each of its frames. */
void
_weft_totals_translate (WeftTotals *self, guint stack, const guint *frames, guint n_frames,
                        const GArray *numbers)
{
  guint *row = (guint *) (gpointer) g_array_set_size (self->scratch, n_frames)->data;

  for (guint i = 0; i < n_frames; i++)
    row[i] = g_array_index (numbers, guint, frames[i]);
  _weft_totals_set_row (self, stack, row, n_frames);
}

static void
settle (WeftTotals *self, Stack *stack)
{
  WeftTotal *first = _weft_array_reach (self->firsts, stack->row);
  WeftTotal total = stack->pending;
  Other key = { stack->row, total.group - 1 };
  Other *other;

  stack->pending = (WeftTotal){ 0 };
  if (total.group == 0)
    return;
  if ((first->group == 0 || first->group == total.group) &&
      first->count <= G_MAXUINT32 - total.count)
    {
      *first = (WeftTotal){ first->period + total.period, first->count + total.count, total.group };
      return;
    }
  other = g_hash_table_lookup (self->lookup, &key);
  if (other == NULL)
    {
      other = g_memdup2 (&key, sizeof key);
      g_ptr_array_add (self->others, other);
      g_hash_table_add (self->lookup, other);
    }
  other->count += total.count;
  other->period += total.period;
}

void
_weft_totals_add (WeftTotals *self, guint id, guint group, guint64 period)
{
  Stack *stack = &g_array_index (self->stacks, Stack, id);

  if (G_UNLIKELY ((stack->pending.group != group + 1 && stack->pending.group != 0) ||
                  stack->pending.count == G_MAXUINT32))
    settle (self, stack);
  stack->pending.group = group + 1;
  stack->pending.count++;
  stack->pending.period += period;
}

static gboolean
visit (WeftTotals *self, const Other *total, WeftTotalFunc func, gpointer data, GError **error)
{
  _weft_stack_table_get (&self->rows, total->row, self->scratch);
  return func (data, (const guint *) (gpointer) self->scratch->data, self->scratch->len,
               total->group, total->count, total->period, error);
}

gboolean
_weft_totals_foreach (WeftTotals *self, WeftTotalFunc func, gpointer data, GError **error)
{
  for (guint i = 0; i < self->stacks->len; i++)
    settle (self, &g_array_index (self->stacks, Stack, i));
  for (guint row = 0; row < self->firsts->len; row++)
    {
      const WeftTotal *first = &g_array_index (self->firsts, WeftTotal, row);

      if (first->group != 0 &&
          !visit (self, &(Other){ row, first->group - 1, first->count, first->period }, func, data,
                  error))
        return FALSE;
    }
  for (guint i = 0; i < self->others->len; i++)
    if (!visit (self, self->others->pdata[i], func, data, error))
      return FALSE;
  return TRUE;
}

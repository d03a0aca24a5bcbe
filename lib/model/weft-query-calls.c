/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-cost-private.h"

/* The callers and the callees of one function. */

static GListModel *
list_neighbours (WeftSelection *self, WeftFunction *function, gboolean wants_callers)
{
  const WeftProfile *profile = self->profile;
  g_autofree WeftAmounts *amounts = g_new0 (WeftAmounts, profile->functions->len);
  g_autofree gsize *last_stacks = g_new0 (gsize, profile->functions->len);

  for (WeftStackIter iter = _weft_selection_iterate (self); _weft_stack_iter_next (&iter);)
    for (guint i = 0; i + 1 < _weft_row_length (iter.frames); i++)
      {
        guint callee = profile->frame_functions[_weft_row_get (iter.frames, i)];
        guint caller = profile->frame_functions[_weft_row_get (iter.frames, i + 1)];
        guint other = wants_callers ? caller : callee;

        /* Recursion repeats a call, which must count once. */
        if ((wants_callers ? callee : caller) != function->item.id ||
            last_stacks[other] == iter.position)
          continue;
        last_stacks[other] = iter.position;
        _weft_amounts_add (&amounts[other], i == 0, iter.count, iter.period);
      }
  return _weft_costs_take_by_total (_weft_costs_new (self, profile->functions, amounts));
}

/**
 * weft_selection_list_callers:
 * @self: the selection
 * @function: one of the profile's functions
 *
 * Lists what called a function, the greatest first. A row's total is what the function cost when it
 * was called from there, and its self cost the part of that which the function spent itself.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_callers (WeftSelection *self, WeftFunction *function)
{
  g_return_val_if_fail (_weft_selection_owns (self, FUNCTION, function), NULL);

  return list_neighbours (self, function, TRUE);
}

/**
 * weft_selection_list_callees:
 * @self: the selection
 * @function: one of the profile's functions
 *
 * Lists what a function called, the greatest first. A row has what the callee cost when it was
 * called from there.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_callees (WeftSelection *self, WeftFunction *function)
{
  g_return_val_if_fail (_weft_selection_owns (self, FUNCTION, function), NULL);

  return list_neighbours (self, function, FALSE);
}

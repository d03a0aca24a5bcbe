/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-cost-private.h"

/* Whose the samples are: which process's, which thread's, and which activity's of a runtime. */

static GListModel *
list_owners (WeftSelection *self, const GPtrArray *owners)
{
  g_autofree WeftAmounts *amounts = g_new0 (WeftAmounts, owners->len);

  for (WeftStackIter iter = _weft_selection_iterate (self); _weft_stack_iter_next (&iter);)
    {
      guint id =
          owners == self->profile->tracks ? iter.track->item.id : iter.track->process->item.id;

      _weft_amounts_add (&amounts[id], TRUE, iter.count, iter.period);
    }
  return _weft_costs_take_by_total (_weft_costs_new (self, owners, amounts));
}

/* By the leaf's function and the activity's. */
static void
add_up_activities (WeftSelection *self, WeftSums *sums)
{
  const WeftProfile *profile = self->profile;

  for (WeftStackIter iter = _weft_selection_iterate (self); _weft_stack_iter_next (&iter);)
    {
      guint root = _weft_row_get (iter.frames, _weft_row_length (iter.frames) - 1);

      if (weft_frame_get_kind (profile->frames->pdata[root]) == WEFT_FRAME_KIND_ACTIVITY)
        _weft_sums_add (sums, profile->frame_functions[_weft_row_get (iter.frames, 0)],
                        profile->frame_functions[root], iter.count, iter.period);
    }
}

/**
 * weft_selection_list_process_costs:
 * @self: the selection
 *
 * Lists the processes that have selected samples, the greatest first.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_process_costs (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  return list_owners (self, self->profile->processes);
}

/**
 * weft_selection_list_track_costs:
 * @self: the selection
 *
 * Lists the tracks that have selected samples, the greatest first.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_track_costs (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  return list_owners (self, self->profile->tracks);
}

/**
 * weft_selection_list_activities:
 * @self: the selection
 *
 * Lists for whom a runtime worked, such as each Haskell thread and the collector, the greatest
 * first. The children of each row are the functions in which its samples were taken.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_activities (WeftSelection *self)
{
  g_autofree WeftAmounts *amounts = NULL;
  g_autofree GPtrArray **leaves = NULL;
  g_auto (WeftSums) sums = { 0 };
  const GPtrArray *functions;
  GPtrArray *costs;
  WeftSum sum;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  functions = self->profile->functions;
  amounts = g_new0 (WeftAmounts, functions->len);
  leaves = g_new0 (GPtrArray *, functions->len);
  _weft_sums_init (&sums);
  add_up_activities (self, &sums);
  for (gsize at = 0; _weft_sums_next (&sums, &at, &sum);)
    {
      WeftAmounts leaf = { 0 };

      _weft_amounts_add (&leaf, TRUE, sum.count, sum.period);
      _weft_amounts_add (&amounts[sum.group], TRUE, sum.count, sum.period);
      if (leaves[sum.group] == NULL)
        leaves[sum.group] = g_ptr_array_new_with_free_func (g_object_unref);
      g_ptr_array_add (leaves[sum.group], _weft_cost_new (self, functions->pdata[sum.row], &leaf));
    }
  costs = _weft_costs_new (self, functions, amounts);
  for (guint i = 0; i < costs->len; i++)
    {
      WeftCost *cost = costs->pdata[i];

      cost->children = _weft_costs_take_by_self (leaves[cost->item->id]);
    }
  return _weft_costs_take_by_total (costs);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-diff-private.h"

/* The changes that samples show: in the total, in each function, and in the call tree. */

/* Folded stacks have one number for both weight and count. No recording has this many samples, so
 * such numbers are sums of periods. */
#define MAX_SAMPLES 50000000
#define MIN_PERIOD 10000
#define MAX_PERIOD 20000000
#define USUAL_PERIOD 1000000

/* A function tells how the machine ran if it has this many samples on each side. */
#define MIN_WITNESS_SAMPLES 30
#define MIN_SHARE_THAT_FOLLOWS 0.8

/* A fixed period divides every weight. */
static double
guess_period (WeftSelection *selection)
{
  guint64 divisor = 0;

  for (WeftStackIter iter = _weft_selection_iterate (selection); _weft_stack_iter_next (&iter);)
    for (guint64 other = iter.period; other != 0;)
      {
        guint64 rest = divisor % other;

        divisor = other;
        other = rest;
      }
  return divisor >= MIN_PERIOD && divisor <= MAX_PERIOD ? (double) divisor : USUAL_PERIOD;
}

/* One wait of a second is no noisier than a thousand of a millisecond. What noise of sampling such
 * an event has comes from the time on a processor that it includes. */
static double
find_grain_of_waits (const WeftSelection *selection)
{
  g_autoptr (WeftSelection) running = weft_profile_select (selection->profile);

  if (selection->event->kind != WEFT_EVENT_KIND_WALL ||
      running->event->kind != WEFT_EVENT_KIND_CPU_TIME)
    return WEFT_TIME_GRAIN;
  return MAX (WEFT_TIME_GRAIN, (double) weft_selection_get_total (running) /
                                   (double) MAX (weft_selection_get_n_samples (running), 1));
}

/* Takes @selection. */
void
_weft_run_init (WeftRun *self, WeftSelection *selection, gboolean is_single)
{
  WeftEventKind kind = selection->event != NULL ? selection->event->kind : WEFT_EVENT_KIND_OTHER;
  guint64 count = weft_selection_get_n_samples (selection);

  self->selection = selection;
  self->scale = 1;
  self->total = (double) weft_selection_get_total (selection);
  self->has_count = count < MAX_SAMPLES || self->total > (double) count * MIN_PERIOD;
  self->grain = self->has_count ? self->total / (double) MAX (count, 1) : guess_period (selection);
  self->has_waits = kind == WEFT_EVENT_KIND_OFF_CPU || kind == WEFT_EVENT_KIND_WALL;
  if (self->has_waits)
    {
      self->grain = find_grain_of_waits (selection);
      self->doubt = is_single ? WEFT_DOUBT : 0;
    }
}

/* The reading of @count samples that weigh @period together. */
WeftReading
_weft_run_read (const WeftRun *self, guint64 period, guint64 count)
{
  double own_grain =
      self->has_count && !self->has_waits && count > 0 ? (double) period / (double) count : 0;

  return (WeftReading){ .value = self->scale * (double) period,
                        .grain = self->scale * MAX (own_grain, self->grain),
                        .error = self->scale * self->doubt * (double) period };
}

gboolean
_weft_diff_has_samples (const WeftDiff *self)
{
  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].total == 0)
      return FALSE;
  return TRUE;
}

/* Weights that were only guessed to be periods take their unit from the other side. */
static const WeftEvent *
get_event (const WeftDiff *self)
{
  const WeftRun *last = &self->runs[self->n_runs - 1];

  return (last->has_count || (self->flags & WEFT_DIFF_FLAGS_SHARES_ONLY) ? last : self->runs)
      ->selection->event;
}

WeftChange *
_weft_diff_new_sample_change (const WeftDiff *self, const char *name, const WeftReading *readings)
{
  WeftChange *change = _weft_change_new (self, name, get_event (self)->unit, readings);

  change->is_excused = (self->flags & WEFT_DIFF_FLAGS_MOVED_ALIKE) != 0;
  return change;
}

static WeftChange *
compare_totals (const WeftDiff *self)
{
  g_autofree WeftReading *readings = g_new (WeftReading, self->n_runs);

  for (guint i = 0; i < self->n_runs; i++)
    readings[i] = _weft_run_read (&self->runs[i], (guint64) self->runs[i].total, 0);
  return _weft_change_new (self, get_event (self)->item.name, get_event (self)->unit, readings);
}

static GPtrArray *
compare_functions (const WeftDiff *self, gboolean by_self)
{
  g_autofree WeftReading *readings = g_new (WeftReading, self->n_runs);
  GPtrArray *changes = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint id = 0; id < self->matches->len; id++)
    {
      const WeftMatch *match = &g_array_index (self->matches, WeftMatch, id);
      gboolean occurs = FALSE;
      WeftChange *change;

      for (guint i = 0; i < self->n_runs; i++)
        {
          const WeftAmounts *amounts = &self->runs[i].amounts[id];

          readings[i] =
              by_self ? _weft_run_read (&self->runs[i], amounts->self, amounts->self_samples)
                      : _weft_run_read (&self->runs[i], amounts->total, amounts->total_samples);
          occurs |= readings[i].value > 0;
        }
      if (!occurs || (match->is_heading && !by_self))
        continue;
      change = _weft_diff_new_sample_change (self, match->name, readings);
      _weft_change_set_match (change, match);
      g_ptr_array_add (changes, change);
    }
  _weft_changes_share_risk (changes);
  return changes;
}

GPtrArray *
_weft_diff_compare_samples (const WeftDiff *self, WeftDiffFigure figure)
{
  GPtrArray *changes;

  if (_weft_diff_has_samples (self) && figure != WEFT_DIFF_FIGURE_TOTAL)
    return compare_functions (self, figure == WEFT_DIFF_FIGURE_FUNCTION_SELF);
  changes = g_ptr_array_new_with_free_func (g_object_unref);
  if (_weft_diff_has_samples (self))
    g_ptr_array_add (changes, compare_totals (self));
  return changes;
}

/* Gives every run the total of the last, or else its own again. */
static void
scale_runs (WeftDiff *self, gboolean to_shares)
{
  for (guint i = 0; i < self->n_runs; i++)
    self->runs[i].scale = to_shares ? self->runs[self->n_runs - 1].total / self->runs[i].total : 1;
}

static gboolean
has_finding (const GPtrArray *changes)
{
  for (guint i = 0; i < changes->len; i++)
    if (weft_change_is_significant (changes->pdata[i]))
      return TRUE;
  return FALSE;
}

/* Whether nearly all functions with enough samples went at least half as far as the total did. */
static gboolean
functions_follow (const WeftDiff *self, const GPtrArray *functions, WeftChange *total)
{
  double shift = log (weft_change_get_after (total) / weft_change_get_before (total));
  guint n_witnesses = 0;
  guint n_followers = 0;

  for (guint i = 0; i < functions->len; i++)
    {
      double before = weft_change_get_before (functions->pdata[i]);
      double after = weft_change_get_after (functions->pdata[i]);

      if (before * self->n_before < MIN_WITNESS_SAMPLES * self->runs[0].grain ||
          after * (self->n_runs - self->n_before) <
              MIN_WITNESS_SAMPLES * self->runs[self->n_runs - 1].grain)
        continue;
      n_witnesses++;
      n_followers += log (after / before) * shift > shift * shift / 2;
    }
  return n_followers >= 2 && n_followers >= MIN_SHARE_THAT_FOLLOWS * n_witnesses;
}

/* Whether something has changed, and yet every function has kept its share. */
static gboolean
moved_alike (WeftDiff *self)
{
  g_autoptr (WeftChange) total = compare_totals (self);
  g_autoptr (GPtrArray) functions = compare_functions (self, TRUE);
  g_autoptr (GPtrArray) shares = NULL;

  if (!functions_follow (self, functions, total) ||
      !(weft_change_is_significant (total) || has_finding (functions)))
    return FALSE;
  scale_runs (self, TRUE);
  shares = compare_functions (self, TRUE);
  scale_runs (self, FALSE);
  return !has_finding (shares);
}

/* Call it once the functions are matched. */
void
_weft_diff_weigh_samples (WeftDiff *self)
{
  if (!_weft_diff_has_samples (self))
    return;
  for (WeftRun *run = self->runs; run < self->runs + self->n_runs; run++)
    run->amounts = _weft_selection_add_up (run->selection, run->matches, self->matches->len);
  if (self->flags & WEFT_DIFF_FLAGS_SHARES_ONLY)
    scale_runs (self, TRUE);
  else if (moved_alike (self))
    self->flags |= WEFT_DIFF_FLAGS_MOVED_ALIKE;
}

static GPtrArray **
new_nodes (const WeftDiff *self)
{
  GPtrArray **nodes = g_new (GPtrArray *, self->n_runs);

  for (guint i = 0; i < self->n_runs; i++)
    nodes[i] = g_ptr_array_new_with_free_func (g_object_unref);
  return nodes;
}

/* Takes @nodes. A node has the risk that a function of its size has. */
static WeftChange *
compare_nodes (WeftDiff *self, const char *name, GPtrArray **nodes)
{
  g_autofree WeftReading *readings = g_new (WeftReading, self->n_runs);
  WeftChange *change;
  double share = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      WeftAmounts sum = { 0 };

      for (guint k = 0; k < nodes[i]->len; k++)
        {
          const WeftCost *cost = nodes[i]->pdata[k];

          _weft_amounts_add (&sum, FALSE, cost->amounts.total_samples, cost->amounts.total);
        }
      readings[i] = _weft_run_read (&self->runs[i], sum.total, sum.total_samples);
      share += (double) sum.total / self->runs[i].total / self->n_runs;
    }
  change = _weft_diff_new_sample_change (self, name, readings);
  change->risk = WEFT_LIST_RISK * share;
  change->diff = g_object_ref (self);
  change->nodes = nodes;
  return change;
}

/* Sorts the children of @cost by their match. Those of a process take its place, since the two
 * builds may have different names. */
static void
group_children (WeftDiff *self, guint run, WeftCost *cost, guint depth, GHashTable *groups)
{
  g_autoptr (GListModel) children = weft_cost_list_children (cost);

  for (guint i = 0; children != NULL && i < g_list_model_get_n_items (children); i++)
    {
      g_autoptr (WeftCost) child = g_list_model_get_item (children, i);
      WeftMatch *match =
          &g_array_index (self->matches, WeftMatch, self->runs[run].matches[child->item->id]);
      GPtrArray **nodes = g_hash_table_lookup (groups, match);

      /* Folded stacks have a nameless process, and often the real one as their root. */
      if (match->is_process && depth < 2)
        {
          group_children (self, run, child, depth + 1, groups);
          continue;
        }
      if (nodes == NULL)
        g_hash_table_insert (groups, match, nodes = new_nodes (self));
      g_ptr_array_add (nodes[run], g_steal_pointer (&child));
    }
}

GListModel *
_weft_diff_list_children (WeftChange *node)
{
  g_autoptr (GHashTable) groups = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func (g_object_unref);
  GHashTableIter iter;
  WeftMatch *match;
  GPtrArray **nodes;

  for (guint run = 0; run < node->diff->n_runs; run++)
    for (guint i = 0; i < node->nodes[run]->len; i++)
      {
        WeftCost *cost = node->nodes[run]->pdata[i];

        group_children (node->diff, run, cost, cost->depth, groups);
      }
  g_hash_table_iter_init (&iter, groups);
  while (g_hash_table_iter_next (&iter, (gpointer *) &match, (gpointer *) &nodes))
    {
      WeftChange *change = compare_nodes (node->diff, match->name, nodes);

      _weft_change_set_match (change, match);
      g_ptr_array_add (changes, change);
    }
  return changes->len > 0 ? _weft_changes_take (g_steal_pointer (&changes)) : NULL;
}

/**
 * weft_diff_build_call_tree:
 * @self: the diff
 *
 * Lays the call trees of all runs over each other, without their processes. The values of a node
 * include its callees, which [method@Weft.Change.list_children] gives.
 *
 * Returns: (transfer full) (nullable): the root, or %NULL if a run has no samples
 *
 * Since: 1.1
 */
WeftChange *
weft_diff_build_call_tree (WeftDiff *self)
{
  GPtrArray **nodes;
  WeftChange *root;

  g_return_val_if_fail (WEFT_IS_DIFF (self) && self->n_runs > 0, NULL);

  if (!_weft_diff_has_samples (self))
    return NULL;
  nodes = new_nodes (self);
  for (guint i = 0; i < self->n_runs; i++)
    g_ptr_array_add (nodes[i], weft_selection_build_call_tree (self->runs[i].selection));
  root = compare_nodes (self, _ ("all"), nodes);
  root->risk = WEFT_SINGLE_RISK;
  root->is_excused = FALSE;
  return root;
}

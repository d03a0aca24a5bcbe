/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-diff-names-private.h"
#include "weft-diff-private.h"

/* The figures other than functions. Each asks the model about one run, and names its readings. */

/* The readings of one figure in all runs. */
typedef struct
{
  const WeftDiff *diff;
  GHashTable *rows; /* by name: a reading for each run */
  guint run;
  gboolean has_reading; /* in this run */
} Table;

typedef struct
{
  const char *unit; /* NULL for the event's */
  void (*read) (Table *table, WeftSelection *selection);
} Figure;

/* Readings of one name add up. */
static void
add (Table *self, const char *name, WeftReading reading)
{
  WeftReading *row = g_hash_table_lookup (self->rows, name);

  if (row == NULL)
    {
      row = g_new0 (WeftReading, self->diff->n_runs);
      g_hash_table_insert (self->rows, g_strdup (name), row);
    }
  row[self->run].value += reading.value;
  row[self->run].grain = MAX (row[self->run].grain, reading.grain);
  row[self->run].error += reading.error;
  self->has_reading = TRUE;
}

static void
read_activities (Table *table, WeftSelection *selection)
{
  g_autoptr (GListModel) costs = weft_selection_list_activities (selection);

  for (guint i = 0; i < g_list_model_get_n_items (costs); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);

      add (table, weft_cost_get_name (cost),
           _weft_run_read (&table->diff->runs[table->run], cost->amounts.total,
                           cost->amounts.total_samples));
    }
}

static const Figure figures[WEFT_DIFF_FIGURE_SPAN_P99 + 1] = {
  [WEFT_DIFF_FIGURE_ACTIVITY] = { NULL, read_activities },
};

GPtrArray *
_weft_diff_compare_figure (const WeftDiff *self, WeftDiffFigure which)
{
  const Figure *figure = &figures[which];
  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GPtrArray *changes = g_ptr_array_new_with_free_func (g_object_unref);
  GHashTableIter iter;
  const char *name;
  WeftReading *row;

  for (guint run = 0; run < self->n_runs; run++)
    {
      Table table = { self, rows, run };

      if (figure->read != NULL)
        figure->read (&table, self->runs[run].selection);
      if (!table.has_reading)
        return changes;
    }
  g_hash_table_iter_init (&iter, rows);
  while (g_hash_table_iter_next (&iter, (gpointer *) &name, (gpointer *) &row))
    g_ptr_array_add (changes, figure->unit != NULL
                                  ? _weft_change_new (self, name, figure->unit, row)
                                  : _weft_diff_new_sample_change (self, name, row));
  _weft_changes_share_risk (changes);
  return changes;
}

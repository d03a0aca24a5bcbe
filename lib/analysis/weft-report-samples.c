/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-report-private.h"

/* For each event: the hottest functions, processes, threads and activities. */

typedef void (*Describe) (WeftCost *cost, guint limit, GVariantDict *dict);

/* Adds the keys that say which thread or capability a track is. */
void
_weft_report_name_track (WeftTrack *track, GVariantDict *dict)
{
  g_variant_dict_insert (dict, "name", "s", track->item.name);
  g_variant_dict_insert (dict, "pid", "i", track->process->pid);
  if (track->kind == WEFT_TRACK_KIND_THREAD)
    g_variant_dict_insert (dict, "tid", "i", track->number);
}

static GVariant *
list_costs (GListModel *costs, guint limit, Describe describe)
{
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < MIN (g_list_model_get_n_items (costs), limit); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&dict, "name", "s", weft_cost_get_name (cost));
      g_variant_dict_insert (&dict, "samples", "t", weft_cost_get_self_samples (cost));
      if (weft_cost_get_library (cost) != NULL)
        g_variant_dict_insert (&dict, "library", "s", weft_cost_get_library (cost));
      describe (cost, limit, &dict);
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  return g_variant_builder_end (&list);
}

static void
describe_self (WeftCost *cost, guint limit, GVariantDict *dict)
{
  g_variant_dict_insert (dict, "self", "t", weft_cost_get_self (cost));
}

static void
describe_total (WeftCost *cost, guint limit, GVariantDict *dict)
{
  g_variant_dict_insert (dict, "total", "t", weft_cost_get_total (cost));
}

static void
describe_function (WeftCost *cost, guint limit, GVariantDict *dict)
{
  describe_self (cost, limit, dict);
  describe_total (cost, limit, dict);
}

static void
describe_activity (WeftCost *cost, guint limit, GVariantDict *dict)
{
  g_autoptr (GListModel) leaves = weft_cost_list_children (cost);

  describe_total (cost, limit, dict);
  g_variant_dict_insert_value (dict, "functions", list_costs (leaves, limit, describe_self));
}

static void
describe_process (WeftCost *cost, guint limit, GVariantDict *dict)
{
  describe_total (cost, limit, dict);
  g_variant_dict_insert (dict, "pid", "i", WEFT_PROCESS (weft_cost_get_item (cost))->pid);
}

static void
describe_thread (WeftCost *cost, guint limit, GVariantDict *dict)
{
  describe_total (cost, limit, dict);
  _weft_report_name_track (WEFT_TRACK (weft_cost_get_item (cost)), dict);
}

static int
compare_totals (gconstpointer a, gconstpointer b)
{
  return _weft_compare_u64_falling (&(guint64){ weft_cost_get_total (*(WeftCost *const *) a) },
                                    &(guint64){ weft_cost_get_total (*(WeftCost *const *) b) });
}

/* Equals keep their order. */
static GListModel *
sort_by_total (GListModel *costs)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new_with_free_func (g_object_unref);
  GListStore *store = g_list_store_new (WEFT_TYPE_COST);

  for (guint i = 0; i < g_list_model_get_n_items (costs); i++)
    g_ptr_array_add (sorted, g_list_model_get_item (costs, i));
  g_ptr_array_sort (sorted, compare_totals);
  g_list_store_splice (store, 0, 0, sorted->pdata, sorted->len);
  return G_LIST_MODEL (store);
}

/* How many functions have samples of their own. */
static guint
count_leaves (GListModel *functions)
{
  guint count = 0;

  for (guint i = 0; i < g_list_model_get_n_items (functions); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (functions, i);

      count += weft_cost_get_self_samples (cost) > 0;
    }
  return count;
}

/* Adds the list @key, and its whole length as @count_key. */
static void
add_list (GVariantDict *dict, const char *key, const char *count_key, GListModel *costs,
          guint limit, Describe describe)
{
  g_variant_dict_insert_value (dict, key, list_costs (costs, limit, describe));
  g_variant_dict_insert (dict, count_key, "u", g_list_model_get_n_items (costs));
}

/* Every wait ends in the kernel's scheduler, so the leaves of these stacks say nothing. */
static void
add_own_functions (WeftSelection *selection, guint limit, GVariantDict *dict)
{
  g_autoptr (WeftSelection) own =
      weft_selection_with_transform (selection, WEFT_TRANSFORM_HIDE_SYSTEM, NULL);
  g_autoptr (GListModel) functions = weft_selection_list_functions (own);
  g_autoptr (GListModel) by_total = sort_by_total (functions);
  guint count = count_leaves (functions);

  g_variant_dict_insert_value (dict, "own_functions",
                               list_costs (functions, MIN (limit, count), describe_function));
  g_variant_dict_insert (dict, "own_leaf_count", "u", count);
  add_list (dict, "own_functions_by_total", "own_function_count", by_total, limit,
            describe_function);
}

static GVariant *
describe_event (WeftSelection *selection, guint limit)
{
  WeftEvent *event = weft_selection_get_event (selection);
  g_autoptr (GListModel) functions = weft_selection_list_functions (selection);
  g_autoptr (GListModel) by_total = sort_by_total (functions);
  g_autoptr (GListModel) processes = weft_selection_list_process_costs (selection);
  g_autoptr (GListModel) threads = weft_selection_list_track_costs (selection);
  g_autoptr (GListModel) activities = weft_selection_list_activities (selection);
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  g_variant_dict_insert (&dict, "name", "s", event->item.name);
  g_variant_dict_insert (&dict, "unit", "s", event->unit);
  g_variant_dict_insert (&dict, "samples", "t", weft_selection_get_n_samples (selection));
  g_variant_dict_insert (&dict, "total", "t", weft_selection_get_total (selection));
  g_variant_dict_insert (&dict, "leaf_count", "u", count_leaves (functions));
  add_list (&dict, "functions", "function_count", functions, limit, describe_function);
  add_list (&dict, "functions_by_total", "function_count", by_total, limit, describe_function);
  add_list (&dict, "processes", "process_count", processes, limit, describe_process);
  add_list (&dict, "threads", "thread_count", threads, limit, describe_thread);
  add_list (&dict, "activities", "activity_count", activities, limit, describe_activity);
  if (event->kind == WEFT_EVENT_KIND_OFF_CPU || event->kind == WEFT_EVENT_KIND_WALL)
    add_own_functions (selection, limit, &dict);
  return g_variant_dict_end (&dict);
}

/* The selected event comes first, and then each other that has samples. */
void
_weft_report_add_events (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  const GPtrArray *events = weft_selection_get_profile (selection)->events;
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  if (weft_selection_get_event (selection) != NULL)
    g_variant_builder_add_value (&list, describe_event (selection, limit));
  for (guint id = 0; id < events->len; id++)
    if (events->pdata[id] != weft_selection_get_event (selection) &&
        weft_event_get_n_samples (events->pdata[id]) > 0)
      {
        g_autoptr (WeftSelection) other = weft_selection_with_event (selection, events->pdata[id]);

        g_variant_builder_add_value (&list, describe_event (other, limit));
      }
  g_variant_dict_insert_value (summary, "events", g_variant_builder_end (&list));
}

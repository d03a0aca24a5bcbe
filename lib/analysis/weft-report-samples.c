/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-report-private.h"

/* For each event: the hottest functions, processes, threads and activities. */

/* It begins with what it is sorted by. */
typedef struct
{
  guint64 period;
  guint64 count;
  guint64 total; /* of a function: with its callees */
  guint id;
  guint activity;
  guint64 last_stack; /* that added to the total, which recursion must not do twice */
} Row;

struct _WeftReportSamples
{
  WeftCollector *collector;
  WeftNames names;
  WeftStackTable functions; /* by name and library */
  GArray *function_kinds;
  GArray *frame_functions;
  WeftTotals totals;   /* by event */
  GPtrArray *by_track; /* for each event, an array of Row */
};

/* One event's figures. */
typedef struct
{
  WeftReportSamples *samples;
  guint event;
  guint64 n_stacks;
  GArray *functions;
  GArray *activities;
  GHashTable *by_activity; /* of Row, by activity and function */
  GHashTable *leaves;      /* the same, as an array for each activity */
} Tally;

WeftReportSamples *
_weft_report_samples_new (WeftCollector *collector)
{
  WeftReportSamples *self = g_new (WeftReportSamples, 1);

  self->collector = collector;
  _weft_names_init (&self->names);
  _weft_stack_table_init (&self->functions);
  self->function_kinds = _weft_array_new (sizeof (WeftFrameKind), NULL);
  self->frame_functions = _weft_array_new (sizeof (guint), NULL);
  _weft_totals_init (&self->totals);
  self->by_track = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  return self;
}

void
_weft_report_samples_free (WeftReportSamples *self)
{
  _weft_names_clear (&self->names);
  _weft_stack_table_clear (&self->functions);
  g_array_unref (self->function_kinds);
  g_array_unref (self->frame_functions);
  _weft_totals_clear (&self->totals);
  g_ptr_array_unref (self->by_track);
  g_free (self);
}

void
_weft_report_samples_add_frame (WeftReportSamples *self, guint id, WeftFrame *frame)
{
  const char *library = weft_frame_get_library (frame);
  guint key[] = { _weft_names_intern (&self->names, weft_frame_get_name (frame)),
                  _weft_names_intern (&self->names, library != NULL ? library : "") };
  guint function = _weft_stack_table_intern (&self->functions, key, G_N_ELEMENTS (key));

  *(guint *) _weft_array_reach (self->frame_functions, id) = function;
  *(WeftFrameKind *) _weft_array_reach (self->function_kinds, function) =
      weft_frame_get_kind (frame);
}

void
_weft_report_samples_add_stack (WeftReportSamples *self, guint id, const guint *frames,
                                guint n_frames)
{
  _weft_totals_translate (&self->totals, id, frames, n_frames, self->frame_functions);
}

static Row *
add_to_row (GArray *rows, guint id, guint64 count, guint64 period)
{
  Row *row = _weft_array_reach (rows, id);

  row->id = id;
  row->count += count;
  row->period += period;
  return row;
}

void
_weft_report_samples_add (WeftReportSamples *self, guint track, guint event, guint stack,
                          guint64 period)
{
  while (event >= self->by_track->len)
    g_ptr_array_add (self->by_track, _weft_array_new (sizeof (Row), NULL));
  add_to_row (self->by_track->pdata[event], track, 1, period);
  _weft_totals_add (&self->totals, stack, event, period);
}

static guint
row_hash (gconstpointer row)
{
  return ((const Row *) row)->activity * 0x9e3779b1 + ((const Row *) row)->id;
}

static gboolean
row_equal (gconstpointer a, gconstpointer b)
{
  return ((const Row *) a)->activity == ((const Row *) b)->activity &&
         ((const Row *) a)->id == ((const Row *) b)->id;
}

static void
add_to_activity (Tally *tally, guint activity, guint function, guint64 count, guint64 period)
{
  Row key = { .id = function, .activity = activity };
  Row *row = g_hash_table_lookup (tally->by_activity, &key);

  if (row == NULL)
    g_hash_table_add (tally->by_activity, row = g_memdup2 (&key, sizeof key));
  row->count += count;
  row->period += period;
  add_to_row (tally->activities, activity, count, period);
}

static gboolean
add_stack (gpointer data, const guint *functions, guint n_functions, guint event, guint64 count,
           guint64 period, GError **error)
{
  Tally *tally = data;
  const WeftFrameKind *kinds =
      (const WeftFrameKind *) (gpointer) tally->samples->function_kinds->data;

  if (event != tally->event)
    return TRUE;
  tally->n_stacks++;
  add_to_row (tally->functions, functions[0], count, period);
  for (guint i = 0; i < n_functions; i++)
    {
      Row *row = &g_array_index (tally->functions, Row, functions[i]);

      if (i > 0 && (kinds[functions[i]] == WEFT_FRAME_KIND_ACTIVITY ||
                    kinds[functions[i]] == WEFT_FRAME_KIND_LABEL))
        continue;
      row->id = functions[i];
      row->total += row->last_stack != tally->n_stacks ? period : 0;
      row->last_stack = tally->n_stacks;
    }
  if (kinds[functions[n_functions - 1]] == WEFT_FRAME_KIND_ACTIVITY)
    add_to_activity (tally, functions[n_functions - 1], functions[0], count, period);
  return TRUE;
}

static void
name_function (WeftReportSamples *self, guint function, GVariantDict *dict)
{
  g_autoptr (GArray) key = g_array_new (FALSE, FALSE, sizeof (guint));
  const GString *library;

  _weft_stack_table_get (&self->functions, function, key);
  library = _weft_names_get (&self->names, g_array_index (key, guint, 1));
  g_variant_dict_insert (dict, "name", "s",
                         _weft_names_get (&self->names, g_array_index (key, guint, 0))->str);
  if (library->len > 0)
    g_variant_dict_insert (dict, "library", "s", library->str);
}

typedef void (*Describe) (Tally *tally, const Row *row, guint limit, GVariantDict *dict);

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const Row *first = a;
  const Row *second = b;
  int order = _weft_compare_u64_falling (&first->period, &second->period);

  order = order != 0 ? order : _weft_compare_u64_falling (&first->total, &second->total);
  return order != 0 ? order : (first->id > second->id) - (first->id < second->id);
}

static int
compare_totals (gconstpointer a, gconstpointer b)
{
  int order = _weft_compare_u64_falling (&((const Row *) a)->total, &((const Row *) b)->total);

  return order != 0 ? order : compare_rows (a, b);
}

/* The first rows in the given order, without the empty ones. */
static GVariant *
list_rows (Tally *tally, const GArray *rows, GCompareFunc order, guint limit, Describe describe)
{
  g_autoptr (GArray) sorted = g_array_new (FALSE, FALSE, sizeof (Row));
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < rows->len; i++)
    if (g_array_index (rows, Row, i).count > 0 || g_array_index (rows, Row, i).last_stack > 0)
      g_array_append_val (sorted, g_array_index (rows, Row, i));
  g_array_sort (sorted, order);
  for (guint i = 0; i < MIN (sorted->len, limit); i++)
    {
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&dict, "samples", "t", g_array_index (sorted, Row, i).count);
      describe (tally, &g_array_index (sorted, Row, i), limit, &dict);
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  return g_variant_builder_end (&list);
}

static void
describe_leaf (Tally *tally, const Row *row, guint limit, GVariantDict *dict)
{
  name_function (tally->samples, row->id, dict);
  g_variant_dict_insert (dict, "self", "t", row->period);
}

static void
describe_function (Tally *tally, const Row *row, guint limit, GVariantDict *dict)
{
  describe_leaf (tally, row, limit, dict);
  g_variant_dict_insert (dict, "total", "t", row->total);
}

static void
describe_activity (Tally *tally, const Row *row, guint limit, GVariantDict *dict)
{
  name_function (tally->samples, row->id, dict);
  g_variant_dict_insert (dict, "total", "t", row->period);
  g_variant_dict_insert_value (
      dict, "functions",
      list_rows (tally, g_hash_table_lookup (tally->leaves, GUINT_TO_POINTER (row->id)),
                 compare_rows, limit, describe_leaf));
}

static void
describe_process (Tally *tally, const Row *row, guint limit, GVariantDict *dict)
{
  const WeftCollectedProcess *process =
      _weft_collector_get_process (tally->samples->collector, row->id);

  g_variant_dict_insert (dict, "pid", "i", process->pid);
  g_variant_dict_insert (dict, "name", "s", process->name);
  g_variant_dict_insert (dict, "total", "t", row->period);
}

static void
describe_thread (Tally *tally, const Row *row, guint limit, GVariantDict *dict)
{
  _weft_report_name_track (tally->samples->collector, row->id, dict);
  g_variant_dict_insert (dict, "total", "t", row->period);
}

static void
gather_leaf (gpointer key, gpointer value, gpointer leaves)
{
  const Row *row = key;
  GArray *rows = g_hash_table_lookup (leaves, GUINT_TO_POINTER (row->activity));

  if (rows == NULL)
    g_hash_table_insert (leaves, GUINT_TO_POINTER (row->activity),
                         rows = g_array_new (FALSE, FALSE, sizeof (Row)));
  g_array_append_vals (rows, row, 1);
}

static GVariant *
describe_event (WeftReportSamples *self, guint event, guint limit)
{
  const GArray *tracks = self->by_track->pdata[event];
  g_autoptr (GArray) processes = _weft_array_new (sizeof (Row), NULL);
  g_autoptr (GArray) functions =
      g_array_set_size (_weft_array_new (sizeof (Row), NULL), self->function_kinds->len);
  g_autoptr (GArray) activities = _weft_array_new (sizeof (Row), NULL);
  g_autoptr (GHashTable) by_activity = g_hash_table_new_full (row_hash, row_equal, g_free, NULL);
  g_autoptr (GHashTable) leaves =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  Tally tally = { self, event, 0, functions, activities, by_activity, leaves };
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);
  Row sum = { 0 };

  _weft_totals_foreach (&self->totals, add_stack, &tally, NULL);
  g_hash_table_foreach (by_activity, gather_leaf, leaves);
  for (guint id = 0; id < tracks->len; id++)
    {
      const Row *row = &g_array_index (tracks, Row, id);

      add_to_row (processes, _weft_collector_get_track (self->collector, id)->process, row->count,
                  row->period);
      sum.count += row->count;
      sum.period += row->period;
    }
  g_variant_dict_insert (&dict, "name", "s",
                         _weft_collector_get_event (self->collector, event)->name);
  g_variant_dict_insert (&dict, "unit", "s",
                         _weft_collector_get_event (self->collector, event)->unit);
  g_variant_dict_insert (&dict, "samples", "t", sum.count);
  g_variant_dict_insert (&dict, "total", "t", sum.period);
  g_variant_dict_insert_value (
      &dict, "functions", list_rows (&tally, functions, compare_rows, limit, describe_function));
  g_variant_dict_insert_value (
      &dict, "functions_by_total",
      list_rows (&tally, functions, compare_totals, limit, describe_function));
  g_variant_dict_insert_value (
      &dict, "processes", list_rows (&tally, processes, compare_rows, limit, describe_process));
  g_variant_dict_insert_value (&dict, "threads",
                               list_rows (&tally, tracks, compare_rows, limit, describe_thread));
  g_variant_dict_insert_value (
      &dict, "activities", list_rows (&tally, activities, compare_rows, limit, describe_activity));
  return g_variant_dict_end (&dict);
}

void
_weft_report_samples_summarize (WeftReportSamples *self, guint limit, GVariantDict *summary)
{
  GVariantBuilder events = WEFT_LIST_BUILDER_INIT;

  for (guint event = 0; event < self->by_track->len; event++)
    if (((GArray *) self->by_track->pdata[event])->len > 0)
      g_variant_builder_add_value (&events, describe_event (self, event, limit));
  g_variant_dict_insert_value (summary, "events", g_variant_builder_end (&events));
}

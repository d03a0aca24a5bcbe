/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-durations-private.h"
#include "weft-report-private.h"

/* The report's keys for a language's runtime: its collector, its heap and its parallelism. */

typedef struct
{
  const char *key;
  WeftFigure figure;
  gboolean is_fraction;
} Key;

/* Returns whether any is known. @keys ends with zeros. */
static gboolean
add_figures (WeftSelection *selection, const Key *keys, GVariantDict *dict)
{
  gboolean has_any = FALSE;

  for (; keys->key != NULL; keys++)
    {
      double value = weft_selection_measure (selection, keys->figure);

      if (isnan (value))
        continue;
      if (keys->is_fraction)
        g_variant_dict_insert (dict, keys->key, "d", value);
      else
        g_variant_dict_insert (dict, keys->key, "t", (guint64) CLAMP (value, 0, 0x1p63));
      has_any = TRUE;
    }
  return has_any;
}

void
_weft_report_describe_durations (WeftDurations *durations, GVariantDict *dict)
{
  g_variant_dict_insert (dict, "count", "t", weft_durations_get_count (durations));
  g_variant_dict_insert (dict, "total", "t", weft_durations_get_total (durations));
  g_variant_dict_insert (dict, "median", "t", weft_durations_get_percentile (durations, 50));
  g_variant_dict_insert (dict, "p99", "t", weft_durations_get_percentile (durations, 99));
  g_variant_dict_insert (dict, "longest", "t", weft_durations_get_longest (durations));
}

/* @describe adds what is particular to the sort of span. */
GVariant *
_weft_report_list_longest (WeftSelection *selection, WeftDurations *durations, guint limit,
                           WeftIntervalDescriber describe)
{
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < MIN (durations->intervals->len, limit); i++)
    {
      WeftInterval *interval = durations->intervals->pdata[i];
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&dict, "time", "t", interval->begin);
      g_variant_dict_insert (&dict, "duration", "t", _weft_interval_get_duration (interval));
      g_variant_dict_insert (&dict, "pid", "i", interval->track->process->pid);
      describe (selection, interval, limit, &dict);
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  return g_variant_builder_end (&list);
}

static void
add_durations (WeftSelection *selection, WeftDurationKind kind, const char *key,
               GVariantDict *parent)
{
  g_autoptr (WeftDurations) durations = weft_selection_sum_durations (selection, kind);
  g_auto (GVariantDict) dict = G_VARIANT_DICT_INIT (NULL);

  if (weft_durations_get_count (durations) == 0)
    return;
  _weft_report_describe_durations (durations, &dict);
  g_variant_dict_insert_value (parent, key, g_variant_dict_end (&dict));
}

static void
describe_pause (WeftSelection *selection, WeftInterval *interval, guint limit, GVariantDict *dict)
{
  const WeftPause *pause = weft_interval_get_pause (interval);

  g_variant_dict_insert (dict, "sync", "t", pause->sync);
  if (pause->generation >= 0)
    g_variant_dict_insert (dict, "generation", "i", pause->generation);
  if (pause->kind == WEFT_PAUSE_KIND_CONCURRENT)
    g_variant_dict_insert (dict, "nonmoving", "b", TRUE);
}

static void
describe_sync (WeftSelection *selection, WeftInterval *sync, guint limit, GVariantDict *dict)
{
  if (sync->waker != NULL)
    g_variant_dict_insert (dict, "held_up_by", "s", sync->waker);
  if (sync->flags & (WEFT_SPAN_FLAGS_WAKER_ASLEEP | WEFT_SPAN_FLAGS_WAKER_PREEMPTED))
    g_variant_dict_insert (dict, "state", "s",
                           sync->flags & WEFT_SPAN_FLAGS_WAKER_ASLEEP ? "asleep" : "preempted");
  if (weft_interval_get_advice (sync) != NULL)
    g_variant_dict_insert (dict, "advice", "s", weft_interval_get_advice (sync));
  _weft_report_add_stack (dict, "", weft_interval_list_waker_stack (sync),
                          weft_interval_get_waker_function (sync));
}

static GVariant *
list_generations (WeftSelection *selection)
{
  g_autoptr (GListModel) generations = weft_selection_list_generations (selection);
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < g_list_model_get_n_items (generations); i++)
    {
      g_autoptr (WeftDurations) generation = g_list_model_get_item (generations, i);
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&dict, "generation", "u", i);
      _weft_report_describe_durations (generation, &dict);
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  return g_variant_builder_end (&list);
}

static void
add_gc (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  static const Key keys[] = { { "count", WEFT_FIGURE_GC_PAUSES },
                              { "total", WEFT_FIGURE_GC_TIME },
                              { "elapsed", WEFT_FIGURE_ELAPSED },
                              { "copied", WEFT_FIGURE_COPIED },
                              { "allocation_rate", WEFT_FIGURE_ALLOCATION_RATE },
                              { "productivity", WEFT_FIGURE_PRODUCTIVITY, TRUE },
                              { "work_balance", WEFT_FIGURE_WORK_BALANCE, TRUE },
                              { 0 } };
  g_autoptr (WeftDurations) pauses =
      weft_selection_sum_durations (selection, WEFT_DURATION_KIND_PAUSES);
  g_autoptr (WeftDurations) syncs =
      weft_selection_sum_durations (selection, WEFT_DURATION_KIND_SYNCS);
  g_auto (GVariantDict) dict = G_VARIANT_DICT_INIT (NULL);

  if (!(weft_selection_measure (selection, WEFT_FIGURE_GC_PAUSES) > 0) && syncs->total == 0)
    return;
  /* The count and the total are then replaced by those that include idle collections. */
  _weft_report_describe_durations (pauses, &dict);
  add_figures (selection, keys, &dict);
  g_variant_dict_insert_value (&dict, "generations", list_generations (selection));
  add_durations (selection, WEFT_DURATION_KIND_IDLE_PAUSES, "idle", &dict);
  add_durations (selection, WEFT_DURATION_KIND_CONCURRENT_PAUSES, "nonmoving", &dict);
  g_variant_dict_insert_value (
      &dict, "pauses", _weft_report_list_longest (selection, pauses, limit, describe_pause));
  g_variant_dict_insert (&dict, "sync_total", "t", syncs->total);
  g_variant_dict_insert_value (&dict, "syncs",
                               _weft_report_list_longest (selection, syncs, limit, describe_sync));
  g_variant_dict_insert_value (summary, "gc", g_variant_dict_end (&dict));
}

static GVariant *
list_bands (const GPtrArray *bands, guint limit)
{
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < MIN (bands->len, limit); i++)
    {
      WeftHeapBand *band = bands->pdata[i];
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&dict, "name", "s", weft_heap_band_get_name (band));
      g_variant_dict_insert (&dict, "pid", "i", weft_heap_band_get_counter (band)->process->pid);
      g_variant_dict_insert (&dict, "peak", "t", weft_heap_band_get_peak (band));
      g_variant_dict_insert (&dict, "growth", "d", weft_heap_band_get_growth (band));
      if (weft_heap_band_get_source (band) != NULL)
        g_variant_dict_insert (&dict, "source", "s", weft_heap_band_get_source (band));
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  return g_variant_builder_end (&list);
}

static int
compare_growth (gconstpointer a, gconstpointer b)
{
  double first = weft_heap_band_get_growth (*(WeftHeapBand *const *) a);
  double second = weft_heap_band_get_growth (*(WeftHeapBand *const *) b);

  return (first < second) - (first > second);
}

static void
add_bands (WeftSelection *selection, guint limit, GVariantDict *heap)
{
  g_autoptr (GListModel) list = weft_selection_list_bands (selection);
  g_autoptr (GPtrArray) bands = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_growing = 0;

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_ptr_array_add (bands, g_list_model_get_item (list, i));
      n_growing += weft_heap_band_get_growth (bands->pdata[i]) >= 1;
    }
  if (bands->len == 0)
    return;
  g_variant_dict_insert (heap, "band_count", "u", bands->len);
  g_variant_dict_insert_value (heap, "bands", list_bands (bands, limit));
  g_ptr_array_sort (bands, compare_growth);
  g_variant_dict_insert_value (heap, "bands_by_growth", list_bands (bands, MIN (limit, n_growing)));
}

static void
add_heap (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  static const Key keys[] = {
    { "peak_size", WEFT_FIGURE_PEAK_SIZE },     { "peak_live", WEFT_FIGURE_PEAK_LIVE },
    { "allocated", WEFT_FIGURE_ALLOCATED },     { "censuses", WEFT_FIGURE_CENSUSES },
    { "peak_census", WEFT_FIGURE_PEAK_CENSUS }, { 0 }
  };
  g_auto (GVariantDict) dict = G_VARIANT_DICT_INIT (NULL);

  if (!add_figures (selection, keys, &dict))
    return;
  add_bands (selection, limit, &dict);
  g_variant_dict_insert_value (summary, "heap", g_variant_dict_end (&dict));
}

static void
add_sparks (WeftSelection *selection, GVariantDict *summary)
{
  static const Key keys[] = { { "created", WEFT_FIGURE_SPARKS_CREATED },
                              { "converted", WEFT_FIGURE_SPARKS_CONVERTED },
                              { "overflowed", WEFT_FIGURE_SPARKS_OVERFLOWED },
                              { "dud", WEFT_FIGURE_SPARKS_DUD },
                              { "collected", WEFT_FIGURE_SPARKS_COLLECTED },
                              { "fizzled", WEFT_FIGURE_SPARKS_FIZZLED },
                              { "time", WEFT_FIGURE_SPARK_TIME },
                              { 0 } };
  g_auto (GVariantDict) dict = G_VARIANT_DICT_INIT (NULL);

  if (!add_figures (selection, keys, &dict))
    return;
  add_durations (selection, WEFT_DURATION_KIND_SPARKS, "sizes", &dict);
  g_variant_dict_insert_value (summary, "sparks", g_variant_dict_end (&dict));
}

static GVariant *
describe_capability (WeftSelection *selection, WeftTrack *track)
{
  static const struct
  {
    WeftSpanKind kind;
    const char *key;
  } uses[] = { { WEFT_SPAN_KIND_RUNNING, "running" },
               { WEFT_SPAN_KIND_GC, "gc" },
               { WEFT_SPAN_KIND_GC_SYNC, "sync" },
               { WEFT_SPAN_KIND_BLOCKED, "idle" } };
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  g_variant_dict_insert (&dict, "capability", "i", track->number);
  g_variant_dict_insert (&dict, "pid", "i", track->process->pid);
  for (guint i = 0; i < G_N_ELEMENTS (uses); i++)
    g_variant_dict_insert (&dict, uses[i].key, "t",
                           weft_selection_get_capability_use (selection, track, uses[i].kind));
  return g_variant_dict_end (&dict);
}

static void
add_parallelism (WeftSelection *selection, GVariantDict *summary)
{
  static const Key keys[] = { { "mean", WEFT_FIGURE_PARALLELISM, TRUE }, { 0 } };
  const GPtrArray *tracks = weft_selection_get_profile (selection)->tracks;
  g_auto (GVariantDict) dict = G_VARIANT_DICT_INIT (NULL);
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  if (!add_figures (selection, keys, &dict))
    return;
  for (guint id = 0; id < tracks->len; id++)
    if (weft_track_get_kind (tracks->pdata[id]) == WEFT_TRACK_KIND_CAPABILITY)
      g_variant_builder_add_value (&list, describe_capability (selection, tracks->pdata[id]));
  g_variant_dict_insert_value (&dict, "capabilities", g_variant_builder_end (&list));
  g_variant_dict_insert_value (summary, "parallelism", g_variant_dict_end (&dict));
}

static void
add_findings (WeftSelection *selection, GVariantDict *summary)
{
  g_autoptr (GPtrArray) findings = weft_selection_dup_findings (selection);
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < findings->len; i++)
    g_variant_builder_add_parsed (&list, "{'code': <%s>, 'message': <%s>, 'advice': <%s>}",
                                  weft_notice_get_code (findings->pdata[i]),
                                  weft_notice_get_message (findings->pdata[i]),
                                  weft_notice_get_advice (findings->pdata[i]));
  g_variant_dict_insert_value (summary, "findings", g_variant_builder_end (&list));
}

void
_weft_report_add_runtime (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  add_findings (selection, summary);
  add_gc (selection, limit, summary);
  add_heap (selection, limit, summary);
  add_sparks (selection, summary);
  add_parallelism (selection, summary);
}

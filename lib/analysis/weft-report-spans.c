/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-durations-private.h"
#include "weft-report-private.h"

/* The report's keys for the spans that a program has marked. */

#define N_KINDS (WEFT_SPAN_KIND_UNKNOWN + 1)

static const char *const keys[N_KINDS] = {
  [WEFT_SPAN_KIND_RUNNING] = "running",   [WEFT_SPAN_KIND_PREEMPTED] = "preempted",
  [WEFT_SPAN_KIND_RUNNABLE] = "runnable", [WEFT_SPAN_KIND_STOPPED_FOR_GC] = "stopped_for_gc",
  [WEFT_SPAN_KIND_BLOCKED] = "blocked",   [WEFT_SPAN_KIND_UNKNOWN] = "unknown"
};

typedef struct
{
  guint64 total;
  const char *name;
} Function;

typedef struct
{
  guint64 total;
  const char *name;
  const char *reason;
} Waker;

static GVariant *
list_functions (GArray *functions, guint limit)
{
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  g_array_sort (functions, _weft_compare_u64_falling);
  for (guint i = 0; i < MIN (functions->len, limit); i++)
    g_variant_builder_add_parsed (&list, "{'name': <%s>, 'total': <%t>}",
                                  g_array_index (functions, Function, i).name,
                                  g_array_index (functions, Function, i).total);
  return g_variant_builder_end (&list);
}

/* Waits in several stacks for the same waker are one. */
static void
add_waker (GArray *wakers, Waker waker)
{
  for (guint i = 0; i < wakers->len; i++)
    {
      Waker *known = &g_array_index (wakers, Waker, i);

      if (g_str_equal (known->name, waker.name) && g_str_equal (known->reason, waker.reason))
        {
          known->total += waker.total;
          return;
        }
    }
  g_array_append_val (wakers, waker);
}

static GVariant *
list_wakers (WeftLifetime *parts, guint limit)
{
  g_autoptr (GArray) wakers = g_array_new (FALSE, FALSE, sizeof (Waker));
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < weft_lifetime_get_n_waits (parts); i++)
    {
      Waker waker;
      guint64 count;
      int stack;

      waker.total = weft_lifetime_get_wait (parts, i, &waker.reason, &waker.name, &stack, &count);
      if (waker.name != NULL && g_utf8_validate (waker.name, -1, NULL) &&
          g_utf8_validate (waker.reason, -1, NULL))
        add_waker (wakers, waker);
    }
  g_array_sort (wakers, _weft_compare_u64_falling);
  for (guint i = 0; i < MIN (wakers->len, limit); i++)
    {
      const Waker *waker = &g_array_index (wakers, Waker, i);

      g_variant_builder_add_parsed (&list, "{'waker': <%s>, 'reason': <%s>, 'total': <%t>}",
                                    waker->name, waker->reason, waker->total);
    }
  return g_variant_builder_end (&list);
}

static void
describe_parts (WeftLifetime *parts, guint limit, GVariantDict *dict)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (Function));
  GVariantDict reasons = G_VARIANT_DICT_INIT (NULL);
  guint64 times[N_KINDS] = { 0 };

  for (guint i = 0; i < weft_lifetime_get_n_parts (parts); i++)
    {
      const char *reason;
      WeftSpanKind kind;
      guint64 time = weft_lifetime_get_part (parts, i, &kind, &reason);

      times[(guint) kind < N_KINDS && keys[kind] != NULL ? kind : WEFT_SPAN_KIND_UNKNOWN] += time;
      if (reason == NULL || !g_utf8_validate (reason, -1, NULL))
        continue;
      if (kind == WEFT_SPAN_KIND_RUNNING)
        g_array_append_vals (functions, &(Function){ time, reason }, 1);
      else
        g_variant_dict_insert (&reasons, reason, "t", time);
    }
  for (guint kind = 0; kind < N_KINDS; kind++)
    if (keys[kind] != NULL)
      g_variant_dict_insert (dict, keys[kind], "t", times[kind]);
  g_variant_dict_insert_value (dict, "blocked_on", g_variant_dict_end (&reasons));
  g_variant_dict_insert_value (dict, "functions", list_functions (functions, limit));
  g_variant_dict_insert_value (dict, "wakers", list_wakers (parts, limit));
}

static void
describe_span (WeftSelection *selection, WeftInterval *span, guint limit, GVariantDict *dict)
{
  if (span->parts == NULL)
    return;
  g_variant_dict_insert_value (
      dict, "thread",
      g_variant_new_take_string (g_utf8_make_valid (weft_lifetime_get_name (span->parts), -1)));
  describe_parts (span->parts, limit, dict);
}

/* The spans from the 99th percentile up. */
static void
add_tail (WeftDurations *spans, guint limit, GVariantDict *dict)
{
  g_autoptr (WeftLifetime) parts =
      weft_durations_dup_parts (spans, weft_durations_get_percentile (spans, 99));
  g_auto (GVariantDict) tail = G_VARIANT_DICT_INIT (NULL);

  if (weft_lifetime_get_number (parts) == 0)
    return;
  g_variant_dict_insert (&tail, "count", "t", weft_lifetime_get_number (parts));
  g_variant_dict_insert (&tail, "total", "t", weft_lifetime_get_end (parts));
  describe_parts (parts, limit, &tail);
  g_variant_dict_insert_value (dict, "tail", g_variant_dict_end (&tail));
}

void
_weft_report_add_spans (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  g_autoptr (GListModel) names = weft_selection_list_spans (selection);
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < MIN (g_list_model_get_n_items (names), limit); i++)
    {
      g_autoptr (WeftDurations) spans = g_list_model_get_item (names, i);
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&dict, "name", "s", weft_durations_get_name (spans));
      _weft_report_describe_durations (spans, &dict);
      g_variant_dict_insert (&dict, "unfinished", "t", spans->n_unfinished);
      g_variant_dict_insert_value (
          &dict, "slowest", _weft_report_list_longest (selection, spans, limit, describe_span));
      add_tail (spans, limit, &dict);
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  g_variant_dict_insert_value (summary, "spans", g_variant_builder_end (&list));
  g_variant_dict_insert (summary, "span_name_count", "u", g_list_model_get_n_items (names));
}

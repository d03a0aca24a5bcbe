/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-report-private.h"

/* Where the wall time of kernel threads and of green threads went, and for whom they waited. */

typedef struct
{
  WeftSpanKind kind;
  const char *key;
} Part;

#define N_PARTS 5

static const Part kernel_parts[N_PARTS] = { { WEFT_SPAN_KIND_RUNNING, "running" },
                                            { WEFT_SPAN_KIND_PREEMPTED, "preempted" },
                                            { WEFT_SPAN_KIND_RUNNABLE, "runnable" },
                                            { WEFT_SPAN_KIND_BLOCKED, "blocked" },
                                            { WEFT_SPAN_KIND_UNKNOWN, "unknown" } };
static const Part green_parts[N_PARTS] = { { WEFT_SPAN_KIND_RUNNING, "running" },
                                           { WEFT_SPAN_KIND_PREEMPTED, "preempted" },
                                           { WEFT_SPAN_KIND_RUNNABLE, "runnable" },
                                           { WEFT_SPAN_KIND_STOPPED_FOR_GC, "stopped_for_gc" },
                                           { WEFT_SPAN_KIND_BLOCKED, "blocked" } };

static void
add_text (GVariantDict *dict, const char *key, const char *text)
{
  if (text != NULL)
    g_variant_dict_insert_value (dict, key,
                                 g_variant_new_take_string (g_utf8_make_valid (text, -1)));
}

/* Adds `stack`, `function` and `call`, each after @prefix. The call is the function of the system's
 * libraries that the program's own was in. Takes @stack. */
void
_weft_report_add_stack (GVariantDict *dict, const char *prefix, GListModel *stack,
                        WeftFunction *own)
{
  g_autoptr (GListModel) functions = stack;
  g_autofree char *stack_key = g_strconcat (prefix, "stack", NULL);
  g_autofree char *function_key = g_strconcat (prefix, "function", NULL);
  g_autofree char *call_key = g_strconcat (prefix, "call", NULL);
  g_autofree const char **names = g_new (const char *, g_list_model_get_n_items (functions));
  const char *callee = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (functions); i++)
    {
      g_autoptr (WeftFunction) function = g_list_model_get_item (functions, i);

      names[i] = weft_item_get_name (WEFT_ITEM (function));
      if (function == own)
        {
          add_text (dict, function_key, names[i]);
          add_text (dict, call_key, callee);
          own = NULL;
        }
      callee = weft_function_get_kind (function) == WEFT_FRAME_KIND_USER ? names[i] : NULL;
    }
  if (names != NULL)
    g_variant_dict_insert_value (dict, stack_key,
                                 g_variant_new_strv (names, g_list_model_get_n_items (functions)));
}

static GVariant *
describe_wait (WeftWait *wait)
{
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  g_variant_dict_insert (&dict, "pid", "i", weft_process_get_pid (weft_wait_get_process (wait)));
  add_text (&dict, "thread", weft_wait_get_thread_name (wait));
  add_text (&dict, "reason", weft_wait_get_reason (wait));
  add_text (&dict, "waker", weft_wait_get_waker (wait));
  add_text (&dict, "first_waker", weft_wait_get_first_waker (wait));
  g_variant_dict_insert (&dict, "count", "t", weft_wait_get_count (wait));
  g_variant_dict_insert (&dict, "total", "t", weft_wait_get_total (wait));
  _weft_report_add_stack (&dict, "", weft_wait_list_stack (wait), weft_wait_get_function (wait));
  if (weft_wait_get_function (wait) != NULL)
    g_variant_dict_insert (&dict, "function_total", "t", weft_wait_get_function_total (wait));
  _weft_report_add_stack (&dict, "waker_", weft_wait_list_waker_stack (wait),
                          weft_wait_get_waker_function (wait));
  return g_variant_dict_end (&dict);
}

/* Adds the list @key, and its whole length as @count_key. */
static void
add_waits (GVariantDict *dict, const char *key, const char *count_key, GListModel *waits,
           gboolean needs_waker, guint limit)
{
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;
  guint count = 0;

  for (guint i = 0; i < g_list_model_get_n_items (waits); i++)
    {
      g_autoptr (WeftWait) wait = g_list_model_get_item (waits, i);

      if ((!needs_waker || weft_wait_get_waker (wait) != NULL) && count++ < limit)
        g_variant_builder_add_value (&list, describe_wait (wait));
    }
  g_variant_dict_insert_value (dict, key, g_variant_builder_end (&list));
  g_variant_dict_insert (dict, count_key, "u", count);
}

static GVariant *
describe_reasons (WeftThreadTimes *times)
{
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  for (guint i = 0; i < weft_thread_times_get_n_reasons (times); i++)
    {
      const char *reason;
      guint64 time = weft_thread_times_get_reason_time (times, i, &reason);

      g_variant_dict_insert (&dict, reason, "t", time);
    }
  return g_variant_dict_end (&dict);
}

static GVariant *
describe_times (WeftThreadTimes *times)
{
  WeftTrack *track = weft_thread_times_get_track (times);
  const Part *parts = track != NULL ? kernel_parts : green_parts;
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  if (track != NULL)
    {
      _weft_report_name_track (track, &dict);
    }
  else
    {
      add_text (&dict, "name", weft_thread_times_get_name (times));
      g_variant_dict_insert (&dict, "pid", "i",
                             weft_process_get_pid (weft_thread_times_get_process (times)));
      g_variant_dict_insert (&dict, "count", "t", weft_thread_times_get_n_threads (times));
      g_variant_dict_insert_value (&dict, "blocked_on", describe_reasons (times));
    }
  g_variant_dict_insert (&dict, "lifetime", "t", weft_thread_times_get_lifetime (times));
  g_variant_dict_insert (&dict, "parked", "t", weft_thread_times_get_parked (times));
  for (guint i = 0; i < N_PARTS; i++)
    g_variant_dict_insert (&dict, parts[i].key, "t",
                           weft_thread_times_get_part (times, parts[i].kind));
  return g_variant_dict_end (&dict);
}

static GVariant *
list_times (GListModel *threads, guint limit)
{
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < MIN (g_list_model_get_n_items (threads), limit); i++)
    {
      g_autoptr (WeftThreadTimes) times = g_list_model_get_item (threads, i);

      g_variant_builder_add_value (&list, describe_times (times));
    }
  return g_variant_builder_end (&list);
}

static void
add_kernel_threads (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  g_autoptr (GListModel) threads =
      weft_selection_list_thread_times (selection, WEFT_TRACK_KIND_THREAD);
  g_autoptr (GListModel) waits = weft_selection_list_waits (selection, WEFT_TRACK_KIND_THREAD);
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);
  guint64 sums[N_PARTS] = { 0 };

  if (g_list_model_get_n_items (threads) == 0)
    return;
  for (guint i = 0; i < g_list_model_get_n_items (threads); i++)
    {
      g_autoptr (WeftThreadTimes) times = g_list_model_get_item (threads, i);

      for (guint part = 0; part < N_PARTS; part++)
        sums[part] += weft_thread_times_get_part (times, kernel_parts[part].kind);
    }
  for (guint part = 0; part < N_PARTS; part++)
    g_variant_dict_insert (&dict, kernel_parts[part].key, "t", sums[part]);
  g_variant_dict_insert_value (&dict, "threads", list_times (threads, limit));
  g_variant_dict_insert (&dict, "thread_count", "u", g_list_model_get_n_items (threads));
  add_waits (&dict, "waits", "wait_count", waits, FALSE, limit);
  add_waits (&dict, "wakers", "waker_count", waits, TRUE, limit);
  g_variant_dict_insert_value (summary, "off_cpu", g_variant_dict_end (&dict));
}

static void
add_green_threads (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  g_autoptr (GListModel) threads =
      weft_selection_list_thread_times (selection, WEFT_TRACK_KIND_GREEN_THREAD);
  g_autoptr (GListModel) waits =
      weft_selection_list_waits (selection, WEFT_TRACK_KIND_GREEN_THREAD);
  guint64 count = 0;

  for (guint i = 0; i < g_list_model_get_n_items (threads); i++)
    {
      g_autoptr (WeftThreadTimes) times = g_list_model_get_item (threads, i);

      count += weft_thread_times_get_n_threads (times);
    }
  g_variant_dict_insert_value (summary, "green_threads", list_times (threads, limit));
  g_variant_dict_insert (summary, "green_thread_count", "t", count);
  add_waits (summary, "green_waits", "green_wait_count", waits, FALSE, limit);
}

void
_weft_report_add_threads (WeftSelection *selection, guint limit, GVariantDict *summary)
{
  add_kernel_threads (selection, limit, summary);
  add_green_threads (selection, limit, summary);
}

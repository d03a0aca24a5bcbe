/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-report-private.h"

/* Where the wall time of kernel threads and of green threads went. */

#define N_KINDS (WEFT_SPAN_KIND_BLOCKED + 1)
/* Past twice this many names, all but the busiest are added up as one. */
#define MAX_NAMES 4096
#define OTHERS "other threads"

static const char *const keys[N_KINDS] = { [WEFT_SPAN_KIND_RUNNING] = "running",
                                           [WEFT_SPAN_KIND_PREEMPTED] = "preempted",
                                           [WEFT_SPAN_KIND_RUNNABLE] = "runnable",
                                           [WEFT_SPAN_KIND_STOPPED_FOR_GC] = "stopped_for_gc",
                                           [WEFT_SPAN_KIND_BLOCKED] = "blocked" };

typedef struct
{
  guint64 off_cpu;
  guint64 times[N_KINDS];
  guint track;
} KernelThread;

/* The green threads of one name in one process. */
typedef struct
{
  guint process;
  char *name;
  guint64 count;
  guint64 lifetime;
  guint64 times[N_KINDS];
  GArray *reasons; /* times, by the number of the reason */
} Group;

struct _WeftReportThreads
{
  WeftProfile *profile;
  GArray *kernel_threads; /* by track */
  GHashTable *groups;
  WeftNames reasons;
  guint64 n_green_threads;
  guint64 least_kept; /* the running time that a name has needed to be kept */
};

static guint
group_hash (gconstpointer group)
{
  return g_str_hash (((const Group *) group)->name) + ((const Group *) group)->process;
}

static gboolean
group_equal (gconstpointer a, gconstpointer b)
{
  return ((const Group *) a)->process == ((const Group *) b)->process &&
         g_str_equal (((const Group *) a)->name, ((const Group *) b)->name);
}

static void
group_free (gpointer data)
{
  g_free (((Group *) data)->name);
  g_array_unref (((Group *) data)->reasons);
  g_free (data);
}

WeftReportThreads *
_weft_report_threads_new (WeftProfile *profile)
{
  WeftReportThreads *self = g_new (WeftReportThreads, 1);

  *self = (WeftReportThreads){ profile, _weft_array_new (sizeof (KernelThread), NULL),
                               g_hash_table_new_full (group_hash, group_equal, group_free, NULL) };
  _weft_names_init (&self->reasons);
  return self;
}

void
_weft_report_threads_free (WeftReportThreads *self)
{
  g_array_unref (self->kernel_threads);
  g_hash_table_unref (self->groups);
  _weft_names_clear (&self->reasons);
  g_free (self);
}

void
_weft_report_threads_add_span (WeftReportThreads *self, guint track, WeftSpanKind kind,
                               guint64 duration)
{
  KernelThread *thread;

  if (kind != WEFT_SPAN_KIND_RUNNING && kind != WEFT_SPAN_KIND_PREEMPTED &&
      kind != WEFT_SPAN_KIND_BLOCKED)
    return;
  thread = _weft_array_reach (self->kernel_threads, track);
  thread->track = track;
  thread->times[kind] += duration;
  thread->off_cpu += kind != WEFT_SPAN_KIND_RUNNING ? duration : 0;
}

static Group *
get_group (WeftReportThreads *self, guint process, const char *name)
{
  Group *group = g_hash_table_lookup (self->groups, &(Group){ process, (char *) name });

  if (group == NULL)
    {
      group = g_new (Group, 1);
      *group =
          (Group){ process, g_strdup (name), .reasons = _weft_array_new (sizeof (guint64), NULL) };
      g_hash_table_add (self->groups, group);
    }
  return group;
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const Group *first = a;
  const Group *second = b;
  int order = _weft_compare_u64_falling (&first->times[WEFT_SPAN_KIND_RUNNING],
                                         &second->times[WEFT_SPAN_KIND_RUNNING]);

  return order != 0 ? order : strcmp (first->name, second->name);
}

static GList *
sort_groups (WeftReportThreads *self)
{
  return g_list_sort (g_hash_table_get_keys (self->groups), compare_groups);
}

static void
fold_idlest (WeftReportThreads *self)
{
  g_autoptr (GList) groups = sort_groups (self);

  GList *idlest = g_list_nth (groups, MAX_NAMES);

  self->least_kept = ((Group *) idlest->data)->times[WEFT_SPAN_KIND_RUNNING];
  for (GList *item = idlest; item != NULL; item = item->next)
    {
      Group *group = item->data;
      Group *others = get_group (self, group->process, OTHERS);

      if (group == others)
        continue;
      others->count += group->count;
      others->lifetime += group->lifetime;
      for (guint kind = 0; kind < N_KINDS; kind++)
        others->times[kind] += group->times[kind];
      for (guint i = 0; i < group->reasons->len; i++)
        *(guint64 *) _weft_array_reach (others->reasons, i) +=
            g_array_index (group->reasons, guint64, i);
      g_hash_table_remove (self->groups, group);
    }
}

/* A thread that is named by its number has no namesakes to add up with. */
static gboolean
would_be_folded (WeftReportThreads *self, WeftLifetime *lifetime)
{
  const char *last_word = strrchr (weft_lifetime_get_name (lifetime), ' ');
  guint64 running = 0;

  for (guint i = 0; i < weft_lifetime_get_n_parts (lifetime); i++)
    {
      const char *reason;
      WeftSpanKind kind;
      guint64 time = weft_lifetime_get_part (lifetime, i, &kind, &reason);

      running += kind == WEFT_SPAN_KIND_RUNNING ? time : 0;
    }
  return running < self->least_kept && last_word != NULL &&
         g_ascii_strtoull (last_word, NULL, 10) == weft_lifetime_get_number (lifetime);
}

void
_weft_report_threads_add_lifetime (WeftReportThreads *self, guint process, WeftLifetime *lifetime)
{
  Group *group = get_group (
      self, process, would_be_folded (self, lifetime) ? OTHERS : weft_lifetime_get_name (lifetime));

  self->n_green_threads++;
  group->count++;
  group->lifetime += weft_lifetime_get_end (lifetime) - weft_lifetime_get_begin (lifetime);
  for (guint i = 0; i < weft_lifetime_get_n_parts (lifetime); i++)
    {
      const char *reason;
      WeftSpanKind kind;
      guint64 time = weft_lifetime_get_part (lifetime, i, &kind, &reason);

      if (kind < N_KINDS)
        group->times[kind] += time;
      if (reason != NULL)
        *(guint64 *) _weft_array_reach (group->reasons,
                                        _weft_names_intern (&self->reasons, reason)) += time;
    }
  if (g_hash_table_size (self->groups) >= 2 * MAX_NAMES + self->profile->processes->len)
    fold_idlest (self);
}

static GVariant *
describe_group (WeftReportThreads *self, const Group *group)
{
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);
  GVariantDict reasons = G_VARIANT_DICT_INIT (NULL);

  g_variant_dict_insert (&dict, "name", "s", group->name);
  g_variant_dict_insert (&dict, "pid", "i",
                         weft_process_get_pid (self->profile->processes->pdata[group->process]));
  g_variant_dict_insert (&dict, "count", "t", group->count);
  g_variant_dict_insert (&dict, "lifetime", "t", group->lifetime);
  for (guint kind = 0; kind < N_KINDS; kind++)
    if (keys[kind] != NULL)
      g_variant_dict_insert (&dict, keys[kind], "t", group->times[kind]);
  for (guint i = 0; i < group->reasons->len; i++)
    if (g_array_index (group->reasons, guint64, i) > 0)
      g_variant_dict_insert (&reasons, _weft_names_get (&self->reasons, i)->str, "t",
                             g_array_index (group->reasons, guint64, i));
  g_variant_dict_insert_value (&dict, "blocked_on", g_variant_dict_end (&reasons));
  return g_variant_dict_end (&dict);
}

static void
add_kernel_times (const KernelThread *thread, GVariantDict *dict)
{
  static const WeftSpanKind kinds[] = { WEFT_SPAN_KIND_RUNNING, WEFT_SPAN_KIND_PREEMPTED,
                                        WEFT_SPAN_KIND_BLOCKED };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    g_variant_dict_insert (dict, keys[kinds[i]], "t", thread->times[kinds[i]]);
}

/* Threads that only sleep have the most time off the processor, and say the least. */
static int
compare_kernel_threads (gconstpointer a, gconstpointer b)
{
  const KernelThread *first = a;
  const KernelThread *second = b;

  return _weft_compare_u64_falling (
      &(guint64){ first->times[WEFT_SPAN_KIND_RUNNING] + first->times[WEFT_SPAN_KIND_PREEMPTED] },
      &(guint64){ second->times[WEFT_SPAN_KIND_RUNNING] +
                  second->times[WEFT_SPAN_KIND_PREEMPTED] });
}

static GVariant *
describe_off_cpu (WeftReportThreads *self, guint limit)
{
  g_autoptr (GArray) sorted = g_array_copy (self->kernel_threads);
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;
  GVariantDict summary = G_VARIANT_DICT_INIT (NULL);
  KernelThread sum = { 0 };
  guint n_listed = 0;

  g_array_sort (sorted, compare_kernel_threads);
  for (guint i = 0; i < sorted->len; i++)
    {
      const KernelThread *thread = &g_array_index (sorted, KernelThread, i);
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      for (guint kind = 0; kind < N_KINDS; kind++)
        sum.times[kind] += thread->times[kind];
      if (thread->off_cpu + thread->times[WEFT_SPAN_KIND_RUNNING] == 0 || n_listed++ >= limit)
        continue;
      _weft_report_name_track (self->profile->tracks->pdata[thread->track], &dict);
      add_kernel_times (thread, &dict);
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  add_kernel_times (&sum, &summary);
  g_variant_dict_insert_value (&summary, "threads", g_variant_builder_end (&list));
  return g_variant_dict_end (&summary);
}

void
_weft_report_threads_summarize (WeftReportThreads *self, guint limit, GVariantDict *summary)
{
  g_autoptr (GList) groups = sort_groups (self);
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;
  guint n_listed = 0;

  for (GList *item = groups; item != NULL && n_listed++ < limit; item = item->next)
    g_variant_builder_add_value (&list, describe_group (self, item->data));
  g_variant_dict_insert_value (summary, "green_threads", g_variant_builder_end (&list));
  g_variant_dict_insert (summary, "green_thread_count", "t", self->n_green_threads);
  if (self->kernel_threads->len > 0)
    g_variant_dict_insert_value (summary, "off_cpu", describe_off_cpu (self, limit));
}

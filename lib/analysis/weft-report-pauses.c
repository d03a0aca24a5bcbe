/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-report-private.h"

/* Collections, and the waits before them. */

/* Past this many pauses, the percentiles come from an even selection. */
#define MAX_PAUSES (1 << 20)
#define MAX_SYNCS 1000

typedef struct
{
  guint64 duration;
  guint64 begin;
  guint process;
  char *cause;
} Sync;

struct _WeftReportPauses
{
  WeftProfile *profile;
  guint64 count;
  guint64 total;
  guint64 longest;
  GArray *durations; /* every stride-th */
  guint64 stride;
  guint64 sync_total;
  GArray *syncs; /* the longest */
  guint64 least_sync;
  GArray *open_syncs; /* by process: every capability has a span of it, and all end together */
};

static void
sync_clear (gpointer data)
{
  g_free (((Sync *) data)->cause);
}

WeftReportPauses *
_weft_report_pauses_new (WeftProfile *profile)
{
  WeftReportPauses *self = g_new (WeftReportPauses, 1);

  *self = (WeftReportPauses){ profile, .durations = _weft_array_new (sizeof (guint64), NULL),
                              .stride = 1, .syncs = _weft_array_new (sizeof (Sync), sync_clear),
                              .open_syncs = _weft_array_new (sizeof (Sync), sync_clear) };
  return self;
}

void
_weft_report_pauses_free (WeftReportPauses *self)
{
  g_array_unref (self->durations);
  g_array_unref (self->syncs);
  g_array_unref (self->open_syncs);
  g_free (self);
}

void
_weft_report_pauses_add (WeftReportPauses *self, guint64 duration)
{
  self->total += duration;
  self->longest = MAX (self->longest, duration);
  if (self->count++ % self->stride != 0)
    return;
  if (self->durations->len == MAX_PAUSES)
    {
      _weft_array_halve (self->durations);
      self->stride *= 2;
    }
  g_array_append_val (self->durations, duration);
}

static void
keep_longest_syncs (WeftReportPauses *self)
{
  g_array_sort (self->syncs, _weft_compare_u64_falling);
  if (self->syncs->len <= MAX_SYNCS)
    return;
  self->least_sync = g_array_index (self->syncs, Sync, MAX_SYNCS).duration;
  g_array_set_size (self->syncs, MAX_SYNCS);
}

static void
close_sync (WeftReportPauses *self, Sync *sync)
{
  self->sync_total += sync->duration;
  if (sync->duration > self->least_sync)
    g_array_append_vals (self->syncs, sync, 1);
  else
    sync_clear (sync);
  *sync = (Sync){ 0 };
  if (self->syncs->len == 2 * MAX_SYNCS)
    keep_longest_syncs (self);
}

void
_weft_report_pauses_add_sync (WeftReportPauses *self, guint process, guint64 begin, guint64 end,
                              const char *cause)
{
  Sync *sync = _weft_array_reach (self->open_syncs, process);

  if (end != sync->begin + sync->duration)
    close_sync (self, sync);
  if (end - begin <= sync->duration)
    return;
  sync_clear (sync);
  *sync = (Sync){ end - begin, begin, process, cause[0] != '\0' ? g_strdup (cause) : NULL };
}

/* By the nearest rank. */
static guint64
get_percentile (const GArray *sorted, guint percent)
{
  return g_array_index (sorted, guint64, ((guint64) sorted->len * percent + 99) / 100 - 1);
}

static GVariant *
list_syncs (WeftReportPauses *self, guint limit)
{
  GVariantBuilder list = WEFT_LIST_BUILDER_INIT;

  for (guint i = 0; i < MIN (self->syncs->len, limit); i++)
    {
      const Sync *sync = &g_array_index (self->syncs, Sync, i);
      GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&dict, "time", "t", sync->begin);
      g_variant_dict_insert (&dict, "duration", "t", sync->duration);
      g_variant_dict_insert (&dict, "pid", "i",
                             weft_process_get_pid (self->profile->processes->pdata[sync->process]));
      if (sync->cause != NULL)
        g_variant_dict_insert (&dict, "held_up_by", "s", sync->cause);
      g_variant_builder_add_value (&list, g_variant_dict_end (&dict));
    }
  return g_variant_builder_end (&list);
}

void
_weft_report_pauses_summarize (WeftReportPauses *self, guint limit, GVariantDict *summary)
{
  g_autoptr (GArray) sorted = g_array_copy (self->durations);
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  for (guint process = 0; process < self->open_syncs->len; process++)
    close_sync (self, &g_array_index (self->open_syncs, Sync, process));
  keep_longest_syncs (self);
  if (self->count == 0 && self->syncs->len == 0)
    return;
  g_array_sort (sorted, _weft_compare_u64);
  g_variant_dict_insert (&dict, "count", "t", self->count);
  g_variant_dict_insert (&dict, "total", "t", self->total);
  g_variant_dict_insert (&dict, "median", "t", self->count > 0 ? get_percentile (sorted, 50) : 0);
  g_variant_dict_insert (&dict, "p99", "t", self->count > 0 ? get_percentile (sorted, 99) : 0);
  g_variant_dict_insert (&dict, "longest", "t", self->longest);
  g_variant_dict_insert (&dict, "sync_total", "t", self->sync_total);
  g_variant_dict_insert_value (&dict, "syncs", list_syncs (self, limit));
  g_variant_dict_insert_value (summary, "gc", g_variant_dict_end (&dict));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-sparks-private.h"

/* A spark thread runs one spark after another. Each lasts until the thread takes the next or ends,
 * and only the time in which the thread ran counts. */

/* A spark thread's present spark. */
typedef struct
{
  guint64 begin; /* 0 if the log has told of none */
  guint64 time;  /* in the thread's runs that have ended */
} Spark;

struct _WeftGhcSparks
{
  WeftGhcCounters *counters;
  GHashTable *by_thread;
};

WeftGhcSparks *
_weft_ghc_sparks_new (WeftGhcCounters *counters)
{
  WeftGhcSparks *self = g_new (WeftGhcSparks, 1);

  *self = (WeftGhcSparks){ counters, g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  return self;
}

void
_weft_ghc_sparks_free (WeftGhcSparks *self)
{
  g_hash_table_unref (self->by_thread);
  g_free (self);
}

void
_weft_ghc_sparks_add_thread (WeftGhcSparks *self, guint32 thread)
{
  g_hash_table_insert (self->by_thread, GUINT_TO_POINTER (thread), g_new0 (Spark, 1));
}

/* Books the run up to @time. Returns NULL unless it is a spark thread's. */
static Spark *
charge (WeftGhcSparks *self, const WeftGhcRun *run, guint64 time)
{
  Spark *spark = run->is_running && g_hash_table_size (self->by_thread) > 0
                     ? g_hash_table_lookup (self->by_thread, GUINT_TO_POINTER (run->thread))
                     : NULL;

  if (spark != NULL)
    spark->time += time - MIN (time, MAX (spark->begin, run->since));
  return spark;
}

static void
end_spark (WeftGhcSparks *self, const Spark *spark, guint64 time)
{
  if (spark->begin != 0)
    _weft_ghc_counters_add_spark_size (self->counters, time, spark->time);
}

void
_weft_ghc_sparks_begin (WeftGhcSparks *self, const WeftGhcRun *run, guint64 time)
{
  Spark *spark = charge (self, run, time);

  if (spark == NULL)
    return;
  end_spark (self, spark, time);
  *spark = (Spark){ time };
}

/* For a run that is about to end. */
void
_weft_ghc_sparks_note_stop (WeftGhcSparks *self, const WeftGhcRun *run, const WeftGhcStop *stop)
{
  guint64 time = stop->time;
  const Spark *spark = charge (self, run, time);

  if (spark == NULL)
    return;
  _weft_ghc_counters_add_spark_time (self->counters, run->cap, time, time - MIN (time, run->since));
  if (stop->status != WEFT_EVENTLOG_STOP_STATUS_FINISHED)
    return;
  end_spark (self, spark, time);
  g_hash_table_remove (self->by_thread, GUINT_TO_POINTER (run->thread));
}

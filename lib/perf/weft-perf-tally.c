/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-tally-private.h"

typedef struct
{
  guint64 id;
  gint64 tid;
  guint64 value;
} Total;

static guint
total_hash (gconstpointer key)
{
  const Total *total = key;

  return (guint) (total->id * 0x9e3779b1 + total->tid);
}

static gboolean
total_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, G_STRUCT_OFFSET (Total, value)) == 0;
}

void
_weft_perf_tally_init (WeftPerfTally *self)
{
  self->previous = g_hash_table_new_full (total_hash, total_equal, g_free, NULL);
  self->shares = g_array_new (FALSE, FALSE, sizeof (WeftPerfShare));
}

void
_weft_perf_tally_clear (WeftPerfTally *self)
{
  g_clear_pointer (&self->previous, g_hash_table_unref);
  g_clear_pointer (&self->shares, g_array_unref);
}

static guint64
measure_growth (WeftPerfTally *self, Total now)
{
  Total *total = g_hash_table_lookup (self->previous, &now);
  guint64 before = total != NULL ? total->value : 0;

  if (total != NULL)
    total->value = now.value;
  else
    g_hash_table_add (self->previous, g_memdup2 (&now, sizeof now));
  /* A counter falls only if it was reset, or if its thread's id was used again. */
  return now.value >= before ? now.value - before : now.value;
}

/* Whether the sample stands for anything but itself. If so, self->shares says for what. */
gboolean
_weft_perf_tally_split (WeftPerfTally *self, const WeftPerfSample *sample)
{
  const WeftAny *any = &sample->common.any;
  const WeftPerfEvent *leader = _weft_perf_any_get_event (any);

  if (sample->counters.data == NULL || (leader->read_format & WEFT_READ_ID) == 0)
    return FALSE;
  g_array_set_size (self->shares, 0);
  for (guint i = 0; i < sample->counters.length; i++)
    {
      WeftPerfCounter counter;
      WeftPerfShare share;

      _weft_any_decode_row (any, &sample->counters, i, &weft_perf_counter_kind, &counter.any);
      share.event = _weft_perf_header_find_event (any->header, counter.id);
      if (share.event == WEFT_PERF_NO_EVENT)
        continue;
      share.period = measure_growth (
          self, (Total){ counter.id, leader->flags & WEFT_ATTR_INHERIT ? sample->common.tid : 0,
                         counter.value });
      if (share.period > 0)
        g_array_append_val (self->shares, share);
    }
  return TRUE;
}

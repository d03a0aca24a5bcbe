/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-perf-cut-private.h"
#include "weft-perf-out-private.h"
#include "weft-perf-sieve-private.h"
#include "weft-perf-source-private.h"

/* Chooses the records of a filtered copy: those that pass, and those that give them their names. A
 * first pass finds the processes that matter, since their maps come before their samples. */

/* How long after a sample the user part of its call chain may come. */
#define DEFERRAL 1000000000

struct _WeftPerfCut
{
  WeftFilter *filter;
  guint64 origin;
  GHashTable *needed;  /* pids */
  GHashTable *parents; /* by pid */
  GHashTable *execed;  /* pids that no longer have their parent's maps */

  WeftPerfSieve *sieve;
  GHashTable *kept_totals; /* by counter and thread */
  GByteArray *copy;
};

void
_weft_perf_cut_free (WeftPerfCut *self)
{
  _weft_perf_sieve_free (self->sieve);
  g_hash_table_unref (self->needed);
  g_hash_table_unref (self->parents);
  g_hash_table_unref (self->execed);
  g_hash_table_unref (self->kept_totals);
  g_byte_array_unref (self->copy);
  g_free (self);
}

/* It must see every record in order. */
static gboolean
passes (WeftPerfCut *self, const WeftPerfStorage *record)
{
  const WeftRaw *raw = &record->any.raw;
  guint64 begin;
  guint64 end;

  _weft_filter_get_window (self->filter, self->origin, &begin, &end);
  return _weft_perf_sieve_passes (self->sieve, record) && raw->time >= begin && raw->time < end;
}

static gboolean
describes_process (guint kind)
{
  return _weft_tasks_wants (kind) || kind == WEFT_PERF_KIND_MMAP ||
         kind == WEFT_PERF_KIND_NAMESPACES;
}

static void
need (WeftPerfCut *self, gpointer pid)
{
  gpointer ancestor = pid;

  g_hash_table_add (self->needed, pid);
  if (g_hash_table_contains (self->execed, pid))
    return;
  /* Each link is followed once, which also ends a cycle of reused pids. */
  while (g_hash_table_steal_extended (self->parents, ancestor, NULL, &ancestor))
    g_hash_table_add (self->needed, ancestor);
}

static void
survey (WeftPerfCut *self, const WeftPerfStorage *record)
{
  gpointer pid = GINT_TO_POINTER (record->common.pid);
  guint kind = record->any.raw.kind;

  if (kind == WEFT_PERF_KIND_FORK && record->common.pid != record->fork_record.ppid &&
      !record->fork_record.is_synthesized)
    {
      g_hash_table_insert (self->parents, pid, GINT_TO_POINTER (record->fork_record.ppid));
      g_hash_table_remove (self->execed, pid);
    }
  else if (kind == WEFT_PERF_KIND_COMM && record->comm_record.is_exec)
    {
      g_hash_table_add (self->execed, pid);
    }
  if (passes (self, record) && kind < WEFT_PERF_KIND_HEADER_ATTR && !describes_process (kind))
    need (self, pid);
}

/* Reads all of @input, and leaves it at its start again. */
WeftPerfCut *
_weft_perf_cut_new (WeftInput *input, WeftFilter *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftPerfCut) self = g_new (WeftPerfCut, 1);
  g_autoptr (WeftSource) source = NULL;
  gboolean is_file = !weft_input_is_folder (input);
  WeftPerfStorage record;
  WeftBatch *batch;

  *self = (WeftPerfCut){ filter,
                         G_MAXUINT64,
                         g_hash_table_new (NULL, NULL),
                         g_hash_table_new (NULL, NULL),
                         g_hash_table_new (NULL, NULL),
                         _weft_perf_sieve_new (filter),
                         .kept_totals = g_hash_table_new_full (
                             g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, g_free),
                         .copy = g_byte_array_new () };
  if (is_file && !weft_input_make_seekable (input, cancellable, error))
    return NULL;
  source = _weft_perf_source_open (input, cancellable, error);
  if (source == NULL)
    return NULL;
  for (; (batch = _weft_source_next (source, cancellable)) != NULL; _weft_batch_free (batch))
    {
      self->origin = MIN (self->origin, batch->start_time);
      for (guint i = 0; i < batch->n_records; i++)
        {
          _weft_any_decode (&record.any, &weft_perf_schema, &batch->records[i], batch->header);
          survey (self, &record);
        }
    }
  if ((source->failure != NULL && !_weft_source_get_outcome (source, error)) ||
      (is_file && !weft_input_seek (input, 0, cancellable, error)))
    return NULL;
  _weft_perf_sieve_free (self->sieve);
  self->sieve = _weft_perf_sieve_new (filter);
  return g_steal_pointer (&self);
}

static guint64
get_kept_growth (WeftPerfCut *self, const WeftPerfHeader *header, guint event)
{
  const GArray *shares = self->sieve->tally.shares;

  for (guint i = 0; i < shares->len; i++)
    if (g_array_index (shares, WeftPerfShare, i).event == event &&
        _weft_perf_sieve_passes_event (self->sieve, header, event))
      return g_array_index (shares, WeftPerfShare, i).period;
  return 0;
}

/* Counters are running totals, so the growth in the samples that are left out would go to the next
 * that is kept. Each becomes the total of its kept growth. */
static void
rebase_counters (WeftPerfCut *self, const WeftPerfSample *sample, WeftRaw *raw)
{
  const WeftAny *any = &sample->common.any;
  const WeftPerfEvent *leader = _weft_perf_any_get_event (any);
  const WeftSlice *rows = &sample->counters;

  g_byte_array_append (g_byte_array_set_size (self->copy, 0), raw->data, raw->size);
  for (gsize i = 0; i < rows->length && (leader->read_format & WEFT_READ_ID); i++)
    {
      g_autoptr (GBytes) key = NULL;
      WeftPerfCounter counter;
      guint64 *total;

      _weft_any_decode_row (any, rows, i, &weft_perf_counter_kind, &counter.any);
      key = g_bytes_new (
          (guint64[]){ counter.id, leader->flags & WEFT_ATTR_INHERIT ? sample->common.tid : 0 },
          2 * sizeof (guint64));
      total = g_hash_table_lookup (self->kept_totals, key);
      if (total == NULL)
        {
          total = g_new0 (guint64, 1);
          g_hash_table_insert (self->kept_totals, g_bytes_ref (key), total);
        }
      *total += get_kept_growth (self, any->header,
                                 _weft_perf_header_find_event (any->header, counter.id));
      _weft_store (self->copy->data + (rows->data - raw->data) + i * rows->width, *total, 8,
                   rows->swap);
    }
  raw->data = self->copy->data;
}

/* It must see every record in order, and may point @raw at a changed copy. */
gboolean
_weft_perf_cut_keeps (WeftPerfCut *self, WeftRaw *raw, WeftPerfHeader *header)
{
  WeftPerfStorage record;
  gboolean is_needed;
  gboolean has_passed;
  guint64 begin;
  guint64 end;

  _weft_any_decode (&record.any, &weft_perf_schema, raw, header);
  _weft_filter_get_window (self->filter, self->origin, &begin, &end);
  has_passed = passes (self, &record);
  is_needed = record.common.pid == -1 ||
              g_hash_table_contains (self->needed, GINT_TO_POINTER (record.common.pid));
  switch (raw->kind)
    {
    case WEFT_PERF_KIND_SAMPLE:
      if (has_passed && record.sample_record.counters.data != NULL)
        rebase_counters (self, &record.sample_record, raw);
      return has_passed;
    case WEFT_PERF_KIND_KSYMBOL:
    case WEFT_PERF_KIND_BPF_EVENT:
    case WEFT_PERF_KIND_CGROUP:
    case WEFT_PERF_KIND_TEXT_POKE:
      return raw->time < end;
    case WEFT_PERF_KIND_LOST_SAMPLES:
      /* One with no time is the whole recording's total. */
      if (raw->time == 0)
        return !weft_filter_get_time_range (self->filter, NULL, NULL);
      G_GNUC_FALLTHROUGH;
    case WEFT_PERF_KIND_LOST:
    case WEFT_PERF_KIND_THROTTLE:
    case WEFT_PERF_KIND_UNTHROTTLE:
      return raw->time >= begin && raw->time < end;
    case WEFT_PERF_KIND_CALLCHAIN_DEFERRED:
      return is_needed && raw->time >= begin && raw->time - MIN (raw->time, DEFERRAL) < end;
    default:
      return describes_process (raw->kind) ? is_needed && raw->time < end
                                           : has_passed || raw->kind >= WEFT_PERF_KIND_HEADER_ATTR;
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-sorter-private.h"
#include "weft-spill-private.h"

/* Recordings are made of long stretches that are already sorted: one CPU's share of a round, or
 * one capability's block. So nothing is sorted here. A batch is cut into such runs, and a heap
 * merges them. Past the budget, the runs in memory are merged into one in a temporary file,
 * which then takes part in the heap a block at a time. */

/* A record that is only this far out of place is moved, which is cheaper than a new run. */
#define MAX_SHIFT 16
/* Each holds a block in memory, so when there are this many they are merged too. */
#define MAX_SPILLED_RUNS 192

typedef struct
{
  WeftBatch *batch;
  guint n_runs;
  guint64 last_output;
} Held;

typedef struct
{
  const WeftRaw *next;
  const WeftRaw *end;
  Held *held;
  WeftSpill *spill; /* where the run goes on, if anywhere */
  guint64 spill_offset;
  guint64 spill_end;
} Run;

struct _WeftSorter
{
  GArray *heap;
  WeftSpill *spill;
  guint n_spilled_runs;
  gsize budget;
  gsize used;
  guint64 n_outputs;
  guint64 n_added;
  guint64 n_taken;
};

static inline gboolean
precedes (const WeftRaw *a, const WeftRaw *b)
{
  return a->time < b->time || (a->time == b->time && a->sequence < b->sequence);
}

static void
push (GArray *heap, Run run)
{
  guint at = heap->len;
  Run *runs = (Run *) (gpointer) g_array_set_size (heap, at + 1)->data;

  for (; at > 0 && precedes (run.next, runs[(at - 1) / 2].next); at = (at - 1) / 2)
    runs[at] = runs[(at - 1) / 2];
  runs[at] = run;
}

static inline void
sink_top (GArray *heap)
{
  Run *runs = (Run *) (gpointer) heap->data;

  for (guint at = 0, child = 1; child < heap->len; at = child, child = 2 * at + 1)
    {
      Run moved;

      if (child + 1 < heap->len && precedes (runs[child + 1].next, runs[child].next))
        child++;
      if (precedes (runs[at].next, runs[child].next))
        break;
      moved = runs[at];
      runs[at] = runs[child];
      runs[child] = moved;
    }
}

static void
drop_held (WeftSorter *self, Run *run)
{
  Held *held = g_steal_pointer (&run->held);
  WeftChunk *chunk;

  if (held == NULL)
    return;
  chunk = held->batch->chunks->pdata[0];
  if (run->spill == NULL)
    self->used -= sizeof (Run);
  if (--held->n_runs > 0)
    return;
  if (run->spill == NULL)
    self->used -=
        held->batch->n_records * sizeof (WeftRaw) + (--chunk->n_queued == 0 ? chunk->capacity : 0);
  _weft_batch_free (held->batch);
  g_free (held);
}

static void
drop_run (WeftSorter *self, Run *run)
{
  drop_held (self, run);
  self->n_spilled_runs -= run->spill != NULL;
  g_clear_pointer (&run->spill, _weft_spill_unref);
}

static gboolean
load_block (Run *run, GError **error)
{
  WeftBatch *batch = _weft_spill_read_block (run->spill, &run->spill_offset, error);

  if (batch == NULL)
    return FALSE;
  run->held = g_new (Held, 1);
  *run->held = (Held){ batch, 1, 0 };
  run->next = batch->records;
  run->end = batch->records + batch->n_records;
  return TRUE;
}

static inline gboolean
step (WeftSorter *self, GArray *heap, GError **error)
{
  Run *top = &g_array_index (heap, Run, 0);
  gboolean sound = TRUE;

  if (++top->next == top->end)
    {
      gboolean goes_on = top->spill_offset < top->spill_end;

      drop_held (self, top);
      if (goes_on)
        sound = load_block (top, error);
      if (!goes_on || !sound)
        {
          drop_run (self, top);
          g_array_remove_index_fast (heap, 0);
        }
    }
  sink_top (heap);
  return sound;
}

static void
free_heap (WeftSorter *self, GArray *heap)
{
  for (guint i = 0; i < heap->len; i++)
    drop_run (self, &g_array_index (heap, Run, i));
  g_array_unref (heap);
}

WeftSorter *
_weft_sorter_new (gsize budget)
{
  WeftSorter *self = g_new0 (WeftSorter, 1);

  self->heap = g_array_new (FALSE, FALSE, sizeof (Run));
  self->budget = budget;
  return self;
}

void
_weft_sorter_free (WeftSorter *self)
{
  free_heap (self, self->heap);
  g_clear_pointer (&self->spill, _weft_spill_unref);
  g_free (self);
}

static void
add_run (WeftSorter *self, Held *held, const WeftRaw *start, const WeftRaw *end)
{
  held->n_runs++;
  self->used += sizeof (Run);
  push (self->heap, (Run){ start, end, held });
}

/* Takes a batch that is not empty, lies in one chunk, and is in sequence order. */
void
_weft_sorter_add (WeftSorter *self, WeftBatch *batch)
{
  WeftChunk *chunk = batch->chunks->pdata[0];
  WeftRaw *start = batch->records;
  WeftRaw *end = start + batch->n_records;
  Held *held = g_new0 (Held, 1);

  held->batch = batch;
  self->n_added += batch->n_records;
  self->used +=
      batch->n_records * sizeof (WeftRaw) + (chunk->n_queued++ == 0 ? chunk->capacity : 0);
  for (WeftRaw *raw = start + 1; raw < end; raw++)
    {
      WeftRaw moved;
      WeftRaw *at = raw;

      if (G_LIKELY (raw->time >= raw[-1].time))
        continue;
      if (raw - start > MAX_SHIFT && raw->time < raw[-MAX_SHIFT].time)
        {
          add_run (self, held, start, raw);
          start = raw;
          continue;
        }
      for (moved = *raw; at > start && moved.time < at[-1].time; at--)
        *at = at[-1];
      *at = moved;
    }
  add_run (self, held, start, end);
}

gboolean
_weft_sorter_is_full (WeftSorter *self)
{
  return self->used > self->budget;
}

/* Moves the records in memory to a temporary file. */
gboolean
_weft_sorter_spill (WeftSorter *self, GCancellable *cancellable, GError **error)
{
  gboolean merge_all = self->n_spilled_runs >= MAX_SPILLED_RUNS;
  g_autoptr (GArray) old = NULL;
  GArray *leaving;
  Run run = { 0 };
  gboolean sound = TRUE;

  if (merge_all)
    g_clear_pointer (&self->spill, _weft_spill_unref);
  if (self->spill == NULL)
    self->spill = _weft_spill_new (error);
  if (self->spill == NULL)
    return FALSE;

  old = self->heap;
  self->heap = g_array_new (FALSE, FALSE, sizeof (Run));
  leaving = g_array_new (FALSE, FALSE, sizeof (Run));
  for (guint i = 0; i < old->len; i++)
    push (merge_all || g_array_index (old, Run, i).spill == NULL ? leaving : self->heap,
          g_array_index (old, Run, i));

  run.spill_offset = _weft_spill_get_size (self->spill);
  while (sound && leaving->len > 0)
    sound = !(merge_all && g_cancellable_set_error_if_cancelled (cancellable, error)) &&
            _weft_spill_add (self->spill, g_array_index (leaving, Run, 0).next, error) &&
            step (self, leaving, error);
  free_heap (self, leaving);
  if (!sound || !_weft_spill_end_block (self->spill, error))
    return FALSE;

  run.spill = self->spill;
  run.spill_end = _weft_spill_get_size (self->spill);
  if (!load_block (&run, error))
    return FALSE;
  _weft_spill_ref (run.spill);
  self->n_spilled_runs++;
  push (self->heap, run);
  return TRUE;
}

static inline gboolean
has_up_to (WeftSorter *self, guint64 limit)
{
  return self->heap->len > 0 && g_array_index (self->heap, Run, 0).next->time <= limit;
}

/* The next batch of records whose time is at most @limit, or NULL if there are none. */
WeftBatch *
_weft_sorter_take (WeftSorter *self, guint64 limit, GError **error)
{
  g_autoptr (WeftBatch) batch = NULL;
  gsize size = 0;

  if (!has_up_to (self, limit))
    return NULL;
  batch = _weft_batch_new (WEFT_BATCH_RECORDS);
  self->n_outputs++;
  while (batch->n_records < WEFT_BATCH_RECORDS && size < (1 << 20) && has_up_to (self, limit))
    {
      Run *top = &g_array_index (self->heap, Run, 0);

      if (top->held->last_output != self->n_outputs)
        {
          top->held->last_output = self->n_outputs;
          g_ptr_array_add (batch->chunks, _weft_chunk_ref (top->held->batch->chunks->pdata[0]));
        }
      size += top->next->size;
      batch->records[batch->n_records++] = *top->next;
      if (!step (self, self->heap, error))
        return NULL;
    }
  self->n_taken += batch->n_records;
  return g_steal_pointer (&batch);
}

/* The share of the added records that has been taken. */
double
_weft_sorter_get_fraction (WeftSorter *self)
{
  return self->n_added > 0 ? (double) self->n_taken / (double) self->n_added : 0;
}

gboolean
_weft_sorter_is_empty (WeftSorter *self)
{
  return self->heap->len == 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "fuzz.h"
#include "weft-cursor-private.h"
#include "weft-sorter-private.h"

/* The input is a script of additions, releases and spills. The sorter must agree with a plain
 * sorted sequence. */

#define MAX_RECORDS 3000

typedef struct
{
  WeftSorter *sorter;
  GSequence *waiting;
  WeftCursor script;
  guint64 time;
  guint64 sequence;
} Run;

static int
compare (gconstpointer left, gconstpointer right, gpointer unused)
{
  const WeftRaw *a = left;
  const WeftRaw *b = right;

  if (a->time != b->time)
    return a->time < b->time ? -1 : 1;
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

/* Mostly small steps in either direction, which may wrap around. */
static guint64
next_time (Run *run)
{
  gint8 step = (gint8) _weft_cursor_u8 (&run->script);

  run->time = step == G_MININT8 ? _weft_cursor_u64 (&run->script) : run->time + step;
  return run->time;
}

/* Two batches share a chunk, as those of one read do. */
static void
add (Run *run, guint count)
{
  guint size = 1 + _weft_cursor_u8 (&run->script) * (count < 4 ? 160 : 1);
  WeftChunk *chunk = _weft_chunk_new (NULL, (gsize) 2 * count * size);
  guint8 *at = chunk->data;

  for (guint half = 0; half < 2; half++)
    {
      WeftBatch *batch = _weft_batch_new (count);

      g_ptr_array_add (batch->chunks, _weft_chunk_ref (chunk));
      for (; batch->n_records < count; at += size)
        {
          WeftRaw raw = { at, next_time (run), run->sequence++, size, count, half, size };

          memset (at, (guint8) raw.sequence, size);
          batch->records[batch->n_records++] = raw;
          g_sequence_insert_sorted (run->waiting, g_memdup2 (&raw, sizeof raw), compare, NULL);
        }
      _weft_sorter_add (run->sorter, batch);
    }
  _weft_chunk_unref (chunk);
}

static void
release (Run *run, guint64 limit)
{
  g_autoptr (GError) error = NULL;
  GSequenceIter *first;
  WeftBatch *batch;

  while ((batch = _weft_sorter_take (run->sorter, limit, &error)) != NULL)
    {
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
        {
          const WeftRaw *expected;

          first = g_sequence_get_begin_iter (run->waiting);
          expected = g_sequence_get (first);
          g_assert_cmpuint (raw->time, <=, limit);
          g_assert_cmpint (compare (raw, expected, NULL), ==, 0);
          g_assert_true (raw->size == expected->size && raw->kind == expected->kind &&
                         raw->flags == expected->flags && raw->context == expected->context);
          g_assert_cmpuint (raw->data[0], ==, (guint8) raw->sequence);
          g_assert_cmpuint (raw->data[raw->size - 1], ==, (guint8) raw->sequence);
          g_sequence_remove (first);
        }
      _weft_batch_free (batch);
    }
  g_assert_no_error (error);
  first = g_sequence_get_begin_iter (run->waiting);
  g_assert_cmpint (_weft_sorter_is_empty (run->sorter), ==, g_sequence_iter_is_end (first));
  g_assert_true (g_sequence_iter_is_end (first) ||
                 ((WeftRaw *) g_sequence_get (first))->time > limit);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GSequence) waiting = g_sequence_new (g_free);
  Run run = { NULL, waiting };

  if (size == 0)
    return 0;
  run.script = _weft_cursor (data + 1, size - 1, FALSE);
  run.sorter = _weft_sorter_new ((gsize) data[0] * data[0] * 16);
  while (!run.script.overrun && run.sequence < MAX_RECORDS)
    {
      guint8 step = _weft_cursor_u8 (&run.script);

      if (step >= 0xc0)
        release (&run, next_time (&run));
      else
        add (&run, 1 + step % 64);
      if (_weft_sorter_is_full (run.sorter))
        g_assert_true (_weft_sorter_spill (run.sorter, NULL, NULL));
      g_assert_false (_weft_sorter_is_full (run.sorter));
    }
  /* Otherwise it is freed with records in it, as after a cancellation. */
  if (size % 4 != 0)
    release (&run, G_MAXUINT64);
  _weft_sorter_free (run.sorter);
  return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "weft-sorter-private.h"

#define BATCH 200

/* Each record's bytes are its sequence number, so that a spill must bring them back too. */
static void
add_batch (WeftSorter *sorter, GRand *rand, guint64 first, int spread)
{
  WeftChunk *chunk = _weft_chunk_new (NULL, BATCH * sizeof first);
  WeftBatch *batch = _weft_batch_new (BATCH);

  g_ptr_array_add (batch->chunks, chunk);
  for (guint64 sequence = first; sequence < first + BATCH; sequence++)
    {
      guint8 *data =
          memcpy (chunk->data + batch->n_records * sizeof sequence, &sequence, sizeof sequence);

      batch->records[batch->n_records++] =
          (WeftRaw){ data, sequence / 4 + g_rand_int_range (rand, 0, spread), sequence,
                     sizeof sequence };
    }
  _weft_sorter_add (sorter, batch);
}

static void
check (gsize budget, int spread, guint n_batches, guint least_spills)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (spread);
  WeftSorter *sorter = _weft_sorter_new (budget);
  WeftRaw previous = { 0 };
  guint64 count = 0;
  guint n_spills = 0;
  WeftBatch *batch;

  for (guint64 i = 0; i < n_batches; i++)
    {
      add_batch (sorter, rand, 1 + i * BATCH, spread);
      if (!_weft_sorter_is_full (sorter))
        continue;
      g_assert_true (_weft_sorter_spill (sorter, NULL, NULL));
      g_assert_false (_weft_sorter_is_full (sorter));
      n_spills++;
    }
  while ((batch = _weft_sorter_take (sorter, G_MAXUINT64, NULL)) != NULL)
    {
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records;
           previous = *raw++, count++)
        {
          g_assert_true (raw->time > previous.time ||
                         (raw->time == previous.time && raw->sequence > previous.sequence));
          g_assert_cmpmem (raw->data, raw->size, &raw->sequence, sizeof raw->sequence);
        }
      _weft_batch_free (batch);
    }
  g_assert_cmpuint (count, ==, (guint64) n_batches * BATCH);
  g_assert_cmpuint (n_spills, >=, least_spills);
  _weft_sorter_free (sorter);
}

static void
test_nearly_sorted (void)
{
  check (G_MAXSIZE, 3, 100, 0);
}

static void
test_shuffled (void)
{
  check (G_MAXSIZE, 100000, 100, 0);
}

static void
test_spill (void)
{
  check (100000, 5000, 200, 10);
}

static void
test_spills_are_merged (void)
{
  check (1, 5000, 450, 450);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sorter/nearly-sorted", test_nearly_sorted);
  g_test_add_func ("/sorter/shuffled", test_shuffled);
  g_test_add_func ("/sorter/spill", test_spill);
  g_test_add_func ("/sorter/spills-are-merged", test_spills_are_merged);
  return g_test_run ();
}

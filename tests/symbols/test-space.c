/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "weft-space-private.h"

#define N_ADDRESSES 200
#define N_COPIES 6

/* A space beside a plain array that says the same for each address. */
typedef struct
{
  WeftSpace space;
  WeftRegion *regions[N_ADDRESSES];
  guint64 offsets[N_ADDRESSES];
} Pair;

static void
change (Pair *pair, GRand *rand, guint serial)
{
  guint start = g_rand_int_range (rand, 0, N_ADDRESSES);
  guint length = g_rand_int_range (rand, 0, g_rand_boolean (rand) ? 4 : 40);
  WeftMap map = { .start = start,
                  .end = MIN (start + length, N_ADDRESSES),
                  .offset = g_rand_int (rand),
                  .region = serial % 5 != 0 ? GUINT_TO_POINTER (serial) : NULL };
  gboolean covers = FALSE;

  for (guint address = start; address < map.end; address++)
    {
      covers |= pair->regions[address] != NULL;
      pair->regions[address] = map.region;
      pair->offsets[address] = map.offset + address - start;
    }
  g_assert_cmpint (_weft_space_set (&pair->space, map), ==, covers);
}

static void
check (const Pair *pair)
{
  guint64 end = 0;

  for (guint address = 0; address < N_ADDRESSES; address++)
    {
      const WeftMap *map = _weft_space_lookup (&pair->space, address);

      g_assert_true ((map != NULL ? map->region : NULL) == pair->regions[address]);
      if (map == NULL)
        continue;
      g_assert_cmpuint (map->offset + address - map->start, ==, pair->offsets[address]);
      end = address + 1;
    }
  g_assert_cmpuint (_weft_space_get_end (&pair->space), ==, end);
}

static void
test_copies_stay_apart (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Pair pairs[N_COPIES] = { 0 };

  for (guint serial = 1; serial <= 2000; serial++)
    {
      Pair *pair = &pairs[g_rand_int_range (rand, 0, N_COPIES)];
      const Pair *other = &pairs[g_rand_int_range (rand, 0, N_COPIES)];

      if (serial % 7 == 0 && pair != other)
        {
          _weft_space_clear (&pair->space);
          *pair = *other;
          pair->space = _weft_space_copy (&other->space);
        }
      change (pair, rand, serial);
      for (guint i = 0; i < N_COPIES; i++)
        check (&pairs[i]);
    }
  for (guint i = 0; i < N_COPIES; i++)
    _weft_space_clear (&pairs[i].space);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/space/copies-stay-apart", test_copies_stay_apart);
  return g_test_run ();
}

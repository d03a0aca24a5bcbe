/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-space-private.h"

/* @clock counts versions. */
WeftSpace *
_weft_space_new (guint32 *clock)
{
  WeftSpace *self = g_new (WeftSpace, 1);

  *self = (WeftSpace){ g_array_new (FALSE, FALSE, sizeof (WeftMap)), 1, ++*clock };
  return self;
}

WeftSpace *
_weft_space_share (WeftSpace *self)
{
  self->n_owners++;
  return self;
}

void
_weft_space_release (WeftSpace *self)
{
  if (--self->n_owners > 0)
    return;
  g_array_unref (self->maps);
  g_free (self);
}

const WeftMap *
_weft_space_lookup (const WeftSpace *self, guint64 address)
{
  guint count = _weft_count_up_to (self->maps, address);
  const WeftMap *map = count > 0 ? &g_array_index (self->maps, WeftMap, count - 1) : NULL;

  return map != NULL && address < map->end ? map : NULL;
}

/* Puts @map in place of whatever it covers. With no region, it only removes. */
void
_weft_space_set (WeftSpace **space, WeftMap map, guint32 *clock)
{
  WeftSpace *self = *space;
  WeftMap pieces[3];
  guint n_pieces = 0;
  guint first;
  guint end;

  if (map.start >= map.end)
    return;
  if (self->n_owners > 1)
    {
      *space = _weft_space_new (clock);
      g_array_append_vals ((*space)->maps, self->maps->data, self->maps->len);
      self->n_owners--;
      self = *space;
    }

  first =
      _weft_count_up_to (self->maps, map.start) - (_weft_space_lookup (self, map.start) != NULL);
  end = _weft_count_up_to (self->maps, map.end - 1);
  if (first < end && g_array_index (self->maps, WeftMap, first).start < map.start)
    {
      pieces[0] = g_array_index (self->maps, WeftMap, first);
      pieces[n_pieces++].end = map.start;
    }
  if (map.region != NULL)
    pieces[n_pieces++] = map;
  if (first < end && g_array_index (self->maps, WeftMap, end - 1).end > map.end)
    {
      WeftMap last = g_array_index (self->maps, WeftMap, end - 1);

      pieces[n_pieces++] =
          (WeftMap){ map.end, last.end, last.offset + (map.end - last.start), last.region };
    }
  if (first < end)
    {
      self->version = ++*clock;
      g_array_remove_range (self->maps, first, end - first);
    }
  g_array_insert_vals (self->maps, first, pieces, n_pieces);
}

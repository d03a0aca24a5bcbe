/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-stack-table-private.h"

void
_weft_stack_table_init (WeftStackTable *self)
{
  *self = (WeftStackTable){ g_ptr_array_new_with_free_func (g_free), WEFT_STACK_PAGE_WORDS,
                            g_array_new (FALSE, FALSE, sizeof (guint32)), g_new0 (guint64, 1024),
                            1024 };
}

void
_weft_stack_table_clear (WeftStackTable *self)
{
  g_clear_pointer (&self->pages, g_ptr_array_unref);
  g_clear_pointer (&self->places, g_array_unref);
  g_clear_pointer (&self->slots, g_free);
}

guint32
_weft_stack_hash (const guint *frames, guint n_frames)
{
  guint64 mixed = n_frames;

  for (guint i = 0; i < n_frames; i++)
    mixed = (mixed << 11 | mixed >> 53) + frames[i] * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return ((mixed ^ mixed >> 32) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9)) >> 32;
}

/* A lookup waits for memory twice. A caller with several rows can ask for all their slots, then
 * for all their rows, and so wait twice in all. */
void
_weft_stack_table_prefetch_slot (const WeftStackTable *self, guint32 hash)
{
  __builtin_prefetch (&self->slots[hash & (self->n_slots - 1)]);
}

void
_weft_stack_table_prefetch_row (const WeftStackTable *self, guint32 hash)
{
  guint64 slot;

  for (gsize at = hash; (slot = self->slots[at & (self->n_slots - 1)]) != 0; at++)
    if (slot >> 32 == hash)
      {
        _weft_row_prefetch ((WeftRow){ _weft_stack_table_locate (self, slot) });
        return;
      }
}

static void
grow (WeftStackTable *self)
{
  gsize n_slots = self->n_slots * 2;
  guint64 *slots = g_new0 (guint64, n_slots);

  for (gsize i = 0; i < self->n_slots; i++)
    {
      gsize at = self->slots[i] >> 32;

      if (self->slots[i] == 0)
        continue;
      while (slots[at & (n_slots - 1)] != 0)
        at++;
      slots[at & (n_slots - 1)] = self->slots[i];
    }
  g_free (self->slots);
  self->slots = slots;
  self->n_slots = n_slots;
}

static inline gboolean
holds (const guint16 *row, const guint *frames, guint n_frames)
{
  guint difference = 0;

  if (row[0] != n_frames)
    return row[0] == (n_frames | WEFT_ROW_WIDE) &&
           memcmp (row + WEFT_ROW_HEAD_WORDS, frames, n_frames * sizeof *frames) == 0;
  for (guint i = 0; i < n_frames; i++)
    difference |= row[WEFT_ROW_HEAD_WORDS + i] ^ frames[i];
  return difference == 0;
}

static guint32
append (WeftStackTable *self, const guint *frames, guint n_frames)
{
  guint all_bits = 0;
  guint32 place;
  guint16 *row;

  if (self->page_used + WEFT_ROW_HEAD_WORDS + 2 * (gsize) n_frames + 32 > WEFT_STACK_PAGE_WORDS)
    {
      g_ptr_array_add (self->pages, g_new (guint16, WEFT_STACK_PAGE_WORDS));
      self->page_used = 1;
    }
  place = (self->pages->len - 1) * WEFT_STACK_PAGE_WORDS + self->page_used;
  row = _weft_stack_table_locate (self, place);
  for (guint i = 0; i < n_frames; i++)
    {
      row[WEFT_ROW_HEAD_WORDS + i] = frames[i];
      all_bits |= frames[i];
    }
  row[0] = n_frames | (all_bits > G_MAXUINT16 ? WEFT_ROW_WIDE : 0);
  memcpy (row + 1, &self->places->len, sizeof self->places->len);
  if (row[0] & WEFT_ROW_WIDE)
    memcpy (row + WEFT_ROW_HEAD_WORDS, frames, n_frames * sizeof *frames);
  self->page_used += WEFT_ROW_HEAD_WORDS + (gsize) n_frames * (row[0] & WEFT_ROW_WIDE ? 2 : 1);
  g_array_append_val (self->places, place);
  return place;
}

/* Adds a row without looking whether it is there, for a table that is never searched. Returns its
 * number. */
guint
_weft_stack_table_append (WeftStackTable *self, const guint *frames, guint n_frames)
{
  append (self, frames, MIN (n_frames, WEFT_STACK_TABLE_MAX_DEPTH));
  return self->places->len - 1;
}

/* Finds the row, or adds it. Rows never move. @hash comes from _weft_stack_hash(). Frames past the
 * greatest depth are ignored. */
WeftRow
_weft_stack_table_intern_row (WeftStackTable *self, const guint *frames, guint n_frames,
                              guint32 hash)
{
  gsize at = hash;
  guint64 slot;

  n_frames = MIN (n_frames, WEFT_STACK_TABLE_MAX_DEPTH);
  for (; (slot = self->slots[at & (self->n_slots - 1)]) != 0; at++)
    if (slot >> 32 == hash && holds (_weft_stack_table_locate (self, slot), frames, n_frames))
      return (WeftRow){ _weft_stack_table_locate (self, slot) };
  slot = (guint64) hash << 32 | append (self, frames, n_frames);
  self->slots[at & (self->n_slots - 1)] = slot;
  if (self->places->len > self->n_slots / 4 * 3)
    grow (self);
  return (WeftRow){ _weft_stack_table_locate (self, slot) };
}

/* Copies a row into @frames, an array of guint. */
void
_weft_stack_table_get (const WeftStackTable *self, guint number, GArray *frames)
{
  const guint16 *row =
      _weft_stack_table_locate (self, g_array_index (self->places, guint32, number));

  g_array_set_size (frames, row[0] & ~WEFT_ROW_WIDE);
  if (row[0] & WEFT_ROW_WIDE)
    memcpy (frames->data, row + WEFT_ROW_HEAD_WORDS, frames->len * sizeof (guint));
  else
    for (guint i = 0, *copy = (guint *) (gpointer) frames->data; i < row[0]; i++)
      copy[i] = row[WEFT_ROW_HEAD_WORDS + i];
}

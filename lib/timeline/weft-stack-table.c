/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <string.h>

#include "weft-stack-table-private.h"

#define PAGE_WORDS (1 << 18)
#define WIDE 0x8000

/* A row is its length, with the bit WIDE if each frame takes two words, and then its frames. */

void
_weft_stack_table_init (WeftStackTable *self)
{
  *self = (WeftStackTable){ g_ptr_array_new_with_free_func (g_free), PAGE_WORDS, g_ptr_array_new (),
                            g_new0 (guint64, 1024), 1024 };
}

void
_weft_stack_table_clear (WeftStackTable *self)
{
  g_clear_pointer (&self->pages, g_ptr_array_unref);
  g_clear_pointer (&self->rows, g_ptr_array_unref);
  g_clear_pointer (&self->slots, g_free);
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

/* Writes the row behind the last one, without keeping it yet. Returns its words. */
static gsize
draft (WeftStackTable *self, const guint *frames, guint n_frames, guint16 **row, guint32 *hash)
{
  guint64 mixed = n_frames;
  guint all_bits = 0;
  guint16 *words;

  if (self->page_used + 1 + 2 * (gsize) n_frames > PAGE_WORDS)
    {
      g_ptr_array_add (self->pages, g_new (guint16, PAGE_WORDS));
      self->page_used = 0;
    }
  *row = words = (guint16 *) self->pages->pdata[self->pages->len - 1] + self->page_used;
  for (guint i = 0; i < n_frames; i++)
    {
      words[1 + i] = frames[i];
      all_bits |= frames[i];
      mixed = (mixed << 11 | mixed >> 53) + frames[i] * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
    }
  *hash = ((mixed ^ mixed >> 32) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9)) >> 32;
  words[0] = n_frames;
  if (all_bits <= G_MAXUINT16)
    return 1 + n_frames;
  words[0] |= WIDE;
  memcpy (words + 1, frames, n_frames * sizeof *frames);
  return 1 + 2 * (gsize) n_frames;
}

/* The row's number. If it equals the count of rows before the call, the row is new. Frames past
 * the first 32,767 are ignored. */
guint
_weft_stack_table_intern (WeftStackTable *self, const guint *frames, guint n_frames)
{
  guint16 *row;
  guint32 hash;
  gsize n_words = draft (self, frames, MIN (n_frames, WIDE - 1), &row, &hash);
  gsize at = hash;
  guint64 slot;

  for (; (slot = self->slots[at & (self->n_slots - 1)]) != 0; at++)
    {
      const guint16 *kept = slot >> 32 == hash ? self->rows->pdata[(guint32) slot - 1] : NULL;

      if (kept != NULL && kept[0] == row[0] && memcmp (kept, row, n_words * sizeof *row) == 0)
        return (guint32) slot - 1;
    }
  self->page_used += n_words;
  g_ptr_array_add (self->rows, row);
  self->slots[at & (self->n_slots - 1)] = (guint64) hash << 32 | self->rows->len;
  if (self->rows->len > self->n_slots / 4 * 3)
    grow (self);
  return self->rows->len - 1;
}

/* Copies a row into @frames, an array of guint. */
void
_weft_stack_table_get (const WeftStackTable *self, guint id, GArray *frames)
{
  const guint16 *row = self->rows->pdata[id];

  g_array_set_size (frames, row[0] & ~WIDE);
  if (row[0] & WIDE)
    memcpy (frames->data, row + 1, frames->len * sizeof (guint));
  else
    for (guint i = 0; i < frames->len; i++)
      g_array_index (frames, guint, i) = row[1 + i];
}

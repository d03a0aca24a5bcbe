/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>
#include <string.h>

#define WEFT_STACK_TABLE_MAX_DEPTH 0x7fff
#define WEFT_STACK_PAGE_WORDS (1 << 18)
#define WEFT_ROW_HEAD_WORDS 3
#define WEFT_ROW_WIDE 0x8000

/* Numbers the distinct rows of frame ids, from 0. A large recording has a million of them, so
 * they lie end to end, in 16 bits for each frame where that is enough. */
typedef struct
{
  GPtrArray *pages;
  gsize page_used;
  GArray *places; /* by number */
  guint64 *slots; /* a hash above a place; 0 if free */
  gsize n_slots;
} WeftStackTable;

/* A row where it lies: its length, with the bit WEFT_ROW_WIDE if each frame takes two words; its
 * number, in two words; and its frames. */
typedef struct
{
  const guint16 *words;
} WeftRow;

void _weft_stack_table_init (WeftStackTable *self);
void _weft_stack_table_clear (WeftStackTable *self);
guint32 _weft_stack_hash (const guint *frames, guint n_frames);
void _weft_stack_table_prefetch_slot (const WeftStackTable *self, guint32 hash);
void _weft_stack_table_prefetch_row (const WeftStackTable *self, guint32 hash);
WeftRow _weft_stack_table_intern_row (WeftStackTable *self, const guint *frames, guint n_frames,
                                      guint32 hash);
guint _weft_stack_table_append (WeftStackTable *self, const guint *frames, guint n_frames);
void _weft_stack_table_get (const WeftStackTable *self, guint number, GArray *frames);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftStackTable, _weft_stack_table_clear)

static inline guint
_weft_row_get_number (WeftRow row)
{
  guint number;

  memcpy (&number, row.words + 1, sizeof number);
  return number;
}

/* A page has spare room at its end for this. */
static inline void
_weft_row_prefetch (WeftRow row)
{
  __builtin_prefetch (row.words);
  __builtin_prefetch (row.words + 31);
}

/* The row's number. If it equals the count of rows before the call, the row is new. */
static inline guint
_weft_stack_table_intern (WeftStackTable *self, const guint *frames, guint n_frames)
{
  return _weft_row_get_number (
      _weft_stack_table_intern_row (self, frames, n_frames, _weft_stack_hash (frames, n_frames)));
}

/* A place counts words from the first page's start, and is never 0. */
static inline guint16 *
_weft_stack_table_locate (const WeftStackTable *self, guint32 place)
{
  return (guint16 *) self->pages->pdata[place / WEFT_STACK_PAGE_WORDS] +
         place % WEFT_STACK_PAGE_WORDS;
}

static inline WeftRow
_weft_stack_table_peek (const WeftStackTable *self, guint number)
{
  return (
      WeftRow){ _weft_stack_table_locate (self, g_array_index (self->places, guint32, number)) };
}

static inline guint
_weft_row_length (WeftRow row)
{
  return row.words[0] & ~WEFT_ROW_WIDE;
}

static inline guint
_weft_row_get (WeftRow row, guint index)
{
  guint frame;

  if (G_LIKELY (!(row.words[0] & WEFT_ROW_WIDE)))
    return row.words[WEFT_ROW_HEAD_WORDS + index];
  memcpy (&frame, row.words + WEFT_ROW_HEAD_WORDS + 2 * (gsize) index, sizeof frame);
  return frame;
}

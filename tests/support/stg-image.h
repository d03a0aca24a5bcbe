/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-stg-walker-private.h"

/* The memory of a made-up Haskell program, with its info tables. An address is an offset in it. The
 * numbers are those of GHC's ClosureTypes.h, InfoTables.h, Closures.h and TSO.h. */

typedef struct
{
  const guint8 *data;
  gsize size;
  guint64 code; /* that is being asked about */
  WeftTargetMemory memory;
  WeftStgTarget target;
} StgImage;

/* What the image begins with. */
enum
{
  STG_SP,
  STG_SP_LIM,
  STG_TASK,
  STG_MAX_FRAMES,
  STG_N_INPUTS
};

/* Each table takes two words and its code one. */
#define STG_CODE(index) (8 * (STG_N_INPUTS + 3 * (index) + 2))
#define STG_ONE_WORD STG_CODE (0)
#define STG_THREE_WORDS STG_CODE (1)
#define STG_UPDATE STG_CODE (2)
#define STG_BIG STG_CODE (3) /* with 4 more words */
#define STG_FUN STG_CODE (4)
#define STG_UNDERFLOW STG_CODE (5)
#define STG_STOP STG_CODE (6)
#define STG_STACK STG_CODE (7)
#define STG_INTERPRETED STG_CODE (8)
#define STG_RESERVED_WORDS 21

#define STG_WORDS(...)                                                                             \
  (const guint64[]){ __VA_ARGS__ }, G_N_ELEMENTS (((const guint64[]){ __VA_ARGS__ }))

static inline guint64
stg_add (GArray *words, const guint64 *values, gsize n_values)
{
  guint64 address = 8 * (guint64) words->len;

  g_array_append_vals (words, values, n_values);
  return address;
}

static inline GArray *
stg_begin (void)
{
  GArray *words = g_array_new (FALSE, TRUE, sizeof (guint64));

  stg_add (words, STG_WORDS (0, 0, 0, 1024));
  stg_add (words, STG_WORDS (0, 30, 0, 2 | 1 << 6, 30, 0, 1, 33, 0));
  /* The large bitmap is where the code would be. */
  stg_add (words, STG_WORDS (0, 31, 4, 0, 32, 0, 1, 35, 0, 0, 36, 0, 0, 53, 0, 0, 29, 0));
  return words;
}

/* Returns the chunk, and points the registers at it. */
static inline guint64
stg_add_chunk (GArray *words, const guint64 *stack, gsize n_words)
{
  guint64 chunk = 8 * (guint64) words->len;
  guint64 sp = chunk + 24 + 8 * (guint64) STG_RESERVED_WORDS;

  stg_add (words, STG_WORDS (STG_STACK, STG_RESERVED_WORDS + n_words, sp));
  g_array_set_size (words, words->len + STG_RESERVED_WORDS);
  stg_add (words, stack, n_words);
  g_array_index (words, guint64, STG_SP) = g_array_index (words, guint64, STG_SP_LIM) = sp;
  return chunk;
}

/* A task of the runtime without threads, whose thread makes a safe foreign call from @chunk. */
static inline guint64
stg_add_task (GArray *words, guint64 chunk)
{
  guint64 thread = stg_add (words, STG_WORDS (0, 0, 0, chunk));
  guint64 task = 8 * (guint64) words->len;

  stg_add (words, STG_WORDS (0, task + 16));
  stg_add (words, STG_WORDS (0, thread, 0, 0, 0, task));
  return g_array_index (words, guint64, STG_TASK) = task;
}

static inline gboolean
stg_read (gpointer data, gint64 distance, guint8 *bytes, gsize length)
{
  StgImage *self = data;
  guint64 address = self->code + distance;

  if (address > self->size || length > self->size - address)
    return FALSE;
  memcpy (bytes, self->data + address, length);
  return TRUE;
}

static inline WeftStgInfo
stg_get_info (gpointer data, guint64 address)
{
  ((StgImage *) data)->code = address;
  return _weft_stg_info_read (stg_read, data);
}

static inline void
stg_image_init (StgImage *self, gconstpointer data, gsize size)
{
  *self = (StgImage){ data, size, .target = { &self->memory, stg_get_info, self } };
  _weft_target_memory_init (&self->memory, 0);
  _weft_target_memory_add (&self->memory, 0, data, size);
}

static inline void
stg_image_clear (StgImage *self)
{
  _weft_target_memory_clear (&self->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StgImage, stg_image_clear)

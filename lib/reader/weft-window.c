/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-window-private.h"

/* Chunks are reused because fresh memory costs a page fault for each 4 kB, which is several
 * times what it costs to read those bytes. */
struct _WeftChunkPool
{
  GAsyncQueue *spare;
  gsize chunk_size;
};

static void
pool_clear (gpointer data)
{
  g_async_queue_unref (((WeftChunkPool *) data)->spare);
}

/* With no @pool, the chunk is simply allocated. */
WeftChunk *
_weft_chunk_new (WeftChunkPool *pool, gsize capacity)
{
  gboolean pooled = pool != NULL && capacity <= pool->chunk_size;
  WeftChunk *self = pooled ? g_async_queue_try_pop (pool->spare) : NULL;

  if (pooled)
    capacity = pool->chunk_size;
  if (self == NULL)
    self = g_malloc (sizeof *self + capacity);
  g_atomic_ref_count_init (&self->ref_count);
  self->pool = pooled ? g_atomic_rc_box_acquire (pool) : NULL;
  self->capacity = capacity;
  self->n_queued = 0;
  return self;
}

WeftChunk *
_weft_chunk_ref (WeftChunk *self)
{
  g_atomic_ref_count_inc (&self->ref_count);
  return self;
}

void
_weft_chunk_unref (WeftChunk *self)
{
  WeftChunkPool *pool = self->pool;

  if (!g_atomic_ref_count_dec (&self->ref_count))
    return;
  if (pool == NULL)
    {
      g_free (self);
      return;
    }
  g_async_queue_push (pool->spare, self);
  g_atomic_rc_box_release_full (pool, pool_clear);
}

void
_weft_window_init (WeftWindow *self, gsize chunk_size)
{
  *self = (WeftWindow){ g_atomic_rc_box_new (WeftChunkPool) };
  *self->pool = (WeftChunkPool){ g_async_queue_new_full (g_free), chunk_size };
  self->chunk = _weft_chunk_new (NULL, 0);
}

void
_weft_window_clear (WeftWindow *self)
{
  g_clear_pointer (&self->chunk, _weft_chunk_unref);
  if (self->pool != NULL)
    g_atomic_rc_box_release_full (g_steal_pointer (&self->pool), pool_clear);
}

/* Forgets the unconsumed bytes. The next that are added lie at @offset in the input. */
void
_weft_window_reset (WeftWindow *self, guint64 offset)
{
  self->start = self->end;
  self->offset = offset;
}

/* Makes room for the window to grow, to at least @needed bytes. The caller writes up to @room
 * bytes at the result, and adds their number to self->end. */
guint8 *
_weft_window_reserve (WeftWindow *self, gsize needed, gsize *room)
{
  gsize size = _weft_window_size (self);

  needed = MAX (needed, size + 1);
  if (self->start + needed > self->chunk->capacity)
    {
      WeftChunk *fresh = _weft_chunk_new (self->pool, needed);

      memcpy (fresh->data, _weft_window_data (self), size);
      _weft_chunk_unref (self->chunk);
      *self = (WeftWindow){ self->pool, fresh, 0, size, self->offset };
    }
  *room = self->chunk->capacity - self->end;
  return self->chunk->data + self->end;
}

/* Reads once, and not past the input's byte @limit. Returns 0 at the end and -1 on an error. */
gssize
_weft_window_read (WeftWindow *self, WeftInput *input, gsize needed, guint64 limit,
                   GCancellable *cancellable, GError **error)
{
  guint64 position = self->offset + _weft_window_size (self);
  gsize room;
  guint8 *buffer;
  gssize count;

  if (position >= limit)
    return 0;
  buffer = _weft_window_reserve (self, needed, &room);
  count = g_input_stream_read (G_INPUT_STREAM (input), buffer, MIN (room, limit - position),
                               cancellable, error);
  self->end += MAX (count, 0);
  return count;
}

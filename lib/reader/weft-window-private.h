/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

typedef struct _WeftChunkPool WeftChunkPool;

/* Bytes of the input. Batches keep a chunk alive, so records are not copied on their way. */
typedef struct
{
  gatomicrefcount ref_count;
  WeftChunkPool *pool;
  gsize capacity;
  guint n_queued; /* the sorter's count of its batches in this chunk */
  guint8 data[];
} WeftChunk;

/* The bytes that have been read and not yet consumed, in one piece. */
typedef struct
{
  WeftChunkPool *pool;
  WeftChunk *chunk;
  gsize start;
  gsize end;
  guint64 offset; /* of the first of them in the input */
} WeftWindow;

WeftChunk *_weft_chunk_new (WeftChunkPool *pool, gsize capacity);
WeftChunk *_weft_chunk_ref (WeftChunk *self);
void _weft_chunk_unref (WeftChunk *self);
void _weft_window_init (WeftWindow *self, gsize chunk_size);
void _weft_window_clear (WeftWindow *self);
void _weft_window_reset (WeftWindow *self, guint64 offset);
guint8 *_weft_window_reserve (WeftWindow *self, gsize needed, gsize *room);
gssize _weft_window_read (WeftWindow *self, WeftInput *input, gsize needed, guint64 limit,
                          GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftWindow, _weft_window_clear)

static inline const guint8 *
_weft_window_data (const WeftWindow *self)
{
  return self->chunk->data + self->start;
}

static inline gsize
_weft_window_size (const WeftWindow *self)
{
  return self->end - self->start;
}

static inline void
_weft_window_consume (WeftWindow *self, gsize size)
{
  self->start += size;
  self->offset += size;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-scratch-private.h"
#include "weft-spill-private.h"

#define BLOCK_SIZE (1 << 15)

/* A record is stored as its WeftRaw from the time on, and then its bytes. */
#define STORED_START G_STRUCT_OFFSET (WeftRaw, time)
#define STORED_SIZE (sizeof (WeftRaw) - STORED_START)

typedef struct
{
  guint32 size;
  guint32 n_records;
} BlockHeader;

struct _WeftSpill
{
  GFileIOStream *file;
  guint64 size;
  GByteArray *block;
  guint n_records;
};

WeftSpill *
_weft_spill_new (GError **error)
{
  GFileIOStream *file = _weft_scratch_new (error);
  WeftSpill *self;

  if (file == NULL)
    return NULL;
  self = g_rc_box_new0 (WeftSpill);
  self->file = file;
  self->block = g_byte_array_set_size (g_byte_array_new (), sizeof (BlockHeader));
  return self;
}

WeftSpill *
_weft_spill_ref (WeftSpill *self)
{
  return g_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftSpill *self = data;

  g_object_unref (self->file);
  g_byte_array_unref (self->block);
}

void
_weft_spill_unref (WeftSpill *self)
{
  g_rc_box_release_full (self, clear);
}

/* Where the next block will begin. */
guint64
_weft_spill_get_size (WeftSpill *self)
{
  return self->size;
}

gboolean
_weft_spill_end_block (WeftSpill *self, GError **error)
{
  BlockHeader header = { self->block->len - sizeof header, self->n_records };

  if (self->n_records == 0)
    return TRUE;
  memcpy (self->block->data, &header, sizeof header);
  if (!_weft_scratch_write (self->file, self->size, self->block->data, self->block->len, error))
    return FALSE;
  self->size += self->block->len;
  self->n_records = 0;
  g_byte_array_set_size (self->block, sizeof header);
  return TRUE;
}

gboolean
_weft_spill_add (WeftSpill *self, const WeftRaw *raw, GError **error)
{
  guint start = self->block->len;

  g_byte_array_set_size (self->block, start + STORED_SIZE + raw->size);
  memcpy (self->block->data + start, (const guint8 *) raw + STORED_START, STORED_SIZE);
  memcpy (self->block->data + start + STORED_SIZE, raw->data, raw->size);
  self->n_records++;
  return self->block->len < BLOCK_SIZE || _weft_spill_end_block (self, error);
}

/* Reads the block at @offset, and moves @offset past it. */
WeftBatch *
_weft_spill_read_block (WeftSpill *self, guint64 *offset, GError **error)
{
  g_autoptr (WeftBatch) batch = NULL;
  BlockHeader header;
  WeftChunk *chunk;
  const guint8 *at;

  if (!_weft_scratch_read (self->file, *offset, &header, sizeof header, error))
    return NULL;
  batch = _weft_batch_new (header.n_records);
  chunk = _weft_chunk_new (NULL, header.size);
  g_ptr_array_add (batch->chunks, chunk);
  if (!_weft_scratch_read (self->file, *offset + sizeof header, chunk->data, header.size, error))
    return NULL;
  *offset += sizeof header + header.size;

  for (at = chunk->data; batch->n_records < header.n_records; batch->n_records++)
    {
      WeftRaw *raw = &batch->records[batch->n_records];

      memcpy ((guint8 *) raw + STORED_START, at, STORED_SIZE);
      raw->data = at + STORED_SIZE;
      at = raw->data + raw->size;
    }
  return g_steal_pointer (&batch);
}

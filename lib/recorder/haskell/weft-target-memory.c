/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <sys/uio.h>

#include "weft-target-memory-private.h"

/* A system call costs about as much as copying this. */
#define READ_AHEAD 2048

typedef struct
{
  guint64 address;
  const guint8 *data;
  gsize length;
} Piece;

void
_weft_target_memory_init (WeftTargetMemory *self, int pid)
{
  *self = (WeftTargetMemory){ .pid = pid,
                              .pieces = g_array_new (FALSE, FALSE, sizeof (Piece)),
                              .buffers = g_ptr_array_new_with_free_func (g_free) };
}

void
_weft_target_memory_clear (WeftTargetMemory *self)
{
  g_array_unref (self->pieces);
  g_ptr_array_unref (self->buffers);
}

/* @data is borrowed. */
void
_weft_target_memory_add (WeftTargetMemory *self, guint64 address, const guint8 *data, gsize length)
{
  g_array_append_vals (self->pieces, &(Piece){ address, data, length }, 1);
}

static inline gboolean
holds_word (const WeftTargetMemory *self, guint index, guint64 address)
{
  const Piece *piece = &g_array_index (self->pieces, Piece, index);

  return piece->length >= sizeof (guint64) &&
         address - piece->address <= piece->length - sizeof (guint64);
}

/* Linux stops at the first page that cannot be read, and gives what came before it. */
static gboolean
fetch (WeftTargetMemory *self, guint64 address, gsize length)
{
  g_autofree guint8 *buffer = g_malloc (length);
  gssize count = process_vm_readv (self->pid, &(struct iovec){ buffer, length }, 1,
                                   &(struct iovec){ GSIZE_TO_POINTER (address), length }, 1, 0);

  if (count < (gssize) sizeof (guint64))
    return FALSE;
  _weft_target_memory_add (self, address, buffer, count);
  g_ptr_array_add (self->buffers, g_steal_pointer (&buffer));
  return TRUE;
}

static const Piece *
find_piece (WeftTargetMemory *self, guint64 address, gsize wanted)
{
  guint index = self->recent;

  if (index >= self->pieces->len || !holds_word (self, index, address))
    for (index = 0; index < self->pieces->len && !holds_word (self, index, address); index++)
      continue;
  if (index == self->pieces->len && (self->pid == 0 || !fetch (self, address, wanted)))
    return NULL;
  self->recent = index;
  return &g_array_index (self->pieces, Piece, index);
}

/* The bytes from @address on: none, or at least a word. There may be more or fewer than @wanted. */
WeftSlice
_weft_target_memory_peek (WeftTargetMemory *self, guint64 address, gsize wanted)
{
  const Piece *piece = find_piece (self, address, wanted);
  gsize offset = piece != NULL ? address - piece->address : 0;

  if (piece == NULL)
    return (WeftSlice){ 0 };
  return (WeftSlice){ piece->data + offset, .length = piece->length - offset };
}

/* As many bytes from @address on as there are, up to @most, from however many pieces. */
WeftSlice
_weft_target_memory_gather (WeftTargetMemory *self, guint64 address, gsize most)
{
  guint8 *buffer = g_malloc (most);
  gsize length = 0;
  WeftSlice part;

  g_ptr_array_add (self->buffers, buffer);
  while (length < most &&
         (part = _weft_target_memory_peek (self, address + length, most - length)).data != NULL)
    {
      gsize count = MIN (part.length, most - length);

      memcpy (buffer + length, part.data, count);
      length += count;
    }
  return (WeftSlice){ buffer, .length = length };
}

gboolean
_weft_target_memory_read (WeftTargetMemory *self, guint64 address, guint64 *word)
{
  WeftSlice bytes = _weft_target_memory_peek (self, address, READ_AHEAD);

  if (bytes.data != NULL)
    *word = _weft_load (bytes.data, sizeof *word, FALSE);
  return bytes.data != NULL;
}

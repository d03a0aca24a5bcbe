/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-error.h"
#include "weft-unpacker-private.h"

#define READ_SIZE 65536

/* Takes @head, the packed bytes that were already read. */
WeftUnpacker *
_weft_unpacker_new (GConverter *converter, GByteArray *head)
{
  WeftUnpacker *self = g_new0 (WeftUnpacker, 1);

  self->converter = g_object_ref (converter);
  self->packed = head;
  self->expansion.limit =
      G_IS_ZLIB_DECOMPRESSOR (converter) ? WEFT_MAX_GZIP_EXPANSION : WEFT_MAX_EXPANSION;
  return self;
}

void
_weft_unpacker_free (WeftUnpacker *self)
{
  g_object_unref (self->converter);
  g_byte_array_unref (self->packed);
  g_clear_error (&self->damage);
  g_free (self);
}

static gboolean
refill (WeftUnpacker *self, GInputStream *stream, GCancellable *cancellable, GError **error)
{
  guint kept = self->packed->len - self->n_used;
  gssize count;

  g_byte_array_remove_range (self->packed, 0, self->n_used);
  self->n_used = 0;
  g_byte_array_set_size (self->packed, kept + READ_SIZE);
  count = g_input_stream_read (stream, self->packed->data + kept, READ_SIZE, cancellable, error);
  g_byte_array_set_size (self->packed, kept + MAX (count, 0));
  self->at_end = count == 0;
  return count >= 0;
}

/* Damage ends the data like a clean end, and is left in self->damage. */
gssize
_weft_unpacker_read (WeftUnpacker *self, GInputStream *stream, void *buffer, gsize size,
                     GCancellable *cancellable, GError **error)
{
  while (self->damage == NULL)
    {
      g_autoptr (GError) failure = NULL;
      gsize left = self->packed->len - self->n_used;
      gsize n_read = 0;
      gsize n_written = 0;
      GConverterResult result;

      if (self->between_members && left == 0 && self->at_end)
        break;
      result =
          g_converter_convert (self->converter, self->packed->data + self->n_used, left, buffer,
                               size, G_CONVERTER_NO_FLAGS, &n_read, &n_written, &failure);
      self->n_used += n_read;
      if (!_weft_expansion_add (&self->expansion, n_read, n_written, error))
        return -1;
      if (result == G_CONVERTER_FINISHED)
        g_converter_reset (self->converter);
      if (result != G_CONVERTER_ERROR)
        self->between_members = result == G_CONVERTER_FINISHED;
      if (n_written > 0)
        return (gssize) n_written;
      if (failure == NULL)
        continue;

      if (!g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        self->damage = g_error_new (WEFT_ERROR, WEFT_ERROR_CORRUPT,
                                    _ ("the compressed data is damaged (%s)"), failure->message);
      else if (self->at_end)
        self->damage = g_error_new_literal (WEFT_ERROR, WEFT_ERROR_TRUNCATED,
                                            _ ("the compressed data is cut short"));
      else if (!refill (self, stream, cancellable, error))
        return -1;
    }
  return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-schema-private.h"

/* Decoder and encoder for the fields whose layout the schema describes in full. */

static WeftSlice
decode_slice (const WeftField *field, WeftCursor *cursor)
{
  gsize left = _weft_cursor_left (cursor);
  guint width = MAX (field->element, 1);
  WeftSlice text;

  switch (field->wire)
    {
    case WEFT_WIRE_FIXED:
      return field->type == WEFT_FIELD_TEXT ? _weft_cursor_padded_text (cursor, field->size)
                                            : _weft_cursor_slice (cursor, field->size, 1);
    case WEFT_WIRE_PADDED:
      return _weft_cursor_padded_text (cursor, left);
    case WEFT_WIRE_TERMINATED:
      text = _weft_cursor_slice (cursor, strnlen ((const char *) cursor->at, left), 1);
      _weft_cursor_take (cursor, 1, 1);
      return text;
    case WEFT_WIRE_COUNTED:
      return _weft_cursor_slice (cursor, _weft_cursor_number (cursor, field->size), width);
    default:
      return _weft_cursor_slice (cursor, (left - MIN (left, field->size)) / width, width);
    }
}

static inline void
decode_field (WeftAny *self, const WeftField *field, WeftCursor *cursor)
{
  guint64 number;

  _weft_cursor_take (cursor, field->padding, 1);
  if (field->type >= WEFT_FIELD_TEXT)
    {
      WEFT_FIELD_VALUE (WeftSlice, self, field) = decode_slice (field, cursor);
      return;
    }
  number = _weft_cursor_number (cursor, field->size);
  if (field->type == WEFT_FIELD_SIGNED && field->size == 4)
    number = (gint32) number;
  memcpy (&WEFT_FIELD_VALUE (guint64, self, field), &number, sizeof number);
}

/* Reads the kind's own fields. The first optional one that does not fit ends the record. */
void
_weft_fields_decode (WeftAny *self, WeftCursor *cursor)
{
  const WeftKind *kind = _weft_any_get_kind (self);
  gboolean ended = FALSE;

  for (const WeftField *field = kind->fields + kind->n_inherited;
       field < kind->fields + kind->n_fields; field++)
    {
      if (field->wire == WEFT_WIRE_MISC)
        {
          WEFT_FIELD_VALUE (guint64, self, field) = (self->header_flags & field->size) != 0;
        }
      else if (field->wire == WEFT_WIRE_NONE)
        {
          if (field->is_optional)
            continue;
        }
      else if (field->is_optional)
        {
          WeftCursor trial = *cursor;

          ended = ended || (field->wire == WEFT_WIRE_FIXED
                                ? _weft_cursor_left (&trial) < field->size
                                : memchr (trial.at, 0, _weft_cursor_left (&trial)) == NULL);
          if (ended)
            continue;
          decode_field (self, field, cursor);
        }
      else
        {
          decode_field (self, field, cursor);
        }
      self->present |= G_GUINT64_CONSTANT (1) << field->index;
    }
}

void
_weft_append_big_endian (GByteArray *out, guint64 number, guint width)
{
  guint64 stored = GUINT64_TO_BE (number);

  g_byte_array_append (out, (const guint8 *) &stored + sizeof stored - width, width);
}

/* Appends the newest layout in big-endian. Absent fields are written as zero or empty. */
void
_weft_fields_encode (const WeftAny *self, GByteArray *out)
{
  const WeftKind *kind = _weft_any_get_kind (self);

  for (const WeftField *field = kind->fields + kind->n_inherited;
       field < kind->fields + kind->n_fields; field++)
    {
      const WeftSlice *slice = &WEFT_FIELD_VALUE (WeftSlice, self, field);

      if (field->wire == WEFT_WIRE_NONE)
        continue;
      if (field->type < WEFT_FIELD_TEXT)
        {
          _weft_append_big_endian (out, WEFT_FIELD_VALUE (guint64, self, field), field->size);
        }
      else if (field->wire == WEFT_WIRE_COUNTED)
        {
          guint64 count = MIN (slice->length, G_MAXUINT64 >> (64 - 8 * field->size));

          _weft_append_big_endian (out, count, field->size);
          for (gsize i = 0; i < count; i++)
            _weft_append_big_endian (out, _weft_slice_number (slice, i), field->element);
        }
      else
        {
          g_byte_array_append (out, slice->data, slice->length);
          if (field->wire == WEFT_WIRE_TERMINATED)
            _weft_append_big_endian (out, 0, 1);
        }
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-cursor-private.h"

/* Reads the wire format of Protocol Buffers in place. protobuf-c would unpack a whole message
 * first, in many times its size. */

typedef enum
{
  WEFT_WIRE_VARINT = 0,
  WEFT_WIRE_FIXED_64 = 1,
  WEFT_WIRE_BYTES = 2,
  WEFT_WIRE_FIXED_32 = 5,
} WeftWireType;

typedef struct
{
  guint64 number;
  WeftWireType type;
  guint64 value;    /* of a varint; otherwise 0 */
  guint64 size;     /* of what follows the field's head */
  WeftCursor bytes; /* those bytes; for a varint, its own */
} WeftWireField;

static inline guint64
_weft_wire_varint (WeftCursor *cursor)
{
  guint64 value = 0;

  for (guint shift = 0; shift < 64; shift += 7)
    {
      guint8 byte = _weft_cursor_u8 (cursor);

      value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }
  cursor->overrun = TRUE;
  return 0;
}

/* Reads a field up to its bytes. Returns FALSE, with the cursor marked, if it is no field. */
static inline gboolean
_weft_wire_read_head (WeftCursor *cursor, WeftWireField *field)
{
  guint64 tag = _weft_wire_varint (cursor);
  const guint8 *start = cursor->at;

  *field = (WeftWireField){ .number = tag >> 3, .type = tag & 7 };
  if (field->type == WEFT_WIRE_VARINT)
    field->value = _weft_wire_varint (cursor);
  else if (field->type == WEFT_WIRE_BYTES)
    field->size = _weft_wire_varint (cursor);
  else if (field->type == WEFT_WIRE_FIXED_64 || field->type == WEFT_WIRE_FIXED_32)
    field->size = field->type == WEFT_WIRE_FIXED_64 ? 8 : 4;
  else
    cursor->overrun = TRUE;
  field->bytes = _weft_cursor (start, cursor->at - start, FALSE);
  cursor->overrun |= field->number == 0;
  return !cursor->overrun;
}

/* Steps to a message's next field. A repeated number may be packed or not: either way, read
 * varints from the field's bytes until none are left. */
static inline gboolean
_weft_wire_next (WeftCursor *message, WeftWireField *field)
{
  const guint8 *data;

  if (_weft_cursor_left (message) == 0 || !_weft_wire_read_head (message, field))
    return FALSE;
  data = _weft_cursor_take (message, field->size, 1);
  if (data != NULL && field->type != WEFT_WIRE_VARINT)
    field->bytes = _weft_cursor (data, field->size, FALSE);
  return data != NULL;
}

/* Puts each varint of a message at its field's number in @values, which has @n_values. Returns
 * whether the message is sound. */
static inline gboolean
_weft_wire_read_numbers (WeftCursor message, guint64 *values, guint n_values)
{
  WeftWireField field;

  memset (values, 0, n_values * sizeof *values);
  while (_weft_wire_next (&message, &field))
    if (field.number < n_values)
      values[field.number] = field.value;
  return !message.overrun;
}

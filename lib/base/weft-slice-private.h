/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-cursor-private.h"

/* A field that stays in the record's bytes: text, bytes, numbers or rows. */
typedef struct
{
  const guint8 *data; /* NULL if the field is absent */
  gpointer cache;     /* what a getter made of it; the record frees it */
  guint32 length;     /* in elements */
  guint16 width;      /* of an element */
  guint8 swap;
} WeftSlice;

static inline WeftSlice
_weft_cursor_slice (WeftCursor *cursor, guint64 count, guint width)
{
  const guint8 *data = _weft_cursor_take (cursor, count, width);

  return (WeftSlice){ data, NULL, data != NULL ? count : 0, width, cursor->swap };
}

/* Text in a field of @size bytes, without the NULs that pad it. */
static inline WeftSlice
_weft_cursor_padded_text (WeftCursor *cursor, guint64 size)
{
  WeftSlice text = _weft_cursor_slice (cursor, size, 1);

  if (text.data != NULL)
    text.length = strnlen ((const char *) text.data, text.length);
  return text;
}

static inline guint64
_weft_slice_number (const WeftSlice *self, gsize index)
{
  return _weft_load (self->data + index * self->width, self->width, self->swap);
}

WeftSlice _weft_slice_of_text (const char *text);
WeftSlice _weft_slice_of_bytes (GBytes *bytes);
WeftSlice _weft_slice_of_numbers (const guint64 *numbers, gsize length);
GBytes *_weft_join_strings (const char *const *strings);
gboolean _weft_slice_next_string (WeftSlice *rest, WeftSlice *string);
char *_weft_slice_dup_text (const WeftSlice *self);
char *_weft_slice_dup_string (const WeftSlice *self);
char *_weft_slice_dup_digest (const WeftSlice *self);
const char *_weft_slice_get_text (WeftSlice *self);
const char *_weft_slice_get_digest (WeftSlice *self);
const char *const *_weft_slice_get_strings (WeftSlice *self);
const guint64 *_weft_slice_get_numbers (WeftSlice *self, gsize *length);
GBytes *_weft_slice_dup_bytes (const WeftSlice *self);
char *_weft_dup_hex (guint64 number);
char **_weft_slice_dup_hex (const WeftSlice *self);

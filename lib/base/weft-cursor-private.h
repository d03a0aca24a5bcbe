/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>
#include <string.h>

/* Reads fields from a stretch of bytes. A read past the end yields zero and marks the cursor, so
 * a decoder checks once, when it is done. */
typedef struct
{
  const guint8 *at;
  const guint8 *end;
  gboolean swap;
  gboolean overrun;
} WeftCursor;

#define WEFT_SWAP_FOR_BIG_ENDIAN (G_BYTE_ORDER != G_BIG_ENDIAN)

static inline guint64
_weft_load (const guint8 *data, guint width, gboolean swap)
{
  guint16 u16;
  guint32 u32;
  guint64 u64;

  switch (width)
    {
    case 1:
      return data[0];
    case 2:
      memcpy (&u16, data, sizeof u16);
      return swap ? __builtin_bswap16 (u16) : u16;
    case 4:
      memcpy (&u32, data, sizeof u32);
      return swap ? __builtin_bswap32 (u32) : u32;
    default:
      memcpy (&u64, data, sizeof u64);
      return swap ? __builtin_bswap64 (u64) : u64;
    }
}

static inline WeftCursor
_weft_cursor (gconstpointer data, gsize size, gboolean swap)
{
  const guint8 *start = data != NULL ? data : "";

  return (WeftCursor){ start, start + size, swap, FALSE };
}

static inline WeftCursor
_weft_cursor_for_bytes (GBytes *bytes, gboolean swap)
{
  return _weft_cursor (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), swap);
}

static inline gsize
_weft_cursor_left (const WeftCursor *self)
{
  return self->end - self->at;
}

/* Steps over @count elements of @width bytes. Returns the first, or NULL if they are not there. */
static inline const guint8 *
_weft_cursor_take (WeftCursor *self, guint64 count, gsize width)
{
  const guint8 *start = self->at;
  guint64 size;

  if (G_UNLIKELY (__builtin_mul_overflow (count, width, &size) || size > _weft_cursor_left (self)))
    {
      self->at = self->end;
      self->overrun = TRUE;
      return NULL;
    }
  self->at += size;
  return start;
}

static inline guint64
_weft_cursor_number (WeftCursor *self, guint width)
{
  const guint8 *data = _weft_cursor_take (self, 1, width);

  return data != NULL ? _weft_load (data, width, self->swap) : 0;
}

static inline guint8
_weft_cursor_u8 (WeftCursor *self)
{
  return _weft_cursor_number (self, 1);
}

static inline guint16
_weft_cursor_u16 (WeftCursor *self)
{
  return _weft_cursor_number (self, 2);
}

static inline guint32
_weft_cursor_u32 (WeftCursor *self)
{
  return _weft_cursor_number (self, 4);
}

static inline gint32
_weft_cursor_s32 (WeftCursor *self)
{
  return (gint32) _weft_cursor_number (self, 4);
}

static inline guint64
_weft_cursor_u64 (WeftCursor *self)
{
  return _weft_cursor_number (self, 8);
}

/* Steps over text and its NUL. Returns "" if there is no NUL. */
static inline const char *
_weft_cursor_string (WeftCursor *self)
{
  const guint8 *text =
      _weft_cursor_take (self, strnlen ((const char *) self->at, _weft_cursor_left (self)) + 1, 1);

  return text != NULL ? (const char *) text : "";
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-abi-private.h"
#include "weft-slice-private.h"

/* Appends fields in a recording's byte order: the cursor's counterpart. */
typedef struct
{
  GByteArray *bytes;
  gboolean swap;
} WeftPerfOut;

static inline void
_weft_store (guint8 *data, guint64 number, guint width, gboolean swap)
{
  gboolean is_big_endian = swap == WEFT_SWAP_FOR_BIG_ENDIAN;

  for (guint i = 0; i < width; i++)
    data[is_big_endian ? width - 1 - i : i] = number >> (8 * i);
}

static inline guint8 *
_weft_put_zeros (WeftPerfOut self, gsize size)
{
  g_byte_array_set_size (self.bytes, self.bytes->len + size);
  return size > 0 ? memset (self.bytes->data + self.bytes->len - size, 0, size) : NULL;
}

static inline void
_weft_put (WeftPerfOut self, guint64 number, guint width)
{
  _weft_store (_weft_put_zeros (self, width), number, width, self.swap);
}

/* Cuts @data or pads it with zeros, to fill @size bytes. */
static inline void
_weft_put_field (WeftPerfOut self, WeftSlice data, gsize size)
{
  g_byte_array_append (self.bytes, data.data, MIN (data.length, size));
  _weft_put_zeros (self, size - MIN (data.length, size));
}

static inline gsize
_weft_round_up (gsize size, gsize unit)
{
  return (size + unit - 1) / unit * unit;
}

/* The str of a feature section. */
static inline void
_weft_put_str (WeftPerfOut self, const char *text)
{
  gsize size = _weft_round_up (strlen (text) + 1, 64);

  _weft_put (self, size, 4);
  _weft_put_field (self, _weft_slice_of_text (text), size);
}

/* Returns where the record starts. */
static inline guint
_weft_begin_record (WeftPerfOut self)
{
  _weft_put_zeros (self, WEFT_PERF_RECORD_HEADER_SIZE);
  return self.bytes->len - WEFT_PERF_RECORD_HEADER_SIZE;
}

static inline void
_weft_pad_record (WeftPerfOut self, guint start)
{
  _weft_put_zeros (self, -(self.bytes->len - start) & 7);
}

/* Fills in the header. A record that is too large for it is taken back, and the result is FALSE. */
static inline gboolean
_weft_end_record (WeftPerfOut self, guint start, guint32 type, guint16 misc)
{
  _weft_pad_record (self, start);
  if (self.bytes->len - start > G_MAXUINT16)
    {
      g_byte_array_set_size (self.bytes, start);
      return FALSE;
    }
  _weft_store (self.bytes->data + start, type, 4, self.swap);
  _weft_store (self.bytes->data + start + 4, misc, 2, self.swap);
  _weft_store (self.bytes->data + start + 6, self.bytes->len - start, 2, self.swap);
  return TRUE;
}

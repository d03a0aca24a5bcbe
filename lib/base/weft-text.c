/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-text-private.h"

#define FLUSH_SIZE (1 << 16)

static const char digits[] = "0123456789abcdef";

void
_weft_text_add_decimal (WeftText *self, guint64 number)
{
  guint length = 1;
  char *end;

  for (guint64 bound = 10; number >= bound && length < 20; bound *= 10)
    length++;
  end = _weft_text_extend (self, length) + length;
  for (; number >= 100; number /= 100)
    {
      guint pair = number % 100;

      *--end = digits[pair % 10];
      *--end = digits[pair / 10];
    }
  *--end = digits[number % 10];
  if (number >= 10)
    *--end = digits[number / 10];
}

void
_weft_text_add_signed (WeftText *self, gint64 number)
{
  if (number < 0)
    _weft_text_add (self, "-");
  _weft_text_add_decimal (self, number < 0 ? -(guint64) number : (guint64) number);
}

/* Without a prefix. */
void
_weft_text_add_hex (WeftText *self, guint64 number)
{
  guint length = (67 - __builtin_clzll (number | 1)) / 4;
  char *start = _weft_text_extend (self, length);

  for (; length > 0; number >>= 4)
    start[--length] = digits[number & 15];
}

void
_weft_text_add_digest (WeftText *self, const guint8 *data, gsize length)
{
  char *out = _weft_text_extend (self, length * 2);

  for (gsize i = 0; i < length; i++)
    {
      *out++ = digits[data[i] >> 4];
      *out++ = digits[data[i] & 15];
    }
}

/* Adds text that comes from a recording. */
void
_weft_text_add_foreign (WeftText *self, const guint8 *data, gsize length)
{
  if (!self->escape)
    {
      if (length > 0)
        _weft_text_add_len (self, data, length);
      return;
    }
  for (gsize i = 0, step; i < length; i += step)
    {
      gunichar c = g_utf8_get_char_validated ((const char *) data + i, (gssize) (length - i));

      step = 1;
      if (c <= 0x10ffff && !g_unichar_iscntrl (c))
        {
          step = (guchar) g_utf8_skip[data[i]];
          _weft_text_add_len (self, data + i, step);
        }
      else
        {
          _weft_text_add (self, "\\x");
          _weft_text_add_digest (self, data + i, 1);
        }
    }
}

gboolean
_weft_text_flush (WeftText *self, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  gboolean written = g_output_stream_write_all (stream, self->string->str, self->string->len, NULL,
                                                cancellable, error);

  g_string_truncate (self->string, 0);
  return written;
}

gboolean
_weft_text_flush_if_full (WeftText *self, GOutputStream *stream, GCancellable *cancellable,
                          GError **error)
{
  return self->string->len < FLUSH_SIZE || _weft_text_flush (self, stream, cancellable, error);
}

/* @text with each control character as \xNN. */
char *
_weft_dup_printable (const char *text)
{
  WeftText copy = { g_string_new (NULL), TRUE };

  _weft_text_add_foreign (&copy, (const guint8 *) text, strlen (text));
  return g_string_free (copy.string, FALSE);
}

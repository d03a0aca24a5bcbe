/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-slice-private.h"
#include "weft-text-private.h"

/* Records are shared between threads, so the first result wins. */
static gconstpointer
keep (WeftSlice *self, gpointer made)
{
  if (!g_atomic_pointer_compare_and_exchange (&self->cache, NULL, made))
    g_free (made);
  return g_atomic_pointer_get (&self->cache);
}

WeftSlice
_weft_slice_of_text (const char *text)
{
  return (WeftSlice){ (const guint8 *) text, NULL, text != NULL ? strlen (text) : 0, 1, FALSE };
}

WeftSlice
_weft_slice_of_bytes (GBytes *bytes)
{
  return (WeftSlice){ g_bytes_get_data (bytes, NULL), NULL, g_bytes_get_size (bytes), 1, FALSE };
}

WeftSlice
_weft_slice_of_numbers (const guint64 *numbers, gsize length)
{
  return (WeftSlice){ (const guint8 *) numbers, NULL, length, sizeof *numbers, FALSE };
}

/* Each string with its NUL, one after the other. */
GBytes *
_weft_join_strings (const char *const *strings)
{
  GString *joined = g_string_new (NULL);

  for (; strings != NULL && *strings != NULL; strings++)
    g_string_append_len (joined, *strings, (gssize) strlen (*strings) + 1);
  return g_string_free_to_bytes (joined);
}

/* Takes the first of the strings in @rest. The last one may lack its NUL. */
gboolean
_weft_slice_next_string (WeftSlice *rest, WeftSlice *string)
{
  guint32 step;

  if (rest->length == 0)
    return FALSE;
  *string =
      (WeftSlice){ rest->data, NULL, strnlen ((const char *) rest->data, rest->length), 1, FALSE };
  step = MIN (string->length + 1, rest->length);
  rest->data += step;
  rest->length -= step;
  return TRUE;
}

char *
_weft_slice_dup_text (const WeftSlice *self)
{
  return g_utf8_make_valid (self->data != NULL ? (const char *) self->data : "", self->length);
}

/* The bytes as they are, for a path. */
char *
_weft_slice_dup_string (const WeftSlice *self)
{
  return g_strndup (self->data != NULL ? (const char *) self->data : "", self->length);
}

char *
_weft_slice_dup_digest (const WeftSlice *self)
{
  WeftText text = { g_string_sized_new ((gsize) self->length * 2) };

  _weft_text_add_digest (&text, self->data, self->length);
  return g_string_free (text.string, FALSE);
}

const char *
_weft_slice_get_text (WeftSlice *self)
{
  const char *text = g_atomic_pointer_get (&self->cache);

  return text != NULL || self->data == NULL ? text : keep (self, _weft_slice_dup_text (self));
}

const char *
_weft_slice_get_digest (WeftSlice *self)
{
  const char *text = g_atomic_pointer_get (&self->cache);

  return text != NULL || self->data == NULL ? text : keep (self, _weft_slice_dup_digest (self));
}

const char *const *
_weft_slice_get_strings (WeftSlice *self)
{
  g_autoptr (GStrvBuilder) builder = NULL;
  WeftSlice rest = { self->data, .length = self->length };
  WeftSlice string;
  char **strings = g_atomic_pointer_get (&self->cache);

  if (strings != NULL)
    return (const char *const *) strings;
  builder = g_strv_builder_new ();
  while (_weft_slice_next_string (&rest, &string))
    {
      g_autofree char *text = _weft_slice_dup_text (&string);

      g_strv_builder_add (builder, text);
    }
  strings = g_strv_builder_end (builder);
  if (!g_atomic_pointer_compare_and_exchange (&self->cache, NULL, strings))
    g_strfreev (strings);
  return g_atomic_pointer_get (&self->cache);
}

const guint64 *
_weft_slice_get_numbers (WeftSlice *self, gsize *length)
{
  guint64 *numbers = g_atomic_pointer_get (&self->cache);

  *length = self->length;
  if (numbers != NULL)
    return numbers;
  numbers = g_new (guint64, self->length + 1);
  for (gsize i = 0; i < self->length; i++)
    numbers[i] = _weft_slice_number (self, i);
  return keep (self, numbers);
}

GBytes *
_weft_slice_dup_bytes (const WeftSlice *self)
{
  return self->data != NULL ? g_bytes_new (self->data, self->length) : NULL;
}

char *
_weft_dup_hex (guint64 number)
{
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", number);
}

char **
_weft_slice_dup_hex (const WeftSlice *self)
{
  char **strings = g_new0 (char *, self->length + 1);

  for (gsize i = 0; i < self->length; i++)
    strings[i] = _weft_dup_hex (_weft_slice_number (self, i));
  return strings;
}

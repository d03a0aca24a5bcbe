/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>
#include <yajl/yajl_gen.h>

#include "weft-firefox-private.h"

/* A profile is mostly columns of numbers, which are written without yajl for speed. */

void
_weft_firefox_printf (WeftFirefox *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (self->text.string, format, arguments);
  va_end (arguments);
}

static void
print (void *text, const char *data, size_t length)
{
  _weft_text_add_len (text, data, length);
}

/* Adds the JSON in @before, and then @text as a string. */
void
_weft_firefox_add_string (WeftFirefox *self, const char *before, const char *text)
{
  yajl_gen generator = yajl_gen_alloc (NULL);

  _weft_text_add (&self->text, before);
  yajl_gen_config (generator, yajl_gen_print_callback, print, &self->text);
  yajl_gen_string (generator, (const guchar *) text, strlen (text));
  yajl_gen_free (generator);
}

/* Adds the place of @text among the profile's strings. */
void
_weft_firefox_add_index (WeftFirefox *self, const char *text)
{
  _weft_text_add_decimal (&self->text, _weft_names_intern (&self->strings, text));
}

void
_weft_firefox_add_double (WeftFirefox *self, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isfinite (number))
    _weft_text_add (&self->text, "0");
  else if (fabs (number) < 1e15 && number == floor (number))
    _weft_text_add_signed (&self->text, (gint64) number);
  else
    _weft_text_add (&self->text, g_ascii_formatd (digits, sizeof digits, "%.9g", number));
}

/* In milliseconds from the recording's origin. */
void
_weft_firefox_add_time (WeftFirefox *self, guint64 time)
{
  _weft_text_add_decimal (&self->text, time - MIN (time, self->export->profile->origin));
  _weft_text_add (&self->text, "e-6");
}

/* Adds a comma and a column. */
void
_weft_firefox_add_column (WeftFirefox *self, const char *name, WeftFirefoxCell cell,
                          gconstpointer table, guint length)
{
  _weft_firefox_printf (self, ",\"%s\":[", name);
  for (guint row = 0; row < length && self->error == NULL; row++)
    {
      if (row > 0)
        _weft_text_add (&self->text, ",");
      cell (self, table, row);
      if (self->error == NULL)
        _weft_text_flush_if_full (&self->text, self->packer, self->export->cancellable,
                                  &self->error);
    }
  _weft_text_add (&self->text, "]");
}

static void
add_json (WeftFirefox *self, gconstpointer json, guint row)
{
  _weft_text_add (&self->text, json);
}

/* For the columns that only a browser fills. */
void
_weft_firefox_add_constant (WeftFirefox *self, const char *name, const char *json, guint length)
{
  _weft_firefox_add_column (self, name, add_json, json, length);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <yajl/yajl_gen.h>

#include "weft-schema-private.h"

static void
add_string (yajl_gen json, const char *text)
{
  yajl_gen_string (json, (const guchar *) text, strlen (text));
}

static void
take_string (yajl_gen json, char *text)
{
  add_string (json, text);
  g_free (text);
}

static void
add_unsigned (yajl_gen json, guint64 number)
{
  char digits[24];

  yajl_gen_number (json, digits, g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, number));
}

static void
add_hex (yajl_gen json, guint64 number)
{
  char digits[24];

  g_snprintf (digits, sizeof digits, "0x%" G_GINT64_MODIFIER "x", number);
  add_string (json, digits);
}

/* yajl's own doubles follow the locale, and JSON has no infinity. */
static void
add_double (yajl_gen json, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_dtostr (digits, sizeof digits, number);
  if (__builtin_isfinite (number))
    yajl_gen_number (json, digits, strlen (digits));
  else
    yajl_gen_null (json);
}

/* A NUL is kept, since JSON can hold one. */
static void
add_text (yajl_gen json, const WeftSlice *text)
{
  g_autoptr (GString) valid = g_string_new (NULL);
  WeftSlice rest = { text->data, .length = text->length };
  WeftSlice part;

  while (_weft_slice_next_string (&rest, &part))
    {
      g_autofree char *piece = _weft_slice_dup_text (&part);

      g_string_append_len (valid, piece,
                           (gssize) strlen (piece) + (rest.data > part.data + part.length));
    }
  yajl_gen_string (json, (const guchar *) valid->str, valid->len);
}

static void
add_variant (yajl_gen json, GVariant *value)
{
  gboolean is_dictionary = g_variant_is_of_type (value, G_VARIANT_TYPE_VARDICT);
  gboolean is_array = !is_dictionary && g_variant_is_of_type (value, G_VARIANT_TYPE_ARRAY);

  if (g_variant_is_of_type (value, G_VARIANT_TYPE_STRING))
    add_string (json, g_variant_get_string (value, NULL));
  else if (g_variant_is_of_type (value, G_VARIANT_TYPE_INT64))
    yajl_gen_integer (json, g_variant_get_int64 (value));
  else if (g_variant_is_of_type (value, G_VARIANT_TYPE_UINT64))
    add_unsigned (json, g_variant_get_uint64 (value));
  if (!g_variant_is_container (value))
    return;

  if (is_dictionary)
    yajl_gen_map_open (json);
  if (is_array)
    yajl_gen_array_open (json);
  for (gsize i = 0; i < g_variant_n_children (value); i++)
    {
      g_autoptr (GVariant) child = g_variant_get_child_value (value, i);

      add_variant (json, child);
    }
  if (is_dictionary)
    yajl_gen_map_close (json);
  if (is_array)
    yajl_gen_array_close (json);
}

static void add_fields (yajl_gen json, const WeftAny *any);

static void
add_list (yajl_gen json, const WeftAny *any, const WeftField *field)
{
  const WeftSlice *slice = &WEFT_FIELD_VALUE (WeftSlice, any, field);
  WeftSlice rest = { slice->data, .length = slice->length };
  WeftSlice string;

  yajl_gen_array_open (json);
  if (field->type == WEFT_FIELD_STRINGS)
    {
      while (_weft_slice_next_string (&rest, &string))
        add_text (json, &string);
    }
  else if (field->type == WEFT_FIELD_ROWS)
    {
      g_autofree WeftAny *row = g_malloc (field->row->struct_size);

      for (guint i = 0; i < slice->length; i++)
        {
          _weft_any_decode_row (any, slice, i, field->row, row);
          yajl_gen_map_open (json);
          add_fields (json, row);
          yajl_gen_map_close (json);
        }
    }
  else
    {
      for (guint i = 0; i < slice->length; i++)
        (field->type == WEFT_FIELD_LIST ? add_unsigned : add_hex) (json,
                                                                   _weft_slice_number (slice, i));
    }
  yajl_gen_array_close (json);
}

static void
add_enum (yajl_gen json, const WeftEnum *enumeration, guint64 number)
{
  int index = _weft_enum_find (enumeration, number);

  if (index >= 0)
    add_string (json, enumeration->values[index].value_nick);
  else
    add_unsigned (json, number);
}

static void
add_value (yajl_gen json, const WeftAny *any, const WeftField *field)
{
  switch (field->type)
    {
    case WEFT_FIELD_UNSIGNED:
      add_unsigned (json, WEFT_FIELD_VALUE (guint64, any, field));
      break;
    case WEFT_FIELD_SIGNED:
      yajl_gen_integer (json, WEFT_FIELD_VALUE (gint64, any, field));
      break;
    case WEFT_FIELD_HEX:
      add_hex (json, WEFT_FIELD_VALUE (guint64, any, field));
      break;
    case WEFT_FIELD_FLAG:
      yajl_gen_bool (json, WEFT_FIELD_VALUE (guint64, any, field) != 0);
      break;
    case WEFT_FIELD_ENUM:
      add_enum (json, field->enumeration, WEFT_FIELD_VALUE (guint64, any, field));
      break;
    case WEFT_FIELD_DOUBLE:
      add_double (json, WEFT_FIELD_VALUE (double, any, field));
      break;
    case WEFT_FIELD_TEXT:
      add_text (json, &WEFT_FIELD_VALUE (WeftSlice, any, field));
      break;
    case WEFT_FIELD_BYTES:
    case WEFT_FIELD_DIGEST:
      take_string (json, _weft_slice_dup_digest (&WEFT_FIELD_VALUE (WeftSlice, any, field)));
      break;
    default:
      add_list (json, any, field);
    }
}

static void
add_fields (yajl_gen json, const WeftAny *any)
{
  const WeftKind *kind = _weft_any_get_kind (any);

  for (const WeftField *field = kind->fields; field < kind->fields + kind->n_fields; field++)
    {
      g_autoptr (GVariant) built = field->build != NULL ? field->build (any) : NULL;

      if (built == NULL && !_weft_any_has (any, field))
        continue;
      add_string (json, field->name);
      if (built != NULL)
        add_variant (json, built);
      else
        add_value (json, any, field);
    }
}

/* yajl leaves DEL and the C1 controls as they are, and terminals act on them. */
static void
append (void *context, const char *data, size_t length)
{
  WeftText *text = context;

  for (gsize i = 0; text->escape && i < length; i++)
    {
      gboolean is_c1 = (guchar) data[i] == 0xc2 && i + 1 < length && (guchar) data[i + 1] < 0xa0;

      if (is_c1 || data[i] == 0x7f)
        g_string_append_printf (text->string, "\\u%04x", (guchar) data[i += is_c1]);
      else
        g_string_append_c (text->string, data[i]);
    }
  if (!text->escape)
    _weft_text_add_len (text, data, length);
}

static yajl_gen
begin (WeftText *text)
{
  yajl_gen json = yajl_gen_alloc (NULL);

  yajl_gen_config (json, yajl_gen_print_callback, append, text);
  return json;
}

void
_weft_any_print_json (const WeftAny *self, WeftText *text)
{
  yajl_gen json = begin (text);

  yajl_gen_map_open (json);
  add_string (json, "kind");
  add_string (json, self->record.klass->kind);
  if (self->has_time)
    {
      add_string (json, "time");
      add_unsigned (json, self->record.time);
    }
  add_fields (json, self);
  yajl_gen_map_close (json);
  yajl_gen_free (json);
}

/* Takes dictionaries, arrays, strings and 64-bit numbers. */
void
_weft_variant_print_json (GVariant *value, WeftText *text)
{
  yajl_gen json = begin (text);

  add_variant (json, value);
  yajl_gen_free (json);
}

char *
_weft_any_to_json (WeftRecord *record)
{
  WeftText text = { g_string_new (NULL), FALSE };

  _weft_any_print_json ((const WeftAny *) record, &text);
  return g_string_free (text.string, FALSE);
}

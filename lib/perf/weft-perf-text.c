/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-header-private.h"

#define NANOSECONDS G_GUINT64_CONSTANT (1000000000)

static void print_fields (const WeftAny *any, WeftText *text, const char *separator);

static void
print_hex (WeftText *text, guint64 number)
{
  _weft_text_add (text, "0x");
  _weft_text_add_hex (text, number);
}

static void
print_list (const WeftAny *any, const WeftField *field, WeftText *text)
{
  const WeftSlice *slice = &WEFT_FIELD_VALUE (WeftSlice, any, field);
  g_autofree WeftAny *row = field->row != NULL ? g_malloc (field->row->struct_size) : NULL;

  _weft_text_add (text, "[");
  for (guint i = 0; i < slice->length; i++)
    {
      if (i > 0)
        _weft_text_add (text, row != NULL ? "; " : " ");
      if (row != NULL)
        {
          _weft_any_decode_row (any, slice, i, field->row, row);
          print_fields (row, text, "");
        }
      else
        {
          (field->type == WEFT_FIELD_HEX_LIST ? print_hex : _weft_text_add_decimal) (
              text, _weft_slice_number (slice, i));
        }
    }
  _weft_text_add (text, "]");
}

static void
print_value (const WeftAny *any, const WeftField *field, WeftText *text)
{
  const WeftSlice *slice = &WEFT_FIELD_VALUE (WeftSlice, any, field);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  switch (field->type)
    {
    case WEFT_FIELD_UNSIGNED:
      _weft_text_add_decimal (text, WEFT_FIELD_VALUE (guint64, any, field));
      break;
    case WEFT_FIELD_SIGNED:
      _weft_text_add_signed (text, WEFT_FIELD_VALUE (gint64, any, field));
      break;
    case WEFT_FIELD_HEX:
      print_hex (text, WEFT_FIELD_VALUE (guint64, any, field));
      break;
    case WEFT_FIELD_ENUM:
      _weft_enum_print (field->enumeration, WEFT_FIELD_VALUE (guint64, any, field), text);
      break;
    case WEFT_FIELD_DOUBLE:
      _weft_text_add (
          text, g_ascii_dtostr (digits, sizeof digits, WEFT_FIELD_VALUE (double, any, field)));
      break;
    case WEFT_FIELD_TEXT:
      _weft_text_add (text, "\"");
      _weft_text_add_foreign (text, slice->data, slice->length);
      _weft_text_add (text, "\"");
      break;
    case WEFT_FIELD_DIGEST:
      _weft_text_add_digest (text, slice->data, slice->length);
      break;
    case WEFT_FIELD_BYTES:
      g_string_append_printf (text->string, "<%u bytes>", slice->length);
      break;
    default:
      print_list (any, field, text);
    }
}

static void
print_fields (const WeftAny *any, WeftText *text, const char *separator)
{
  const WeftKind *kind = _weft_any_get_kind (any);

  for (const WeftField *field = kind->fields; field < kind->fields + kind->n_fields; field++)
    {
      g_autoptr (GVariant) built = field->build != NULL ? field->build (any) : NULL;
      gboolean is_flag = field->type == WEFT_FIELD_FLAG;

      if (built == NULL && (!_weft_any_has (any, field) ||
                            (is_flag && WEFT_FIELD_VALUE (guint64, any, field) == 0) ||
                            g_str_equal (field->name, "event_index")))
        continue;
      _weft_text_add (text, separator);
      _weft_text_add (text, field->name);
      separator = " ";
      if (is_flag)
        continue;
      _weft_text_add (text, "=");
      if (built != NULL)
        _weft_variant_print_json (built, text);
      else
        print_value (any, field, text);
    }
}

/* One line whatever the record holds, so its text is always escaped. */
void
_weft_perf_record_print (const WeftAny *any, WeftText *text)
{
  WeftText line = { text->string, TRUE };

  if (any->has_time)
    g_string_append_printf (line.string, "%" G_GUINT64_FORMAT ".%09u ",
                            any->record.time / NANOSECONDS,
                            (guint) (any->record.time % NANOSECONDS));
  else
    _weft_text_add (&line, "- ");
  _weft_text_add (&line, any->record.klass->kind);
  print_fields (any, &line, " ");
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-schema-private.h"

/* Decodes into the caller's storage, which borrows @raw's bytes and @header. */
gboolean
_weft_any_decode (WeftAny *self, const WeftSchema *schema, const WeftRaw *raw, gpointer header)
{
  const WeftKind *kind = schema->kinds[raw->kind];

  memset (self, 0, kind->struct_size);
  self->record.klass = &kind->parent;
  self->record.time = raw->time;
  self->raw = *raw;
  self->header = header;
  return schema->decode (self);
}

WeftHeaderHold *
_weft_header_hold_new (gpointer header)
{
  return g_memdup2 (&(WeftHeaderHold){ 1, g_object_ref (header) }, sizeof (WeftHeaderHold));
}

void
_weft_header_hold_release (WeftHeaderHold *self)
{
  if (!g_atomic_int_dec_and_test (&self->ref_count))
    return;
  g_object_unref (self->header);
  g_free (self);
}

/* A record that owns a copy of its bytes, in one allocation. @hold may be NULL. */
WeftRecord *
_weft_any_new (const WeftSchema *schema, const WeftRaw *raw, WeftHeaderHold *hold,
               guint64 start_time)
{
  gsize struct_size = schema->kinds[raw->kind]->struct_size;
  WeftAny *self = g_malloc (struct_size + raw->size);
  WeftRaw copy = *raw;

  copy.data = memcpy ((guint8 *) self + struct_size, raw->data, raw->size);
  _weft_any_decode (self, schema, &copy, hold != NULL ? hold->header : NULL);
  if (hold != NULL)
    g_atomic_int_inc (&hold->ref_count);
  self->hold = hold;
  self->start_time = start_time;
  g_atomic_ref_count_init (&self->record.ref_count);
  return &self->record;
}

void
_weft_any_free (WeftRecord *record)
{
  WeftAny *self = (WeftAny *) record;
  const WeftKind *kind = _weft_any_get_kind (self);

  for (const WeftField *field = kind->fields; field < kind->fields + kind->n_fields; field++)
    {
      gpointer cache =
          field->type >= WEFT_FIELD_TEXT ? WEFT_FIELD_VALUE (WeftSlice, self, field).cache : NULL;

      if (cache != NULL && field->type == WEFT_FIELD_STRINGS)
        g_strfreev (cache);
      else if (cache != NULL)
        g_free (cache);
    }
  if (self->owner != NULL)
    weft_record_unref (self->owner);
  g_clear_pointer (&self->hold, _weft_header_hold_release);
  g_free (self);
}

/* Decodes one row into the caller's storage. */
void
_weft_any_decode_row (const WeftAny *self, const WeftSlice *rows, guint index, const WeftKind *kind,
                      WeftAny *row)
{
  WeftCursor cursor =
      _weft_cursor (rows->data + (gsize) index * rows->width, rows->width, rows->swap);

  memset (row, 0, kind->struct_size);
  row->record.klass = &kind->parent;
  row->raw = self->raw;
  row->header = self->header;
  if (kind->decode != NULL)
    kind->decode (row, &cursor);
  else
    _weft_fields_decode (row, &cursor);
}

GPtrArray *
_weft_any_dup_rows (WeftAny *self, const WeftSlice *rows, const WeftKind *kind)
{
  GPtrArray *array = g_ptr_array_new_full (rows->length, (GDestroyNotify) weft_record_unref);

  for (guint i = 0; i < rows->length; i++)
    {
      WeftAny *row = g_malloc (kind->struct_size);

      _weft_any_decode_row (self, rows, i, kind, row);
      row->owner = weft_record_ref (&self->record);
      g_atomic_ref_count_init (&row->record.ref_count);
      g_ptr_array_add (array, row);
    }
  return array;
}

gint64
_weft_any_get_relative_time (const WeftAny *self)
{
  return self->record.time != 0 ? (gint64) (self->record.time - self->start_time) : 0;
}

char *
_weft_any_to_string (WeftRecord *record)
{
  const WeftAny *self = (const WeftAny *) record;
  g_autoptr (GString) string = g_string_new (NULL);
  WeftText text = { string, FALSE };

  if (self->owner != NULL)
    return _weft_any_to_json (record);
  _weft_any_get_kind (self)->schema->print (self, &text);
  return g_utf8_make_valid (string->str, (gssize) string->len);
}

/* The field called @name, or NULL. */
const WeftField *
_weft_kind_find_field (const WeftKind *kind, const char *name)
{
  for (guint i = 0; i < kind->n_fields; i++)
    if (g_str_equal (kind->fields[i].name, name))
      return &kind->fields[i];
  return NULL;
}

gboolean
_weft_any_lookup (WeftRecord *record, const char *name, GValue *value)
{
  WeftAny *self = (WeftAny *) record;
  const WeftField *field = _weft_kind_find_field (_weft_any_get_kind (self), name);

  if (field == NULL || !_weft_any_has (self, field))
    return FALSE;
  switch (field->type)
    {
    case WEFT_FIELD_UNSIGNED:
    case WEFT_FIELD_HEX:
    case WEFT_FIELD_ENUM:
      g_value_set_uint64 (g_value_init (value, G_TYPE_UINT64),
                          WEFT_FIELD_VALUE (guint64, self, field));
      return TRUE;
    case WEFT_FIELD_SIGNED:
      g_value_set_int64 (g_value_init (value, G_TYPE_INT64),
                         WEFT_FIELD_VALUE (gint64, self, field));
      return TRUE;
    case WEFT_FIELD_FLAG:
      g_value_set_boolean (g_value_init (value, G_TYPE_BOOLEAN),
                           WEFT_FIELD_VALUE (guint64, self, field) != 0);
      return TRUE;
    case WEFT_FIELD_DOUBLE:
      g_value_set_double (g_value_init (value, G_TYPE_DOUBLE),
                          WEFT_FIELD_VALUE (double, self, field));
      return TRUE;
    case WEFT_FIELD_TEXT:
      g_value_take_string (g_value_init (value, G_TYPE_STRING),
                           _weft_slice_dup_text (&WEFT_FIELD_VALUE (WeftSlice, self, field)));
      return TRUE;
    case WEFT_FIELD_BYTES:
    case WEFT_FIELD_DIGEST:
      g_value_take_boxed (g_value_init (value, G_TYPE_BYTES),
                          _weft_slice_dup_bytes (&WEFT_FIELD_VALUE (WeftSlice, self, field)));
      return TRUE;
    default:
      return FALSE;
    }
}

/* The place of @number in the enumeration, or -1. */
int
_weft_enum_find (const WeftEnum *self, guint64 number)
{
  for (int i = 0; self->values[i].value_name != NULL; i++)
    if ((guint64) self->values[i].value == number)
      return i;
  return -1;
}

/* Bindings refuse a value that its enumeration lacks. */
int
_weft_enum_narrow (const WeftEnum *self, guint64 number)
{
  return _weft_enum_find (self, number) >= 0 ? (int) number : 0;
}

void
_weft_enum_print (const WeftEnum *self, guint64 number, WeftText *text)
{
  int index = _weft_enum_find (self, number);

  if (index >= 0)
    _weft_text_add (text, self->texts[index]);
  else
    _weft_text_add_decimal (text, number);
}

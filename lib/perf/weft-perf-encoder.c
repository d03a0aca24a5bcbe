/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-encoder-private.h"

static guint64
to_number (WeftPerfEncoder *self, GVariant *value, const char *name)
{
  switch (g_variant_classify (value))
    {
    case G_VARIANT_CLASS_BOOLEAN:
      return g_variant_get_boolean (value);
    case G_VARIANT_CLASS_BYTE:
      return g_variant_get_byte (value);
    case G_VARIANT_CLASS_INT16:
      return g_variant_get_int16 (value);
    case G_VARIANT_CLASS_UINT16:
      return g_variant_get_uint16 (value);
    case G_VARIANT_CLASS_INT32:
      return g_variant_get_int32 (value);
    case G_VARIANT_CLASS_UINT32:
      return g_variant_get_uint32 (value);
    case G_VARIANT_CLASS_INT64:
      return g_variant_get_int64 (value);
    case G_VARIANT_CLASS_UINT64:
      return g_variant_get_uint64 (value);
    default:
      self->wrong = name;
      return 0;
    }
}

guint64
_weft_perf_encoder_get (WeftPerfEncoder *self, GVariant *fields, const char *name, guint64 fallback)
{
  g_autoptr (GVariant) value = g_variant_lookup_value (fields, name, NULL);

  return value != NULL ? to_number (self, value, name) : fallback;
}

static gboolean
has (WeftPerfEncoder *self, const char *name)
{
  g_autoptr (GVariant) value = g_variant_lookup_value (self->fields, name, NULL);

  return value != NULL;
}

void
_weft_perf_encoder_put (WeftPerfEncoder *self, const char *name, guint width)
{
  _weft_put (self->out, _weft_perf_encoder_get (self, self->fields, name, 0), width);
}

/* A field's array of @type, which is empty if the field is absent. */
GVariant *
_weft_perf_encoder_dup_array (WeftPerfEncoder *self, const char *name, const char *type)
{
  GVariant *value = g_variant_lookup_value (self->fields, name, G_VARIANT_TYPE (type));

  if (value == NULL && has (self, name))
    self->wrong = name;
  return value != NULL
             ? value
             : g_variant_ref_sink (g_variant_new_array (G_VARIANT_TYPE (type + 1), NULL, 0));
}

/* Puts exactly @count numbers. */
void
_weft_perf_encoder_put_numbers (WeftPerfEncoder *self, const char *name, gsize count, guint width)
{
  g_autoptr (GVariant) array = _weft_perf_encoder_dup_array (self, name, "at");
  gsize length;
  const guint64 *numbers = g_variant_get_fixed_array (array, &length, sizeof *numbers);

  if (length != count && length != 0)
    self->wrong = name;
  for (gsize i = 0; i < count; i++)
    _weft_put (self->out, i < length ? numbers[i] : 0, width);
}

gsize
_weft_perf_encoder_count (WeftPerfEncoder *self, const char *name, const char *type)
{
  g_autoptr (GVariant) array = _weft_perf_encoder_dup_array (self, name, type);

  return g_variant_n_children (array);
}

/* Text or bytes. A byte string's final NUL does no harm, since text is padded with them. */
GBytes *
_weft_perf_encoder_dup_bytes (WeftPerfEncoder *self, const char *name)
{
  g_autoptr (GVariant) array = NULL;
  const char *text;

  if (g_variant_lookup (self->fields, name, "&s", &text))
    return g_bytes_new (text, strlen (text));
  array = _weft_perf_encoder_dup_array (self, name, "ay");
  return g_variant_get_data_as_bytes (array);
}

/* With a @size of 0 it takes the room that it needs, and ends in a NUL. */
static void
put_text (WeftPerfEncoder *self, const char *name, gsize size)
{
  g_autoptr (GBytes) text = _weft_perf_encoder_dup_bytes (self, name);

  _weft_put_field (self->out, _weft_slice_of_bytes (text),
                   size > 0 ? size : g_bytes_get_size (text) + 1);
}

/* From hexadecimal, as the getters give it. Returns its length in bytes. */
static guint
put_digest (WeftPerfEncoder *self, const char *name, gsize size)
{
  guint8 *digest = _weft_put_zeros (self->out, size);
  const char *hex = "";
  guint length = 0;

  if (!g_variant_lookup (self->fields, name, "&s", &hex) && has (self, name))
    self->wrong = name;
  for (; length < size && g_ascii_isxdigit (hex[0]) && g_ascii_isxdigit (hex[1]); hex += 2)
    digest[length++] = g_ascii_xdigit_value (hex[0]) * 16 + g_ascii_xdigit_value (hex[1]);
  if (length < size && hex[0] != '\0')
    self->wrong = name;
  return length;
}

static guint16 put_fields (WeftPerfEncoder *self, const WeftKind *kind);

static void
put_rows (WeftPerfEncoder *self, const WeftField *field)
{
  g_autoptr (GVariant) rows = _weft_perf_encoder_dup_array (self, field->name, "aa{sv}");
  GVariant *own = self->fields;

  _weft_put (self->out, g_variant_n_children (rows), field->size);
  for (gsize i = 0; i < g_variant_n_children (rows); i++)
    {
      g_autoptr (GVariant) row = g_variant_get_child_value (rows, i);

      self->fields = row;
      put_fields (self, field->row);
    }
  self->fields = own;
}

static void
put_field (WeftPerfEncoder *self, const WeftField *field)
{
  _weft_put_zeros (self->out, field->padding);
  if (field->type == WEFT_FIELD_ROWS)
    put_rows (self, field);
  else if (field->type == WEFT_FIELD_DIGEST)
    put_digest (self, field->name, field->size);
  else if (field->type == WEFT_FIELD_LIST || field->type == WEFT_FIELD_HEX_LIST)
    {
      gsize count = _weft_perf_encoder_count (self, field->name, "at");

      if (field->wire == WEFT_WIRE_COUNTED)
        _weft_put (self->out, count, field->size);
      _weft_perf_encoder_put_numbers (self, field->name, count, field->element);
    }
  else if (field->type >= WEFT_FIELD_TEXT)
    put_text (self, field->name, field->wire == WEFT_WIRE_FIXED ? field->size : 0);
  else
    _weft_perf_encoder_put (
        self,
        g_str_equal (field->name, "own_time") && !has (self, "own_time") ? "time" : field->name,
        field->size);
}

/* The fields that the schema describes in full. Returns the bits that belong in the header. */
static guint16
put_fields (WeftPerfEncoder *self, const WeftKind *kind)
{
  guint16 misc = 0;

  for (const WeftField *field = kind->fields + kind->n_inherited;
       field < kind->fields + kind->n_fields; field++)
    if (field->wire == WEFT_WIRE_MISC)
      misc |= _weft_perf_encoder_get (self, self->fields, field->name, 0) ? field->size : 0;
    else if (field->wire != WEFT_WIRE_NONE && (!field->is_optional || has (self, field->name)))
      put_field (self, field);
  return misc;
}

/* Puts a digest, and its length in the byte at @length_at. */
static void
put_build_id (WeftPerfEncoder *self, guint length_at)
{
  guint length = put_digest (self, "build_id", WEFT_PERF_BUILD_ID_SIZE);

  self->out.bytes->data[length_at] = length;
}

/* Returns the bits that belong in the header. */
static guint16
put_mapped_file (WeftPerfEncoder *self)
{
  if (has (self, "build_id"))
    {
      _weft_put_zeros (self->out, 4);
      put_build_id (self, self->out.bytes->len - 4);
    }
  else
    {
      _weft_perf_encoder_put (self, "major", 4);
      _weft_perf_encoder_put (self, "minor", 4);
      _weft_perf_encoder_put (self, "inode", 8);
      _weft_perf_encoder_put (self, "inode_generation", 8);
    }
  _weft_perf_encoder_put (self, "protection", 4);
  _weft_perf_encoder_put (self, "flags", 4);
  return has (self, "build_id") ? WEFT_MISC_MMAP_BUILD_ID : 0;
}

/* An id that is not given is the event's first. */
void
_weft_perf_encoder_put_id (WeftPerfEncoder *self, GVariant *fields, const char *name)
{
  const GArray *ids = self->event->ids;

  _weft_put (self->out,
             _weft_perf_encoder_get (self, fields, name,
                                     ids->len > 0 ? g_array_index (ids, guint64, 0) : 0),
             8);
}

static void
put_trailer (WeftPerfEncoder *self)
{
  guint64 type = self->event->sample_type;

  if (type & WEFT_SAMPLE_TID)
    {
      _weft_perf_encoder_put (self, has (self, "trailer_pid") ? "trailer_pid" : "pid", 4);
      _weft_perf_encoder_put (self, has (self, "trailer_tid") ? "trailer_tid" : "tid", 4);
    }
  if (type & WEFT_SAMPLE_TIME)
    _weft_perf_encoder_put (self, "time", 8);
  _weft_perf_encoder_put_origin (self);
  if (type & WEFT_SAMPLE_IDENTIFIER)
    _weft_perf_encoder_put_id (self, self->fields, "id");
}

/* The fields that samples and trailers have in the same order. */
void
_weft_perf_encoder_put_origin (WeftPerfEncoder *self)
{
  if (self->event->sample_type & WEFT_SAMPLE_ID)
    _weft_perf_encoder_put_id (self, self->fields, "id");
  if (self->event->sample_type & WEFT_SAMPLE_STREAM_ID)
    _weft_perf_encoder_put_id (self, self->fields, "stream_id");
  if (self->event->sample_type & WEFT_SAMPLE_CPU)
    {
      _weft_perf_encoder_put (self, "cpu", 4);
      _weft_put_zeros (self->out, 4);
    }
}

/* Returns the bits that belong in the header, and may change @type to the kind's other one. */
static guint16
put_payload (WeftPerfEncoder *self, const WeftKind *kind, guint32 *type)
{
  guint16 misc = 0;

  if (kind == &weft_perf_header_build_id_kind)
    {
      guint length;

      _weft_put (self->out, _weft_perf_encoder_get (self, self->fields, "pid", -1), 4);
      length = put_digest (self, "build_id", WEFT_PERF_BUILD_ID_SIZE);
      *_weft_put_zeros (self->out, 4) = length;
      put_text (self, "filename", 0);
      return WEFT_MISC_BUILD_ID_SIZE;
    }
  misc = put_fields (self, kind);
  if (kind == &weft_perf_sample_kind)
    _weft_perf_encoder_put_sample (self);
  else if (kind == &weft_perf_read_kind)
    _weft_perf_encoder_put_reading (self);
  else if (kind == &weft_perf_switch_kind && has (self, "other_pid"))
    *type = WEFT_PERF_TYPE_SWITCH_CPU_WIDE;
  else if (kind == &weft_perf_mmap_kind)
    {
      if (has (self, "protection") || has (self, "inode") || has (self, "build_id"))
        {
          *type = WEFT_PERF_TYPE_MMAP2;
          misc |= put_mapped_file (self);
        }
      put_text (self, "filename", 0);
    }
  return misc;
}

static gpointer
refuse (GError **error, const char *cause, const WeftKind *kind, const char *name)
{
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION, "%s: %s: %s", kind->parent.kind, name,
               cause);
  return NULL;
}

/* The first name in @fields that @kind lacks, or NULL. */
static const char *
find_stranger (const WeftKind *kind, GVariant *fields)
{
  GVariantIter iter;
  const char *name;

  for (g_variant_iter_init (&iter, fields); g_variant_iter_next (&iter, "{&sv}", &name, NULL);)
    if (!g_str_equal (name, "time") && _weft_kind_find_field (kind, name) == NULL)
      return name;
  return NULL;
}

/* The index of a kind that can be made from its fields, or -1. */
int
_weft_perf_find_encodable_kind (const char *name)
{
  for (int i = 0; i < (int) weft_perf_schema.n_kinds; i++)
    if (g_str_equal (weft_perf_schema.kinds[i]->parent.kind, name))
      return (i < WEFT_PERF_KIND_HEADER_ATTR && i != WEFT_PERF_KIND_TEXT_POKE) ||
                     i == WEFT_PERF_KIND_HEADER_BUILD_ID || i == WEFT_PERF_KIND_FINISHED_ROUND ||
                     i == WEFT_PERF_KIND_FINISHED_INIT || i == WEFT_PERF_KIND_ID_INDEX
                 ? i
                 : -1;
  return -1;
}

/* Appends a record to @out, and returns which of @events it is of; NULL after a failure. */
const WeftPerfEvent *
_weft_perf_encode (WeftPerfOut out, GPtrArray *events, const WeftKind *kind, GVariant *fields,
                   GError **error)
{
  WeftPerfEncoder self = { out, NULL, fields };
  guint64 index = _weft_perf_encoder_get (&self, fields, "event_index", 0);
  gboolean is_located = kind == &weft_perf_sample_kind || kind == &weft_perf_mmap_kind ||
                        kind == &weft_perf_header_build_id_kind;
  const char *stranger = find_stranger (kind, fields);
  guint32 type = kind->id;
  guint start = _weft_begin_record (out);
  guint16 misc;

  if (stranger != NULL)
    return refuse (error, _ ("the record has no such field"), kind, stranger);
  if (index >= events->len)
    return refuse (error, _ ("the writer has no such event"), kind, "event_index");
  self.event = events->pdata[index];
  misc = put_payload (&self, kind, &type) |
         (_weft_perf_encoder_get (&self, fields, "cpu_mode",
                                  is_located ? WEFT_PERF_CPU_MODE_USER : 0) &
          WEFT_MISC_CPU_MODE);
  _weft_pad_record (out, start);
  if (type < WEFT_PERF_TYPE_FIRST_USER && type != WEFT_PERF_TYPE_SAMPLE &&
      self.event->trailer_size > 0)
    put_trailer (&self);
  if (self.wrong != NULL)
    return refuse (error, _ ("the value has the wrong type or length"), kind, self.wrong);
  if (_weft_end_record (out, start, type, misc))
    return self.event;
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_LIMIT,
               _ ("%s: the record is larger than the format's 65,535 bytes"), kind->parent.kind);
  return NULL;
}

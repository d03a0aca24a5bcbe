/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-encoder-private.h"
#include "weft-perf-writer-private.h"

#define BUFFER_SIZE (256 << 10)

/**
 * WeftPerfWriter:
 *
 * Writes a `perf.data` recording, in the file or the pipe format, from a reader's records or from
 * their fields.
 *
 * Records are written in the order in which they are added, and never compressed. The writer
 * makes the sections that depend on them: the events' names, the build ids, the samples' time
 * range and the index of a hardware trace. A file that is never finished reads as one whose
 * recorder was killed.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (WeftPerfWriter, weft_perf_writer, G_TYPE_OBJECT)

static void
weft_perf_writer_finalize (GObject *object)
{
  WeftPerfWriter *self = WEFT_PERF_WRITER (object);

  g_clear_object (&self->stream);
  g_clear_object (&self->adopted);
  g_byte_array_unref (self->out.bytes);
  g_ptr_array_unref (self->outline.events);
  for (guint i = 0; i < WEFT_PERF_N_FEATURES; i++)
    g_clear_pointer (&self->outline.features[i], g_bytes_unref);
  g_byte_array_unref (self->build_ids);
  g_array_unref (self->traces);

  G_OBJECT_CLASS (weft_perf_writer_parent_class)->finalize (object);
}

static void
weft_perf_writer_class_init (WeftPerfWriterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_perf_writer_finalize;
}

static void
weft_perf_writer_init (WeftPerfWriter *self)
{
  self->out.bytes = g_byte_array_new ();
  self->outline.events = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_perf_event_unref);
  self->build_ids = g_byte_array_new ();
  self->traces = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->has_news = TRUE;
}

static gboolean
refuse (GError **error, WeftError code, const char *message)
{
  g_set_error_literal (error, WEFT_ERROR, code, message);
  return FALSE;
}

/* Whether a section tells how its own file is laid out, and so cannot be copied. */
static gboolean
is_derived (guint feature)
{
  return feature == WEFT_PERF_FEATURE_EVENT_DESC || feature == WEFT_PERF_FEATURE_AUXTRACE ||
         feature == WEFT_PERF_FEATURE_SAMPLE_TIME || feature == WEFT_PERF_FEATURE_DIR_FORMAT ||
         feature == WEFT_PERF_FEATURE_COMPRESSED;
}

static void
set_feature (WeftPerfWriter *self, guint feature, GBytes *content)
{
  if (content == self->outline.features[feature])
    return;
  g_clear_pointer (&self->outline.features[feature], g_bytes_unref);
  self->outline.features[feature] = g_bytes_ref (content);
  self->is_sent[feature] = FALSE;
  self->has_news = TRUE;
}

/* Takes @event. */
static void
set_event (WeftPerfWriter *self, guint index, WeftPerfEvent *event)
{
  GPtrArray *events = self->outline.events;

  if (index >= events->len || events->pdata[index] != event)
    {
      self->is_sent[WEFT_PERF_FEATURE_EVENT_DESC] = FALSE;
      self->has_news = TRUE;
    }
  if (index < events->len)
    g_ptr_array_remove_index (events, index);
  g_ptr_array_insert (events, (int) index, event);
}

static gboolean
is_same_event (const WeftPerfEvent *a, const WeftPerfEvent *b, gboolean ids_matter)
{
  return g_bytes_equal (a->attr, b->attr) &&
         (!ids_matter ||
          (a->ids->len == b->ids->len &&
           memcmp (a->ids->data, b->ids->data, a->ids->len * sizeof (guint64)) == 0));
}

/* Learns what is new in the header of the records to come. */
gboolean
_weft_perf_writer_adopt (WeftPerfWriter *self, WeftPerfHeader *header, GError **error)
{
  GPtrArray *events = self->outline.events;
  gboolean fits = header->swap == self->out.swap || (events->len == 0 && !self->has_begun);

  if (G_LIKELY (header == self->adopted))
    return TRUE;
  for (guint i = 0; i < MIN (events->len, header->events->len); i++)
    fits =
        fits && is_same_event (events->pdata[i], header->events->pdata[i], header->events->len > 1);
  if (!fits)
    return refuse (error, WEFT_ERROR_UNSUPPORTED,
                   _ ("the record is from a recording with other events than the writer's"));

  self->out.swap = header->swap;
  for (guint i = 0; i < header->events->len; i++)
    set_event (self, i, weft_perf_event_ref (header->events->pdata[i]));
  for (guint i = 1; i < WEFT_PERF_N_FEATURES; i++)
    if (header->features[i] != NULL && !self->is_own[i] && !is_derived (i))
      set_feature (self, i, header->features[i]);
  g_set_object (&self->adopted, header);
  return TRUE;
}

static WeftPerfWriter *
create (GOutputStream *stream, WeftPerfHeader *header, gboolean is_pipe)
{
  WeftPerfWriter *self;

  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), NULL);
  g_return_val_if_fail (header == NULL || WEFT_IS_PERF_HEADER (header), NULL);

  self = g_object_new (WEFT_TYPE_PERF_WRITER, NULL);
  self->stream = g_object_ref (stream);
  self->is_pipe = is_pipe;
  if (header != NULL)
    _weft_perf_writer_adopt (self, header, NULL);
  return self;
}

/**
 * weft_perf_writer_new:
 * @stream: where to write; it must seek, or be an empty file, and is left open
 * @header: (nullable): the events, sections and byte order to take over
 *
 * Creates a writer.
 *
 * Returns: (transfer full): a new writer of the file format
 *
 * Since: 1.0
 */
WeftPerfWriter *
weft_perf_writer_new (GOutputStream *stream, WeftPerfHeader *header)
{
  return create (stream, header, FALSE);
}

/**
 * weft_perf_writer_new_pipe:
 * @stream: where to write; it need not seek, and is left open
 * @header: (nullable): the events, sections and byte order to take over
 *
 * A pipe leaves out the sections that perf does not accept there: those from bit 32 on, those of
 * over 64 KiB, and `branch-stack`, `stat`, `cache` and `hybrid-topology`.
 *
 * Returns: (transfer full): a new writer of the pipe format
 *
 * Since: 1.0
 */
WeftPerfWriter *
weft_perf_writer_new_pipe (GOutputStream *stream, WeftPerfHeader *header)
{
  return create (stream, header, TRUE);
}

/**
 * weft_perf_writer_add_event:
 * @self: the writer
 * @name: (nullable): the event's name, or %NULL for the one that its attr implies
 * @attr: its `perf_event_attr`, of 64 to 4,080 bytes, in the output's byte order
 * @ids: (array length=n_ids) (nullable): its ids, which records need if there are several events
 * @n_ids: their number
 *
 * Declares an event. Without a header, the output has this machine's byte order.
 *
 * Returns: the `event_index` of its records
 *
 * Since: 1.0
 */
guint
weft_perf_writer_add_event (WeftPerfWriter *self, const char *name, GBytes *attr,
                            const guint64 *ids, gsize n_ids)
{
  g_autoptr (WeftPerfEvent) event = NULL;
  WeftSlice attr_slice;
  WeftSlice id_slice = _weft_slice_of_numbers (ids, n_ids);
  WeftSlice name_slice;

  g_return_val_if_fail (WEFT_IS_PERF_WRITER (self) && attr != NULL, 0);
  g_return_val_if_fail (g_bytes_get_size (attr) >= WEFT_PERF_OLDEST_ATTR_SIZE &&
                            g_bytes_get_size (attr) <=
                                WEFT_PERF_MAX_ATTR_SIZE - WEFT_PERF_SECTION_SIZE,
                        0);

  attr_slice = _weft_slice_of_bytes (attr);
  event = _weft_perf_event_new (&attr_slice, &id_slice, self->out.swap);
  name_slice = _weft_slice_of_text (name != NULL ? name : event->name);
  set_event (self, self->outline.events->len,
             _weft_perf_event_copy_renamed (event, &name_slice, WEFT_NAMED_BY_DESCRIPTION));
  return self->outline.events->len - 1;
}

/**
 * weft_perf_writer_set_feature_bytes:
 * @self: the writer
 * @name: a section's name, as in [method@Weft.PerfHeader.list_features]; not one that the writer
 *   makes itself, other than `build-id`
 * @content: the section as the file is to have it
 *
 * Adds a feature section, or replaces the header's.
 *
 * Since: 1.0
 */
void
weft_perf_writer_set_feature_bytes (WeftPerfWriter *self, const char *name, GBytes *content)
{
  guint feature = _weft_perf_parse_feature (name);

  g_return_if_fail (WEFT_IS_PERF_WRITER (self) && content != NULL);
  g_return_if_fail (feature != 0 && !is_derived (feature));

  set_feature (self, feature, content);
  self->is_own[feature] = TRUE;
}

static gboolean
send_news (WeftPerfWriter *self, GError **error)
{
  if (!self->has_begun)
    _weft_perf_put_pipe_header (self->out);
  if (!_weft_perf_put_pipe_events (self->out, &self->outline, self->n_declared_events))
    return refuse (error, WEFT_ERROR_LIMIT,
                   _ ("an event has more ids than the pipe format can carry; write a file"));
  self->n_declared_events = self->outline.events->len;
  _weft_perf_outline_describe_events (&self->outline, self->out.swap);
  for (guint i = 0; i < WEFT_PERF_N_FEATURES; i++)
    {
      if (self->outline.features[i] != NULL && !self->is_sent[i])
        _weft_perf_put_pipe_feature (self->out, i, self->outline.features[i]);
      self->is_sent[i] = TRUE;
    }
  return TRUE;
}

/* Puts what must come before the next record. */
static inline gboolean
prepare (WeftPerfWriter *self, GError **error)
{
  if (G_UNLIKELY (self->finished))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED,
                           _ ("the recording is already finished"));
      return FALSE;
    }
  if (G_LIKELY (!self->has_news))
    return TRUE;
  if (self->is_pipe ? !send_news (self, error)
                    : !self->has_begun && !_weft_perf_writer_begin_file (self, error))
    return FALSE;
  self->has_begun = TRUE;
  self->has_news = FALSE;
  return TRUE;
}

/* After a failure the output has a gap, so nothing more is taken. */
gboolean
_weft_perf_writer_write_out (WeftPerfWriter *self, GCancellable *cancellable, GError **error)
{
  GByteArray *bytes = self->out.bytes;

  if (bytes->len > 0 &&
      !g_output_stream_write_all (self->stream, bytes->data, bytes->len, NULL, cancellable, error))
    {
      self->finished = TRUE;
      return FALSE;
    }
  self->n_written += bytes->len;
  g_byte_array_set_size (bytes, 0);
  return TRUE;
}

/* The record must be of the header that was adopted last. */
gboolean
_weft_perf_writer_add_raw (WeftPerfWriter *self, const WeftRaw *raw, GCancellable *cancellable,
                           GError **error)
{
  if (!prepare (self, error))
    return FALSE;
  switch (raw->kind)
    {
    case WEFT_PERF_KIND_SAMPLE:
      self->first_sample = MIN (self->first_sample - 1, raw->time - 1) + 1; /* 0 wraps round */
      self->last_sample = MAX (self->last_sample, raw->time);
      break;
    case WEFT_PERF_KIND_AUXTRACE:
      g_array_append_vals (self->traces,
                           (guint64[]){ self->n_written + self->out.bytes->len,
                                        _weft_load (raw->data + 6, 2, self->out.swap) },
                           2);
      break;
    case WEFT_PERF_KIND_HEADER_BUILD_ID:
      if (self->is_pipe)
        break;
      g_byte_array_append (self->build_ids, raw->data, raw->size);
      return TRUE;
    case WEFT_PERF_KIND_HEADER_ATTR:
    case WEFT_PERF_KIND_HEADER_EVENT_TYPE:
    case WEFT_PERF_KIND_HEADER_TRACING_DATA:
    case WEFT_PERF_KIND_HEADER_FEATURE:
    case WEFT_PERF_KIND_COMPRESSED:
    case WEFT_PERF_KIND_COMPRESSED2:
      /* Their content arrives in the header, or as records of its own. */
      return TRUE;
    default:
      break;
    }
  g_byte_array_append (self->out.bytes, raw->data, raw->size);
  return self->out.bytes->len < BUFFER_SIZE ||
         _weft_perf_writer_write_out (self, cancellable, error);
}

/**
 * weft_perf_writer_add_record: (skip)
 * @self: the writer
 * @record: any perf record
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Copies a record. The writer learns the events and sections of its header that it lacks.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_perf_writer_add_record (WeftPerfWriter *self, WeftRecord *record, GCancellable *cancellable,
                             GError **error)
{
  WeftAny *any = (WeftAny *) record;

  g_return_val_if_fail (WEFT_IS_PERF_WRITER (self) && record != NULL, FALSE);

  if (record->klass->free != _weft_any_free ||
      _weft_any_get_kind (any)->schema != &weft_perf_schema || any->owner != NULL)
    return refuse (error, WEFT_ERROR_UNSUPPORTED,
                   _ ("only a perf record can be written to a perf recording"));
  return _weft_perf_writer_adopt (self, any->header, error) &&
         _weft_perf_writer_add_raw (self, &any->raw, cancellable, error);
}

/**
 * weft_perf_writer_add_value: (rename-to weft_perf_writer_add_record)
 * @self: the writer
 * @record: a value that holds any perf record
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Copies a record. The writer learns the events and sections of its header that it lacks.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_perf_writer_add_value (WeftPerfWriter *self, const GValue *record, GCancellable *cancellable,
                            GError **error)
{
  g_return_val_if_fail (WEFT_IS_PERF_WRITER (self) && G_IS_VALUE (record), FALSE);

  for (guint i = 0; i < weft_perf_schema.n_kinds; i++)
    if (G_VALUE_TYPE (record) == weft_perf_schema.kinds[i]->parent.get_type ())
      return weft_perf_writer_add_record (self, g_value_get_boxed (record), cancellable, error);
  return refuse (error, WEFT_ERROR_UNSUPPORTED,
                 _ ("only a perf record can be written to a perf recording"));
}

/**
 * weft_perf_writer_add_fields:
 * @self: the writer
 * @kind: a kind that the kernel writes, other than `text-poke`; or `header-build-id`, `id-index`,
 *   `finished-round` or `finished-init`
 * @fields: (nullable): an `a{sv}` of the kind's fields by name, and `time`
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Makes a record, in the layout of the event that `event_index` names. What that layout has no
 * room for is left out. A field that is not given is zero or empty, an id is the event's first, and
 * samples and maps are in user mode.
 *
 * A number has any integer type, a list of them `at`, a table `aa{sv}`, text and bytes `s` or `ay`,
 * and a build id is a string of hexadecimal digits.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_perf_writer_add_fields (WeftPerfWriter *self, const char *kind, GVariant *fields,
                             GCancellable *cancellable, GError **error)
{
  g_autoptr (GVariant) given =
      g_variant_ref_sink (fields != NULL ? fields : g_variant_new ("a{sv}", NULL));
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  const WeftPerfEvent *event;
  WeftRaw raw = { 0 };
  int index;

  g_return_val_if_fail (WEFT_IS_PERF_WRITER (self) && kind != NULL, FALSE);
  g_return_val_if_fail (g_variant_is_of_type (given, G_VARIANT_TYPE_VARDICT), FALSE);

  index = _weft_perf_find_encodable_kind (kind);
  if (index < 0)
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                   _ ("a “%s” record cannot be made from fields"), kind);
      return FALSE;
    }
  event = _weft_perf_encode ((WeftPerfOut){ bytes, self->out.swap }, self->outline.events,
                             weft_perf_schema.kinds[index], given, error);
  if (event == NULL)
    return FALSE;
  raw = (WeftRaw){ bytes->data, .size = bytes->len, .kind = index };
  if (index == WEFT_PERF_KIND_SAMPLE && (event->sample_type & WEFT_SAMPLE_TIME))
    raw.time = _weft_load (raw.data + event->time_offset, 8, self->out.swap);
  return _weft_perf_writer_add_raw (self, &raw, cancellable, error);
}

/**
 * weft_perf_writer_flush:
 * @self: the writer
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes all that has been added, for a reader that follows the output.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_perf_writer_flush (WeftPerfWriter *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_PERF_WRITER (self), FALSE);

  return prepare (self, error) && _weft_perf_writer_write_out (self, cancellable, error) &&
         g_output_stream_flush (self->stream, cancellable, error);
}

/**
 * weft_perf_writer_finish:
 * @self: the writer
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes what is left, and a file's sections and final header.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_perf_writer_finish (WeftPerfWriter *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_PERF_WRITER (self), FALSE);

  if (!prepare (self, error))
    return FALSE;
  self->finished = TRUE;
  return (self->is_pipe ? _weft_perf_writer_write_out (self, cancellable, error)
                        : _weft_perf_writer_end_file (self, cancellable, error)) &&
         g_output_stream_flush (self->stream, cancellable, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-eventlog-encoder-private.h"
#include "weft-eventlog-writer-private.h"

#define BLOCK_SIZE (1 << 20)
#define BUFFER_BUDGET (16 << 20)

/* The events of one capability that have not been written yet. */
typedef struct
{
  GByteArray *bytes; /* begins with the marker, if the block has one */
  guint cap;
  guint64 latest;
  guint64 declared_size; /* if the caller gave the marker */
} Block;

/**
 * WeftEventlogWriter:
 *
 * Writes a GHC eventlog from records, which may come from a reader or from a kind's
 * constructor.
 *
 * The writer gathers each capability's events into blocks. If it is given a log's own header
 * and all its records in file order, block markers included, it writes the same bytes again.
 *
 * Since: 1.0
 */
struct _WeftEventlogWriter
{
  GObject parent_instance;

  GOutputStream *stream;
  WeftEventlogHeader *header;
  GByteArray *output; /* what is final and not yet written */
  GHashTable *blocks; /* by capability */
  Block *last;        /* where the last event went */
  Block *given;       /* the block whose marker the caller gave */
  guint64 last_time;
  gsize n_buffered;
  gboolean finished;
};

G_DEFINE_FINAL_TYPE (WeftEventlogWriter, weft_eventlog_writer, G_TYPE_OBJECT)

static void
block_free (gpointer data)
{
  g_byte_array_unref (((Block *) data)->bytes);
  g_free (data);
}

static void
weft_eventlog_writer_finalize (GObject *object)
{
  WeftEventlogWriter *self = WEFT_EVENTLOG_WRITER (object);

  g_clear_object (&self->stream);
  g_clear_object (&self->header);
  g_byte_array_unref (self->output);
  g_hash_table_unref (self->blocks);

  G_OBJECT_CLASS (weft_eventlog_writer_parent_class)->finalize (object);
}

static void
weft_eventlog_writer_class_init (WeftEventlogWriterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_eventlog_writer_finalize;
}

static void
weft_eventlog_writer_init (WeftEventlogWriter *self)
{
  self->output = g_byte_array_new ();
  self->blocks = g_hash_table_new_full (NULL, NULL, NULL, block_free);
}

/* From GHC 9.2 on, the last block's size includes the end marker. */
static void
close_block (WeftEventlogWriter *self, Block *block, gboolean is_last)
{
  guint8 *marker = block->bytes->data + WEFT_EVENTLOG_EVENT_HEAD_SIZE;
  gboolean is_as_given = block->declared_size == block->bytes->len ||
                         (is_last && block->declared_size == block->bytes->len + 2);

  if (!is_as_given)
    {
      _weft_eventlog_store (marker, 4, block->bytes->len);
      _weft_eventlog_store (marker + 4, 8, block->latest);
    }
  g_byte_array_append (self->output, block->bytes->data, block->bytes->len);
  self->n_buffered -= block->bytes->len;
  if (self->last == block)
    self->last = NULL;
  if (self->given == block)
    self->given = NULL;
  g_hash_table_remove (self->blocks, GUINT_TO_POINTER (block->cap));
}

static int
compare_blocks (gconstpointer a, gconstpointer b)
{
  return (int) ((const Block *) a)->cap - (int) ((const Block *) b)->cap;
}

static void
close_blocks (WeftEventlogWriter *self, gboolean at_end)
{
  g_autoptr (GList) blocks = g_list_sort (g_hash_table_get_values (self->blocks), compare_blocks);

  for (GList *item = blocks; item != NULL; item = item->next)
    close_block (self, item->data, at_end && item->next == NULL);
}

static Block *
open_block (WeftEventlogWriter *self, const WeftRaw *marker, guint cap, GError **error)
{
  const WeftEventlogLayout *layout =
      _weft_eventlog_header_get_layout (self->header, weft_eventlog_block_marker_kind.id);
  Block *block;

  if (layout == NULL || layout->size < weft_eventlog_block_marker_kind.size)
    {
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                           _ ("The eventlog's header declares no block marker, so an event cannot "
                              "have a capability"));
      return NULL;
    }
  block = g_new (Block, 1);
  *block = (Block){ g_byte_array_new (), cap, marker->time, 0 };
  _weft_eventlog_encode (self->header, marker, block->bytes, NULL);
  self->n_buffered += block->bytes->len;
  g_hash_table_insert (self->blocks, GUINT_TO_POINTER (cap), block);
  return block;
}

static gboolean
add_marker (WeftEventlogWriter *self, const WeftRaw *raw, GError **error)
{
  WeftEventlogBlockMarker marker;

  _weft_any_decode (&marker.common.any, &weft_eventlog_schema, raw, NULL);
  close_blocks (self, FALSE);
  self->given = self->last = open_block (self, raw, marker.target_cap, error);
  if (self->given != NULL)
    self->given->declared_size = marker.size;
  return self->given != NULL;
}

static gboolean
must_close_last (WeftEventlogWriter *self, const WeftRaw *raw)
{
  Block *last = self->last;

  if (last == self->given)
    return last->cap != raw->context ||
           last->bytes->len >= MIN (last->declared_size, BUFFER_BUDGET * 16);
  /* Readers keep events of the same time in file order, so the earlier one must go first. */
  return last->cap != raw->context ? raw->time == self->last_time : last->bytes->len >= BLOCK_SIZE;
}

static gboolean
add_event (WeftEventlogWriter *self, const WeftRaw *raw, GError **error)
{
  guint old_size;

  if (self->last != NULL && must_close_last (self, raw))
    close_block (self, self->last, FALSE);
  if (self->given == NULL && self->n_buffered > BUFFER_BUDGET)
    close_blocks (self, FALSE);
  self->last_time = raw->time;
  if (self->last == NULL || self->last->cap != raw->context)
    self->last = g_hash_table_lookup (self->blocks, GUINT_TO_POINTER (raw->context));

  /* An event with no capability needs no block. */
  if (self->last == NULL && raw->context == WEFT_EVENTLOG_NO_CAP)
    return _weft_eventlog_encode (self->header, raw, self->output, error);
  if (self->last == NULL)
    {
      g_autoptr (WeftEventlogBlockMarker) marker =
          weft_eventlog_block_marker_new (raw->time, raw->context, 0, 0, raw->context);

      self->last = open_block (self, &marker->common.any.raw, raw->context, error);
      if (self->last == NULL)
        return FALSE;
    }

  old_size = self->last->bytes->len;
  if (!_weft_eventlog_encode (self->header, raw, self->last->bytes, error))
    return FALSE;
  self->n_buffered += self->last->bytes->len - old_size;
  self->last->latest = MAX (self->last->latest, raw->time);
  return TRUE;
}

static gboolean
write_output (WeftEventlogWriter *self, gsize least, GCancellable *cancellable, GError **error)
{
  gsize n_written = 0;
  gboolean written;

  if (self->output->len < least)
    return TRUE;
  written = g_output_stream_write_all (self->stream, self->output->data, self->output->len,
                                       &n_written, cancellable, error);
  g_byte_array_remove_range (self->output, 0, n_written);
  return written;
}

static gboolean
check_open (WeftEventlogWriter *self, GError **error)
{
  if (self->finished)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED,
                         _ ("The eventlog is already finished"));
  return !self->finished;
}

gboolean
_weft_eventlog_writer_add_raw (WeftEventlogWriter *self, const WeftRaw *raw,
                               GCancellable *cancellable, GError **error)
{
  return check_open (self, error) &&
         (raw->kind == WEFT_EVENTLOG_KIND_BLOCK_MARKER ? add_marker : add_event) (self, raw,
                                                                                  error) &&
         write_output (self, BLOCK_SIZE / 16, cancellable, error);
}

static void
begin_log (WeftEventlogWriter *self, WeftEventlogHeader *header)
{
  g_clear_object (&self->header);
  self->header = header != NULL ? g_object_ref (header) : weft_eventlog_header_new_default ();
  g_byte_array_append (self->output, g_bytes_get_data (self->header->bytes, NULL),
                       g_bytes_get_size (self->header->bytes));
}

static void
end_log (WeftEventlogWriter *self)
{
  close_blocks (self, TRUE);
  _weft_append_big_endian (self->output, WEFT_EVENTLOG_END_MARKER, 2);
}

/**
 * weft_eventlog_writer_new:
 * @stream: where to write; it need not seek, and is left open
 * @header: (nullable): the types to declare, or %NULL for all that Weft knows
 *
 * Creates a writer.
 *
 * Returns: (transfer full): a new writer
 *
 * Since: 1.0
 */
WeftEventlogWriter *
weft_eventlog_writer_new (GOutputStream *stream, WeftEventlogHeader *header)
{
  WeftEventlogWriter *self;

  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), NULL);
  g_return_val_if_fail (header == NULL || WEFT_IS_EVENTLOG_HEADER (header), NULL);

  self = g_object_new (WEFT_TYPE_EVENTLOG_WRITER, NULL);
  self->stream = g_object_ref (stream);
  begin_log (self, header);
  return self;
}

static gboolean
refuse_record (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                       _ ("This is not an eventlog's record"));
  return FALSE;
}

/**
 * weft_eventlog_writer_add_record: (skip)
 * @self: the writer
 * @record: any eventlog record
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Adds a record, in the layout that the header declares for its kind.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_eventlog_writer_add_record (WeftEventlogWriter *self, WeftRecord *record,
                                 GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_EVENTLOG_WRITER (self) && record != NULL, FALSE);

  if (record->klass->free != _weft_any_free ||
      _weft_any_get_kind ((WeftAny *) record)->schema != &weft_eventlog_schema)
    return refuse_record (error);
  return _weft_eventlog_writer_add_raw (self, &((WeftAny *) record)->raw, cancellable, error);
}

/**
 * weft_eventlog_writer_add_value: (rename-to weft_eventlog_writer_add_record)
 * @self: the writer
 * @record: a value that holds any eventlog record
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Adds a record, in the layout that the header declares for its kind.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_eventlog_writer_add_value (WeftEventlogWriter *self, const GValue *record,
                                GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_EVENTLOG_WRITER (self) && G_IS_VALUE (record), FALSE);

  for (guint i = 0; i < weft_eventlog_schema.n_kinds; i++)
    if (G_VALUE_TYPE (record) == weft_eventlog_schema.kinds[i]->parent.get_type ())
      return weft_eventlog_writer_add_record (self, g_value_get_boxed (record), cancellable, error);
  return refuse_record (error);
}

/**
 * weft_eventlog_writer_flush:
 * @self: the writer
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes all that has been added, for a reader that follows the log.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_eventlog_writer_flush (WeftEventlogWriter *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_EVENTLOG_WRITER (self), FALSE);

  close_blocks (self, FALSE);
  return write_output (self, 1, cancellable, error) &&
         g_output_stream_flush (self->stream, cancellable, error);
}

/**
 * weft_eventlog_writer_restart:
 * @self: the writer
 * @header: (nullable): the types to declare, or %NULL for all that Weft knows
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Ends the log and begins another behind it, as GHC does when logging is restarted.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_eventlog_writer_restart (WeftEventlogWriter *self, WeftEventlogHeader *header,
                              GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_EVENTLOG_WRITER (self), FALSE);

  if (!check_open (self, error))
    return FALSE;
  end_log (self);
  begin_log (self, header);
  return write_output (self, 1, cancellable, error);
}

/**
 * weft_eventlog_writer_finish:
 * @self: the writer
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes what is left and the end marker. Without this call the log is incomplete.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_eventlog_writer_finish (WeftEventlogWriter *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_EVENTLOG_WRITER (self), FALSE);

  if (!check_open (self, error))
    return FALSE;
  end_log (self);
  self->finished = TRUE;
  return weft_eventlog_writer_flush (self, cancellable, error);
}

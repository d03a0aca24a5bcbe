/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "weft-fresh-file-private.h"
#include "weft-perf-writer-private.h"

/* What the file format needs before and after its records. */

static gboolean
stream_seeks (GOutputStream *stream)
{
  return G_IS_SEEKABLE (stream) && g_seekable_can_seek (G_SEEKABLE (stream));
}

/* Whether the file format can be written to @stream. */
gboolean
_weft_perf_writer_can_write_file (GOutputStream *stream)
{
  return stream_seeks (stream) || _weft_get_fresh_file (stream) >= 0;
}

gboolean
_weft_perf_writer_begin_file (WeftPerfWriter *self, GError **error)
{
  g_autoptr (GByteArray) events = g_byte_array_new ();

  if (!_weft_perf_writer_can_write_file (self->stream))
    {
      g_set_error_literal (
          error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
          _ ("the file format needs an output that can seek; write the pipe format"));
      return FALSE;
    }
  self->fd = stream_seeks (self->stream) ? -1 : _weft_get_fresh_file (self->stream);
  self->origin = self->fd < 0 ? g_seekable_tell (G_SEEKABLE (self->stream)) : 0;
  self->places.attrs_offset = _weft_perf_put_events ((WeftPerfOut){ events, self->out.swap },
                                                     &self->outline, WEFT_PERF_FILE_HEADER_SIZE);
  self->places.data_offset = WEFT_PERF_FILE_HEADER_SIZE + events->len;
  self->n_declared_events = self->outline.events->len;
  _weft_perf_put_file_header (self->out, &self->outline, &self->places);
  g_byte_array_append (self->out.bytes, events->data, events->len);
  return TRUE;
}

static WeftPerfOut
new_section (WeftPerfWriter *self, const guint64 *words, gsize n_words)
{
  WeftPerfOut out = { g_byte_array_new (), self->out.swap };

  for (gsize i = 0; i < n_words; i++)
    _weft_put (out, words[i], 8);
  return out;
}

static void
derive_sections (WeftPerfWriter *self)
{
  WeftPerfOutline *outline = &self->outline;
  GBytes *known_ids = outline->features[WEFT_PERF_FEATURE_BUILD_ID];
  guint64 n_traces = self->traces->len / 2;

  _weft_perf_outline_describe_events (outline, self->out.swap);
  if (self->last_sample != 0)
    _weft_perf_outline_take_feature (
        outline, WEFT_PERF_FEATURE_SAMPLE_TIME,
        new_section (self, (guint64[]){ self->first_sample, self->last_sample }, 2));
  if (n_traces > 0)
    {
      g_array_prepend_val (self->traces, n_traces);
      _weft_perf_outline_take_feature (
          outline, WEFT_PERF_FEATURE_AUXTRACE,
          new_section (self, (guint64 *) (gpointer) self->traces->data, self->traces->len));
    }
  if (self->build_ids->len > 0)
    {
      WeftPerfOut table = new_section (self, NULL, 0);

      if (known_ids != NULL)
        _weft_perf_put_build_ids (table, _weft_cursor_for_bytes (known_ids, table.swap), 0);
      _weft_perf_put_build_ids (
          table, _weft_cursor (self->build_ids->data, self->build_ids->len, table.swap), 0);
      _weft_perf_outline_take_feature (outline, WEFT_PERF_FEATURE_BUILD_ID, table);
    }
}

static gboolean
rewrite_header (WeftPerfWriter *self, GCancellable *cancellable, GError **error)
{
  GByteArray *header = self->out.bytes;
  goffset end = self->origin + (goffset) self->n_written;

  _weft_perf_put_file_header (self->out, &self->outline, &self->places);
  if (self->fd < 0)
    return g_seekable_seek (G_SEEKABLE (self->stream), self->origin, G_SEEK_SET, cancellable,
                            error) &&
           _weft_perf_writer_write_out (self, cancellable, error) &&
           g_seekable_seek (G_SEEKABLE (self->stream), end, G_SEEK_SET, cancellable, error);
  if (pwrite (self->fd, header->data, header->len, 0) == (gssize) header->len)
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
  return FALSE;
}

gboolean
_weft_perf_writer_end_file (WeftPerfWriter *self, GCancellable *cancellable, GError **error)
{
  /* perf takes a file without records for an unfinished one. */
  if (self->n_written + self->out.bytes->len == self->places.data_offset)
    _weft_end_record (self->out, _weft_begin_record (self->out), weft_perf_finished_round_kind.id,
                      0);
  self->places.data_size = self->n_written + self->out.bytes->len - self->places.data_offset;
  derive_sections (self);
  _weft_perf_put_features (self->out, &self->outline, self->n_written, &self->places);
  if (self->n_declared_events < self->outline.events->len)
    self->places.attrs_offset = _weft_perf_put_events (self->out, &self->outline, self->n_written);
  return _weft_perf_writer_write_out (self, cancellable, error) &&
         rewrite_header (self, cancellable, error);
}

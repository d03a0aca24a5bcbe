/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-outline-private.h"

/* Encodes the parts of both formats that are not the records themselves. */

#define MAGIC G_GUINT64_CONSTANT (0x32454c4946524550)
/* A perf refuses attrs that are larger than its own, which is this size from Linux 5.13 to 6.2. */
#define USUAL_ATTR_SIZE 128
#define N_PIPE_FEATURES 32

/* The one size that a file's attrs have. */
static guint
measure_attrs (const WeftPerfOutline *self)
{
  gsize size = WEFT_PERF_OLDEST_ATTR_SIZE;

  for (guint i = 0; i < self->events->len; i++)
    {
      gsize length;
      const guint8 *attr =
          g_bytes_get_data (((WeftPerfEvent *) self->events->pdata[i])->attr, &length);

      while (length > USUAL_ATTR_SIZE && attr[length - 1] == 0)
        length--;
      size = MAX (size, _weft_round_up (length, 8));
    }
  return size;
}

static void
put_attr (WeftPerfOut out, const WeftPerfEvent *event, guint size)
{
  _weft_put_field (out, _weft_slice_of_bytes (event->attr), size);
  _weft_store (out.bytes->data + out.bytes->len - size + 4, size, 4, out.swap);
}

static void
put_ids (WeftPerfOut out, const WeftPerfEvent *event)
{
  for (guint i = 0; i < event->ids->len; i++)
    _weft_put (out, g_array_index (event->ids, guint64, i), 8);
}

/* Takes the bytes of @content. */
void
_weft_perf_outline_take_feature (WeftPerfOutline *self, guint feature, WeftPerfOut content)
{
  g_clear_pointer (&self->features[feature], g_bytes_unref);
  self->features[feature] = g_byte_array_free_to_bytes (content.bytes);
}

/* Makes the section that names the events. */
void
_weft_perf_outline_describe_events (WeftPerfOutline *self, gboolean swap)
{
  WeftPerfOut out = { g_byte_array_new (), swap };
  guint attr_size = measure_attrs (self);

  _weft_put (out, self->events->len, 4);
  _weft_put (out, attr_size, 4);
  for (guint i = 0; i < self->events->len; i++)
    {
      const WeftPerfEvent *event = self->events->pdata[i];

      put_attr (out, event, attr_size);
      _weft_put (out, event->ids->len, 4);
      _weft_put_str (out, event->name);
      put_ids (out, event);
    }
  _weft_perf_outline_take_feature (self, WEFT_PERF_FEATURE_EVENT_DESC, out);
}

/* A file's table and a pipe's records differ only in @type. */
void
_weft_perf_put_build_ids (WeftPerfOut out, WeftCursor table, guint32 type)
{
  WeftPerfBuildId entry;

  while (_weft_perf_read_build_id (&table, &entry))
    {
      guint start = _weft_begin_record (out);

      _weft_put (out, entry.pid, 4);
      _weft_put_field (out, entry.id, WEFT_PERF_BUILD_ID_SIZE);
      *_weft_put_zeros (out, 4) = entry.id.length;
      _weft_put_field (out, entry.filename, entry.filename.length + 1);
      _weft_end_record (out, start, type, entry.cpu_mode | WEFT_MISC_BUILD_ID_SIZE);
    }
}

void
_weft_perf_put_file_header (WeftPerfOut out, const WeftPerfOutline *outline,
                            const WeftPerfPlaces *places)
{
  guint64 entry_size = measure_attrs (outline) + WEFT_PERF_SECTION_SIZE;
  const guint64 words[] = { MAGIC,
                            WEFT_PERF_FILE_HEADER_SIZE,
                            entry_size,
                            places->attrs_offset,
                            entry_size * outline->events->len,
                            places->data_offset,
                            places->data_size,
                            0,
                            0 };

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    _weft_put (out, words[i], 8);
  for (guint i = 0; i < G_N_ELEMENTS (places->feature_bits); i++)
    _weft_put (out, places->feature_bits[i], 8);
}

/* The ids and then the attrs. @base is the offset of @out in the file. Returns that of the attrs.
 */
guint64
_weft_perf_put_events (WeftPerfOut out, const WeftPerfOutline *outline, guint64 base)
{
  guint attr_size = measure_attrs (outline);
  guint64 ids_offset = base + out.bytes->len;
  guint64 attrs_offset;

  for (guint i = 0; i < outline->events->len; i++)
    put_ids (out, outline->events->pdata[i]);
  attrs_offset = base + out.bytes->len;
  for (guint i = 0; i < outline->events->len; i++)
    {
      const WeftPerfEvent *event = outline->events->pdata[i];

      put_attr (out, event, attr_size);
      _weft_put (out, ids_offset, 8);
      _weft_put (out, event->ids->len * sizeof (guint64), 8);
      ids_offset += event->ids->len * sizeof (guint64);
    }
  return attrs_offset;
}

/* The table of the feature sections and their content. @base is the offset of @out in the file. */
void
_weft_perf_put_features (WeftPerfOut out, const WeftPerfOutline *outline, guint64 base,
                         WeftPerfPlaces *places)
{
  guint entry = out.bytes->len;

  for (guint i = 0; i < WEFT_PERF_N_FEATURES; i++)
    _weft_put_zeros (out, outline->features[i] != NULL ? WEFT_PERF_SECTION_SIZE : 0);
  for (guint i = 0; i < WEFT_PERF_N_FEATURES; i++)
    if (outline->features[i] != NULL)
      {
        WeftSlice content = _weft_slice_of_bytes (outline->features[i]);

        _weft_store (out.bytes->data + entry, base + out.bytes->len, 8, out.swap);
        _weft_store (out.bytes->data + entry + 8, content.length, 8, out.swap);
        _weft_put_field (out, content, content.length);
        entry += WEFT_PERF_SECTION_SIZE;
        places->feature_bits[i / 64] |= G_GUINT64_CONSTANT (1) << (i % 64);
      }
}

void
_weft_perf_put_pipe_header (WeftPerfOut out)
{
  _weft_put (out, MAGIC, 8);
  _weft_put (out, WEFT_PERF_PIPE_HEADER_SIZE, 8);
}

/* Declares the events from @first on. Returns FALSE if one has more ids than a record holds. */
gboolean
_weft_perf_put_pipe_events (WeftPerfOut out, const WeftPerfOutline *outline, guint first)
{
  guint attr_size = measure_attrs (outline);

  for (guint i = first; i < outline->events->len; i++)
    {
      guint start = _weft_begin_record (out);

      put_attr (out, outline->events->pdata[i], attr_size);
      put_ids (out, outline->events->pdata[i]);
      if (!_weft_end_record (out, start, weft_perf_header_attr_kind.id, 0))
        return FALSE;
    }
  return TRUE;
}

/* In a pipe, perf stops at a section that it does not know, or that only files have. */
static gboolean
is_for_pipes (guint feature)
{
  return feature < N_PIPE_FEATURES && feature != WEFT_PERF_FEATURE_BRANCH_STACK &&
         feature != WEFT_PERF_FEATURE_AUXTRACE && feature != WEFT_PERF_FEATURE_STAT &&
         feature != WEFT_PERF_FEATURE_CACHE && feature != WEFT_PERF_FEATURE_HYBRID_TOPOLOGY;
}

/* It leaves out what a pipe cannot carry. */
void
_weft_perf_put_pipe_feature (WeftPerfOut out, guint feature, GBytes *bytes)
{
  WeftSlice content = _weft_slice_of_bytes (bytes);
  guint start;

  if (feature == WEFT_PERF_FEATURE_BUILD_ID)
    {
      _weft_perf_put_build_ids (out, _weft_cursor_for_bytes (bytes, out.swap),
                                weft_perf_header_build_id_kind.id);
    }
  else if (feature == WEFT_PERF_FEATURE_TRACING_DATA)
    {
      start = _weft_begin_record (out);
      _weft_put (out, _weft_round_up (content.length, 8), 4);
      _weft_end_record (out, start, WEFT_PERF_TYPE_TRACING_DATA, 0);
      _weft_put_field (out, content, _weft_round_up (content.length, 8));
    }
  else if (is_for_pipes (feature) && content.length > 0)
    {
      start = _weft_begin_record (out);
      _weft_put (out, feature, 8);
      _weft_put_field (out, content, content.length);
      _weft_end_record (out, start, weft_perf_header_feature_kind.id, 0);
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-batch-private.h"
#include "weft-eventlog-decoder-private.h"

/* Finds events in bytes. It does no I/O. */

#define LOAD(data, width) _weft_load (data, width, WEFT_SWAP_FOR_BIG_ENDIAN)

/* A block's events lie between its two times, give or take a collection. Only a gross miss counts
 * as damage, because other writers are less exact than GHC. */
#define TIME_SLACK (G_GUINT64_CONSTANT (3600) * 1000000000)
#define EVENTS_TO_PROBE 8
#define INFO_TABLE_STRINGS 6

static void
leave_block (WeftEventlogDecoder *self)
{
  *self =
      (WeftEventlogDecoder){ self->header, G_MAXUINT64, G_MAXUINT64, WEFT_EVENTLOG_NO_CAP, FALSE };
}

void
_weft_eventlog_decoder_init (WeftEventlogDecoder *self, WeftEventlogHeader *header)
{
  self->header = header;
  leave_block (self);
}

static void
enter_block (WeftEventlogDecoder *self, WeftRaw *marker)
{
  WeftCursor payload = _weft_eventlog_raw_get_payload (marker);
  guint32 size = _weft_cursor_u32 (&payload);
  guint64 end_time = _weft_cursor_u64 (&payload);

  self->cap = marker->context = _weft_cursor_u16 (&payload);
  self->block_end = marker->sequence + MAX (size, marker->size);
  self->block_is_dated = marker->time > 0;
  self->time_limit = end_time > marker->time && end_time < G_MAXUINT64 - TIME_SLACK
                         ? end_time + TIME_SLACK
                         : G_MAXUINT64;
}

static gboolean
fits_a_layout (const WeftRaw *raw)
{
  WeftEventlogStorage record;

  return _weft_any_decode (&record.any, &weft_eventlog_schema, raw, NULL);
}

/* GHC 9.6 to 9.10 declare an info table's event one byte longer than they write it, which shows in
 * where its last string ends. Until that much has arrived, the shorter length is assumed. */
static gsize
get_info_table_length (const guint8 *payload, gsize declared, const guint8 *end)
{
  const guint8 *at;

  if (declared <= sizeof (guint64))
    return declared;
  if (end - payload < (gssize) declared - 1)
    return declared - 1;
  end = payload + declared - 1;
  at = payload + sizeof (guint64);
  for (guint i = 0; i < INFO_TABLE_STRINGS; i++, at++)
    if ((at = memchr (at, '\0', end - at)) == NULL)
      return declared;
  return at == end ? declared - 1 : declared;
}

/* Of the payload behind the length at @at, which must lie before @end. */
static inline gsize
get_length (const WeftEventlogLayout *layout, const guint8 *at, const guint8 *end)
{
  return G_UNLIKELY (layout->kind == WEFT_EVENTLOG_KIND_IPE)
             ? get_info_table_length (at + 2, LOAD (at, 2), end)
             : LOAD (at, 2);
}

/* Frames the events in @window and consumes them. Their sequence numbers are their offsets.
 * @needed becomes the size of the first event that is left. */
WeftEventlogStop
_weft_eventlog_decode (WeftEventlogDecoder *decoder, WeftWindow *window, WeftRaw *found,
                       guint *n_found, gsize *needed)
{
  WeftEventlogDecoder self = *decoder;
  const WeftEventlogLayout *layouts = self.header->layouts;
  guint n_layouts = self.header->n_layouts;
  const guint8 *at = _weft_window_data (window);
  const guint8 *end = at + _weft_window_size (window);
  guint64 offset = window->offset;
  WeftEventlogStop stop = WEFT_EVENTLOG_STOP_FULL;
  WeftRaw *raw = found;
  gsize size = 0;

  for (; raw < found + WEFT_BATCH_RECORDS; raw++, at += size, offset += size)
    {
      WeftEventlogLayout layout;
      guint64 time;
      guint id;

      size = 2;
      if (G_UNLIKELY (end - at < 2))
        {
          stop = WEFT_EVENTLOG_STOP_PARTIAL;
          break;
        }
      id = LOAD (at, 2);
      if (G_UNLIKELY (id >= n_layouts || layouts[id].type == NULL))
        {
          stop = id == WEFT_EVENTLOG_END_MARKER ? WEFT_EVENTLOG_STOP_END_MARKER
                                                : WEFT_EVENTLOG_STOP_UNDECLARED;
          break;
        }
      layout = layouts[id];
      size = WEFT_EVENTLOG_EVENT_HEAD_SIZE + layout.size;
      if (layout.flags & WEFT_EVENTLOG_RAW_VARIABLE)
        size += 2 + ((gsize) (end - at) >= size + 2 ? get_length (&layout, at + size, end) : 0);
      if (G_UNLIKELY (offset >= self.block_end))
        leave_block (&self);
      if (G_UNLIKELY (offset + size > self.block_end))
        {
          stop = WEFT_EVENTLOG_STOP_MISFIT;
          break;
        }
      if (G_UNLIKELY ((gsize) (end - at) < size))
        {
          stop = WEFT_EVENTLOG_STOP_PARTIAL;
          break;
        }

      /* A run of zeros would pass for threads that were created at time 0. */
      time = LOAD (at + 2, 8);
      if (G_UNLIKELY (time > self.time_limit || ((time | id) == 0 && self.block_is_dated)))
        {
          stop = WEFT_EVENTLOG_STOP_MISFIT;
          break;
        }
      *raw = (WeftRaw){ at, time, offset, size, layout.kind, layout.flags, self.cap };
      if (G_UNLIKELY (layout.needs_care))
        {
          if (!fits_a_layout (raw))
            raw->kind = WEFT_EVENTLOG_KIND_UNKNOWN;
          else if (raw->kind == WEFT_EVENTLOG_KIND_BLOCK_MARKER)
            enter_block (&self, raw);
        }
    }

  _weft_window_consume (window, offset - window->offset);
  *decoder = self;
  *n_found = raw - found;
  *needed = size;
  return stop;
}

/* Whether a block marker stands at @cursor, and the events behind it agree with it. */
static gboolean
is_sound_block (const WeftEventlogHeader *header, WeftCursor cursor)
{
  const guint8 *start = cursor.at;
  guint64 begin_time;
  guint64 end_time;
  guint32 size;

  if (_weft_cursor_u16 (&cursor) != weft_eventlog_block_marker_kind.id)
    return FALSE;
  begin_time = _weft_cursor_u64 (&cursor);
  size = _weft_cursor_u32 (&cursor);
  end_time = _weft_cursor_u64 (&cursor);
  _weft_cursor_u16 (&cursor);
  if (cursor.overrun || size < WEFT_EVENTLOG_MARKER_SIZE + WEFT_EVENTLOG_EVENT_HEAD_SIZE ||
      end_time < begin_time)
    return FALSE;

  for (guint i = 0; i < EVENTS_TO_PROBE && (gsize) (cursor.at - start) < size; i++)
    {
      guint id = _weft_cursor_u16 (&cursor);
      const WeftEventlogLayout *layout = _weft_eventlog_header_get_layout (header, id);
      guint64 time = _weft_cursor_u64 (&cursor);

      if (cursor.overrun || id == WEFT_EVENTLOG_END_MARKER)
        return i > 0;
      if (layout == NULL || time > end_time || begin_time - MIN (time, begin_time) > TIME_SLACK)
        return FALSE;
      if (!(layout->flags & WEFT_EVENTLOG_RAW_VARIABLE))
        _weft_cursor_take (&cursor, layout->size, 1);
      else if (_weft_cursor_take (&cursor, 2, 1) != NULL)
        _weft_cursor_take (&cursor, get_length (layout, cursor.at - 2, cursor.end), 1);
      if (cursor.overrun)
        return TRUE;
    }
  return (gsize) (cursor.at - start) <= size;
}

/* Consumes bytes up to the next sound block or header, and returns whether there is one. Unless
 * the input is @at_end, it leaves the bytes that it cannot judge yet. */
gboolean
_weft_eventlog_find_block (const WeftEventlogHeader *header, WeftWindow *window, gboolean at_end)
{
  while (_weft_window_size (window) >= (at_end ? 1 : WEFT_EVENTLOG_PROBE_SIZE))
    {
      gsize size = MIN (_weft_window_size (window), WEFT_EVENTLOG_PROBE_SIZE);
      const guint8 *data = _weft_window_data (window);

      if ((size >= 8 && memcmp (data, "hdrbhetb", 8) == 0) ||
          is_sound_block (header, _weft_cursor (data, size, WEFT_SWAP_FOR_BIG_ENDIAN)))
        return TRUE;
      _weft_window_consume (window, 1);
    }
  return FALSE;
}

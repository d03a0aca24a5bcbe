/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-decoder-private.h"

/* Finds records in bytes, and the event that each belongs to. It does no I/O. */

#define MAX_TRAILER_SIZE 48

/* Whether the bytes are words, such as perf's own messages after a pipe's last record. */
static gboolean
is_text (const guint8 *data, gsize size)
{
  for (gsize i = 0; i < size; i++)
    if (!g_ascii_isprint (data[i]) && data[i] != '\n')
      return FALSE;
  return TRUE;
}

/* Measures the record at @data. @size becomes its size, or the least that is needed to tell. */
WeftPerfFrame
_weft_perf_frame (const guint8 *data, gsize available, gboolean swap, guint64 *size)
{
  WeftCursor cursor = _weft_cursor (data, available, swap);
  guint32 type = _weft_cursor_u32 (&cursor);
  guint16 misc = _weft_cursor_u16 (&cursor);
  guint64 trailing = 0;

  *size = _weft_cursor_u16 (&cursor);
  if (cursor.overrun)
    {
      *size = WEFT_PERF_RECORD_HEADER_SIZE;
      return WEFT_PERF_FRAME_PARTIAL;
    }
  if (G_UNLIKELY (type >= WEFT_PERF_TYPE_FIRST_USER))
    {
      guint width = type == WEFT_PERF_TYPE_TRACING_DATA ? 4
                    : type == WEFT_PERF_TYPE_AUXTRACE   ? 8
                                                        : 0;

      if (is_text (data, WEFT_PERF_RECORD_HEADER_SIZE) ||
          *size < (width > 0 ? WEFT_PERF_RECORD_HEADER_SIZE + width : 0))
        return WEFT_PERF_FRAME_INVALID;
      if (type >= WEFT_PERF_TYPE_FIRST_SIMPLEPERF && type <= G_MAXUINT16)
        *size |= (guint64) misc << 16;
      if (width > 0)
        trailing = _weft_cursor_number (&cursor, width);
      if (type == WEFT_PERF_TYPE_TRACING_DATA && _weft_perf_holds_tracing_data (*size, trailing))
        trailing = 0;
      if (trailing > WEFT_PERF_MAX_SECTION_SIZE || *size > WEFT_PERF_MAX_SECTION_SIZE)
        {
          *size = MAX (*size, trailing);
          return WEFT_PERF_FRAME_TOO_LARGE;
        }
    }
  if (*size < WEFT_PERF_RECORD_HEADER_SIZE)
    return WEFT_PERF_FRAME_INVALID;
  *size += trailing;
  return *size <= available ? WEFT_PERF_FRAME_WHOLE : WEFT_PERF_FRAME_PARTIAL;
}

/* All events of a file keep the id in the same place. 0 if there is none. */
static guint64
read_id (const WeftPerfHeader *header, const WeftRaw *raw, gsize size)
{
  const WeftPerfEvent *first = header->events->pdata[0];
  guint64 type = first->sample_type;
  gboolean is_sample = raw->kind == WEFT_PERF_KIND_SAMPLE;
  guint64 skipped = is_sample
                        ? WEFT_SAMPLE_IP | WEFT_SAMPLE_TID | WEFT_SAMPLE_TIME | WEFT_SAMPLE_ADDR
                        : WEFT_SAMPLE_STREAM_ID | WEFT_SAMPLE_CPU;
  gsize distance =
      type & WEFT_SAMPLE_IDENTIFIER ? 8 : 8 + 8 * __builtin_popcountll (type & skipped);

  if ((type & (WEFT_SAMPLE_ID | WEFT_SAMPLE_IDENTIFIER)) == 0 ||
      (!is_sample && first->trailer_size == 0) || distance + 8 > size)
    return 0;
  return _weft_load (raw->data + (is_sample ? distance : size - distance), 8, header->swap);
}

/* Where the size may be inflated, the trailer's end depends on the event that it names. */
static guint
find_event_after_payload (const WeftPerfHeader *header, const WeftRaw *raw, gsize payload_size)
{
  for (guint size = 8; size <= MAX_TRAILER_SIZE && payload_size + size <= raw->size; size += 8)
    {
      guint index =
          _weft_perf_header_find_event (header, read_id (header, raw, payload_size + size));

      if (index != WEFT_PERF_NO_EVENT &&
          ((WeftPerfEvent *) header->events->pdata[index])->trailer_size == size)
        return index;
    }
  return WEFT_PERF_NO_EVENT;
}

static void
attribute (const WeftPerfHeader *header, WeftRaw *raw)
{
  gsize payload_size;
  guint64 id;

  raw->context = header->events->len > 0 ? 0 : WEFT_PERF_NO_EVENT;
  if (header->events->len <= 1)
    return;
  payload_size = _weft_perf_measure_payload (raw, header->swap);
  id = read_id (header, raw, raw->size);
  raw->context = payload_size > 0 ? find_event_after_payload (header, raw, payload_size)
                                  : _weft_perf_header_find_event (header, id);
  if (raw->context != WEFT_PERF_NO_EVENT)
    return;
  raw->context = 0;
  /* As in perf, a sample with no id is the first event's. */
  if (id != 0 || raw->kind != WEFT_PERF_KIND_SAMPLE)
    raw->flags |= WEFT_PERF_RAW_ORPHAN;
}

/* Most of a large file is plain samples, which need no decoding to be checked, ordered and counted.
 * Like _weft_perf_classify() for those; returns FALSE for anything else. */
gboolean
_weft_perf_skim_sample (const WeftPerfHeader *header, WeftRaw *raw, guint64 *period,
                        gboolean *has_stack)
{
  WeftCursor cursor = _weft_cursor (raw->data, raw->size, header->swap);
  const WeftPerfEvent *event;
  guint64 depth;

  if (_weft_load (raw->data, 4, header->swap) != WEFT_PERF_TYPE_SAMPLE || header->events->len == 0)
    return FALSE;
  raw->kind = WEFT_PERF_KIND_SAMPLE;
  attribute (header, raw);
  event = header->events->pdata[raw->context];
  if (!event->is_plain || raw->flags != 0)
    return FALSE;
  _weft_cursor_take (&cursor, event->head_end, 1);
  depth = event->sample_type & WEFT_SAMPLE_CALLCHAIN ? _weft_cursor_u64 (&cursor) : 0;
  _weft_cursor_take (&cursor, depth, 8);
  if (cursor.overrun)
    return FALSE;

  raw->time = _weft_load (raw->data + event->time_offset, 8, header->swap);
  if (raw->time == G_MAXUINT64)
    raw->time = 0;
  *period = event->sample_type & WEFT_SAMPLE_PERIOD
                ? _weft_load (raw->data + event->period_offset, 8, header->swap)
                : event->period;
  *has_stack = depth > 0;
  if ((event->sample_type & WEFT_SAMPLE_IP) && (event->sample_type & WEFT_SAMPLE_TID) &&
      (depth < 2 || _weft_load (cursor.at - 16, 8, header->swap) != WEFT_CONTEXT_USER_DEFERRED))
    raw->flags = WEFT_PERF_RAW_PLAIN;
  return TRUE;
}

static gboolean
try_decode (WeftPerfHeader *header, WeftRaw *raw, WeftPerfStorage *record)
{
  return _weft_any_decode (&record->any, &weft_perf_schema, raw, header);
}

/* Fills in @raw from its data and size, and decodes it. If it is malformed, it becomes unknown
 * and the result is the kind that it claimed to be. */
const WeftKind *
_weft_perf_classify (WeftPerfHeader *header, WeftRaw *raw, WeftPerfStorage *record)
{
  guint32 type = _weft_load (raw->data, 4, header->swap);
  const WeftKind *malformed = NULL;

  raw->kind = _weft_perf_kind_for_id (type);
  raw->context = WEFT_PERF_NO_EVENT;
  if (type < WEFT_PERF_TYPE_FIRST_USER)
    attribute (header, raw);
  if (G_UNLIKELY (!try_decode (header, raw, record)))
    {
      /* Some tools make up records and leave the trailer out. */
      raw->flags |= WEFT_PERF_RAW_NO_TRAILER;
      if (!try_decode (header, raw, record))
        {
          malformed = weft_perf_schema.kinds[raw->kind];
          raw->kind = WEFT_PERF_KIND_UNKNOWN;
          try_decode (header, raw, record);
        }
    }
  if (type < WEFT_PERF_TYPE_FIRST_USER && record->any.record.time != G_MAXUINT64)
    raw->time = record->any.record.time;
  return malformed;
}

static WeftPerfHeader *
edit (WeftPerfHeader **header)
{
  g_autoptr (WeftPerfHeader) old = NULL;

  if ((*header)->sealed)
    {
      old = *header;
      *header = _weft_perf_header_copy (old);
    }
  return *header;
}

static gboolean
absorb_simpleperf_ids (WeftPerfHeader **header, WeftCursor cursor)
{
  for (guint64 left = _weft_cursor_u64 (&cursor); left > 0 && !cursor.overrun; left--)
    {
      guint64 index = _weft_cursor_u64 (&cursor);
      guint64 id = _weft_cursor_u64 (&cursor);

      if (!cursor.overrun && index < (*header)->events->len &&
          !_weft_perf_header_add_id (edit (header), id, index))
        return FALSE;
    }
  return TRUE;
}

static gboolean
absorb_simpleperf (WeftPerfHeader **header, const WeftPerfUnknown *record)
{
  WeftCursor cursor = _weft_cursor (record->data.data, record->data.length, record->data.swap);
  WeftSlice formats;

  if (record->record_type == WEFT_PERF_TYPE_SIMPLEPERF_EVENT_ID)
    return absorb_simpleperf_ids (header, cursor);
  if (record->record_type != WEFT_PERF_TYPE_SIMPLEPERF_TRACING_DATA)
    return TRUE;
  formats = _weft_cursor_slice (&cursor, _weft_cursor_u32 (&cursor), 1);
  if (!cursor.overrun)
    _weft_perf_header_take_feature (edit (header), WEFT_PERF_FEATURE_TRACING_DATA,
                                    _weft_slice_dup_bytes (&formats));
  return TRUE;
}

static void
absorb_feature (WeftPerfHeader **header, const WeftPerfHeaderFeature *record)
{
  /* An empty section ends the list, and its number may be a real feature's by now. */
  if (record->data.length > 0 && record->feature < WEFT_PERF_N_FEATURES)
    _weft_perf_header_take_feature (edit (header), record->feature,
                                    _weft_slice_dup_bytes (&record->data));
}

/* Adds what a record says about the recording to @header, which is replaced if it is sealed.
 * Returns FALSE past the limit on events and ids. */
gboolean
_weft_perf_absorb (WeftPerfHeader **header, const WeftPerfStorage *record)
{
  const WeftPerfEventUpdate *update = &record->event_update_record;

  switch (record->any.raw.kind)
    {
    case WEFT_PERF_KIND_HEADER_ATTR:
      return _weft_perf_header_add_event (edit (header), &record->header_attr_record.attr,
                                          &record->header_attr_record.ids);
    case WEFT_PERF_KIND_HEADER_EVENT_TYPE:
      _weft_perf_header_add_type_name (edit (header), record->header_event_type_record.config,
                                       &record->header_event_type_record.name);
      break;
    case WEFT_PERF_KIND_HEADER_TRACING_DATA:
      _weft_perf_header_take_feature (
          edit (header), WEFT_PERF_FEATURE_TRACING_DATA,
          _weft_slice_dup_bytes (&record->header_tracing_data_record.data));
      break;
    case WEFT_PERF_KIND_HEADER_FEATURE:
      absorb_feature (header, &record->header_feature_record);
      break;
    case WEFT_PERF_KIND_EVENT_UPDATE:
      if (update->name.data != NULL)
        {
          guint index = _weft_perf_header_find_event (*header, update->common.id);

          _weft_perf_header_name_event (edit (header), index, &update->name, WEFT_NAMED_BY_UPDATE);
        }
      break;
    case WEFT_PERF_KIND_UNKNOWN:
      return absorb_simpleperf (header, &record->unknown_record);
    default:
      break;
    }
  return TRUE;
}

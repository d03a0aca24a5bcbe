/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-eventlog-encoder-private.h"
#include "weft-eventlog-record-private.h"

#define OLD_CENSUS_SIZE 13

/* Rewrites the two payloads whose meaning changed between releases for @layout's release. */
static void
translate (const WeftRaw *raw, const WeftEventlogLayout *layout, GByteArray *out)
{
  WeftCursor payload = _weft_eventlog_raw_get_payload (raw);
  gsize size = _weft_cursor_left (&payload);
  gboolean wants_old_census = layout->size == OLD_CENSUS_SIZE;
  WeftEventlogStorage record;

  if (raw->kind == WEFT_EVENTLOG_KIND_STOP_THREAD &&
      ((raw->flags ^ layout->flags) & WEFT_EVENTLOG_RAW_GHC_782))
    {
      const WeftEventlogStopThread *stop = &record.stop_thread_record;

      _weft_any_decode (&record.any, &weft_eventlog_schema, raw, NULL);
      _weft_append_big_endian (out, stop->thread, 4);
      _weft_append_big_endian (out,
                               layout->flags & WEFT_EVENTLOG_RAW_GHC_782
                                   ? _weft_eventlog_status_to_782 (stop->status)
                                   : stop->status,
                               2);
      _weft_cursor_take (&payload, 6, 1);
    }
  else if (raw->kind == WEFT_EVENTLOG_KIND_NONMOVING_HEAP_CENSUS &&
           (size == OLD_CENSUS_SIZE) != wants_old_census)
    {
      const WeftEventlogNonmovingHeapCensus *census = &record.nonmoving_heap_census_record;

      _weft_any_decode (&record.any, &weft_eventlog_schema, raw, NULL);
      if (wants_old_census)
        _weft_append_big_endian (out, g_bit_storage (census->block_size) - 1, 1);
      else
        _weft_append_big_endian (out, census->block_size, 2);
      _weft_cursor_take (&payload, wants_old_census ? 2 : 1, 1);
    }
  g_byte_array_append (out, payload.at, _weft_cursor_left (&payload));
}

/* Appends an event as @header declares it. A payload is padded with zeros to a fixed size, and
 * loses the fields that an older layout lacks. */
gboolean
_weft_eventlog_encode (const WeftEventlogHeader *header, const WeftRaw *raw, GByteArray *out,
                       GError **error)
{
  guint id = _weft_eventlog_raw_get_id (raw);
  const WeftEventlogLayout *layout = _weft_eventlog_header_get_layout (header, id);
  guint start = out->len;
  guint payload_start;
  guint size;

  if (layout == NULL)
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                   _ ("The eventlog's header does not declare the event id %u"), id);
      return FALSE;
    }
  _weft_append_big_endian (out, id, 2);
  _weft_append_big_endian (out, raw->time, 8);
  if (layout->flags & WEFT_EVENTLOG_RAW_VARIABLE)
    _weft_append_big_endian (out, 0, 2);
  payload_start = out->len;
  translate (raw, layout, out);
  size = out->len - payload_start;

  if (size > G_MAXUINT16)
    {
      g_byte_array_set_size (out, start);
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_LIMIT,
                           _ ("An event cannot hold more than 65,535 bytes"));
      return FALSE;
    }
  if (layout->flags & WEFT_EVENTLOG_RAW_VARIABLE)
    {
      /* A length that the runtime has declared wrongly is kept, so that a copy is exact. */
      if (raw->kind == WEFT_EVENTLOG_KIND_IPE && (raw->flags & WEFT_EVENTLOG_RAW_VARIABLE))
        size = _weft_load (raw->data + WEFT_EVENTLOG_EVENT_HEAD_SIZE, 2, WEFT_SWAP_FOR_BIG_ENDIAN);
      _weft_eventlog_store (out->data + payload_start - 2, 2, size);
    }
  else if (size != layout->size)
    {
      g_byte_array_set_size (out, payload_start + layout->size);
      memset (out->data + payload_start + MIN (size, layout->size), 0,
              layout->size - MIN (size, layout->size));
    }
  return TRUE;
}

/* Overwrites a big-endian number. */
void
_weft_eventlog_store (guint8 *data, guint width, guint64 number)
{
  for (; width > 0; number >>= 8)
    data[--width] = number;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-record-private.h"
#include "weft-eventlog-unknown.h"

#define OLD_CENSUS_SIZE 13

/* GHC 7.8.2 gave a new status the number 8, and moved the later ones up. */
guint
_weft_eventlog_status_from_782 (guint status)
{
  if (status == WEFT_EVENTLOG_STOP_STATUS_BLACK_HOLE)
    return WEFT_EVENTLOG_STOP_STATUS_MVAR_READ;
  return status > WEFT_EVENTLOG_STOP_STATUS_BLACK_HOLE &&
                 status <= WEFT_EVENTLOG_STOP_STATUS_MVAR_READ
             ? status - 1
             : status;
}

guint
_weft_eventlog_status_to_782 (guint status)
{
  if (status == WEFT_EVENTLOG_STOP_STATUS_MVAR_READ)
    return WEFT_EVENTLOG_STOP_STATUS_BLACK_HOLE;
  return status >= WEFT_EVENTLOG_STOP_STATUS_BLACK_HOLE &&
                 status < WEFT_EVENTLOG_STOP_STATUS_MVAR_READ
             ? status + 1
             : status;
}

void
_weft_eventlog_stop_thread_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftEventlogStopThread *self = (WeftEventlogStopThread *) any;

  _weft_fields_decode (any, cursor);
  if (any->raw.flags & WEFT_EVENTLOG_RAW_GHC_782)
    self->status = _weft_eventlog_status_from_782 (self->status);
}

void
_weft_eventlog_heap_prof_cost_centre_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftEventlogHeapProfCostCentre *self = (WeftEventlogHeapProfCostCentre *) any;

  _weft_fields_decode (any, cursor);
  self->is_caf = self->flags & 1;
}

void
_weft_eventlog_nonmoving_heap_census_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftEventlogNonmovingHeapCensus *self = (WeftEventlogNonmovingHeapCensus *) any;
  gboolean is_old = _weft_cursor_left (cursor) == OLD_CENSUS_SIZE;

  /* The byte before the payload stands in for the one that the old layout lacks. */
  cursor->at -= is_old;
  _weft_fields_decode (any, cursor);
  if (is_old)
    self->block_size = G_GUINT64_CONSTANT (1) << (self->block_size & 31);
}

gboolean
_weft_eventlog_record_decode (WeftAny *any)
{
  WeftEventlogCommon *self = (WeftEventlogCommon *) any;
  const WeftKind *kind = _weft_any_get_kind (any);
  WeftCursor cursor = _weft_eventlog_raw_get_payload (&any->raw);

  any->has_time = TRUE;
  any->present = any->raw.context != WEFT_EVENTLOG_NO_CAP ? WEFT_EVENTLOG_COMMON_HAS_CAP : 0;
  self->cap = any->present != 0 ? any->raw.context : -1;
  if (any->raw.kind == WEFT_EVENTLOG_KIND_UNKNOWN)
    ((WeftEventlogUnknown *) any)->id = _weft_eventlog_raw_get_id (&any->raw);
  (kind->decode != NULL ? kind->decode : _weft_fields_decode) (any, &cursor);
  return !cursor.overrun;
}

static gpointer
build (WeftAny *draft, guint kind, guint id, guint64 time, int cap)
{
  g_autoptr (GByteArray) bytes = NULL;
  WeftRaw raw = { .time = time, .kind = kind, .context = cap >= 0 ? cap : WEFT_EVENTLOG_NO_CAP };

  g_return_val_if_fail (cap >= -1 && cap < WEFT_EVENTLOG_NO_CAP, NULL);

  bytes = g_byte_array_new ();
  draft->record.klass = &weft_eventlog_schema.kinds[kind]->parent;
  _weft_append_big_endian (bytes, id, 2);
  _weft_append_big_endian (bytes, time, 8);
  if (weft_eventlog_schema.kinds[kind]->size == WEFT_EVENTLOG_VARIABLE)
    {
      g_autoptr (GByteArray) payload = g_byte_array_new ();

      _weft_fields_encode (draft, payload);
      _weft_append_big_endian (bytes, payload->len, 2);
      g_byte_array_append (bytes, payload->data, payload->len);
      raw.flags = WEFT_EVENTLOG_RAW_VARIABLE;
    }
  else
    {
      _weft_fields_encode (draft, bytes);
    }
  raw.data = bytes->data;
  raw.size = bytes->len;
  return _weft_any_new (&weft_eventlog_schema, &raw, NULL, 0);
}

gpointer
_weft_eventlog_record_build (WeftAny *draft, guint kind, guint64 time, int cap)
{
  return build (draft, kind, weft_eventlog_schema.kinds[kind]->id, time, cap);
}

/**
 * weft_eventlog_unknown_new:
 * @time: nanoseconds since the runtime started
 * @cap: the capability, or -1
 * @id: the event's id, which the writer's header must declare
 * @data: the payload
 *
 * Creates an event from its id and payload.
 *
 * Returns: (transfer full): a record for [class@Weft.EventlogWriter]
 *
 * Since: 1.0
 */
WeftEventlogUnknown *
weft_eventlog_unknown_new (guint64 time, int cap, guint id, GBytes *data)
{
  WeftEventlogUnknown draft = { 0 };

  g_return_val_if_fail (id < WEFT_EVENTLOG_END_MARKER && data != NULL, NULL);

  draft.data = _weft_slice_of_bytes (data);
  return build (&draft.common.any, WEFT_EVENTLOG_KIND_UNKNOWN, id, time, cap);
}

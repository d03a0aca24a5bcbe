/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-record-private.h"

/* What all perf records share: the header, and the trailer of the kernel's own. */

/* Some kernels add to these records' size once for each event that asked for them. The trailer
 * then follows the payload, and the rest is junk. Returns 0 for any other record. */
gsize
_weft_perf_measure_payload (const WeftRaw *raw, gboolean swap)
{
  WeftCursor cursor = _weft_cursor (raw->data, raw->size, swap);

  if (raw->kind != WEFT_PERF_KIND_KSYMBOL && raw->kind != WEFT_PERF_KIND_BPF_EVENT &&
      raw->kind != WEFT_PERF_KIND_TEXT_POKE)
    return 0;
  _weft_cursor_take (&cursor, raw->kind == WEFT_PERF_KIND_TEXT_POKE ? 16 : 24, 1);
  if (raw->kind == WEFT_PERF_KIND_KSYMBOL)
    {
      _weft_cursor_string (&cursor);
    }
  else if (raw->kind == WEFT_PERF_KIND_TEXT_POKE)
    {
      guint old_length = _weft_cursor_u16 (&cursor);

      _weft_cursor_take (&cursor, old_length + _weft_cursor_u16 (&cursor), 1);
    }
  return ((cursor.at - raw->data) + 7) & ~(gsize) 7;
}

/* Reads the trailer, and takes it off the end of @payload. */
static void
decode_trailer (WeftPerfCommon *self, const WeftPerfEvent *event, WeftCursor *payload)
{
  WeftAny *any = &self->any;
  gsize measured = _weft_perf_measure_payload (&any->raw, payload->swap);
  guint64 type = event->sample_type;
  WeftCursor cursor;

  if (event->trailer_size > _weft_cursor_left (payload))
    {
      payload->overrun = TRUE;
      return;
    }
  payload->end -= event->trailer_size;
  if (measured > 0)
    payload->end = MIN (payload->end, any->raw.data + measured);
  cursor = _weft_cursor (payload->end, event->trailer_size, payload->swap);

  if (type & WEFT_SAMPLE_TID)
    {
      self->pid = _weft_cursor_s32 (&cursor);
      self->tid = _weft_cursor_s32 (&cursor);
      any->present |= WEFT_PERF_COMMON_HAS_PID | WEFT_PERF_COMMON_HAS_TID;
    }
  any->has_time = (type & WEFT_SAMPLE_TIME) != 0;
  if (any->has_time)
    any->record.time = _weft_cursor_u64 (&cursor);
  if (type & WEFT_SAMPLE_ID)
    self->id = _weft_cursor_u64 (&cursor);
  if (type & WEFT_SAMPLE_STREAM_ID)
    {
      self->stream_id = _weft_cursor_u64 (&cursor);
      any->present |= WEFT_PERF_COMMON_HAS_STREAM_ID;
    }
  if (type & WEFT_SAMPLE_CPU)
    {
      self->cpu = _weft_cursor_s32 (&cursor);
      _weft_cursor_u32 (&cursor);
      any->present |= WEFT_PERF_COMMON_HAS_CPU;
    }
  if (type & WEFT_SAMPLE_IDENTIFIER)
    self->id = _weft_cursor_u64 (&cursor);
  if (type & (WEFT_SAMPLE_ID | WEFT_SAMPLE_IDENTIFIER))
    any->present |= WEFT_PERF_COMMON_HAS_ID;
}

/* A kind with a task of its own keeps the trailer's in its last two fields. */
static void
keep_trailer_task (WeftPerfCommon *self, const WeftKind *kind)
{
  const WeftField *pid = &kind->fields[kind->n_fields - 2];
  const WeftField *tid = pid + 1;

  if ((self->any.present & WEFT_PERF_COMMON_HAS_PID) == 0 ||
      !g_str_equal (pid->name, "trailer_pid"))
    return;
  WEFT_FIELD_VALUE (gint64, self, pid) = self->pid;
  WEFT_FIELD_VALUE (gint64, self, tid) = self->tid;
  self->any.present |= G_GUINT64_CONSTANT (3) << pid->index;
}

static void
use_own_time (WeftAny *any, const WeftKind *kind)
{
  const WeftField *field = _weft_kind_find_field (kind, "own_time");

  any->has_time = field != NULL && _weft_any_has (any, field);
  if (any->has_time)
    any->record.time = WEFT_FIELD_VALUE (guint64, any, field);
}

gboolean
_weft_perf_record_decode (WeftAny *any)
{
  WeftPerfCommon *self = (WeftPerfCommon *) any;
  const WeftKind *kind = _weft_any_get_kind (any);
  const WeftPerfEvent *event = _weft_perf_any_get_event (any);
  WeftCursor cursor =
      _weft_cursor (any->raw.data, any->raw.size, ((WeftPerfHeader *) any->header)->swap);
  guint32 type = _weft_cursor_u32 (&cursor);
  guint16 misc = _weft_cursor_u16 (&cursor);

  _weft_cursor_u16 (&cursor);
  any->header_flags = misc;
  self->pid = self->tid = self->cpu = -1;
  any->record.time = 0; /* the raw record's may be a neighbour's */
  if (any->raw.kind == WEFT_PERF_KIND_UNKNOWN)
    {
      ((WeftPerfUnknown *) any)->record_type = type;
      ((WeftPerfUnknown *) any)->misc = misc;
    }
  else if (type < WEFT_PERF_TYPE_FIRST_USER || any->raw.kind == WEFT_PERF_KIND_HEADER_BUILD_ID)
    {
      self->cpu_mode = misc & WEFT_MISC_CPU_MODE;
      any->present |= WEFT_PERF_COMMON_HAS_CPU_MODE;
    }
  if (event != NULL && (any->raw.flags & WEFT_PERF_RAW_ORPHAN) == 0)
    {
      self->event = event->name_slice;
      self->event_index = any->raw.context;
      any->present |= WEFT_PERF_COMMON_HAS_EVENT | WEFT_PERF_COMMON_HAS_EVENT_INDEX;
    }
  if (type != WEFT_PERF_TYPE_SAMPLE && event != NULL && event->trailer_size > 0 &&
      (any->raw.flags & WEFT_PERF_RAW_NO_TRAILER) == 0)
    {
      decode_trailer (self, event, &cursor);
      keep_trailer_task (self, kind);
    }

  (kind->decode != NULL ? kind->decode : _weft_fields_decode) (any, &cursor);
  if (!any->has_time && type != WEFT_PERF_TYPE_SAMPLE)
    use_own_time (any, kind);
  return !cursor.overrun;
}

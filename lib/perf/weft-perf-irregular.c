/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-header-private.h"
#include "weft-perf-ranges-private.h"

/* The records, other than samples, whose layout the schema cannot describe in full. */

#define ANY_CPU 0xffff

static WeftSlice
take_rest (WeftCursor *cursor, guint width)
{
  return _weft_cursor_slice (cursor, _weft_cursor_left (cursor) / width, width);
}

static WeftSlice
take_name (WeftCursor *cursor)
{
  return _weft_cursor_padded_text (cursor, _weft_cursor_left (cursor));
}

void
_weft_perf_mmap_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfMmap *self = (WeftPerfMmap *) any;

  _weft_fields_decode (any, cursor);
  if (_weft_load (any->raw.data, 4, cursor->swap) == WEFT_PERF_TYPE_MMAP2)
    {
      if (any->header_flags & WEFT_MISC_MMAP_BUILD_ID)
        {
          guint length = _weft_cursor_u8 (cursor);

          _weft_cursor_take (cursor, 3, 1);
          self->build_id = _weft_cursor_slice (cursor, WEFT_PERF_BUILD_ID_SIZE, 1);
          self->build_id.length = MIN (self->build_id.length, length);
          any->present |= WEFT_PERF_MMAP_HAS_BUILD_ID;
        }
      else
        {
          self->major = _weft_cursor_u32 (cursor);
          self->minor = _weft_cursor_u32 (cursor);
          self->inode = _weft_cursor_u64 (cursor);
          self->inode_generation = _weft_cursor_u64 (cursor);
          any->present |= WEFT_PERF_MMAP_HAS_MAJOR | WEFT_PERF_MMAP_HAS_MINOR |
                          WEFT_PERF_MMAP_HAS_INODE | WEFT_PERF_MMAP_HAS_INODE_GENERATION;
        }
      self->protection = _weft_cursor_u32 (cursor);
      self->flags = _weft_cursor_u32 (cursor);
      any->present |= WEFT_PERF_MMAP_HAS_PROTECTION | WEFT_PERF_MMAP_HAS_FLAGS;
    }
  self->filename = take_name (cursor);
}

void
_weft_perf_text_poke_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfTextPoke *self = (WeftPerfTextPoke *) any;
  guint old_length;
  guint new_length;

  _weft_fields_decode (any, cursor);
  old_length = _weft_cursor_u16 (cursor);
  new_length = _weft_cursor_u16 (cursor);
  self->old_bytes = _weft_cursor_slice (cursor, old_length, 1);
  self->new_bytes = _weft_cursor_slice (cursor, new_length, 1);
}

void
_weft_perf_header_attr_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfHeaderAttr *self = (WeftPerfHeaderAttr *) any;
  WeftCursor head = *cursor;

  _weft_fields_decode (any, &head);
  self->attr = _weft_cursor_slice (cursor, MAX (self->attr_size, WEFT_PERF_OLDEST_ATTR_SIZE), 1);
  self->ids = take_rest (cursor, 8);
}

/* The data that follows the record is at the end, whatever padding the writer put first. */
static WeftSlice
take_last (WeftCursor *cursor, guint64 size)
{
  _weft_cursor_take (cursor, _weft_cursor_left (cursor) - size, 1);
  return take_rest (cursor, 1);
}

void
_weft_perf_header_tracing_data_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfHeaderTracingData *self = (WeftPerfHeaderTracingData *) any;

  _weft_fields_decode (any, cursor);
  self->data =
      _weft_perf_holds_tracing_data (_weft_load (any->raw.data + 6, 2, cursor->swap), self->size)
          ? _weft_cursor_slice (cursor, self->size, 1)
          : take_last (cursor, self->size);
}

void
_weft_perf_auxtrace_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfAuxtrace *self = (WeftPerfAuxtrace *) any;

  _weft_fields_decode (any, cursor);
  self->data = take_last (cursor, self->size);
}

void
_weft_perf_header_build_id_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfHeaderBuildId *self = (WeftPerfHeaderBuildId *) any;

  _weft_fields_decode (any, cursor);
  if (!cursor->overrun && (any->header_flags & WEFT_MISC_BUILD_ID_SIZE))
    self->build_id.length =
        MIN (self->build_id.length, self->build_id.data[WEFT_PERF_BUILD_ID_SIZE]);
}

void
_weft_perf_id_index_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfIdIndex *self = (WeftPerfIdIndex *) any;
  guint width = weft_perf_id_guest_kind.size;

  _weft_fields_decode (any, cursor);
  if (self->entries.length == 0 || _weft_cursor_left (cursor) / width < self->entries.length)
    return;
  self->guests = _weft_cursor_slice (cursor, self->entries.length, width);
  any->present |= WEFT_PERF_ID_INDEX_HAS_GUESTS;
}

void
_weft_perf_auxtrace_error_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfAuxtraceError *self = (WeftPerfAuxtraceError *) any;

  _weft_fields_decode (any, cursor);
  if (self->format >= 1)
    {
      self->own_time = _weft_cursor_u64 (cursor);
      any->present |= WEFT_PERF_AUXTRACE_ERROR_HAS_OWN_TIME;
    }
  /* Without the guest's fields, the record ends where the message does. */
  self->message = _weft_cursor_padded_text (cursor, MIN (_weft_cursor_left (cursor), 64));
  if (self->format < 2)
    return;
  self->machine_pid = _weft_cursor_s32 (cursor);
  self->vcpu = _weft_cursor_s32 (cursor);
  any->present |= WEFT_PERF_AUXTRACE_ERROR_HAS_MACHINE_PID | WEFT_PERF_AUXTRACE_ERROR_HAS_VCPU;
}

static void
add_cpu (GString *list, guint first, guint last)
{
  if (first == ANY_CPU)
    _weft_ranges_add (list, -1, -1);
  else
    _weft_ranges_add (list, first, last);
}

static void
add_masked_cpus (GString *list, WeftCursor *cursor)
{
  guint count = _weft_cursor_u16 (cursor);
  guint width = _weft_cursor_u16 (cursor) == 8 ? 8 : 4;
  WeftSlice words;

  _weft_cursor_take (cursor, width - 4, 1);
  words = _weft_cursor_slice (cursor, count, width);
  _weft_ranges_add_bits (list, &words, G_MAXUINT64);
}

static GVariant *
build_cpus (const WeftSlice *map)
{
  WeftCursor cursor = _weft_cursor (map->data, map->length, map->swap);
  GString *list = g_string_new (NULL);
  guint encoding = _weft_cursor_u16 (&cursor);

  if (encoding == 0)
    {
      WeftSlice cpus = _weft_cursor_slice (&cursor, _weft_cursor_u16 (&cursor), 2);

      for (guint i = 0; i < cpus.length; i++)
        add_cpu (list, _weft_slice_number (&cpus, i), _weft_slice_number (&cpus, i));
    }
  else if (encoding == 1)
    {
      add_masked_cpus (list, &cursor);
    }
  else if (encoding == 2)
    {
      guint first;

      if (_weft_cursor_u8 (&cursor) != 0)
        add_cpu (list, ANY_CPU, ANY_CPU);
      _weft_cursor_u8 (&cursor);
      first = _weft_cursor_u16 (&cursor);
      add_cpu (list, first, _weft_cursor_u16 (&cursor));
    }
  if (cursor.overrun || encoding > 2)
    {
      g_string_free (list, TRUE);
      return NULL;
    }
  return g_variant_ref_sink (g_variant_new_take_string (g_string_free (list, FALSE)));
}

GVariant *
_weft_perf_cpu_map_build_cpus (const WeftAny *any)
{
  return build_cpus (&((const WeftPerfCpuMap *) any)->map);
}

GVariant *
_weft_perf_event_update_build_cpus (const WeftAny *any)
{
  const WeftPerfEventUpdate *self = (const WeftPerfEventUpdate *) any;

  return self->map.data != NULL ? build_cpus (&self->map) : NULL;
}

void
_weft_perf_event_update_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfEventUpdate *self = (WeftPerfEventUpdate *) any;
  guint64 bits;

  _weft_fields_decode (any, cursor);
  switch (self->update_type)
    {
    case 0:
      self->unit = take_name (cursor);
      any->present |= WEFT_PERF_EVENT_UPDATE_HAS_UNIT;
      break;
    case 1:
      bits = _weft_cursor_u64 (cursor);
      memcpy (&self->scale, &bits, sizeof bits);
      any->present |= WEFT_PERF_EVENT_UPDATE_HAS_SCALE;
      break;
    case 2:
      self->name = take_name (cursor);
      any->present |= WEFT_PERF_EVENT_UPDATE_HAS_NAME;
      break;
    case 3:
      self->map = take_rest (cursor, 1);
      any->present |= WEFT_PERF_EVENT_UPDATE_HAS_MAP;
      break;
    default:
      break;
    }
}

void
_weft_perf_compressed2_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfCompressed2 *self = (WeftPerfCompressed2 *) any;

  _weft_fields_decode (any, cursor);
  if (self->size > self->data.length)
    cursor->overrun = TRUE;
  else
    self->data.length = self->size;
}

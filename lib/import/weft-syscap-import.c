/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-notices-private.h"
#include "weft-syscap-names-private.h"

/* A Sysprof capture is a header and records, in the byte order of the machine that wrote it. Names
 * come last, so a first pass collects them. libsysprof-capture's reader needs a plain file, and
 * cannot tell damage from the end. */

#define MAGIC 0xfdca975e
#define HEADER_SIZE 256
#define HEADER_TIME_OFFSET 72
#define RECORD_HEAD_SIZE 24
#define VALUES_IN_A_GROUP 8
#define COUNTER_IS_DOUBLE 1

/* perf's markers, which say where the following addresses of a stack lie. */
#define FIRST_CONTEXT ((guint64) -4095)
#define KERNEL_CONTEXT ((guint64) -128)

typedef enum
{
  EVENT_SAMPLES,
  EVENT_ALLOCATED,
  N_EVENTS,
} Event;

typedef struct
{
  guint id;
  gboolean is_double;
} Counter;

/* What a capture that Weft wrote says of its samples, each of which stands for their mean. */
typedef struct
{
  char *event;
  char *unit;
  guint64 count;
  guint64 total;
  guint64 remainder; /* carried from one sample to the next, so that they add up to the total */
} Weights;

typedef struct
{
  WeftImport *import;
  Weights weights;
  WeftSyscapNames *names;
  gboolean swap;
  guint64 begin;
  guint64 end;
  guint events[N_EVENTS]; /* their ids, plus one */
  guint n_events;
  GHashTable *processes; /* ids by pid */
  GHashTable *threads;   /* tracks by pid and tid */
  GHashTable *groups;    /* tracks by pid and name */
  guint n_tracks;
  GHashTable *counters; /* by the capture's id */
  guint n_counters;
  GArray *frames;
  guint64 n_samples;
  guint64 n_unnamed;
} Syscap;

gboolean
_weft_is_syscap (GBytes *head, const char *name)
{
  WeftCursor cursor = _weft_cursor_for_bytes (head, FALSE);
  guint32 magic = _weft_cursor_u32 (&cursor);

  return magic == MAGIC || magic == GUINT32_SWAP_LE_BE (MAGIC);
}

/* Sysprof's times are signed. */
static guint64
read_time (WeftCursor *cursor)
{
  guint64 time = _weft_cursor_u64 (cursor);

  return time <= G_MAXINT64 ? time : 0;
}

static void
read_header (Syscap *self)
{
  WeftCursor cursor = _weft_import_peek (self->import, HEADER_SIZE);

  if (_weft_cursor_left (&cursor) < HEADER_SIZE)
    {
      _weft_import_fail (self->import, WEFT_ERROR_INVALID_HEADER,
                         _ ("the capture's header is cut short"));
      return;
    }
  self->swap = cursor.swap = _weft_load (cursor.at, 4, FALSE) != MAGIC;
  _weft_cursor_take (&cursor, HEADER_TIME_OFFSET, 1);
  self->begin = read_time (&cursor);
  self->end = read_time (&cursor);
  _weft_import_skip (self->import, HEADER_SIZE);
}

/* Gives each record to @visit, which leaves the body's cursor marked if it is too short. */
static void
read_records (Syscap *self, guint pass, void (*visit) (Syscap *self, WeftSyscapRecord *record))
{
  WeftImport *import = self->import;

  _weft_import_begin_pass (import, pass, 2);
  read_header (self);
  for (;;)
    {
      WeftCursor cursor = _weft_import_peek (import, RECORD_HEAD_SIZE);
      unsigned long offset = import->offset;
      WeftSyscapRecord record;
      guint size;

      if (_weft_cursor_left (&cursor) == 0)
        return;
      cursor.swap = self->swap;
      size = _weft_cursor_u16 (&cursor);
      if (!cursor.overrun && size < RECORD_HEAD_SIZE)
        {
          _weft_import_fail (import, WEFT_ERROR_CORRUPT, _ ("the capture is damaged at byte %lu"),
                             offset);
          return;
        }
      cursor = _weft_import_peek (import, size);
      if (size == 0 || _weft_cursor_left (&cursor) < size)
        {
          _weft_import_fail (import, WEFT_ERROR_TRUNCATED, _ ("the capture is cut at byte %lu"),
                             offset);
          return;
        }
      cursor.swap = self->swap;
      _weft_cursor_u16 (&cursor);
      record.cpu = (gint16) _weft_cursor_u16 (&cursor);
      record.pid = _weft_cursor_s32 (&cursor);
      record.time = read_time (&cursor);
      record.type = *_weft_cursor_take (&cursor, 8, 1);
      record.body = cursor;
      visit (self, &record);
      if (record.body.overrun)
        _weft_import_fail (import, WEFT_ERROR_CORRUPT, _ ("the capture is damaged at byte %lu"),
                           offset);
      _weft_import_skip (import, size);
    }
}

/* @text is "COUNT TOTAL UNIT EVENT". */
static void
read_weights (Weights *self, const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", 4);
  guint64 count;
  guint64 total;

  if (self->event == NULL && g_strv_length (words) == 4 &&
      g_ascii_string_to_unsigned (words[0], 10, 1, G_MAXINT64, &count, NULL) &&
      g_ascii_string_to_unsigned (words[1], 10, 0, G_MAXUINT64, &total, NULL))
    *self = (Weights){
      .event = g_strdup (words[3]), .unit = g_strdup (words[2]), .count = count, .total = total
    };
}

static guint64
take_weight (Weights *self)
{
  guint64 sum = self->remainder + self->total % self->count;

  self->remainder = sum % self->count;
  return self->total / self->count + sum / self->count;
}

static void
read_metadata (Syscap *self, WeftCursor *body)
{
  g_autofree char *id = _weft_syscap_dup_text (body, 40);
  g_autofree char *text = _weft_syscap_dup_text (body, _weft_cursor_left (body));

  if (g_str_equal (id, "weft.event"))
    read_weights (&self->weights, text);
  else if (g_str_equal (id, "weft.command"))
    WEFT_IMPORT_SEND (self->import, set_metadata, WEFT_METADATA_COMMAND, text);
  else if (g_str_equal (id, "weft.host"))
    WEFT_IMPORT_SEND (self->import, set_metadata, WEFT_METADATA_HOST, text);
}

static void
collect_names (Syscap *self, WeftSyscapRecord *record)
{
  if (record->type == WEFT_SYSCAP_METADATA)
    read_metadata (self, &record->body);
  else
    _weft_syscap_names_add (self->names, record);
}

/* The header has no end if the recorder was killed. */
static void
cover (Syscap *self, guint64 begin, guint64 end)
{
  self->begin = MIN (self->begin, begin);
  self->end = MAX (self->end, end);
}

static const char *
get_process_name (Syscap *self, int pid)
{
  const char *name = _weft_syscap_names_get_process (self->names, pid);

  return name != NULL ? name : pid < 0 ? "System" : pid == 0 ? "swapper" : "[unknown]";
}

static guint
find_process (Syscap *self, int pid)
{
  guint id = g_hash_table_size (self->processes);
  gpointer known;

  if (g_hash_table_lookup_extended (self->processes, GINT_TO_POINTER (pid), NULL, &known))
    return GPOINTER_TO_UINT (known);
  g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), GUINT_TO_POINTER (id));
  WEFT_IMPORT_SEND (self->import, add_process, id, MAX (pid, -1), get_process_name (self, pid));
  return id;
}

static guint
add_track (Syscap *self, int pid, WeftTrackKind kind, int number, const char *name)
{
  guint process = find_process (self, pid);
  g_autofree char *valid = g_utf8_make_valid (name, (gssize) strnlen (name, 1024));

  if (self->n_tracks == WEFT_SYSCAP_MAX_TRACKS)
    _weft_syscap_refuse_tracks (self->import);
  WEFT_IMPORT_SEND (self->import, add_track, self->n_tracks, process, kind, number, valid);
  return self->n_tracks++;
}

/* @name is NULL where the thread is called like its process. */
static guint
find_thread (Syscap *self, int pid, int tid, const char *name)
{
  guint64 key = (guint64) pid << 32 | (guint32) tid;
  gpointer track;

  if (!g_hash_table_lookup_extended (self->threads, &key, NULL, &track))
    {
      track = GUINT_TO_POINTER (add_track (self, pid, WEFT_TRACK_KIND_THREAD, MAX (tid, -1),
                                           name != NULL ? name : get_process_name (self, pid)));
      g_hash_table_insert (self->threads, g_memdup2 (&key, sizeof key), track);
    }
  return GPOINTER_TO_UINT (track);
}

/* Each group of marks, and each domain of logs, is a lane of its process. */
static guint
find_group (Syscap *self, int pid, const char *name)
{
  g_autofree char *key = g_strdup_printf ("%d %s", pid, name);
  gpointer track;

  if (!g_hash_table_lookup_extended (self->groups, key, NULL, &track))
    {
      track = GUINT_TO_POINTER (add_track (self, pid, WEFT_TRACK_KIND_PROCESS, -1, name));
      g_hash_table_insert (self->groups, g_steal_pointer (&key), track);
    }
  return GPOINTER_TO_UINT (track);
}

static guint
find_event (Syscap *self, Event event)
{
  if (self->events[event] == 0)
    {
      self->events[event] = ++self->n_events;
      if (event == EVENT_ALLOCATED)
        _weft_import_add_event (self->import, self->n_events - 1, "allocated", "bytes");
      else if (self->weights.event != NULL)
        _weft_import_add_event (self->import, self->n_events - 1, self->weights.event,
                                self->weights.unit);
      else
        _weft_import_add_event (self->import, self->n_events - 1, "samples", "count");
    }
  return self->events[event] - 1;
}

/* The rest of the record's body is the stack, leaf first. */
static void
add_stack_sample (Syscap *self, WeftSyscapRecord *record, int tid, guint n_addresses, Event event,
                  guint64 period)
{
  const char *thread = NULL;
  gboolean is_kernel = FALSE;
  guint ids[3];

  g_array_set_size (self->frames, 0);
  for (guint i = 0; i < n_addresses; i++)
    {
      guint64 address = _weft_cursor_u64 (&record->body);
      const WeftSyscapPlace *place;

      if (record->body.overrun || self->import->error != NULL)
        return;
      if (address >= FIRST_CONTEXT)
        {
          is_kernel = address == KERNEL_CONTEXT;
          continue;
        }
      place = _weft_syscap_names_find (self->names, record->pid, address, is_kernel);
      self->n_unnamed += self->frames->len == 0 && place->is_unnamed;
      if (place->thread != NULL)
        thread = place->thread;
      else
        g_array_append_val (self->frames, place->frame);
    }
  if (record->body.overrun)
    return;
  ids[0] = find_thread (self, record->pid, tid, thread);
  ids[1] = find_event (self, event);
  ids[2] = _weft_import_add_stack (self->import, self->frames);
  self->n_samples++;
  cover (self, record->time, record->time);
  WEFT_IMPORT_SEND (self->import, add_sample, ids[0], record->time, MAX (record->cpu, -1), ids[1],
                    ids[2], period);
}

/* A count of 16 bits, and the padding after it. */
static guint
read_count (WeftCursor *body, gsize padding)
{
  guint count = _weft_cursor_u16 (body);

  _weft_cursor_take (body, padding, 1);
  return count;
}

static void
add_sample (Syscap *self, WeftSyscapRecord *record)
{
  guint n_addresses = read_count (&record->body, 2);
  int tid = _weft_cursor_s32 (&record->body);

  add_stack_sample (self, record, tid, n_addresses, EVENT_SAMPLES, take_weight (&self->weights));
}

/* A release has no size. */
static void
add_allocation (Syscap *self, WeftSyscapRecord *record)
{
  G_GNUC_UNUSED guint64 address = _weft_cursor_u64 (&record->body);
  gint64 size = (gint64) _weft_cursor_u64 (&record->body);
  int tid = _weft_cursor_s32 (&record->body);
  guint n_addresses = read_count (&record->body, 2);

  if (size > 0)
    add_stack_sample (self, record, tid, n_addresses, EVENT_ALLOCATED, size);
}

static void
add_mark (Syscap *self, WeftSyscapRecord *record)
{
  WeftCursor *body = &record->body;
  guint64 end = record->time + read_time (body);
  g_autofree char *group = _weft_syscap_dup_text (body, 24);
  g_autofree char *name = _weft_syscap_dup_text (body, 40);
  g_autofree char *detail = _weft_syscap_dup_text (body, _weft_cursor_left (body));
  guint track;

  if (body->overrun)
    return;
  track = find_group (self, record->pid, group);
  cover (self, record->time, end);
  if (end == record->time)
    WEFT_IMPORT_SEND (self->import, add_instant, track, record->time, name);
  else
    WEFT_IMPORT_SEND (self->import, add_span, track, record->time, end, WEFT_SPAN_KIND_USER,
                      WEFT_SPAN_FLAGS_NONE, name, detail);
}

static void
add_log (Syscap *self, WeftSyscapRecord *record)
{
  WeftCursor *body = &record->body;
  G_GNUC_UNUSED guint severity = read_count (body, 6);
  g_autofree char *domain = _weft_syscap_dup_text (body, 32);
  g_autofree char *message = _weft_syscap_dup_text (body, _weft_cursor_left (body));
  guint track;

  if (body->overrun)
    return;
  track = find_group (self, record->pid, domain);
  cover (self, record->time, record->time);
  WEFT_IMPORT_SEND (self->import, add_log, track, record->time, message);
}

static void
add_counters (Syscap *self, WeftSyscapRecord *record)
{
  WeftCursor *body = &record->body;
  gboolean is_big_endian = self->swap == WEFT_SWAP_FOR_BIG_ENDIAN;

  for (guint left = read_count (body, 6); left > 0; left--)
    {
      g_autofree char *group = _weft_syscap_dup_text (body, 32);
      g_autofree char *name = _weft_syscap_dup_text (body, 32);
      g_autofree char *description = _weft_syscap_dup_text (body, 52);
      /* Bit fields: 24 for the id, then 8 for the type. */
      guint32 bits = _weft_cursor_u32 (body);
      guint id = is_big_endian ? bits >> 8 : bits & 0xffffff;
      guint type = is_big_endian ? bits & 0xff : bits >> 24;
      gboolean is_bytes = g_str_equal (group, "Memory") || g_str_has_prefix (description, "bytes:");
      guint process;

      if (_weft_cursor_take (body, 1, sizeof (guint64)) == NULL)
        return;
      if (self->n_counters == WEFT_SYSCAP_MAX_TRACKS)
        _weft_syscap_refuse_tracks (self->import);
      process = find_process (self, record->pid);
      g_hash_table_insert (
          self->counters, GUINT_TO_POINTER (id),
          g_memdup2 (&(Counter){ self->n_counters, type == COUNTER_IS_DOUBLE }, sizeof (Counter)));
      WEFT_IMPORT_SEND (self->import, add_counter, self->n_counters++, process, group, name,
                        is_bytes ? "bytes" : "count");
    }
}

/* Groups of eight ids and eight values. The id 0 fills a group up. */
static void
add_counter_values (Syscap *self, WeftSyscapRecord *record)
{
  WeftCursor *body = &record->body;

  for (guint left = read_count (body, 6); left > 0 && !body->overrun; left--)
    {
      guint ids[VALUES_IN_A_GROUP];

      for (guint i = 0; i < VALUES_IN_A_GROUP; i++)
        ids[i] = _weft_cursor_u32 (body);
      for (guint i = 0; i < VALUES_IN_A_GROUP; i++)
        {
          const Counter *counter = g_hash_table_lookup (self->counters, GUINT_TO_POINTER (ids[i]));
          guint64 bits = _weft_cursor_u64 (body);
          double value = (double) (gint64) bits;

          if (ids[i] == 0 || counter == NULL || body->overrun)
            continue;
          if (counter->is_double)
            memcpy (&value, &bits, sizeof value);
          cover (self, record->time, record->time);
          if (isfinite (value))
            WEFT_IMPORT_SEND (self->import, add_counter_value, counter->id, record->time, value);
        }
    }
}

static void
send_record (Syscap *self, WeftSyscapRecord *record)
{
  static void (*const handlers[]) (Syscap *, WeftSyscapRecord *) = {
    [WEFT_SYSCAP_SAMPLE] = add_sample,
    [WEFT_SYSCAP_COUNTERS] = add_counters,
    [WEFT_SYSCAP_COUNTER_VALUES] = add_counter_values,
    [WEFT_SYSCAP_MARK] = add_mark,
    [WEFT_SYSCAP_LOG] = add_log,
    [WEFT_SYSCAP_ALLOCATION] = add_allocation,
  };

  if (record->type < G_N_ELEMENTS (handlers) && handlers[record->type] != NULL)
    handlers[record->type](self, record);
}

void
_weft_import_syscap (WeftImport *import)
{
  g_autoptr (WeftSyscapNames) names = _weft_syscap_names_new (import);
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) threads =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) counters = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint));
  Syscap self = { .import = import,
                  .weights = { .count = 1, .total = 1 },
                  .names = names,
                  .processes = processes,
                  .threads = threads,
                  .groups = groups,
                  .counters = counters,
                  .frames = frames };

  read_records (&self, 0, collect_names);
  _weft_syscap_names_finish (names, self.swap);
  read_records (&self, 1, send_record);
  WEFT_IMPORT_SEND (import, set_time_range, self.begin, self.begin, MAX (self.begin, self.end));
  _weft_job_add_sample_notice (
      import->job, "no-symbols", self.n_unnamed, self.n_samples,
      _ ("samples in code for which the capture holds no name"),
      _ ("Install debug symbols before you record, and do not give sysprof-cli --no-decode."));
  g_free (self.weights.event);
  g_free (self.weights.unit);
}

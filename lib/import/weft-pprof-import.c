/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-pprof-tables-private.h"

/* A pprof profile is one message, whose fields come in any order. Writers put the strings last, so
 * a first pass collects the tables, and a second hands the samples over. A sink for one event takes
 * the first that has a sample, so any events but the default wait for a third. */

#define MAX_FIELD_MIB 16
#define MAX_COLUMNS 256
#define MAX_NAME 1024
#define MAX_HEAD_SIZE 20 /* two varints */
#define NO_COLUMN G_MAXUINT
/* Weft writes the command and the host as its first comments. */
#define MAX_COMMENTS 2

enum
{
  TYPE_NAME = 1,
  TYPE_UNIT = 2,
  TYPE_SIZE,

  SAMPLE_LOCATION = 1,
  SAMPLE_VALUE = 2,
  SAMPLE_LABEL = 3,

  LABEL_KEY = 1,
  LABEL_TEXT = 2,
  LABEL_NUMBER = 3,
  LABEL_SIZE,
};

/* One of the values that each sample has. */
typedef struct
{
  guint64 type[TYPE_SIZE];
  guint event;
  guint64 scale; /* to the event's unit */
} Column;

typedef struct
{
  guint process_name;
  guint pid;
  guint thread_name;
  guint tid;
  guint64 count;
} Labels;

typedef struct
{
  WeftImport *import;
  WeftPprofTables *tables;
  guint64 numbers[WEFT_PPROF_N_FIELDS];
  guint64 period_type[TYPE_SIZE];
  guint64 comments[MAX_COMMENTS];
  guint n_comments;
  Column columns[MAX_COLUMNS];
  guint n_columns;
  guint count_column; /* which says how many samples another's value is the sum of */
  guint n_events;
  gboolean has_sent_default;
  WeftStackTable processes;
  guint n_processes;
  WeftStackTable tracks;
  guint n_tracks;
  GArray *frames;
} Pprof;

static gboolean
has_known_type (const WeftWireField *field)
{
  gboolean is_message =
      field->number <= WEFT_PPROF_STRING || field->number == WEFT_PPROF_PERIOD_TYPE;

  return field->number < WEFT_PPROF_N_FIELDS &&
         (field->type == WEFT_WIRE_BYTES ? is_message || field->number == WEFT_PPROF_COMMENT
                                         : field->type == WEFT_WIRE_VARINT && !is_message);
}

/* The format has no magic number. Its first bytes must be a run of its own fields. */
gboolean
_weft_is_pprof (GBytes *head, const char *name)
{
  WeftCursor cursor = _weft_cursor_for_bytes (head, FALSE);
  WeftWireField field;
  guint n_messages = 0;

  while (_weft_wire_next (&cursor, &field))
    {
      guint64 first[2];

      if (!has_known_type (&field))
        return FALSE;
      if (field.number > WEFT_PPROF_FUNCTION)
        continue;
      if (!_weft_wire_read_numbers (field.bytes, first, G_N_ELEMENTS (first)))
        return FALSE;
      n_messages += first[1] != 0;
    }
  return n_messages > 0 && _weft_cursor_left (&cursor) == 0;
}

/* Gives each field of the profile to @visit, which says whether it is sound. */
static void
read_fields (Pprof *self, gboolean (*visit) (Pprof *self, const WeftWireField *field))
{
  WeftImport *import = self->import;

  for (;;)
    {
      WeftCursor cursor = _weft_import_peek (import, MAX_HEAD_SIZE);
      gsize available = _weft_cursor_left (&cursor);
      unsigned long offset = import->offset;
      WeftWireField field;
      gsize size;

      if (available == 0)
        return;
      if (!_weft_wire_read_head (&cursor, &field) && _weft_cursor_left (&cursor) > 0)
        {
          _weft_import_fail (import, WEFT_ERROR_CORRUPT, _ ("the profile is damaged at byte %lu"),
                             offset);
          return;
        }
      if (field.size > MAX_FIELD_MIB << 20)
        _weft_import_fail (import, WEFT_ERROR_LIMIT,
                           _ ("the entry at byte %lu is past the limit of %u MiB"), offset,
                           MAX_FIELD_MIB);
      size = available - _weft_cursor_left (&cursor) + field.size;
      cursor = _weft_import_peek (import, size);
      if (!_weft_wire_next (&cursor, &field))
        {
          _weft_import_fail (import, WEFT_ERROR_TRUNCATED, _ ("the profile is cut at byte %lu"),
                             offset);
          return;
        }
      if (field.number < WEFT_PPROF_N_FIELDS && !(has_known_type (&field) && visit (self, &field)))
        _weft_import_fail (import, WEFT_ERROR_CORRUPT, _ ("the profile is damaged at byte %lu"),
                           offset);
      _weft_import_skip (import, size);
    }
}

static gboolean
collect (Pprof *self, const WeftWireField *field)
{
  WeftCursor list = field->bytes;

  self->numbers[field->number] = field->value;
  while (field->number == WEFT_PPROF_COMMENT && self->n_comments < MAX_COMMENTS &&
         _weft_cursor_left (&list) > 0)
    self->comments[self->n_comments++] = _weft_wire_varint (&list);
  if (field->number == WEFT_PPROF_PERIOD_TYPE)
    return _weft_wire_read_numbers (field->bytes, self->period_type, TYPE_SIZE);
  if (field->number != WEFT_PPROF_SAMPLE_TYPE)
    return _weft_pprof_tables_add (self->tables, field);
  if (self->n_columns < MAX_COLUMNS)
    return _weft_wire_read_numbers (field->bytes, self->columns[self->n_columns++].type, TYPE_SIZE);
  _weft_import_fail (self->import, WEFT_ERROR_LIMIT,
                     _ ("its types of sample are past the limit of %u"), MAX_COLUMNS);
  return TRUE;
}

static const char *
get_string (Pprof *self, guint64 index)
{
  return _weft_pprof_tables_get_string (self->tables, index);
}

static char *
dup_name (const char *text)
{
  return g_utf8_make_valid (text, (gssize) strnlen (text, MAX_NAME));
}

static void
declare_event (Pprof *self, Column *column, guint id)
{
  static const char *const times[] = { "nanoseconds", "microseconds", "milliseconds", "seconds",
                                       NULL };
  g_autofree char *name = dup_name (get_string (self, column->type[TYPE_NAME]));
  const char *unit = get_string (self, column->type[TYPE_UNIT]);
  gboolean is_time = g_strv_contains (times, unit);

  column->event = id;
  column->scale = 1;
  for (guint i = 0; is_time && !g_str_equal (unit, times[i]); i++)
    column->scale *= 1000;
  _weft_import_add_event (self->import, id, name, is_time ? "nanoseconds" : unit);
}

/* pprof shows the last column unless the file names another. That one becomes the first event. */
static void
declare_events (Pprof *self)
{
  const char *default_name = get_string (self, self->numbers[WEFT_PPROF_DEFAULT_TYPE]);
  guint first = self->n_columns - 1;

  if (self->n_columns == 2 &&
      g_str_equal (get_string (self, self->columns[0].type[TYPE_NAME]), "samples"))
    self->count_column = 0;
  for (guint i = 0; i < self->n_columns; i++)
    if (i != self->count_column &&
        g_str_equal (get_string (self, self->columns[i].type[TYPE_NAME]), default_name))
      first = i;
  declare_event (self, &self->columns[first], self->n_events++);
  for (guint i = 0; i < self->n_columns; i++)
    if (i != first && i != self->count_column)
      declare_event (self, &self->columns[i], self->n_events++);
}

static void
send_comment (Pprof *self, const char *prefix, WeftMetadata key)
{
  for (guint i = 0; i < self->n_comments; i++)
    if (g_str_has_prefix (get_string (self, self->comments[i]), prefix))
      {
        g_autofree char *text =
            g_utf8_make_valid (get_string (self, self->comments[i]) + strlen (prefix), -1);

        WEFT_IMPORT_SEND (self->import, set_metadata, key, text);
      }
}

/* These are the labels that Weft writes. */
static gboolean
read_label (Pprof *self, WeftCursor message, Labels *labels)
{
  guint64 label[LABEL_SIZE];
  gboolean is_sound = _weft_wire_read_numbers (message, label, LABEL_SIZE);
  const char *key = get_string (self, label[LABEL_KEY]);

  if (g_str_equal (key, "process"))
    labels->process_name = label[LABEL_TEXT];
  else if (g_str_equal (key, "thread"))
    labels->thread_name = label[LABEL_TEXT];
  else if (g_str_equal (key, "pid"))
    labels->pid = MIN (label[LABEL_NUMBER], G_MAXINT);
  else if (g_str_equal (key, "tid"))
    labels->tid = MIN (label[LABEL_NUMBER], G_MAXINT);
  else if (g_str_equal (key, "samples"))
    labels->count = label[LABEL_NUMBER];
  return is_sound;
}

static char *
dup_process_name (Pprof *self, const Labels *labels)
{
  const char *program = _weft_pprof_tables_get_program (self->tables);
  const char *slash = strrchr (program, '/');

  return dup_name (labels->process_name != 0 ? get_string (self, labels->process_name)
                   : slash != NULL           ? slash + 1
                                             : program);
}

static guint
find_track (Pprof *self, const Labels *labels)
{
  const guint key[] = { labels->process_name, labels->pid, labels->thread_name, labels->tid };
  guint track = _weft_stack_table_intern (&self->tracks, key, 4);
  g_autofree char *name = NULL;
  g_autofree char *thread_name = NULL;
  guint process;

  if (track < self->n_tracks)
    return track;
  name = dup_process_name (self, labels);
  thread_name = dup_name (labels->thread_name != 0 ? get_string (self, labels->thread_name)
                          : *name != '\0'          ? name
                                                   : "Samples");
  process = _weft_stack_table_intern (&self->processes, key, 2);
  if (process == self->n_processes)
    WEFT_IMPORT_SEND (self->import, add_process, self->n_processes++,
                      labels->pid > 0 ? (int) labels->pid : -1, name);
  WEFT_IMPORT_SEND (self->import, add_track, self->n_tracks++, process,
                    labels->tid > 0 ? WEFT_TRACK_KIND_THREAD : WEFT_TRACK_KIND_PROCESS,
                    labels->tid > 0 ? (int) labels->tid : -1, thread_name);
  return track;
}

/* A heap profile has pairs of columns, objects and their bytes, both scaled up from samples that
 * were taken once in a period of bytes. An object that is larger than that is sampled only once. */
static gboolean
is_heap_pair (Pprof *self, guint first)
{
  return first + 1 < self->n_columns && self->numbers[WEFT_PPROF_PERIOD] > 0 &&
         g_str_equal (get_string (self, self->period_type[TYPE_UNIT]), "bytes") &&
         g_str_equal (get_string (self, self->columns[first].type[TYPE_UNIT]), "count") &&
         g_str_equal (get_string (self, self->columns[first + 1].type[TYPE_UNIT]), "bytes");
}

/* How many samples went into a value. Where nothing tells, each entry counts as one. */
static guint64
count_samples (Pprof *self, const guint64 *values, guint column, const Labels *labels)
{
  guint64 period = self->numbers[WEFT_PPROF_PERIOD];
  const guint64 *type = self->columns[column].type;
  guint pair = column - column % 2;

  if (self->count_column != NO_COLUMN)
    return values[self->count_column];
  if (labels->count > 0)
    return labels->count;
  if (is_heap_pair (self, pair))
    return MIN (values[pair], values[pair + 1] / period);
  if (period > 0 && type[TYPE_UNIT] == self->period_type[TYPE_UNIT])
    return values[column] / period;
  return g_str_equal (get_string (self, type[TYPE_UNIT]), "count") ? values[column] : 1;
}

static void
send_values (Pprof *self, const guint64 *values, const Labels *labels)
{
  guint track = find_track (self, labels);
  guint stack = _weft_import_add_stack (self->import, self->frames);

  for (guint i = 0; i < self->n_columns; i++)
    if (values[i] > G_MAXINT64)
      _weft_import_fail (self->import, WEFT_ERROR_UNSUPPORTED,
                         _ ("it has negative values, as the difference of two profiles does; give "
                            "those two to weft diff"));
    else if (values[i] > 0 && i != self->count_column &&
             (self->columns[i].event != 0) == self->has_sent_default)
      WEFT_IMPORT_SEND (self->import, add_samples, track, 0, -1, self->columns[i].event, stack,
                        MIN (count_samples (self, values, i, labels), G_MAXUINT),
                        values[i] * self->columns[i].scale);
}

static gboolean
add_sample (Pprof *self, const WeftWireField *sample)
{
  WeftCursor message = sample->bytes;
  WeftWireField field;
  guint64 values[MAX_COLUMNS];
  guint n_values = 0;
  Labels labels = { 0 };
  gboolean is_sound = TRUE;

  if (sample->number != WEFT_PPROF_SAMPLE)
    return TRUE;
  g_array_set_size (self->frames, 0);
  while (is_sound && _weft_wire_next (&message, &field))
    {
      while (field.number == SAMPLE_LOCATION && _weft_cursor_left (&field.bytes) > 0 &&
             self->frames->len <= WEFT_IMPORT_MAX_DEPTH)
        is_sound &= _weft_pprof_tables_push_frames (self->tables, _weft_wire_varint (&field.bytes),
                                                    self->frames);
      while (field.number == SAMPLE_VALUE && _weft_cursor_left (&field.bytes) > 0 &&
             n_values < MAX_COLUMNS)
        values[n_values++] = _weft_wire_varint (&field.bytes);
      if (field.number == SAMPLE_LABEL)
        is_sound = read_label (self, field.bytes, &labels);
      is_sound &= !field.bytes.overrun;
    }
  if (!is_sound || message.overrun || n_values != self->n_columns)
    return FALSE;
  send_values (self, values, &labels);
  return TRUE;
}

void
_weft_import_pprof (WeftImport *import)
{
  g_autoptr (WeftPprofTables) tables = _weft_pprof_tables_new (import);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint));
  Pprof self = { .import = import, .tables = tables, .count_column = NO_COLUMN, .frames = frames };

  _weft_import_refuse_time_filter (import);
  _weft_import_begin_pass (import, 0, 3);
  read_fields (&self, collect);
  if (self.n_columns == 0 ||
      !_weft_pprof_tables_has_string (tables, self.columns[0].type[TYPE_NAME]))
    {
      _weft_import_fail (import, WEFT_ERROR_INVALID_HEADER,
                         _ ("the pprof profile is cut or damaged before its names"));
      return;
    }

  _weft_stack_table_init (&self.processes);
  _weft_stack_table_init (&self.tracks);
  declare_events (&self);
  send_comment (&self, "command: ", WEFT_METADATA_COMMAND);
  send_comment (&self, "host: ", WEFT_METADATA_HOST);
  _weft_import_begin_pass (import, 1, 3);
  read_fields (&self, add_sample);
  self.has_sent_default = TRUE;
  if (self.n_events > 1)
    {
      _weft_import_begin_pass (import, 2, 3);
      read_fields (&self, add_sample);
    }
  WEFT_IMPORT_SEND (
      import, set_time_range, 0, 0,
      self.numbers[WEFT_PPROF_DURATION] <= G_MAXINT64 ? self.numbers[WEFT_PPROF_DURATION] : 0);
  _weft_stack_table_clear (&self.processes);
  _weft_stack_table_clear (&self.tracks);
}

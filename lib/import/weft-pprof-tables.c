/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-pprof-tables-private.h"

#define MAX_ENTRIES (1 << 23)
#define MAX_INLINED 256

/* The messages are kept as rows of their numbers, indexed by field. Each has its id first. */
enum
{
  ID = 1,

  MAPPING_START = 2,
  MAPPING_OFFSET = 4,
  MAPPING_FILE = 5,
  MAPPING_BUILD_ID = 6,
  MAPPING_SIZE,

  FUNCTION_NAME = 2,
  FUNCTION_SYSTEM_NAME = 3,
  FUNCTION_FILE = 4,
  FUNCTION_SIZE,

  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4,

  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  LINE_SIZE,
};

typedef struct
{
  guint64 numbers[LINE_SIZE];
  guint frame;
} Line;

typedef struct
{
  guint64 numbers[LOCATION_LINE];
  gboolean has_frames;
  guint n_lines;
  Line lines[]; /* innermost first; one with no function if the file has none */
} Location;

struct _WeftPprofTables
{
  WeftImport *import;
  GPtrArray *strings;
  GHashTable *mappings;
  GHashTable *functions;
  GHashTable *locations;
  guint64 program; /* the first mapping's file */
  guint n_entries;
};

static GHashTable *
new_table (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
}

WeftPprofTables *
_weft_pprof_tables_new (WeftImport *import)
{
  WeftPprofTables *self = g_new0 (WeftPprofTables, 1);

  self->import = import;
  self->strings = g_ptr_array_new_with_free_func (g_free);
  self->mappings = new_table ();
  self->functions = new_table ();
  self->locations = new_table ();
  return self;
}

void
_weft_pprof_tables_free (WeftPprofTables *self)
{
  g_ptr_array_unref (self->strings);
  g_hash_table_unref (self->mappings);
  g_hash_table_unref (self->functions);
  g_hash_table_unref (self->locations);
  g_free (self);
}

static const guint64 *
add_row (GHashTable *table, WeftCursor message, guint size)
{
  g_autofree guint64 *row = g_new (guint64, size);

  if (!_weft_wire_read_numbers (message, row, size))
    return NULL;
  g_hash_table_replace (table, &row[ID], row);
  return g_steal_pointer (&row);
}

static gboolean
add_location (WeftPprofTables *self, WeftCursor message)
{
  WeftCursor rest = message;
  WeftWireField field;
  Location *location;
  guint n_lines = 0;
  guint n_left_out;
  gboolean is_sound;

  while (_weft_wire_next (&rest, &field))
    n_lines += field.number == LOCATION_LINE;
  n_left_out = n_lines - MIN (n_lines, MAX_INLINED);
  n_lines = CLAMP (n_lines, 1, MAX_INLINED);
  self->n_entries += n_lines - 1;
  location = g_malloc0 (sizeof *location + n_lines * sizeof (Line));
  location->n_lines = n_lines;
  is_sound = _weft_wire_read_numbers (message, location->numbers, LOCATION_LINE);
  for (guint i = 0; _weft_wire_next (&message, &field);)
    if (field.number == LOCATION_LINE && i++ >= n_left_out)
      is_sound &= _weft_wire_read_numbers (field.bytes, location->lines[i - 1 - n_left_out].numbers,
                                           LINE_SIZE);
  g_hash_table_replace (self->locations, &location->numbers[ID], location);
  return is_sound;
}

/* Keeps a field of the profile if it belongs to a table. Returns whether it is sound. */
gboolean
_weft_pprof_tables_add (WeftPprofTables *self, const WeftWireField *field)
{
  const guint64 *mapping;

  if (field->number < WEFT_PPROF_MAPPING || field->number > WEFT_PPROF_STRING)
    return TRUE;
  if (++self->n_entries > MAX_ENTRIES)
    _weft_import_fail (self->import, WEFT_ERROR_LIMIT,
                       _ ("its strings, functions and locations are past the limit of %u"),
                       MAX_ENTRIES);
  switch (field->number)
    {
    case WEFT_PPROF_MAPPING:
      mapping = add_row (self->mappings, field->bytes, MAPPING_SIZE);
      if (mapping != NULL && g_hash_table_size (self->mappings) == 1)
        self->program = mapping[MAPPING_FILE];
      return mapping != NULL;
    case WEFT_PPROF_LOCATION:
      return add_location (self, field->bytes);
    case WEFT_PPROF_FUNCTION:
      return add_row (self->functions, field->bytes, FUNCTION_SIZE) != NULL;
    default:
      g_ptr_array_add (self->strings,
                       g_utf8_make_valid ((const char *) field->bytes.at, (gssize) field->size));
      return TRUE;
    }
}

gboolean
_weft_pprof_tables_has_string (WeftPprofTables *self, guint64 index)
{
  return index < self->strings->len;
}

/* Empty if there is no such string. */
const char *
_weft_pprof_tables_get_string (WeftPprofTables *self, guint64 index)
{
  return index < self->strings->len ? self->strings->pdata[index] : "";
}

/* The path of the profiled program, or an empty string. */
const char *
_weft_pprof_tables_get_program (WeftPprofTables *self)
{
  return _weft_pprof_tables_get_string (self, self->program);
}

/* The string in a field of @row, or NULL if either is missing. */
static const char *
get_text (WeftPprofTables *self, const guint64 *row, guint field)
{
  const char *text = row != NULL ? _weft_pprof_tables_get_string (self, row[field]) : "";

  return *text != '\0' ? text : NULL;
}

static WeftFrame *
new_frame (WeftPprofTables *self, const Location *location, const Line *line)
{
  const guint64 *mapping =
      g_hash_table_lookup (self->mappings, &location->numbers[LOCATION_MAPPING]);
  const guint64 *function = g_hash_table_lookup (self->functions, &line->numbers[LINE_FUNCTION]);
  const char *library = get_text (self, mapping, MAPPING_FILE);
  const char *build_id = get_text (self, mapping, MAPPING_BUILD_ID);
  const char *name = get_text (self, function, FUNCTION_NAME);
  const char *file = get_text (self, function, FUNCTION_FILE);
  gboolean is_kernel = library != NULL &&
                       (g_str_has_prefix (library, "[kernel") || g_str_has_suffix (library, ".ko"));
  WeftFrameKind kind = is_kernel ? WEFT_FRAME_KIND_KERNEL : WEFT_FRAME_KIND_USER;

  if (name == NULL)
    name = get_text (self, function, FUNCTION_SYSTEM_NAME);
  if (name == NULL)
    return _weft_import_new_unnamed_frame (
        kind, library, build_id,
        mapping != NULL
            ? location->numbers[LOCATION_ADDRESS] - mapping[MAPPING_START] + mapping[MAPPING_OFFSET]
            : 0);
  if (line + 1 < location->lines + location->n_lines)
    kind = WEFT_FRAME_KIND_INLINED;
  else if (_weft_import_is_label (name))
    kind = WEFT_FRAME_KIND_LABEL;
  return weft_frame_new (kind, name, library, build_id, file,
                         line->numbers[LINE_NUMBER] <= G_MAXINT ? line->numbers[LINE_NUMBER] : 0);
}

/* Appends the frames of a location, innermost first. Returns FALSE if there is no such location. */
gboolean
_weft_pprof_tables_push_frames (WeftPprofTables *self, guint64 id, GArray *frames)
{
  Location *location = g_hash_table_lookup (self->locations, &id);

  if (location == NULL)
    return FALSE;
  for (guint i = 0; i < location->n_lines && self->import->error == NULL; i++)
    {
      Line *line = &location->lines[i];

      if (!location->has_frames)
        line->frame = _weft_import_take_frame (self->import, new_frame (self, location, line));
      g_array_append_val (frames, line->frame);
    }
  location->has_frames = TRUE;
  return TRUE;
}

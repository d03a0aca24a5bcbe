/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <stdio.h>

#include "weft-arrays-private.h"
#include "weft-jit-private.h"
#include "weft-symtab-private.h"

#define JITDUMP_MAGIC 0x4a695444
#define JITDUMP_HEADER_SIZE 40
#define JITDUMP_USES_CYCLES 1
#define JITDUMP_LOAD 0
#define JITDUMP_MOVE 1
#define MAX_LINE 4096
#define MAX_ENTRIES (1 << 22)

typedef struct
{
  guint64 start;
  guint64 size;
  guint64 time;
  guint64 reach; /* the furthest end among this entry and those before it */
  guint order;
  const char *name;
} Code;

struct _WeftJit
{
  const char *path;
  gboolean is_dump;
  GArray *codes;
  GStringChunk *names;
  gboolean reuses_addresses;
};

static WeftJit *
jit_new (const char *path, gboolean is_dump)
{
  WeftJit *self = g_new0 (WeftJit, 1);

  self->codes = g_array_new (FALSE, FALSE, sizeof (Code));
  self->names = g_string_chunk_new (1 << 14);
  self->path = g_string_chunk_insert (self->names, path);
  self->is_dump = is_dump;
  return self;
}

const char *
_weft_jit_get_path (const WeftJit *self)
{
  return self->path;
}

gboolean
_weft_jit_is_dump (const WeftJit *self)
{
  return self->is_dump;
}

void
_weft_jit_free (WeftJit *self)
{
  g_array_unref (self->codes);
  g_string_chunk_free (self->names);
  g_free (self);
}

static void
add (WeftJit *self, guint64 start, guint64 size, guint64 time, const char *name)
{
  if (size > 0 && start + size > start)
    g_array_append_vals (self->codes, &(Code){ start, size, time, 0, self->codes->len, name }, 1);
}

static WeftJit *
finish (WeftJit *self, FILE *file)
{
  guint64 reach = 0;

  (void) fclose (file);
  g_array_sort (self->codes, _weft_compare_u64);
  for (guint i = 0; i < self->codes->len; i++)
    {
      Code *code = &g_array_index (self->codes, Code, i);

      self->reuses_addresses |= code->start < reach && code->time != 0;
      code->reach = reach = MAX (reach, code->start + code->size);
    }
  return self;
}

/* Each line is "START SIZE NAME". Returns NULL if there is no such file. */
WeftJit *
_weft_jit_read_map (const char *path)
{
  FILE *file = _weft_fopen_regular (path);
  WeftJit *self = file != NULL ? jit_new (path, FALSE) : NULL;
  gboolean is_line_start = TRUE;
  char line[MAX_LINE];

  if (self == NULL)
    return NULL;
  while (self->codes->len < MAX_ENTRIES && fgets (line, sizeof line, file) != NULL)
    {
      char *rest = line;
      gboolean is_entry = is_line_start;
      guint64 start = g_ascii_strtoull (rest, &rest, 16);
      guint64 size = g_ascii_strtoull (rest, &rest, 16);

      is_line_start = strchr (line, '\n') != NULL;
      if (is_entry && g_ascii_isspace (*rest) && *g_strstrip (rest) != '\0')
        add (self, start, size, 0, g_string_chunk_insert (self->names, rest));
    }
  return finish (self, file);
}

static void
read_jitdump_record (WeftJit *self, GHashTable *by_index, guint32 type, guint64 time,
                     WeftCursor *cursor)
{
  const char *name;
  guint64 start;
  guint64 size;
  guint index;

  /* After the pid, the tid and the address that the process saw, a move has the old place. */
  _weft_cursor_take (cursor, type == JITDUMP_MOVE ? 24 : 16, 1);
  start = _weft_cursor_u64 (cursor);
  size = _weft_cursor_u64 (cursor);
  index = _weft_cursor_u64 (cursor);
  if (cursor->overrun)
    return;
  if (type == JITDUMP_LOAD)
    {
      WeftSlice stored = _weft_cursor_padded_text (cursor, _weft_cursor_left (cursor));

      g_hash_table_insert (
          by_index, GUINT_TO_POINTER (index),
          g_string_chunk_insert_len (self->names, (const char *) stored.data, stored.length));
    }
  name = g_hash_table_lookup (by_index, GUINT_TO_POINTER (index));
  if (name != NULL)
    add (self, start, size, time, name);
}

/* Returns NULL if there is no such file. */
WeftJit *
_weft_jit_read_dump (const char *path)
{
  g_autoptr (GHashTable) by_index = g_hash_table_new (NULL, NULL);
  FILE *file = _weft_fopen_regular (path);
  WeftJit *self = file != NULL ? jit_new (path, TRUE) : NULL;
  guint8 buffer[MAX_LINE];
  WeftCursor cursor;
  gboolean has_times;
  gboolean swap;
  off_t offset;

  if (self == NULL)
    return NULL;
  if (fread (buffer, JITDUMP_HEADER_SIZE, 1, file) != 1)
    return finish (self, file);
  swap = _weft_load (buffer, 4, FALSE) != JITDUMP_MAGIC;
  if (_weft_load (buffer, 4, swap) != JITDUMP_MAGIC)
    return finish (self, file);
  has_times = (_weft_load (buffer + 32, 8, swap) & JITDUMP_USES_CYCLES) == 0;

  for (offset = (off_t) _weft_load (buffer + 8, 4, swap);
       self->codes->len < MAX_ENTRIES && fseeko (file, offset, SEEK_SET) == 0;)
    {
      guint32 type;
      guint32 size;
      guint64 time;

      cursor = _weft_cursor (buffer, fread (buffer, 1, sizeof buffer, file), swap);
      type = _weft_cursor_u32 (&cursor);
      size = _weft_cursor_u32 (&cursor);
      time = _weft_cursor_u64 (&cursor);
      if (cursor.overrun || size < 16)
        break;
      cursor.end = MIN (cursor.end, buffer + MIN (size, sizeof buffer));
      if (type == JITDUMP_LOAD || type == JITDUMP_MOVE)
        read_jitdump_record (self, by_index, type, has_times ? time : 0, &cursor);
      offset += size;
    }
  return finish (self, file);
}

/* Whether a name depends on the time as well as on the address. */
gboolean
_weft_jit_reuses_addresses (const WeftJit *self)
{
  return self->reuses_addresses;
}

gboolean
_weft_jit_has_code_in (const WeftJit *self, guint64 start, guint64 end)
{
  guint count = _weft_count_up_to (self->codes, end - 1);

  return count > 0 && g_array_index (self->codes, Code, count - 1).start >= start;
}

/* The code that was put at @address last before @time, or else first after it; or NULL. */
const char *
_weft_jit_lookup (const WeftJit *self, guint64 address, guint64 time)
{
  const Code *best = NULL;

  for (guint i = _weft_count_up_to (self->codes, address);
       i > 0 && g_array_index (self->codes, Code, i - 1).reach > address; i--)
    {
      const Code *code = &g_array_index (self->codes, Code, i - 1);

      if (address - code->start >= code->size)
        continue;
      if (best == NULL || (code->time <= time ? best->time > time || code->order > best->order
                                              : best->time > time && code->order < best->order))
        best = code;
    }
  return best != NULL ? best->name : NULL;
}

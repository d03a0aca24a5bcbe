/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <event-parse.h>

#include "weft-perf-tracepoints-private.h"

/* libtraceevent crashes and leaks on malformed text, so it is given only what a kernel writes. */
#define MAX_FORMAT_LENGTH 32768
#define WORD "[A-Za-z_][A-Za-z0-9_]*+"
#define TYPE WORD "(?:[ *]++" WORD "| __attribute__\\(\\(" WORD "\\)\\))*"
#define BOUND "\\[[-+*/<>|&?:(), A-Za-z0-9_]*+\\]"
#define DECLARATION TYPE "(?:[ *]++" WORD "(?:" BOUND ")*+|" BOUND " " WORD ")"
#define FIELD                                                                                      \
  "\tfield(?: special)?: ?" DECLARATION ";\toffset:\\d++;\tsize:\\d++;(?:\tsigned:\\d;)?\n"
#define FORMAT                                                                                     \
  "\\Aname: [A-Za-z0-9_]++\nID: \\d++\nformat:\n(?>" FIELD ")++(?:\n(?>" FIELD ")*+)?\\z"

typedef struct
{
  char *name;
  guint offset;
  guint size;
  guint element;
  gulong flags;
} Field;

/* libtraceevent's parser keeps its place in global variables. */
G_LOCK_DEFINE_STATIC (traceevent);

static void
field_clear (gpointer data)
{
  g_free (((Field *) data)->name);
}

static void
tracepoint_free (gpointer data)
{
  WeftTracepoint *self = data;

  g_free (self->name);
  g_array_unref (self->fields);
  g_free (self);
}

static void
copy_fields (GArray *fields, const struct tep_format_field *from)
{
  for (; from != NULL; from = from->next)
    {
      Field field = { g_utf8_make_valid (from->name, -1), from->offset, from->size,
                      from->elementsize, from->flags };

      g_array_append_val (fields, field);
    }
}

typedef struct
{
  GHashTable *formats;
  GRegex *grammar;
  int long_size;
} Parser;

static void
add_event (Parser *self, const char *system, const struct tep_event *event)
{
  g_autofree char *name = g_strdup_printf ("%.256s:%s", system, event->name);
  WeftTracepoint *tracepoint = g_new (WeftTracepoint, 1);

  *tracepoint =
      (WeftTracepoint){ g_utf8_make_valid (name, -1), g_array_new (FALSE, FALSE, sizeof (Field)) };
  g_array_set_clear_func (tracepoint->fields, field_clear);
  copy_fields (tracepoint->fields, event->format.common_fields);
  copy_fields (tracepoint->fields, event->format.fields);
  g_hash_table_insert (self->formats, GINT_TO_POINTER (event->id), tracepoint);
}

static void
add_format (Parser *self, const char *system, WeftCursor *cursor)
{
  WeftSlice stored = _weft_cursor_slice (cursor, _weft_cursor_u64 (cursor), 1);
  g_autofree char *whole = _weft_slice_dup_string (&stored);
  g_autofree char *text = NULL;
  const char *print_format = strstr (whole, "\nprint fmt:");
  struct tep_event *event = NULL;
  struct tep_handle *tep;

  /* The print format is C of any complexity, and only the fields are wanted. */
  if (print_format == NULL || print_format - whole > MAX_FORMAT_LENGTH ||
      !g_regex_match_full (self->grammar, whole, print_format - whole, 0, 0, NULL, NULL))
    return;
  text = g_strdup_printf ("%.*s\nprint fmt: \"\"\n", (int) (print_format - whole), whole);

  /* A handle takes longer for each event that it has already. */
  G_LOCK (traceevent);
  tep = tep_alloc ();
  tep_set_long_size (tep, self->long_size);
  if (tep_parse_format (tep, &event, text, strlen (text), "weft") == 0)
    add_event (self, system, event);
  tep_free (tep);
  G_UNLOCK (traceevent);
}

static void
add_system (Parser *self, const char *system, WeftCursor *cursor)
{
  for (guint32 left = _weft_cursor_u32 (cursor); left > 0 && !cursor->overrun; left--)
    add_format (self, system, cursor);
}

/* Maps the id of each tracepoint in the tracing data to a WeftTracepoint. */
GHashTable *
_weft_tracepoints_parse (GBytes *data)
{
  GHashTable *formats = g_hash_table_new_full (NULL, NULL, NULL, tracepoint_free);
  WeftCursor cursor = _weft_cursor_for_bytes (data, FALSE);
  const guint8 *magic = _weft_cursor_take (&cursor, strlen (WEFT_TRACING_DATA_MAGIC), 1);
  g_autoptr (GRegex) grammar = g_regex_new (FORMAT, G_REGEX_RAW, 0, NULL);
  Parser parser = { formats, grammar };

  if (magic == NULL ||
      memcmp (magic, WEFT_TRACING_DATA_MAGIC, strlen (WEFT_TRACING_DATA_MAGIC)) != 0)
    return formats;
  _weft_cursor_string (&cursor); /* the version */
  cursor.swap = (_weft_cursor_u8 (&cursor) != 0) != (G_BYTE_ORDER == G_BIG_ENDIAN);

  parser.long_size = _weft_cursor_u8 (&cursor);
  _weft_cursor_u32 (&cursor); /* the page size */
  for (guint i = 0; i < 2; i++)
    {
      _weft_cursor_string (&cursor); /* header_page, then header_event */
      _weft_cursor_take (&cursor, _weft_cursor_u64 (&cursor), 1);
    }
  add_system (&parser, "ftrace", &cursor);
  for (guint32 left = _weft_cursor_u32 (&cursor); left > 0 && !cursor.overrun; left--)
    {
      const char *system = _weft_cursor_string (&cursor);

      add_system (&parser, system, &cursor);
    }
  return formats;
}

static gboolean
is_number_width (guint width)
{
  return width == 1 || width == 2 || width == 4 || width == 8;
}

static GVariant *
read_number (const Field *field, WeftCursor *cursor, guint width)
{
  guint64 number = _weft_cursor_number (cursor, width);
  guint unused_bits = 64 - 8 * width;

  if (field->flags & TEP_FIELD_IS_POINTER)
    return g_variant_new_take_string (_weft_dup_hex (number));
  if (field->flags & TEP_FIELD_IS_SIGNED)
    return g_variant_new_int64 ((gint64) (number << unused_bits) >> unused_bits);
  return g_variant_new_uint64 (number);
}

/* The field's bytes. A dynamic field holds their length and their place instead. */
static WeftCursor
locate (const Field *field, const WeftSlice *raw)
{
  WeftCursor cursor = _weft_cursor (raw->data, raw->length, raw->swap);
  guint64 offset = field->offset;
  guint64 size = field->size;

  if (field->flags & TEP_FIELD_IS_DYNAMIC)
    {
      WeftCursor locator = cursor;
      guint32 word;

      _weft_cursor_take (&locator, offset, 1);
      word = _weft_cursor_u32 (&locator);
      cursor.overrun = locator.overrun;
      offset = (word & 0xffff) + (field->flags & TEP_FIELD_IS_RELATIVE ? offset + size : 0);
      size = word >> 16;
    }
  _weft_cursor_take (&cursor, offset, 1);
  if (size > _weft_cursor_left (&cursor))
    cursor.overrun = TRUE;
  else if (field->size > 0)
    cursor.end = cursor.at + size;
  return cursor;
}

static GVariant *
read_field (const Field *field, WeftCursor *cursor)
{
  gsize size = _weft_cursor_left (cursor);
  guint width = is_number_width (field->element) ? field->element : 1;
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("av"));

  if (field->flags & TEP_FIELD_IS_STRING)
    {
      WeftSlice text = _weft_cursor_padded_text (cursor, size);

      return g_variant_new_take_string (_weft_slice_dup_text (&text));
    }
  if ((field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) == 0 && is_number_width (size))
    return read_number (field, cursor, size);
  for (gsize i = 0; i < size / width; i++)
    g_variant_builder_add (&list, "v", read_number (field, cursor, width));
  return g_variant_builder_end (&list);
}

/* The fields of a sample's @raw data, without any that lie outside it. */
GVariant *
_weft_tracepoint_read (const WeftTracepoint *self, const WeftSlice *raw)
{
  GVariantBuilder dict = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  for (guint i = 0; i < self->fields->len; i++)
    {
      const Field *field = &g_array_index (self->fields, Field, i);
      WeftCursor cursor = locate (field, raw);

      if (!cursor.overrun)
        g_variant_builder_add (&dict, "{sv}", field->name, read_field (field, &cursor));
    }
  return g_variant_ref_sink (g_variant_builder_end (&dict));
}

/* Where the field @name is, if it is a number. Its size is 0 otherwise. */
WeftTracepointNumber
_weft_tracepoint_find_number (const WeftTracepoint *self, const char *name)
{
  for (guint i = 0; self != NULL && i < self->fields->len; i++)
    {
      const Field *field = &g_array_index (self->fields, Field, i);

      if (g_str_equal (field->name, name) && is_number_width (field->size))
        return (WeftTracepointNumber){ field->offset, field->size };
    }
  return (WeftTracepointNumber){ 0 };
}

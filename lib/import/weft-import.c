/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-import-private.h"
#include "weft-packing-private.h"

#define READ_SIZE (1 << 16)
#define MAX_LINE_MIB 16
/* A few bytes of a file can use a long name once more. */
#define MAX_FRAME_MIB 512

/* Damage lets the import go on, and only the first is told. Any other error ends it. */
void
_weft_import_fail (WeftImport *self, WeftError code, const char *format, ...)
{
  g_autoptr (GError) error = NULL;
  va_list arguments;

  va_start (arguments, format);
  error = g_error_new_valist (WEFT_ERROR, (int) code, format, arguments);
  va_end (arguments);
  g_prefix_error (&error, "%s: ", weft_input_get_name (self->input));
  if (self->damage == NULL && weft_error_is_damage (error))
    self->damage = g_steal_pointer (&error);
  else if (self->error == NULL && !weft_error_is_damage (error))
    self->error = g_steal_pointer (&error);
}

/* For a format that must be read more than once. Passes count from 0. */
void
_weft_import_begin_pass (WeftImport *self, guint pass, guint n_passes)
{
  self->pass = pass;
  self->n_passes = n_passes;
  self->offset = self->n_used = 0;
  g_byte_array_set_size (self->buffer, 0);
  if (self->error == NULL &&
      weft_input_make_seekable (self->input, self->cancellable, &self->error))
    weft_input_seek (self->input, 0, self->cancellable, &self->error);
}

/* Returns whether there were more bytes. */
static gboolean
read_more (WeftImport *self)
{
  guint kept = self->buffer->len - self->n_used;
  gssize count;

  if (self->error != NULL)
    return FALSE;
  g_byte_array_remove_range (self->buffer, 0, self->n_used);
  self->n_used = 0;
  g_byte_array_set_size (self->buffer, kept + READ_SIZE);
  count = g_input_stream_read (G_INPUT_STREAM (self->input), self->buffer->data + kept, READ_SIZE,
                               self->cancellable, &self->error);
  g_byte_array_set_size (self->buffer, kept + MAX (count, 0));
  weft_job_report_progress (self->job,
                            (self->pass + weft_input_get_fraction (self->input)) / self->n_passes);
  return count > 0;
}

/* The next @size bytes, or fewer at the end, or none after a failure. They are lent until the next
 * peek. */
WeftCursor
_weft_import_peek (WeftImport *self, gsize size)
{
  while (self->buffer->len - self->n_used < size && read_more (self))
    continue;
  return _weft_cursor (self->buffer->data + self->n_used,
                       self->error == NULL ? MIN (size, self->buffer->len - self->n_used) : 0,
                       FALSE);
}

/* Steps over bytes that have been peeked at. */
void
_weft_import_skip (WeftImport *self, gsize size)
{
  self->n_used += size;
  self->offset += size;
}

/* The next line without its end, lent for the caller to cut up. NULL after the last. */
char *
_weft_import_read_line (WeftImport *self)
{
  for (gsize searched = 0; self->error == NULL;)
    {
      char *line = (char *) self->buffer->data + self->n_used;
      gsize left = self->buffer->len - self->n_used;

      while (searched < left && line[searched] != '\n' && line[searched] != '\r')
        searched++;
      /* A CR may have an LF after it. */
      if (searched < left && (line[searched] == '\n' || searched + 1 < left))
        {
          _weft_import_skip (self, searched + (strncmp (line + searched, "\r\n", 2) == 0 ? 2 : 1));
          line[searched] = '\0';
          return line;
        }
      if (left > MAX_LINE_MIB << 20)
        _weft_import_fail (self, WEFT_ERROR_LIMIT, _ ("a line is longer than the limit of %u MiB"),
                           MAX_LINE_MIB);
      else if (read_more (self))
        continue;
      if (left == 0)
        break;
      g_byte_array_append (self->buffer, (const guint8 *) "\n", 1);
    }
  return NULL;
}

/* No stored format has kinds of event. */
static WeftEventKind
get_event_kind (const char *name, gboolean is_time)
{
  if (g_str_has_prefix (name, "cycles"))
    return WEFT_EVENT_KIND_CYCLES;
  if (!is_time)
    return WEFT_EVENT_KIND_OTHER;
  if (g_str_equal (name, "cpu") || g_str_has_prefix (name, "cpu-clock") ||
      g_str_has_prefix (name, "task-clock"))
    return WEFT_EVENT_KIND_CPU_TIME;
  return g_str_equal (name, "off-cpu") ? WEFT_EVENT_KIND_OFF_CPU
         : g_str_equal (name, "wall")  ? WEFT_EVENT_KIND_WALL
                                       : WEFT_EVENT_KIND_OTHER;
}

/* Any @unit that a sink does not know is a count. */
void
_weft_import_add_event (WeftImport *self, guint id, const char *name, const char *unit)
{
  gboolean is_time = g_str_equal (unit, "nanoseconds");

  WEFT_IMPORT_SEND (self, add_event, id, name,
                    is_time || g_str_equal (unit, "bytes") ? unit : "count");
  WEFT_IMPORT_SEND (self, set_event_kind, id, get_event_kind (name, is_time));
}

static gsize
measure (const char *text)
{
  return text != NULL ? strlen (text) : 0;
}

/* Declares @frame if it is new, and returns its id. */
guint
_weft_import_take_frame (WeftImport *self, WeftFrame *frame)
{
  guint n_known = self->frames.frames->len;
  guint id;

  self->frame_bytes +=
      measure (weft_frame_get_name (frame)) + measure (weft_frame_get_library (frame)) +
      measure (weft_frame_get_build_id (frame)) + measure (weft_frame_get_source_file (frame));
  if (self->frame_bytes > MAX_FRAME_MIB << 20)
    _weft_import_fail (self, WEFT_ERROR_LIMIT,
                       _ ("the names of the frames are past the limit of %u MiB"), MAX_FRAME_MIB);
  id = _weft_frame_table_take (&self->frames, frame);
  if (id == n_known)
    WEFT_IMPORT_SEND (self, add_frame, id, self->frames.frames->pdata[id]);
  return id;
}

/* Declares a stack if it is new, and returns its id. @frames, leaf first, may be empty or too
 * deep, and is then mended. */
guint
_weft_import_add_stack (WeftImport *self, GArray *frames)
{
  const guint *ids;
  guint id;

  if (frames->len == 0 || frames->len > WEFT_IMPORT_MAX_DEPTH)
    {
      id = _weft_import_take_frame (self,
                                    weft_frame_new (WEFT_FRAME_KIND_LABEL,
                                                    frames->len == 0 ? "[unknown]" : "[truncated]",
                                                    NULL, NULL, NULL, 0));
      g_array_set_size (frames, MIN (frames->len, WEFT_IMPORT_MAX_DEPTH - 1));
      g_array_append_val (frames, id);
    }
  ids = &g_array_index (frames, guint, 0);
  id = _weft_stack_table_intern (&self->stacks, ids, frames->len);
  if (id == self->n_stacks)
    WEFT_IMPORT_SEND (self, add_stack, self->n_stacks++, ids, frames->len);
  return id;
}

/* Code that is known only by its @offset in @library, if that. */
WeftFrame *
_weft_import_new_unnamed_frame (WeftFrameKind kind, const char *library, const char *build_id,
                                guint64 offset)
{
  g_autofree char *base = library != NULL ? g_path_get_basename (library) : NULL;
  g_autofree char *name = base != NULL
                              ? g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", base, offset)
                              : g_strdup ("[unknown]");

  return weft_frame_new (kind, name, library, build_id, NULL, 0);
}

/* No stored format has kinds of frame. These are the headings that Weft's own exports hold. */
gboolean
_weft_import_is_label (const char *name)
{
  return g_str_equal (name, "[truncated]") || g_str_equal (name, "[hypervisor]") ||
         g_str_has_prefix (name, "[guest");
}

/* For formats that hold sums. */
void
_weft_import_refuse_time_filter (WeftImport *self)
{
  guint64 begin;
  guint64 end;

  if (weft_filter_get_time_range (weft_job_get_filter (self->job), &begin, &end))
    _weft_import_fail (self, WEFT_ERROR_UNSUPPORTED,
                       _ ("its samples have no times, so a time range cannot choose among them"));
}

/* Has @parse read the job's input, unpacked. */
gboolean
_weft_import_run (void (*parse) (WeftImport *self), WeftJob *job, WeftSink *sink,
                  GCancellable *cancellable, GError **error)
{
  WeftInput *input = weft_job_get_inputs (job)->pdata[0];
  g_autoptr (GBytes) head = _weft_input_peek_unpacked (input, 1, cancellable, error);
  WeftImport self = { .job = job, .sink = sink, .input = input, .cancellable = cancellable };
  const GError *damage;

  if (head == NULL)
    return FALSE;
  self.buffer = g_byte_array_sized_new (READ_SIZE);
  self.n_passes = 1;
  _weft_frame_table_init (&self.frames);
  _weft_stack_table_init (&self.stacks);
  parse (&self);
  _weft_stack_table_clear (&self.stacks);
  _weft_frame_table_clear (&self.frames);
  g_byte_array_unref (self.buffer);

  /* Damaged packing is the cause of whatever the parser has met. */
  damage = weft_input_get_damage (input);
  if (damage != NULL)
    {
      g_clear_error (&self.damage);
      _weft_import_fail (&self, damage->code, "%s", damage->message);
    }
  if (self.error == NULL)
    self.error = g_steal_pointer (&self.damage);
  g_clear_error (&self.damage);
  if (self.error == NULL)
    return TRUE;
  g_propagate_error (error, self.error);
  return FALSE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <glib/gstdio.h>

#include "support.h"

static void
pack_number (GByteArray *out, gboolean big_endian, guint width, guint64 number)
{
  for (guint i = 0; i < width; i++)
    g_byte_array_append (out, &(guint8){ number >> (8 * (big_endian ? width - 1 - i : i)) }, 1);
}

static void
pack_padded (GByteArray *out, const char *text, gsize size)
{
  for (gsize i = 0; i < size; i++)
    pack_number (out, FALSE, 1, i < strlen (text) ? (guchar) text[i] : 0);
}

/* Appends the values that @format lists, apart by spaces:
 *   1:N 2:N 4:N 8:N   a number of that many bytes
 *   t:TEXT  z:TEXT    text, bare or with a NUL
 *   s:TEXT            text with NULs up to a multiple of 8 bytes
 *   S:TEXT            the same behind its u32 length
 *   p:N               N zero bytes
 *   x:HEX             bytes */
void
pack (GByteArray *out, gboolean big_endian, const char *format, ...)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) words = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  words = g_strsplit (text, " ", -1);
  for (char **word = words; *word != NULL; word++)
    {
      const char *value = **word != '\0' ? *word + 2 : "";
      gsize padded = (strlen (value) + 8) / 8 * 8;

      if (**word == 'S')
        pack_number (out, big_endian, 4, padded);
      if (g_ascii_isdigit (**word))
        pack_number (out, big_endian, **word - '0', g_ascii_strtoull (value, NULL, 0));
      else if (**word == 't' || **word == 'z')
        pack_padded (out, value, strlen (value) + (**word == 'z'));
      else if (**word == 's' || **word == 'S')
        pack_padded (out, value, padded);
      else if (**word == 'p')
        pack_padded (out, "", g_ascii_strtoull (value, NULL, 0));
      for (; **word == 'x' && *value != '\0'; value += 2)
        pack_number (out, FALSE, 1,
                     g_ascii_xdigit_value (value[0]) * 16 + g_ascii_xdigit_value (value[1]));
    }
}

G_DECLARE_FINAL_TYPE (Trickle, trickle, TEST, TRICKLE, GInputStream)

struct _Trickle
{
  GInputStream parent_instance;
  GBytes *bytes;
  gsize step;
  gsize fail_at;
  gsize position;
};

G_DEFINE_FINAL_TYPE (Trickle, trickle, G_TYPE_INPUT_STREAM)

static gssize
trickle_read (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
              GError **error)
{
  Trickle *self = TEST_TRICKLE (stream);
  gsize count = MIN (MIN (size, self->step),
                     MIN (g_bytes_get_size (self->bytes), self->fail_at) - self->position);

  if (self->position == self->fail_at)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED, "the stream broke");
      return -1;
    }
  if (count > 0)
    memcpy (buffer, (const guint8 *) g_bytes_get_data (self->bytes, NULL) + self->position, count);
  g_atomic_pointer_add (&self->position, count);
  return (gssize) count;
}

static void
trickle_finalize (GObject *object)
{
  g_bytes_unref (TEST_TRICKLE (object)->bytes);
  G_OBJECT_CLASS (trickle_parent_class)->finalize (object);
}

static void
trickle_class_init (TrickleClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trickle_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = trickle_read;
}

static void
trickle_init (Trickle *self)
{
}

/* A stream that cannot seek, gives at most @step bytes at a time, and fails at byte @fail_at. */
GInputStream *
trickle_new (GBytes *bytes, gsize step, gsize fail_at)
{
  Trickle *self = g_object_new (trickle_get_type (), NULL);

  self->bytes = g_bytes_ref (bytes);
  self->step = step;
  self->fail_at = fail_at;
  return G_INPUT_STREAM (self);
}

gsize
trickle_get_position (GInputStream *stream)
{
  return g_atomic_pointer_get (&TEST_TRICKLE (stream)->position);
}

/* With a @step of 0 the stream can seek. */
GInputStream *
stream_for_bytes (GBytes *bytes, gsize step)
{
  return step > 0 ? trickle_new (bytes, step, G_MAXSIZE)
                  : g_memory_input_stream_new_from_bytes (bytes);
}

WeftReader *
open_bytes (GBytes *bytes, gsize step, WeftOrder order)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, step);
  g_autoptr (GError) error = NULL;
  WeftReader *reader = weft_reader_open_stream (stream, NULL, &error);

  g_assert_no_error (error);
  weft_reader_set_order (reader, order);
  return reader;
}

/* @path is relative to the tests' folder. */
GBytes *
load_fixture (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (g_test_get_filename (G_TEST_DIST, path, NULL));
  GBytes *bytes = g_file_load_bytes (file, NULL, NULL, NULL);

  g_assert_nonnull (bytes);
  return bytes;
}

/* Not G_TEST_OPTION_ISOLATE_DIRS, which leaks on purpose and so fails under LeakSanitizer. */
const char *
get_scratch_folder (void)
{
  return g_test_get_filename (G_TEST_BUILT, "scratch", g_test_get_path (), NULL);
}

/* Writes a file in the test's own folder, and returns its path. */
char *
write_file (const char *name, gconstpointer data, gsize size)
{
  char *path = g_build_filename (get_scratch_folder (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_unlink (path);
  g_assert_true (
      g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

/* The remaining records of one @kind, or of all. */
GPtrArray *
pull_records (WeftReader *reader, const char *kind, GError **error)
{
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_record_unref);
  g_autoptr (GError) failure = NULL;
  WeftRecord *record;

  while ((record = weft_reader_next_record (reader, NULL, error != NULL ? error : &failure)) !=
         NULL)
    {
      if (kind == NULL || g_str_equal (weft_record_get_kind (record), kind))
        g_ptr_array_add (records, record);
      else
        weft_record_unref (record);
    }
  g_assert_no_error (failure);
  return records;
}

/* JSON with ' for ", which is easier to read in C. */
void
append_json (GString *out, gpointer record)
{
  g_autofree char *json = weft_record_to_json (record);

  g_string_append_printf (out, "%s\n", g_strdelimit (json, "\"", '\''));
}

char *
pull_json (WeftReader *reader, const char *kind, GError **error)
{
  g_autoptr (GPtrArray) records = pull_records (reader, kind, error);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < records->len; i++)
    append_json (out, records->pdata[i]);
  return g_string_free (out, FALSE);
}

char *
bytes_to_json (GBytes *bytes, gsize step, WeftOrder order, const char *kind, GError **error)
{
  g_autoptr (WeftReader) reader = open_bytes (bytes, step, order);

  return pull_json (reader, kind, error);
}

/* The count in the notice with this @code, or -1 if there is none. */
gint64
find_notice (GPtrArray *notices, const char *code)
{
  for (guint i = 0; i < notices->len; i++)
    if (g_str_equal (weft_notice_get_code (notices->pdata[i]), code))
      return (gint64) weft_notice_get_count (notices->pdata[i]);
  return -1;
}

/* @options are names and values in turn. */
WeftJob *
job_for_bytes (GBytes *bytes, const char *const *options)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, 0);
  g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, "input");
  WeftJob *job = weft_job_new ();

  weft_job_add_input (job, input);
  for (; options != NULL && *options != NULL; options += 2)
    if (g_str_equal (options[0], "event"))
      weft_filter_add_name (weft_job_get_filter (job), WEFT_FILTER_KEY_EVENT, options[1]);
    else
      weft_job_add_option (job, options[0], options[1]);
  return job;
}

GBytes *
run_job (WeftJob *job, const char *format, GError **error)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) failure = NULL;

  weft_job_write (job, weft_registry_lookup_exporter (weft_registry_get_default (), format), stream,
                  NULL, error != NULL ? error : &failure);
  g_assert_no_error (failure);
  g_output_stream_close (stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

void
assert_contains (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("expected “%s” in:\n%s", part, text);
}

static void
keep_result (GObject *object, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

/* A callback that stores the result where its user data points. */
GAsyncReadyCallback
store_result (void)
{
  return keep_result;
}

GAsyncResult *
wait_for (GAsyncResult **result)
{
  while (*result == NULL)
    g_main_context_iteration (g_main_context_get_thread_default (), TRUE);
  return *result;
}

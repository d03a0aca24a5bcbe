/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <archive.h>
#include <archive_entry.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "weft-archive-export-private.h"
#include "weft-archive-private.h"
#include "weft-fresh-file-private.h"
#include "weft-notices-private.h"
#include "weft-recording-importer.h"
#include "weft-recordings-private.h"
#include "weft-rewriters-private.h"
#include "weft-scratch-private.h"
#include "weft-search-private.h"

/* Packs recordings, and after them every file that importing them takes a name from. The layout is
 * that of perf's build-id cache, so perf can use an archive that tar has unpacked there. */

#define COPY_SIZE (256 << 10)

typedef struct
{
  const char *name;
  int format;
  int filter;
} Container;

static const Container containers[] = {
  { "tar.zst", ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_ZSTD },
  { "tar.gz", ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_GZIP },
  { "tar.xz", ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_XZ },
  { "tar.bz2", ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_BZIP2 },
  { "tar", ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_NONE },
  { "zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE },
};

typedef struct
{
  WeftJob *job;
  GOutputStream *stream;
  GCancellable *cancellable;
  struct archive *archive;
  GHashTable *names; /* of the recordings so far */
  WeftSymbolFiles *used;
  GError *failure;
  GError *damage;
} Packing;

/* An import is run only for the files that it opens. */
G_DECLARE_FINAL_TYPE (WeftNullSink, _weft_null_sink, WEFT, NULL_SINK, GObject)

struct _WeftNullSink
{
  GObject parent_instance;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftNullSink, _weft_null_sink, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, NULL))

static void
_weft_null_sink_class_init (WeftNullSinkClass *klass)
{
}

static void
_weft_null_sink_init (WeftNullSink *self)
{
}

static la_ssize_t
write_out (struct archive *archive, void *data, const void *buffer, size_t size)
{
  Packing *self = data;

  return self->failure == NULL && g_output_stream_write_all (self->stream, buffer, size, NULL,
                                                             self->cancellable, &self->failure)
             ? (la_ssize_t) size
             : -1;
}

/* Takes libarchive's @result. Returns whether all is still well. */
static gboolean
check (Packing *self, la_ssize_t result)
{
  if (result < 0 && result != ARCHIVE_WARN && self->failure == NULL)
    self->failure = g_error_new (WEFT_ERROR, WEFT_ERROR_FAILED, _ ("cannot write the archive: %s"),
                                 archive_error_string (self->archive));
  return self->failure == NULL;
}

static gboolean
begin (Packing *self)
{
  const char *wanted = weft_job_get_option (self->job, "container");

  for (const Container *container = containers; container < containers + G_N_ELEMENTS (containers);
       container++)
    if (wanted == NULL || g_str_equal (wanted, container->name))
      return check (self, archive_write_set_format (self->archive, container->format)) &&
             check (self, archive_write_add_filter (self->archive, container->filter)) &&
             check (self, archive_write_set_bytes_in_last_block (self->archive, 1)) &&
             check (self, archive_write_open (self->archive, self, NULL, write_out, NULL));
  self->failure = g_error_new_literal (
      WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
      _ ("the option container takes tar.zst, tar.gz, tar.xz, tar.bz2, tar or zip"));
  return FALSE;
}

/* Leaves @input at its start again. @date is in seconds. */
static gboolean
add_dated_member (Packing *self, const char *name, WeftInput *input, time_t date)
{
  g_autofree guint8 *buffer = g_malloc (COPY_SIZE);
  struct archive_entry *entry;
  gssize count;

  if (!weft_input_make_seekable (input, self->cancellable, &self->failure))
    return FALSE;
  entry = archive_entry_new ();
  archive_entry_set_pathname (entry, name);
  archive_entry_set_mode (entry, AE_IFREG | S_IRUSR | S_IWUSR);
  archive_entry_set_mtime (entry, date, 0);
  archive_entry_set_size (entry, weft_input_get_size (input));
  check (self, archive_write_header (self->archive, entry));
  archive_entry_free (entry);
  while (self->failure == NULL &&
         (count = g_input_stream_read (G_INPUT_STREAM (input), buffer, COPY_SIZE, self->cancellable,
                                       &self->failure)) > 0)
    check (self, archive_write_data (self->archive, buffer, count));
  return self->failure == NULL && weft_input_seek (input, 0, self->cancellable, &self->failure);
}

static gboolean
add_member (Packing *self, const char *name, WeftInput *input)
{
  return add_dated_member (self, name, input, g_get_real_time () / G_USEC_PER_SEC);
}

static WeftJob *
create_job (Packing *self, WeftInput *input)
{
  static const char *const options[] = { "sysroot", "debug-dir", "kallsyms", "workers" };
  g_autoptr (WeftImporter) importer = g_object_new (WEFT_TYPE_RECORDING_IMPORTER, NULL);
  WeftJob *job = weft_job_new ();

  weft_job_set_importer (job, importer);
  weft_job_add_input (job, input);
  weft_job_add_option (job, "inline", "true");
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    for (const char *const *value = weft_job_get_option_values (self->job, options[i]);
         value != NULL && *value != NULL; value++)
      weft_job_add_option (job, options[i], *value);
  return job;
}

/* Takes @outcome, which may be NULL. */
static gboolean
note_outcome (Packing *self, GError *outcome)
{
  GError **slot =
      outcome != NULL && weft_error_is_damage (outcome) ? &self->damage : &self->failure;

  if (*slot == NULL)
    *slot = g_steal_pointer (&outcome);
  g_clear_error (&outcome);
  return self->failure == NULL;
}

/* The recording's notices say what the archive will lack. */
static gboolean
find_symbols (Packing *self, WeftInput *input)
{
  g_autoptr (WeftJob) job = create_job (self, input);
  g_autoptr (WeftSink) sink = g_object_new (_weft_null_sink_get_type (), NULL);
  GError *outcome = NULL;

  _weft_input_set_symbols (input, WEFT_SYMBOLS_USED, self->used);
  weft_job_load (job, sink, self->cancellable, &outcome);
  _weft_job_add_notices_about (self->job, input, weft_job_get_notices (job));
  return note_outcome (self, outcome);
}

/* Its file's name with its format's extension, and with a number if that is taken. */
static char *
dup_member_name (Packing *self, WeftInput *input, WeftFormat format)
{
  GFile *file = weft_input_get_file (input);
  g_autofree char *name = file != NULL ? g_file_get_basename (file) : NULL;
  const char *extension = format == WEFT_FORMAT_PERF ? ".data" : ".eventlog";
  const char *end = name != NULL ? g_strrstr (name, extension) : NULL;
  g_autofree char *stem = end != NULL    ? g_strndup (name, end - name)
                          : name != NULL ? g_steal_pointer (&name)
                                         : g_strdup ("perf");
  char *unique = g_strconcat (stem, extension, NULL);

  for (guint number = 2; g_hash_table_contains (self->names, unique); number++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s-%u%s", stem, number, extension);
    }
  g_hash_table_add (self->names, g_strdup (unique));
  return unique;
}

/* The parts of a recording made with --threads become one file. */
static gboolean
add_folder (Packing *self, const char *name, WeftInput *folder)
{
  g_autoptr (WeftInput) input = weft_input_new_for_file (weft_input_get_file (folder));
  g_autoptr (WeftJob) job = create_job (self, input);
  g_autoptr (GFileIOStream) scratch = _weft_scratch_new (&self->failure);
  g_autoptr (WeftInput) joined = NULL;
  GError *outcome = NULL;

  if (scratch == NULL)
    return FALSE;
  _weft_write_perf (job, g_io_stream_get_output_stream (G_IO_STREAM (scratch)), self->cancellable,
                    &outcome);
  joined = _weft_input_new_for_scratch (scratch, name);
  return note_outcome (self, outcome) && add_member (self, name, joined);
}

static gboolean
add_recording (Packing *self, WeftInput *input)
{
  WeftFormat format = _weft_require_format (input, self->cancellable, &self->failure);
  g_autofree char *name = dup_member_name (self, input, format);

  return format != WEFT_FORMAT_OTHER &&
         (weft_input_is_folder (input) ? add_folder : add_member) (self, name, input) &&
         find_symbols (self, input);
}

static gboolean
add_symbol_file (Packing *self, const char *name)
{
  const char *path = _weft_symbol_files_find (self->used, name);
  int fd = _weft_open_regular (path);
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GInputStream) stream = fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : NULL;
  g_autoptr (WeftInput) input = stream != NULL ? weft_input_new_for_stream (stream, shown) : NULL;
  struct stat status;

  /* A binary's date tells whether a source file has changed since it was built. */
  if (input != NULL && fstat (fd, &status) == 0)
    return add_dated_member (self, name, input, status.st_mtime);
  self->failure = g_error_new (G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                               _ ("%s has gone while the archive was being made"), shown);
  return FALSE;
}

static void
pack (Packing *self, GPtrArray *inputs)
{
  g_autoptr (GList) names = NULL;

  for (guint i = 0; i < inputs->len && add_recording (self, inputs->pdata[i]); i++)
    weft_job_report_progress (self->job, 0.8 * (i + 1) / inputs->len);
  names = _weft_symbol_files_list (self->used);
  for (GList *item = names; item != NULL && self->failure == NULL; item = item->next)
    add_symbol_file (self, item->data);
  if (self->failure == NULL)
    check (self, archive_write_close (self->archive));
}

gboolean
_weft_write_archive (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (WeftSymbolFiles) used = _weft_symbol_files_new ();
  g_autoptr (GPtrArray) inputs = NULL;
  Packing self = { .job = job,
                   .stream = stream,
                   .cancellable = cancellable,
                   .archive = archive_write_new (),
                   .names = names,
                   .used = used };

  /* It may hold copies of stacks, and so is private as perf's own files are. */
  if (_weft_get_fresh_file (stream) >= 0)
    fchmod (_weft_get_fresh_file (stream), S_IRUSR | S_IWUSR);
  if (weft_filter_is_empty (weft_job_get_filter (job)))
    inputs = _weft_job_unpack_inputs (job, &self.damage, cancellable, &self.failure);
  else
    self.failure = g_error_new_literal (
        WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
        _ ("an archive holds whole recordings; to cut one first, convert it with --to perf"));
  if (inputs != NULL && begin (&self))
    pack (&self, inputs);
  archive_write_free (self.archive);

  if (self.failure == NULL)
    self.failure = g_steal_pointer (&self.damage);
  g_clear_error (&self.damage);
  if (self.failure != NULL)
    g_propagate_error (error, self.failure);
  return self.failure == NULL;
}

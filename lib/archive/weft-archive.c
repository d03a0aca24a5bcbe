/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <gio/gfiledescriptorbased.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "weft-archive-private.h"
#include "weft-eventlog-source-private.h"
#include "weft-expansion-private.h"
#include "weft-input-private.h"
#include "weft-members-private.h"
#include "weft-packing-private.h"
#include "weft-perf-source-private.h"
#include "weft-scratch-private.h"

#define COPY_SIZE (256 << 10)
/* Each keeps a descriptor open. */
#define MAX_KEPT_MEMBERS 4096
/* `perf archive --all` packs the recording beside an inner archive of this name. */
#define INNER_ARCHIVE "perf.symbols.tar.bz2"

/**
 * WeftArchive:
 *
 * The recordings in a tar or zip archive, with the binaries and symbol lists that give them their
 * names. `weft archive` and `perf archive --all` make such files.
 *
 * A [class@Weft.Job] opens an archive by itself, and so does [func@Weft.Reader.open] if it holds
 * one recording. This class is for reading the records of several.
 *
 * The files are unpacked into temporary files that have no name, so an archive's own names never
 * decide where anything is written.
 *
 * Since: 1.1
 */
struct _WeftArchive
{
  GObject parent_instance;

  GPtrArray *recordings;
  WeftSymbolFiles *symbols;
  GError *damage;
};

G_DEFINE_FINAL_TYPE (WeftArchive, weft_archive, G_TYPE_OBJECT)

typedef struct
{
  WeftArchive *self;
  WeftInput *input;
  GCancellable *cancellable;
  WeftExpansion expansion; /* of all layers together */
  guint n_kept;
  GRegex *cached_name;
} Unpacking;

static void
weft_archive_finalize (GObject *object)
{
  WeftArchive *self = WEFT_ARCHIVE (object);

  g_ptr_array_unref (self->recordings);
  _weft_symbol_files_unref (self->symbols);
  g_clear_error (&self->damage);

  G_OBJECT_CLASS (weft_archive_parent_class)->finalize (object);
}

static void
weft_archive_class_init (WeftArchiveClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_archive_finalize;
}

static void
weft_archive_init (WeftArchive *self)
{
  self->recordings = g_ptr_array_new_with_free_func (g_object_unref);
  self->symbols = _weft_symbol_files_new ();
}

gboolean
_weft_is_recording (WeftInput *input, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;

  if (_weft_perf_source_recognizes (input, cancellable, &failure) ||
      (failure == NULL && _weft_eventlog_source_recognizes (input, cancellable, &failure)))
    return TRUE;
  if (failure != NULL)
    g_propagate_error (error, failure);
  return FALSE;
}

/* Reads from the start. */
WeftInput *
_weft_input_new_for_scratch (GFileIOStream *scratch, const char *name)
{
  WeftInput *input =
      weft_input_new_for_stream (g_io_stream_get_input_stream (G_IO_STREAM (scratch)), name);

  g_seekable_seek (G_SEEKABLE (scratch), 0, G_SEEK_SET, NULL, NULL);
  g_object_set_data_full (G_OBJECT (input), WEFT_INPUT_BACKING, g_object_ref (scratch),
                          g_object_unref);
  return input;
}

static gboolean
count_unpacked (gpointer data, gsize size, GError **error)
{
  Unpacking *unpacking = data;

  unpacking->expansion.packed = weft_input_get_bytes_read (unpacking->input);
  if (_weft_expansion_add (&unpacking->expansion, 0, size, error))
    return TRUE;
  g_prefix_error (error, "%s: ", weft_input_get_name (unpacking->input));
  return FALSE;
}

/* After damage, the file holds what came before it. */
static GFileIOStream *
extract (Unpacking *unpacking, WeftInput *member, GError **error)
{
  g_autofree guint8 *buffer = g_malloc (COPY_SIZE);
  GFileIOStream *scratch;
  guint64 size = 0;
  gssize count;

  if (++unpacking->n_kept > MAX_KEPT_MEMBERS)
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_LIMIT,
                   _ ("%s: the archive has more recordings and symbol files than the limit of %u"),
                   weft_input_get_name (unpacking->input), MAX_KEPT_MEMBERS);
      return NULL;
    }
  scratch = _weft_scratch_new (error);
  while (scratch != NULL &&
         (count = g_input_stream_read (G_INPUT_STREAM (member), buffer, COPY_SIZE,
                                       unpacking->cancellable, error)) > 0 &&
         _weft_scratch_write (scratch, size, buffer, count, error))
    {
      guint64 counted = MAX (size, weft_input_get_bytes_read (member));

      /* A member that is packed itself grows once more. */
      size += count;
      if (size > counted && !count_unpacked (unpacking, size - counted, error))
        break;
    }
  return scratch;
}

/* The name that a member has among the symbols, or NULL. perf has a binary at PATH/ID/elf, or at
 * PATH/ID before Linux 4.8, and links to that from .build-id. */
static char *
dup_symbol_name (Unpacking *unpacking, const char *name)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *start = NULL;
  g_autofree char *rest = NULL;
  g_autofree char *id = NULL;
  g_autofree char *kind = NULL;

  while (g_str_has_prefix (name, "./"))
    name += 2;
  if (_weft_is_symbol_name_for_path (name))
    return g_strdup (name);
  if (!g_regex_match (unpacking->cached_name, name, 0, &match))
    return NULL;
  start = g_match_info_fetch (match, 1);
  rest = g_match_info_fetch (match, 2);
  kind = g_match_info_fetch (match, 3);
  id = g_strconcat (start, rest, NULL);
  if (kind != NULL && *kind != '\0')
    return _weft_symbol_name_for_id (id, kind);
  return _weft_symbol_name_for_id (id, strstr (name, "[kernel.kallsyms]") != NULL ? "kallsyms"
                                       : strstr (name, "[vdso]") != NULL          ? "vdso"
                                                                                  : "elf");
}

static void
set_date (GFileIOStream *scratch, time_t date)
{
  GInputStream *stream = g_io_stream_get_input_stream (G_IO_STREAM (scratch));

  futimens (g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (stream)),
            (struct timespec[]){ { .tv_sec = date }, { .tv_sec = date } });
}

static void unpack (Unpacking *unpacking, WeftInput *input, GError **error);

/* Leaves other files, such as sources and notes, unread. */
static void
take_member (Unpacking *unpacking, WeftInput *member, const char *name, time_t date,
             gboolean is_outer, GError **error)
{
  g_autofree char *symbol_name = dup_symbol_name (unpacking, name);
  g_autofree char *shown = g_filename_display_name (name);
  g_autoptr (GFileIOStream) scratch = NULL;

  if (symbol_name != NULL)
    {
      scratch = extract (unpacking, member, error);
      if (*error == NULL && date > 0)
        set_date (scratch, date);
      if (*error == NULL)
        _weft_symbol_files_add_scratch (unpacking->self->symbols, symbol_name, scratch);
    }
  else if (is_outer && g_str_has_suffix (name, INNER_ARCHIVE))
    {
      unpack (unpacking, member, error);
    }
  else if (_weft_is_recording (member, unpacking->cancellable, error))
    {
      scratch = extract (unpacking, member, error);
      if (scratch != NULL)
        g_ptr_array_add (unpacking->self->recordings, _weft_input_new_for_scratch (scratch, shown));
    }
}

static void
unpack (Unpacking *unpacking, WeftInput *input, GError **error)
{
  g_autoptr (WeftMembers) members = _weft_members_new (input, count_unpacked, unpacking);
  const char *name;

  while (*error == NULL &&
         (name = _weft_members_next (members, unpacking->cancellable, error)) != NULL)
    {
      g_autoptr (WeftInput) member = weft_input_new_for_stream (
          G_INPUT_STREAM (members), weft_input_get_name (unpacking->input));

      take_member (unpacking, member, name, _weft_members_get_date (members),
                   input == unpacking->input, error);
      _weft_members_restore_error (members, error);
    }
}

/* A single recording goes by the archive's name, which is the one that the user knows. */
static void
name_recordings (WeftArchive *self, const char *archive)
{
  for (guint i = 0; i < self->recordings->len; i++)
    {
      WeftInput *recording = self->recordings->pdata[i];
      g_autofree char *name = g_strconcat (archive, "/", weft_input_get_name (recording), NULL);

      weft_input_set_name (recording, self->recordings->len > 1 ? name : archive);
      _weft_input_lend_symbols (recording, self->symbols);
    }
}

/* Like weft_archive_new(), but an archive need not have a recording. */
WeftArchive *
_weft_archive_unpack (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftArchive) self = g_object_new (WEFT_TYPE_ARCHIVE, NULL);
  g_autoptr (GRegex) cached_name =
      g_regex_new ("(?|\\.build-id/([0-9a-f]{2})/([0-9a-f]{2,})|/([0-9a-f]{2})([0-9a-f]{14,38}))"
                   "(?:/(elf|debug|vdso|kallsyms))?$",
                   G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  Unpacking unpacking = { .self = self,
                          .input = input,
                          .cancellable = cancellable,
                          .expansion.limit = WEFT_MAX_EXPANSION,
                          .cached_name = cached_name };

  if (_weft_members_recognize (input, cancellable, &self->damage))
    unpack (&unpacking, input, &self->damage);
  else if (self->damage == NULL)
    self->damage = g_error_new (WEFT_ERROR, WEFT_ERROR_UNKNOWN_FORMAT,
                                _ ("%s: not a tar or zip archive"), weft_input_get_name (input));
  g_input_stream_close (G_INPUT_STREAM (input), NULL, NULL);
  if (self->damage != NULL && !weft_error_is_damage (self->damage))
    {
      g_propagate_error (error, g_steal_pointer (&self->damage));
      return NULL;
    }
  name_recordings (self, weft_input_get_name (input));
  return g_steal_pointer (&self);
}

WeftSymbolFiles *
_weft_archive_get_symbols (WeftArchive *self)
{
  return self->symbols;
}

/* Sets the error for an archive that has no recording. */
void
_weft_archive_refuse (WeftArchive *self, WeftInput *input, GError **error)
{
  g_autoptr (GList) names = _weft_symbol_files_list (self->symbols);

  /* With nothing to show, damage is a failure. */
  if (self->damage != NULL)
    g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_HEADER, self->damage->message);
  else
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNKNOWN_FORMAT, "%s: %s",
                 weft_input_get_name (input),
                 names != NULL
                     ? _ ("this archive has only a recording's symbols. Give the recording as well")
                     : _ ("this archive has no perf recording or eventlog. Unpack it, and give the "
                          "file that you want to read"));
}

/**
 * weft_archive_recognizes:
 * @input: the input
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Judges an input by its content, of which it consumes nothing.
 *
 * Returns: whether it is a tar or zip archive; %FALSE with @error set if it cannot be read
 *
 * Since: 1.1
 */
gboolean
weft_archive_recognizes (WeftInput *input, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;

  g_return_val_if_fail (WEFT_IS_INPUT (input), FALSE);

  /* A recording that is still being written may not have the bytes that tar's magic needs. */
  if (_weft_is_recording (input, cancellable, &failure))
    return FALSE;
  if (failure == NULL)
    return _weft_members_recognize (input, cancellable, error);
  g_propagate_error (error, failure);
  return FALSE;
}

/**
 * weft_archive_new:
 * @input: a tar or zip archive
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Unpacks an archive, in the calling thread. It fails if the archive has no recording.
 *
 * Returns: (transfer full): a new archive
 *
 * Since: 1.1
 */
WeftArchive *
weft_archive_new (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftArchive) self = NULL;

  g_return_val_if_fail (WEFT_IS_INPUT (input), NULL);

  self = _weft_archive_unpack (input, cancellable, error);
  if (self == NULL || self->recordings->len > 0)
    return g_steal_pointer (&self);
  _weft_archive_refuse (self, input, error);
  return NULL;
}

/**
 * weft_archive_get_recordings:
 * @self: the archive
 *
 * Lists the perf recordings and eventlogs. Each input brings the archive's symbols to the job or
 * the [class@Weft.Processes] that it is read for.
 *
 * Returns: (transfer none) (element-type WeftInput): the recordings, in the archive's order
 *
 * Since: 1.1
 */
GPtrArray *
weft_archive_get_recordings (WeftArchive *self)
{
  g_return_val_if_fail (WEFT_IS_ARCHIVE (self), NULL);

  return self->recordings;
}

/**
 * weft_archive_get_damage:
 * @self: the archive
 *
 * Gets the fault in a cut or damaged archive, of which only the part before it was unpacked.
 *
 * Returns: (transfer none) (nullable): why unpacking ended early
 *
 * Since: 1.1
 */
const GError *
weft_archive_get_damage (WeftArchive *self)
{
  g_return_val_if_fail (WEFT_IS_ARCHIVE (self), NULL);

  return self->damage;
}

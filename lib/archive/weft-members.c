/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n-lib.h>

#include "weft-members-private.h"
#include "weft-packing-private.h"

#define BUFFER_SIZE (64 << 10)
#define TAR_HEADER_SIZE 512
#define TAR_MAGIC_OFFSET 257
/* bzip2 gives nothing before the end of its first block, of up to 900 kB. */
#define FIRST_BLOCK_SIZE (1 << 20)

struct _WeftMembers
{
  GInputStream parent_instance;

  WeftInput *input;
  WeftCountFunc count;
  gpointer count_data;
  struct archive *archive;
  gboolean is_open;
  gboolean is_in_member;
  time_t date;               /* of that member */
  GCancellable *cancellable; /* during a call */
  GError *failure;           /* the first; every later call fails alike */
  guint8 *buffer;
};

G_DEFINE_FINAL_TYPE (WeftMembers, _weft_members, G_TYPE_INPUT_STREAM)

/* The input itself unpacks gzip and zstd. */
static struct archive *
create_reader (void)
{
  struct archive *archive = archive_read_new ();

  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_format_tar (archive);
  archive_read_support_format_zip_streamable (archive);
  return archive;
}

static gboolean
has_magic (GBytes *head, gsize offset, const char *magic)
{
  const char *found = g_bytes_get_region (head, 1, offset, strlen (magic));

  return found != NULL && strncmp (found, magic, strlen (magic)) == 0;
}

static gboolean
is_packed_archive (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) head = weft_input_peek (input, FIRST_BLOCK_SIZE, cancellable, error);
  struct archive *archive = create_reader ();
  struct archive_entry *entry;
  gboolean is_archive = head != NULL &&
                        archive_read_open_memory (archive, g_bytes_get_data (head, NULL),
                                                  g_bytes_get_size (head)) == ARCHIVE_OK &&
                        archive_read_next_header (archive, &entry) >= ARCHIVE_WARN &&
                        archive_file_count (archive) > 0;

  archive_read_free (archive);
  return is_archive;
}

/* Judges by content, and consumes nothing. */
gboolean
_weft_members_recognize (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) head = _weft_input_peek_unpacked (input, TAR_HEADER_SIZE, cancellable, error);

  if (head == NULL)
    return FALSE;
  if (has_magic (head, 0, "BZh") || has_magic (head, 0, "\3757zXZ"))
    return is_packed_archive (input, cancellable, error);
  return has_magic (head, TAR_MAGIC_OFFSET, "ustar") || has_magic (head, 0, "PK\3\4");
}

static la_ssize_t
supply (struct archive *archive, void *data, const void **buffer)
{
  WeftMembers *self = data;

  *buffer = self->buffer;
  return self->failure == NULL
             ? g_input_stream_read (G_INPUT_STREAM (self->input), self->buffer, BUFFER_SIZE,
                                    self->cancellable, &self->failure)
             : -1;
}

static void
fail (WeftMembers *self, GError **error)
{
  const GError *unpacking = weft_input_get_damage (self->input);
  const char *cause = unpacking != NULL ? unpacking->message : archive_error_string (self->archive);
  g_autofree char *text = g_utf8_make_valid (cause != NULL ? cause : "?", -1);

  if (self->failure == NULL)
    self->failure =
        g_error_new (WEFT_ERROR, unpacking != NULL ? unpacking->code : WEFT_ERROR_CORRUPT,
                     _ ("%s: the archive is cut or damaged, and its rest is missing (%s)"),
                     weft_input_get_name (self->input), text);
  g_propagate_error (error, g_error_copy (self->failure));
}

static gssize
read_member (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
             GError **error)
{
  WeftMembers *self = WEFT_MEMBERS (stream);
  gssize count;

  self->cancellable = cancellable;
  count =
      self->failure == NULL && !g_cancellable_set_error_if_cancelled (cancellable, &self->failure)
          ? archive_read_data (self->archive, buffer, size)
          : -1;
  if (count >= 0 && self->count (self->count_data, count, &self->failure))
    return count;
  fail (self, error);
  return -1;
}

static void
_weft_members_finalize (GObject *object)
{
  WeftMembers *self = WEFT_MEMBERS (object);

  archive_read_free (self->archive);
  g_object_unref (self->input);
  g_clear_error (&self->failure);
  g_free (self->buffer);

  G_OBJECT_CLASS (_weft_members_parent_class)->finalize (object);
}

static void
_weft_members_class_init (WeftMembersClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = _weft_members_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = read_member;
}

static void
_weft_members_init (WeftMembers *self)
{
  self->archive = create_reader ();
  self->buffer = g_malloc (BUFFER_SIZE);
}

WeftMembers *
_weft_members_new (WeftInput *input, WeftCountFunc count, gpointer count_data)
{
  WeftMembers *self = g_object_new (_weft_members_get_type (), NULL);

  self->input = g_object_ref (input);
  self->count = count;
  self->count_data = count_data;
  return self;
}

/* What libarchive skipped itself would not count against the limit. */
static gboolean
skip_rest (WeftMembers *self, GCancellable *cancellable, GError **error)
{
  guint8 buffer[1 << 14];
  gssize count = 0;

  while (self->is_in_member && (count = read_member (G_INPUT_STREAM (self), buffer, sizeof buffer,
                                                     cancellable, error)) > 0)
    continue;
  return count == 0;
}

/* Goes to the next regular file, and returns its name, which lasts until the next call. Returns
 * NULL at the end and on an error. Links are passed over, so nothing can be reached through one. */
const char *
_weft_members_next (WeftMembers *self, GCancellable *cancellable, GError **error)
{
  while (skip_rest (self, cancellable, error))
    {
      struct archive_entry *entry = NULL;
      la_int64_t start = self->is_open ? archive_filter_bytes (self->archive, 0) : 0;
      int result = ARCHIVE_OK;

      self->cancellable = cancellable;
      if (!self->is_open)
        result = archive_read_open (self->archive, self, NULL, supply, NULL);
      self->is_open = TRUE;
      if (result == ARCHIVE_OK)
        result = archive_read_next_header (self->archive, &entry);
      if (result == ARCHIVE_EOF && weft_input_get_damage (self->input) == NULL)
        break;
      /* A warning is about a name that the locale cannot show. */
      if (entry == NULL || (result != ARCHIVE_OK && result != ARCHIVE_WARN) ||
          !self->count (self->count_data, archive_filter_bytes (self->archive, 0) - start,
                        &self->failure))
        {
          fail (self, error);
          break;
        }
      self->is_in_member = TRUE;
      self->date = archive_entry_mtime (entry);
      if (archive_entry_filetype (entry) == AE_IFREG && archive_entry_hardlink (entry) == NULL)
        return archive_entry_pathname (entry) != NULL ? archive_entry_pathname (entry) : "?";
    }
  return NULL;
}

/* When the present member was last modified, or 0. */
time_t
_weft_members_get_date (WeftMembers *self)
{
  return self->date;
}

/* An input that reads a member puts its own name before an error. This takes that back. */
void
_weft_members_restore_error (WeftMembers *self, GError **error)
{
  if (self->failure == NULL)
    return;
  g_clear_error (error);
  g_propagate_error (error, g_error_copy (self->failure));
}

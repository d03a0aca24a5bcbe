/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "weft-growth-private.h"
#include "weft-input-private.h"
#include "weft-scratch-private.h"
#include "weft-unpacker-private.h"

#define SPOOL_SIZE (1 << 18)

/**
 * WeftInput:
 *
 * The bytes of one recording, from a file, a folder or any stream.
 *
 * Importers look at its first bytes with [method@Weft.Input.peek] and then read it as a
 * stream. Creating one does no I/O. An input serves one reader or one import, which closes it
 * at the end. Closing lets go of the file, but does not close a stream that others still hold.
 *
 * Since: 1.0
 */
struct _WeftInput
{
  GInputStream parent_instance;

  char *name;
  GFile *file;
  GInputStream *base;
  GByteArray *peeked;
  WeftUnpacker *unpacker;
  GError *damage; /* the unpacker's, once the input is closed */
  GFileIOStream *spool;
  goffset origin; /* where the base stream stood when it was handed over */
  gint64 size;    /* of the base stream, or -1 if it cannot seek */
  guint64 bytes_read;
  int watch;
  gboolean opened;
  gboolean is_folder;
  gboolean follow;
  gboolean has_left_start;
  int stops_following;    /* atomic */
  gboolean has_caught_up; /* since then */
};

enum
{
  PROP_FILE = 1,
  PROP_STREAM,
  PROP_NAME,
  PROP_FOLLOW,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (WeftInput, weft_input, G_TYPE_INPUT_STREAM)

static gboolean
blame (WeftInput *self, GError **error)
{
  g_prefix_error (error, "%s: ", self->name);
  return FALSE;
}

static GInputStream *
fail_to_open (WeftInput *self, GError **error)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", self->name,
               g_strerror (code));
  return NULL;
}

/* GIO's file streams cannot be cancelled while they wait for a FIFO's writer. */
static GInputStream *
open_special (WeftInput *self, GError **error)
{
  int fd = open (g_file_peek_path (self->file), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);

  return fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : fail_to_open (self, error);
}

/* One that cannot be read would pass for a folder with nothing in it. */
static GInputStream *
open_folder (WeftInput *self, GError **error)
{
  return !g_file_is_native (self->file) || eaccess (g_file_peek_path (self->file), R_OK | X_OK) == 0
             ? g_memory_input_stream_new ()
             : fail_to_open (self, error);
}

static gboolean
measure (WeftInput *self, GCancellable *cancellable, GError **error)
{
  GSeekable *seekable = G_IS_SEEKABLE (self->base) ? G_SEEKABLE (self->base) : NULL;

  if (seekable == NULL || !g_seekable_can_seek (seekable))
    return TRUE;
  self->origin = g_seekable_tell (seekable);
  if (!g_seekable_seek (seekable, 0, G_SEEK_END, NULL, NULL))
    return TRUE;
  self->size = MAX (g_seekable_tell (seekable) - self->origin, 0);
  return g_seekable_seek (seekable, self->origin, G_SEEK_SET, NULL, error) || blame (self, error);
}

static gboolean
ensure_open (WeftInput *self, GCancellable *cancellable, GError **error)
{
  if (g_input_stream_is_closed (G_INPUT_STREAM (self)))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_CLOSED,
                   _ ("%s has been read already; make a new input"), self->name);
      return FALSE;
    }
  if (self->opened)
    return TRUE;

  if (self->base == NULL)
    {
      GFileType type = g_file_query_file_type (self->file, G_FILE_QUERY_INFO_NONE, cancellable);

      self->is_folder = type == G_FILE_TYPE_DIRECTORY;
      if (self->is_folder)
        self->base = open_folder (self, error);
      else if (type == G_FILE_TYPE_SPECIAL && g_file_is_native (self->file))
        self->base = open_special (self, error);
      else
        self->base = G_INPUT_STREAM (g_file_read (self->file, cancellable, error));
    }
  self->opened = self->base != NULL && measure (self, cancellable, error);
  return self->opened;
}

gboolean
_weft_input_has_left_start (WeftInput *self)
{
  return self->has_left_start;
}

/* Whether the input's bytes come from @file, by whatever name or descriptor. */
gboolean
_weft_input_is_file (WeftInput *self, const struct stat *file)
{
  const char *path = self->file != NULL ? g_file_peek_path (self->file) : NULL;
  int fd = G_IS_FILE_DESCRIPTOR_BASED (self->base)
               ? g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (self->base))
               : -1;
  struct stat own;

  return (path != NULL ? stat (path, &own) == 0 : fd >= 0 && fstat (fd, &own) == 0) &&
         own.st_dev == file->st_dev && own.st_ino == file->st_ino;
}

static gboolean
is_packed (WeftInput *self)
{
  return self->unpacker != NULL && self->spool == NULL;
}

/* At a record's edge, such an end would pass for the real one. */
static gboolean
has_ended_early (WeftInput *self)
{
  return !self->follow && weft_input_get_size (self) > 0 &&
         g_seekable_tell (G_SEEKABLE (self->base)) - self->origin < self->size;
}

static gssize
read_fresh (WeftInput *self, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  gssize count;

  if (!ensure_open (self, cancellable, error))
    return -1;
  if (is_packed (self))
    {
      guint64 before = self->unpacker->expansion.packed;

      count = _weft_unpacker_read (self->unpacker, self->base, buffer, size, cancellable, error);
      self->bytes_read += self->unpacker->expansion.packed - before;
    }
  else
    {
      count = g_input_stream_read (self->base, buffer, size, cancellable, error);
      self->bytes_read += MAX (count, 0);
    }
  if (count == 0 && has_ended_early (self))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                           _ ("the file shrank while it was read"));
      count = -1;
    }
  if (count < 0)
    blame (self, error);
  return count;
}

static gssize
weft_input_read (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                 GError **error)
{
  WeftInput *self = WEFT_INPUT (stream);
  gsize count = MIN (size, self->peeked->len);

  self->has_left_start = TRUE;
  if (count == 0)
    return read_fresh (self, buffer, size, cancellable, error);
  memcpy (buffer, self->peeked->data, count);
  g_byte_array_remove_range (self->peeked, 0, count);
  return (gssize) count;
}

/* The getters keep their answers. */
static gboolean
weft_input_close (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  WeftInput *self = WEFT_INPUT (stream);

  self->has_left_start = TRUE;
  self->size = weft_input_get_size (self);
  g_byte_array_set_size (self->peeked, 0);
  g_clear_object (&self->base);
  g_clear_object (&self->spool);
  g_object_set_data (G_OBJECT (self), WEFT_INPUT_BACKING, NULL);
  if (self->unpacker != NULL)
    self->damage = g_steal_pointer (&self->unpacker->damage);
  g_clear_pointer (&self->unpacker, _weft_unpacker_free);
  if (self->watch >= 0)
    close (g_steal_fd (&self->watch));
  return TRUE;
}

static void
weft_input_finalize (GObject *object)
{
  WeftInput *self = WEFT_INPUT (object);

  g_free (self->name);
  g_clear_object (&self->file);
  g_byte_array_unref (self->peeked);
  g_clear_error (&self->damage);

  G_OBJECT_CLASS (weft_input_parent_class)->finalize (object);
}

static void
weft_input_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftInput *self = WEFT_INPUT (object);

  if (id == PROP_FILE)
    g_value_set_object (value, self->file);
  else if (id == PROP_NAME)
    g_value_set_string (value, self->name);
  else if (id == PROP_FOLLOW)
    g_value_set_boolean (value, self->follow);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_input_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftInput *self = WEFT_INPUT (object);

  if (id == PROP_FILE)
    self->file = g_value_dup_object (value);
  else if (id == PROP_STREAM)
    self->base = g_value_dup_object (value);
  else if (id == PROP_NAME)
    weft_input_set_name (self, g_value_get_string (value));
  else if (id == PROP_FOLLOW)
    weft_input_set_follow (self, g_value_get_boolean (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_input_constructed (GObject *object)
{
  WeftInput *self = WEFT_INPUT (object);

  G_OBJECT_CLASS (weft_input_parent_class)->constructed (object);
  if (self->file == NULL && self->base == NULL)
    self->base = g_memory_input_stream_new ();
  weft_input_set_name (self, NULL);
}

static void
weft_input_class_init (WeftInputClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->constructed = weft_input_constructed;
  object_class->get_property = weft_input_get_property;
  object_class->set_property = weft_input_set_property;
  object_class->finalize = weft_input_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = weft_input_read;
  G_INPUT_STREAM_CLASS (klass)->close_fn = weft_input_close;

  /**
   * WeftInput:file:
   *
   * The file, FIFO or folder to read.
   *
   * Since: 1.0
   */
  properties[PROP_FILE] =
      g_param_spec_object ("file", NULL, NULL, G_TYPE_FILE,
                           G_PARAM_READWRITE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS);
  /**
   * WeftInput:stream:
   *
   * The stream to read, in place of a file.
   *
   * Since: 1.0
   */
  properties[PROP_STREAM] =
      g_param_spec_object ("stream", NULL, NULL, G_TYPE_INPUT_STREAM,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS);
  /**
   * WeftInput:name:
   *
   * What messages call the input.
   *
   * Since: 1.0
   */
  properties[PROP_NAME] =
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  /**
   * WeftInput:follow:
   *
   * Whether the input is still being written.
   *
   * Since: 1.0
   */
  properties[PROP_FOLLOW] = g_param_spec_boolean ("follow", NULL, NULL, FALSE,
                                                  G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_input_init (WeftInput *self)
{
  self->peeked = g_byte_array_new ();
  self->size = -1;
  self->watch = -1;
}

/**
 * weft_input_new_for_file:
 * @file: a file, a FIFO or a folder
 *
 * Creates an input for a file or a folder.
 *
 * Returns: (transfer full): a new input
 *
 * Since: 1.0
 */
WeftInput *
weft_input_new_for_file (GFile *file)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);

  return g_object_new (WEFT_TYPE_INPUT, "file", file, NULL);
}

/**
 * weft_input_new_for_stream:
 * @stream: any stream
 * @name: (nullable): what messages call it
 *
 * Reading starts at the stream's present position and happens in a worker thread.
 *
 * Returns: (transfer full): a new input
 *
 * Since: 1.0
 */
WeftInput *
weft_input_new_for_stream (GInputStream *stream, const char *name)
{
  g_return_val_if_fail (G_IS_INPUT_STREAM (stream), NULL);

  return g_object_new (WEFT_TYPE_INPUT, "stream", stream, "name", name, NULL);
}

/**
 * weft_input_get_name:
 * @self: the input
 *
 * Gets the input's name.
 *
 * Returns: what messages call the input
 *
 * Since: 1.0
 */
const char *
weft_input_get_name (WeftInput *self)
{
  return self->name;
}

/**
 * weft_input_set_name:
 * @self: the input
 * @name: (nullable): what messages call it, or %NULL for its file's name
 *
 * Renames an input that is not in use yet.
 *
 * Since: 1.0
 */
void
weft_input_set_name (WeftInput *self, const char *name)
{
  G_GNUC_UNUSED g_autofree char *old = NULL; /* which @name may point into */

  g_return_if_fail (WEFT_IS_INPUT (self));

  old = g_steal_pointer (&self->name);
  if (name != NULL || self->file == NULL)
    self->name = g_strdup (name != NULL ? name : _ ("stream"));
  else if (g_file_is_native (self->file))
    self->name = g_filename_display_name (g_file_peek_path (self->file));
  else
    self->name = g_file_get_parse_name (self->file);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_NAME]);
}

/**
 * weft_input_get_file:
 * @self: the input
 *
 * Gets the input's file.
 *
 * Returns: (transfer none) (nullable): the file, unless the input was made from a stream
 *
 * Since: 1.0
 */
GFile *
weft_input_get_file (WeftInput *self)
{
  return self->file;
}

/**
 * weft_input_is_folder:
 * @self: the input
 *
 * Tells a folder from a file.
 *
 * Returns: whether a peek has found the input to be a folder, which has no bytes
 *
 * Since: 1.0
 */
gboolean
weft_input_is_folder (WeftInput *self)
{
  return self->is_folder;
}

/**
 * weft_input_get_follow:
 * @self: the input
 *
 * Gets what [method@Weft.Input.set_follow] has set.
 *
 * Returns: whether the input is still being written
 *
 * Since: 1.0
 */
gboolean
weft_input_get_follow (WeftInput *self)
{
  return self->follow;
}

/**
 * weft_input_set_follow:
 * @self: the input
 * @follow: whether to wait for more at the end of a file
 *
 * Says that the input is still being written. Set before a reader is opened, this also waits
 * for a header that is not there yet.
 *
 * Since: 1.0
 */
void
weft_input_set_follow (WeftInput *self, gboolean follow)
{
  self->follow = follow;
}

/**
 * weft_input_stop_following:
 * @self: the input
 *
 * Says that a followed file will grow no more, as when its program was killed. Its reader delivers
 * what is there, and ends. Any thread may call it.
 *
 * Since: 1.0
 */
void
weft_input_stop_following (WeftInput *self)
{
  g_return_if_fail (WEFT_IS_INPUT (self));

  g_atomic_int_set (&self->stops_following, TRUE);
}

/**
 * weft_input_peek:
 * @self: the input
 * @size: how many bytes
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Looks at the next bytes and leaves them to be read.
 *
 * Returns: (transfer full): @size bytes, or fewer if the input ends first
 *
 * Since: 1.0
 */
GBytes *
weft_input_peek (WeftInput *self, gsize size, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_INPUT (self), NULL);

  while (self->peeked->len < size)
    {
      guint8 buffer[4096];
      gssize count = read_fresh (self, buffer, sizeof buffer, cancellable, error);

      if (count < 0)
        return NULL;
      if (count == 0 && !weft_input_can_grow (self))
        break;
      if (count == 0 && !weft_input_wait (self, cancellable, error))
        return NULL;
      g_byte_array_append (self->peeked, buffer, count);
    }
  return g_bytes_new (self->peeked->data, MIN (size, self->peeked->len));
}

/**
 * weft_input_unpack:
 * @self: the input
 * @decompressor: a converter that is reset after each member of the packed data
 *
 * Unpacks all that has not been read yet. If the packed data is damaged, the input ends there
 * and [method@Weft.Input.get_damage] says why.
 *
 * Returns: %FALSE if the input has a decompressor already
 *
 * Since: 1.0
 */
gboolean
weft_input_unpack (WeftInput *self, GConverter *decompressor)
{
  g_return_val_if_fail (WEFT_IS_INPUT (self) && G_IS_CONVERTER (decompressor), FALSE);

  if (self->unpacker != NULL || self->spool != NULL)
    return FALSE;
  self->bytes_read -= self->peeked->len; /* the unpacker counts them again */
  self->unpacker = _weft_unpacker_new (decompressor, self->peeked);
  self->peeked = g_byte_array_new ();
  return TRUE;
}

/**
 * weft_input_get_damage:
 * @self: the input
 *
 * Gets the fault in packed data.
 *
 * Returns: (transfer none) (nullable): why unpacking ended early
 *
 * Since: 1.0
 */
const GError *
weft_input_get_damage (WeftInput *self)
{
  return self->unpacker != NULL ? self->unpacker->damage : self->damage;
}

/**
 * weft_input_get_size:
 * @self: the input
 *
 * Gets the input's size.
 *
 * Returns: the size in bytes if the input can seek, else -1; known after the first peek
 *
 * Since: 1.0
 */
gint64
weft_input_get_size (WeftInput *self)
{
  return is_packed (self) ? -1 : self->size;
}

/**
 * weft_input_get_fraction:
 * @self: the input
 *
 * Gets how much has been read.
 *
 * Returns: the share of the input before the read position, or 0 if its size is unknown
 *
 * Since: 1.0
 */
double
weft_input_get_fraction (WeftInput *self)
{
  if (self->size <= 0)
    return 0;
  if (self->base == NULL)
    return 1;
  return MIN (
      (double) (g_seekable_tell (G_SEEKABLE (self->base)) - self->origin) / (double) self->size, 1);
}

/**
 * weft_input_get_bytes_read:
 * @self: the input
 *
 * Counts what has been taken from the file or stream. It is for the thread that reads.
 *
 * Returns: the number of bytes, as they were before any unpacking
 *
 * Since: 1.1
 */
guint64
weft_input_get_bytes_read (WeftInput *self)
{
  g_return_val_if_fail (WEFT_IS_INPUT (self), 0);

  return self->bytes_read;
}

/**
 * weft_input_make_seekable:
 * @self: the input
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Copies an input that cannot seek to a temporary file. Call it before the first read.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_input_make_seekable (WeftInput *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileIOStream) spool = NULL;
  g_autofree guint8 *buffer = NULL;
  gint64 size = 0;
  gssize count;

  g_return_val_if_fail (WEFT_IS_INPUT (self), FALSE);

  if (!ensure_open (self, cancellable, error))
    return FALSE;
  if (weft_input_get_size (self) >= 0)
    return TRUE;
  spool = _weft_scratch_new (error);
  if (spool == NULL)
    return FALSE;

  buffer = g_malloc (SPOOL_SIZE);
  while ((count = g_input_stream_read (G_INPUT_STREAM (self), buffer, SPOOL_SIZE, cancellable,
                                       error)) != 0)
    {
      if (count < 0 || !_weft_scratch_write (spool, size, buffer, count, error))
        return FALSE;
      size += count;
    }

  g_set_object (&self->base, g_io_stream_get_input_stream (G_IO_STREAM (spool)));
  self->spool = g_steal_pointer (&spool);
  self->origin = 0;
  self->size = size;
  return weft_input_seek (self, 0, cancellable, error);
}

/**
 * weft_input_seek:
 * @self: the input
 * @offset: bytes from the input's start
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Moves the read position of an input whose size is known.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_input_seek (WeftInput *self, guint64 offset, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_INPUT (self) && weft_input_get_size (self) >= 0, FALSE);

  if (!ensure_open (self, cancellable, error))
    return FALSE;
  g_byte_array_set_size (self->peeked, 0);
  self->has_left_start = offset > 0;
  return g_seekable_seek (G_SEEKABLE (self->base),
                          self->origin + (goffset) MIN (offset, (guint64) self->size), G_SEEK_SET,
                          cancellable, error) ||
         blame (self, error);
}

/**
 * weft_input_can_grow:
 * @self: the input
 *
 * Checks whether more bytes may come after the end.
 *
 * Returns: whether the input is a followed file, whose end is not final
 *
 * Since: 1.0
 */
gboolean
weft_input_can_grow (WeftInput *self)
{
  return self->follow && !self->has_caught_up && self->unpacker == NULL && self->spool == NULL &&
         _weft_growth_get_fd (self->base) >= 0;
}

/**
 * weft_input_is_ready:
 * @self: the input
 *
 * Checks for bytes without waiting.
 *
 * Returns: whether bytes are known to be there, so that a read will not wait for the writer
 *
 * Since: 1.0
 */
gboolean
weft_input_is_ready (WeftInput *self)
{
  int fd = _weft_growth_get_fd (self->base);

  if (self->peeked->len > 0)
    return TRUE;
  if (fd >= 0)
    return _weft_growth_count_unread (fd) > 0;
  return G_IS_POLLABLE_INPUT_STREAM (self->base) &&
         g_pollable_input_stream_can_poll (G_POLLABLE_INPUT_STREAM (self->base)) &&
         g_pollable_input_stream_is_readable (G_POLLABLE_INPUT_STREAM (self->base));
}

/**
 * weft_input_wait:
 * @self: the input
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Sleeps until an input that can grow has done so.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_input_wait (WeftInput *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_INPUT (self) && weft_input_can_grow (self), FALSE);

  /* The caller reads once more, and so gets all that was written before the stop. */
  self->has_caught_up = g_atomic_int_get (&self->stops_following);
  return _weft_growth_wait (_weft_growth_get_fd (self->base), &self->watch, &self->stops_following,
                            cancellable, error) ||
         blame (self, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <unistd.h>

#include "weft-input-private.h"
#include "weft-scratch-private.h"
#include "weft-symbol-files-private.h"

#define BY_ID ".build-id/"
#define BY_PATH "by-path/"
#define MAX_ID_DIGITS 40
/* An unpacked file has no name, so its path leads through its descriptor. Without /proc, the path
 * is one that only _weft_symbol_files_reopen() knows, and that no recording can give. */
#define DESCRIPTORS "/proc/self/fd/"
#define BARE_DESCRIPTOR "descriptor:"

typedef struct
{
  char *name;
  char *path;
  GFileIOStream *scratch; /* may be NULL */
} Entry;

struct _WeftSymbolFiles
{
  GRecMutex lock;
  GHashTable *entries;
  WeftSymbolsLoader loader; /* NULL once it has run */
  GFile *archive;
  GError *failure;
};

static const char *const role_keys[WEFT_N_SYMBOLS_ROLES] = {
  [WEFT_SYMBOLS_ARCHIVED] = "weft-symbols-archived",
  [WEFT_SYMBOLS_BESIDE] = "weft-symbols-beside",
  [WEFT_SYMBOLS_USED] = "weft-symbols-used",
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_free (entry->name);
  g_free (entry->path);
  g_clear_object (&entry->scratch);
  g_free (entry);
}

WeftSymbolFiles *
_weft_symbol_files_new (void)
{
  WeftSymbolFiles *self = g_atomic_rc_box_new0 (WeftSymbolFiles);

  g_rec_mutex_init (&self->lock);
  self->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, entry_free);
  return self;
}

/* A set that is empty until _weft_symbol_files_load(). */
WeftSymbolFiles *
_weft_symbol_files_new_lazy (WeftSymbolsLoader loader, GFile *archive)
{
  WeftSymbolFiles *self = _weft_symbol_files_new ();

  self->loader = loader;
  self->archive = g_object_ref (archive);
  return self;
}

WeftSymbolFiles *
_weft_symbol_files_ref (WeftSymbolFiles *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftSymbolFiles *self = data;

  g_rec_mutex_clear (&self->lock);
  g_hash_table_unref (self->entries);
  g_clear_object (&self->archive);
  g_clear_error (&self->failure);
}

void
_weft_symbol_files_unref (WeftSymbolFiles *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/* As in perf's build-id cache. @kind is "elf", "debug", "vdso" or "kallsyms". */
char *
_weft_symbol_name_for_id (const char *build_id, const char *kind)
{
  return g_strdup_printf (BY_ID "%.2s/%s/%s", build_id, build_id + MIN (strlen (build_id), 2),
                          kind);
}

/* For what has no build id. The recording chose @path, so it may not lead out of the folder when
 * tar unpacks the archive. */
char *
_weft_symbol_name_for_path (const char *path, const char *kind)
{
  g_autofree char *plain = g_canonicalize_filename (path, "/");

  return g_build_filename (BY_PATH, plain, kind, NULL);
}

gboolean
_weft_is_symbol_name_for_path (const char *name)
{
  return g_str_has_prefix (name, BY_PATH);
}

/* perf cuts a long id to 20 bytes, and older versions pad a short one with zeros. */
static char *
dup_key (const char *name)
{
  const char *kind = strrchr (name, '/');
  gsize length = kind != NULL ? (gsize) (kind - name) : 0;

  if (kind == NULL || !g_str_has_prefix (name, BY_ID))
    return g_strdup (name);
  length = MIN (length, strlen (BY_ID "/") + MAX_ID_DIGITS);
  while (name[length - 1] == '0')
    length--;
  return g_strdup_printf ("%.*s%s", (int) length, name, kind);
}

/* The first file of a name stays, so the path that was found for it stays valid. */
static void
add_entry (WeftSymbolFiles *self, const char *name, const char *path, GFileIOStream *scratch)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  g_autofree char *key = dup_key (name);
  Entry *entry;

  if (g_hash_table_contains (self->entries, key))
    return;
  entry = g_new (Entry, 1);
  *entry =
      (Entry){ g_strdup (name), g_strdup (path), scratch != NULL ? g_object_ref (scratch) : NULL };
  g_hash_table_insert (self->entries, g_steal_pointer (&key), entry);
}

/* @self may be NULL, as in the functions below. */
void
_weft_symbol_files_add (WeftSymbolFiles *self, const char *name, const char *path)
{
  if (self != NULL)
    add_entry (self, name, path, NULL);
}

void
_weft_symbol_files_add_scratch (WeftSymbolFiles *self, const char *name, GFileIOStream *scratch)
{
  GInputStream *stream = g_io_stream_get_input_stream (G_IO_STREAM (scratch));
  g_autofree char *path = g_strdup_printf (
      "%s%d", g_file_test (DESCRIPTORS, G_FILE_TEST_IS_DIR) ? DESCRIPTORS : BARE_DESCRIPTOR,
      g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (stream)));

  if (self != NULL)
    add_entry (self, name, path, scratch);
}

void
_weft_symbol_files_add_bytes (WeftSymbolFiles *self, const char *name, GBytes *bytes)
{
  g_autoptr (GFileIOStream) scratch = self != NULL ? _weft_scratch_new (NULL) : NULL;

  if (scratch != NULL && _weft_scratch_write (scratch, 0, g_bytes_get_data (bytes, NULL),
                                              g_bytes_get_size (bytes), NULL))
    _weft_symbol_files_add_scratch (self, name, scratch);
}

/* No other thread may be using @other. */
void
_weft_symbol_files_add_all (WeftSymbolFiles *self, WeftSymbolFiles *other)
{
  g_autoptr (GList) entries = g_hash_table_get_values (other->entries);

  for (GList *item = entries; item != NULL; item = item->next)
    {
      const Entry *entry = item->data;

      add_entry (self, entry->name, entry->path, entry->scratch);
    }
}

void
_weft_symbol_files_load (WeftSymbolFiles *self, GCancellable *cancellable)
{
  g_autoptr (GRecMutexLocker) locker = self != NULL ? g_rec_mutex_locker_new (&self->lock) : NULL;

  if (self == NULL || self->loader == NULL)
    return;
  self->loader (self, self->archive, cancellable, &self->failure);
  self->loader = NULL;
}

/* Why loading ended early, or NULL. */
const GError *
_weft_symbol_files_get_failure (WeftSymbolFiles *self)
{
  g_autoptr (GRecMutexLocker) locker = self != NULL ? g_rec_mutex_locker_new (&self->lock) : NULL;

  return self != NULL ? self->failure : NULL;
}

/* A path for _weft_open_regular(), which lasts as long as the set; or NULL. */
const char *
_weft_symbol_files_find (WeftSymbolFiles *self, const char *name)
{
  g_autoptr (GRecMutexLocker) locker = self != NULL ? g_rec_mutex_locker_new (&self->lock) : NULL;
  g_autofree char *key = self != NULL ? dup_key (name) : NULL;
  const Entry *entry = self != NULL ? g_hash_table_lookup (self->entries, key) : NULL;

  return entry != NULL ? entry->path : NULL;
}

/* The names in order. Free the list, and not them. */
GList *
_weft_symbol_files_list (WeftSymbolFiles *self)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  GList *names = g_hash_table_get_values (self->entries);

  for (GList *item = names; item != NULL; item = item->next)
    item->data = ((Entry *) item->data)->name;
  return g_list_sort (names, (GCompareFunc) strcmp);
}

/* A new descriptor if @path is that of an unpacked file on a system without /proc; else -1. */
int
_weft_symbol_files_reopen (const char *path)
{
  guint64 number;
  int fd = g_str_has_prefix (path, BARE_DESCRIPTOR) &&
                   g_ascii_string_to_unsigned (path + strlen (BARE_DESCRIPTOR), 10, 0, G_MAXINT,
                                               &number, NULL)
               ? fcntl ((int) number, F_DUPFD_CLOEXEC, 0)
               : -1;

  if (fd >= 0)
    lseek (fd, 0, SEEK_SET);
  return fd;
}

void
_weft_input_set_symbols (WeftInput *input, WeftSymbolsRole role, WeftSymbolFiles *files)
{
  g_object_set_data_full (G_OBJECT (input), role_keys[role], _weft_symbol_files_ref (files),
                          (GDestroyNotify) _weft_symbol_files_unref);
}

/* Gives an unpacked recording its archive's symbols until it is closed. Each holds a descriptor,
 * which would otherwise wait for a script's garbage collector. */
void
_weft_input_lend_symbols (WeftInput *input, WeftSymbolFiles *files)
{
  g_object_set_data_full (g_object_get_data (G_OBJECT (input), WEFT_INPUT_BACKING),
                          role_keys[WEFT_SYMBOLS_ARCHIVED], _weft_symbol_files_ref (files),
                          (GDestroyNotify) _weft_symbol_files_unref);
}

/* May be NULL. */
WeftSymbolFiles *
_weft_input_get_symbols (WeftInput *input, WeftSymbolsRole role)
{
  WeftSymbolFiles *own = g_object_get_data (G_OBJECT (input), role_keys[role]);
  GObject *backing = g_object_get_data (G_OBJECT (input), WEFT_INPUT_BACKING);

  return own != NULL || backing == NULL ? own : g_object_get_data (backing, role_keys[role]);
}

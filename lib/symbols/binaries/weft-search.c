/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weft-search-private.h"

void
_weft_search_init (WeftSearch *self)
{
  *self = (WeftSearch){ .debug_dirs = g_ptr_array_new_with_free_func (g_free) };
}

void
_weft_search_clear (WeftSearch *self)
{
  g_free (self->sysroot);
  g_free (self->kallsyms);
  g_free (self->recording_path);
  g_ptr_array_unref (self->debug_dirs);
  for (guint role = 0; role < WEFT_N_SYMBOLS_ROLES; role++)
    g_clear_pointer (&self->files[role], _weft_symbol_files_unref);
}

void
_weft_search_use_archives_of (WeftSearch *self, WeftInput *input)
{
  for (guint role = 0; role < WEFT_N_SYMBOLS_ROLES; role++)
    if (self->files[role] == NULL && _weft_input_get_symbols (input, role) != NULL)
      self->files[role] = _weft_symbol_files_ref (_weft_input_get_symbols (input, role));
}

/* The path of the file called @name in an archive that has been unpacked, or NULL. */
const char *
_weft_search_find_archived (const WeftSearch *self, const char *name)
{
  return _weft_symbol_files_find (self->files[WEFT_SYMBOLS_ARCHIVED], name);
}

/* The same for perf's archive beside the recording. Ask last, because this unpacks it. */
const char *
_weft_search_find_beside (const WeftSearch *self, const char *name)
{
  _weft_symbol_files_load (self->files[WEFT_SYMBOLS_BESIDE], self->cancellable);
  return _weft_symbol_files_find (self->files[WEFT_SYMBOLS_BESIDE], name);
}

/* An archive that is being made gets the file at @path as @name. */
void
_weft_search_note_use (const WeftSearch *self, const char *name, const char *path)
{
  _weft_symbol_files_add (self->files[WEFT_SYMBOLS_USED], name, path);
}

/* Returns -1 for anything but a regular file. Even opening a device can have effects. */
int
_weft_open_regular (const char *path)
{
  int fd = path != NULL ? _weft_symbol_files_reopen (path) : -1;
  struct stat status;

  if (fd >= 0 || path == NULL || stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return fd;
  fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (fd < 0 || (fstat (fd, &status) == 0 && S_ISREG (status.st_mode)))
    return fd;
  close (fd);
  return -1;
}

FILE *
_weft_fopen_regular (const char *path)
{
  int fd = _weft_open_regular (path);

  return fd >= 0 ? fdopen (fd, "r") : NULL;
}

/* In hexadecimal, or NULL. */
char *
_weft_elf_dup_build_id (Elf *elf)
{
  const void *id;
  gssize length = dwelf_elf_gnu_build_id (elf, &id);

  return length > 0 ? _weft_slice_dup_digest (&(WeftSlice){ id, .length = length }) : NULL;
}

/* perf cuts a long id to 20 bytes, and older versions pad a short one with zeros. */
gboolean
_weft_build_id_matches (const char *recorded, const char *found)
{
  gsize length = found != NULL ? MIN (strlen (found), WEFT_MAX_RECORDED_ID_LENGTH) : 0;

  return length > 0 && strncmp (recorded, found, length) == 0 &&
         strspn (recorded + length, "0") == strlen (recorded + length);
}

char *
_weft_search_dup_rooted (const WeftSearch *self, const char *path)
{
  return g_build_filename (self->sysroot != NULL ? self->sysroot : "/", path, NULL);
}

static char *
dup_by_id (const char *folder, const char *build_id, const char *suffix)
{
  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, build_id, build_id + 2, suffix);
}

/* A file in perf's cache. @suffix is "/elf", "/debug", "/vdso", "/kallsyms", or "" for old perfs.
 */
char *
_weft_search_dup_cached (const char *build_id, const char *suffix)
{
  const char *chosen = g_getenv ("PERF_BUILDID_DIR");
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".debug", NULL);

  return dup_by_id (chosen != NULL ? chosen : usual, build_id, suffix);
}

/* The places where the binary that was mapped from @path may be, the likeliest first. */
GPtrArray *
_weft_search_list_binaries (const WeftSearch *self, const char *path, const char *build_id)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = g_path_get_basename (path);

  if (path[0] == '/')
    g_ptr_array_add (paths, _weft_search_dup_rooted (self, path));
  if (build_id == NULL)
    return paths;
  g_ptr_array_add (paths, _weft_search_dup_cached (build_id, path[0] == '/' ? "/elf" : "/vdso"));
  g_ptr_array_add (paths, _weft_search_dup_cached (build_id, ""));
  for (guint i = 0; i < self->debug_dirs->len; i++)
    {
      g_ptr_array_add (paths, dup_by_id (self->debug_dirs->pdata[i], build_id, ""));
      g_ptr_array_add (paths, dup_by_id (self->debug_dirs->pdata[i], build_id, "/elf"));
      g_ptr_array_add (paths, g_build_filename (self->debug_dirs->pdata[i], name, NULL));
    }
  if (self->recording_path != NULL)
    {
      g_autofree char *folder = g_path_get_dirname (self->recording_path);

      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
    }
  if (self->sysroot != NULL && path[0] == '/')
    g_ptr_array_add (paths, g_strdup (path));
  return paths;
}

static void
add_debug_paths (GPtrArray *paths, const char *root, const char *folder, const char *build_id,
                 const char *link)
{
  if (build_id != NULL)
    g_ptr_array_add (paths, dup_by_id (root, build_id, ".debug"));
  if (link == NULL)
    return;
  g_ptr_array_add (paths, g_build_filename (root, folder, link, NULL));
  g_ptr_array_add (paths, g_build_filename (root, link, NULL));
}

/* The places where its debug file may be. @build_id and the debug @link may be NULL. */
GPtrArray *
_weft_search_list_debug_files (const WeftSearch *self, const char *path, const char *build_id,
                               const char *link)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *beside = _weft_search_dup_rooted (self, folder);
  g_autofree char *system = _weft_search_dup_rooted (self, "usr/lib/debug");

  for (guint i = 0; i < self->debug_dirs->len; i++)
    add_debug_paths (paths, self->debug_dirs->pdata[i], folder, build_id, link);
  add_debug_paths (paths, system, folder, build_id, link);
  if (link != NULL)
    {
      g_ptr_array_add (paths, g_build_filename (beside, link, NULL));
      g_ptr_array_add (paths, g_build_filename (beside, ".debug", link, NULL));
    }
  if (build_id != NULL)
    g_ptr_array_add (paths, _weft_search_dup_cached (build_id, "/debug"));
  return paths;
}

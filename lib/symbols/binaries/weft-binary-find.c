/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <elfutils/libdwelf.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "weft-binary-private.h"

/* Finds the very file that was recorded, and its debug file. What is at the recorded path today may
 * be another: the host's in place of a container's, or a later build. */

static WeftBinaryState
judge (WeftBinary *self, const WeftElfFile *file)
{
  g_autofree char *build_id = NULL;
  struct stat status;
  GElf_Ehdr header;

  if (file->fd < 0)
    return WEFT_BINARY_MISSING;
  if (gelf_getehdr (file->elf, &header) == NULL || fstat (file->fd, &status) != 0 ||
      header.e_shoff + (guint64) header.e_shnum * header.e_shentsize > (guint64) status.st_size)
    return WEFT_BINARY_UNREADABLE;
  /* A 64-bit kernel also runs 32-bit programs, of another ELF machine. */
  if (self->build_id == NULL)
    return self->evidence.machine == 0 || header.e_machine == self->evidence.machine ||
                   header.e_machine == (self->evidence.machine == EM_X86_64 ? EM_386 : EM_ARM)
               ? WEFT_BINARY_FOUND
               : WEFT_BINARY_UNREADABLE;
  build_id = _weft_elf_dup_build_id (file->elf);
  return _weft_build_id_matches (self->build_id, build_id) ? WEFT_BINARY_FOUND
                                                           : WEFT_BINARY_DIFFERENT;
}

static gboolean
can_compare_inodes (WeftBinary *self)
{
  return self->evidence.inode != 0 && self->search->same_host;
}

/* perf takes a build id from whatever is at the path when the recording ends. If that file is still
 * there, and is not the one that was mapped, the id would only lead to more copies of it. */
static gboolean
has_id_of_another_file (WeftBinary *self)
{
  g_auto (WeftElfFile) file = { -1 };

  if (self->build_id == NULL || !self->evidence.id_is_by_path || !can_compare_inodes (self) ||
      !self->search->same_boot)
    return FALSE;
  file = _weft_elf_file_open (self->path);
  return judge (self, &file) == WEFT_BINARY_FOUND &&
         _weft_binary_was_replaced_while_recording (self, &file);
}

/* With no build id, a file that @is_trusted needs no other proof. */
static gboolean
try_path (WeftBinary *self, const char *path, gboolean is_trusted)
{
  g_auto (WeftElfFile) file = _weft_elf_file_open (path);
  WeftBinaryState state = judge (self, &file);

  if (state == WEFT_BINARY_FOUND && self->build_id == NULL && !is_trusted)
    state = _weft_binary_compare_file (self, &file);
  if (state == WEFT_BINARY_FOUND)
    self->found_path = g_strdup (path);
  if (state == WEFT_BINARY_FOUND || self->state == WEFT_BINARY_MISSING)
    self->state = state;
  return state == WEFT_BINARY_FOUND;
}

static gboolean
try_usual_places (WeftBinary *self)
{
  const WeftSearch *search = self->search;
  g_autoptr (GPtrArray) paths = _weft_search_list_binaries (search, self->path, self->build_id);
  g_autofree char *name = g_path_get_basename (self->path);

  /* The path now belongs to the file's successor, so only the user can say where a copy is. */
  if (self->evidence.is_deleted && self->build_id == NULL)
    {
      self->state = WEFT_BINARY_DELETED;
      if (search->sysroot == NULL)
        g_ptr_array_set_size (paths, 0);
      for (guint i = 0; i < search->debug_dirs->len; i++)
        g_ptr_array_add (paths, g_build_filename (search->debug_dirs->pdata[i], name, NULL));
    }
  for (guint i = 0; i < paths->len; i++)
    if (try_path (self, paths->pdata[i],
                  search->sysroot != NULL || self->evidence.is_deleted ||
                      !can_compare_inodes (self)))
      return TRUE;
  return FALSE;
}

/* A process that still runs shows its own view of the file system, and even its deleted files. */
static gboolean
try_process (WeftBinary *self)
{
  const WeftEvidence *recorded = &self->evidence;
  g_autofree char *in_root = g_strdup_printf ("/proc/%d/root%s", recorded->pid, self->path);
  g_autofree char *mapped =
      g_strdup_printf ("/proc/%d/map_files/%" G_GINT64_MODIFIER "x-%" G_GINT64_MODIFIER "x",
                       recorded->pid, recorded->start, recorded->start + recorded->length);
  g_autofree char *program = g_strdup_printf ("/proc/%d/exe", recorded->pid);
  WeftBinaryState state = self->state;

  if (recorded->pid <= 0 || !self->search->same_host || self->path[0] != '/' ||
      (self->build_id == NULL && recorded->inode == 0))
    return FALSE;
  /* Only a privileged user may open map_files. */
  if (try_path (self, mapped, FALSE) || try_path (self, program, FALSE) ||
      (!recorded->is_deleted && try_path (self, in_root, FALSE)))
    return TRUE;
  self->state = state;
  return FALSE;
}

/* The kernel gives every process the same vdso, so this process's own may serve. May be NULL. */
GBytes *
_weft_dup_own_vdso (void)
{
  const GElf_Ehdr *header = GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR));

  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64)
    return NULL;
  return g_bytes_new_static (header,
                             header->e_shoff + (gsize) header->e_shnum * header->e_shentsize);
}

static gboolean
try_own_vdso (WeftBinary *self)
{
  g_auto (WeftElfFile) file = { -1 };

  if (!g_str_equal (self->path, WEFT_VDSO_NAME) ||
      (self->build_id == NULL && !self->search->same_release))
    return FALSE;
  self->image = _weft_dup_own_vdso ();
  if (self->image == NULL)
    return FALSE;
  file = _weft_binary_open_file (self);
  self->state = judge (self, &file);
  if (self->state != WEFT_BINARY_FOUND)
    g_clear_pointer (&self->image, g_bytes_unref);
  return self->image != NULL;
}

/* What an archive calls its file of this @kind. Without a build id, the inode tells it from other
 * files that were mapped from the same path. */
static char *
dup_archive_name (WeftBinary *self, const char *kind)
{
  g_autofree char *place = g_strdup_printf ("%s/%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT, kind,
                                            self->evidence.inode, self->evidence.generation);

  return self->build_id != NULL ? _weft_symbol_name_for_id (self->build_id, kind)
                                : _weft_symbol_name_for_path (self->path, place);
}

static char *
dup_own_archive_name (WeftBinary *self)
{
  return dup_archive_name (self, self->path[0] == '/' ? "elf" : "vdso");
}

static gboolean
find_locally (WeftBinary *self)
{
  g_autofree char *name = NULL;

  self->state = WEFT_BINARY_MISSING;
  if (has_id_of_another_file (self))
    g_clear_pointer (&self->build_id, g_free);
  name = dup_own_archive_name (self);
  return try_path (self, _weft_search_find_archived (self->search, name), TRUE) ||
         try_usual_places (self) || try_process (self) || try_own_vdso (self) ||
         (self->build_id != NULL &&
          try_path (self, _weft_search_find_beside (self->search, name), TRUE));
}

/* Sets the state, and where the file is. */
void
_weft_binary_find_file (WeftBinary *self)
{
  g_autofree char *downloaded =
      find_locally (self) ? NULL
                          : _weft_download_binary (self->build_id, self->search->cancellable);
  g_autofree char *name = dup_own_archive_name (self);

  if (downloaded != NULL)
    try_path (self, downloaded, FALSE);
  if (self->found_path != NULL)
    _weft_search_note_use (self->search, name, self->found_path);
  else if (self->image != NULL)
    _weft_symbol_files_add_bytes (self->search->files[WEFT_SYMBOLS_USED], name, self->image);
}

/* Whether the binary is on this machine. */
WeftBinaryState
_weft_binary_probe (const WeftSearch *search, const char *path, const char *build_id)
{
  WeftBinary *self = _weft_binary_new (search, path, build_id);
  WeftBinaryState state = find_locally (self) ? WEFT_BINARY_FOUND : self->state;

  _weft_binary_free (self);
  return state;
}

static gboolean
has_checksum (int fd, GElf_Word expected)
{
  guint8 buffer[1 << 14];
  uLong checksum = 0;
  gssize count;

  while ((count = read (fd, buffer, sizeof buffer)) > 0)
    checksum = crc32 (checksum, buffer, count);
  return checksum == expected;
}

static gboolean
try_debug_file (WeftBinary *self, const char *path, GElf_Word link_checksum)
{
  g_auto (WeftElfFile) file =
      _weft_elf_file_open (g_strcmp0 (path, self->found_path) != 0 ? path : NULL);
  WeftBinaryState state = judge (self, &file);

  if (state == WEFT_BINARY_MISSING)
    return FALSE;
  if (state != WEFT_BINARY_FOUND ||
      (self->build_id == NULL && !has_checksum (file.fd, link_checksum)))
    {
      _weft_binary_note_unread (self, path);
      return FALSE;
    }
  g_clear_pointer (&self->unread_debug_path, g_free);
  self->debug_path = g_strdup (path);
  return TRUE;
}

/* @elf is the binary itself, or NULL. */
void
_weft_binary_find_debug_file (WeftBinary *self, Elf *elf)
{
  GElf_Word checksum = 0;
  const char *link = elf != NULL ? dwelf_elf_gnu_debuglink (elf, &checksum) : NULL;
  g_autoptr (GPtrArray) paths =
      _weft_search_list_debug_files (self->search, self->path, self->build_id, link);
  g_autofree char *name = dup_archive_name (self, "debug");
  g_autofree char *downloaded = NULL;
  gboolean is_found =
      try_debug_file (self, _weft_search_find_archived (self->search, name), checksum);

  for (guint i = 0; i < paths->len && !is_found; i++)
    is_found = try_debug_file (self, paths->pdata[i], checksum);
  /* Few binaries have a debug file, so that alone is no reason to unpack perf's archive. */
  if (!is_found &&
      !try_debug_file (
          self, _weft_symbol_files_find (self->search->files[WEFT_SYMBOLS_BESIDE], name), checksum))
    {
      downloaded = _weft_download_debug_file (self->build_id, self->search->cancellable);
      try_debug_file (self, downloaded, checksum);
    }
  if (self->debug_path != NULL)
    _weft_search_note_use (self->search, name, self->debug_path);
}

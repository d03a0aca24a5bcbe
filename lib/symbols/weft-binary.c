/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <elfutils/libdwelf.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "weft-binary-private.h"

#define SMALLEST_PAGE 4096

typedef struct
{
  guint64 offset;
  guint64 size;
  guint64 address;
} Segment;

typedef struct
{
  int fd;
  Elf *elf;
} ElfFile;

static void
elf_file_clear (ElfFile *self)
{
  g_clear_pointer (&self->elf, elf_end);
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ElfFile, elf_file_clear)

static ElfFile
open_fd (int fd)
{
  elf_version (EV_CURRENT);
  return (ElfFile){ fd, fd >= 0 ? elf_begin (fd, ELF_C_READ, NULL) : NULL };
}

static ElfFile
open_main (WeftBinary *self)
{
  return open_fd (self->image != NULL ? _weft_open_memory (g_bytes_get_data (self->image, NULL),
                                                           g_bytes_get_size (self->image))
                                      : _weft_open_regular (self->found_path));
}

/* Gives up the descriptor, and keeps what has been read. */
static Elf *
detach (ElfFile *file)
{
  elf_cntl (file->elf, ELF_C_FDDONE);
  return g_steal_pointer (&file->elf);
}

WeftBinary *
_weft_binary_new (const WeftSearch *search, const char *path, const char *build_id)
{
  WeftBinary *self = g_new0 (WeftBinary, 1);

  self->search = search;
  self->path = g_strdup (path);
  self->build_id = g_strdup (build_id);
  self->segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  return self;
}

void
_weft_binary_free (WeftBinary *self)
{
  g_free (self->path);
  g_free (self->build_id);
  g_free (self->found_path);
  g_free (self->debug_path);
  g_clear_pointer (&self->image, g_bytes_unref);
  g_array_unref (self->segments);
  g_clear_pointer (&self->symtab, _weft_symtab_free);
  g_clear_pointer (&self->scopes, _weft_dwarf_free);
  dwarf_end (self->debug.dwarf);
  elf_end (self->debug.elf);
  dwarf_end (self->shared_debug.dwarf);
  elf_end (self->shared_debug.elf);
  dwarf_cfi_end (self->cfi);
  elf_end (self->cfi_elf);
  g_free (self);
}

static WeftBinaryState
judge (WeftBinary *self, const ElfFile *file)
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
    return self->machine == 0 || header.e_machine == self->machine ||
                   header.e_machine == (self->machine == EM_X86_64 ? EM_386 : EM_ARM)
               ? WEFT_BINARY_FOUND
               : WEFT_BINARY_UNREADABLE;
  build_id = _weft_elf_dup_build_id (file->elf);
  return _weft_build_id_matches (self->build_id, build_id) ? WEFT_BINARY_FOUND
                                                           : WEFT_BINARY_DIFFERENT;
}

/* An inode means something only on its own device. A rebuilt file often gets the old one's
 * number, with a new generation. */
static gboolean
is_replaced (WeftBinary *self, int fd)
{
  const WeftInode *recorded = &self->inode;
  long generation = 0;
  struct stat status;

  if (self->build_id != NULL || recorded->number == 0 || !self->search->same_host ||
      self->search->sysroot != NULL || fstat (fd, &status) != 0 ||
      status.st_dev != recorded->device)
    return FALSE;
  return status.st_ino != recorded->number ||
         (recorded->generation != 0 && ioctl (fd, FS_IOC_GETVERSION, &generation) == 0 &&
          (guint32) generation != (guint32) recorded->generation);
}

static gboolean
try_path (WeftBinary *self, const char *path)
{
  g_auto (ElfFile) file = open_fd (_weft_open_regular (path));
  WeftBinaryState state = judge (self, &file);

  if (state == WEFT_BINARY_FOUND && is_replaced (self, file.fd))
    state = WEFT_BINARY_REPLACED;
  if (state == WEFT_BINARY_FOUND)
    self->found_path = g_strdup (path);
  if (state == WEFT_BINARY_FOUND || self->state == WEFT_BINARY_MISSING)
    self->state = state;
  return state == WEFT_BINARY_FOUND;
}

/* The kernel gives every process the same vdso, so this process's own may serve. */
static gboolean
try_own_vdso (WeftBinary *self)
{
  const GElf_Ehdr *header = GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR));
  g_auto (ElfFile) file = { -1 };

  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64 ||
      !g_str_equal (self->path, "[vdso]") ||
      (self->build_id == NULL && !self->search->same_release))
    return FALSE;
  self->image =
      g_bytes_new_static (header, header->e_shoff + (gsize) header->e_shnum * header->e_shentsize);
  file = open_main (self);
  self->state = judge (self, &file);
  if (self->state != WEFT_BINARY_FOUND)
    g_clear_pointer (&self->image, g_bytes_unref);
  return self->image != NULL;
}

static gboolean
find_locally (WeftBinary *self)
{
  g_autoptr (GPtrArray) paths =
      _weft_search_list_binaries (self->search, self->path, self->build_id);

  self->state = WEFT_BINARY_MISSING;
  for (guint i = 0; i < paths->len; i++)
    if (try_path (self, paths->pdata[i]))
      return TRUE;
  return try_own_vdso (self);
}

static void
find_main (WeftBinary *self)
{
  g_autofree char *downloaded =
      find_locally (self) ? NULL
                          : _weft_search_download (self->search, "executable", self->build_id);

  if (downloaded != NULL)
    try_path (self, downloaded);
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
is_debug_file (WeftBinary *self, const char *path, GElf_Word link_checksum)
{
  g_auto (ElfFile) file =
      open_fd (g_strcmp0 (path, self->found_path) != 0 ? _weft_open_regular (path) : -1);
  guint8 buffer[1 << 14];
  uLong checksum = 0;
  gssize count;

  if (judge (self, &file) != WEFT_BINARY_FOUND)
    return FALSE;
  if (self->build_id != NULL)
    return TRUE;
  while ((count = read (file.fd, buffer, sizeof buffer)) > 0)
    checksum = crc32 (checksum, buffer, count);
  return checksum == link_checksum;
}

static void
find_debug_file (WeftBinary *self, Elf *elf)
{
  GElf_Word checksum = 0;
  const char *link = elf != NULL ? dwelf_elf_gnu_debuglink (elf, &checksum) : NULL;
  g_autoptr (GPtrArray) paths =
      _weft_search_list_debug_files (self->search, self->path, self->build_id, link);
  g_autofree char *downloaded = NULL;

  for (guint i = 0; i < paths->len; i++)
    if (is_debug_file (self, paths->pdata[i], checksum))
      {
        self->debug_path = g_strdup (paths->pdata[i]);
        return;
      }
  downloaded = _weft_search_download (self->search, "debuginfo", self->build_id);
  if (downloaded != NULL && is_debug_file (self, downloaded, checksum))
    self->debug_path = g_steal_pointer (&downloaded);
}

/* A debug file keeps the segments' addresses and not their offsets. A mapping as long as the
 * segment supplies the offset. */
static void
read_segments (WeftBinary *self, Elf *elf, gboolean is_debug_file)
{
  GElf_Phdr header;

  for (int i = 0; gelf_getphdr (elf, i, &header) != NULL; i++)
    {
      guint64 lead = header.p_vaddr % SMALLEST_PAGE;
      guint64 length = (lead + header.p_memsz + SMALLEST_PAGE - 1) / SMALLEST_PAGE * SMALLEST_PAGE;

      if (header.p_type != PT_LOAD || (header.p_flags & PF_X) == 0)
        continue;
      if (!is_debug_file && header.p_filesz > 0)
        g_array_append_vals (self->segments,
                             &(Segment){ header.p_offset, header.p_filesz, header.p_vaddr }, 1);
      else if (length == self->first_length)
        g_array_append_vals (
            self->segments, &(Segment){ self->first_offset + lead, header.p_memsz, header.p_vaddr },
            1);
    }
}

/* Finds the files and reads the symbols, the first time. Returns whether there are any. */
gboolean
_weft_binary_open (WeftBinary *self)
{
  g_auto (ElfFile) main_file = { -1 };
  g_auto (ElfFile) debug_file = { -1 };
  GElf_Shdr section;

  if (self->state != WEFT_BINARY_UNOPENED)
    return self->state == WEFT_BINARY_FOUND;
  find_main (self);
  main_file = open_main (self);
  if (main_file.elf != NULL)
    {
      char *own_id = _weft_elf_dup_build_id (main_file.elf);

      g_free (self->build_id);
      self->build_id = own_id;
    }
  if (main_file.elf == NULL ||
      _weft_elf_find_section (main_file.elf, ".debug_info", &section) == NULL)
    find_debug_file (self, main_file.elf);
  debug_file = open_fd (_weft_open_regular (self->debug_path));
  if (main_file.elf == NULL && debug_file.elf == NULL)
    {
      if (self->state == WEFT_BINARY_FOUND)
        self->state = WEFT_BINARY_UNREADABLE;
      return FALSE;
    }

  self->state = WEFT_BINARY_FOUND;
  self->symtab = _weft_symtab_new ();
  read_segments (self, main_file.elf != NULL ? main_file.elf : debug_file.elf,
                 main_file.elf == NULL);
  if (!_weft_symtab_add_static (self->symtab, debug_file.elf) &&
      !_weft_symtab_add_static (self->symtab, main_file.elf))
    {
      _weft_symtab_add_dynamic (self->symtab, main_file.elf);
      _weft_symtab_add_mini_debug_info (self->symtab, main_file.elf);
    }
  _weft_symtab_add_plt (self->symtab, main_file.elf);
  _weft_symtab_finish (self->symtab, FALSE);
  return TRUE;
}

/* The address that symbols and DWARF give to the code at a file @offset. */
gboolean
_weft_binary_find_address (WeftBinary *self, guint64 offset, guint64 *address)
{
  for (guint i = 0; _weft_binary_open (self) && i < self->segments->len; i++)
    {
      const Segment *segment = &g_array_index (self->segments, Segment, i);

      if (offset - segment->offset < segment->size)
        {
          *address = offset - segment->offset + segment->address;
          return TRUE;
        }
    }
  return FALSE;
}

/* A @link that is not absolute starts from where the file that holds it really is. */
static void
load_shared_debug (WeftBinary *self, const char *link, const char *build_id)
{
  g_autoptr (GPtrArray) paths =
      _weft_search_list_debug_files (self->search, self->path, build_id, NULL);
  const char *holder = self->debug_path != NULL ? self->debug_path : self->found_path;
  g_autofree char *resolved = holder != NULL ? realpath (holder, NULL) : NULL;
  g_autofree char *folder = g_path_get_dirname (resolved != NULL ? resolved : "/");

  g_ptr_array_add (paths, link[0] == '/' ? _weft_search_dup_rooted (self->search, link)
                                         : g_build_filename (folder, link, NULL));
  if (link[0] == '/' && self->search->sysroot != NULL)
    g_ptr_array_add (paths, g_strdup (link));
  for (guint i = 0; i < paths->len && self->shared_debug.dwarf == NULL; i++)
    {
      g_auto (ElfFile) file = open_fd (_weft_open_regular (paths->pdata[i]));
      g_autofree char *found = file.elf != NULL ? _weft_elf_dup_build_id (file.elf) : NULL;

      if (g_strcmp0 (found, build_id) == 0)
        self->shared_debug.dwarf = _weft_dwarf_begin (file.elf, NULL, NULL);
      if (self->shared_debug.dwarf != NULL)
        self->shared_debug.elf = detach (&file);
    }
  dwarf_setalt (self->debug.dwarf, self->shared_debug.dwarf);
}

static Dwarf *
get_dwarf (WeftBinary *self)
{
  g_auto (ElfFile) file = { -1 };
  g_autofree char *shared_path = NULL;
  g_autofree char *shared_id = NULL;

  if (self->tried_dwarf)
    return self->debug.dwarf;
  self->tried_dwarf = TRUE;
  file =
      self->debug_path != NULL ? open_fd (_weft_open_regular (self->debug_path)) : open_main (self);
  self->debug.dwarf = _weft_dwarf_begin (file.elf, &shared_path, &shared_id);
  if (self->debug.dwarf != NULL)
    self->debug.elf = detach (&file);
  if (shared_path != NULL)
    load_shared_debug (self, shared_path, shared_id);
  return self->debug.dwarf;
}

/* See _weft_dwarf_lookup(). */
void
_weft_binary_find_scopes (WeftBinary *self, guint64 address, GArray *scopes)
{
  if (get_dwarf (self) == NULL)
    return;
  if (self->scopes == NULL)
    self->scopes = _weft_dwarf_new (self->debug.dwarf);
  _weft_dwarf_lookup (self->scopes, address, self->search->inlines, scopes);
}

/* Takes the segment that leads to the call frame information out of libelf's copy of the headers.
 * Returns whether there was one. */
static gboolean
hide_cfi_segment (Elf *elf)
{
  gboolean found = FALSE;
  GElf_Phdr header;

  for (int i = 0; gelf_getphdr (elf, i, &header) != NULL; i++)
    if (header.p_type == PT_GNU_EH_FRAME)
      {
        header.p_type = PT_NULL;
        found |= gelf_update_phdr (elf, i, &header);
      }
  return found;
}

/* Where the sections fail it, libdw turns to the segment and reads the whole file, and libelf then
 * leaks the sections that it had read. So that way is taken apart, with the whole file first. */
static void
load_cfi (WeftBinary *self)
{
  g_auto (ElfFile) file = open_main (self);
  gboolean has_segment = hide_cfi_segment (file.elf);

  self->cfi = dwarf_getcfi_elf (file.elf);
  if (self->cfi == NULL && has_segment)
    {
      elf_file_clear (&file);
      file = open_main (self);
      if (elf_rawfile (file.elf, NULL) != NULL)
        self->cfi = dwarf_getcfi_elf (file.elf);
    }
  if (self->cfi != NULL)
    self->cfi_elf = detach (&file);
}

/* The call frame information at @address, to be freed; or NULL. */
Dwarf_Frame *
_weft_binary_dup_call_frame (WeftBinary *self, guint64 address)
{
  Dwarf_Frame *frame = NULL;

  if (!self->tried_cfi)
    load_cfi (self);
  self->tried_cfi = TRUE;
  if (dwarf_cfi_addrframe (self->cfi, address, &frame) == 0 ||
      dwarf_cfi_addrframe (dwarf_getcfi (get_dwarf (self)), address, &frame) == 0)
    return frame;
  return NULL;
}

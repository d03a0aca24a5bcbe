/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <gelf.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weft-code-file-private.h"
#include "weft-elf-file-private.h"
#include "weft-search-private.h"

static void
free_place (gpointer data)
{
  WeftCodePlace *place = data;

  g_clear_pointer (&place->rule, _weft_rule_free);
  g_free (place);
}

/* @build_id may be NULL. */
WeftCodeFile *
_weft_code_file_new (const char *path, const char *build_id, guint64 inode)
{
  WeftCodeFile *self = g_new0 (WeftCodeFile, 1);

  self->path = g_strdup (path);
  self->build_id = g_strdup (build_id);
  self->inode = inode;
  self->fd = -1;
  self->places = g_hash_table_new_full (g_int64_hash, g_int64_equal, free_place, NULL);
  return self;
}

static void
close_file (WeftCodeFile *self)
{
  g_clear_pointer (&self->elf, elf_end);
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
}

void
_weft_code_file_free (WeftCodeFile *self)
{
  g_hash_table_unref (self->places);
  dwarf_cfi_end (self->cfi);
  close_file (self);
  g_free (self->path);
  g_free (self->build_id);
  g_free (self);
}

/* An overlay changes an inode's top bits. */
static gboolean
is_the_mapped_file (WeftCodeFile *self)
{
  g_autofree char *build_id = _weft_elf_dup_build_id (self->elf);
  struct stat status;

  if (self->build_id != NULL)
    return _weft_build_id_matches (self->build_id, build_id);
  return fstat (self->fd, &status) == 0 && (guint32) status.st_ino == (guint32) self->inode;
}

/* Takes @path. */
static gboolean
try_path (WeftCodeFile *self, char *path)
{
  self->fd = _weft_open_regular (path);
  self->elf = self->fd >= 0 ? elf_begin (self->fd, ELF_C_READ, NULL) : NULL;
  if (self->elf == NULL || !is_the_mapped_file (self))
    close_file (self);
  g_free (path);
  return self->elf != NULL;
}

/* The kernel gives every process the same vdso. */
static void
open_vdso (WeftCodeFile *self)
{
  const GElf_Ehdr *header = GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR));

  if (header != NULL)
    self->fd =
        _weft_open_memory (header, header->e_shoff + (gsize) header->e_shnum * header->e_shentsize);
  self->elf = self->fd >= 0 ? elf_begin (self->fd, ELF_C_READ, NULL) : NULL;
}

/* The process may be in a container or gone, and its program may have been rebuilt since it began.
 */
static void
open_file (WeftCodeFile *self, int pid)
{
  const char *path = self->path;

  self->tried_opening = TRUE;
  elf_version (EV_CURRENT);
  if (g_str_equal (path, "[vdso]"))
    open_vdso (self);
  else if (!try_path (self, g_strdup_printf ("/proc/%d/root%s", pid, path)) &&
           !try_path (self, g_strdup (path)))
    try_path (self, g_strdup_printf ("/proc/%d/exe", pid));
  if (self->elf != NULL)
    self->cfi = dwarf_getcfi_elf (self->elf);
}

/* @pid has the file mapped. Returns NULL if the file is not to be had. */
WeftCodePlace *
_weft_code_file_get_place (WeftCodeFile *self, int pid, guint64 offset)
{
  WeftCodePlace *place = g_hash_table_lookup (self->places, &offset);

  if (place != NULL)
    return place;
  if (!self->tried_opening)
    open_file (self, pid);
  if (self->elf == NULL)
    return NULL;
  place = g_new (WeftCodePlace, 1);
  *place = (WeftCodePlace){ offset, self };
  g_hash_table_add (self->places, place);
  return place;
}

static gboolean
find_address (const WeftCodePlace *self, guint64 *address)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->file->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && self->offset - segment.p_offset < segment.p_filesz)
      {
        *address = self->offset - segment.p_offset + segment.p_vaddr;
        return TRUE;
      }
  return FALSE;
}

/* How to unwind C code from here, or NULL. Only .eh_frame counts, and Haskell code is not in it. */
const WeftRule *
_weft_code_place_get_rule (WeftCodePlace *self, const WeftThreadState *state)
{
  Dwarf_Frame *frame;
  guint64 address;

  if (!self->tried_rule && find_address (self, &address) &&
      dwarf_cfi_addrframe (self->file->cfi, address, &frame) == 0)
    self->rule = _weft_rule_new (frame, state);
  self->tried_rule = TRUE;
  return self->rule;
}

/* Reads what a process has @distance bytes from here, which may lie in another segment. */
gboolean
_weft_code_place_read (WeftCodePlace *self, gint64 distance, guint8 *bytes, gsize length)
{
  GElf_Phdr segment;
  guint64 address;

  if (!find_address (self, &address))
    return FALSE;
  address += distance;
  for (int i = 0; gelf_getphdr (self->file->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
      return pread (self->file->fd, bytes, length,
                    (off_t) (address - segment.p_vaddr + segment.p_offset)) == (gssize) length;
  return FALSE;
}

static gboolean
read_nearby (gpointer place, gint64 distance, guint8 *bytes, gsize length)
{
  return _weft_code_place_read (place, distance, bytes, length);
}

WeftStgInfo
_weft_code_place_get_info (WeftCodePlace *self)
{
  if (!self->tried_info)
    self->info = _weft_stg_info_read (read_nearby, self);
  self->tried_info = TRUE;
  return self->info;
}

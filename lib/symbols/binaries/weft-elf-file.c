/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <sys/mman.h>
#include <unistd.h>

#include "weft-elf-file-private.h"
#include "weft-search-private.h"

static gpointer
start_libelf (gpointer unused)
{
  elf_version (EV_CURRENT);
  return NULL;
}

WeftElfFile
_weft_elf_file_take (int fd)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, start_libelf, NULL);
  return (WeftElfFile){ fd, fd >= 0 ? elf_begin (fd, ELF_C_READ, NULL) : NULL };
}

/* @path may be NULL. */
WeftElfFile
_weft_elf_file_open (const char *path)
{
  return _weft_elf_file_take (_weft_open_regular (path));
}

/* Returns what has been read, which no longer needs the descriptor. */
Elf *
_weft_elf_file_detach (WeftElfFile *self)
{
  elf_cntl (self->elf, ELF_C_FDDONE);
  return g_steal_pointer (&self->elf);
}

void
_weft_elf_file_clear (WeftElfFile *self)
{
  g_clear_pointer (&self->elf, elf_end);
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
}

Elf_Scn *
_weft_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  size_t names;

  *header = (GElf_Shdr){ 0 };

  if (elf_getshdrstrndx (elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL;
       section = elf_nextscn (elf, section))
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS &&
        g_strcmp0 (elf_strptr (elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

/* An anonymous file with this content, or -1. */
int
_weft_open_memory (const void *data, gsize size)
{
  int fd = memfd_create ("weft", MFD_CLOEXEC);

  if (fd < 0 || write (fd, data, size) == (gssize) size)
    return fd;
  close (fd);
  return -1;
}

gboolean
_weft_elf_needs_swap (Elf *elf)
{
  const char *identity = elf_getident (elf, NULL);

  return identity != NULL && (identity[EI_DATA] == ELFDATA2MSB) != (G_BYTE_ORDER == G_BIG_ENDIAN);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gelf.h>
#include <glib.h>

/* An ELF file that is open for reading. @fd is -1 if there is no file. */
typedef struct
{
  int fd;
  Elf *elf;
} WeftElfFile;

WeftElfFile _weft_elf_file_take (int fd);
WeftElfFile _weft_elf_file_open (const char *path);
Elf *_weft_elf_file_detach (WeftElfFile *self);
void _weft_elf_file_clear (WeftElfFile *self);
int _weft_open_memory (const void *data, gsize size);
Elf_Scn *_weft_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header);
gboolean _weft_elf_needs_swap (Elf *elf);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftElfFile, _weft_elf_file_clear)

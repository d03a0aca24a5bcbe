/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>

#include "weft-symtab-private.h"

#define VERSION_IS_HIDDEN 0x8000

/* A symbol with no size is taken to reach the next one, which suits hand-written assembly. The C
 * runtime's stubs are followed by whatever the linker put next, often nameless Haskell code. */
static guint64
guess_size (const GElf_Sym *symbol, const char *name, const GElf_Shdr *section,
            gboolean is_complete)
{
  if (!is_complete || g_str_equal (name, "frame_dummy"))
    return is_complete ? 9 : 1;
  return section->sh_addr + section->sh_size -
         MIN (symbol->st_value, section->sh_addr + section->sh_size);
}

/* A version is written "name@@VERSION" if programs get it today, and "name@VERSION" if it is kept
 * for old ones. The dynamic symbols have a table of @versions for that. */
static void
add_without_version (WeftSymtab *self, WeftSymbol symbol, Elf_Data *versions, int index)
{
  const char *at = strchr (symbol.name, '@');
  g_autofree char *bare = at != NULL ? g_strndup (symbol.name, at - symbol.name) : NULL;
  GElf_Versym version;

  if (at != NULL && at != symbol.name)
    {
      symbol.name = bare;
      symbol.is_obsolete = at[1] != '@';
    }
  else if (gelf_getversym (versions, index, &version) != NULL)
    {
      symbol.is_obsolete = (version & VERSION_IS_HIDDEN) != 0;
    }
  _weft_symtab_add (self, symbol);
}

static gboolean
add_table (WeftSymtab *self, Elf *elf, const char *table_name, gboolean is_complete)
{
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (_weft_elf_find_section (elf, table_name, &header), NULL);
  Elf_Data *versions = NULL;
  const char *source = NULL;
  GElf_Shdr section;
  GElf_Ehdr file;
  GElf_Sym symbol;

  if (data == NULL || gelf_getehdr (elf, &file) == NULL)
    return FALSE;
  if (header.sh_type == SHT_DYNSYM)
    versions = elf_getdata (_weft_elf_find_section (elf, ".gnu.version", &section), NULL);
  for (int i = 1; gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      const char *name = elf_strptr (elf, header.sh_link, symbol.st_name);
      int type = GELF_ST_TYPE (symbol.st_info);
      int binding = GELF_ST_BIND (symbol.st_info);

      /* A source file's name comes before its local symbols. */
      if (type == STT_FILE)
        source = name != NULL && name[0] != '\0' ? g_string_chunk_insert (self->names, name) : NULL;
      /* "$x" and its kin mark where Arm code and data begin. */
      if (name == NULL || name[0] == '\0' || name[0] == '$' || g_str_has_prefix (name, ".L"))
        continue;
      self->mentions_haskell |=
          g_str_has_prefix (name, "stg_") &&
          (g_str_has_suffix (name, "_info") || g_str_has_suffix (name, "_fast"));
      if (g_str_equal (name, "_text") || g_str_equal (name, "_stext"))
        self->text_start[name[1] == 's'] = symbol.st_value;
      if (type == STT_SECTION || type == STT_FILE || type == STT_TLS ||
          symbol.st_shndx == SHN_UNDEF ||
          gelf_getshdr (elf_getscn (elf, symbol.st_shndx), &section) == NULL ||
          (section.sh_flags & SHF_EXECINSTR) == 0)
        continue;
      /* The lowest bit selects Thumb. */
      if (file.e_machine == EM_ARM && type == STT_FUNC)
        symbol.st_value &= ~(GElf_Addr) 1;
      add_without_version (self,
                           (WeftSymbol){
                               .start = symbol.st_value,
                               .size = symbol.st_size > 0
                                           ? symbol.st_size
                                           : guess_size (&symbol, name, &section, is_complete),
                               .name = name,
                               .source = binding == STB_LOCAL ? source : NULL,
                               .binding = binding,
                               .size_is_guessed = symbol.st_size == 0,
                           },
                           versions, i);
    }
  return TRUE;
}

/* Returns whether the file has a full symbol table. */
gboolean
_weft_symtab_add_static (WeftSymtab *self, Elf *elf)
{
  return add_table (self, elf, ".symtab", TRUE);
}

void
_weft_symtab_add_dynamic (WeftSymtab *self, Elf *elf)
{
  add_table (self, elf, ".dynsym", FALSE);
}

/* MiniDebugInfo is an ELF file packed with xz, which libdw unpacks if it is given as a file. */
void
_weft_symtab_add_mini_debug_info (WeftSymtab *self, Elf *elf)
{
  GElf_Shdr header;
  Elf_Data *data = elf_rawdata (_weft_elf_find_section (elf, ".gnu_debugdata", &header), NULL);
  int fd = data != NULL ? _weft_open_memory (data->d_buf, data->d_size) : -1;
  Elf *inner = fd >= 0 ? dwelf_elf_begin (fd) : NULL;

  if (inner != NULL)
    add_table (self, inner, ".symtab", FALSE);
  elf_end (inner);
  if (fd >= 0)
    close (fd);
}

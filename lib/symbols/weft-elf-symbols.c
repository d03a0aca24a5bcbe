/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <elfutils/libdwelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "weft-arrays-private.h"
#include "weft-search-private.h"
#include "weft-symtab-private.h"

#define PLT_ENTRY_SIZE 16
#define AARCH64_PLT_HEADER_SIZE 32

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

static gboolean
add_table (WeftSymtab *self, Elf *elf, const char *table_name, gboolean is_complete)
{
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (_weft_elf_find_section (elf, table_name, &header), NULL);
  GElf_Ehdr file;
  GElf_Sym symbol;

  if (data == NULL || gelf_getehdr (elf, &file) == NULL)
    return FALSE;
  for (int i = 1; gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      const char *name = elf_strptr (elf, header.sh_link, symbol.st_name);
      int type = GELF_ST_TYPE (symbol.st_info);
      GElf_Shdr section;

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
      _weft_symtab_add (self, (WeftSymbol){ symbol.st_value,
                                            symbol.st_size > 0
                                                ? symbol.st_size
                                                : guess_size (&symbol, name, &section, is_complete),
                                            name, .binding = GELF_ST_BIND (symbol.st_info),
                                            .size_is_guessed = symbol.st_size == 0 });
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

typedef struct
{
  guint64 slot;
  const char *name;
} Import;

/* The functions whose addresses the dynamic linker stores, in the table's order. */
static void
list_imports (Elf *elf, const char *table_name, GArray *imports)
{
  GElf_Shdr header;
  GElf_Shdr symbols_header;
  Elf_Data *data = elf_getdata (_weft_elf_find_section (elf, table_name, &header), NULL);
  Elf_Scn *symbols = data != NULL ? elf_getscn (elf, header.sh_link) : NULL;
  GElf_Rela relocation;

  if (gelf_getshdr (symbols, &symbols_header) == NULL)
    return;
  for (int i = 0; gelf_getrela (data, i, &relocation) != NULL; i++)
    {
      Import import = { relocation.r_offset, NULL };
      GElf_Sym symbol;

      if (GELF_R_SYM (relocation.r_info) != 0 &&
          gelf_getsym (elf_getdata (symbols, NULL), (int) GELF_R_SYM (relocation.r_info),
                       &symbol) != NULL)
        import.name = elf_strptr (elf, symbols_header.sh_link, symbol.st_name);
      if (import.name != NULL || g_str_equal (table_name, ".rela.plt"))
        g_array_append_val (imports, import);
    }
}

static void
add_stub (WeftSymtab *self, guint64 start, guint64 size, const Import *import)
{
  g_autofree char *name = g_strconcat (import->name, "@plt", NULL);

  if (import->name != NULL)
    _weft_symtab_add (self, (WeftSymbol){ start, size, name, .binding = STB_GLOBAL });
}

/* Linkers lay x86-64 stubs out in many ways, but each has a "jmp *slot(%rip)". */
static void
add_x86_stubs (WeftSymtab *self, Elf *elf, const char *section_name, GArray *imports)
{
  GElf_Shdr header;
  Elf_Data *code = elf_rawdata (_weft_elf_find_section (elf, section_name, &header), NULL);
  gsize size = code != NULL && header.sh_entsize == 8 ? 8 : PLT_ENTRY_SIZE;

  for (gsize start = 0; code != NULL && start + size <= code->d_size; start += size)
    {
      const guint8 *stub = (const guint8 *) code->d_buf + start;
      const guint8 *jump = memmem (stub, size - 4, "\xff\x25", 2);
      guint64 slot = jump != NULL
                         ? header.sh_addr + start + (jump + 6 - stub) +
                               (gint32) _weft_load (jump + 2, 4, G_BYTE_ORDER != G_LITTLE_ENDIAN)
                         : 0;
      guint count = _weft_count_up_to (imports, slot);

      if (count > 0 && g_array_index (imports, Import, count - 1).slot == slot)
        add_stub (self, header.sh_addr + start, size, &g_array_index (imports, Import, count - 1));
    }
}

void
_weft_symtab_add_plt (WeftSymtab *self, Elf *elf)
{
  g_autoptr (GArray) imports = g_array_new (FALSE, FALSE, sizeof (Import));
  GElf_Ehdr file;
  GElf_Shdr plt;

  if (gelf_getehdr (elf, &file) == NULL)
    return;
  list_imports (elf, ".rela.plt", imports);
  if (file.e_machine == EM_X86_64)
    {
      list_imports (elf, ".rela.dyn", imports);
      g_array_sort (imports, _weft_compare_u64);
      add_x86_stubs (self, elf, ".plt", imports);
      add_x86_stubs (self, elf, ".plt.sec", imports);
      add_x86_stubs (self, elf, ".plt.got", imports);
    }
  else if (file.e_machine == EM_AARCH64 && _weft_elf_find_section (elf, ".plt", &plt) != NULL &&
           plt.sh_size == AARCH64_PLT_HEADER_SIZE + (guint64) imports->len * PLT_ENTRY_SIZE)
    {
      for (guint i = 0; i < imports->len; i++)
        add_stub (self, plt.sh_addr + AARCH64_PLT_HEADER_SIZE + (guint64) i * PLT_ENTRY_SIZE,
                  PLT_ENTRY_SIZE, &g_array_index (imports, Import, i));
    }
}

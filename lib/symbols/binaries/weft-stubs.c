/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-cursor-private.h"
#include "weft-symtab-private.h"

/* Names the stubs of the procedure linkage table, which have no symbols. */

#define PLT_ENTRY_SIZE 16
#define SHORT_ENTRY_SIZE 8
#define AARCH64_PLT_HEADER_SIZE 32

typedef struct
{
  guint64 slot;
  const char *name;
} Import;

/* The functions whose addresses the dynamic linker stores, in the table's order. An indirect
 * function, such as strlen() in a static program, is given by the address of its resolver. */
static void
list_imports (const WeftSymtab *symtab, Elf *elf, const char *table_name, GArray *imports)
{
  GElf_Shdr header;
  GElf_Shdr symbols_header = { 0 };
  Elf_Data *data = elf_getdata (_weft_elf_find_section (elf, table_name, &header), NULL);
  Elf_Scn *symbols = data != NULL ? elf_getscn (elf, header.sh_link) : NULL;
  GElf_Rela relocation;

  gelf_getshdr (symbols, &symbols_header);
  for (int i = 0; gelf_getrela (data, i, &relocation) != NULL; i++)
    {
      guint64 type = GELF_R_TYPE (relocation.r_info);
      const WeftSymbol *resolver = type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE
                                       ? _weft_symtab_lookup (symtab, relocation.r_addend)
                                       : NULL;
      Import import = { relocation.r_offset, NULL };
      GElf_Sym symbol;

      if (resolver != NULL && resolver->start == (guint64) relocation.r_addend)
        import.name = resolver->name;
      else if (GELF_R_SYM (relocation.r_info) != 0 &&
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
    _weft_symtab_add (
        self, (WeftSymbol){ .start = start, .size = size, .name = name, .binding = STB_GLOBAL });
}

/* Linkers lay x86-64 stubs out in many ways, but each has a "jmp *slot(%rip)". */
static void
add_x86_stubs (WeftSymtab *self, Elf *elf, const char *section_name, GArray *imports)
{
  GElf_Shdr header;
  Elf_Data *code = elf_rawdata (_weft_elf_find_section (elf, section_name, &header), NULL);
  /* A static program's short stubs do not declare their size. Each is a jump and a filler. */
  gboolean are_short = code != NULL && code->d_size >= SHORT_ENTRY_SIZE &&
                       (header.sh_entsize == SHORT_ENTRY_SIZE ||
                        memcmp ((char *) code->d_buf + 6, "\x66\x90", 2) == 0);
  gsize size = are_short ? SHORT_ENTRY_SIZE : PLT_ENTRY_SIZE;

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

/* The table must be finished, and is so again afterwards. */
void
_weft_symtab_add_plt (WeftSymtab *self, Elf *elf)
{
  g_autoptr (GArray) imports = g_array_new (FALSE, FALSE, sizeof (Import));
  g_autoptr (WeftSymtab) stubs = _weft_symtab_new ();
  GElf_Ehdr file;
  GElf_Shdr plt;

  if (gelf_getehdr (elf, &file) == NULL)
    return;
  list_imports (self, elf, ".rela.plt", imports);
  if (file.e_machine == EM_X86_64)
    {
      list_imports (self, elf, ".rela.dyn", imports);
      g_array_sort (imports, _weft_compare_u64);
      add_x86_stubs (stubs, elf, ".plt", imports);
      add_x86_stubs (stubs, elf, ".plt.sec", imports);
      add_x86_stubs (stubs, elf, ".plt.got", imports);
      add_x86_stubs (stubs, elf, ".iplt", imports);
    }
  else if (file.e_machine == EM_AARCH64 && _weft_elf_find_section (elf, ".plt", &plt) != NULL)
    {
      /* A static program's table has no header. */
      guint64 lead = plt.sh_size - (guint64) imports->len * PLT_ENTRY_SIZE;

      for (guint i = 0; (lead == 0 || lead == AARCH64_PLT_HEADER_SIZE) && i < imports->len; i++)
        add_stub (stubs, plt.sh_addr + lead + (guint64) i * PLT_ENTRY_SIZE, PLT_ENTRY_SIZE,
                  &g_array_index (imports, Import, i));
    }
  _weft_symtab_merge (self, stubs);
}

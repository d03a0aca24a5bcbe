/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <unistd.h>

#include "weft-binary-private.h"
#include "weft-ghc-code-private.h"

#define SMALLEST_PAGE 4096

typedef struct
{
  guint64 offset;
  guint64 size;
  guint64 address;
} Segment;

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
  g_free (self->unread_debug_path);
  g_clear_pointer (&self->image, g_bytes_unref);
  g_array_unref (self->segments);
  g_clear_pointer (&self->symtab, _weft_symtab_free);
  g_clear_pointer (&self->frame_ranges, _weft_symtab_free);
  g_clear_pointer (&self->scopes, _weft_dwarf_free);
  _weft_debug_file_clear (&self->debug);
  _weft_debug_file_clear (&self->shared_debug);
  g_clear_pointer (&self->vsyscalls, g_hash_table_unref);
  dwarf_cfi_end (self->cfi);
  elf_end (self->cfi_elf);
  g_free (self);
}

/* The file that has been found, if any. */
WeftElfFile
_weft_binary_open_file (WeftBinary *self)
{
  return self->image != NULL
             ? _weft_elf_file_take (_weft_open_memory (g_bytes_get_data (self->image, NULL),
                                                       g_bytes_get_size (self->image)))
             : _weft_elf_file_open (self->found_path);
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
      /* A debug file under the binary's name keeps at most the headers of such a segment. */
      if (!is_debug_file && (header.p_filesz == header.p_memsz || (header.p_flags & PF_W) != 0))
        g_array_append_vals (self->segments,
                             &(Segment){ header.p_offset, header.p_filesz, header.p_vaddr }, 1);
      else if (length == self->evidence.length)
        g_array_append_vals (
            self->segments,
            &(Segment){ self->evidence.offset + lead, header.p_memsz, header.p_vaddr }, 1);
    }
}

/* Finds the files and reads the symbols, the first time. Returns whether there are any. */
gboolean
_weft_binary_open (WeftBinary *self)
{
  g_auto (WeftElfFile) main_file = { -1 };
  g_auto (WeftElfFile) debug_file = { -1 };
  GElf_Shdr section;

  if (self->state != WEFT_BINARY_UNOPENED)
    return self->state == WEFT_BINARY_FOUND;
  _weft_binary_find_file (self);
  main_file = _weft_binary_open_file (self);
  if (main_file.elf != NULL)
    {
      char *own_id = _weft_elf_dup_build_id (main_file.elf);

      g_free (self->build_id);
      self->build_id = own_id;
    }
  if (main_file.elf == NULL ||
      _weft_elf_find_section (main_file.elf, ".debug_info", &section) == NULL)
    _weft_binary_find_debug_file (self, main_file.elf);
  debug_file = _weft_elf_file_open (self->debug_path);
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
      self->is_stripped = TRUE;
      _weft_symtab_add_dynamic (self->symtab, main_file.elf);
      _weft_symtab_add_mini_debug_info (self->symtab, main_file.elf);
      _weft_symtab_add_go (self->symtab, main_file.elf);
      if (!self->symtab->mentions_haskell)
        self->symtab->mentions_haskell = _weft_elf_has_ghc_runtime (&main_file);
    }
  _weft_symtab_finish (self->symtab, FALSE);
  _weft_symtab_add_plt (self->symtab, main_file.elf);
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

/* The inverse of _weft_binary_find_address(). */
gboolean
_weft_binary_find_offset (WeftBinary *self, guint64 address, guint64 *offset)
{
  for (guint i = 0; _weft_binary_open (self) && i < self->segments->len; i++)
    {
      const Segment *segment = &g_array_index (self->segments, Segment, i);

      if (address - segment->address < segment->size)
        {
          *offset = address - segment->address + segment->offset;
          return TRUE;
        }
    }
  return FALSE;
}

/* The extent of the function at @address by its call frame information, or NULL. */
const WeftSymbol *
_weft_binary_find_frame_range (WeftBinary *self, guint64 address)
{
  if (self->frame_ranges == NULL)
    {
      g_auto (WeftElfFile) file = _weft_binary_open_file (self);

      self->frame_ranges = _weft_symtab_new ();
      _weft_symtab_add_frame_ranges (self->frame_ranges, file.elf);
      _weft_symtab_finish (self->frame_ranges, TRUE);
    }
  return _weft_symtab_lookup (self->frame_ranges, address);
}

static gboolean
read_vsyscall (WeftBinary *self, guint64 offset)
{
  static const guint8 call[] = { 0x65, 0xff, 0x15, 0x10, 0, 0, 0 }; /* call *%gs:0x10 */
  g_auto (WeftElfFile) file = _weft_binary_open_file (self);
  guint8 code[sizeof call];

  return pread (file.fd, code, sizeof code, (off_t) (offset + 1 - sizeof code)) == sizeof code &&
         memcmp (code, call, sizeof call) == 0;
}

/* Whether the byte at @offset is the last of a 32-bit x86 program's call of __kernel_vsyscall. */
gboolean
_weft_binary_ends_vsyscall (WeftBinary *self, guint64 offset)
{
  gpointer answer;

  if (self->vsyscalls == NULL)
    self->vsyscalls = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_lookup_extended (self->vsyscalls, GSIZE_TO_POINTER (offset), NULL, &answer))
    {
      answer = GINT_TO_POINTER (read_vsyscall (self, offset));
      g_hash_table_insert (self->vsyscalls, GSIZE_TO_POINTER (offset), answer);
    }
  return GPOINTER_TO_INT (answer);
}

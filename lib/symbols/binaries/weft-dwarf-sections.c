/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <elfutils/libdwelf.h>
#include <zstd.h>

#include "weft-dwarf-private.h"
#include "weft-expansion-private.h"
#include "weft-slice-private.h"

/* Hands a file's debug sections to libdw, in a form that it can safely read. */

#define COMPRESSED_WITH_ZSTD 2

static const char *
get_name (Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
  size_t names;
  const char *name = elf_getshdrstrndx (elf, &names) == 0 && gelf_getshdr (section, header) != NULL
                         ? elf_strptr (elf, names, header->sh_name)
                         : NULL;

  return name != NULL ? name : "";
}

/* Lets libdw see other @bytes in @section. Which of a section's two descriptors it reads depends on
 * its version. */
void
_weft_elf_lend_bytes (Elf_Scn *section, gconstpointer bytes, gsize size)
{
  Elf_Data *descriptors[] = { elf_getdata (section, NULL), elf_rawdata (section, NULL) };

  for (guint i = 0; i < G_N_ELEMENTS (descriptors); i++)
    if (descriptors[i] != NULL)
      {
        descriptors[i]->d_buf = (gpointer) bytes;
        descriptors[i]->d_size = size;
        descriptors[i]->d_type = ELF_T_BYTE;
      }
}

/* libelf reads zstd only from 0.189 on, and only if it was built so. Returns FALSE on damage. */
static gboolean
unpack_zstd (WeftDebugFile *self, Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
  gsize lead = gelf_fsize (elf, ELF_T_CHDR, 1, EV_CURRENT);
  g_autofree guint8 *bytes = NULL;
  GElf_Chdr packing;
  Elf_Data *data;

  if (gelf_getchdr (section, &packing) == NULL || packing.ch_type != COMPRESSED_WITH_ZSTD)
    return TRUE;
  data = elf_getdata (section, NULL);
  if (packing.ch_size / WEFT_MAX_EXPANSION <= data->d_size)
    bytes = g_try_malloc (packing.ch_size);
  if (bytes == NULL || ZSTD_decompress (bytes, packing.ch_size, (guint8 *) data->d_buf + lead,
                                        data->d_size - lead) != packing.ch_size)
    return FALSE;
  _weft_elf_lend_bytes (section, bytes, packing.ch_size);
  g_ptr_array_add (self->own_sections, g_steal_pointer (&bytes));
  header->sh_flags &= ~(GElf_Xword) SHF_COMPRESSED;
  return gelf_update_shdr (section, header);
}

/* Locations and macros can be half of the data, and a profile has no use for them. libdw passes
 * over a section that says it has no bytes. */
static void
prepare_section (WeftDebugFile *self, Elf *elf, Elf_Scn *section)
{
  GElf_Shdr header = { 0 };
  const char *name = get_name (elf, section, &header);

  if (g_str_has_prefix (name, ".debug_loc") || g_str_has_prefix (name, ".debug_mac") ||
      g_str_has_prefix (name, ".debug_pub"))
    {
      header.sh_type = SHT_NOBITS;
      gelf_update_shdr (section, &header);
    }
  else if (g_str_has_prefix (name, ".debug_") && !unpack_zstd (self, elf, section, &header))
    {
      self->is_damaged = TRUE;
    }
  else if (g_str_equal (name, ".debug_cu_index") || g_str_equal (name, ".debug_tu_index"))
    {
      /* libdw 0.188 ignores the .dwo sections of a file that has these, so they lose their dot. */
      elf_compress (section, 0, 0);
      elf_getdata (section, NULL);
      gelf_getshdr (section, &header);
      header.sh_name++;
      gelf_update_shdr (section, &header);
    }
}

/* libdw trusts the last string of a section to end, and opens whatever a link names. */
static void
disarm_section (WeftDebugFile *self, Elf *elf, Elf_Scn *section)
{
  GElf_Shdr header;
  const char *name = get_name (elf, section, &header);
  gboolean is_link = strstr (name, "gnu_debugaltlink") != NULL;
  gboolean has_strings =
      strstr (name, "debug_str_offsets") == NULL &&
      (strstr (name, "debug_str") != NULL || strstr (name, "debug_line_str") != NULL ||
       strstr (name, "debug_info") != NULL || strstr (name, "debug_types") != NULL);
  Elf_Data *data = is_link || has_strings ? elf_getdata (section, NULL) : NULL;

  /* libdw has unpacked what it could. */
  if ((has_strings || g_str_equal (name, ".debug_line") || g_str_equal (name, ".debug_abbrev")) &&
      (header.sh_flags & SHF_COMPRESSED) != 0)
    self->is_damaged = TRUE;
  if (data == NULL || data->d_buf == NULL || data->d_size == 0)
    return;
  if (is_link)
    {
      _weft_elf_lend_bytes (section, data->d_buf, 0);
    }
  else if (((char *) data->d_buf)[data->d_size - 1] != '\0')
    {
      gpointer ended = memcpy (g_malloc0 (data->d_size + 1), data->d_buf, data->d_size);

      _weft_elf_lend_bytes (section, ended, data->d_size);
      g_ptr_array_add (self->own_sections, ended);
    }
}

/* Reads the DWARF of @file, if it has any, and then takes over what has been read of it. */
gboolean
_weft_debug_file_read (WeftDebugFile *self, WeftElfFile *file)
{
  const char *path;
  const void *id;
  gssize length;

  if (self->own_sections == NULL)
    self->own_sections = g_ptr_array_new_with_free_func (g_free);
  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;)
    prepare_section (self, file->elf, section);
  self->dwarf = file->elf != NULL ? dwarf_begin_elf (file->elf, DWARF_C_READ, NULL) : NULL;
  if (self->dwarf == NULL)
    return FALSE;
  length = dwelf_dwarf_gnu_debugaltlink (self->dwarf, &path, &id);
  if (length > 0)
    {
      self->shared_path = g_strdup (path);
      self->shared_id = _weft_slice_dup_digest (&(WeftSlice){ id, .length = length });
    }
  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;)
    disarm_section (self, file->elf, section);
  self->elf = _weft_elf_file_detach (file);
  return TRUE;
}

void
_weft_debug_file_clear (WeftDebugFile *self)
{
  dwarf_end (self->dwarf);
  elf_end (self->elf);
  g_clear_pointer (&self->own_sections, g_ptr_array_unref);
  g_free (self->shared_path);
  g_free (self->shared_id);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-binary-private.h"

/* Loads a binary's DWARF and its call frame information. */

/* Of several paths it keeps the same one, in whatever order they come. */
void
_weft_binary_note_unread (WeftBinary *self, const char *path)
{
  if (path == NULL ||
      (self->unread_debug_path != NULL && strcmp (self->unread_debug_path, path) <= 0))
    return;
  g_free (self->unread_debug_path);
  self->unread_debug_path = g_strdup (path);
}

static void
note_damage (WeftBinary *self)
{
  _weft_binary_note_unread (self, self->debug_path != NULL ? self->debug_path : self->path);
}

/* Where the file that has the DWARF really is. Relative links start from there. */
static char *
dup_debug_folder (WeftBinary *self)
{
  const char *holder = self->debug_path != NULL ? self->debug_path : self->found_path;
  g_autofree char *resolved = holder != NULL ? realpath (holder, NULL) : NULL;

  return g_path_get_dirname (resolved != NULL ? resolved : "/");
}

static gboolean
try_shared_debug (WeftBinary *self, const char *path, const char *build_id)
{
  g_auto (WeftElfFile) file = _weft_elf_file_open (path);
  g_autofree char *found = file.elf != NULL ? _weft_elf_dup_build_id (file.elf) : NULL;
  g_autofree char *name = _weft_symbol_name_for_id (build_id, "debug");

  if (g_strcmp0 (found, build_id) != 0 || !_weft_debug_file_read (&self->shared_debug, &file))
    return FALSE;
  _weft_search_note_use (self->search, name, path);
  return TRUE;
}

static gboolean
load_shared_debug (WeftBinary *self, const char *link, const char *build_id)
{
  g_autoptr (GPtrArray) paths =
      _weft_search_list_debug_files (self->search, self->path, build_id, NULL);
  g_autofree char *folder = dup_debug_folder (self);
  g_autofree char *name = _weft_symbol_name_for_id (build_id, "debug");
  g_autofree char *downloaded = NULL;

  g_ptr_array_insert (paths, 0, g_strdup (_weft_search_find_archived (self->search, name)));
  g_ptr_array_add (paths, link[0] == '/' ? _weft_search_dup_rooted (self->search, link)
                                         : g_build_filename (folder, link, NULL));
  if (link[0] == '/' && self->search->sysroot != NULL)
    g_ptr_array_add (paths, g_strdup (link));
  for (guint i = 0; i < paths->len; i++)
    if (try_shared_debug (self, paths->pdata[i], build_id))
      return TRUE;
  downloaded = _weft_download_debug_file (build_id, self->search->cancellable);
  return try_shared_debug (self, downloaded, build_id);
}

static Dwarf *
get_dwarf (WeftBinary *self)
{
  g_auto (WeftElfFile) file = { -1 };
  WeftDebugFile *debug = &self->debug;
  GElf_Shdr section;

  if (self->tried_dwarf)
    return debug->dwarf;
  self->tried_dwarf = TRUE;
  file = self->debug_path != NULL ? _weft_elf_file_open (self->debug_path)
                                  : _weft_binary_open_file (self);
  if (!_weft_debug_file_read (debug, &file) &&
      _weft_elf_find_section (file.elf, ".debug_info", &section) != NULL)
    debug->is_damaged = TRUE;
  if (debug->is_damaged)
    note_damage (self);
  if (debug->shared_path != NULL && load_shared_debug (self, debug->shared_path, debug->shared_id))
    dwarf_setalt (debug->dwarf, self->shared_debug.dwarf);
  else
    _weft_binary_note_unread (self, debug->shared_path);
  return debug->dwarf;
}

/* See _weft_dwarf_lookup(). */
void
_weft_binary_find_scopes (WeftBinary *self, guint64 address, WeftDetail detail, GArray *scopes)
{
  if (get_dwarf (self) == NULL)
    return;
  if (self->scopes == NULL)
    {
      g_autofree char *folder = dup_debug_folder (self);

      self->scopes = _weft_dwarf_new (self->debug.dwarf,
                                      _weft_split_dwarf_new (self->search, self->path, folder));
    }
  _weft_binary_note_unread (self, _weft_dwarf_lookup (self->scopes, address, detail, scopes));
  if (_weft_dwarf_is_damaged (self->scopes))
    note_damage (self);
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
  g_auto (WeftElfFile) file = _weft_binary_open_file (self);
  gboolean has_segment = hide_cfi_segment (file.elf);

  self->cfi = dwarf_getcfi_elf (file.elf);
  if (self->cfi == NULL && has_segment)
    {
      _weft_elf_file_clear (&file);
      file = _weft_binary_open_file (self);
      if (elf_rawfile (file.elf, NULL) != NULL)
        self->cfi = dwarf_getcfi_elf (file.elf);
    }
  if (self->cfi != NULL)
    self->cfi_elf = _weft_elf_file_detach (&file);
}

/* The call frame information at @address, to be freed; or NULL. Once the binary is open, this
 * shares nothing with its other functions. */
Dwarf_Frame *
_weft_binary_dup_eh_frame (WeftBinary *self, guint64 address)
{
  Dwarf_Frame *frame;

  if (!self->tried_cfi)
    load_cfi (self);
  self->tried_cfi = TRUE;
  return dwarf_cfi_addrframe (self->cfi, address, &frame) == 0 ? frame : NULL;
}

/* The same from its DWARF, for code that .eh_frame lacks. */
Dwarf_Frame *
_weft_binary_dup_debug_frame (WeftBinary *self, guint64 address)
{
  Dwarf_Frame *frame;

  return dwarf_cfi_addrframe (dwarf_getcfi (get_dwarf (self)), address, &frame) == 0 ? frame : NULL;
}

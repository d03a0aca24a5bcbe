/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dwarf.h>
#include <glib/gstdio.h>

#include "weft-dwarf-private.h"

/* With -gsplit-dwarf a binary keeps only a skeleton of each unit, with its lines and addresses.
 *
 * libdw would look for the rest itself, but it opens and maps whatever a binary names, knows none
 * of the user's folders, and reads no packages before 0.191. So each unit is shown to it as an ELF
 * file of its own, whose sections point into the skeleton's file and the split one. */

#define N_PARTS G_N_ELEMENTS (parts)

static const struct
{
  const char *name;
  guint32 column; /* in a package's index, or 0 if all units share it */
} parts[] = {
  { ".debug_info", 1 },     { ".debug_abbrev", 3 }, { ".debug_str_offsets", 6 },
  { ".debug_rnglists", 8 }, { ".debug_str", 0 },
};

typedef struct
{
  WeftElfFile file;
  Dwarf *dwarf;
} View;

struct _WeftSplitDwarf
{
  const WeftSearch *search;
  char *path;        /* the binary's, as recorded */
  char *folder;      /* where its skeletons are now */
  GHashTable *files; /* a WeftDebugFile for each path that has been tried */
  GPtrArray *views;
};

static void
debug_file_free (gpointer data)
{
  _weft_debug_file_clear (data);
  g_free (data);
}

static void
view_free (gpointer data)
{
  View *view = data;

  dwarf_end (view->dwarf);
  _weft_elf_file_clear (&view->file);
  g_free (view);
}

WeftSplitDwarf *
_weft_split_dwarf_new (const WeftSearch *search, const char *path, const char *folder)
{
  WeftSplitDwarf *self = g_new (WeftSplitDwarf, 1);

  *self = (WeftSplitDwarf){ .search = search,
                            .path = g_strdup (path),
                            .folder = g_strdup (folder),
                            .files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                            debug_file_free),
                            .views = g_ptr_array_new_with_free_func (view_free) };
  return self;
}

void
_weft_split_dwarf_free (WeftSplitDwarf *self)
{
  g_ptr_array_unref (self->views);
  g_hash_table_unref (self->files);
  g_free (self->path);
  g_free (self->folder);
  g_free (self);
}

static Elf *
read_file (WeftSplitDwarf *self, const char *path)
{
  WeftDebugFile *debug = g_hash_table_lookup (self->files, path);

  if (debug == NULL)
    {
      g_auto (WeftElfFile) file = _weft_elf_file_open (path);

      debug = g_new0 (WeftDebugFile, 1);
      _weft_debug_file_read (debug, &file);
      g_hash_table_insert (self->files, g_strdup (path), debug);
    }
  return debug->is_damaged ? NULL : debug->elf;
}

/* From @offset on. */
static WeftCursor
read_section (Elf *elf, const char *name, const char *ending, guint64 offset)
{
  g_autofree char *full_name = g_strconcat (name, ending, NULL);
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (_weft_elf_find_section (elf, full_name, &header), NULL);
  gboolean has_bytes = data != NULL && data->d_buf != NULL;
  WeftCursor cursor = _weft_cursor (has_bytes ? data->d_buf : NULL, has_bytes ? data->d_size : 0,
                                    _weft_elf_needs_swap (elf));

  _weft_cursor_take (&cursor, offset, 1);
  return cursor;
}

/* A package's index is a hash table from units' ids to rows, then the kind of each column, then the
 * rows of offsets and the rows of sizes. Narrows @sections to one unit's parts. */
static gboolean
narrow_to_unit (WeftCursor index, guint64 id, WeftCursor *sections)
{
  gboolean is_standard = _weft_cursor_u32 (&index) != 2;
  guint64 n_columns = _weft_cursor_u32 (&index);
  guint64 n_units = _weft_cursor_u32 (&index);
  guint32 n_slots = _weft_cursor_u32 (&index);
  WeftSlice ids = _weft_cursor_slice (&index, n_slots, 8);
  WeftSlice rows = _weft_cursor_slice (&index, n_slots, 4);
  WeftSlice columns = _weft_cursor_slice (&index, n_columns, 4);
  WeftSlice offsets = _weft_cursor_slice (&index, n_units * n_columns, 4);
  WeftSlice sizes = _weft_cursor_slice (&index, n_units * n_columns, 4);
  guint64 row = 0;

  for (guint32 slot = 0; !index.overrun && slot < n_slots && row == 0; slot++)
    if (_weft_slice_number (&ids, slot) == id)
      row = _weft_slice_number (&rows, slot);
  if (row == 0 || row > n_units)
    return FALSE;
  for (guint64 column = 0; column < n_columns; column++)
    for (guint i = 0; i < N_PARTS; i++)
      {
        gsize cell = (row - 1) * n_columns + column;

        /* Before DWARF 5, column 8 held macros. */
        if (parts[i].column == 0 || parts[i].column != _weft_slice_number (&columns, column) ||
            (parts[i].column == 8 && !is_standard))
          continue;
        _weft_cursor_take (&sections[i], _weft_slice_number (&offsets, cell), 1);
        sections[i].end = sections[i].at +
                          MIN (_weft_slice_number (&sizes, cell), _weft_cursor_left (&sections[i]));
      }
  return TRUE;
}

static void
add_section (Elf *elf, GString *names, const char *name, GElf_Word type)
{
  Elf_Scn *section = elf_newscn (elf);
  GElf_Shdr header = { .sh_name = names->len, .sh_type = type };
  Elf_Data *data = elf_newdata (section);

  g_string_append_len (names, name, (gssize) strlen (name) + 1);
  gelf_update_shdr (section, &header);
  if (data == NULL)
    return;
  data->d_buf = type == SHT_STRTAB ? names->str : "";
  data->d_size = type == SHT_STRTAB ? names->len : 1;
}

/* A file of the same make as @binary, with a view's sections and one byte in each. libdw reads only
 * sections that have come from a file. */
static WeftElfFile
make_blank_file (Elf *binary)
{
  g_autoptr (GString) names = g_string_new_len ("", 1);
  int fd = _weft_open_memory ("", 0);
  Elf *elf = elf_begin (fd, ELF_C_WRITE, NULL);
  GElf_Ehdr header;

  if (gelf_getehdr (binary, &header) != NULL && gelf_newehdr (elf, gelf_getclass (binary)) != NULL)
    {
      for (guint i = 0; i < N_PARTS; i++)
        add_section (elf, names, parts[i].name, SHT_PROGBITS);
      add_section (elf, names, ".debug_addr", SHT_PROGBITS);
      add_section (elf, names, ".debug_ranges", SHT_PROGBITS);
      add_section (elf, names, "", SHT_STRTAB);
      header.e_shstrndx = N_PARTS + 3;
      header.e_phnum = 0;
      header.e_phoff = 0;
      gelf_update_ehdr (elf, &header);
      elf_update (elf, ELF_C_WRITE);
    }
  elf_end (elf);
  return (WeftElfFile){ .fd = fd, .elf = elf_begin (fd, ELF_C_READ, NULL) };
}

static void
fill_section (View *view, guint index, WeftCursor bytes)
{
  _weft_elf_lend_bytes (elf_getscn (view->file.elf, index + 1), bytes.at,
                        _weft_cursor_left (&bytes));
}

static guint64
get_base (Dwarf_Die *skeleton, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word base;

  return dwarf_formudata (dwarf_attr (skeleton, name, &attribute), &base) == 0 ? base : 0;
}

static View *
view_new (Dwarf_Die *skeleton, const WeftCursor *sections)
{
  Elf *binary = dwarf_getelf (dwarf_cu_getdwarf (skeleton->cu));
  guint64 addresses =
      MAX (get_base (skeleton, DW_AT_addr_base), get_base (skeleton, DW_AT_GNU_addr_base));
  View *view = g_new0 (View, 1);

  view->file = make_blank_file (binary);
  for (guint i = 0; i < N_PARTS; i++)
    fill_section (view, i, sections[i]);
  fill_section (view, N_PARTS, read_section (binary, ".debug_addr", "", addresses));
  fill_section (
      view, N_PARTS + 1,
      read_section (binary, ".debug_ranges", "", get_base (skeleton, DW_AT_GNU_ranges_base)));
  view->dwarf = dwarf_begin_elf (view->file.elf, DWARF_C_READ, NULL);
  elf_cntl (view->file.elf, ELF_C_FDDONE);
  g_close (view->file.fd, NULL);
  view->file.fd = -1;
  return view;
}

static guint64
get_id (Dwarf_CU *unit)
{
  uint64_t id = 0;

  dwarf_cu_info (unit, NULL, NULL, NULL, NULL, &id, NULL, NULL);
  return id;
}

static gboolean
try_file (WeftSplitDwarf *self, const char *path, Dwarf_Die *skeleton, Dwarf_Die *contents)
{
  Elf *elf = read_file (self, path);
  WeftCursor index = read_section (elf, "debug_cu_index", "", 0); /* see weft-dwarf-sections.c */
  WeftCursor sections[N_PARTS];
  View *view;

  for (guint i = 0; i < N_PARTS; i++)
    sections[i] = read_section (elf, parts[i].name, ".dwo", 0);
  if (elf == NULL ||
      (_weft_cursor_left (&index) > 0 && !narrow_to_unit (index, get_id (skeleton->cu), sections)))
    return FALSE;
  view = view_new (skeleton, sections);
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (view->dwarf, unit, &unit, NULL, NULL, contents, NULL) == 0;)
    if (get_id (unit) == get_id (skeleton->cu) && contents->addr != NULL)
      {
        g_ptr_array_add (self->views, view);
        return TRUE;
      }
  view_free (view);
  return FALSE;
}

/* @path is where the file was when the binary was built. */
static gboolean
try_places (WeftSplitDwarf *self, const char *path, Dwarf_Die *skeleton, Dwarf_Die *contents)
{
  g_autoptr (GPtrArray) places = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *archived = _weft_symbol_name_for_path (path, "dwo");
  g_autofree char *name = g_path_get_basename (path);
  const WeftSearch *search = self->search;

  if (_weft_search_find_archived (search, archived) != NULL)
    g_ptr_array_add (places, g_strdup (_weft_search_find_archived (search, archived)));
  g_ptr_array_add (places, path[0] == '/' ? _weft_search_dup_rooted (search, path)
                                          : g_build_filename (self->folder, path, NULL));
  if (path[0] == '/' && search->sysroot != NULL)
    g_ptr_array_add (places, g_strdup (path));
  g_ptr_array_add (places, g_build_filename (self->folder, name, NULL));
  for (guint i = 0; i < search->debug_dirs->len; i++)
    g_ptr_array_add (places, g_build_filename (search->debug_dirs->pdata[i], name, NULL));
  for (guint i = 0; i < places->len; i++)
    if (try_file (self, places->pdata[i], skeleton, contents))
      {
        _weft_search_note_use (search, archived, places->pdata[i]);
        return TRUE;
      }
  return FALSE;
}

/* Finds the @contents of the unit whose @skeleton says that they are at @path. */
gboolean
_weft_split_dwarf_find (WeftSplitDwarf *self, Dwarf_Die *skeleton, const char *path,
                        Dwarf_Die *contents)
{
  g_autofree char *package = g_strconcat (self->path, ".dwp", NULL);

  return try_places (self, path, skeleton, contents) ||
         try_places (self, package, skeleton, contents);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "weft-code-reader-private.h"
#include "weft-ghc-code-private.h"
#include "weft-naming-options-private.h"

#define MAX_FUNCTION_SIZE (16 << 20)

struct _WeftCodeReader
{
  WeftSearch search;
  WeftFrameTable frames;
  WeftNamer namer;
  WeftRegion *region;
};

/* Finds the binary of a frame's @library and @build_id, where the @job's import would. */
WeftCodeReader *
_weft_code_reader_new (WeftJob *job, const char *library, const char *build_id,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftCodeReader) self = g_new0 (WeftCodeReader, 1);
  g_autofree char *recorded_id = g_strndup (build_id, WEFT_MAX_RECORDED_ID_LENGTH);
  GPtrArray *inputs = weft_job_get_inputs (job);
  GFile *input = inputs->len > 0 ? weft_input_get_file (inputs->pdata[0]) : NULL;

  _weft_search_init (&self->search);
  _weft_frame_table_init (&self->frames);
  _weft_namer_init (&self->namer, NULL, &self->frames);
  self->namer.detail = WEFT_DETAIL_LINES | WEFT_DETAIL_INLINED | WEFT_DETAIL_ADDRESSES;
  self->search.recording_path = input != NULL ? g_file_get_path (input) : NULL;
  for (guint i = 0; i < inputs->len; i++)
    _weft_search_use_archives_of (&self->search, inputs->pdata[i]);
  self->region = _weft_region_new (WEFT_REGION_FILE, library);
  self->region->binary = _weft_binary_new (&self->search, library, recorded_id);
  if (!_weft_search_configure (&self->search, job, cancellable, error))
    return NULL;
  if (!g_str_equal (library, WEFT_KERNEL_NAME) && _weft_binary_open (self->region->binary))
    return g_steal_pointer (&self);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("the code of %s was not found"),
               library);
  return NULL;
}

void
_weft_code_reader_free (WeftCodeReader *self)
{
  _weft_region_free (self->region);
  _weft_namer_clear (&self->namer);
  _weft_frame_table_clear (&self->frames);
  _weft_search_clear (&self->search);
  g_free (self);
}

/* Where the binary is. NULL for the vdso, and if only its debug file was found. */
const char *
_weft_code_reader_get_path (WeftCodeReader *self)
{
  return self->region->binary->found_path;
}

/* Such as EM_X86_64, or 0 if only the debug file was found. */
guint
_weft_code_reader_get_machine (WeftCodeReader *self)
{
  g_auto (WeftElfFile) file = _weft_binary_open_file (self->region->binary);
  GElf_Ehdr header;

  return gelf_getehdr (file.elf, &header) != NULL ? header.e_machine : 0;
}

/* The frames at @address, innermost first, each with its file and line. Empty outside the code. */
GPtrArray *
_weft_code_reader_dup_frames (WeftCodeReader *self, guint64 address)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_frame_unref);
  guint64 offset;
  const WeftSite *site = _weft_binary_find_offset (self->region->binary, address, &offset)
                             ? _weft_namer_find_in_file (&self->namer, self->region, offset)
                             : NULL;

  for (guint i = 0; site != NULL && i < site->n_frames; i++)
    g_ptr_array_add (frames, weft_frame_ref (self->frames.frames->pdata[site->frames[i]]));
  return frames;
}

/* What would give lines to the code at @address. NULL if no other build would, or if its debug
 * information is there and cannot be read, which has a notice of its own. */
const char *
_weft_code_reader_advise_on_lines (WeftCodeReader *self, guint64 address)
{
  WeftBinary *binary = self->region->binary;
  g_auto (WeftElfFile) file = _weft_binary_open_file (binary);
  GElf_Shdr section;

  g_ptr_array_unref (_weft_code_reader_dup_frames (self, address));
  if (binary->unread_debug_path != NULL || binary->path[0] != '/')
    return NULL;
  return _weft_elf_find_section (file.elf, ".go.buildinfo", &section) != NULL
             ? _ ("Build it without -ldflags=-s or -w, and do not strip it.")
             : _ ("Build it with -g, or install its debug symbols.");
}

static guint64
find_end (WeftBinary *binary, guint64 start)
{
  const WeftSymbol *symbol = _weft_symtab_lookup (binary->symtab, start);
  guint64 end = binary->scopes != NULL ? _weft_dwarf_find_function_end (binary->scopes, start) : 0;

  if (symbol != NULL && symbol->start == start && (!symbol->size_is_guessed || end == 0))
    return start + symbol->size;
  if (end != 0)
    return end;
  symbol = _weft_binary_find_frame_range (binary, start);
  return symbol != NULL ? symbol->start + symbol->size : start;
}

static GBytes *
dup_code (WeftBinary *binary, guint64 start, guint64 end)
{
  g_auto (WeftElfFile) file = _weft_binary_open_file (binary);
  gsize size = MIN (end - start, MAX_FUNCTION_SIZE);
  g_autofree guint8 *code = g_malloc (size);
  guint64 offset;

  return size > 0 && _weft_binary_find_offset (binary, start, &offset) &&
                 pread (file.fd, code, size, (off_t) offset) == (gssize) size
             ? g_bytes_new_take (g_steal_pointer (&code), size)
             : NULL;
}

/* A local Haskell function is in pieces, each between two info tables. */
static GBytes *
dup_haskell_piece (WeftBinary *binary, guint64 address, guint64 *start)
{
  g_auto (WeftElfFile) file = _weft_binary_open_file (binary);
  WeftGhcProcedure procedure;
  guint64 offset = 0;
  guint64 end;

  _weft_binary_find_offset (binary, address, &offset);
  procedure = _weft_elf_find_ghc_procedure (&file, offset);
  end = _weft_elf_find_next_ghc_table (&file, offset);
  if (procedure.entry == 0 || end == 0)
    return NULL;
  *start = address - (offset - MAX (procedure.entry, procedure.last_return));
  return dup_code (binary, *start, address + (end - offset));
}

/* The code of the function that holds @address, which begins at @start. For inlined code that is
 * the function it was inlined into. NULL if its extent is not known, or the bytes are not here. */
GBytes *
_weft_code_reader_dup_function (WeftCodeReader *self, guint64 address, guint64 *start)
{
  g_autoptr (GPtrArray) frames = _weft_code_reader_dup_frames (self, address);
  WeftFrame *function = frames->len > 0 ? frames->pdata[frames->len - 1] : NULL;
  WeftBinary *binary = self->region->binary;

  *start = function != NULL ? weft_frame_get_function_start (function) : 0;
  if (*start != 0)
    return dup_code (binary, *start, find_end (binary, *start));
  return function != NULL && weft_frame_get_category (function) == WEFT_FRAME_CATEGORY_HASKELL
             ? dup_haskell_piece (binary, address, start)
             : NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-packing-private.h"
#include "weft-syscap-names-private.h"

/* Names travel inside a capture: in the file "__symbols__", in JIT maps, and since Sysprof 45 in a
 * copy of /proc/kallsyms. No binary of this machine is opened. */

#define MAX_FILE_MIB 256
#define MAX_ANCESTORS 16
#define MAX_COMM 15
#define PATH_SIZE 256
#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"

typedef struct
{
  guint64 begin;
  guint64 last;
  guint64 offset;   /* of a mapping, in its file */
  const char *name; /* of a symbol or a mapping's file */
  const char *tag;  /* a symbol's library, or a mapping's build id */
} Range;

typedef struct
{
  char *name;
  int parent;
  GArray *mappings;
  GArray *symbols;
  GHashTable *places; /* by address */
} Process;

typedef struct
{
  guint64 address;
  WeftSyscapPlace place;
} Place;

struct _WeftSyscapNames
{
  WeftImport *import;
  GHashTable *processes; /* by pid */
  GArray *kernel_symbols;
  GArray *jit_symbols;
  GByteArray *symbols_file;
  GByteArray *kallsyms_file;
  GBytes *symbols_text;
  GStringChunk *strings;
};

/* Reads a field of @size bytes, in which a NUL may end the text. */
char *
_weft_syscap_dup_text (WeftCursor *body, gsize size)
{
  const char *text = (const char *) _weft_cursor_take (body, size, 1);

  return text != NULL ? g_utf8_make_valid (text, (gssize) strnlen (text, size)) : g_strdup ("");
}

void
_weft_syscap_refuse_tracks (WeftImport *import)
{
  _weft_import_fail (import, WEFT_ERROR_LIMIT,
                     _ ("the capture's processes, threads or counters are past the limit of %u"),
                     WEFT_SYSCAP_MAX_TRACKS);
}

static GArray *
new_ranges (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Range));
}

static void
process_free (gpointer data)
{
  Process *process = data;

  g_free (process->name);
  g_array_unref (process->mappings);
  g_array_unref (process->symbols);
  g_hash_table_unref (process->places);
  g_free (process);
}

WeftSyscapNames *
_weft_syscap_names_new (WeftImport *import)
{
  WeftSyscapNames *self = g_new0 (WeftSyscapNames, 1);

  self->import = import;
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, process_free);
  self->kernel_symbols = new_ranges ();
  self->jit_symbols = new_ranges ();
  self->symbols_file = g_byte_array_new ();
  self->kallsyms_file = g_byte_array_new ();
  self->strings = g_string_chunk_new (1 << 16);
  return self;
}

void
_weft_syscap_names_free (WeftSyscapNames *self)
{
  g_hash_table_unref (self->processes);
  g_array_unref (self->kernel_symbols);
  g_array_unref (self->jit_symbols);
  g_byte_array_unref (self->symbols_file);
  g_byte_array_unref (self->kallsyms_file);
  g_clear_pointer (&self->symbols_text, g_bytes_unref);
  g_string_chunk_free (self->strings);
  g_free (self);
}

static Process *
reach_process (WeftSyscapNames *self, int pid)
{
  Process *process = g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));

  if (process != NULL)
    return process;
  if (g_hash_table_size (self->processes) == WEFT_SYSCAP_MAX_TRACKS)
    _weft_syscap_refuse_tracks (self->import);
  process = g_new0 (Process, 1);
  process->parent = pid;
  process->mappings = new_ranges ();
  process->symbols = new_ranges ();
  process->places = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), process);
  return process;
}

/* The record holds a command line, or the kernel's short name, which may have spaces. */
static void
add_process (WeftSyscapNames *self, WeftSyscapRecord *record)
{
  Process *process = reach_process (self, record->pid);
  g_autofree char *text = _weft_syscap_dup_text (&record->body, _weft_cursor_left (&record->body));
  gboolean is_command = text[0] == '/' || text[0] == '.' || g_utf8_strlen (text, -1) > MAX_COMM;

  g_free (process->name);
  if (is_command)
    text[strcspn (text, " ")] = '\0';
  process->name = is_command ? g_path_get_basename (text) : g_steal_pointer (&text);
}

static const char *
keep_string (WeftSyscapNames *self, WeftCursor *body)
{
  return g_string_chunk_insert_const (self->strings, _weft_cursor_string (body));
}

/* Newer versions put "@" and the build id after the path's NUL. */
static void
add_mapping (WeftSyscapNames *self, WeftSyscapRecord *record)
{
  WeftCursor *body = &record->body;
  Range range = { 0 };

  range.begin = _weft_cursor_u64 (body);
  range.last = _weft_cursor_u64 (body) - 1;
  range.offset = _weft_cursor_u64 (body);
  _weft_cursor_u64 (body); /* the inode */
  range.name = keep_string (self, body);
  if (_weft_cursor_left (body) > 1 && _weft_cursor_u8 (body) == '@')
    range.tag = keep_string (self, body);
  if (*range.name != '\0')
    g_array_append_val (reach_process (self, record->pid)->mappings, range);
}

static void
add_jit_symbols (WeftSyscapNames *self, WeftCursor *body)
{
  for (guint left = _weft_cursor_u32 (body); left > 0 && !body->overrun; left--)
    {
      Range range = { .begin = _weft_cursor_u64 (body) };

      range.last = range.begin;
      range.name = keep_string (self, body);
      g_array_append_val (self->jit_symbols, range);
    }
}

static void
refuse_file (WeftSyscapNames *self)
{
  _weft_import_fail (self->import, WEFT_ERROR_LIMIT,
                     _ ("the capture's symbols are past the limit of %u MiB"), MAX_FILE_MIB);
}

static void
add_file_chunk (WeftSyscapNames *self, WeftCursor *body)
{
  G_GNUC_UNUSED guint flags = _weft_cursor_u16 (body);
  guint size = _weft_cursor_u16 (body);
  g_autofree char *path = _weft_syscap_dup_text (body, PATH_SIZE);
  const guint8 *data = _weft_cursor_take (body, size, 1);
  GByteArray *file = g_str_has_prefix (path, "__symbols__")      ? self->symbols_file
                     : g_str_has_prefix (path, "/proc/kallsyms") ? self->kallsyms_file
                                                                 : NULL;

  if (file != NULL && data != NULL &&
      g_byte_array_append (file, data, size)->len > MAX_FILE_MIB << 20)
    refuse_file (self);
}

/* Learns from a record. A malformed one is left with its body's cursor marked. */
void
_weft_syscap_names_add (WeftSyscapNames *self, WeftSyscapRecord *record)
{
  if (record->type == WEFT_SYSCAP_PROCESS)
    add_process (self, record);
  else if (record->type == WEFT_SYSCAP_FORK)
    reach_process (self, _weft_cursor_s32 (&record->body))->parent = record->pid;
  else if (record->type == WEFT_SYSCAP_MAP)
    add_mapping (self, record);
  else if (record->type == WEFT_SYSCAP_JITMAP)
    add_jit_symbols (self, &record->body);
  else if (record->type == WEFT_SYSCAP_FILE_CHUNK)
    add_file_chunk (self, &record->body);
}

/* The contents of an embedded file, which newer versions pack, with a NUL after them. */
static GBytes *
unpack (WeftSyscapNames *self, const GByteArray *file)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (file->data, file->len, NULL);
  g_autoptr (WeftInput) input =
      weft_input_new_for_stream (stream, weft_input_get_name (self->import->input));
  GBytes *bytes = self->import->error == NULL
                      ? _weft_input_peek_unpacked (input, MAX_FILE_MIB << 20,
                                                   self->import->cancellable, &self->import->error)
                      : NULL;
  GByteArray *text = bytes != NULL ? g_bytes_unref_to_array (bytes) : g_byte_array_new ();

  if (text->len == MAX_FILE_MIB << 20)
    refuse_file (self);
  return g_byte_array_free_to_bytes (g_byte_array_append (text, (const guint8 *) "", 1));
}

/* Entries of 32 bytes up to an empty one, then the strings. */
static void
read_symbols (WeftSyscapNames *self, gboolean swap)
{
  gsize size;
  const char *text = g_bytes_get_data (self->symbols_text, &size);
  WeftCursor cursor = _weft_cursor (text, size, swap);

  while (self->import->error == NULL)
    {
      guint64 begin = _weft_cursor_u64 (&cursor);
      guint64 end = _weft_cursor_u64 (&cursor);
      int pid = _weft_cursor_s32 (&cursor);
      guint name = _weft_cursor_u32 (&cursor);
      guint tag = _weft_cursor_u32 (&cursor);

      _weft_cursor_u32 (&cursor);
      if (cursor.overrun || (begin == 0 && end == 0 && pid == 0 && name == 0))
        return;
      /* Sysprof's own words for code without a name. */
      if (name == 0 || name >= size || g_ascii_strncasecmp (text + name, "In file ", 8) == 0)
        continue;
      /* Only Sysprof 3 includes the end. Where two ranges touch, the later is found. */
      g_array_append_vals (reach_process (self, pid)->symbols,
                           &(Range){ .begin = begin,
                                     .last = end,
                                     .name = text + name,
                                     .tag = tag > 0 && tag < size ? text + tag : NULL },
                           1);
    }
}

/* Lines of "ADDRESS TYPE NAME", perhaps with a module after a tab. */
static void
read_kallsyms (WeftSyscapNames *self)
{
  g_autofree char *text = g_bytes_unref_to_data (unpack (self, self->kallsyms_file), &(gsize){ 0 });

  for (char *rest = text, *line; (line = strsep (&rest, "\n")) != NULL;)
    {
      Range range = { .begin = g_ascii_strtoull (line, &line, 16), .last = G_MAXUINT64 };

      if (range.begin == 0 || strnlen (line, 4) < 4 || strchr ("tTwW", line[1]) == NULL)
        continue;
      range.name =
          g_string_chunk_insert_len (self->strings, line + 3, (gssize) strcspn (line + 3, " \t"));
      g_array_append_val (self->kernel_symbols, range);
    }
}

/* Call it after the last record, before anything is looked up. */
void
_weft_syscap_names_finish (WeftSyscapNames *self, gboolean swap)
{
  GHashTableIter iter;
  Process *process;

  self->symbols_text = unpack (self, self->symbols_file);
  read_symbols (self, swap);
  read_kallsyms (self);
  g_array_sort (self->kernel_symbols, _weft_compare_u64);
  g_array_sort (self->jit_symbols, _weft_compare_u64);
  g_hash_table_iter_init (&iter, self->processes);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &process))
    {
      g_array_sort (process->mappings, _weft_compare_u64);
      g_array_sort (process->symbols, _weft_compare_u64);
    }
}

/* A process that only forked has its parent's name. NULL if none is known. */
const char *
_weft_syscap_names_get_process (WeftSyscapNames *self, int pid)
{
  const Process *process = reach_process (self, pid);

  for (guint i = 0; process->name == NULL && i < MAX_ANCESTORS; i++)
    process = reach_process (self, process->parent);
  return process->name;
}

static const Range *
find_range (const GArray *ranges, guint64 address)
{
  guint low = 0;
  guint high = ranges->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (ranges, Range, middle).begin <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 && address <= g_array_index (ranges, Range, low - 1).last
             ? &g_array_index (ranges, Range, low - 1)
             : NULL;
}

static const Range *
find_mapping (WeftSyscapNames *self, const Process *process, guint64 address)
{
  const Range *mapping = NULL;

  for (guint i = 0; mapping == NULL && i < MAX_ANCESTORS; i++)
    {
      mapping = find_range (process->mappings, address);
      process = reach_process (self, process->parent);
    }
  return mapping;
}

/* Weft's own captures have no mappings. Their tags name the library, or say that the symbol is in
 * the kernel or stands for a thread. */
static WeftFrame *
new_named_frame (const Range *symbol, const Range *mapping, gboolean is_kernel)
{
  const char *name = g_str_has_prefix (symbol->name, ZERO_WIDTH_SPACE)
                         ? symbol->name + strlen (ZERO_WIDTH_SPACE)
                         : symbol->name;

  if (is_kernel || g_strcmp0 (symbol->tag, "Kernel") == 0)
    return weft_frame_new (WEFT_FRAME_KIND_KERNEL, name, "[kernel.kallsyms]", NULL, NULL, 0);
  if (mapping != NULL)
    return weft_frame_new (WEFT_FRAME_KIND_USER, name, mapping->name, mapping->tag, NULL, 0);
  return weft_frame_new (
      _weft_import_is_label (name) ? WEFT_FRAME_KIND_LABEL : WEFT_FRAME_KIND_USER, name,
      symbol->tag != NULL && *symbol->tag != '\0' ? symbol->tag : NULL, NULL, NULL, 0);
}

static WeftSyscapPlace
describe (WeftSyscapNames *self, const Process *process, guint64 address, gboolean is_kernel)
{
  const Range *jitted = find_range (self->jit_symbols, address);
  const Range *symbol = jitted != NULL ? jitted : find_range (process->symbols, address);
  const Range *mapping = is_kernel ? NULL : find_mapping (self, process, address);
  WeftFrame *frame;

  if (symbol == NULL && is_kernel)
    symbol = find_range (self->kernel_symbols, address);
  if (symbol != NULL && mapping == NULL && g_strcmp0 (symbol->tag, "Thread") == 0)
    return (WeftSyscapPlace){ .thread = symbol->name };

  if (symbol != NULL)
    frame = new_named_frame (symbol, mapping, is_kernel);
  else if (mapping != NULL)
    frame = _weft_import_new_unnamed_frame (WEFT_FRAME_KIND_USER, mapping->name, mapping->tag,
                                            address - mapping->begin + mapping->offset);
  else if (is_kernel)
    frame =
        _weft_import_new_unnamed_frame (WEFT_FRAME_KIND_KERNEL, "[kernel.kallsyms]", NULL, address);
  else
    frame = _weft_import_new_unnamed_frame (WEFT_FRAME_KIND_USER, NULL, NULL, 0);
  if (jitted != NULL)
    weft_frame_set_category (frame, WEFT_FRAME_CATEGORY_JIT);
  return (WeftSyscapPlace){ .frame = _weft_import_take_frame (self->import, frame),
                            .is_unnamed = symbol == NULL };
}

/* Declares the frame of an address the first time that it is asked for. */
const WeftSyscapPlace *
_weft_syscap_names_find (WeftSyscapNames *self, int pid, guint64 address, gboolean is_kernel)
{
  Process *process = reach_process (self, pid);
  Place *known = g_hash_table_lookup (process->places, &address);

  if (known == NULL)
    {
      known = g_new (Place, 1);
      *known = (Place){ address, describe (self, process, address, is_kernel) };
      g_hash_table_add (process->places, known);
    }
  return &known->place;
}

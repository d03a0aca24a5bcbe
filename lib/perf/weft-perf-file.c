/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-file-private.h"
#include "weft-source-private.h"

/* Reads the parts of a perf.data file that lie around its records. */

#define MAGIC_SIZE 8
#define OLDEST_HEADER_SIZE 72

#define TYPE_NAME_SIZE 64

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

typedef struct
{
  WeftInput *input;
  guint64 size;
  WeftPerfFile *file;
  GCancellable *cancellable;
  GError **error;
} Loader;

gboolean
_weft_perf_file_has_magic (GBytes *head)
{
  const char *magic = g_bytes_get_data (head, NULL);

  return g_bytes_get_size (head) >= MAGIC_SIZE && (memcmp (magic, "PERFILE2", MAGIC_SIZE) == 0 ||
                                                   memcmp (magic, "2ELIFREP", MAGIC_SIZE) == 0 ||
                                                   memcmp (magic, "PERFFILE", MAGIC_SIZE) == 0 ||
                                                   memcmp (magic, "ELIFFREP", MAGIC_SIZE) == 0);
}

static gboolean
refuse (Loader *loader, WeftError code, const char *cause)
{
  return _weft_refuse (loader->input, code, cause, loader->error);
}

static Section
read_section (WeftCursor *cursor)
{
  guint64 offset = _weft_cursor_u64 (cursor);

  return (Section){ offset, _weft_cursor_u64 (cursor) };
}

static gboolean
fits (const Loader *loader, Section section)
{
  return section.size == 0 ||
         (section.offset <= loader->size && section.size <= loader->size - section.offset);
}

static GBytes *
load (Loader *loader, Section section)
{
  g_autofree guint8 *data = NULL;
  gsize count = 0;

  if (!fits (loader, section))
    {
      _weft_refuse_cut_header (loader->input, loader->size, loader->error);
      return NULL;
    }
  if (section.size > WEFT_PERF_MAX_SECTION_SIZE)
    {
      refuse (loader, WEFT_ERROR_LIMIT, _ ("a header section is larger than the limit of 256 MiB"));
      return NULL;
    }
  data = g_malloc (section.size + 1);
  if (!weft_input_seek (loader->input, section.offset, loader->cancellable, loader->error) ||
      !g_input_stream_read_all (G_INPUT_STREAM (loader->input), data, section.size, &count,
                                loader->cancellable, loader->error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), count);
}

static gboolean
load_events (Loader *loader, Section section, guint64 entry_size)
{
  WeftPerfHeader *header = loader->file->header;
  g_autoptr (GBytes) table = NULL;
  guint64 n_ids = 0;
  WeftCursor cursor;

  if (entry_size < WEFT_PERF_OLDEST_ATTR_SIZE + WEFT_PERF_SECTION_SIZE ||
      entry_size > WEFT_PERF_MAX_ATTR_SIZE)
    return refuse (loader, WEFT_ERROR_INVALID_HEADER,
                   _ ("the header gives an impossible size for an event"));
  table = load (loader, section);
  if (table == NULL)
    return FALSE;

  for (cursor = _weft_cursor_for_bytes (table, header->swap);
       _weft_cursor_left (&cursor) >= entry_size;)
    {
      WeftSlice attr = _weft_cursor_slice (&cursor, entry_size - WEFT_PERF_SECTION_SIZE, 1);
      Section place = read_section (&cursor);
      g_autoptr (GBytes) stored = load (loader, place);
      WeftCursor words;
      WeftSlice ids;

      if (stored == NULL)
        return FALSE;
      words = _weft_cursor_for_bytes (stored, header->swap);
      ids = _weft_cursor_slice (&words, _weft_cursor_left (&words) / 8, 8);
      n_ids += ids.length;
      if (n_ids > WEFT_PERF_MAX_IDS || !_weft_perf_header_add_event (header, &attr, &ids))
        return refuse (loader, WEFT_ERROR_LIMIT, _weft_perf_describe_event_limit ());
    }
  return TRUE;
}

const char *
_weft_perf_describe_event_limit (void)
{
  return _ ("the recording is past the limit of 65,535 events or 4,194,304 event ids");
}

/* Newer writers leave nonsense in this obsolete section's place, so it is never an error. */
static gboolean
load_type_names (Loader *loader, Section section)
{
  g_autoptr (GBytes) table = NULL;
  WeftCursor cursor;

  if (!fits (loader, section) || section.size > WEFT_PERF_MAX_SECTION_SIZE)
    return TRUE;
  table = load (loader, section);
  if (table == NULL)
    return FALSE;
  for (cursor = _weft_cursor_for_bytes (table, loader->file->header->swap);
       _weft_cursor_left (&cursor) >= 8 + TYPE_NAME_SIZE;)
    {
      guint64 config = _weft_cursor_u64 (&cursor);
      WeftSlice name = _weft_cursor_padded_text (&cursor, TYPE_NAME_SIZE);

      _weft_perf_header_add_type_name (loader->file->header, config, &name);
    }
  return TRUE;
}

/* The bitmap is an array of the writer's long, whose size matters only in big-endian files. The
 * first 32 features are never all absent, which tells the two sizes apart. */
static guint
list_features (WeftCursor bitmap, guint8 *features)
{
  WeftCursor peek = bitmap;
  guint32 low_if_narrow = _weft_cursor_u32 (&peek);
  guint32 low_if_wide = _weft_cursor_u32 (&peek);
  guint32 hostname = 1 << WEFT_PERF_FEATURE_HOSTNAME;
  gboolean is_narrow =
      (low_if_wide & hostname) == 0 && ((low_if_narrow & hostname) != 0 || low_if_wide == 0);
  guint n_bits = is_narrow && low_if_narrow != 0 ? 32 : 64;
  guint count = 0;

  for (guint base = 0; base < WEFT_PERF_N_FEATURES; base += n_bits)
    {
      guint64 word = _weft_cursor_number (&bitmap, n_bits / 8);

      for (guint bit = 0; bit < n_bits; bit++)
        if ((word >> bit) & 1)
          features[count++] = base + bit;
    }
  return count;
}

static void
lose_features (Loader *loader, guint64 offset)
{
  if (loader->file->state != WEFT_PERF_FILE_SOUND)
    return;
  loader->file->state = WEFT_PERF_FILE_LOST_FEATURES;
  loader->file->damage_offset = MIN (offset, loader->size);
}

static gboolean
load_features (Loader *loader, WeftCursor bitmap)
{
  WeftPerfFile *file = loader->file;
  guint8 features[WEFT_PERF_N_FEATURES];
  guint count = list_features (bitmap, features);
  Section place = { file->data_end, MIN ((guint64) count * WEFT_PERF_SECTION_SIZE,
                                         loader->size - MIN (file->data_end, loader->size)) };
  g_autoptr (GBytes) table = load (loader, place);
  gboolean has_no_data = file->data_end == file->data_start;
  guint64 total = 0;
  WeftCursor cursor;

  if (table == NULL)
    return FALSE;
  cursor = _weft_cursor_for_bytes (table, file->header->swap);
  if (has_no_data)
    {
      /* Either the table is here, or the records of a perf that never came back to the header.
       * A record's size falls in the top bits of what would be an offset. */
      WeftCursor peek = cursor;
      Section first = read_section (&peek);

      if (count > 0
              ? peek.overrun || first.offset > loader->size || first.offset < OLDEST_HEADER_SIZE
              : loader->size > file->data_start)
        {
          file->state = WEFT_PERF_FILE_KILLED;
          file->data_end = G_MAXUINT64;
          return TRUE;
        }
    }

  for (guint i = 0; i < count; i++)
    {
      Section section = read_section (&cursor);
      GBytes *data;

      if (cursor.overrun || !fits (loader, section))
        {
          lose_features (loader, cursor.overrun ? loader->size : section.offset);
          continue;
        }
      total += section.size;
      if (total > WEFT_PERF_MAX_SECTION_SIZE)
        return refuse (loader, WEFT_ERROR_LIMIT,
                       _ ("the feature sections are larger than the limit of 256 MiB"));
      data = load (loader, section);
      if (data == NULL)
        return FALSE;
      _weft_perf_header_take_feature (file->header, features[i], data);
    }
  return TRUE;
}

static gboolean
load_file_format (Loader *loader, guint64 header_size)
{
  WeftPerfFile *file = loader->file;
  g_autoptr (GBytes) bytes = NULL;
  WeftCursor cursor;
  guint64 entry_size;
  Section attrs;
  Section data;
  Section type_names;

  /* The names, and sometimes the attrs, come after the records. */
  if (!weft_input_make_seekable (loader->input, loader->cancellable, loader->error))
    return FALSE;
  loader->size = weft_input_get_size (loader->input);
  bytes = load (loader,
                (Section){ 0, header_size >= WEFT_PERF_FILE_HEADER_SIZE ? WEFT_PERF_FILE_HEADER_SIZE
                                                                        : OLDEST_HEADER_SIZE });
  if (bytes == NULL)
    return FALSE;

  cursor = _weft_cursor_for_bytes (bytes, file->header->swap);
  _weft_cursor_take (&cursor, WEFT_PERF_PIPE_HEADER_SIZE, 1);
  entry_size = _weft_cursor_u64 (&cursor);
  attrs = read_section (&cursor);
  data = read_section (&cursor);
  type_names = read_section (&cursor);
  if (data.offset < OLDEST_HEADER_SIZE || data.offset > G_MAXINT64 ||
      data.size > G_MAXINT64 - data.offset)
    return refuse (loader, WEFT_ERROR_INVALID_HEADER,
                   _ ("the header gives an impossible place for the records"));
  file->data_start = data.offset;
  file->data_end = data.offset + data.size;
  return load_events (loader, attrs, entry_size) && load_type_names (loader, type_names) &&
         load_features (loader, cursor) &&
         weft_input_seek (loader->input, file->data_start, loader->cancellable, loader->error);
}

/* Reads the header and leaves @input at the first record. The caller owns self->header, also
 * after a failure. */
gboolean
_weft_perf_file_load (WeftPerfFile *self, WeftInput *input, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GBytes) head = weft_input_peek (input, WEFT_PERF_PIPE_HEADER_SIZE, cancellable, error);
  Loader loader = { input, head != NULL ? g_bytes_get_size (head) : 0, self, cancellable, error };
  guint8 skipped[WEFT_PERF_PIPE_HEADER_SIZE];
  guint64 header_size;
  gboolean swap;

  if (head == NULL)
    return FALSE;
  if (!_weft_perf_file_has_magic (head))
    return refuse (&loader, WEFT_ERROR_UNKNOWN_FORMAT,
                   loader.size > 0 ? _ ("not a perf.data file") : _ ("the file is empty"));
  if (loader.size < WEFT_PERF_PIPE_HEADER_SIZE)
    return _weft_refuse_cut_header (input, loader.size, error);

  /* The old magic is the same in both byte orders, but the header's small size is not. */
  header_size = _weft_load ((const guint8 *) g_bytes_get_data (head, NULL) + MAGIC_SIZE, 8, FALSE);
  swap = header_size > G_MAXUINT32;
  if (swap)
    header_size = GUINT64_SWAP_LE_BE (header_size);
  self->header = _weft_perf_header_new (swap, header_size == WEFT_PERF_PIPE_HEADER_SIZE);
  if (header_size >= OLDEST_HEADER_SIZE && header_size <= G_MAXUINT16)
    return load_file_format (&loader, header_size);
  if (!self->header->is_pipe)
    return refuse (&loader, WEFT_ERROR_INVALID_HEADER,
                   _ ("the header gives an impossible size for itself"));
  self->data_start = WEFT_PERF_PIPE_HEADER_SIZE;
  self->data_end = G_MAXUINT64;
  return g_input_stream_read_all (G_INPUT_STREAM (input), skipped, sizeof skipped, NULL,
                                  cancellable, error);
}

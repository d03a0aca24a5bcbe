/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <zstd.h>

#include "weft-expansion-private.h"
#include "weft-packing-private.h"
#include "weft-perf-decoder-private.h"
#include "weft-perf-file-private.h"
#include "weft-perf-folder-private.h"
#include "weft-perf-health-private.h"
#include "weft-perf-sieve-private.h"
#include "weft-perf-source-private.h"
#include "weft-perf-timing-private.h"

#define CHUNK_SIZE (256 << 10)
#define MAX_PREAMBLE_SIZE (64 << 20)
/* Each change of a header that is in use copies it, and every copy stays valid. */
#define MAX_COPIED_ENTRIES (1 << 22)

typedef struct
{
  WeftSource parent;
  WeftPerfFile file; /* its header is the one being built */
  WeftPerfHealth health;
  WeftPerfSieve *sieve;

  WeftInput *part; /* the file being read */
  char *part_name; /* NULL for the one with the header */
  GFile *folder;
  GArray *parts;
  guint n_parts_opened;

  WeftWindow stored;
  guint64 absorbed_end; /* the header knows the records before this */
  guint64 sequence;

  /* All packed records of a file form one zstd stream, and records straddle them. */
  ZSTD_DCtx *zstd;
  ZSTD_inBuffer packed; /* in the stored window, which stands still meanwhile */
  guint64 packed_offset;
  gboolean unpacking;
  WeftWindow unpacked;
  WeftExpansion expansion;

  WeftPerfTiming timing;
} PerfSource;

typedef enum
{
  FOUND_SOME,
  FOUND_TOO_LITTLE,
  FOUND_NONSENSE,
  FOUND_FAILURE
} Found;

static void
add_damage (PerfSource *self, WeftError code, guint64 offset, const char *cause)
{
  if (self->part_name != NULL)
    _weft_source_add_damage (&self->parent, code, offset, "%s: %s", self->part_name, cause);
  else if (code == WEFT_ERROR_TRUNCATED)
    _weft_source_add_cut (&self->parent, offset, cause);
  else
    _weft_source_add_damage (&self->parent, code, offset, "%s", cause);
}

static void
publish_header (PerfSource *self)
{
  WeftPerfHeader *header = self->file.header;

  if (header->sealed)
    return;
  _weft_perf_header_seal (header);
  g_set_object (&self->parent.header, G_OBJECT (header));
  /* A buffer that is overwritten is read newest first, and a folder's parts have no rounds. */
  self->timing.trusts_rounds = self->parts == NULL;
  for (guint i = 0; i < header->events->len; i++)
    if (((WeftPerfEvent *) header->events->pdata[i])->flags & WEFT_ATTR_WRITE_BACKWARD)
      self->timing.trusts_rounds = FALSE;
}

static gboolean
absorb (PerfSource *self, const WeftPerfStorage *record, GError **error)
{
  const char *cause;

  if (!_weft_perf_absorb (&self->file.header, record))
    cause = _weft_perf_describe_event_limit ();
  else if (self->file.header->n_bytes > WEFT_PERF_MAX_SECTION_SIZE)
    cause = _ ("the feature sections are larger than the limit of 256 MiB");
  else if (self->file.header->n_copied > MAX_COPIED_ENTRIES)
    cause = _ ("the header changes more often than the limit for its size");
  else
    return TRUE;
  return _weft_refuse (self->parent.input, WEFT_ERROR_LIMIT, cause, error);
}

static void
begin_unpacking (PerfSource *self, const WeftSlice *data, guint64 offset)
{
  if (self->zstd == NULL)
    self->zstd = ZSTD_createDCtx ();
  self->packed = (ZSTD_inBuffer){ data->data, data->length, 0 };
  self->packed_offset = offset;
  self->unpacking = TRUE;
}

static Found
refuse_frame (PerfSource *self, WeftPerfFrame frame, guint64 offset, guint64 size, GError **error)
{
  gint64 file_size = weft_input_get_size (self->part);

  if (frame == WEFT_PERF_FRAME_TOO_LARGE && (file_size < 0 || size < (guint64) file_size))
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_LIMIT,
                   _ ("%s: the record at byte %llu is larger than the limit of 256 MiB"),
                   weft_input_get_name (self->part), (unsigned long long) offset);
      return FOUND_FAILURE;
    }
  add_damage (self, WEFT_ERROR_CORRUPT, offset,
              _ ("no record begins here, so the rest cannot be read"));
  return FOUND_NONSENSE;
}

/* Emits the whole records in @window, up to the first that changes what comes next. */
static Found
find_records (PerfSource *self, WeftWindow *window, guint64 *needed, GError **error)
{
  WeftSource *source = &self->parent;
  gboolean is_stored = window == &self->stored;
  Found found = FOUND_SOME;
  WeftPerfStorage record;

  while (source->n_found < WEFT_BATCH_RECORDS)
    {
      guint64 offset = is_stored ? window->offset : self->packed_offset;
      WeftPerfFrame frame = _weft_perf_frame (
          _weft_window_data (window), _weft_window_size (window), self->file.header->swap, needed);
      WeftRaw *raw = &source->found[source->n_found];
      const WeftKind *malformed;
      gboolean has_stack;
      guint64 period;

      if (frame != WEFT_PERF_FRAME_WHOLE)
        {
          if (source->n_found == 0)
            found = frame == WEFT_PERF_FRAME_PARTIAL
                        ? FOUND_TOO_LITTLE
                        : refuse_frame (self, frame, offset, *needed, error);
          break;
        }
      *raw = (WeftRaw){ _weft_window_data (window), .sequence = self->sequence++, .size = *needed };
      _weft_window_consume (window, raw->size);
      source->n_found++;

      if (G_LIKELY (_weft_perf_skim_sample (self->file.header, raw, &period, &has_stack)))
        {
          _weft_perf_timing_place (&self->timing, raw, TRUE);
          _weft_perf_health_count_sample (&self->health, (WeftPerfShare){ raw->context, period },
                                          has_stack);
          continue;
        }

      malformed = _weft_perf_classify (self->file.header, raw, &record);
      if (G_UNLIKELY (malformed != NULL))
        {
          g_autofree char *cause = g_strdup_printf (
              _ ("a “%s” record is too short for its content"), malformed->parent.kind);

          add_damage (self, WEFT_ERROR_CORRUPT, offset, cause);
        }
      _weft_perf_timing_place (&self->timing, raw, record.any.has_time);
      _weft_perf_health_observe (&self->health, &record);
      if (G_LIKELY (raw->kind < WEFT_PERF_KIND_HEADER_ATTR))
        continue;

      if (raw->kind == WEFT_PERF_KIND_FINISHED_ROUND)
        {
          _weft_perf_timing_end_round (&self->timing, source);
          break;
        }
      if (is_stored &&
          (raw->kind == WEFT_PERF_KIND_COMPRESSED || raw->kind == WEFT_PERF_KIND_COMPRESSED2))
        {
          begin_unpacking (self,
                           raw->kind == WEFT_PERF_KIND_COMPRESSED ? &record.compressed_record.data
                                                                  : &record.compressed2_record.data,
                           offset);
          break;
        }
      if (offset >= self->absorbed_end && !absorb (self, &record, error))
        {
          found = FOUND_FAILURE;
          break;
        }
    }
  publish_header (self);
  _weft_perf_timing_mark_prior (&self->timing, self->file.header, source->found, source->n_found);
  _weft_source_emit (source, window->chunk);
  return found;
}

static Found
unpack (PerfSource *self, GError **error)
{
  guint64 needed;
  Found found = find_records (self, &self->unpacked, &needed, error);
  ZSTD_outBuffer out = { 0 };
  size_t start = self->packed.pos;
  size_t result;

  if (found != FOUND_TOO_LITTLE)
    return found;
  out.dst = _weft_window_reserve (&self->unpacked, needed, &out.size);
  result = ZSTD_decompressStream (self->zstd, &out, &self->packed);
  if (ZSTD_isError (result))
    {
      g_autofree char *cause =
          g_strdup_printf (_ ("the compressed data is damaged (%s)"), ZSTD_getErrorName (result));

      add_damage (self, WEFT_ERROR_CORRUPT, self->packed_offset, cause);
      return FOUND_NONSENSE;
    }
  if (!_weft_expansion_add (&self->expansion, self->packed.pos - start, out.pos, error))
    {
      g_prefix_error (error, "%s: ", weft_input_get_name (self->part));
      return FOUND_FAILURE;
    }
  self->unpacked.end += out.pos;
  self->unpacking = out.pos > 0 || self->packed.pos < self->packed.size;
  return FOUND_SOME;
}

static void
check_end (PerfSource *self)
{
  guint64 offset = self->stored.offset;
  guint64 end = offset + _weft_window_size (&self->stored);

  if (self->file.state == WEFT_PERF_FILE_KILLED)
    add_damage (self, WEFT_ERROR_UNFINISHED, offset,
                _ ("perf was killed, or is still running: the header is unfinished, and event "
                   "names and build ids are missing"));
  else if (end == self->file.data_end && offset < end)
    add_damage (self, WEFT_ERROR_CORRUPT, offset, _ ("a record reaches past the end of the data"));
  else if (offset < end || (self->file.data_end != G_MAXUINT64 && end < self->file.data_end))
    add_damage (self, WEFT_ERROR_TRUNCATED, offset,
                _ ("the file is cut short, and the records from here on are missing"));
  else if (_weft_window_size (&self->unpacked) > 0)
    add_damage (self, WEFT_ERROR_TRUNCATED, offset,
                _ ("the compressed records end in the middle of one"));
  else if (self->file.state == WEFT_PERF_FILE_LOST_FEATURES)
    add_damage (self, WEFT_ERROR_TRUNCATED, self->file.damage_offset,
                _ ("all records are there, but feature sections are missing, such as event names "
                   "or build ids"));
  else if (weft_input_get_damage (self->part) != NULL)
    add_damage (self, WEFT_ERROR_TRUNCATED, offset, "");
}

static gboolean
open_next_part (PerfSource *self)
{
  g_autoptr (GFile) file = NULL;
  guint number;

  if (self->parts == NULL || self->n_parts_opened == self->parts->len)
    return FALSE;
  number = g_array_index (self->parts, guint, self->n_parts_opened++);
  if (number != (self->n_parts_opened > 1
                     ? g_array_index (self->parts, guint, self->n_parts_opened - 2) + 1
                     : 0))
    {
      g_autofree char *missing = _weft_perf_folder_dup_part_name (number - 1);

      _weft_source_add_damage (&self->parent, WEFT_ERROR_TRUNCATED, 0, _ ("the folder lacks %s"),
                               missing);
    }
  g_free (self->part_name);
  self->part_name = _weft_perf_folder_dup_part_name (number);
  file = g_file_get_child (self->folder, self->part_name);
  g_object_unref (self->part);
  self->part = weft_input_new_for_file (file);

  self->file.data_end = G_MAXUINT64;
  self->file.state = WEFT_PERF_FILE_SOUND;
  self->unpacking = FALSE;
  g_clear_pointer (&self->zstd, ZSTD_freeDCtx);
  _weft_window_reset (&self->stored, 0);
  _weft_window_reset (&self->unpacked, 0);
  return TRUE;
}

static gboolean
advance (WeftSource *source, GCancellable *cancellable, GError **error)
{
  PerfSource *self = (PerfSource *) source;
  guint64 needed = 0;
  Found found =
      self->unpacking ? unpack (self, error) : find_records (self, &self->stored, &needed, error);

  if (found == FOUND_TOO_LITTLE)
    {
      if (_weft_source_read (source, self->part, &self->stored, needed, self->file.data_end,
                             cancellable, error))
        {
          source->progress = (self->n_parts_opened + weft_input_get_fraction (self->part)) /
                             (self->parts != NULL ? self->parts->len + 1 : 1);
          return TRUE;
        }
      if (*error != NULL)
        return FALSE;
      check_end (self);
    }
  return found == FOUND_SOME || (found != FOUND_FAILURE && open_next_part (self));
}

static gboolean
begin_sifting (WeftSource *source, GError **error)
{
  PerfSource *self = (PerfSource *) source;

  self->sieve = _weft_perf_sieve_new (source->filter);
  return _weft_perf_sieve_check (self->sieve, source->input, WEFT_PERF_HEADER (source->header),
                                 error);
}

static gboolean
passes (WeftSource *source, const WeftRaw *raw, GObject *header)
{
  WeftPerfSieve *sieve = ((PerfSource *) source)->sieve;
  WeftPerfStorage record;

  _weft_any_decode (&record.any, &weft_perf_schema, raw, header);
  return _weft_perf_sieve_passes (sieve, &record) &&
         (raw->kind == WEFT_PERF_KIND_SAMPLE ||
          _weft_perf_sieve_passes_event (sieve, WEFT_PERF_HEADER (header), raw->context));
}

static void
conclude (WeftSource *source)
{
  PerfSource *self = (PerfSource *) source;

  self->health.late = self->timing.n_late;
  _weft_perf_health_report (&self->health, source);
}

static void
summarize (WeftSource *source, GVariantDict *summary)
{
  g_variant_dict_insert_value (summary, "header",
                               _weft_perf_health_describe (&((PerfSource *) source)->health,
                                                           WEFT_PERF_HEADER (source->header)));
}

static void
close_source (WeftSource *source)
{
  PerfSource *self = (PerfSource *) source;

  g_clear_object (&self->part);
  _weft_window_clear (&self->stored);
  _weft_window_clear (&self->unpacked);
  g_clear_pointer (&self->zstd, ZSTD_freeDCtx);
}

static void
clear (WeftSource *source)
{
  PerfSource *self = (PerfSource *) source;

  g_clear_object (&self->file.header);
  _weft_perf_health_clear (&self->health);
  g_clear_pointer (&self->sieve, _weft_perf_sieve_free);
  g_free (self->part_name);
  g_clear_object (&self->folder);
  g_clear_pointer (&self->parts, g_array_unref);
}

static const WeftSourceClass source_class = {
  .schema = &weft_perf_schema,
  .advance = advance,
  .begin_sifting = begin_sifting,
  .passes = passes,
  .conclude = conclude,
  .summarize = summarize,
  .epilogue = "",
  .unprinted_kind = -1,
  .close = close_source,
  .clear = clear,
};

/* A pipe's header is its first records. They are looked at now, and delivered later. */
static gboolean
absorb_preamble (PerfSource *self, GCancellable *cancellable, GError **error)
{
  WeftWindow *window = &self->stored;
  gsize seen = 0;

  while (seen < MAX_PREAMBLE_SIZE)
    {
      WeftRaw raw = { _weft_window_data (window) + seen };
      guint64 size;
      WeftPerfFrame frame = _weft_perf_frame (raw.data, _weft_window_size (window) - seen,
                                              self->file.header->swap, &size);
      WeftPerfStorage record;

      if (frame == WEFT_PERF_FRAME_PARTIAL)
        {
          gssize count =
              _weft_window_read (window, self->part, (gsize) 1 << g_bit_storage (seen + size),
                                 G_MAXUINT64, cancellable, error);

          if (count <= 0)
            return count == 0;
          continue;
        }
      if (frame != WEFT_PERF_FRAME_WHOLE)
        break;
      raw.size = size;
      _weft_perf_classify (self->file.header, &raw, &record);
      if (raw.kind < WEFT_PERF_KIND_HEADER_ATTR || raw.kind == WEFT_PERF_KIND_FINISHED_ROUND ||
          raw.kind == WEFT_PERF_KIND_FINISHED_INIT || raw.kind == WEFT_PERF_KIND_COMPRESSED ||
          raw.kind == WEFT_PERF_KIND_COMPRESSED2)
        break;
      if (!absorb (self, &record, error))
        return FALSE;
      seen += size;
      self->absorbed_end = window->offset + seen;
    }
  return TRUE;
}

static gboolean
find_parts (PerfSource *self, GCancellable *cancellable, GError **error)
{
  WeftCursor cursor =
      _weft_perf_header_read_feature (self->file.header, WEFT_PERF_FEATURE_DIR_FORMAT);
  gboolean has_parts = _weft_cursor_u64 (&cursor) > 0;
  GFile *file = weft_input_get_file (self->part);
  g_autofree char *name = file != NULL ? g_file_get_basename (file) : NULL;

  /* A killed recording has parts, and no feature section to say so. */
  if (g_strcmp0 (name, "data") == 0 && (has_parts || self->file.state != WEFT_PERF_FILE_SOUND))
    {
      self->folder = g_file_get_parent (file);
      self->parts = _weft_perf_folder_list_parts (self->folder, cancellable, error);
      if (self->parts == NULL)
        return FALSE;
      if (self->parts->len == 0)
        g_clear_pointer (&self->parts, g_array_unref);
    }
  if (has_parts && self->parts == NULL)
    _weft_source_add_damage (
        &self->parent, WEFT_ERROR_TRUNCATED, 0, "%s",
        _ ("this is only the header of a recording made with --threads; its samples are in the "
           "files data.0, data.1 and so on of the same folder"));
  return TRUE;
}

/* The input that holds the header: @input itself, or a file in it. NULL if there is none. */
static WeftInput *
dup_head (WeftInput *input, GBytes **magic, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftInput) head = NULL;

  *magic = _weft_input_peek_unpacked (input, 8, cancellable, error);
  if (*magic == NULL)
    return NULL;
  head = weft_input_is_folder (input) ? _weft_perf_folder_open_head (input, cancellable) : NULL;
  if (head == NULL)
    return g_object_ref (input);
  g_bytes_unref (*magic);
  *magic = _weft_input_peek_unpacked (head, 8, cancellable, error);
  return *magic != NULL ? g_steal_pointer (&head) : NULL;
}

gboolean
_weft_perf_source_recognizes (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) magic = NULL;
  g_autoptr (WeftInput) head = dup_head (input, &magic, cancellable, error);

  return head != NULL && _weft_perf_file_has_magic (magic);
}

WeftSource *
_weft_perf_source_open (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSource) source = _weft_source_new (&source_class, sizeof (PerfSource), input);
  g_autoptr (GBytes) magic = NULL;
  PerfSource *self = (PerfSource *) source;
  WeftCursor times;
  guint64 first_sample;

  self->expansion.limit = WEFT_MAX_EXPANSION;
  _weft_perf_health_init (&self->health);
  _weft_window_init (&self->stored, CHUNK_SIZE);
  _weft_window_init (&self->unpacked, CHUNK_SIZE);
  self->part = dup_head (input, &magic, cancellable, error);
  if (self->part == NULL || !_weft_perf_file_load (&self->file, self->part, cancellable, error))
    return NULL;
  _weft_window_reset (&self->stored, self->file.data_start);
  if (self->file.header->is_pipe ? !absorb_preamble (self, cancellable, error)
                                 : !find_parts (self, cancellable, error))
    return NULL;
  publish_header (self);

  times = _weft_perf_header_read_feature (self->file.header, WEFT_PERF_FEATURE_SAMPLE_TIME);
  first_sample = _weft_cursor_u64 (&times);
  if (first_sample != 0 && first_sample < WEFT_PERF_MADE_UP_TIME)
    source->start_time = first_sample;
  return g_steal_pointer (&source);
}

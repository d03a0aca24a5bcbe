/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <fcntl.h>
#include <libelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weft-perf-header-private.h"
#include "weft-perf-writer-private.h"
#include "weft-search-private.h"
#include "weft-system-private.h"
#include "weft-tee-private.h"

/* In a record of the kernel's, with the sample_type that Weft asks for. */
#define SAMPLE_TIME_OFFSET 24
#define MMAP2_PID_OFFSET 8
#define MMAP2_ID_LENGTH_OFFSET 40
#define MMAP2_ID_OFFSET 44
#define MMAP2_INODE_OFFSET 48
#define MMAP2_NAME_OFFSET 72

/* A pipe's record has room for only so many ids. Readers of one event need none, and for several
 * the writer refuses what does not fit. */
#define MAX_PIPE_IDS 4096

static WeftPerfWriter *
create_writer (GOutputStream *stream, gboolean is_pipe, const WeftCounters *counters,
               char **command)
{
  WeftPerfWriter *writer =
      is_pipe ? weft_perf_writer_new_pipe (stream, NULL) : weft_perf_writer_new (stream, NULL);
  g_autoptr (GBytes) formats = _weft_counters_describe_tracepoints (counters);
  guint max_ids = is_pipe && counters->events->len == 1 ? MAX_PIPE_IDS : G_MAXUINT;

  for (guint i = 0; i < counters->events->len; i++)
    {
      const WeftOpenEvent *counter = _weft_counters_get (counters, i);
      g_autoptr (GBytes) attr = g_bytes_new (&counter->attr, sizeof counter->attr);

      weft_perf_writer_add_event (writer, counter->tracepoint != NULL ? counter->name : NULL, attr,
                                  (const guint64 *) (gpointer) counter->ids->data,
                                  MIN (counter->ids->len, max_ids));
    }
  if (formats != NULL)
    weft_perf_writer_set_feature_bytes (writer, "tracing-data", formats);
  _weft_system_describe (writer, command);
  return writer;
}

/* @stored may be NULL. */
void
_weft_tee_init (WeftTee *self, GOutputStream *live, GOutputStream *stored,
                const WeftCounters *counters, char **command)
{
  gboolean has_ids = (_weft_counters_get (counters, 0)->attr.sample_type & PERF_SAMPLE_IDENTIFIER);

  self->time_offset = SAMPLE_TIME_OFFSET + (has_ids ? sizeof (guint64) : 0);
  self->binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->live = create_writer (live, TRUE, counters, command);
  if (stored != NULL)
    self->stored =
        create_writer (stored, !_weft_perf_writer_can_write_file (stored), counters, command);
}

void
_weft_tee_clear (WeftTee *self)
{
  g_clear_object (&self->live);
  g_clear_object (&self->stored);
  g_clear_pointer (&self->binaries, g_hash_table_unref);
}

/* The file is worth finishing although the reader has gone. */
#define TO_BOTH(self, function, ...)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((self)->error == NULL && (self)->stored != NULL)                                           \
      function ((self)->stored, ##__VA_ARGS__, NULL, &(self)->error);                              \
    if ((self)->error == NULL && (self)->live != NULL &&                                           \
        !function ((self)->live, ##__VA_ARGS__, (self)->abandoned, NULL))                          \
      g_clear_object (&(self)->live);                                                              \
  }                                                                                                \
  G_STMT_END

/* Takes @fields if they are floating; they may be NULL. */
void
_weft_tee_add_fields (WeftTee *self, const char *kind, GVariant *fields)
{
  g_autoptr (GVariant) held = fields != NULL ? g_variant_ref_sink (fields) : NULL;

  TO_BOTH (self, weft_perf_writer_add_fields, kind, held);
}

/* @build_id may be NULL. */
void
_weft_tee_add_build_id (WeftTee *self, const char *path, const char *build_id, WeftPerfCpuMode mode)
{
  if (build_id != NULL && self->cache != NULL)
    _weft_binary_cache_note (self->cache, path, build_id, 0);
  if (build_id != NULL)
    _weft_tee_add_fields (
        self, "header-build-id",
        g_variant_new_parsed ("{'filename': <%^ay>, 'build_id': <%s>, 'cpu_mode': <%i>}", path,
                              build_id, mode));
}

/* Read at once, since a binary may be replaced before the recording ends. Under the same path, a
 * container may have another file than this process sees. An overlay changes an inode's top bits.
 */
static void
note_binary (WeftTee *self, const char *path, guint64 inode)
{
  g_autofree char *build_id = NULL;
  struct stat status;
  Elf *elf;
  int fd;

  if (path[0] != '/' || g_hash_table_contains (self->binaries, path) || stat (path, &status) != 0 ||
      !S_ISREG (status.st_mode) || (guint32) status.st_ino != (guint32) inode)
    return;
  g_hash_table_add (self->binaries, g_strdup (path));
  fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return;
  elf_version (EV_CURRENT);
  elf = elf_begin (fd, ELF_C_READ, NULL);
  build_id = _weft_elf_dup_build_id (elf);
  elf_end (elf);
  close (fd);
  _weft_tee_add_build_id (self, path, build_id, WEFT_PERF_CPU_MODE_USER);
}

void
_weft_tee_add_snapshot_record (WeftTee *self, GVariant *record)
{
  g_autoptr (GVariant) fields = NULL;
  const char *kind;
  const char *path;
  gboolean is_data;
  guint64 inode;

  g_variant_get (record, "(&s@a{sv})", &kind, &fields);
  if (g_variant_lookup (fields, "is_data", "b", &is_data) && !is_data &&
      g_variant_lookup (fields, "filename", "^&ay", &path) &&
      g_variant_lookup (fields, "inode", "t", &inode))
    note_binary (self, path, inode);
  _weft_tee_add_fields (self, kind, fields);
}

/* From Linux 5.12 on, a map mostly has its file's build id. Some readers look only in the table. */
static void
note_map (WeftTee *self, const guint8 *map, guint16 misc)
{
  const char *path = (const char *) map + MMAP2_NAME_OFFSET;
  g_autofree char *build_id = NULL;

  if (!(misc & WEFT_MISC_MMAP_BUILD_ID))
    {
      note_binary (self, path, _weft_load (map + MMAP2_INODE_OFFSET, 8, FALSE));
      return;
    }
  build_id = _weft_slice_dup_digest (
      &(WeftSlice){ map + MMAP2_ID_OFFSET, .length = map[MMAP2_ID_LENGTH_OFFSET] });
  if (build_id != NULL && self->cache != NULL)
    _weft_binary_cache_note (self->cache, path, build_id,
                             (int) _weft_load (map + MMAP2_PID_OFFSET, 4, FALSE));
  if (g_hash_table_add (self->binaries, g_strdup (path)))
    _weft_tee_add_build_id (self, path, build_id, WEFT_PERF_CPU_MODE_USER);
}

/* A WeftRingFunc. */
void
_weft_tee_add_record (const struct perf_event_header *record, gpointer data)
{
  WeftRaw raw = { (const guint8 *) record, .size = record->size,
                  .kind = _weft_perf_kind_for_id (record->type) };
  WeftTee *self = data;

  if (record->type == PERF_RECORD_SAMPLE)
    raw.time = _weft_load (raw.data + self->time_offset, 8, FALSE);
  else if (record->type == PERF_RECORD_MMAP2 && !(record->misc & PERF_RECORD_MISC_MMAP_DATA))
    note_map (self, raw.data, record->misc);
  TO_BOTH (self, _weft_perf_writer_add_raw, &raw);
}

void
_weft_tee_flush (WeftTee *self)
{
  TO_BOTH (self, weft_perf_writer_flush);
}

void
_weft_tee_finish (WeftTee *self)
{
  TO_BOTH (self, weft_perf_writer_finish);
}

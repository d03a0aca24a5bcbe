/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-capture-file-private.h"
#include "weft-exporters-private.h"
#include "weft-resampler-private.h"
#include "weft-stack-table-private.h"
#include "weft-syscap-symbols-private.h"

/* Newer Sysprof drops deeper stacks in silence. */
#define MAX_DEPTH 1024
/* A frame of the capture is under 64 KiB. */
#define MAX_TEXT 60000
#define FILE_CHUNK_SIZE 32000
/* Above any pid that Linux gives out. */
#define FIRST_SPARE_PID (1 << 23)
#define NO_ROOT G_MAXUINT

G_DECLARE_FINAL_TYPE (WeftSyscap, _weft_syscap, WEFT, SYSCAP, GObject)

typedef struct
{
  int pid;
  char *name;
} Process;

typedef struct
{
  guint process;
  int tid;
  guint root; /* the symbol that stands for the thread's name, which Sysprof has no place for */
  char group[sizeof ((SysprofCaptureMark *) NULL)->group];
} Track;

typedef struct
{
  guint id;
  guint process;
} Counter;

struct _WeftSyscap
{
  GObject parent_instance;

  WeftJob *job;
  GCancellable *cancellable;
  gboolean by_period;
  WeftCaptureFile file;
  WeftSyscapSymbols *symbols;
  WeftResampler samples;
  GArray *processes;
  GArray *tracks;
  GArray *counters;
  GArray *frame_symbols;
  GArray *stack_rows;
  WeftStackTable rows;
  GArray *scratch;
  GHashTable *used_pids;
  GHashTable *roots; /* by thread name */
  guint truncated;
  guint64 begin;
  guint64 end;
};

/* The writer cuts text without regard to UTF-8. Returns whether all of it fits. */
static gboolean
copy_cut (char *field, gsize size, const char *text)
{
  gsize length = strnlen (text, size);
  gboolean fits = length < size;

  if (!fits)
    length = g_utf8_find_prev_char (text, text + size) - text;
  memcpy (field, text, length);
  field[length] = '\0';
  return fits;
}

static const char *
limit (const char *text, char **copy)
{
  if (strnlen (text, MAX_TEXT) < MAX_TEXT)
    return text;
  *copy = g_malloc (MAX_TEXT);
  copy_cut (*copy, MAX_TEXT, text);
  return *copy;
}

static Process *
get_process (WeftSyscap *self, guint track)
{
  return &g_array_index (self->processes, Process,
                         g_array_index (self->tracks, Track, track).process);
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return WEFT_SINK_FLAGS_THREAD_SAFE | WEFT_SINK_FLAGS_ONE_EVENT;
}

/* Sysprof gives a pid one name, so a second program under the same pid gets a spare one. */
static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  Process *process = _weft_array_reach (self->processes, id);

  if (process->name == NULL)
    process->pid = pid > 0 && g_hash_table_add (self->used_pids, GINT_TO_POINTER (pid))
                       ? pid
                       : FIRST_SPARE_PID + (int) id;
  g_free (process->name);
  process->name = g_strdup (name);
  return TRUE;
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  const Process *owner = &g_array_index (self->processes, Process, process);
  Track *track = _weft_array_reach (self->tracks, id);
  gpointer root;

  *track = (Track){ process, kind == WEFT_TRACK_KIND_THREAD ? number : owner->pid, NO_ROOT };
  copy_cut (track->group, sizeof track->group, name);
  if (kind != WEFT_TRACK_KIND_THREAD || g_str_equal (name, owner->name))
    return TRUE;
  if (!g_hash_table_lookup_extended (self->roots, name, NULL, &root))
    {
      root = GUINT_TO_POINTER (_weft_syscap_symbols_add (self->symbols, name, "Thread"));
      g_hash_table_insert (self->roots, g_strdup (name), root);
    }
  track->root = GPOINTER_TO_UINT (root);
  return TRUE;
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  const char *library = weft_frame_get_library (frame);
  g_autofree char *tag = weft_frame_get_kind (frame) == WEFT_FRAME_KIND_KERNEL ? g_strdup ("Kernel")
                         : library != NULL ? g_path_get_basename (library)
                                           : g_strdup ("");

  *(guint *) _weft_array_reach (self->frame_symbols, id) =
      _weft_syscap_symbols_add (self->symbols, weft_frame_get_name (frame), tag);
  return TRUE;
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;
  guint depth = MIN (n_frames, MAX_DEPTH - 1);
  guint *symbols = (guint *) (gpointer) g_array_set_size (self->scratch, depth)->data;

  for (guint i = 0; i < depth; i++)
    symbols[i] = g_array_index (self->frame_symbols, guint, frames[i]);
  if (depth < n_frames)
    symbols[depth - 1] = self->truncated;
  *(guint *) _weft_array_reach (self->stack_rows, id) =
      _weft_stack_table_intern (&self->rows, symbols, depth);
  return TRUE;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;

  return _weft_resampler_add (
      &self->samples,
      &(WeftWeightedSample){ time, self->by_period ? period : 1, track, stack,
                             g_array_index (self->tracks, Track, track).root, cpu },
      error);
}

static gboolean
write_sample (const WeftWeightedSample *sample, gpointer data, GError **error)
{
  WeftSyscap *self = data;
  int pid = get_process (self, sample->track)->pid;
  SysprofCaptureAddress addresses[MAX_DEPTH];

  _weft_stack_table_get (&self->rows, g_array_index (self->stack_rows, guint, sample->stack),
                         self->scratch);
  if (sample->root != NO_ROOT)
    g_array_append_val (self->scratch, sample->root);
  for (guint i = 0; i < self->scratch->len; i++)
    addresses[i] = _weft_syscap_symbols_get_address (self->symbols,
                                                     g_array_index (self->scratch, guint, i), pid);
  return _weft_capture_check (
      sysprof_capture_writer_add_sample (self->file.writer, (gint64) sample->time, sample->cpu, pid,
                                         g_array_index (self->tracks, Track, sample->track).tid,
                                         addresses, self->scratch->len),
      error);
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;
  char short_name[sizeof ((SysprofCaptureMark *) NULL)->name] = { 0 };
  gboolean fits = copy_cut (short_name, sizeof short_name, name);
  g_autofree char *message = NULL;
  g_autofree char *copy = NULL;

  if (!fits || (flags & WEFT_SPAN_FLAGS_UNFINISHED))
    detail = g_strstrip (
        message = g_strconcat (fits ? "" : name, " ", detail,
                               flags & WEFT_SPAN_FLAGS_UNFINISHED ? " (unfinished)" : "", NULL));
  return _weft_capture_check (
      sysprof_capture_writer_add_mark (
          self->file.writer, (gint64) begin, -1, get_process (self, track)->pid, end - begin,
          g_array_index (self->tracks, Track, track).group, short_name, limit (detail, &copy)),
      error);
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  return add_span (sink, track, time, time, WEFT_SPAN_KIND_USER, WEFT_SPAN_FLAGS_NONE, name, "",
                   error);
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  g_autofree char *description = g_strdup_printf ("%s: %s", unit, name);
  SysprofCaptureCounter counter = { .id = sysprof_capture_writer_request_counter (self->file.writer,
                                                                                  1),
                                    .type = SYSPROF_CAPTURE_COUNTER_DOUBLE };

  *(Counter *) _weft_array_reach (self->counters, id) = (Counter){ counter.id, process };
  copy_cut (counter.category, sizeof counter.category, group);
  copy_cut (counter.name, sizeof counter.name, name);
  copy_cut (counter.description, sizeof counter.description, description);
  return _weft_capture_check (
      sysprof_capture_writer_define_counters (self->file.writer, 0, -1,
                                              g_array_index (self->processes, Process, process).pid,
                                              &counter, 1),
      error);
}

static gboolean
add_counter_value (WeftSink *sink, guint id, guint64 time, double value, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;
  const Counter *counter = &g_array_index (self->counters, Counter, id);

  return _weft_capture_check (sysprof_capture_writer_set_counters (
                                  self->file.writer, (gint64) time, -1,
                                  g_array_index (self->processes, Process, counter->process).pid,
                                  &counter->id, &(SysprofCaptureCounterValue){ .vdbl = value }, 1),
                              error);
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;
  g_autofree char *copy = NULL;

  return _weft_capture_check (
      sysprof_capture_writer_add_log (
          self->file.writer, (gint64) time, -1, get_process (self, track)->pid, G_LOG_LEVEL_MESSAGE,
          g_array_index (self->tracks, Track, track).group, limit (message, &copy)),
      error);
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  g_autofree char *copy = NULL;

  return _weft_capture_check (sysprof_capture_writer_add_metadata (
                                  self->file.writer, (gint64) self->begin, -1, -1, "weft.notice",
                                  limit (weft_notice_get_message (notice), &copy), -1),
                              error);
}

static gboolean
set_time_range (WeftSink *sink, guint64 begin, guint64 end, GError **error)
{
  WEFT_SYSCAP (sink)->begin = begin;
  WEFT_SYSCAP (sink)->end = end;
  return TRUE;
}

/* Newer Sysprof sorts frames by time, so all chunks have the same. */
static gboolean
write_symbols (WeftSyscap *self, GError **error)
{
  g_autoptr (GBytes) table = _weft_syscap_symbols_finish (self->symbols);
  gsize size;
  const guint8 *data = g_bytes_get_data (table, &size);

  for (gsize at = 0; at < size; at += FILE_CHUNK_SIZE)
    if (!_weft_capture_check (
            sysprof_capture_writer_add_file (self->file.writer, (gint64) self->end, -1, -1,
                                             "__symbols__", size - at <= FILE_CHUNK_SIZE, data + at,
                                             MIN (size - at, FILE_CHUNK_SIZE)),
            error))
      return FALSE;
  return TRUE;
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);

  for (guint i = 0; i < self->processes->len; i++)
    {
      const Process *process = &g_array_index (self->processes, Process, i);
      g_autofree char *copy = NULL;

      if (!_weft_capture_check (
              sysprof_capture_writer_add_process (self->file.writer, (gint64) self->begin, -1,
                                                  process->pid, limit (process->name, &copy)),
              error))
        return FALSE;
    }
  if (self->samples.periods_differ)
    {
      g_autoptr (WeftNotice) notice = weft_notice_new (
          "resampled", 0,
          _ ("Sysprof's samples have no weight, so they were resampled by their periods"),
          _ ("Keep each sample once with --weight samples."));

      weft_job_add_notice (self->job, notice);
    }
  return _weft_resampler_replay (&self->samples, write_sample, self, self->cancellable, error) &&
         write_symbols (self, error) &&
         _weft_capture_file_finish (&self->file, self->begin, MAX (self->end, self->begin + 1),
                                    self->cancellable, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->get_flags = get_flags;
  iface->add_process = add_process;
  iface->add_track = add_track;
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->add_span = add_span;
  iface->add_instant = add_instant;
  iface->add_counter = add_counter;
  iface->add_counter_value = add_counter_value;
  iface->add_log = add_log;
  iface->add_notice = add_notice;
  iface->set_time_range = set_time_range;
  iface->finish = finish;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftSyscap, _weft_syscap, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
finalize (GObject *object)
{
  WeftSyscap *self = WEFT_SYSCAP (object);

  _weft_capture_file_clear (&self->file);
  _weft_syscap_symbols_free (self->symbols);
  _weft_resampler_clear (&self->samples);
  for (guint i = 0; i < self->processes->len; i++)
    g_free (g_array_index (self->processes, Process, i).name);
  g_array_unref (self->processes);
  g_array_unref (self->tracks);
  g_array_unref (self->counters);
  g_array_unref (self->frame_symbols);
  g_array_unref (self->stack_rows);
  _weft_stack_table_clear (&self->rows);
  g_array_unref (self->scratch);
  g_hash_table_unref (self->used_pids);
  g_hash_table_unref (self->roots);

  G_OBJECT_CLASS (_weft_syscap_parent_class)->finalize (object);
}

static void
_weft_syscap_class_init (WeftSyscapClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
_weft_syscap_init (WeftSyscap *self)
{
  self->symbols = _weft_syscap_symbols_new ();
  self->truncated = _weft_syscap_symbols_add (self->symbols, "[truncated]", "");
  _weft_resampler_init (&self->samples);
  self->processes = g_array_new (FALSE, TRUE, sizeof (Process));
  self->tracks = g_array_new (FALSE, TRUE, sizeof (Track));
  self->counters = g_array_new (FALSE, TRUE, sizeof (Counter));
  self->frame_symbols = g_array_new (FALSE, TRUE, sizeof (guint));
  self->stack_rows = g_array_new (FALSE, TRUE, sizeof (guint));
  _weft_stack_table_init (&self->rows);
  self->scratch = g_array_new (FALSE, FALSE, sizeof (guint));
  self->used_pids = g_hash_table_new (NULL, NULL);
  self->roots = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

gboolean
_weft_write_syscap (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSyscap) self = g_object_new (_weft_syscap_get_type (), NULL);

  self->job = job;
  self->cancellable = cancellable;
  return _weft_job_weighs_by_period (job, &self->by_period, error) &&
         _weft_capture_file_open (&self->file, stream, error) &&
         weft_job_load (job, WEFT_SINK (self), cancellable, error);
}

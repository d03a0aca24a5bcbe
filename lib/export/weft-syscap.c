/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-capture-file-private.h"
#include "weft-cpu-use-private.h"
#include "weft-exporters-private.h"
#include "weft-printer-private.h"
#include "weft-resampler-private.h"
#include "weft-syscap-symbols-private.h"

/* Newer Sysprof drops deeper stacks in silence. */
#define MAX_DEPTH 1024
/* A frame of the capture is under 64 KiB. */
#define MAX_TEXT 60000
#define FILE_CHUNK_SIZE 32000

#define PREFETCH_DISTANCE 8
#define NO_ROOT G_MAXUINT

G_DECLARE_FINAL_TYPE (WeftSyscap, _weft_syscap, WEFT, SYSCAP, WeftCollector)

typedef struct
{
  int pid;
  int tid;
  guint process;
  guint root; /* the symbol that stands for the thread's name, which Sysprof has no place for */
  char group[sizeof ((SysprofCaptureMark *) NULL)->group];
} Track;

struct _WeftSyscap
{
  WeftCollector parent_instance;

  WeftCpuUse *cpu_use;
  WeftCaptureFile file;
  WeftSyscapSymbols *symbols;
  WeftResampler samples;
  WeftPrinter *printer;
  guint event; /* theirs */
  GArray *tracks;
  GArray *counter_ids;
  guint truncated;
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

static const Track *
get_track (WeftSyscap *self, guint id)
{
  return &g_array_index (self->tracks, Track, id);
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  WeftProfile *profile = _weft_forwarder_get_profile (self);
  int pid = _weft_collector_get_pid (self, profile->processes->pdata[process]);
  Track *track = _weft_array_reach (self->tracks, id);
  g_autofree char *group = NULL;

  *track = (Track){ pid, kind == WEFT_TRACK_KIND_THREAD ? number : pid, .process = process,
                    .root = NO_ROOT };
  /* Sysprof gives each group of marks a row, and threads often share a name. */
  if (kind == WEFT_TRACK_KIND_THREAD)
    group = g_strdup_printf ("%d %s", number, name);
  copy_cut (track->group, sizeof track->group, group != NULL ? group : name);
  return weft_sink_add_track (WEFT_SINK (profile), id, process, kind, number, name, error);
}

/* A function's symbol has the function's id. The others follow. */
static void
make_symbols (WeftSyscap *self)
{
  const WeftProfile *profile = _weft_forwarder_get_profile (self);
  g_autoptr (GHashTable) roots = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint id = 0; id < profile->functions->len; id++)
    {
      const WeftFunction *function = profile->functions->pdata[id];
      g_autofree char *tag = _weft_frame_dup_tag (function->frame);

      _weft_syscap_symbols_add (self->symbols, function->item.name, tag);
    }
  self->truncated = _weft_syscap_symbols_add (self->symbols, "[truncated]", "");
  for (guint id = 0; id < profile->tracks->len; id++)
    {
      const WeftTrack *track = profile->tracks->pdata[id];
      char *name = track->item.name;

      if (track->kind != WEFT_TRACK_KIND_THREAD || g_str_equal (name, track->process->item.name))
        continue;
      if (!g_hash_table_contains (roots, name))
        g_hash_table_insert (
            roots, name,
            GUINT_TO_POINTER (_weft_syscap_symbols_add (self->symbols, name, "Thread")));
      g_array_index (self->tracks, Track, id).root =
          GPOINTER_TO_UINT (g_hash_table_lookup (roots, name));
    }
}

/* Returns how many @symbols the sample has. An activity says more than a thread's name. */
static guint
list_symbols (WeftSyscap *self, const WeftWeightedSample *sample, guint *symbols)
{
  const WeftProfile *profile = _weft_forwarder_get_profile (self);
  WeftRow frames = _weft_stack_table_peek (&profile->stacks, sample->stack);
  guint root = _weft_row_get (frames, _weft_row_length (frames) - 1);
  gboolean has_activity =
      weft_frame_get_kind (profile->frames->pdata[root]) == WEFT_FRAME_KIND_ACTIVITY;
  guint depth = MIN (_weft_row_length (frames), MAX_DEPTH - 1);

  for (guint i = 0; i < depth; i++)
    symbols[i] = profile->frame_functions[_weft_row_get (frames, i)];
  if (depth < _weft_row_length (frames))
    {
      symbols[depth - 1] = profile->frame_functions[root];
      symbols[depth - 1 - has_activity] = self->truncated;
    }
  if (get_track (self, sample->track)->root != NO_ROOT && !has_activity)
    symbols[depth++] = get_track (self, sample->track)->root;
  return depth;
}

static gboolean
add_samples (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
             guint count, guint64 period, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;

  self->event = event;
  _weft_cpu_use_add_sample (self->cpu_use, track, time, cpu, event, period);
  return _weft_resampler_add (
      &self->samples,
      &(WeftWeightedSample){ .time = time,
                             .period =
                                 self->parent_instance.export.by_period ? period : MAX (count, 1),
                             .track = track,
                             .stack = stack,
                             .cpu = cpu },
      MAX (count, 1), error);
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  return add_samples (sink, track, time, cpu, event, stack, 1, period, error);
}

/* Sysprof's writer takes one thread, and samples are most of a capture, so they go past it. */
static void
print_sample (gconstpointer data, guint worker, gconstpointer items, guint n_items, WeftText *text)
{
  WeftSyscap *self = (WeftSyscap *) data;
  const WeftWeightedSample *sample = items;
  const Track *track = get_track (self, sample->track);
  guint symbols[MAX_DEPTH];
  guint depth = list_symbols (self, sample, symbols);
  SysprofCaptureSample head = { .frame = { .len = sizeof head + depth * sizeof head.addrs[0],
                                           .cpu = (gint16) sample->cpu,
                                           .pid = track->pid,
                                           .time = (gint64) sample->time,
                                           .type = SYSPROF_CAPTURE_FRAME_SAMPLE },
                                .n_addrs = depth,
                                .tid = track->tid };
  guint8 *frame = (guint8 *) _weft_text_extend (text, head.frame.len);

  if (n_items > PREFETCH_DISTANCE)
    _weft_row_prefetch (_weft_stack_table_peek (&_weft_forwarder_get_profile (self)->stacks,
                                                sample[PREFETCH_DISTANCE].stack));
  memcpy (frame, &head, sizeof head);
  _weft_syscap_symbols_locate (self->symbols, worker,
                               (WeftSyscapProcess){ track->process, track->pid }, symbols, depth,
                               frame + sizeof head);
}

static gboolean
pass_sample (const WeftWeightedSample *sample, gpointer data, GError **error)
{
  WeftSyscap *self = data;

  return _weft_printer_add (self->printer, sample, error) ||
         _weft_capture_blame (&self->file, error);
}

static gboolean
write_samples (WeftSyscap *self, GError **error)
{
  const WeftExport *export = &self->parent_instance.export;
  GOutputStream *stream = _weft_capture_file_flush (&self->file, error);

  if (stream == NULL)
    return FALSE;
  self->printer =
      _weft_printer_new (export, stream, sizeof (WeftWeightedSample), print_sample, self);
  return _weft_resampler_replay (&self->samples, pass_sample, self, export->cancellable, error) &&
         (_weft_printer_finish (self->printer, error) || _weft_capture_blame (&self->file, error));
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;
  char short_name[sizeof ((SysprofCaptureMark *) NULL)->name] = { 0 };
  gboolean fits = copy_cut (short_name, sizeof short_name, name);
  g_autofree char *cause = NULL;
  g_autofree char *message = NULL;
  g_autofree char *copy = NULL;

  _weft_cpu_use_add_span (self->cpu_use, track, begin, end, kind);
  if (kind == WEFT_SPAN_KIND_GC_SYNC && detail[0] != '\0')
    {
      cause = g_strconcat ("held up by ", detail, NULL);
      detail = cause;
    }
  if (!fits || (flags & WEFT_SPAN_FLAGS_UNFINISHED))
    detail = g_strstrip (
        message = g_strconcat (fits ? "" : name, " ", detail,
                               flags & WEFT_SPAN_FLAGS_UNFINISHED ? " (unfinished)" : "", NULL));
  return _weft_capture_check (
      &self->file,
      sysprof_capture_writer_add_mark (
          self->file.writer, (gint64) begin, -1, get_track (self, track)->pid, end - begin,
          get_track (self, track)->group, short_name, limit (detail, &copy)),
      error);
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  return add_span (sink, track, time, time, WEFT_SPAN_KIND_USER, WEFT_SPAN_FLAGS_NONE, name, "",
                   error);
}

static gboolean
define_counter (WeftSyscap *self, int pid, const char *category, const char *name,
                const char *description, guint *id, GError **error)
{
  SysprofCaptureCounter counter = { .id = sysprof_capture_writer_request_counter (self->file.writer,
                                                                                  1),
                                    .type = SYSPROF_CAPTURE_COUNTER_DOUBLE };

  *id = counter.id;
  copy_cut (counter.category, sizeof counter.category, category);
  copy_cut (counter.name, sizeof counter.name, name);
  copy_cut (counter.description, sizeof counter.description, description);
  return _weft_capture_check (
      &self->file,
      sysprof_capture_writer_define_counters (self->file.writer, 0, -1, pid, &counter, 1), error);
}

static gboolean
set_counter (WeftSyscap *self, int pid, guint id, guint64 time, double value, GError **error)
{
  return _weft_capture_check (
      &self->file,
      sysprof_capture_writer_set_counters (self->file.writer, (gint64) time, -1, pid, &id,
                                           &(SysprofCaptureCounterValue){ .vdbl = value }, 1),
      error);
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  g_autofree char *description = g_strdup_printf ("%s: %s", unit, name);

  return weft_sink_add_counter (WEFT_SINK (_weft_forwarder_get_profile (self)), id, process, group,
                                name, unit, error) &&
         define_counter (
             self, _weft_collector_get_pid (self, _weft_collector_get_counter (self, id)->process),
             group, name, description, _weft_array_reach (self->counter_ids, id), error);
}

static gboolean
add_counter_value (WeftSink *sink, guint id, guint64 time, double value, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;

  return set_counter (
      self, _weft_collector_get_pid (self, _weft_collector_get_counter (self, id)->process),
      g_array_index (self->counter_ids, guint, id), time, value, error);
}

/* Sysprof draws the counters that have these names. */
static gboolean
write_cpu_use (gpointer data, int cpu, guint n_cpus, const guint64 *times, const double *percents,
               guint n_values, GError **error)
{
  g_autofree char *name = cpu < 0 ? g_strdup ("Combined") : g_strdup_printf ("Total CPU %d", cpu);
  g_autofree char *description = g_strdup_printf ("percent; processors: %u", cpu < 0 ? n_cpus : 1);
  guint id;
  gboolean written = define_counter (data, -1, "CPU Percent", name, description, &id, error);

  for (guint i = 0; written && i < n_values; i++)
    written = set_counter (data, -1, id, times[i], percents[i], error);
  return written;
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  WeftSyscap *self = (WeftSyscap *) sink;
  g_autofree char *copy = NULL;

  return _weft_capture_check (
      &self->file,
      sysprof_capture_writer_add_log (self->file.writer, (gint64) time, -1,
                                      get_track (self, track)->pid, G_LOG_LEVEL_MESSAGE,
                                      get_track (self, track)->group, limit (message, &copy)),
      error);
}

/* @text may be NULL. */
static gboolean
write_metadata (WeftSyscap *self, const char *id, const char *text, GError **error)
{
  g_autofree char *copy = NULL;

  return text == NULL ||
         _weft_capture_check (&self->file,
                              sysprof_capture_writer_add_metadata (
                                  self->file.writer, (gint64) WEFT_COLLECTOR (self)->begin, -1, -1,
                                  id, limit (text, &copy), -1),
                              error);
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  return write_metadata (WEFT_SYSCAP (sink), "weft.notice", weft_notice_get_message (notice),
                         error);
}

/* What the importer needs to give the samples their weight back, and a diff to check the runs. */
static gboolean
write_facts (WeftSyscap *self, GError **error)
{
  const WeftExport *export = &WEFT_COLLECTOR (self)->export;
  guint64 count = _weft_resampler_count (&self->samples);
  g_autofree char *weights = NULL;

  if (export->by_period && count > 0)
    weights = g_strdup_printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s %s", count,
                               (guint64) MIN (self->samples.total, (long double) G_MAXUINT64),
                               _weft_collector_get_event (self, self->event)->unit,
                               _weft_collector_get_event (self, self->event)->item.name);
  return write_metadata (self, "weft.event", weights, error) &&
         write_metadata (self, "weft.command",
                         weft_profile_get_metadata (export->profile, WEFT_METADATA_COMMAND),
                         error) &&
         write_metadata (self, "weft.host",
                         weft_profile_get_metadata (export->profile, WEFT_METADATA_HOST), error);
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
            &self->file,
            sysprof_capture_writer_add_file (self->file.writer, (gint64) WEFT_COLLECTOR (self)->end,
                                             -1, -1, "__symbols__", size - at <= FILE_CHUNK_SIZE,
                                             data + at, MIN (size - at, FILE_CHUNK_SIZE)),
            error))
      return FALSE;
  return TRUE;
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  WeftSyscap *self = WEFT_SYSCAP (sink);
  WeftCollector *base = WEFT_COLLECTOR (sink);
  WeftProfile *profile = base->export.profile;

  if (!weft_sink_finish (WEFT_SINK (profile), error))
    return FALSE;
  make_symbols (self);
  for (guint i = 0; i < profile->processes->len; i++)
    {
      const WeftProcess *process = profile->processes->pdata[i];
      g_autofree char *copy = NULL;

      if (!_weft_capture_check (
              &self->file,
              sysprof_capture_writer_add_process (self->file.writer, (gint64) base->begin, -1,
                                                  _weft_collector_get_pid (self, process),
                                                  limit (process->item.name, &copy)),
              error))
        return FALSE;
    }
  if (self->samples.periods_differ)
    {
      g_autoptr (WeftNotice) notice = weft_notice_new_full (
          "resampled", WEFT_SEVERITY_INFO, 0, -1,
          _ ("Sysprof's samples have no weight, so they were resampled by their periods"),
          _ ("Keep each sample once with --weight samples."));

      weft_job_add_notice (base->export.job, notice);
    }
  return write_samples (self, error) &&
         _weft_cpu_use_foreach (self->cpu_use, write_cpu_use, self, error) &&
         write_facts (self, error) && write_symbols (self, error) &&
         _weft_capture_file_finish (&self->file, base->begin, MAX (base->end, base->begin + 1),
                                    base->export.cancellable, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_track = add_track;
  iface->add_sample = add_sample;
  iface->add_samples = add_samples;
  iface->add_span = add_span;
  iface->add_instant = add_instant;
  iface->add_counter = add_counter;
  iface->add_counter_value = add_counter_value;
  iface->add_log = add_log;
  iface->add_notice = add_notice;

  iface->finish = finish;
}

WEFT_DEFINE_COLLECTOR (WeftSyscap, _weft_syscap)

static void
finalize (GObject *object)
{
  WeftSyscap *self = WEFT_SYSCAP (object);

  g_clear_pointer (&self->printer, _weft_printer_free);
  _weft_capture_file_clear (&self->file);
  _weft_syscap_symbols_free (self->symbols);
  _weft_resampler_clear (&self->samples);
  _weft_cpu_use_free (self->cpu_use);
  g_array_unref (self->tracks);
  g_array_unref (self->counter_ids);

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
  _weft_resampler_init (&self->samples);
  WEFT_COLLECTOR (self)->flags = WEFT_SINK_FLAGS_ONE_EVENT;
  self->cpu_use = _weft_cpu_use_new (WEFT_COLLECTOR (self));
  self->tracks = _weft_array_new (sizeof (Track), NULL);
  self->counter_ids = _weft_array_new (sizeof (guint), NULL);
}

gboolean
_weft_write_syscap (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSyscap) self = g_object_new (_weft_syscap_get_type (), NULL);

  return _weft_capture_file_open (&self->file, stream, error) &&
         _weft_collector_run (self, job, stream, cancellable, error);
}

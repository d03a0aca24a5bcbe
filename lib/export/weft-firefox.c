/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-exporters-private.h"
#include "weft-firefox-private.h"
#include "weft-notices-private.h"

/* The Firefox Profiler's processed profile. The Profiler upgrades older versions as it loads them.
 * This one is the first with both shared tables and counters that describe themselves. */

#define PROCESSED_VERSION 63
#define GECKO_VERSION 32
/* Each counter takes a row of the window. */
#define MAX_HEAP_BANDS 8
#define MAX_VISIBLE_THREADS 24
#define MILLISECOND 1000000

/* A track that has samples or markers. */
typedef struct
{
  const WeftTrack *track;
  const GArray *samples; /* may be NULL */
  GPtrArray *markers;    /* of WeftKeptSpan */
  guint64 cost;
  char *tid;
} Thread;

typedef struct
{
  WeftFirefox file;
  WeftSelection *selection;
  GArray *threads;
  guint *main_threads; /* by process: its place among the threads, plus one */
  char **pids;         /* by process */
  double period;       /* the mean */
  double weight_unit;  /* the period that weighs 1 */
  gboolean has_times;  /* a stored profile's samples have none */
} Writer;

static const char categories[] =
    "[{\"name\":\"Other\",\"color\":\"grey\",\"subcategories\":[\"Other\"]},"
    "{\"name\":\"Haskell\",\"color\":\"purple\",\"subcategories\":[\"Other\"]},"
    "{\"name\":\"C\",\"color\":\"blue\",\"subcategories\":[\"Other\"]},"
    "{\"name\":\"Kernel\",\"color\":\"orange\",\"subcategories\":[\"Other\"]},"
    "{\"name\":\"GC\",\"color\":\"red\",\"subcategories\":[\"Other\"]},"
    "{\"name\":\"JIT\",\"color\":\"yellow\",\"subcategories\":[\"Other\"]}]";

static const char marker_schema[] =
    "[{\"name\":\"Span\",\"display\":[\"marker-chart\",\"marker-table\",\"timeline-overview\"],"
    "\"tableLabel\":\"{marker.data.detail}\",\"chartLabel\":\"{marker.name}\","
    "\"fields\":[{\"key\":\"detail\",\"label\":\"Detail\",\"format\":\"unique-string\"}]},"
    "{\"name\":\"Message\",\"display\":[\"marker-chart\",\"marker-table\"],"
    "\"tableLabel\":\"{marker.data.detail}\","
    "\"fields\":[{\"key\":\"detail\",\"label\":\"Text\",\"format\":\"unique-string\"}]}]";

static gboolean
is_gc (const WeftKeptSpan *span)
{
  return span->kind == WEFT_SPAN_KIND_GC || span->kind == WEFT_SPAN_KIND_GC_SYNC ||
         span->kind == WEFT_SPAN_KIND_GC_PAUSE;
}

static const GArray *
find_samples (const Writer *self, const WeftTrack *track)
{
  const WeftEvent *event = self->selection->event;
  guint series = event != NULL && track->item.id < event->series->len
                     ? g_array_index (event->series, guint, track->item.id)
                     : 0;

  return series > 0
             ? g_array_index (self->selection->profile->series, WeftSeries, series - 1).samples
             : NULL;
}

static void
add_track (Writer *self, const WeftTrack *track)
{
  Thread thread = { track, find_samples (self, track), g_ptr_array_new () };
  guint *main_thread = &self->main_threads[track->process->item.id];

  for (guint i = 0; track->spans != NULL && i < track->spans->len; i++)
    if (is_gc (&g_array_index (track->spans, WeftKeptSpan, i)))
      g_ptr_array_add (thread.markers, &g_array_index (track->spans, WeftKeptSpan, i));
  for (guint i = 0; track->marks != NULL && i < track->marks->len; i++)
    g_ptr_array_add (thread.markers, &g_array_index (track->marks, WeftKeptSpan, i));
  for (guint i = 0; thread.samples != NULL && i < thread.samples->len; i++)
    {
      thread.cost += g_array_index (thread.samples, WeftKeptSample, i).period;
      self->has_times |= g_array_index (thread.samples, WeftKeptSample, i).time != 0;
    }
  if (thread.samples == NULL && thread.markers->len == 0)
    {
      g_ptr_array_unref (thread.markers);
      return;
    }
  g_array_append_val (self->threads, thread);
  if (*main_thread == 0 ||
      (track->kind == WEFT_TRACK_KIND_THREAD && track->number == track->process->pid))
    *main_thread = self->threads->len;
}

static const WeftKeptSample *
get_sample (gconstpointer thread, guint row)
{
  return &g_array_index (((const Thread *) thread)->samples, WeftKeptSample, row);
}

static void
add_sample_stack (WeftFirefox *file, gconstpointer thread, guint row)
{
  _weft_text_add_decimal (&file->text,
                          _weft_firefox_find_node (file, get_sample (thread, row)->stack));
}

static void
add_sample_time (WeftFirefox *file, gconstpointer thread, guint row)
{
  _weft_firefox_add_time (file, ((Writer *) file)->has_times ? get_sample (thread, row)->time
                                                             : (guint64) row * MILLISECOND);
}

/* What the weights count. The Profiler calls a time that was measured whole "tracing". */
static const char *
get_weight_type (const Writer *self, double *unit)
{
  const WeftEvent *event = self->file.export->by_period ? self->selection->event : NULL;

  *unit = 1;
  if (event != NULL && g_str_equal (event->unit, "bytes"))
    return "bytes";
  *unit = MILLISECOND;
  if (event != NULL &&
      (event->kind == WEFT_EVENT_KIND_OFF_CPU || event->kind == WEFT_EVENT_KIND_WALL))
    return "tracing-ms";
  /* A sample with a long period counts as more than one. */
  *unit = self->period;
  return "samples";
}

static void
add_sample_weight (WeftFirefox *file, gconstpointer thread, guint row)
{
  const WeftKeptSample *sample = get_sample (thread, row);

  _weft_firefox_add_double (file, file->export->by_period
                                      ? (double) sample->period / ((Writer *) file)->weight_unit
                                      : sample->count);
}

/* The unit in which the samples say how much of a processor their thread used, or NULL. */
static const char *
get_cpu_unit (const Writer *self)
{
  WeftEventKind kind = self->has_times ? self->selection->event->kind : WEFT_EVENT_KIND_OTHER;

  return kind == WEFT_EVENT_KIND_CPU_TIME ? "ns"
         : kind == WEFT_EVENT_KIND_CYCLES ? "variable CPU cycles"
                                          : NULL;
}

static void
add_sample_period (WeftFirefox *file, gconstpointer thread, guint row)
{
  _weft_text_add_decimal (&file->text, get_sample (thread, row)->period);
}

static void
add_samples (Writer *self, const Thread *thread)
{
  WeftFirefox *file = &self->file;
  guint length = thread->samples != NULL ? thread->samples->len : 0;

  _weft_firefox_printf (file, ",\"samples\":{\"length\":%u,\"weightType\":\"%s\"", length,
                        get_weight_type (self, &self->weight_unit));
  _weft_firefox_add_column (file, "stack", add_sample_stack, thread, length);
  _weft_firefox_add_column (file, "time", add_sample_time, thread, length);
  _weft_firefox_add_column (file, "weight", add_sample_weight, thread, length);
  if (get_cpu_unit (self) != NULL)
    _weft_firefox_add_column (file, "threadCPUDelta", add_sample_period, thread, length);
  _weft_text_add (&file->text, "}");
}

static const WeftKeptSpan *
get_marker (gconstpointer thread, guint row)
{
  return ((const Thread *) thread)->markers->pdata[row];
}

/* Each name gets a row of the marker chart, so all messages have the same. */
static void
add_marker_name (WeftFirefox *file, gconstpointer thread, guint row)
{
  const WeftKeptSpan *span = get_marker (thread, row);

  _weft_firefox_add_index (file, span->form == WEFT_KEPT_LOG
                                     ? "Message"
                                     : _weft_profile_get_text (file->export->profile, span->name));
}

static void
add_marker_data (WeftFirefox *file, gconstpointer thread, guint row)
{
  const WeftKeptSpan *span = get_marker (thread, row);
  gboolean is_log = span->form == WEFT_KEPT_LOG;

  _weft_text_add (&file->text,
                  is_log ? "{\"type\":\"Message\",\"detail\":" : "{\"type\":\"Span\",\"detail\":");
  _weft_firefox_add_index (
      file, _weft_profile_get_text (file->export->profile, is_log ? span->name : span->detail));
  _weft_text_add (&file->text, "}");
}

static void
add_marker_begin (WeftFirefox *file, gconstpointer thread, guint row)
{
  _weft_firefox_add_time (file, get_marker (thread, row)->begin);
}

static void
add_marker_end (WeftFirefox *file, gconstpointer thread, guint row)
{
  _weft_firefox_add_time (file, get_marker (thread, row)->end);
}

/* 0 is an instant, and 1 an interval. */
static void
add_marker_phase (WeftFirefox *file, gconstpointer thread, guint row)
{
  _weft_text_add_decimal (&file->text, get_marker (thread, row)->form == WEFT_KEPT_SPAN);
}

static void
add_marker_category (WeftFirefox *file, gconstpointer thread, guint row)
{
  _weft_text_add_decimal (&file->text,
                          is_gc (get_marker (thread, row)) ? WEFT_FIREFOX_GC : WEFT_FIREFOX_OTHER);
}

static void
add_markers (WeftFirefox *file, const Thread *thread)
{
  guint length = thread->markers->len;

  _weft_firefox_printf (file, ",\"markers\":{\"length\":%u", length);
  _weft_firefox_add_column (file, "name", add_marker_name, thread, length);
  _weft_firefox_add_column (file, "data", add_marker_data, thread, length);
  _weft_firefox_add_column (file, "startTime", add_marker_begin, thread, length);
  _weft_firefox_add_column (file, "endTime", add_marker_end, thread, length);
  _weft_firefox_add_column (file, "phase", add_marker_phase, thread, length);
  _weft_firefox_add_column (file, "category", add_marker_category, thread, length);
  _weft_text_add (&file->text, "}");
}

static void
add_thread (WeftFirefox *file, gconstpointer threads, guint row)
{
  Writer *self = (Writer *) file;
  const Thread *thread = &g_array_index (self->threads, Thread, row);
  const WeftProcess *process = thread->track->process;

  _weft_firefox_add_string (file, "{\"name\":", thread->track->item.name);
  _weft_firefox_add_string (file, ",\"processName\":", process->item.name);
  _weft_firefox_add_string (file, ",\"pid\":", self->pids[process->item.id]);
  _weft_firefox_add_string (file, ",\"tid\":", thread->tid);
  _weft_firefox_printf (file,
                        ",\"isMainThread\":%s,\"processType\":\"default\",\"processStartupTime\":0,"
                        "\"processShutdownTime\":null,\"registerTime\":0,\"unregisterTime\":null,"
                        "\"pausedRanges\":[],\"showMarkersInTimeline\":true",
                        self->main_threads[process->item.id] == row + 1 ? "true" : "false");
  add_samples (self, thread);
  add_markers (file, thread);
  _weft_text_add (&file->text, "}");
}

static void
add_value_time (WeftFirefox *file, gconstpointer values, guint row)
{
  _weft_firefox_add_time (file, ((const WeftKeptValue *) values)[row].time);
}

/* The Profiler adds the steps up. */
static void
add_value_step (WeftFirefox *file, gconstpointer values, guint row)
{
  const WeftKeptValue *value = (const WeftKeptValue *) values + row;

  _weft_firefox_add_double (file, value->value - (row > 0 ? value[-1].value : 0));
}

static void
add_counter (WeftFirefox *file, gconstpointer counters, guint row)
{
  const Writer *self = (Writer *) file;
  const WeftCounter *counter = ((const GPtrArray *) counters)->pdata[row];
  const WeftProcess *process = counter->process;
  gboolean is_bytes = g_str_equal (counter->unit, "bytes");
  g_autofree char *label = g_strconcat (counter->group, ": ", counter->item.name, NULL);
  guint thread = MAX (self->main_threads[process->item.id], 1) - 1;

  /* A counter is drawn with a thread's process, so one of the system goes to the first. */
  process = g_array_index (self->threads, Thread, thread).track->process;
  _weft_firefox_add_string (file, "{\"name\":", counter->item.name);
  _weft_firefox_add_string (file, ",\"category\":", counter->group);
  _weft_firefox_add_string (file, ",\"description\":", label);
  _weft_firefox_add_string (file, ",\"pid\":", self->pids[process->item.id]);
  _weft_firefox_printf (file, ",\"mainThreadIndex\":%u,\"samples\":{\"length\":%u", thread,
                        counter->values->len);
  _weft_firefox_add_column (file, "time", add_value_time, counter->values->data,
                            counter->values->len);
  _weft_firefox_add_column (file, "count", add_value_step, counter->values->data,
                            counter->values->len);
  _weft_firefox_add_string (file, "},\"display\":{\"label\":", label);
  _weft_firefox_printf (
      file,
      ",\"graphType\":\"line-accumulated\",\"unit\":\"%s\",\"color\":\"%s\","
      "\"markerSchemaLocation\":null,\"sortWeight\":%u,\"tooltipRows\":[{"
      "\"type\":\"value\",\"source\":\"accumulated\",\"format\":{\"unit\":\"%s\"}",
      is_bytes ? "bytes" : "", is_bytes ? "orange" : "grey", 20 + row,
      is_bytes ? "bytes" : "number");
  _weft_firefox_add_string (file, ",\"label\":", label);
  _weft_text_add (&file->text, "}]}}");
}

static int
compare_peaks (gconstpointer a, gconstpointer b, gpointer selection)
{
  double first = weft_selection_get_peak (selection, *(WeftCounter *const *) a);
  double second = weft_selection_get_peak (selection, *(WeftCounter *const *) b);

  return (first < second) - (first > second);
}

static void
add_counters (Writer *self)
{
  const GPtrArray *all = self->selection->profile->counters;
  g_autoptr (GPtrArray) counters = g_ptr_array_new ();
  g_autoptr (GPtrArray) bands = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    {
      WeftCounter *counter = all->pdata[i];

      if (counter->values != NULL && weft_selection_get_peak (self->selection, counter) != 0)
        g_ptr_array_add (counter->kind == WEFT_COUNTER_KIND_HEAP_BAND ? bands : counters, counter);
    }
  g_ptr_array_sort_with_data (bands, compare_peaks, self->selection);
  for (guint i = 0; i < MIN (bands->len, MAX_HEAP_BANDS); i++)
    g_ptr_array_add (counters, bands->pdata[i]);
  if (bands->len > MAX_HEAP_BANDS)
    _weft_job_take_info (
        self->file.export->job, "bands-left-out",
        g_strdup_printf (_ ("only the largest %u of %u heap bands became counters"), MAX_HEAP_BANDS,
                         bands->len),
        _ ("The format heap draws all of them."));
  _weft_firefox_add_column (&self->file, "counters", add_counter, counters, counters->len);
}

static int
compare_threads (gconstpointer first, gconstpointer second)
{
  const Thread *a = *(Thread *const *) first;
  const Thread *b = *(Thread *const *) second;

  return a->cost != b->cost
             ? _weft_compare_u64_falling (&a->cost, &b->cost)
             : (a->markers->len < b->markers->len) - (a->markers->len > b->markers->len);
}

/* Left to itself, the Profiler would hide the tracks that have only markers, such as capabilities.
 * Returns the busiest thread. */
static const Thread *
add_first_view (Writer *self)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  Thread *threads = _weft_array_begin (self->threads);
  const Thread *busiest;

  for (guint i = 0; i < self->threads->len; i++)
    g_ptr_array_add (sorted, &threads[i]);
  g_ptr_array_sort (sorted, compare_threads);
  busiest = sorted->pdata[0];
  _weft_firefox_printf (&self->file,
                        ",\"initialSelectedThreads\":[%td],\"initialVisibleThreads\":[%td",
                        busiest - threads, busiest - threads);
  for (guint i = 1, n_visible = 1; i < sorted->len && n_visible < MAX_VISIBLE_THREADS; i++)
    {
      const Thread *thread = sorted->pdata[i];

      if (thread->markers->len == 0 && thread->cost < busiest->cost / 50)
        continue;
      _weft_firefox_printf (&self->file, ",%td", thread - threads);
      n_visible++;
    }
  _weft_text_add (&self->file.text, "]");
  return busiest;
}

static void
add_meta (Writer *self)
{
  WeftFirefox *file = &self->file;
  WeftProfile *profile = file->export->profile;
  const char *command = weft_profile_get_metadata (profile, WEFT_METADATA_COMMAND);
  const char *cpu_unit = get_cpu_unit (self);
  const WeftProcess *process;
  gboolean has_interval =
      self->has_times && g_str_equal (self->selection->event->unit, "nanoseconds");

  _weft_firefox_printf (
      file,
      "{\"meta\":{\"version\":%d,\"preprocessedProfileVersion\":%d,"
      "\"symbolicated\":true,\"symbolicationNotSupported\":true,"
      "\"sourceCodeIsNotOnSearchfox\":true,\"usesOnlyOneStackType\":true,"
      "\"importedFrom\":\"Weft\",\"startTime\":0,\"processType\":0,\"stackwalk\":1,"
      "\"categories\":%s,\"markerSchema\":%s",
      GECKO_VERSION, PROCESSED_VERSION, categories, marker_schema);
  process = add_first_view (self)->track->process;
  _weft_firefox_add_string (file, ",\"product\":", command != NULL ? command : process->item.name);
  _weft_text_add (&file->text, ",\"interval\":");
  _weft_firefox_add_double (file, has_interval ? self->period / MILLISECOND : 1);
  if (cpu_unit != NULL)
    _weft_firefox_printf (
        file, ",\"sampleUnits\":{\"time\":\"ms\",\"eventDelay\":\"ms\",\"threadCPUDelta\":\"%s\"}",
        cpu_unit);
  _weft_text_add (&file->text, "}");
}

static void
thread_clear (gpointer data)
{
  g_ptr_array_unref (((Thread *) data)->markers);
  g_free (((Thread *) data)->tid);
}

/* The Profiler tells processes and threads apart by their ids alone, which the kernel reuses. */
static char *
dup_id (GHashTable *used, int number, guint id)
{
  return number > 0 && g_hash_table_add (used, GINT_TO_POINTER (number))
             ? g_strdup_printf ("%d", number)
             : g_strdup_printf ("%d.%u", MAX (number, 0), id);
}

static void
choose_ids (Writer *self)
{
  const GPtrArray *processes = self->selection->profile->processes;
  g_autoptr (GHashTable) used = g_hash_table_new (NULL, NULL);

  /* After an exec, the later program keeps the plain pid. */
  for (guint id = processes->len; id-- > 0;)
    self->pids[id] = dup_id (used, WEFT_PROCESS (processes->pdata[id])->pid, id);
  g_hash_table_remove_all (used);
  for (guint i = self->threads->len; i-- > 0;)
    {
      Thread *thread = &g_array_index (self->threads, Thread, i);
      const WeftTrack *track = thread->track;

      thread->tid = dup_id (used, track->kind == WEFT_TRACK_KIND_THREAD ? track->number : 0, i);
    }
}

static gboolean
write_file (Writer *self, GError **error)
{
  WeftFirefox *file = &self->file;
  const WeftExport *export = file->export;
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  g_autoptr (GOutputStream) packer =
      g_converter_output_stream_new (export->stream, G_CONVERTER (gzip));
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree guint *stack_nodes = g_new0 (guint, export->profile->stacks.places->len);
  g_autofree guint *frame_numbers = g_new0 (guint, 2 * (gsize) export->profile->frames->len);

  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (packer), FALSE);
  *file = (WeftFirefox){ .export = export,
                         .packer = packer,
                         .text.string = text,
                         .stack_nodes = stack_nodes,
                         .frame_numbers = frame_numbers,
                         .frames = frames };
  _weft_names_init (&file->strings);
  _weft_stack_table_init (&file->nodes);
  add_meta (self);
  _weft_firefox_add_column (file, "threads", add_thread, NULL, self->threads->len);
  add_counters (self);
  _weft_firefox_add_tables (file);
  _weft_text_add (&file->text, "}\n");
  _weft_stack_table_clear (&file->nodes);
  _weft_names_clear (&file->strings);
  if (file->error == NULL)
    return _weft_text_flush (&file->text, packer, export->cancellable, error) &&
           g_output_stream_close (packer, export->cancellable, error);
  g_propagate_error (error, file->error);
  return FALSE;
}

static gboolean
write_profile (const WeftExport *export, GError **error)
{
  g_autoptr (WeftSelection) selection = weft_profile_select (export->profile);
  g_autoptr (GArray) threads = _weft_array_new (sizeof (Thread), thread_clear);
  g_autofree guint *main_threads = g_new0 (guint, export->profile->processes->len);
  g_auto (GStrv) pids = g_new0 (char *, export->profile->processes->len + 1);
  Writer self = { .file.export = export,
                  .selection = selection,
                  .threads = threads,
                  .main_threads = main_threads,
                  .pids = pids,
                  .period = (double) MAX (weft_selection_get_total (selection), 1) /
                            (double) MAX (weft_selection_get_n_samples (selection), 1) };

  for (guint i = 0; i < export->profile->tracks->len; i++)
    add_track (&self, export->profile->tracks->pdata[i]);
  choose_ids (&self);
  return threads->len > 0 ? write_file (&self, error) : _weft_export_refuse_samples (export, error);
}

gboolean
_weft_write_firefox (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  weft_job_add_option (job, "lines", "true");
  return _weft_export_profile (job, WEFT_PROFILE_FLAGS_ONE_EVENT | WEFT_PROFILE_FLAGS_TIMELINE,
                               write_profile, stream, cancellable, error);
}

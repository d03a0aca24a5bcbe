/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <yajl/yajl_gen.h>

#include "weft-collector-private.h"
#include "weft-exporters-private.h"
#include "weft-scratch-private.h"
#include "weft-stack-table-private.h"
#include "weft-text-private.h"

/* Trace Event JSON, written as it comes. Perfetto reads only "traceEvents", so there each sample is
 * an instant that is named after its function. chrome://tracing and speedscope take the stacks from
 * "samples" and "stackFrames", which follow; the samples wait in a temporary file.
 *
 * An event has a fixed shape, so only its strings go through the JSON library. There is no
 * "displayTimeUnit": with "ns", chrome://tracing warns of a coarse clock. */

G_DECLARE_FINAL_TYPE (WeftTrace, _weft_trace, WEFT, TRACE, WeftCollector)

typedef struct
{
  WeftRow frames;
  guint id;
} Stack;

struct _WeftTrace
{
  WeftCollector parent_instance;

  WeftText text;
  yajl_gen json; /* prints to the target */
  WeftText *target;
  gboolean has_events;
  guint64 n_user_spans;
  guint64 n_flows;
  GPtrArray *frame_names; /* as JSON */
  GArray *leaves;         /* by stack: its leaf plus one, if it has a sample */
  WeftText samples;
  GFileIOStream *spool;
  gboolean has_samples;
};

static void
print_json (void *data, const char *json, size_t length)
{
  _weft_text_add_len (((WeftTrace *) data)->target, json, length);
}

static void
add_string (WeftTrace *self, WeftText *text, const char *string)
{
  self->target = text;
  yajl_gen_reset (self->json, NULL);
  yajl_gen_string (self->json, (const guchar *) string, strlen (string));
}

static char *
dup_json (WeftTrace *self, const char *string)
{
  WeftText text = { g_string_new (NULL) };

  add_string (self, &text, string);
  return g_string_free (text.string, FALSE);
}

static inline void
add_microseconds (WeftText *text, guint64 time)
{
  guint rest = time % 1000;

  _weft_text_add_decimal (text, time / 1000);
  _weft_text_add_len (text,
                      (char[]){ '.', (char) ('0' + rest / 100), (char) ('0' + rest / 10 % 10),
                                (char) ('0' + rest % 10) },
                      4);
}

static void
add_ids (WeftTrace *self, WeftText *text, guint id)
{
  const WeftTrack *track = _weft_collector_get_track (self, id);

  _weft_text_add (text, "\"pid\":");
  _weft_text_add_decimal (
      text, _weft_collector_get_pid (self, _weft_collector_get_track (self, id)->process));
  _weft_text_add (text, ",\"tid\":");
  _weft_text_add_decimal (text, track->kind == WEFT_TRACK_KIND_THREAD && track->number > 0
                                    ? (guint) track->number
                                    : WEFT_FIRST_SPARE_PID + id);
}

static inline void
open_object (WeftTrace *self, const char *start)
{
  _weft_text_add (&self->text, self->has_events ? ",\n" : "{\"traceEvents\":[\n");
  _weft_text_add (&self->text, start);
  self->has_events = TRUE;
}

/* Leaves the event open for its name. */
static inline void
open_event (WeftTrace *self, const char *start, guint track, guint64 time)
{
  open_object (self, start);
  add_ids (self, &self->text, track);
  _weft_text_add (&self->text, ",\"ts\":");
  add_microseconds (&self->text, time);
  _weft_text_add (&self->text, ",\"name\":");
}

static inline gboolean
close_event (WeftTrace *self, const char *end, GError **error)
{
  _weft_text_add (&self->text, end);
  return _weft_text_flush_if_full (&self->text, self->parent_instance.export.stream,
                                   self->parent_instance.export.cancellable, error);
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  WeftTrace *self = WEFT_TRACE (sink);

  g_ptr_array_add (self->frame_names, dup_json (self, weft_frame_get_name (frame)));
  return weft_sink_add_frame (WEFT_SINK (self->parent_instance.export.profile), id, frame, error);
}

static gboolean
add_samples (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint id, guint count,
             guint64 period, GError **error)
{
  WeftTrace *self = (WeftTrace *) sink;
  guint *leaf = _weft_array_reach (self->leaves, id);
  WeftText *text = &self->samples;

  if (*leaf == 0)
    *leaf = 1 + _weft_row_get (
                    _weft_stack_table_peek (&self->parent_instance.export.profile->stacks, id), 0);
  open_event (self, "{\"ph\":\"i\",\"s\":\"t\",\"cat\":\"sample\",", track, time);
  _weft_text_add (&self->text, self->frame_names->pdata[*leaf - 1]);

  _weft_text_add (text, self->has_samples ? ",\n{" : "\n],\"samples\":[\n{");
  self->has_samples = TRUE;
  add_ids (self, text, track);
  _weft_text_add (text, ",\"ts\":");
  add_microseconds (text, time);
  _weft_text_add (text, ",\"name\":");
  add_string (self, text, _weft_collector_get_event (self, event)->item.name);
  _weft_text_add (text, ",\"sf\":");
  _weft_text_add_decimal (text, id + 1);
  if (cpu >= 0)
    {
      _weft_text_add (text, ",\"cpu\":");
      _weft_text_add_decimal (text, cpu);
    }
  _weft_text_add (text, ",\"weight\":");
  _weft_text_add_decimal (text, self->parent_instance.export.by_period ? period : MAX (count, 1));
  _weft_text_add (text, "}");

  if (self->spool == NULL)
    self->spool = _weft_scratch_new (error);
  return self->spool != NULL && close_event (self, "}", error) &&
         (_weft_text_flush_if_full (text, g_io_stream_get_output_stream (G_IO_STREAM (self->spool)),
                                    NULL, error) ||
          _weft_scratch_blame (error));
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  return add_samples (sink, track, time, cpu, event, stack, 1, period, error);
}

/* A track's slices must nest, and the program's own spans need not. So they are asynchronous. */
static gboolean
add_user_span (WeftTrace *self, guint track, guint64 begin, guint64 end, const char *name,
               GError **error)
{
  self->n_user_spans++;
  for (guint i = 0; i < 2; i++)
    {
      open_event (self,
                  i == 0 ? "{\"ph\":\"b\",\"cat\":\"user\"," : "{\"ph\":\"e\",\"cat\":\"user\",",
                  track, i == 0 ? begin : end);
      add_string (self, &self->text, name);
      _weft_text_add (&self->text, ",\"id\":");
      _weft_text_add_decimal (&self->text, self->n_user_spans);
      _weft_text_add (&self->text, "}");
    }
  return close_event (self, "", error);
}

/* An arrow from the waker's slice to the one that begins next on the woken thread. */
static void
add_flow (WeftTrace *self, guint waker, guint woken, guint64 time)
{
  self->n_flows++;
  for (guint i = 0; i < 2; i++)
    {
      open_event (self,
                  i == 0 ? "{\"ph\":\"s\",\"cat\":\"wake-up\","
                         : "{\"ph\":\"f\",\"cat\":\"wake-up\",",
                  i == 0 ? waker : woken, time);
      _weft_text_add (&self->text, "\"wake-up\",\"id\":");
      _weft_text_add_decimal (&self->text, self->n_flows);
      _weft_text_add (&self->text, "}");
    }
}

static gboolean
add_linked_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
                 WeftSpanFlags flags, const char *name, const char *detail, int stack,
                 int waker_track, int waker_stack, const char *waker, GError **error)
{
  WeftTrace *self = (WeftTrace *) sink;

  if (kind == WEFT_SPAN_KIND_USER)
    return add_user_span (self, track, begin, end, name, error);
  if (waker_track >= 0)
    {
      add_flow (self, waker_track, track, end);
      waker = _weft_collector_get_track (self, waker_track)->item.name;
    }
  open_event (self, "{\"ph\":\"X\",", track, begin);
  add_string (self, &self->text, name);
  _weft_text_add (&self->text, ",\"dur\":");
  add_microseconds (&self->text, end - begin);
  if (detail[0] == '\0' && waker[0] == '\0' && !(flags & WEFT_SPAN_FLAGS_UNFINISHED))
    return close_event (self, "}", error);
  _weft_text_add (&self->text, kind == WEFT_SPAN_KIND_GC_SYNC ? ",\"args\":{\"held up by\":"
                                                              : ",\"args\":{\"detail\":");
  add_string (self, &self->text, detail);
  if (waker[0] != '\0' && kind != WEFT_SPAN_KIND_GC_SYNC)
    {
      _weft_text_add (&self->text, ",\"woken by\":");
      add_string (self, &self->text, waker);
    }
  return close_event (self, flags & WEFT_SPAN_FLAGS_UNFINISHED ? ",\"unfinished\":true}}" : "}}",
                      error);
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  return add_linked_span (sink, track, begin, end, kind, flags, name, detail, -1, -1, -1, "",
                          error);
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  WeftTrace *self = (WeftTrace *) sink;

  open_event (self, "{\"ph\":\"i\",\"s\":\"p\",\"cat\":\"marker\",", track, time);
  add_string (self, &self->text, name);
  return close_event (self, "}", error);
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  WeftTrace *self = (WeftTrace *) sink;

  open_event (self, "{\"ph\":\"i\",\"s\":\"t\",\"cat\":\"message\",", track, time);
  add_string (self, &self->text, message);
  return close_event (self, "}", error);
}

static gboolean
add_counter_value (WeftSink *sink, guint id, guint64 time, double value, GError **error)
{
  WeftTrace *self = (WeftTrace *) sink;
  const WeftCounter *counter = _weft_collector_get_counter (self, id);
  g_autofree char *name = g_strconcat (counter->group, ": ", counter->item.name, NULL);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!__builtin_isfinite (value))
    return TRUE;
  open_object (self, "{\"ph\":\"C\",\"pid\":");
  _weft_text_add_decimal (&self->text, _weft_collector_get_pid (self, counter->process));
  _weft_text_add (&self->text, ",\"ts\":");
  add_microseconds (&self->text, time);
  _weft_text_add (&self->text, ",\"name\":");
  add_string (self, &self->text, name);
  _weft_text_add (&self->text, ",\"args\":{");
  add_string (self, &self->text, counter->unit);
  _weft_text_add (&self->text, ":");
  _weft_text_add (&self->text, g_ascii_dtostr (digits, sizeof digits, value));
  return close_event (self, "}}", error);
}

/* An instant, because the viewers show no metadata but their own. */
static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  WeftTrace *self = WEFT_TRACE (sink);

  open_object (self, "{\"ph\":\"i\",\"s\":\"g\",\"cat\":\"notice\",\"ts\":");
  add_microseconds (&self->text, self->parent_instance.begin);
  _weft_text_add (&self->text, ",\"name\":");
  add_string (self, &self->text, weft_notice_get_message (notice));
  return close_event (self, "}", error);
}

static gboolean
name_tracks (WeftTrace *self, GError **error)
{
  static const guint ranks[] = { [WEFT_TRACK_KIND_PROCESS] = 0,
                                 [WEFT_TRACK_KIND_CAPABILITY] = 1,
                                 [WEFT_TRACK_KIND_CPU] = 2,
                                 [WEFT_TRACK_KIND_GREEN_THREAD] = 3,
                                 [WEFT_TRACK_KIND_THREAD] = 4 };
  WeftCollector *base = WEFT_COLLECTOR (self);
  const GPtrArray *processes = base->export.profile->processes;
  gboolean written = TRUE;

  for (guint id = 0; written && id < processes->len; id++)
    {
      open_object (self, "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":");
      _weft_text_add_decimal (&self->text, _weft_collector_get_pid (self, processes->pdata[id]));
      _weft_text_add (&self->text, ",\"args\":{\"name\":");
      add_string (self, &self->text, weft_item_get_name (processes->pdata[id]));
      written = close_event (self, "}}", error);
    }
  for (guint id = 0; written && id < base->export.profile->tracks->len; id++)
    {
      const WeftTrack *track = _weft_collector_get_track (self, id);

      open_event (self, "{\"ph\":\"M\",", id, base->begin);
      _weft_text_add (&self->text, "\"thread_name\",\"args\":{\"name\":");
      add_string (self, &self->text, track->item.name);
      _weft_text_add (&self->text, "}}");
      open_event (self, "{\"ph\":\"M\",", id, base->begin);
      _weft_text_add (&self->text, "\"thread_sort_index\",\"args\":{\"sort_index\":");
      _weft_text_add_decimal (&self->text, ranks[MIN (track->kind, G_N_ELEMENTS (ranks) - 1)] *
                                                   WEFT_FIRST_SPARE_PID +
                                               CLAMP (track->number, 0, WEFT_FIRST_SPARE_PID - 1));
      written = close_event (self, "}}", error);
    }
  return written;
}

static gboolean
write_samples (WeftTrace *self, GError **error)
{
  WeftCollector *base = WEFT_COLLECTOR (self);

  return _weft_text_flush (&self->text, base->export.stream, base->export.cancellable, error) &&
         g_seekable_seek (G_SEEKABLE (self->spool), 0, G_SEEK_SET, base->export.cancellable,
                          error) &&
         g_output_stream_splice (
             base->export.stream, g_io_stream_get_input_stream (G_IO_STREAM (self->spool)),
             G_OUTPUT_STREAM_SPLICE_NONE, base->export.cancellable, error) >= 0 &&
         _weft_text_flush (&self->samples, base->export.stream, base->export.cancellable, error);
}

/* Returns the JSON of each function's name and category. */
static GPtrArray *
describe_functions (WeftTrace *self, const GPtrArray *functions)
{
  GPtrArray *descriptions = g_ptr_array_new_full (functions->len, g_free);

  for (guint id = 0; id < functions->len; id++)
    {
      const WeftFunction *function = functions->pdata[id];
      g_autofree char *tag = _weft_frame_dup_tag (function->frame);
      WeftText text = { g_string_new ("\":{\"name\":") };

      add_string (self, &text, function->item.name);
      _weft_text_add (&text, ",\"category\":");
      add_string (self, &text, tag);
      g_ptr_array_add (descriptions, g_string_free (text.string, FALSE));
    }
  return descriptions;
}

/* How many frames two stacks share at their roots. */
static guint
count_shared (WeftRow a, WeftRow b)
{
  guint i = _weft_row_length (a);
  guint j = _weft_row_length (b);

  /* Sorting spends its time here, and narrow rows can be compared four frames at once. */
  if (!((a.words[0] | b.words[0]) & WEFT_ROW_WIDE))
    while (i >= 4 && j >= 4 &&
           memcmp (a.words + WEFT_ROW_HEAD_WORDS + i - 4, b.words + WEFT_ROW_HEAD_WORDS + j - 4,
                   4 * sizeof *a.words) == 0)
      i -= 4, j -= 4;
  while (i > 0 && j > 0 && _weft_row_get (a, i - 1) == _weft_row_get (b, j - 1))
    i--, j--;
  return _weft_row_length (a) - i;
}

/* The frame at @depth from the root, or -1 past the leaf. */
static gint64
get_from_root (WeftRow row, guint depth)
{
  return depth < _weft_row_length (row)
             ? (gint64) _weft_row_get (row, _weft_row_length (row) - 1 - depth)
             : -1;
}

static int
compare_stacks (gconstpointer first, gconstpointer second)
{
  WeftRow a = ((const Stack *) first)->frames;
  WeftRow b = ((const Stack *) second)->frames;
  guint depth = count_shared (a, b);

  return (get_from_root (a, depth) > get_from_root (b, depth)) -
         (get_from_root (a, depth) < get_from_root (b, depth));
}

/* The stacks that have samples, in the order of a walk through their tree. */
static GArray *
sort_stacks (WeftTrace *self)
{
  const WeftStackTable *table = &self->parent_instance.export.profile->stacks;
  GArray *stacks = g_array_new (FALSE, FALSE, sizeof (Stack));

  for (guint id = 0; id < self->leaves->len; id++)
    if (g_array_index (self->leaves, guint, id) != 0)
      g_array_append_vals (stacks, &(Stack){ _weft_stack_table_peek (table, id), id }, 1);
  g_array_sort (stacks, compare_stacks);
  return stacks;
}

/* The tree has many times more nodes than there are stacks, so it is never built. A stack's leaf
 * has the number that its samples have been given, and the other nodes are numbered as they are
 * met. */
static gboolean
write_nodes (WeftTrace *self, GError **error)
{
  const WeftProfile *profile = self->parent_instance.export.profile;
  g_autoptr (GPtrArray) functions = describe_functions (self, profile->functions);
  g_autoptr (GArray) stacks = sort_stacks (self);
  g_autofree guint64 *path = g_new0 (guint64, WEFT_STACK_TABLE_MAX_DEPTH);
  const char *separator = "\n],\"stackFrames\":{\n\"";
  guint64 last_node = self->leaves->len;
  gboolean written = TRUE;

  for (guint i = 0; written && i < stacks->len; i++)
    {
      const Stack *stack = &g_array_index (stacks, Stack, i);
      guint leaf = _weft_row_length (stack->frames) - 1;
      guint shared = i > 0 ? count_shared (stack->frames, stack[-1].frames) : 0;

      for (guint depth = MIN (shared, leaf); written && depth <= leaf; depth++)
        {
          guint function = profile->frame_functions[get_from_root (stack->frames, depth)];

          path[depth] = depth == leaf ? stack->id + 1 : ++last_node;
          _weft_text_add (&self->text, separator);
          _weft_text_add_decimal (&self->text, path[depth]);
          _weft_text_add (&self->text, functions->pdata[function]);
          if (depth > 0)
            {
              _weft_text_add (&self->text, ",\"parent\":");
              _weft_text_add_decimal (&self->text, path[depth - 1]);
            }
          written = close_event (self, "}", error);
          separator = ",\n\"";
        }
    }
  return written;
}

/* A sample's weight has no unit of its own. */
static void
add_units (WeftTrace *self)
{
  WeftCollector *base = WEFT_COLLECTOR (self);

  _weft_text_add (&self->text, "\n},\"otherData\":{\"weight_units\":{");
  for (guint id = 0; id < base->export.profile->events->len; id++)
    {
      _weft_text_add (&self->text, id > 0 ? "," : "");
      add_string (self, &self->text, _weft_collector_get_event (self, id)->item.name);
      _weft_text_add (&self->text, ":");
      add_string (self, &self->text,
                  base->export.by_period ? _weft_collector_get_event (self, id)->unit : "samples");
    }
  _weft_text_add (&self->text, "}}");
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  WeftTrace *self = WEFT_TRACE (sink);
  WeftCollector *base = WEFT_COLLECTOR (sink);

  if (!weft_sink_finish (WEFT_SINK (base->export.profile), error) || !name_tracks (self, error))
    return FALSE;
  if (!self->has_events)
    open_object (self, "");
  if (!self->has_samples)
    _weft_text_add (&self->text, "\n]");
  else if (write_samples (self, error) && write_nodes (self, error))
    add_units (self);
  else
    return FALSE;
  _weft_text_add (&self->text, "}\n");
  return _weft_text_flush (&self->text, base->export.stream, base->export.cancellable, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_frame = add_frame;
  iface->add_sample = add_sample;
  iface->add_samples = add_samples;
  iface->add_span = add_span;
  iface->add_linked_span = add_linked_span;
  iface->add_instant = add_instant;
  iface->add_counter_value = add_counter_value;
  iface->add_log = add_log;
  iface->add_notice = add_notice;
  iface->finish = finish;
}

WEFT_DEFINE_COLLECTOR (WeftTrace, _weft_trace)

static void
finalize (GObject *object)
{
  WeftTrace *self = WEFT_TRACE (object);

  g_string_free (self->text.string, TRUE);
  yajl_gen_free (self->json);
  g_ptr_array_unref (self->frame_names);
  g_array_unref (self->leaves);
  g_string_free (self->samples.string, TRUE);
  g_clear_object (&self->spool);

  G_OBJECT_CLASS (_weft_trace_parent_class)->finalize (object);
}

static void
_weft_trace_class_init (WeftTraceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
_weft_trace_init (WeftTrace *self)
{
  WEFT_COLLECTOR (self)->flags = WEFT_SINK_FLAGS_LINKS;
  self->text.string = g_string_new (NULL);
  self->json = yajl_gen_alloc (NULL);
  yajl_gen_config (self->json, yajl_gen_print_callback, print_json, self);
  self->frame_names = g_ptr_array_new_with_free_func (g_free);
  self->leaves = _weft_array_new (sizeof (guint), NULL);
  self->samples.string = g_string_new (NULL);
}

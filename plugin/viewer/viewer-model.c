/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "viewer-model.h"

/* A recording may name a million threads, so equal strings are shared only while they are recent.
 */
#define N_RECENT_STRINGS 4096
#define MAX_BANDS_SHOWN 8

typedef struct
{
  gsize start; /* in the stacks' functions, leaf first */
  guint length;
  guint root; /* the function of the process that it was last sampled in */
  guint node;
} Stack;

static guint32
intern (ViewerModel *self, const char *text)
{
  guint32 *recent = &self->recent_strings[g_str_hash (text) % N_RECENT_STRINGS];

  if (!g_str_equal (viewer_model_get_string (self, *recent), text))
    {
      *recent = self->strings->len < G_MAXINT32 ? self->strings->len : 0;
      if (*recent != 0)
        g_string_append_len (self->strings, text, (gssize) strlen (text) + 1);
    }
  return *recent;
}

static void
cover (ViewerModel *self, guint64 begin, guint64 end)
{
  self->begin = MIN (self->begin, begin);
  self->end = MAX (self->end, end);
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return WEFT_SINK_FLAGS_THREAD_SAFE;
}

static gboolean
add_event (WeftSink *sink, guint id, const char *name, const char *unit, GError **error)
{
  g_array_append_vals (VIEWER_MODEL (sink)->events,
                       &(ViewerEvent){ g_strdup (name), g_str_equal (unit, "nanoseconds") }, 1);
  return TRUE;
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  ViewerModel *self = VIEWER_MODEL (sink);
  ViewerProcess *process;

  g_array_set_size (self->processes, MAX (self->processes->len, id + 1));
  process = viewer_model_get_process (self, id);
  g_free (process->name);
  process->pid = pid;
  process->name = g_strdup (name);
  process->function = VIEWER_NONE;
  return TRUE;
}

static ViewerLane *
declare_lane (GPtrArray *lanes, guint id, guint process, char *name)
{
  ViewerLane *lane;

  while (id >= lanes->len)
    g_ptr_array_add (lanes, viewer_lane_new ());
  lane = lanes->pdata[id];
  g_free (lane->name);
  lane->process = process;
  lane->name = name;
  return lane;
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  ViewerLane *lane = declare_lane (VIEWER_MODEL (sink)->tracks, id, process, g_strdup (name));

  lane->kind = kind;
  lane->number = number;
  viewer_model_get_process (VIEWER_MODEL (sink), process)->has_runtime |=
      kind == WEFT_TRACK_KIND_CAPABILITY;
  return TRUE;
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  gboolean is_band = g_str_equal (group, WEFT_COUNTER_GROUP_HEAP_PROFILE);
  ViewerLane *lane =
      declare_lane (VIEWER_MODEL (sink)->counters, id, process,
                    is_band ? g_strdup (name) : g_strdup_printf ("%s: %s", group, name));

  lane->is_counter = TRUE;
  lane->is_band = is_band;
  g_free (lane->unit);
  lane->unit = g_strdup (unit);
  return TRUE;
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  ViewerModel *self = VIEWER_MODEL (sink);
  guint function =
      viewer_tree_add_function (self->tree, weft_frame_get_name (frame),
                                weft_frame_get_library (frame), weft_frame_get_kind (frame));

  g_array_append_val (self->frame_functions, function);
  return TRUE;
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  ViewerModel *self = (ViewerModel *) sink;

  g_array_append_vals (self->stacks, &(Stack){ self->stack_functions->len, n_frames, VIEWER_NONE },
                       1);
  for (guint i = 0; i < n_frames; i++)
    g_array_append_val (self->stack_functions,
                        g_array_index (self->frame_functions, guint, frames[i]));
  return TRUE;
}

static guint
find_node (ViewerModel *self, ViewerProcess *process, Stack *stack)
{
  if (G_UNLIKELY (process->function == VIEWER_NONE))
    process->function =
        viewer_tree_add_function (self->tree, process->name, "", WEFT_FRAME_KIND_LABEL);
  if (G_LIKELY (stack->root == process->function))
    return stack->node;
  stack->root = process->function;
  stack->node = viewer_tree_add_child (self->tree, VIEWER_ROOT, process->function);
  for (guint i = stack->length; i > 0; i--)
    stack->node =
        viewer_tree_add_child (self->tree, stack->node,
                               g_array_index (self->stack_functions, guint, stack->start + i - 1));
  return stack->node;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  ViewerModel *self = (ViewerModel *) sink;
  ViewerLane *lane = self->tracks->pdata[track];
  ViewerProcess *process = viewer_model_get_process (self, lane->process);
  ViewerSample sample = { time, period,
                          find_node (self, process, &g_array_index (self->stacks, Stack, stack)) };

  g_array_append_val (viewer_lane_get_samples (lane, event), sample);
  viewer_model_get_event (self, event)->n_samples++;
  process->n_samples++;
  cover (self, time, time);
  return TRUE;
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  ViewerModel *self = (ViewerModel *) sink;
  ViewerLane *lane = self->tracks->pdata[track];
  ViewerSpan span = { begin,
                      end,
                      intern (self, name),
                      intern (self, detail),
                      kind < VIEWER_N_SPAN_KINDS ? kind : WEFT_SPAN_KIND_USER,
                      flags };

  g_array_append_val (span.kind == WEFT_SPAN_KIND_USER ? lane->marks : lane->spans, span);
  self->span_kinds |= 1U << span.kind;
  cover (self, begin, end);
  return TRUE;
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  return add_span (sink, track, time, time, WEFT_SPAN_KIND_USER, WEFT_SPAN_FLAGS_NONE, name, "",
                   error);
}

static gboolean
add_counter_value (WeftSink *sink, guint counter, guint64 time, double value, GError **error)
{
  ViewerModel *self = (ViewerModel *) sink;

  g_array_append_vals (((ViewerLane *) self->counters->pdata[counter])->values,
                       &(ViewerValue){ time, value }, 1);
  cover (self, time, time);
  return TRUE;
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  g_ptr_array_add (VIEWER_MODEL (sink)->notices, weft_notice_ref (notice));
  return TRUE;
}

static gboolean
set_time_range (WeftSink *sink, guint64 origin, guint64 begin, guint64 end, GError **error)
{
  VIEWER_MODEL (sink)->origin = origin;
  cover (VIEWER_MODEL (sink), begin, end);
  return TRUE;
}

static double
rank_process (const ViewerProcess *process)
{
  return process->has_runtime ? 0x1p64 + 1e6 * (double) process->n_samples
                              : (double) process->n_samples;
}

/* Within a process: its pauses, its capabilities, its counters, and its threads, the busiest first.
 */
static int
rank_lane (const ViewerLane *lane)
{
  if (lane->is_counter)
    return lane->is_band ? 4 : 2;
  return lane->kind == WEFT_TRACK_KIND_PROCESS      ? 0
         : lane->kind == WEFT_TRACK_KIND_CAPABILITY ? 1
                                                    : 3;
}

static double
measure_lane (const ViewerLane *lane)
{
  if (lane->is_counter)
    return lane->is_band ? lane->peak : 0;
  return lane->kind == WEFT_TRACK_KIND_THREAD
             ? lane->samples->len > 0 ? ((GArray *) lane->samples->pdata[0])->len : 0
             : -(double) lane->number;
}

static int
compare_falling (double a, double b)
{
  return (a < b) - (a > b);
}

static int
compare_lanes (gconstpointer first, gconstpointer second, gpointer self)
{
  const ViewerLane *a = *(ViewerLane *const *) first;
  const ViewerLane *b = *(ViewerLane *const *) second;
  int order = (b->kind == WEFT_TRACK_KIND_CPU) - (a->kind == WEFT_TRACK_KIND_CPU);

  if (order == 0)
    order = compare_falling (rank_process (viewer_model_get_process (self, a->process)),
                             rank_process (viewer_model_get_process (self, b->process)));
  if (order == 0)
    order = compare_falling (b->process, a->process);
  if (order == 0)
    order = rank_lane (a) - rank_lane (b);
  return order != 0 ? order : compare_falling (measure_lane (a), measure_lane (b));
}

static void
finish_lane (gpointer lane, gpointer self)
{
  viewer_lane_finish (lane);
  if (!viewer_lane_is_empty (lane))
    g_ptr_array_add (VIEWER_MODEL (self)->lanes, lane);
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  ViewerModel *self = VIEWER_MODEL (sink);
  guint n_bands = 0;
  guint n_kept = 0;

  viewer_tree_finish (self->tree);
  g_clear_pointer (&self->stack_functions, g_array_unref);
  g_ptr_array_foreach (self->tracks, finish_lane, self);
  g_ptr_array_foreach (self->counters, finish_lane, self);
  g_ptr_array_sort_with_data (self->lanes, compare_lanes, self);
  for (guint i = 0; i < self->lanes->len; i++)
    {
      n_bands = ((ViewerLane *) self->lanes->pdata[i])->is_band ? n_bands + 1 : 0;
      if (n_bands <= MAX_BANDS_SHOWN)
        self->lanes->pdata[n_kept++] = self->lanes->pdata[i];
    }
  g_ptr_array_set_size (self->lanes, (int) n_kept);

  /* The end lies past the last sample, and far enough from the top for drawing not to overflow. */
  self->end = MIN (self->end, G_MAXINT64 / 2) + 1;
  self->begin = MIN (self->begin, self->end - 1);
  self->origin = MIN (self->origin, self->begin);
  return TRUE;
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->get_flags = get_flags;
  iface->add_event = add_event;
  iface->add_process = add_process;
  iface->add_track = add_track;
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->add_span = add_span;
  iface->add_instant = add_instant;
  iface->add_log = add_instant;
  iface->add_counter = add_counter;
  iface->add_counter_value = add_counter_value;
  iface->add_notice = add_notice;
  iface->set_time_range = set_time_range;
  iface->finish = finish;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ViewerModel, viewer_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
viewer_model_finalize (GObject *object)
{
  ViewerModel *self = VIEWER_MODEL (object);

  for (guint id = 0; id < self->events->len; id++)
    g_free (viewer_model_get_event (self, id)->name);
  for (guint id = 0; id < self->processes->len; id++)
    g_free (viewer_model_get_process (self, id)->name);
  g_array_unref (self->events);
  g_array_unref (self->processes);
  g_ptr_array_unref (self->lanes);
  g_ptr_array_unref (self->notices);
  viewer_tree_free (self->tree);
  g_string_free (self->strings, TRUE);
  g_ptr_array_unref (self->tracks);
  g_ptr_array_unref (self->counters);
  g_array_unref (self->frame_functions);
  g_array_unref (self->stacks);
  g_clear_pointer (&self->stack_functions, g_array_unref);
  g_free (self->recent_strings);

  G_OBJECT_CLASS (viewer_model_parent_class)->finalize (object);
}

static void
viewer_model_class_init (ViewerModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = viewer_model_finalize;
}

static void
viewer_model_init (ViewerModel *self)
{
  self->origin = self->begin = G_MAXUINT64;
  self->events = g_array_new (FALSE, FALSE, sizeof (ViewerEvent));
  self->processes = g_array_new (FALSE, TRUE, sizeof (ViewerProcess));
  self->lanes = g_ptr_array_new ();
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
  self->tree = viewer_tree_new ();
  self->strings = g_string_new_len ("", 1);
  self->tracks = g_ptr_array_new_with_free_func ((GDestroyNotify) viewer_lane_free);
  self->counters = g_ptr_array_new_with_free_func ((GDestroyNotify) viewer_lane_free);
  self->frame_functions = g_array_new (FALSE, FALSE, sizeof (guint));
  self->stacks = g_array_new (FALSE, FALSE, sizeof (Stack));
  self->stack_functions = g_array_new (FALSE, FALSE, sizeof (guint));
  self->recent_strings = g_new0 (guint32, N_RECENT_STRINGS);
}

/* Gives the tree the weight of the selected samples, and returns how many they are. */
guint64
viewer_model_weigh (ViewerModel *self, const ViewerSelection *selection)
{
  guint64 *weights = memset (self->tree->self, 0, self->tree->nodes->len * sizeof (guint64));
  guint64 count = 0;

  for (guint id = 0; id < self->tracks->len; id++)
    {
      ViewerLane *lane = self->tracks->pdata[id];
      GArray *samples;
      guint end;

      if (selection->event >= lane->samples->len ||
          (selection->lane != NULL && selection->lane != lane))
        continue;
      samples = lane->samples->pdata[selection->event];
      end = viewer_count_before (samples, selection->end);
      for (guint i = viewer_count_before (samples, selection->begin); i < end; i++, count++)
        weights[g_array_index (samples, ViewerSample, i).node] +=
            g_array_index (samples, ViewerSample, i).period;
    }
  viewer_tree_add_up (self->tree);
  return count;
}

/* Whether the model has a notice with the same code. */
gboolean
viewer_model_has_notice (ViewerModel *self, WeftNotice *notice)
{
  for (guint i = 0; i < self->notices->len; i++)
    if (g_str_equal (weft_notice_get_code (self->notices->pdata[i]), weft_notice_get_code (notice)))
      return TRUE;
  return FALSE;
}

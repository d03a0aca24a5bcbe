/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-collector-private.h"
#include "weft-exporters-private.h"
#include "weft-names-private.h"
#include "weft-profile.pb-c.h"
#include "weft-totals-private.h"

/* Messages that follow each other merge into one, so the profile is written a part at a time and is
 * never whole in memory. Its ids count from 1. */

#define FLUSH_SIZE (256 << 10)
#define MAX_LABELS 4

G_DECLARE_FINAL_TYPE (WeftPprof, _weft_pprof, WEFT, PPROF, WeftCollector)

typedef struct
{
  guint function;
  guint mapping;
  guint line;
  gboolean is_inlined;
  guint location; /* where it stands alone; 0 until it does */
} Frame;

/* The samples of one event on one track. */
typedef struct
{
  guint track;
  guint event;
  Weft__Pprof__Label labels[MAX_LABELS];
  guint n_labels;
} Group;

typedef struct
{
  guint column;   /* plus one; 0 while it has no samples */
  GArray *groups; /* plus one, by track */
} Event;

struct _WeftPprof
{
  WeftCollector parent_instance;

  WeftNames strings;
  GArray *frames;
  WeftStackTable functions; /* name and file */
  WeftStackTable mappings;  /* file and build id */
  WeftStackTable locations; /* frames, innermost first */
  gboolean has_lines;
  WeftTotals totals;
  GArray *events;
  GArray *groups;
  GArray *comments;
  GArray *scratch;

  GOutputStream *packer;
  GByteArray *output;
  GArray *values;
};

static guint
intern (WeftPprof *self, const char *text)
{
  return _weft_names_intern (&self->strings, text != NULL ? text : "");
}

static guint
intern_pair (WeftPprof *self, WeftStackTable *table, const char *first, const char *second)
{
  guint pair[] = { intern (self, first), intern (self, second) };

  return _weft_stack_table_intern (table, pair, 2) + 1;
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  WeftPprof *self = WEFT_PPROF (sink);
  const char *library = weft_frame_get_library (frame);

  *(Frame *) _weft_array_reach (self->frames, id) = (Frame){
    intern_pair (self, &self->functions, weft_frame_get_name (frame),
                 weft_frame_get_source_file (frame)),
    library != NULL ? intern_pair (self, &self->mappings, library, weft_frame_get_build_id (frame))
                    : 0,
    weft_frame_get_line (frame), weft_frame_get_kind (frame) == WEFT_FRAME_KIND_INLINED
  };
  self->has_lines |= weft_frame_get_line (frame) > 0;
  return TRUE;
}

/* Inlined frames share a location with the frame that they were inlined into. */
static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  WeftPprof *self = (WeftPprof *) sink;
  guint *row = (guint *) (gpointer) g_array_set_size (self->scratch, n_frames)->data;
  guint length = 0;

  for (guint first = 0, last = 0; last < n_frames; last++)
    {
      Frame *frame = &g_array_index (self->frames, Frame, frames[last]);

      if (frame->is_inlined && last + 1 < n_frames)
        continue;
      if (first == last && frame->location == 0)
        frame->location = _weft_stack_table_intern (&self->locations, frames + first, 1) + 1;
      row[length++] =
          first == last
              ? frame->location
              : _weft_stack_table_intern (&self->locations, frames + first, last - first + 1) + 1;
      first = last + 1;
    }
  _weft_totals_set_row (&self->totals, id, row, length);
  return TRUE;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint id, guint stack,
            guint64 period, GError **error)
{
  WeftPprof *self = (WeftPprof *) sink;
  Event *event = _weft_array_reach (self->events, id);
  guint *group;

  if (G_UNLIKELY (event->groups == NULL))
    event->groups = _weft_array_new (sizeof (guint), NULL);
  group = _weft_array_reach (event->groups, track);
  if (G_UNLIKELY (*group == 0))
    *group = g_array_append_vals (self->groups, &(Group){ track, id }, 1)->len;
  _weft_totals_add (&self->totals, stack, *group - 1, period);
  return TRUE;
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  gint64 comment = intern (WEFT_PPROF (sink), weft_notice_get_message (notice));

  g_array_append_val (WEFT_PPROF (sink)->comments, comment);
  return TRUE;
}

static gboolean
flush (WeftPprof *self, GError **error)
{
  guint size = self->output->len;

  g_byte_array_set_size (self->output, 0);
  return g_output_stream_write_all (self->packer, self->output->data, size, NULL,
                                    WEFT_COLLECTOR (self)->cancellable, error);
}

static gboolean
write_part (WeftPprof *self, const Weft__Pprof__Profile *part, GError **error)
{
  guint start = self->output->len;

  g_byte_array_set_size (self->output, start + weft__pprof__profile__get_packed_size (part));
  weft__pprof__profile__pack (part, self->output->data + start);
  return self->output->len < FLUSH_SIZE || flush (self, error);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): Type is a type */
#define WRITE_ONE(self, field, Type, message, error)                                               \
  write_part (                                                                                     \
      self,                                                                                        \
      &(Weft__Pprof__Profile){ PROTOBUF_C_MESSAGE_INIT (&weft__pprof__profile__descriptor),        \
                               .n_##field = 1, .field = (Type *[]){ message } },                   \
      error)
/* NOLINTEND(bugprone-macro-parentheses) */

static void
add_label (WeftPprof *self, Group *group, const char *key, const char *text, int number)
{
  group->labels[group->n_labels++] =
      (Weft__Pprof__Label){ PROTOBUF_C_MESSAGE_INIT (&weft__pprof__label__descriptor),
                            intern (self, key), intern (self, text), number };
}

static void
label_group (WeftPprof *self, Group *group)
{
  const WeftCollectedTrack *track = _weft_collector_get_track (self, group->track);
  const WeftCollectedProcess *process = _weft_collector_get_owner (self, group->track);

  add_label (self, group, "process", process->name, 0);
  add_label (self, group, "thread", track->name, 0);
  if (process->pid > 0)
    add_label (self, group, "pid", NULL, process->pid);
  if (track->kind == WEFT_TRACK_KIND_THREAD && track->number > 0)
    add_label (self, group, "tid", NULL, track->number);
}

static gboolean
write_sample (gpointer data, const guint *locations, guint n_locations, guint index, guint64 count,
              guint64 period, GError **error)
{
  WeftPprof *self = data;
  Group *group = &g_array_index (self->groups, Group, index);
  gint64 *values = memset (self->values->data, 0, self->values->len * sizeof (gint64));
  Weft__Pprof__Label *labels[MAX_LABELS] = { group->labels, group->labels + 1, group->labels + 2,
                                             group->labels + 3 };
  Weft__Pprof__Sample sample = { PROTOBUF_C_MESSAGE_INIT (&weft__pprof__sample__descriptor),
                                 n_locations,
                                 (guint32 *) locations,
                                 self->values->len,
                                 values,
                                 0,
                                 labels };

  if (group->n_labels == 0)
    label_group (self, group);
  sample.n_label = group->n_labels;
  values[g_array_index (self->events, Event, group->event).column - 1] =
      (gint64) (WEFT_COLLECTOR (self)->by_period ? period : count);
  return WRITE_ONE (self, sample, Weft__Pprof__Sample, &sample, error);
}

static gboolean
write_types (WeftPprof *self, GError **error)
{
  WeftCollector *base = WEFT_COLLECTOR (self);
  Weft__Pprof__Profile facts = WEFT__PPROF__PROFILE__INIT;

  for (guint id = 0; id < self->events->len; id++)
    {
      Event *event = &g_array_index (self->events, Event, id);
      Weft__Pprof__ValueType type = WEFT__PPROF__VALUE_TYPE__INIT;

      if (event->groups == NULL)
        continue;
      event->column = g_array_set_size (self->values, self->values->len + 1)->len;
      type.type = intern (self, _weft_collector_get_event (self, id)->name);
      type.unit =
          intern (self, base->by_period ? _weft_collector_get_event (self, id)->unit : "count");
      if (event->column == 1)
        facts.default_sample_type = type.type;
      if (!WRITE_ONE (self, sample_type, Weft__Pprof__ValueType, &type, error))
        return FALSE;
    }
  facts.duration_nanos = (gint64) (base->end - base->begin);
  facts.n_comment = self->comments->len;
  facts.comment = (gint64 *) (gpointer) self->comments->data;
  return write_part (self, &facts, error);
}

static const guint *
get_row (WeftPprof *self, const WeftStackTable *table, guint id)
{
  _weft_stack_table_get (table, id - 1, self->scratch);
  return (const guint *) (gpointer) self->scratch->data;
}

/* Frames have no addresses. The ranges are only there to keep pprof from uniting the mappings. */
static gboolean
write_mapping (WeftPprof *self, guint id, GError **error)
{
  const guint *strings = get_row (self, &self->mappings, id);
  Weft__Pprof__Mapping mapping = { PROTOBUF_C_MESSAGE_INIT (&weft__pprof__mapping__descriptor),
                                   id,
                                   (guint64) id << 32,
                                   ((guint64) id << 32) + 1,
                                   strings[0],
                                   strings[1],
                                   TRUE,
                                   self->has_lines,
                                   self->has_lines,
                                   self->has_lines };

  return WRITE_ONE (self, mapping, Weft__Pprof__Mapping, &mapping, error);
}

/* pprof takes the first mapping for the program. */
static gboolean
write_mappings (WeftPprof *self, GError **error)
{
  for (int wants_programs = TRUE; wants_programs >= FALSE; wants_programs--)
    for (guint id = 1; id <= self->mappings.places->len; id++)
      {
        const char *path =
            _weft_names_get (&self->strings, get_row (self, &self->mappings, id)[0])->str;
        gboolean is_program =
            path[0] == '/' && strstr (path, ".so") == NULL && strstr (path, ".ko") == NULL;

        if (is_program == wants_programs && !write_mapping (self, id, error))
          return FALSE;
      }
  return TRUE;
}

static gboolean
write_function (WeftPprof *self, guint id, GError **error)
{
  const guint *strings = get_row (self, &self->functions, id);
  Weft__Pprof__Function function = { PROTOBUF_C_MESSAGE_INIT (&weft__pprof__function__descriptor),
                                     id, strings[0], strings[1] };

  return WRITE_ONE (self, function, Weft__Pprof__Function, &function, error);
}

static gboolean
write_location (WeftPprof *self, guint id, GError **error)
{
  const guint *frames = get_row (self, &self->locations, id);
  guint n_lines = self->scratch->len;
  g_autofree Weft__Pprof__Line *lines = g_new (Weft__Pprof__Line, n_lines);
  g_autofree Weft__Pprof__Line **pointers = g_new (Weft__Pprof__Line *, n_lines);
  Weft__Pprof__Location location = { PROTOBUF_C_MESSAGE_INIT (&weft__pprof__location__descriptor),
                                     id, 0, n_lines, pointers };

  for (guint i = 0; i < n_lines; i++)
    {
      const Frame *frame = &g_array_index (self->frames, Frame, frames[i]);

      lines[i] = (Weft__Pprof__Line){ PROTOBUF_C_MESSAGE_INIT (&weft__pprof__line__descriptor),
                                      frame->function, frame->line };
      pointers[i] = &lines[i];
      location.mapping_id = frame->mapping;
    }
  return WRITE_ONE (self, location, Weft__Pprof__Location, &location, error);
}

static gboolean
write_tables (WeftPprof *self, GError **error)
{
  gboolean written = write_mappings (self, error);

  for (guint id = 1; written && id <= self->locations.places->len; id++)
    written = write_location (self, id, error);
  for (guint id = 1; written && id <= self->functions.places->len; id++)
    written = write_function (self, id, error);
  for (guint i = 0; written && i < self->strings.strings->len; i++)
    written = WRITE_ONE (self, string_table, char, _weft_names_get (&self->strings, i)->str, error);
  return written;
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  WeftPprof *self = WEFT_PPROF (sink);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);

  if (self->groups->len == 0)
    return _weft_collector_refuse_samples (self, error);
  self->packer = g_converter_output_stream_new (WEFT_COLLECTOR (self)->stream, G_CONVERTER (gzip));
  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (self->packer), FALSE);
  return write_types (self, error) &&
         _weft_totals_foreach (&self->totals, write_sample, self, error) &&
         write_tables (self, error) && flush (self, error) &&
         g_output_stream_close (self->packer, WEFT_COLLECTOR (self)->cancellable, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->add_notice = add_notice;
  iface->finish = finish;
}

WEFT_DEFINE_COLLECTOR (WeftPprof, _weft_pprof)

static void
finalize (GObject *object)
{
  WeftPprof *self = WEFT_PPROF (object);

  _weft_names_clear (&self->strings);
  g_array_unref (self->frames);
  _weft_stack_table_clear (&self->functions);
  _weft_stack_table_clear (&self->mappings);
  _weft_stack_table_clear (&self->locations);
  _weft_totals_clear (&self->totals);
  g_array_unref (self->events);
  g_array_unref (self->groups);
  g_array_unref (self->comments);
  g_array_unref (self->scratch);
  g_clear_object (&self->packer);
  g_byte_array_unref (self->output);
  g_array_unref (self->values);

  G_OBJECT_CLASS (_weft_pprof_parent_class)->finalize (object);
}

static void
_weft_pprof_class_init (WeftPprofClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
event_clear (gpointer data)
{
  g_clear_pointer (&((Event *) data)->groups, g_array_unref);
}

static void
_weft_pprof_init (WeftPprof *self)
{
  WEFT_COLLECTOR (self)->flags = WEFT_SINK_FLAGS_SAMPLES_ONLY;
  _weft_names_init (&self->strings);
  intern (self, "");
  self->frames = _weft_array_new (sizeof (Frame), NULL);
  _weft_stack_table_init (&self->functions);
  _weft_stack_table_init (&self->mappings);
  _weft_stack_table_init (&self->locations);
  _weft_totals_init (&self->totals);
  self->events = _weft_array_new (sizeof (Event), event_clear);
  self->groups = _weft_array_new (sizeof (Group), NULL);
  self->comments = _weft_array_new (sizeof (gint64), NULL);
  self->scratch = g_array_new (FALSE, FALSE, sizeof (guint));
  self->output = g_byte_array_new ();
  self->values = _weft_array_new (sizeof (gint64), NULL);
}

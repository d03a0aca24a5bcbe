/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-export-private.h"
#include "weft-exporters-private.h"
#include "weft-names-private.h"
#include "weft-profile.pb-c.h"

/* Messages that follow each other merge into one, so the profile is written a part at a time and is
 * never whole in memory. Its ids count from 1. */

#define FLUSH_SIZE (256 << 10)
#define MAX_LABELS 4

typedef struct
{
  guint function;
  guint mapping;
  guint line;
  guint64 address;
  gboolean is_inlined;
  guint location; /* where it stands alone; 0 until it does */
} Frame;

/* Those of one track. */
typedef struct
{
  Weft__Pprof__Label labels[MAX_LABELS];
  guint n_labels;
} Labels;

typedef struct
{
  const WeftExport *export;
  WeftNames strings;
  Frame *frames;
  WeftStackTable functions; /* name and file */
  WeftStackTable mappings;  /* file and build id */
  WeftStackTable locations; /* frames, innermost first */
  gboolean has_lines;
  gboolean has_addresses;
  GHashTable *labels; /* by track */
  GArray *scratch;

  GOutputStream *packer;
  GByteArray *output;
  GArray *values; /* one for each event that has samples */
  guint column;   /* of the event that is being written */
} WeftPprof;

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

static void
read_frames (WeftPprof *self)
{
  const WeftProfile *profile = self->export->profile;

  for (guint id = 0; id < profile->frames->len; id++)
    {
      WeftFrame *frame = profile->frames->pdata[id];
      const char *library = weft_frame_get_library (frame);

      self->frames[id] = (Frame){
        .function = intern_pair (self, &self->functions,
                                 _weft_profile_get_frame_function (profile, id)->item.name,
                                 weft_frame_get_source_file (frame)),
        .mapping = library != NULL ? intern_pair (self, &self->mappings, library,
                                                  weft_frame_get_build_id (frame))
                                   : 0,
        .line = weft_frame_get_line (frame),
        .address = weft_frame_get_address (frame),
        .is_inlined = weft_frame_get_kind (frame) == WEFT_FRAME_KIND_INLINED,
      };
      self->has_lines |= self->frames[id].line > 0;
      self->has_addresses |= self->frames[id].address > 0;
    }
}

/* Leaves a stack's locations in the scratch array, and returns their number. Inlined frames share a
 * location with the frame that they were inlined into. */
static guint
locate (WeftPprof *self, WeftRow stack)
{
  guint n_frames = _weft_row_length (stack);
  guint *ids = (guint *) (gpointer) g_array_set_size (self->scratch, n_frames)->data;
  guint length = 0;

  for (guint first = 0, last = 0; last < n_frames; last++)
    {
      Frame *frame = &self->frames[ids[last] = _weft_row_get (stack, last)];

      if (frame->is_inlined && last + 1 < n_frames)
        continue;
      if (first == last && frame->location == 0)
        frame->location = _weft_stack_table_intern (&self->locations, ids + first, 1) + 1;
      ids[length++] =
          first == last
              ? frame->location
              : _weft_stack_table_intern (&self->locations, ids + first, last - first + 1) + 1;
      first = last + 1;
    }
  return length;
}

static gboolean
flush (WeftPprof *self, GError **error)
{
  guint size = self->output->len;

  g_byte_array_set_size (self->output, 0);
  return g_output_stream_write_all (self->packer, self->output->data, size, NULL,
                                    self->export->cancellable, error);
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
add_label (WeftPprof *self, Labels *labels, const char *key, const char *text, int number)
{
  labels->labels[labels->n_labels++] =
      (Weft__Pprof__Label){ PROTOBUF_C_MESSAGE_INIT (&weft__pprof__label__descriptor),
                            .key = intern (self, key), .str = intern (self, text), .num = number };
}

static Labels *
get_labels (WeftPprof *self, WeftTrack *track)
{
  Labels *labels = g_hash_table_lookup (self->labels, track);

  if (labels != NULL)
    return labels;
  g_hash_table_insert (self->labels, track, labels = g_new0 (Labels, 1));
  add_label (self, labels, "process", track->process->item.name, 0);
  add_label (self, labels, "thread", track->item.name, 0);
  if (track->process->pid > 0)
    add_label (self, labels, "pid", NULL, track->process->pid);
  if (track->kind == WEFT_TRACK_KIND_THREAD && track->number > 0)
    add_label (self, labels, "tid", NULL, track->number);
  return labels;
}

static gboolean
write_sample (WeftPprof *self, WeftRow stack, guint track, guint64 count, guint64 period,
              GError **error)
{
  Labels *own = get_labels (self, self->export->profile->tracks->pdata[track]);
  gint64 *values = memset (self->values->data, 0, self->values->len * sizeof (gint64));
  Weft__Pprof__Label counted = { PROTOBUF_C_MESSAGE_INIT (&weft__pprof__label__descriptor),
                                 .key = intern (self, "samples"), .num = (gint64) count };
  Weft__Pprof__Label *labels[MAX_LABELS + 1] = { own->labels, own->labels + 1, own->labels + 2,
                                                 own->labels + 3 };
  guint n_locations = locate (self, stack);
  Weft__Pprof__Sample sample = { PROTOBUF_C_MESSAGE_INIT (&weft__pprof__sample__descriptor),
                                 .n_location_id = n_locations,
                                 .location_id = (guint32 *) (gpointer) self->scratch->data,
                                 .n_value = self->values->len,
                                 .value = values,
                                 .n_label = own->n_labels,
                                 .label = labels };

  /* A diff needs the number of samples to know their noise. */
  if (self->export->by_period)
    labels[sample.n_label++] = &counted;
  values[self->column] = (gint64) (self->export->by_period ? period : count);
  return WRITE_ONE (self, sample, Weft__Pprof__Sample, &sample, error);
}

static gboolean
write_samples (WeftPprof *self, WeftSelection *selection, GError **error)
{
  g_auto (WeftGroups) groups = { 0 };
  WeftGroup group;

  weft_private_groups_init (&groups, selection, NULL, NULL);
  while (weft_private_groups_next (&groups, &group))
    if (!write_sample (self, group.frames, group.track_key, group.count, group.period, error))
      return FALSE;
  return TRUE;
}

static gboolean
write_events (WeftPprof *self, WeftSelection *all, GError **error)
{
  const GPtrArray *events = self->export->profile->events;

  for (guint id = 0; id < events->len; id++)
    if (weft_event_get_n_samples (events->pdata[id]) > 0)
      g_array_set_size (self->values, self->values->len + 1);
  for (guint id = 0; id < events->len; id++)
    {
      WeftEvent *event = events->pdata[id];
      g_autoptr (WeftSelection) selection = NULL;
      Weft__Pprof__ValueType type = WEFT__PPROF__VALUE_TYPE__INIT;

      if (event->n_samples == 0)
        continue;
      selection = weft_selection_with_event (all, event);
      type.type = intern (self, event->item.name);
      type.unit = intern (self, self->export->by_period ? event->unit : "count");
      if (!WRITE_ONE (self, sample_type, Weft__Pprof__ValueType, &type, error) ||
          !write_samples (self, selection, error))
        return FALSE;
      self->column++;
    }
  return TRUE;
}

/* The importer looks for these two among the first comments. */
static void
add_comment (WeftPprof *self, GArray *comments, const char *prefix, WeftMetadata key)
{
  const char *value = weft_profile_get_metadata (self->export->profile, key);
  g_autofree char *text = g_strconcat (prefix, value, NULL);

  if (value != NULL)
    g_array_append_vals (comments, &(gint64){ intern (self, text) }, 1);
}

static gboolean
write_facts (WeftPprof *self, const WeftEvent *shown, GError **error)
{
  const WeftProfile *profile = self->export->profile;
  g_autoptr (GArray) comments = g_array_new (FALSE, FALSE, sizeof (gint64));
  Weft__Pprof__Profile facts = WEFT__PPROF__PROFILE__INIT;

  add_comment (self, comments, "command: ", WEFT_METADATA_COMMAND);
  add_comment (self, comments, "host: ", WEFT_METADATA_HOST);
  for (guint i = 0; i < profile->notices->len; i++)
    g_array_append_vals (
        comments, &(gint64){ intern (self, weft_notice_get_message (profile->notices->pdata[i])) },
        1);
  facts.default_sample_type = intern (self, shown->item.name);
  facts.duration_nanos = (gint64) (profile->end - profile->begin);
  facts.n_comment = comments->len;
  facts.comment = (gint64 *) (gpointer) comments->data;
  return write_part (self, &facts, error);
}

static const guint *
get_row (WeftPprof *self, const WeftStackTable *table, guint id)
{
  _weft_stack_table_get (table, id - 1, self->scratch);
  return (const guint *) (gpointer) self->scratch->data;
}

/* A mapping of the whole address space tells pprof that the addresses are the binary's own. Without
 * addresses, the ranges are only there to keep it from uniting the mappings. */
static gboolean
write_mapping (WeftPprof *self, guint id, GError **error)
{
  const guint *strings = get_row (self, &self->mappings, id);
  Weft__Pprof__Mapping mapping = { PROTOBUF_C_MESSAGE_INIT (&weft__pprof__mapping__descriptor),
                                   .id = id,
                                   .memory_start = self->has_addresses ? 0 : (guint64) id << 32,
                                   .memory_limit =
                                       self->has_addresses ? G_MAXUINT64 : ((guint64) id << 32) + 1,
                                   .filename = strings[0],
                                   .build_id = strings[1],
                                   .has_functions = TRUE,
                                   .has_filenames = self->has_lines,
                                   .has_line_numbers = self->has_lines,
                                   .has_inline_frames = self->has_lines };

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
                                     .id = id, .n_line = n_lines, .line = pointers };

  for (guint i = 0; i < n_lines; i++)
    {
      const Frame *frame = &self->frames[frames[i]];

      lines[i] = (Weft__Pprof__Line){ PROTOBUF_C_MESSAGE_INIT (&weft__pprof__line__descriptor),
                                      frame->function, frame->line };
      pointers[i] = &lines[i];
      location.mapping_id = frame->mapping;
      location.address = frame->address;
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

static void
pprof_clear (WeftPprof *self)
{
  _weft_names_clear (&self->strings);
  g_free (self->frames);
  _weft_stack_table_clear (&self->functions);
  _weft_stack_table_clear (&self->mappings);
  _weft_stack_table_clear (&self->locations);
  g_hash_table_unref (self->labels);
  g_array_unref (self->scratch);
  g_object_unref (self->packer);
  g_byte_array_unref (self->output);
  g_array_unref (self->values);
}

static void
pprof_init (WeftPprof *self, const WeftExport *export)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);

  *self = (WeftPprof){ .export = export,
                       .frames = g_new (Frame, export->profile->frames->len),
                       .labels = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                       .scratch = g_array_new (FALSE, FALSE, sizeof (guint)),
                       .packer = g_converter_output_stream_new (export->stream, G_CONVERTER (gzip)),
                       .output = g_byte_array_new (),
                       .values = g_array_new (FALSE, FALSE, sizeof (gint64)) };
  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (self->packer), FALSE);
  _weft_names_init (&self->strings);
  intern (self, "");
  _weft_stack_table_init (&self->functions);
  _weft_stack_table_init (&self->mappings);
  _weft_stack_table_init (&self->locations);
}

static gboolean
write_profile (const WeftExport *export, GError **error)
{
  g_autoptr (WeftSelection) all = weft_profile_select (export->profile);
  WeftPprof self;
  gboolean written;

  if (weft_selection_get_event (all) == NULL)
    return _weft_export_refuse_samples (export, error);
  pprof_init (&self, export);
  read_frames (&self);
  written = write_facts (&self, weft_selection_get_event (all), error) &&
            write_events (&self, all, error) && write_tables (&self, error) &&
            flush (&self, error) && g_output_stream_close (self.packer, export->cancellable, error);
  pprof_clear (&self);
  return written;
}

gboolean
_weft_write_pprof (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  static const char *const wanted[] = { "lines", "addresses" };

  /* pprof's -list needs the lines, and its -disasm the addresses. */
  for (guint i = 0; i < G_N_ELEMENTS (wanted); i++)
    if (weft_job_get_option (job, wanted[i]) == NULL)
      weft_job_add_option (job, wanted[i], "true");
  return _weft_export_profile (job, WEFT_PROFILE_FLAGS_SAMPLES_ONLY, write_profile, stream,
                               cancellable, error);
}

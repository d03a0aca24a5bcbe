/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-exporters-private.h"
#include "weft-stack-table-private.h"
#include "weft-text-private.h"

/* One line for each distinct stack: "process;root;…;leaf WEIGHT". Frames and processes of the same
 * name are one, so everything is first turned into the number of its name. */

G_DECLARE_FINAL_TYPE (WeftFolded, _weft_folded, WEFT, FOLDED, GObject)

/* A row's weight in one process, with a link to its weight in another. */
typedef struct
{
  guint64 weight;
  guint process; /* the name's number plus one, or 0 */
  guint next;    /* in the overflow, plus one */
} Weight;

/* A stack's row, and weight that has not been added to that row yet. Most stacks belong to one
 * process, so most samples touch nothing else. */
typedef struct
{
  guint64 weight;
  guint process;
  guint row;
} Stack;

struct _WeftFolded
{
  GObject parent_instance;

  GOutputStream *stream;
  GCancellable *cancellable;
  gboolean by_period;
  GPtrArray *names; /* of GString, escaped */
  GHashTable *name_numbers;
  GArray *process_names;
  GArray *track_processes;
  GArray *frame_names;
  GArray *stacks;
  WeftStackTable rows;
  GArray *weights; /* by row */
  GArray *overflow;
  GArray *scratch;
  guint64 n_samples;
};

#define SLOT(array, id) (*(guint *) _weft_array_reach (array, id))

static guint
intern_name (WeftFolded *self, const char *name)
{
  WeftText text = { g_string_new (NULL), TRUE };
  gpointer number;

  _weft_text_add_foreign (&text, (const guint8 *) name, strlen (name));
  g_strdelimit (text.string->str, ";", ':');
  if (g_hash_table_lookup_extended (self->name_numbers, text.string->str, NULL, &number))
    {
      g_string_free (text.string, TRUE);
      return GPOINTER_TO_UINT (number);
    }
  g_hash_table_insert (self->name_numbers, text.string->str, GUINT_TO_POINTER (self->names->len));
  g_ptr_array_add (self->names, text.string);
  return self->names->len - 1;
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return WEFT_SINK_FLAGS_THREAD_SAFE | WEFT_SINK_FLAGS_ONE_EVENT | WEFT_SINK_FLAGS_SAMPLES_ONLY;
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  SLOT (WEFT_FOLDED (sink)->process_names, id) = intern_name (WEFT_FOLDED (sink), name);
  return TRUE;
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  SLOT (WEFT_FOLDED (sink)->track_processes, id) = process;
  return TRUE;
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  SLOT (WEFT_FOLDED (sink)->frame_names, id) =
      intern_name (WEFT_FOLDED (sink), weft_frame_get_name (frame));
  return TRUE;
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  WeftFolded *self = (WeftFolded *) sink;
  guint *names = (guint *) (gpointer) g_array_set_size (self->scratch, n_frames)->data;

  for (guint i = 0; i < n_frames; i++)
    names[i] = g_array_index (self->frame_names, guint, frames[i]);
  ((Stack *) _weft_array_reach (self->stacks, id))->row =
      _weft_stack_table_intern (&self->rows, names, n_frames);
  return TRUE;
}

static void
settle (WeftFolded *self, Stack *stack)
{
  Weight *weight = _weft_array_reach (self->weights, stack->row);

  while (stack->process != 0 && weight->process != stack->process && weight->process != 0)
    {
      guint next = weight->next != 0 ? weight->next : self->overflow->len + 1;

      weight->next = next;
      weight = _weft_array_reach (self->overflow, next - 1);
    }
  if (stack->process != 0)
    weight->process = stack->process;
  weight->weight += stack->weight;
  stack->weight = 0;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint id,
            guint64 period, GError **error)
{
  WeftFolded *self = (WeftFolded *) sink;
  guint process = g_array_index (self->process_names, guint,
                                 g_array_index (self->track_processes, guint, track)) +
                  1;
  Stack *stack = &g_array_index (self->stacks, Stack, id);

  if (G_UNLIKELY (stack->process != process && stack->process != 0))
    settle (self, stack);
  stack->process = process;
  stack->weight += self->by_period ? period : 1;
  self->n_samples++;
  return TRUE;
}

static void
add_line (WeftFolded *self, WeftText *text, const Weight *weight)
{
  GString *const *names = (GString **) self->names->pdata;
  const guint *frames = (const guint *) (gpointer) self->scratch->data;

  _weft_text_add_len (text, names[weight->process - 1]->str, names[weight->process - 1]->len);
  for (guint i = self->scratch->len; i > 0; i--)
    {
      const GString *name = names[frames[i - 1]];
      char *out = _weft_text_extend (text, 1 + name->len);

      *out = ';';
      memcpy (out + 1, name->str, name->len);
    }
  _weft_text_add (text, " ");
  _weft_text_add_decimal (text, weight->weight);
  _weft_text_add (text, "\n");
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  WeftFolded *self = WEFT_FOLDED (sink);
  g_autoptr (GString) string = g_string_new (NULL);
  WeftText text = { string, FALSE };

  for (guint i = 0; i < self->stacks->len; i++)
    settle (self, &g_array_index (self->stacks, Stack, i));
  for (guint row = 0; row < self->weights->len; row++)
    {
      const Weight *weight = &g_array_index (self->weights, Weight, row);

      _weft_stack_table_get (&self->rows, row, self->scratch);
      for (; weight != NULL && weight->process != 0;
           weight = weight->next != 0 ? &g_array_index (self->overflow, Weight, weight->next - 1)
                                      : NULL)
        add_line (self, &text, weight);
      if (!_weft_text_flush_if_full (&text, self->stream, self->cancellable, error))
        return FALSE;
    }
  return _weft_text_flush (&text, self->stream, self->cancellable, error);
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
  iface->finish = finish;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftFolded, _weft_folded, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
finalize (GObject *object)
{
  WeftFolded *self = WEFT_FOLDED (object);

  g_ptr_array_unref (self->names);
  g_hash_table_unref (self->name_numbers);
  g_array_unref (self->process_names);
  g_array_unref (self->track_processes);
  g_array_unref (self->frame_names);
  g_array_unref (self->stacks);
  _weft_stack_table_clear (&self->rows);
  g_array_unref (self->weights);
  g_array_unref (self->overflow);
  g_array_unref (self->scratch);

  G_OBJECT_CLASS (_weft_folded_parent_class)->finalize (object);
}

static void
_weft_folded_class_init (WeftFoldedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
string_free (gpointer string)
{
  g_string_free (string, TRUE);
}

static void
_weft_folded_init (WeftFolded *self)
{
  self->names = g_ptr_array_new_with_free_func (string_free);
  self->name_numbers = g_hash_table_new (g_str_hash, g_str_equal);
  self->process_names = g_array_new (FALSE, TRUE, sizeof (guint));
  self->track_processes = g_array_new (FALSE, TRUE, sizeof (guint));
  self->frame_names = g_array_new (FALSE, TRUE, sizeof (guint));
  self->stacks = g_array_new (FALSE, TRUE, sizeof (Stack));
  _weft_stack_table_init (&self->rows);
  self->weights = g_array_new (FALSE, TRUE, sizeof (Weight));
  self->overflow = g_array_new (FALSE, TRUE, sizeof (Weight));
  self->scratch = g_array_new (FALSE, FALSE, sizeof (guint));
}

gboolean
_weft_write_folded (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftFolded) self = g_object_new (_weft_folded_get_type (), NULL);

  self->stream = stream;
  self->cancellable = cancellable;
  if (!_weft_job_weighs_by_period (job, &self->by_period, error) ||
      !weft_job_load (job, WEFT_SINK (self), cancellable, error))
    return FALSE;
  if (self->n_samples == 0 && weft_job_get_option (job, "event") != NULL)
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                 _ ("%s: the chosen event has no samples; weft info counts each event's"),
                 weft_input_get_name (weft_job_get_inputs (job)->pdata[0]));
  else if (self->n_samples == 0)
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                 _ ("%s: there are no samples to fold; record with perf record -g, or run a "
                    "profiled Haskell program with +RTS -p -l"),
                 weft_input_get_name (weft_job_get_inputs (job)->pdata[0]));
  return self->n_samples > 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-collector-private.h"
#include "weft-exporters-private.h"
#include "weft-names-private.h"
#include "weft-text-private.h"
#include "weft-totals-private.h"

/* One line for each distinct stack: "process;root;…;leaf WEIGHT". Frames and processes of the same
 * name are one, so everything is first turned into the number of its name. */

G_DECLARE_FINAL_TYPE (WeftFolded, _weft_folded, WEFT, FOLDED, WeftCollector)

struct _WeftFolded
{
  WeftCollector parent_instance;

  WeftNames names;
  GArray *process_names;
  GArray *frame_names;
  WeftTotals totals;
  WeftText text;
};

static void
set_name (WeftFolded *self, GArray *names, guint id, const char *name)
{
  g_autofree char *printable = _weft_dup_printable (name);

  *(guint *) _weft_array_reach (names, id) =
      _weft_names_intern (&self->names, g_strdelimit (printable, ";", ':'));
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  set_name (WEFT_FOLDED (sink), WEFT_FOLDED (sink)->process_names, id, name);
  return TRUE;
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  set_name (WEFT_FOLDED (sink), WEFT_FOLDED (sink)->frame_names, id, weft_frame_get_name (frame));
  return TRUE;
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  WeftFolded *self = (WeftFolded *) sink;

  _weft_totals_translate (&self->totals, id, frames, n_frames, self->frame_names);
  return TRUE;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  WeftFolded *self = (WeftFolded *) sink;

  _weft_totals_add (
      &self->totals, stack,
      g_array_index (self->process_names, guint, _weft_collector_get_track (self, track)->process),
      period);
  return TRUE;
}

static gboolean
add_line (gpointer data, const guint *frames, guint n_frames, guint process, guint64 count,
          guint64 period, GError **error)
{
  WeftFolded *self = data;
  WeftCollector *base = data;

  _weft_text_add (&self->text, _weft_names_get (&self->names, process)->str);
  for (guint i = n_frames; i > 0; i--)
    {
      const GString *name = _weft_names_get (&self->names, frames[i - 1]);
      char *out = _weft_text_extend (&self->text, 1 + name->len);

      *out = ';';
      memcpy (out + 1, name->str, name->len);
    }
  _weft_text_add (&self->text, " ");
  _weft_text_add_decimal (&self->text, base->by_period ? period : count);
  _weft_text_add (&self->text, "\n");
  return _weft_text_flush_if_full (&self->text, base->stream, base->cancellable, error);
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  WeftFolded *self = WEFT_FOLDED (sink);
  WeftCollector *base = WEFT_COLLECTOR (sink);

  if (self->totals.stacks->len == 0)
    return _weft_collector_refuse_samples (self, error);
  return _weft_totals_foreach (&self->totals, add_line, self, error) &&
         _weft_text_flush (&self->text, base->stream, base->cancellable, error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_process = add_process;
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->finish = finish;
}

WEFT_DEFINE_COLLECTOR (WeftFolded, _weft_folded)

static void
finalize (GObject *object)
{
  WeftFolded *self = WEFT_FOLDED (object);

  _weft_names_clear (&self->names);
  g_array_unref (self->process_names);
  g_array_unref (self->frame_names);
  _weft_totals_clear (&self->totals);
  g_string_free (self->text.string, TRUE);

  G_OBJECT_CLASS (_weft_folded_parent_class)->finalize (object);
}

static void
_weft_folded_class_init (WeftFoldedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
_weft_folded_init (WeftFolded *self)
{
  WEFT_COLLECTOR (self)->flags = WEFT_SINK_FLAGS_ONE_EVENT | WEFT_SINK_FLAGS_SAMPLES_ONLY;
  _weft_names_init (&self->names);
  self->process_names = _weft_array_new (sizeof (guint), NULL);
  self->frame_names = _weft_array_new (sizeof (guint), NULL);
  _weft_totals_init (&self->totals);
  self->text.string = g_string_new (NULL);
}

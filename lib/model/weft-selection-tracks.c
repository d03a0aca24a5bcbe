/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-selection-tracks-private.h"

/* A sample is filed under one track, mostly a thread. It may also belong to a capability, a green
 * thread and a processor. weft_selection_with_tracks() has the rules. */

typedef enum
{
  UNKNOWN,
  LEFT_OUT,
  SELECTED,
} Mark;

/* The tracks of one kind. */
typedef struct
{
  GHashTable *marks; /* by number, or by the key of a green thread's name; may be NULL */
  gboolean has_selected;
  gboolean has_left_out;
} Kind;

typedef struct
{
  gboolean is_selected; /* its own track is */
  gboolean has_selected_thread;
  Kind capabilities;
  Kind green_threads;
} Process;

struct _WeftTrackChoice
{
  WeftSelection *selection;
  Process *processes;
  Kind cpus;
  gboolean has_only_cpus;
  GHashTable *keys; /* of the green threads' names, from 1 */
  int *frame_keys;  /* by frame: that of an activity's name, or 0 */
};

static Mark
get_mark (const Kind *kind, int key)
{
  return kind->marks != NULL
             ? GPOINTER_TO_UINT (g_hash_table_lookup (kind->marks, GINT_TO_POINTER (key)))
             : UNKNOWN;
}

static void
add_mark (Kind *kind, int key, gboolean is_selected)
{
  kind->has_selected |= is_selected;
  kind->has_left_out |= !is_selected;
  if (key < 0 || get_mark (kind, key) == SELECTED)
    return;
  if (kind->marks == NULL)
    kind->marks = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (kind->marks, GINT_TO_POINTER (key),
                       GUINT_TO_POINTER (is_selected ? SELECTED : LEFT_OUT));
}

static int
get_key (const WeftTrackChoice *self, const char *name)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->keys, name));
}

static int
make_key (WeftTrackChoice *self, char *name)
{
  if (!g_hash_table_contains (self->keys, name))
    g_hash_table_insert (self->keys, name, GUINT_TO_POINTER (g_hash_table_size (self->keys) + 1));
  return get_key (self, name);
}

static void
find_frame_keys (WeftTrackChoice *self)
{
  const GPtrArray *frames = self->selection->profile->frames;

  self->frame_keys = g_new0 (int, frames->len);
  for (guint id = 0; id < frames->len; id++)
    if (weft_frame_get_kind (frames->pdata[id]) == WEFT_FRAME_KIND_ACTIVITY)
      self->frame_keys[id] = get_key (self, weft_frame_get_name (frames->pdata[id]));
}

WeftTrackChoice *
_weft_track_choice_new (WeftSelection *selection)
{
  const WeftProfile *profile = selection->profile;
  WeftTrackChoice *self = g_new0 (WeftTrackChoice, 1);
  gboolean has_others = FALSE;

  self->selection = selection;
  self->processes = g_new0 (Process, profile->processes->len);
  if (selection->tracks == NULL)
    return self;
  self->keys = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint id = 0; id < profile->tracks->len; id++)
    {
      WeftTrack *track = profile->tracks->pdata[id];
      Process *process = &self->processes[track->process->item.id];
      gboolean is_selected = weft_selection_has_track (selection, track);

      has_others |= is_selected && track->kind != WEFT_TRACK_KIND_CPU;
      if (track->kind == WEFT_TRACK_KIND_THREAD)
        process->has_selected_thread |= is_selected;
      else if (track->kind == WEFT_TRACK_KIND_CPU)
        add_mark (&self->cpus, track->number, is_selected);
      else if (track->kind == WEFT_TRACK_KIND_CAPABILITY)
        add_mark (&process->capabilities, track->number, is_selected);
      else if (track->kind == WEFT_TRACK_KIND_GREEN_THREAD)
        add_mark (&process->green_threads, make_key (self, track->item.name), is_selected);
      else if (track->kind == WEFT_TRACK_KIND_PROCESS)
        process->is_selected |= is_selected;
    }
  if (g_hash_table_size (self->keys) > 0)
    find_frame_keys (self);
  self->has_only_cpus = self->cpus.has_selected && !has_others;
  return self;
}

void
_weft_track_choice_free (WeftTrackChoice *self)
{
  for (guint id = 0; id < self->selection->profile->processes->len; id++)
    {
      g_clear_pointer (&self->processes[id].capabilities.marks, g_hash_table_unref);
      g_clear_pointer (&self->processes[id].green_threads.marks, g_hash_table_unref);
    }
  g_clear_pointer (&self->cpus.marks, g_hash_table_unref);
  g_free (self->processes);
  g_clear_pointer (&self->keys, g_hash_table_unref);
  g_free (self->frame_keys);
  g_free (self);
}

static gboolean
narrows (const Kind *kind)
{
  return kind->has_selected && kind->has_left_out;
}

/* A process's own track stands for all its threads, unless some of those are selected. */
static gboolean
takes_owner (const WeftTrackChoice *self, const WeftTrack *track)
{
  const Process *process = &self->processes[track->process->item.id];
  GBytes *tracks = self->selection->tracks;

  return tracks == NULL || ((const guint8 *) g_bytes_get_data (tracks, NULL))[track->item.id] ||
         (process->is_selected && !process->has_selected_thread);
}

/* For the samples that are filed under @track. */
WeftTakes
_weft_track_choice_judge (const WeftTrackChoice *self, WeftTrack *track)
{
  const Process *process = &self->processes[track->process->item.id];

  if (takes_owner (self, track))
    return narrows (&self->cpus) || narrows (&process->capabilities) ||
                   narrows (&process->green_threads)
               ? WEFT_TAKES_SOME
               : WEFT_TAKES_ALL;
  if (track->kind == WEFT_TRACK_KIND_THREAD && process->has_selected_thread)
    return WEFT_TAKES_NONE;
  return self->has_only_cpus || process->capabilities.has_selected ||
                 process->green_threads.has_selected
             ? WEFT_TAKES_SOME
             : WEFT_TAKES_NONE;
}

static gboolean
passes (const Kind *kind, int key, Mark least)
{
  Mark mark = kind->has_selected ? get_mark (kind, key) : SELECTED;

  return mark == SELECTED || mark == least;
}

/* The stacks of a runtime's own time profile do not name the green thread, but the capability's
 * span does. Returns the key of its name, or 0. */
static int
find_green_thread (const WeftTrackChoice *self, const WeftTrack *track,
                   const WeftKeptSample *sample)
{
  const WeftProfile *profile = self->selection->profile;
  WeftRow frames = _weft_stack_table_peek (&profile->stacks, sample->stack);
  int key = self->frame_keys[_weft_row_get (frames, _weft_row_length (frames) - 1)];
  g_autofree char *name = NULL;
  const WeftKeptSpan *span;
  guint n_begun;

  if (key != 0 || track->kind != WEFT_TRACK_KIND_CAPABILITY || track->spans == NULL)
    return key;
  n_begun = _weft_count_before (track->spans, sample->time + 1);
  span = n_begun > 0 ? &g_array_index (track->spans, WeftKeptSpan, n_begun - 1) : NULL;
  if (span == NULL || span->kind != WEFT_SPAN_KIND_RUNNING || sample->time > span->end)
    return 0;
  /* A run has its thread's label, or else the thread's name. */
  name = g_strconcat ("thread ", _weft_profile_get_text (profile, span->name), NULL);
  key = get_key (self, name);
  return key != 0 ? key : get_key (self, _weft_profile_get_text (profile, span->name));
}

/* For a sample of a track that was judged as WEFT_TAKES_SOME. */
gboolean
_weft_track_choice_takes (const WeftTrackChoice *self, WeftTrack *track,
                          const WeftKeptSample *sample)
{
  const Process *process = &self->processes[track->process->item.id];
  int cpu = track->kind == WEFT_TRACK_KIND_CPU ? track->number : sample->cpu;
  int capability = track->kind == WEFT_TRACK_KIND_CAPABILITY ? track->number : sample->capability;
  Mark least = takes_owner (self, track) ? UNKNOWN : SELECTED;

  if ((self->has_only_cpus || narrows (&self->cpus)) && get_mark (&self->cpus, cpu) != SELECTED)
    return FALSE;
  return passes (&process->capabilities, capability, least) &&
         (!process->green_threads.has_selected ||
          passes (&process->green_threads, find_green_thread (self, track, sample), least));
}

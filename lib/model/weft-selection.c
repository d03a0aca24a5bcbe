/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-selection-private.h"

/**
 * WeftSelection:
 *
 * A part of a [class@Weft.Profile], and a way to look at it: an event, a stretch of time, some
 * tracks, and transforms of the stacks. Every question about a profile is a method of a selection.
 *
 * A selection never changes. Each `with_` method returns a new one, which costs next to nothing
 * until it is asked something. So two views of one profile do not disturb each other, and a slow
 * question can be asked from another thread.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftSelection, weft_selection, G_TYPE_OBJECT)

enum
{
  PROP_PROFILE = 1
};

static int
rank_event (const WeftEvent *event)
{
  if (event == NULL || event->n_samples == 0)
    return 0;
  return event->kind == WEFT_EVENT_KIND_OFF_CPU || event->kind == WEFT_EVENT_KIND_WALL ? 1 : 2;
}

static void
weft_selection_finalize (GObject *object)
{
  WeftSelection *self = WEFT_SELECTION (object);

  g_clear_pointer (&self->tallies, g_ptr_array_unref);
  g_mutex_clear (&self->tallies_lock);
  g_clear_pointer (&self->tracks, g_bytes_unref);
  g_array_unref (self->steps);
  _weft_stack_table_clear (&self->own_stacks);
  _weft_sums_clear (&self->own_sums);
  g_free (self->has_series);
  g_clear_object (&self->profile);

  G_OBJECT_CLASS (weft_selection_parent_class)->finalize (object);
}

/* A binding can make a selection by its type alone. That one is of an empty profile. */
static void
weft_selection_constructed (GObject *object)
{
  WeftSelection *self = WEFT_SELECTION (object);

  if (self->profile != NULL && !_weft_profile_is_at_rest (self->profile))
    {
      g_critical ("A profile cannot be selected from while it loads");
      g_clear_object (&self->profile);
    }
  if (self->profile == NULL)
    self->profile = weft_profile_new ();
  _weft_profile_seal (self->profile);
  for (guint id = 0; id < self->profile->events->len; id++)
    if (rank_event (self->profile->events->pdata[id]) > rank_event (self->event))
      self->event = self->profile->events->pdata[id];

  G_OBJECT_CLASS (weft_selection_parent_class)->constructed (object);
}

static void
weft_selection_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_PROFILE)
    g_value_set_object (value, WEFT_SELECTION (object)->profile);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_selection_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_PROFILE)
    WEFT_SELECTION (object)->profile = g_value_dup_object (value);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_selection_class_init (WeftSelectionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->constructed = weft_selection_constructed;
  object_class->get_property = weft_selection_get_property;
  object_class->set_property = weft_selection_set_property;
  object_class->finalize = weft_selection_finalize;

  /**
   * WeftSelection:profile:
   *
   * The profile that the selection is of.
   *
   * Since: 1.1
   */
  g_object_class_install_property (
      object_class, PROP_PROFILE,
      g_param_spec_object ("profile", NULL, NULL, WEFT_TYPE_PROFILE,
                           G_PARAM_READWRITE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
}

static void
weft_selection_init (WeftSelection *self)
{
  self->end = G_MAXUINT64;
  self->steps = g_array_new (FALSE, FALSE, sizeof (WeftStep));
  g_mutex_init (&self->tallies_lock);
}

WeftSelection *
_weft_selection_new (WeftProfile *profile)
{
  return g_object_new (WEFT_TYPE_SELECTION, "profile", profile, NULL);
}

static WeftSelection *
dup_selection (WeftSelection *self)
{
  WeftSelection *copy = _weft_selection_new (self->profile);

  copy->event = self->event;
  copy->begin = self->begin;
  copy->end = self->end;
  copy->tracks = self->tracks != NULL ? g_bytes_ref (self->tracks) : NULL;
  g_array_append_vals (copy->steps, self->steps->data, self->steps->len);
  copy->is_inverted = self->is_inverted;
  return copy;
}

/**
 * weft_selection_get_profile:
 * @self: the selection
 *
 * Gets the profile that the selection is of.
 *
 * Returns: (transfer none): the profile
 *
 * Since: 1.1
 */
WeftProfile *
weft_selection_get_profile (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  return self->profile;
}

/**
 * weft_selection_get_event:
 * @self: the selection
 *
 * Gets the selected event.
 *
 * Returns: (transfer none) (nullable): the event, or %NULL if the profile has no samples
 *
 * Since: 1.1
 */
WeftEvent *
weft_selection_get_event (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  return self->event;
}

/**
 * weft_selection_with_event:
 * @self: the selection
 * @event: one of the profile's events
 *
 * Selects another event.
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_with_event (WeftSelection *self, WeftEvent *event)
{
  WeftSelection *copy;

  g_return_val_if_fail (_weft_selection_owns (self, EVENT, event), NULL);

  copy = dup_selection (self);
  copy->event = event;
  return copy;
}

/**
 * weft_selection_get_time_range:
 * @self: the selection
 * @begin: (out) (optional): the first selected time
 * @end: (out) (optional): the time after the last
 *
 * Gets the selected time, which is at most what the profile covers.
 *
 * Returns: whether a range was selected
 *
 * Since: 1.1
 */
gboolean
weft_selection_get_time_range (WeftSelection *self, guint64 *begin, guint64 *end)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), FALSE);

  if (begin != NULL)
    *begin = CLAMP (self->begin, self->profile->begin, self->profile->end);
  if (end != NULL)
    *end = CLAMP (self->end, self->profile->begin, MIN (self->profile->end, G_MAXUINT64 - 1) + 1);
  return _weft_selection_has_time_range (self);
}

/**
 * weft_selection_with_time_range:
 * @self: the selection
 * @begin: the first time to select, on the recording's clock
 * @end: the time after the last
 *
 * Selects another stretch of time. Unlike a filter's, these times do not count from the recording's
 * start, so add [method@Weft.Profile.get_origin] to a time that a user gave. 0 and %G_MAXUINT64
 * select all; GJS calls that number `GLib.MAXUINT64_BIGINT`.
 *
 * The profile needs %WEFT_PROFILE_FLAGS_TIMELINE. Without that, give the job a [class@Weft.Filter].
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_with_time_range (WeftSelection *self, guint64 begin, guint64 end)
{
  WeftSelection *copy;

  g_return_val_if_fail (WEFT_IS_SELECTION (self) && begin <= end, NULL);
  g_return_val_if_fail ((self->profile->flags & WEFT_PROFILE_FLAGS_TIMELINE) ||
                            (begin == 0 && end == G_MAXUINT64),
                        NULL);

  copy = dup_selection (self);
  copy->begin = begin;
  copy->end = end;
  return copy;
}

/**
 * weft_selection_has_track:
 * @self: the selection
 * @track: one of the profile's tracks
 *
 * Says whether a track is selected.
 *
 * Returns: whether it is
 *
 * Since: 1.1
 */
gboolean
weft_selection_has_track (WeftSelection *self, WeftTrack *track)
{
  g_return_val_if_fail (_weft_selection_owns (self, TRACK, track), FALSE);

  return self->tracks == NULL ||
         ((const guint8 *) g_bytes_get_data (self->tracks, NULL))[track->item.id];
}

/* A byte for each process, which says whether any of its tracks is selected. */
guint8 *
_weft_selection_dup_processes (WeftSelection *self)
{
  const WeftProfile *profile = self->profile;
  gsize size = profile->processes->len + 1;
  guint8 *is_selected = memset (g_malloc (size), self->tracks == NULL, size);

  for (guint id = 0; self->tracks != NULL && id < profile->tracks->len; id++)
    if (weft_selection_has_track (self, profile->tracks->pdata[id]))
      is_selected[WEFT_TRACK (profile->tracks->pdata[id])->process->item.id] = TRUE;
  return is_selected;
}

/**
 * weft_selection_has_all_tracks:
 * @self: the selection
 *
 * Says whether the selection was not limited to some tracks.
 *
 * Returns: whether all are selected
 *
 * Since: 1.1
 */
gboolean
weft_selection_has_all_tracks (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), FALSE);

  return self->tracks == NULL;
}

/**
 * weft_selection_with_tracks:
 * @self: the selection
 * @tracks: (array length=n_tracks) (nullable): some of the profile's tracks
 * @n_tracks: how many; 0 selects nothing
 *
 * Selects other tracks, and with them the samples that a [class@Weft.Filter] for them would keep:
 *
 * | Track | Samples |
 * |---|---|
 * | a thread | its own |
 * | a process's own | all of the process, unless some of its threads are selected |
 * | a green thread | those of all green threads of its process that have its name |
 * | a capability | its own, and those that threads took while they were with it |
 * | a processor | those that it took |
 *
 * Tracks of one kind add up, and tracks of different kinds narrow each other: a thread and a
 * processor select what the thread did on that processor. Only processors narrow the tracks of
 * other processes, and only if some processor is left out. A selected thread keeps its samples that
 * are of no green thread or capability, such as the collector's.
 *
 * Without %WEFT_PROFILE_FLAGS_TIMELINE, a thread's samples are of no capability or processor, and
 * those of an eventlog's time profile are of no green thread. Give the job a filter to choose by
 * those.
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_with_tracks (WeftSelection *self, WeftTrack *const *tracks, guint n_tracks)
{
  WeftSelection *copy;
  guint8 *chosen;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);
  for (guint i = 0; i < n_tracks; i++)
    g_return_val_if_fail (_weft_selection_owns (self, TRACK, tracks[i]), NULL);

  copy = dup_selection (self);
  g_clear_pointer (&copy->tracks, g_bytes_unref);
  chosen = g_malloc0 (self->profile->tracks->len);
  for (guint i = 0; i < n_tracks; i++)
    chosen[tracks[i]->item.id] = TRUE;
  copy->tracks = g_bytes_new_take (chosen, self->profile->tracks->len);
  return copy;
}

/**
 * weft_selection_with_all_tracks:
 * @self: the selection
 *
 * Selects every track again.
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_with_all_tracks (WeftSelection *self)
{
  WeftSelection *copy;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  copy = dup_selection (self);
  g_clear_pointer (&copy->tracks, g_bytes_unref);
  return copy;
}

/**
 * weft_selection_with_track:
 * @self: the selection
 * @track: one of the profile's tracks
 *
 * Selects one track, such as a thread. [method@Weft.Selection.with_tracks] says which samples each
 * kind of track has.
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_with_track (WeftSelection *self, WeftTrack *track)
{
  return weft_selection_with_tracks (self, &track, 1);
}

/**
 * weft_selection_with_transform:
 * @self: the selection
 * @transform: what to do
 * @function: (nullable): the function to do it with, which only %WEFT_TRANSFORM_FOLD_RECURSION and
 *   %WEFT_TRANSFORM_HIDE_SYSTEM do without
 *
 * Changes the stacks, after the transforms that the selection has already.
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_with_transform (WeftSelection *self, WeftTransform transform, WeftFunction *function)
{
  WeftSelection *copy;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);
  g_return_val_if_fail (function != NULL ? _weft_selection_owns (self, FUNCTION, function)
                                         : transform == WEFT_TRANSFORM_FOLD_RECURSION ||
                                               transform == WEFT_TRANSFORM_HIDE_SYSTEM,
                        NULL);

  copy = dup_selection (self);
  g_array_append_vals (copy->steps, &(WeftStep){ transform, function }, 1);
  return copy;
}

/**
 * weft_selection_get_n_transforms:
 * @self: the selection
 *
 * Counts the transforms.
 *
 * Returns: how many the selection has
 *
 * Since: 1.1
 */
guint
weft_selection_get_n_transforms (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), 0);

  return self->steps->len;
}

/**
 * weft_selection_get_transform:
 * @self: the selection
 * @index: which, from the first that is applied
 * @function: (out) (optional) (nullable) (transfer none): its function
 *
 * Gets one of the transforms.
 *
 * Returns: what it does
 *
 * Since: 1.1
 */
WeftTransform
weft_selection_get_transform (WeftSelection *self, guint index, WeftFunction **function)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self) && index < self->steps->len, 0);

  if (function != NULL)
    *function = g_array_index (self->steps, WeftStep, index).function;
  return g_array_index (self->steps, WeftStep, index).transform;
}

/**
 * weft_selection_without_transform:
 * @self: the selection
 * @index: which, from the first that is applied
 *
 * Takes one of the transforms back.
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_without_transform (WeftSelection *self, guint index)
{
  WeftSelection *copy;

  g_return_val_if_fail (WEFT_IS_SELECTION (self) && index < self->steps->len, NULL);

  copy = dup_selection (self);
  g_array_remove_index (copy->steps, index);
  return copy;
}

/**
 * weft_selection_get_inverted:
 * @self: the selection
 *
 * Says which way the call tree grows.
 *
 * Returns: whether it begins at the leaves
 *
 * Since: 1.1
 */
gboolean
weft_selection_get_inverted (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), FALSE);

  return self->is_inverted;
}

/**
 * weft_selection_with_inverted:
 * @self: the selection
 * @inverted: whether the call tree begins at the leaves
 *
 * Chooses which way the call tree grows. No other query depends on it.
 *
 * Returns: (transfer full): a new selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_selection_with_inverted (WeftSelection *self, gboolean inverted)
{
  WeftSelection *copy;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  copy = dup_selection (self);
  copy->is_inverted = inverted != FALSE;
  return copy;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-selection-tracks-private.h"

/* Which stacks a selection has, and how much each weighs. Every query on samples starts here. */

#define DROPPED G_MAXUINT

/* Such a sample stands for the time that ends at it, and a long wait may reach far past both ends
 * of the range. */
static void
add_stretch (WeftSelection *self, guint series, const WeftKeptSample *sample)
{
  guint64 begin = MAX (sample->time - MIN (sample->time, sample->period), self->begin);
  guint64 end = MIN (sample->time, self->end);

  if (begin < end)
    _weft_sums_add (&self->own_sums, sample->stack, series, sample->count, end - begin);
}

static void
add_up_samples (WeftSelection *self, const WeftTrackChoice *choice, guint id)
{
  const WeftSeries *series = &g_array_index (self->profile->series, WeftSeries, id);
  gboolean has_stretches =
      _weft_selection_has_time_range (self) &&
      (self->event->kind == WEFT_EVENT_KIND_OFF_CPU || self->event->kind == WEFT_EVENT_KIND_WALL);
  guint end =
      has_stretches ? series->samples->len : _weft_count_before (series->samples, self->end);

  for (guint i = _weft_count_before (series->samples, self->begin); i < end; i++)
    {
      const WeftKeptSample *sample = &g_array_index (series->samples, WeftKeptSample, i);

      if (self->has_series[id] == WEFT_TAKES_SOME &&
          !_weft_track_choice_takes (choice, series->track, sample))
        continue;
      if (has_stretches)
        add_stretch (self, id, sample);
      else
        _weft_sums_add (&self->own_sums, sample->stack, id, sample->count, sample->period);
    }
}

/* Without a timeline, only its stack tells whose a sample is. */
static void
add_up_sums (WeftSelection *self, const WeftTrackChoice *choice)
{
  WeftSum sum;

  for (gsize at = 0; _weft_sums_next (&self->profile->sums, &at, &sum);)
    if (self->has_series[sum.group] == WEFT_TAKES_ALL ||
        (self->has_series[sum.group] == WEFT_TAKES_SOME &&
         _weft_track_choice_takes (
             choice, g_array_index (self->profile->series, WeftSeries, sum.group).track,
             &(WeftKeptSample){ .stack = sum.row, .cpu = -1, .capability = -1 })))
      _weft_sums_add (&self->own_sums, sum.row, sum.group, sum.count, sum.period);
}

static void
choose_samples (WeftSelection *self)
{
  g_autoptr (WeftTrackChoice) choice = _weft_track_choice_new (self);
  const GArray *all = self->profile->series;
  gboolean splits_series = _weft_selection_has_time_range (self);

  self->has_series = g_malloc0 (all->len);
  for (guint i = 0; i < all->len; i++)
    {
      const WeftSeries *series = &g_array_index (all, WeftSeries, i);

      if (series->event == self->event)
        self->has_series[i] = _weft_track_choice_judge (choice, series->track);
      splits_series |= self->has_series[i] == WEFT_TAKES_SOME;
    }
  self->sums = splits_series ? &self->own_sums : &self->profile->sums;
  if (!splits_series)
    return;
  _weft_sums_init (&self->own_sums);
  if (!(self->profile->flags & WEFT_PROFILE_FLAGS_TIMELINE))
    {
      add_up_sums (self, choice);
      return;
    }
  for (guint i = 0; i < all->len; i++)
    if (self->has_series[i])
      add_up_samples (self, choice, i);
}

/* For each frame, whether the step is about it. */
static guint8 *
mark_frames (const WeftProfile *profile, const WeftStep *step)
{
  gboolean by_library = step->transform == WEFT_TRANSFORM_FOCUS_LIBRARY ||
                        step->transform == WEFT_TRANSFORM_HIDE_LIBRARY;
  guint8 *marks = g_malloc (profile->frames->len);

  for (guint id = 0; id < profile->frames->len; id++)
    {
      WeftFunction *function = _weft_profile_get_frame_function (profile, id);

      marks[id] = function == step->function ||
                  (by_library && !_weft_frame_is_heading (function->frame) &&
                   g_strcmp0 (weft_function_get_library (function),
                              weft_function_get_library (step->function)) == 0);
    }
  return marks;
}

/* Changes @frames in place, and returns how many are left. */
static guint
apply_step (const WeftProfile *profile, const WeftStep *step, const guint8 *marks, guint *frames,
            guint n_frames)
{
  guint n_left = 0;
  int own;

  switch (step->transform)
    {
    case WEFT_TRANSFORM_FOCUS_FUNCTION:
    case WEFT_TRANSFORM_FOCUS_LIBRARY:
      for (n_left = n_frames; n_left > 0 && !marks[frames[n_left - 1]];)
        n_left--;
      return n_left;
    case WEFT_TRANSFORM_FOCUS_CALLERS:
      for (guint i = 0; i < n_frames; i++)
        if (n_left > 0 || marks[frames[i]])
          frames[n_left++] = frames[i];
      return n_left;
    case WEFT_TRANSFORM_HIDE_FUNCTION:
    case WEFT_TRANSFORM_HIDE_LIBRARY:
      for (guint i = 0; i < n_frames; i++)
        if (!marks[frames[i]])
          frames[n_left++] = frames[i];
      return n_left;
    case WEFT_TRANSFORM_FOLD_RECURSION:
      for (guint i = 0; i < n_frames; i++)
        if (n_left == 0 || (step->function != NULL && !marks[frames[i]]) ||
            profile->frame_functions[frames[i]] != profile->frame_functions[frames[n_left - 1]])
          frames[n_left++] = frames[i];
      return n_left;
    case WEFT_TRANSFORM_HIDE_SYSTEM:
      own = _weft_profile_find_own_frame (profile, frames, n_frames);
      for (guint i = MAX (own, 0); i < n_frames; i++)
        frames[n_left++] = frames[i];
      return n_left;
    default:
      return n_frames;
    }
}

static guint
transform_stack (WeftSelection *self, const GPtrArray *marks, guint stack, GArray *scratch)
{
  guint n_frames;

  _weft_stack_table_get (&self->profile->stacks, stack, scratch);
  n_frames = scratch->len;
  for (guint i = 0; i < self->steps->len; i++)
    n_frames = apply_step (self->profile, &g_array_index (self->steps, WeftStep, i),
                           marks->pdata[i], (guint *) (gpointer) scratch->data, n_frames);
  return n_frames > 0 ? _weft_stack_table_append (&self->own_stacks,
                                                  (guint *) (gpointer) scratch->data, n_frames)
                      : DROPPED;
}

static void
transform (WeftSelection *self)
{
  g_autoptr (GPtrArray) marks = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) scratch = g_array_new (FALSE, FALSE, sizeof (guint));
  WeftSums changed;
  WeftSum sum;

  for (guint i = 0; i < self->steps->len; i++)
    g_ptr_array_add (marks, mark_frames (self->profile, &g_array_index (self->steps, WeftStep, i)));
  _weft_stack_table_init (&self->own_stacks);
  _weft_sums_init (&changed);
  for (gsize at = 0; _weft_sums_next (self->sums, &at, &sum);)
    {
      guint stack =
          self->has_series[sum.group] ? transform_stack (self, marks, sum.row, scratch) : DROPPED;

      if (stack != DROPPED)
        _weft_sums_add (&changed, stack, sum.group, sum.count, sum.period);
    }
  _weft_sums_clear (&self->own_sums);
  self->own_sums = changed;
  self->sums = &self->own_sums;
  self->stacks = &self->own_stacks;
}

void
_weft_selection_weigh (WeftSelection *self)
{
  WeftSum sum;

  if (!g_once_init_enter (&self->is_weighed))
    return;
  self->stacks = &self->profile->stacks;
  choose_samples (self);
  if (self->steps->len > 0)
    transform (self);
  for (gsize at = 0; _weft_sums_next (self->sums, &at, &sum);)
    if (self->has_series[sum.group])
      {
        self->whole.count += sum.count;
        self->whole.period += sum.period;
      }
  g_once_init_leave (&self->is_weighed, TRUE);
}

WeftStackIter
_weft_selection_iterate (WeftSelection *self)
{
  _weft_selection_weigh (self);
  return (WeftStackIter){ .selection = self };
}

/* The same frames may come more than once. */
gboolean
_weft_stack_iter_next (WeftStackIter *self)
{
  const WeftSelection *selection = self->selection;
  WeftSum sum;

  do
    if (!_weft_sums_next (selection->sums, &self->position, &sum))
      return FALSE;
  while (!selection->has_series[sum.group]);
  self->stack = sum.row;
  self->frames = _weft_stack_table_peek (selection->stacks, sum.row);
  self->track = g_array_index (selection->profile->series, WeftSeries, sum.group).track;
  self->count = sum.count;
  self->period = sum.period;
  return TRUE;
}

/* For each frame, whether it stands for another or another for it. */
static guint8 *
mark_namesakes (const WeftProfile *profile, const guint *stand_ins)
{
  guint8 *marks = g_malloc0 (profile->frames->len);

  for (guint id = 0; stand_ins != NULL && id < profile->frames->len; id++)
    if (stand_ins[id] != id)
      marks[id] = marks[stand_ins[id]] = TRUE;
  return marks;
}

/* For an output that writes each stack once, and may not tell all frames or tracks apart. Each
 * frame is replaced by its stand-in and each track by its key, and the samples are added up
 * by what is left. NULL leaves the frames, or the tracks' ids, as they are. */
void
weft_private_groups_init (WeftGroups *self, WeftSelection *selection, const guint *stand_ins,
                          const guint *track_keys)
{
  g_autofree guint8 *is_namesake = mark_namesakes (selection->profile, stand_ins);
  g_autofree guint *frames = g_new (guint, WEFT_STACK_TABLE_MAX_DEPTH);
  WeftStackIter iter = _weft_selection_iterate (selection);
  guint n_stacks = selection->stacks->places->len;

  *self = (WeftGroups){ selection->stacks };
  _weft_stack_table_init (&self->merged);
  _weft_sums_init (&self->sums);
  while (_weft_stack_iter_next (&iter))
    {
      guint depth = _weft_row_length (iter.frames);
      gboolean may_repeat = selection->steps->len > 0;
      guint track = iter.track->item.id;

      for (guint i = 0; stand_ins != NULL && i < depth; i++)
        may_repeat |= is_namesake[_weft_row_get (iter.frames, i)];
      for (guint i = 0; may_repeat && i < depth; i++)
        frames[i] = stand_ins != NULL ? stand_ins[_weft_row_get (iter.frames, i)]
                                      : _weft_row_get (iter.frames, i);
      _weft_sums_add (&self->sums,
                      may_repeat
                          ? n_stacks + _weft_stack_table_intern (&self->merged, frames, depth)
                          : iter.stack,
                      track_keys != NULL ? track_keys[track] : track, iter.count, iter.period);
    }
}

gboolean
weft_private_groups_next (WeftGroups *self, WeftGroup *group)
{
  guint n_stacks = self->stacks->places->len;
  WeftSum sum;

  if (!_weft_sums_next (&self->sums, &self->position, &sum))
    return FALSE;
  *group = (WeftGroup){ .frames = sum.row < n_stacks
                                      ? _weft_stack_table_peek (self->stacks, sum.row)
                                      : _weft_stack_table_peek (&self->merged, sum.row - n_stacks),
                        .track_key = sum.group,
                        .count = sum.count,
                        .period = sum.period };
  return TRUE;
}

void
weft_private_groups_clear (WeftGroups *self)
{
  _weft_stack_table_clear (&self->merged);
  _weft_sums_clear (&self->sums);
}

/**
 * weft_selection_get_total:
 * @self: the selection
 *
 * Adds the selected samples up.
 *
 * Returns: their cost, in the event's unit
 *
 * Since: 1.1
 */
guint64
weft_selection_get_total (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), 0);

  _weft_selection_weigh (self);
  return self->whole.period;
}

/**
 * weft_selection_get_n_samples:
 * @self: the selection
 *
 * Counts the selected samples.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint64
weft_selection_get_n_samples (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), 0);

  _weft_selection_weigh (self);
  return self->whole.count;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-ticks-private.h"

#define DEFAULT_INTERVAL 1000000
#define MAX_COST_CENTRE_STACK 255

struct _WeftGhcTicks
{
  WeftGhcProgram *program;
  guint event;
  GHashTable *frame_ids; /* by cost centre */
  guint64 interval;
  guint64 n_left_out; /* for a sink that takes one event, and has another */
};

WeftGhcTicks *
_weft_ghc_ticks_new (WeftGhcProgram *program)
{
  WeftGhcTicks *self = g_new (WeftGhcTicks, 1);

  *self = (WeftGhcTicks){ .program = program,
                          .event = WEFT_UNDECLARED,
                          .frame_ids = g_hash_table_new (NULL, NULL),
                          .interval = DEFAULT_INTERVAL };
  return self;
}

void
_weft_ghc_ticks_free (WeftGhcTicks *self)
{
  g_hash_table_unref (self->frame_ids);
  g_free (self);
}

void
_weft_ghc_ticks_set_interval (WeftGhcTicks *self, guint64 interval)
{
  if (interval > 0)
    self->interval = interval;
}

static guint
intern_cost_centre (WeftGhcTicks *self, guint id)
{
  gpointer known;
  guint number;

  if (g_hash_table_lookup_extended (self->frame_ids, GUINT_TO_POINTER (id), NULL, &known))
    return GPOINTER_TO_UINT (known);
  number = _weft_frame_table_take (
      &self->program->timeline->frames,
      weft_frame_ref (_weft_ghc_names_get_cost_centre (self->program->names, id)->frame));
  g_hash_table_insert (self->frame_ids, GUINT_TO_POINTER (id), GUINT_TO_POINTER (number));
  return number;
}

static gboolean
is_chosen (const WeftGhcTicks *self)
{
  return weft_filter_accepts_name (self->program->timeline->filter, WEFT_FILTER_KEY_EVENT,
                                   WEFT_TIME_PROFILE);
}

/* It lives as long as the log's names. */
WeftFrame *
_weft_ghc_ticks_get_leaf (WeftGhcTicks *self, const WeftEventlogProfSampleCostCentre *tick)
{
  guint id = tick->stack.length > 0 ? _weft_slice_number (&tick->stack, 0) : 0;

  return _weft_ghc_names_get_cost_centre (self->program->names, id)->frame;
}

/* @run is that of the capability that was sampled. @root may be WEFT_NO_ROOT. */
void
_weft_ghc_ticks_add (WeftGhcTicks *self, const WeftGhcRun *run,
                     const WeftEventlogProfSampleCostCentre *tick, guint root)
{
  WeftTimeline *timeline = self->program->timeline;
  guint track = _weft_ghc_program_get_track (self->program, run->cap);
  guint64 time = tick->common.any.record.time;
  guint frames[MAX_COST_CENTRE_STACK + 1];
  guint depth = tick->stack.length;

  if (self->event == WEFT_UNDECLARED)
    self->event = is_chosen (self)
                      ? _weft_timeline_add_event (timeline, WEFT_TIME_PROFILE, "nanoseconds", NULL)
                      : WEFT_UNWANTED;
  self->n_left_out += self->event == WEFT_UNWANTED;
  if (self->event == WEFT_UNWANTED || !_weft_timeline_shows (timeline, track, time) ||
      (timeline->chooses_threads && !run->is_running))
    return;
  for (guint i = 0; i < depth; i++)
    frames[i] = intern_cost_centre (self, _weft_slice_number (&tick->stack, i));
  frames[depth] = depth < MAX_COST_CENTRE_STACK
                      ? intern_cost_centre (self, 0)
                      : _weft_frame_table_add_label (&timeline->frames, "[truncated]");
  _weft_timeline_add_sample (
      timeline,
      (WeftSampleFacts){
          .track = track, .time = time, .cpu = -1, .event = self->event, .period = self->interval },
      frames, depth + 1, root);
}

void
_weft_ghc_ticks_finish (WeftGhcTicks *self)
{
  if (self->n_left_out > 0 && is_chosen (self))
    _weft_timeline_leave_event_out (self->program->timeline, WEFT_TIME_PROFILE, self->n_left_out);
}

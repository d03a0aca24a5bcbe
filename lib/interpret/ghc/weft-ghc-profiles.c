/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-private.h"

/* The time profile as samples, and the heap's figures and profile as counters. */

#define MAX_BANDS 10000
#define DEFAULT_TICK_INTERVAL 1000000
#define MAX_COST_CENTRE_STACK 255

typedef struct
{
  guint counter;
  guint64 bytes;
  guint64 bytes_before;
} Band;

static const struct
{
  const char *group;
  const char *name;
  const char *unit;
} counters[WEFT_GHC_N_COUNTERS] = {
  { "Heap", "Allocated", "bytes" },    { "Sparks", "Created", "count" },
  { "Sparks", "Converted", "count" },  { "Sparks", "Remaining", "count" },
  { "Sparks", "Overflowed", "count" }, { "Sparks", "Dud", "count" },
  { "Sparks", "Collected", "count" },  { "Sparks", "Fizzled", "count" },
  { "Heap", "Size", "bytes" },         { "Heap", "Live", "bytes" },
  { "Heap", "Blocks", "bytes" },
};

void
_weft_ghc_set_counter (WeftGhc *self, WeftGhcCounter counter, guint64 time, guint64 value)
{
  WeftTimeline *timeline = self->timeline;

  if (self->counters[counter] == WEFT_UNDECLARED)
    {
      self->counters[counter] = timeline->n_counters++;
      WEFT_TIMELINE_SEND (timeline, add_counter, self->counters[counter],
                          _weft_ghc_get_process (self), counters[counter].group,
                          counters[counter].name, counters[counter].unit);
    }
  self->totals[counter] = value;
  _weft_timeline_add_counter_value (timeline, self->counters[counter], time, value);
}

/* Every threaded program reports its sparks at each collection, even if it makes none, so only
 * changes are sent. */
void
_weft_ghc_set_share (WeftGhc *self, WeftGhcCap *cap, WeftGhcCounter counter, guint64 time,
                     guint64 value)
{
  /* A time range's allocation counts from its start. */
  if (value != cap->shares[counter] &&
      (counter != WEFT_GHC_ALLOCATED || time >= self->timeline->window_begin))
    _weft_ghc_set_counter (self, counter, time,
                           self->totals[counter] - cap->shares[counter] + value);
  cap->shares[counter] = value;
}

void
_weft_ghc_set_sparks (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogSparkCounters *sparks)
{
  const guint64 values[] = { sparks->created,    sparks->converted, sparks->remaining,
                             sparks->overflowed, sparks->dud,       sparks->collected,
                             sparks->fizzled };

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    _weft_ghc_set_share (self, cap, WEFT_GHC_SPARKS_CREATED + i, sparks->common.any.record.time,
                         values[i]);
}

/* Cost centre 0 stands for MAIN, which stacks leave out. */
static guint
intern_cost_centre (WeftGhc *self, guint id)
{
  WeftFrame *frame = g_hash_table_lookup (self->names->cost_centres, GUINT_TO_POINTER (id));
  g_autofree char *name = NULL;
  gpointer known;
  guint number;

  if (g_hash_table_lookup_extended (self->frame_ids, GUINT_TO_POINTER (id), NULL, &known))
    return GPOINTER_TO_UINT (known);
  name = id == 0 ? g_strdup ("MAIN") : g_strdup_printf ("cost centre %u", id);
  number = _weft_frame_table_take (
      &self->timeline->frames,
      frame != NULL ? weft_frame_ref (frame)
                    : weft_frame_new (WEFT_FRAME_KIND_USER, name, NULL, NULL, NULL, 0));
  g_hash_table_insert (self->frame_ids, GUINT_TO_POINTER (id), GUINT_TO_POINTER (number));
  return number;
}

void
_weft_ghc_add_tick (WeftGhc *self, const WeftEventlogProfSampleCostCentre *tick)
{
  WeftTimeline *timeline = self->timeline;
  WeftGhcCap *cap = _weft_ghc_get_cap (self, MIN (tick->target_cap, WEFT_EVENTLOG_NO_CAP));
  guint64 time = tick->common.any.record.time;
  guint frames[MAX_COST_CENTRE_STACK + 1];
  guint depth = tick->stack.length;

  if (self->event == WEFT_UNDECLARED)
    self->event =
        weft_filter_accepts_name (timeline->filter, WEFT_FILTER_KEY_EVENT, WEFT_TIME_PROFILE)
            ? _weft_timeline_add_event (timeline, WEFT_TIME_PROFILE, "nanoseconds", NULL)
            : WEFT_UNWANTED;
  if (self->event == WEFT_UNWANTED || !_weft_timeline_shows (timeline, cap->track, time) ||
      (timeline->chooses_threads && !cap->is_running))
    return;
  for (guint i = 0; i < depth; i++)
    frames[i] = intern_cost_centre (self, _weft_slice_number (&tick->stack, i));
  frames[depth] = depth < MAX_COST_CENTRE_STACK
                      ? intern_cost_centre (self, 0)
                      : _weft_frame_table_add_label (&self->timeline->frames, "[truncated]");
  _weft_timeline_add_sample (
      timeline,
      (WeftSampleFacts){ cap->track, time, -1, self->event,
                         self->tick_interval > 0 ? self->tick_interval : DEFAULT_TICK_INTERVAL },
      frames, depth + 1,
      self->tasks != NULL || timeline->chooses_threads ? _weft_ghc_attribute_to_cap (self, cap)
                                                       : WEFT_NO_ROOT);
}

/* A band that a census leaves out has fallen to zero. */
void
_weft_ghc_end_census (WeftGhc *self)
{
  for (guint i = 0; self->in_census && i < self->band_order->len; i++)
    {
      Band *band = self->band_order->pdata[i];

      if (band->bytes > 0 || band->bytes_before > 0)
        _weft_timeline_add_counter_value (self->timeline, band->counter, self->census_time,
                                          band->bytes);
      band->bytes_before = band->bytes;
      band->bytes = 0;
    }
  self->in_census = FALSE;
}

void
_weft_ghc_begin_census (WeftGhc *self, guint64 time)
{
  _weft_ghc_end_census (self);
  self->in_census = TRUE;
  self->census_time = time;
}

static void
add_to_band (WeftGhc *self, const char *name, guint64 time, guint64 bytes)
{
  Band *band;

  if (!self->in_census)
    _weft_ghc_begin_census (self, time);
  if (self->band_order->len >= MAX_BANDS && !g_hash_table_contains (self->bands, name))
    name = "(other)";
  band = g_hash_table_lookup (self->bands, name);
  if (band == NULL)
    {
      band = g_new0 (Band, 1);
      band->counter = self->timeline->n_counters++;
      g_hash_table_insert (self->bands, g_strdup (name), band);
      g_ptr_array_add (self->band_order, band);
      WEFT_TIMELINE_SEND (self->timeline, add_counter, band->counter, _weft_ghc_get_process (self),
                          WEFT_COUNTER_GROUP_HEAP_PROFILE, name, "bytes");
    }
  band->bytes += bytes;
}

void
_weft_ghc_add_named_band (WeftGhc *self, const WeftEventlogHeapProfSampleString *sample)
{
  g_autofree char *label = _weft_slice_dup_text (&sample->label);
  guint64 address = g_str_has_prefix (label, "0x") ? g_ascii_strtoull (label, NULL, 16) : 0;
  const char *name = g_hash_table_lookup (self->names->info_tables, &address);

  add_to_band (self, name != NULL ? name : label, sample->common.any.record.time,
               sample->residency);
}

void
_weft_ghc_add_cost_centre_band (WeftGhc *self, const WeftEventlogHeapProfSampleCostCentre *sample)
{
  GString *name = g_string_truncate (self->name.string, 0);

  for (guint i = 0; i < sample->stack.length; i++)
    {
      guint frame = intern_cost_centre (self, _weft_slice_number (&sample->stack, i));

      g_string_append_printf (name, "%s%s", i > 0 ? "/" : "",
                              weft_frame_get_name (self->timeline->frames.frames->pdata[frame]));
    }
  add_to_band (self, name->len > 0 ? name->str : "MAIN", sample->common.any.record.time,
               sample->residency);
}

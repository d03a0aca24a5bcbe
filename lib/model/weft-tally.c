/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-selection-private.h"
#include "weft-tally-private.h"

static const WeftTallyType *const types[] = {
  &_weft_bands_tally, &_weft_capabilities_tally, &_weft_collections_tally, &_weft_marks_tally,
  &_weft_peaks_tally, &_weft_live_data_tally,    &_weft_threads_tally,     &_weft_waits_tally,
};

typedef struct
{
  const WeftTallyType *type;
  gpointer state;
} Tally;

/* A kept span, beginning with what it is sorted by. */
typedef struct
{
  guint64 end;
  WeftTrack *track;
  const WeftKeptSpan *span;
} Ending;

typedef struct
{
  WeftKeptValue kept;
  WeftCounter *counter;
} Reading;

static void
tally_free (gpointer data)
{
  Tally *tally = data;

  tally->type->free (tally->state);
  g_free (tally);
}

static Tally *
add_tally (GPtrArray *tallies, const WeftTallyType *type, WeftProfile *profile)
{
  Tally *tally = g_memdup2 (&(Tally){ type, type->create (profile) }, sizeof (Tally));

  g_ptr_array_add (tallies, tally);
  return tally;
}

static gpointer
find_state (const GPtrArray *tallies, const WeftTallyType *type)
{
  for (guint i = 0; i < tallies->len; i++)
    if (((Tally *) tallies->pdata[i])->type == type)
      return ((Tally *) tallies->pdata[i])->state;
  return NULL;
}

static inline gboolean
wants_span (const WeftTallyType *type, guint kind)
{
  return kind < 32 && (type->span_kinds & 1U << kind) != 0;
}

GPtrArray *
_weft_tallies_new (WeftProfile *profile)
{
  GPtrArray *tallies = g_ptr_array_new_with_free_func (tally_free);

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    add_tally (tallies, types[i], profile);
  return tallies;
}

void
_weft_tallies_add_span (GPtrArray *tallies, const WeftSpanFacts *span)
{
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (wants_span (types[i], span->kind))
      types[i]->add_span (((Tally *) tallies->pdata[i])->state, span);
}

void
_weft_tallies_add_instant (GPtrArray *tallies, const WeftSpanFacts *instant)
{
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i]->add_instant != NULL)
      types[i]->add_instant (((Tally *) tallies->pdata[i])->state, instant);
}

void
_weft_tallies_add_value (GPtrArray *tallies, WeftCounter *counter, guint64 time, double value)
{
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i]->add_value != NULL)
      types[i]->add_value (((Tally *) tallies->pdata[i])->state, counter, time, value);
}

void
_weft_tallies_add_lifetime (GPtrArray *tallies, WeftProcess *process, WeftLifetime *lifetime)
{
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i]->add_lifetime != NULL)
      types[i]->add_lifetime (((Tally *) tallies->pdata[i])->state, process, lifetime);
}

void
_weft_tallies_finish (GPtrArray *tallies)
{
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i]->finish != NULL)
      types[i]->finish (((Tally *) tallies->pdata[i])->state);
}

WeftSpanFacts
_weft_profile_read_span (const WeftProfile *profile, WeftTrack *track, const WeftKeptSpan *span)
{
  WeftKeptLink link = span->link != 0 ? g_array_index (profile->links, WeftKeptLink, span->link - 1)
                                      : (WeftKeptLink){ -1, -1, -1 };

  return (WeftSpanFacts){ .track = track,
                          .begin = span->begin,
                          .end = span->end,
                          .kind = span->kind,
                          .flags = span->flags,
                          .name = _weft_profile_get_text (profile, span->name),
                          .detail = _weft_profile_get_text (profile, span->detail),
                          .stack = link.stack,
                          .waker_track = link.waker_track,
                          .waker_stack = link.waker_stack,
                          .waker = _weft_profile_get_text (profile, link.waker),
                          .pause = link.pause,
                          .parts = link.parts };
}

static inline gboolean
wants_kept (const WeftTallyType *type, const WeftKeptSpan *span)
{
  return span->form == WEFT_KEPT_SPAN
             ? wants_span (type, span->kind)
             : span->form == WEFT_KEPT_INSTANT && type->add_instant != NULL;
}

static void
gather_spans (WeftSelection *selection, const WeftTallyType *type, WeftTrack *track, GArray *spans,
              GArray *endings)
{
  guint end = spans != NULL ? _weft_count_before (spans, selection->end) : 0;
  /* Where spans do not overlap, only the last that begins before the range can reach into it. */
  guint first = spans != NULL && spans == track->spans
                    ? MAX (_weft_count_before (spans, selection->begin), 1) - 1
                    : 0;

  for (guint i = first; i < end; i++)
    {
      const WeftKeptSpan *span = &g_array_index (spans, WeftKeptSpan, i);

      if (wants_kept (type, span) &&
          (span->end > selection->begin || span->begin >= selection->begin))
        g_array_append_vals (endings, &(Ending){ span->end, track, span }, 1);
    }
}

static void
replay_spans (WeftSelection *selection, const Tally *tally)
{
  const WeftProfile *profile = selection->profile;
  g_autoptr (GArray) endings = g_array_new (FALSE, FALSE, sizeof (Ending));

  for (guint id = 0; id < profile->tracks->len; id++)
    {
      WeftTrack *track = profile->tracks->pdata[id];

      gather_spans (selection, tally->type, track, track->spans, endings);
      gather_spans (selection, tally->type, track, track->marks, endings);
    }
  g_array_sort (endings, _weft_compare_u64);
  for (guint i = 0; i < endings->len; i++)
    {
      const Ending *ending = &g_array_index (endings, Ending, i);
      WeftSpanFacts span = _weft_profile_read_span (profile, ending->track, ending->span);

      span.begin = MAX (span.begin, selection->begin);
      span.end = MIN (span.end, selection->end);
      if (ending->span->form == WEFT_KEPT_SPAN)
        tally->type->add_span (tally->state, &span);
      else
        tally->type->add_instant (tally->state, &span);
    }
}

static void
replay_values (WeftSelection *selection, const Tally *tally)
{
  const GPtrArray *counters = selection->profile->counters;
  g_autoptr (GArray) readings = g_array_new (FALSE, FALSE, sizeof (Reading));

  for (guint id = 0; id < counters->len; id++)
    {
      WeftCounter *counter = counters->pdata[id];

      if (counter->values == NULL)
        continue;
      for (guint i = _weft_count_before (counter->values, selection->begin),
                 end = _weft_count_before (counter->values, selection->end);
           i < end; i++)
        g_array_append_vals (
            readings, &(Reading){ g_array_index (counter->values, WeftKeptValue, i), counter }, 1);
    }
  g_array_sort (readings, _weft_compare_u64);
  for (guint i = 0; i < readings->len; i++)
    {
      const Reading *reading = &g_array_index (readings, Reading, i);

      tally->type->add_value (tally->state, reading->counter, reading->kept.time,
                              reading->kept.value);
    }
}

/* The tally of the whole recording. */
gconstpointer
_weft_profile_get_tally (WeftProfile *profile, const WeftTallyType *type)
{
  return find_state (profile->tallies, type);
}

/* The tally of the selection's time range. It lives as long as the selection. */
gconstpointer
_weft_selection_get_tally (WeftSelection *selection, const WeftTallyType *type)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&selection->tallies_lock);
  const Tally *tally;

  if (!_weft_selection_has_time_range (selection))
    return _weft_profile_get_tally (selection->profile, type);
  if (selection->tallies == NULL)
    selection->tallies = g_ptr_array_new_with_free_func (tally_free);
  if (find_state (selection->tallies, type) != NULL)
    return find_state (selection->tallies, type);
  tally = add_tally (selection->tallies, type, selection->profile);
  if (type->add_span != NULL)
    replay_spans (selection, tally);
  if (type->add_value != NULL)
    replay_values (selection, tally);
  if (type->finish != NULL)
    type->finish (tally->state);
  return tally->state;
}

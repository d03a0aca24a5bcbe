/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-lanes-private.h"

/* Each track keeps running sums of its spans, so a column costs one search however many it covers.
 */

#define BLOCK 32
#define MAX_MARK_ROWS 5

typedef struct
{
  guint64 times[WEFT_N_SPAN_KINDS];
} Sums;

typedef struct
{
  guint64 reach; /* the latest end in its row so far */
  guint index;
} Mark;

typedef struct
{
  WeftLaneFacts facts;
  Sums *sums; /* before each block of spans but the first */
  GPtrArray *mark_rows;
} Lane;

struct _WeftLanes
{
  WeftProfile *profile;
  Lane *lanes;
  GPtrArray *block_peaks; /* by counter */
  GHashTable *curves;     /* of each cumulative counter */
};

static inline const WeftKeptSpan *
get_span (const GArray *spans, guint index)
{
  return &g_array_index (spans, WeftKeptSpan, index);
}

/* A plugin's spans may overlap although they should not, or be of a kind that is not known here. */
static inline void
add_span (Sums *sums, const GArray *spans, guint index, guint64 until)
{
  const WeftKeptSpan *span = get_span (spans, index);
  guint64 end = index + 1 < spans->len ? MIN (span->end, span[1].begin) : span->end;

  sums->times[span->kind < WEFT_N_SPAN_KINDS ? span->kind : WEFT_SPAN_KIND_USER] +=
      MIN (end, until) - span->begin;
}

static void
index_states (Lane *lane, const GArray *spans)
{
  Sums sums = { 0 };

  lane->facts.has_states = TRUE;
  lane->sums = g_new (Sums, spans->len / BLOCK);
  for (guint i = 0; i < spans->len; i++)
    {
      add_span (&sums, spans, i, G_MAXUINT64);
      if (i % BLOCK == BLOCK - 1)
        lane->sums[i / BLOCK] = sums;
    }
  lane->facts.running_time = sums.times[WEFT_SPAN_KIND_RUNNING];
  for (guint kind = 0; kind < WEFT_N_SPAN_KINDS; kind++)
    lane->facts.span_kinds |= (guint) (sums.times[kind] > 0) << kind;
}

static guint64
get_reach (const GArray *row)
{
  return row->len > 0 ? g_array_index (row, Mark, row->len - 1).reach : 0;
}

/* A span goes into the first row that is free. Only in the last one can they overlap. */
static void
index_marks (Lane *lane, const GArray *marks)
{
  GPtrArray *rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < marks->len && !lane->facts.has_instants; i++)
    lane->facts.has_instants = get_span (marks, i)->form != WEFT_KEPT_SPAN;
  for (guint i = 0; i < marks->len; i++)
    {
      const WeftKeptSpan *mark = get_span (marks, i);
      guint row = mark->form == WEFT_KEPT_SPAN && lane->facts.has_instants;

      while (mark->form == WEFT_KEPT_SPAN && row < MIN (rows->len, MAX_MARK_ROWS - 1) &&
             get_reach (rows->pdata[row]) > mark->begin)
        row++;
      while (row >= rows->len)
        g_ptr_array_add (rows, g_array_new (FALSE, FALSE, sizeof (Mark)));
      g_array_append_vals (rows->pdata[row],
                           &(Mark){ MAX (get_reach (rows->pdata[row]), mark->end), i }, 1);
    }
  lane->mark_rows = rows;
  lane->facts.n_mark_rows = (int) rows->len;
  lane->facts.span_kinds |= 1U << WEFT_SPAN_KIND_USER;
}

static double *
find_block_peaks (const GArray *values)
{
  guint n_blocks = values != NULL ? values->len / BLOCK : 0;
  double *peaks = g_new0 (double, n_blocks);

  for (guint i = 0; i < n_blocks * BLOCK; i++)
    peaks[i / BLOCK] = MAX (peaks[i / BLOCK], g_array_index (values, WeftKeptValue, i).value);
  return peaks;
}

/* It reads every span once. */
WeftLanes *
weft_private_lanes_new (WeftProfile *profile)
{
  g_autoptr (WeftSelection) all = weft_profile_select (profile);
  WeftLanes *self = g_new (WeftLanes, 1);

  *self = (WeftLanes){ .profile = g_object_ref (profile),
                       .lanes = g_new0 (Lane, profile->tracks->len),
                       .block_peaks = g_ptr_array_new_with_free_func (g_free),
                       .curves = g_hash_table_new_full (NULL, NULL, NULL,
                                                        (GDestroyNotify) g_array_unref) };
  for (guint id = 0; id < profile->tracks->len; id++)
    {
      const WeftTrack *track = profile->tracks->pdata[id];

      if (track->spans != NULL)
        index_states (&self->lanes[id], track->spans);
      if (track->marks != NULL)
        index_marks (&self->lanes[id], track->marks);
    }
  for (guint i = 0; i < profile->series->len; i++)
    {
      const WeftSeries *series = &g_array_index (profile->series, WeftSeries, i);
      WeftLaneFacts *facts = &self->lanes[series->track->item.id].facts;

      facts->has_samples |= series->samples != NULL;
      if (series->samples != NULL && series->event == weft_selection_get_event (all))
        facts->n_samples = series->samples->len;
    }
  for (guint id = 0; id < profile->counters->len; id++)
    {
      WeftCounter *counter = profile->counters->pdata[id];

      g_ptr_array_add (self->block_peaks, find_block_peaks (counter->values));
      if (weft_private_counter_is_cumulative (counter))
        g_hash_table_insert (self->curves, counter, _weft_counter_dup_curve (counter, profile));
    }
  return self;
}

void
weft_private_lanes_free (WeftLanes *self)
{
  for (guint id = 0; id < self->profile->tracks->len; id++)
    {
      g_free (self->lanes[id].sums);
      g_clear_pointer (&self->lanes[id].mark_rows, g_ptr_array_unref);
    }
  g_free (self->lanes);
  g_ptr_array_unref (self->block_peaks);
  g_hash_table_unref (self->curves);
  g_object_unref (self->profile);
  g_free (self);
}

const WeftLaneFacts *
weft_private_lanes_get_facts (const WeftLanes *self, WeftTrack *track)
{
  return &self->lanes[track->item.id].facts;
}

/* How long each kind of span has lasted up to @time. */
static Sums
sum_until (const Lane *lane, GArray *spans, guint64 time)
{
  guint count = _weft_count_before (spans, time);
  guint block = count > 0 ? (count - 1) / BLOCK : 0;
  Sums sums = block > 0 ? lane->sums[block - 1] : (Sums){ 0 };

  for (guint i = block * BLOCK; i < count; i++)
    add_span (&sums, spans, i, time);
  return sums;
}

/* Adds to @shares, so that several tracks can be added up. A column has at least a nanosecond. */
void
weft_private_lanes_add_shares (const WeftLanes *self, WeftTrack *track, const WeftColumns *columns,
                               WeftKindShares *shares)
{
  const Lane *lane = &self->lanes[track->item.id];
  Sums before;

  if (track->spans == NULL)
    return;
  before = sum_until (lane, track->spans, columns->begin);
  for (int x = 0; x < columns->count; x++)
    {
      guint64 begin = _weft_columns_get_time (columns, x);
      guint64 next = _weft_columns_get_time (columns, x + 1);
      guint64 end = MAX (next, begin + 1);
      Sums after = sum_until (lane, track->spans, end);

      for (guint kind = 0; kind < WEFT_N_SPAN_KINDS; kind++)
        if (after.times[kind] != before.times[kind])
          shares[x][kind] +=
              (double) (after.times[kind] - before.times[kind]) / (double) (end - begin);
      if (next == end)
        before = after;
    }
}

static void
spread_span (const WeftKeptSpan *span, const WeftColumns *columns, WeftKindShares *shares)
{
  double left = (double) (MAX (span->begin, columns->begin) - columns->begin) / columns->step;
  double right = (double) (MAX (span->end, columns->begin) - columns->begin) / columns->step;

  for (int x = (int) left; x < columns->count && x < right; x++)
    shares[x][span->kind] += MIN (right, x + 1) - MAX (left, x);
}

/* The same, but it is sure to add only the kinds that are work. Among thousands of threads, most
 * have few spans and seldom run, which makes this much faster. */
void
weft_private_lanes_add_work (const WeftLanes *self, WeftTrack *track, const WeftColumns *columns,
                             WeftKindShares *shares)
{
  guint first;
  guint end;

  if (track->spans == NULL)
    return;
  first = MAX (_weft_count_before (track->spans, columns->begin), 1) - 1;
  end = _weft_count_before (track->spans, _weft_columns_get_time (columns, columns->count));
  if (end > first + (guint) columns->count * BLOCK / 2)
    weft_private_lanes_add_shares (self, track, columns, shares);
  else
    for (guint i = first; i < end; i++)
      if (_weft_span_kind_is_work (get_span (track->spans, i)->kind))
        spread_span (get_span (track->spans, i), columns, shares);
}

/* Finds the last state that began before @time. */
gboolean
weft_private_track_find_state_before (WeftTrack *self, WeftProfile *profile, guint64 time,
                                      WeftSpanFacts *span)
{
  guint count = self->spans != NULL ? _weft_count_before (self->spans, time) : 0;

  if (count > 0)
    *span = _weft_profile_read_span (profile, self, get_span (self->spans, count - 1));
  return count > 0;
}

/* Finds the first span of a row that has not ended before @time. */
gboolean
weft_private_lanes_find_span (const WeftLanes *self, WeftTrack *track, int row, guint64 time,
                              WeftSpanFacts *span)
{
  const Lane *lane = &self->lanes[track->item.id];
  const WeftKeptSpan *found = NULL;

  if (row == WEFT_STATE_ROW && track->spans != NULL)
    {
      guint index = _weft_count_before (track->spans, time);

      index -= index > 0 && get_span (track->spans, index - 1)->end >= time;
      found = index < track->spans->len ? get_span (track->spans, index) : NULL;
    }
  else if (row >= 0 && row < lane->facts.n_mark_rows)
    {
      GArray *marks = lane->mark_rows->pdata[row];
      guint index = _weft_count_before (marks, time);

      found = index < marks->len ? get_span (track->marks, g_array_index (marks, Mark, index).index)
                                 : NULL;
    }
  if (found != NULL)
    *span = _weft_profile_read_span (self->profile, track, found);
  return found != NULL;
}

static void
count_series (GArray *samples, const WeftColumns *columns, double *counts)
{
  guint first = _weft_count_before (samples, columns->begin);
  guint end = _weft_count_before (samples, _weft_columns_get_time (columns, columns->count));

  /* Among thousands of threads, most have fewer samples than there are columns. */
  if (end - first < (guint) columns->count * 4)
    for (guint i = first; i < end; i++)
      {
        guint64 time = g_array_index (samples, WeftKeptSample, i).time;

        counts[MIN ((int) ((double) (time - columns->begin) / columns->step),
                    columns->count - 1)]++;
      }
  else
    for (int x = 0; x < columns->count; x++)
      {
        guint next = _weft_count_before (samples, _weft_columns_get_time (columns, x + 1));

        counts[x] += next - first;
        first = next;
      }
}

/* Adds to @counts the samples of @track, or of all tracks if it is NULL. */
void
weft_private_lanes_count_samples (const WeftLanes *self, WeftTrack *track, WeftEvent *event,
                                  const WeftColumns *columns, double *counts)
{
  guint end = MIN (track != NULL ? track->item.id + 1 : G_MAXUINT, event->series->len);

  for (guint id = track != NULL ? track->item.id : 0; id < end; id++)
    {
      guint number = g_array_index (event->series, guint, id);
      GArray *samples =
          number > 0 ? g_array_index (self->profile->series, WeftSeries, number - 1).samples : NULL;

      if (samples != NULL)
        count_series (samples, columns, counts);
    }
}

/* The highest that a counter is in each column. A value holds until the next. */
void
weft_private_lanes_find_peaks (const WeftLanes *self, WeftCounter *counter,
                               const WeftColumns *columns, double *peaks)
{
  const double *block_peaks = self->block_peaks->pdata[counter->item.id];
  GArray *values = counter->values;

  for (int x = 0; x < columns->count && values != NULL; x++)
    {
      guint first = _weft_count_before (values, _weft_columns_get_time (columns, x) + 1);
      guint end = _weft_count_before (values, _weft_columns_get_time (columns, x + 1) + 1);

      peaks[x] = 0;
      for (guint i = MAX (first, 1) - 1; i < end;)
        {
          gboolean takes_block = i % BLOCK == 0 && i + BLOCK <= end;

          peaks[x] = MAX (peaks[x], takes_block ? block_peaks[i / BLOCK]
                                                : g_array_index (values, WeftKeptValue, i).value);
          i += takes_block ? BLOCK : 1;
        }
    }
}

/* For a cumulative counter: its growth in each column, for each second. */
void
weft_private_lanes_find_rates (const WeftLanes *self, WeftCounter *counter,
                               const WeftColumns *columns, double *rates)
{
  _weft_curve_find_rates (g_hash_table_lookup (self->curves, counter), columns, rates);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-arrays-private.h"
#include "weft-gtk-digest-private.h"
#include "weft-gtk-state-private.h"
#include "weft-gtk-text-private.h"
#include "weft-lanes-private.h"

/* Puts the model's answers into a summary's words. Each function fills one section. */

#define MAX_LINES 6
#define SMALLEST_SIZE_LIMIT 1000 /* nanoseconds */

static void
add (GArray *lines, WeftGtkLine line)
{
  g_array_append_val (lines, line);
}

static void
add_text (GArray *lines, const char *name, const char *text)
{
  if (text != NULL)
    add (lines, (WeftGtkLine){ g_strdup (name), _weft_gtk_dup_safe (text) });
}

static void
add_figure (GArray *lines, const char *name, char *figure)
{
  add (lines, (WeftGtkLine){ .name = g_strdup (name), .figure = figure });
}

static GPtrArray *
take_first (GListModel *list)
{
  g_autoptr (GListModel) taken = list;
  GPtrArray *items = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < MIN (g_list_model_get_n_items (list), MAX_LINES); i++)
    g_ptr_array_add (items, g_list_model_get_item (list, i));
  return items;
}

static void
tell_recording (WeftSelection *selection, GArray *lines)
{
  WeftProfile *profile = weft_selection_get_profile (selection);
  g_autoptr (GListModel) processes = weft_selection_list_process_costs (selection);
  g_autoptr (GListModel) tracks = weft_selection_list_track_costs (selection);
  guint64 begin;
  guint64 end;

  weft_selection_get_time_range (selection, &begin, &end);
  add_text (lines, _ ("Command"), weft_profile_get_metadata (profile, WEFT_METADATA_COMMAND));
  add_text (lines, _ ("Machine"), weft_profile_get_metadata (profile, WEFT_METADATA_HOST));
  if (end > begin + 1)
    add_figure (lines, _ ("Duration"), _weft_gtk_format_duration ((double) (end - begin)));
  if (weft_selection_get_event (selection) == NULL)
    return;
  add_figure (lines, _ ("Samples"),
              _weft_gtk_format_amount (NULL, (double) weft_selection_get_n_samples (selection)));
  add_figure (lines, _ ("Sampled processes"),
              _weft_gtk_format_amount (NULL, g_list_model_get_n_items (processes)));
  add_figure (lines, _ ("Sampled threads"),
              _weft_gtk_format_amount (NULL, g_list_model_get_n_items (tracks)));
}

static void
tell_events (WeftSelection *selection, GArray *lines)
{
  g_autoptr (GPtrArray) events =
      _weft_gtk_list_items (weft_profile_list_events (weft_selection_get_profile (selection)));

  for (guint i = 0; events->len > 1 && i < events->len; i++)
    {
      g_autoptr (WeftSelection) one = weft_selection_with_event (selection, events->pdata[i]);

      if (weft_event_get_n_samples (events->pdata[i]) > 0)
        add (lines,
             (WeftGtkLine){ _weft_gtk_dup_safe (_weft_gtk_get_name (events->pdata[i])),
                            _weft_gtk_format_samples (weft_selection_get_n_samples (one)),
                            _weft_gtk_format_amount (_weft_gtk_get_unit (one),
                                                     (double) weft_selection_get_total (one)) });
    }
}

typedef enum
{
  AS_COUNT,
  AS_TIME,
  AS_BYTES,
  AS_BYTE_RATE,
  AS_SHARE,
  AS_NUMBER,
} Form;

typedef struct
{
  const char *title;
  WeftFigure figure;
  Form form;
} Measure;

static char *
format_measure (Form form, double value)
{
  switch (form)
    {
    case AS_TIME:
      return _weft_gtk_format_duration (value);
    case AS_BYTES:
      return _weft_gtk_format_amount ("bytes", value);
    case AS_BYTE_RATE:
      return _weft_gtk_format_rate ("bytes", value);
    case AS_SHARE:
      return _weft_gtk_format_share (value);
    case AS_NUMBER:
      return g_strdup_printf ("%.2f", value);
    default:
      return _weft_gtk_format_amount (NULL, value);
    }
}

static void
add_measures (WeftSelection *selection, GArray *lines, const Measure *measures)
{
  for (const Measure *measure = measures; measure->title != NULL; measure++)
    {
      double value = weft_selection_measure (selection, measure->figure);

      if (isfinite (value))
        add_figure (lines, _ (measure->title), format_measure (measure->form, value));
    }
}

static void
tell_runtime (WeftSelection *selection, GArray *lines)
{
  static const Measure measures[] = {
    { N_ ("Productivity"), WEFT_FIGURE_PRODUCTIVITY, AS_SHARE },
    { N_ ("Capabilities at work"), WEFT_FIGURE_PARALLELISM, AS_NUMBER },
    { N_ ("Allocated"), WEFT_FIGURE_ALLOCATED, AS_BYTES },
    { N_ ("Allocation rate"), WEFT_FIGURE_ALLOCATION_RATE, AS_BYTE_RATE },
    { N_ ("Most live data"), WEFT_FIGURE_PEAK_LIVE, AS_BYTES },
    { N_ ("Largest heap"), WEFT_FIGURE_PEAK_SIZE, AS_BYTES },
    { NULL },
  };

  add_measures (selection, lines, measures);
}

static void
tell_collector (WeftSelection *selection, GArray *lines)
{
  static const Measure measures[] = {
    { N_ ("Time in pauses"), WEFT_FIGURE_GC_TIME, AS_TIME },
    { N_ ("Copied"), WEFT_FIGURE_COPIED, AS_BYTES },
    { N_ ("Work balance"), WEFT_FIGURE_WORK_BALANCE, AS_SHARE },
    { NULL },
  };
  g_autoptr (GPtrArray) generations = take_first (weft_selection_list_generations (selection));

  if (!(weft_selection_measure (selection, WEFT_FIGURE_GC_PAUSES) > 0))
    return;
  add_measures (selection, lines, measures);
  for (guint i = 0; i < generations->len; i++)
    {
      WeftDurations *pauses = generations->pdata[i];
      gulong count = weft_durations_get_count (pauses);

      add (lines, (WeftGtkLine){
                      _weft_gtk_dup_sentence (weft_durations_get_name (pauses)),
                      g_strdup_printf (
                          g_dngettext (GETTEXT_PACKAGE, "%'lu pause", "%'lu pauses", count), count),
                      _weft_gtk_format_duration ((double) weft_durations_get_total (pauses)) });
    }
}

static void
tell_sparks (WeftSelection *selection, GArray *lines)
{
  static const Measure measures[] = {
    { N_ ("Created"), WEFT_FIGURE_SPARKS_CREATED },
    { N_ ("Converted"), WEFT_FIGURE_SPARKS_CONVERTED },
    { N_ ("Overflowed"), WEFT_FIGURE_SPARKS_OVERFLOWED },
    { N_ ("Dud"), WEFT_FIGURE_SPARKS_DUD },
    { N_ ("Collected"), WEFT_FIGURE_SPARKS_COLLECTED },
    { N_ ("Fizzled"), WEFT_FIGURE_SPARKS_FIZZLED },
    { NULL },
  };
  g_autoptr (WeftDurations) sizes = NULL;

  if (!(weft_selection_measure (selection, WEFT_FIGURE_SPARKS_CREATED) > 0))
    return;
  add_measures (selection, lines, measures);
  sizes = weft_selection_sum_durations (selection, WEFT_DURATION_KIND_SPARKS);
  if (weft_durations_get_count (sizes) > 0)
    add_figure (lines, _ ("Median running time"),
                _weft_gtk_format_duration ((double) weft_durations_get_percentile (sizes, 50)));
}

/* A histogram, with a line for each power of ten. Its bars show where the sparks' time went. */
static void
tell_spark_sizes (WeftSelection *selection, GArray *lines)
{
  g_autoptr (WeftDurations) sizes =
      weft_selection_sum_durations (selection, WEFT_DURATION_KIND_SPARKS);
  guint64 whole = weft_durations_get_total (sizes);

  for (guint64 least = 0, limit = SMALLEST_SIZE_LIMIT;
       whole > 0 && least <= weft_durations_get_longest (sizes) && limit < G_MAXUINT64 / 10;
       least = limit, limit *= 10)
    {
      g_autofree char *from = _weft_gtk_format_duration ((double) least);
      g_autofree char *to = _weft_gtk_format_duration ((double) limit);
      guint64 total;
      gulong count = weft_durations_count_between (sizes, least, limit, &total);

      if (count > 0 || lines->len > 0)
        add (lines,
             (WeftGtkLine){
                 .name = g_strdup_printf ("%s – %s", from, to),
                 .detail = g_strdup_printf (
                     g_dngettext (GETTEXT_PACKAGE, "%'lu spark", "%'lu sparks", count), count),
                 .figure = _weft_gtk_format_duration ((double) total),
                 .bar = (double) total / (double) whole });
    }
}

/* Takes @list. */
static void
add_costs (GArray *lines, GListModel *list)
{
  g_autoptr (GPtrArray) costs = take_first (list);

  for (guint i = 0; i < costs->len && weft_cost_get_self (costs->pdata[i]) > 0; i++)
    {
      WeftCost *cost = costs->pdata[i];
      WeftItem *item = weft_cost_get_item (cost);
      WeftGtkLine line = { .figure = _weft_gtk_format_share (weft_cost_get_self_share (cost)) };

      line.function = WEFT_IS_FUNCTION (item) ? WEFT_FUNCTION (item) : NULL;
      line.track = WEFT_IS_TRACK (item) ? WEFT_TRACK (item) : NULL;
      line.name = line.track != NULL ? _weft_gtk_dup_track_name (line.track)
                  : item != NULL
                      ? _weft_gtk_dup_safe (weft_cost_get_name (cost))
                      : _weft_gtk_dup_safe (_weft_gtk_get_base_name (weft_cost_get_name (cost)));
      add (lines, line);
    }
}

static void
tell_functions (WeftSelection *selection, GArray *lines)
{
  add_costs (lines, weft_selection_list_functions (selection));
}

static void
tell_libraries (WeftSelection *selection, GArray *lines)
{
  add_costs (lines, weft_selection_list_code (selection, WEFT_CODE_UNIT_LIBRARY));
}

static void
tell_threads (WeftSelection *selection, GArray *lines)
{
  add_costs (lines, weft_selection_list_track_costs (selection));
}

/* Takes @name. */
static WeftGtkLine *
add_place (GArray *lines, WeftSelection *selection, char *name, WeftTrack *track, guint64 begin,
           guint64 end)
{
  g_autofree char *time = _weft_gtk_format_time (
      begin - weft_profile_get_origin (weft_selection_get_profile (selection)), 1e6);

  add (lines, (WeftGtkLine){ .name = name,
                             .detail = g_strdup_printf (_ ("at %s"), time),
                             .figure = _weft_gtk_format_duration ((double) (end - begin)),
                             .track = track,
                             .begin = begin,
                             .end = end });
  return &g_array_index (lines, WeftGtkLine, lines->len - 1);
}

static guint64
get_length (gconstpointer element)
{
  WeftInterval *interval = *(WeftInterval *const *) element;

  return weft_interval_get_end (interval) - weft_interval_get_begin (interval);
}

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  return (get_length (a) < get_length (b)) - (get_length (a) > get_length (b));
}

static char *
name_interval (WeftInterval *interval)
{
  const WeftPause *pause = weft_interval_get_pause (interval);

  return pause != NULL && pause->generation >= 0
             ? g_strdup_printf (_ ("Generation %d"), pause->generation)
             : _weft_gtk_dup_safe (weft_interval_get_name (interval));
}

/* The longest of all that @sorts hold. */
static void
add_longest (GArray *lines, WeftSelection *selection, gpointer *sorts, guint n_sorts)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < n_sorts; i++)
    g_ptr_array_extend_and_steal (all, take_first (weft_durations_list_longest (sorts[i])));
  g_ptr_array_sort (all, compare_lengths);
  for (guint i = 0; i < MIN (all->len, MAX_LINES); i++)
    add_place (lines, selection, name_interval (all->pdata[i]),
               weft_interval_get_track (all->pdata[i]), weft_interval_get_begin (all->pdata[i]),
               weft_interval_get_end (all->pdata[i]));
}

static void
tell_pauses (WeftSelection *selection, GArray *lines)
{
  g_autoptr (WeftDurations) pauses =
      weft_selection_sum_durations (selection, WEFT_DURATION_KIND_PAUSES);

  add_longest (lines, selection, (gpointer[]){ pauses }, 1);
}

static void
tell_spans (WeftSelection *selection, GArray *lines)
{
  g_autoptr (GPtrArray) sorts = _weft_gtk_list_items (weft_selection_list_spans (selection));

  add_longest (lines, selection, sorts->pdata, sorts->len);
}

static void
tell_markers (WeftSelection *selection, GArray *lines)
{
  g_autoptr (GPtrArray) markers = take_first (weft_selection_list_markers (selection));

  for (guint i = 0; i < markers->len; i++)
    {
      guint64 time = weft_interval_get_begin (markers->pdata[i]);
      WeftGtkLine *line = add_place (
          lines, selection, _weft_gtk_dup_safe (weft_interval_get_name (markers->pdata[i])),
          weft_interval_get_track (markers->pdata[i]), time, time + 1);

      g_clear_pointer (&line->figure, g_free);
    }
}

static void
tell_waits (WeftSelection *selection, GArray *lines)
{
  g_autoptr (GArray) waits = weft_private_selection_list_longest_waits (selection, MAX_LINES);

  for (guint i = 0; i < waits->len; i++)
    {
      const WeftSpanFacts *wait = &g_array_index (waits, WeftSpanFacts, i);
      WeftTrack *track =
          weft_private_profile_get_waker (weft_selection_get_profile (selection), wait);
      g_autofree char *waker =
          _weft_gtk_dup_safe (track != NULL ? _weft_gtk_get_name (track) : wait->waker);
      WeftGtkLine *line = add_place (lines, selection, _weft_gtk_dup_track_name (wait->track),
                                     wait->track, wait->begin, wait->end);

      if (waker[0] == '\0')
        continue;
      g_free (line->detail);
      line->detail = g_strdup_printf (_ ("woken by %s"), waker);
    }
}

static void
add_thread_times (WeftSelection *selection, GArray *lines, WeftTrackKind kind)
{
  g_autoptr (GPtrArray) threads = take_first (weft_selection_list_thread_times (selection, kind));

  for (guint i = 0; i < threads->len; i++)
    {
      WeftThreadTimes *times = threads->pdata[i];
      WeftTrack *track = weft_thread_times_get_track (times);
      g_autofree char *waited =
          _weft_gtk_format_duration ((double) weft_thread_times_get_waiting (times));

      add (lines,
           (WeftGtkLine){ .name = track != NULL
                                      ? _weft_gtk_dup_track_name (track)
                                      : _weft_gtk_dup_safe (weft_thread_times_get_name (times)),
                          .detail = g_strdup_printf (_ ("waited %s"), waited),
                          .figure = _weft_gtk_format_duration (
                              (double) weft_thread_times_get_part (times, WEFT_SPAN_KIND_RUNNING)),
                          .track = track });
    }
}

static void
tell_thread_times (WeftSelection *selection, GArray *lines)
{
  add_thread_times (selection, lines, WEFT_TRACK_KIND_THREAD);
}

static void
tell_green_times (WeftSelection *selection, GArray *lines)
{
  add_thread_times (selection, lines, WEFT_TRACK_KIND_GREEN_THREAD);
}

static void
line_clear (gpointer data)
{
  WeftGtkLine *line = data;

  g_free (line->name);
  g_free (line->detail);
  g_free (line->figure);
}

static void
section_clear (gpointer data)
{
  g_array_unref (((WeftGtkSection *) data)->lines);
}

void
_weft_gtk_digest_init (WeftGtkDigest *self, WeftSelection *selection)
{
  static const struct
  {
    const char *title;
    void (*tell) (WeftSelection *selection, GArray *lines);
  } sections[] = {
    { N_ ("Recording"), tell_recording },
    { N_ ("Hottest Functions"), tell_functions },
    { N_ ("Haskell Runtime"), tell_runtime },
    { N_ ("Garbage Collection"), tell_collector },
    { N_ ("Longest Pauses"), tell_pauses },
    { N_ ("Longest Spans"), tell_spans },
    { N_ ("Longest Waits"), tell_waits },
    { N_ ("First Markers"), tell_markers },
    { N_ ("Sparks"), tell_sparks },
    { N_ ("Sparks by Running Time"), tell_spark_sizes },
    { N_ ("Running Time of Haskell Threads"), tell_green_times },
    { N_ ("Running Time of Threads"), tell_thread_times },
    { N_ ("Events"), tell_events },
    { N_ ("Samples by Thread"), tell_threads },
    { N_ ("Samples by Library"), tell_libraries },
  };

  self->findings = weft_selection_dup_findings (selection);
  self->sections = _weft_array_new (sizeof (WeftGtkSection), section_clear);
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      g_autoptr (GArray) lines = _weft_array_new (sizeof (WeftGtkLine), line_clear);

      sections[i].tell (selection, lines);
      if (lines->len > 0)
        g_array_append_vals (self->sections,
                             &(WeftGtkSection){ _ (sections[i].title), g_steal_pointer (&lines) },
                             1);
    }
}

void
_weft_gtk_digest_clear (WeftGtkDigest *self)
{
  g_clear_pointer (&self->findings, g_ptr_array_unref);
  g_clear_pointer (&self->sections, g_array_unref);
}

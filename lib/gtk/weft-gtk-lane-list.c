/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-lanes-private.h"
#include "weft-gtk-state-private.h"
#include "weft-gtk-text-private.h"

/* Which lanes a timeline has, and in what order. */

/* Within a process. There may be thousands of green threads, which would bury the counters. */
typedef enum
{
  RANK_PROCESS,
  RANK_CAPABILITY,
  RANK_THREAD,
  RANK_COUNTER,
  RANK_GREEN_THREAD,
  RANK_OTHER,
} Rank;

typedef struct
{
  guint64 n_samples;
  guint64 running_time;
  gboolean has_capabilities;
} Load;

typedef struct
{
  WeftItem *item;
  WeftProcess *process;
  const Load *process_load;
  Rank rank;
  Load load;
  int number;
} Entry;

static Rank
rank_track (WeftTrack *track)
{
  switch (weft_track_get_kind (track))
    {
    case WEFT_TRACK_KIND_PROCESS:
      return RANK_PROCESS;
    case WEFT_TRACK_KIND_CAPABILITY:
      return RANK_CAPABILITY;
    case WEFT_TRACK_KIND_THREAD:
      return RANK_THREAD;
    case WEFT_TRACK_KIND_GREEN_THREAD:
      return RANK_GREEN_THREAD;
    default:
      return RANK_OTHER;
    }
}

static int
compare_numbers (guint64 a, guint64 b)
{
  return (a > b) - (a < b);
}

/* The busier comes first. */
static int
compare_loads (const Load *a, const Load *b)
{
  return a->n_samples != b->n_samples ? compare_numbers (b->n_samples, a->n_samples)
                                      : compare_numbers (b->running_time, a->running_time);
}

static int
compare_entries (gconstpointer first, gconstpointer second)
{
  const Entry *a = first;
  const Entry *b = second;
  int orders[] = {
    compare_loads (a->process_load, b->process_load),
    compare_numbers (weft_item_get_id (WEFT_ITEM (a->process)),
                     weft_item_get_id (WEFT_ITEM (b->process))),
    compare_numbers (a->rank, b->rank),
    compare_loads (&a->load, &b->load),
    a->rank == RANK_COUNTER && b->rank == RANK_COUNTER
        ? strcmp (weft_counter_get_group (WEFT_COUNTER (a->item)),
                  weft_counter_get_group (WEFT_COUNTER (b->item)))
        : (a->number > b->number) - (a->number < b->number),
  };

  for (guint i = 0; i < G_N_ELEMENTS (orders); i++)
    if (orders[i] != 0)
      return orders[i];
  return 0;
}

static void
gather_tracks (WeftGtkLaneList *self, Load *process_loads, GArray *entries)
{
  g_autoptr (GPtrArray) tracks = _weft_gtk_list_items (weft_profile_list_tracks (self->profile));

  for (guint i = 0; i < tracks->len; i++)
    {
      WeftTrack *track = tracks->pdata[i];
      const WeftLaneFacts *facts = weft_private_lanes_get_facts (self->index, track);
      WeftProcess *process = weft_track_get_process (track);
      Load *load = &process_loads[weft_item_get_id (WEFT_ITEM (process))];
      Entry entry = { .item = WEFT_ITEM (track),
                      .process = process,
                      .process_load = load,
                      .rank = rank_track (track),
                      .number = weft_track_get_number (track) };

      if (!facts->has_samples && !facts->has_states && facts->n_mark_rows == 0)
        continue;
      if (entry.rank == RANK_THREAD || entry.rank == RANK_GREEN_THREAD)
        entry.load = (Load){ facts->n_samples, facts->running_time };
      /* The processors repeat what the threads did. */
      if (entry.rank != RANK_OTHER)
        {
          load->n_samples += facts->n_samples;
          load->running_time += facts->running_time;
        }
      load->has_capabilities |= entry.rank == RANK_CAPABILITY && facts->has_states;
      self->span_kinds |= facts->span_kinds;
      self->has_samples |= facts->has_samples;
      g_array_append_val (entries, entry);
    }
}

/* The bands of a heap profile have a chart of their own. */
static void
gather_counters (WeftGtkLaneList *self, const Load *process_loads, GArray *entries)
{
  g_autoptr (GPtrArray) counters =
      _weft_gtk_list_items (weft_profile_list_counters (self->profile));

  for (guint i = 0; i < counters->len; i++)
    {
      WeftProcess *process = weft_counter_get_process (counters->pdata[i]);
      Entry entry = { .item = counters->pdata[i],
                      .process = process,
                      .process_load = &process_loads[weft_item_get_id (WEFT_ITEM (process))],
                      .rank = RANK_COUNTER };

      if (weft_counter_get_kind (counters->pdata[i]) != WEFT_COUNTER_KIND_HEAP_BAND)
        g_array_append_val (entries, entry);
    }
}

static void
add_lane (WeftGtkLaneList *self, WeftGtkLaneKind kind, gpointer item, int row)
{
  g_array_append_vals (self->lanes, &(WeftGtkLane){ kind, item, row }, 1);
}

static void
add_track (WeftGtkLaneList *self, const Entry *entry)
{
  const WeftLaneFacts *facts = weft_private_lanes_get_facts (self->index, WEFT_TRACK (entry->item));

  if (facts->has_states || facts->has_samples)
    add_lane (self, WEFT_GTK_LANE_TRACK, entry->item, WEFT_STATE_ROW);
  for (int row = 0; row < facts->n_mark_rows; row++)
    add_lane (self, WEFT_GTK_LANE_MARKS, entry->item, row);
  /* Capabilities tell the collector from the program, which the kernel cannot. */
  if (facts->has_states &&
      entry->rank == (entry->process_load->has_capabilities ? RANK_CAPABILITY : RANK_THREAD))
    g_ptr_array_add (self->workers, entry->item);
}

/* It reads every span once. @profile must outlive the list. */
void
_weft_gtk_lane_list_init (WeftGtkLaneList *self, WeftProfile *profile)
{
  g_autoptr (GListModel) processes = weft_profile_list_processes (profile);
  g_autofree Load *process_loads = g_new0 (Load, g_list_model_get_n_items (processes));
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  *self = (WeftGtkLaneList){ .profile = profile,
                             .index = weft_private_lanes_new (profile),
                             .lanes = g_array_new (FALSE, FALSE, sizeof (WeftGtkLane)),
                             .workers = g_ptr_array_new () };
  gather_tracks (self, process_loads, entries);
  gather_counters (self, process_loads, entries);
  g_array_sort (entries, compare_entries);
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      if (i == 0 || entry->process != entry[-1].process)
        add_lane (self, WEFT_GTK_LANE_PROCESS, entry->process, 0);
      if (entry->rank == RANK_COUNTER)
        add_lane (self, WEFT_GTK_LANE_COUNTER, entry->item, 0);
      else
        add_track (self, entry);
    }
}

void
_weft_gtk_lane_list_clear (WeftGtkLaneList *self)
{
  g_clear_pointer (&self->index, weft_private_lanes_free);
  g_clear_pointer (&self->lanes, g_array_unref);
  g_clear_pointer (&self->workers, g_ptr_array_unref);
}

static char *
dup_marks_name (const WeftGtkLaneList *list, const WeftGtkLane *lane)
{
  const WeftLaneFacts *facts = weft_private_lanes_get_facts (list->index, lane->item);

  if (lane->row == 0 && !facts->has_states && !facts->has_samples)
    return _weft_gtk_dup_track_name (lane->item);
  if (lane->row == 0 && facts->has_instants)
    return g_strdup (_ ("Messages"));
  return g_strdup (lane->row == (facts->has_instants ? 1 : 0) ? _ ("Spans") : "");
}

char *
_weft_gtk_lane_dup_name (const WeftGtkLaneList *list, const WeftGtkLane *lane)
{
  g_autofree char *name =
      lane->item != NULL ? _weft_gtk_dup_safe (_weft_gtk_get_name (lane->item)) : NULL;
  g_autofree char *group = NULL;

  switch (lane->kind)
    {
    case WEFT_GTK_LANE_ACTIVITY:
      return g_strdup (_ ("Activity"));
    case WEFT_GTK_LANE_PROCESS:
      return weft_process_get_pid (lane->item) >= 0
                 ? g_strdup_printf (_ ("%s (process %d)"), name, weft_process_get_pid (lane->item))
                 : g_steal_pointer (&name);
    case WEFT_GTK_LANE_TRACK:
      return _weft_gtk_dup_track_name (lane->item);
    case WEFT_GTK_LANE_MARKS:
      return dup_marks_name (list, lane);
    case WEFT_GTK_LANE_COUNTER:
      group = _weft_gtk_dup_safe (weft_counter_get_group (lane->item));
      return g_strdup_printf ("%s: %s", group, name);
    default:
      g_assert_not_reached ();
    }
}

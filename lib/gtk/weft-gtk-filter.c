/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-state-private.h"

/* The filter that keeps what a selection has. */

#define KIND(name) (1U << WEFT_TRACK_KIND_##name)

static guint
get_kind_bit (WeftTrack *track)
{
  return weft_track_get_kind (track) <= WEFT_TRACK_KIND_GREEN_THREAD
             ? 1U << weft_track_get_kind (track)
             : KIND (PROCESS);
}

/* A green thread is named `thread LABEL`. */
static const char *
get_label (WeftTrack *track)
{
  const char *space = strchr (_weft_gtk_get_name (track), ' ');

  return space != NULL ? space + 1 : _weft_gtk_get_name (track);
}

static void
name_track (WeftFilter *filter, WeftTrack *track)
{
  WeftTrackKind kind = weft_track_get_kind (track);

  if (kind == WEFT_TRACK_KIND_GREEN_THREAD)
    weft_filter_add_name (filter, WEFT_FILTER_KEY_LABEL, get_label (track));
  else if (weft_track_get_number (track) >= 0)
    weft_filter_add_number (filter,
                            kind == WEFT_TRACK_KIND_THREAD ? WEFT_FILTER_KEY_TID
                            : kind == WEFT_TRACK_KIND_CPU  ? WEFT_FILTER_KEY_CPU
                                                           : WEFT_FILTER_KEY_CAP,
                            weft_track_get_number (track));
}

/* A process without a number could not pass beside those that have one. */
static void
name_processes (WeftFilter *filter, GHashTable *processes)
{
  g_autoptr (GList) all = g_hash_table_get_keys (processes);

  for (GList *link = all; link != NULL; link = link->next)
    if (weft_process_get_pid (link->data) < 0)
      return;
  for (GList *link = all; link != NULL; link = link->next)
    weft_filter_add_number (filter, WEFT_FILTER_KEY_PID, weft_process_get_pid (link->data));
}

/* The kinds of which a track is left out, among the processors and within @processes. */
static guint
find_gaps (WeftSelection *selection, GHashTable *processes)
{
  g_autoptr (GPtrArray) all =
      _weft_gtk_list_items (weft_profile_list_tracks (weft_selection_get_profile (selection)));
  guint kinds = 0;

  for (guint i = 0; i < all->len; i++)
    if (!weft_selection_has_track (selection, all->pdata[i]) &&
        (get_kind_bit (all->pdata[i]) == KIND (CPU) ||
         g_hash_table_contains (processes, weft_track_get_process (all->pdata[i]))))
      kinds |= get_kind_bit (all->pdata[i]);
  return kinds;
}

/* Returns FALSE if the filter has to keep more than the tracks have. */
static gboolean
add_tracks (WeftFilter *filter, WeftSelection *selection, const GPtrArray *tracks)
{
  const guint of_runtime = KIND (CAPABILITY) | KIND (GREEN_THREAD);
  /* For each, the kinds that are selected in it. */
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);
  guint common = ~0U;
  guint selected = 0;
  GHashTableIter iter;
  gpointer kinds;
  guint narrowing;
  guint named;

  for (guint i = 0; i < tracks->len; i++)
    {
      WeftProcess *process = weft_track_get_process (tracks->pdata[i]);
      guint kind = get_kind_bit (tracks->pdata[i]);

      selected |= kind;
      kinds = g_hash_table_lookup (processes, process);
      if (kind != KIND (CPU))
        g_hash_table_insert (processes, process,
                             GUINT_TO_POINTER (GPOINTER_TO_UINT (kinds) | kind));
    }
  for (g_hash_table_iter_init (&iter, processes); g_hash_table_iter_next (&iter, NULL, &kinds);)
    common &= GPOINTER_TO_UINT (kinds);

  narrowing = selected & find_gaps (selection, processes);
  if (selected == KIND (CPU) || selected == KIND (THREAD))
    narrowing = selected;
  if (!(selected & (KIND (THREAD) | KIND (PROCESS))))
    narrowing |= selected & of_runtime;
  /* A key holds for every process, and lets nothing pass that lacks a value for it. A selected
   * thread, though, keeps its samples that are of no capability or green thread. */
  named = narrowing & (common | KIND (CPU)) & ~KIND (PROCESS);
  if (selected & KIND (THREAD))
    named &= ~of_runtime;

  name_processes (filter, processes);
  for (guint i = 0; i < tracks->len; i++)
    if (get_kind_bit (tracks->pdata[i]) & named)
      name_track (filter, tracks->pdata[i]);
  return (narrowing & ~named & ~KIND (PROCESS)) == 0 &&
         (!(named & of_runtime) || g_hash_table_size (processes) == 1);
}

/* Has @job keep the selection's event, and if it @is_narrowed, its time and its tracks. */
void
_weft_gtk_filter_job (WeftJob *job, WeftSelection *selection, gboolean is_narrowed)
{
  WeftProfile *profile = weft_selection_get_profile (selection);
  g_autoptr (GPtrArray) tracks = _weft_gtk_list_selected_tracks (selection);
  g_autoptr (WeftFilter) filter = weft_filter_new ();
  WeftEvent *event = weft_selection_get_event (selection);
  guint64 begin;
  guint64 end;

  if (event != NULL)
    weft_filter_add_name (filter, WEFT_FILTER_KEY_EVENT, _weft_gtk_get_name (event));
  if (is_narrowed && weft_selection_get_time_range (selection, &begin, &end))
    weft_filter_set_time_range (filter, begin - weft_profile_get_origin (profile),
                                end - weft_profile_get_origin (profile));
  if (is_narrowed && tracks->len > 0 && !add_tracks (filter, selection, tracks))
    {
      g_autoptr (WeftNotice) notice = weft_notice_new (
          "more-tracks", 0, _ ("the output may also have tracks that are not selected"), NULL);

      weft_job_add_notice (job, notice);
    }
  weft_job_set_filter (job, filter);
}

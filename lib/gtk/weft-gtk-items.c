/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-gtk-state-private.h"
#include "weft-gtk-text-private.h"

/* Small conveniences over the items of a profile. */

/* Takes @list, which may be NULL. */
GPtrArray *
_weft_gtk_list_items (GListModel *list)
{
  g_autoptr (GListModel) taken = list;
  guint count = list != NULL ? g_list_model_get_n_items (list) : 0;
  GPtrArray *items = g_ptr_array_new_full (count, g_object_unref);

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (items, g_list_model_get_item (list, i));
  return items;
}

/* None if the selection is not limited to some. */
GPtrArray *
_weft_gtk_list_selected_tracks (WeftSelection *selection)
{
  g_autoptr (GPtrArray) all = _weft_gtk_list_items (
      weft_selection_has_all_tracks (selection)
          ? NULL
          : weft_profile_list_tracks (weft_selection_get_profile (selection)));
  GPtrArray *selected = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    if (weft_selection_has_track (selection, all->pdata[i]))
      g_ptr_array_add (selected, all->pdata[i]);
  return selected;
}

static guint64
hash_text (guint64 hash, const char *text)
{
  for (; text != NULL && *text != '\0'; text++)
    hash = (hash ^ (guchar) *text) * 0x100000001b3;
  return hash * 0x100000001b3;
}

/* Unlike a function's id, it stays the same when the recording is loaded with other options. */
guint64
_weft_gtk_get_function_key (WeftFunction *function)
{
  return hash_text (hash_text (0xcbf29ce484222325, _weft_gtk_get_name (function)),
                    weft_function_get_library (function));
}

char *
_weft_gtk_dup_track_name (WeftTrack *track)
{
  g_autofree char *name = _weft_gtk_dup_safe (_weft_gtk_get_name (track));

  return weft_track_get_kind (track) == WEFT_TRACK_KIND_THREAD && weft_track_get_number (track) > 0
             ? g_strdup_printf ("%s %d", name, weft_track_get_number (track))
             : g_steal_pointer (&name);
}

/* @path may be NULL. */
const char *
_weft_gtk_get_base_name (const char *path)
{
  const char *slash = path != NULL ? strrchr (path, '/') : NULL;

  return slash != NULL ? slash + 1 : path;
}

/* Replaces *@selection by @changed, and takes that. */
void
_weft_gtk_narrow (WeftSelection **selection, WeftSelection *changed)
{
  g_object_unref (*selection);
  *selection = changed;
}

static char *
dup_track_key (WeftTrack *track)
{
  return g_strdup_printf ("%d %d %d", weft_process_get_pid (weft_track_get_process (track)),
                          weft_track_get_kind (track), weft_track_get_number (track));
}

static WeftSelection *
carry_tracks (WeftSelection *old, WeftSelection *selection)
{
  g_autoptr (GPtrArray) old_tracks = _weft_gtk_list_selected_tracks (old);
  g_autoptr (GHashTable) keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) all =
      _weft_gtk_list_items (weft_profile_list_tracks (weft_selection_get_profile (selection)));
  g_autoptr (GPtrArray) tracks = g_ptr_array_new ();

  for (guint i = 0; i < old_tracks->len; i++)
    g_hash_table_add (keys, dup_track_key (old_tracks->pdata[i]));
  for (guint i = 0; i < all->len && old_tracks->len > 0; i++)
    {
      g_autofree char *key = dup_track_key (all->pdata[i]);

      if (g_hash_table_contains (keys, key))
        g_ptr_array_add (tracks, all->pdata[i]);
    }
  if (tracks->len == 0)
    return weft_selection_with_all_tracks (selection);
  return weft_selection_with_tracks (selection, (WeftTrack **) tracks->pdata, tracks->len);
}

/* What @old selects, in another profile of the same recording. */
WeftSelection *
_weft_gtk_carry_selection (WeftSelection *old, WeftProfile *profile)
{
  WeftSelection *selection = weft_profile_select (profile);
  WeftEvent *event = weft_selection_get_event (old);
  g_autoptr (WeftSelection) all = NULL;
  guint64 begin;
  guint64 end;

  event = event != NULL ? weft_profile_find_event (profile, _weft_gtk_get_name (event)) : NULL;
  if (event != NULL)
    _weft_gtk_narrow (&selection, weft_selection_with_event (selection, event));
  all = g_object_ref (selection);
  if (weft_selection_get_time_range (old, &begin, &end))
    _weft_gtk_narrow (&selection, weft_selection_with_time_range (selection, begin, end));
  _weft_gtk_narrow (&selection, carry_tracks (old, selection));
  for (guint i = 0; i < weft_selection_get_n_transforms (old); i++)
    {
      WeftFunction *function;
      WeftTransform transform = weft_selection_get_transform (old, i, &function);
      WeftFunction *twin = function != NULL
                               ? weft_selection_find_function (all, _weft_gtk_get_name (function))
                               : NULL;

      if (function == NULL || twin != NULL)
        _weft_gtk_narrow (&selection, weft_selection_with_transform (selection, transform, twin));
    }
  _weft_gtk_narrow (&selection,
                    weft_selection_with_inverted (selection, weft_selection_get_inverted (old)));
  return selection;
}

gboolean
_weft_gtk_profile_is_empty (WeftProfile *profile)
{
  g_autoptr (GListModel) tracks = weft_profile_list_tracks (profile);
  g_autoptr (GListModel) counters = weft_profile_list_counters (profile);

  return g_list_model_get_n_items (tracks) + g_list_model_get_n_items (counters) == 0;
}

gboolean
_weft_gtk_notices_are_alike (gconstpointer a, gconstpointer b)
{
  return g_str_equal (weft_notice_get_code ((WeftNotice *) a),
                      weft_notice_get_code ((WeftNotice *) b));
}

gboolean
_weft_gtk_has_green_threads (WeftProfile *profile)
{
  g_autoptr (GPtrArray) tracks = _weft_gtk_list_items (weft_profile_list_tracks (profile));

  for (guint i = 0; i < tracks->len; i++)
    if (weft_track_get_kind (tracks->pdata[i]) == WEFT_TRACK_KIND_CAPABILITY)
      return TRUE;
  return FALSE;
}

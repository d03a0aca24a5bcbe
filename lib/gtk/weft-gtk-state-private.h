/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-state.h"

GRegex *_weft_gtk_state_get_pattern (WeftGtkState *self);
guint _weft_gtk_state_get_serial (WeftGtkState *self);
void _weft_gtk_state_take_selection (WeftGtkState *self, WeftSelection *selection);
void _weft_gtk_state_replace_profile (WeftGtkState *self, WeftProfile *profile);

GPtrArray *_weft_gtk_list_items (GListModel *list);
GPtrArray *_weft_gtk_list_selected_tracks (WeftSelection *selection);
void _weft_gtk_narrow (WeftSelection **selection, WeftSelection *changed);
WeftSelection *_weft_gtk_carry_selection (WeftSelection *old, WeftProfile *profile);
guint64 _weft_gtk_get_function_key (WeftFunction *function);
char *_weft_gtk_dup_track_name (WeftTrack *track);
const char *_weft_gtk_get_base_name (const char *path);
void _weft_gtk_filter_job (WeftJob *job, WeftSelection *selection, gboolean is_narrowed);
gboolean _weft_gtk_has_green_threads (WeftProfile *profile);
gboolean _weft_gtk_profile_is_empty (WeftProfile *profile);
gboolean _weft_gtk_notices_are_alike (gconstpointer a, gconstpointer b);

static inline gboolean
_weft_gtk_has_timeline (WeftProfile *profile)
{
  return (weft_profile_get_profile_flags (profile) & WEFT_PROFILE_FLAGS_TIMELINE) != 0;
}

static inline const char *
_weft_gtk_get_name (gpointer item)
{
  return weft_item_get_name (item);
}

static inline const char *
_weft_gtk_get_unit (WeftSelection *selection)
{
  WeftEvent *event = weft_selection_get_event (selection);

  return event != NULL ? weft_event_get_unit (event) : NULL;
}

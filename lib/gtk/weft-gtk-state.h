/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_GTK_INSIDE) && !defined(WEFT_GTK_COMPILATION)
#error "Only <weft-gtk.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_GTK_TYPE_STATE (weft_gtk_state_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftGtkState, weft_gtk_state, WEFT_GTK, STATE, GObject)

WEFT_AVAILABLE_IN_1_1
WeftGtkState *weft_gtk_state_new (WeftProfile *profile);
WEFT_AVAILABLE_IN_1_1
WeftProfile *weft_gtk_state_get_profile (WeftGtkState *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_state_set_profile (WeftGtkState *self, WeftProfile *profile);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_gtk_state_get_selection (WeftGtkState *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_state_set_selection (WeftGtkState *self, WeftSelection *selection);
WEFT_AVAILABLE_IN_1_1
WeftFunction *weft_gtk_state_get_function (WeftGtkState *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_state_set_function (WeftGtkState *self, WeftFunction *function);
WEFT_AVAILABLE_IN_1_1
const char *weft_gtk_state_get_search (WeftGtkState *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_state_set_search (WeftGtkState *self, const char *search);
WEFT_AVAILABLE_IN_1_1
WeftProfile *weft_gtk_state_get_baseline (WeftGtkState *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_state_set_baseline (WeftGtkState *self, WeftProfile *baseline);
WEFT_AVAILABLE_IN_1_1
WeftJob *weft_gtk_state_get_job (WeftGtkState *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_state_set_job (WeftGtkState *self, WeftJob *job);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_state_reveal (WeftGtkState *self, WeftTrack *track, guint64 begin, guint64 end);

G_END_DECLS

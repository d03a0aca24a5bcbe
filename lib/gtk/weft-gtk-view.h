/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_GTK_INSIDE) && !defined(WEFT_GTK_COMPILATION)
#error "Only <weft-gtk.h> can be included directly."
#endif

#include <gtk/gtk.h>

#include "weft-gtk-state.h"

G_BEGIN_DECLS

#define WEFT_GTK_TYPE_VIEW (weft_gtk_view_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_DERIVABLE_TYPE (WeftGtkView, weft_gtk_view, WEFT_GTK, VIEW, GtkWidget)

/**
 * WeftGtkViewClass:
 * @parent_class: the parent class
 *
 * The class of [class@View].
 *
 * Since: 1.1
 */
struct _WeftGtkViewClass
{
  GtkWidgetClass parent_class;

  /*< private >*/
  gpointer padding[8];
};

WEFT_AVAILABLE_IN_1_1
WeftGtkState *weft_gtk_view_get_state (WeftGtkView *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_view_set_state (WeftGtkView *self, WeftGtkState *state);
WEFT_AVAILABLE_IN_1_1
WeftProfile *weft_gtk_view_get_profile (WeftGtkView *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_view_set_profile (WeftGtkView *self, WeftProfile *profile);
WEFT_AVAILABLE_IN_1_1
WeftSelection *weft_gtk_view_get_selection (WeftGtkView *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_view_set_selection (WeftGtkView *self, WeftSelection *selection);
WEFT_AVAILABLE_IN_1_1
gboolean weft_gtk_view_get_busy (WeftGtkView *self);

G_END_DECLS

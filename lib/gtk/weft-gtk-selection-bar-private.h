/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-view-private.h"

/* Says what is selected, and has the choice of the event and the search. Each thing that narrows
 * the selection is a button that takes it back. */
#define WEFT_GTK_TYPE_SELECTION_BAR (_weft_gtk_selection_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkSelectionBar, _weft_gtk_selection_bar, WEFT_GTK, SELECTION_BAR,
                      WeftGtkView)

void _weft_gtk_selection_bar_start_search (WeftGtkSelectionBar *self);
void _weft_gtk_selection_bar_append (WeftGtkSelectionBar *self, GtkWidget *widget);

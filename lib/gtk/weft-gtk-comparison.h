/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_GTK_INSIDE) && !defined(WEFT_GTK_COMPILATION)
#error "Only <weft-gtk.h> can be included directly."
#endif

#include "weft-gtk-view.h"

G_BEGIN_DECLS

#define WEFT_GTK_TYPE_COMPARISON (weft_gtk_comparison_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftGtkComparison, weft_gtk_comparison, WEFT_GTK, COMPARISON, WeftGtkView)

WEFT_AVAILABLE_IN_1_1
GtkWidget *weft_gtk_comparison_new (WeftGtkState *state);

G_END_DECLS

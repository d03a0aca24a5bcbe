/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_GTK_INSIDE) && !defined(WEFT_GTK_COMPILATION)
#error "Only <weft-gtk.h> can be included directly."
#endif

#include "weft-gtk-view.h"

G_BEGIN_DECLS

#define WEFT_GTK_TYPE_SUMMARY (weft_gtk_summary_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftGtkSummary, weft_gtk_summary, WEFT_GTK, SUMMARY, WeftGtkView)

WEFT_AVAILABLE_IN_1_1
GtkWidget *weft_gtk_summary_new (WeftGtkState *state);

G_END_DECLS

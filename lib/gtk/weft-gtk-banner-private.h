/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gtk/gtk.h>
#include <weft-host.h>

/* A bar that is shown only for what may spoil a result. It lends a button that lists all notices,
 * to be put elsewhere. */
#define WEFT_GTK_TYPE_BANNER (_weft_gtk_banner_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkBanner, _weft_gtk_banner, WEFT_GTK, BANNER, GtkBox)

GtkWidget *_weft_gtk_banner_get_button (WeftGtkBanner *self);
void _weft_gtk_banner_set_notices (WeftGtkBanner *self, const GPtrArray *notices);
GtkWidget *_weft_gtk_new_notice (WeftNotice *notice);

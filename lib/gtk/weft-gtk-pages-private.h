/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-view-private.h"

/* The views below a profile view's timeline, as tabs. Only those that the profile has something for
 * are offered, and each is made when it is first shown. "page-changed" has no arguments. */
#define WEFT_GTK_TYPE_PAGES (_weft_gtk_pages_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkPages, _weft_gtk_pages, WEFT_GTK, PAGES, WeftGtkView)

const char *_weft_gtk_pages_get_name (WeftGtkPages *self);
void _weft_gtk_pages_show (WeftGtkPages *self, const char *name);
void _weft_gtk_pages_show_nth (WeftGtkPages *self, guint position);

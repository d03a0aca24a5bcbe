/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gtk/gtk.h>

/* Code with a cost beside each line. Lines count from 1. Its signals have one:
 * - "line-chosen", when the user has moved to it;
 * - "line-activated". */
#define WEFT_GTK_TYPE_LISTING (_weft_gtk_listing_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkListing, _weft_gtk_listing, WEFT_GTK, LISTING, GtkBox)

WeftGtkListing *_weft_gtk_listing_new (const char *name, gboolean has_numbers);
void _weft_gtk_listing_set_text (WeftGtkListing *self, const char *text, const char *path);
void _weft_gtk_listing_clear_costs (WeftGtkListing *self);
void _weft_gtk_listing_add_cost (WeftGtkListing *self, guint line, double own, double total);
void _weft_gtk_listing_show_costs (WeftGtkListing *self);
void _weft_gtk_listing_go_to (WeftGtkListing *self, guint line);
void _weft_gtk_listing_set_marked (WeftGtkListing *self, const GArray *lines);

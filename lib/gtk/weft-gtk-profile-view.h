/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_GTK_INSIDE) && !defined(WEFT_GTK_COMPILATION)
#error "Only <weft-gtk.h> can be included directly."
#endif

#include "weft-gtk-view.h"

G_BEGIN_DECLS

#define WEFT_GTK_TYPE_PROFILE_VIEW (weft_gtk_profile_view_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftGtkProfileView, weft_gtk_profile_view, WEFT_GTK, PROFILE_VIEW,
                      WeftGtkView)

WEFT_AVAILABLE_IN_1_1
GtkWidget *weft_gtk_profile_view_new (WeftProfile *profile);
WEFT_AVAILABLE_IN_1_1
GtkWidget *weft_gtk_profile_view_new_for_file (GFile *file);
WEFT_AVAILABLE_IN_1_1
const char *weft_gtk_profile_view_get_page (WeftGtkProfileView *self);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_profile_view_set_page (WeftGtkProfileView *self, const char *page);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_profile_view_add_notice (WeftGtkProfileView *self, WeftNotice *notice);

WEFT_AVAILABLE_IN_1_1
void weft_gtk_profile_view_load_async (WeftGtkProfileView *self, GFile **files, guint n_files,
                                       GCancellable *cancellable, GAsyncReadyCallback callback,
                                       gpointer user_data);
WEFT_AVAILABLE_IN_1_1
gboolean weft_gtk_profile_view_load_finish (WeftGtkProfileView *self, GAsyncResult *result,
                                            GError **error);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_profile_view_compare_async (WeftGtkProfileView *self, GFile **files, guint n_files,
                                          GCancellable *cancellable, GAsyncReadyCallback callback,
                                          gpointer user_data);
WEFT_AVAILABLE_IN_1_1
gboolean weft_gtk_profile_view_compare_finish (WeftGtkProfileView *self, GAsyncResult *result,
                                               GError **error);
WEFT_AVAILABLE_IN_1_1
gboolean weft_gtk_profile_view_get_loading (WeftGtkProfileView *self);
WEFT_AVAILABLE_IN_1_1
double weft_gtk_profile_view_get_progress (WeftGtkProfileView *self);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_gtk_profile_view_dup_files (WeftGtkProfileView *self);
WEFT_AVAILABLE_IN_1_1
const char *const *weft_gtk_profile_view_get_option (WeftGtkProfileView *self, const char *name);
WEFT_AVAILABLE_IN_1_1
void weft_gtk_profile_view_set_option (WeftGtkProfileView *self, const char *name,
                                       const char *const *values);
WEFT_AVAILABLE_IN_1_1
WeftJob *weft_gtk_profile_view_create_job (WeftGtkProfileView *self, gboolean selection_only);

G_END_DECLS

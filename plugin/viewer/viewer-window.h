/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-dialogs.h"

#define VIEWER_TYPE_WINDOW (viewer_window_get_type ())
G_DECLARE_FINAL_TYPE (ViewerWindow, viewer_window, VIEWER, WINDOW, AdwApplicationWindow)

WeftGtkProfileView *viewer_window_get_view (ViewerWindow *self);
void viewer_window_open (ViewerWindow *self, GFile **files, guint n_files);

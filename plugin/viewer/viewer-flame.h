/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-style.h"

/* The flame graph of a model's tree, as it is weighed at present. Its roots are at the top. */
#define VIEWER_TYPE_FLAME (viewer_flame_get_type ())
G_DECLARE_FINAL_TYPE (ViewerFlame, viewer_flame, VIEWER, FLAME, GtkBox)

void viewer_flame_update (ViewerFlame *self, ViewerModel *model, guint event);
void viewer_flame_set_search (ViewerFlame *self, const char *search);

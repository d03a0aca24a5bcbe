/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-style.h"

/* The table of functions, with the callers and callees of the chosen one. */
#define VIEWER_TYPE_FUNCTIONS (viewer_functions_get_type ())
G_DECLARE_FINAL_TYPE (ViewerFunctions, viewer_functions, VIEWER, FUNCTIONS, AdwBin)

void viewer_functions_update (ViewerFunctions *self, ViewerModel *model, guint event);
void viewer_functions_set_search (ViewerFunctions *self, const char *search);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-style.h"

/* All that is shown of a recording. Its actions are in the group "page". */
#define VIEWER_TYPE_PAGE (viewer_page_get_type ())
G_DECLARE_FINAL_TYPE (ViewerPage, viewer_page, VIEWER, PAGE, GtkBox)

void viewer_page_show (ViewerPage *self, ViewerModel *model, const GError *damage);
ViewerModel *viewer_page_get_model (ViewerPage *self);
const char *viewer_page_get_chosen_event (ViewerPage *self);

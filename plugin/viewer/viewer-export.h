/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-dialogs.h"

void viewer_list_formats (GMenu *menu, const char *action);
void viewer_export (WeftGtkProfileView *view, gboolean selection_only, const char *format,
                    AdwToastOverlay *toasts);

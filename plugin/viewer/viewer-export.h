/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <adwaita.h>

#include "viewer-model.h"

GMenuModel *viewer_list_formats (const char *action);
void viewer_export (WeftJob *job, const char *format, ViewerModel *model, AdwToastOverlay *toasts);

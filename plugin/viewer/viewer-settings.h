/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-dialogs.h"

#define VIEWER_TYPE_SETTINGS (viewer_settings_get_type ())
G_DECLARE_FINAL_TYPE (ViewerSettings, viewer_settings, VIEWER, SETTINGS, AdwWindow)

void viewer_settings_show (WeftGtkProfileView *view);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <adwaita.h>
#include <weft-host.h>

#define VIEWER_TYPE_RECORDING (viewer_recording_get_type ())
G_DECLARE_FINAL_TYPE (ViewerRecording, viewer_recording, VIEWER, RECORDING, AdwBin)

WeftImporter *viewer_find_recorder (void);
gboolean viewer_recording_is_running (ViewerRecording *self);
void viewer_recording_focus (ViewerRecording *self);
void viewer_recording_stop (ViewerRecording *self);

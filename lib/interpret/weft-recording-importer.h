/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_TYPE_RECORDING_IMPORTER (weft_recording_importer_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftRecordingImporter, weft_recording_importer, WEFT, RECORDING_IMPORTER,
                      GObject)

G_END_DECLS

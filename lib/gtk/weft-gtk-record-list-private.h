/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-files-private.h"
#include "weft-gtk-view-private.h"

/* The files' own records within the selected time. */
#define WEFT_GTK_TYPE_RECORD_LIST (_weft_gtk_record_list_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkRecordList, _weft_gtk_record_list, WEFT_GTK, RECORD_LIST, WeftGtkView)

void _weft_gtk_profile_set_files (WeftProfile *profile, WeftGtkFiles *files, WeftJob *job);
gboolean _weft_gtk_profile_has_records (WeftProfile *profile);

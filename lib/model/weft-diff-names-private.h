/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

char *_weft_dup_stable_name (const char *name);
char *_weft_dup_stable_band (const char *name);
const char *_weft_get_stable_thread (const char *name);
char *_weft_cut_place (char *name);
char *_weft_dup_stable_library (const char *path);
char *_weft_dup_family_name (const char *name, gboolean is_haskell);
char *_weft_dup_unnamed_library (const char *name);

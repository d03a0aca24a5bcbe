/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

gboolean _weft_is_haskell_symbol (const char *symbol);
char *_weft_demangle (const char *symbol, gboolean in_haskell_program);
char *_weft_dup_parameters (const char *symbol, const char *name);
gboolean _weft_split_haskell_symbol (const char *symbol, char **package, char **module);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <elfutils/libdw.h>

#include "weft-search-private.h"

/* The .dwo files of one binary, or its .dwp package of them. */
typedef struct _WeftSplitDwarf WeftSplitDwarf;

WeftSplitDwarf *_weft_split_dwarf_new (const WeftSearch *search, const char *path,
                                       const char *folder);
void _weft_split_dwarf_free (WeftSplitDwarf *self);
gboolean _weft_split_dwarf_find (WeftSplitDwarf *self, Dwarf_Die *skeleton, const char *path,
                                 Dwarf_Die *contents);

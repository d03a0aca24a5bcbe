/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-slice-private.h"

/* Lists of processors or memory blocks as the kernel prints them, such as "0-3,8". */
void _weft_ranges_add (GString *list, gint64 first, gint64 last);
void _weft_ranges_add_bits (GString *list, const WeftSlice *words, guint64 n_bits);

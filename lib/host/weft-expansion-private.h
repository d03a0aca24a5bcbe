/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* Copies of an idle stack pack about 2,000 to 1 with zstd. gzip cannot pass 1,032 to 1, and comes
 * near that only on a run of one byte. */
#define WEFT_MAX_EXPANSION 10000
#define WEFT_MAX_GZIP_EXPANSION 1000

/* Tells a compression bomb from a recording. */
typedef struct
{
  guint limit;
  guint64 packed;
  guint64 unpacked;
} WeftExpansion;

gboolean _weft_expansion_add (WeftExpansion *self, gsize packed, gsize unpacked, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-error.h"
#include "weft-expansion-private.h"

/* A few bytes say nothing about a ratio. */
#define ALWAYS_ALLOWED (16 << 20)

/* Counts one step of a decompressor. Returns FALSE past the limit. */
gboolean
_weft_expansion_add (WeftExpansion *self, gsize packed, gsize unpacked, GError **error)
{
  self->packed += packed;
  self->unpacked += unpacked;
  if (self->unpacked <= ALWAYS_ALLOWED || self->unpacked / self->limit <= self->packed)
    return TRUE;
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_LIMIT,
               _ ("the compressed data grows past the limit of %u times its size"), self->limit);
  return FALSE;
}

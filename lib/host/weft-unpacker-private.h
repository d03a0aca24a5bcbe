/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

#include "weft-expansion-private.h"

/* Reads a stream through a decompressor. Unlike GConverterInputStream it goes on past the end of
 * a member, as gzip and zstd do, and hands over all that precedes damage. */
typedef struct
{
  GConverter *converter;
  GByteArray *packed;
  gsize n_used;
  WeftExpansion expansion;
  gboolean at_end;
  gboolean between_members;
  GError *damage;
} WeftUnpacker;

WeftUnpacker *_weft_unpacker_new (GConverter *converter, GByteArray *head);
void _weft_unpacker_free (WeftUnpacker *self);
gssize _weft_unpacker_read (WeftUnpacker *self, GInputStream *stream, void *buffer, gsize size,
                            GCancellable *cancellable, GError **error);

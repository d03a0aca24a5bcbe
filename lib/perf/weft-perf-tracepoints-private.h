/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-slice-private.h"

typedef struct
{
  char *name;
  GArray *fields;
} WeftTracepoint;

GHashTable *_weft_tracepoints_parse (GBytes *data);
GVariant *_weft_tracepoint_read (const WeftTracepoint *self, const WeftSlice *raw);
gboolean _weft_tracepoint_read_number (const WeftTracepoint *self, const WeftSlice *raw,
                                       const char *name, guint64 *number);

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

/* The place of a number in a sample's raw data. */
typedef struct
{
  guint offset;
  guint size;
} WeftTracepointNumber;

#define WEFT_TRACING_DATA_MAGIC "\x17\x08\x44tracing"

/* In common_flags: the tracepoint was hit in a hard or a soft interrupt, or in an NMI. */
#define WEFT_TRACE_IN_INTERRUPT (0x08 | 0x10 | 0x40)

GHashTable *_weft_tracepoints_parse (GBytes *data);
GVariant *_weft_tracepoint_read (const WeftTracepoint *self, const WeftSlice *raw);
WeftTracepointNumber _weft_tracepoint_find_number (const WeftTracepoint *self, const char *name);

/* Does not extend the sign. Returns @fallback if @raw lacks the field. */
static inline guint64
_weft_tracepoint_read_number (WeftTracepointNumber field, const WeftSlice *raw, guint64 fallback)
{
  return field.size > 0 && (guint64) field.offset + field.size <= raw->length
             ? _weft_load (raw->data + field.offset, field.size, raw->swap)
             : fallback;
}

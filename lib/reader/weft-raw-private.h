/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* The kind of bytes that are no record, but that a faithful copy needs. */
#define WEFT_KIND_FRAMING 255

/* In a raw record's flags: it tells of something that happened before the recording began. */
#define WEFT_RAW_PRIOR (1 << 7)

/* A record that has been found and not decoded. The bytes belong to a batch. */
typedef struct
{
  const guint8 *data;
  guint64 time;     /* 0 if it has none */
  guint64 sequence; /* grows in file order */
  guint32 size;
  guint8 kind;     /* an index into the schema */
  guint8 flags;    /* the format's own, and WEFT_RAW_PRIOR */
  guint16 context; /* the format's own: what it needs to know to decode the record */
} WeftRaw;

/* The record's time if the recording covers that, or else 0. */
static inline guint64
_weft_raw_get_covered_time (const WeftRaw *self)
{
  return self->flags & WEFT_RAW_PRIOR ? 0 : self->time;
}

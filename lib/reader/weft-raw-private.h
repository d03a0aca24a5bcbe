/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* The kind of bytes that are no record, but that a faithful copy needs. */
#define WEFT_KIND_FRAMING 255

/* A record that has been found and not decoded. The bytes belong to a batch. */
typedef struct
{
  const guint8 *data;
  guint64 time;     /* 0 if it has none */
  guint64 sequence; /* grows in file order */
  guint32 size;
  guint8 kind;     /* an index into the schema */
  guint8 flags;    /* the format's own */
  guint16 context; /* perf's event, or the eventlog's capability */
} WeftRaw;

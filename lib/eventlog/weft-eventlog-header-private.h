/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header.h"
#include "weft-eventlog-type-private.h"

#define WEFT_EVENTLOG_END_MARKER 0xffff
#define WEFT_EVENTLOG_NO_CAP 0xffff
#define WEFT_EVENTLOG_EVENT_HEAD_SIZE 10
#define WEFT_EVENTLOG_MARKER_SIZE 24
#define WEFT_EVENTLOG_MAX_HEADER_SIZE (4 << 20)
/* Enough to see "hdrb" behind a stray block marker. */
#define WEFT_EVENTLOG_MAGIC_REACH (WEFT_EVENTLOG_MARKER_SIZE + 4)

/* The flags of a WeftRaw, whose bytes include the event's id and time */
enum
{
  WEFT_EVENTLOG_RAW_VARIABLE = 1 << 0, /* a length follows the time */
  WEFT_EVENTLOG_RAW_GHC_782 = 1 << 1,  /* stop statuses have that release's numbers */
};

/* How to frame the events of one id. */
typedef struct
{
  const WeftEventlogType *type; /* NULL if the id is not declared */
  guint16 size;                 /* the true one, if it is fixed */
  guint8 kind;
  guint8 flags;
  guint8 needs_care; /* its size alone does not prove it sound, or it begins a block */
} WeftEventlogLayout;

struct _WeftEventlogHeader
{
  GObject parent_instance;

  GBytes *bytes;
  GPtrArray *types;
  WeftEventlogLayout *layouts;
  guint n_layouts;
};

typedef enum
{
  WEFT_EVENTLOG_HEADER_WHOLE,
  WEFT_EVENTLOG_HEADER_PARTIAL,
  WEFT_EVENTLOG_HEADER_INVALID,
} WeftEventlogHeaderState;

gboolean _weft_eventlog_has_magic (const guint8 *data, gsize size);
WeftEventlogHeaderState _weft_eventlog_header_parse (const guint8 *data, gsize size,
                                                     WeftEventlogHeader **header);
WeftEventlogType *_weft_eventlog_type_new_for_kind (const WeftKind *kind);

static inline const WeftEventlogLayout *
_weft_eventlog_header_get_layout (const WeftEventlogHeader *self, guint id)
{
  return id < self->n_layouts && self->layouts[id].type != NULL ? &self->layouts[id] : NULL;
}

static inline guint
_weft_eventlog_raw_get_id (const WeftRaw *raw)
{
  return _weft_load (raw->data, 2, WEFT_SWAP_FOR_BIG_ENDIAN);
}

static inline WeftCursor
_weft_eventlog_raw_get_payload (const WeftRaw *raw)
{
  guint head_size =
      WEFT_EVENTLOG_EVENT_HEAD_SIZE + (raw->flags & WEFT_EVENTLOG_RAW_VARIABLE ? 2 : 0);

  return (WeftCursor){ raw->data + head_size, raw->data + raw->size, WEFT_SWAP_FOR_BIG_ENDIAN,
                       FALSE };
}

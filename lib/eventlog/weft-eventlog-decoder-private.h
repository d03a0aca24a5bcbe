/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"
#include "weft-window-private.h"

/* How far _weft_eventlog_find_block() looks ahead. */
#define WEFT_EVENTLOG_PROBE_SIZE 4096

/* All that is needed to go on framing from some byte of a log. */
typedef struct
{
  WeftEventlogHeader *header; /* not owned */
  guint64 block_end;
  guint64 time_limit; /* past which an event cannot belong to the block */
  guint16 cap;
  gboolean block_is_dated;
} WeftEventlogDecoder;

typedef enum
{
  WEFT_EVENTLOG_STOP_FULL,
  WEFT_EVENTLOG_STOP_PARTIAL, /* more bytes are needed */
  WEFT_EVENTLOG_STOP_END_MARKER,
  WEFT_EVENTLOG_STOP_UNDECLARED,
  WEFT_EVENTLOG_STOP_MISFIT, /* an event that its block cannot hold */
} WeftEventlogStop;

void _weft_eventlog_decoder_init (WeftEventlogDecoder *self, WeftEventlogHeader *header);
WeftEventlogStop _weft_eventlog_decode (WeftEventlogDecoder *decoder, WeftWindow *window,
                                        WeftRaw *found, guint *n_found, gsize *needed);
gboolean _weft_eventlog_find_block (const WeftEventlogHeader *header, WeftWindow *window,
                                    gboolean at_end);

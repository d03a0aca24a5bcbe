/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-channel-private.h"
#include "weft-source-private.h"

/* Runs a source in a thread of its own, a few batches ahead of the consumer. */
typedef struct
{
  WeftSource *source; /* the worker's, from the start until the channel ends */
  WeftChannel *channel;
  GCancellable *stop;
  gboolean keeps_input; /* open at the end, for a second pass */
  gboolean has_worker;
  gboolean started;
  gboolean ended;
} WeftFeed;

WeftFeed *_weft_feed_new (WeftSource *source);
void _weft_feed_close (WeftFeed *self);
void _weft_feed_free (WeftFeed *self);
void _weft_feed_start (WeftFeed *self, WeftOrder order, gboolean follow, WeftFilter *filter);
void _weft_feed_start_inline (WeftFeed *self, gboolean follow);
WeftBatch *_weft_feed_poll (WeftFeed *self);
WeftBatch *_weft_feed_next (WeftFeed *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFeed, _weft_feed_free)

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

/* The longest that one dispatch keeps the caller's main context busy, less room for the
 * handler that is running when the time is up. */
#define WEFT_SLICE_MICROSECONDS 3000

/* A bounded queue from one worker thread to one consumer. */
typedef struct _WeftChannel WeftChannel;

WeftChannel *_weft_channel_new (GDestroyNotify free_item);
void _weft_channel_free (WeftChannel *self);
gboolean _weft_channel_push (WeftChannel *self, gpointer item);
void _weft_channel_close (WeftChannel *self);
gpointer _weft_channel_try_pop (WeftChannel *self, gboolean *ended);
void _weft_channel_wait (WeftChannel *self, GCancellable *cancellable);
GSource *_weft_channel_attach (WeftChannel *self, GTask *task, GSourceFunc deliver);
void _weft_channel_detach (WeftChannel *self);

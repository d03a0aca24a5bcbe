/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-span.h"

G_BEGIN_DECLS

#define WEFT_TYPE_PAUSE (weft_pause_get_type ())

/**
 * WeftPauseKind:
 * @WEFT_PAUSE_KIND_COLLECTION: a collection that stops a program at work
 * @WEFT_PAUSE_KIND_IDLE: a collection that began because the program had nothing to do
 * @WEFT_PAUSE_KIND_CONCURRENT: the synchronization of a collector that otherwise runs beside the
 *   program
 *
 * Why a garbage collector has stopped a program.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_PAUSE_KIND_COLLECTION,
  WEFT_PAUSE_KIND_IDLE,
  WEFT_PAUSE_KIND_CONCURRENT,
} WeftPauseKind;

/**
 * WeftPause:
 * @begin: when the program was asked to stop
 * @end: when it could go on
 * @sync: for how many nanoseconds at the beginning the collector waited for it to stop
 * @work: the nanoseconds that the runtime's own statistics give the collection
 * @copied: how many bytes were copied
 * @balanced: how many of those were spread evenly over the collector's threads
 * @n_threads: how many threads collected, or 0 if that is not known
 * @generation: the oldest generation that was collected, or -1
 * @kind: why the program was stopped
 * @flags: how far the times can be trusted
 *
 * One stop of a program for its garbage collector. Later versions may add fields, so make one only
 * with [ctor@Weft.Pause.new].
 *
 * Since: 1.1
 */
typedef struct
{
  guint64 begin;
  guint64 end;
  guint64 sync;
  guint64 work;
  guint64 copied;
  guint64 balanced;
  guint n_threads;
  int generation;
  WeftPauseKind kind;
  WeftSpanFlags flags;
} WeftPause;

WEFT_AVAILABLE_IN_1_1
GType weft_pause_get_type (void);
WEFT_AVAILABLE_IN_1_1
WeftPause *weft_pause_new (guint64 begin, guint64 end);
WEFT_AVAILABLE_IN_1_1
WeftPause *weft_pause_copy (const WeftPause *self);
WEFT_AVAILABLE_IN_1_1
void weft_pause_free (WeftPause *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPause, weft_pause_free)

G_END_DECLS

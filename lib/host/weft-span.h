/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"
#include <glib-object.h>

G_BEGIN_DECLS

/**
 * WeftSpanKind:
 * @WEFT_SPAN_KIND_USER: a stretch that the program itself marked; these may overlap
 * @WEFT_SPAN_KIND_RUNNING: a thread ran
 * @WEFT_SPAN_KIND_GC: the garbage collector ran
 * @WEFT_SPAN_KIND_GC_SYNC: a collection was asked for and had not begun; the detail names the
 *   thread that held it up, if one did
 * @WEFT_SPAN_KIND_GC_PAUSE: on a process's track, one whole collection with its sync
 * @WEFT_SPAN_KIND_STOPPED_FOR_GC: a green thread could have run, but for a pause
 * @WEFT_SPAN_KIND_PREEMPTED: the kernel gave the thread's processor to another
 * @WEFT_SPAN_KIND_RUNNABLE: a thread that had been woken waited for a processor, or a green
 *   thread for a capability
 * @WEFT_SPAN_KIND_BLOCKED: a thread waited for something else, which the detail may name
 * @WEFT_SPAN_KIND_UNKNOWN: the records do not tell what a thread did; since 1.1
 *
 * What happened during a span. Except for the first kind, the spans of a track do not overlap.
 *
 * A detail is never translated. Weft's own keep their form: `generation N` for a collection and a
 * pause, `thread LABEL` for a sync, and the report's reason, such as `mvar`, for a blocked green
 * thread. Each is empty if it is not known.
 *
 * Since: 1.0
 */
typedef enum
{
  WEFT_SPAN_KIND_USER,
  WEFT_SPAN_KIND_RUNNING,
  WEFT_SPAN_KIND_GC,
  WEFT_SPAN_KIND_GC_SYNC,
  WEFT_SPAN_KIND_GC_PAUSE,
  WEFT_SPAN_KIND_STOPPED_FOR_GC,
  WEFT_SPAN_KIND_PREEMPTED,
  WEFT_SPAN_KIND_RUNNABLE,
  WEFT_SPAN_KIND_BLOCKED,
  WEFT_SPAN_KIND_UNKNOWN,
} WeftSpanKind;

/**
 * WeftSpanFlags:
 * @WEFT_SPAN_FLAGS_NONE: both ends were recorded
 * @WEFT_SPAN_FLAGS_UNFINISHED: the recording lacks the span's end, so the true end is not
 *   known
 * @WEFT_SPAN_FLAGS_PARKED: a blocked thread had no work, as a runtime's spare worker has; since 1.1
 * @WEFT_SPAN_FLAGS_WAKER_ASLEEP: what a GC sync waited for was asleep in the kernel; since 1.1
 * @WEFT_SPAN_FLAGS_WAKER_PREEMPTED: what a GC sync waited for had no processor; since 1.1
 *
 * How far a span can be trusted, and what else is known of it.
 *
 * Since: 1.0
 */
typedef enum /*< flags >*/
{
  WEFT_SPAN_FLAGS_NONE = 0,
  WEFT_SPAN_FLAGS_UNFINISHED = 1 << 0,
  WEFT_SPAN_FLAGS_PARKED = 1 << 1,
  WEFT_SPAN_FLAGS_WAKER_ASLEEP = 1 << 2,
  WEFT_SPAN_FLAGS_WAKER_PREEMPTED = 1 << 3,
} WeftSpanFlags;

G_END_DECLS

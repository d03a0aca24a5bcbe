/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <linux/perf_event.h>

#include "weft-plan-private.h"
#include "weft-tracefs-private.h"

/* One event. */
typedef struct
{
  const char *name;             /* the plan's, or static */
  WeftTracefsEntry *tracepoint; /* or NULL */
  struct perf_event_attr attr;
  GArray *ids;
} WeftOpenEvent;

/* The events, opened for each target on each processor. A processor's descriptors share a ring.
 * Only the first event reports maps, tasks and switches. */
typedef struct
{
  GArray *events; /* of WeftOpenEvent */
  GArray *descriptors;
  GArray *rings;
  gsize ring_size;
  GHashTable *outside_ids; /* of the descriptors that see who else wakes the recorded threads */
  guint wake_up_event;     /* which they count as, if there are any */
} WeftCounters;

typedef struct
{
  int fd;
  guint ring;
  guint event;
  gboolean is_outside; /* it watches its processor, and not the recorded threads */
} WeftDescriptor;

typedef struct
{
  int fd; /* the first of its descriptors, or -1 */
  struct perf_event_mmap_page *page;
} WeftRing;

typedef void (*WeftRingFunc) (const struct perf_event_header *record, gpointer data);

gboolean _weft_counters_open (WeftCounters *self, WeftPlan *plan, GError **error);
void _weft_counters_clear (WeftCounters *self);
void _weft_counters_set_enabled (WeftCounters *self, gboolean is_enabled);
guint64 _weft_counters_count_lost (WeftCounters *self, guint event);
gboolean _weft_counters_sample_kernel (const WeftCounters *self);
GBytes *_weft_counters_describe_tracepoints (const WeftCounters *self);
void _weft_rings_unmap (WeftCounters *self);
gboolean _weft_rings_map (WeftCounters *self, WeftPlan *plan, GError **error);
gboolean _weft_rings_drain (WeftCounters *self, WeftRingFunc take, gpointer data);
gboolean _weft_counter_attr_init (WeftOpenEvent *counter, WeftPlan *plan, gboolean is_first,
                                  GError **error);
gboolean _weft_counter_attr_settle (struct perf_event_attr *attr, WeftPlan *plan, int code);
void _weft_counter_attr_explain (const WeftOpenEvent *counter, const WeftPlan *plan, int code,
                                 int pid, GError **error);

static inline WeftOpenEvent *
_weft_counters_get (const WeftCounters *self, guint event)
{
  return &g_array_index (self->events, WeftOpenEvent, event);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-export-private.h"
#include "weft-forwarder-private.h"

/* The base of the formats that write samples and spans as they come. Its profile gets only the
 * declarations, and so has the tracks, the stacks and, at the end, the functions. */
G_DECLARE_FINAL_TYPE (WeftCollector, _weft_collector, WEFT, COLLECTOR, WeftForwarder)

struct _WeftCollector
{
  WeftForwarder parent_instance;

  WeftSinkFlags flags;
  WeftExport export;
  GArray *unique_pids; /* by process, for formats in which a pid has one name */
  GHashTable *used_pids;
  guint64 origin;
  guint64 begin;
  guint64 end;
};

/* Above any number that Linux gives a process or a thread. */
#define WEFT_FIRST_SPARE_PID (1 << 23)

/* A subclass's interface starts as a copy of the collector's. */
#define WEFT_DEFINE_COLLECTOR(Type, prefix)                                                        \
  G_DEFINE_FINAL_TYPE_WITH_CODE (Type, prefix, _weft_collector_get_type (),                        \
                                 G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

gboolean _weft_collector_run (gpointer collector, WeftJob *job, GOutputStream *stream,
                              GCancellable *cancellable, GError **error);

static inline WeftEvent *
_weft_collector_get_event (gpointer self, guint id)
{
  return _weft_forwarder_get_profile (self)->events->pdata[id];
}

static inline WeftTrack *
_weft_collector_get_track (gpointer self, guint id)
{
  return _weft_forwarder_get_profile (self)->tracks->pdata[id];
}

static inline WeftCounter *
_weft_collector_get_counter (gpointer self, guint id)
{
  return _weft_forwarder_get_profile (self)->counters->pdata[id];
}

static inline int
_weft_collector_get_pid (gpointer self, const WeftProcess *process)
{
  return g_array_index (((WeftCollector *) self)->unique_pids, int, process->item.id);
}

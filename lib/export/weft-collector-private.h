/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

typedef struct
{
  char *name;
  char *unit;
} WeftCollectedEvent;

typedef struct
{
  int pid;
  int unique_pid; /* for formats in which a pid has one name */
  char *name;
} WeftCollectedProcess;

typedef struct
{
  guint process;
  WeftTrackKind kind;
  int number;
  char *name;
} WeftCollectedTrack;

typedef struct
{
  guint process;
  char *group;
  char *name;
  char *unit;
} WeftCollectedCounter;

/* The base of Weft's own sinks. It keeps the declarations, by id and with their latest names, so
 * that a subclass overrides only the functions that its format has a use for. */
G_DECLARE_FINAL_TYPE (WeftCollector, _weft_collector, WEFT, COLLECTOR, GObject)

struct _WeftCollector
{
  GObject parent_instance;

  WeftSinkFlags flags;
  WeftJob *job;
  GOutputStream *stream;
  GCancellable *cancellable;
  gboolean by_period;

  GArray *events;
  GArray *processes;
  GArray *tracks;
  GArray *counters;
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

const WeftSinkInterface *_weft_collector_get_interface (void);
gboolean _weft_collector_run (gpointer collector, WeftJob *job, GOutputStream *stream,
                              GCancellable *cancellable, GError **error);
gboolean _weft_collector_refuse (gpointer collector, const char *lack, const char *advice,
                                 GError **error);
gboolean _weft_collector_refuse_samples (gpointer collector, GError **error);

static inline WeftCollectedEvent *
_weft_collector_get_event (gpointer self, guint id)
{
  return &g_array_index (((WeftCollector *) self)->events, WeftCollectedEvent, id);
}

static inline WeftCollectedProcess *
_weft_collector_get_process (gpointer self, guint id)
{
  return &g_array_index (((WeftCollector *) self)->processes, WeftCollectedProcess, id);
}

static inline WeftCollectedTrack *
_weft_collector_get_track (gpointer self, guint id)
{
  return &g_array_index (((WeftCollector *) self)->tracks, WeftCollectedTrack, id);
}

static inline WeftCollectedCounter *
_weft_collector_get_counter (gpointer self, guint id)
{
  return &g_array_index (((WeftCollector *) self)->counters, WeftCollectedCounter, id);
}

static inline WeftCollectedProcess *
_weft_collector_get_owner (gpointer self, guint track)
{
  return _weft_collector_get_process (self, _weft_collector_get_track (self, track)->process);
}

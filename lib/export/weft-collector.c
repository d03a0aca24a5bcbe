/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-collector-private.h"
#include "weft-exporters-private.h"
#include "weft-filtering-private.h"

static void
event_clear (gpointer data)
{
  g_free (((WeftCollectedEvent *) data)->name);
  g_free (((WeftCollectedEvent *) data)->unit);
}

static void
process_clear (gpointer data)
{
  g_free (((WeftCollectedProcess *) data)->name);
}

static void
track_clear (gpointer data)
{
  g_free (((WeftCollectedTrack *) data)->name);
}

static void
counter_clear (gpointer data)
{
  g_free (((WeftCollectedCounter *) data)->group);
  g_free (((WeftCollectedCounter *) data)->name);
  g_free (((WeftCollectedCounter *) data)->unit);
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return WEFT_SINK_FLAGS_THREAD_SAFE | WEFT_COLLECTOR (sink)->flags;
}

static gboolean
add_event (WeftSink *sink, guint id, const char *name, const char *unit, GError **error)
{
  *(WeftCollectedEvent *) _weft_array_reach (WEFT_COLLECTOR (sink)->events, id) =
      (WeftCollectedEvent){ g_strdup (name), g_strdup (unit) };
  return TRUE;
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  WeftCollector *self = WEFT_COLLECTOR (sink);
  WeftCollectedProcess *process = _weft_array_reach (self->processes, id);

  if (process->name == NULL)
    process->unique_pid = pid > 0 && g_hash_table_add (self->used_pids, GINT_TO_POINTER (pid))
                              ? pid
                              : WEFT_FIRST_SPARE_PID + (int) id;
  process_clear (process);
  process->pid = pid;
  process->name = g_strdup (name);
  return TRUE;
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  WeftCollectedTrack *track = _weft_array_reach (WEFT_COLLECTOR (sink)->tracks, id);

  track_clear (track);
  *track = (WeftCollectedTrack){ process, kind, number, g_strdup (name) };
  return TRUE;
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  *(WeftCollectedCounter *) _weft_array_reach (WEFT_COLLECTOR (sink)->counters, id) =
      (WeftCollectedCounter){ process, g_strdup (group), g_strdup (name), g_strdup (unit) };
  return TRUE;
}

static gboolean
set_time_range (WeftSink *sink, guint64 origin, guint64 begin, guint64 end, GError **error)
{
  WEFT_COLLECTOR (sink)->origin = origin;
  WEFT_COLLECTOR (sink)->begin = begin;
  WEFT_COLLECTOR (sink)->end = end;
  return TRUE;
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->get_flags = get_flags;
  iface->add_event = add_event;
  iface->add_process = add_process;
  iface->add_track = add_track;
  iface->add_counter = add_counter;
  iface->set_time_range = set_time_range;
}

G_DEFINE_TYPE_WITH_CODE (WeftCollector, _weft_collector, G_TYPE_OBJECT,
                         G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
finalize (GObject *object)
{
  WeftCollector *self = WEFT_COLLECTOR (object);

  g_array_unref (self->events);
  g_array_unref (self->processes);
  g_array_unref (self->tracks);
  g_array_unref (self->counters);
  g_hash_table_unref (self->used_pids);

  G_OBJECT_CLASS (_weft_collector_parent_class)->finalize (object);
}

static void
_weft_collector_class_init (WeftCollectorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
_weft_collector_init (WeftCollector *self)
{
  self->events = _weft_array_new (sizeof (WeftCollectedEvent), event_clear);
  self->processes = _weft_array_new (sizeof (WeftCollectedProcess), process_clear);
  self->tracks = _weft_array_new (sizeof (WeftCollectedTrack), track_clear);
  self->counters = _weft_array_new (sizeof (WeftCollectedCounter), counter_clear);
  self->used_pids = g_hash_table_new (NULL, NULL);
  self->by_period = TRUE;
}

/* The collector's own functions, for a subclass that overrides one. */
const WeftSinkInterface *
_weft_collector_get_interface (void)
{
  return g_type_interface_peek (g_type_class_peek (_weft_collector_get_type ()), WEFT_TYPE_SINK);
}

/* Loads the job into the collector, whose finish function writes to @stream. */
gboolean
_weft_collector_run (gpointer collector, WeftJob *job, GOutputStream *stream,
                     GCancellable *cancellable, GError **error)
{
  WeftCollector *self = collector;
  const char *weight = weft_job_get_option (job, "weight");

  self->job = job;
  self->stream = stream;
  self->cancellable = cancellable;
  self->by_period = g_strcmp0 (weight, "samples") != 0;
  if (weight == NULL || !self->by_period || g_str_equal (weight, "period"))
    return weft_job_load (job, WEFT_SINK (self), cancellable, error);
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                       _ ("--weight takes “period” or “samples”"));
  return FALSE;
}

/* For a format that has nothing to show. @advice says what to record. */
gboolean
_weft_collector_refuse (gpointer collector, const char *lack, const char *advice, GError **error)
{
  WeftJob *job = WEFT_COLLECTOR (collector)->job;
  const char *name = weft_input_get_name (weft_job_get_inputs (job)->pdata[0]);

  if (weft_filter_is_empty (weft_job_get_filter (job)))
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, "%s: %s; %s", name, lack, advice);
  else
    g_set_error (
        error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
        _ ("%s: %s in what the filters let pass; weft report shows what the recording has"), name,
        lack);
  return FALSE;
}

gboolean
_weft_collector_refuse_samples (gpointer collector, GError **error)
{
  return _weft_collector_refuse (
      collector, _ ("there are no samples"),
      _ ("record with perf record -g, or run a profiled Haskell program with +RTS -p -l"), error);
}

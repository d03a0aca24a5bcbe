/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-collector-private.h"

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return WEFT_SINK_FLAGS_THREAD_SAFE | WEFT_COLLECTOR (sink)->flags;
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  WeftCollector *self = WEFT_COLLECTOR (sink);

  if (id == self->unique_pids->len)
    {
      int unique = pid > 0 && g_hash_table_add (self->used_pids, GINT_TO_POINTER (pid))
                       ? pid
                       : WEFT_FIRST_SPARE_PID + (int) id;

      g_array_append_val (self->unique_pids, unique);
    }
  return weft_sink_add_process (WEFT_SINK (self->export.profile), id, pid, name, error);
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
  iface->add_process = add_process;
  iface->set_time_range = set_time_range;
  /* Without these, a subclass gets their data through add_sample and add_span. */
  iface->add_samples = NULL;
  iface->add_linked_span = NULL;
  iface->add_pause = NULL;
  iface->add_span_parts = NULL;
}

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (WeftCollector, _weft_collector, _weft_forwarder_get_type (),
                                  G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
finalize (GObject *object)
{
  WeftCollector *self = WEFT_COLLECTOR (object);

  g_array_unref (self->unique_pids);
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
  self->unique_pids = g_array_new (FALSE, FALSE, sizeof (int));
  self->used_pids = g_hash_table_new (NULL, NULL);
}

/* Loads the job into the collector, which writes to @stream. */
gboolean
_weft_collector_run (gpointer collector, WeftJob *job, GOutputStream *stream,
                     GCancellable *cancellable, GError **error)
{
  WeftCollector *self = collector;

  return _weft_export_init (&self->export, job, _weft_forwarder_get_profile (self), stream,
                            cancellable, error) &&
         weft_job_load (job, WEFT_SINK (self), cancellable, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-archive-export-private.h"
#include "weft-collector-private.h"
#include "weft-exporters-private.h"
#include "weft-exporters.h"
#include "weft-rewriters-private.h"

typedef struct
{
  const char *type_name;
  const char *name;
  const char *title;
  const char *extension;
  gboolean is_text;
  GType (*get_sink_type) (void); /* NULL if the format needs more than a sink */
  gboolean (*write) (WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
                     GError **error);
} Format;

/* Extension points hold types, so each row becomes a type whose class points back at the row. */
static const Format formats[] = {
  { "WeftSyscapExporter", "syscap", N_ ("Sysprof capture"), ".syscap",
    .write = _weft_write_syscap },
  { "WeftFoldedExporter", "folded", N_ ("Folded stacks"), ".folded", TRUE,
    .write = _weft_write_folded },
  { "WeftFlamegraphExporter", "flamegraph", N_ ("Flame graph"), ".svg", TRUE,
    .write = _weft_write_flamegraph },
  { "WeftHeapExporter", "heap", N_ ("Heap profile chart"), ".heap.svg", TRUE,
    .write = _weft_write_heap_chart },
  { "WeftPprofExporter", "pprof", N_ ("pprof profile"), ".pb.gz", FALSE,
    .write = _weft_write_pprof },
  { "WeftTraceExporter", "trace", N_ ("Trace Event JSON"), ".json", TRUE, _weft_trace_get_type },
  { "WeftEventlogExporter", "eventlog", N_ ("GHC eventlog"), ".eventlog",
    .write = _weft_write_eventlog },
  { "WeftPerfExporter", "perf", N_ ("perf recording"), ".data", .write = _weft_write_perf },
  { "WeftArchiveExporter", "archive", N_ ("Archive with symbols"), ".tar.zst",
    .write = _weft_write_archive },
  { "WeftFirefoxExporter", "firefox", N_ ("Firefox Profiler profile"), ".json.gz",
    .write = _weft_write_firefox },
};

typedef struct
{
  GObjectClass parent_class;
  const Format *format;
} ExporterClass;

static const Format *
get_format (WeftExporter *self)
{
  return ((ExporterClass *) G_OBJECT_GET_CLASS (self))->format;
}

static const char *
get_name (WeftExporter *self)
{
  return get_format (self)->name;
}

static const char *
get_title (WeftExporter *self)
{
  return _ (get_format (self)->title);
}

static const char *
get_extension (WeftExporter *self)
{
  return get_format (self)->extension;
}

static gboolean
is_text (WeftExporter *self)
{
  return get_format (self)->is_text;
}

static gboolean
write_job (WeftExporter *self, WeftJob *job, GOutputStream *stream, GCancellable *cancellable,
           GError **error)
{
  const Format *format = get_format (self);
  g_autoptr (GObject) sink =
      format->get_sink_type != NULL ? g_object_new (format->get_sink_type (), NULL) : NULL;

  return sink != NULL ? _weft_collector_run (sink, job, stream, cancellable, error)
                      : format->write (job, stream, cancellable, error);
}

static void
class_init (gpointer klass, gpointer format)
{
  ((ExporterClass *) klass)->format = format;
}

static void
exporter_init (gpointer data, gpointer unused)
{
  WeftExporterInterface *iface = data;

  iface->get_name = get_name;
  iface->get_title = get_title;
  iface->get_extension = get_extension;
  iface->is_text = is_text;
  iface->write = write_job;
}

/**
 * weft_get_exporter_types:
 * @n_types: (out): how many there are
 *
 * Lists Weft's own exporters, for the plugin and for programs that do without it. Each type
 * implements [iface@Weft.Exporter] and has no properties.
 *
 * Returns: (transfer none) (array length=n_types): their types
 *
 * Since: 1.0
 */
const GType *
weft_get_exporter_types (guint *n_types)
{
  static GType types[G_N_ELEMENTS (formats)];
  static gsize registered;

  if (g_once_init_enter (&registered))
    {
      for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
        {
          GTypeInfo info = { sizeof (ExporterClass), .class_init = class_init,
                             .class_data = &formats[i], .instance_size = sizeof (GObject) };

          types[i] = g_type_register_static (G_TYPE_OBJECT, formats[i].type_name, &info,
                                             G_TYPE_FLAG_FINAL);
          g_type_add_interface_static (types[i], WEFT_TYPE_EXPORTER,
                                       &(GInterfaceInfo){ exporter_init });
        }
      g_once_init_leave (&registered, TRUE);
    }
  *n_types = G_N_ELEMENTS (formats);
  return types;
}

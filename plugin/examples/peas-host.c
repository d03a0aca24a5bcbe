/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Finds Weft through libpeas, and imports a recording into a sink of its own: peas-host FOLDER FILE
 */

#include <libpeas/peas.h>
#include <weft-host.h>

G_DECLARE_FINAL_TYPE (HostModel, host_model, HOST, MODEL, GObject)

struct _HostModel
{
  GObject parent_instance;
  guint n_samples;
};

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  HOST_MODEL (sink)->n_samples++;
  return TRUE;
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_sample = add_sample;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (HostModel, host_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
host_model_class_init (HostModelClass *klass)
{
}

static void
host_model_init (HostModel *self)
{
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argc == 3 ? argv[2] : "perf.data");
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);
  g_autoptr (HostModel) model = g_object_new (host_model_get_type (), NULL);
  g_autoptr (PeasEngine) engine = peas_engine_new ();
  g_autoptr (WeftJob) job = weft_job_new ();
  g_autoptr (GObject) importer = NULL;
  g_autoptr (GError) error = NULL;
  PeasPluginInfo *info;

  peas_engine_add_search_path (engine, argc > 1 ? argv[1] : ".", NULL);
  info = peas_engine_get_plugin_info (engine, "weft");
  if (info == NULL || !peas_engine_load_plugin (engine, info))
    {
      g_printerr ("The plugin weft is not in that folder\n");
      return 1;
    }
  importer = peas_engine_create_extension (engine, info, WEFT_TYPE_IMPORTER, NULL);

  weft_job_set_importer (job, WEFT_IMPORTER (importer));
  weft_job_add_input (job, input);
  if (!weft_job_load (job, WEFT_SINK (model), NULL, &error))
    g_printerr ("%s\n", error->message);
  g_print ("%u samples\n", model->n_samples);
  return error != NULL;
}

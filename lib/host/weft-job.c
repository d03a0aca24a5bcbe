/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-builder-private.h"
#include "weft-error.h"
#include "weft-job-private.h"

/* Each step wakes the caller's thread, which takes a core from the work. */
#define PROGRESS_STEPS 100

/**
 * WeftJob:
 *
 * One import or conversion: its inputs and options, its progress, and the notices that it gave
 * rise to. Set it up, then run it once, into a sink, a stream or a file.
 *
 * Since: 1.0
 */
struct _WeftJob
{
  GObject parent_instance;

  WeftImporter *importer;
  WeftImporter *loader; /* the one that has loaded all inputs, if one has */
  GPtrArray *inputs;
  WeftFilter *filter;
  GHashTable *options; /* name to GPtrArray of values */
  GPtrArray *notices;
  GSource *announcer; /* notifies progress in the caller's context while a worker runs */
  int progress;
  gboolean has_loaded;
  gboolean has_written;
};

enum
{
  PROP_PROGRESS = 1,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (WeftJob, weft_job, G_TYPE_OBJECT)

static void
weft_job_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_PROGRESS)
    g_value_set_double (value, weft_job_get_progress (WEFT_JOB (object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_job_finalize (GObject *object)
{
  WeftJob *self = WEFT_JOB (object);

  g_clear_object (&self->importer);
  g_clear_object (&self->loader);
  g_clear_object (&self->filter);
  g_ptr_array_unref (self->inputs);
  g_hash_table_unref (self->options);
  g_ptr_array_unref (self->notices);

  G_OBJECT_CLASS (weft_job_parent_class)->finalize (object);
}

static void
weft_job_class_init (WeftJobClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_job_get_property;
  object_class->finalize = weft_job_finalize;

  /* GLib sets up its C locale at the first use. A thread that has to wait for that is left with an
   * errno, which g_ascii_string_to_unsigned() takes for a bad number. */
  g_ascii_strtoull ("0", NULL, 10);

  /**
   * WeftJob:progress:
   *
   * How much is done, from 0 to 1. An asynchronous job notifies it in the caller's main context.
   *
   * Since: 1.0
   */
  properties[PROP_PROGRESS] = g_param_spec_double ("progress", NULL, NULL, 0, 1, 0,
                                                   G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_job_init (WeftJob *self)
{
  self->filter = weft_filter_new ();
  self->inputs = g_ptr_array_new_with_free_func (g_object_unref);
  self->options =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
}

/**
 * weft_job_new:
 *
 * Creates a job.
 *
 * Returns: (transfer full): a job with no inputs
 *
 * Since: 1.0
 */
WeftJob *
weft_job_new (void)
{
  return g_object_new (WEFT_TYPE_JOB, NULL);
}

WeftJob *
_weft_job_new_with_options_of (WeftJob *other)
{
  WeftJob *self = weft_job_new ();

  g_hash_table_unref (self->options);
  self->options = g_hash_table_ref (other->options);
  return self;
}

/**
 * weft_job_add_input:
 * @self: the job
 * @input: the recording
 *
 * Adds a recording. Several are put on one timeline, and may be of different formats.
 *
 * Since: 1.0
 */
void
weft_job_add_input (WeftJob *self, WeftInput *input)
{
  g_return_if_fail (WEFT_IS_JOB (self) && WEFT_IS_INPUT (input));

  g_ptr_array_add (self->inputs, g_object_ref (input));
}

/**
 * weft_job_add_file:
 * @self: the job
 * @file: the recording
 *
 * Adds an input for a file or a folder.
 *
 * Since: 1.0
 */
void
weft_job_add_file (WeftJob *self, GFile *file)
{
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);

  weft_job_add_input (self, input);
}

/**
 * weft_job_get_inputs:
 * @self: the job
 *
 * Lists the inputs.
 *
 * Returns: (transfer none) (element-type WeftInput): the recordings
 *
 * Since: 1.0
 */
GPtrArray *
weft_job_get_inputs (WeftJob *self)
{
  g_return_val_if_fail (WEFT_IS_JOB (self), NULL);

  return self->inputs;
}

/**
 * weft_job_set_importer:
 * @self: the job
 * @importer: (nullable): the importer
 *
 * Chooses the importer, for a host that has found its own. Otherwise the registry is asked.
 *
 * Since: 1.0
 */
void
weft_job_set_importer (WeftJob *self, WeftImporter *importer)
{
  g_return_if_fail (WEFT_IS_JOB (self));

  g_set_object (&self->importer, importer);
}

WeftImporter *
_weft_job_get_importer (WeftJob *self)
{
  return self->importer;
}

void
_weft_job_set_loader (WeftJob *self, WeftImporter *loader)
{
  g_set_object (&self->loader, loader);
}

WeftImporter *
_weft_job_get_loader (WeftJob *self)
{
  return self->loader;
}

/**
 * weft_job_set_filter:
 * @self: the job
 * @filter: the filter
 *
 * Chooses the part of the recordings that the job covers.
 *
 * Since: 1.0
 */
void
weft_job_set_filter (WeftJob *self, WeftFilter *filter)
{
  g_return_if_fail (WEFT_IS_JOB (self) && WEFT_IS_FILTER (filter));

  g_set_object (&self->filter, filter);
}

/**
 * weft_job_get_filter:
 * @self: the job
 *
 * Gets the job's filter.
 *
 * Returns: (transfer none): its filter, which at first lets everything pass
 *
 * Since: 1.0
 */
WeftFilter *
weft_job_get_filter (WeftJob *self)
{
  g_return_val_if_fail (WEFT_IS_JOB (self), NULL);

  return self->filter;
}

/**
 * weft_job_add_option:
 * @self: the job
 * @name: the option's name
 * @value: (type filename): its value
 *
 * Adds a value for an option. Importers and exporters ignore options that they do not know.
 * Weft's own are those of the `weft convert` flags: `weight`, `clock-offset`, `sysroot`,
 * `debug-dir` and `kallsyms`; and `inline` and `green-threads`, which are on if the value is
 * `true`.
 *
 * Since: 1.0
 */
void
weft_job_add_option (WeftJob *self, const char *name, const char *value)
{
  GPtrArray *values;

  g_return_if_fail (WEFT_IS_JOB (self) && name != NULL && value != NULL);

  values = g_hash_table_lookup (self->options, name);
  if (values == NULL)
    {
      values = g_ptr_array_new_null_terminated (1, g_free, TRUE);
      g_hash_table_insert (self->options, g_strdup (name), values);
    }
  g_ptr_array_add (values, g_strdup (value));
}

/**
 * weft_job_get_option_values:
 * @self: the job
 * @name: the option's name
 *
 * Looks up an option that may be repeated.
 *
 * Returns: (transfer none) (nullable) (array zero-terminated=1) (element-type filename): all
 *   its values
 *
 * Since: 1.0
 */
const char *const *
weft_job_get_option_values (WeftJob *self, const char *name)
{
  GPtrArray *values;

  g_return_val_if_fail (WEFT_IS_JOB (self) && name != NULL, NULL);

  values = g_hash_table_lookup (self->options, name);
  return values != NULL ? (const char *const *) values->pdata : NULL;
}

/**
 * weft_job_get_option:
 * @self: the job
 * @name: the option's name
 *
 * Looks up an option that has one value.
 *
 * Returns: (nullable) (type filename): its last value
 *
 * Since: 1.0
 */
const char *
weft_job_get_option (WeftJob *self, const char *name)
{
  const char *const *values = weft_job_get_option_values (self, name);

  return values != NULL ? values[g_strv_length ((char **) values) - 1] : NULL;
}

/**
 * weft_job_add_notice:
 * @self: the job
 * @notice: the notice
 *
 * For importers and exporters: tells the user something. It reaches the sink before the end.
 *
 * Since: 1.0
 */
void
weft_job_add_notice (WeftJob *self, WeftNotice *notice)
{
  g_return_if_fail (WEFT_IS_JOB (self) && notice != NULL);

  g_ptr_array_add (self->notices, weft_notice_ref (notice));
}

/**
 * weft_job_get_notices:
 * @self: the job
 *
 * Lists the notices.
 *
 * Returns: (transfer none) (element-type WeftNotice): the notices of a job that has ended
 *
 * Since: 1.0
 */
GPtrArray *
weft_job_get_notices (WeftJob *self)
{
  g_return_val_if_fail (WEFT_IS_JOB (self), NULL);

  return self->notices;
}

/**
 * weft_job_get_progress:
 * @self: the job
 *
 * Gets [property@Weft.Job:progress].
 *
 * Returns: how much is done, from 0 to 1
 *
 * Since: 1.0
 */
double
weft_job_get_progress (WeftJob *self)
{
  g_return_val_if_fail (WEFT_IS_JOB (self), 0);

  return (double) g_atomic_int_get (&self->progress) / PROGRESS_STEPS;
}

void
_weft_job_notify_progress (WeftJob *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROGRESS]);
}

/**
 * weft_job_report_progress:
 * @self: the job
 * @progress: from 0 to 1
 *
 * For importers and exporters: says how much is done.
 *
 * Since: 1.0
 */
void
weft_job_report_progress (WeftJob *self, double progress)
{
  int steps = (int) (CLAMP (progress, 0, 1) * PROGRESS_STEPS);

  g_return_if_fail (WEFT_IS_JOB (self));

  if (steps <= g_atomic_int_get (&self->progress))
    return;
  g_atomic_int_set (&self->progress, steps);
  if (self->announcer != NULL)
    g_source_set_ready_time (self->announcer, 0);
  else
    _weft_job_notify_progress (self);
}

static gboolean
announce (GSource *source, GSourceFunc callback, gpointer self)
{
  g_source_set_ready_time (source, -1);
  _weft_job_notify_progress (self);
  return G_SOURCE_CONTINUE;
}

/* Sends progress to @context until _weft_job_end_announcing(). FALSE if the job is running. */
gboolean
_weft_job_begin_announcing (WeftJob *self, GMainContext *context, int priority)
{
  static GSourceFuncs funcs = { .dispatch = announce };

  if (self->announcer != NULL)
    return FALSE;
  self->announcer = g_source_new (&funcs, sizeof (GSource));
  g_source_set_callback (self->announcer, NULL, self, NULL);
  g_source_set_priority (self->announcer, priority);
  g_source_attach (self->announcer, context);
  return TRUE;
}

void
_weft_job_end_announcing (WeftJob *self)
{
  g_source_destroy (self->announcer);
  g_clear_pointer (&self->announcer, g_source_unref);
  _weft_job_notify_progress (self);
}

static gboolean
check_ready (WeftJob *self, gboolean has_run, GError **error)
{
  if (has_run)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED,
                         _ ("the job has run already; make a new one, with new inputs"));
  else if (self->inputs->len == 0)
    g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION, _ ("the job has no input"));
  else if (weft_filter_get_values (self->filter, WEFT_FILTER_KEY_KIND) != NULL)
    g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                         _ ("only a reader can choose records by their kind"));
  else
    return TRUE;
  return FALSE;
}

static gboolean
finish_sink (WeftJob *self, WeftSink *sink, GError **error)
{
  for (guint i = 0; i < self->notices->len; i++)
    if (!weft_sink_add_notice (sink, self->notices->pdata[i], error))
      return FALSE;
  return weft_sink_finish (sink, error);
}

/**
 * weft_job_load:
 * @self: the job
 * @sink: the sink
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Imports the inputs into a sink, in the calling thread. After damage the sink has been given
 * what was readable, and has been finished.
 *
 * Returns: whether all was read and was sound
 *
 * Since: 1.0
 */
gboolean
weft_job_load (WeftJob *self, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;

  g_return_val_if_fail (WEFT_IS_JOB (self) && WEFT_IS_SINK (sink), FALSE);
  if (!check_ready (self, self->has_loaded, error))
    return FALSE;
  self->has_loaded = TRUE;

  if (_weft_build (self, self->importer, sink, cancellable, &failure) ||
      weft_error_is_damage (failure))
    {
      if (!finish_sink (self, sink, error))
        return FALSE;
      weft_job_report_progress (self, 1);
    }
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/**
 * weft_job_write:
 * @self: the job
 * @exporter: the output's format
 * @stream: where to write; it need not seek, and is left open
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Converts the inputs into a stream, in the calling thread. After damage the output is whole,
 * and holds what was readable.
 *
 * Returns: whether all was written and the inputs were sound
 *
 * Since: 1.0
 */
gboolean
weft_job_write (WeftJob *self, WeftExporter *exporter, GOutputStream *stream,
                GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_JOB (self), FALSE);

  if (!check_ready (self, self->has_loaded || self->has_written, error) ||
      !_weft_job_check_stream (self, stream, error))
    return FALSE;
  self->has_written = TRUE;

  if (weft_exporter_write (exporter, self, stream, cancellable, error))
    {
      weft_job_report_progress (self, 1);
      return TRUE;
    }
  if (error != NULL && *error == NULL)
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_FAILED, _ ("%s failed in %s"),
                 G_OBJECT_TYPE_NAME (exporter), "write");
  return FALSE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-job-private.h"
#include "weft-relay-private.h"
#include "weft-sink-private.h"

/* Belongs to the caller's task and is freed in the caller's thread, as bindings require. */
typedef struct
{
  GObject *target; /* a sink, a stream or a file */
  WeftExporter *exporter;
  WeftRelay *relay;
  GError *worker_error;
  GError *sink_error;
  guint n_running; /* of the worker and the replay */
} Run;

static void
run_free (gpointer data)
{
  Run *run = data;

  g_object_unref (run->target);
  g_clear_object (&run->exporter);
  g_clear_object (&run->relay);
  g_clear_error (&run->worker_error);
  g_clear_error (&run->sink_error);
  g_free (run);
}

/* GTask's pool would run no more than ten jobs at once, and long ones would starve its other users.
 */
static gpointer
work (gpointer data)
{
  g_autoptr (GTask) worker = data;
  GTask *task = g_task_get_task_data (worker);
  GCancellable *cancellable = g_task_get_cancellable (task);
  WeftJob *self = g_task_get_source_object (task);
  Run *run = g_task_get_task_data (task);

  if (run->relay != NULL)
    {
      weft_job_load (self, WEFT_SINK (run->relay), cancellable, &run->worker_error);
      _weft_channel_close (_weft_relay_get_channel (run->relay));
    }
  else if (run->exporter == NULL)
    weft_job_load (self, WEFT_SINK (run->target), cancellable, &run->worker_error);
  else if (G_IS_FILE (run->target))
    weft_job_save (self, run->exporter, G_FILE (run->target), cancellable, &run->worker_error);
  else
    weft_job_write (self, run->exporter, G_OUTPUT_STREAM (run->target), cancellable,
                    &run->worker_error);
  g_task_return_boolean (worker, TRUE);
  return NULL;
}

static void
end_part (GTask *task)
{
  Run *run = g_task_get_task_data (task);
  GError **error = run->sink_error != NULL ? &run->sink_error : &run->worker_error;

  if (--run->n_running > 0)
    return;
  if (run->exporter == NULL)
    _weft_sink_set_busy (WEFT_SINK (run->target), FALSE);
  _weft_job_end_announcing (g_task_get_source_object (task));
  if (*error != NULL)
    g_task_return_error (task, g_steal_pointer (error));
  else
    g_task_return_boolean (task, TRUE);
}

static void
on_worked (GObject *unused, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  end_part (task);
}

static gboolean
replay (gpointer task)
{
  Run *run = g_task_get_task_data (task);
  WeftChannel *channel = _weft_relay_get_channel (run->relay);

  if (_weft_relay_replay (run->relay, WEFT_SINK (run->target), g_task_get_cancellable (task),
                          &run->sink_error))
    {
      _weft_job_notify_progress (g_task_get_source_object (task));
      return G_SOURCE_CONTINUE;
    }
  _weft_channel_close (channel);
  _weft_channel_detach (channel);
  end_part (task);
  return G_SOURCE_REMOVE;
}

static void
start (WeftJob *self, gpointer tag, WeftExporter *exporter, gpointer target, int priority,
       GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_autoptr (GTask) worker = NULL;
  WeftSinkFlags flags =
      exporter == NULL ? weft_sink_get_flags (target) : WEFT_SINK_FLAGS_THREAD_SAFE;
  GThread *thread;
  Run *run;

  g_task_set_source_tag (task, tag);
  g_task_set_priority (task, priority);
  /* An output that is already in place must not be reported as cancelled. */
  g_task_set_check_cancellable (task, FALSE);
  if (!_weft_job_begin_announcing (self, g_task_get_context (task), priority))
    {
      g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_PENDING, "%s",
                               _ ("The job is already running"));
      return;
    }

  run = g_new0 (Run, 1);
  run->target = g_object_ref (target);
  g_set_object (&run->exporter, exporter);
  run->n_running = 1;
  g_task_set_task_data (task, run, run_free);
  if (exporter == NULL)
    _weft_sink_set_busy (target, TRUE);
  if ((flags & WEFT_SINK_FLAGS_THREAD_SAFE) == 0)
    {
      run->relay = _weft_relay_new (flags);
      run->n_running++;
      _weft_channel_attach (_weft_relay_get_channel (run->relay), task, replay);
    }

  worker = g_task_new (NULL, cancellable, on_worked, g_object_ref (task));
  g_task_set_task_data (worker, task, NULL);
  g_task_set_priority (worker, priority);
  thread = g_thread_try_new ("weft-job", work, g_object_ref (worker), &run->worker_error);
  if (thread != NULL)
    {
      g_thread_unref (thread);
      return;
    }
  if (run->relay != NULL)
    _weft_channel_close (_weft_relay_get_channel (run->relay));
  g_task_return_boolean (worker, TRUE);
  g_object_unref (worker);
}

static gboolean
finish (WeftJob *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

/**
 * weft_job_load_async:
 * @self: the job
 * @sink: the sink
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [method@Weft.Job.load] in a thread. The sink is called from the thread-default main
 * context, in slices of about 4 ms, unless it declares itself thread-safe.
 *
 * Since: 1.0
 */
void
weft_job_load_async (WeftJob *self, WeftSink *sink, int io_priority, GCancellable *cancellable,
                     GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (WEFT_IS_JOB (self) && WEFT_IS_SINK (sink));

  start (self, weft_job_load_async, NULL, sink, io_priority, cancellable, callback, user_data);
}

/**
 * weft_job_load_finish:
 * @self: the job
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@Weft.Job.load_async].
 *
 * Returns: whether all was read and was sound
 *
 * Since: 1.0
 */
gboolean
weft_job_load_finish (WeftJob *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

/**
 * weft_job_write_async:
 * @self: the job
 * @exporter: the output's format
 * @stream: where to write
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [method@Weft.Job.write] in a thread.
 *
 * Since: 1.0
 */
void
weft_job_write_async (WeftJob *self, WeftExporter *exporter, GOutputStream *stream, int io_priority,
                      GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (WEFT_IS_JOB (self) && WEFT_IS_EXPORTER (exporter) &&
                    G_IS_OUTPUT_STREAM (stream));

  start (self, weft_job_write_async, exporter, stream, io_priority, cancellable, callback,
         user_data);
}

/**
 * weft_job_write_finish:
 * @self: the job
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@Weft.Job.write_async].
 *
 * Returns: whether all was written and the inputs were sound
 *
 * Since: 1.0
 */
gboolean
weft_job_write_finish (WeftJob *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

/**
 * weft_job_save_async:
 * @self: the job
 * @exporter: the output's format
 * @file: where to write
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [method@Weft.Job.save] in a thread.
 *
 * Since: 1.0
 */
void
weft_job_save_async (WeftJob *self, WeftExporter *exporter, GFile *file, int io_priority,
                     GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (WEFT_IS_JOB (self) && WEFT_IS_EXPORTER (exporter) && G_IS_FILE (file));

  start (self, weft_job_save_async, exporter, file, io_priority, cancellable, callback, user_data);
}

/**
 * weft_job_save_finish:
 * @self: the job
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@Weft.Job.save_async].
 *
 * Returns: whether all was written and the inputs were sound
 *
 * Since: 1.0
 */
gboolean
weft_job_save_finish (WeftJob *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

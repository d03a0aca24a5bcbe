/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-reader.h"
#include "weft-registry.h"

/**
 * weft_reader_open_input:
 * @input: the recording
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Opens a recording with the reader that its content calls for, found among the registry's
 * importers.
 *
 * Returns: (transfer full): a reader that has read the header
 *
 * Since: 1.0
 */
WeftReader *
weft_reader_open_input (WeftInput *input, GCancellable *cancellable, GError **error)
{
  WeftImporter *importer;

  g_return_val_if_fail (WEFT_IS_INPUT (input), NULL);

  importer = weft_registry_find_importer (weft_registry_get_default (), input, cancellable, error);
  return importer != NULL ? weft_importer_open_reader (importer, input, cancellable, error) : NULL;
}

/**
 * weft_reader_open:
 * @file: the recording
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Opens a file as [func@Weft.Reader.open_input] does.
 *
 * Returns: (transfer full): a reader that has read the header
 *
 * Since: 1.0
 */
WeftReader *
weft_reader_open (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);

  return weft_reader_open_input (input, cancellable, error);
}

/**
 * weft_reader_open_stream:
 * @stream: the recording
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Opens a stream as [func@Weft.Reader.open_input] does.
 *
 * Returns: (transfer full): a reader that has read the header
 *
 * Since: 1.0
 */
WeftReader *
weft_reader_open_stream (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, NULL);

  return weft_reader_open_input (input, cancellable, error);
}

static void
open_in_thread (GTask *task, gpointer source, gpointer input, GCancellable *cancellable)
{
  GError *error = NULL;
  WeftReader *reader = weft_reader_open_input (input, cancellable, &error);

  if (reader != NULL)
    g_task_return_pointer (task, reader, g_object_unref);
  else
    g_task_return_error (task, error);
}

/**
 * weft_reader_open_input_async:
 * @input: the recording
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [func@Weft.Reader.open_input] in a thread. End it with
 * [func@Weft.Reader.open_finish].
 *
 * Since: 1.0
 */
void
weft_reader_open_input_async (WeftInput *input, int io_priority, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (WEFT_IS_INPUT (input));

  task = g_task_new (NULL, cancellable, callback, user_data);
  g_task_set_source_tag (task, weft_reader_open_input_async);
  g_task_set_priority (task, io_priority);
  g_task_set_task_data (task, g_object_ref (input), g_object_unref);
  g_task_run_in_thread (task, open_in_thread);
}

/**
 * weft_reader_open_async:
 * @file: the recording
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [func@Weft.Reader.open] in a thread. End it with [func@Weft.Reader.open_finish].
 *
 * Since: 1.0
 */
void
weft_reader_open_async (GFile *file, int io_priority, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);

  weft_reader_open_input_async (input, io_priority, cancellable, callback, user_data);
}

/**
 * weft_reader_open_stream_async:
 * @stream: the recording
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [func@Weft.Reader.open_stream] in a thread. End it with
 * [func@Weft.Reader.open_finish].
 *
 * Since: 1.0
 */
void
weft_reader_open_stream_async (GInputStream *stream, int io_priority, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, NULL);

  weft_reader_open_input_async (input, io_priority, cancellable, callback, user_data);
}

/**
 * weft_reader_open_finish:
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends any of the asynchronous ways to open.
 *
 * Returns: (transfer full): a reader that has read the header
 *
 * Since: 1.0
 */
WeftReader *
weft_reader_open_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

/**
 * weft_reader_open_input_finish:
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [func@Weft.Reader.open_input_async].
 *
 * Returns: (transfer full): a reader that has read the header
 *
 * Since: 1.0
 */
WeftReader *
weft_reader_open_input_finish (GAsyncResult *result, GError **error)
{
  return weft_reader_open_finish (result, error);
}

/**
 * weft_reader_open_stream_finish:
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [func@Weft.Reader.open_stream_async].
 *
 * Returns: (transfer full): a reader that has read the header
 *
 * Since: 1.0
 */
WeftReader *
weft_reader_open_stream_finish (GAsyncResult *result, GError **error)
{
  return weft_reader_open_finish (result, error);
}

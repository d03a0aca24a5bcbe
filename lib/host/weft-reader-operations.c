/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-reader-private.h"

static gboolean
claim (WeftReader *self, GError **error)
{
  if (_weft_reader_try_claim (self))
    return TRUE;
  if (weft_reader_get_closed (self))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED, _ ("The reader is closed"));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PENDING,
                         _ ("The reader is already reading"));
  return FALSE;
}

/* Returns NULL, having answered @callback, if the reader is busy. */
static GTask *
begin_task (WeftReader *self, gpointer tag, int priority, GCancellable *cancellable,
            GAsyncReadyCallback callback, gpointer user_data)
{
  GError *error = NULL;
  GTask *task;

  if (!claim (self, &error))
    {
      g_task_report_error (self, callback, user_data, tag, error);
      return NULL;
    }
  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, tag);
  g_task_set_priority (task, priority);
  return task;
}

static void
end_task (GTask *task, GError *error)
{
  _weft_reader_release (g_task_get_source_object (task));
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

/**
 * weft_reader_read:
 * @self: the reader
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Emits every remaining record in the calling thread, and returns at the end.
 *
 * Returns: whether the whole input was read and was sound
 *
 * Since: 1.0
 */
gboolean
weft_reader_read (WeftReader *self, GCancellable *cancellable, GError **error)
{
  gboolean whole;

  g_return_val_if_fail (WEFT_IS_READER (self), FALSE);

  if (!claim (self, error))
    return FALSE;
  g_object_ref (self);
  whole = WEFT_READER_GET_CLASS (self)->read (self, cancellable, error);
  _weft_reader_release (self);
  g_object_unref (self);
  return whole;
}

static void
on_read (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  WEFT_READER_GET_CLASS (object)->read_finish (WEFT_READER (object), result, &error);
  end_task (task, error);
}

/**
 * weft_reader_read_async:
 * @self: the reader
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Emits every remaining record from the thread-default main context, in slices of at most 4
 * ms. The read keeps the reader alive.
 *
 * Since: 1.0
 */
void
weft_reader_read_async (WeftReader *self, int io_priority, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task;

  g_return_if_fail (WEFT_IS_READER (self));

  task = begin_task (self, weft_reader_read_async, io_priority, cancellable, callback, user_data);
  if (task != NULL)
    WEFT_READER_GET_CLASS (self)->read_async (self, io_priority, cancellable, on_read, task);
}

/**
 * weft_reader_read_finish:
 * @self: the reader
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@Weft.Reader.read_async].
 *
 * Returns: whether the whole input was read and was sound
 *
 * Since: 1.0
 */
gboolean
weft_reader_read_finish (WeftReader *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

/**
 * weft_reader_next_record: (skip)
 * @self: the reader
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Pulls one record, without emitting it.
 *
 * Returns: (transfer full) (nullable): the record, or %NULL at the end or on an error
 *
 * Since: 1.0
 */
WeftRecord *
weft_reader_next_record (WeftReader *self, GCancellable *cancellable, GError **error)
{
  WeftRecord *record;

  g_return_val_if_fail (WEFT_IS_READER (self), NULL);

  if (!claim (self, error))
    return NULL;
  g_object_ref (self);
  record = WEFT_READER_GET_CLASS (self)->next_record (self, cancellable, error);
  _weft_reader_release (self);
  g_object_unref (self);
  return record;
}

/**
 * weft_reader_emit_next:
 * @self: the reader
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Emits one record. Iteration in Python and GJS is built on this, because PyGObject 3.42 frees a
 * boxed type that a function hands it inside a `GValue`, and keeps one that a signal does.
 *
 * Returns: %FALSE at the end or on an error
 *
 * Since: 1.0
 */
gboolean
weft_reader_emit_next (WeftReader *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftReader) held = g_object_ref (self);
  WeftRecord *record = weft_reader_next_record (held, cancellable, error);
  g_auto (GValue) value = G_VALUE_INIT;

  if (record == NULL)
    return FALSE;
  g_value_take_boxed (g_value_init (&value, record->klass->get_type ()), record);
  g_signal_emit_by_name (self, "record", &value);
  g_signal_emit_by_name (self, record->klass->kind, record);
  return TRUE;
}

/**
 * weft_reader_summarize:
 * @self: the reader
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Reads the remaining records without emitting them, and describes the recording. Damage is no
 * error here; it is part of the answer. Cancelling it may end the reader for good.
 *
 * The keys are those of `weft info --json`: `format`, `complete`, `records`, `counts`,
 * `notices`, `header`, and where they apply `begin_time`, `end_time` and `damage`.
 *
 * Returns: (transfer full): a dictionary of type `a{sv}`
 *
 * Since: 1.0
 */
GVariant *
weft_reader_summarize (WeftReader *self, GCancellable *cancellable, GError **error)
{
  GVariant *summary;

  g_return_val_if_fail (WEFT_IS_READER (self), NULL);

  if (!claim (self, error))
    return NULL;
  summary = WEFT_READER_GET_CLASS (self)->summarize (self, cancellable, error);
  _weft_reader_release (self);
  return summary;
}

static void
summarize_in_thread (GTask *task, gpointer self, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  GVariant *summary = WEFT_READER_GET_CLASS (self)->summarize (self, cancellable, &error);

  _weft_reader_release (self);
  if (summary != NULL)
    g_task_return_pointer (task, summary, (GDestroyNotify) g_variant_unref);
  else
    g_task_return_error (task, error);
}

/**
 * weft_reader_summarize_async:
 * @self: the reader
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [method@Weft.Reader.summarize] in a thread.
 *
 * Since: 1.0
 */
void
weft_reader_summarize_async (WeftReader *self, int io_priority, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (WEFT_IS_READER (self));

  task =
      begin_task (self, weft_reader_summarize_async, io_priority, cancellable, callback, user_data);
  if (task != NULL)
    g_task_run_in_thread (task, summarize_in_thread);
}

/**
 * weft_reader_summarize_finish:
 * @self: the reader
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@Weft.Reader.summarize_async].
 *
 * Returns: (transfer full): a dictionary of type `a{sv}`
 *
 * Since: 1.0
 */
GVariant *
weft_reader_summarize_finish (WeftReader *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

/**
 * weft_reader_dump:
 * @self: the reader
 * @stream: where to print; it is left open
 * @flags: how to print
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Prints the remaining records as `weft dump` does, without emitting them.
 *
 * Returns: whether the whole input was printed and was sound
 *
 * Since: 1.0
 */
gboolean
weft_reader_dump (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                  GCancellable *cancellable, GError **error)
{
  gboolean whole;

  g_return_val_if_fail (WEFT_IS_READER (self) && G_IS_OUTPUT_STREAM (stream), FALSE);

  if (!claim (self, error))
    return FALSE;
  whole = WEFT_READER_GET_CLASS (self)->dump (self, stream, flags, cancellable, error);
  _weft_reader_release (self);
  return whole;
}

typedef struct
{
  GOutputStream *stream;
  WeftDumpFlags flags;
} Dump;

static void
dump_free (gpointer data)
{
  g_object_unref (((Dump *) data)->stream);
  g_free (data);
}

static void
dump_in_thread (GTask *task, gpointer self, gpointer data, GCancellable *cancellable)
{
  const Dump *dump = data;
  GError *error = NULL;

  WEFT_READER_GET_CLASS (self)->dump (self, dump->stream, dump->flags, cancellable, &error);
  end_task (task, error);
}

/**
 * weft_reader_dump_async:
 * @self: the reader
 * @stream: where to print; it is left open
 * @flags: how to print
 * @io_priority: the priority of the work done in the main context
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [method@Weft.Reader.dump] in a thread.
 *
 * Since: 1.0
 */
void
weft_reader_dump_async (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                        int io_priority, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autoptr (GTask) task = NULL;
  Dump *dump;

  g_return_if_fail (WEFT_IS_READER (self) && G_IS_OUTPUT_STREAM (stream));

  task = begin_task (self, weft_reader_dump_async, io_priority, cancellable, callback, user_data);
  if (task == NULL)
    return;
  dump = g_new (Dump, 1);
  *dump = (Dump){ g_object_ref (stream), flags };
  g_task_set_task_data (task, dump, dump_free);
  g_task_run_in_thread (task, dump_in_thread);
}

/**
 * weft_reader_dump_finish:
 * @self: the reader
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@Weft.Reader.dump_async].
 *
 * Returns: whether the whole input was printed and was sound
 *
 * Since: 1.0
 */
gboolean
weft_reader_dump_finish (WeftReader *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-format-reader-private.h"
#include "weft-perf-source-private.h"
#include "weft-recorder.h"
#include "weft-session-private.h"

/**
 * WeftRecorder:
 *
 * Records with `perf_event_open`, and gives the records as any [class@Weft.PerfReader] does: in
 * time order, some 300 ms after they happen. It can write a `perf.data` at the same time.
 * [iface@Weft.LiveReader] says how to end it.
 *
 * Times are on the monotonic clock. If less is allowed than was asked for, the reader's notices say
 * so from the start.
 *
 * Since: 1.0
 */
struct _WeftRecorder
{
  WeftPerfReader parent_instance;
  WeftSession *session;
};

static void live_reader_init (WeftLiveReaderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftRecorder, weft_recorder, WEFT_TYPE_PERF_READER,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_LIVE_READER, live_reader_init))

/* A recorder that a binding made without weft_recorder_new() has no session. */
static gboolean
has_ended (WeftSession *session)
{
  return session != NULL && g_atomic_int_get (&session->has_ended);
}

static void
stop (WeftLiveReader *self)
{
  WeftSession *session = WEFT_RECORDER (self)->session;

  if (session != NULL)
    g_cancellable_cancel (session->stop);
}

static GPtrArray *
dup_files (WeftLiveReader *self)
{
  WeftSession *session = WEFT_RECORDER (self)->session;

  return has_ended (session)
             ? g_ptr_array_copy (session->files, (GCopyFunc) (GCallback) g_object_ref, NULL)
             : g_ptr_array_new ();
}

static int
get_exit_status (WeftLiveReader *self)
{
  WeftSession *session = WEFT_RECORDER (self)->session;

  return has_ended (session) ? session->exit_status : -1;
}

static void
live_reader_init (WeftLiveReaderInterface *iface)
{
  iface->stop = stop;
  iface->dup_files = dup_files;
  iface->get_exit_status = get_exit_status;
}

static GPtrArray *
weft_recorder_dup_notices (WeftReader *self)
{
  WeftSession *session = WEFT_RECORDER (self)->session;
  GPtrArray *inherited = WEFT_READER_CLASS (weft_recorder_parent_class)->dup_notices (self);
  GPtrArray *notices;

  if (session == NULL)
    return inherited;
  notices = _weft_plan_dup_notices (&session->plan);
  g_ptr_array_extend_and_steal (notices, inherited);
  return notices;
}

/* The file is still finished, as when the last reference goes. */
static void
weft_recorder_close (WeftReader *self)
{
  stop (WEFT_LIVE_READER (self));
  if (WEFT_RECORDER (self)->session != NULL)
    g_cancellable_cancel (WEFT_RECORDER (self)->session->abandoned);
  WEFT_READER_CLASS (weft_recorder_parent_class)->close (self);
}

static void
weft_recorder_finalize (GObject *object)
{
  g_clear_pointer (&WEFT_RECORDER (object)->session, _weft_session_abandon);

  G_OBJECT_CLASS (weft_recorder_parent_class)->finalize (object);
}

static void
weft_recorder_class_init (WeftRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_recorder_finalize;
  WEFT_READER_CLASS (klass)->dup_notices = weft_recorder_dup_notices;
  WEFT_READER_CLASS (klass)->close = weft_recorder_close;
}

static void
weft_recorder_init (WeftRecorder *self)
{
}

/**
 * weft_recorder_new:
 * @options: what to record
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Starts a recording. It waits only until the target runs, and needs no plugin. It never changes a
 * setting of the system; where one is in the way, the error names it.
 *
 * Returns: (transfer full): a new recorder
 *
 * Since: 1.0
 */
WeftRecorder *
weft_recorder_new (WeftRecordingOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (GInputStream) stream = NULL;
  g_autoptr (WeftInput) input = NULL;
  g_autoptr (GError) failure = NULL;
  WeftSession *session;
  WeftRecorder *self;

  g_return_val_if_fail (WEFT_IS_RECORDING_OPTIONS (options), NULL);

  session = _weft_session_start (options, &stream, error);
  if (session == NULL)
    return NULL;
  input = weft_input_new_for_stream (stream, _ ("the recording"));
  self = _weft_format_reader_new (WEFT_TYPE_RECORDER,
                                  _weft_perf_source_open (input, cancellable, &failure));
  if (self != NULL)
    {
      self->session = session;
      return self;
    }
  g_propagate_error (
      error,
      g_error_copy (has_ended (session) && session->error != NULL ? session->error : failure));
  _weft_session_abandon (session);
  return NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <gio/gunixinputstream.h>

#include "weft-session-private.h"

/* The reader's end of a session's pipe, which turns its end into the session's error. */

G_DECLARE_FINAL_TYPE (WeftSessionStream, weft_session_stream, WEFT, SESSION_STREAM,
                      GFilterInputStream)

struct _WeftSessionStream
{
  GFilterInputStream parent_instance;
  WeftSession *session;
};

G_DEFINE_FINAL_TYPE (WeftSessionStream, weft_session_stream, G_TYPE_FILTER_INPUT_STREAM)

static gssize
weft_session_stream_read (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                          GError **error)
{
  WeftSession *session = WEFT_SESSION_STREAM (stream)->session;
  gssize count = g_input_stream_read (G_FILTER_INPUT_STREAM (stream)->base_stream, buffer, size,
                                      cancellable, error);

  if (count != 0 || !g_atomic_int_get (&session->has_ended) || session->error == NULL)
    return count;
  g_propagate_error (error, g_error_copy (session->error));
  return -1;
}

static void
weft_session_stream_finalize (GObject *object)
{
  _weft_session_unref (WEFT_SESSION_STREAM (object)->session);

  G_OBJECT_CLASS (weft_session_stream_parent_class)->finalize (object);
}

static void
weft_session_stream_class_init (WeftSessionStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_session_stream_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = weft_session_stream_read;
}

static void
weft_session_stream_init (WeftSessionStream *self)
{
}

/* Takes @fd. */
GInputStream *
_weft_session_stream_new (WeftSession *session, int fd)
{
  g_autoptr (GInputStream) base = g_unix_input_stream_new (fd, TRUE);
  WeftSessionStream *self =
      g_object_new (weft_session_stream_get_type (), "base-stream", base, NULL);

  self->session = g_atomic_rc_box_acquire (session);
  return G_INPUT_STREAM (self);
}

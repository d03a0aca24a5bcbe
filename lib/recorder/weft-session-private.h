/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-plan-private.h"

/* A recording in progress, in a thread of its own. Its stream gives it in perf's pipe format, ends
 * when all is over, and then fails if the recording did. */

typedef struct
{
  WeftPlan plan;
  GCancellable *stop;
  GCancellable *abandoned; /* by the reader */
  int pipe;                /* the thread's end */

  int has_ended; /* atomic; the rest is the thread's until then */
  GError *error;
  GPtrArray *files;
  int exit_status;
} WeftSession;

void _weft_session_unref (WeftSession *self);
void _weft_session_abandon (WeftSession *self);
WeftSession *_weft_session_start (WeftRecordingOptions *options, GInputStream **stream,
                                  GError **error);
GInputStream *_weft_session_stream_new (WeftSession *session, int fd);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "support.h"

/* Makes runs for a diff. Each stack is one frame. */
typedef struct
{
  WeftProfile *profile;
  guint n_frames;
  guint64 period;
} Run;

static inline Run
run_begin (guint64 period)
{
  Run self = { weft_profile_new (), 0, period };
  WeftSink *sink = WEFT_SINK (self.profile);

  weft_sink_add_event (sink, 0, "cpu-clock", "nanoseconds", NULL);
  weft_sink_add_process (sink, 0, 1, "demo", NULL);
  weft_sink_add_track (sink, 0, 0, WEFT_TRACK_KIND_THREAD, 1, "demo", NULL);
  return self;
}

static inline void
run_add (Run *self, WeftFrame *frame, guint count)
{
  WeftSink *sink = WEFT_SINK (self->profile);
  guint id = self->n_frames;

  if (count == 0)
    return;
  g_assert_true (weft_sink_add_frame (sink, id, frame, NULL));
  g_assert_true (weft_sink_add_stack (sink, id, &id, 1, NULL));
  g_assert_true (weft_sink_add_samples (sink, 0, 0, -1, 0, id, count, count * self->period, NULL));
  self->n_frames++;
}

static inline WeftSelection *
run_end (Run *self)
{
  g_autoptr (WeftProfile) profile = self->profile;

  return weft_profile_select (profile);
}

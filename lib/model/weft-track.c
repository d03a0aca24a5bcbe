/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-items-private.h"

/**
 * WeftTrack:
 *
 * A lane of the timeline, such as a thread or a capability.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftTrack, weft_track, WEFT_TYPE_ITEM)

static void
weft_track_finalize (GObject *object)
{
  WeftTrack *self = WEFT_TRACK (object);

  g_clear_object (&self->process);
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->marks, g_array_unref);

  G_OBJECT_CLASS (weft_track_parent_class)->finalize (object);
}

static void
weft_track_class_init (WeftTrackClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_track_finalize;
}

static void
weft_track_init (WeftTrack *self)
{
  self->capability = -1;
}

/**
 * weft_track_get_process:
 * @self: the track
 *
 * Gets the process that the track belongs to.
 *
 * Returns: (transfer none): the process
 *
 * Since: 1.1
 */
WeftProcess *
weft_track_get_process (WeftTrack *self)
{
  g_return_val_if_fail (WEFT_IS_TRACK (self), NULL);

  return self->process;
}

/**
 * weft_track_get_kind:
 * @self: the track
 *
 * Gets what the track stands for.
 *
 * Returns: the kind
 *
 * Since: 1.1
 */
WeftTrackKind
weft_track_get_kind (WeftTrack *self)
{
  g_return_val_if_fail (WEFT_IS_TRACK (self), 0);

  return self->kind;
}

/**
 * weft_track_get_number:
 * @self: the track
 *
 * Gets the tid, or the number of the processor, capability or green thread.
 *
 * Returns: the number, or -1
 *
 * Since: 1.1
 */
int
weft_track_get_number (WeftTrack *self)
{
  g_return_val_if_fail (WEFT_IS_TRACK (self), 0);

  return self->number;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-eventlog-index-private.h"

typedef struct
{
  WeftEventlogDecoder decoder;
  guint64 earliest;
  guint64 offset;
  guint32 size;
} Segment;

WeftEventlogIndex *
_weft_eventlog_index_new (void)
{
  WeftEventlogIndex *self = g_new0 (WeftEventlogIndex, 1);

  self->segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  return self;
}

void
_weft_eventlog_index_free (WeftEventlogIndex *self)
{
  g_array_unref (self->segments);
  g_free (self);
}

/* Notes consecutive events, which @decoder was about to frame. */
void
_weft_eventlog_index_add (WeftEventlogIndex *self, const WeftEventlogDecoder *decoder,
                          const WeftRaw *records, guint n_records)
{
  const WeftRaw *last = &records[n_records - 1];
  Segment segment = { *decoder, last->time, records->sequence,
                      last->sequence + last->size - records->sequence };

  for (const WeftRaw *raw = records; raw < last; raw++)
    segment.earliest = MIN (segment.earliest, raw->time);
  g_array_append_val (self->segments, segment);
}

static int
compare_segments (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Segment *) a)->earliest;
  guint64 second = ((const Segment *) b)->earliest;

  return (first > second) - (first < second);
}

/* Feeds the next segment to @source. Returns FALSE when none is left, or on an error. */
gboolean
_weft_eventlog_index_replay (WeftEventlogIndex *self, WeftSource *source, WeftWindow *window,
                             GCancellable *cancellable, GError **error)
{
  Segment *segment;
  gssize count = 1;
  gsize needed;

  if (self->n_replayed == self->segments->len)
    return FALSE;
  if (self->n_replayed == 0)
    g_array_sort (self->segments, compare_segments);
  segment = &g_array_index (self->segments, Segment, self->n_replayed++);

  _weft_window_reset (window, segment->offset);
  if (!weft_input_seek (source->input, segment->offset, cancellable, error))
    return FALSE;
  while (count > 0)
    count = _weft_window_read (window, source->input, segment->size,
                               segment->offset + segment->size, cancellable, error);
  if (count < 0)
    return FALSE;
  _weft_eventlog_decode (&segment->decoder, window, source->found, &source->n_found, &needed);
  _weft_source_emit (source, window->chunk);
  if (window->offset != segment->offset + segment->size)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                   _ ("%s: the file changed while it was read"),
                   weft_input_get_name (source->input));
      return FALSE;
    }

  source->progress = (double) self->n_replayed / self->segments->len;
  if (self->n_replayed < self->segments->len && segment[1].earliest > 0)
    _weft_source_release (source, segment[1].earliest - 1);
  return TRUE;
}

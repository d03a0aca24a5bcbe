/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-perf-private.h"
#include "weft-perf-source-private.h"

/* Which of a recording's events reach the sink. */

/* The first event that has samples. Reads only until it meets one of the header's first event. */
static guint
find_sampled_event (WeftSource *source, GCancellable *cancellable)
{
  GPtrArray *events = WEFT_PERF_HEADER (source->header)->events;
  guint best = WEFT_PERF_NO_EVENT;
  guint first = 0;
  WeftBatch *batch;

  while (_weft_perf_event_is_dummy (events->pdata[first]))
    first++;
  source->order = WEFT_ORDER_FILE;
  while (best != first && (batch = _weft_source_next (source, cancellable)) != NULL)
    {
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
        if (raw->kind == WEFT_PERF_KIND_SAMPLE && raw->context >= first)
          best = MIN (best, raw->context);
      _weft_batch_free (batch);
    }
  return best != WEFT_PERF_NO_EVENT ? best : first;
}

/* A sink for one event gets the first that has samples, and only reading ahead can tell which that
 * is. So the input is made to seek, and is read from its start again. */
WeftSource *
_weft_perf_open_source (WeftPerf *self, GError **error)
{
  GCancellable *cancellable = self->recordings->cancellable;
  WeftInput *input = self->strand->input;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (WeftSource) source = NULL;

  self->only_event = G_MAXUINT;
  if (!(self->timeline->flags & WEFT_SINK_FLAGS_ONE_EVENT) ||
      _weft_filter_has (self->timeline->filter, WEFT_FILTER_KEY_EVENT) ||
      self->timeline->event_names->len > 0)
    return _weft_perf_source_open (input, cancellable, error);
  if (!weft_input_make_seekable (input, cancellable, error))
    return NULL;
  source = _weft_perf_source_open (input, cancellable, error);
  if (source == NULL)
    return NULL;
  _weft_perf_header_list_events (WEFT_PERF_HEADER (source->header), names);
  if (names->len <= 1)
    return g_steal_pointer (&source);
  g_ptr_array_set_size (names, 0); /* reading on may replace a pipe's header */
  self->only_event = find_sampled_event (source, cancellable);
  _weft_perf_header_list_events (WEFT_PERF_HEADER (source->header), names);
  g_ptr_array_remove (
      names,
      ((WeftPerfEvent *) WEFT_PERF_HEADER (source->header)->events->pdata[self->only_event])->name);
  for (guint i = 0; i < names->len; i++)
    _weft_timeline_leave_event_out (self->timeline, names->pdata[i]);
  return weft_input_seek (input, 0, cancellable, error)
             ? _weft_perf_source_open (input, cancellable, error)
             : NULL;
}

static void
note_switches (WeftPerf *self, const WeftPerfHeader *header, guint index)
{
  const WeftPerfEvent *event = header->events->pdata[index];
  const WeftTracepoint *tracepoint = _weft_perf_header_find_tracepoint (header, event);

  if (self->timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY)
    return;
  self->has_switch_records |= (event->flags & WEFT_ATTR_CONTEXT_SWITCH) != 0;
  if (self->switch_event == G_MAXUINT && tracepoint != NULL &&
      g_str_equal (tracepoint->name, "sched:sched_switch"))
    self->switch_event = index;
}

/* In the pipe format, events may come later than the first records. */
void
_weft_perf_declare_events (WeftPerf *self, const WeftPerfHeader *header)
{
  for (guint index = 0; index < header->events->len; index++)
    {
      WeftPerfEvent *event = header->events->pdata[index];
      guint id = WEFT_UNWANTED;

      note_switches (self, header, index);
      if (index < self->event_ids->len)
        continue;
      if (!_weft_perf_event_is_dummy (event) &&
          (self->only_event == G_MAXUINT || self->only_event == index) &&
          _weft_perf_header_passes (header, event, self->timeline->filter))
        id = _weft_timeline_add_event (self->timeline, event->name,
                                       weft_perf_event_get_unit (event), self->event_ids);
      g_array_append_val (self->event_ids, id);
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-perf-choice-private.h"
#include "weft-perf-private.h"
#include "weft-perf-source-private.h"

/* Which of a recording's events reach the sink. */

WeftSource *
_weft_perf_open_source (WeftPerf *self, GError **error)
{
  GCancellable *cancellable = self->recordings->cancellable;

  self->only_event = WEFT_PERF_NO_EVENT;
  if (!(self->timeline->flags & WEFT_SINK_FLAGS_ONE_EVENT) ||
      _weft_filter_has (self->timeline->filter, WEFT_FILTER_KEY_EVENT) ||
      self->timeline->event_names->len > 0)
    return _weft_perf_source_open (self->strand->input, cancellable, error);
  return _weft_perf_open_for_one_event (self->strand->input, &self->only_event, cancellable, error);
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

/* The generic names that several kinds of core share, and that the filter takes as a whole. */
static GHashTable *
find_shared_names (WeftPerf *self, const WeftPerfHeader *header)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTable *shared = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < header->events->len; i++)
    {
      char *name = ((const WeftPerfEvent *) header->events->pdata[i])->generic_name;

      if (name != NULL && !g_hash_table_add (seen, name) &&
          _weft_perf_header_name_passes (header, name, self->timeline->filter))
        g_hash_table_insert (shared, name, NULL);
    }
  return shared;
}

static void
declare_event (WeftPerf *self, const WeftPerfHeader *header, WeftPerfEvent *event, const char *name,
               WeftPerfEventUse *use)
{
  if (_weft_perf_event_is_dummy (event) ||
      !_weft_perf_header_passes (header, event, self->timeline->filter))
    return;
  if (self->only_event >= header->events->len ||
      _weft_perf_event_is_twin (event, header->events->pdata[self->only_event]))
    use->id = _weft_timeline_add_event (self->timeline, name, weft_perf_event_get_unit (event),
                                        self->event_ids);
  if (use->id == WEFT_UNWANTED)
    use->left_out_as = g_string_chunk_insert (self->event_names, name);
  else
    g_array_append_val (self->event_ids, use->id);
}

/* In the pipe format, events may come later than the first records. */
void
_weft_perf_declare_events (WeftPerf *self, const WeftPerfHeader *header)
{
  g_autoptr (GHashTable) shared = NULL; /* to the index of the first twin, plus one */

  if (header == self->header)
    return;
  g_set_object (&self->header, (WeftPerfHeader *) header);
  shared = find_shared_names (self, header);
  for (guint index = 0; index < header->events->len; index++)
    {
      WeftPerfEvent *event = header->events->pdata[index];
      gpointer twin = NULL;
      gboolean is_shared = event->generic_name != NULL &&
                           g_hash_table_lookup_extended (shared, event->generic_name, NULL, &twin);
      WeftPerfEventUse use = { WEFT_UNWANTED };

      note_switches (self, header, index);
      if (is_shared && twin == NULL)
        g_hash_table_insert (shared, event->generic_name, GUINT_TO_POINTER (index + 1));
      if (index < self->events->len)
        continue;
      if (twin != NULL)
        use = *_weft_perf_get_use (self, GPOINTER_TO_UINT (twin) - 1);
      else
        declare_event (self, header, event, is_shared ? event->generic_name : event->name, &use);
      g_array_append_val (self->events, use);
    }
}

void
_weft_perf_report_events_left_out (WeftPerf *self)
{
  for (guint index = 0; index < self->events->len; index++)
    {
      const WeftPerfEventUse *use = _weft_perf_get_use (self, index);

      if (use->left_out_as != NULL)
        _weft_timeline_leave_event_out (self->timeline, use->left_out_as, use->n_samples);
    }
}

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

/* A tracepoint whose format is missing is still known by its name. */
static gboolean
is_tracepoint (const WeftPerfEvent *event, const WeftTracepoint *format, const char *name)
{
  const char *own = format != NULL ? format->name : event->name;

  return event->type == WEFT_PERF_PMU_TRACEPOINT && g_str_has_prefix (own, name) &&
         strchr (":/", own[strlen (name)]) != NULL;
}

/* @cpu_event is the first event that measures the use of a processor, or NULL. */
static void
find_role (WeftPerf *self, guint index, const WeftPerfEvent *cpu_event)
{
  const WeftPerfEvent *event = self->header->events->pdata[index];
  const WeftTracepoint *format = _weft_perf_header_find_tracepoint (self->header, event);
  WeftPerfEventUse *use = _weft_perf_get_use (self, index);

  use->is_sched_switch = is_tracepoint (event, format, "sched:sched_switch");
  if (use->is_sched_switch || (event->type == WEFT_PERF_PMU_SOFTWARE &&
                               event->config == WEFT_PERF_SOFTWARE_CONTEXT_SWITCHES))
    use->role = WEFT_ROLE_SWITCH;
  else if (format != NULL && (is_tracepoint (event, format, "sched:sched_waking") ||
                              is_tracepoint (event, format, "sched:sched_wakeup")))
    use->role = WEFT_ROLE_WAKE_UP;
  else if (event->is_off_cpu)
    use->role = WEFT_ROLE_TOTAL_WAITS;
  else if (cpu_event != NULL && _weft_perf_event_is_twin (event, cpu_event))
    use->role = WEFT_ROLE_CPU;
  use->own_tid = _weft_tracepoint_find_number (format, "common_pid");
  use->other_tid = _weft_tracepoint_find_number (format, use->is_sched_switch ? "next_pid" : "pid");
  use->state = _weft_tracepoint_find_number (format, "prev_state");
  use->flags = _weft_tracepoint_find_number (format, "common_flags");

  self->has_roles[use->role] = TRUE;
  self->has_sched_switch |= use->is_sched_switch;
  self->has_switch_records |= (event->flags & WEFT_ATTR_CONTEXT_SWITCH) != 0;
  self->has_every_switch |=
      use->role == WEFT_ROLE_SWITCH && !(event->flags & WEFT_ATTR_FREQ) && event->period <= 1;
  self->has_wait_stacks |= use->role == WEFT_ROLE_SWITCH &&
                           (event->sample_type & (WEFT_SAMPLE_CALLCHAIN | WEFT_SAMPLE_STACK_USER));
}

static void
find_roles (WeftPerf *self)
{
  const GPtrArray *events = self->header->events;
  const WeftPerfEvent *cpu_event = NULL;

  for (guint index = 0; index < events->len; index++)
    {
      WeftEventKind kind = _weft_perf_event_get_kind (events->pdata[index]);

      if (cpu_event == NULL && (kind == WEFT_EVENT_KIND_CPU_TIME || kind == WEFT_EVENT_KIND_CYCLES))
        cpu_event = events->pdata[index];
      find_role (self, index, cpu_event);
    }
  self->has_wait_stacks &= self->has_switch_records || self->has_sched_switch;
}

/* Returns the sink's id for it, or WEFT_UNWANTED. */
guint
_weft_perf_declare_event (WeftPerf *self, const char *name, const char *unit, WeftEventKind kind)
{
  guint n_known = self->timeline->event_names->len;
  guint id = _weft_timeline_add_event (self->timeline, name, unit, self->event_ids);

  if (id == n_known)
    WEFT_TIMELINE_SEND (self->timeline, set_event_kind, id, kind);
  if (id != WEFT_UNWANTED)
    g_array_append_val (self->event_ids, id);
  return id;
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
    use->id = _weft_perf_declare_event (self, name, weft_perf_event_get_unit (event),
                                        _weft_perf_event_get_kind (event));
  if (use->id == WEFT_UNWANTED)
    use->left_out_as = g_string_chunk_insert (self->texts, name);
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
  find_roles (self);
  _weft_perf_declare_derived_events (self);
  self->follows_switches =
      (self->has_switch_records || self->has_sched_switch) &&
      (!(self->timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY) ||
       self->off_cpu_event != WEFT_UNWANTED || self->wall_event != WEFT_UNWANTED);
}

void
_weft_perf_report_events_left_out (WeftPerf *self)
{
  if (self->only_event != WEFT_PERF_NO_EVENT && self->has_wait_stacks)
    {
      _weft_timeline_leave_event_out (self->timeline, WEFT_OFF_CPU, WEFT_UNCOUNTED);
      _weft_timeline_leave_event_out (self->timeline, WEFT_WALL, WEFT_UNCOUNTED);
    }
  for (guint index = 0; index < self->events->len; index++)
    {
      const WeftPerfEventUse *use = _weft_perf_get_use (self, index);

      if (use->left_out_as != NULL)
        _weft_timeline_leave_event_out (self->timeline, use->left_out_as, use->n_samples);
    }
}

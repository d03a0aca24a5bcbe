/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-perf-private.h"

/* The events off-cpu and wall. Each wait is one sample of both, at its end, with the stack that the
 * thread had when it left. For wall, a sample on a processor also counts, with all the time that
 * its thread has run since the one before. So a thread's total is its life. */

#define NANOSECONDS G_GUINT64_CONSTANT (1000000000)

/* What stands in for a stack that was not recorded. */
typedef enum
{
  ON_CPU,
  OFF_CPU,
  NOT_COVERED,
} Label;

gboolean
_weft_perf_can_derive_events (const WeftPerf *self)
{
  return self->has_switch_records || self->has_sched_switch ||
         self->has_roles[WEFT_ROLE_TOTAL_WAITS];
}

static gboolean
is_wanted (WeftPerf *self, const char *name)
{
  const char *const *chosen =
      weft_filter_get_values (self->timeline->filter, WEFT_FILTER_KEY_EVENT);

  if (chosen != NULL)
    return g_strv_contains (chosen, name);
  return (self->timeline->flags & WEFT_SINK_FLAGS_DERIVED_EVENTS) &&
         !(self->timeline->flags & WEFT_SINK_FLAGS_ONE_EVENT) &&
         (self->has_wait_stacks || self->has_roles[WEFT_ROLE_TOTAL_WAITS]);
}

/* They come after the recorded events, so that neither becomes the default. */
void
_weft_perf_declare_derived_events (WeftPerf *self)
{
  if (!_weft_perf_can_derive_events (self))
    return;
  if (self->off_cpu_event == WEFT_UNWANTED && is_wanted (self, WEFT_OFF_CPU))
    self->off_cpu_event =
        _weft_perf_declare_event (self, WEFT_OFF_CPU, "nanoseconds", WEFT_EVENT_KIND_OFF_CPU);
  if (self->wall_event == WEFT_UNWANTED && is_wanted (self, WEFT_WALL))
    self->wall_event =
        _weft_perf_declare_event (self, WEFT_WALL, "nanoseconds", WEFT_EVENT_KIND_WALL);
}

/* How much of the time lies in the filter's range. */
guint64
_weft_perf_measure (const WeftPerf *self, guint64 begin, guint64 end)
{
  begin = MAX (begin, self->timeline->window_begin);
  end = MIN (end, self->timeline->window_end);
  return end - MIN (begin, end);
}

static int
get_label_stack (WeftPerf *self, Label label)
{
  static const char *const names[] = { "[on CPU]", "[off CPU]", "[not recorded]" };

  if (self->label_stacks[label] == 0)
    {
      guint frame = _weft_frame_table_add_label (&self->timeline->frames, names[label]);

      self->label_stacks[label] =
          1 + _weft_timeline_add_stack (self->timeline, &frame, 1, WEFT_NO_ROOT);
    }
  return self->label_stacks[label] - 1;
}

static WeftSampleFacts
describe (WeftPerf *self, WeftThread *thread, guint64 end, guint64 period)
{
  return (WeftSampleFacts){ .track = _weft_perf_declare_track (self, thread),
                            .time = MIN (end, self->timeline->window_end),
                            .cpu = -1,
                            .event = self->wall_event,
                            .period = period };
}

/* Without switches, the time comes from the sampling rate. */
static guint64
estimate_time (const WeftPerfSample *sample)
{
  const WeftPerfEvent *event = _weft_perf_any_get_event (&sample->common.any);

  if (_weft_perf_event_get_kind (event) == WEFT_EVENT_KIND_CPU_TIME)
    return sample->period;
  return event->flags & WEFT_ATTR_FREQ ? NANOSECONDS / MAX (event->period, 1) : 0;
}

/* The nanoseconds that a recorded sample stands for in the derived events; mostly none. */
guint64
_weft_perf_take_wall_time (WeftPerf *self, const WeftPerfSample *sample)
{
  WeftPerfRole role = _weft_perf_get_role (self, sample);
  guint64 now = _weft_perf_get_time (self, &sample->common);
  WeftPerfThread *known;
  guint64 time;

  if (role == WEFT_ROLE_TOTAL_WAITS)
    return _weft_perf_has_total_waits (self) ? sample->period : 0;
  if (role != WEFT_ROLE_CPU || self->wall_event == WEFT_UNWANTED)
    return 0;
  if (!self->follows_switches)
    return sample->common.tid != 0 ? estimate_time (sample) : 0;
  known = _weft_perf_know_thread (self, _weft_perf_get_thread (self, &sample->common));
  if (known->state != WEFT_SPAN_KIND_RUNNING)
    return 0;
  time = known->unsampled +
         _weft_perf_measure (self, MAX (known->state_since, known->sample_time), now);
  known->unsampled = 0;
  known->sample_time = now;
  return time;
}

/* For the time on a processor that no sample is left to take. */
void
_weft_perf_add_unsampled_time (WeftPerf *self, WeftThread *thread, guint64 time)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);

  if (known->unsampled > 0 && _weft_perf_accepts (self, thread, -1))
    _weft_timeline_add_sample_of_stack (self->timeline,
                                        describe (self, thread, time, known->unsampled),
                                        get_label_stack (self, ON_CPU));
  known->unsampled = 0;
}

/* For a thread that is about to leave its processor. */
void
_weft_perf_add_run (WeftPerf *self, WeftThread *thread, guint64 end)
{
  WeftPerfThread *known = _weft_perf_know_thread (self, thread);

  if (self->wall_event == WEFT_UNWANTED)
    return;
  known->unsampled += _weft_perf_measure (self, MAX (known->state_since, known->sample_time), end);
  if (!self->has_roles[WEFT_ROLE_CPU] && !(self->timeline->flags & WEFT_SINK_FLAGS_SUMS))
    _weft_perf_add_unsampled_time (self, thread, end);
}

/* For a thread whose time off its processor has ended. */
void
_weft_perf_add_wait (WeftPerf *self, WeftThread *thread, guint64 end)
{
  const WeftPerfThread *known = _weft_perf_know_thread (self, thread);
  guint64 period = _weft_perf_measure (self, known->wait_start, end);
  gboolean is_covered = known->state != WEFT_NO_STATE;
  WeftSampleFacts facts;
  int stack;

  if ((self->off_cpu_event == WEFT_UNWANTED && self->wall_event == WEFT_UNWANTED) || period == 0 ||
      _weft_perf_has_total_waits (self) ||
      (!known->has_stack && !_weft_perf_accepts (self, thread, -1)))
    return;
  stack =
      known->has_stack ? known->stack : get_label_stack (self, is_covered ? OFF_CPU : NOT_COVERED);
  if (stack < 0)
    return;
  facts = describe (self, thread, end, period);
  facts.cap = known->has_stack ? known->stack_cap : 0;
  _weft_timeline_add_sample_of_stack (self->timeline, facts, stack);
  facts.event = is_covered ? self->off_cpu_event : WEFT_UNWANTED;
  _weft_timeline_add_sample_of_stack (self->timeline, facts, stack);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-ghc-counters-private.h"

/* These figures are of the whole program, whichever capabilities a filter takes. A spark is made on
 * one and run on another, so the counts of one would not add up. */

typedef enum
{
  ALLOCATED,
  SPARKS_CREATED,
  SPARKS_CONVERTED,
  SPARKS_REMAINING,
  SPARKS_OVERFLOWED,
  SPARKS_DUD,
  SPARKS_COLLECTED,
  SPARKS_FIZZLED,
  SPARK_TIME,
  HEAP_SIZE, /* those before it are sums over the capabilities */
  HEAP_LIVE,
  HEAP_BLOCKS,
  SPARK_SIZE,
  RUNNING_TIME,
  N_COUNTERS
} Counter;

static const struct
{
  const char *group;
  const char *name;
  const char *unit;
  WeftCounterKind kind;
} counters[N_COUNTERS] = {
  { "Heap", "Allocated", "bytes", WEFT_COUNTER_KIND_HEAP_ALLOCATED },
  { "Sparks", "Created", "count", WEFT_COUNTER_KIND_SPARKS_POOLED },
  { "Sparks", "Converted", "count", WEFT_COUNTER_KIND_SPARKS_CONVERTED },
  { "Sparks", "Remaining", "count" },
  { "Sparks", "Overflowed", "count", WEFT_COUNTER_KIND_SPARKS_OVERFLOWED },
  { "Sparks", "Dud", "count", WEFT_COUNTER_KIND_SPARKS_DUD },
  { "Sparks", "Collected", "count", WEFT_COUNTER_KIND_SPARKS_COLLECTED },
  { "Sparks", "Fizzled", "count", WEFT_COUNTER_KIND_SPARKS_FIZZLED },
  { "Sparks", "Time", "nanoseconds", WEFT_COUNTER_KIND_SPARK_TIME },
  { "Heap", "Size", "bytes", WEFT_COUNTER_KIND_HEAP_SIZE },
  { "Heap", "Live", "bytes", WEFT_COUNTER_KIND_HEAP_LIVE },
  { "Heap", "Blocks", "bytes" },
  { "Sparks", "Size", "nanoseconds", WEFT_COUNTER_KIND_SPARK_SIZE },
  { "Threads", "Running", "nanoseconds", WEFT_COUNTER_KIND_RUNNING_TIME },
};

typedef struct
{
  guint number;
  guint64 shares[HEAP_SIZE];
} Cap;

struct _WeftGhcCounters
{
  WeftGhcProgram *program;
  GPtrArray *caps;
  guint ids[N_COUNTERS];
  guint64 totals[N_COUNTERS];
  gboolean sends_running_time;
};

WeftGhcCounters *
_weft_ghc_counters_new (WeftGhcProgram *program)
{
  WeftGhcCounters *self = g_new (WeftGhcCounters, 1);
  const WeftTimeline *timeline = program->timeline;

  *self = (WeftGhcCounters){ program, _weft_ghc_caps_new () };
  self->sends_running_time =
      (timeline->flags & WEFT_SINK_FLAGS_LIFETIMES) &&
      (timeline->chooses_threads || _weft_filter_has (timeline->filter, WEFT_FILTER_KEY_CAP) ||
       _weft_filter_has (timeline->filter, WEFT_FILTER_KEY_TID));
  for (guint i = 0; i < N_COUNTERS; i++)
    self->ids[i] = WEFT_UNDECLARED;
  return self;
}

void
_weft_ghc_counters_free (WeftGhcCounters *self)
{
  g_ptr_array_unref (self->caps);
  g_free (self);
}

static void
set_counter (WeftGhcCounters *self, Counter counter, guint64 time, guint64 value)
{
  WeftTimeline *timeline = self->program->timeline;

  if (self->ids[counter] == WEFT_UNDECLARED)
    {
      self->ids[counter] = timeline->n_counters++;
      WEFT_TIMELINE_SEND (timeline, add_counter, self->ids[counter],
                          _weft_ghc_program_get_process (self->program), counters[counter].group,
                          counters[counter].name, counters[counter].unit);
      WEFT_TIMELINE_SEND (timeline, set_counter_kind, self->ids[counter], counters[counter].kind,
                          -1);
    }
  self->totals[counter] = value;
  _weft_timeline_add_counter_value (timeline, self->ids[counter], time, value);
}

/* Every threaded program reports its sparks at each collection, even if it makes none, so only
 * changes are sent. What only ever grows counts from the start of the filter's time range. */
static void
set_share (WeftGhcCounters *self, Cap *cap, Counter counter, guint64 time, guint64 value)
{
  if (value != cap->shares[counter] &&
      (counter == SPARKS_REMAINING || time >= self->program->timeline->window_begin))
    set_counter (self, counter, time, self->totals[counter] - cap->shares[counter] + value);
  cap->shares[counter] = value;
}

static void
set_sparks (WeftGhcCounters *self, Cap *cap, const WeftEventlogSparkCounters *sparks)
{
  const guint64 values[] = { sparks->created,    sparks->converted, sparks->remaining,
                             sparks->overflowed, sparks->dud,       sparks->collected,
                             sparks->fizzled };

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    set_share (self, cap, SPARKS_CREATED + i, sparks->common.any.record.time, values[i]);
}

void
_weft_ghc_counters_add_spark_time (WeftGhcCounters *self, guint cap, guint64 time, guint64 duration)
{
  Cap *state = _weft_ghc_caps_reach (self->caps, cap, sizeof (Cap));

  set_share (self, state, SPARK_TIME, time, state->shares[SPARK_TIME] + duration);
}

void
_weft_ghc_counters_add_spark_size (WeftGhcCounters *self, guint64 time, guint64 size)
{
  set_counter (self, SPARK_SIZE, time, size);
}

/* The whole program's allocation and sparks are compared with the runs of all its threads. */
void
_weft_ghc_counters_add_run (WeftGhcCounters *self, guint64 begin, guint64 end)
{
  if (!self->sends_running_time)
    return;
  begin = MAX (begin, self->program->timeline->window_begin);
  self->totals[RUNNING_TIME] += end - MIN (end, begin);
}

void
_weft_ghc_counters_follow (WeftGhcCounters *self, const WeftEventlogStorage *record)
{
  Cap *cap = _weft_ghc_caps_reach (self->caps, record->any.raw.context, sizeof (Cap));
  guint64 time = record->any.record.time;

  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_HEAP_ALLOCATED:
      set_share (self, cap, ALLOCATED, time, record->heap_allocated_record.size);
      if (self->sends_running_time)
        set_counter (self, RUNNING_TIME, time, self->totals[RUNNING_TIME]);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_SIZE:
      set_counter (self, HEAP_SIZE, time, record->heap_size_record.size);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_LIVE:
      set_counter (self, HEAP_LIVE, time, record->heap_live_record.size);
      break;
    case WEFT_EVENTLOG_KIND_BLOCKS_SIZE:
      set_counter (self, HEAP_BLOCKS, time, record->blocks_size_record.size);
      break;
    default:
      set_sparks (self, cap, &record->spark_counters_record);
    }
}

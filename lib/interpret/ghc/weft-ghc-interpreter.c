/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-record-private.h"
#include "weft-ghc-attribution-private.h"
#include "weft-ghc-censuses-private.h"
#include "weft-ghc-counters-private.h"
#include "weft-ghc-main-thread-private.h"
#include "weft-ghc-messages-private.h"
#include "weft-ghc-nonmoving-private.h"
#include "weft-ghc-span-choice-private.h"
#include "weft-ghc-sparks-private.h"
#include "weft-ghc-ticks-private.h"
#include "weft-interpreters-private.h"

/* Interprets one program's eventlog, by handing each event to the parts that follow it. */
struct _WeftGhc
{
  WeftGhcProgram program;
  gboolean is_of_use[WEFT_KIND_FRAMING]; /* by kind: whether it is worth decoding */
  gboolean has_begun;
  guint64 shutdown_time;
  guint64 last_time;
  const WeftGhcPause *pause;
  gboolean is_paused; /* by either collector */

  WeftGhcMainThread *main_thread;
  WeftGhcScheduler *scheduler;
  WeftGhcHoldups *holdups;
  WeftGhcCollections *collections;
  WeftGhcNonmoving *nonmoving;
  WeftGhcAttribution *attribution;
  WeftGhcMessages *messages;
  WeftGhcCounters *counters;
  WeftGhcSparks *sparks;
  WeftGhcTicks *ticks;
  WeftGhcCensuses *censuses;
  WeftGhcSpanChoice *span_choice; /* only if the filter has spans */
  WeftGhcLives *lives;            /* only if the sink wants them */
  WeftGhcTasks *tasks;            /* only in a join */
  WeftGhcEvidence *evidence;      /* the same */
};

WeftGhc *
_weft_ghc_new (WeftTimeline *timeline, WeftStrand *strand)
{
  WeftGhc *self = g_new0 (WeftGhc, 1);
  WeftGhcProgram *program = &self->program;

  _weft_ghc_program_init (program, timeline, strand);
  self->main_thread = _weft_ghc_main_thread_new (program);
  self->scheduler = _weft_ghc_scheduler_new (program);
  self->holdups = _weft_ghc_holdups_new (program);
  self->collections = _weft_ghc_collections_new (program, self->holdups);
  self->pause = _weft_ghc_collections_get_pause (self->collections);
  self->nonmoving = _weft_ghc_nonmoving_new (program, self->pause);
  self->attribution = _weft_ghc_attribution_new (program, self->collections);
  self->messages = _weft_ghc_messages_new (program);
  self->counters = _weft_ghc_counters_new (program);
  self->sparks = _weft_ghc_sparks_new (self->counters);
  self->ticks = _weft_ghc_ticks_new (program);
  self->censuses = _weft_ghc_censuses_new (program);
  if (timeline->chooses_spans)
    self->span_choice = _weft_ghc_span_choice_new (program);
  return self;
}

void
_weft_ghc_free (WeftGhc *self)
{
  g_clear_pointer (&self->evidence, _weft_ghc_evidence_free);
  g_clear_pointer (&self->tasks, _weft_ghc_tasks_free);
  g_clear_pointer (&self->lives, _weft_ghc_lives_free);
  _weft_ghc_censuses_free (self->censuses);
  _weft_ghc_ticks_free (self->ticks);
  _weft_ghc_sparks_free (self->sparks);
  _weft_ghc_counters_free (self->counters);
  _weft_ghc_messages_free (self->messages);
  _weft_ghc_attribution_free (self->attribution);
  _weft_ghc_nonmoving_free (self->nonmoving);
  _weft_ghc_collections_free (self->collections);
  _weft_ghc_holdups_free (self->holdups);
  _weft_ghc_scheduler_free (self->scheduler);
  _weft_ghc_program_clear (&self->program);
  g_free (self);
}

guint
_weft_ghc_get_process (WeftGhc *self)
{
  return _weft_ghc_program_get_process (&self->program);
}

WeftGhcNames *
_weft_ghc_get_names (WeftGhc *self)
{
  return self->program.names;
}

static gboolean
is_of_use (const WeftGhc *self, guint kind)
{
  const WeftTimeline *timeline = self->program.timeline;
  gboolean wants_all = self->program.is_wanted && !(timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY);

  switch (kind)
    {
    case WEFT_EVENTLOG_KIND_PROF_BEGIN:
    case WEFT_EVENTLOG_KIND_PROF_SAMPLE_COST_CENTRE:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_BEGIN:
    case WEFT_EVENTLOG_KIND_HEAP_BIO_PROF_SAMPLE_BEGIN:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_END:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_COST_CENTRE:
      return self->program.is_wanted;
    case WEFT_EVENTLOG_KIND_CREATE_THREAD:
      return self->tasks != NULL || self->lives != NULL || self->span_choice != NULL;
    case WEFT_EVENTLOG_KIND_THREAD_WAKEUP:
    case WEFT_EVENTLOG_KIND_THREAD_RUNNABLE:
      return self->lives != NULL;
    case WEFT_EVENTLOG_KIND_CREATE_SPARK_THREAD:
      return wants_all || self->tasks != NULL || self->span_choice != NULL;
    case WEFT_EVENTLOG_KIND_TASK_CREATE:
    case WEFT_EVENTLOG_KIND_TASK_DELETE:
      return self->tasks != NULL;
    case WEFT_EVENTLOG_KIND_RUN_THREAD:
    case WEFT_EVENTLOG_KIND_STOP_THREAD:
    case WEFT_EVENTLOG_KIND_THREAD_LABEL:
    case WEFT_EVENTLOG_KIND_REQUEST_SEQ_GC:
    case WEFT_EVENTLOG_KIND_REQUEST_PAR_GC:
    case WEFT_EVENTLOG_KIND_GC_START:
    case WEFT_EVENTLOG_KIND_GC_END:
    case WEFT_EVENTLOG_KIND_CONC_SYNC_BEGIN:
    case WEFT_EVENTLOG_KIND_CONC_SYNC_END:
      return wants_all || self->tasks != NULL || self->lives != NULL || timeline->chooses_threads ||
             timeline->chooses_spans;
    case WEFT_EVENTLOG_KIND_GC_IDLE:
    case WEFT_EVENTLOG_KIND_GC_WORK:
    case WEFT_EVENTLOG_KIND_GC_DONE:
    case WEFT_EVENTLOG_KIND_MIGRATE_THREAD:
    case WEFT_EVENTLOG_KIND_IPE:
      return FALSE;
    default:
      return wants_all;
    }
}

/* Where there is a perf recording, that names the command. */
static void
declare_program (WeftGhcProgram *program)
{
  char **args = program->strand->source->facts.args;
  g_autofree char *command = args != NULL ? g_strjoinv (" ", args) : NULL;

  _weft_ghc_program_get_process (program);
  if (command != NULL && program->strand->pairing.perf == NULL)
    WEFT_TIMELINE_SEND (program->timeline, set_metadata, WEFT_METADATA_COMMAND, command);
}

/* To be called once the log has been surveyed and aligned. */
gboolean
_weft_ghc_start (WeftGhc *self, GError **error)
{
  WeftGhcProgram *program = &self->program;
  WeftTimeline *timeline = program->timeline;
  WeftStrand *strand = program->strand;
  gboolean wants_tracks =
      g_strcmp0 (weft_job_get_option (timeline->job, "green-threads"), "true") == 0 &&
      !(timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY);

  program->is_wanted = _weft_strand_passes (strand, timeline->filter);
  _weft_ghc_main_thread_name (self->main_thread);
  if (program->is_wanted && (wants_tracks || (timeline->flags & WEFT_SINK_FLAGS_LIFETIMES)))
    self->lives = _weft_ghc_lives_new (program, wants_tracks);
  if (timeline->flags & WEFT_SINK_FLAGS_LIFETIMES)
    _weft_ghc_messages_join (self->messages, self->lives);
  if (strand->pairing.perf != NULL)
    {
      self->tasks = _weft_ghc_tasks_new (program, self->scheduler);
      self->evidence = _weft_ghc_evidence_new (program, self->tasks, self->lives);
      _weft_ghc_holdups_join (self->holdups, self->tasks);
      _weft_ghc_attribution_join (self->attribution, self->tasks, self->evidence, self->lives);
    }
  if (program->is_wanted && strand->batch != NULL)
    declare_program (program);
  for (guint cap = 0; cap < strand->source->facts.n_caps; cap++)
    _weft_ghc_program_get_track (program, cap);
  for (guint kind = 0; kind < G_N_ELEMENTS (self->is_of_use); kind++)
    self->is_of_use[kind] = is_of_use (self, kind);
  return self->span_choice == NULL || _weft_ghc_span_choice_start (self->span_choice, error);
}

static void
create_thread (WeftGhc *self, guint cap, guint64 time, guint32 thread)
{
  if (self->tasks != NULL && !_weft_ghc_collections_is_collecting (self->collections, cap))
    _weft_ghc_tasks_create_thread (self->tasks, cap, thread);
  if (self->lives != NULL)
    _weft_ghc_lives_create (self->lives, time, thread);
  if (self->span_choice != NULL)
    _weft_ghc_span_choice_create_thread (
        self->span_choice, _weft_ghc_scheduler_get_run (self->scheduler, cap), time, thread);
}

static void
create_spark_thread (WeftGhc *self, guint64 time, guint32 thread)
{
  if (self->is_of_use[WEFT_EVENTLOG_KIND_SPARK_COUNTERS])
    _weft_ghc_sparks_add_thread (self->sparks, thread);
  if (self->tasks != NULL)
    _weft_ghc_tasks_unbind (self->tasks, thread);
  if (self->span_choice != NULL)
    _weft_ghc_span_choice_create_thread (self->span_choice, NULL, time, thread);
}

/* Only +RTS -lf logs the creation of a spark thread as such. */
static void
label_thread (WeftGhc *self, const WeftEventlogThreadLabel *event)
{
  WeftGhcNames *names = self->program.names;

  _weft_ghc_names_set_label (names, event);
  if (g_strcmp0 (_weft_ghc_names_get_label (names, event->thread), "spark evaluator") == 0)
    create_spark_thread (self, event->common.any.record.time, event->thread);
}

static void
run_thread (WeftGhc *self, guint cap, guint64 time, guint32 thread)
{
  const WeftGhcRun *run = _weft_ghc_scheduler_run (self->scheduler, cap, time, thread);
  WeftGhcTask *holder = self->tasks != NULL ? _weft_ghc_tasks_run (self->tasks, cap) : NULL;

  if (holder != NULL)
    _weft_ghc_evidence_weigh_run (self->evidence, holder);
  if (self->lives != NULL)
    _weft_ghc_lives_run (self->lives, run, holder != NULL ? holder->kernel.tid : WEFT_NO_TID);
}

static void
note_holdup (WeftGhc *self, guint cap, guint64 time)
{
  const WeftGhcRun *run = _weft_ghc_scheduler_get_run (self->scheduler, cap);

  if (run->is_running)
    _weft_ghc_holdups_note_stop (self->holdups, run, time);
}

static void
stop_thread (WeftGhc *self, guint cap, const WeftGhcStop *stop)
{
  gboolean is_followed =
      self->evidence != NULL && _weft_ghc_evidence_weigh_stop (self->evidence, cap, stop);
  const WeftGhcRun *run = _weft_ghc_scheduler_get_run (self->scheduler, cap);
  gboolean is_finished = stop->status == WEFT_EVENTLOG_STOP_STATUS_FINISHED;
  guint64 time = stop->time;

  if (G_UNLIKELY (self->pause->is_syncing))
    note_holdup (self, cap, time);
  _weft_ghc_sparks_note_stop (self->sparks, run, stop);
  if (run->is_running && run->thread == stop->thread)
    _weft_ghc_counters_add_run (self->counters, run->since, time);
  if (is_finished)
    _weft_ghc_messages_end_thread (self->messages, time, stop->thread);
  _weft_ghc_scheduler_stop (self->scheduler, cap, stop);
  if (self->lives != NULL)
    _weft_ghc_lives_stop (self->lives, stop, is_followed);
  if (self->tasks != NULL)
    _weft_ghc_tasks_stop (self->tasks, cap, stop);
  if (is_finished && self->span_choice != NULL)
    _weft_ghc_span_choice_end_thread (self->span_choice, stop->thread);
  if (is_finished)
    _weft_ghc_names_forget_thread (self->program.names, stop->thread);
}

/* For an event of @cap after which a pause may have begun or ended. */
static void
follow_pause (WeftGhc *self, guint cap, guint64 time)
{
  gboolean is_paused = self->pause->is_on || _weft_ghc_nonmoving_is_syncing (self->nonmoving);
  const WeftGhcRun *run;

  if (self->lives == NULL || is_paused == self->is_paused)
    return;
  self->is_paused = is_paused;
  _weft_ghc_lives_set_paused (self->lives, time, is_paused);
  run = _weft_ghc_scheduler_get_run (self->scheduler, cap);
  if (is_paused && run->call_time != 0 && time - run->call_time < WEFT_GHC_MAX_REQUEST_DELAY)
    _weft_ghc_lives_set_requester (self->lives, run->last_caller);
}

/* A sample outside the filter's spans gets none. */
static guint
get_root (WeftGhc *self, WeftGhcActivity activity, guint64 time)
{
  return self->span_choice == NULL ||
                 _weft_ghc_span_choice_holds (self->span_choice, activity, time)
             ? _weft_ghc_attribution_get_frame (self->attribution, activity)
             : WEFT_NO_ROOT;
}

static void
add_tick (WeftGhc *self, const WeftEventlogProfSampleCostCentre *tick)
{
  const WeftGhcRun *run =
      _weft_ghc_scheduler_get_run (self->scheduler, MIN (tick->target_cap, WEFT_EVENTLOG_NO_CAP));
  guint root = WEFT_NO_ROOT;

  if (self->tasks != NULL || self->program.timeline->chooses_threads || self->span_choice != NULL)
    root = get_root (self, _weft_ghc_attribution_find_for_run (self->attribution, run),
                     tick->common.any.record.time);
  if (self->tasks == NULL && run->is_running)
    _weft_ghc_messages_note_sample (self->messages, run->thread,
                                    _weft_ghc_ticks_get_leaf (self->ticks, tick));
  _weft_ghc_ticks_add (self->ticks, run, tick, root);
}

static void
add_message (WeftGhc *self, guint cap, guint64 time, const WeftSlice *message)
{
  _weft_ghc_messages_add (self->messages, _weft_ghc_scheduler_get_run (self->scheduler, cap), time,
                          message);
}

static void
interpret_measurement (WeftGhc *self, const WeftEventlogStorage *record, guint cap, guint64 time)
{
  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_HEAP_ALLOCATED:
    case WEFT_EVENTLOG_KIND_HEAP_SIZE:
    case WEFT_EVENTLOG_KIND_HEAP_LIVE:
    case WEFT_EVENTLOG_KIND_BLOCKS_SIZE:
    case WEFT_EVENTLOG_KIND_SPARK_COUNTERS:
      _weft_ghc_counters_follow (self->counters, record);
      break;
    case WEFT_EVENTLOG_KIND_SPARK_RUN:
    case WEFT_EVENTLOG_KIND_SPARK_STEAL:
      _weft_ghc_sparks_begin (self->sparks, _weft_ghc_scheduler_get_run (self->scheduler, cap),
                              time);
      break;
    case WEFT_EVENTLOG_KIND_USER_MSG:
      add_message (self, cap, time, &record->user_msg_record.message);
      break;
    case WEFT_EVENTLOG_KIND_LOG_MSG:
      add_message (self, cap, time, &record->log_msg_record.message);
      break;
    case WEFT_EVENTLOG_KIND_USER_MARKER:
      _weft_ghc_messages_add_marker (self->messages, cap, time,
                                     &record->user_marker_record.message);
      break;
    case WEFT_EVENTLOG_KIND_PROF_BEGIN:
      _weft_ghc_ticks_set_interval (self->ticks, record->prof_begin_record.interval);
      break;
    case WEFT_EVENTLOG_KIND_PROF_SAMPLE_COST_CENTRE:
      add_tick (self, &record->prof_sample_cost_centre_record);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_BEGIN:
    case WEFT_EVENTLOG_KIND_HEAP_BIO_PROF_SAMPLE_BEGIN:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_END:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING:
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_COST_CENTRE:
      _weft_ghc_censuses_follow (self->censuses, record);
      break;
    default:
      break;
    }
}

static void
interpret_collection (WeftGhc *self, const WeftEventlogStorage *record, guint cap, guint64 time)
{
  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_REQUEST_SEQ_GC:
    case WEFT_EVENTLOG_KIND_REQUEST_PAR_GC:
      _weft_ghc_collections_request (self->collections, cap, time,
                                     time < self->shutdown_time &&
                                         _weft_ghc_scheduler_is_idle (self->scheduler, cap, time));
      if (self->tasks != NULL)
        _weft_ghc_tasks_request_gc (self->tasks, cap, time);
      break;
    case WEFT_EVENTLOG_KIND_GC_START:
      _weft_ghc_collections_start (self->collections, cap, time);
      if (self->tasks != NULL)
        _weft_ghc_tasks_start_gc (self->tasks, cap);
      break;
    case WEFT_EVENTLOG_KIND_GC_END:
      _weft_ghc_collections_end (self->collections, cap, time);
      break;
    case WEFT_EVENTLOG_KIND_GC_STATS_GHC:
      _weft_ghc_collections_add_stats (self->collections, &record->gc_stats_ghc_record);
      break;
    case WEFT_EVENTLOG_KIND_CONC_MARK_BEGIN:
    case WEFT_EVENTLOG_KIND_CONC_MARK_END:
    case WEFT_EVENTLOG_KIND_CONC_SYNC_BEGIN:
    case WEFT_EVENTLOG_KIND_CONC_SYNC_END:
    case WEFT_EVENTLOG_KIND_CONC_SWEEP_BEGIN:
    case WEFT_EVENTLOG_KIND_CONC_SWEEP_END:
      _weft_ghc_nonmoving_follow (self->nonmoving, record->any.raw.kind, time);
      break;
    default:
      interpret_measurement (self, record, cap, time);
      return;
    }
  follow_pause (self, cap, time);
}

static void
interpret (WeftGhc *self, const WeftEventlogStorage *record)
{
  guint cap = record->any.raw.context;
  guint64 time = record->any.record.time;

  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_CREATE_SPARK_THREAD:
      create_spark_thread (self, time, record->create_spark_thread_record.thread);
      break;
    case WEFT_EVENTLOG_KIND_THREAD_LABEL:
      label_thread (self, &record->thread_label_record);
      break;
    case WEFT_EVENTLOG_KIND_TASK_CREATE:
      _weft_ghc_tasks_create (self->tasks, &record->task_create_record);
      break;
    case WEFT_EVENTLOG_KIND_TASK_DELETE:
      if (self->evidence != NULL)
        _weft_ghc_evidence_weigh_deletion (self->evidence, record->task_delete_record.task, time);
      _weft_ghc_tasks_delete (self->tasks, record->task_delete_record.task);
      break;
    default:
      interpret_collection (self, record, cap, time);
    }
}

static inline WeftGhcStop
read_stop (const WeftRaw *raw, WeftCursor *payload, guint64 time, guint32 thread)
{
  WeftGhcStop stop = { time, thread, _weft_cursor_u16 (payload) };

  stop.info = _weft_cursor_u32 (payload);
  if (G_UNLIKELY (raw->flags & WEFT_EVENTLOG_RAW_GHC_782))
    stop.status = _weft_eventlog_status_from_782 (stop.status);
  return stop;
}

/* Nearly all of a log are these events, which begin with their thread. The schema's decoder would
 * take longer than they do. Returns FALSE for any other. */
static inline gboolean
interpret_scheduling (WeftGhc *self, const WeftRaw *raw, guint64 time)
{
  WeftCursor payload = _weft_eventlog_raw_get_payload (raw);
  guint32 thread = _weft_cursor_u32 (&payload);
  WeftGhcStop stop;

  switch (raw->kind)
    {
    case WEFT_EVENTLOG_KIND_RUN_THREAD:
      run_thread (self, raw->context, time, thread);
      return TRUE;
    case WEFT_EVENTLOG_KIND_STOP_THREAD:
      stop = read_stop (raw, &payload, time, thread);
      stop_thread (self, raw->context, &stop);
      return TRUE;
    case WEFT_EVENTLOG_KIND_CREATE_THREAD:
      create_thread (self, raw->context, time, thread);
      return TRUE;
    case WEFT_EVENTLOG_KIND_THREAD_WAKEUP:
    case WEFT_EVENTLOG_KIND_THREAD_RUNNABLE:
      _weft_ghc_lives_wake (self->lives, time, thread,
                            _weft_ghc_scheduler_get_run (self->scheduler, raw->context));
      return TRUE;
    default:
      return FALSE;
    }
}

/* Each record's time is moved to the timeline's clock as it is decoded. */
void
_weft_ghc_interpret (WeftGhc *self, const WeftRun *run)
{
  WeftTimeline *timeline = self->program.timeline;
  const WeftClock *clock = &run->strand->clock;
  WeftEventlogStorage record;

  if (!self->has_begun)
    self->shutdown_time = _weft_ghc_main_thread_send_times (self->main_thread);
  self->has_begun = TRUE;
  _weft_timeline_cover (timeline, _weft_clock_map (clock, run->begin->time));
  for (const WeftRaw *raw = run->begin; raw < run->end; raw++)
    {
      guint64 time = _weft_clock_map (clock, raw->time);

      if (!self->is_of_use[raw->kind] || interpret_scheduling (self, raw, time))
        continue;
      _weft_any_decode (&record.any, &weft_eventlog_schema, raw, run->strand->batch->header);
      record.any.record.time = time;
      interpret (self, &record);
    }
  self->last_time = MAX (self->last_time, _weft_clock_map (clock, run->end[-1].time));
  _weft_timeline_cover (timeline, self->last_time);
}

/* The root frame of a sample. @cap becomes the capability that the thread is with, or -1. */
guint
_weft_ghc_attribute (WeftGhc *self, int tid, guint64 time, WeftCode code, int *cap)
{
  WeftGhcActivity activity = _weft_ghc_attribution_find (self->attribution, tid, time, code);

  *cap = activity.cap;
  return get_root (self, activity, time);
}

/* The Haskell thread that the task runs or makes a foreign call for, or 0. */
static guint32
get_served_thread (const WeftGhcTask *task)
{
  if (task == NULL)
    return 0;
  if (_weft_ghc_task_runs_thread (task))
    return task->cap->run->thread;
  return task->calls->len > 0 && !task->is_call_doubtful ? _weft_ghc_task_get_caller (task) : 0;
}

/* @link has the stack of a kernel thread that does not run, and the name of what has woken it. */
void
_weft_ghc_set_kernel_state (WeftGhc *self, int tid, guint64 time, WeftSpanKind state, WeftLink link)
{
  const WeftGhcTask *task = _weft_ghc_tasks_find (self->tasks, tid);
  guint32 thread = self->lives != NULL ? get_served_thread (task) : 0;

  if (task != NULL)
    _weft_ghc_holdups_note_switch (self->holdups, task, time,
                                   state == WEFT_SPAN_KIND_BLOCKED ? link.stack : -1);
  if (thread != 0 && state == WEFT_SPAN_KIND_RUNNABLE)
    _weft_ghc_lives_explain_sleep (self->lives, thread, link.waker, link.stack);
  _weft_ghc_evidence_weigh_switch (self->evidence, tid, time, state);
  if (thread != 0 && state == WEFT_SPAN_KIND_BLOCKED)
    _weft_ghc_lives_explain_sleep (self->lives, thread, NULL, link.stack);
}

/* Whether a kernel thread that blocks now does so for want of work. Of those that are no task, only
 * the ticker is the runtime's. */
gboolean
_weft_ghc_is_parked (WeftGhc *self, int tid, const char *name)
{
  const WeftGhcTask *task = _weft_ghc_tasks_find (self->tasks, tid);
  guint32 thread = get_served_thread (task);

  if (task == NULL)
    return g_strcmp0 (name, "ghc_ticker") == 0;
  return thread == 0 || _weft_ghc_names_is_runtime_thread (self->program.names, thread);
}

/* Whether a collection waits for this kernel thread, or it works inside a span. The stacks of its
 * samples are then of use. */
gboolean
_weft_ghc_is_awaited (WeftGhc *self, int tid)
{
  const WeftGhcTask *task = _weft_ghc_tasks_find (self->tasks, tid);

  return task != NULL && ((self->pause->is_syncing && _weft_ghc_task_runs_thread (task)) ||
                          _weft_ghc_messages_is_in_span (self->messages, get_served_thread (task)));
}

void
_weft_ghc_note_awaited_stack (WeftGhc *self, int tid, guint leaf, int stack)
{
  const WeftGhcTask *task = _weft_ghc_tasks_find (self->tasks, tid);

  if (self->pause->is_syncing && _weft_ghc_task_runs_thread (task))
    _weft_ghc_holdups_note_sample (self->holdups, task, leaf, stack);
  _weft_ghc_messages_note_sample (self->messages, get_served_thread (task),
                                  _weft_frame_table_get (&self->program.timeline->frames, leaf));
}

void
_weft_ghc_finish (WeftGhc *self)
{
  guint64 time = self->last_time;

  for (guint cap = 0; self->pause->is_syncing && cap < self->program.strand->source->facts.n_caps;
       cap++)
    note_holdup (self, cap, time);
  _weft_ghc_scheduler_finish (self->scheduler, time);
  _weft_ghc_collections_finish (self->collections, time);
  _weft_ghc_nonmoving_finish (self->nonmoving, time);
  _weft_ghc_messages_finish (self->messages, time);
  _weft_ghc_ticks_finish (self->ticks);
  _weft_ghc_censuses_finish (self->censuses);
  if (self->lives != NULL)
    _weft_ghc_lives_finish (self->lives, time);
  _weft_ghc_attribution_finish (self->attribution);
}

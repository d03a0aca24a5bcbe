/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-format-reader-private.h"
#include "weft-interpreters-private.h"
#include "weft-perf-choice-private.h"
#include "weft-perf-naming-private.h"
#include "weft-perf-source-private.h"
#include "weft-perf-tally-private.h"
#include "weft-timeline-private.h"

/* Bounds on the samples that wait for a later record. */
#define MAX_HELD 8192
#define MAX_HELD_BYTES (16 << 20)
#define MAX_HELD_NANOSECONDS G_GUINT64_CONSTANT (5000000000)

typedef struct
{
  WeftPerfSample *sample;
  GArray *shares; /* NULL if it stands for itself */
  guint64 cookie;
  gboolean awaits_chain;
} Held;

typedef struct
{
  WeftTimeline timeline;
  WeftProcesses *processes;
  WeftPerfTally tally;
  WeftNamingHealth health;
  guint chosen_event;
  GQueue held;
  gsize held_bytes;
} Interpreter;

static guint
declare_track (Interpreter *self, WeftThread *thread)
{
  WeftTimeline *timeline = &self->timeline;
  WeftProcess *process = thread->process;
  char numbered[16];
  const char *name = process->name;

  if (G_LIKELY (thread->sink_id != WEFT_UNDECLARED && !thread->renamed && !process->renamed))
    return thread->sink_id;
  _weft_timeline_flush_samples (timeline);
  g_snprintf (numbered, sizeof numbered, ":%d", process->pid);
  if (name == NULL)
    name = process->pid >= 0 ? numbered : "[unknown]";
  if (process->sink_id == WEFT_UNDECLARED || process->renamed)
    {
      if (process->sink_id == WEFT_UNDECLARED)
        process->sink_id = timeline->n_processes++;
      WEFT_TIMELINE_SEND (timeline, add_process, process->sink_id, process->pid, name);
    }
  if (thread->sink_id == WEFT_UNDECLARED)
    thread->sink_id = timeline->n_tracks++;
  WEFT_TIMELINE_SEND (timeline, add_track, thread->sink_id, process->sink_id,
                      WEFT_TRACK_KIND_THREAD, thread->tid,
                      thread->name != NULL ? thread->name : name);
  thread->renamed = process->renamed = FALSE;
  return thread->sink_id;
}

static void
declare_events (Interpreter *self, WeftPerfHeader *header)
{
  WeftTimeline *timeline = &self->timeline;
  gboolean takes_all = self->chosen_event == WEFT_ALL_EVENTS;

  while (takes_all ? timeline->n_events < header->events->len
                   : timeline->n_events == 0 && self->chosen_event < header->events->len)
    {
      WeftPerfEvent *event =
          header->events->pdata[takes_all ? timeline->n_events : self->chosen_event];

      WEFT_TIMELINE_SEND (timeline, add_event, timeline->n_events, event->name,
                          weft_perf_event_get_unit (event));
      timeline->n_events++;
    }
}

static gboolean
is_wanted (Interpreter *self, guint event)
{
  return self->chosen_event == WEFT_ALL_EVENTS || self->chosen_event == event;
}

static WeftThread *
get_thread (Interpreter *self, const WeftPerfSample *sample)
{
  return _weft_tasks_get_thread (&self->processes->tasks, (int) sample->common.pid,
                                 (int) sample->common.tid);
}

static void
send_sample (Interpreter *self, const WeftPerfSample *sample, GArray *shares,
             const WeftSlice *deferred)
{
  WeftThread *thread = get_thread (self, sample);
  const WeftStack *frames =
      _weft_processes_walk (self->processes, thread->process, sample, deferred);

  guint track = declare_track (self, thread);
  WeftPerfShare own = { sample->common.event_index, sample->period };

  _weft_naming_health_observe (&self->health, thread->process, frames);
  for (guint i = 0; i < (shares != NULL ? shares->len : 1); i++)
    {
      const WeftPerfShare *share =
          shares != NULL ? &g_array_index (shares, WeftPerfShare, i) : &own;

      if (is_wanted (self, share->event))
        _weft_timeline_add_sample (
            &self->timeline,
            (WeftSampleFacts){ track, sample->common.any.record.time, (int) sample->common.cpu,
                               self->chosen_event == WEFT_ALL_EVENTS ? share->event : 0,
                               share->period },
            frames->frames, frames->n_frames);
    }
}

static gboolean
is_announced (Interpreter *self, const WeftPerfSample *sample)
{
  WeftProcess *process = get_thread (self, sample)->process;

  if (process->pid == -1)
    return TRUE;
  return process->name != NULL &&
         (sample->common.cpu_mode != WEFT_PERF_CPU_MODE_USER || sample->ip == 0 ||
          _weft_space_lookup (process->space, sample->ip) != NULL);
}

static void
release (Interpreter *self, GList *link, const WeftSlice *deferred)
{
  g_autofree Held *held = link->data;

  self->health.never_deferred += held->awaits_chain && deferred == NULL;
  self->held_bytes -= held->sample->common.any.raw.size;
  send_sample (self, held->sample, held->shares, deferred);
  weft_perf_sample_unref (held->sample);
  g_clear_pointer (&held->shares, g_array_unref);
  g_queue_delete_link (&self->held, link);
}

static void
release_overdue (Interpreter *self, guint64 now)
{
  while (self->held.head != NULL &&
         (self->held.length > MAX_HELD || self->held_bytes > MAX_HELD_BYTES ||
          now - MIN (now, ((Held *) self->held.head->data)->sample->common.any.record.time) >
              MAX_HELD_NANOSECONDS))
    release (self, self->held.head, NULL);
}

/* With @all, the process is about to lose its address space, so waiting is of no more use. */
static void
release_process (Interpreter *self, gint64 pid, gboolean all)
{
  for (GList *link = self->held.head, *next; link != NULL; link = next)
    {
      const Held *held = link->data;

      next = link->next;
      if (held->sample->common.pid == pid &&
          (all || (!held->awaits_chain && is_announced (self, held->sample))))
        release (self, link, NULL);
    }
}

static void
release_deferred (Interpreter *self, const WeftPerfCallchainDeferred *chain)
{
  for (GList *link = self->held.head, *next; link != NULL; link = next)
    {
      const Held *held = link->data;

      next = link->next;
      if (held->awaits_chain && held->cookie == chain->cookie &&
          (chain->common.tid == -1 || held->sample->common.tid == chain->common.tid))
        release (self, link, &chain->callchain);
    }
}

static void
interpret_sample (Interpreter *self, const WeftPerfSample *sample)
{
  const WeftSlice *chain = &sample->callchain;
  gboolean awaits_chain = chain->length >= 2 && _weft_slice_number (chain, chain->length - 2) ==
                                                    WEFT_CONTEXT_USER_DEFERRED;
  GArray *shares = sample->counters.data != NULL && _weft_perf_tally_split (&self->tally, sample)
                       ? self->tally.shares
                       : NULL;
  gboolean wanted = shares == NULL && is_wanted (self, sample->common.event_index);
  WeftHeaderHold *hold;
  Held *held;

  for (guint i = 0; shares != NULL && i < shares->len; i++)
    wanted |= is_wanted (self, g_array_index (shares, WeftPerfShare, i).event);
  if (!wanted || (sample->common.any.raw.flags & WEFT_PERF_RAW_ORPHAN))
    return;
  if (G_LIKELY (!awaits_chain && is_announced (self, sample)))
    {
      send_sample (self, sample, shares, NULL);
      return;
    }

  hold = _weft_header_hold_new (sample->common.any.header);
  held = g_new (Held, 1);
  *held = (Held){ (WeftPerfSample *) _weft_any_new (&weft_perf_schema, &sample->common.any.raw,
                                                    hold, 0),
                  shares != NULL ? g_array_copy (shares) : NULL,
                  awaits_chain ? _weft_slice_number (chain, chain->length - 1) : 0, awaits_chain };
  _weft_header_hold_release (hold);
  self->held_bytes += sample->common.any.raw.size;
  g_queue_push_tail (&self->held, held);
}

static void
interpret_change (Interpreter *self, const WeftPerfStorage *record)
{
  guint kind = record->any.raw.kind;
  gint64 pid = record->common.pid;
  const WeftProcess *process = _weft_tasks_find_process (&self->processes->tasks, (int) pid);

  if (process != NULL && process->name != NULL &&
      ((kind == WEFT_PERF_KIND_COMM && record->comm_record.is_exec) ||
       (kind == WEFT_PERF_KIND_FORK && pid == record->common.tid &&
        !record->fork_record.is_synthesized)))
    release_process (self, pid, TRUE);
  _weft_processes_apply (self->processes, &record->any);
  release_process (self, pid, FALSE);
}

/* The kernel's names take long to read, so that starts as soon as it is clear that they will be
 * needed, and the records that say which kernel it was have been seen. */
static void
look_ahead (Interpreter *self, const WeftBatch *batch, const WeftRaw *raw)
{
  gboolean swap = WEFT_PERF_HEADER (batch->header)->swap;

  for (; !_weft_kernel_is_started (self->processes->kernel) &&
         raw < batch->records + batch->n_records;
       raw++)
    if (raw->kind == WEFT_PERF_KIND_SAMPLE &&
        (_weft_load (raw->data + 4, 2, swap) & WEFT_MISC_CPU_MODE) == WEFT_PERF_CPU_MODE_KERNEL)
      _weft_kernel_prefetch (self->processes->kernel);
}

static void
interpret_batch (Interpreter *self, const WeftBatch *batch)
{
  gboolean has_looked_ahead = FALSE;
  WeftPerfStorage record;

  declare_events (self, WEFT_PERF_HEADER (batch->header));
  for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
    {
      if (raw->time != 0)
        _weft_timeline_cover (&self->timeline, raw->time);
      if (self->held.head != NULL)
        release_overdue (self, raw->time);
      if (raw->kind != WEFT_PERF_KIND_SAMPLE && raw->kind != WEFT_PERF_KIND_CALLCHAIN_DEFERRED &&
          !_weft_processes_wants (raw->kind))
        continue;
      _weft_batch_prefetch (batch, raw);
      if (raw->kind == WEFT_PERF_KIND_SAMPLE && !has_looked_ahead)
        {
          look_ahead (self, batch, raw);
          has_looked_ahead = TRUE;
        }
      _weft_any_decode (&record.any, &weft_perf_schema, raw, batch->header);
      if (raw->kind == WEFT_PERF_KIND_SAMPLE)
        interpret_sample (self, &record.sample_record);
      else if (raw->kind == WEFT_PERF_KIND_CALLCHAIN_DEFERRED)
        release_deferred (self, &record.callchain_deferred_record);
      else
        interpret_change (self, &record);
    }
}

static gboolean
check_path (WeftJob *job, const char *option, gboolean is_folder, GError **error)
{
  for (const char *const *path = weft_job_get_option_values (job, option);
       path != NULL && *path != NULL; path++)
    {
      g_autofree char *name = g_filename_display_name (*path);

      if (g_file_test (*path, is_folder ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR))
        continue;
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                   is_folder ? _ ("--%s: %s is not a folder") : _ ("--%s: %s is not a file"),
                   option, name);
      return FALSE;
    }
  return TRUE;
}

static WeftProcesses *
make_processes (WeftJob *job, WeftPerfReader *reader, GCancellable *cancellable)
{
  WeftProcesses *processes = _weft_processes_new_unconnected (reader);

  processes->search.cancellable = cancellable;
  weft_processes_set_sysroot (processes, weft_job_get_option (job, "sysroot"));
  weft_processes_set_kallsyms (processes, weft_job_get_option (job, "kallsyms"));
  weft_processes_set_inline (processes,
                             g_strcmp0 (weft_job_get_option (job, "inline"), "true") == 0);
  for (const char *const *folder = weft_job_get_option_values (job, "debug-dir");
       folder != NULL && *folder != NULL; folder++)
    weft_processes_add_debug_dir (processes, *folder);
  return processes;
}

/* The first event may have no samples, and only reading ahead can tell. So the input is made to
 * seek, and is read from its start again. */
static WeftSource *
open_for_one_event (Interpreter *self, WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSource) source = NULL;
  guint count;

  if (!weft_input_make_seekable (input, cancellable, error))
    return NULL;
  source = _weft_perf_source_open (input, cancellable, error);
  if (source == NULL)
    return NULL;
  self->chosen_event = _weft_perf_find_first_event (WEFT_PERF_HEADER (source->header), &count);
  if (count <= 1)
    return g_steal_pointer (&source);
  self->chosen_event = _weft_perf_find_sampled_event (source, cancellable);
  _weft_perf_explain_choice (self->timeline.job, WEFT_PERF_HEADER (source->header),
                             self->chosen_event);
  return weft_input_seek (input, 0, cancellable, error)
             ? _weft_perf_source_open (input, cancellable, error)
             : NULL;
}

static WeftPerfReader *
open_reader (Interpreter *self, WeftInput *input, GCancellable *cancellable, GError **error)
{
  const char *name = weft_job_get_option (self->timeline.job, "event");
  g_autoptr (WeftSource) source = name == NULL && (self->timeline.flags & WEFT_SINK_FLAGS_ONE_EVENT)
                                      ? open_for_one_event (self, input, cancellable, error)
                                      : _weft_perf_source_open (input, cancellable, error);

  if (source == NULL ||
      (name != NULL && !_weft_perf_find_named_event (input, WEFT_PERF_HEADER (source->header), name,
                                                     &self->chosen_event, error)))
    return NULL;
  return _weft_format_reader_new (WEFT_TYPE_PERF_READER, g_steal_pointer (&source));
}

static void
interpreter_clear (Interpreter *self)
{
  _weft_timeline_clear (&self->timeline);
  _weft_perf_tally_clear (&self->tally);
  g_clear_object (&self->processes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Interpreter, interpreter_clear)

gboolean
_weft_interpret_perf (WeftJob *job, WeftInput *input, WeftSink *sink, GCancellable *cancellable,
                      GError **error)
{
  g_auto (Interpreter) self = { .chosen_event = WEFT_ALL_EVENTS };
  g_autoptr (WeftPerfReader) reader = NULL;
  GError *outcome = NULL;
  WeftBatch *batch;

  _weft_timeline_init (&self.timeline, job, sink);
  _weft_perf_tally_init (&self.tally);
  if (!check_path (job, "sysroot", TRUE, error) || !check_path (job, "debug-dir", TRUE, error) ||
      !check_path (job, "kallsyms", FALSE, error))
    return FALSE;
  reader = open_reader (&self, input, cancellable, error);
  if (reader == NULL)
    return FALSE;
  self.processes = make_processes (job, reader, cancellable);
  self.timeline.frames = &self.processes->frames;

  while (self.timeline.error == NULL && (batch = _weft_format_reader_next_batch (
                                             WEFT_READER (reader), cancellable, &outcome)) != NULL)
    {
      interpret_batch (&self, batch);
      weft_job_report_progress (job, batch->progress);
      _weft_batch_free (batch);
    }
  while (self.held.head != NULL)
    release (&self, self.held.head, NULL);
  _weft_job_add_notices_of (job, WEFT_READER (reader));
  _weft_naming_health_report (&self.health, job, self.processes);
  return _weft_timeline_finish (&self.timeline, outcome, error);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "ghc/weft-ghc-names-private.h"
#include "weft-filtering-private.h"
#include "weft-format-reader-private.h"
#include "weft-naming-options-private.h"
#include "weft-perf-private.h"

WeftPerf *
_weft_perf_new (WeftTimeline *timeline, WeftRecordings *recordings, WeftStrand *strand,
                GError **error)
{
  WeftPerf *self = g_new (WeftPerf, 1);

  *self = (WeftPerf){ timeline,
                      recordings,
                      strand,
                      .has_filter = !weft_filter_is_empty (timeline->filter),
                      .event_ids = g_array_new (FALSE, FALSE, sizeof (guint)),
                      .events = g_array_new (FALSE, FALSE, sizeof (WeftPerfEventUse)),
                      .texts = g_string_chunk_new (64),
                      .wants_links = (timeline->flags & WEFT_SINK_FLAGS_LINKS) != 0,
                      .cpu_tracks = g_ptr_array_new (),
                      .frame_roles = g_byte_array_new (),
                      .off_cpu_event = WEFT_UNWANTED,
                      .wall_event = WEFT_UNWANTED };
  _weft_perf_tally_init (&self->tally);
  _weft_task_table_init (&self->declared_processes, sizeof (WeftDeclaration), NULL);
  _weft_task_table_init (&self->threads, sizeof (WeftPerfThread), NULL);
  strand->reader =
      _weft_format_reader_new (WEFT_TYPE_PERF_READER, _weft_perf_open_source (self, error));
  if (strand->reader != NULL)
    self->processes = _weft_processes_new_for_job (timeline->job, WEFT_PERF_READER (strand->reader),
                                                   recordings->cancellable, error);
  if (self->processes == NULL)
    {
      _weft_perf_free (self);
      return NULL;
    }
  self->processes->namer.frames = &timeline->frames;
  self->parcels = _weft_parcels_new (timeline, self->processes, &self->health);
  _weft_perf_declare_events (self, _weft_format_reader_get_header (strand->reader));
  return self;
}

void
_weft_perf_free (WeftPerf *self)
{
  g_clear_pointer (&self->parcels, _weft_parcels_free);
  _weft_perf_tally_clear (&self->tally);
  _weft_task_table_clear (&self->declared_processes);
  _weft_task_table_clear (&self->threads);
  _weft_naming_health_clear (&self->health);
  g_clear_object (&self->processes);
  g_clear_object (&self->header);
  g_array_unref (self->events);
  g_array_unref (self->event_ids);
  g_string_chunk_free (self->texts);
  g_ptr_array_unref (self->cpu_tracks);
  g_clear_pointer (&self->local_tids, g_hash_table_unref);
  g_byte_array_unref (self->frame_roles);
  g_clear_pointer (&self->memo, _weft_chain_memo_free);
  g_free (self);
}

/* The interpreter of the eventlog that the process wrote, or NULL. */
WeftGhc *
_weft_perf_find_ghc (WeftPerf *self, const WeftPerfProcess *process)
{
  const WeftStrand *log = self->recordings->n_logs > 0
                              ? _weft_recordings_find_log (self->recordings, self->strand,
                                                           process->pid, process->start_time)
                              : NULL;

  return log != NULL ? log->consumer : NULL;
}

gboolean
_weft_perf_accepts (WeftPerf *self, const WeftThread *thread, int cap)
{
  WeftFilter *filter = self->timeline->filter;

  return !self->has_filter ||
         (_weft_filter_accepts_process (filter, thread->process->pid, thread->process->name,
                                        thread->name) &&
          weft_filter_accepts_number (filter, WEFT_FILTER_KEY_TID, thread->tid) &&
          weft_filter_accepts_number (filter, WEFT_FILTER_KEY_CAP, cap));
}

static inline gboolean
is_current (const WeftDeclaration *declaration, guint n_renames)
{
  return declaration->is_declared && declaration->n_renames == n_renames;
}

guint
_weft_perf_declare_track (WeftPerf *self, WeftThread *thread)
{
  WeftTimeline *timeline = self->timeline;
  WeftPerfProcess *process = thread->process;
  WeftDeclaration *owner = _weft_task_table_get (&self->declared_processes, process->key);
  WeftDeclaration *track = &_weft_perf_know_thread (self, thread)->track;
  char numbered[16];
  const char *name = process->name;

  if (G_LIKELY (is_current (track, thread->n_renames) && is_current (owner, process->n_renames)))
    return track->id;
  if (track->is_declared || (owner->is_declared && !is_current (owner, process->n_renames)))
    _weft_timeline_flush_samples (timeline);
  g_snprintf (numbered, sizeof numbered, ":%d", process->pid);
  if (name == NULL)
    name = process->pid >= 0 ? numbered : "[unknown]";
  if (!is_current (owner, process->n_renames))
    {
      WeftGhc *ghc = _weft_perf_find_ghc (self, process);

      if (!owner->is_declared)
        owner->id = ghc != NULL ? _weft_ghc_get_process (ghc) : timeline->n_processes++;
      WEFT_TIMELINE_SEND (timeline, add_process, owner->id, process->pid, name);
    }
  if (!track->is_declared)
    track->id = timeline->n_tracks++;
  WEFT_TIMELINE_SEND (timeline, add_track, track->id, owner->id, WEFT_TRACK_KIND_THREAD,
                      thread->tid, thread->name != NULL ? thread->name : name);
  *owner = (WeftDeclaration){ TRUE, owner->id, process->n_renames };
  *track = (WeftDeclaration){ TRUE, track->id, thread->n_renames };
  return track->id;
}

static const WeftGhcInfoTable *
find_info_table (gconstpointer names, guint64 address)
{
  return _weft_ghc_names_find_info_table (names, address);
}

/* Lets the process's eventlog name the code that has just been mapped. */
static void
offer_info_tables (WeftPerf *self, const WeftPerfProcess *process, const WeftPerfMmap *record)
{
  WeftGhc *ghc = _weft_perf_find_ghc (self, process);
  const WeftMap *map =
      ghc != NULL ? _weft_space_lookup (
                        &_weft_processes_get_memory (self->processes, process)->space, record->addr)
                  : NULL;

  if (map != NULL && !record->is_data)
    _weft_region_offer_info_tables (
        map->region,
        (WeftInfoTables){ find_info_table, _weft_ghc_get_names (ghc), map->start - map->offset });
}

static void
interpret_change (WeftPerf *self, const WeftPerfStorage *record)
{
  guint kind = record->any.raw.kind;
  gint64 pid = record->common.pid;
  const WeftPerfProcess *process = _weft_tasks_find_process (&self->processes->tasks, (int) pid);
  gboolean is_exec = kind == WEFT_PERF_KIND_COMM && record->comm_record.is_exec;

  if (process != NULL && process->name != NULL &&
      (is_exec || (kind == WEFT_PERF_KIND_FORK && pid == record->common.tid &&
                   !record->fork_record.is_synthesized)))
    _weft_perf_release_process (self, pid, TRUE);
  if (process != NULL && (is_exec || kind == WEFT_PERF_KIND_EXIT))
    _weft_perf_end_life (self, &record->common);
  if (kind == WEFT_PERF_KIND_FORK && self->follows_switches)
    _weft_perf_vacate_tid (self, (int) record->common.tid);
  self->n_changes++;
  _weft_parcels_expect_change (self->parcels, &record->common);
  _weft_processes_apply (self->processes, &record->any);
  if (kind == WEFT_PERF_KIND_MMAP && process != NULL)
    offer_info_tables (self, process, &record->mmap_record);
  _weft_runtimes_apply (&self->health.runtimes, record);
  if (is_exec || (kind == WEFT_PERF_KIND_FORK && !record->fork_record.is_synthesized))
    _weft_perf_begin_life (self, &record->common, is_exec);
  _weft_perf_release_process (self, pid, FALSE);
}

/* The kernel's names take long to read, so that starts as soon as it is clear that they will be
 * needed, and the records that say which kernel it was have been seen. */
static void
look_ahead (WeftPerf *self, const WeftBatch *batch, const WeftRaw *raw)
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
interpret_sample (WeftPerf *self, const WeftPerfSample *sample)
{
  WeftPerfRole role = self->follows_switches ? _weft_perf_get_role (self, sample) : WEFT_ROLE_NONE;

  if (role == WEFT_ROLE_SWITCH)
    {
      _weft_perf_switch_by_sample (self, sample);
    }
  else if (role == WEFT_ROLE_WAKE_UP)
    {
      _weft_perf_wake_by_sample (self, sample);
    }
  else
    {
      if (self->follows_switches && role != WEFT_ROLE_TOTAL_WAITS)
        _weft_perf_see_running (self, sample);
      _weft_perf_add_sample (self, sample);
    }
}

static gboolean
is_of_use (const WeftPerf *self, guint kind)
{
  return kind == WEFT_PERF_KIND_SAMPLE || kind == WEFT_PERF_KIND_CALLCHAIN_DEFERRED ||
         (kind == WEFT_PERF_KIND_SWITCH && self->follows_switches) || _weft_processes_wants (kind);
}

void
_weft_perf_interpret (WeftPerf *self, const WeftRun *run)
{
  const WeftBatch *batch = run->strand->batch;
  WeftPerfStorage record;

  if (run->begin == batch->records)
    {
      self->has_looked_ahead = FALSE;
      _weft_perf_declare_events (self, WEFT_PERF_HEADER (batch->header));
    }
  for (const WeftRaw *raw = run->begin; raw < run->end; raw++)
    {
      if (raw->kind == WEFT_PERF_KIND_SAMPLE && !self->has_looked_ahead)
        {
          look_ahead (self, batch, raw);
          self->has_looked_ahead = TRUE;
        }
      if (raw->flags == WEFT_PERF_RAW_PLAIN)
        raw = _weft_perf_add_plain_samples (self, raw, run->end);
      if (raw == run->end)
        break;
      if (_weft_raw_get_covered_time (raw) != 0)
        _weft_perf_cover (self, _weft_clock_map (&self->strand->clock, raw->time));
      if (self->held.head != NULL)
        _weft_perf_release_overdue (self, raw->time);
      if (!is_of_use (self, raw->kind))
        continue;
      _weft_batch_prefetch (batch, raw);
      _weft_any_decode (&record.any, &weft_perf_schema, raw, batch->header);
      if (raw->kind == WEFT_PERF_KIND_SAMPLE)
        interpret_sample (self, &record.sample_record);
      else if (raw->kind == WEFT_PERF_KIND_SWITCH)
        _weft_perf_switch_by_record (self, &record.switch_record);
      else if (raw->kind == WEFT_PERF_KIND_CALLCHAIN_DEFERRED)
        _weft_perf_release_deferred (self, &record.callchain_deferred_record);
      else
        interpret_change (self, &record);
    }
  if (run->end == batch->records + batch->n_records)
    _weft_parcels_end_batch (self->parcels);
}

static void
describe_recording (WeftPerf *self)
{
  g_autofree char *host = _weft_perf_header_dup_text (self->header, WEFT_PERF_FEATURE_HOSTNAME);
  g_autofree char *command = _weft_perf_header_dup_command (self->header);

  if (host != NULL)
    WEFT_TIMELINE_SEND (self->timeline, set_metadata, WEFT_METADATA_HOST, host);
  if (command != NULL)
    WEFT_TIMELINE_SEND (self->timeline, set_metadata, WEFT_METADATA_COMMAND, command);
}

void
_weft_perf_finish (WeftPerf *self)
{
  describe_recording (self);
  _weft_perf_release_all (self);
  _weft_perf_finish_states (self);
  _weft_parcels_finish (self->parcels);
  _weft_perf_report_events_left_out (self);
  _weft_naming_health_report (
      &self->health, self->timeline->job, self->processes,
      weft_perf_reader_get_header (WEFT_PERF_READER (self->strand->reader)));
}

/* Whether both have records, and @self's first is later than @other's last. */
gboolean
_weft_perf_comes_after (const WeftPerf *self, const WeftPerf *other)
{
  return other->last_time != 0 && self->first_time > other->last_time;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-filtering-private.h"
#include "weft-perf-sieve-private.h"

WeftPerfSieve *
_weft_perf_sieve_new (WeftFilter *filter)
{
  WeftPerfSieve *self = g_new0 (WeftPerfSieve, 1);

  self->filter = g_object_ref (filter);
  _weft_tasks_init (&self->tasks);
  _weft_perf_tally_init (&self->tally);
  return self;
}

void
_weft_perf_sieve_free (WeftPerfSieve *self)
{
  g_object_unref (self->filter);
  _weft_tasks_clear (&self->tasks);
  _weft_perf_tally_clear (&self->tally);
  g_free (self);
}

/* Refuses the keys that nothing could pass if all inputs are perf recordings. */
gboolean
_weft_perf_check_filter (WeftFilter *filter, GError **error)
{
  return _weft_filter_refuse_key (
             filter, WEFT_FILTER_KEY_LABEL,
             _ ("--label needs an eventlog; a perf recording has no Haskell threads"), error) &&
         _weft_filter_refuse_key (filter, WEFT_FILTER_KEY_SPAN,
                                  _ ("--span needs an eventlog; a perf recording has no spans"),
                                  error) &&
         _weft_filter_refuse_key (
             filter, WEFT_FILTER_KEY_CAP,
             _ ("--cap needs an eventlog; a perf recording has no capabilities"), error);
}

/* Refuses a filter that nothing in @input could pass. */
gboolean
_weft_perf_sieve_check (WeftPerfSieve *self, WeftInput *input, const WeftPerfHeader *header,
                        GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  _weft_perf_header_list_events (header, names);
  return _weft_perf_check_filter (self->filter, error) &&
         _weft_filter_check_events (self->filter, names, weft_input_get_name (input), error);
}

gboolean
_weft_perf_sieve_passes_event (WeftPerfSieve *self, const WeftPerfHeader *header, guint index)
{
  return index < header->events->len
             ? _weft_perf_header_passes (header, header->events->pdata[index], self->filter)
             : !_weft_filter_has (self->filter, WEFT_FILTER_KEY_EVENT);
}

/* A sample that reads counters passes for any of them that has grown. */
static gboolean
passes_sample (WeftPerfSieve *self, const WeftPerfSample *sample)
{
  const WeftAny *any = &sample->common.any;

  if (!_weft_perf_tally_split (&self->tally, sample))
    return _weft_perf_sieve_passes_event (self, any->header, any->raw.context);
  for (guint i = 0; i < self->tally.shares->len; i++)
    if (_weft_perf_sieve_passes_event (self, any->header,
                                       g_array_index (self->tally.shares, WeftPerfShare, i).event))
      return TRUE;
  return !_weft_filter_has (self->filter, WEFT_FILTER_KEY_EVENT);
}

/* It must see every record, in order, to know the threads' names and the counters' growth. Only a
 * sample is judged by its event. */
gboolean
_weft_perf_sieve_passes (WeftPerfSieve *self, const WeftPerfStorage *record)
{
  const WeftThread *thread = NULL;
  int pid = (int) record->common.pid;

  if (record->any.raw.kind == WEFT_PERF_KIND_SAMPLE &&
      !passes_sample (self, &record->sample_record))
    return FALSE;
  if (_weft_filter_has (self->filter, WEFT_FILTER_KEY_COMM) && pid >= 0)
    {
      _weft_tasks_apply (&self->tasks, &record->any);
      thread = _weft_tasks_get_thread (&self->tasks, pid, (int) record->common.tid);
    }
  return _weft_filter_accepts_process (self->filter, pid,
                                       thread != NULL ? thread->process->name : NULL,
                                       thread != NULL ? thread->name : NULL) &&
         weft_filter_accepts_number (self->filter, WEFT_FILTER_KEY_TID, (int) record->common.tid);
}

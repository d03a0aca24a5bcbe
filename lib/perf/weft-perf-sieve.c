/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-perf-header-private.h"
#include "weft-perf-sieve-private.h"
#include "weft-tasks-private.h"

/* Applies a filter's pids, tids, names and events to a perf recording's records. */
struct _WeftPerfSieve
{
  WeftFilter *filter;
  WeftTasks tasks;
};

WeftPerfSieve *
_weft_perf_sieve_new (WeftFilter *filter, WeftInput *input, const WeftPerfHeader *header,
                      GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  WeftPerfSieve *self;

  _weft_perf_header_list_events (header, names);
  if (!_weft_filter_check_keys (filter, TRUE, FALSE, error) ||
      !_weft_filter_check_events (filter, names, weft_input_get_name (input), error))
    return NULL;
  self = g_new0 (WeftPerfSieve, 1);
  self->filter = g_object_ref (filter);
  _weft_tasks_init (&self->tasks);
  return self;
}

void
_weft_perf_sieve_free (WeftPerfSieve *self)
{
  g_object_unref (self->filter);
  _weft_tasks_clear (&self->tasks);
  g_free (self);
}

/* It must see every record, in order, to know the threads' names. */
gboolean
_weft_perf_sieve_passes (WeftPerfSieve *self, const WeftRaw *raw, WeftPerfHeader *header)
{
  const WeftThread *thread = NULL;
  const WeftPerfEvent *event;
  WeftPerfStorage record;
  int pid;

  _weft_any_decode (&record.any, &weft_perf_schema, raw, header);
  event = _weft_perf_any_get_event (&record.any);
  pid = (int) record.common.pid;
  if (_weft_filter_has (self->filter, WEFT_FILTER_KEY_COMM) && pid >= 0)
    {
      _weft_tasks_apply (&self->tasks, &record.any);
      thread = _weft_tasks_get_thread (&self->tasks, pid, (int) record.common.tid);
    }
  return _weft_filter_accepts_process (self->filter, pid,
                                       thread != NULL ? thread->process->name : NULL,
                                       thread != NULL ? thread->name : NULL) &&
         weft_filter_accepts_number (self->filter, WEFT_FILTER_KEY_TID, (int) record.common.tid) &&
         (event != NULL ? _weft_perf_header_passes (header, event, self->filter)
                        : !_weft_filter_has (self->filter, WEFT_FILTER_KEY_EVENT));
}

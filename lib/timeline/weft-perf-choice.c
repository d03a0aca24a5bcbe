/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-choice-private.h"
#include "weft-perf-source-private.h"
#include "weft-perf-tally-private.h"
#include "weft-timeline-private.h"

/* Chooses the event for a sink that takes only one. */

static char *
join_names (WeftPerfHeader *header, guint left_out)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < header->events->len; i++)
    {
      const WeftPerfEvent *event = header->events->pdata[i];

      if (i != left_out && !_weft_perf_event_is_dummy (event))
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", event->name);
    }
  return g_string_free (names, FALSE);
}

/* "cycles" also stands for "cycles:ppp" and "cycles/period=1/", unless an event has that name. */
gboolean
_weft_perf_find_named_event (WeftInput *input, WeftPerfHeader *header, const char *name,
                             guint *index, GError **error)
{
  g_autofree char *names = join_names (header, WEFT_ALL_EVENTS);
  g_autofree char *shown = g_utf8_make_valid (name, -1);

  for (guint pass = 0; pass < 2; pass++)
    for (*index = 0; *index < header->events->len; ++*index)
      {
        const char *candidate = ((WeftPerfEvent *) header->events->pdata[*index])->name;

        if (g_str_has_prefix (candidate, name) &&
            (candidate[strlen (name)] == '\0' ||
             (pass == 1 && strchr (":/", candidate[strlen (name)]) != NULL)))
          return TRUE;
      }
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
               _ ("%s: there is no event “%s”; the recording has %s"), weft_input_get_name (input),
               shown, names);
  return FALSE;
}

/* The first event that could have samples; @count becomes how many there are. */
guint
_weft_perf_find_first_event (WeftPerfHeader *header, guint *count)
{
  guint first = 0;

  *count = 0;
  for (guint i = header->events->len; i > 0; i--)
    if (!_weft_perf_event_is_dummy (header->events->pdata[i - 1]))
      {
        first = i - 1;
        ++*count;
      }
  return first;
}

/* The first event that has samples. Reads only until it meets one of the header's first event. */
guint
_weft_perf_find_sampled_event (WeftSource *source, GCancellable *cancellable)
{
  guint count;
  guint first = _weft_perf_find_first_event (WEFT_PERF_HEADER (source->header), &count);
  guint best = WEFT_PERF_NO_EVENT;
  WeftBatch *batch;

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

void
_weft_perf_explain_choice (WeftJob *job, WeftPerfHeader *header, guint index)
{
  g_autofree char *others = join_names (header, index);
  g_autofree char *advice = g_strdup_printf (_ ("Choose another with --event: %s."), others);

  _weft_job_take_notice (job, "event-chosen", 0,
                         g_strdup_printf (_ ("the output shows the event %s"),
                                          ((WeftPerfEvent *) header->events->pdata[index])->name),
                         advice);
}

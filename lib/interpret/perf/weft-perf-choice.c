/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-choice-private.h"
#include "weft-perf-header-private.h"
#include "weft-perf-source-private.h"

/* A sink for one event gets the first that has samples. Only reading ahead can tell which that is,
 * and a pipe cannot be read twice. Its first bytes nearly always decide, and can be peeked at. */

#define LEAST_PEEK (256 << 10)
#define MAX_PEEK (16 << 20)

static const WeftPerfEvent *
get_event (const WeftSource *source, guint index)
{
  return WEFT_PERF_HEADER (source->header)->events->pdata[index];
}

static guint
find_first_event (const WeftSource *source)
{
  for (guint i = 0; i < WEFT_PERF_HEADER (source->header)->events->len; i++)
    if (!_weft_perf_event_is_dummy (get_event (source, i)))
      return i;
  return WEFT_PERF_NO_EVENT;
}

static gboolean
has_rivals (const WeftSource *source, guint first)
{
  for (guint i = first + 1; i < WEFT_PERF_HEADER (source->header)->events->len; i++)
    if (!_weft_perf_event_is_dummy (get_event (source, i)) &&
        !_weft_perf_event_is_twin (get_event (source, i), get_event (source, first)))
      return TRUE;
  return FALSE;
}

/* Returns FALSE if it took all of @source, so that more records could change @best. */
static gboolean
find_sampled_event (WeftSource *source, guint *best, GCancellable *cancellable)
{
  guint first = find_first_event (source);
  gboolean is_unrivalled = !has_rivals (source, first);

  *best = WEFT_PERF_NO_EVENT;
  source->order = WEFT_ORDER_FILE;
  for (;;)
    {
      g_autoptr (WeftBatch) batch = _weft_source_next (source, cancellable);

      if (batch == NULL)
        break;
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
        {
          gboolean is_sample = raw->kind == WEFT_PERF_KIND_SAMPLE && raw->context >= first &&
                               !_weft_perf_event_is_dummy (get_event (source, raw->context));

          /* The kernel's first record shows that a pipe has declared all its events. */
          if ((is_unrivalled && raw->kind < WEFT_PERF_KIND_HEADER_ATTR) ||
              (is_sample && _weft_perf_event_is_twin (get_event (source, raw->context),
                                                      get_event (source, first))))
            {
              *best = first;
              return TRUE;
            }
          if (is_sample)
            *best = MIN (*best, raw->context);
        }
    }
  if (*best == WEFT_PERF_NO_EVENT)
    *best = first;
  return FALSE;
}

/* A failure will be met again by the real read. */
static gboolean
choose_by_peeking (WeftInput *input, guint *index, GCancellable *cancellable)
{
  for (gsize size = LEAST_PEEK; size <= MAX_PEEK; size *= 4)
    {
      g_autoptr (GBytes) bytes = weft_input_peek (input, size, cancellable, NULL);
      g_autoptr (GInputStream) stream = NULL;
      g_autoptr (WeftInput) head = NULL;
      g_autoptr (WeftSource) source = NULL;

      if (bytes == NULL)
        return FALSE;
      stream = g_memory_input_stream_new_from_bytes (bytes);
      head = weft_input_new_for_stream (stream, weft_input_get_name (input));
      source = _weft_perf_source_open (head, cancellable, NULL);
      if (source == NULL || !WEFT_PERF_HEADER (source->header)->is_pipe)
        return FALSE;
      if (find_sampled_event (source, index, cancellable) || g_bytes_get_size (bytes) < size)
        return TRUE;
    }
  return FALSE;
}

/* Opens @input, and sets @index to the event to show, or to WEFT_PERF_NO_EVENT if there is none. */
WeftSource *
_weft_perf_open_for_one_event (WeftInput *input, guint *index, GCancellable *cancellable,
                               GError **error)
{
  g_autoptr (WeftSource) source = NULL;

  if (weft_input_get_size (input) < 0 && !weft_input_is_folder (input) &&
      choose_by_peeking (input, index, cancellable))
    return _weft_perf_source_open (input, cancellable, error);
  if (!weft_input_make_seekable (input, cancellable, error))
    return NULL;
  source = _weft_perf_source_open (input, cancellable, error);
  if (source == NULL)
    return NULL;
  *index = find_first_event (source);
  if (!has_rivals (source, *index))
    return g_steal_pointer (&source);
  find_sampled_event (source, index, cancellable);
  return weft_input_seek (input, 0, cancellable, error)
             ? _weft_perf_source_open (input, cancellable, error)
             : NULL;
}

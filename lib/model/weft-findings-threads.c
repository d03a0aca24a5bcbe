/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-collections-private.h"
#include "weft-findings-private.h"

/* The rules about sparks and black holes. A figure that is not known is NaN, and so passes no
 * threshold. */

#define LEAST_SPARKS 8
#define LEAST_OVERFLOW 0.1
#define LEAST_WORK 50e6
#define LEAST_SPARK_SHARE 0.1

#define BLACK_HOLE "black-hole"
#define LEAST_BLOCKED_SHARE 0.25
#define LEAST_BLOCKED_TIME 20000000

static guint
count_capabilities (WeftSelection *selection)
{
  g_autofree guint8 *is_selected = _weft_selection_dup_processes (selection);
  guint count = 0;

  for (guint id = 0; id < selection->profile->tracks->len; id++)
    {
      const WeftTrack *track = selection->profile->tracks->pdata[id];

      count += track->kind == WEFT_TRACK_KIND_CAPABILITY && is_selected[track->process->item.id];
    }
  return count;
}

/* A filter may hide capabilities, but not that sparks were taken up. */
static gboolean
has_several_capabilities (WeftSelection *selection, gboolean is_filtered)
{
  return count_capabilities (selection) > 1 ||
         (is_filtered && weft_selection_measure (selection, WEFT_FIGURE_SPARKS_CONVERTED) > 0);
}

static void
find_idle_sparks (WeftFindings *self, double created, double running)
{
  WeftSelection *selection = self->selection;
  double share = weft_selection_measure (selection, WEFT_FIGURE_SPARK_TIME) / running;

  if (!(running >= LEAST_WORK && share < LEAST_SPARK_SHARE))
    return;
  _weft_findings_add (self, "sparks-idle", 0.9,
                      _ ("A spark evaluates only to weak head normal form: force each result in "
                         "full, as rdeepseq does, and spark it well before it is needed."),
                      _ ("The sparks do only %.1f%% of the work: %.0f of %.0f ran, for %s in all."),
                      100 * share, weft_selection_measure (selection, WEFT_FIGURE_SPARKS_CONVERTED),
                      created, _weft_findings_say_time (self, share * running));
}

void
_weft_find_poor_sparks (WeftFindings *self)
{
  double created = weft_selection_measure (self->selection, WEFT_FIGURE_SPARKS_CREATED);
  double overflowed = weft_selection_measure (self->selection, WEFT_FIGURE_SPARKS_OVERFLOWED);
  gboolean is_filtered;
  double running = _weft_selection_sum_all_running (self->selection, &is_filtered);

  if (!(created >= LEAST_SPARKS))
    return;
  if (!is_filtered && count_capabilities (self->selection) == 1 && running >= LEAST_WORK)
    _weft_findings_add (
        self, "sparks-alone", 0.9, _ ("Run with +RTS -N."),
        _ ("The program made %.0f sparks, but had only one capability, so none ran in parallel."),
        created);
  else if (overflowed / created >= LEAST_OVERFLOW)
    _weft_findings_add (self, "sparks-overflowed", 0.9,
                        _ ("Make fewer and larger sparks, with parListChunk or parBuffer."),
                        _ ("%.0f%% of the %.0f sparks overflowed their pool, and were never run in "
                           "parallel."),
                        100 * overflowed / created, created);
  else if (has_several_capabilities (self->selection, is_filtered))
    find_idle_sparks (self, created, running);
}

static guint64
get_black_holed (WeftThreadTimes *threads)
{
  const char *reason;

  for (guint i = 0; i < weft_thread_times_get_n_reasons (threads); i++)
    {
      guint64 time = weft_thread_times_get_reason_time (threads, i, &reason);

      if (g_str_equal (reason, BLACK_HOLE))
        return time;
    }
  return 0;
}

static const char *
find_owner (WeftFindings *self, const char *thread)
{
  g_autoptr (GListModel) waits =
      weft_selection_list_waits (self->selection, WEFT_TRACK_KIND_GREEN_THREAD);

  for (guint i = 0; i < g_list_model_get_n_items (waits); i++)
    {
      g_autoptr (WeftWait) wait = g_list_model_get_item (waits, i);

      if (g_strcmp0 (weft_wait_get_reason (wait), BLACK_HOLE) == 0 &&
          g_str_equal (weft_wait_get_thread_name (wait), thread) &&
          weft_wait_get_waker (wait) != NULL)
        return _weft_findings_keep (self, g_strdup (weft_wait_get_waker (wait)));
    }
  return _ ("another thread");
}

/* Waiting for the result of a spark is how a parallel program works. */
void
_weft_find_black_holes (WeftFindings *self)
{
  g_autoptr (GListModel) list =
      weft_selection_list_thread_times (self->selection, WEFT_TRACK_KIND_GREEN_THREAD);
  g_autoptr (WeftThreadTimes) worst = NULL;
  guint64 most = LEAST_BLOCKED_TIME;
  const char *name;

  if (weft_selection_measure (self->selection, WEFT_FIGURE_SPARKS_CONVERTED) > 0)
    return;
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (WeftThreadTimes) threads = g_list_model_get_item (list, i);
      guint64 time = get_black_holed (threads);

      if (time > most &&
          (double) time >= LEAST_BLOCKED_SHARE * (double) weft_thread_times_get_lifetime (threads))
        {
          most = time;
          g_set_object (&worst, threads);
        }
    }
  if (worst == NULL)
    return;
  name = weft_thread_times_get_name (worst);
  _weft_findings_add (
      self, "black-holes", 0.9,
      _ ("Evaluate the value before it is shared, for example with "
         "atomicModifyIORef' or evaluate."),
      _ ("For %.0f%% of its life, %s is blocked on a black hole: a thunk that %s is "
         "still evaluating."),
      100 * (double) most / (double) weft_thread_times_get_lifetime (worst), name,
      find_owner (self, name));
}

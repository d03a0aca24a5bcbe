/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-collections-private.h"
#include "weft-findings-private.h"
#include "weft-heap-band-private.h"

/* The rules about the garbage collector. A figure that is not known is NaN, and so
 * passes no threshold. */

#define COSTLY_SHARE (1 / 3.0)
#define LEAST_COST 50e6
#define POOR_BALANCE 0.25
#define LEAST_STALL 30e6

const char *
_weft_advise_on_holdup (WeftHoldup holdup)
{
  if (holdup == WEFT_HOLDUP_THREAD)
    return _ ("A thread stops only where it allocates, and never in an unsafe foreign call. "
              "Compile its loop with -fno-omit-yields, or make the call safe.");
  if (holdup == WEFT_HOLDUP_SLEEP)
    return _ ("Import the foreign function that sleeps as safe.");
  return _ ("Try a lower -N, fewer GC threads with -qn or -qg, or a larger -A.");
}

/* Advice on a function is of little use without its name. */
static const char *
add_how_to_name (WeftFindings *self, WeftHoldup holdup, const char *advice)
{
  if (holdup == WEFT_HOLDUP_SLEEP)
    return _weft_findings_add_how_to_name_sleep (self, advice);
  if (holdup == WEFT_HOLDUP_KERNEL || self->selection->event != NULL)
    return advice;
  return _weft_findings_keep (
      self, g_strjoin (" ", advice, _ ("weft record --eventlog names the function."), NULL));
}

const char *
_weft_findings_advise_on_sync (WeftFindings *self, WeftInterval *sync)
{
  WeftHoldup holdup = _weft_classify_holdup (sync->flags, sync->waker != NULL);
  const char *advice = holdup == WEFT_HOLDUP_KERNEL ? _weft_advise_on_holdup (holdup)
                                                    : weft_interval_get_advice (sync);

  return _weft_findings_name_place (self, sync->waker_stack) != NULL
             ? advice
             : add_how_to_name (self, holdup, advice);
}

/* The longest sync that had this cause stands for them all. */
static const char *
advise_on_syncs (WeftFindings *self, WeftHoldup holdup)
{
  g_autoptr (WeftDurations) syncs =
      weft_selection_sum_durations (self->selection, WEFT_DURATION_KIND_SYNCS);

  for (guint i = 0; i < syncs->intervals->len; i++)
    {
      WeftInterval *sync = syncs->intervals->pdata[i];

      if (_weft_classify_holdup (sync->flags, sync->waker != NULL) == holdup)
        return _weft_findings_advise_on_sync (self, sync);
    }
  return add_how_to_name (self, holdup, _weft_advise_on_holdup (holdup));
}

static void
blame_syncs (WeftFindings *self, const WeftCollections *sums, double share)
{
  WeftHoldup most = 0;

  for (WeftHoldup holdup = 0; holdup < WEFT_N_HOLDUPS; holdup++)
    most = sums->holdups[holdup] > sums->holdups[most] ? holdup : most;
  if (most == WEFT_HOLDUP_KERNEL)
    _weft_findings_add (self, "gc-syncs", share, _weft_advise_on_holdup (most),
                        _ ("GC takes %.0f%% of the time, mostly in syncs that wait for the kernel "
                           "to run a capability."),
                        100 * share);
  else if (!self->has_stall)
    _weft_findings_add (self, "gc-holdups", share, advise_on_syncs (self, most),
                        _ ("GC takes %.0f%% of the time, mostly in syncs that wait for a thread to "
                           "stop."),
                        100 * share);
}

static void
blame_collections (WeftFindings *self, const WeftCollections *sums, double share)
{
  g_autoptr (GListModel) generations = weft_selection_list_generations (self->selection);
  guint n_generations = g_list_model_get_n_items (generations);
  g_autoptr (WeftDurations) oldest = g_list_model_get_item (generations, n_generations - 1);
  /* Only a major collection measures the live data. With +RTS -G1, that of generation 0 does. */
  gboolean has_major =
      n_generations > 1 || weft_selection_measure (self->selection, WEFT_FIGURE_PEAK_LIVE) > 0;
  double balance = weft_selection_measure (self->selection, WEFT_FIGURE_WORK_BALANCE);
  const char *copied = _weft_findings_say_size (self, (double) sums->copied);

  if (oldest == NULL)
    return;
  if (balance < POOR_BALANCE && sums->parallel_copied > sums->copied / 2)
    _weft_findings_add (self, "gc-unbalanced", share,
                        _ ("Try the sequential collector with -qg, a lower -N, or a larger -A."),
                        _ ("GC takes %.0f%% of the time, and one of its threads does most of the "
                           "work (the balance is %.0f%%)."),
                        100 * share, 100 * balance);
  else if (!has_major || oldest->total < sums->work / 2)
    _weft_findings_add (
        self, "gc-minor", share,
        _ ("Try a larger nursery, such as +RTS -A64m, so that more data dies "
           "before it is copied."),
        _ ("GC takes %.0f%% of the time and copies %s, mostly in minor collections."), 100 * share,
        copied);
  else
    _weft_findings_add (
        self, "gc-major", share,
        n_generations == 1
            ? _ ("With one generation, every collection copies all live data. Run without +RTS "
                 "-G1.")
            : _ ("Keep less data alive, or collect it less often with +RTS -F3 or -H. "
                 "+RTS -hT -l shows what it is."),
        _ ("GC takes %.0f%% of the time and copies %s, mostly in major collections."), 100 * share,
        copied);
}

/* Each census of a heap profile costs a major collection, which says nothing about the program. */
void
_weft_find_costly_gc (WeftFindings *self)
{
  g_autoptr (WeftDurations) pauses =
      weft_selection_sum_durations (self->selection, WEFT_DURATION_KIND_PAUSES);
  WeftCollections sums = _weft_selection_sum_collections (self->selection);
  double share = (double) pauses->total / self->elapsed;
  guint64 sync = 0;

  for (WeftHoldup holdup = 0; holdup < WEFT_N_HOLDUPS; holdup++)
    sync += sums.holdups[holdup];
  if (!(share >= COSTLY_SHARE) || (double) pauses->total < LEAST_COST)
    return;
  if (sync > pauses->total / 2)
    blame_syncs (self, &sums, share);
  else if (_weft_selection_sum_censuses (self->selection).count == 0)
    blame_collections (self, &sums, share);
}

static char *
name_culprit (WeftFindings *self, const WeftInterval *sync)
{
  const char *place = _weft_findings_name_place (self, sync->waker_stack);

  return place != NULL ? g_strdup_printf ("%s (%s)", sync->waker, place) : g_strdup (sync->waker);
}

/* A log alone cannot tell a thread that will not stop from one that has no processor. But then the
 * other syncs wait for the kernel too. */
static gboolean
may_be_preempted (WeftFindings *self, const WeftInterval *sync)
{
  WeftCollections sums = _weft_selection_sum_collections (self->selection);

  return sync->waker_stack < 0 && !(sync->flags & WEFT_SPAN_FLAGS_WAKER_ASLEEP) &&
         sums.holdups[WEFT_HOLDUP_KERNEL] > sums.holdups[WEFT_HOLDUP_THREAD];
}

void
_weft_find_stall (WeftFindings *self)
{
  g_autoptr (WeftDurations) syncs =
      weft_selection_sum_durations (self->selection, WEFT_DURATION_KIND_SYNCS);
  g_autofree char *culprit = NULL;
  WeftInterval *longest = NULL;
  guint count = 0;

  for (guint i = 0; i < syncs->intervals->len; i++)
    {
      WeftInterval *sync = syncs->intervals->pdata[i];

      if ((double) _weft_interval_get_duration (sync) >= LEAST_STALL &&
          _weft_classify_holdup (sync->flags, sync->waker != NULL) != WEFT_HOLDUP_KERNEL &&
          count++ == 0)
        longest = sync;
    }
  if (longest == NULL || may_be_preempted (self, longest))
    return;
  self->has_stall = TRUE;
  culprit = name_culprit (self, longest);
  _weft_findings_add (
      self, "gc-stall", 0.95, _weft_findings_advise_on_sync (self, longest),
      g_dngettext (GETTEXT_PACKAGE, "%u GC sync stalled the whole program for %s, held up by %s.",
                   "%u GC syncs stalled the whole program for up to %s, the longest held up by %s.",
                   count),
      count, _weft_findings_say_time (self, (double) _weft_interval_get_duration (longest)),
      culprit);
}

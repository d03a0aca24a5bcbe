/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-collections-private.h"
#include "weft-findings-private.h"
#include "weft-threads-private.h"

/* The rule about spans that take far longer than their namesakes. */

#define LEAST_SPANS 20
#define SLOW_FACTOR 10
#define LEAST_SLOW_TIME 20000000

/* The kind that takes the most time. @reason becomes its greatest reason, or NULL if that has less
 * than a third of the kind's time. */
static WeftSpanKind
find_main_part (WeftLifetime *parts, double *share, const char **reason)
{
  guint64 times[WEFT_SPAN_KIND_UNKNOWN + 1] = { 0 };
  WeftSpanKind most = WEFT_SPAN_KIND_UNKNOWN;
  WeftSpanKind kind;

  for (guint i = 0; i < weft_lifetime_get_n_parts (parts); i++)
    {
      guint64 time = weft_lifetime_get_part (parts, i, &kind, reason);

      kind = MIN (kind, WEFT_SPAN_KIND_UNKNOWN);
      times[kind] += time;
      most = times[kind] > times[most] ? kind : most;
    }
  *share = (double) times[most] / (double) MAX (weft_lifetime_get_end (parts), 1);
  for (guint i = 0; i < weft_lifetime_get_n_parts (parts); i++)
    if (weft_lifetime_get_part (parts, i, &kind, reason) >= times[most] / 3 && kind == most &&
        *reason != NULL)
      return most;
  *reason = NULL;
  return most;
}

/* The longest pause stands for those that made spans slow. */
static const char *
explain_pauses (WeftFindings *self, const char **advice)
{
  g_autoptr (WeftDurations) pauses =
      weft_selection_sum_durations (self->selection, WEFT_DURATION_KIND_PAUSES);
  g_autoptr (WeftDurations) syncs =
      weft_selection_sum_durations (self->selection, WEFT_DURATION_KIND_SYNCS);
  WeftInterval *sync = syncs->longest > pauses->longest / 2 ? syncs->intervals->pdata[0] : NULL;

  if (sync != NULL)
    {
      *advice = _weft_findings_advise_on_sync (self, sync);
      return _ ("stopped for GC, in long syncs");
    }
  *advice = _ ("Keep less data alive, put it into a compact region, or try +RTS --nonmoving-gc.");
  return _weft_findings_keep (
      self, g_strdup_printf (_ ("stopped for GC, in pauses of up to %s"),
                             _weft_findings_say_time (self, (double) pauses->longest)));
}

static gboolean
is_in_call (const char *reason)
{
  return g_str_equal (reason, "foreign-call") || g_str_equal (reason, "kernel");
}

static guint64
sum_blocked (WeftLifetime *parts, const char *reason)
{
  for (guint i = 0; i < weft_lifetime_get_n_parts (parts); i++)
    {
      const char *own;
      WeftSpanKind kind;
      guint64 time = weft_lifetime_get_part (parts, i, &kind, &own);

      if (kind == WEFT_SPAN_KIND_BLOCKED && g_strcmp0 (own, reason) == 0)
        return time;
    }
  return 0;
}

/* The foreign function or else the waker that has most of the time blocked for @reason, or NULL. */
static const char *
find_cause (WeftFindings *self, WeftLifetime *parts, const char *reason)
{
  g_autoptr (GHashTable) sums = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  guint64 half = sum_blocked (parts, reason) / 2;

  for (guint i = 0; i < weft_lifetime_get_n_waits (parts); i++)
    {
      const char *own;
      const char *cause;
      guint64 *sum;
      guint64 count;
      int stack;
      guint64 time = weft_lifetime_get_wait (parts, i, &own, &cause, &stack, &count);

      if (is_in_call (own))
        cause = _weft_findings_name_place (self, stack);
      if (cause == NULL || !g_str_equal (own, reason))
        continue;
      sum = g_hash_table_lookup (sums, cause);
      if (sum == NULL)
        g_hash_table_insert (sums, (char *) cause, sum = g_new0 (guint64, 1));
      *sum += time;
      if (*sum > half)
        return _weft_findings_keep (self, g_utf8_make_valid (cause, -1));
    }
  return NULL;
}

static const char *
explain_call (WeftFindings *self, const char *reason, const char *function, const char **advice)
{
  *advice = g_str_equal (reason, "kernel")
                ? _ ("If that is an unsafe foreign call, import it as safe.")
                : _ ("Make the call faster, or move it out of the span.");
  if (function != NULL)
    return _weft_findings_keep (self, g_strdup_printf (_ ("blocked (%s) in %s"), reason, function));
  *advice = _weft_findings_add_how_to_name_sleep (self, *advice);
  return _weft_findings_keep (self, g_strdup_printf (_ ("blocked (%s)"), reason));
}

/* The threaded runtime's managers wake threads on behalf of timers and files. */
static const char *
explain_wait (WeftFindings *self, const char *reason, const char *waker, const char **advice)
{
  if (g_str_equal (reason, "delay") || g_strcmp0 (waker, "thread TimerManager") == 0)
    {
      *advice = _ ("Look for a threadDelay or a timeout inside the span.");
      waker = _ ("a timer");
    }
  else if (g_str_equal (reason, "io") ||
           (waker != NULL && g_str_has_prefix (waker, "thread IOManager on cap ")))
    {
      *advice = _ ("Look at the other end of the socket or pipe that the span uses.");
      waker = _ ("input or output");
    }
  else if (waker == NULL || g_str_equal (waker, WEFT_OTHER_THREADS))
    {
      *advice = _ ("No one thread ended most of these waits. Threads that labelThread gives the "
                   "same name count as one.");
      return _weft_findings_keep (self, g_strdup_printf (_ ("blocked (%s)"), reason));
    }
  else
    {
      *advice = _ ("Shorten what that thread does meanwhile, such as its work under a lock.");
    }
  return _weft_findings_keep (self,
                              g_strdup_printf (_ ("blocked (%s), waiting for %s"), reason, waker));
}

static const char *
explain_blocking (WeftFindings *self, WeftLifetime *parts, const char *reason, const char **advice)
{
  if (reason == NULL)
    {
      *advice = _ ("No one reason stands out. weft report --json lists them all.");
      return _ ("blocked");
    }
  if (is_in_call (reason))
    return explain_call (self, reason, find_cause (self, parts, reason), advice);
  return explain_wait (self, reason, find_cause (self, parts, reason), advice);
}

/* Returns the end of a sentence that begins "They spent N% of their time". */
static const char *
explain_part (WeftFindings *self, WeftLifetime *parts, WeftSpanKind kind, const char *reason,
              const char **advice)
{
  switch ((int) kind)
    {
    case WEFT_SPAN_KIND_RUNNING:
      *advice = self->selection->event != NULL
                    ? _ ("--span NAME --slower-than TIME gives the profile of just these.")
                    : _ ("weft record --eventlog shows in which functions.");
      return reason != NULL
                 ? _weft_findings_keep (self, g_strdup_printf (_ ("running, above all %s"), reason))
                 : _ ("running");
    case WEFT_SPAN_KIND_STOPPED_FOR_GC:
      return explain_pauses (self, advice);
    case WEFT_SPAN_KIND_RUNNABLE:
      *advice = _ ("Other threads kept the capabilities busy: try a higher -N, or a shorter time "
                   "slice with -C.");
      return _ ("waiting for a capability");
    case WEFT_SPAN_KIND_PREEMPTED:
      *advice = _ ("The processors were busy: try a lower -N, or run less beside the program.");
      return _ ("preempted by the kernel");
    case WEFT_SPAN_KIND_BLOCKED:
      return explain_blocking (self, parts, reason, advice);
    default:
      *advice = _ ("Send START and STOP from one thread, so that the span can be followed.");
      return _ ("outside the thread that ended them");
    }
}

static guint64
get_slow_time (WeftDurations *spans)
{
  guint64 median = MIN (weft_durations_get_percentile (spans, 50), G_MAXUINT64 / SLOW_FACTOR);

  return MAX (SLOW_FACTOR * median, LEAST_SLOW_TIME);
}

static void
explain_slow_spans (WeftFindings *self, WeftDurations *spans, WeftLifetime *parts)
{
  guint count = weft_lifetime_get_number (parts);
  const char *reason;
  const char *advice;
  double share;
  WeftSpanKind kind = find_main_part (parts, &share, &reason);
  const char *explanation = explain_part (self, parts, kind, reason, &advice);

  _weft_findings_add (
      self, "slow-spans", 1, advice,
      g_dngettext (GETTEXT_PACKAGE,
                   "%u span “%s” took %s against a median of %s, and spent %.0f%% of that %s.",
                   "%u spans “%s” took up to %s against a median of %s, and spent %.0f%% of their "
                   "time %s.",
                   count),
      count, spans->name, _weft_findings_say_time (self, (double) spans->longest),
      _weft_findings_say_time (self, (double) weft_durations_get_percentile (spans, 50)),
      100 * share, explanation);
}

void
_weft_find_slow_spans (WeftFindings *self)
{
  g_autoptr (GListModel) names = weft_selection_list_spans (self->selection);

  for (guint i = 0; i < g_list_model_get_n_items (names); i++)
    {
      g_autoptr (WeftDurations) spans = g_list_model_get_item (names, i);
      g_autoptr (WeftLifetime) parts = weft_durations_dup_parts (spans, get_slow_time (spans));

      if (spans->count >= LEAST_SPANS && weft_lifetime_get_number (parts) > 0)
        {
          explain_slow_spans (self, spans, parts);
          return;
        }
    }
}

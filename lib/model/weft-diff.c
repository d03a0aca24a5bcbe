/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-diff-private.h"

/**
 * WeftDiff:
 *
 * Compares runs of a program before and after a change, and tells differences from noise.
 *
 * ```python
 * diff = Weft.Diff.new([old.select()], [new.select()])
 * for change in diff.list_changes(Weft.DiffFigure.FUNCTION_SELF):
 *     if change.is_significant():
 *         print(change.get_name(), change.get_delta())
 * ```
 *
 * Functions are matched across builds by library and name, without what a compiler numbers anew
 * each time. A diff does not change, so any thread may use it.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftDiff, weft_diff, G_TYPE_OBJECT)

static void
weft_diff_finalize (GObject *object)
{
  WeftDiff *self = WEFT_DIFF (object);

  for (guint i = 0; i < self->n_runs; i++)
    {
      g_object_unref (self->runs[i].selection);
      g_free (self->runs[i].matches);
      g_free (self->runs[i].amounts);
    }
  g_free (self->runs);
  g_array_unref (self->matches);
  g_ptr_array_unref (self->notices);

  G_OBJECT_CLASS (weft_diff_parent_class)->finalize (object);
}

static void
weft_diff_class_init (WeftDiffClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_diff_finalize;
}

static void
match_clear (gpointer data)
{
  g_free (((WeftMatch *) data)->name);
}

static void
weft_diff_init (WeftDiff *self)
{
  self->matches = _weft_array_new (sizeof (WeftMatch), match_clear);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
}

/* Takes @message. */
static void
warn (WeftDiff *self, const char *code, char *message, const char *advice)
{
  g_ptr_array_add (self->notices, weft_notice_new (code, 0, message, advice));
  g_free (message);
}

static gboolean
differ_only_in (const char *first, const char *second, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autofree char *a = g_regex_replace_literal (regex, first, -1, 0, "", 0, NULL);
  g_autofree char *b = g_regex_replace_literal (regex, second, -1, 0, "", 0, NULL);

  return g_strcmp0 (a, b) == 0;
}

/* Such as cpu-clock and task-clock, or cycles and cycles:P. */
static gboolean
measure_the_same (const WeftEvent *a, const WeftEvent *b)
{
  return g_str_equal (a->unit, b->unit) &&
         (g_str_equal (a->item.name, b->item.name) ||
          (a->kind == b->kind && a->kind != WEFT_EVENT_KIND_OTHER));
}

/* Whether the names differ at most in perf's modifiers for precision. */
static gboolean
read_alike (const WeftEvent *a, const WeftEvent *b)
{
  return differ_only_in (a->item.name, b->item.name, ":[pP]+$|(?<=:[ukh])[pP]+$");
}

static WeftSelection *
select_like (WeftSelection *selection, const WeftEvent *wanted)
{
  const GPtrArray *events = selection->profile->events;
  WeftEvent *best = NULL;

  for (guint i = 0; wanted != NULL && i < events->len; i++)
    {
      WeftEvent *event = events->pdata[i];

      if (measure_the_same (event, wanted) &&
          (best == NULL || g_str_equal (event->item.name, wanted->item.name)))
        best = event;
    }
  return best != NULL ? weft_selection_with_event (selection, best) : g_object_ref (selection);
}

/* Folded stacks do not say what their weights are. Large ones are taken for the other side's
 * periods. */
static void
check_events (WeftDiff *self)
{
  for (guint i = 0; i + 1 < self->n_runs; i++)
    {
      const WeftRun *run = &self->runs[i];
      const WeftRun *last = &self->runs[self->n_runs - 1];
      const WeftEvent *a = run->selection->event;
      const WeftEvent *b = last->selection->event;
      gboolean is_comparable;

      if (a == NULL || b == NULL ||
          (read_alike (a, b) && measure_the_same (a, b) && run->has_count == last->has_count))
        continue;
      is_comparable = run->has_count && last->has_count
                          ? measure_the_same (a, b)
                          : MAX (run->grain, last->grain) < 1000 * MIN (run->grain, last->grain);
      if (!is_comparable)
        self->flags |= WEFT_DIFF_FLAGS_SHARES_ONLY;
      warn (self, "different-events",
            g_str_equal (a->item.name, b->item.name)
                ? g_strdup_printf (_ ("the runs seem to weigh “%s” in different units, such as "
                                      "samples and nanoseconds"),
                                   a->item.name)
                : g_strdup_printf (_ ("the runs sampled different events: %s and %s"), a->item.name,
                                   b->item.name),
            is_comparable
                ? _ ("They are compared as if they were the same.")
                : _ ("Only the functions' shares are compared. Record both sides alike."));
      return;
    }
}

/* Finds two runs that differ in what they say about @key. Two builds of a program seldom lie in one
 * folder, and each run names its own eventlog. */
static gboolean
find_difference (const WeftDiff *self, WeftMetadata key, const char **first, const char **second)
{
  *first = NULL;
  for (guint i = 0; i < self->n_runs; i++)
    {
      *second = weft_profile_get_metadata (self->runs[i].selection->profile, key);
      if (*first == NULL)
        *first = *second;
      else if (*second != NULL && !differ_only_in (*first, *second, "^[^ ]*/| -ol[^ ]+"))
        return TRUE;
    }
  return FALSE;
}

static void
check_runs (WeftDiff *self)
{
  const char *first;
  const char *second;
  guint n_empty = 0;
  guint n_uncounted = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      n_empty += self->runs[i].total == 0;
      n_uncounted += !self->runs[i].has_count;
    }
  if (n_empty > 0 && n_empty < self->n_runs)
    warn (self, "runs-without-samples",
          g_strdup_printf (_ ("runs that have no samples, so that no functions are compared: %u"),
                           n_empty),
          NULL);
  if (n_uncounted > 0)
    warn (self, "uncounted-samples",
          g_strdup (_ ("some weights are too large to be numbers of samples, so the noise of "
                       "sampling is a guess")),
          _ ("Store a baseline as a pprof profile, which keeps both."));
  if (find_difference (self, WEFT_METADATA_COMMAND, &first, &second))
    warn (self, "different-commands",
          g_strdup_printf (_ ("the runs had different commands: “%s” and “%s”"), first, second),
          NULL);
  if (find_difference (self, WEFT_METADATA_HOST, &first, &second))
    warn (self, "different-hosts",
          g_strdup_printf (_ ("the runs were on different hosts: %s and %s"), first, second),
          _ ("Times depend on the machine. Allocation does not."));
}

static gboolean
are_selections (WeftSelection *const *runs, guint n_runs)
{
  for (guint i = 0; i < n_runs; i++)
    if (!WEFT_IS_SELECTION (runs[i]))
      return FALSE;
  return TRUE;
}

/**
 * weft_diff_new:
 * @before: (array length=n_before): the old runs
 * @n_before: how many, at least one
 * @after: (array length=n_after): the new runs
 * @n_after: how many, at least one
 *
 * Compares two sets of runs. The event is that of the first old run, wherever a profile has it or
 * one of its kind. This reads every stack once, so a window should call it in a thread.
 *
 * Returns: (transfer full): a new diff
 *
 * Since: 1.1
 */
WeftDiff *
weft_diff_new (WeftSelection *const *before, guint n_before, WeftSelection *const *after,
               guint n_after)
{
  WeftDiff *self;

  g_return_val_if_fail (n_before > 0 && n_after > 0, NULL);
  g_return_val_if_fail (are_selections (before, n_before) && are_selections (after, n_after), NULL);

  self = g_object_new (WEFT_TYPE_DIFF, NULL);
  self->n_before = n_before;
  self->n_runs = n_before + n_after;
  self->runs = g_new0 (WeftRun, self->n_runs);
  self->flags = self->n_runs == 2 ? WEFT_DIFF_FLAGS_SINGLE_RUNS : WEFT_DIFF_FLAGS_NONE;
  for (guint i = 0; i < self->n_runs; i++)
    _weft_run_init (&self->runs[i],
                    select_like (i < n_before ? before[i] : after[i - n_before], before[0]->event),
                    self->n_runs == 2);
  check_events (self);
  check_runs (self);
  _weft_diff_match_functions (self);
  _weft_diff_weigh_samples (self);
  return self;
}

/**
 * weft_diff_get_flags:
 * @self: the diff
 *
 * Gets the diff's flags.
 *
 * Returns: what a reader should know
 *
 * Since: 1.1
 */
WeftDiffFlags
weft_diff_get_flags (WeftDiff *self)
{
  g_return_val_if_fail (WEFT_IS_DIFF (self), WEFT_DIFF_FLAGS_NONE);

  return self->flags;
}

/**
 * weft_diff_get_notices:
 * @self: the diff
 *
 * Lists what makes the runs hard to compare, such as different events, commands or hosts.
 *
 * Returns: (transfer none) (element-type WeftNotice): the notices
 *
 * Since: 1.1
 */
GPtrArray *
weft_diff_get_notices (WeftDiff *self)
{
  g_return_val_if_fail (WEFT_IS_DIFF (self), NULL);

  return self->notices;
}

/**
 * weft_diff_list_changes:
 * @self: the diff
 * @figure: what to compare
 *
 * Compares one figure, or all figures of one sort, the largest change first. Changes within noise
 * are listed too. The list is empty if a run was not recorded with what the figure needs.
 *
 * Returns: (transfer full): a list of [class@Weft.Change]
 *
 * Since: 1.1
 */
GListModel *
weft_diff_list_changes (WeftDiff *self, WeftDiffFigure figure)
{
  g_return_val_if_fail (WEFT_IS_DIFF (self) && self->n_runs > 0, NULL);
  g_return_val_if_fail (figure <= WEFT_DIFF_FIGURE_SPAN_P99, NULL);

  return _weft_changes_take (figure <= WEFT_DIFF_FIGURE_FUNCTION_TOTAL
                                 ? _weft_diff_compare_samples (self, figure)
                                 : _weft_diff_compare_figure (self, figure));
}

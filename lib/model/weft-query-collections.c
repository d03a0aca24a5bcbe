/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-collections-private.h"
#include "weft-list-private.h"
#include "weft-pause-private.h"
#include "weft-selection-private.h"

/* What a language's runtime spends on its own: pauses, the syncs before them, and sparks. */

#define N_KINDS (WEFT_DURATION_KIND_SPARKS + 1)
/* GHC has two by default. Those past the limit count as the last. */
#define MAX_GENERATIONS 64

static const char *const kind_names[N_KINDS] = { "pauses", "idle pauses", "concurrent pauses",
                                                 "syncs", "sparks" };

typedef struct
{
  WeftCollections sums;
  WeftDurations *kinds[N_KINDS]; /* each of these may be NULL */
  WeftDurations *generations[MAX_GENERATIONS];
  WeftSpanFacts sync; /* the longest span so far of the present sync, if it has a track */
  GString *waker;
} Runtime;

static void
runtime_free (gpointer data)
{
  Runtime *runtime = data;

  if (runtime == NULL)
    return;
  for (guint i = 0; i < N_KINDS; i++)
    g_clear_object (&runtime->kinds[i]);
  for (guint i = 0; i < MAX_GENERATIONS; i++)
    g_clear_object (&runtime->generations[i]);
  g_string_free (runtime->waker, TRUE);
  g_free (runtime);
}

static gpointer
create (WeftProfile *profile)
{
  return g_ptr_array_new_with_free_func (runtime_free);
}

static Runtime *
reach_runtime (GPtrArray *runtimes, const WeftProcess *process)
{
  guint id = process->item.id;

  if (id >= runtimes->len)
    g_ptr_array_set_size (runtimes, (int) id + 1);
  if (runtimes->pdata[id] == NULL)
    runtimes->pdata[id] = g_memdup2 (&(Runtime){ .waker = g_string_new (NULL) }, sizeof (Runtime));
  return runtimes->pdata[id];
}

static void
add (WeftDurations **durations, guint64 duration, const WeftSpanFacts *span)
{
  if (*durations == NULL)
    *durations = _weft_durations_new ("", WEFT_MAX_LONGEST);
  _weft_durations_add (*durations, duration, span);
}

static void
add_collection (Runtime *runtime, const WeftPause *pause, const WeftRuntimeTimes *times)
{
  WeftCollections *sums = &runtime->sums;

  sums->work += pause->work;
  if (times->end == 0 || (pause->begin >= times->work_begin && pause->begin < times->work_end))
    sums->work_at_work += pause->work;
  sums->n_with_figures += pause->n_threads > 0;
  sums->copied += pause->copied;
  if (pause->n_threads > 1)
    {
      sums->parallel_copied += pause->copied;
      sums->balanced += pause->balanced;
    }
  if (pause->generation >= 0)
    add (&runtime->generations[MIN (pause->generation, MAX_GENERATIONS - 1)], pause->work, NULL);
}

static void
add_pause (Runtime *runtime, WeftSpanFacts span)
{
  WeftPause pause = span.pause != NULL ? _weft_pause_cut (*span.pause, span.begin, span.end)
                                       : _weft_pause (span.begin, span.end, span.flags);
  guint64 duration = span.end - span.begin;

  span.pause = &pause;
  runtime->sums.count++;
  runtime->sums.total += duration;
  add (&runtime->kinds[pause.kind == WEFT_PAUSE_KIND_IDLE ? WEFT_DURATION_KIND_IDLE_PAUSES
                                                          : WEFT_DURATION_KIND_PAUSES],
       duration, &span);
  if (pause.kind == WEFT_PAUSE_KIND_CONCURRENT)
    add (&runtime->kinds[WEFT_DURATION_KIND_CONCURRENT_PAUSES], duration, &span);
  else
    add_collection (runtime, &pause, &span.track->process->runtime);
}

static void
close_sync (Runtime *runtime)
{
  WeftSpanFacts *sync = &runtime->sync;

  if (sync->track == NULL)
    return;
  runtime->sums.holdups[_weft_classify_holdup (sync->flags, runtime->waker->len > 0)] +=
      sync->end - sync->begin;
  add (&runtime->kinds[WEFT_DURATION_KIND_SYNCS], sync->end - sync->begin, sync);
  sync->track = NULL;
}

/* Every capability has a span of a sync, and all end together. */
static void
add_sync (Runtime *runtime, const WeftSpanFacts *span)
{
  if (span->end != runtime->sync.end)
    close_sync (runtime);
  if (runtime->sync.track != NULL && span->begin >= runtime->sync.begin)
    return;
  runtime->sync = *span;
  runtime->sync.name = "GC sync";
  runtime->sync.waker = g_string_assign (runtime->waker, span->detail)->str;
}

static void
add_span (gpointer runtimes, const WeftSpanFacts *span)
{
  if (span->kind == WEFT_SPAN_KIND_GC_SYNC)
    add_sync (reach_runtime (runtimes, span->track->process), span);
  else if (span->track->kind == WEFT_TRACK_KIND_PROCESS)
    add_pause (reach_runtime (runtimes, span->track->process), *span);
}

static void
add_value (gpointer runtimes, WeftCounter *counter, guint64 time, double value)
{
  if (counter->kind == WEFT_COUNTER_KIND_SPARK_SIZE && value >= 0 && value < 0x1p63)
    add (&reach_runtime (runtimes, counter->process)->kinds[WEFT_DURATION_KIND_SPARKS],
         (guint64) value, NULL);
}

static void
finish (gpointer data)
{
  GPtrArray *runtimes = data;

  for (guint i = 0; i < runtimes->len; i++)
    if (runtimes->pdata[i] != NULL)
      close_sync (runtimes->pdata[i]);
}

const WeftTallyType _weft_collections_tally = { .create = create,
                                                .free = (GDestroyNotify) g_ptr_array_unref,
                                                .span_kinds = 1 << WEFT_SPAN_KIND_GC_PAUSE |
                                                              1 << WEFT_SPAN_KIND_GC_SYNC,
                                                .add_span = add_span,
                                                .add_value = add_value,
                                                .finish = finish };

static GPtrArray *
select_runtimes (WeftSelection *selection)
{
  const GPtrArray *runtimes = _weft_selection_get_tally (selection, &_weft_collections_tally);
  g_autofree guint8 *is_selected = _weft_selection_dup_processes (selection);
  GPtrArray *selected = g_ptr_array_new ();

  for (guint id = 0; id < runtimes->len; id++)
    if (runtimes->pdata[id] != NULL && is_selected[id])
      g_ptr_array_add (selected, runtimes->pdata[id]);
  return selected;
}

WeftCollections
_weft_selection_sum_collections (WeftSelection *self)
{
  g_autoptr (GPtrArray) runtimes = select_runtimes (self);
  WeftCollections sums = { 0 };

  for (guint i = 0; i < runtimes->len; i++)
    {
      const WeftCollections *own = &((const Runtime *) runtimes->pdata[i])->sums;

      sums.count += own->count;
      sums.total += own->total;
      sums.work += own->work;
      sums.work_at_work += own->work_at_work;
      sums.n_with_figures += own->n_with_figures;
      sums.copied += own->copied;
      sums.parallel_copied += own->parallel_copied;
      sums.balanced += own->balanced;
      for (WeftHoldup holdup = 0; holdup < WEFT_N_HOLDUPS; holdup++)
        sums.holdups[holdup] += own->holdups[holdup];
    }
  return sums;
}

/**
 * weft_selection_sum_durations:
 * @self: the selection
 * @kind: what to sum up
 *
 * Says how long a runtime's pauses, syncs or sparks lasted, in the selected time and in the
 * processes of the selected tracks.
 *
 * Returns: (transfer full): the durations, of which there may be none
 *
 * Since: 1.1
 */
WeftDurations *
weft_selection_sum_durations (WeftSelection *self, WeftDurationKind kind)
{
  g_autoptr (GPtrArray) runtimes = NULL;
  WeftDurations *sum;

  g_return_val_if_fail (WEFT_IS_SELECTION (self) && (guint) kind < N_KINDS, NULL);

  runtimes = select_runtimes (self);
  sum = _weft_durations_new (kind_names[kind], 0);
  for (guint i = 0; i < runtimes->len; i++)
    _weft_durations_merge (sum, ((const Runtime *) runtimes->pdata[i])->kinds[kind]);
  _weft_durations_seal (sum);
  for (guint i = 0; kind == WEFT_DURATION_KIND_SYNCS && i < sum->intervals->len; i++)
    {
      g_autoptr (WeftInterval) sync = sum->intervals->pdata[i];

      sum->intervals->pdata[i] = _weft_interval_dup_for_profile (sync, self->profile);
    }
  return sum;
}

/**
 * weft_selection_list_generations:
 * @self: the selection
 *
 * Sums the collections up by the oldest generation that each collected, as GHC's `+RTS -s` does.
 * So the times leave the syncs out, and idle collections count. Each generation is at the position
 * of its number.
 *
 * Returns: (transfer full): a list of [class@Weft.Durations]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_generations (WeftSelection *self)
{
  g_autoptr (GPtrArray) runtimes = NULL;
  GPtrArray *generations;
  guint n_used = 0;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  runtimes = select_runtimes (self);
  generations = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint number = 0; number < MAX_GENERATIONS; number++)
    {
      g_autofree char *name = g_strdup_printf ("generation %u", number);
      WeftDurations *sum = _weft_durations_new (name, 0);

      for (guint i = 0; i < runtimes->len; i++)
        _weft_durations_merge (sum, ((const Runtime *) runtimes->pdata[i])->generations[number]);
      g_ptr_array_add (generations, _weft_durations_seal (sum));
      if (sum->count > 0)
        n_used = number + 1;
    }
  g_ptr_array_set_size (generations, (int) n_used);
  return _weft_list_new_take (WEFT_TYPE_DURATIONS, generations);
}

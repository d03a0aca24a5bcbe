/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-heap-band-private.h"
#include "weft-list-private.h"
#include "weft-tally-private.h"

/* Heap profiles. The values that a process's bands get at one time are a census, and a band keeps
 * its size until it gets another. */

/* Past either, every second census is dropped from the charts and from the search for leaks.
 * The other figures have them all. */
#define MAX_CENSUSES 2048
#define MAX_SIZES (1 << 22)

typedef struct
{
  WeftHeapBand *result;
  gboolean is_active;
  guint64 size;
  guint64 first_census;
  WeftClimb climb;
  double sum;         /* of its sizes */
  double product_sum; /* of those times their seconds */
} Band;

typedef struct
{
  GPtrArray *bands;
  GPtrArray *active; /* those that are not zero, so that the others cost nothing */
  GArray *times;     /* of every stride-th census */
  guint64 stride;
  WeftCensuses sums;
  guint64 first_time;
  guint64 time; /* of the census that is still coming */
  double second_sum;
  double square_sum;
} Heap;

typedef struct
{
  GPtrArray *heaps; /* by process */
  GPtrArray *bands; /* by counter; both have gaps */
} Heaps;

static void
band_free (gpointer data)
{
  g_object_unref (((Band *) data)->result);
  g_free (data);
}

static void
heap_free (gpointer data)
{
  Heap *heap = data;

  if (heap == NULL)
    return;
  g_ptr_array_unref (heap->bands);
  g_ptr_array_unref (heap->active);
  g_array_unref (heap->times);
  g_free (heap);
}

static gpointer
create (WeftProfile *profile)
{
  return g_memdup2 (&(Heaps){ g_ptr_array_new_with_free_func (heap_free), g_ptr_array_new () },
                    sizeof (Heaps));
}

static void
heaps_free (gpointer data)
{
  g_ptr_array_unref (((Heaps *) data)->heaps);
  g_ptr_array_unref (((Heaps *) data)->bands);
  g_free (data);
}

static void
keep_census (Heap *heap)
{
  guint n_kept = heap->times->len;

  if (n_kept % 2 == 0 && (n_kept >= MAX_CENSUSES || (gsize) n_kept * heap->bands->len >= MAX_SIZES))
    {
      _weft_array_halve (heap->times);
      for (guint i = 0; i < heap->bands->len; i++)
        _weft_array_halve (((Band *) heap->bands->pdata[i])->result->sizes);
      heap->stride *= 2;
    }
  for (guint i = 0; i < heap->active->len; i++)
    {
      const Band *band = heap->active->pdata[i];

      *(guint64 *) _weft_array_reach (band->result->sizes, heap->times->len) = band->size;
    }
  g_array_append_val (heap->times, heap->time);
}

static void
climb (Band *band, guint64 census)
{
  if (band->result->peak == 0)
    {
      band->first_census = census;
      band->climb.first_size = band->size;
    }
  band->climb.n_steps = census - band->first_census;
  if (band->size <= band->result->peak)
    return;
  band->result->peak = band->size;
  band->result->climb = band->climb;
}

static void
close_census (Heap *heap, gboolean is_last)
{
  double seconds = (double) (heap->time - heap->first_time) / 1e9;
  guint64 total = 0;

  for (guint i = heap->active->len; i > 0; i--)
    {
      Band *band = heap->active->pdata[i - 1];

      total += band->size;
      climb (band, heap->sums.count);
      band->sum += (double) band->size;
      band->product_sum += (double) band->size * seconds;
      band->is_active = band->size > 0;
      if (!band->is_active)
        g_ptr_array_remove_index_fast (heap->active, i - 1);
    }
  heap->sums.peak = MAX (heap->sums.peak, total);
  heap->second_sum += seconds;
  heap->square_sum += seconds * seconds;
  if (heap->sums.count++ % heap->stride == 0 || is_last)
    keep_census (heap);
}

static gpointer *
reach (GPtrArray *array, guint index)
{
  if (index >= array->len)
    g_ptr_array_set_size (array, (int) index + 1);
  return &array->pdata[index];
}

static Heap *
reach_heap (Heaps *self, const WeftProcess *process, guint64 time)
{
  gpointer *heap = reach (self->heaps, process->item.id);

  if (*heap == NULL)
    *heap = g_memdup2 (&(Heap){ .bands = g_ptr_array_new_with_free_func (band_free),
                                .active = g_ptr_array_new (),
                                .times = g_array_new (FALSE, FALSE, sizeof (guint64)),
                                .stride = 1,
                                .first_time = time,
                                .time = time },
                       sizeof (Heap));
  return *heap;
}

static Band *
reach_band (Heaps *self, Heap *heap, WeftCounter *counter)
{
  gpointer *slot = reach (self->bands, counter->item.id);
  Band *band = *slot;

  if (band != NULL)
    return band;
  *slot = band = g_new0 (Band, 1);
  band->result = g_object_new (WEFT_TYPE_HEAP_BAND, NULL);
  band->result->counter = g_object_ref (counter);
  band->result->times = g_array_ref (heap->times);
  g_ptr_array_add (heap->bands, band);
  return band;
}

static void
add_value (gpointer self, WeftCounter *counter, guint64 time, double value)
{
  Heap *heap;
  Band *band;

  if (counter->kind != WEFT_COUNTER_KIND_HEAP_BAND || !(value >= 0))
    return;
  heap = reach_heap (self, counter->process, time);
  if (time > heap->time)
    {
      close_census (heap, FALSE);
      heap->time = time;
    }
  band = reach_band (self, heap, counter);
  band->size = (guint64) MIN (value, 0x1p63);
  if (!band->is_active)
    g_ptr_array_add (heap->active, band);
  band->is_active = TRUE;
}

static void
fit_lines (Heap *heap)
{
  double n = (double) heap->sums.count;
  double spread = n * heap->square_sum - heap->second_sum * heap->second_sum;

  for (guint i = 0; spread > 0 && i < heap->bands->len; i++)
    {
      const Band *band = heap->bands->pdata[i];

      band->result->growth = (n * band->product_sum - heap->second_sum * band->sum) / spread;
    }
}

static void
finish (gpointer data)
{
  const GPtrArray *heaps = ((Heaps *) data)->heaps;

  for (guint id = 0; id < heaps->len; id++)
    if (heaps->pdata[id] != NULL)
      {
        close_census (heaps->pdata[id], TRUE);
        fit_lines (heaps->pdata[id]);
      }
}

const WeftTallyType _weft_bands_tally = {
  .create = create, .free = heaps_free, .add_value = add_value, .finish = finish
};

WeftCensuses
_weft_selection_sum_censuses (WeftSelection *self)
{
  const Heaps *tally = _weft_selection_get_tally (self, &_weft_bands_tally);
  g_autofree guint8 *is_selected = _weft_selection_dup_processes (self);
  WeftCensuses sums = { 0 };

  for (guint id = 0; id < tally->heaps->len; id++)
    {
      const Heap *heap = tally->heaps->pdata[id];

      if (heap != NULL && is_selected[id])
        sums = (WeftCensuses){ sums.count + heap->sums.count, MAX (sums.peak, heap->sums.peak) };
    }
  return sums;
}

static int
compare_bands (gconstpointer a, gconstpointer b)
{
  return _weft_compare_u64_falling (&(*(WeftHeapBand *const *) a)->peak,
                                    &(*(WeftHeapBand *const *) b)->peak);
}

/**
 * weft_selection_list_bands:
 * @self: the selection
 *
 * Lists the bands of the heap profile, over the censuses in the selected time and in the processes
 * of the selected tracks.
 *
 * Returns: (transfer full): a list of [class@Weft.HeapBand], the greatest peak first
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_bands (WeftSelection *self)
{
  g_autofree guint8 *is_selected = NULL;
  const Heaps *tally;
  GPtrArray *bands;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  tally = _weft_selection_get_tally (self, &_weft_bands_tally);
  is_selected = _weft_selection_dup_processes (self);
  bands = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint id = 0; id < tally->bands->len; id++)
    {
      const Band *band = tally->bands->pdata[id];

      if (band != NULL && band->result->peak > 0 &&
          is_selected[band->result->counter->process->item.id])
        g_ptr_array_add (bands, g_object_ref (band->result));
    }
  g_ptr_array_sort (bands, compare_bands);
  return _weft_list_new_take (WEFT_TYPE_HEAP_BAND, bands);
}

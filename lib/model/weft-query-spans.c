/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-durations-private.h"
#include "weft-list-private.h"
#include "weft-selection-private.h"

/* The spans and markers that a program itself has put into its recording. */

/* Spans of later names are added up as one. */
#define MAX_NAMES 4096
#define OTHER_SPANS "(other)"
/* Only the first names list a thousand of their spans. */
#define N_FULL_NAMES 64
#define FEW_LONGEST 20
/* Past this, every second marker is dropped. */
#define MAX_MARKERS 1024

typedef struct
{
  guint process;
  char *name;
  WeftDurations *durations;
} Group;

typedef struct
{
  GHashTable *groups;
  GPtrArray *markers; /* every stride-th */
  guint64 n_markers;
  guint64 stride;
} Marks;

static guint
group_hash (gconstpointer group)
{
  return g_str_hash (((const Group *) group)->name) + ((const Group *) group)->process;
}

static gboolean
group_equal (gconstpointer a, gconstpointer b)
{
  return ((const Group *) a)->process == ((const Group *) b)->process &&
         g_str_equal (((const Group *) a)->name, ((const Group *) b)->name);
}

static void
group_free (gpointer data)
{
  g_free (((Group *) data)->name);
  g_object_unref (((Group *) data)->durations);
  g_free (data);
}

static gpointer
create (WeftProfile *profile)
{
  Marks *self = g_new (Marks, 1);

  *self = (Marks){ .groups = g_hash_table_new_full (group_hash, group_equal, group_free, NULL),
                   .markers = g_ptr_array_new_with_free_func (g_object_unref),
                   .stride = 1 };
  return self;
}

static void
marks_free (gpointer data)
{
  g_hash_table_unref (((Marks *) data)->groups);
  g_ptr_array_unref (((Marks *) data)->markers);
  g_free (data);
}

static WeftDurations *
reach_durations (Marks *self, guint process, const char *name)
{
  guint n_names = g_hash_table_size (self->groups);
  Group *group = g_hash_table_lookup (self->groups, &(Group){ process, (char *) name });

  if (group == NULL && n_names >= MAX_NAMES)
    {
      name = OTHER_SPANS;
      group = g_hash_table_lookup (self->groups, &(Group){ process, (char *) name });
      n_names = 0;
    }
  if (group == NULL)
    {
      group = g_new (Group, 1);
      *group = (Group){ process, g_strdup (name),
                        _weft_durations_new (name, n_names < N_FULL_NAMES ? WEFT_MAX_LONGEST
                                                                          : FEW_LONGEST) };
      g_hash_table_add (self->groups, group);
    }
  return group->durations;
}

static void
add_span (gpointer self, const WeftSpanFacts *span)
{
  WeftDurations *durations = reach_durations (self, span->track->process->item.id, span->name);

  if (span->flags & WEFT_SPAN_FLAGS_UNFINISHED)
    durations->n_unfinished++;
  else
    _weft_durations_add (durations, span->end - span->begin, span);
}

static void
add_instant (gpointer data, const WeftSpanFacts *instant)
{
  Marks *self = data;

  if (self->n_markers++ % self->stride != 0)
    return;
  if (self->markers->len == MAX_MARKERS)
    {
      for (guint i = MAX_MARKERS; i > 0; i -= 2)
        g_ptr_array_remove_index (self->markers, i - 1);
      self->stride *= 2;
    }
  g_ptr_array_add (self->markers, _weft_interval_new (instant));
}

const WeftTallyType _weft_marks_tally = { .create = create,
                                          .free = marks_free,
                                          .span_kinds = 1 << WEFT_SPAN_KIND_USER,
                                          .add_span = add_span,
                                          .add_instant = add_instant };

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  const WeftDurations *first = *(WeftDurations *const *) a;
  const WeftDurations *second = *(WeftDurations *const *) b;
  int order = _weft_compare_u64_falling (&first->total, &second->total);

  return order != 0 ? order : strcmp (first->name, second->name);
}

/**
 * weft_selection_list_spans:
 * @self: the selection
 *
 * Sums up, by name, the spans that the program has marked, as a Haskell program does with the
 * messages `START name` and `STOP name`. Spans that never end do not count, and a time range cuts
 * those at its edges.
 *
 * Returns: (transfer full): a list of [class@Weft.Durations], the greatest total first
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_spans (WeftSelection *self)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint8 *is_selected = NULL;
  const Marks *marks;
  GHashTableIter iter;
  GPtrArray *sums;
  gpointer key;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  marks = _weft_selection_get_tally (self, &_weft_marks_tally);
  is_selected = _weft_selection_dup_processes (self);
  sums = g_ptr_array_new_with_free_func (g_object_unref);
  for (g_hash_table_iter_init (&iter, marks->groups); g_hash_table_iter_next (&iter, &key, NULL);)
    {
      const Group *group = key;
      WeftDurations *sum = g_hash_table_lookup (by_name, group->name);

      if (!is_selected[group->process])
        continue;
      if (sum == NULL)
        {
          sum = _weft_durations_new (group->name, 0);
          g_hash_table_insert (by_name, group->name, sum);
          g_ptr_array_add (sums, sum);
        }
      _weft_durations_merge (sum, group->durations);
    }
  for (guint i = 0; i < sums->len; i++)
    _weft_durations_seal (sums->pdata[i]);
  g_ptr_array_sort (sums, compare_durations);
  return _weft_list_new_take (WEFT_TYPE_DURATIONS, sums);
}

/**
 * weft_selection_list_markers:
 * @self: the selection
 *
 * Lists the moments that the program has named, as Haskell's `traceMarker` does. Of more than a
 * thousand, it lists an even selection.
 *
 * Returns: (transfer full): a list of [class@Weft.Interval]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_markers (WeftSelection *self)
{
  g_autofree guint8 *is_selected = NULL;
  const Marks *marks;
  GPtrArray *markers;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  marks = _weft_selection_get_tally (self, &_weft_marks_tally);
  is_selected = _weft_selection_dup_processes (self);
  markers = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < marks->markers->len; i++)
    {
      WeftInterval *marker = marks->markers->pdata[i];

      if (is_selected[marker->track->process->item.id])
        g_ptr_array_add (markers, g_object_ref (marker));
    }
  return _weft_list_new_take (WEFT_TYPE_INTERVAL, markers);
}

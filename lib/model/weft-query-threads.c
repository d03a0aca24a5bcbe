/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-list-private.h"
#include "weft-tally-private.h"
#include "weft-threads-private.h"

/* Where each thread's wall time went. A kernel thread has spans. A green thread has a lifetime, and
 * perhaps spans too, which are all that a time range can be cut from. */

/* Past twice this many names of green threads, all but the foremost are added up as one. */
#define MAX_NAMES 4096

typedef struct
{
  WeftProfile *profile;
  GArray *by_track;    /* of WeftTimes */
  GHashTable *by_name; /* of WeftTimes */
  /* What a name has needed to be kept. */
  guint64 least_running;
  guint64 least_waiting;
} Threads;

static guint
times_hash (gconstpointer data)
{
  const WeftTimes *times = data;

  return g_str_hash (times->name) + times->process->item.id;
}

static gboolean
times_equal (gconstpointer first, gconstpointer second)
{
  const WeftTimes *a = first;
  const WeftTimes *b = second;

  return a->process == b->process && g_str_equal (a->name, b->name);
}

static void
times_free (gpointer times)
{
  _weft_times_clear (times);
  g_free (times);
}

static GHashTable *
table_new (void)
{
  return g_hash_table_new_full (times_hash, times_equal, times_free, NULL);
}

static WeftTimes *
reach_name (GHashTable *by_name, WeftProcess *process, const char *name)
{
  WeftTimes *times = g_hash_table_lookup (by_name, &(WeftTimes){ process, NULL, (char *) name });

  if (times == NULL)
    {
      times = g_memdup2 (&(WeftTimes){ process, NULL, g_strdup (name) }, sizeof (WeftTimes));
      g_hash_table_add (by_name, times);
    }
  return times;
}

static gpointer
create (WeftProfile *profile)
{
  return g_memdup2 (
      &(Threads){ profile, _weft_array_new (sizeof (WeftTimes), (GDestroyNotify) _weft_times_clear),
                  table_new () },
      sizeof (Threads));
}

static void
threads_free (gpointer data)
{
  Threads *self = data;

  g_array_unref (self->by_track);
  g_hash_table_unref (self->by_name);
  g_free (self);
}

static void
add_part (WeftTimes *times, WeftSpanKind kind, const char *reason, gboolean is_parked, guint64 time)
{
  if ((guint) kind < WEFT_N_SPAN_KINDS)
    times->parts[kind] += time;
  if (kind == WEFT_SPAN_KIND_BLOCKED && is_parked)
    times->parked += time;
  if (kind == WEFT_SPAN_KIND_BLOCKED && reason != NULL && reason[0] != '\0')
    _weft_times_add_reason (times, reason, time);
}

static void
add_span (gpointer data, const WeftSpanFacts *span)
{
  Threads *self = data;
  gboolean is_green = span->track->kind == WEFT_TRACK_KIND_GREEN_THREAD;
  WeftTimes *times;

  if (is_green ? !self->profile->is_loaded : span->track->kind != WEFT_TRACK_KIND_THREAD)
    return;
  times = _weft_array_reach (self->by_track, span->track->item.id);
  times->process = span->track->process;
  times->track = span->track;
  times->n_threads = 1;
  times->lifetime += span->end - span->begin;
  add_part (times, span->kind, is_green ? span->detail : NULL,
            (span->flags & WEFT_SPAN_FLAGS_PARKED) != 0, span->end - span->begin);
}

static int
compare_identities (const WeftTimes *a, const WeftTimes *b)
{
  if (a->track != NULL)
    return a->track->item.id < b->track->item.id ? -1 : 1;
  if (a->process != b->process)
    return a->process->item.id < b->process->item.id ? -1 : 1;
  return strcmp (a->name, b->name);
}

static int
compare_running (gconstpointer first, gconstpointer second)
{
  const WeftTimes *a = *(WeftTimes *const *) first;
  const WeftTimes *b = *(WeftTimes *const *) second;
  int order = _weft_compare_u64_falling (&a->parts[WEFT_SPAN_KIND_RUNNING],
                                         &b->parts[WEFT_SPAN_KIND_RUNNING]);

  return order != 0 ? order : compare_identities (a, b);
}

static int
compare_waiting (gconstpointer a, gconstpointer b)
{
  return _weft_compare_u64_falling (
      &(guint64){ _weft_times_get_waiting (*(WeftTimes *const *) a) },
      &(guint64){ _weft_times_get_waiting (*(WeftTimes *const *) b) });
}

/* A runtime's thread that only ever wakes to go back to sleep. */
static gboolean
is_idle (const WeftTimes *times)
{
  return times->parked > times->parts[WEFT_SPAN_KIND_BLOCKED] / 10 * 9 &&
         times->parts[WEFT_SPAN_KIND_RUNNING] < times->lifetime / 10;
}

static guint64
get_running (const WeftTimes *times)
{
  return times->parts[WEFT_SPAN_KIND_RUNNING];
}

/* The threads by one measure, from the greatest. */
typedef struct
{
  guint64 (*measure) (const WeftTimes *times);
  GPtrArray *threads;
  guint next;
} Order;

/* Steps to the first thread that is left, and returns whether it is worth a turn. */
static gboolean
advance (Order *order, GHashTable *taken)
{
  while (g_hash_table_contains (taken, order->threads->pdata[order->next]))
    order->next++;
  return order->measure (order->threads->pdata[order->next]) >
         order->measure (order->threads->pdata[0]) / 100;
}

/* Takes in turn the busiest that is left and the one that waits most, so that the start of the list
 * has both. Idle threads come last. */
static void
rank (GPtrArray *all)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) by_running = g_ptr_array_new ();
  g_autoptr (GPtrArray) by_waiting = NULL;
  g_autoptr (GPtrArray) idle = g_ptr_array_new ();
  Order orders[2];

  g_ptr_array_sort (all, compare_running);
  for (guint i = 0; i < all->len; i++)
    g_ptr_array_add (is_idle (all->pdata[i]) ? idle : by_running, all->pdata[i]);
  by_waiting = g_ptr_array_copy (by_running, NULL, NULL);
  g_ptr_array_sort (by_waiting, compare_waiting);
  orders[0] = (Order){ get_running, by_running };
  orders[1] = (Order){ _weft_times_get_waiting, by_waiting };
  g_ptr_array_set_size (all, 0);
  for (guint turn = 0; all->len < by_running->len; turn = !turn)
    {
      if (!advance (&orders[turn], taken) && advance (&orders[!turn], taken))
        turn = !turn;
      g_ptr_array_add (all, orders[turn].threads->pdata[orders[turn].next]);
      g_hash_table_add (taken, all->pdata[all->len - 1]);
    }
  g_ptr_array_extend (all, idle, NULL, NULL);
}

static void
fold_least (Threads *self)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer key;

  g_hash_table_iter_init (&iter, self->by_name);
  while (g_hash_table_iter_next (&iter, &key, NULL))
    g_ptr_array_add (all, key);
  rank (all);
  for (guint i = MAX_NAMES; i < all->len; i++)
    {
      WeftTimes *times = all->pdata[i];
      WeftTimes *others = reach_name (self->by_name, times->process, WEFT_OTHER_THREADS);

      if (times == others)
        continue;
      if (!is_idle (times))
        {
          self->least_running = MAX (self->least_running, times->parts[WEFT_SPAN_KIND_RUNNING]);
          self->least_waiting = MAX (self->least_waiting, _weft_times_get_waiting (times));
        }
      _weft_times_add (others, times);
      g_hash_table_remove (self->by_name, times);
    }
}

/* A thread that is named by its number has no namesakes to add up with. */
static gboolean
would_be_folded (Threads *self, WeftLifetime *lifetime)
{
  const char *last_word = strrchr (weft_lifetime_get_name (lifetime), ' ');
  guint64 running = 0;
  guint64 waiting = 0;

  for (guint i = 0; i < weft_lifetime_get_n_parts (lifetime); i++)
    {
      const char *reason;
      WeftSpanKind kind;
      guint64 time = weft_lifetime_get_part (lifetime, i, &kind, &reason);

      *(kind == WEFT_SPAN_KIND_RUNNING ? &running : &waiting) += time;
    }
  return running <= self->least_running && waiting <= self->least_waiting && last_word != NULL &&
         g_ascii_strtoull (last_word, NULL, 10) == weft_lifetime_get_number (lifetime);
}

static void
add_lifetime (gpointer data, WeftProcess *process, WeftLifetime *lifetime)
{
  Threads *self = data;
  WeftTimes *times = reach_name (
      self->by_name, process,
      would_be_folded (self, lifetime) ? WEFT_OTHER_THREADS : weft_lifetime_get_name (lifetime));

  times->n_threads += weft_lifetime_get_n_threads (lifetime);
  times->lifetime += weft_lifetime_get_end (lifetime) - weft_lifetime_get_begin (lifetime);
  for (guint i = 0; i < weft_lifetime_get_n_parts (lifetime); i++)
    {
      const char *reason;
      WeftSpanKind kind;
      guint64 time = weft_lifetime_get_part (lifetime, i, &kind, &reason);

      add_part (times, kind, reason, weft_lifetime_is_runtime (lifetime), time);
    }
  if (g_hash_table_size (self->by_name) >= 2 * (MAX_NAMES + self->profile->processes->len))
    fold_least (self);
}

static void
finish (gpointer data)
{
  Threads *self = data;

  for (guint id = 0; id < self->by_track->len; id++)
    {
      const WeftTimes *times = &g_array_index (self->by_track, WeftTimes, id);

      if (times->lifetime > 0 && times->track->kind == WEFT_TRACK_KIND_GREEN_THREAD)
        _weft_times_add (reach_name (self->by_name, times->process, times->track->item.name),
                         times);
    }
}

const WeftTallyType _weft_threads_tally = {
  .create = create,
  .free = threads_free,
  .span_kinds = 1U << WEFT_SPAN_KIND_RUNNING | 1U << WEFT_SPAN_KIND_PREEMPTED |
                1U << WEFT_SPAN_KIND_RUNNABLE | 1U << WEFT_SPAN_KIND_STOPPED_FOR_GC |
                1U << WEFT_SPAN_KIND_BLOCKED | 1U << WEFT_SPAN_KIND_UNKNOWN,
  .add_span = add_span,
  .add_lifetime = add_lifetime,
  .finish = finish,
};

static void
gather_kernel_threads (WeftSelection *selection, const Threads *threads, GPtrArray *found)
{
  for (guint id = 0; id < threads->by_track->len; id++)
    {
      WeftTimes *times = &g_array_index (threads->by_track, WeftTimes, id);

      if (times->lifetime > 0 && times->track->kind == WEFT_TRACK_KIND_THREAD &&
          weft_selection_has_track (selection, times->track))
        g_ptr_array_add (found, times);
    }
}

static void
gather_green_threads (WeftSelection *selection, GHashTable *by_name, GPtrArray *found)
{
  g_autofree guint8 *is_selected = _weft_selection_dup_processes (selection);
  GHashTableIter iter;
  gpointer times;

  g_hash_table_iter_init (&iter, by_name);
  while (g_hash_table_iter_next (&iter, &times, NULL))
    if (is_selected[((WeftTimes *) times)->process->item.id])
      g_ptr_array_add (found, times);
}

/**
 * weft_selection_list_thread_times:
 * @self: the selection
 * @kind: %WEFT_TRACK_KIND_THREAD or %WEFT_TRACK_KIND_GREEN_THREAD
 *
 * Lists how long each thread ran and waited. The list takes in turn the busiest thread and the one
 * that waits most, so that its start shows both. A runtime's idle threads come last.
 *
 * Kernel threads need a recording of context switches. Green threads are added up by name, for each
 * process that has a selected track; within a time range, they need the job's option
 * `green-threads`.
 *
 * Returns: (transfer full): a list of [class@Weft.ThreadTimes]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_thread_times (WeftSelection *self, WeftTrackKind kind)
{
  const Threads *threads;
  GPtrArray *found;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);
  g_return_val_if_fail (kind == WEFT_TRACK_KIND_THREAD || kind == WEFT_TRACK_KIND_GREEN_THREAD,
                        NULL);

  threads = _weft_selection_get_tally (self, &_weft_threads_tally);
  found = g_ptr_array_new ();
  if (kind == WEFT_TRACK_KIND_THREAD)
    gather_kernel_threads (self, threads, found);
  else
    gather_green_threads (self, threads->by_name, found);
  rank (found);
  for (guint i = 0; i < found->len; i++)
    found->pdata[i] = _weft_thread_times_new (self->profile, found->pdata[i]);
  g_ptr_array_set_free_func (found, g_object_unref);
  return _weft_list_new_take (WEFT_TYPE_THREAD_TIMES, found);
}

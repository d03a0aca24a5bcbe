/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-list-private.h"
#include "weft-tally-private.h"
#include "weft-threads-private.h"
#include "weft-votes-private.h"

/* Who waited for whom. A thread may be renamed until the loading ends, so the tally knows it by its
 * track, if it has one. Only the query adds up by name. */

/* Any thread may wake any other. Past twice this many pairs, the lesser half is made coarser. */
#define MAX_PAIRS 8192
#define MAX_NAMED_WAKERS 1024
#define NO_WAKER 0

/* Each side is a track, or else a name. The waker and the reason may be NULL. */
typedef struct
{
  WeftProcess *process;
  WeftTrack *track;
  const char *thread;
  const char *reason;
  WeftTrack *waker_track;
  const char *waker;
} Key;

typedef struct
{
  Key key; /* owns its texts */
  guint64 count;
  guint64 total;
  WeftVotes stacks;
  WeftVotes waker_stacks;
  WeftVotes first_wakers; /* by their numbers */
} Pair;

/* A thread's last wait. */
typedef struct
{
  guint64 begin;
  guint64 end;
  int stack;
  int first_waker;
} Latest;

typedef struct
{
  WeftProfile *profile;
  GPtrArray *pairs; /* in the order of their first waits, which decides among equals */
  GHashTable *by_key;
  guint limit;
  guint64 least_kept; /* the total that a pair has needed to stay as it is */
  GArray *latest;     /* by track */
  GPtrArray *names;   /* of the wakers that have no track, as when a filter has left them out */
  GHashTable *name_numbers;
} Waits;

static guint
hash_text (const char *text)
{
  return text != NULL ? g_str_hash (text) : 0;
}

static guint
key_hash (gconstpointer data)
{
  const Key *key = data;

  return (key->track != NULL ? key->track->item.id : hash_text (key->thread)) * 0x9e3779b1U +
         (key->waker_track != NULL ? key->waker_track->item.id : hash_text (key->waker)) * 0x85ebU +
         key->process->item.id;
}

static gboolean
key_equal (gconstpointer first, gconstpointer second)
{
  const Key *a = first;
  const Key *b = second;

  return a->process == b->process && a->track == b->track && a->waker_track == b->waker_track &&
         g_strcmp0 (a->thread, b->thread) == 0 && g_strcmp0 (a->waker, b->waker) == 0 &&
         g_strcmp0 (a->reason, b->reason) == 0;
}

static void
pair_free (gpointer data)
{
  Pair *pair = data;

  g_free ((char *) pair->key.thread);
  g_free ((char *) pair->key.reason);
  g_free ((char *) pair->key.waker);
  _weft_votes_clear (&pair->stacks);
  _weft_votes_clear (&pair->waker_stacks);
  _weft_votes_clear (&pair->first_wakers);
  g_free (pair);
}

static gpointer
create (WeftProfile *profile)
{
  return g_memdup2 (&(Waits){ .profile = profile,
                              .pairs = g_ptr_array_new_with_free_func (pair_free),
                              .by_key = g_hash_table_new (key_hash, key_equal),
                              .limit = 2 * MAX_PAIRS,
                              .latest = _weft_array_new (sizeof (Latest), NULL),
                              .names = g_ptr_array_new_with_free_func (g_free),
                              .name_numbers = g_hash_table_new (g_str_hash, g_str_equal) },
                    sizeof (Waits));
}

static void
waits_free (gpointer data)
{
  Waits *self = data;

  g_hash_table_unref (self->by_key);
  g_ptr_array_unref (self->pairs);
  g_array_unref (self->latest);
  g_hash_table_unref (self->name_numbers);
  g_ptr_array_unref (self->names);
  g_free (self);
}

static Pair *
reach_pair (Waits *self, Key key)
{
  Pair *pair = g_hash_table_lookup (self->by_key, &key);

  if (pair != NULL)
    return pair;
  key.thread = g_strdup (key.thread);
  key.reason = g_strdup (key.reason);
  key.waker = g_strdup (key.waker);
  pair = g_memdup2 (&(Pair){ key }, sizeof (Pair));
  g_ptr_array_add (self->pairs, pair);
  g_hash_table_add (self->by_key, pair);
  return pair;
}

static void
add_pair (Waits *self, Key key, const Pair *other)
{
  Pair *pair = reach_pair (self, key);

  pair->count += other->count;
  pair->total += other->total;
  _weft_votes_merge (&pair->stacks, &other->stacks);
  _weft_votes_merge (&pair->waker_stacks, &other->waker_stacks);
  _weft_votes_merge (&pair->first_wakers, &other->first_wakers);
}

static Key
name_waker (Key key)
{
  if (key.waker_track != NULL)
    key.waker = key.waker_track->item.name;
  key.waker_track = NULL;
  return key;
}

/* Gives up the detail that says the least. */
static Key
coarsen (Key key)
{
  if (key.waker_track != NULL)
    return name_waker (key);
  if (key.track == NULL && !g_str_equal (key.thread, WEFT_OTHER_THREADS))
    key.thread = WEFT_OTHER_THREADS;
  else if (key.waker != NULL)
    key.waker = WEFT_OTHER_THREADS;
  return key;
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  return _weft_compare_u64_falling (&(*(Pair *const *) a)->total, &(*(Pair *const *) b)->total);
}

static void
coarsen_least (Waits *self, guint n_kept)
{
  g_autoptr (GPtrArray) pairs = g_steal_pointer (&self->pairs);

  self->pairs = g_ptr_array_new_with_free_func (pair_free);
  g_hash_table_remove_all (self->by_key);
  g_ptr_array_sort (pairs, compare_pairs);
  self->least_kept = ((const Pair *) pairs->pdata[n_kept])->total;
  for (guint i = 0; i < pairs->len; i++)
    {
      const Pair *pair = pairs->pdata[i];

      add_pair (self, i < n_kept ? pair->key : coarsen (pair->key), pair);
    }
}

static Pair *
add_wait (Waits *self, Key key, int stack, guint64 count, guint64 time)
{
  Pair *pair;

  if (G_UNLIKELY (self->pairs->len >= self->limit))
    {
      /* Two steps make any key as coarse as it gets, which leaves a few for each track. */
      guint room = MAX_PAIRS + 4 * self->profile->tracks->len;

      for (guint step = 0; step < 2 && self->pairs->len > room; step++)
        coarsen_least (self, MAX_PAIRS / 2);
      self->limit = 2 * MAX (self->pairs->len, room);
    }
  pair = reach_pair (self, key);
  pair->count += count;
  pair->total += time;
  _weft_votes_add (&pair->stacks, stack, time);
  return pair;
}

/* A thread with a track gets an odd number, and one with only a name an even one. */
static int
number_waker (Waits *self, Key key)
{
  int number;

  if (key.waker_track != NULL)
    return 2 * (int) key.waker_track->item.id + 1;
  if (key.waker == NULL || g_str_equal (key.waker, "timer") || g_str_equal (key.waker, "interrupt"))
    return NO_WAKER;
  number = GPOINTER_TO_INT (g_hash_table_lookup (self->name_numbers, key.waker));
  if (number != NO_WAKER || self->names->len == MAX_NAMED_WAKERS)
    return number;
  g_ptr_array_add (self->names, g_strdup (key.waker));
  number = 2 * (int) self->names->len;
  g_hash_table_insert (self->name_numbers, self->names->pdata[self->names->len - 1],
                       GINT_TO_POINTER (number));
  return number;
}

static const char *
get_waker_name (const Waits *self, int number)
{
  return number % 2 == 1 ? WEFT_ITEM (self->profile->tracks->pdata[number / 2])->name
                         : self->names->pdata[number / 2 - 1];
}

/* If the waker has itself waited in the same place for most of this wait, the two were in one
 * queue, and it only passed on what it got. Otherwise this returns NO_WAKER. */
static int
find_first_waker (Waits *self, const WeftSpanFacts *span, WeftTrack *waker)
{
  const Latest *ahead = _weft_array_reach (self->latest, waker->item.id);
  guint64 begin = MAX (ahead->begin, span->begin);

  return span->stack >= 0 && ahead->stack == span->stack && ahead->end > begin &&
                 ahead->end - begin > (span->end - span->begin) / 2
             ? ahead->first_waker
             : NO_WAKER;
}

static const char *
null_if_empty (const char *text)
{
  return text != NULL && text[0] != '\0' ? text : NULL;
}

static void
add_span (gpointer data, const WeftSpanFacts *span)
{
  Waits *self = data;
  gboolean is_green = span->track->kind == WEFT_TRACK_KIND_GREEN_THREAD;
  Key key = { span->track->process, span->track };
  guint64 time = span->end - span->begin;
  int first_waker = NO_WAKER;
  Pair *pair;

  /* While the profile loads, a green thread's lifetime tells the same. */
  if ((is_green ? !self->profile->is_loaded : span->track->kind != WEFT_TRACK_KIND_THREAD) ||
      (span->flags & WEFT_SPAN_FLAGS_PARKED))
    return;
  key.reason = is_green ? null_if_empty (span->detail) : NULL;
  if (span->waker_track >= 0)
    key.waker_track = self->profile->tracks->pdata[span->waker_track];
  else
    key.waker = null_if_empty (span->waker);
  pair = add_wait (self, key, span->stack, 1, time);
  _weft_votes_add (&pair->waker_stacks, span->waker_stack, time);
  if (key.waker_track != NULL)
    first_waker = find_first_waker (self, span, key.waker_track);
  if (first_waker != NO_WAKER)
    _weft_votes_add (&pair->first_wakers, first_waker, time);
  else if (span->stack >= 0)
    first_waker = number_waker (self, key);
  *(Latest *) _weft_array_reach (self->latest, span->track->item.id) = (Latest){
    .begin = span->begin, .end = span->end, .stack = span->stack, .first_waker = first_waker
  };
}

/* A thread with a number in its name has no namesakes to add up with. */
static const char *
fold_numbered (const char *name)
{
  return name != NULL && name[0] != '\0' && g_ascii_isdigit (name[strlen (name) - 1])
             ? WEFT_OTHER_THREADS
             : name;
}

static void
add_lifetime (gpointer data, WeftProcess *process, WeftLifetime *lifetime)
{
  if (weft_lifetime_is_runtime (lifetime))
    return;
  for (guint i = 0; i < weft_lifetime_get_n_waits (lifetime); i++)
    {
      Key key = { .process = process, .thread = weft_lifetime_get_name (lifetime) };
      guint64 count;
      int stack;
      guint64 time = weft_lifetime_get_wait (lifetime, i, &key.reason, &key.waker, &stack, &count);

      if (time <= ((const Waits *) data)->least_kept)
        {
          key.thread = fold_numbered (key.thread);
          key.waker = fold_numbered (key.waker);
        }
      add_wait (data, key, stack, count, time);
    }
}

const WeftTallyType _weft_waits_tally = { .create = create,
                                          .free = waits_free,
                                          .span_kinds = 1U << WEFT_SPAN_KIND_BLOCKED,
                                          .add_span = add_span,
                                          .add_lifetime = add_lifetime };

static char *
dup_text (const char *text)
{
  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

static guint64
add_up_function (const WeftProfile *profile, const WeftVotes *stacks, WeftFunction *function)
{
  guint64 total = 0;

  for (guint i = 0; function != NULL && i < stacks->length; i++)
    if (_weft_profile_find_own_function (profile, stacks->votes[i].id) == function)
      total += stacks->votes[i].weight;
  return total;
}

static WeftWait *
describe (const Waits *waits, const Pair *pair)
{
  WeftProfile *profile = waits->profile;
  WeftWait *wait = g_object_new (WEFT_TYPE_WAIT, NULL);
  WeftVote first = _weft_votes_get_winner (&pair->first_wakers);

  wait->profile = g_object_ref (profile);
  wait->process = pair->key.process;
  wait->thread = dup_text (pair->key.thread);
  wait->reason = dup_text (pair->key.reason);
  wait->waker = dup_text (pair->key.waker);
  wait->count = pair->count;
  wait->total = pair->total;
  wait->stack = _weft_votes_get_winner (&pair->stacks).id;
  wait->function_total = add_up_function (profile, &pair->stacks, weft_wait_get_function (wait));
  wait->waker_stack = _weft_votes_get_winner (&pair->waker_stacks).id;
  if (first.weight > pair->total / 2 &&
      g_strcmp0 (get_waker_name (waits, first.id), wait->waker) != 0)
    wait->first_waker = dup_text (get_waker_name (waits, first.id));
  return wait;
}

/**
 * weft_selection_list_waits:
 * @self: the selection
 * @kind: %WEFT_TRACK_KIND_THREAD or %WEFT_TRACK_KIND_GREEN_THREAD
 *
 * Lists who was blocked waiting for whom, the longest first. Threads of one name in one process are
 * added up, and parked threads are left out. Threads are selected as for
 * [method@Weft.Selection.list_thread_times].
 *
 * Returns: (transfer full): a list of [class@Weft.Wait]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_waits (WeftSelection *self, WeftTrackKind kind)
{
  g_autofree guint8 *has_process = NULL;
  const Waits *waits;
  Waits *by_name;
  GPtrArray *found;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);
  g_return_val_if_fail (kind == WEFT_TRACK_KIND_THREAD || kind == WEFT_TRACK_KIND_GREEN_THREAD,
                        NULL);

  waits = _weft_selection_get_tally (self, &_weft_waits_tally);
  has_process = _weft_selection_dup_processes (self);
  by_name = create (self->profile);
  for (guint i = 0; i < waits->pairs->len; i++)
    {
      const Pair *pair = waits->pairs->pdata[i];
      Key key = name_waker (pair->key);
      WeftTrack *track = g_steal_pointer (&key.track);

      if (track != NULL)
        key.thread = track->item.name;
      if (kind == (track != NULL ? track->kind : WEFT_TRACK_KIND_GREEN_THREAD) &&
          (kind == WEFT_TRACK_KIND_THREAD ? weft_selection_has_track (self, track)
                                          : has_process[key.process->item.id]))
        add_pair (by_name, key, pair);
    }
  g_ptr_array_sort (by_name->pairs, compare_pairs);
  found = g_ptr_array_new_full (by_name->pairs->len, g_object_unref);
  for (guint i = 0; i < by_name->pairs->len; i++)
    g_ptr_array_add (found, describe (waits, by_name->pairs->pdata[i]));
  waits_free (by_name);
  return _weft_list_new_take (WEFT_TYPE_WAIT, found);
}

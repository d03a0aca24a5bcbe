/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-chain-memo-private.h"
#include "weft-perf-parcels-private.h"
#include "weft-perf-plain-private.h"

#define MAX_WALKS 1024
/* The lookups of this many samples wait for memory together. */
#define STRIDE 16

/* A process as it was for some samples. */
typedef struct
{
  WeftSnapshot snapshot;
  WeftRuntime runtime;
} Scene;

typedef struct
{
  WeftRaw raw;
  guint scene;
  guint root;
} Walk;

typedef struct
{
  WeftPendingStacks parent;
  WeftParcels *owner;
  GArray *scenes;

  /* The worker lets go of these three, so that the input's memory is soon free for reuse. */
  GPtrArray *chunks;
  GObject *header;
  Walk *walks;
  guint n_walks;
} Parcel;

/* A chain that goes into the memo once its stack has been looked up. */
typedef struct
{
  WeftChainKey key;
  WeftStackVerdict verdict;
  guint index;
} NewChain;

/* What each thread has for itself. */
typedef struct
{
  WeftWalker *walker;
  WeftStackGroup *group;
  WeftChainMemo *memo;
  WeftNamingHealth health;
  guint n_new_chains;
  NewChain *new_chains;
} Worker;

/* A process's scene in the open parcel. */
typedef struct
{
  guint64 epoch;
  guint index;
} LatestScene;

struct _WeftParcels
{
  WeftTimeline *timeline;
  WeftProcesses *processes;
  WeftNamingHealth *health;
  Parcel *open;
  WeftTaskTable latest_scenes;
  guint64 epoch;                     /* grows with each parcel and each change */
  Worker *workers[WEFT_MAX_WORKERS]; /* each makes its own */
};

/* Borrows all three. @health learns what the workers saw in _weft_parcels_finish(). */
WeftParcels *
_weft_parcels_new (WeftTimeline *timeline, WeftProcesses *processes, WeftNamingHealth *health)
{
  WeftParcels *self = g_new (WeftParcels, 1);

  *self = (WeftParcels){ timeline, processes, health };
  _weft_task_table_init (&self->latest_scenes, sizeof (LatestScene), NULL);
  return self;
}

/* If it has been given samples, it must have been finished. */
void
_weft_parcels_free (WeftParcels *self)
{
  _weft_task_table_clear (&self->latest_scenes);
  g_free (self);
}

static Worker *
get_worker (WeftParcels *self, guint number)
{
  if (self->workers[number] == NULL)
    {
      Worker worker = { .walker =
                            _weft_walker_new (&self->processes->namer, &self->processes->machine),
                        .group = _weft_stack_group_new (&self->timeline->stacks),
                        .memo = _weft_chain_memo_new (),
                        .new_chains = g_new (NewChain, MAX_WALKS) };

      self->workers[number] = g_memdup2 (&worker, sizeof worker);
    }
  return self->workers[number];
}

static inline const Scene *
get_scene (const Parcel *self, const Walk *walk)
{
  return &g_array_index (self->scenes, Scene, walk->scene);
}

/* @key may be NULL. */
static WeftStackVerdict
walk_sample (Parcel *self, Worker *worker, guint index, const WeftChainKey *key)
{
  const Walk *walk = &self->walks[index];
  WeftStack stack = { .frames = _weft_stack_group_get_room (worker->group) };
  WeftStackVerdict verdict;
  WeftPerfSample sample;

  _weft_any_decode (&sample.common.any, &weft_perf_schema, &walk->raw, self->header);
  _weft_walker_walk (worker->walker, &get_scene (self, walk)->snapshot, &sample, NULL, &stack);
  verdict = _weft_stack_judge (&stack);
  if (walk->root != WEFT_NO_ROOT)
    stack.frames[stack.n_frames++] = walk->root;
  _weft_stack_group_add (worker->group, stack.n_frames, &self->parent.stacks[index]);
  if (key != NULL && !stack.depends_on_time)
    worker->new_chains[worker->n_new_chains++] = (NewChain){ *key, verdict, index };
  return verdict;
}

static inline gboolean
is_plain (const Walk *walk)
{
  return (walk->raw.flags & WEFT_PERF_RAW_PLAIN) != 0;
}

/* Makes a key for each of the plain samples among @walks. */
static void
make_keys (const Parcel *self, Worker *worker, const Walk *walks, guint n_walks, WeftChainKey *keys)
{
  const WeftPerfHeader *header = (const WeftPerfHeader *) self->header;
  guint n_keys = 0;

  for (const Walk *walk = walks; walk < walks + n_walks; walk++)
    if (is_plain (walk))
      _weft_walker_prefetch (worker->walker, &get_scene (self, walk)->snapshot,
                             _weft_perf_peek_sample (header, &walk->raw).ip);
  for (const Walk *walk = walks; walk < walks + n_walks; walk++)
    if (is_plain (walk))
      _weft_chain_key_init (&keys[n_keys++], worker->walker, &get_scene (self, walk)->snapshot,
                            header, &walk->raw, walk->root);
  _weft_chain_memo_prefetch (worker->memo, keys, n_keys);
}

static void
walk_stride (Parcel *self, Worker *worker, guint start, guint end)
{
  WeftChainKey keys[STRIDE];
  guint n_used = 0;

  make_keys (self, worker, self->walks + start, end - start, keys);
  for (guint i = start; i < end; i++)
    {
      const WeftChainKey *key = is_plain (&self->walks[i]) ? &keys[n_used++] : NULL;
      const WeftKnownChain *known = key != NULL ? _weft_chain_memo_find (worker->memo, key) : NULL;

      if (i + STRIDE < self->n_walks)
        _weft_raw_prefetch (&self->walks[i + STRIDE].raw);
      if (known != NULL)
        self->parent.stacks[i] = known->stack;
      _weft_naming_health_count (&worker->health, get_scene (self, &self->walks[i])->runtime,
                                 known != NULL ? known->verdict
                                               : walk_sample (self, worker, i, key));
    }
}

static void
walk_parcel (WeftWork *work, guint number)
{
  Parcel *self = (Parcel *) work;
  Worker *worker = get_worker (self->owner, number);

  worker->n_new_chains = 0;
  for (guint start = 0; start < self->n_walks; start += STRIDE)
    walk_stride (self, worker, start, MIN (start + STRIDE, self->n_walks));
  _weft_stack_group_flush (worker->group);
  for (guint i = 0; i < worker->n_new_chains; i++)
    {
      const NewChain *chain = &worker->new_chains[i];

      _weft_chain_memo_add (worker->memo, &chain->key,
                            &(WeftKnownChain){ self->parent.stacks[chain->index], chain->verdict });
    }
  g_clear_pointer (&self->chunks, g_ptr_array_unref);
  g_clear_object (&self->header);
  g_clear_pointer (&self->walks, g_free);
}

static void
parcel_free (WeftPendingStacks *pending)
{
  g_array_unref (((Parcel *) pending)->scenes);
  g_free (pending->stacks);
  g_free (pending);
}

static void
scene_clear (gpointer scene)
{
  _weft_snapshot_clear (&((Scene *) scene)->snapshot);
}

static void
send_parcel (WeftParcels *self)
{
  Parcel *parcel = g_steal_pointer (&self->open);

  if (parcel == NULL)
    return;
  _weft_pending_stacks_start (&parcel->parent, self->timeline);
  _weft_pending_stacks_release (&parcel->parent, self->timeline);
}

static void
open_parcel (WeftParcels *self, const WeftBatch *batch)
{
  gsize capacity = MIN (batch->n_records, MAX_WALKS);

  send_parcel (self);
  self->epoch++;
  self->open = g_new (Parcel, 1);
  *self->open = (Parcel){ .parent = { .work.run = walk_parcel,
                                      .free = parcel_free,
                                      .n_users = 1,
                                      .stacks = g_new (WeftSharedStack, capacity) },
                          .owner = self,
                          .scenes = _weft_array_new (sizeof (Scene), scene_clear),
                          .chunks = g_ptr_array_ref (batch->chunks),
                          .header = g_object_ref (batch->header),
                          .walks = g_new (Walk, capacity) };
}

static inline guint
find_scene (WeftParcels *self, const WeftPerfProcess *process)
{
  LatestScene *latest = _weft_task_table_get (&self->latest_scenes, process->key);

  if (G_UNLIKELY (latest->epoch != self->epoch))
    {
      Scene scene = { _weft_processes_take_snapshot (self->processes, process),
                      _weft_runtimes_get (&self->health->runtimes, process->pid) };

      *latest = (LatestScene){ self->epoch, self->open->scenes->len };
      g_array_append_val (self->open->scenes, scene);
    }
  return latest->index;
}

/* @raw is the present record, which lies in @batch, and @root goes below its frames. Its stack is
 * going to be the result's at @index. The result is lent until the next call. */
WeftPendingStacks *
_weft_parcels_add (WeftParcels *self, const WeftBatch *batch, const WeftRaw *raw,
                   const WeftPerfProcess *process, guint root, guint *index)
{
  if (self->open == NULL || self->open->parent.is_started || self->open->n_walks == MAX_WALKS)
    open_parcel (self, batch);
  _weft_naming_health_count_process (self->health, process);
  *index = self->open->n_walks++;
  self->open->walks[*index] = (Walk){ *raw, find_scene (self, process), root };
  return &self->open->parent;
}

/* Comes before the processes get @record. */
void
_weft_parcels_expect_change (WeftParcels *self, const WeftPerfCommon *record)
{
  self->epoch++;
  if (!_weft_processes_would_learn_of_kernel (self->processes, record))
    return;
  send_parcel (self);
  _weft_pool_drain (self->timeline->pool);
}

/* Comes after each batch's last record. */
void
_weft_parcels_end_batch (WeftParcels *self)
{
  send_parcel (self);
}

/* Waits for the workers, and adds what they have seen to the health. */
void
_weft_parcels_finish (WeftParcels *self)
{
  send_parcel (self);
  _weft_timeline_flush_samples (self->timeline);
  _weft_pool_drain (self->timeline->pool);
  for (guint i = 0; i < WEFT_MAX_WORKERS; i++)
    {
      g_autofree Worker *worker = g_steal_pointer (&self->workers[i]);

      if (worker == NULL)
        continue;
      _weft_naming_health_add (self->health, &worker->health);
      _weft_naming_health_clear (&worker->health);
      _weft_walker_free (worker->walker);
      _weft_stack_group_free (worker->group);
      _weft_chain_memo_free (worker->memo);
      g_free (worker->new_chains);
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-perf-parcels-private.h"

#define MAX_WALKS 1024
#define PREFETCH_DISTANCE 6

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

/* What each thread has for itself. */
typedef struct
{
  WeftWalker *walker;
  WeftStackGroup *group;
  WeftNamingHealth health;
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
      Worker worker = { _weft_walker_new (&self->processes->namer, &self->processes->machine),
                        _weft_stack_group_new (&self->timeline->stacks) };

      self->workers[number] = g_memdup2 (&worker, sizeof worker);
    }
  return self->workers[number];
}

static void
walk_parcel (WeftWork *work, guint number)
{
  Parcel *self = (Parcel *) work;
  Worker *worker = get_worker (self->owner, number);
  WeftPerfSample sample;

  for (guint i = 0; i < self->n_walks; i++)
    {
      const Walk *walk = &self->walks[i];
      const Scene *scene = &g_array_index (self->scenes, Scene, walk->scene);
      WeftStack stack = { .frames = _weft_stack_group_get_room (worker->group) };

      if (i + PREFETCH_DISTANCE < self->n_walks)
        _weft_raw_prefetch (&walk[PREFETCH_DISTANCE].raw);
      _weft_any_decode (&sample.common.any, &weft_perf_schema, &walk->raw, self->header);
      _weft_walker_walk (worker->walker, &scene->snapshot, &sample, NULL, &stack);
      _weft_naming_health_count (&worker->health, scene->runtime, &stack);
      if (walk->root != WEFT_NO_ROOT)
        stack.frames[stack.n_frames++] = walk->root;
      _weft_stack_group_add (worker->group, stack.n_frames, &self->parent.stacks[i]);
    }
  _weft_stack_group_flush (worker->group);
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
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-shared-stacks-private.h"

#define MAX_PER_SHARD 48
#define MAX_GROUP_FRAMES (1 << 15)

typedef struct
{
  guint32 hash;
  guint16 first_frame;
  guint16 n_frames;
  WeftSharedStack *result;
} Lookup;

struct _WeftStackGroup
{
  WeftSharedStacks *stacks;
  guint n_frames;
  guint n_lookups[WEFT_N_SHARDS];
  Lookup lookups[WEFT_N_SHARDS][MAX_PER_SHARD];
  guint frames[MAX_GROUP_FRAMES + WEFT_STACK_TABLE_MAX_DEPTH];
};

void
_weft_shared_stacks_init (WeftSharedStacks *self)
{
  for (guint shard = 0; shard < WEFT_N_SHARDS; shard++)
    {
      g_mutex_init (&self->shards[shard].lock);
      _weft_stack_table_init (&self->shards[shard].table);
    }
}

void
_weft_shared_stacks_clear (WeftSharedStacks *self)
{
  for (guint shard = 0; shard < WEFT_N_SHARDS; shard++)
    {
      g_mutex_clear (&self->shards[shard].lock);
      _weft_stack_table_clear (&self->shards[shard].table);
    }
}

/* A table picks its slot by the low bits. */
static inline guint
get_shard (guint32 hash)
{
  return hash >> (32 - WEFT_SHARD_BITS);
}

/* The caller has the shard's lock. */
static inline WeftSharedStack
intern (WeftSharedStacks *self, const guint *frames, guint n_frames, guint32 hash)
{
  guint shard = get_shard (hash);
  WeftRow row = _weft_stack_table_intern_row (&self->shards[shard].table, frames, n_frames, hash);

  return (WeftSharedStack){ row, _weft_row_get_number (row) * WEFT_N_SHARDS + shard };
}

WeftSharedStack
_weft_shared_stacks_intern (WeftSharedStacks *self, const guint *frames, guint n_frames)
{
  guint32 hash = _weft_stack_hash (frames, n_frames);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->shards[get_shard (hash)].lock);

  return intern (self, frames, n_frames, hash);
}

/* One thread at a time may use a group. */
WeftStackGroup *
_weft_stack_group_new (WeftSharedStacks *stacks)
{
  WeftStackGroup *self = g_new0 (WeftStackGroup, 1);

  self->stacks = stacks;
  return self;
}

void
_weft_stack_group_free (WeftStackGroup *self)
{
  g_free (self);
}

/* Where the next stack's frames go. There is room for the deepest. */
guint *
_weft_stack_group_get_room (WeftStackGroup *self)
{
  return self->frames + self->n_frames;
}

/* Adds the stack that has been put in the room. @result is set by the next flush. */
void
_weft_stack_group_add (WeftStackGroup *self, guint n_frames, WeftSharedStack *result)
{
  guint32 hash = _weft_stack_hash (self->frames + self->n_frames, n_frames);
  guint shard = get_shard (hash);

  self->lookups[shard][self->n_lookups[shard]++] = (Lookup){
    .hash = hash, .first_frame = self->n_frames, .n_frames = n_frames, .result = result
  };
  self->n_frames += n_frames;
  if (self->n_lookups[shard] == MAX_PER_SHARD || self->n_frames > MAX_GROUP_FRAMES)
    _weft_stack_group_flush (self);
}

/* Takes over the shard's lock. */
static void
flush_shard (WeftStackGroup *self, guint shard)
{
  const WeftStackTable *table = &self->stacks->shards[shard].table;
  const Lookup *end = self->lookups[shard] + self->n_lookups[shard];

  for (const Lookup *lookup = self->lookups[shard]; lookup < end; lookup++)
    _weft_stack_table_prefetch_slot (table, lookup->hash);
  for (const Lookup *lookup = self->lookups[shard]; lookup < end; lookup++)
    _weft_stack_table_prefetch_row (table, lookup->hash);
  for (const Lookup *lookup = self->lookups[shard]; lookup < end; lookup++)
    *lookup->result =
        intern (self->stacks, self->frames + lookup->first_frame, lookup->n_frames, lookup->hash);
  g_mutex_unlock (&self->stacks->shards[shard].lock);
  self->n_lookups[shard] = 0;
}

/* A shard that another thread is using is left for last. */
void
_weft_stack_group_flush (WeftStackGroup *self)
{
  for (guint shard = 0; shard < WEFT_N_SHARDS; shard++)
    if (self->n_lookups[shard] > 0 && g_mutex_trylock (&self->stacks->shards[shard].lock))
      flush_shard (self, shard);
  for (guint shard = 0; shard < WEFT_N_SHARDS; shard++)
    if (self->n_lookups[shard] > 0)
      {
        g_mutex_lock (&self->stacks->shards[shard].lock);
        flush_shard (self, shard);
      }
  self->n_frames = 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-profile-private.h"

typedef struct
{
  WeftTransform transform;
  WeftFunction *function;
} WeftStep;

struct _WeftSelection
{
  GObject parent_instance;

  WeftProfile *profile;
  WeftEvent *event; /* NULL if the profile has no samples */
  guint64 begin;
  guint64 end;
  GBytes *tracks; /* a byte for each, or NULL for all */
  GArray *steps;
  gboolean is_inverted;

  /* The first query works these out. They point into the profile unless the selection has a time
   * range or transforms, or takes a part of a track's samples. */
  gsize is_weighed;
  const WeftStackTable *stacks;
  const WeftSums *sums; /* by stack and series */
  WeftStackTable own_stacks;
  WeftSums own_sums;
  guint8 *has_series; /* a WeftTakes for each */
  WeftSum whole;

  GMutex tallies_lock;
  GPtrArray *tallies;
};

/* Steps through the selected samples, added up by stack and track. */
typedef struct
{
  WeftRow frames; /* leaf first */
  guint stack;    /* their number among the selection's stacks */
  WeftTrack *track;
  guint64 count;
  guint64 period;

  WeftSelection *selection;
  gsize position;
} WeftStackIter;

WeftSelection *_weft_selection_new (WeftProfile *profile);
guint8 *_weft_selection_dup_processes (WeftSelection *self);
void _weft_selection_weigh (WeftSelection *self);
WeftStackIter _weft_selection_iterate (WeftSelection *self);
gboolean _weft_stack_iter_next (WeftStackIter *self);

/* A selection's samples, added up by what an output tells apart. */
typedef struct
{
  const WeftStackTable *stacks; /* the selection's */
  WeftStackTable merged;        /* numbered after those */
  WeftSums sums;                /* by stack and track key */
  gsize position;
} WeftGroups;

typedef struct
{
  WeftRow frames; /* they last as long as the groups */
  guint track_key;
  guint64 count;
  guint64 period;
} WeftGroup;

WEFT_AVAILABLE_IN_1_1
void weft_private_groups_init (WeftGroups *self, WeftSelection *selection, const guint *stand_ins,
                               const guint *track_keys);
WEFT_AVAILABLE_IN_1_1
gboolean weft_private_groups_next (WeftGroups *self, WeftGroup *group);
WEFT_AVAILABLE_IN_1_1
void weft_private_groups_clear (WeftGroups *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftGroups, weft_private_groups_clear)

/* For the checks of public functions, which also need the item's type to be right. */
#define _weft_selection_owns(self, KIND, item)                                                     \
  (WEFT_IS_SELECTION (self) && WEFT_IS_##KIND (item) &&                                            \
   weft_profile_has_item ((self)->profile, (WeftItem *) (item)))

static inline gboolean
_weft_selection_has_time_range (const WeftSelection *self)
{
  return self->begin > 0 || self->end < G_MAXUINT64;
}

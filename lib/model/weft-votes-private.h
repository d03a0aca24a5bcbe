/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 weight;
  int id;
} WeftVote;

/* Finds the heaviest of many ids in little memory, by Metwally's Space-Saving. It is exact for a
 * few ids, and among more it keeps each that has a fair share of the weight. It is all zero at
 * first. */
typedef struct
{
  WeftVote *votes;
  guint length;
} WeftVotes;

void _weft_votes_clear (WeftVotes *self);
void _weft_votes_add (WeftVotes *self, int id, guint64 weight);
void _weft_votes_merge (WeftVotes *self, const WeftVotes *other);
WeftVote _weft_votes_get_winner (const WeftVotes *self);

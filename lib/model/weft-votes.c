/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-votes-private.h"

#define MAX_VOTES 32

void
_weft_votes_clear (WeftVotes *self)
{
  g_clear_pointer (&self->votes, g_free);
  self->length = 0;
}

/* A negative @id is no vote. */
void
_weft_votes_add (WeftVotes *self, int id, guint64 weight)
{
  guint lightest = 0;

  if (id < 0)
    return;
  for (guint i = 0; i < self->length; i++)
    {
      if (self->votes[i].id == id)
        {
          self->votes[i].weight += weight;
          return;
        }
      if (self->votes[i].weight < self->votes[lightest].weight)
        lightest = i;
    }
  if (self->length < MAX_VOTES)
    {
      self->votes = g_renew (WeftVote, self->votes, self->length + 1);
      self->votes[self->length++] = (WeftVote){ weight, id };
    }
  else
    {
      self->votes[lightest] = (WeftVote){ self->votes[lightest].weight + weight, id };
    }
}

void
_weft_votes_merge (WeftVotes *self, const WeftVotes *other)
{
  for (guint i = 0; i < other->length; i++)
    _weft_votes_add (self, other->votes[i].id, other->votes[i].weight);
}

/* Its id is -1 if there were no votes. */
WeftVote
_weft_votes_get_winner (const WeftVotes *self)
{
  WeftVote winner = { 0, -1 };

  for (guint i = 0; i < self->length; i++)
    if (winner.id < 0 || self->votes[i].weight > winner.weight)
      winner = self->votes[i];
  return winner;
}

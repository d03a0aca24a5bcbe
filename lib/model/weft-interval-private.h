/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-interval.h"
#include "weft-tally-private.h"

struct _WeftInterval
{
  GObject parent_instance;

  char *name;
  WeftTrack *track;
  guint64 begin;
  guint64 end;
  WeftSpanFlags flags;
  WeftPause *pause; /* these three may be NULL */
  WeftLifetime *parts;
  char *waker;
  int waker_stack;      /* or -1 */
  WeftProfile *profile; /* that has the stack; NULL within a tally, which the profile owns */
};

WeftInterval *_weft_interval_new (const WeftSpanFacts *span);
WeftInterval *_weft_interval_dup_for_profile (const WeftInterval *self, WeftProfile *profile);

static inline guint64
_weft_interval_get_duration (const WeftInterval *self)
{
  return self->end - self->begin;
}

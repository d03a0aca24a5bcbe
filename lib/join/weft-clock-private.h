/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* Leads from one clock to another: the time plus the offset plus the rate times the time. */
typedef struct
{
  gint64 offset;
  double rate;
} WeftClock;

static inline gint64
_weft_clock_get_shift (const WeftClock *self, guint64 time)
{
  return self->rate == 0
             ? self->offset
             : (gint64) ((guint64) self->offset + (gint64) (self->rate * (double) time));
}

/* What would lie before the other clock's start becomes 0. */
static inline guint64
_weft_clock_map (const WeftClock *self, guint64 time)
{
  gint64 shift = _weft_clock_get_shift (self, time);
  guint64 mapped = time + shift;

  return shift < 0 && mapped > time ? 0 : mapped;
}

/* Where @self and @base lead to the same clock, the way from @self's to @base's. */
static inline WeftClock
_weft_clock_rebase (const WeftClock *self, const WeftClock *base)
{
  gint64 distance = (gint64) ((guint64) self->offset - base->offset);

  return (WeftClock){ (gint64) ((guint64) distance -
                                (gint64) ((double) distance * base->rate / (1 + base->rate))),
                      (self->rate - base->rate) / (1 + base->rate) };
}

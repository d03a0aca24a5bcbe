/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-ghc-crowd-private.h"

/* So many threads stand out by their running, and as many by their waiting. */
#define N_FOREMOST 2048

/* The greatest values of one measure so far. */
typedef struct
{
  GArray *values;
  guint64 least;
} Foremost;

struct _WeftGhcCrowd
{
  Foremost running;
  Foremost waiting;
  guint64 n_threads;
  guint64 length;
  WeftGhcTimes times;
  WeftGhcWaits waits;
};

WeftGhcCrowd *
_weft_ghc_crowd_new (void)
{
  WeftGhcCrowd *self = g_new0 (WeftGhcCrowd, 1);

  self->running.values = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->waiting.values = g_array_new (FALSE, FALSE, sizeof (guint64));
  return self;
}

void
_weft_ghc_crowd_free (WeftGhcCrowd *self)
{
  g_array_unref (self->running.values);
  g_array_unref (self->waiting.values);
  _weft_ghc_waits_clear (&self->waits);
  g_free (self);
}

static gboolean
stands_out (Foremost *self, guint64 value)
{
  if (G_LIKELY (value <= self->least))
    return FALSE;
  if (g_array_append_val (self->values, value)->len == 2 * N_FOREMOST + 1)
    {
      g_array_sort (self->values, _weft_compare_u64_falling);
      self->least = g_array_index (self->values, guint64, N_FOREMOST);
      g_array_set_size (self->values, N_FOREMOST);
    }
  return TRUE;
}

/* For a thread that has lived for @length. Returns FALSE if it needs a lifetime of its own. */
gboolean
_weft_ghc_crowd_admit (WeftGhcCrowd *self, guint64 length, const WeftGhcTimes *times,
                       const WeftGhcWaits *waits)
{
  gboolean runs_long = stands_out (&self->running, times->parts[0]);
  gboolean waits_long = stands_out (&self->waiting, length - times->parts[0]);

  if (runs_long || waits_long)
    return FALSE;
  self->n_threads++;
  self->length += length;
  for (guint i = 0; i < WEFT_GHC_N_PARTS; i++)
    self->times.parts[i] += times->parts[i];
  _weft_ghc_waits_add (&self->waits, waits);
  return TRUE;
}

/* Returns NULL if it has no threads. */
WeftLifetime *
_weft_ghc_crowd_describe (const WeftGhcCrowd *self)
{
  WeftLifetime *lifetime;

  if (self->n_threads == 0)
    return NULL;
  lifetime = weft_lifetime_new (0, WEFT_GHC_OTHER_THREADS, 0, self->length);
  weft_lifetime_set_n_threads (lifetime, self->n_threads);
  _weft_ghc_times_describe (&self->times, lifetime);
  _weft_ghc_waits_describe (&self->waits, NULL, lifetime);
  return lifetime;
}

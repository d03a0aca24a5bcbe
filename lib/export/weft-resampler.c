/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-resampler-private.h"
#include "weft-scratch-private.h"

#define PAGE_SAMPLES 16384
#define PAGE_BYTES (PAGE_SAMPLES * sizeof (WeftWeightedSample))
/* Folded stacks may count nanoseconds. This many samples keep their shares well enough. */
#define MAX_WITHIN_SUMS 1000000

void
_weft_resampler_init (WeftResampler *self)
{
  self->recent = g_array_new (FALSE, FALSE, sizeof (WeftWeightedSample));
}

void
_weft_resampler_clear (WeftResampler *self)
{
  g_array_unref (self->recent);
  g_clear_object (&self->file);
}

/* @sample is the sum of @count, which is at least one. */
gboolean
_weft_resampler_add (WeftResampler *self, const WeftWeightedSample *sample, guint count,
                     GError **error)
{
  guint64 period = count > 1 ? sample->period / count : sample->period;

  if (self->n_stored + self->recent->len == 0)
    self->first_period = period;
  self->periods_differ |= period != self->first_period;
  self->n_within_sums += count - 1;
  self->total += sample->period;
  if (g_array_append_vals (self->recent, sample, 1)->len < PAGE_SAMPLES)
    return TRUE;

  if (self->file == NULL)
    self->file = _weft_scratch_new (error);
  if (self->file == NULL || !_weft_scratch_write (self->file, self->n_stored * sizeof *sample,
                                                  self->recent->data, PAGE_BYTES, error))
    return FALSE;
  self->n_stored += PAGE_SAMPLES;
  g_array_set_size (self->recent, 0);
  return TRUE;
}

/* How many samples it gives back. */
guint64
_weft_resampler_count (const WeftResampler *self)
{
  return self->n_stored + self->recent->len + MIN (self->n_within_sums, MAX_WITHIN_SUMS);
}

gboolean
_weft_resampler_replay (WeftResampler *self, WeftSampleFunc send, gpointer data,
                        GCancellable *cancellable, GError **error)
{
  g_autofree WeftWeightedSample *page = g_malloc (PAGE_BYTES);
  guint64 count = self->n_stored + self->recent->len;
  guint64 n_wanted = _weft_resampler_count (self);
  long double passed = 0;
  guint64 n_sent = 0;

  for (guint64 i = 0; i < count; i++)
    {
      gboolean is_stored = i < self->n_stored;
      const WeftWeightedSample *sample =
          is_stored ? &page[i % PAGE_SAMPLES]
                    : &g_array_index (self->recent, WeftWeightedSample, i - self->n_stored);
      guint64 n_due = i + 1;

      if (is_stored && i % PAGE_SAMPLES == 0 &&
          (g_cancellable_set_error_if_cancelled (cancellable, error) ||
           !_weft_scratch_read (self->file, i * sizeof *page, page, PAGE_BYTES, error)))
        return FALSE;
      if (self->periods_differ || (n_wanted > count && self->total > 0))
        {
          passed += sample->period;
          n_due = (guint64) (passed / self->total * n_wanted + 0.5L);
        }
      for (; n_sent < n_due; n_sent++)
        if (!send (sample, data, error))
          return FALSE;
    }
  return TRUE;
}

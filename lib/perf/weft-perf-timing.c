/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-timing-private.h"

/* A program that maps a file or takes a name while it is recorded is seen running sooner than
 * this. */
#define MAX_LEAD 1000000000

void
_weft_perf_timing_end_round (WeftPerfTiming *self, WeftSource *source)
{
  if (!self->trusts_rounds)
    return;
  self->released = self->latest_at_last_round;
  self->latest_at_last_round = self->latest;
  _weft_source_release (source, self->released);
}

static gboolean
describes_state (const WeftRaw *raw, gboolean swap)
{
  return raw->kind == WEFT_PERF_KIND_MMAP ||
         (raw->kind == WEFT_PERF_KIND_COMM &&
          (_weft_load (raw->data + 4, 2, swap) & WEFT_MISC_COMM_EXEC) == 0);
}

/* simpleperf dates the mapping of JIT code by when it was compiled, which may be hours before the
 * recording. Such records keep their place in the order, but the recording does not begin there. */
void
_weft_perf_timing_mark_prior (WeftPerfTiming *self, const WeftPerfHeader *header, WeftRaw *records,
                              guint n_records)
{
  gboolean is_simpleperf = header->features[WEFT_PERF_FEATURE_SIMPLEPERF_META_INFO] != NULL;
  guint64 before_first = self->first_activity - 1; /* so that "no time" wraps round */
  gboolean has_state = FALSE;

  for (const WeftRaw *raw = records; raw < records + n_records; raw++)
    if (describes_state (raw, header->swap))
      has_state = TRUE;
    else
      before_first = MIN (before_first, raw->time - 1);
  self->first_activity = before_first + 1;
  if (!has_state || (self->first_activity == 0 && !is_simpleperf))
    return;
  for (WeftRaw *raw = records; raw < records + n_records; raw++)
    if (describes_state (raw, header->swap) && raw->time + MAX_LEAD < before_first)
      raw->flags |= WEFT_RAW_PRIOR;
}

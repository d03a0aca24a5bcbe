/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"

/* How a recording was made, as far as its header tells. Advice names the tool that was used, and
 * nothing that was already done. */
typedef struct
{
  gboolean is_by_weft;
  const char *tool; /* such as "perf record" */
  char **words;     /* of the command line; Weft writes only those of the recorded command */
  guint stack_size; /* that each sample copies, or 0 */
  guint max_stack;  /* the most frames of a sample, or 0 */
  gboolean has_branch_stacks;
  gboolean has_cpu_clock;
} WeftRecordedWith;

void _weft_recorded_with_init (WeftRecordedWith *self, WeftPerfHeader *header);
void _weft_recorded_with_clear (WeftRecordedWith *self);
gboolean _weft_recorded_with_flag (const WeftRecordedWith *self, const char *flag);
char *_weft_advise_on_losses (const WeftRecordedWith *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftRecordedWith, _weft_recorded_with_clear)

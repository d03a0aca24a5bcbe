/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-plan-private.h"

/* The command of a recording. */
typedef struct
{
  GPid pid; /* 0 unless it runs */
  int fd;   /* readable once it has ended; -1 on a kernel without pidfds */
  int exit_status;
} WeftChild;

gboolean _weft_child_start (WeftChild *self, const WeftPlan *plan, gboolean records_to_stdout,
                            GError **error);
gboolean _weft_child_has_ended (WeftChild *self);
void _weft_child_end (WeftChild *self, WeftPlan *plan);
void _weft_child_clear (WeftChild *self);

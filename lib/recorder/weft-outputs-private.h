/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <dirent.h>

#include "weft-log-slot-private.h"
#include "weft-plan-private.h"

/* The files of a recording. */
typedef struct
{
  GOutputStream *stream; /* NULL if no recording is to be written */
  char *path;            /* of a regular file */
  char *temporary;       /* its name until the target runs */
  char *log_path;
  int log_fd;       /* -1 unless the log was asked for */
  char *parked_log; /* the old one, until the target runs */
  WeftLogSlot *slot;
  DIR *log_folder; /* open only if its path has spaces */
  gboolean is_stdout;
} WeftOutputs;

gboolean _weft_outputs_open (WeftOutputs *self, WeftPlan *plan, GError **error);
gboolean _weft_outputs_publish (WeftOutputs *self, GError **error);
void _weft_outputs_list (WeftOutputs *self, WeftPlan *plan, GPtrArray *files);
void _weft_outputs_clear (WeftOutputs *self);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"

/* What a log says about its program. The events that tell it are often the file's last. */
typedef struct
{
  char *runtime;
  char **args;
  char *program;
  int pid; /* -1 if unknown */
  guint n_caps;
  gboolean has_wall_clock;
  guint64 wall_origin; /* nanoseconds from 1970 to the log's time 0 */
  guint64 n_unknown;
  guint64 first_time; /* G_MAXUINT64 with no events */
  guint64 last_time;
  guint64 first_cap_time;  /* of any capability's first event */
  guint64 first_task_time; /* when the first task was created */
  int first_tid;           /* of that task */
} WeftEventlogFacts;

void _weft_eventlog_facts_init (WeftEventlogFacts *self);
void _weft_eventlog_facts_clear (WeftEventlogFacts *self);
void _weft_eventlog_facts_observe (WeftEventlogFacts *self, const WeftRaw *records,
                                   guint n_records);
gboolean _weft_eventlog_facts_is_forked (const WeftEventlogFacts *self);
guint64 _weft_eventlog_facts_get_start (const WeftEventlogFacts *self);
void _weft_eventlog_facts_conclude (WeftEventlogFacts *self);
GVariant *_weft_eventlog_facts_describe (const WeftEventlogFacts *self, WeftEventlogHeader *header);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* A copy of the options that no other thread changes, and what the user should hear of them. */
typedef struct
{
  char **command;
  char **environment;
  GFile *directory; /* may be NULL */
  GArray *pids;
  gboolean whole_system;
  GPtrArray *events; /* their names; at least one */
  guint frequency;   /* 0 leaves it to the recorder */
  WeftStackMethod stacks;
  guint stack_size;
  guint stack_depth;
  gboolean switches;
  gboolean off_cpu;
  gboolean eventlog;
  gboolean keep_binaries;
  guint buffer_size;
  GFile *file;
  GOutputStream *stream;

  GMutex mutex; /* for the notices */
  GPtrArray *notices;
} WeftPlan;

gboolean _weft_plan_init (WeftPlan *self, WeftRecordingOptions *options, GError **error);
void _weft_plan_clear (WeftPlan *self);
void _weft_plan_take_notice (WeftPlan *self, const char *code, char *message, const char *advice);
void _weft_plan_take_info (WeftPlan *self, const char *code, char *message, const char *advice);
GPtrArray *_weft_plan_dup_notices (WeftPlan *self);

static inline gboolean
_weft_plan_follows_command (const WeftPlan *self)
{
  return !self->whole_system && self->pids->len == 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-lane.h"
#include "viewer-tree.h"

typedef struct
{
  char *name;
  gboolean is_time;
  guint64 n_samples;
} ViewerEvent;

typedef struct
{
  int pid;
  char *name;
  guint64 n_samples;
  gboolean has_runtime;
  guint function; /* the root of its stacks, once it has any */
} ViewerProcess;

/* The samples that the flame graph and the table are about. */
typedef struct
{
  guint64 begin;
  guint64 end;
  ViewerLane *lane; /* NULL for all */
  guint event;
} ViewerSelection;

/* A whole recording. A worker fills it as a sink, and after that only the main thread uses it. */
#define VIEWER_TYPE_MODEL (viewer_model_get_type ())
G_DECLARE_FINAL_TYPE (ViewerModel, viewer_model, VIEWER, MODEL, GObject)

struct _ViewerModel
{
  GObject parent_instance;

  guint64 origin; /* the times that are shown count from here */
  guint64 begin;
  guint64 end;
  GArray *events;
  GArray *processes;
  GPtrArray *lanes; /* as they are shown */
  GPtrArray *notices;
  ViewerTree *tree;
  guint span_kinds; /* a bit for each that occurs */

  GString *strings;

  GPtrArray *tracks;
  GPtrArray *counters;
  GArray *frame_functions;
  GArray *stacks;
  GArray *stack_functions;
  guint32 *recent_strings;
};

guint64 viewer_model_weigh (ViewerModel *self, const ViewerSelection *selection);
gboolean viewer_model_has_notice (ViewerModel *self, WeftNotice *notice);

static inline const char *
viewer_model_get_string (const ViewerModel *self, guint32 offset)
{
  return self->strings->str + offset;
}

static inline ViewerEvent *
viewer_model_get_event (const ViewerModel *self, guint id)
{
  return &g_array_index (self->events, ViewerEvent, id);
}

static inline ViewerProcess *
viewer_model_get_process (const ViewerModel *self, guint id)
{
  return &g_array_index (self->processes, ViewerProcess, id);
}

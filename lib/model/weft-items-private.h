/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-counter.h"
#include "weft-event.h"
#include "weft-function.h"
#include "weft-track.h"

struct _WeftItem
{
  GObject parent_instance;

  guint id;
  char *name;
};

struct _WeftEvent
{
  WeftItem item;

  char *unit;
  WeftEventKind kind;
  guint64 n_samples;
  GArray *series; /* by track: the number of its WeftSeries plus one, or 0 */
};

/* All are 0 unless an importer has told them. */
typedef struct
{
  guint64 begin;
  guint64 work_begin;
  guint64 work_end;
  guint64 end;
} WeftRuntimeTimes;

struct _WeftProcess
{
  WeftItem item;

  int pid;
  WeftRuntimeTimes runtime;
  guint function; /* that stands for it in a call tree */
};

/* The arrays of a track and of a counter are NULL unless the timeline is kept and has some. They
 * are in time order once the profile is loaded. */
struct _WeftTrack
{
  WeftItem item;

  WeftProcess *process;
  WeftTrackKind kind;
  int number;
  int capability; /* of its next sample, while the profile loads */
  GArray *spans;  /* of WeftKeptSpan, which do not overlap */
  GArray *marks;  /* of WeftKeptSpan: the program's own spans, its instants and its messages */
};

struct _WeftCounter
{
  WeftItem item;

  WeftProcess *process;
  char *group;
  char *unit;
  WeftCounterKind kind;
  int stack;
  char *source;   /* may be NULL */
  GArray *values; /* of WeftKeptValue */
};

struct _WeftFunction
{
  WeftItem item;

  WeftFrame *frame;
};

gpointer _weft_item_declare (GPtrArray *items, GType type, guint id, const char *name);

/* Whether the frame is no code, but says whose code follows. */
static inline gboolean
_weft_frame_is_heading (WeftFrame *frame)
{
  return weft_frame_get_kind (frame) == WEFT_FRAME_KIND_LABEL ||
         weft_frame_get_kind (frame) == WEFT_FRAME_KIND_ACTIVITY;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ids-private.h"
#include "weft-items-private.h"
#include "weft-profile.h"
#include "weft-sink-private.h"
#include "weft-stack-table-private.h"
#include "weft-sums-private.h"

/* What a profile with WEFT_PROFILE_FLAGS_TIMELINE keeps. Each begins with its time. */
typedef struct
{
  guint64 time;
  guint64 period;
  guint stack;
  guint count;
  int cpu; /* these two may be -1 */
  int capability;
} WeftKeptSample;

typedef enum
{
  WEFT_KEPT_SPAN,
  WEFT_KEPT_INSTANT,
  WEFT_KEPT_LOG,
} WeftKeptForm;

typedef struct
{
  guint64 begin;
  guint64 end;
  guint32 name; /* in the profile's texts */
  guint32 detail;
  guint32 link; /* in the profile's links, plus one; or 0 */
  guint8 kind;
  guint8 flags;
  guint8 form;
} WeftKeptSpan;

typedef struct
{
  int stack;
  int waker_track;
  int waker_stack;
  guint32 waker;
  WeftPause *pause; /* these two may be NULL */
  WeftLifetime *parts;
} WeftKeptLink;

typedef struct
{
  guint64 time;
  double value;
} WeftKeptValue;

typedef struct
{
  guint32 hash;
  guint32 offset;
} WeftRecentText;

/* The samples of one event on one track. */
typedef struct
{
  WeftTrack *track;
  WeftEvent *event;
  GArray *samples; /* of WeftKeptSample, or NULL */
} WeftSeries;

struct _WeftProfile
{
  GObject parent_instance;

  WeftProfileFlags flags;
  gsize is_loaded;
  WeftIds ids;
  guint64 origin;
  guint64 begin;
  guint64 end;

  GPtrArray *events;
  GPtrArray *processes;
  GPtrArray *tracks;
  GPtrArray *counters;
  GPtrArray *frames;
  GPtrArray *notices;
  GHashTable *metadata;
  WeftStackTable stacks;
  GArray *series;
  WeftSums sums; /* by stack and series */
  GPtrArray *tallies;

  GPtrArray *functions;   /* these two once it is loaded */
  guint *frame_functions; /* by frame */

  GString *texts;
  WeftRecentText *recent_texts;
  GArray *links;
};

void _weft_profile_sink_init (WeftSinkInterface *iface);
void _weft_profile_make_functions (WeftProfile *self);
void _weft_profile_seal (WeftProfile *self);
GListModel *_weft_profile_list_stack (const WeftProfile *self, int stack);
int _weft_profile_find_own_frame (const WeftProfile *self, const guint *frames, guint n_frames);
WeftFunction *_weft_profile_find_own_function (const WeftProfile *self, int stack);

/* Whether it is a profile that may be asked: no job's thread is filling it. */
static inline gboolean
_weft_profile_is_at_rest (WeftProfile *self)
{
  return WEFT_IS_PROFILE (self) && !weft_private_sink_is_busy (WEFT_SINK (self));
}

static inline const char *
_weft_profile_get_text (const WeftProfile *self, guint32 offset)
{
  return self->texts->str + offset;
}

static inline WeftFunction *
_weft_profile_get_frame_function (const WeftProfile *self, guint frame)
{
  return self->functions->pdata[self->frame_functions[frame]];
}

/* How many elements of a kept array come before @time. */
static inline guint
_weft_count_before (GArray *kept, guint64 time)
{
  gsize size = g_array_get_element_size (kept);
  guint low = 0;

  for (guint high = kept->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (*(const guint64 *) (gconstpointer) (kept->data + middle * size) < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

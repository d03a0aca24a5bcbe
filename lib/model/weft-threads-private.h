/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-selection-private.h"

#define WEFT_N_SPAN_KINDS (WEFT_SPAN_KIND_UNKNOWN + 1)
/* What is too small to be kept by its own name is added up under this one. */
#define WEFT_OTHER_THREADS "other threads"

typedef struct
{
  guint64 time;
  char *name;
} WeftReason;

/* The times of one kernel thread, or of green threads that have one name. */
typedef struct
{
  WeftProcess *process;
  WeftTrack *track; /* of a kernel thread */
  char *name;       /* of green threads */
  guint64 n_threads;
  guint64 lifetime;
  guint64 parts[WEFT_N_SPAN_KINDS];
  guint64 parked;
  GArray *reasons; /* of WeftReason, or NULL */
} WeftTimes;

struct _WeftThreadTimes
{
  GObject parent_instance;

  WeftProfile *profile;
  WeftTimes times;
};

struct _WeftWait
{
  GObject parent_instance;

  WeftProfile *profile;
  WeftProcess *process;
  char *thread;
  char *reason;
  char *waker;
  char *first_waker;
  guint64 count;
  guint64 total;
  int stack;
  guint64 function_total; /* in any stack that has the same function of the program */
  int waker_stack;
};

void _weft_times_clear (WeftTimes *self);
void _weft_times_add_reason (WeftTimes *self, const char *name, guint64 time);
void _weft_times_add (WeftTimes *self, const WeftTimes *other);
guint64 _weft_times_get_waiting (const WeftTimes *self);
WeftThreadTimes *_weft_thread_times_new (WeftProfile *profile, const WeftTimes *times);

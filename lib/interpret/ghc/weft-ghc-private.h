/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-interpreters-private.h"

/* performGC is a safe foreign call, and mostly asks for its collection sooner than this. */
#define WEFT_GHC_MAX_REQUEST_DELAY 100000

/* Names that events refer to, gathered before the first event is interpreted. */
typedef struct
{
  GStringChunk *strings;
  GHashTable *labels;       /* by thread: the first, until the interpreter meets another */
  GHashTable *texts;        /* of the labels, each once */
  guint version;            /* of the labels */
  GHashTable *cost_centres; /* by id, to a WeftFrame */
  GHashTable *info_tables;  /* by address */
} WeftGhcNames;

typedef enum
{
  WEFT_GHC_ALLOCATED,
  WEFT_GHC_SPARKS_CREATED,
  WEFT_GHC_SPARKS_CONVERTED,
  WEFT_GHC_SPARKS_REMAINING,
  WEFT_GHC_SPARKS_OVERFLOWED,
  WEFT_GHC_SPARKS_DUD,
  WEFT_GHC_SPARKS_COLLECTED,
  WEFT_GHC_SPARKS_FIZZLED,
  WEFT_GHC_HEAP_SIZE,
  WEFT_GHC_HEAP_LIVE,
  WEFT_GHC_HEAP_BLOCKS,
  WEFT_GHC_N_COUNTERS
} WeftGhcCounter;

typedef struct _WeftGhcTask WeftGhcTask;
typedef struct _WeftGhcTasks WeftGhcTasks;
typedef struct _WeftGhcLives WeftGhcLives;

typedef struct
{
  int number; /* -1 stands for no capability, and has the process's own track */
  guint track;
  gboolean is_running;
  guint32 thread;
  guint64 running_since;

  gboolean is_syncing;
  guint64 syncing_since;
  gboolean is_collecting;
  gboolean awaits_generation; /* its collection has ended, and has not been sent */
  int generation;
  guint64 gc_start;
  guint64 gc_end;
  gboolean has_led; /* that collection, whose pause goes with it */
  guint64 pause_start;
  guint64 shares[WEFT_GHC_HEAP_SIZE]; /* of the counters that are sums over capabilities */
  guint32 last_caller;                /* the thread that last made a foreign call */
  guint64 call_time;                  /* of that call, or 0 if a thread has run here since */

  /* Only in a join. */
  guint64 known_until;
  WeftGhcTask *holder;
  WeftGhcTask *newcomer;   /* a holder that has just been created, perhaps to call into Haskell */
  GQueue spare;            /* workers, the last to go to sleep first */
  gboolean has_overflowed; /* the last run ended for want of heap */
} WeftGhcCap;

/* From the request for a collection to its end. */
typedef struct
{
  WeftGhcCap *leader; /* NULL outside a pause */
  guint64 start;
  GString *last_runner; /* the name of the last thread to stop */
  guint64 holdup;       /* for how much of the wait it ran */
} WeftGhcPause;

/* Interprets one program's eventlog. */
struct _WeftGhc
{
  WeftTimeline *timeline;
  WeftStrand *strand;
  WeftGhcNames *names;

  guint process;
  gboolean is_wanted; /* by the filter */
  guint64 last_time;
  WeftText name;
  WeftText detail;

  GPtrArray *caps; /* by number, from 1; the first stands for no capability */
  WeftGhcPause pause;
  WeftGhcTasks *tasks; /* only in a join */
  WeftGhcLives *lives; /* only if the sink wants them */
  gboolean knows_kernel_states;

  guint counters[WEFT_GHC_N_COUNTERS];
  guint64 totals[WEFT_GHC_N_COUNTERS];
  GHashTable *open_spans; /* by name, to an array of beginnings */
  guint n_open_spans;

  guint event;
  GHashTable *frame_ids; /* by cost centre */
  guint64 tick_interval;

  GHashTable *bands; /* by name */
  GPtrArray *band_order;
  gboolean in_census;
  guint64 census_time;
};

WeftGhcNames *_weft_ghc_names_new (void);
void _weft_ghc_names_free (WeftGhcNames *self);
void _weft_ghc_names_set_label (WeftGhcNames *self, const WeftEventlogThreadLabel *event);
void _weft_ghc_names_survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                             gpointer data);

WeftGhcCap *_weft_ghc_add_cap (WeftGhc *self, guint number);
const char *_weft_ghc_name_thread (WeftGhc *self, guint32 thread);
gboolean _weft_ghc_shows_thread (WeftGhc *self, guint32 thread);
void _weft_ghc_create_thread (WeftGhc *self, WeftGhcCap *cap, guint64 time, guint32 thread);
void _weft_ghc_run_thread (WeftGhc *self, WeftGhcCap *cap, guint64 time, guint32 thread);
void _weft_ghc_stop_thread (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogStopThread *stop);
void _weft_ghc_finish_runs (WeftGhc *self);

void _weft_ghc_request_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time);
void _weft_ghc_note_holdup (WeftGhc *self, WeftGhcCap *cap, guint64 time);
void _weft_ghc_start_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time);
void _weft_ghc_end_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time);
void _weft_ghc_learn_generation (WeftGhc *self, guint generation);
void _weft_ghc_finish_collections (WeftGhc *self);

WeftGhcTasks *_weft_ghc_tasks_new (void);
void _weft_ghc_tasks_free (WeftGhcTasks *self);
void _weft_ghc_tasks_delete (WeftGhc *self, guint64 id);
void _weft_ghc_tasks_create (WeftGhc *self, const WeftEventlogTaskCreate *event);
void _weft_ghc_tasks_unbind (WeftGhc *self, guint32 thread);
void _weft_ghc_tasks_create_thread (WeftGhc *self, WeftGhcCap *cap, guint32 thread);
void _weft_ghc_tasks_run (WeftGhc *self, WeftGhcCap *cap);
void _weft_ghc_tasks_stop (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogStopThread *stop);
void _weft_ghc_tasks_request_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time);

guint _weft_ghc_attribute_to_cap (WeftGhc *self, WeftGhcCap *cap);
void _weft_ghc_report_attribution (WeftGhc *self);

WeftGhcLives *_weft_ghc_lives_new (gboolean has_tracks);
void _weft_ghc_lives_free (WeftGhcLives *self);
void _weft_ghc_lives_create (WeftGhc *self, guint64 time, guint32 thread);
void _weft_ghc_lives_run (WeftGhc *self, const WeftGhcCap *cap);
void _weft_ghc_lives_wake (WeftGhc *self, guint64 time, guint32 thread);
void _weft_ghc_lives_stop (WeftGhc *self, guint64 time, guint32 thread, guint status,
                           gboolean is_followed);
void _weft_ghc_lives_follow_kernel (WeftGhc *self, guint64 time, guint32 thread,
                                    WeftSpanKind state);
void _weft_ghc_lives_set_paused (WeftGhc *self, guint64 time, gboolean is_paused);
void _weft_ghc_lives_set_requester (WeftGhc *self, guint32 thread);
void _weft_ghc_lives_finish (WeftGhc *self);

void _weft_ghc_add_message (WeftGhc *self, WeftGhcCap *cap, guint64 time, const WeftSlice *stored);
void _weft_ghc_add_marker (WeftGhc *self, WeftGhcCap *cap, guint64 time, const WeftSlice *stored);
void _weft_ghc_finish_spans (WeftGhc *self);
void _weft_ghc_set_counter (WeftGhc *self, WeftGhcCounter counter, guint64 time, guint64 value);
void _weft_ghc_set_share (WeftGhc *self, WeftGhcCap *cap, WeftGhcCounter counter, guint64 time,
                          guint64 value);
void _weft_ghc_set_sparks (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogSparkCounters *sparks);
void _weft_ghc_add_tick (WeftGhc *self, const WeftEventlogProfSampleCostCentre *tick);
void _weft_ghc_end_census (WeftGhc *self);
void _weft_ghc_begin_census (WeftGhc *self, guint64 time);
void _weft_ghc_add_named_band (WeftGhc *self, const WeftEventlogHeapProfSampleString *sample);
void _weft_ghc_add_cost_centre_band (WeftGhc *self,
                                     const WeftEventlogHeapProfSampleCostCentre *sample);

/* @number is WEFT_EVENTLOG_NO_CAP for the process's own track. */
static inline WeftGhcCap *
_weft_ghc_get_cap (WeftGhc *self, guint number)
{
  guint index = (guint16) (number + 1);

  return G_LIKELY (index < self->caps->len && self->caps->pdata[index] != NULL)
             ? self->caps->pdata[index]
             : _weft_ghc_add_cap (self, number);
}

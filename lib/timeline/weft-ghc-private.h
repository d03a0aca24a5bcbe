/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-source-private.h"
#include "weft-timeline-private.h"

#define WEFT_GHC_UNDECLARED G_MAXUINT

/* Names that events refer to, gathered before the first event is interpreted. */
typedef struct
{
  GStringChunk *strings;
  GHashTable *labels;       /* by thread: the first, until the interpreter meets another */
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

typedef struct
{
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
  guint64 shares[WEFT_GHC_HEAP_SIZE]; /* of the counters that are sums over capabilities */
} WeftGhcCap;

/* Interprets one program's eventlog. */
typedef struct
{
  WeftTimeline timeline;
  WeftGhcNames *names;
  GPtrArray *caps; /* by number, from 1; the first stands for no capability */
  WeftText name;
  WeftText detail;

  guint counters[WEFT_GHC_N_COUNTERS];
  guint64 totals[WEFT_GHC_N_COUNTERS];
  GHashTable *open_spans; /* by name, to an array of beginnings */
  guint n_open_spans;

  WeftFrameTable frames;
  GHashTable *frame_ids; /* by cost centre */
  guint64 tick_interval;

  GHashTable *bands; /* by name */
  GPtrArray *band_order;
  gboolean in_census;
  guint64 census_time;
} WeftGhc;

WeftGhcNames *_weft_ghc_names_new (void);
void _weft_ghc_names_free (WeftGhcNames *self);
void _weft_ghc_names_set_label (WeftGhcNames *self, const WeftEventlogThreadLabel *event);
void _weft_ghc_names_survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                             gpointer data);
WeftGhcCap *_weft_ghc_get_cap (WeftGhc *self, guint number);
void _weft_ghc_run_thread (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogRunThread *run);
void _weft_ghc_stop_thread (WeftGhc *self, WeftGhcCap *cap, const WeftEventlogStopThread *stop);
void _weft_ghc_request_gc (WeftGhcCap *cap, guint64 time);
void _weft_ghc_start_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time);
void _weft_ghc_end_gc (WeftGhc *self, WeftGhcCap *cap, guint64 time);
void _weft_ghc_learn_generation (WeftGhc *self, guint generation);
void _weft_ghc_finish_caps (WeftGhc *self);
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

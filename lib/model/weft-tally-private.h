/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-profile-private.h"

/* A span as a tally sees it. The stacks and the waker's track are ids, or -1. */
typedef struct
{
  WeftTrack *track;
  guint64 begin;
  guint64 end;
  WeftSpanKind kind;
  WeftSpanFlags flags;
  const char *name;
  const char *detail;
  int stack;
  int waker_track;
  int waker_stack;
  const char *waker;
  const WeftPause *pause; /* these two are not cut to a range, and may be NULL */
  WeftLifetime *parts;
} WeftSpanFacts;

/* A tally adds up what is not a sample, in memory that does not follow the recording's length.
 *
 * A profile feeds one of each type while it loads. A selection with a time range makes its own,
 * and feeds it the kept spans and values of that range, so one piece of code serves both. Spans
 * then come cut to the range and in the order of their ends, and lifetimes do not come at all. A
 * tally sees every track: it is for the query to ask which are selected. */
typedef struct
{
  gpointer (*create) (WeftProfile *profile);
  void (*free) (gpointer self);
  /* The rest is optional. */
  guint span_kinds; /* a bit for each kind that add_span wants */
  void (*add_span) (gpointer self, const WeftSpanFacts *span);
  void (*add_instant) (gpointer self, const WeftSpanFacts *instant);
  void (*add_value) (gpointer self, WeftCounter *counter, guint64 time, double value);
  void (*add_lifetime) (gpointer self, WeftProcess *process, WeftLifetime *lifetime);
  void (*finish) (gpointer self);
} WeftTallyType;

extern const WeftTallyType _weft_bands_tally;
extern const WeftTallyType _weft_capabilities_tally;
extern const WeftTallyType _weft_collections_tally;
extern const WeftTallyType _weft_live_data_tally;
extern const WeftTallyType _weft_marks_tally;
extern const WeftTallyType _weft_peaks_tally;
extern const WeftTallyType _weft_threads_tally;
extern const WeftTallyType _weft_waits_tally;

GPtrArray *_weft_tallies_new (WeftProfile *profile);
void _weft_tallies_add_span (GPtrArray *tallies, const WeftSpanFacts *span);
void _weft_tallies_add_instant (GPtrArray *tallies, const WeftSpanFacts *instant);
void _weft_tallies_add_value (GPtrArray *tallies, WeftCounter *counter, guint64 time, double value);
void _weft_tallies_add_lifetime (GPtrArray *tallies, WeftProcess *process, WeftLifetime *lifetime);
void _weft_tallies_finish (GPtrArray *tallies);
gconstpointer _weft_profile_get_tally (WeftProfile *profile, const WeftTallyType *type);
gconstpointer _weft_selection_get_tally (WeftSelection *selection, const WeftTallyType *type);

WeftSpanFacts _weft_profile_read_span (const WeftProfile *profile, WeftTrack *track,
                                       const WeftKeptSpan *span);

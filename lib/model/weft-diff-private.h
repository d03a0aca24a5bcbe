/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-cost-private.h"
#include "weft-diff.h"
#include "weft-noise-private.h"

/* The chance that a figure's interval misses the truth, and that any in a whole list does. */
#define WEFT_SINGLE_RISK 0.05
#define WEFT_LIST_RISK 0.02

/* With no second run to show how a measured figure varies, it is taken to vary by this share of
 * itself. A sum of times also gets the noise of sampling each millisecond. */
#define WEFT_TIME_GRAIN 1e6
#define WEFT_DOUBT 0.05

/* One function as all runs know it. */
typedef struct
{
  char *name;
  const char *library;    /* as the last run that has the function gives it */
  WeftFunction *function; /* in the last run; may be NULL */
  gboolean is_heading;
  gboolean is_process;
} WeftMatch;

typedef struct
{
  WeftSelection *selection;
  guint *matches;       /* by function */
  WeftAmounts *amounts; /* by match */
  double total;
  double grain;       /* the mean weight of a sample */
  gboolean has_count; /* or else the grain is a guess */
  gboolean has_waits; /* its samples include waits, which are measured whole */
  double doubt;       /* the share by which these are taken to vary */
  double scale;       /* which makes its amounts comparable */
} WeftRun;

struct _WeftDiff
{
  GObject parent_instance;

  WeftRun *runs; /* those before, and then those after */
  guint n_before;
  guint n_runs;
  WeftDiffFlags flags;
  GArray *matches;
  GPtrArray *notices;
};

struct _WeftChange
{
  GObject parent_instance;

  char *name;
  char *library;
  WeftFunction *function;
  char *unit;
  WeftEstimate estimate;
  double risk;
  gboolean is_excused; /* it moved only as everything did */

  /* Of a node in a call tree. */
  WeftDiff *diff;
  GPtrArray **nodes; /* by run: the costs that it stands for */
  gsize is_listed;
  GListModel *children;
};

WeftChange *_weft_change_new (const WeftDiff *diff, const char *name, const char *unit,
                              const WeftReading *readings);
void _weft_changes_share_risk (GPtrArray *changes);
void _weft_change_set_match (WeftChange *self, const WeftMatch *match);
GListModel *_weft_changes_take (GPtrArray *changes);

void _weft_diff_match_functions (WeftDiff *self);

void _weft_run_init (WeftRun *self, WeftSelection *selection, gboolean is_single);
WeftReading _weft_run_read (const WeftRun *self, guint64 period, guint64 count);

gboolean _weft_diff_has_samples (const WeftDiff *self);
void _weft_diff_weigh_samples (WeftDiff *self);
WeftChange *_weft_diff_new_sample_change (const WeftDiff *self, const char *name,
                                          const WeftReading *readings);
GPtrArray *_weft_diff_compare_samples (const WeftDiff *self, WeftDiffFigure figure);
GPtrArray *_weft_diff_compare_figure (const WeftDiff *self, WeftDiffFigure figure);
GListModel *_weft_diff_list_children (WeftChange *node);

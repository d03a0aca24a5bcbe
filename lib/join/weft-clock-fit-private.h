/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-clock-private.h"
#include "weft-log-survey-private.h"
#include "weft-perf-survey-private.h"

typedef struct
{
  WeftClock clock; /* from the log's to perf's */
  gint64 error;    /* half the range of offsets that fit almost as well */
  double
      agreement; /* the lesser share of Haskell and collector samples that fit; 1 if they are few */
} WeftFit;

GHashTable *_weft_guess_caps (const WeftLogSurvey *log, WeftProgram *program, WeftClock clock);
WeftFit _weft_fit_clock (const WeftLogSurvey *log, WeftProgram *program, WeftStretch offsets);

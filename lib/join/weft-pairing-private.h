/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-survey-private.h"
#include "weft-recordings-private.h"

gboolean _weft_pairing_has_clocks (const WeftStrand *log, const WeftPerfSurvey *perf);
guint64 _weft_pairing_get_latest_start (const WeftStrand *log, const WeftPerfSurvey *perf);
gboolean _weft_pairing_find (WeftRecordings *recordings, WeftStrand *log, const WeftStrand *strand,
                             const WeftPerfSurvey *perf, const gint64 *given, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-selection-private.h"

/* What the rules have found so far. Each rule adds at most one finding. */
typedef struct
{
  WeftSelection *selection;
  double elapsed;
  gboolean has_stall;
  GArray *found;
  GPtrArray *texts;
} WeftFindings;

void _weft_findings_add (WeftFindings *self, const char *code, double weight, const char *advice,
                         const char *format, ...) G_GNUC_PRINTF (5, 6);
const char *_weft_findings_keep (WeftFindings *self, char *text);
const char *_weft_findings_say_time (WeftFindings *self, double nanoseconds);
const char *_weft_findings_say_size (WeftFindings *self, double bytes);
const char *_weft_findings_name_place (WeftFindings *self, int stack);
const char *_weft_findings_add_how_to_name_sleep (WeftFindings *self, const char *advice);
const char *_weft_findings_advise_on_sync (WeftFindings *self, WeftInterval *sync);

void _weft_find_costly_gc (WeftFindings *self);
void _weft_find_stall (WeftFindings *self);
void _weft_find_leak (WeftFindings *self);
void _weft_find_poor_sparks (WeftFindings *self);
void _weft_find_black_holes (WeftFindings *self);
void _weft_find_slow_spans (WeftFindings *self);

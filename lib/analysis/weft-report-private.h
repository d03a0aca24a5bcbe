/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-arrays-private.h"
#include "weft-forwarder-private.h"
#include "weft-names-private.h"
#include "weft-report.h"

/* Each part of the report asks the selection, and adds its keys to the summary. */
void _weft_report_add_events (WeftSelection *selection, guint limit, GVariantDict *summary);
void _weft_report_name_track (WeftTrack *track, GVariantDict *dict);

typedef void (*WeftIntervalDescriber) (WeftSelection *selection, WeftInterval *interval,
                                       guint limit, GVariantDict *dict);

void _weft_report_add_runtime (WeftSelection *selection, guint limit, GVariantDict *summary);
void _weft_report_add_spans (WeftSelection *selection, guint limit, GVariantDict *summary);
void _weft_report_describe_durations (WeftDurations *durations, GVariantDict *dict);
GVariant *_weft_report_list_longest (WeftSelection *selection, WeftDurations *durations,
                                     guint limit, WeftIntervalDescriber describe);

void _weft_report_add_threads (WeftSelection *selection, guint limit, GVariantDict *summary);
void _weft_report_add_stack (GVariantDict *dict, const char *prefix, GListModel *stack,
                             WeftFunction *own);

#define WEFT_LIST_BUILDER_INIT G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"))

/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-arrays-private.h"
#include "weft-forwarder-private.h"
#include "weft-names-private.h"
#include "weft-report.h"

/* Each part of the report gathers its own figures, and adds its keys to the summary. */
typedef struct _WeftReportPauses WeftReportPauses;

void _weft_report_add_events (WeftSelection *selection, guint limit, GVariantDict *summary);
void _weft_report_name_track (WeftTrack *track, GVariantDict *dict);

WeftReportPauses *_weft_report_pauses_new (WeftProfile *profile);
void _weft_report_pauses_free (WeftReportPauses *self);
void _weft_report_pauses_add (WeftReportPauses *self, guint64 duration);
void _weft_report_pauses_add_sync (WeftReportPauses *self, guint process, guint64 begin,
                                   guint64 end, const char *cause);
void _weft_report_pauses_summarize (WeftReportPauses *self, guint limit, GVariantDict *summary);

void _weft_report_add_threads (WeftSelection *selection, guint limit, GVariantDict *summary);
void _weft_report_add_stack (GVariantDict *dict, const char *prefix, GListModel *stack,
                             WeftFunction *own);

#define WEFT_LIST_BUILDER_INIT G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"))
